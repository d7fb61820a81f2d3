"""The view as query parameters, so that a link brings back the same numbers."""

from dataclasses import replace
from typing import Any

import streamlit as st

from fpc_core.data.samples import sample_info
from fpc_core.data.source import checked_reading
from fpc_core.messages.errors import FPCError
from fpc_core.study.workspace import CHOICES, Workspace
from fpc_core.ui.state.groups import LINK, left_out, value_within_limits
from fpc_core.ui.state.tab import history_step
from fpc_core.ui.state.view import (
    SERVED,
    complain,
    current,
    is_upload,
    look_at,
    opening_view,
    with_settings_of,
)

_LESSON = "lesson"  # A lesson brings its own data, so it is no part of the view.


def read() -> None:
    """Follow the address on arrival, and after Back or Forward. At other times it may lag behind the view."""
    step = history_step()
    if "view" in st.session_state and st.session_state.get("step followed") == step:
        return
    view, refused = from_parameters(_in_address())
    look_at(view)
    st.session_state["link"] = to_parameters(view)
    for name, message in refused.items():
        complain(LINK + name, message)
    st.session_state["step followed"] = step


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


def to_parameters(view: Workspace) -> dict[str, Any]:
    """Each is text, but for `pattern`, which is repeated for each of its items.

    What the server opens with is not repeated, and a blank leaves such a choice open again.
    """
    start = _on_data(view.data).choices
    texts = dict.fromkeys(start, "") | dict(view.choices)
    own = {name: text for name, text in texts.items() if text != start.get(name)}
    return {"data": view.data} | own | ({"pattern": list(view.pattern)} if view.pattern else {})


def from_parameters(given: dict[str, Any]) -> tuple[Workspace, dict[str, str]]:
    """The workspace, and why each parameter that is not in it was left out."""
    view, refused = opening_view(), {}
    for name in sorted(given, key=lambda name: name != "data"):
        try:
            view = with_parameter(view, name, given[name])
        except FPCError as error:
            refused[name] = left_out(name, error)
    return view, refused


def with_parameter(view: Workspace, name: str, text: Any) -> Workspace:
    if name == "data":
        return _on_data(text if is_upload(text) or text == SERVED == view.data else sample_info(text).name)
    if name == "pattern":
        return replace(view, pattern=tuple(text))
    if name in CHOICES:
        if not text:
            return view.with_texts({name: None})
        value = value_within_limits(CHOICES[name], name, text)
        if name.endswith("reading"):
            checked_reading(value or {})
    return view.with_texts({name: text})


def _on_data(data: str) -> Workspace:
    opening = opening_view()
    return opening if data == opening.data else with_settings_of(Workspace(data), opening)
