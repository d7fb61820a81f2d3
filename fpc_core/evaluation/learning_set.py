"""Labelled rows, and what is learned from them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import Any, Self, TypeVar

import numpy as np
import pandas as pd

from fpc_core.items.recipe import Recipe
from fpc_core.learners.split import SHUFFLED, Part, Split
from fpc_core.learners.training import Training
from fpc_core.patterns.pattern_set import Patterns
from fpc_core.patterns.selection import Selection, Selector
from fpc_core.runtime.cache import Cache
from fpc_core.runtime.lazy import cached_property
from fpc_core.settings.declaration import Stage
from fpc_core.settings.learning import Settings

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class LearningSet:
    """Some rows of a table with their labels, and what is learned from those rows alone."""

    table: pd.DataFrame
    rows: np.ndarray | None
    labels: np.ndarray
    classes: np.ndarray
    key: str
    cache: Cache
    split: Split = SHUFFLED
    weights: np.ndarray | None = None  # In a table of counts, how many rows each line stands for.

    @property
    def frame(self) -> pd.DataFrame:
        return self.table if self.rows is None else self.table.take(self.rows)

    @property
    def positions(self) -> np.ndarray:
        return np.arange(len(self.labels)) if self.rows is None else self.rows

    @cached_property
    def class_counts(self) -> np.ndarray:
        return np.bincount(self.labels, self.weights, len(self.classes)).astype(np.int64)

    @property
    def n_rows(self) -> int:
        """The rows that these stand for. Work grows with `len(labels)`."""
        return int(self.class_counts.sum())

    def take(self, rows: np.ndarray, weights: np.ndarray | None = None) -> Self:
        """With `weights`, only so much of each line's count."""
        weights = self.part(rows).weights if weights is None else weights
        key, split = digest(self.key, "rows", rows, weights), self.split.take(rows)
        positions = self.positions[rows]
        return replace(self, rows=positions, labels=self.labels[rows], key=key, split=split, weights=weights)

    def sample(self, size: int, least: int = 1) -> Self:
        return self.take(*self.split.sampled(self.labels, self.weights, size, least=least))

    def on(self, table: pd.DataFrame, change: Any) -> Self:
        """The same rows of a table with other roles. `change` keeps their work apart in the cache."""
        return replace(self, table=table, key=digest(self.key, change))

    def part(self, rows: np.ndarray) -> Part:
        return Part(rows, None if self.weights is None else self.weights[rows])

    def split_by(self, split: Split) -> Self:
        return replace(self, split=split, key=digest(self.key, split.groups, split.order))

    def shuffled(self, seed: int) -> Self:
        """With the classes dealt at random: to whole groups, and to each row that a line stands for."""
        rng = np.random.default_rng(seed)
        if self.split.groups is not None:
            codes, labels = pd.factorize(self.split.groups)[0], np.empty_like(self.labels)
            takers, givers = (np.argsort(rng.permutation(codes.max() + 1)[codes]) for _ in range(2))
            labels[takers] = self.labels[givers]
            return self._relabelled(labels)
        if self.weights is None:
            return self._relabelled(rng.permutation(self.labels))
        from scipy.stats import random_table

        dealt = random_table.rvs(self.weights.astype(np.int64), self.class_counts, random_state=rng)
        lines, labels = np.nonzero(dealt)
        return self.take(lines, dealt[lines, labels].astype(float))._relabelled(labels)

    def _relabelled(self, labels: np.ndarray) -> Self:
        return replace(self, labels=labels, key=digest(self.key, "labels", labels))

    def fit(self, model: Any, target: str | None = None) -> Any:
        """One of this library's estimators, with this split and these counts in place of its own."""
        frame, split = self.frame, {"groups": False, "order": False, "counts": False} | self.split.arguments()
        return model.fit(
            frame, pd.Series(self.classes[self.labels], frame.index, name=target), self.weights, **split
        )

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        return self.cache.get((self.key, key), compute)

    def training(self, settings: Settings) -> Training:
        def encode() -> Training:
            return Training.encode(
                self.frame, self.classes, self.labels, Recipe.of(settings), self.split, self.weights
            )

        return self.once(("items", settings.key(Stage.ITEMS)), encode)

    def mined(self, settings: Settings) -> Patterns:
        return self.once(
            ("mined", settings.key(Stage.MINING)), lambda: self.training(settings).mine(settings)
        )

    def selected(self, settings: Settings, lowest: float | None = None) -> Selection:
        """With `lowest`, one selector serves every higher support and every δ, and the result is not kept."""
        if lowest is not None:
            low = settings.replace(min_support=lowest)
            key = ("selector", low.key(Stage.MINING), low.measure)
            selector = self.once(key, lambda: Selector(self.mined(low), low.measure, remembers=True))
            if selector.patterns.complete:
                return selector.at(settings)
        return self.once(
            ("selected", settings.key(Stage.SELECTION)),
            lambda: self.training(settings).select(settings, self.mined(settings)),
        )


def digest(*parts: Any) -> str:
    """A cache key of arrays, and of anything that its `repr` describes."""
    hashed = [blake2b(own.tobytes()).digest() if isinstance(own, np.ndarray) else own for own in parts]
    return blake2b(repr(hashed).encode(), digest_size=16).hexdigest()
