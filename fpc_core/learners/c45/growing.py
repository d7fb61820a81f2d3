"""Quinlan's C4.5: growing a tree, and pruning it with subtree raising."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fpc_core.learners.c45.splits import PatternSplitter, Splitter
from fpc_core.learners.c45.tree import NO_BRANCH, Node, Tree, branches, divide
from fpc_core.learners.pessimistic_error import estimated_errors
from fpc_core.patterns.bitsets import ItemBits
from fpc_core.runtime.cancel import checkpoint

CONFIDENCE, MIN_ROWS = 0.25, 2
# Growing and pruning recurse, and Python's stack is finite.
_MAX_DEPTH = 200


def pattern_tree(table: ItemBits, itemsets: np.ndarray, class_weights: np.ndarray) -> Tree:
    """A tree whose tests are these patterns. Class weights decide what its leaves say."""
    splitter = PatternSplitter(table, itemsets, MIN_ROWS)
    root = C45(splitter, table, class_weights, CONFIDENCE, MIN_ROWS).learn()
    tests = [node for node in root.walk() if node.children]
    used, places = np.unique(np.array([node.column for node in tests], np.int64), return_inverse=True)
    for node, place in zip(tests, places.tolist(), strict=True):
        node.column = place
    return Tree(root, itemsets[used])


@dataclass(frozen=True)
class C45:
    splitter: Splitter
    table: ItemBits  # For its labels and weights.
    class_weights: np.ndarray
    confidence: float | None
    min_rows: int

    def learn(self) -> Node:
        rows, weights = np.arange(self.table.n_rows), self.class_weights[self.table.labels]
        if self.table.weights is not None:
            weights = weights * self.table.weights
        root = self._grow(rows, weights, 0)[0]
        if self.confidence is not None:
            self._prune(root, rows, weights)
        return root

    def _counts(self, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return np.bincount(self.table.labels[rows], weights, len(self.class_weights)).astype(float)

    def _divide(
        self, node: Node, rows: np.ndarray, weights: np.ndarray
    ) -> Iterator[tuple[Node, np.ndarray, np.ndarray]]:
        taken = branches(self.splitter.values(node.column, rows), node.cut)
        known = taken != NO_BRANCH
        sizes = np.bincount(taken[known], weights[known], len(node.children))
        parts = divide(taken, rows, weights, sizes if sizes.any() else sizes + 1)
        return ((child, *part) for child, part in zip(list(node.children), parts, strict=True))

    def _grow(self, rows: np.ndarray, weights: np.ndarray, depth: int) -> tuple[Node, float]:
        """A subtree and its training errors. One that does no better than a leaf becomes a leaf."""
        checkpoint()
        counts = self._counts(rows, weights)
        errors = counts.sum() - counts.max()
        size = len(rows) if self.table.weights is None else self.table.weights[rows].sum()
        can_split = errors > 1e-6 and size >= 2 * self.min_rows and depth < _MAX_DEPTH
        test = self.splitter.best(rows, weights) if can_split else None
        if test is None:
            return Node(counts), errors
        node, below = Node(counts, test[0], test[1], [Node(counts)] * test[2]), 0.0
        for branch, (_, going, shares) in enumerate(self._divide(node, rows, weights)):
            node.children[branch], wrong = self._grow(going, shares, depth + 1)
            below += wrong
        return (node, below) if below < errors - 1e-3 else (Node(counts), errors)

    def _as_leaf(self, counts: np.ndarray) -> float:
        size = counts.sum()
        return (
            float(estimated_errors(size, size - counts.max(), self.confidence or CONFIDENCE)) if size else 0.0
        )

    def _prune(self, node: Node, rows: np.ndarray, weights: np.ndarray) -> float:
        """Prune for these rows, and return the errors estimated for what is left."""
        checkpoint()
        node.counts = self._counts(rows, weights)
        as_leaf = self._as_leaf(node.counts)
        if not node.children:
            return as_leaf
        as_tree = sum([self._prune(*part) for part in self._divide(node, rows, weights)])
        largest = max(node.children, key=lambda child: child.counts.sum())
        as_branch = self._if_given(largest, rows, weights)
        # A tenth of an error is C4.5's allowance for the simpler tree.
        if as_leaf <= min(as_tree, as_branch) + 0.1:
            node.children = []
            return as_leaf
        if as_branch <= as_tree + 0.1:
            node.column, node.cut, node.children = largest.column, largest.cut, largest.children
            return self._prune(node, rows, weights)
        return as_tree

    def _if_given(self, node: Node, rows: np.ndarray, weights: np.ndarray) -> float:
        """The errors estimated for a subtree, were it raised to take all these rows."""
        if not node.children or not len(rows):
            return self._as_leaf(self._counts(rows, weights))
        return sum([self._if_given(*part) for part in self._divide(node, rows, weights)])
