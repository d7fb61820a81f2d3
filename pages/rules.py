"""Association rules as a classifier, and what pruning does to them."""

import streamlit as st

from fpc_core import figures
from fpc_core.messages.wording import count
from fpc_core.runtime.request import Request
from fpc_core.settings.learning import Settings, support_text
from fpc_core.settings.rules import RuleSettings
from fpc_core.ui import show, text
from fpc_core.ui.background import background
from fpc_core.ui.panels.rule_list import rules_for
from fpc_core.ui.state.controls import control, settings_controls
from fpc_core.ui.state.groups import choose, chosen
from fpc_core.ui.state.workspace import workspace

work = workspace()
study, settings, usual = work.study, work.settings, RuleSettings()

st.subheader("A list of rules: the first that matches decides", anchor=False)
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
    own = settings_controls(usual, "pessimistic", "coverage", "max_rules", width=130)

followed = Settings(min_support=settings.min_support, cuts=settings.cuts)
answer = background("Mining rules", Request(rules_for, study, followed, own), wait=1.5, keep_earlier=True)
if (found := answer.value) is None:
    st.stop()
if len(found.rules) == 1:
    text.info(
        "No rule reaches this support and confidence, so every row gets the default class. Lower one of them."
    )
else:
    scatter, steps = st.columns(2, gap="medium")
    with scatter:
        show.chart(figures.rule_scatter(found), "rules")
    with steps:
        show.chart(figures.pruning(found), "pruning")
show.table(found.steps, ["step", "rules", "removed", "first", "majority"])
text.notes(
    [
        "Rules have up to four items, on MDL intervals, and min support "
        f"{support_text(settings.min_support)} within their class. δ and the advanced settings play no part.",
        *found.notes,
    ]
)

st.subheader(f"{count(len(found.rules) - 1, 'rule')}, in order, and a default", anchor=False)
show.table(
    found.rules.head(show.MAX_TABLE_ROWS),
    ["pattern", "class", "count", "right", "confidence", "rule_support", "lift"],
)
if len(found.rules) > show.MAX_TABLE_ROWS:
    st.caption(f"The first {show.MAX_TABLE_ROWS:,} are listed; the download has all.")
if answer.is_final:
    show.download("Rules", "rules.csv", found.rules.copy)
