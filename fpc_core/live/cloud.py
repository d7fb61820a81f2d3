"""The patterns that one view draws, and the settings that it can show without mining again."""

from dataclasses import dataclass

import numpy as np

from fpc_core.evaluation.exploring.exploration import is_quick_without_threshold, joined, too_rare
from fpc_core.evaluation.learning_set import LearningSet
from fpc_core.patterns.bitsets import stack_itemsets
from fpc_core.patterns.pattern_set import Patterns
from fpc_core.patterns.threshold import Threshold
from fpc_core.runtime.lazy import cached_property
from fpc_core.settings.checks import is_whole
from fpc_core.settings.learning import Settings

MOST_PATTERNS = 250_000
_MOST_NUMBERS = 6_000_000  # Item numbers and class counts: what a browser takes in a second or two.
_MOST_AHEAD = 120_000  # With more, every fold would spend too long on patterns that few settings need.


@dataclass(frozen=True, eq=False)
class Cloud:
    """The patterns `mined` at the `floor`, of which a higher support only filters.

    What is `drawn` also has short patterns under the floor. If `is_sampled`, it lacks some that were mined.
    """

    floor: Settings
    mined: Patterns
    drawn: Patterns
    is_sampled: bool = False

    @property
    def is_one_cell(self) -> bool:
        return self.is_sampled or not self.mined.complete

    def threshold(self, min_support: float) -> Threshold:
        return Threshold(min_support, self.floor.per_class, self.mined.table.class_counts)

    def reaches(self, min_support: float) -> bool:
        own, floor = self.threshold(min_support), self.threshold(self.floor.min_support)
        if self.is_one_cell:
            return repr(min_support) == repr(self.floor.min_support)
        return own.table_need >= floor.table_need and bool((own.class_needs >= floor.class_needs).all())

    def holds(self, min_support: float, delta: int) -> bool:
        return self.reaches(min_support) and (delta == self.floor.delta or not self.is_one_cell)

    def lowest(self, min_support: float) -> float | None:
        """The support at which a fold may mine instead. There, rows and shares are ordered otherwise."""
        floor = self.floor.min_support
        is_under = is_whole(floor) == is_whole(min_support) and floor <= min_support
        return floor if is_under or (is_whole(floor) and floor == 1) else None

    def ids(self, patterns: Patterns) -> np.ndarray:
        """The places of these patterns among those drawn."""
        keys, order = self._sorted_keys
        padded = stack_itemsets([self.drawn.itemsets[:0], patterns.itemsets])
        return order[np.searchsorted(keys, row_keys(padded[:, : self.drawn.itemsets.shape[1]]))]

    @cached_property
    def _sorted_keys(self) -> tuple[np.ndarray, np.ndarray]:
        order = np.argsort(keys := row_keys(self.drawn.itemsets))
        return keys[order], order


def floor_of(whole: LearningSet, settings: Settings) -> Settings:
    """One row where that is quick, so that one cloud serves every stop. Otherwise these settings."""
    if is_quick_without_threshold(whole, settings):
        floor = settings.replace(min_support=1, delta=Settings().delta)
        mined = whole.mined(floor)
        if mined.complete and len(mined) <= min(_MOST_AHEAD, _room(mined)):
            return floor
    return settings


def cloud_at(whole: LearningSet, floor: Settings) -> Cloud:
    mined = whole.mined(floor)
    if len(mined) > _room(mined):
        evenly = np.linspace(0, len(mined) - 1, _room(mined) // 2).astype(np.int64)
        kept = np.concatenate([mined.order(len(evenly) // 4), evenly, whole.selected(floor).picks])
        return Cloud(floor, mined, mined.take(np.unique(kept)), is_sampled=True)
    if repr(floor.min_support) == "1":
        return Cloud(floor, mined, mined)
    rare = too_rare(whole, floor)
    return Cloud(floor, mined, joined(mined, rare.take(rare.order(_room(mined) - len(mined)))))


def row_keys(rows: np.ndarray) -> np.ndarray:
    """Each row as one value, to sort and to look up."""
    rows = np.ascontiguousarray(rows)
    return rows.view(f"V{rows.shape[1] * rows.itemsize}").ravel()


def _room(patterns: Patterns) -> int:
    return min(MOST_PATTERNS, _MOST_NUMBERS // (patterns.itemsets.shape[1] + patterns.counts.shape[1]))
