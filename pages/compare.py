"""Every method on the same folds: do patterns help here?"""

import streamlit as st

from fpc_core import figures
from fpc_core.evaluation.published import CREDIT, published
from fpc_core.runtime.request import Request
from fpc_core.study.estimates import compare_in_stages
from fpc_core.ui import show, text
from fpc_core.ui.background import background
from fpc_core.ui.panels import comparing
from fpc_core.ui.state.controls import tabs
from fpc_core.ui.state.workspace import workspace

work = workspace()

top = st.container()
methods, peeking = comparing.choose_methods(work)
request = Request(compare_in_stages, work.study, work.settings, work.judging, methods, peeking)
answer = background("Comparing", request, show_partial=True)
if (result := answer.value) is None:
    st.stop()

with top:
    notes = comparing.label_estimate(result.notes)
    if result.verdict:
        show.verdict(result.verdict)
    text.caption(f"{work.metric_reason} {result.tested.how} Every method gets the same rows.")

theirs = published(work.source.name) if work.is_sample_as_shipped else {}
table = result.to_frame()
table = table.assign(published=table["method"].map(theirs)) if theirs else table

ranked, curves, threshold, errors = tabs("compare_tab", "Methods", "Curves", "Threshold", "Errors")
if ranked.open:
    with ranked:
        show.chart(figures.accuracy(result, theirs), "accuracy")
        comparing.scores_table(result, table)
        text.notes([CREDIT] * bool(theirs))
if curves.open:
    with curves:
        comparing.curves(result)
if threshold.open:
    with threshold:
        comparing.threshold(result, work)
if errors.open:
    with errors:
        comparing.errors(result, work)

text.notes(notes)
if answer.is_final:
    with st.container(horizontal=True):
        show.download("The comparison", "comparison.csv", lambda: table)
        comparing.download_scores(result, work)
