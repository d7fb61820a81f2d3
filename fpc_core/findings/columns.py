"""Which columns matter, measured on rows that no model here was fitted on."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from fpc_core.findings.halves import ITEM_SETTINGS, Halves, without_columns
from fpc_core.learners.training import Training
from fpc_core.messages.notes import Note
from fpc_core.messages.wording import count, listing, quote
from fpc_core.patterns.bitsets import NO_ITEM, ItemBits, stack_itemsets
from fpc_core.runtime.request import Progress
from fpc_core.settings.learning import Settings
from fpc_core.settings.metrics import metric_focus

_MINING = Settings(max_patterns=20_000)
_MOST_COLUMNS, _MOST_PATTERNS, _MOST_ITEMS, _MOST_ROWS = 25, 100, 400, 10_000
_ALIKE = 0.5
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

    def __init__(self, halves: Halves, focus: Any) -> None:
        whole, training = halves.whole, halves.searching.training(ITEM_SETTINGS)
        self.training = training.take(training.split.sample(training.table.labels, _MOST_ROWS))
        held_out = halves.confirming.take(
            np.random.default_rng(0).permutation(len(halves.confirming.labels))[:_MOST_ROWS]
        )
        masks = training.vocabulary.masks(held_out.frame)
        table = ItemBits.pack(masks, held_out.labels, len(whole.classes))
        self.held_out = Training(training.vocabulary, table, whole.classes)
        label = metric_focus(focus, whole.classes, whole.class_counts)
        self.wanted = np.arange(len(whole.classes)) if label is None else np.array([label])
        self.columns = list(whole.table.columns)

    def errors(self, columns: Collection[str]) -> np.ndarray:
        others = set(self.columns) - set(columns)
        training, held_out = (without_columns(part, others) for part in (self.training, self.held_out))
        itemsets = _features(training, with_patterns=len(columns) > 1)
        inputs, truth = _matrix(training, itemsets), self._truth(training)
        weights = _ridge(inputs, truth)
        predicted = (_matrix(held_out, itemsets) - inputs.mean(axis=0)) @ weights + truth.mean(axis=0)
        return ((predicted.clip(0, 1) - self._truth(held_out)) ** 2).sum(axis=1)

    def leading_columns(self) -> list[str]:
        """Those that weigh most in the fit to the searching rows, in the table's order."""
        itemsets = _features(self.training, with_patterns=True)
        inputs = _matrix(self.training, itemsets)
        sizes = np.abs(_ridge(inputs, self._truth(self.training))).sum(axis=1) * inputs.std(axis=0)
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
        blocks = {name: block - block.mean(axis=0) for name, block in blocks.items()}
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

    def _truth(self, part: Training) -> np.ndarray:
        return (part.table.labels[:, None] == self.wanted).astype(float)


def column_importance(halves: Halves, focus: Any = None, progress: Progress | None = None) -> Importance:
    trial = _Trial(halves, focus)
    guessing, everything = trial.errors(()), trial.errors(trial.columns)
    unit = max(float(guessing.mean()), 1e-12)

    def change(worse: np.ndarray, better: np.ndarray) -> tuple[float, float]:
        """Paired by row, with its 95% margin."""
        differences = (worse - better) / unit
        return float(differences.mean()), float(1.96 * differences.std() / np.sqrt(len(differences)))

    def lost_without(*names: str) -> tuple[float, float]:
        return change(trial.errors(set(trial.columns) - set(names)), everything)

    columns, records = trial.leading_columns(), []
    for name, others in trial.stand_ins(columns).items():
        alone, lost = change(guessing, trial.errors([name])), lost_without(name)
        together = lost_without(name, *others) if others else (np.nan, np.nan)
        is_useful = everything.mean() < guessing.mean()
        # Half as wide again as the margin, since many columns are tried.
        matters = any(
            size > 1.5 * margin + 1e-9 for size, margin in (alone, *[lost, together] * int(is_useful))
        )
        records.append((name, *alone, *lost, together[0], others, matters))
        if progress:
            progress(len(records), len(columns), None)
    table = pd.DataFrame(records, columns=_FRAME)
    order = np.lexsort((-table[["alone", "lost", "lost_together"]].max(axis=1), ~table["matters"]))
    explained = change(guessing, everything)[0]
    notes = _notes(explained, len(guessing), len(trial.columns) - len(columns))
    return Importance(table.take(order).reset_index(drop=True), explained, (*notes, *halves.notes))


def _notes(explained: float, n_rows: int, unmeasured: int) -> list[Note]:
    text = (
        f"Measured on {count(n_rows, 'held-out row')}, where all columns together explain "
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


def _ridge(inputs: np.ndarray, truth: np.ndarray) -> np.ndarray:
    centred = inputs - inputs.mean(axis=0)
    penalty = (1 + inputs.shape[1] / 4) * np.eye(inputs.shape[1])
    return np.linalg.solve(centred.T @ centred + penalty, centred.T @ truth)


def _span(block: np.ndarray) -> np.ndarray:
    """An orthonormal basis of the block's columns."""
    basis, sizes, _ = np.linalg.svd(block, full_matrices=False)
    return basis[:, sizes > 1e-6]


def _column_of_items(training: Training) -> np.ndarray:
    vocabulary = training.vocabulary
    names = np.array([feature.column for feature in vocabulary.features], dtype=object)
    return names[vocabulary.owners]
