"""Which columns matter, measured on rows that no model here was fitted on."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from fpc_core.evaluation.design import Design
from fpc_core.evaluation.learning_set import LearningSet
from fpc_core.findings.outcomes import rows_text
from fpc_core.findings.sample import clusterings
from fpc_core.items.vocabulary import Vocabulary
from fpc_core.learners.training import Training
from fpc_core.messages.notes import Note
from fpc_core.messages.wording import count, listing, quote
from fpc_core.patterns.bitsets import NO_ITEM, ItemBits, stack_itemsets
from fpc_core.runtime.request import Progress
from fpc_core.settings.learning import Settings
from fpc_core.settings.metrics import metric_focus

_ITEMS = Settings(binning="mdl+frequency", n_bins=8, one_sided=True)
_MINING = Settings(max_patterns=20_000)
_MOST_COLUMNS, _MOST_PATTERNS, _MOST_ITEMS, _MOST_ROWS = 25, 100, 400, 10_000
_ALIKE = 0.5
_RISK = 0.02  # That any column of noise is said to matter.
_NONE_MATTERS = "No column clearly helps on held-out rows."
_FRAME = ["column", "alone", "alone_margin", "lost", "lost_margin", "lost_together", "stand_ins", "matters"]


@dataclass(frozen=True, eq=False, repr=False)
class Importance:
    """What `Study.importance` returns: use `to_frame`, `summary` and `notes`.

    Attributes
    ----------
    explained : float
        The share of the class's variation (the Brier score of guessing) that all columns together remove.
    """

    table: pd.DataFrame
    explained: float
    notes: tuple[Note, ...]

    def to_frame(self) -> pd.DataFrame:
        """One row a column, the most important first, in the units of `explained`.

        `alone` is what the column explains by itself, and `lost` what the others cannot make up for; each
        has a 95% margin. `lost_together` is lost when its `stand_ins` go too.
        """
        return self.table.copy()

    def to_table(self) -> pd.DataFrame:
        """As `to_frame`, with text in every cell of `stand_ins`."""
        return self.table.assign(stand_ins=self.table["stand_ins"].map(", ".join))

    @property
    def leaders(self) -> str:
        names = self.table.loc[self.table["matters"], "column"].head(3)
        return f"The columns that matter most: {listing(names)}." if len(names) else _NONE_MATTERS

    @property
    def summary(self) -> str:
        return " ".join([self.leaders, *(f"{stand_in_text(names)}." for names in self.stand_in_sets()[:3])])

    def stand_in_sets(self) -> list[tuple[str, ...]]:
        """Columns that matter, each with those that carry much the same news. None is named twice."""
        sets: list[tuple[str, ...]] = []
        for name, others in self.table.loc[self.table["matters"], ["column", "stand_ins"]].to_numpy():
            new = tuple(own for own in (name, *others) if not any(own in earlier for earlier in sets))
            if len(new) > 1 and new[0] == name:
                sets.append(new)
        return sets

    def __repr__(self) -> str:
        return "\n".join([self.text(), "", *self.notes])

    def text(self) -> str:
        shown = self.to_table()[["column", "alone", "lost", "lost_together", "stand_ins"]]
        return f"{self.summary}\n\n{shown.to_string(index=False, float_format='{:z.1%}'.format, na_rep='')}"


def stand_in_text(names: tuple[str, ...]) -> str:
    joined = listing(names) if len(names) > 5 else f"{listing(names[:-1])} and {quote(names[-1])}"
    return f"{joined} largely stand in for each other"


class _Trial:
    """Fits on the searching rows, and gives each held-out row's squared error."""

    def __init__(self, design: Design, focus: Any, seed: int) -> None:
        whole = design.whole
        fitted, held_out = map(_thinned, design.halves(seed))
        self.training = fitted.training(_ITEMS)
        masks = self.training.vocabulary.masks(held_out.frame)
        table = ItemBits.pack(masks, held_out.labels, len(whole.classes))
        self.held_out = Training(self.training.vocabulary, table, whole.classes)
        self.fitted_weights, self.weights = (
            np.ones(len(own.labels)) if own.weights is None else own.weights for own in (fitted, held_out)
        )
        days = None if design.days is None or design.test else design.days[held_out.positions]
        self.clusterings = clusterings(held_out.split, days, self.weights)
        label = metric_focus(focus, whole.classes, whole.class_counts)
        self.wanted = np.arange(len(whole.classes)) if label is None else np.array([label])
        self.columns = list(dict.fromkeys(own.column for own in self.training.vocabulary.features))

    def errors(self, columns: Collection[str]) -> np.ndarray:
        training, held_out = (_with_columns(part, columns) for part in (self.training, self.held_out))
        itemsets = _features(training, with_patterns=len(columns) > 1)
        inputs, truth = _matrix(training, itemsets), self._truth(training)
        centre, base = (np.average(own, 0, self.fitted_weights) for own in (inputs, truth))
        predicted = (_matrix(held_out, itemsets) - centre) @ self._ridge(inputs, truth) + base
        return ((predicted.clip(0, 1) - self._truth(held_out)) ** 2).sum(axis=1)

    def mean_and_margins(self, differences: np.ndarray, *levels: float) -> list[float]:
        """Of held-out rows. A margin is the widest over single rows and over each kind of cluster."""
        size = self.weights.sum()
        mean = self.weights @ differences / size
        spreads = [(self.weights @ (differences - mean) ** 2, size)]
        for clusters in self.clusterings:
            sums = np.bincount(clusters, self.weights * (differences - mean))
            spreads.append((sums @ sums, len(sums)))
        margins = [
            stdtrit(units - 1, levels) * np.sqrt(spread * units / (units - 1)) / size
            for spread, units in spreads
            if units > 1
        ]
        return [float(mean), *np.max(margins or [np.full(len(levels), np.inf)], axis=0).tolist()]

    def leading_columns(self) -> list[str]:
        """Those that weigh most in the fit to the searching rows, in the table's order."""
        itemsets = _features(self.training, with_patterns=True)
        inputs = _matrix(self.training, itemsets)
        sizes = np.abs(self._ridge(inputs, self._truth(self.training))).sum(axis=1) * inputs.std(axis=0)
        owners, totals = _column_of_items(self.training), dict.fromkeys(self.columns, 0.0)
        for itemset, size in zip(itemsets, sizes, strict=True):
            for name in owners[itemset[itemset != NO_ITEM]]:
                totals[name] += size
        leaders = sorted(totals, key=lambda name: -totals[name])[:_MOST_COLUMNS]
        return [name for name in self.columns if name in leaders]

    def stand_ins(self, columns: list[str]) -> dict[str, tuple[str, ...]]:
        """For each column, those whose items and its own predict each other, closest first."""
        owners, singles = _column_of_items(self.training), self.training.table.singles()
        blocks = {name: _matrix(self.training, singles[owners == name]) for name in columns}
        blocks = {name: self._centred(block) for name, block in blocks.items()}
        spans = {name: _span(block) for name, block in blocks.items()}

        def told(name: str, by: str) -> float:
            return float(((spans[by].T @ blocks[name]) ** 2).sum() / max((blocks[name] ** 2).sum(), 1e-9))

        found = {}
        for name in columns:
            likeness = {
                other: min(told(name, other), told(other, name)) for other in columns if other != name
            }
            ranked = sorted(likeness, key=lambda other: -likeness[other])
            found[name] = tuple(other for other in ranked if likeness[other] >= _ALIKE)
        return found

    def _centred(self, inputs: np.ndarray) -> np.ndarray:
        """Scaled so that plain sums of squares are weighted ones."""
        return (inputs - np.average(inputs, 0, self.fitted_weights)) * np.sqrt(self.fitted_weights)[:, None]

    def _ridge(self, inputs: np.ndarray, truth: np.ndarray) -> np.ndarray:
        centred, penalty = self._centred(inputs), (1 + inputs.shape[1] / 4) * np.eye(inputs.shape[1])
        return np.linalg.solve(centred.T @ centred + penalty, centred.T @ self._centred(truth))

    def _truth(self, part: Training) -> np.ndarray:
        return (part.table.labels[:, None] == self.wanted).astype(float)


