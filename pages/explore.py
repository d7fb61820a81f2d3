"""Support against gain, the selected patterns, and whether they help."""

import streamlit as st

from fpc_core.ui import text
from fpc_core.ui.components import live
from fpc_core.ui.panels import explore_panels, sidebar, splitting
from fpc_core.ui.state.workspace import loaded, workspace

work = workspace()

with st.sidebar:
    min_gain = explore_panels.suggestion(work)

with st.container():
    for warning in work.reading_warnings:
        text.warning(warning)
    splitting.offers(loaded())
    shown = live.find(work)
    if shown is None or not shown.is_of(work):
        sidebar.sliders()
    if shown is None:
        st.stop()
    pattern = explore_panels.inspected(work) if shown.is_of(work) else None

live.draw(shown, work, pattern, min_gain)

if shown.holds(work):
    with st.container():
        if pattern:
            explore_panels.matched(pattern, work)
    explore_panels.by_length(work)
    explore_panels.offline_page(work)
    explore_panels.downloads(work)
