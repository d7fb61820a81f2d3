"""C4.5's choice of test: the best gain ratio among the tests with at least average gain."""

import math
from typing import Protocol

import numpy as np

from fpc_core.items.cuts import cut_between
from fpc_core.learners.training import Rows
from fpc_core.patterns.bitsets import NO_ITEM, ItemBits
from fpc_core.patterns.measures import information_gain
from fpc_core.runtime.kernel import inlined, kernel

Test = tuple[int, float | None, int]  # The column, its cut if numeric, and the number of branches.


class Splitter(Protocol):
    def best(self, rows: np.ndarray, weights: np.ndarray) -> Test | None: ...

    def values(self, column: int, rows: np.ndarray) -> np.ndarray: ...


def _best_ratio(gains: np.ndarray, spreads: np.ndarray, averaged: np.ndarray) -> int | None:
    """A gain of NaN marks a test that is not allowed."""
    allowed = ~np.isnan(gains)
    if not allowed.any():
        return None
    average = gains[allowed & averaged if (allowed & averaged).any() else allowed].mean()
    ratios = np.where(gains >= average - 1e-3, gains / np.maximum(spreads, 1e-12), 0).round(10)
    return int(ratios.argmax()) if ratios.max() > 1e-6 else None


class PatternSplitter:
    """Tests are patterns, counted on bitsets, so there is no matrix of rows by patterns."""

    def __init__(self, table: ItemBits, itemsets: np.ndarray, min_rows: int) -> None:
        self.table, self.itemsets, self.min_rows = table, itemsets, min_rows

    def best(self, rows: np.ndarray, weights: np.ndarray) -> Test | None:
        # Deep in a large table, a node's rows fit in far fewer words than the table's.
        if 8 * len(rows) < self.table.n_rows and len(self.itemsets) > len(self.table.bits):
            table = self.table.take(rows)
            within = table.all_rows
        else:
            table, mask = self.table, np.zeros(self.table.n_rows, bool)
            mask[rows] = True
            within = table.pack_rows(mask)
        counts = table.count(self.itemsets, within)
        matched, sizes = counts.sum(axis=1), table.count(np.array([[NO_ITEM]]), within)[0]
        allowed = np.flatnonzero(np.minimum(matched, sizes.sum() - matched) >= self.min_rows)
        share = matched[allowed] / sizes.sum()
        spreads = -share * np.log2(share) - (1 - share) * np.log2(1 - share)
        best = _best_ratio(information_gain(counts[allowed], sizes), spreads, np.ones(len(allowed), bool))
        return None if best is None else (int(allowed[best]), None, 2)

    def values(self, column: int, rows: np.ndarray) -> np.ndarray:
        places = self.table.positions[rows]
        return self.table.cover(self.itemsets[[column]])[0].view(np.uint8)[places >> 3] >> (places & 7) & 1


class ColumnSplitter:
    """Tests are a cut on a number, or a branch for each category. Columns are numbered as in `Tree`."""

    def __init__(self, table: Rows, known: ItemBits, min_rows: int) -> None:
        labels = known.labels
        features, n_items = table.vocabulary.features, len(table.vocabulary.items)
        self.columns = np.zeros((len(features) + n_items, len(labels)))
        for at, feature in enumerate(features):
            if feature.is_numeric:
                self.columns[at] = feature.as_numbers(table.frame[feature.column])[:, 0]
            elif feature.is_single_valued:
                self.columns[at] = table.values(at)
        self.columns[len(features) :] = table.table.unpack(table.table.bits)
        self.arities = np.array([len(feature.branches()) for feature in features] + [2] * n_items)
        self.is_number = np.array([feature.is_numeric for feature in features] + [False] * n_items)
        self.is_flag = np.array([np.isin(column[~np.isnan(column)], (0, 1)).all() for column in self.columns])
        # A category with a value for nearly every row has a gain that would swamp the average.
        self.averaged = self.arities < 0.3 * known.total
        self.labels, self.n_classes, self.min_rows = labels, len(known.class_counts), min_rows

    def best(self, rows: np.ndarray, weights: np.ndarray) -> Test | None:
        arities = np.where(self.is_number, 2 * self.is_flag, np.maximum(self.arities, 1))
        values = self.columns[:, rows]
        order = np.zeros(values.shape, np.int64)
        order[arities == 0] = np.argsort(values[arities == 0], axis=1)
        found = _rate_columns(
            values, order, arities, self.labels[rows], weights, self.n_classes, self.min_rows
        )
        best = _best_ratio(found[:, 0], found[:, 1], self.averaged)
        if best is None:
            return None
        if not self.is_number[best]:
            return best, None, int(arities[best])
        return best, 0.5 if self.is_flag[best] else cut_between(*found[best, 2:].tolist()), 2

    def values(self, column: int, rows: np.ndarray) -> np.ndarray:
        return self.columns[column, rows]


