"""The grid of min support by δ, and an honest score for choosing from it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from fpc_core.evaluation.comparing.methods import METHODS, predict
from fpc_core.evaluation.folds import Fold, Folds
from fpc_core.evaluation.judging.cautions import own_cuts
from fpc_core.evaluation.judging.scores import Measure, Outcome, OutOfFold, out_of_fold
from fpc_core.evaluation.judging.statistics import standard_error
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note
from fpc_core.runtime.request import Progress
from fpc_core.settings.checks import check_min_support, check_whole, is_whole
from fpc_core.settings.judging import Judging
from fpc_core.settings.learning import Settings, support_text
from fpc_core.settings.metrics import METRICS

SUPPORTS = (0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5)
DELTAS = (1, 2, 3, 5, 7, 10)
INNER_FOLDS = 3
NESTED_WORK = 2  # A fold's inner grid, of three fits on two thirds of its rows, against its outer one.

Cell = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class TuningGrid:
    """What is tried, and what it is judged by."""

    settings: Settings
    judging: Judging
    supports: tuple[float, ...]
    deltas: tuple[int, ...]

    @classmethod
    def checked(
        cls, settings: Settings, judging: Judging, supports: Sequence[float], deltas: Sequence[int]
    ) -> Self:
        if not (np.iterable(supports) and np.iterable(deltas) and len(supports) and len(deltas)):
            raise FPCError(
                "supports and deltas must each list at least one value, as in [0.05, 0.1] and [1, 3]."
            )
        for support in supports:
            check_min_support(support)
        for delta in deltas:
            check_whole("delta", delta)
        if len({is_whole(support) for support in supports}) > 1:
            raise FPCError(f"supports must be all fractions or all numbers of rows; got {list(supports)}.")
        plain = {int(support) if is_whole(support) else float(support) for support in supports}
        return cls(settings, judging, tuple(sorted(plain)), tuple(sorted(set(map(int, deltas)))))

    @property
    def metric(self) -> str:
        return self.judging.metric or "accuracy"

    def at(self, cell: Cell) -> Settings:
        return self.settings.replace(min_support=self.supports[cell[0]], delta=self.deltas[cell[1]])


@dataclass(frozen=True, eq=False, repr=False)
class Tuning(TuningGrid):
    """What `tune` returns.

    Attributes
    ----------
    metric : str
        What the cells are judged by.
    best : Settings
        The cell of the best score, which is optimistic, being the luckiest of many.
    recommended : Settings
        The cell with the fewest patterns among those within one standard error of the best.
    nested_accuracy, nested_score : float or None
        The accuracy and the `metric` of tuning this way: each fold chooses a cell from its training rows.
    notes : tuple of str
    """

    _cells: pd.DataFrame  # As `to_frame`, with no score until a cell has been run.
    how: str  # The split, in words.
    notes: tuple[str, ...] = ()
    nested_accuracy: float | None = None
    _nested: Measure | None = None

    @property
    def best(self) -> Settings:
        return self.at(self.best_cell)

    @property
    def recommended(self) -> Settings:
        return self.at(self.simplest_cell)

    @property
    def nested_score(self) -> float | None:
        return None if self._nested is None else self._nested.value

    def to_frame(self) -> pd.DataFrame:
        """One row a cell. `patterns` is the mean number selected, `std_error` that of the `metric`."""
        cells = self._cells.index
        marked = self._cells.assign(best=cells == self.best_cell, recommended=cells == self.simplest_cell)
        return marked.reset_index(drop=True)

    def summary(self) -> str:
        cell, best, cells = self.simplest_cell, self.best_cell, self._cells
        return (
            f"Recommended: {self._name(cell)}, with {cells['patterns'][cell]:.0f} patterns in the average "
            f"fold. It is the simplest setting within one standard error of the best cell "
            f"({self._name(best)}), whose {self._score_text(cells[self.metric][best])} is optimistic."
        )

    def nested_summary(self) -> str:
        if self._nested is None:
            return ""
        low, high = map(self._nested.metric.text, self._nested.interval)
        how = "on your test table" if self._nested.tested.is_own_table else "nested cross-validation"
        return f"Expect {self._score_text(self._nested.value)} from tuning this way ({how}, {low} to {high})."

    def __repr__(self) -> str:
        grid = self.to_frame().pivot(index="min_support", columns="delta", values=self.metric)
        shown = (100 * grid).round(1) if METRICS[self.metric].is_percent else grid.round(3)
        lines = [self.summary(), self.nested_summary(), shown.to_string(), self.how, *self.notes]
        return "\n".join(filter(None, lines))

    @property
    def is_filled(self) -> bool:
        return bool(self._cells["accuracy"].notna().all())

    @property
    def best_cell(self) -> Cell:
        return self._simplest_within(0)

    @property
    def simplest_cell(self) -> Cell:
        return self._simplest_within(np.nan_to_num(self._cells["std_error"][self.best_cell]))

    def _simplest_within(self, slack: float) -> Cell:
        """The fewest patterns, then the highest support, then the lowest δ."""
        merits = (METRICS[self.metric].sign * self._cells[self.metric]).fillna(-np.inf)
        cells = merits.index[merits >= merits.max() - slack - 1e-12]
        return min(cells, key=lambda cell: (self._cells["patterns"][cell], -cell[0], cell[1]))

    def _name(self, cell: Cell) -> str:
        return f"min support {support_text(self.supports[cell[0]])}, δ = {self.deltas[cell[1]]}"

    def _score_text(self, value: float) -> str:
        metric = METRICS[self.metric]
        return metric.text(value) if metric.is_percent else f"{metric.in_words} {metric.text(value)}"


def run_tuning(
    folds: Folds, grid: TuningGrid, outer: Folds | None, progress: Progress | None = None
) -> Tuning:
    """`outer` scores the tuning itself: the same folds again, or the user's test table."""
    folds.tested.focus(grid.judging.focus)  # A wrong name is refused before the work.
    is_nested, n_steps = outer is folds, len(folds) * len(grid.supports)
    weight = NESTED_WORK * len(grid.supports)
    total = n_steps + is_nested * weight * len(folds)
    result = _fill(folds, grid, progress and (lambda done, _, so_far: progress(done, total, so_far)))
    if outer is None:
        return result
    if is_nested:
        report = progress and (lambda done, *_: progress(n_steps + weight * done, total, result))
        outcomes = list(folds.run(_tune_and_predict, [(grid,)], report))
    else:
        outcomes = [_predict(fold, grid, result.simplest_cell) for fold in outer.parts]
    answers, notes = out_of_fold(outer.tested, outcomes), tuple(dict.fromkeys((*result.notes, *outer.notes)))
    nested = answers.measure(grid.metric, grid.judging.focus)
    return replace(result, notes=notes, nested_accuracy=answers.value("accuracy"), _nested=nested)


