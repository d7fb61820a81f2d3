"""A fitted decision tree: predicting with it, explaining by it and reading it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from fpc_core.items.item import Item
from fpc_core.items.vocabulary import Vocabulary
from fpc_core.learners.head import Head, Program, Shape, are_ids, renumbered
from fpc_core.learners.smoothing import Forecast, Smoothing, base_rates
from fpc_core.learners.training import Rows, Training
from fpc_core.patterns.bitsets import NO_ITEM
from fpc_core.patterns.pattern_set import words
from fpc_core.runtime.cancel import checkpoint
from fpc_core.runtime.lazy import cached_property

NO_BRANCH = -1


@dataclass(eq=False)
class Node:
    """A test on `column` has two branches at `cut`, or else one for each code. A leaf has no children."""

    counts: np.ndarray
    column: int = 0
    cut: float | None = None
    children: list["Node"] = field(default_factory=list)

    def walk(self) -> Iterator["Node"]:
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += reversed(node.children)


def branches(values: np.ndarray, cut: float | None) -> np.ndarray:
    """Each row's branch. Missing and unseen values have none."""
    if cut is None:
        return np.maximum(values.astype(np.int64), NO_BRANCH)
    return np.where(np.isnan(values), NO_BRANCH, values > cut)


def divide(
    taken: np.ndarray, rows: np.ndarray, weights: np.ndarray, sizes: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Rows and weights by branch. A row with no branch goes down all, in proportion to their `sizes`."""
    lost = taken == NO_BRANCH
    for branch, share in enumerate(sizes / sizes.sum()):
        going = (taken == branch) | (lost & (share > 0))
        yield rows[going], weights[going] * np.where(lost[going], share, 1)


@dataclass(frozen=True, eq=False)
class Tree(Head):
    """Columns are patterns if there are `itemsets`, and otherwise the table's own features.

    After the features come the vocabulary's items, which stand in for columns that hold several values.
    With no `smoothing`, probabilities are the bare shares in a leaf.
    """

    root: Node
    itemsets: np.ndarray | None = None
    smoothing: Smoothing | None = None

    @property
    def shape(self) -> Shape:
        return "tree"

    @property
    def explains_by(self) -> str:
        return "line"

    @property
    def size(self) -> int:
        return sum(not node.children for node in self.root.walk())

    @cached_property
    def chances(self) -> dict[Node, np.ndarray]:
        """The probabilities at each node."""
        return dict(zip(self._places, self._chances(self.smoothing), strict=True))

    def probabilities(self, rows: Rows) -> np.ndarray:
        return self.forecast(rows)(self.smoothing)

    def forecast(self, rows: Rows | Training) -> Forecast:
        reached = [
            (weights, which, np.full(len(which), self._places[self._end_of(path)]))
            for _, which, weights, path in self.leaves(rows)
        ]
        weights, which, nodes = map(np.concatenate, zip(*reached, strict=True))
        shares = csr_array((weights, (which, nodes)), (len(rows), len(self._places)))

        def under(smoothing: Smoothing | None) -> np.ndarray:
            totals = shares @ self._chances(smoothing)
            return totals / totals.sum(axis=1, keepdims=True)

        return under

    def odds(self, program: Program) -> list[str]:
        """A leaf's weight is 1 or 0, unless a missing or unseen value shares the row out among branches."""
        vocabulary, tests = program.vocabulary, {}
        for node in self._inner_nodes:
            if (itemset := self.pattern_of(vocabulary, node)) is not None:
                tests[node.column, node.cut] = [program.matches(itemset)]
            else:
                items = self.branch_items(vocabulary, node) or []
                tests[node.column, node.cut] = [program.passes(node.column, item) for item in items]
        taken = dict(
            zip(tests, program.step("branch", [*map(program.first_passed, tests.values())]), strict=True)
        )
        paths = {self.root: list[str]()}
        for node in self._inner_nodes:
            sizes, path = np.array([child.counts.sum() for child in node.children]), paths.pop(node)
            is_pattern = self.pattern_of(vocabulary, node) is not None
            shares = np.eye(2)[::-1] if is_pattern else np.c_[np.eye(len(sizes)), sizes / sizes.sum()]
            for child, own in zip(node.children, shares, strict=True):
                paths[child] = [*path, program.lookup(taken[node.column, node.cut], own)]
        weights = program.step("leaf", [" * ".join(path) or "1" for path in paths.values()])
        return [program.dot(weights, own) for own in np.array([self.chances[leaf] for leaf in paths]).T]

    @property
    def _inner_nodes(self) -> list[Node]:
        return [node for node in self.root.walk() if node.children]

    @property
    def _columns(self) -> np.ndarray:
        return np.array([node.column for node in self._inner_nodes], np.int64)

    def _end_of(self, path: list[tuple[Node, int]]) -> Node:
        return path[-1][0].children[path[-1][1]] if path else self.root

    @cached_property
    def _places(self) -> dict[Node, int]:
        return {node: at for at, node in enumerate(self.root.walk())}

    @cached_property
    def _levels(self) -> tuple[np.ndarray, list[np.ndarray]]:
        """Each node's counts; and for each depth, its nodes and their parents."""
        levels, parents = [], [self.root]
        while pairs := [(child, parent) for parent in parents for child in parent.children]:
            levels.append(
                np.array([(self._places[child], self._places[parent]) for child, parent in pairs]).T
            )
            parents = [child for child, _ in pairs]
        return np.array([node.counts for node in self._places], float), levels

    def _chances(self, smoothing: Smoothing | None) -> np.ndarray:
        counts, levels = self._levels
        own, base = counts.copy(), base_rates(counts[0])
        shares = np.tile(base, (len(counts), 1))
        for nodes, parents in levels:
            own[nodes] = np.where(counts[nodes].any(axis=1, keepdims=True), counts[nodes], own[parents])
            if smoothing:
                shares[nodes] = smoothing.shrunk(counts[nodes], shares[parents])
        if smoothing:
            return smoothing.tempered(shares, base, own.argmax(axis=1))
        return own / own.sum(axis=1, keepdims=True)

    def reasons(self, rows: Rows, predicted: np.ndarray, top: int | None) -> pd.DataFrame:
        """The path to each row's leaf; the heaviest, where a missing value sent the row down several."""
        texts, heaviest = np.empty(len(rows), object), np.full(len(rows), -1.0)
        for counts, which, weights, path in self.leaves(rows):
            shares = weights * counts[predicted[which]] / counts.sum()
            better = shares > heaviest[which]
            which, weights = which[better], weights[better]
            heaviest[which] = shares[better]
            steps = " → ".join(self._test(rows.vocabulary, *step) for step in path) or "no test helps"
            by_class = np.array([f"{steps} ({n:.0f} of {counts.sum():.0f} rows)" for n in counts], object)
            texts[which] = by_class[predicted[which]]
            texts[which[weights < 1]] += ", the likeliest path past a missing or unseen value"
        return pd.DataFrame({"row": np.arange(len(rows)), "reason": texts, "contribution": np.nan})

    def vague_rows(self, rows: Rows, predicted: np.ndarray) -> np.ndarray:
        return np.arange(0 if self.itemsets is None else len(rows))

    def attribute(self, rows: Rows, used: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each test on the row's path has the change in probability from its node to the next."""
        average, n_features = self.chances[self.root], len(rows.vocabulary.features)
        place_of_column = np.concatenate([np.searchsorted(used, np.arange(n_features)), places])
        amounts = np.zeros((len(used), len(average), len(rows)))
        for _, which, weights, path in self.leaves(rows):
            checkpoint()
            for node, branch in path:
                change = (self.chances[node.children[branch]] - self.chances[node])[:, None] * weights
                if self.itemsets is None:
                    amounts[place_of_column[node.column]][:, which] += change
                    continue
                items = self.itemsets[node.column][self.itemsets[node.column] != NO_ITEM]
                answerable = rows.table.unpack(rows.table.bits[items])[:, which] == branch
                for item, part in zip(items, answerable / answerable.sum(axis=0), strict=True):
                    amounts[places[item]][:, which] += change * part
        return amounts, average

    def to_frame(self, vocabulary: Vocabulary, classes: np.ndarray, focus: int | None = None) -> pd.DataFrame:
        """One row a node, each after its parent."""
        records: list[tuple[object, ...]] = []
        pending = [(self.root, self.root.counts, -1, 0, "all rows")]
        while pending:
            node, inherited, parent, depth, test = pending.pop()
            counts = node.counts if node.counts.any() else inherited
            label = classes[counts.argmax()]
            pending += [
                (child, counts, len(records), depth + 1, self._test(vocabulary, node, branch))
                for branch, child in reversed(list(enumerate(node.children)))
            ]
            records.append(
                (parent, depth, test, not node.children, label, node.counts.sum(), node.counts.max())
            )
        return pd.DataFrame(records, columns=["parent", "depth", "test", "leaf", "class", "rows", "right"])

    def leaves(
        self, rows: Rows | Training
    ) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray, list[tuple[Node, int]]]]:
        """For each leaf that rows reach: its counts, those rows, the share of each, and the path."""
        columns: dict[int, np.ndarray] = {}
        path: list[tuple[Node, int]] = []
        pending = [(self.root, self.root.counts, np.arange(len(rows)), np.ones(len(rows)), path)]
        while pending:
            node, inherited, which, weights, path = pending.pop()
            if not node.children:
                yield node.counts if node.counts.any() else inherited, which, weights, path
                continue
            if node.column not in columns:
                columns[node.column] = self._values(rows, node.column)
            taken = branches(columns[node.column][which], node.cut)
            sizes = np.array([child.counts.sum() for child in node.children])
            for branch, (going, shares) in enumerate(divide(taken, which, weights, sizes)):
                if len(going):
                    pending.append(
                        (node.children[branch], node.counts, going, shares, [*path, (node, branch)])
                    )

    def used_features(self, vocabulary: Vocabulary) -> np.ndarray:
        columns = self._columns
        if self.itemsets is None:
            return np.unique(np.append(np.arange(len(vocabulary.features)), vocabulary.owners)[columns])
        return vocabulary.features_of(self.itemsets[columns])

    def telling_items(self, vocabulary: Vocabulary, label: int) -> np.ndarray:
        if self.itemsets is not None:
            tested = self.itemsets[self._columns]
            return tested[tested != NO_ITEM]
        ids = self._columns - len(vocabulary.features)
        return ids[ids >= 0]

    def restricted(self, features: np.ndarray, items: np.ndarray) -> Self:
        kept = np.append(features, items)
        if self.itemsets is not None:
            kept = np.isin(np.arange(len(self.itemsets)), self._columns)
        places = np.cumsum(kept) - 1

        def moved(node: Node) -> Node:
            column = int(places[node.column]) if node.children else 0
            return replace(node, column=column, children=[*map(moved, node.children)])

        itemsets = None if self.itemsets is None else renumbered(self.itemsets[kept], items)
        return replace(self, root=moved(self.root), itemsets=itemsets)

    def is_sound(self, vocabulary: Vocabulary, n_classes: int) -> bool:
        if any(node.counts.shape != (n_classes,) for node in self.root.walk()):
            return False
        if self.itemsets is None:
            return are_ids(self._columns, vocabulary.features + vocabulary.items)
        return super().is_sound(vocabulary, n_classes) and are_ids(self._columns, range(len(self.itemsets)))

    def _values(self, rows: Rows | Training, column: int) -> np.ndarray:
        if self.itemsets is not None:
            return rows.table.unpack(rows.table.cover(self.itemsets[[column]]))[0]
        item = column - len(rows.vocabulary.features)
        return rows.values(column) if item < 0 else rows.table.unpack(rows.table.bits[item])

    def branch_items(self, vocabulary: Vocabulary, node: Node) -> list[Item] | None:
        """The item of each branch. None where the node tests a pattern, which branch 1 matches."""
        if self.pattern_of(vocabulary, node) is not None:
            return None
        feature = vocabulary.features[node.column]
        if node.cut is None:
            return feature.branches()
        return [feature.item("range", high=node.cut), feature.item("range", low=node.cut)]

    def pattern_of(self, vocabulary: Vocabulary, node: Node) -> np.ndarray | None:
        if self.itemsets is not None:
            return self.itemsets[node.column]
        item = node.column - len(vocabulary.features)
        return None if item < 0 else np.array([item])

    def _test(self, vocabulary: Vocabulary, node: Node, branch: int) -> str:
        if (itemset := self.pattern_of(vocabulary, node)) is not None:
            pattern = words(vocabulary.items, itemset)
            return pattern if branch else f"not ({pattern})"
        return str((self.branch_items(vocabulary, node) or [])[branch])
