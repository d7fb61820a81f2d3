"""A column in bins, and every condition on it with its price. The outcome plays no part in a bin or a price.

A price is -log of the condition's share of the error rate. The shares of one feature sum to 1 at most.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from fpc_core.items.compound import Compound
from fpc_core.items.item import Item
from fpc_core.items.kinds.feature import Feature
from fpc_core.runtime.lazy import cached_property

MISSING = 0  # The bin of missing cells. Values have the bins from 1 up.
_MOST_BINS, _MOST_CUTS, _ROWS_A_CUT = 250, 200, 15
_FEW_VALUES, _LARGEST_SET = 12, 20
_MISSING_SHARE = 0.1

Option = tuple[int, int, float]  # A run of bins from the first to before the second, and its share.


@dataclass(frozen=True, eq=False)
class Variable:
    """A set of bins is a whole number, with a bit for each."""

    is_ordered: ClassVar[bool] = False

    feature: Feature
    n_values: int
    has_missing: bool

    @cached_property
    def options(self) -> list[Option]:
        """The conditions to try. Bins that have no order are first sorted by their outcome."""
        own = 1 - 2 * _MISSING_SHARE * self.has_missing
        found = [(first, last, share * own) for first, last, share in self._runs()]
        return found + [(0, 1, _MISSING_SHARE), (1, self.n_values + 1, _MISSING_SHARE)] * self.has_missing

    def price(self, bins: int) -> float:
        """Infinite for a set of bins that is no condition."""
        first = (bins & -bins).bit_length() - 1
        first = first if self.is_ordered else min(first, 1)
        return self._prices.get((first, first + bins.bit_count()), math.inf)

    def item(self, bins: int) -> Item:
        if bins == 1 << MISSING:
            return self.feature.item("missing")
        if self.has_missing and bins.bit_count() == self.n_values:
            return Compound(self.feature.name, "not missing")
        return self._item([at for at in range(self.n_values) if bins >> at + 1 & 1])

    @cached_property
    def _prices(self) -> dict[tuple[int, int], float]:
        return {(first, last): -math.log(share) for first, last, share in self.options}

    def _runs(self) -> Iterator[Option]:
        raise NotImplementedError

    def _item(self, values: list[int]) -> Item:
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Ordered(Variable):
    """Numbers. `codes` are the values, where each of a few whole numbers has a bin."""

    is_ordered = True

    cuts: np.ndarray
    shares: np.ndarray
    codes: tuple[float, ...]

    @classmethod
    def of(
        cls, feature: Feature, values: np.ndarray, weights: np.ndarray, given: Sequence[float] | None
    ) -> tuple[Self, np.ndarray]:
        """The variable, and each row's bin."""
        is_missing, is_seen = np.isnan(values), ~np.isnan(values) & (weights > 0)
        distinct, places = np.unique(values[is_seen], return_inverse=True)
        is_coded = given is None and len(distinct) <= _FEW_VALUES and feature.is_whole
        if given is None and not (is_coded := is_coded and np.isfinite(distinct).all()):
            cuts, shares = round_cuts(distinct, np.bincount(places, weights[is_seen]))
        else:
            cuts = distinct[:-1] if given is None else np.array(given[:_MOST_BINS], float)
            shares = np.full(len(cuts), 1 / max(len(cuts), 1))
        has_missing = bool(weights[is_missing].any() and len(distinct))
        codes = tuple(distinct.tolist()) if is_coded else ()
        bins = np.where(is_missing, MISSING, np.searchsorted(cuts, values) + 1)
        return cls(feature, len(cuts) + 1, has_missing, cuts, shares, codes), bins

    def _runs(self) -> Iterator[Option]:
        inner = range(2, self.n_values) if self.codes else range(0)
        for at, share in enumerate(self.shares.tolist(), start=2):
            yield 1, at, share / (3 if inner else 2)
            yield at, self.n_values + 1, share / (3 if inner else 2)
        yield from ((at, at + 1, 1 / 3 / len(inner)) for at in inner)

    def _item(self, values: list[int]) -> Item:
        if self.codes and len(values) == 1:
            return self.feature.item("equals", self.codes[values[0]])
        edges = [-math.inf, *self.cuts.tolist(), math.inf]
        return self.feature.item(
            "range", low=edges[values[0]], high=edges[values[-1] + 1], whole=bool(self.codes)
        )


