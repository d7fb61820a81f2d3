"""A table's workspace as a file: to download, and to apply to another table."""

from pathlib import Path

import streamlit as st

from fpc_core.study.workspace_file import workspace_json
from fpc_core.ui import show, text
from fpc_core.ui.state import steps
from fpc_core.ui.state.controls import file_drop
from fpc_core.ui.state.view import current, is_upload
from fpc_core.ui.state.visitor import KEPT_HOURS
from fpc_core.ui.state.workspace import Loaded


def draw(found: Loaded) -> None:
    st.caption(
        "The workspace holds how this table is read, its target, roles, cuts, split and settings, and no "
        "rows. Apply it to next month's table here, or give it to a command as `--workspace`."
    )
    if work := found.work:
        show.download(
            "Workspace", f"{Path(work.source.name).stem}-workspace.json", lambda: workspace_json(work)
        )
    file_drop("Apply a workspace to this table", steps.WORKSPACE_DROP, steps.apply_workspace)
    view, name, notes = st.session_state.get("applied", (None, "", []))
    if view == current():
        text.info(f"Applied {name}.{' All of it fits this table.' * (not notes)}")
        for note in notes:
            text.warning(note)
    if is_upload(current().data):
        st.caption(
            f"The server keeps your files in memory, for this browser, until {KEPT_HOURS} hours after you "
            "last used them. They go sooner if it restarts or needs the room."
        )
        with st.popover("Forget this table"):
            st.button("Remove it and its work from the server", on_click=steps.forget_table, type="primary")
