"""The view as query parameters, so that a link brings back the same numbers."""

import json
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from fpc_core.data.samples import sample_info
from fpc_core.messages.errors import FPCError
from fpc_core.settings.learning import Settings
from fpc_core.settings.text import read_numbers, setting_text
from fpc_core.study.workspace_file import checked_reading
from fpc_core.ui.state.choices import SERVED, UPLOAD, View, is_upload
from fpc_core.ui.state.groups import LINK, left_out, read_within_limits
from fpc_core.ui.state.view import complain, current, look_at, opening_view
from fpc_core.ui.state.visitor import visitor

_LESSON = "lesson"  # A lesson brings its own data, so it is no part of the view.


def read() -> None:
    """Follow the address on arrival, and after Back or Forward. At other times it may lag behind the view."""
    # Streamlit has no public name for whether the browser's history caused this run.
    context = get_script_run_ctx()
    if "view" in st.session_state and not (context and context.is_history_navigation):
        return
    view, refused = from_parameters(_in_address())
    if view.data == UPLOAD and visitor().uploads:
        view = replace(view, data=list(visitor().uploads)[-1])
    look_at(view)
    st.session_state["link"] = to_parameters(view)
    for name, message in refused.items():
        complain(LINK + name, message)


def write() -> None:
    """Each write is a step in the browser's history, so an address that means the view is left alone."""
    wanted = to_parameters(current())
    meant, refused = from_parameters(_in_address())
    if refused or not wanted == to_parameters(meant) == st.session_state["link"]:
        lesson = {name: text for name, text in st.query_params.items() if name == _LESSON}
        st.query_params.from_dict(wanted | lesson)
        st.session_state["link"] = wanted


def _in_address() -> dict[str, Any]:
    given = {name: text for name, text in st.query_params.items() if name != _LESSON}
    return given | {"pattern": st.query_params.get_all("pattern")}


def to_parameters(view: View) -> dict[str, Any]:
    """Each is text, but for `pattern`, which is repeated for each of its items."""
    opening = opening_view()
    start = _on_data(opening, view.data)
    shown = {"min_support": view.settings.min_support, "delta": view.settings.delta}
    own, usual = _choices(view), _choices(start)
    values = shown | view.settings.changes(start.settings) | {n: v for n, v in own.items() if v != usual[n]}
    texts = {"data": view.data} | {name: setting_text(value) for name, value in values.items()}
    inspected = {"pattern": list(view.pattern)} if view.pattern else {}
    return texts | view.split.texts() | view.parameters | inspected


def _choices(view: View) -> dict[str, Any]:
    return {
        "target": view.target or "",
        "target_cuts": " ".join(map(repr, view.target_cuts)),
        "roles": view.roles,
        "reading": view.options,
    }


def from_parameters(given: dict[str, Any]) -> tuple[View, dict[str, str]]:
    """The view, and why each parameter that is not in it was left out."""
    view, refused = opening_view(), {}
    for name in sorted(given, key=lambda name: name != "data"):
        try:
            view = with_parameter(view, name, given[name])
        except FPCError as error:
            refused[name] = left_out(name, error)
    return view, refused


def _on_data(opening: View, data: str) -> View:
    return opening if data == opening.data else View(data, opening.settings.replace(cuts=None))


def with_parameter(view: View, name: str, text: Any) -> View:
    if name == "data":
        is_file = is_upload(text) or text == SERVED == view.data
        return _on_data(view, text if is_file else sample_info(text).name)
    if name == "pattern":
        return replace(view, pattern=tuple(text))
    if name in ("groups", "order", "test"):
        change: dict[str, Any] = {name: text or None}
        return replace(view, split=replace(view.split, **change))
    if name == "copies_together":
        return replace(view, split=replace(view.split, copies_together=text.lower() in ("true", "yes")))
    if name == "target":
        return replace(view, target=text or None)
    if name == "target_cuts":
        return replace(view, target_cuts=read_numbers(text))
    if name == "roles":
        roles = _mapping(text, 'It must give a role for each column, as in {"age": "ignored"}.')
        return replace(view, roles={column: str(role) for column, role in roles.items()})
    if name == "reading":
        options = _mapping(text, 'It must say how to read the file, as in {"sheet": "May"}.')
        return replace(view, options=checked_reading(options))
    if name in Settings.declared():
        return replace(view, settings=read_within_limits(view.settings, name, text))
    return replace(view, parameters=view.parameters | {name: text})


def _mapping(text: str, expected: str) -> dict[str, Any]:
    try:
        return dict(json.loads(text).items())
    except (AttributeError, RecursionError, ValueError):
        raise FPCError(expected) from None
