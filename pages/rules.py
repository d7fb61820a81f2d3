"""Association rules as a classifier, and what pruning does to them."""

import streamlit as st

from fpc_core import figures
from fpc_core.messages.wording import count
from fpc_core.runtime.request import Request
from fpc_core.settings.learning import Settings, support_text
from fpc_core.ui import show, text
from fpc_core.ui.background import background
from fpc_core.ui.panels import rules
from fpc_core.ui.state.workspace import workspace

work = workspace()
settings = work.settings

st.subheader("Rules as a classifier: find, prune, decide", anchor=False)
with st.container():
    name, own = rules.classifier()
followed = Settings(min_support=settings.min_support if own else Settings.min_support, cuts=settings.cuts)
request = Request(rules.rules_for, work.study, name, followed, own)
answer = background("Mining rules", request, wait=1.5, keep_earlier=own is not None)
if (found := answer.value) is None:
    st.stop()
if len(found.rules) == 1:
    text.info(
        "No rule is left that does better than the default class, so every row gets that."
        + " Lower min support or min confidence." * bool(own)
    )
if len(found.mined):
    scatter, steps = st.columns(2, gap="medium")
    with scatter:
        show.chart(figures.rule_scatter(found), "rules")
    with steps:
        show.chart(figures.pruning(found), "pruning")
show.table(found.steps, list(found.steps))
how = (
    "Rules have up to four items, on MDL intervals, and min support "
    f"{support_text(settings.min_support)} within their class. δ and the advanced settings play no part."
)
text.notes([how] * bool(own) + [*found.notes])
if answer.is_final:
    rules.one_row(found, work)

st.subheader(f"{count(len(found.rules) - 1, 'rule')} and a default", anchor=False)
st.caption(found.head.method)
show.table(
    found.rules.head(show.MAX_TABLE_ROWS),
    ["pattern", "class", "count", "right", "confidence", "rule_support", "lift"],
)
if len(found.rules) > show.MAX_TABLE_ROWS:
    st.caption(f"The first {show.MAX_TABLE_ROWS:,} are listed; the download has all.")
if answer.is_final:
    show.download("Rules", "rules.csv", found.rules.copy)
