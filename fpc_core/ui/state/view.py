"""What one browser tab is looking at, and how to change it."""

from dataclasses import replace
from typing import Any

import streamlit as st

from fpc_core.settings.learning import Settings
from fpc_core.ui import launch
from fpc_core.ui.state.choices import SERVED, View, is_file
from fpc_core.ui.state.visitor import Work, visitor


def opening_view() -> View:
    if launch.opening is None:
        return View()
    source, settings = launch.opening
    data = source.name if source.is_sample else SERVED
    return View(data, settings, source.target, source.target_cuts, source.roles, source.options)


def current() -> View:
    return st.session_state.get("view") or opening_view()


def current_work() -> Work:
    return visitor().work(current().data)


def look_at(view: View) -> None:
    st.session_state.update(view=view, complaints={})
    visitor().work(view.data).view = view


def change(**changes: Any) -> None:
    look_at(replace(current(), **changes))


def change_settings(**changes: Any) -> None:
    change(settings=current().settings.replace(**changes))


def parameter(name: str) -> str | None:
    """A page's own parameter. It comes from the address, so it can be any text."""
    return current().parameters.get(name)


def set_parameters(**texts: str | None) -> None:
    """None takes a parameter out of the address."""
    merged = current().parameters | texts
    change(parameters={name: text for name, text in merged.items() if text is not None})


def open_data(name: str, settings: Settings | None = None) -> None:
    """A file comes back as it was left. So does a sample, but the settings follow the visitor there.

    With `settings`, a sample opens as it is shipped.
    """
    opening = opening_view()
    left = visitor().work(name).view or (opening if name == opening.data else View(name))
    if settings:
        look_at(View(name, settings))
    elif is_file(name):
        look_at(left)
    else:
        look_at(replace(left, settings=current().settings.replace(cuts=left.settings.cuts)))


def redraw() -> None:
    st.rerun()


def complain(about: str, message: str) -> None:
    """Kept until the next change, and drawn beside the control named `about`."""
    st.session_state.setdefault("complaints", {})[about] = message


def complaints() -> dict[str, str]:
    return st.session_state.get("complaints", {})
