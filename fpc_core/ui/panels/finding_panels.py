"""The list of findings, and what opening one shows."""

import streamlit as st

from fpc_core.figures.findings import finding_cards, finding_rates, parts_html
from fpc_core.findings.results import REUSED, Finding, Findings
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import find_note, worded
from fpc_core.messages.wording import count
from fpc_core.models.export.targets import DIALECTS
from fpc_core.runtime.request import Request
from fpc_core.settings.findings import FindingSettings
from fpc_core.study.asking import Asked
from fpc_core.ui import navigation, show, text
from fpc_core.ui.background import background
from fpc_core.ui.panels.finding_choice import steering, usable_columns
from fpc_core.ui.state.controls import control, settings_controls
from fpc_core.ui.state.view import inspect, parameter, set_parameters

_NESTED_STYLE = """<style>
[class*="st-key-narrower_"] { border-left: 2px solid #858c9966; padding-left: 1rem }
[class*="st-key-why_"] details, [class*="st-key-why_"] summary { border: 0; padding-block: 0; min-height: 0 }
[class*="st-key-why_"] summary { padding-left: 0; background: none !important; width: fit-content }
</style>"""


def findings(asked: Asked) -> None:
    heading, wanted = st.container(horizontal=True, vertical_alignment="center"), steering(asked)
    with heading:
        title, names = st.empty(), {name: name for name in usable_columns(asked)}
        with st.popover("Steer the search", icon=":material/tune:", key="steering"):
            required = {None: "Any column"} | names
            settings_controls(
                FindingSettings(), offered={"exclude": names, "hold": names, "require": required}
            )
            st.caption(REUSED)
    request = Request(asked.findings, **wanted.to_dict())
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
    _list(found, None, asked)
    sliders = ["The sliders play no part here."] * (asked.kind != "method")
    text.notes([*(note for note in found.notes if note is not reused), *sliders])
    if len(found):
        with st.expander("As one chart", key="findings_chart", on_change="rerun") as panel:
            if panel.open:
                show.chart(finding_rates(found), "findings")
        show.download("Findings", "findings.csv", lambda: found.to_frame().drop(columns="itemsets"))


def _list(found: Findings, parent: Finding | None, asked: Asked) -> None:
    for at, (finding, card) in enumerate(zip(found, finding_cards(found), strict=True)):
        if finding.narrows is not parent:
            continue
        if not finding.confirmed and (at == 0 or found[at - 1].confirmed):
            st.caption("These did not pass. They may be luck, or another column's doing.")
        with st.container(key=f"{'narrower' if parent else 'finding'}_{at}", gap="xsmall"):
            st.html(card)
            with st.expander("Evidence and rows", key=f"why_{at}", on_change="rerun") as panel:
                if panel.open:
                    evidence(finding, asked, str(at + 1))
            _list(found, finding, asked)


def evidence(finding: Finding, asked: Asked, key: str) -> None:
    """The rate with each condition left out, the rows, the way to the scatter, and the SQL."""
    st.html(parts_html(finding))
    p_value = "below 0.001" if finding.p_value < 0.001 else f"{finding.p_value:.3f}"
    text.caption(f"The largest p-value, of the group and its conditions, is {p_value}.")
    text.notes([finding.interaction_text] * finding.is_interaction)
    rows = asked.rows(finding)
    show.rows(rows, 5)
    with st.container(horizontal=True, vertical_alignment="center"):
        label, icon = "Show on the scatter", ":material/scatter_plot:"
        if asked.kind == "class" and st.button(label, key=f"scatter_{key}", icon=icon):
            inspect(tuple(item.name for item in finding.items))
            navigation.go_to("explore")
        noun = "row" if len(rows) == finding.count else "line"
        show.download(f"These {count(len(rows), noun)}", f"rows-{key}.csv", rows.copy)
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
    except FPCError as error:
        text.caption(f"There is no WHERE clause. {worded(error, 'page')}")
