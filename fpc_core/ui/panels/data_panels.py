"""The Data page's columns: the role of each, and the cuts in a number."""

from dataclasses import replace

import numpy as np
import pandas as pd
import streamlit as st

from fpc_core import figures
from fpc_core.data.dataset import Column
from fpc_core.data.guessing.roles import ROLES, suggest_role
from fpc_core.data.overrides import CONTROLS
from fpc_core.data.parsing.values import category_label
from fpc_core.data.parsing.written import to_numbers
from fpc_core.data.table import Table
from fpc_core.items.cuts import frequency_cuts
from fpc_core.runtime.request import Request
from fpc_core.settings.learning import Settings
from fpc_core.settings.table import TableSettings
from fpc_core.settings.text import read_numbers
from fpc_core.study.opening import OpenWorkspace
from fpc_core.study.study import Study
from fpc_core.ui import show
from fpc_core.ui.background import background
from fpc_core.ui.state import steps
from fpc_core.ui.state.controls import button, complaint, control
from fpc_core.ui.state.groups import change_settings
from fpc_core.ui.state.view import current_work
from fpc_core.ui.state.workspace import Loaded, in_force

_MOST_LISTED = 300


def columns_of(found: Loaded, table: Table) -> list[Column]:
    if found.data:
        named = found.study.split_columns._asdict() if found.study else {}
        aside = {named.get(use): f"it gives the {use}" for use in ("groups", "counts")}
        return [
            replace(own, role="ignored", reason=aside[own.name]) if own.name in aside else own
            for own in found.data.columns
        ]
    columns = []  # The roles may be what stands in the way.
    for name, cells in table.frame.items():
        own = (in_force().table.roles or {}).get(str(name))
        role, reason = (own, "your choice") if own else suggest_role(cells)
        columns.append(Column(str(name), role, reason, cells.nunique(), int(cells.isna().to_numpy().sum())))
    return columns


def column_list(columns: list[Column]) -> None:
    titles = {"name": "column", "reason": "why", "distinct": "values"}
    frame = pd.DataFrame(columns[:_MOST_LISTED]).rename(columns=titles)
    show.table(frame, ["column", "role", "why", "values", "missing"], visible_rows=9)
    if len(columns) > _MOST_LISTED:
        st.caption(f"The first {_MOST_LISTED} of {len(columns):,}. The box below has them all.")


def role_choice(columns: list[Column]) -> Column:
    """Returns the column that is picked."""
    by_name, kept = {column.name: column for column in columns}, current_work()
    first = next((column for column in columns if column.role == "numeric"), columns[0])
    column = by_name.get(kept.column or "", first)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        control(
            st.selectbox,
            "Column",
            "column",
            column.name,
            lambda name: setattr(kept, "column", name),
            {name: name for name in by_name},
            help="Choose one to change its role, or the cuts in a number.",
            width=280,
        )

        def set_role(role: str) -> None:
            kept.column = column.name
            steps.try_choosing(TableSettings(), roles=(in_force().table.roles or {}) | {column.name: role})

        titles = {role: role for role in ROLES}
        hint = "An ignored column takes no part."
        control(st.selectbox, CONTROLS["roles"], "role", column.role, set_role, titles, help=hint, width=150)
        if in_force().table.roles:
            button(
                "Back to the suggested roles", "role", lambda: steps.try_choosing(TableSettings(), roles=None)
            )
    return column


def cuts(work: OpenWorkspace, name: str) -> None:
    """Cuts that were learned from all the classes would flatter every fold, so the box never holds those."""
    own, numbers = dict(work.settings.cuts or ()).get(name), to_numbers(work.data.X[name])
    numbers = np.sort(numbers[np.isfinite(numbers)])
    start = frequency_cuts(numbers, work.settings.n_bins) if own is None else own
    typed = ", ".join(map(category_label, start))

    def store(typed: str) -> None:
        others = {column: at for column, at in in_force().chosen(Settings()).cuts or () if column != name}
        at = read_numbers(typed)
        change_settings(cuts=others | ({name: at} if at else {}))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = "Cuts (to start from)" if own is None else "Cuts (yours)"
        hint = "They start with as many rows between each two, whatever their classes. Type your own."
        control(st.text_input, label, "cuts", typed, store, help=hint)
        action, after = ("Use these", typed) if own is None else ("Learn them again", "")
        button(action, "fixed cuts", store, after)
    complaint("fixed cuts")
    if own is None:
        request = Request(_learned_cuts, work.study, work.settings, name)
        drawn = background("Placing cuts", request).final or []
        caption = "The dashed cuts were learned from all rows, as on Explore. Each fold learns its own."
    else:
        drawn = list(own)
        caption = "Your cuts are the same in every fold. If you placed them by the classes, they flatter."
    histogram = figures.column_histogram(work.data.X[name], work.data.y, drawn, work.study.whole.weights)
    show.chart(histogram, "histogram")
    st.caption(caption)


def _learned_cuts(study: Study, settings: Settings, name: str) -> list[float]:
    return list(study.whole.training(settings).vocabulary.cuts(name))
