"""From a draft to the card that is shown: whole points, ranges that do not overlap, and lines by column."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from fpc_core.items.condition_parser import ItemReader
from fpc_core.items.item import Item
from fpc_core.items.vocabulary import Vocabulary
from fpc_core.learners.card.drafts import MOST_CLASSES_ON_ONE_LIST
from fpc_core.learners.card.problem import Problem
from fpc_core.learners.card.round_cuts import Line
from fpc_core.learners.linear import Linear, Tally, weight_shift
from fpc_core.learners.logistic import log_chances
from fpc_core.patterns.bitsets import pad_itemsets

Points = dict[Line, np.ndarray]

_POINTS_TO_DOUBLE_THE_ODDS = (1, 2, 5, 10)
_FREE_LOSS = 0.001  # In nats a row.


def points_card(
    lines: list[Line], weights: np.ndarray, problem: Problem, reader: ItemReader, class_weights: np.ndarray
) -> tuple[Vocabulary, Linear]:
    """The card, with a vocabulary of just its own items. Class weights only move its base."""
    design = np.array([reader.matches(line) for line in [(), *lines]], float)
    if 1 < problem.width <= MOST_CLASSES_ON_ONE_LIST:
        # Only differences between classes count, so a middling class can have no points.
        weights = weights - np.sort(weights, axis=1)[:, (problem.width - 1) // 2, None]
    scale, whole, base = _rounded(weights, design, problem.targets)
    base = np.rint((base + weight_shift(class_weights)) / scale)
    points: Points = {}
    for own in np.eye(problem.width) if problem.width > MOST_CLASSES_ON_ONE_LIST else [1]:
        for line, worth in _in_ranges(dict(zip(lines, whole * own, strict=True)), reader).items():
            points[line] = points.get(line, 0) + worth
    return _laid_out(points, base, scale, reader, problem.weights)


def _rounded(
    weights: np.ndarray, design: np.ndarray, targets: np.ndarray
) -> tuple[float, np.ndarray, np.ndarray]:
    """The coarsest scale that costs nothing, the lines' points on it, and the base that then fits."""

    def loss(weights: np.ndarray) -> float:
        return -float(np.vdot(targets, log_chances(weights.T @ design)))

    allowed, rates = loss(weights) + _FREE_LOSS * targets.sum(), design[1:].mean(axis=1)
    for doubling in _POINTS_TO_DOUBLE_THE_ODDS:
        scale = math.log(2) / doubling
        whole = np.rint(weights[1:] / scale)
        base = weights[0] + rates @ (weights[1:] - scale * whole)
        if loss(scale * np.vstack([np.rint(base / scale), whole])) <= allowed:
            break
    return scale, whole, base


def _in_ranges(points: Points, reader: ItemReader) -> Points:
    """The same sums, with a column's overlapping lines as ranges of which a row is in one at most."""
    found: Points = {}
    by_column: dict[str, dict[Item, np.ndarray]] = {}
    for line, worth in points.items():
        if worth.any() and len(line) == 1 and line[0].test == "range":
            by_column.setdefault(line[0].feature, {})[line[0]] = worth
        elif worth.any():
            found[_joined(line, reader)] = worth
    for name, own in by_column.items():
        for low, high in pairwise(sorted({edge for item in own for edge in (item.low, item.high)})):
            worth = np.sum([own[item] for item in own if item.low <= low and high <= item.high], axis=0)
            if worth.any():
                found[(_worded(Item(name, "range", low=low, high=high), reader),)] = worth
    return found


def _joined(line: Line, reader: ItemReader) -> Line:
    """Two bounds on a column become one item."""
    items: dict[object, Item] = {}
    for item in line:
        if other := items.get(key := item.feature if item.test == "range" else item):
            item = replace(item, low=max(item.low, other.low), high=min(item.high, other.high))
        items[key] = item
    return tuple(_worded(item, reader) for item in items.values())


def _worded(item: Item, reader: ItemReader) -> Item:
    return replace(item, whole=reader.features[item.feature].is_whole) if item.test == "range" else item


def _laid_out(
    points: Points, base: np.ndarray, scale: float, reader: ItemReader, row_weights: np.ndarray
) -> tuple[Vocabulary, Linear]:
    """Lines stand under their first column, and the columns that move the total most come first."""
    # Equal names are the same test: `x = 2` can be a code or a range.
    items = {item.name: item for line in points for item in line}
    features = reader.vocabulary.features
    ordered = sorted(items.values(), key=lambda item: (item.test == "missing", *_span(item), item.name))
    groups = tuple(tuple(item for item in ordered if item.feature == own.name) for own in features)
    vocabulary = Vocabulary(features, groups)
    ids = {item.name: at for at, item in enumerate(vocabulary.items)}
    by_ids: dict[tuple[int, ...], np.ndarray] = {}
    for line, worth in points.items():
        own = tuple(sorted(ids[item.name] for item in line))
        by_ids[own] = by_ids.get(own, 0) + worth
    n_rows, sizes = len(row_weights), row_weights if (row_weights % 1).any() else row_weights.astype(np.int64)
    passed = np.array([reader.passes(item)[:n_rows] for item in vocabulary.items], bool).reshape(-1, n_rows)
    counts = {own: passed[list(own)].all(axis=0) @ sizes for own, worth in by_ids.items() if worth.any()}
    sway, owners = np.zeros(len(features)), vocabulary.owners
    for own, count in counts.items():
        sway[owners[own[0]]] += np.abs(by_ids[own]).max() * math.sqrt(count * max(sizes.sum() - count, 0))
    lines = sorted(counts, key=lambda own: (-sway[owners[own[0]]], owners[own[0]], len(own), own))
    weights = scale * np.array([by_ids[own] for own in lines]).reshape(-1, len(base))
    tally = Tally(sizes.sum().item(), np.array([counts[own] for own in lines], sizes.dtype), passed @ sizes)
    return vocabulary, Linear(
        pad_itemsets(lines), weights + 0.0, scale * base + 0.0, tally=tally, scale=scale
    )


def _span(item: Item) -> tuple[float, float]:
    return (item.value, item.value) if isinstance(item.value, float) else (item.low, item.high)