@inlined
def _xlogx(weight: float) -> float:
    return weight * math.log2(weight) if weight > 1e-9 else 0.0


@inlined
def _disorder(counts: np.ndarray) -> float:
    """Entropy times weight."""
    total, terms = 0.0, 0.0
    for count in counts:
        total += count
        terms += _xlogx(count)
    return _xlogx(total) - terms


@kernel
def _rate_columns(
    values: np.ndarray,
    order: np.ndarray,
    arities: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    n_classes: int,
    min_rows: int,
) -> np.ndarray:
    """For each column: gain, split information, and for a number (arity 0) the values beside its cut."""
    found, total = np.full((len(values), 4), np.nan), weights.sum()
    for column in range(len(values)):
        counts, known = np.zeros((max(arities[column], 2), n_classes)), np.zeros(n_classes)
        for row, value in enumerate(values[column]):
            if (value >= 0) if arities[column] else not np.isnan(value):
                known[labels[row]] += weights[row]
                counts[int(value) if arities[column] else 1, labels[row]] += weights[row]
        present, out = known.sum(), found[column]
        if not arities[column]:
            least = min(max(0.1 * present / n_classes, min_rows), max(25, min_rows))
            left, disorder, tried = _scan(values[column], order[column], labels, weights, counts, least, out)
            gain = (_disorder(known) - disorder - math.log2(max(tried, 1))) / total
            if tried and gain > 1e-9:
                out[0] = gain
                out[1] = (
                    _xlogx(total) - _xlogx(left) - _xlogx(present - left) - _xlogx(total - present)
                ) / total
            continue
        disorder, spread, large = _disorder(known), _xlogx(total) - _xlogx(total - present), 0
        for branch in counts:
            disorder -= _disorder(branch)
            spread -= _xlogx(branch.sum())
            large += branch.sum() >= min_rows - 1e-6
        if large >= 2:
            out[0], out[1] = disorder / total, spread / total
    return found


@inlined
def _scan(
    values: np.ndarray,
    order: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    counts: np.ndarray,
    least: float,
    out: np.ndarray,
) -> tuple[float, float, int]:
    """Move rows from `counts[1]` to `counts[0]`. Gives the best left weight and disorder, and the tries."""
    left, right, best_left, best, tried = 0.0, 0.0, 0.0, np.inf, 0
    for count in counts[1]:
        right += count
    for at in range(len(order) - 1):
        row, following = order[at], values[order[at + 1]]
        counts[0, labels[row]] += weights[row]
        counts[1, labels[row]] -= weights[row]
        left, right = left + weights[row], right - weights[row]
        if values[row] < following and min(left, right) >= least - 1e-6:
            tried += 1
            disorder = _disorder(counts[0]) + _disorder(counts[1])
            if disorder < best - 1e-9:
                best_left, best, out[2], out[3] = left, disorder, values[row], following
    return best_left, best, tried
