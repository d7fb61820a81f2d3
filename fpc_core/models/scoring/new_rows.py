"""Rows to score, read as the model read its training rows."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from fpc_core.data.cells import Cells, pandas_frame, unescape
from fpc_core.data.options import OPTIONS, Options
from fpc_core.data.parsing.notation import TableNotation
from fpc_core.data.parsing.values import cell_text, distinct
from fpc_core.data.reading import cases_of
from fpc_core.data.table import Table, find_name, match_names
from fpc_core.items.inputs import as_frame
from fpc_core.items.kinds.feature import Feature
from fpc_core.items.vocabulary import Vocabulary
from fpc_core.learners.training import Rows
from fpc_core.messages.notes import Note, Remedy
from fpc_core.messages.wording import quote
from fpc_core.runtime.lazy import cached_property

_SEE_UNSEEN = Remedy(
    "predict_table names each in its unseen column.",
    "The unseen column names each.",
    "The unseen column names each.",
)
_LONGEST_CELL = 200
_MOST_COUNTED = 5000


def as_cases(rows: Any, reading: Mapping[str, Any]) -> Any:
    """An event log as one row a case, with its times read as in training. `reading` is a model's."""
    if not reading.get("case"):
        return rows
    if isinstance(rows, Table) and rows.lines:
        lines, options = rows.lines
        return cases_of(lines, replace(options, trained=dict(reading), notes=[]))
    frame = rows.frame if isinstance(rows, Table) else pandas_frame(rows)
    if not isinstance(frame, pd.DataFrame) or not _is_log(frame, reading):
        return rows
    frame, given = cells_of(rows, Vocabulary((), ())) if isinstance(rows, Table) else (as_frame(frame), {})
    chosen: dict[str, Any] = {name: reading.get(name) for name in ("case", "step", "time")}
    chosen |= {name: value for name, value in given.items() if name in OPTIONS}
    return cases_of(Cells(frame.reset_index(drop=True)), Options(**chosen, trained=dict(reading)))


def _is_log(frame: pd.DataFrame, reading: Mapping[str, Any]) -> bool:
    """Whether it has a line for each step. Gathered cases have no times, and each is there once."""
    case, step, time = (find_name(reading.get(own, ""), frame.columns) for own in ("case", "step", "time"))
    if step is None or TableNotation.of(frame).roles.get(step) == "sequence":
        return False
    return bool(reading.get("time") and time) or (
        case is not None and frame[case].dropna().duplicated().any()
    )


def holds_baskets(table: Table) -> bool:
    return table.options.get("format") == "baskets" or table.options.get("basket") is not None


def new_items(table: Table, known: list[str]) -> list[str]:
    """The items of these baskets that are none of the `known` columns."""
    found = set(match_names(known, list(table.frame.columns)).values()) if holds_baskets(table) else None
    items = [name for name, dtype in table.frame.dtypes.items() if isinstance(dtype, pd.SparseDtype)]
    return [] if found is None else [name for name in items if name not in found]


def cells_of(table: Table, vocabulary: Vocabulary) -> tuple[pd.DataFrame, dict[str, Any]]:
    """A table's cells as written, and what is known of their notation. Its guesses play no part."""
    columns = {
        name: unescape(cells) if isinstance(cells.dtype, pd.StringDtype) else cells
        for name, cells in table.original.items()
    }
    columns |= {name: table.frame[name] for name in table.settled}
    if holds_baskets(table):  # An item that no basket holds is absent, not unknown.
        wanted = [feature.column for feature in vocabulary.features if feature.form == "tick"]
        found, nowhere = match_names(wanted, list(columns)), np.zeros(len(table.original), bool)
        columns |= {name: pd.arrays.SparseArray(nowhere) for name in wanted if name not in found}
    return pd.DataFrame(columns, copy=False), TableNotation.of(table.frame).given


def counted(rows: Rows, weights: np.ndarray | None) -> Rows:
    """The rows that weighted lines stand for, or a sample of them."""
    if weights is None:
        return rows
    size = min(round(weights.sum()), _MOST_COUNTED)
    places = np.searchsorted(weights.cumsum(), (np.arange(size) + 0.5) * weights.sum() / size)
    return Rows(rows.vocabulary, rows.frame.take(places))


@dataclass(eq=False)
class NewRows:
    """`cells` has the model's columns, and `whole` all that came.

    `given` are fields of `Notation` that overrule the model's. `strangers` are baskets' items that it lacks.
    """

    vocabulary: Vocabulary
    cells: pd.DataFrame
    whole: pd.DataFrame
    given: dict[str, Any]
    used: np.ndarray
    strangers: list[str]

    @cached_property
    def rows(self) -> Rows:
        readers = {feature.column: feature for feature in self.vocabulary.features}
        typed = {
            name: self.reader(feature).typed(self.cells[name]).array for name, feature in readers.items()
        }
        return Rows(self.vocabulary, pd.DataFrame(typed, index=self.cells.index, copy=False))

    @cached_property
    def unseen(self) -> np.ndarray:
        """For each row, its values that the model cannot place."""
        found = np.full(len(self.cells), "", object)
        for name, odd in self._doubts.items():
            codes, cells = distinct(self._column(name)[odd])
            texts = np.array([f"{name} = {cell_text(cell)[:_LONGEST_CELL]}" for cell in cells], object)
            found[odd] += np.where(found[odd] == "", "", "; ") + texts[codes]
        return found

    def notes(self) -> Iterator[Note]:
        if not self._doubts:
            return
        name, odd = next(iter(self._doubts.items()))
        n_odd = np.count_nonzero(np.any(list(self._doubts.values()), axis=0))
        text = (
            f"{n_odd:,} of {len(odd):,} rows have a value that training never saw, or that is unclear or "
            f"outside the training range, such as {quote(cell_text(self._column(name)[odd].iloc[0]))} in "
            f"{quote(name)}."
        )
        yield Note("unseen", text, _SEE_UNSEEN, is_warning=True)

    def _column(self, name: str) -> pd.Series:
        return (self.cells if name in self.cells else self.whole)[name]

    @cached_property
    def _doubts(self) -> dict[str, np.ndarray]:
        found = {name: self.whole[name].to_numpy(bool) for name in self.strangers}
        for feature in (self.vocabulary.features[at] for at in self.used):
            if (odd := self.reader(feature).doubts(self.cells[feature.column])).any():
                found[feature.column] = odd | found.get(feature.column, False)
        return found

    def reader(self, feature: Feature) -> Feature:
        changes = dict(self.given)
        if "missing" in changes:
            changes["missing"] = (*feature.notation.missing, *changes["missing"])
        return feature.written_as(changes)
