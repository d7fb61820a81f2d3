"""The patterns of the whole table under one setting: what the scatter shows, and what a click reveals."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fpc_core.evaluation.exploring.own_pattern import own_pattern
from fpc_core.evaluation.exploring.picture import Picture
from fpc_core.evaluation.learning_set import LearningSet
from fpc_core.patterns.bitsets import pad_itemsets, stack_itemsets
from fpc_core.patterns.bounds import bound
from fpc_core.patterns.pattern_set import Patterns
from fpc_core.patterns.selection import Selection
from fpc_core.patterns.threshold import Threshold
from fpc_core.runtime.lazy import cached_property
from fpc_core.settings.learning import Settings

_MAX_RARE_PATTERNS = 400_000
_MAX_RARE_WORDS = 10**9


@dataclass(frozen=True, eq=False, repr=False)
class Exploration:
    """What `Study.explore` returns.

    Attributes
    ----------
    settings : Settings
    patterns : Patterns
        The frequent patterns.
    selected : Selection
        Those that MMRFS picked.
    below : Patterns
        Short patterns that min support removes.
    """

    settings: Settings
    patterns: Patterns
    selected: Selection
    below: Patterns
    _whole: LearningSet

    def __repr__(self) -> str:
        return f"{self.patterns.summary()}, of which MMRFS selects:\n{self.selected!r}"

    @property
    def items(self) -> list[str]:
        """The name of every item."""
        return [item.name for item in self.patterns.items]

    def describe(self, items: Iterable[str]) -> pd.DataFrame:
        """The pattern of these items, in the columns of `Patterns.to_frame`, with its `bound`.

        An item may have any cut, as in "age > 40".
        """
        frame = (pattern := pattern_of(self._whole, self.settings, items)).to_frame().drop(columns="complete")
        most = bound("information_gain", frame["count"].to_numpy(), pattern.table.class_counts)
        return frame.assign(bound=most)

    def with_columns(self, rows: pd.DataFrame) -> pd.DataFrame:
        """These rows of the table, then a 0/1 column for each selected pattern."""
        table, picks = self.patterns.table, self.selected
        names = [f"matches: {picks.words(at)}" for at in range(len(picks))]
        matches = pd.DataFrame(table.unpack(table.cover(picks.itemsets)).T.astype(np.int8), rows.index, names)
        return pd.concat([rows, matches], axis=1)

    @cached_property
    def picture(self) -> Picture:
        return Picture(self.settings.measure, self.patterns, self.below)


def explore(whole: LearningSet, settings: Settings) -> Exploration:
    return Exploration(
        settings, whole.mined(settings), whole.selected(settings), too_rare(whole, settings), whole
    )


def too_rare(whole: LearningSet, settings: Settings) -> Patterns:
    rare = whole.mined(_down_to_one_row(whole, settings))
    return rare.take(
        ~Threshold(settings.min_support, settings.per_class, whole.class_counts).reached(rare.counts)
    )


def joined(first: Patterns, second: Patterns) -> Patterns:
    itemsets = stack_itemsets([first.itemsets, second.itemsets])
    return replace(first, itemsets=itemsets, counts=np.vstack([first.counts, second.counts]))


def pattern_of(whole: LearningSet, settings: Settings, items: Iterable[str]) -> Patterns:
    """The one pattern of these items. If some are not among the learned ones, it has a table of its own."""
    source = whole.training(settings).source
    ids = {item.name: at for at, item in enumerate(source.items)}
    names = [items] if isinstance(items, str) else list(items)
    if all(name in ids for name in names):
        return source.of(pad_itemsets([{ids[name] for name in names}]))
    return own_pattern(whole, settings, names)


def matched_rows(pattern: Patterns) -> np.ndarray:
    return pattern.table.unpack(pattern.table.cover(pattern.itemsets))[0]


def is_quick_without_threshold(whole: LearningSet, settings: Settings) -> bool:
    """Whether these very settings can be mined down to one row in a moment."""
    quick, n_items = _down_to_one_row(whole, settings), len(whole.training(settings).table.bits)
    is_same = all(getattr(quick, name) == getattr(settings, name) for name in ("kind", "max_length", "miner"))
    return is_same and quick.max_items == min(n_items, settings.max_items or n_items)


def _down_to_one_row(whole: LearningSet, settings: Settings) -> Settings:
    """As long a search with no threshold as is quick. It is the same for every min support."""
    table = whole.training(settings).table
    room = min(_MAX_RARE_PATTERNS, _MAX_RARE_WORDS // table.bits.shape[1])
    n_items = min(len(table.bits), settings.max_items or 100, 100)
    fitting = [
        length
        for length in range(1, min(settings.max_length or 4, 4) + 1)
        if math.comb(n_items, length) <= room
    ]
    return settings.replace(
        min_support=1,
        kind="minimal" if settings.kind == "closed" else settings.kind,
        max_length=max(fitting, default=1),
        max_items=max(n_items, 1),
        max_patterns=2 * _MAX_RARE_PATTERNS,
        miner="bitset",
    )
