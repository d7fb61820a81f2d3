"""Changes to a table's workspace. Each is tried first, and one that fails raises and changes nothing."""

from dataclasses import replace
from itertools import count
from typing import Any

import streamlit as st

from fpc_core.data.guessing.roles import natural_role
from fpc_core.data.guessing.target import suggest_target_cuts
from fpc_core.data.source import Source
from fpc_core.messages.errors import FPCError
from fpc_core.messages.wording import quote
from fpc_core.patterns.starting_settings import usual_settings
from fpc_core.runtime.server import UPLOAD_BYTES
from fpc_core.settings.learning import Settings
from fpc_core.settings.text import setting_text
from fpc_core.study.workspace_file import read_workspace
from fpc_core.ui.state.choices import View, is_file, is_upload, upload_key
from fpc_core.ui.state.controls import refuse
from fpc_core.ui.state.link import with_parameter
from fpc_core.ui.state.view import complain, current, current_work, look_at, open_data, opening_view
from fpc_core.ui.state.visitor import visitor
from fpc_core.ui.state.workspace import TEST, Loaded, file_of, load_view, loaded

TABLE_DROP = "file"


def try_change(**changes: Any) -> None:
    """While the table cannot be studied anyway, every change is taken: it may be half of the cure."""
    view, worked = replace(current(), **changes), loaded().study is not None
    if worked and (problem := load_view(view, file_of(view.data)).problem):
        raise FPCError(problem)
    look_at(view)


def read_differently(options: dict[str, Any]) -> None:
    """It is enough that the file can be read: another sheet may need its own target."""
    view, before = replace(current(), options=options), loaded()
    found = load_view(view, file_of(view.data))
    if before.table and found.table is None:
        raise FPCError(found.problem)
    look_at(_with_usual_settings(view, before, found))


def choose_table(name: str) -> None:
    before = loaded()
    open_data(name)
    if not is_file(name):
        look_at(_with_usual_settings(current(), before, Loaded(None)))


def _with_usual_settings(view: View, before: Loaded, now: Loaded) -> View:
    """Baskets start at a lower support. A setting that the visitor has moved stays."""
    old, new = (usual_settings(found.data.X) if found.data else Settings() for found in (before, now))
    moved = view.settings.changes(old)
    unmoved = {name: value for name, value in new.changes(old).items() if name not in moved}
    return replace(view, settings=view.settings.replace(**unmoved))


def choose_target(name: str) -> None:
    """Each target keeps its own split. A number with too many values to be classes is split at once."""
    found, splits = loaded(), current_work().target_cuts
    if found.data:
        splits[found.data.target] = found.source.target_cuts if found.source else ()
    view = replace(current(), target=name, target_cuts=splits.get(name, ()))
    is_number = found.table and natural_role(found.table.frame[name]) == "numeric"
    if found.table and is_number and load_view(view, file_of(view.data)).problem:
        view = replace(view, target_cuts=tuple(suggest_target_cuts(found.table.frame[name])))
    try_change(target=name, target_cuts=view.target_cuts)


def split_by(**choices: Any) -> None:
    try_change(split=replace(current().split, **choices))


def like_the_table() -> dict[str, Any]:
    """The reading options that another file from the same place is likely to need too."""
    own_to_a_file = ("format", "sheet")
    return {name: value for name, value in current().options.items() if name not in own_to_a_file}


def take_test_table(file: Source) -> None:
    view = replace(current(), split=replace(current().split, test=file.name))
    if problem := load_view(view, file_of(view.data), file).problem:
        raise FPCError(f"{file.name} was not taken. {problem}")
    look_at(view)
    keep_file(TEST, file)


def apply_workspace(name: str, content: bytes) -> None:
    saved, data = read_workspace(content), current().data
    view = View(data, Settings(), saved.target, saved.target_cuts, saved.roles, saved.reading)
    typed = {own: setting_text(value) for own, value in saved.settings.changes().items()}
    for own, text in (saved.choices | typed).items():
        if own not in ("data", "pattern"):
            view = with_parameter(view, own, text)
    found = load_view(view, file_of(data))
    if found.problem or saved.target in found.absent:
        why = found.problem or f"There is no column named {quote(saved.target)}, which is its target."
        raise FPCError(f"{name} does not fit this table. {why}")
    look_at(view)


def take_table(name: str, content: bytes) -> None:
    """The choices of a link that waits for its file, or of a namesake, apply if they fit."""
    before = loaded()
    file, own, key = Source(name, content), visitor(), upload_key(name)
    is_awaited = is_upload(current().data) and current().data not in own.uploads
    earlier = current() if is_awaited else own.work(key).view
    if earlier:
        found = load_view(earlier, file)
        if found.study and earlier.target not in found.absent:
            _open(file, replace(earlier, data=_unused_key(name) if is_awaited else key))
            return
    fresh = _fresh_view(name)
    found = load_view(fresh, file)
    # A table whose guessed target has too many values is an ordinary one that awaits a choice.
    if found.problem and found.problem_code != "many_classes":
        raise refuse(TABLE_DROP, file, f"{name} was not opened. {found.problem}")
    _open(file, _with_usual_settings(fresh, before, found))
    if earlier:
        complain(TABLE_DROP, f"The earlier target and roles do not fit {name}, so it starts afresh.")


def open_refused(file: Source) -> None:
    """For a file that needs another target, or to be read another way."""
    _open(file, _fresh_view(file.name))


def keep_file(purpose: str, file: Source) -> None:
    current_work().files[purpose] = file
    _make_room()


def forget_table() -> None:
    data = current().data
    choose_table(opening_view().data)
    visitor().forget(data)
    st.session_state.pop("loaded file", None)


def _fresh_view(name: str) -> View:
    return View(_unused_key(name), current().settings.replace(cuts=None))


def _unused_key(name: str) -> str:
    keys = (upload_key(name if number == 1 else f"{name} ({number})") for number in count(1))
    return next(key for key in keys if key not in visitor().uploads)


def _open(file: Source, view: View) -> None:
    visitor().uploads[view.data] = file
    look_at(view)
    _make_room()


def _make_room() -> None:
    """The choices about a table that has to go stay, for when it is dropped again."""
    own = visitor()
    for data in [data for data in own.works if data != current().data]:
        if own.bytes > UPLOAD_BYTES and (data in own.uploads or own.works[data].files):
            own.uploads.pop(data, None)
            own.works[data].files.clear()
            complain(TABLE_DROP, f"Your files are over {UPLOAD_BYTES >> 20} MB, so the oldest were closed.")
