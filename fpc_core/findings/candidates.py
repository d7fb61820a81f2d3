"""The searching rows, and the patterns in them whose every item raises the rate of one class."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from fpc_core.findings.evidence import excess, fisher_p, surprise, tally
from fpc_core.items.condition_parser import ItemReader
from fpc_core.items.item import Item
from fpc_core.patterns.bitsets import NO_ITEM, ItemBits, stack_itemsets
from fpc_core.runtime.cancel import checkpoint
from fpc_core.runtime.lazy import cached_property

Pattern = tuple[Item, ...]

MAX_LENGTH = 4
_SAFE_P = 1e-8  # An item with this much evidence all but surely passes again on as many new rows.
_KEPT_A_LENGTH = 5000


@dataclass(frozen=True, eq=False)
class Search:
    """`is_hit` marks the rows of the class. A pattern must use one of the `required` features, if any."""

    reader: ItemReader
    table: ItemBits
    label: int
    least_rows: int
    required: frozenset[str]
    tries: int
    level: float = 0.05  # The p-value at which an item counts as raising the rate.

    @property
    def items(self) -> tuple[Item, ...]:
        return self.reader.vocabulary.items

    @cached_property
    def is_hit(self) -> np.ndarray:
        return self.table.labels == self.label

    @property
    def item_cost(self) -> float:
        """What it takes to name one item, in nats: about what the luckiest useless item would win."""
        return math.log(max(len(self.items), 20)) + 1

    def tallies(
        self, itemsets: np.ndarray, within: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        counts = self.table.count(itemsets, None if within is None else self.table.pack_rows(within))
        return counts[:, self.label], counts.sum(axis=1)

    def gain(self, rows: np.ndarray, among: np.ndarray) -> float:
        """How far the rate of `rows` stands above that of the others, counting only the rows `among`."""
        return float(surprise(*np.array([*tally(rows & among, self.is_hit), *tally(among, self.is_hit)])))

    def strength(self, pattern: Pattern) -> float:
        return self.gain(self.reader.matches(pattern), self.reader.matches(()))

    def is_allowed(self, pattern: Pattern) -> bool:
        """Short enough, large enough, on the required column, and productive."""
        if not 0 < len(pattern) <= MAX_LENGTH:
            return False
        if self.required and self.required.isdisjoint(item.feature for item in pattern):
            return False
        is_large = np.count_nonzero(self.reader.matches(pattern)) >= self.least_rows
        return bool(is_large) and productive_p(pattern, self.reader, self.is_hit) <= self.level

    def fallbacks(self, pattern: Pattern) -> list[Pattern]:
        """The pattern, then without its weakest item, and so on while that item may fail to be confirmed."""
        own = tally(self.reader.matches(pattern), self.is_hit)
        parents = [without(pattern, item) for item in pattern]
        p_values = [fisher_p(own, tally(self.reader.matches(parent), self.is_hit)) for parent in parents]
        shorter = parents[int(np.argmax(p_values))]
        is_at_risk = max(p_values) > _SAFE_P and self.is_allowed(shorter)
        return [pattern, *(self.fallbacks(shorter) if is_at_risk else [])]

    def pattern(self, itemset: np.ndarray) -> Pattern:
        return tuple(self.items[at] for at in itemset if at != NO_ITEM)

    @cached_property
    def candidates(self) -> np.ndarray:
        """Productive patterns, grown an item at a time from as many of the shorter ones as `tries` allows."""
        singles = self.table.singles()
        level = singles[[not self.required or item.feature in self.required for item in self.items]]
        found = []
        least = ndtri(self.level) ** 2 / 2  # For the likelihood ratio, which screens many patterns at once.
        for length in range(1, MAX_LENGTH + 1):
            checkpoint()
            level, evidence = self._by_evidence(level)
            found.append(level[evidence >= least][:_KEPT_A_LENGTH])
            if length < MAX_LENGTH:
                level = _extended(level[: max(self.tries // len(singles), 10)], singles)
        return stack_itemsets(found)

    def _by_evidence(self, itemsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Those that are large enough, best first by their weakest item's share in the rate."""
        hits, rows = self.tallies(itemsets)
        useful = (rows >= self.least_rows) & (hits > 0)
        itemsets, hits, rows = itemsets[useful], hits[useful], rows[useful]
        evidence = excess(hits, rows, self.table.class_counts[self.label], np.array(self.table.n_rows))
        for place in range(itemsets.shape[1]):
            alive = np.flatnonzero(evidence)
            parents = itemsets[alive]
            parents[:, place] = NO_ITEM
            evidence[alive] = np.minimum(
                evidence[alive], excess(hits[alive], rows[alive], *self.tallies(parents))
            )
        order = np.argsort(-evidence, kind="stable")
        return itemsets[order], evidence[order]


def productive_p(pattern: Pattern, reader: ItemReader, is_hit: np.ndarray) -> float:
    """The largest p-value of the pattern against each one with an item fewer, and against all rows."""
    own = tally(reader.matches(pattern), is_hit)
    parents = {(), *(without(pattern, item) for item in pattern)}
    return max(fisher_p(own, tally(reader.matches(parent), is_hit)) for parent in parents)


def without(pattern: Pattern, item: Item) -> Pattern:
    return tuple(other for other in pattern if other != item)


def tightest(items: Iterable[Item]) -> Pattern:
    """Without the bounds that a tighter one on the same side makes idle."""
    items = list(dict.fromkeys(items))

    def is_idle(item: Item) -> bool:
        rivals = (other for other in items if other != item and other.feature == item.feature)
        return item.test == "range" and any(
            other.test == "range" and other.low >= item.low and other.high <= item.high for other in rivals
        )

    return tuple(item for item in items if not is_idle(item))


def _extended(itemsets: np.ndarray, singles: np.ndarray) -> np.ndarray:
    """Each itemset with each item that it lacks, once."""
    grown = np.hstack([np.repeat(itemsets, len(singles), axis=0), np.tile(singles, (len(itemsets), 1))])
    grown.sort(axis=1)
    grown = grown[(np.diff(grown, axis=1) > 0).all(axis=1)]
    grown = grown[np.lexsort(grown.T[::-1])]
    return grown[np.diff(grown, axis=0, prepend=NO_ITEM).any(axis=1)]
