"""What every format's reader hands on: named columns of cells that are not yet typed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fpc_core.data.parsing.values import category_label
from fpc_core.messages.notes import Note
from fpc_core.messages.wording import quote

# An apostrophe keeps a spreadsheet from running such a cell; `to_csv` adds it and the readers take it off.
FORMULA_START = r"'*\s*[=+\-@]"


@dataclass
class Cells:
    """Columns of text, or of values where the format stores types, and what the file declares about them."""

    frame: pd.DataFrame
    types: dict[str, str] = field(default_factory=dict)
    target: str | None = None
    ignored: tuple[str, ...] = ()
    counts: str | None = None  # The column of the rows' weights.
    sheets: tuple[str, ...] = ()
    # Set where the format has its own mark for a missing cell, so that any other text is a value.
    missing_mark: str | None = None
    # Columns whose values the format settles, as ARFF does by a date's layout. `frame` has them as written.
    values: dict[str, pd.Series] = field(default_factory=dict)
    roles: dict[str, str] = field(default_factory=dict)  # Those that the format lays down.
    times: dict[str, Any] | None = None  # For an event log, the fields of `Notation` that its times have.
    # Where a table was cut out of a grid, the grid's row and column for each of its own.
    origin: tuple[np.ndarray, np.ndarray] | None = None
    # Every column of `frame` again, or none. Taking thousands of them out of a frame is slow.
    texts: dict[str, pa.Array] = field(default_factory=dict)

    def with_values(self, wanted: Mapping[str, str]) -> "Cells":
        """Put the settled values in place of their text, except where the text is wanted as a category."""
        frame = self.frame.copy(deep=False) if self.values else self.frame
        for name, values in self.values.items():
            if wanted.get(name) != "category":
                frame[name] = values
        return replace(self, frame=frame, texts={} if self.values else self.texts)


def unescape(texts: pd.Series) -> pd.Series:
    """Take off the apostrophe that guards a cell against being run as a formula."""
    if not texts.str.startswith("'").any():
        return texts
    return texts.str.replace(f"^'({FORMULA_START})", r"\1", regex=True)


def automatic_name(position: int) -> str:
    return f"column_{position + 1}"


def unique_names(written: Iterable[object], notes: list[str]) -> list[str]:
    """Tidy column names, name the blank ones by position, and number the repeated ones."""
    labels = unescape(pd.Series([category_label(name) for name in written], dtype="str")).tolist()
    reserved = set(labels)
    names: dict[str, None] = {}
    for position, label in enumerate(labels):
        name = stem = label or automatic_name(position)
        copy = 1
        while name in names or (name != label and name in reserved):
            copy += 1
            name = f"{stem} ({copy})"
        if name != label:
            problem = "repeats a name" if label else "has no name"
            notes.append(Note("renamed", f"Column {position + 1} {problem}, and is called {quote(name)}."))
        names[name] = None
    return list(names)


def from_arrow(column: pa.ChunkedArray) -> pd.Series:
    """Left to itself, Arrow makes floats of whole numbers that have gaps, and long ones lose digits."""
    if pa.types.is_integer(column.type) and column.null_count:
        ends = pc.min_max(column).as_py().values()
        if any(end and abs(end) > 2**53 for end in ends):
            return column.to_pandas(types_mapper=pd.ArrowDtype)
    return column.to_pandas(date_as_object=False)


def pandas_frame(table: Any) -> Any:
    """Return a table of polars, Arrow and the like as a DataFrame, and anything else as it is."""
    if isinstance(table, pd.DataFrame | pd.Series) or not hasattr(table, "to_pandas"):
        return table
    if not (hasattr(table, "__arrow_c_stream__") and hasattr(table, "columns")):
        return table.to_pandas()
    stored = pa.table(table)
    return pd.DataFrame(dict(enumerate(map(from_arrow, stored.columns)))).set_axis(
        stored.column_names, axis=1
    )


def presence_column(rows: np.ndarray, length: int, dtype: type, values: Any = 1) -> pd.arrays.SparseArray:
    """Return a sparse column that has these values, by default 1 or True, in these rows."""
    dense: np.ndarray = np.zeros(length, dtype)
    dense[rows] = values
    return pd.arrays.SparseArray(dense, fill_value=dtype(0))
