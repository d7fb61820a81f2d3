"""Each tested row's out-of-fold scores, from which every metric and interval follows."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from fpc_core.evaluation.judging.statistics import corrected_estimate, wilson_interval
from fpc_core.settings.metrics import METRICS, Metric, Scored, find_focus, metric_focus


@dataclass(frozen=True, eq=False)
class Tested:
    """The rows that were tested, fold after fold, and how.

    `blocks` part them into independent pieces, whose spread gives the intervals: the folds, or slices of
    a test table. `overlap` is the ratio of test to training rows, or 0 where no row is both.
    """

    rows: np.ndarray
    index: pd.Index
    truth: np.ndarray
    folds: np.ndarray
    blocks: np.ndarray
    overlap: float
    classes: np.ndarray
    class_counts: np.ndarray  # Of the whole table, which decides the rarest and the commonest class.
    how: str
    weights: np.ndarray | None = None  # In a table of counts, each fold tests its share of a line.

    @property
    def n_rows(self) -> int:
        return len(self.truth) if self.weights is None else int(self.weights.sum())

    @property
    def n_folds(self) -> int:
        return int(self.folds[-1]) + 1

    @property
    def is_own_table(self) -> bool:
        return not self.overlap

    @property
    def table_rows(self) -> int:
        """The size of the table that the tested rows stand for."""
        return self.n_rows if self.is_own_table else int(self.class_counts.sum())

    def take(self, kept: np.ndarray) -> "Tested":
        by_row = ("rows", "index", "truth", "folds", "blocks", *["weights"] * (self.weights is not None))
        return replace(self, **{name: getattr(self, name)[kept] for name in by_row})

    def focus(self, name: Any) -> int:
        return find_focus(name, self.classes, self.class_counts)


@dataclass(frozen=True, eq=False)
class Measure:
    """One metric of one method. `by_block` are jackknife pseudo-values: for a mean, each block's own."""

    metric: Metric
    value: float
    by_block: np.ndarray
    tested: Tested

    @property
    def interval(self) -> tuple[float, float]:
        """For a share, never narrower than Wilson's: folds that agree prove no certainty."""
        if np.isnan(self.value):
            return np.nan, np.nan
        found = corrected_estimate(self.value, self.by_block, self.tested.overlap)
        if self.metric.is_loss:
            return max(0.0, found.low), found.high
        low, high = wilson_interval(self.value * self.tested.n_rows, self.tested.n_rows)
        return max(0.0, min(found.low, low)), min(1.0, max(found.high, high))


@dataclass(frozen=True, eq=False)
class OutOfFold:
    """One method's answers for the tested rows. `probabilities` is None if nobody asked for them."""

    tested: Tested
    predicted: np.ndarray
    probabilities: np.ndarray | None
    size: float = np.nan  # As in `Outcome`, and the mean over the folds.
    is_ranking_only: bool = False  # The probabilities are mere scores, so they have no log loss.
    is_guess: bool = False
    _measures: dict[tuple[str, Any], Measure] = field(default_factory=dict)

    def scored(self, focus: Any = None) -> Scored:
        label = metric_focus(focus, self.tested.classes, self.tested.class_counts)
        return Scored(
            self.tested.truth, self.predicted, self.probabilities, label, self.tested.weights, self.is_guess
        )

    def measure(self, name: str, focus: Any = None) -> Measure:
        if (name, focus) not in self._measures:
            if METRICS[name].is_mean_of_folds and np.array_equal(self.tested.blocks, self.tested.folds):
                value = float((by_block := self.by_fold(name, focus)).mean())
            else:
                by_block = self._by_block(name, focus, value := self.value(name, focus))
            self._measures[name, focus] = Measure(METRICS[name], value, by_block, self.tested)
        return self._measures[name, focus]

    def value(self, name: str, focus: Any = None) -> float:
        """As `measure`, without the work for an interval."""
        if METRICS[name].is_mean_of_folds:
            return float(self.by_fold(name, focus).mean())
        return self._of(name, self.scored(focus))

    def by_fold(self, name: str = "accuracy", focus: Any = None) -> np.ndarray:
        rows, folds = self.scored(focus), self.tested.folds
        return np.array([self._of(name, rows.take(folds == at)) for at in range(self.tested.n_folds)])

    @property
    def confusion(self) -> np.ndarray:
        """True classes by predicted ones."""
        size = len(self.tested.classes)
        cells = np.bincount(self.tested.truth * size + self.predicted, self.tested.weights, size**2)
        return cells.astype(np.int64).reshape(size, size)

    @property
    def recall(self) -> np.ndarray:
        confusion = self.confusion
        with np.errstate(invalid="ignore"):
            return confusion.diagonal() / confusion.sum(axis=1)

    def _of(self, name: str, rows: Scored) -> float:
        return np.nan if METRICS[name].is_loss and self.is_ranking_only else METRICS[name].of(rows)

    def _by_block(self, name: str, focus: Any, value: float) -> np.ndarray:
        rows, blocks = self.scored(focus), np.unique(self.tested.blocks)
        if len(blocks) < 2:
            return np.array([value])
        without = np.array([self._of(name, rows.take(self.tested.blocks != block)) for block in blocks])
        return len(blocks) * value - (len(blocks) - 1) * without


@dataclass(frozen=True, eq=False)
class Outcome:
    """A method's answers in one fold. `size` counts the features, rules or leaves that it used."""

    predicted: np.ndarray
    probabilities: np.ndarray | None
    size: float
    notes: tuple[str, ...] = ()
    is_ranking_only: bool = False
    is_guess: bool = False  # The same for every row.


def out_of_fold(tested: Tested, outcomes: Sequence[Outcome]) -> OutOfFold:
    known = [outcome.probabilities for outcome in outcomes if outcome.probabilities is not None]
    return OutOfFold(
        tested,
        np.concatenate([outcome.predicted for outcome in outcomes]),
        np.concatenate(known) if len(known) == len(outcomes) else None,
        float(np.mean([outcome.size for outcome in outcomes])),
        any(outcome.is_ranking_only for outcome in outcomes),
        all(outcome.is_guess for outcome in outcomes),
    )
