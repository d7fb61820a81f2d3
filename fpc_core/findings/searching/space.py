"""Every condition that the search may use, laid out so that one pass over the rows counts them all."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from fpc_core.findings.sample import Sample, crossed, quantile_groups
from fpc_core.findings.searching.variables import Nominal, Ordered, Term, Variable
from fpc_core.items.item import Item
from fpc_core.items.kinds.feature import Feature
from fpc_core.items.kinds.sequence import Sequential
from fpc_core.runtime.cancel import checkpoint
from fpc_core.runtime.kernel import lean_kernel

MAX_LENGTH = 4
_LENGTH_SHARES = (0.5, 0.25, 0.15, 0.1)  # Of the error rate, for patterns of one to four conditions.
_CACHED_BYTES = 2**27
_PRIOR_ROWS = 5  # Keeps a tiny category from leading the order of a set.


class Selector(NamedTuple):
    """A condition: a variable's number, and a bit for each bin that passes."""

    variable: int
    bins: int


Pattern = tuple[Selector, ...]


class Space:
    """`variables` has those with a bin for each row first, and then the terms, which are kept sparse."""

    def __init__(
        self, sample: Sample, left_out: Collection[str], min_rows: int, outcomes: Sequence[np.ndarray] = ()
    ) -> None:
        self.sample, reader, weights = sample, sample.reader, sample.weights
        binned: list[Variable] = []
        terms: list[Variable] = []
        codes, holders = [], []
        for feature, items in zip(reader.vocabulary.features, reader.vocabulary.groups, strict=True):
            checkpoint()
            if feature.column in left_out or feature.name in left_out:
                continue
            if feature.is_single_valued and "equals" in feature.tests:
                values = reader.values(feature.name)
                variable, bins = (
                    Ordered.of(feature, values, weights, sample.cuts.get(feature.name))
                    if feature.is_numeric
                    else Nominal.of(feature, values, weights)
                )
                if variable.options:
                    binned.append(variable)
                    codes.append(bins.astype(np.uint8))
            elif items:
                for term, rows in _terms(sample, feature, items, min_rows, outcomes):
                    terms.append(term)
                    holders.append(rows)
        self.variables, self.n_binned = [*binned, *terms], len(binned)
        self._by_column, self._holders = codes, holders
        self._by_row = np.ascontiguousarray(np.array(codes, np.uint8).reshape(len(codes), len(weights)).T)
        places = np.concatenate([np.empty(0, np.int32), *holders])
        self._terms = np.repeat(np.arange(len(terms), dtype=np.int32), [*map(len, holders)])[places.argsort()]
        self._starts = np.cumsum(np.bincount(places + 1, minlength=len(weights) + 1))
        self.cells_a_row = len(binned) + weights[places].sum() / sample.size
        self._lay_out()
        self._passing = LRUCache[Selector, np.ndarray](_CACHED_BYTES // len(weights) + 16)

    def _lay_out(self) -> None:
        """Each column has an equal share of the error rate, which its features divide."""
        parts = Counter({own.feature.name: own.feature.column for own in self.variables}.values())
        self._own_prices = [math.log(len(parts) * parts[own.feature.column]) for own in self.variables]
        self._offsets = np.cumsum([0, *(own.n_values + 2 for own in self.variables)])
        options = [(at, *option) for at, own in enumerate(self.variables) for option in own.options]
        owners, firsts, lasts, shares = np.array(options).reshape(-1, 4).T
        self.owners = owners.astype(np.int64)
        self._firsts, self._lasts = (
            own.astype(np.int64) + self._offsets[self.owners] for own in (firsts, lasts)
        )
        self.prices = np.array(self._own_prices)[self.owners] - np.log(shares)
        unordered = [
            range(start + 1, start + 1 + own.n_values)
            for own, start in zip(self.variables, self._offsets.tolist(), strict=False)
            if isinstance(own, Nominal)
        ]
        self._unordered = np.array([at for bins in unordered for at in bins], np.int64)
        self._unordered_owners = np.repeat(np.arange(len(unordered)), [*map(len, unordered)])

    def count(self, rows: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For every option, the sums of `values` (weight, score, expected score) over these rows; and the
        order of the bins, which `selector` needs."""
        sums, rows = np.zeros((self._offsets[-1], 3)), np.flatnonzero(rows)
        _add_to_bins(self._by_row, self._starts, self._terms, self._offsets, rows, values, sums)
        if len(absent := self._offsets[self.n_binned : -1]):
            sums[absent] = values[rows].sum(axis=0) - sums[absent + 1]
        order, (sizes, scores, expected) = np.arange(len(sums)), sums[self._unordered].T
        lift = np.round((scores - expected) / (sizes + _PRIOR_ROWS), 9)
        order[self._unordered] = self._unordered[np.lexsort((-lift, self._unordered_owners))]
        running = np.zeros((3, len(sums) + 1))
        np.cumsum(sums[order].T, axis=1, out=running[:, 1:])
        return running.take(self._lasts, axis=1) - running.take(self._firsts, axis=1), order

    def selector(self, option: int, order: np.ndarray) -> Selector:
        variable = int(self.owners[option])
        bins = order[self._firsts[option] : self._lasts[option]] - self._offsets[variable]
        return Selector(variable, sum(1 << at for at in bins.tolist()))

    def passes(self, selector: Selector) -> np.ndarray:
        if selector not in self._passing:
            self._passing[selector] = self._test(selector)
        return self._passing[selector]

    def _test(self, selector: Selector) -> np.ndarray:
        if selector.variable >= self.n_binned:
            passing = np.zeros(len(self.sample.weights), bool)
            passing[self._holders[selector.variable - self.n_binned]] = True
            return ~passing if selector.bins == 1 else passing
        flags = np.unpackbits(
            np.frombuffer(selector.bins.to_bytes(32, "little"), np.uint8), bitorder="little"
        )
        return flags.view(bool).take(self._by_column[selector.variable])

    def rows(self, pattern: Iterable[Selector]) -> np.ndarray:
        matched = self.sample.everything
        for selector in pattern:
            matched = matched & self.passes(selector)
        return matched

    def item(self, selector: Selector) -> Item:
        return self.variables[selector.variable].item(selector.bins)

    def price(self, selector: Selector) -> float:
        return self._own_prices[selector.variable] + self.variables[selector.variable].price(selector.bins)

    def whole_price(self, pattern: Pattern) -> float:
        """The shares of all patterns sum to 1 at most, so their tests are a weighted Bonferroni's."""
        share = math.factorial(len(pattern)) * _LENGTH_SHARES[len(pattern) - 1]
        return sum(map(self.price, pattern)) - math.log(share)

    def joined(self, selectors: Iterable[Selector]) -> Pattern:
        """In order, with one set for a category and no bound that a tighter one makes idle."""
        kept: list[Selector] = []
        for new in sorted(set(selectors), key=lambda own: own.bins.bit_count()):
            rivals = [own for own in kept if own.variable == new.variable]
            if rivals and not self.variables[new.variable].is_ordered:
                kept[kept.index(rivals[0])] = Selector(new.variable, new.bins & rivals[0].bins)
            elif all(own.bins & ~new.bins for own in rivals):
                kept.append(new)
        return tuple(sorted(kept))


def _terms(
    sample: Sample, feature: Feature, items: Sequence[Item], min_rows: int, outcomes: Sequence[np.ndarray]
) -> Iterator[tuple[Term, np.ndarray]]:
    """Each with its rows. No share depends on the outcomes, even where they choose the term.

    Motifs are too many to list, so the commonest have half of the error rate and all possible ones the rest.
    A motif may mark the other class, so its absence is tried too.
    """

    def frequent(items: Sequence[Item]) -> dict[Item, np.ndarray]:
        blocks = feature.masks(items, sample.reader.frame[feature.column])
        holders = (np.flatnonzero(mask).astype(np.int32) for block in blocks for mask in block)
        pairs = zip(items, holders, strict=True)
        return {item: rows for item, rows in pairs if sample.weights[rows].sum() >= min_rows}

    found, is_motif = frequent(items), isinstance(feature, Sequential)
    found = _longest_runs(found) if is_motif else found
    shares = {item: 1 / len(found) for item in found}
    if isinstance(feature, Sequential) and found and outcomes:
        kept = np.flatnonzero(sample.weights)
        values, weights = feature.read(sample.reader.frame[feature.column].take(kept)), sample.weights[kept]
        labels = crossed(*(quantile_groups(own[kept], weights, 2) for own in outcomes))
        telling = feature.telling_items(values, labels.astype(np.int64), weights)
        found |= frequent([item for item in telling if item not in shares])
        shares = {item: share / 2 for item, share in (telling | shares).items()}
    for item, rows in found.items():
        yield Term(feature, 1, False, item, shares[item], is_motif and item.test == "has"), rows


def _longest_runs(found: dict[Item, np.ndarray]) -> dict[Item, np.ndarray]:
    """Where runs of letters hold the same rows, as GATTAC and GATTACA may, the longest says most."""
    runs = sorted(
        (item for item in found if re.fullmatch("[A-Z]+", str(item.value))), key=lambda item: len(item.name)
    )
    longest = {hash(found[item].tobytes()): item for item in runs}
    idle = set(runs) - set(longest.values())
    return {item: rows for item, rows in found.items() if item not in idle}


def without(pattern: Pattern, selector: Selector) -> Pattern:
    return tuple(other for other in pattern if other != selector)


def variables_of(pattern: Pattern) -> frozenset[int]:
    return frozenset(own.variable for own in pattern)


@lean_kernel
def _add_to_bins(
    codes: np.ndarray,
    starts: np.ndarray,
    terms: np.ndarray,
    offsets: np.ndarray,
    rows: np.ndarray,
    values: np.ndarray,
    sums: np.ndarray,
) -> None:
    n_binned = codes.shape[1]
    for row in rows:
        weight, score, expected = values[row, 0], values[row, 1], values[row, 2]
        for at in range(n_binned + starts[row + 1] - starts[row]):
            if at < n_binned:
                place = offsets[at] + codes[row, at]
            else:
                place = offsets[n_binned + terms[starts[row] + at - n_binned]] + 1
            sums[place, 0] += weight
            sums[place, 1] += score
            sums[place, 2] += expected
