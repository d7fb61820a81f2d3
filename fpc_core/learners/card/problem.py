"""What a card is fitted to, and which lines it may have."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from fpc_core.items.condition_parser import ItemReader, read_conditions
from fpc_core.items.vocabulary import Vocabulary
from fpc_core.learners.boosting import LONGEST, held_out_losses
from fpc_core.learners.feature_sets import default_itemsets, tuning_for
from fpc_core.learners.training import Training
from fpc_core.patterns.bitsets import NO_ITEM, ItemBits, pad_itemsets
from fpc_core.patterns.shortlist import shortlist
from fpc_core.runtime.lazy import cached_property
from fpc_core.settings.learning import Settings

Pattern = frozenset[int]

_LEAST_ROWS, _JOINABLE = 10, 400
_LEAST_GAIN, _TAUGHT_GAIN, _DOUBTED_GAIN, _GAIN_A_ROW = 4.0, 0.2, 1.5, 0.0003
_SIGNAL_NATS = 6
_CLEAR_SHARE, _CLEAR_NATS = 0.05, 8
_NEAR_COPY = 0.7  # The correlation from which a line counts as another one again.


@dataclass(frozen=True, eq=False)
class Dropped:
    """A line that the user will not have: its features' names, and the training rows that it matches."""

    features: frozenset[str]
    matched: np.ndarray

    @classmethod
    def read(cls, text: str, reader: ItemReader) -> Self:
        items = read_conditions([text], reader)
        return cls(frozenset(item.feature for item in items), reader.matches(items))

    def rules_out(self, features: set[str], matched: np.ndarray) -> bool:
        """The line itself, its mirror, and the like of either with another cut or one more condition."""
        if not self.features <= features or np.ptp(self.matched.view(np.uint8)) == 0:
            return False
        return bool(abs(np.corrcoef(self.matched, matched)[0, 1]) >= _NEAR_COPY)


