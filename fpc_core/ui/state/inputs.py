"""What a visitor enters is applied once, in order, and to the table that it was meant for.

Streamlit's callbacks promise none of that: the next click ends one midway, and it is not called again.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import worded
from fpc_core.ui.state.view import complain, complaints, current


@dataclass(eq=False)
class _Listener:
    key: str
    value: Any
    store: Callable[[Any], None]
    table: str | None


def listen(name: str, key: str, store: Callable[[Any], None], *, on_any_table: bool = False) -> None:
    """Call this after drawing the widget with this `key`. Its next value goes to `store`, before the next
    page is drawn. An `FPCError` becomes the complaint about `name`."""
    table = None if on_any_table else current().data
    _listeners()[name] = _Listener(key, st.session_state.get(key), store, table)


def apply_entered() -> None:
    state, listeners = st.session_state, _listeners()
    waiting: list[tuple[str, _Listener, Any]] = state.setdefault("entered", [])
    for name, listener in list(listeners.items()):
        if listener.key not in state:
            del listeners[name]
        elif (value := state[listener.key]) != listener.value:
            listener.value = value
            waiting.append((name, listener, value))
    # An entry stays until it is done with, so a run that is cut short leaves it to the next.
    while waiting:
        name, listener, value = waiting[0]
        try:
            if listener.table in (None, current().data):
                attempt(name, listener.store, value)
                listener.table = listener.table and current().data
        except Exception:
            del waiting[0]
            raise
        del waiting[0]


def attempt(name: str, step: Callable[..., None], *arguments: Any) -> None:
    """Keeps a refusal for `complaint(name)`."""
    complaints().pop(name, None)
    try:
        step(*arguments)
    except FPCError as error:
        complain(name, worded(error, "page"))
        st.session_state["refusals"] = refusals() + 1


def refusals() -> int:
    return st.session_state.get("refusals", 0)


def _listeners() -> dict[str, _Listener]:
    return st.session_state.setdefault("listeners", {})
