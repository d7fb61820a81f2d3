"""What an analyst asks after the findings: about columns, their own segment, and one item's company."""

from string import ascii_uppercase

import streamlit as st

from fpc_core.figures.findings import column_ranking, finding_html
from fpc_core.findings.columns import stand_in_text
from fpc_core.findings.results import Findings
from fpc_core.messages.wording import count
from fpc_core.patterns.pattern_set import Patterns
from fpc_core.runtime.request import Request
from fpc_core.settings.learning import support_text
from fpc_core.settings.pattern_filter import PatternFilter
from fpc_core.study.asking import Asked
from fpc_core.study.opening import OpenWorkspace
from fpc_core.ui import show, text
from fpc_core.ui.background import background
from fpc_core.ui.panels.finding_choice import steering, usable_columns
from fpc_core.ui.panels.finding_panels import evidence
from fpc_core.ui.state.controls import control, settings_controls
from fpc_core.ui.state.groups import chosen
from fpc_core.ui.state.view import parameter, set_parameters

_MOST_NAMES_OFFERED = 5000


def columns(work: OpenWorkspace) -> None:
    st.subheader("Which columns matter?", anchor=False)
    ranking = background(
        "Ranking the columns", Request(work.study.importance, work.judging.focus), wait=2
    ).final
    if ranking is None:
        return
    picture, words = st.columns([3, 2], gap="medium")
    with picture:
        show.chart(column_ranking(ranking), "columns")
    with words:
        st.markdown(text.literal(ranking.leaders))
        for letter, names in zip(ascii_uppercase, ranking.stand_in_sets(), strict=False):
            st.markdown(text.literal(f"{letter}: {stand_in_text(names)}."))
        text.notes([*ranking.notes, "A pale bar is a column that does not clearly help."])
        show.download("Ranking", "columns.csv", ranking.to_table)


def segment(asked: Asked) -> None:
    work = asked.work
    st.subheader("What about my own segment?", anchor=False)
    typed = parameter("segment") or ""
    control(
        st.text_input,
        "Conditions, joined by “and”",
        "segment",
        typed,
        lambda entered: set_parameters(segment=entered.strip() or None),
        placeholder=_example(work),
        help="Any cut or date will do. Use =, !=, <, <=, >, >=, “in {a, b}” or “is (not) missing”.",
    )
    if not typed:
        text.caption(f"The columns: {', '.join(usable_columns(asked)[:60])}")
        return
    found = background("Measuring", Request(asked.segment, typed, steering(asked).hold), wait=2).final
    if found is not None:
        st.html(finding_html(found))
        text.notes(Findings.of_own(found).notes)
        if found.count:
            evidence(found, asked, "segment")


def _example(work: OpenWorkspace) -> str:
    name, cells = next(iter(work.study.whole.table.items()))
    value = next(iter(cells.head(100).dropna()), None)
    if value is None:
        return f"{name} is missing"
    return f"{name} <= {value:g}" if cells.dtype.kind == "f" else f"{name} = {value}"


def patterns(work: OpenWorkspace) -> None:
    st.subheader("What goes with what?", anchor=False)
    found = background("Mining", Request(work.study.whole.mined, work.settings), wait=2).final
    if found is None:
        return
    names, focus = _names(found), work.judging.focus
    with st.container(horizontal=True, vertical_alignment="bottom"):
        offered = {"containing": {None: "Any item"} | names}
        settings_controls(PatternFilter(), "containing", offered=offered, width=260)
        settings_controls(PatternFilter(), "sort", "min_lift", "min_confidence", "min_count", width=125)
    passing = found.passing(chosen(PatternFilter()), focus)
    among = f"{count(len(found), 'pattern')} at min support {support_text(work.settings.min_support)}"
    pointing = "" if focus is None else f" and point to {focus}"
    st.text(
        f"{len(passing):,} of {among} pass{pointing}."
        + " Lower min support to see rarer ones." * (not len(passing))
    )
    shown = found.frame_of(passing[: show.MAX_TABLE_ROWS])
    if len(shown):
        show.table(shown, ["pattern", "class", "count", "confidence", "lift", "information_gain"], 12)
    cut = [f"The first {len(shown):,} are listed; the download has all."] * (len(shown) < len(passing))
    unconfirmed = "These are measured on the rows in which they were found, so the best of them flatter."
    text.notes([*cut, unconfirmed, *found.notes])
    show.download("Patterns", "patterns.csv", lambda: found.frame_of(passing).drop(columns="itemsets"))


def _names(found: Patterns) -> dict[str, str]:
    """Each column, followed by its items."""
    names = list(dict.fromkeys(name for item in found.items for name in (item.feature, item.name)))
    return {name: name for name in names[:_MOST_NAMES_OFFERED]}