@dataclass(frozen=True, eq=False)
class Limits:
    """`alone` are the items that may be a line, and `joinable` those that longer lines are made of."""

    vocabulary: Vocabulary
    training: ItemBits
    alone: np.ndarray
    joinable: np.ndarray
    dropped: tuple[Dropped, ...]
    max_length: int
    least_rows: int
    least_gain: float  # In nats, for a line to earn its place.
    has_interactions: bool  # Whether combinations are known to matter in this table.

    @classmethod
    def of(
        cls,
        training: Training,
        dropped: tuple[Dropped, ...],
        max_length: int,
        is_taught: bool,
        rng: np.random.Generator,
    ) -> Self:
        table, vocabulary = training.table, training.vocabulary
        rarest = table.class_counts[table.class_counts > 0].min()
        least_rows = int(np.clip(min(table.total // 10, rarest), 1, _LEAST_ROWS))
        least_gain = max(_taught_gain(training, rng) if is_taught else _LEAST_GAIN, _GAIN_A_ROW * table.total)
        plain = np.flatnonzero([item.test != "differs" for item in vocabulary.items])
        alone = np.intersect1d(_lone_items(training, least_rows), plain)
        joinable = np.intersect1d(shortlist(training.source, _JOINABLE), plain)
        has_interactions = is_taught and max_length > 1 and _combinations_matter(training, rng)
        return cls(
            vocabulary, table, alone, joinable, dropped, max_length, least_rows, least_gain, has_interactions
        )

    def allow(self, pattern: Pattern) -> bool:
        """Whether the user's choices leave this line."""
        if not self.dropped:
            return True
        matched = self.training.unpack(self.training.cover(pad_itemsets([pattern])))[0]
        features = {self.vocabulary.items[item].feature for item in pattern}
        return not any(line.rules_out(features, matched) for line in self.dropped)


@dataclass(frozen=True, eq=False)
class Problem:
    """`table` has the training rows in order, and then any synthetic rows.

    `targets` holds each class's weight in each row. `labels` and `halves` are those of the training rows;
    `halves` gives each one's weight in each half. `offset` is added to every score.
    """

    table: ItemBits
    targets: np.ndarray
    offset: np.ndarray
    labels: np.ndarray
    halves: np.ndarray
    limits: Limits

    @property
    def width(self) -> int:
        """Of two classes, only the second is scored."""
        return 1 if len(self.targets) == 2 else len(self.targets)

    @cached_property
    def real_rows(self) -> np.ndarray:
        return self.table.pack_rows(np.arange(self.table.n_rows) < len(self.labels))

    @cached_property
    def weights(self) -> np.ndarray:
        """Of the training rows."""
        return self.halves.sum(axis=0)

    @cached_property
    def bit_weights(self) -> np.ndarray:
        weights = np.pad(self.weights, (0, self.table.n_rows - len(self.labels)))
        return self.table.spread(weights.astype(np.float32))

    @cached_property
    def half_tables(self) -> list[tuple[np.ndarray, ItemBits]]:
        parts = [np.flatnonzero(half) for half in self.halves]
        return [(rows, self.table.take(rows)) for rows in parts]

    def covers(self, patterns: Sequence[Iterable[int]]) -> np.ndarray:
        return self.table.cover(pad_itemsets(patterns))

    def design(self, patterns: tuple[Pattern, ...]) -> np.ndarray:
        """The base and then each pattern, by rows."""
        return self.table.unpack(self.covers([(), *patterns])).astype(float)

    def of_class(self, label: int, offset: np.ndarray) -> Self:
        """This class against the rest."""
        own = self.targets[label]
        targets = np.vstack([self.targets.sum(axis=0) - own, own])
        return replace(self, targets=targets, offset=offset, labels=(self.labels == label).astype(np.int64))

    def take(self, rows: np.ndarray) -> Self:
        """Some rows, in order, of a problem with no synthetic rows."""
        by_row = self.targets[:, rows], self.offset[rows], self.labels[rows], self.halves[:, rows]
        return type(self)(self.table.take(rows), *by_row, self.limits)


def _taught_gain(training: Training, rng: np.random.Generator) -> float:
    """Synthetic rows take most of the noise out of a gain, unless the teacher itself has found nothing."""
    unaided = held_out_losses(training, 2, rng)[0]
    return _TAUGHT_GAIN if unaided - _loss_with_patterns(training, rng) > _SIGNAL_NATS else _DOUBTED_GAIN


def _combinations_matter(training: Training, rng: np.random.Generator) -> bool:
    """Whether held-out rows do clearly better with patterns than with boosting on single items."""
    alone = min(held_out_losses(training, 1, rng))
    return alone - _loss_with_patterns(training, rng) > max(_CLEAR_SHARE * alone, _CLEAR_NATS)


def _loss_with_patterns(training: Training, rng: np.random.Generator) -> float:
    """The least held-out loss of the teacher's members."""
    svm = tuning_for(training, "Pat_FS", Settings(), default_itemsets(training)).loss
    return min(svm, *held_out_losses(training, 2, rng), *held_out_losses(training, LONGEST, rng))


def _lone_items(training: Training, least_rows: int) -> np.ndarray:
    """Of an item and its mirror, only the rarer may be a line. The usual row then scores no points."""
    table, mirrors = training.table, _mirrors(training.vocabulary, training.table)
    counts, items = table.count(table.singles()).sum(axis=1), np.arange(len(mirrors))
    is_rarer = (counts < counts[mirrors]) | ((counts == counts[mirrors]) & (items > mirrors))
    is_common = np.minimum(counts, table.total - counts) >= least_rows
    return items[((mirrors == NO_ITEM) | is_rarer) & is_common]


def _mirrors(vocabulary: Vocabulary, table: ItemBits) -> np.ndarray:
    """For each item, the one of its feature that the other rows with a value pass, or NO_ITEM."""
    mirrors, first = np.full(len(table.bits), NO_ITEM, np.int64), 0
    for group in vocabulary.groups:
        own = [at for at, item in enumerate(group, start=first) if item.test not in ("missing", "differs")]
        known, by_rows = np.bitwise_or.reduce(table.bits[own]), {table.bits[at].tobytes(): at for at in own}
        mirrors[own] = [by_rows.get((known & ~table.bits[at]).tobytes(), NO_ITEM) for at in own]
        first += len(group)
    return mirrors
