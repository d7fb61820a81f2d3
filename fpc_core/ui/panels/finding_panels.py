"""The list of findings, and what opening one shows."""

import streamlit as st

from fpc_core.figures.findings import finding_cards, finding_rates, parts_html
from fpc_core.findings.results import REUSED, Finding, Findings
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import find_note
from fpc_core.models.export.targets import DIALECTS
from fpc_core.runtime.request import Request
from fpc_core.settings.findings import FindingSettings
from fpc_core.study.opening import OpenWorkspace
from fpc_core.ui import navigation, show, text
from fpc_core.ui.background import background
from fpc_core.ui.state.controls import control, settings_controls
from fpc_core.ui.state.groups import chosen
from fpc_core.ui.state.view import inspect, parameter, set_parameters

_NESTED_STYLE = """<style>
[class*="st-key-narrower_"] { border-left: 2px solid #858c9966; padding-left: 1rem }
[class*="st-key-why_"] details, [class*="st-key-why_"] summary { border: 0; padding-block: 0; min-height: 0 }
[class*="st-key-why_"] summary { padding-left: 0; background: none !important; width: fit-content }
</style>"""


def findings(work: OpenWorkspace) -> None:
    heading, columns = (
        st.container(horizontal=True, vertical_alignment="center"),
        list(work.study.whole.table),
    )
    wanted = chosen(FindingSettings())
    # A choice about a column waits while the table lacks it.
    wanted = wanted.replace(
        exclude=[name for name in wanted.exclude if name in columns],
        require=wanted.require if wanted.require in columns else None,
    )
    with heading:
        title = st.empty()
        _steering(columns)
    request = Request(work.study.findings, work.judging.focus, **wanted.to_dict())
    if (found := background("Looking for findings", request, wait=2).final) is None:
        return
    if found.confirmed:
        title.subheader(found.summary.removesuffix("."), anchor=False)
    else:
        title.subheader("Nothing is confirmed", anchor=False)
        text.info(found.summary)
    if reused := find_note(found.notes, "reused"):
        text.caption(f"{wanted.words(*wanted.changes())}. {reused}")
    st.html(_NESTED_STYLE)
    _list(found, None, work)
    text.notes([*(note for note in found.notes if note is not reused), "The sliders play no part here."])
    if len(found):
        with st.expander("As one chart", key="findings_chart", on_change="rerun") as panel:
            if panel.open:
                show.chart(finding_rates(found), "findings")
        show.download("Findings", "findings.csv", lambda: found.to_frame().drop(columns="itemsets"))


def _steering(columns: list[str]) -> None:
    names = {name: name for name in columns}
    with st.popover("Steer the search", icon=":material/tune:", key="steering"):
        settings_controls(
            FindingSettings(), offered={"exclude": names, "require": {None: "Any column"} | names}
        )
        st.caption(REUSED)


def _list(found: Findings, parent: Finding | None, work: OpenWorkspace) -> None:
    for at, (finding, card) in enumerate(zip(found, finding_cards(found), strict=True)):
        if finding.narrows is not parent:
            continue
        if not finding.confirmed and (at == 0 or found[at - 1].confirmed):
            st.caption("The best candidates that did not pass. They may be luck.")
        with st.container(key=f"{'narrower' if parent else 'finding'}_{at}", gap="xsmall"):
            st.html(card)
            with st.expander("Evidence and rows", key=f"why_{at}", on_change="rerun") as panel:
                if panel.open:
                    evidence(finding, work, str(at + 1))
            _list(found, finding, work)


def evidence(finding: Finding, work: OpenWorkspace, key: str) -> None:
    """The rate with each condition left out, the rows, the way to the scatter, and the SQL."""
    st.html(parts_html(finding))
    p_value = "below 0.001" if finding.p_value < 0.001 else f"{finding.p_value:.3f}"
    text.caption(
        f"The weakest condition's p-value for raising the rate is {p_value}. {finding.interaction_text}"
    )
    rows = work.table.original.iloc[work.data.rows[finding.rows]]
    show.rows(rows, 5)
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Show on the scatter", key=f"scatter_{key}", icon=":material/scatter_plot:"):
            inspect(tuple(item.name for item in finding.items))
            navigation.go_to("explore")
        show.download(f"These {len(rows):,} rows", f"rows-{key}.csv", rows.copy)
        dialect = next((name for name in DIALECTS if name == parameter("dialect")), "sqlite")
        control(
            st.selectbox,
            "SQL dialect",
            f"dialect_{key}",
            dialect,
            lambda name: set_parameters(dialect=name),
            DIALECTS,
            label_visibility="collapsed",
            width=140,
        )
    try:
        st.code(finding.where(dialect), "sql", wrap_lines=True)
    except FPCError:
        st.caption("There is no WHERE clause, as SQL cannot test words or lists in the same way.")