def column_importance(design: Design, focus: Any, seed: int, progress: Progress | None) -> Importance:
    trial = _Trial(design, focus, seed)
    guessing, everything = trial.errors(()), trial.errors(trial.columns)
    unit = max(float(np.average(guessing, weights=trial.weights)), 1e-12)
    columns, records = trial.leading_columns(), []

    def change(worse: np.ndarray, better: np.ndarray) -> list[float]:
        """Paired by row, with its 95% margin and the wider one that allows for all the columns tried."""
        return trial.mean_and_margins((worse - better) / unit, 0.975, 1 - _RISK / 2 / len(columns))

    def lost_without(*names: str) -> list[float]:
        return change(trial.errors(set(trial.columns) - set(names)), everything)

    explained, explained_margin, _ = change(guessing, everything)
    for name, others in trial.stand_ins(columns).items():
        alone, lost = change(guessing, trial.errors([name])), lost_without(name)
        together = lost_without(name, *others)[0] if others else np.nan
        # Where the whole fit is no clear gain, a loss from it says nothing.
        measures = [alone, lost] if explained > explained_margin else [alone]
        matters = any(size > margin + 1e-9 for size, _, margin in measures)
        records.append((name, *alone[:2], *lost[:2], together, others, matters))
        if progress:
            progress(len(records), len(columns), None)
    table = pd.DataFrame(records, columns=_FRAME)
    order = np.lexsort((-table[["alone", "lost", "lost_together"]].max(axis=1), ~table["matters"]))
    notes = _notes(explained, trial.weights.sum(), len(trial.columns) - len(columns))
    return Importance(table.take(order).reset_index(drop=True), explained, (*notes, *design.split_notes))


