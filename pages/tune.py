"""Which min support and δ to use."""

from typing import Any

import streamlit as st

from fpc_core import figures
from fpc_core.evaluation.comparing.tuning import DELTAS, SUPPORTS
from fpc_core.runtime.request import Request
from fpc_core.settings.metrics import METRICS
from fpc_core.study.estimates import tune_in_stages
from fpc_core.ui import show, text
from fpc_core.ui.background import background
from fpc_core.ui.panels.comparing import label_estimate
from fpc_core.ui.state.controls import folded
from fpc_core.ui.state.groups import change_settings
from fpc_core.ui.state.inputs import listen
from fpc_core.ui.state.workspace import workspace

work = workspace()
others = work.settings.replace(min_support=SUPPORTS[0], delta=DELTAS[0])


def apply_cell(chart: Any) -> None:
    for point in chart.selection.points[:1]:
        change_settings(min_support=SUPPORTS[round(point["x"])], delta=DELTAS[round(point["y"])])


st.subheader("Which min support and δ should I use?", anchor=False)
answer = background("Tuning", Request(tune_in_stages, work.study, others, work.judging), show_partial=True)
if (grid := answer.value) is None:
    st.stop()

with st.container():
    notes = label_estimate(grid.notes)
    if grid.is_filled:
        st.markdown(
            f"{grid.summary()} **{grid.nested_summary() or 'The nested cross-validation is not finished.'}**"
        )
        chosen = {"min_support": grid.recommended.min_support, "delta": grid.recommended.delta}
        st.button(
            "Use the recommended setting",
            type="primary",
            on_click=change_settings,
            kwargs=chosen,
            disabled=work.settings.replace(**chosen) == work.settings,
        )

maps = {grid.metric: METRICS[grid.metric].title, "patterns": "Patterns selected, mean over folds"}
for column, (value, title) in zip(st.columns(2), maps.items(), strict=True):
    with column:
        st.markdown(f"**{title}** · choose a cell to use it")
        key = f"{value} map"
        figure = figures.tuning_map(grid, value, work.settings)
        show.chart(figure, key, on_select="rerun", selection_mode="points")
        listen(key, key, apply_cell)
text.notes([*filter(None, [work.metric_reason]), grid.how, *notes])

with folded("The same grid as curves", "tune_curves") as panel:
    if panel.open and grid.is_filled:
        for column, along in zip(st.columns(2), ("min_support", "delta"), strict=True):
            with column:
                show.chart(figures.tuning_curves(grid, along), f"along {along}")
        show.chart(figures.accuracy_by_size(grid), "by size")
if answer.is_final:
    show.download("The grid", "tuning.csv", grid.to_frame)
