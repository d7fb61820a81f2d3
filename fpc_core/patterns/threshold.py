"""What min support means in rows."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from fpc_core.settings.checks import check_min_support, is_whole

_NEVER = 2**31 - 1


def rows_needed(min_support: float, n_rows: int) -> int:
    """The fewest rows that reach the support, untouched by rounding.

    >>> rows_needed(0.07, 100), rows_needed(0.075, 100), rows_needed(7, 100)
    (7, 8, 7)
    """
    if is_whole(min_support):
        return min(int(min_support), _NEVER)
    return max(1, math.ceil(float(str(min_support)) * n_rows * (1 - 1e-12)))


@dataclass(frozen=True, eq=False)
class Threshold:
    min_support: float
    per_class: bool
    class_counts: np.ndarray

    def __post_init__(self) -> None:
        check_min_support(self.min_support)

    @property
    def class_needs(self) -> np.ndarray:
        return np.array([self._need(size, self.per_class) for size in self.class_counts])

    @property
    def table_need(self) -> float:
        return self._need(self.class_counts.sum(), not self.per_class)

    def _need(self, size: Any, applies: bool) -> float:
        if self.class_counts.dtype.kind != "f":
            return rows_needed(self.min_support, int(size)) if applies else _NEVER
        if not applies or not size:
            return math.inf
        # Fractional weights have no whole rows to round up to, and their sums have rounding errors.
        return float(self.min_support * (1 if is_whole(self.min_support) else size) * (1 - 1e-12))

    def reached(self, counts: np.ndarray) -> np.ndarray:
        if not self.per_class:
            return counts.sum(axis=1) >= self.table_need
        reached = np.zeros(len(counts), bool)
        for column, need in zip(counts.T, self.class_needs.tolist(), strict=True):  # Spares a cast to int64.
            reached |= column >= need
        return reached
