"""Which patterns a file that leaves the machine may name, so that their counts single nobody out.

Counts can be subtracted: a pattern's from a shorter one's, or one cut's from the next one's. So the named
patterns on any set of columns must together part the rows into groups that are each empty or large enough.
Those are k-anonymous marginals.
"""

import re
from collections.abc import Hashable
from dataclasses import replace
from functools import cache, lru_cache
from itertools import combinations
from typing import TypeVar

import numpy as np
import pandas as pd

from fpc_core.data.dataset import Dataset
from fpc_core.data.limits import LEAST_ROWS
from fpc_core.data.samples import sample_names, sample_table
from fpc_core.evaluation.exploring.exploration import Exploration, joined
from fpc_core.evaluation.learning_set import LearningSet
from fpc_core.items.item import Item
from fpc_core.messages.wording import count, quote
from fpc_core.patterns.bitsets import NO_ITEM
from fpc_core.patterns.pattern_set import Patterns
from fpc_core.runtime.cancel import checkpoint

P = TypeVar("P", bound=Patterns)

UNNAMED = Item("(not named)", "present")
WHY_UNNAMED = f"A pattern is not named if its counts could single out fewer than {LEAST_ROWS} rows."

_MOST_COLUMNS = 6  # Each subset of them is checked, and more would nearly always fail.
_TESTS_OF_ONE_VALUE = ("range", "equals", "differs", "missing", "other")


def nameable(patterns: Patterns, first: np.ndarray) -> np.ndarray:
    """A mask. Of two patterns that may not both be named, one at the positions `first` wins, then gain."""
    marginals, named = _Marginals(patterns), np.zeros(len(patterns), bool)
    for at in pd.unique(np.concatenate([first, patterns.order()])).tolist():
        checkpoint()
        named[at] = marginals.admit([item for item in patterns.itemsets[at].tolist() if item != NO_ITEM])
    return named


def without_cells(notes: list[str], data: Dataset) -> list[str]:
    """The notes on reading that quote only columns, classes, sheets and marks for a missing value."""
    names = set(map(quote, (data.target, *(column.name for column in data.columns), *data.y.unique())))
    kept = [
        note
        for note in notes
        if getattr(note, "code", "") in ("sheet", "missing") or names >= set(re.findall("(?s)“.*?”", note))
    ]
    withheld = f"Left out {count(len(notes) - len(kept), 'note')} that would quote cells. See the Data page."
    return kept if kept == notes else [*kept, withheld]


def blanked(patterns: P, named: np.ndarray) -> P:
    """With one stand-in, the last item, for each pattern that is not named, and no item that none uses."""
    used = np.setdiff1d(patterns.itemsets[named], [NO_ITEM])
    itemsets = np.where(patterns.itemsets == NO_ITEM, NO_ITEM, np.searchsorted(used, patterns.itemsets))
    itemsets[~named] = np.where(patterns.itemsets[~named] == NO_ITEM, NO_ITEM, len(used))
    itemsets[~named, 2:] = NO_ITEM
    items = (*(patterns.items[item] for item in used), UNNAMED)
    return replace(patterns, items=items, itemsets=itemsets.astype(np.int32))


def for_others(found: Exploration) -> Exploration:
    """With the names that may leave the machine, for a report."""
    patterns, below, picks = found.patterns, found.below, found.selected.picks
    named = nameable(joined(patterns, below), picks)
    return replace(
        found,
        patterns=blanked(patterns, named[: len(patterns)]),
        below=blanked(below, named[len(patterns) :]),
        selected=blanked(found.selected, named[picks]),
    )


def is_sample(rows: LearningSet) -> bool:
    """Whether these are the very cells and classes of a sample, which are public."""
    for name in sample_names():
        if set(rows.table) < _columns_of(name):
            frame, labels = sample_table(name).frame.astype(str), pd.Series(rows.labels)
            if frame[list(rows.table)].equals(rows.table.astype(str)):
                targets = (frame[target].to_numpy() for target in set(frame) - set(rows.table))
                return any(labels.groupby(target).nunique().max() == 1 for target in targets)
    return False


@cache
def _columns_of(sample: str) -> set[str]:
    return set(sample_table(sample).frame)


class _Marginals:
    """The items in use on each set of columns. A word or a list's value counts as a column of its own."""

    def __init__(self, patterns: Patterns) -> None:
        keys: list[Hashable] = [
            (item.feature,) if item.test in _TESTS_OF_ONE_VALUE else (item.feature, item.value, item.low)
            for item in patterns.items
        ]
        self.table, self.items = patterns.table, patterns.items
        self.column_of = pd.factorize(pd.Series(keys, dtype=object))[0]
        self.used: dict[tuple[int, ...], frozenset[int]] = {}
        self._terms: dict[str, list[int]] = {}
        self._values, self._cells = lru_cache(128)(self._values_of), cache(self._cells_of)
        self._are_large = cache(self._groups_are_large)

    def admit(self, itemset: list[int]) -> bool:
        """Its counts may give those of its parts away, so each part must pass too."""
        own = dict(zip(itemset, self.column_of[itemset].tolist(), strict=True))
        columns, wider = sorted(set(own.values())), {}
        if len(columns) > _MOST_COLUMNS:
            return False
        for part in (part for size in range(len(columns)) for part in combinations(columns, size + 1)):
            used = self.used.get(part, frozenset())
            if new := {item for item, column in own.items() if column in part} - used:
                wider[part] = used | new
                if not self._are_large(part, wider[part]) or (not part[1:] and any(map(self._nests, new))):
                    return False
                if not part[1:]:  # At once, so that the pattern's next item is held against it.
                    self.used[part] = wider[part]
                    self._terms.setdefault(self.items[min(new)].feature, []).extend(new)
        self.used |= wider
        return True

    def _nests(self, item: int) -> bool:
        """Whether a few rows part it from a narrower or wider item, such as a word from a pair of words."""
        rows, others = self.table.bits[item], self.table.bits[self._terms.get(self.items[item].feature, [])]
        gained, lost = self.table.size_of(rows & ~others), self.table.size_of(others & ~rows)
        return _has_small((gained + lost)[np.minimum(gained, lost) == 0])

    def _groups_are_large(self, columns: tuple[int, ...], items: frozenset[int]) -> bool:
        positions, sizes = self._cells(columns)
        words = self.table.bits[np.array(list(items))[:, None], positions >> 6]
        passes = words >> (positions & 63).astype(np.uint64) & np.uint64(1)
        return not _has_small(np.bincount(_groups(passes), sizes))

    def _cells_of(self, columns: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
        """The bit of one row for each combination of these columns' values, and how many rows have it."""
        cells = self._values(columns[0])
        for values in map(self._values, columns[1:]):
            cells = pd.factorize(cells * (values.max() + 1) + values)[0]
        positions = np.empty(cells.max() + 1, np.int64)
        positions[cells] = self.table.positions
        return positions, np.bincount(cells, self.table.weights)

    def _values_of(self, column: int) -> np.ndarray:
        return _groups(self.table.unpack(self.table.bits[self.column_of == column]))


def _groups(passes: np.ndarray) -> np.ndarray:
    """From items by rows, a number that rows share if they pass the same items."""
    groups = np.zeros(passes.shape[1], np.int64)
    for byte in np.packbits(passes, axis=0):
        groups = pd.factorize(256 * groups + byte)[0]
    return groups


def _has_small(sizes: np.ndarray) -> bool:
    return bool(((sizes > 0) & (sizes < LEAST_ROWS)).any())