def _notes(explained: float, n_rows: float, unmeasured: int) -> list[Note]:
    text = (
        f"Measured on {rows_text(n_rows)} held out, where all columns together explain "
        f"{max(explained, 0):.0%} of the class's variation. A column can explain much alone and still not "
        "be missed, if others carry the same news."
    )
    skipped = Note(
        "unmeasured", f"Not measured: {count(unmeasured, 'column')} that weighed least in the fit."
    )
    return [Note("held_out", text), *[skipped] * bool(unmeasured)]


def _features(training: Training, with_patterns: bool) -> np.ndarray:
    """The most informative items and, so that a column can matter through others, selected patterns."""
    singles = training.source.of(training.table.singles())
    parts = [singles.itemsets[singles.order()[:_MOST_ITEMS]]]
    if with_patterns and len(singles):
        selected = training.select(_MINING)
        parts.append(selected.itemsets[selected.length > 1][:_MOST_PATTERNS])
    return stack_itemsets(parts)


def _matrix(part: Training, itemsets: np.ndarray) -> np.ndarray:
    return part.table.unpack(part.table.cover(itemsets)).T.astype(float)


def _thinned(rows: LearningSet) -> LearningSet:
    return rows.take(*rows.split.sampled(rows.labels, rows.weights, _MOST_ROWS))


def _with_columns(training: Training, columns: Collection[str]) -> Training:
    """The same rows, with the items on these columns only."""
    features, groups = training.vocabulary.features, training.vocabulary.groups
    is_kept = [feature.column in columns for feature in features]
    vocabulary = Vocabulary(tuple(compress(features, is_kept)), tuple(compress(groups, is_kept)))
    bits = training.table.bits[np.repeat(is_kept, [len(group) for group in groups])]
    return Training(vocabulary, replace(training.table, bits=bits), training.classes, training.split)


def _span(block: np.ndarray) -> np.ndarray:
    """An orthonormal basis of the block's columns."""
    basis, sizes, _ = np.linalg.svd(block, full_matrices=False)
    return basis[:, sizes > 1e-6]


def _column_of_items(training: Training) -> np.ndarray:
    vocabulary = training.vocabulary
    names = np.array([feature.column for feature in vocabulary.features], dtype=object)
    return names[vocabulary.owners]
