"""A set of patterns as flat arrays, with the table they were found in."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from fpc_core.items.condition_parser import did_you_mean, find_spelling
from fpc_core.items.gain import information_gain
from fpc_core.items.item import Item, describe
from fpc_core.messages.errors import FPCError
from fpc_core.messages.wording import quote
from fpc_core.patterns.bitsets import NO_ITEM, ItemBits
from fpc_core.patterns.measures import class_rates, fisher_score
from fpc_core.patterns.pairs import synergy
from fpc_core.patterns.ranking import places_by_name, rank
from fpc_core.runtime.lazy import cached_property
from fpc_core.settings.checks import check_whole
from fpc_core.settings.metrics import find_focus
from fpc_core.settings.pattern_filter import PatternFilter


def words(items: Sequence[Item], itemset: np.ndarray) -> str:
    return describe(items[item] for item in itemset.tolist() if item != NO_ITEM)


@dataclass(frozen=True, eq=False, repr=False)
class Patterns:
    """What `mine_patterns` returns: use `len`, `complete`, `notes`, `to_frame` and `filter`.

    Attributes
    ----------
    complete : bool
        False when a budget cut the search short.
    notes : tuple of str
        What was left out, or why nothing was found.
    """

    table: ItemBits
    items: tuple[Item, ...]
    classes: np.ndarray
    itemsets: np.ndarray
    counts: np.ndarray
    complete: bool = True
    notes: tuple[str, ...] = field(default=())

    def __len__(self) -> int:
        return len(self.counts)

    def to_frame(self) -> pd.DataFrame:
        """One row a pattern, highest gain first.

        `count` and `support` are matched rows of the whole table. `class` is the one in which the
        pattern is commonest; `class_support` is the share of that class that it matches,
        `rule_support` the same rows as a share of the table, and `confidence` as a share of the matches.
        With no labels, `confidence` and `lift` are NaN.
        """
        return self.frame_of(self.order())

    def filter(self, *, focus: Any = None, top: int | None = None, **wanted: Any) -> pd.DataFrame:
        """The patterns that pass, in the columns of `to_frame`.

        Parameters
        ----------
        containing : str, optional
            An item's name, or a column's.
        min_lift, min_confidence, min_count : number, optional
        sort : {"gain", "lift", "confidence", "count"}
            The highest comes first.
        focus : class, optional
            Only the patterns that point to this class.
        top : int, optional
            Only the first so many.
        """
        check_whole("top", top, or_none=True)
        return self.frame_of(self.passing(PatternFilter().replace(**wanted), focus)[:top])

    def passing(self, wanted: PatternFilter, focus: Any = None) -> np.ndarray:
        """The positions of the patterns that pass, in the order asked for. Gain settles ties."""
        sizes, matched = self.table.class_counts, self.counts.sum(axis=1)
        confidence = self.counts[np.arange(len(self)), self.label] / np.where(matched, matched, 1)
        lift = confidence * self.table.total / sizes[self.label]
        passes = (matched >= wanted.min_count) & (confidence >= wanted.min_confidence)
        passes &= lift >= wanted.min_lift * (1 - 1e-12)
        if focus is not None:
            passes &= self.label == find_focus(focus, self.classes, sizes)
        if wanted.containing is not None:
            passes &= np.isin(self.itemsets, self._items_named(wanted.containing)).any(axis=1)
        by_gain = rank(self.itemsets, self.gain, self.places)
        by_gain = by_gain[passes[by_gain]]
        if wanted.sort == "gain":
            return by_gain
        values = {"lift": lift, "confidence": confidence, "count": matched}[wanted.sort]
        return by_gain[np.argsort(-values[by_gain], kind="stable")]

    def _items_named(self, typed: str) -> list[int]:
        names = dict.fromkeys(name for item in self.items for name in (item.feature, item.name))
        if (name := find_spelling(typed, names)) is None:
            raise FPCError(f"There is no item or column named {quote(typed)}.{did_you_mean(typed, names)}")
        return [at for at, item in enumerate(self.items) if name in (item.feature, item.name)]

    def __repr__(self) -> str:
        shown = ["class", "support", "confidence", "information_gain"] if self._has_labels else ["support"]
        top = self.frame_of(self.order(10))[["pattern", *shown]]
        return "\n".join([self.summary(), *self.notes, *([top.round(3).to_string()] if len(self) else [])])

    def summary(self) -> str:
        return f"{len(self):,} patterns in {round(self.table.total):,} rows" + (
            "" if self.complete else " (incomplete)"
        )

    def order(self, limit: int | None = None) -> np.ndarray:
        return rank(self.itemsets, self.gain, self.places, limit)

    @cached_property
    def places(self) -> np.ndarray:
        return places_by_name(self.items)

    @cached_property
    def synergy(self) -> np.ndarray:
        """For each item, what it gains with its best partner. The order of the columns plays no part."""
        return synergy(replace(self.table, bits=self.table.bits[np.argsort(self.places)]))[self.places]

    @property
    def _has_labels(self) -> bool:
        return len(self.classes) > 1

    @cached_property
    def gain(self) -> np.ndarray:
        return information_gain(self.counts, self.table.class_counts)

    def score(self, measure: str) -> np.ndarray:
        return (
            self.gain if measure == "information_gain" else fisher_score(self.counts, self.table.class_counts)
        )

    @cached_property
    def label(self) -> np.ndarray:
        return np.argmax(class_rates(self.counts, self.table.class_counts), axis=1)

    @cached_property
    def length(self) -> np.ndarray:
        return np.count_nonzero(self.itemsets != NO_ITEM, axis=1)

    def words(self, at: int) -> str:
        return words(self.items, self.itemsets[at])

    def take(self, which: np.ndarray) -> "Patterns":
        which = np.flatnonzero(which) if which.dtype == bool else which
        itemsets, counts = self.itemsets.take(which, axis=0), self.counts.take(which, axis=0)
        part = Patterns(self.table, self.items, self.classes, itemsets, counts, self.complete, self.notes)
        part.__dict__.update(
            {name: self.__dict__[name][which] for name in ("gain", "label") if name in self.__dict__}
        )
        part.__dict__["places"] = self.places
        return part

    def of(self, itemsets: np.ndarray) -> "Patterns":
        """Any other patterns over the same table."""
        return Patterns(self.table, self.items, self.classes, itemsets, self.table.count(itemsets))

    def frame_of(self, which: np.ndarray) -> pd.DataFrame:
        part, sizes, n_rows = self.take(which), self.table.class_counts, self.table.total
        names = [str(item) for item in self.items]
        ids = [[item for item in row if item != NO_ITEM] for row in part.itemsets.tolist()]
        matched, own = part.counts.sum(axis=1), part.counts[np.arange(len(part)), part.label]
        confidence = own / np.where(matched, matched, 1) if self._has_labels else np.full(len(part), np.nan)
        columns: dict[str, Any] = {
            "pattern": pd.array([describe(self.items[at] for at in row) for row in ids], dtype=str),
            "itemsets": pd.Series([frozenset(names[at] for at in row) for row in ids], dtype=object),
            "length": part.length,
            "count": matched,
            "support": matched / n_rows,
            "information_gain": part.gain,
            "fisher_score": part.score("fisher_score"),
            "class": self.classes[part.label],
            "class_support": own / sizes[part.label],
            "rule_support": own / n_rows,
            "confidence": confidence,
            "lift": confidence * n_rows / sizes[part.label],
            **{f"count[{name}]": part.counts[:, at] for at, name in enumerate(self.classes)},
            "complete": self.complete,
        }
        return pd.DataFrame(columns)
