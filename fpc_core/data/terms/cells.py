"""Cells of any dtype as the text in which terms are sought."""

import json
from collections.abc import Iterable

import numpy as np
import pandas as pd

from fpc_core.data.parsing.values import cell_text, distinct, is_spelled, stripped_texts, text_column


def cell_texts(column: pd.Series, missing: Iterable[str] = ()) -> pd.Series:
    """Return the cells as text without outer spaces, and a stored list as JSON writes it.

    >>> cell_texts(pd.Series([" a; b", ["a", "b"], "n/a"]), ["N/A"]).tolist()
    ['a; b', '["a", "b"]', nan]
    """
    if column.dtype.kind == "O" and not isinstance(column.dtype, pd.CategoricalDtype | pd.StringDtype):
        column = text_column(map(_written, column)).rename(column.name)
    codes, cells = distinct(column)
    texts = stripped_texts(cells)
    texts = texts.mask(is_spelled(texts, ("", *missing)))
    return pd.Series(texts.array.take(codes, allow_fill=True), name=column.name)


def _written(cell: object) -> str:
    if not isinstance(cell, list | tuple | set | frozenset | np.ndarray):
        return cell_text(cell)
    values = [cell_text(value) for value in (cell.ravel() if isinstance(cell, np.ndarray) else cell)]
    return json.dumps(sorted(values) if isinstance(cell, set | frozenset) else values, ensure_ascii=False)