def _fill(folds: Folds, grid: TuningGrid, progress: Progress | None) -> Tuning:
    cells = {
        (row, column): {"min_support": support, "delta": delta}
        for row, support in enumerate(grid.supports)
        for column, delta in enumerate(grid.deltas)
    }
    notes, result = [*folds.notes, *own_cuts(grid.settings.cuts)], None
    report = progress and (lambda done, total, _: progress(done, total, result))
    rows = [(grid, row) for row in range(len(grid.supports))]
    for row, by_fold in enumerate(folds.by_variant(_row_of_cells, rows, report)):
        for column, outcomes in enumerate(zip(*by_fold, strict=True)):
            cells[row, column] |= _scores(out_of_fold(folds.tested, outcomes), grid)
        if any(first.notes for first, *_ in by_fold):
            text = f"Incomplete: a budget cut the search at min support {support_text(grid.supports[row])}."
            notes.append(Note("incomplete", text, is_warning=True))
        frame = pd.DataFrame(list(cells.values()), pd.MultiIndex.from_tuples(cells))
        result = Tuning(**vars(grid), _cells=frame, how=folds.tested.how, notes=tuple(notes))
    assert result is not None
    return result


def _scores(answers: OutOfFold, grid: TuningGrid) -> dict[str, float]:
    found = answers.measure(grid.metric, grid.judging.focus)
    scores = {"accuracy": answers.value("accuracy"), grid.metric: found.value}
    return scores | {"std_error": standard_error(found.by_block), "patterns": answers.size}


def _predict(fold: Fold, grid: TuningGrid, cell: Cell) -> Outcome:
    """Here an outcome's size is the number of selected patterns."""
    settings, lowest, wants = grid.at(cell), grid.supports[0], METRICS[grid.metric].needs_probabilities
    method = METHODS[f"Pat_FS/{settings.classifier}"]
    outcome = predict(fold, method, settings, lowest, wants_probabilities=wants)
    return replace(outcome, size=len(fold.train.selected(settings, lowest)))


def _row_of_cells(fold: Fold, grid: TuningGrid, row: int) -> list[Outcome]:
    return [_predict(fold, grid, (row, column)) for column in range(len(grid.deltas))]


def _tune_and_predict(fold: Fold, grid: TuningGrid) -> Outcome:
    return _predict(fold, grid, inner_choice(fold, grid))


def inner_choice(fold: Fold, grid: TuningGrid) -> Cell:
    train = fold.train

    def choose() -> Cell:
        if train.class_counts.max() < 2 or not train.split.folds(train.labels, INNER_FOLDS):
            return len(grid.supports) - 1, 0
        # Nothing else will ask for the inner folds' work, so it leaves the cache at once.
        with train.cache.scratch() as cache:
            inner = Folds.of(replace(train, cache=cache), INNER_FOLDS, 0, n_jobs=1)
            return _fill(inner, grid, None).simplest_cell

    others = grid.settings.replace(min_support=1, delta=1)
    return train.once(("choice", others.key(), grid.judging.key(), repr(grid.supports), grid.deltas), choose)
