"""The server's end of `web/components/tab.js`, which is on every page."""

import time
from typing import Any

import streamlit as st

from fpc_core.ui.state.visitor import KEPT_HOURS, visitor
from fpc_core.web import WEB
from fpc_core.web.bundler import bundle

_KEY = "tab"


def connect(refusals: int) -> None:
    """A click that waited for a typed value is dropped if the count of `refusals` has risen meanwhile."""
    component = st.components.v2.component("fpc_tab", js=bundle(WEB / "components/tab.js"))
    data: dict[str, Any] = {
        "answered": _told("asked"),
        "refusals": refusals,
        "forgotten": visitor().n_forgotten,
    }
    data["ranAt"] = time.time()  # The script hears only of data that have changed.
    data["keptSeconds"] = KEPT_HOURS * 3600 if visitor().bytes else None
    component(key=_KEY, data=data, on_asked_change=lambda: None, on_step_change=lambda: None)


def history_step() -> str | None:
    """Another text after each Back or Forward."""
    if step := _told("step"):
        st.session_state["history step"] = step
    return st.session_state.get("history step")


def _told(name: str) -> str | None:
    return st.session_state.get(_KEY, {}).get(name)
