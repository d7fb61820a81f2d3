"""From frequent patterns to a pruned list of class rules."""

from dataclasses import dataclass

import numpy as np

from fpc_core.learners.c45.growing import CONFIDENCE
from fpc_core.learners.pessimistic_error import estimated_errors
from fpc_core.learners.rules.rule_list import RuleList
from fpc_core.patterns.bitsets import NO_ITEM, ItemBits, count_common, cover_into, first_covering
from fpc_core.patterns.pattern_set import Patterns
from fpc_core.patterns.threshold import Threshold
from fpc_core.runtime.cancel import checkpoint
from fpc_core.runtime.kernel import kernel


@dataclass(frozen=True, eq=False)
class Rules:
    """Rules on their training table, best first. Each pruning step returns those it keeps."""

    table: ItemBits
    itemsets: np.ndarray
    labels: np.ndarray
    counts: np.ndarray

    @classmethod
    def of(cls, patterns: Patterns, min_support: float, min_confidence: float) -> "Rules":
        table, counts = patterns.table, patterns.counts
        confidence = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        frequent = counts >= Threshold(min_support, True, table.class_counts).class_needs
        at, labels = np.nonzero(frequent & (confidence >= min_confidence))
        itemsets = patterns.itemsets[at]
        keys = (*itemsets.T[::-1], patterns.length[at], -counts[at, labels], -confidence[at, labels])
        return cls(table, itemsets, labels, counts[at]).take(np.lexsort(keys))

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, which: np.ndarray | slice) -> "Rules":
        return Rules(self.table, self.itemsets[which], self.labels[which], self.counts[which])

    def by_pessimistic_error(self) -> "Rules":
        """Drop a rule when the rule with one item fewer has a lower estimated error."""
        own, kept = self._error_rate(self.counts), np.ones(len(self), bool)
        for at in range(self.itemsets.shape[1]):
            checkpoint()
            shorter = self._error_rate(self.table.count(np.delete(self.itemsets, at, axis=1)))
            kept &= (self.itemsets[:, at] == NO_ITEM) | (shorter >= own)
        return self.take(kept)

    def by_coverage(self) -> "Rules":
        """Keep a rule if it gets a remaining row right, and remove the rows that it matches."""
        table = self.table
        return self.take(
            _covering(table.bits, table.all_rows.copy(), table.starts, self.itemsets, self.labels)
        )

    def to_list(self, by_vote: bool) -> RuleList:
        """The default is the commonest class among the rows that no rule matches, or else among all."""
        table = self.table
        first = first_covering(table.bits, table.all_rows, self.itemsets)[table.positions]
        reached = np.zeros((len(self) + 1, len(table.class_counts)), np.int64)
        np.add.at(reached, (first, table.labels), 1)
        default = reached[-1] if reached[-1].any() else table.class_counts
        return RuleList(
            self.itemsets, self.labels, self.counts, default, table.class_counts, by_vote, reached[:-1]
        )

    def _error_rate(self, counts: np.ndarray) -> np.ndarray:
        matched = counts.sum(axis=1)
        return (
            estimated_errors(matched, matched - counts[np.arange(len(self)), self.labels], CONFIDENCE)
            / matched
        )


@kernel
def _covering(
    bits: np.ndarray, remaining: np.ndarray, starts: np.ndarray, itemsets: np.ndarray, labels: np.ndarray
) -> np.ndarray:
    kept, rows = np.zeros(len(labels), np.bool_), np.empty_like(remaining)
    for rule, label in enumerate(labels):
        cover_into(rows, bits, remaining, itemsets[rule])
        if count_common(rows, rows, starts[label], starts[label + 1]):
            kept[rule] = True
            for word in range(len(rows)):
                remaining[word] ^= rows[word]
    return kept
