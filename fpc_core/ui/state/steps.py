"""Changes to a table's workspace. Each is tried first, and one that fails raises and changes nothing."""

from dataclasses import replace
from itertools import count
from typing import Any

import streamlit as st

from fpc_core.data.guessing.roles import natural_role
from fpc_core.data.guessing.target import suggest_target_cuts
from fpc_core.data.source import Source
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import worded
from fpc_core.runtime.server import UPLOAD_BYTES
from fpc_core.settings.declaration import Declared
from fpc_core.settings.table import SplitSettings, TableSettings
from fpc_core.study.workspace import Workspace
from fpc_core.study.workspace_file import applied, read_workspace
from fpc_core.ui.state.controls import refuse
from fpc_core.ui.state.link import with_parameter
from fpc_core.ui.state.view import (
    UPLOAD,
    complain,
    current,
    current_work,
    is_upload,
    look_at,
    open_data,
    opening_view,
    set_parameters,
    turn_to,
    with_settings_of,
)
from fpc_core.ui.state.visitor import visitor
from fpc_core.ui.state.workspace import TEST, load_view, loaded

TABLE_DROP, WORKSPACE_DROP = "file", "workspace"


def try_choosing(usual: Declared, **changes: Any) -> None:
    """While the table cannot be studied anyway, every change is taken: it may be half of the cure."""
    view, worked = current().choosing(usual, **changes), loaded().study is not None
    if worked and (problem := load_view(view).problem):
        raise FPCError(problem)
    look_at(view)


def read_differently(options: dict[str, Any]) -> None:
    """It is enough that the file can be read: another sheet may need its own target."""
    view, was_read = current().choosing(TableSettings(), reading=options), loaded().table is not None
    if was_read and (found := load_view(view)).table is None:
        raise FPCError(found.problem)
    look_at(view)


def choose_target(name: str) -> None:
    """Each target keeps its own split. A number with too many values to be classes is split at once."""
    found, splits = loaded(), current_work().target_cuts
    if found.table is None or name not in found.table.frame:  # Chosen from the list of another table.
        return
    if found.data and found.opened:
        splits[found.data.target] = found.opened.workspace.table.target_cuts
    cells, cuts, about = found.table.frame[name], splits.get(name), None
    view = current().choosing(TableSettings(), target=name, target_cuts=cuts)
    if natural_role(cells) == "numeric" and load_view(view).problem:
        cuts, about = tuple(suggest_target_cuts(cells)), f"mean:{name}"  # Findings need no classes.
    try_choosing(TableSettings(), target=name, target_cuts=cuts)
    set_parameters(about=about)


def take_test_table(file: Source) -> None:
    view = current().choosing(SplitSettings(), test=file.name, test_reading=file.options)
    if problem := load_view(view, test=file).problem:
        raise FPCError(f"{file.name} was not taken. {problem}")
    look_at(view)
    keep_file(TEST, file)


def apply_workspace(name: str, content: bytes) -> None:
    view, before = Workspace(current().data), loaded().opened
    for own, text in read_workspace(content).choices.items():
        if own not in ("data", "pattern"):
            view = with_parameter(view, own, text)
    try:
        if before is None:
            raise FPCError("Drop the table first.")
        opened, notes = applied(before.changed(view))
        if problem := load_view(opened.wanted).problem:
            raise FPCError(problem)
    except FPCError as error:
        raise FPCError(f"{name} does not fit this table. {worded(error, 'page')}") from None
    look_at(opened.wanted)
    st.session_state["applied"] = opened.wanted, name, notes


def take_table(name: str, content: bytes) -> None:
    """The choices of a link that waits for its file, or of a namesake, apply if they fit."""
    file, own, key = Source(name, content), visitor(), UPLOAD + name
    is_awaited = is_upload(current().data) and current().data not in own.uploads
    earlier = current() if is_awaited else own.work(key).view
    namesake = own.uploads.get(key)
    key = key if namesake and namesake.content == content else _unused_key(name)
    found = earlier and load_view(earlier, file)
    if earlier and found and found.work and earlier.table.target not in found.work.absent:
        _open(file, replace(earlier, data=key))
        how = "It has the same choices."
    else:
        fresh = with_settings_of(Workspace(key), current())
        found = load_view(fresh, file)
        # A table whose guessed target has too many values is an ordinary one that awaits a choice.
        if found.problem and found.problem_code != "many_classes":
            why = f"{name} was not opened. {found.problem}"
            raise FPCError(why) if found.problem_code == "not_a_table" else refuse(TABLE_DROP, file, why)
        _open(file, fresh)
        how = f"The earlier target and roles do not fit {name}, so it starts afresh."
        if earlier and not namesake:
            complain(TABLE_DROP, how)
    if namesake and namesake.content != content:
        complain(TABLE_DROP, f"This is another {name}, so it is listed as {key.removeprefix(UPLOAD)}. {how}")


def open_refused(file: Source) -> None:
    """For a file that needs another target, or to be read another way."""
    _open(file, with_settings_of(Workspace(_unused_key(file.name)), current()))


def keep_file(purpose: str, file: Source) -> None:
    current_work().files[purpose] = file
    _make_room()


def forget_table() -> None:
    data = current().data
    open_data(opening_view().data)
    visitor().forget(data)


def _unused_key(name: str) -> str:
    keys = (UPLOAD + (name if number == 1 else f"{name} ({number})") for number in count(1))
    return next(key for key in keys if key not in visitor().uploads)


def _open(file: Source, view: Workspace) -> None:
    visitor().uploads[view.data] = file
    turn_to(view)
    _make_room()


def _make_room() -> None:
    """The choices about a table that has to go stay, for when it is dropped again."""
    own = visitor()
    for data in [data for data in own.works if data != current().data]:
        if own.bytes > UPLOAD_BYTES and (data in own.uploads or own.works[data].files):
            own.uploads.pop(data, None)
            own.works[data].files.clear()
            complain(TABLE_DROP, f"Your files are over {UPLOAD_BYTES >> 20} MB, so the oldest were closed.")
