"""The labelled rows that an estimator learns from, as they came: cells, not yet items."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from fpc_core.items.recipe import Recipe
from fpc_core.items.vocabulary import Vocabulary
from fpc_core.learners.split import SHUFFLED, Part, Split
from fpc_core.learners.training import Rows, Training
from fpc_core.messages.notes import Note
from fpc_core.patterns.bitsets import ItemBits

_TUNING_ROWS = 4500


@dataclass(frozen=True, eq=False)
class Examples:
    """`labels` are positions in `classes`. No weight is zero."""

    frame: pd.DataFrame
    classes: np.ndarray
    labels: np.ndarray
    split: Split = SHUFFLED
    weights: np.ndarray | None = None

    @property
    def class_counts(self) -> np.ndarray:
        counts = np.bincount(self.labels, self.weights, len(self.classes))
        return counts if (counts % 1).any() else counts.astype(np.int64)

    def take(self, rows: np.ndarray, weights: np.ndarray | None) -> Self:
        return type(self)(
            self.frame.take(rows), self.classes, self.labels[rows], self.split.take(rows), weights
        )

    def at_most(self, n_rows: int) -> tuple[Self, tuple[Note, ...]]:
        if len(self.labels) <= n_rows:
            return self, ()
        some = self.take(*self.split.sampled(self.labels, self.weights, n_rows))
        text = f"Learned from a sample of {len(some.labels):,} of the {len(self.labels):,} rows."
        return some, (Note("sampled", text),)

    def encode(self, recipe: Recipe) -> Training:
        return Training.encode(self.frame, self.classes, self.labels, recipe, self.split, self.weights)

    def packed(self, vocabulary: Vocabulary) -> ItemBits:
        return ItemBits.pack(vocabulary.masks(self.frame), self.labels, len(self.classes), self.weights)

    def canonical_order(self, vocabulary: Vocabulary, table: ItemBits) -> Part:
        """That of `Training`, but rows count as equal only if their values are, and not just their items."""
        single = [at for at, feature in enumerate(vocabulary.features) if feature.is_single_valued]
        values = Rows(vocabulary, self.frame).matrix(single)
        return Training(
            vocabulary, table, self.classes, self.split, (np.array(single), values)
        ).canonical_order

    def canonical(self, recipe: Recipe) -> tuple[Self, Training]:
        """The rows and their items in canonical order, for a learner that draws at random."""
        training = self.encode(recipe)
        order = self.canonical_order(training.vocabulary, training.table)
        return self.take(*order), training.part(*order)

    def inner_folds(self) -> Iterator[tuple[Self, Self]]:
        """Training and held-out rows, the latest first."""
        for train, test in self.split.held_out(self.labels, self.weights, most_rows=_TUNING_ROWS)[::-1]:
            yield self.take(*train), self.take(*test)
