"""A file's cells in one Arrow array, so that neither a million rows nor thousands of columns cost much."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api.internals import create_dataframe_from_blocks

from fpc_core.data.limits import check_grid

_ROWS_AT_ONCE = 500
_CELLS_AT_ONCE = 1_000_000
_TEXT = pd.StringDtype("pyarrow", na_value=np.nan)


class CellArray:
    """Rows of any lengths. A short row is taken to end in empty cells."""

    def __init__(self, lists: pa.Array) -> None:
        self.cells = lists.flatten()
        self.widths = np.diff(lists.offsets.to_numpy())
        self.width = int(self.widths.max(initial=0))
        self._starts = np.cumsum(self.widths) - self.widths

    @classmethod
    def collect(cls, rows: Iterable[list[str] | list[str | None]]) -> "CellArray":
        remaining: Iterator[object] = iter(rows)
        kind = pa.large_list(pa.large_string())
        chunks, total = [pa.array([], kind)], 0
        while chunk := list(islice(remaining, _ROWS_AT_ONCE)):
            chunks.append(pa.array(chunk, kind))
            total += len(chunk)
            check_grid(total, 0)
        return cls(pa.concat_arrays(chunks))

    def __len__(self) -> int:
        return len(self.widths)

    def with_line_breaks(self) -> np.ndarray:
        """Return the rows in which a cell holds a line break."""
        cells = np.flatnonzero(as_texts(self.cells).str.contains("\n", regex=False))
        return np.unique(np.searchsorted(np.cumsum(self.widths), cells, side="right"))

    def filled(self) -> np.ndarray:
        """Tell which cells hold more than blanks, by row and column."""
        check_grid(len(self), self.width)
        filled = np.arange(self.width) < self.widths[:, None]
        blank = pc.or_(pc.equal(pc.binary_length(self.cells), 0), pc.utf8_is_space(self.cells))
        filled[filled.copy()] = ~np.asarray(blank)
        return filled

    def row(self, at: int) -> list[str]:
        return self.take(np.array(at), np.arange(self.width)).to_pylist()

    def column(self, at: int, rows: np.ndarray) -> pd.Series:
        """Return a column's cells in these rows, which are its index."""
        return as_texts(self.take(rows, np.array(at))).set_axis(rows)

    def take(self, rows: np.ndarray, columns: np.ndarray) -> pa.Array:
        """Return the cells at these positions, which are broadcast against each other and then flattened."""
        beyond = (columns >= self.widths[rows]).ravel()
        positions = (self._starts[rows] + columns).ravel()
        if not beyond.any():
            return self.cells.take(positions)
        return pc.if_else(beyond, "", self.cells.take(pa.array(positions, mask=beyond)))

    def columns(self, rows: np.ndarray, columns: np.ndarray) -> list[pa.Array]:
        check_grid(len(self), self.width)
        arrays = []
        for batch in batches(len(columns), len(rows)):
            cells = self.take(rows, columns[batch, None])
            arrays += [cells.slice(at * len(rows), len(rows)) for at in range(len(columns[batch]))]
        return arrays

    def frame(self, rows: np.ndarray | None = None, columns: np.ndarray | None = None) -> pd.DataFrame:
        """Return these rows and columns, by default all, as columns of text that are numbered from 0."""
        rows = np.arange(len(self)) if rows is None else rows
        arrays = self.columns(rows, np.arange(self.width) if columns is None else columns)
        return frame_of(list(map(text_array, arrays)), pd.RangeIndex(len(arrays)), len(rows))


def frame_of(arrays: list[Any], names: pd.Index, rows: int) -> pd.DataFrame:
    """Join NumPy and pandas arrays as columns, without the checks that `DataFrame` makes on each."""
    blocks, alike = [], defaultdict(list)
    for at, array in enumerate(arrays):
        if isinstance(array.dtype, np.dtype):
            alike[array.dtype].append(at)
        elif isinstance(array.dtype, pd.DatetimeTZDtype):
            blocks.append((array.reshape(1, -1), np.array([at])))
        else:
            blocks.append((array, np.array([at])))
    blocks += [(np.array([arrays[at] for at in places]), np.array(places)) for places in alike.values()]
    return create_dataframe_from_blocks(blocks, pd.RangeIndex(rows), names)


def batches(columns: int, rows: int) -> Iterator[slice]:
    """Split columns into batches that are few, yet need little memory each."""
    size = max(1, _CELLS_AT_ONCE // max(rows, 1))
    return (slice(start, start + size) for start in range(0, columns, size))


def text_array(cells: pa.Array) -> pd.arrays.ArrowStringArray:
    return pd.arrays.ArrowStringArray(cells, dtype=_TEXT)


def as_texts(cells: pa.Array) -> pd.Series:
    return pd.Series(text_array(cells), copy=False)
