"""Which rows may be parted from which: the rule behind every fold, inner fold, sample and half."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from fpc_core.messages.errors import FPCError

Parts = list[tuple[np.ndarray, np.ndarray]]  # For each fold, its training rows and its test rows.

_FEWEST_SAMPLED_GROUPS = 50
_MOST_DEALT_SINGLY = 50_000


class Part(NamedTuple):
    """Rows in table order and, in a weighted table, the weight of each that falls to this part."""

    rows: np.ndarray
    weights: np.ndarray | None = None

    @classmethod
    def of(cls, weights: np.ndarray) -> "Part":
        return cls(np.flatnonzero(weights), weights[weights > 0].astype(float))


@dataclass(frozen=True, eq=False)
class Split:
    """With `groups`, a group's rows stay together. With `order`, training rows come before test rows.

    Both hold a whole number for each row. With neither, rows are shuffled.

    >>> Split(order=np.array([30, 10, 20, 20])).folds(np.array([0, 1, 0, 1]), 2)
    [(array([1]), array([2, 3])), (array([1, 2, 3]), array([0]))]
    """

    groups: np.ndarray | None = None
    order: np.ndarray | None = None

    @property
    def is_shuffled(self) -> bool:
        return not self.arguments()

    def arguments(self) -> dict[str, np.ndarray]:
        """As the keywords of an estimator's `fit`."""
        given = {"groups": self.groups, "order": self.order}
        return {name: values for name, values in given.items() if values is not None}

    def take(self, rows: np.ndarray) -> Self:
        return type(self)(**{name: values[rows] for name, values in self.arguments().items()})

    def folds(self, labels: np.ndarray, n_folds: int, seed: int = 0) -> Parts:
        """Fewer than `n_folds`, or none, where there are too few groups or times."""
        if self.order is None:
            found = _each_held_out(self.blocks(labels, n_folds, seed))
        else:
            found = self._ordered_folds(labels, n_folds, seed)
        return [(train, test) for train, test in found if len(train) and len(test)]

    def dealt_folds(
        self, labels: np.ndarray, weights: np.ndarray | None, n_folds: int, seed: int = 0
    ) -> list[tuple[Part, Part]]:
        """As `folds`. Whole weights are dealt among the parts as repeated rows would be.

        >>> Split().dealt_folds(np.array([0, 1]), np.array([3.0, 6.0]), 3)[0][1]
        Part(rows=array([0, 1]), weights=array([1., 2.]))
        """
        return self.deal(lambda split, own: split.folds(own, n_folds, seed), labels, weights, n_folds, seed)

    def deal(
        self,
        fold: Callable[[Self, np.ndarray], Parts],
        labels: np.ndarray,
        weights: np.ndarray | None,
        n_folds: int,
        seed: int,
    ) -> list[tuple[Part, Part]]:
        """What `fold` makes of a split and its labels, for weighted rows."""
        if weights is None:
            return [(Part(train), Part(test)) for train, test in fold(self, labels)]
        are_counts = not (weights % 1).any()
        if are_counts and weights.sum() <= _MOST_DEALT_SINGLY:
            owners, shares = np.repeat(np.arange(len(labels)), weights.astype(np.int64)), None
        elif are_counts and self.is_shuffled:
            dealt = np.random.default_rng(seed).multinomial(weights.astype(np.int64), [1 / n_folds] * n_folds)
            return [(Part.of(weights - test), Part.of(test)) for test in dealt.T]
        else:
            owners, shares = Part.of(weights)

        def part(rows: np.ndarray) -> Part:
            return Part.of(np.bincount(owners[rows], None if shares is None else shares[rows]))

        return [(part(train), part(test)) for train, test in fold(self.take(owners), labels[owners])]

    def held_out(
        self, labels: np.ndarray, weights: np.ndarray | None, n_folds: int = 3, most_rows: int | None = None
    ) -> list[tuple[Part, Part]]:
        """Inner folds, on a sample of at most so many rows. A single group or time can only be shuffled."""
        rows, weights = self.sampled(labels, weights, most_rows or len(labels))
        own = labels[rows], weights, n_folds
        pairs = self.take(rows).dealt_folds(*own) or SHUFFLED.dealt_folds(*own)
        return [(Part(rows[a.rows], a.weights), Part(rows[b.rows], b.weights)) for a, b in pairs]

    def sampled(self, labels: np.ndarray, weights: np.ndarray | None, size: int, least: int = 1) -> Part:
        """As `sample`. Work grows with rows and not with their weights, so each row keeps its own."""
        if weights is None:
            return Part(self.sample(labels, size, least))
        rows = np.flatnonzero(weights)
        rows = rows[self.take(rows).sample(labels[rows], size, least)]
        return Part(rows, weights[rows])

    def too_few(self) -> FPCError:
        if self.order is None:
            return FPCError("All rows are in one group, so none is left to test on. Choose other groups.")
        others = " outside its groups" * (self.groups is not None)
        return FPCError(f"No row has earlier rows{others} to learn from. Choose another order.")

    def blocks(self, labels: np.ndarray, n_blocks: int, seed: int = 0) -> np.ndarray:
        """A block number for each row. Blocks are of like size, and part no group and no time."""
        if self.order is not None:
            times, sizes = np.unique(self.order, return_inverse=True, return_counts=True)[1:]
            if len(sizes) <= n_blocks:
                return times
            middles = np.cumsum(sizes) - sizes / 2
            return (middles * n_blocks // len(labels)).astype(np.int64)[times]
        if self.groups is not None:
            return _deal_groups(self.groups, labels, n_blocks, seed)
        parts = np.empty(len(labels), np.int64)
        parts[_shuffled_by_class(labels, seed)] = np.arange(len(labels)) % n_blocks
        return parts

    def sample(self, labels: np.ndarray, size: int, least: int = 1) -> np.ndarray:
        """At most `size` rows in table order, with `least` of each class where there is room.

        Groups are taken whole, unless so few would fit that it is better to thin them all.
        """
        if len(labels) <= size:
            return np.arange(len(labels))
        if self.groups is not None and len(rows := _whole_groups(self.groups, labels, size, least)):
            return rows
        order, sizes = _shuffled_by_class(labels, 0), np.bincount(labels)
        chosen = np.linspace(0, len(labels) - 1, size).astype(np.int64)
        shares = np.bincount(labels[order[chosen]], minlength=len(sizes))
        wanted = np.minimum(sizes, min(least, size // int(np.count_nonzero(sizes))))
        if (shares < wanted).any():
            shares = np.maximum(shares, wanted)
            for _ in range(shares.sum() - size):
                shares[(shares - wanted).argmax()] -= 1
            chosen = np.flatnonzero(_place_in_class(labels[order]) < shares[labels[order]])
        return np.sort(order[chosen])

    def _ordered_folds(self, labels: np.ndarray, n_folds: int, seed: int) -> Parts:
        periods = self.blocks(labels, n_folds + 1)
        plain = [
            (np.flatnonzero(periods < at), np.flatnonzero(periods == at)) for at in range(1, n_folds + 1)
        ]
        if (groups := self.groups) is None:
            return plain

        def apart(pairs: Parts) -> Parts:
            return [(train[~np.isin(groups[train], groups[test])], test) for train, test in pairs]

        if 2 * sum(len(train) for train, _ in apart(plain)) >= sum(len(train) for train, _ in plain):
            return apart(plain)
        # Groups that last through time would take the past with them, so each fold tests a third of them.
        thirds = _deal_groups(groups, labels, 3, seed)
        return apart([(train, test[thirds[test] == at % 3]) for at, (train, test) in enumerate(plain)])


SHUFFLED = Split()


def stratified_folds(labels: np.ndarray, n_folds: int, seed: int) -> Parts:
    """The folds of scikit-learn's shuffled `StratifiedKFold`, which takes seconds to import."""
    rng, by_appearance = np.random.RandomState(seed), pd.factorize(labels)[0]
    turns, ordered = np.arange(len(labels)) % n_folds, np.sort(by_appearance)
    parts = np.empty(len(labels), np.int64)
    for label in range(ordered[-1] + 1):
        parts[by_appearance == label] = rng.permutation(np.sort(turns[ordered == label]))
    return _each_held_out(parts)


def _each_held_out(blocks: np.ndarray) -> Parts:
    return [(np.flatnonzero(blocks != at), np.flatnonzero(blocks == at)) for at in np.unique(blocks)]


def _shuffled_by_class(labels: np.ndarray, seed: int) -> np.ndarray:
    return np.lexsort((np.random.default_rng(seed).random(len(labels)), labels))


def _place_in_class(labels: np.ndarray) -> np.ndarray:
    return pd.Series(labels).groupby(labels).cumcount().to_numpy()


def _rarest_labels(codes: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """For each group, the rank by rarity of the rarest class that it holds."""
    rarity = np.bincount(labels).argsort(kind="stable").argsort()
    return pd.Series(rarity[labels]).groupby(codes).min().to_numpy()


def _deal_groups(groups: np.ndarray, labels: np.ndarray, n_parts: int, seed: int) -> np.ndarray:
    """The largest group first, each to the part that has least of its classes, and then least of all."""
    codes = pd.factorize(groups)[0]
    held = np.zeros((codes.max() + 1, labels.max() + 1))
    np.add.at(held, (codes, labels), 1)
    sizes, squares = held.sum(axis=1), held.sum(axis=0).clip(1) ** 2
    dealt, totals = np.zeros((n_parts, held.shape[1])), np.zeros(n_parts)
    parts = np.empty(len(sizes), np.int64)
    for group in np.lexsort((np.random.default_rng(seed).random(len(sizes)), -sizes)).tolist():
        parts[group] = part = np.lexsort((totals, dealt @ (held[group] / squares)))[0]
        dealt[part] += held[group]
        totals[part] += sizes[group]
    return parts[codes]


def _whole_groups(groups: np.ndarray, labels: np.ndarray, size: int, least: int) -> np.ndarray:
    """Random groups that fit in `size` rows, those needed for a rare class first. None if they are few."""
    codes = pd.factorize(groups)[0]
    turns = np.random.default_rng(0).permutation(codes.max() + 1)
    is_needed = _place_in_class(_rarest_labels(codes, labels)[turns]) < least
    turns = np.concatenate([turns[is_needed], turns[~is_needed]])
    taken = turns[np.cumsum(np.bincount(codes)[turns]) <= size]
    is_enough = len(taken) >= max(_FEWEST_SAMPLED_GROUPS, 2 * is_needed.sum())
    return np.flatnonzero(np.isin(codes, taken) & is_enough)
