"""Spotting a column that all but states the target."""

from typing import Any

import numpy as np
import pandas as pd

from fpc_core.data.parsing.notation import TableNotation
from fpc_core.data.parsing.values import distinct

_FEWEST_ROWS = 5  # Of a class that is looked at.
_MOST_ROWS = 2_000
_BINS = 64
# The share of a guess's mistakes that a column may leave, two standard errors included.
_MISTAKES_LEFT = 0.1


def find_giveaways(X: pd.DataFrame, y: Any, counts: np.ndarray | None = None) -> list[str]:
    """Return the columns in use that tell the classes apart almost perfectly on their own.

    >>> X = pd.DataFrame({"spent": [0] * 10 + list(range(1, 11)), "age": [30, 40] * 10})
    >>> find_giveaways(X, ["refused"] * 10 + ["accepted"] * 10)
    ['spent']
    """
    labels, counts = pd.factorize(np.asarray(y))[0], np.ones(len(X)) if counts is None else counts
    sizes, rng = np.bincount(labels, counts), np.random.default_rng(0)
    is_kept = rng.random(len(labels)) * np.bincount(labels)[labels] < _MOST_ROWS
    rows = np.flatnonzero(is_kept & (sizes[labels] >= _FEWEST_ROWS) & (counts > 0))
    labels, roles = pd.factorize(labels[rows])[0], TableNotation.of(X).roles
    if not labels.any():
        return []
    return [
        name
        for name, column in X.take(rows).items()
        if roles.get(name) != "ignored" and gives_away(_by_value(column, labels, counts[rows]))
    ]


def _by_value(column: pd.Series, labels: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Rows by value and class. Numbers and dates are joined into ranges."""
    is_ordered, width = column.dtype.kind in "iufM", labels.max() + 1
    codes = (pd.factorize(column, sort=True) if is_ordered else distinct(column))[0] + 1
    table = np.bincount(codes * width + labels, counts, (codes.max() + 1) * width).reshape(-1, width)
    if not is_ordered or len(table) < 3:
        return table
    shares = table[1:] / table.sum(axis=0)
    starts = np.flatnonzero(np.diff(shares.argmax(axis=1), prepend=-1))
    if len(starts) > 2 * width:  # No few cuts part the classes.
        reached, n_bins = shares.mean(axis=1).cumsum(), min(_BINS, len(labels) // _FEWEST_ROWS)
        starts = np.flatnonzero(np.diff(np.ceil(reached * n_bins), prepend=-1))
    return np.vstack([table[:1], np.add.reduceat(table[1:], starts)])


def gives_away(table: np.ndarray) -> bool:
    """Each row is classed by the others of its value, and each class counts alike, however rare."""
    sizes, width = table.sum(axis=0), table.shape[1]
    shares = table / sizes
    is_right = (table - 1) / sizes > np.sort(shares, axis=1)[:, -2:-1]
    missed = 1 - (table * is_right).sum(axis=0) / sizes
    error = np.sqrt((missed * (1 - missed) / sizes).sum())
    return bool(missed.sum() + 2 * error <= _MISTAKES_LEFT * (width - 1))
