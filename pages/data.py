"""How the data was read, each column's role, the cuts in numbers, and how rows are held out."""

import streamlit as st

from fpc_core import figures
from fpc_core.data.samples import sample_info
from fpc_core.messages.notes import is_warning, worded
from fpc_core.messages.wording import count
from fpc_core.ui import show, text
from fpc_core.ui.panels import data_panels, saving, splitting
from fpc_core.ui.panels.reading import reading_controls
from fpc_core.ui.state import steps
from fpc_core.ui.state.workspace import loaded, workspace

found = loaded()
if (opened := found.opened) is None:
    text.info(found.problem)
    st.stop()
table, data = found.table, found.data

size = table and f"{count(len(table.frame), 'row')} and {count(table.frame.shape[1], 'column')}"
st.subheader(size or "The file could not be read", anchor=False)
with st.container():
    if opened.file.is_sample:
        info = sample_info(opened.file.name)
        text.caption(f"{info.title}. {info.description} {info.credit}")
    if found.problem:
        text.error(found.problem)
    notes = [*(table.notes if table else ()), *(data.notes if data else ())]
    warnings = opened.warnings if found.study else data.warnings if data else ()
    for warning in [*filter(is_warning, notes), *warnings]:
        text.warning(warning)
    if lines := [f"• {worded(note, 'page')}" for note in notes if not is_warning(note)]:
        st.text("\n".join(lines))
    splitting.offers(found)
with st.container():
    if not opened.file.is_sample:
        is_needed = table is None or bool(table.sheets[1:])
        with st.expander("Change how the file is read", expanded=is_needed):
            reading_controls("table", table, opened.source.options, steps.read_differently)

with st.container():
    if table and (columns := data_panels.columns_of(found, table)):
        listed, balance = st.columns([2, 1], gap="medium")
        with listed:
            st.subheader("Columns", anchor=False)
            data_panels.column_list(columns)
        if data:
            with balance:
                st.subheader("Classes", anchor=False)
                counts = found.study.whole.weights if found.study else None
                show.chart(figures.class_balance(data.y, counts), "balance")
        column = data_panels.role_choice(columns)
        if found.study and column.role == "numeric":
            data_panels.cuts(workspace(), column.name)

with st.container():
    if found.study or (data and opened.split.changes()):
        with st.expander("Test by group, by time or on your own table"):
            splitting.draw(opened)
with st.expander("Save or apply a workspace"):
    saving.draw(found)
if table:
    st.subheader("Preview", anchor=False)
    show.rows(table.frame, visible_rows=6)
