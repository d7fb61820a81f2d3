"""The rows that a question is asked of: their cells, weights, clusters and strata."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pandas as pd

from fpc_core.data.table import find_name
from fpc_core.evaluation.learning_set import LearningSet
from fpc_core.items.condition_parser import ItemReader
from fpc_core.items.recipe import Recipe
from fpc_core.items.vocabulary import Vocabulary, learn_vocabulary
from fpc_core.learners.split import Split
from fpc_core.messages.errors import FPCError
from fpc_core.messages.wording import listing, quote
from fpc_core.runtime.kernel import lean_kernel
from fpc_core.runtime.lazy import cached_property

_PERIODS = 40  # Rows that are near in time may share their fate, so time is cut into this many clusters.
_ROWS_A_STRATUM, _STRATA = 50, (4, 100)


@dataclass(frozen=True, eq=False)
class Sample:
    """A weight is the number of rows that a line stands for. Comparisons stay within the values of `hold`."""

    reader: ItemReader
    weights: np.ndarray
    split: Split
    days: np.ndarray | None
    hold: tuple[str, ...] = ()
    cuts: Mapping[str, Sequence[float]] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        rows: LearningSet,
        days: np.ndarray | None,
        hold: Iterable[str] = (),
        cuts: Mapping[str, Sequence[float]] | None = None,
        vocabulary: Vocabulary | None = None,
    ) -> Self:
        """Labels play no part in the items, so trying them all has a price that is known beforehand."""
        frame, recipe = rows.frame, Recipe(binning="width", cuts=cuts)
        reader = ItemReader(vocabulary or learn_vocabulary(frame, None, recipe, rows.weights), frame)
        weights = np.ones(len(frame)) if rows.weights is None else rows.weights.astype(float)
        held = tuple(known_name("hold", name, [*frame, *reader.features]) for name in hold)
        return cls(reader, weights, rows.split, days, held, recipe.cuts or {})

    @cached_property
    def size(self) -> float:
        return float(self.weights.sum())

    @cached_property
    def everything(self) -> np.ndarray:
        return np.ones(len(self.weights), bool)

    @cached_property
    def clusterings(self) -> list[np.ndarray]:
        return clusterings(self.split, self.days, self.weights)

    @cached_property
    def later(self) -> np.ndarray | None:
        return None if self.split.order is None else quantile_groups(self.split.order, self.weights, 2) > 0

    @cached_property
    def strata(self) -> np.ndarray:
        """A number for each combination of the held columns' values. A date is held by its month."""
        parts = [np.zeros(len(self.weights), np.int32)]
        for name in self.hold:
            features = [
                own.name
                for own in self.reader.features.values()
                if own.is_single_valued
                and (own.name == name or (own.column == name and own.date_part in ("year", "month")))
            ]
            parts += [self.levels(own) for own in features] or [self.reader.frame[name].astype(str).array]
        return crossed(*parts)

    def levels(self, name: str) -> np.ndarray:
        """A feature's values as strata. Numbers go by the user's cuts, or by quantiles."""
        values = self.reader.values(name)
        if not self.reader.features[name].is_numeric:
            return values
        if name in self.cuts:
            return np.where(np.isnan(values), -1, np.searchsorted(self.cuts[name], values))
        n_strata = int(np.clip(self.size // _ROWS_A_STRATUM, *_STRATA))
        return np.where(np.isnan(values), -1, quantile_groups(values, self.weights, n_strata))


def clusterings(split: Split, days: np.ndarray | None, weights: np.ndarray) -> list[np.ndarray]:
    """Each way in which rows may share their fate, as a cluster number for each row."""
    periods = None if split.order is None else quantile_groups(split.order, weights, _PERIODS)
    found = [crossed(own) for own in (split.groups, days, periods) if own is not None]
    return [own for at, own in enumerate(found) if not at or (own != found[at - 1]).any()]


def known_name(argument: str, name: object, names: list[str]) -> str:
    if (found := find_name(name, list(dict.fromkeys(names)))) is None:
        raise FPCError(
            f"{argument} names {quote(name)}, but the columns in use are {listing(dict.fromkeys(names))}."
        )
    return found


def quantile_groups(values: np.ndarray, weights: np.ndarray, n_groups: int) -> np.ndarray:
    """Groups of like weight that part no equal values. Few values are a group each.

    >>> quantile_groups(np.array([5, 1, 2, 2, 9, 7]), np.ones(6), 2)
    array([1, 0, 0, 0, 1, 1])
    """
    codes = np.unique(values, return_inverse=True)[1]
    sizes = np.bincount(codes, weights)
    if np.count_nonzero(sizes) <= n_groups:
        return codes
    return ((np.cumsum(sizes) - sizes / 2) * n_groups // sizes.sum()).astype(np.int64)[codes]


def crossed(*columns: np.ndarray) -> np.ndarray:
    """A number from 0 up for each combination of values."""
    codes = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        own, values = pd.factorize(column, use_na_sentinel=False)
        codes = pd.factorize(codes * len(values) + own)[0]
    return codes.astype(np.int32)


def sums_by(codes: np.ndarray, size: int, rows: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each of the three columns of `values`, its sum over the marked rows of each code."""
    sums = np.zeros((size, 3))
    _add_up(codes, np.flatnonzero(rows), values, sums)
    return sums.T


@lean_kernel
def _add_up(codes: np.ndarray, rows: np.ndarray, values: np.ndarray, sums: np.ndarray) -> None:
    for row in rows:
        for at in range(3):
            sums[codes[row], at] += values[row, at]
