"""The Rules page's controls, its work, and one row's decision."""

import streamlit as st

from fpc_core.evaluation.comparing.rule_study import RuleStudy
from fpc_core.messages.wording import quote
from fpc_core.models.registry import make_model
from fpc_core.runtime.request import Progress
from fpc_core.settings.learning import Settings
from fpc_core.settings.rules import RuleSettings
from fpc_core.study.opening import OpenWorkspace
from fpc_core.study.study import Study
from fpc_core.ui import show, text
from fpc_core.ui.state.controls import control, folded, settings_controls
from fpc_core.ui.state.groups import choose, chosen
from fpc_core.ui.state.view import parameter, set_parameters

_PUBLISHED = {
    "cba": "Rules with 1% support and 50% confidence, pruned by pessimistic error and coverage, and cut "
    "where the list errs least (Liu, Hsu and Ma, 1998).",
    "cmar": "Rules with 1% support and 50% confidence that no more general rule beats and that χ² bears out, "
    "until each row is covered four times (Li, Han and Pei, 2001).",
    "cpar": "Rules grown an item at a time by FOIL gain, on rows that fade as they are covered "
    "(Yin and Han, 2003).",
}


def classifier() -> tuple[str, RuleSettings | None]:
    """The chosen model's name, with the visitor's settings if it is their own list."""
    name, usual = next((own for own in _PUBLISHED if own == parameter("rule_model")), "rules"), RuleSettings()
    control(
        st.pills,
        "Classifier",
        "rule_model",
        name,
        lambda own: set_parameters(rule_model=own if own in _PUBLISHED else None),
        {"rules": "Your own list"} | {own: own.upper() for own in _PUBLISHED},
        label_visibility="collapsed",
        required=True,
    )
    if name in _PUBLISHED:
        st.caption(f"{_PUBLISHED[name]} Of your settings, only the cuts play a part.")
        return name, None
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        control(
            st.slider,
            "Min confidence",
            "min_confidence",
            round(100 * chosen(usual).min_confidence),
            lambda percent: choose(usual, min_confidence=percent / 100),
            min_value=0,
            max_value=100,
            format="%d%%",
            help=usual.declared()["min_confidence"].help,
            width=220,
        )
        return name, settings_controls(usual, "pessimistic", "coverage", "final_cut", "max_rules", width=130)


def rules_for(
    study: Study, name: str, settings: Settings, own: RuleSettings | None, progress: Progress | None = None
) -> RuleStudy:
    """The settings are arguments, and no model, so that an earlier result can be labelled with them."""
    return study.rules(make_model(name, settings, own.to_dict() if own else None), progress=progress)


def one_row(found: RuleStudy, work: OpenWorkspace) -> None:
    with folded("How one row is decided", "rule row") as panel:
        if not panel.open:
            return
        rows = work.study.whole
        at = st.number_input("Row", 1, len(rows.labels), width=160) - 1
        show.rows(rows.table.iloc[[at]])
        sentence, matching = found.decision(rows.table.iloc[[at]])
        text.info(f"{sentence} Its class is {quote(rows.classes[rows.labels[at]])}.")
        if len(matching):
            columns = ["pattern", "class", "count", "right", "confidence", "vote"]
            show.table(matching.head(show.MAX_TABLE_ROWS), columns, visible_rows=8)
