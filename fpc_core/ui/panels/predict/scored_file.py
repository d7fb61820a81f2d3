"""Scoring a file of rows."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from fpc_core.data.source import Source
from fpc_core.data.table import Table
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import worded
from fpc_core.messages.wording import count
from fpc_core.models.prediction import read_rows
from fpc_core.models.scoring.report import ScoreReport, score_report
from fpc_core.settings.metrics import METRICS
from fpc_core.ui import show, text
from fpc_core.ui.panels.finding_choice import show_changes_in
from fpc_core.ui.panels.predict.choosing import Chosen
from fpc_core.ui.panels.reading import reading_controls
from fpc_core.ui.state import steps
from fpc_core.ui.state.controls import file_drop, offer_refused, refuse
from fpc_core.ui.state.view import current_work

_ROWS = "rows to score"
_MOST_WITH_REASONS = 200


def draw(chosen: Chosen, is_fitted_here: bool) -> None:
    """A model from a file comes without the table that rows may have drifted from."""
    hint = "Columns are matched by name, in any order. With the target in it, you get the metrics too."
    file_drop("Rows to score", _ROWS, partial(_take, chosen), help=hint)
    if refused := offer_refused(_ROWS, "Choose its sheet, or how it is read. It replaces the scored file."):
        steps.keep_file(_ROWS, refused)
        st.rerun()
    if (file := current_work().files.get(_ROWS)) is None:
        return
    with st.container(), st.spinner("Scoring…"):
        table, report, problem = _scored(chosen, file)
    with st.container(key="scored"):
        if report is None:
            text.error(f"{file.name} cannot be scored. {problem}")
        elif table:
            _results(file, table, report, is_fitted_here)
    with st.expander(
        "Change how this file is read", expanded=report is None or bool(table and table.sheets[1:])
    ):
        reading_controls(
            _ROWS, table, file.options, partial(_read_differently, chosen, file), is_to_score=True
        )


def _take(chosen: Chosen, name: str, content: bytes) -> None:
    """With no scored file to lose, one that fails is kept, since its reading can be mended."""
    file = Source(name, content)
    if _ROWS in current_work().files and (problem := _scored(chosen, file)[2]):
        raise refuse(_ROWS, file, f"{name} was not scored. {problem}")
    steps.keep_file(_ROWS, file)


def _read_differently(chosen: Chosen, file: Source, options: dict[str, Any]) -> None:
    worked, changed = _scored(chosen, file)[1] is not None, replace(file, options=options)
    if worked and (problem := _scored(chosen, changed)[2]):
        raise FPCError(problem)
    steps.keep_file(_ROWS, changed)


def _scored(chosen: Chosen, file: Source) -> tuple[Table | None, ScoreReport | None, str]:
    """As far as it gets, and why no further. The last success is remembered."""
    key, found = st.session_state.get("scored file", (None, None))
    if key == (chosen.key, file):
        return found
    table = None
    try:
        table = read_rows(chosen.model, file.content, name=file.name, **file.options)
        found = table, score_report(chosen.model, table), ""
    except FPCError as error:
        return table, None, worded(error, "page")
    st.session_state["scored file"] = (chosen.key, file), found
    return found


def _results(file: Source, table: Table, report: ScoreReport, is_fitted_here: bool) -> None:
    scored, n_own = report.scored, table.original.shape[1]
    with st.container(horizontal=True, vertical_alignment="center"):
        label = f"Predictions for {count(len(scored), 'row')}"
        show.download(label, f"{Path(file.name).stem}-predictions.csv", lambda: scored)
        st.text(file.name)
    if report.metrics:
        with st.container(horizontal=True):
            for name, value in report.metrics.items():
                own = METRICS[name]
                st.metric(own.title, own.text(value), help=own.help, width=150)
    text.notes([*report.notes, *table.notes])
    if report.drifted and is_fitted_here and st.button("What changed?"):
        show_changes_in(file)
    _reasons(scored.iloc[:_MOST_WITH_REASONS, n_own:])
    show.rows(pd.concat([scored.iloc[:, n_own:-2], scored.iloc[:, :n_own]], axis=1), visible_rows=5)


def _reasons(added: pd.DataFrame) -> None:
    """A grid would cut long reasons off."""
    columns = {"row": range(1, len(added) + 1), "prediction": added.iloc[:, 0], "reasons": added.iloc[:, -2]}
    if added.iloc[:, -1].any():
        columns["unseen"] = added.iloc[:, -1]
    show.table(pd.DataFrame(columns), visible_rows=6)
    if len(added) == _MOST_WITH_REASONS:
        st.caption(f"The reasons of the first {_MOST_WITH_REASONS} rows. The download has all.")
