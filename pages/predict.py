"""Fit or open a model, score new rows, and see why."""

import streamlit as st

from fpc_core.models.choice import SAVED, ModelSettings
from fpc_core.ui import text
from fpc_core.ui.panels.predict import choosing, expecting, exports, model_view, scored_file, typed_row
from fpc_core.ui.state.controls import settings_controls, tabs
from fpc_core.ui.state.workspace import workspace

top = st.container(horizontal=True, vertical_alignment="bottom")
with top:
    own = settings_controls(ModelSettings(), "model", width=280)
work = None if own.model == SAVED else workspace()
expected = None

with st.container(key="expected"):
    chosen = choosing.fitted(work) if work else choosing.opened()
    if chosen and work:
        expected, wanted = expecting.tested(work), expecting.wanted_threshold()
        threshold = expecting.threshold_for(wanted, work, expected) if wanted else None
        chosen = chosen.with_threshold(work.judging.focus, threshold)
        if expected:
            expecting.summary(expected, wanted, threshold)
        text.notes([*work.warnings, *chosen.model.notes_, *(expected.result.notes if expected else ())])
        if wanted and threshold is None:
            st.caption("The threshold, and so each prediction, follows from that test.")
            chosen = None
with st.container():
    if work:
        expecting.threshold_controls(work, chosen.model.threshold if chosen else None)
if chosen is None:
    if work and (own.without_columns or own.without_lines):
        st.button("Put back what was left out", on_click=choosing.put_back)
    st.stop()
with top:
    exports.draw(chosen)

from_file, from_form, itself = tabs("task", "Score a file", "Type a row", "See the model")
with from_file:
    if from_file.open:
        scored_file.draw(chosen, is_fitted_here=work is not None)
with from_form:
    if from_form.open:
        typed_row.draw(chosen.model, work)
with itself:
    if itself.open:
        if work:
            model_view.leaving_out(chosen.model, work, own)
        with st.container():
            if expected:
                expecting.cost_of_leaving_out(expected)
        model_view.draw(chosen.model)
        if work and own.model == "scorecard":
            model_view.smaller_cards(work)
