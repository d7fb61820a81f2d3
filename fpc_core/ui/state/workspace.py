"""The visitor's workspace, opened on their files."""

from dataclasses import dataclass, replace

import streamlit as st

from fpc_core.data.dataset import Dataset
from fpc_core.data.source import Source
from fpc_core.data.table import Table
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import worded
from fpc_core.runtime.server import CACHE, CORES
from fpc_core.study.opening import OpenWorkspace
from fpc_core.study.study import Study
from fpc_core.study.workspace import Workspace
from fpc_core.ui import launch, text
from fpc_core.ui.state.view import SERVED, UPLOAD, current, is_upload
from fpc_core.ui.state.visitor import visitor

TEST = "test table"


@dataclass(frozen=True, eq=False)
class Loaded:
    """As far as opening got; `problem` says why it got no further."""

    opened: OpenWorkspace | None
    table: Table | None = None
    data: Dataset | None = None
    study: Study | None = None
    problem: str = ""
    problem_code: str = ""

    @property
    def work(self) -> OpenWorkspace | None:
        """If it can be studied."""
        return self.opened if self.study else None


def workspace() -> OpenWorkspace:
    """Ends the page with the reason, if there is nothing to study."""
    found = loaded()
    if found.work is None:
        (text.error if found.opened else text.info)(found.problem)
        if found.opened:
            st.caption(
                "The sidebar sets the target. The Data page sets how the file is read and each column's role."
            )
        st.stop()
    return found.work


def in_force() -> Workspace:
    """The visitor's choices, in the table's own spelling of its columns."""
    found = loaded()
    return found.opened.workspace if found.opened and found.table else current()


def loaded() -> Loaded:
    return load_view(current())


def file_of(data: str) -> Source | None:
    if is_upload(data):
        return visitor().uploads.get(data)
    return launch.opening[0] if data == SERVED and launch.opening else Source(data)


def load_view(view: Workspace, file: Source | None = None, test: Source | None = None) -> Loaded:
    """`file` and `test` take the place of those that are kept."""
    if (file := file or file_of(view.data)) is None:
        needs = f"This view needs a file ({view.data.removeprefix(UPLOAD)}), and a link cannot carry one."
        return Loaded(None, problem=f"{needs} Upload it, or choose a sample.")
    test = (test or visitor().work(view.data).files.get(TEST)) if view.split.test else None
    # A look at a sample leaves the last file as it was read.
    place = "loaded sample" if file.is_sample else "loaded file"
    earlier = st.session_state.get(place, Loaded(None))
    old = earlier.opened
    if old and (old.wanted, old.file.content, old.test_file) == (view, file.content, test):
        return earlier
    opened = old.changed(view, file=file, test_file=test) if old else on_server(view, file, test)
    found = st.session_state[place] = _load(opened)
    return found


def on_server(view: Workspace, file: Source, test: Source | None = None) -> OpenWorkspace:
    return OpenWorkspace(view, file, test, n_jobs=min(CORES, 4), cache=CACHE)


def sample_study(name: str) -> Study:
    return on_server(Workspace(name), Source(name)).study


def _load(opened: OpenWorkspace) -> Loaded:
    found = Loaded(opened)
    try:
        len(opened.absent)  # Reads the table, and matches the choices to it.
        found = replace(found, table=opened.table)
        found = replace(found, data=opened.data)
        if opened.split.changes():
            len(opened.study.folds)  # Refuses a split that leaves nothing to test.
        return replace(found, study=opened.study)
    except FPCError as error:
        return replace(found, problem=worded(error, "page"), problem_code=getattr(error.args[0], "code", ""))
