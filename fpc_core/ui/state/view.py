"""The workspace that one browser tab is looking at, and how to change it."""

from dataclasses import replace

import streamlit as st

from fpc_core.models.choice import SAVED
from fpc_core.settings.learning import Settings
from fpc_core.study.workspace import Workspace
from fpc_core.ui import launch
from fpc_core.ui.state.visitor import Work, visitor

# A workspace's `data` is a sample's name, SERVED, or UPLOAD and a file's name. It is never a path.
UPLOAD, SERVED = "upload:", "served"


def is_upload(data: str) -> bool:
    return data.startswith(UPLOAD)


def is_file(data: str) -> bool:
    return data == SERVED or is_upload(data)


def opening_view() -> Workspace:
    if launch.opening is None:
        return Workspace()
    file, workspace = launch.opening
    return replace(workspace, data=file.name if file.is_sample else SERVED)


def current() -> Workspace:
    return st.session_state.get("view") or opening_view()


def current_work() -> Work:
    return visitor().work(current().data)


def look_at(view: Workspace) -> None:
    st.session_state.update(view=view, complaints={})
    visitor().work(view.data).view = view


def inspect(items: tuple[str, ...]) -> None:
    look_at(replace(current(), pattern=items))


def parameter(name: str) -> str | None:
    """A page's own parameter. It comes from the address, so it can be any text."""
    return current().choices.get(name)


def set_parameters(**texts: str | None) -> None:
    """None takes a parameter out of the address."""
    look_at(current().with_texts(texts))


def with_settings_of(view: Workspace, other: Workspace) -> Workspace:
    """Settings go from one table to the next, but for the cuts."""
    return view.with_texts({name: other.choices.get(name) for name in Settings.declared() if name != "cuts"})


def turn_to(view: Workspace) -> None:
    """Look at another table. A model that was opened from a file stays."""
    look_at(view.with_texts({"model": SAVED}) if parameter("model") == SAVED else view)


def open_data(name: str, settings: Settings | None = None) -> None:
    """A file comes back as it was left. So does a sample, but the settings follow the visitor there.

    With `settings`, a sample opens as it is shipped.
    """
    opening = opening_view()
    left = visitor().work(name).view or (opening if name == opening.data else Workspace(name))
    if settings:
        look_at(Workspace(name).choosing(Settings(), **settings.to_dict()))
    else:
        turn_to(left if is_file(name) else with_settings_of(left, current()))


def complain(about: str, message: str) -> None:
    """Kept until the next change, and drawn beside the control named `about`."""
    st.session_state.setdefault("complaints", {})[about] = message


def complaints() -> dict[str, str]:
    return st.session_state.get("complaints", {})
