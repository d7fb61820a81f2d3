"""Controls that show the view and change it. What one refuses is said beside it."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st

from fpc_core.data.source import Source
from fpc_core.messages.errors import FPCError
from fpc_core.settings.declaration import Declared
from fpc_core.settings.text import Group, typed_form
from fpc_core.study.workspace import choice_name
from fpc_core.ui import text
from fpc_core.ui.state.groups import choose, chosen, value_within_limits
from fpc_core.ui.state.inputs import attempt, listen
from fpc_core.ui.state.view import complaints
from fpc_core.ui.state.visitor import visitor


def settings_controls(
    usual: Group, *names: str, offered: Mapping[str, Mapping[Any, str]] | None = None, **looks: Any
) -> Group:
    """Draw a control for each named setting of a group, or for all, and return the visitor's values.

    `offered` gives the choices that depend on the data, with their titles. `looks` go to each widget.
    """
    group = chosen(usual)
    for name in names or usual.declared():
        _setting_control(usual, group, name, (offered or {}).get(name), looks)
    return group


def _setting_control(
    usual: Declared, group: Declared, name: str, offered: Mapping[Any, str] | None, looks: dict[str, Any]
) -> None:
    own, key, shown = usual.declared()[name], choice_name(type(usual), name), typed_form(group, name)
    is_list = isinstance(own.default, tuple) and (offered is not None or own.values.offered)
    value, offered = getattr(group, name), offered or own.values.offered
    looks = {"help": own.help} | looks

    def store(entered: Any) -> None:
        choose(usual, **{name: entered})

    def store_typed(typed: str) -> None:
        store(value_within_limits(own, f"“{own.title}”", typed) if typed.strip() else getattr(usual, name))

    if set(offered.values()) == {"On", "Off"}:
        looks["width"] = "content"
        control(st.toggle, own.title, key, value, store, **looks)
    elif is_list:
        titles = {entry: str(entry) for entry in value} | dict(offered)
        control(st.multiselect, own.title, key, list(value), store, titles, select_all=False, **looks)
    elif offered.keys() - {None}:
        # As text, None is a choice like any other, and one row differs from 100%.
        values = {typed_form(usual.replace(**{name: choice}), name): choice for choice in offered}
        titles = {typed: offered[choice] for typed, choice in values.items()}
        titles.setdefault(shown, own.words(value))
        control(st.selectbox, own.title, key, shown, lambda at: store(values.get(at, value)), titles, **looks)
    else:
        looks = {"placeholder": own.words(getattr(usual, name))} | looks
        control(st.text_input, own.title, key, "" if value is None else shown, store_typed, **looks)


def control(
    widget: Callable[..., Any],
    label: str,
    name: str,
    value: Any,
    store: Callable[[Any], None],
    titles: Mapping[Any, str] | None = None,
    **looks: Any,
) -> None:
    """Draw a widget that shows `value` and hands what is entered to `store`, which may raise `FPCError`.

    A widget with options gives them as `titles`. When anything but the widget changes the value, a new
    widget takes its place and the old one is ignored: a browser that lags sends its value back as a change.
    """
    state, labels = st.session_state, list((titles or {}).values())
    key, edition, shown = state.setdefault("widgets", {}).get(name, (name, 0, labels))
    if state.get(key, value) != value or shown != labels:
        key, edition = f"{name} {edition + 1}", edition + 1
    state["widgets"][name] = key, edition, labels
    widget(label, key=key, **_showing(widget, value, titles), **looks)
    listen(name, key, store)
    complaint(name)


def _showing(widget: Callable[..., Any], value: Any, titles: Mapping[Any, str] | None) -> dict[str, Any]:
    if titles is None:
        return {"value": value}
    options = {"options": list(titles), "format_func": lambda option: titles.get(option, option)}
    if widget in (st.selectbox, st.radio):
        return options | {"index": list(titles).index(value) if value in titles else None}
    return options | {"value" if widget == st.select_slider else "default": value}


def button(label: str, name: str, step: Callable[..., None], *arguments: Any, **looks: Any) -> None:
    """A click takes the step. If that is refused, `complaint(name)` says why."""
    st.button(label, on_click=attempt, args=(name, step, *arguments), **looks)


def complaint(name: str) -> None:
    if name in complaints():
        text.warning(complaints()[name])


def tabs(name: str, *labels: str) -> Sequence[Any]:
    """They come back as they were left, after a visit to another page or a reload."""
    state, left = st.session_state, visitor().left_open
    state.setdefault(name, left.get(name, labels[0]))
    drawn = st.tabs(labels, key=name, on_change="rerun")
    listen(name, name, partial(left.__setitem__, name), on_any_table=True)
    return drawn


def folded(label: str, name: str) -> Any:
    """An expander that tells whether it is `open`, and stays so when its label changes."""
    state, left = st.session_state, visitor().left_open
    state[name] = left.get(name, False)
    drawn = st.expander(label, key=name, on_change="rerun")
    listen(name, name, partial(left.__setitem__, name), on_any_table=True)
    return drawn


def refuse(name: str, file: Source, why: str) -> FPCError:
    """The error for the `file_drop` of this name to show, after which `offer_refused` has the file."""
    st.session_state[f"refused {name}"] = file
    return FPCError(why)


def offer_refused(name: str, hint: str) -> Source | None:
    """The refused file, once the visitor asks for it anyway."""
    key = f"refused {name}"
    if name not in complaints():
        st.session_state.pop(key, None)
    elif key in st.session_state and st.button("Open it to mend that", key=f"mend {name}", help=hint):
        del complaints()[name]
        return st.session_state.pop(key)
    return None


def file_drop(label: str, name: str, take: Callable[[str, bytes], None], **looks: Any) -> None:
    """Hand a dropped file's name and content to `take`. The box is then empty, so it never owns the file."""
    state = st.session_state
    key = f"{name} {state.get(f'{name} drops', '')}".strip()

    def store(file: Any) -> None:
        if file:
            state.pop(f"refused {name}", None)
            state[f"{name} drops"] = state.get(f"{name} drops", 0) + 1
            take(file.name, file.getvalue())

    st.file_uploader(label, key=key, **looks)
    listen(name, key, store, on_any_table=True)
    complaint(name)
