"""Which rows are held out: by group, by time, or a test table of the visitor's."""

from dataclasses import replace
from typing import Any

import streamlit as st

from fpc_core.data.dataset import Dataset
from fpc_core.data.source import Source
from fpc_core.data.table import Table
from fpc_core.messages.wording import quote
from fpc_core.ui import text
from fpc_core.ui.panels.reading import reading_controls
from fpc_core.ui.state import steps
from fpc_core.ui.state.controls import attempt, complaint, control, file_drop
from fpc_core.ui.state.view import current, current_work
from fpc_core.ui.state.workspace import TEST, Loaded

_NONE = ("none",)  # No column can have this name.
_COPIES = "Keep copies in one fold"


def offers(found: Loaded) -> None:
    """Where shuffled folds would flatter, the warning comes with its cure."""
    if found.flattery:
        why, cure = found.flattery
        text.warning(why)
        label = f"Keep each {text.literal(quote(cure.groups))} in one fold" if cure.groups else _COPIES
        st.button(label, on_click=attempt, args=("offer", lambda: steps.try_change(split=cure)))
        complaint("offer")


def draw(table: Table, data: Dataset, test: Table | None) -> None:
    split, names = current().split, [name for name in table.frame.columns if name != data.target]
    st.caption("Rows are shuffled into ten folds, unless you choose otherwise. Every page follows this.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _column("Groups", "groups", names, "Rows with the same value, such as a customer, stay in one fold.")
        _column("Order", "order", names, "Each fold learns from earlier rows, and is tested on later ones.")
        control(
            st.toggle,
            _COPIES,
            "copies_together",
            split.copies_together,
            lambda is_on: steps.split_by(copies_together=is_on),
            help="A row that is repeated is then never tested on what its copy taught.",
        )
    file_drop(
        "Test table",
        TEST,
        lambda name, content: steps.take_test_table(Source(name, content, steps.like_the_table())),
        help="Models learn from the main table and are tested on this one, which needs the target too.",
    )
    if split.test:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(f"Tested on {split.test}")
            st.button("Use folds again", on_click=attempt, args=(TEST, lambda: steps.split_by(test=None)))
        if file := current_work().files.get(TEST):
            with st.popover("Change how the test table is read"):
                reading_controls(
                    TEST,
                    test,
                    file.options,
                    lambda given: steps.take_test_table(replace(file, options=given)),
                )


def _column(label: str, name: str, columns: list[str], hint: str) -> None:
    chosen = getattr(current().split, name)
    titles: dict[Any, str] = {_NONE: "None"} | {column: column for column in (*columns, chosen) if column}

    def store(column: Any) -> None:
        steps.split_by(**{name: None if column == _NONE else column})

    control(st.selectbox, label, name, chosen or _NONE, store, titles, help=hint, width=220)
