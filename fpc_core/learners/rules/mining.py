"""Class rules on their training table, and the ways to prune them."""

from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np

from fpc_core.learners.c45.growing import CONFIDENCE
from fpc_core.learners.pessimistic_error import estimated_errors
from fpc_core.learners.rules.foil import foil_rules
from fpc_core.learners.rules.rule_list import RuleList
from fpc_core.patterns.bitsets import NO_ITEM, ItemBits, count_common, cover_into, first_covering
from fpc_core.patterns.pattern_set import Patterns
from fpc_core.patterns.threshold import Threshold
from fpc_core.runtime.cancel import checkpoint
from fpc_core.runtime.kernel import kernel

_CHI_SQUARED_AT_5_PERCENT = 3.841
_BEST_VOTERS = 5


@dataclass(frozen=True, eq=False)
class Rules:
    """Best first. Each pruning step returns those that it keeps."""

    table: ItemBits
    itemsets: np.ndarray
    labels: np.ndarray
    counts: np.ndarray

    @classmethod
    def of(cls, patterns: Patterns, threshold: Threshold, min_confidence: float) -> "Rules":
        """By confidence, then support, then shortness. Support counts the rows that a rule gets right."""
        counts = patterns.counts
        confidence = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-300)
        frequent = counts >= np.minimum(threshold.class_needs, threshold.table_need)
        at, labels = np.nonzero(frequent & (confidence >= min_confidence))
        itemsets = patterns.itemsets[at]
        keys = (*itemsets.T[::-1], patterns.length[at], -counts[at, labels], -confidence[at, labels])
        return cls(patterns.table, itemsets, labels, counts[at]).take(np.lexsort(keys))

    @classmethod
    def grown(cls, table: ItemBits, max_length: int | None) -> "Rules":
        """By Laplace accuracy."""
        itemsets, labels = foil_rules(table, max_length)
        rules = cls(table, itemsets, labels, table.count(itemsets))
        return rules.take(np.argsort(-rules.laplace_accuracy, kind="stable"))

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, which: np.ndarray | slice) -> Self:
        return type(self)(self.table, self.itemsets[which], self.labels[which], self.counts[which])

    @property
    def right(self) -> np.ndarray:
        return self.counts[np.arange(len(self)), self.labels]

    @property
    def laplace_accuracy(self) -> np.ndarray:
        return (self.right + 1) / (self.counts.sum(axis=1) + np.count_nonzero(self.table.class_counts))

    def chi_squared(self, right: np.ndarray) -> np.ndarray:
        """Of each pattern against its class, if it got so many rows right. Below zero if they are too few."""
        total = float(self.table.total)
        matched, size = (
            self.counts.sum(axis=1, dtype=float),
            self.table.class_counts[self.labels].astype(float),
        )
        excess, spread = right - matched * size / total, matched * (total - matched) * size * (total - size)
        return excess * np.abs(excess) * total**3 / np.where(spread > 0, spread, np.inf)

    def by_pessimistic_error(self) -> Self:
        """Drop a rule when the rule with one item fewer has a lower estimated error."""
        own, kept = self._error_rate(self.counts), np.ones(len(self), bool)
        for at in range(self.itemsets.shape[1]):
            checkpoint()
            shorter = self._error_rate(self.table.count(np.delete(self.itemsets, at, axis=1)))
            kept &= (self.itemsets[:, at] == NO_ITEM) | (shorter >= own)
        return self.take(kept)

    def by_generality(self) -> Self:
        """Drop a rule when some of its items make a rule that is as confident, and so ranks higher."""
        rules, width = self, self.itemsets.shape[1]
        for places in (own for size in range(width - 1, 0, -1) for own in combinations(range(width), size)):
            checkpoint()
            part = rules.itemsets[:, places]
            is_proper = (part[:, -1] != NO_ITEM) & (rules.itemsets[:, len(places)] != NO_ITEM)
            general = self.table.count(part)
            is_beaten = general.max(axis=1) / general.sum(axis=1) >= rules.right / rules.counts.sum(axis=1)
            rules = rules.take(~(is_proper & is_beaten))
        return rules

    def by_chi_squared(self) -> Self:
        return self.take(self.chi_squared(self.right) >= _CHI_SQUARED_AT_5_PERCENT)

    def by_coverage(self, times: int) -> Self:
        """Keep a rule if it gets a remaining row right. A row remains until so many kept rules match it."""
        table, remaining = self.table, np.tile(self.table.all_rows, (min(times, len(self) + 1), 1))
        return self.take(_covering(table.bits, remaining, table.starts, self.itemsets, self.labels))

    def by_final_cut(self, rule_cost: float) -> Self:
        """The shortest start of the list that, with its own default, has the fewest errors and rules."""
        reached = self._reached()
        right = np.append(0, np.cumsum(reached[np.arange(len(self)), self.labels] - rule_cost))
        left = np.cumsum(reached[::-1], axis=0)[::-1]
        return self.take(slice(int((right + left.max(axis=1)).round(9).argmax())))

    def to_list(self, voting: str) -> RuleList:
        """The default is the commonest class among the rows that no rule matches, or else among all."""
        reached, sizes, weights = self._reached(), self.table.class_counts, None
        if voting == "chi_squared":
            most = self.chi_squared(np.minimum(self.counts.sum(axis=1), sizes[self.labels]))
            weights = self.chi_squared(self.right).clip(0) ** 2 / np.where(most > 0, most, np.inf)
        elif voting == "best_five":
            weights = self.laplace_accuracy
        return RuleList(
            self.itemsets,
            self.labels,
            self.counts,
            default=reached[-1] if reached[-1].any() else sizes,
            class_counts=sizes,
            by_vote=voting != "first",
            reached=reached[:-1],
            weights=weights,
            best=_BEST_VOTERS * (voting == "best_five"),
        )

    def _reached(self) -> np.ndarray:
        """By class, the rows that each rule is the first to match, and last those that none matches."""
        table = self.table
        first = first_covering(table.bits, table.all_rows, self.itemsets)[table.positions]
        reached = np.zeros((len(self) + 1, len(table.class_counts)))
        np.add.at(reached, (first, table.labels), 1 if table.weights is None else table.weights)
        return reached.astype(table.class_counts.dtype)

    def _error_rate(self, counts: np.ndarray) -> np.ndarray:
        matched = counts.sum(axis=1)
        wrong = matched - counts[np.arange(len(self)), self.labels]
        return estimated_errors(matched, wrong, CONFIDENCE) / matched


@kernel
def _covering(
    bits: np.ndarray, remaining: np.ndarray, starts: np.ndarray, itemsets: np.ndarray, labels: np.ndarray
) -> np.ndarray:
    """`remaining[n]` are the rows that need more than `n` further rules."""
    kept, rows, last = np.zeros(len(labels), np.bool_), np.empty_like(remaining[0]), len(remaining) - 1
    for rule, label in enumerate(labels):
        cover_into(rows, bits, remaining[0], itemsets[rule])
        if count_common(rows, rows, starts[label], starts[label + 1]):
            kept[rule] = True
            for word in range(len(rows)):
                for need in range(last):
                    remaining[need, word] &= ~rows[word] | remaining[need + 1, word]
                remaining[last, word] &= ~rows[word]
    return kept