@dataclass(frozen=True, eq=False)
class Nominal(Variable):
    """Categories. If `is_pooled`, the rarest share a last bin that no condition takes."""

    members: tuple[Item, ...]
    is_pooled: bool

    @classmethod
    def of(cls, feature: Feature, values: np.ndarray, weights: np.ndarray) -> tuple[Self, np.ndarray]:
        branches = feature.branches()
        sizes = np.bincount(values[values >= 0], weights[values >= 0], len(branches))
        seen = sorted(np.flatnonzero(sizes).tolist(), key=lambda at: (-sizes[at], branches[at].name))
        kept = sorted(seen[:_MOST_BINS], key=lambda at: branches[at].name)
        bins = np.full(len(branches), len(kept) + 1)
        bins[kept] = np.arange(1, len(kept) + 1)
        is_pooled = len(kept) < len(seen)
        has_missing = bool(weights[values < 0].any() and kept and not is_pooled)
        variable = cls(feature, len(kept), has_missing, tuple(branches[at] for at in kept), is_pooled)
        return variable, np.append(bins, MISSING)[values.clip(min=-1)]

    def _runs(self) -> Iterator[Option]:
        n = self.n_values
        named = {size: size if self.is_pooled else min(size, n - size) for size in range(1, n)}
        by_size = {size: 1 / own / (own + 1) for size, own in named.items() if own <= _LARGEST_SET}
        for size, share in by_size.items():
            each = share / sum(by_size.values()) / math.comb(n, size)
            yield from ((first, first + size, each) for first in range(1, n + 1 if size == 1 else 2))

    def _item(self, values: list[int]) -> Item:
        inside = [self.members[at] for at in values]
        outside = [own for own in self.members if own not in inside]
        if self.is_pooled or len(inside) <= max(len(outside), 2):
            return Compound.among(inside) if inside[1:] else inside[0]
        if len(outside) == 1:
            return self.feature.item("differs", outside[0].value)
        return Compound.among(outside, "not in")


@dataclass(frozen=True, eq=False)
class Term(Variable):
    """A word, a list's value, a thing in a basket or a motif, with its `share` of its feature's error rate.

    Its rows are in bin 1, and the others in bin 0.
    """

    present: Item
    share: float
    tries_absence: bool

    def item(self, bins: int) -> Item:
        return self.feature.item("lacks", self.present.value) if bins == 1 else self.present

    def _runs(self) -> Iterator[Option]:
        absent = self.share / 3 * self.tries_absence  # The smaller part, so that presence wins a tie.
        return iter([(1, 2, self.share - absent), *[(0, 1, absent)] * self.tries_absence])


def round_cuts(distinct: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The roundest number in each of many slots of like weight, and each one's share.

    A rounder cut has the larger share, so it wins unless the rows clearly say otherwise.

    >>> cuts, shares = round_cuts(np.arange(1.0, 100), np.ones(99))
    >>> cuts.tolist(), float(cuts[shares.argmax()])
    ([5.0, 10.0, 20.0, 30.0, 40.0, 45.0, 50.0, 60.0, 70.0, 80.0, 90.0, 95.0], 50.0)
    """
    finite = distinct[np.isfinite(distinct)]
    if len(distinct) < 2 or not len(finite):
        return np.empty(0), np.empty(0)
    reached = np.cumsum(sizes[np.isfinite(distinct)])
    n_slots = int(np.clip(reached[-1] / _ROWS_A_CUT, 12, _MOST_CUTS))
    edges = finite
    if len(finite) > n_slots + 1:
        tails = 0.5 ** np.arange(1, 12) / n_slots
        tails = tails[tails * reached[-1] >= _ROWS_A_CUT]
        marks = np.concatenate([np.arange(n_slots) / n_slots, tails, 1 - tails]) * reached[-1]
        edges = np.unique(np.append(finite[np.searchsorted(reached, marks)], finite[-1]))
    cuts, coarseness = _roundest(edges[:-1], edges[1:])
    below = [math.nextafter(finite[0], -math.inf)] * bool(distinct[0] < finite[0])
    above = [finite[-1]] * bool(distinct[-1] > finite[-1])
    cuts = np.concatenate([below, cuts, above])
    coarseness = np.concatenate([[np.inf] * (1 + len(below)), coarseness, [np.inf] * (1 + len(above))])
    places = np.arange(len(coarseness))
    is_rival = (coarseness >= coarseness[1:-1, None]) & (places != places[1:-1, None])
    reach = np.where(is_rival, np.abs(places - places[1:-1, None]), np.inf).min(axis=1)
    return cuts, reach / reach.sum()


def _roundest(lows: np.ndarray, highs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each slot, the `low ≤ x < high` that is a multiple of the largest step, and that step."""
    cuts, steps = lows.copy(), np.zeros(len(lows))
    top = math.ceil(math.log10(max(np.abs([*lows, *highs, 1e-280]))))
    for power in range(min(top, 300), top - 20, -1):
        for step in (10.0**power, 10.0**power / 2):
            multiples = np.ceil(lows / step - 1e-9) * step
            for at in np.flatnonzero((steps == 0) & (multiples < highs)):
                if lows[at] <= (cut := float(f"{multiples[at]:.14g}") + 0.0) < highs[at]:
                    cuts[at], steps[at] = cut, step
        if steps.all():
            break
    return cuts, steps
