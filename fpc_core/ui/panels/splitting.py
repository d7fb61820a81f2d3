"""Which rows are held out: by group, by time, or a test table of the visitor's."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from fpc_core.data.source import Source
from fpc_core.settings.table import OFF, SplitSettings
from fpc_core.study.opening import OpenWorkspace
from fpc_core.ui import text
from fpc_core.ui.panels.reading import reading_controls
from fpc_core.ui.state import steps
from fpc_core.ui.state.controls import button, complaint, control, file_drop
from fpc_core.ui.state.workspace import TEST, Loaded, loaded

_DECLARED = SplitSettings.declared()
_WHILE_OFF = {
    "groups": ("Rows are shuffled one by one, so repeated people or copies flatter.", "Keep them together"),
    "counts": ("Each line counts once.", "Use the counts"),
}


def offers(found: Loaded) -> None:
    """What was done about the split, unasked, with a way to undo it."""
    if (work := found.work) is None:
        return
    chosen, off = work.split, _off(work)
    undo = {note: "counts" if note.code == "counts" else "groups" for note in work.study.split_notes}
    if chosen.copies_together:
        undo = {note: name for note, name in undo.items() if note.code != "copies"}
    if undo := {note: name for note, name in undo.items() if getattr(chosen, name) is None}:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(text.literal(" ".join(note.text for note in undo)), width="content")
            for name in dict.fromkeys(undo.values()):
                label = "Shuffle rows instead" if name == "groups" else "Count each line once"
                button(
                    label, "offer", partial(_choose, **{name: off}), type="tertiary", icon=":material/undo:"
                )
    for name, (said, label) in _WHILE_OFF.items():
        if work.split_columns().get(name) is False:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.caption(said, width="content")
                button(
                    label, "offer", partial(_choose, **{name: None}), type="tertiary", icon=":material/redo:"
                )
    complaint("offer")


def draw(work: OpenWorkspace) -> None:
    st.caption("The folds follow what is found in the table, unless you choose. Every page follows this.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for name in ("groups", "order", "counts"):
            _column(work, name)
        control(
            st.toggle,
            _DECLARED["copies_together"].title,
            "copies_together",
            work.split.copies_together,
            lambda is_on: _choose(copies_together=is_on),
            help=_DECLARED["copies_together"].help,
        )
    file_drop(
        _DECLARED["test"].title,
        TEST,
        lambda name, content: steps.take_test_table(Source(name, content)),
        help=_DECLARED["test"].help,
    )
    if file := work.test_source:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(f"Tested on {file.name}")
            button("Use folds again", TEST, lambda: _choose(test=None, test_reading=None))
        with st.popover("Change how the test table is read"):
            reading_controls(
                TEST,
                work.test if loaded().study else None,
                file.options,
                lambda given: steps.take_test_table(replace(file, options=given)),
            )


def _choose(**changes: Any) -> None:
    steps.try_choosing(SplitSettings(), **changes)


def _off(work: OpenWorkspace) -> str:
    return next((word for word in OFF if word not in work.table.frame), OFF[0])


def _column(work: OpenWorkspace, name: str) -> None:
    own, columns = _DECLARED[name], [column for column in work.table.frame if column != work.data.target]
    titles = {"": own.words(None), _off(work): "None"} | {column: column for column in columns}
    value = getattr(work.split, name) or ""
    control(
        st.selectbox,
        own.title,
        name,
        value if value in titles else _off(work),
        lambda column: _choose(**{name: column or None}),
        titles,
        help=own.help,
        width=180,
    )
