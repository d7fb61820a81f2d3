"""The data of the support-gain picture, for every host that draws it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fpc_core.patterns.bounds import MAX_EXACT_CLASSES, bound
from fpc_core.patterns.pattern_set import Patterns
from fpc_core.patterns.threshold import Threshold


class Curve(NamedTuple):
    x: np.ndarray
    y: np.ndarray
    name: str


class Points(NamedTuple):
    """`patterns` holds the shortest pattern at each point, and `sharing` how many lie there."""

    patterns: Patterns
    x: np.ndarray
    y: np.ndarray
    sharing: np.ndarray
    is_thinned: bool = False


class Picture:
    """The axes for some layers of patterns. An infinite Fisher score is drawn at the `ceiling`."""

    def __init__(self, measure: str, *layers: Patterns) -> None:
        scores = np.concatenate([layer.score(measure) for layer in layers])
        self.measure, self.bound = measure, bound_curve(measure, layers[0].table.class_counts)
        self.ceiling = 1.15 * float(scores[np.isfinite(scores)].max(initial=0)) or 1.0
        self.top = max(float(self.bound.y.max()), 0.01) if measure == "information_gain" else self.ceiling
        remarks = {
            "Incomplete: a budget cut the search": not layers[0].complete,
            "Infinite scores are drawn at the top": np.isinf(scores).any(),
        }
        self.remarks = [remark for remark, applies in remarks.items() if applies]

    def place(self, patterns: Patterns) -> Points:
        """A point for each pattern."""
        x = patterns.counts.sum(axis=1) / patterns.table.total
        return Points(
            patterns, x, np.minimum(patterns.score(self.measure), self.ceiling), np.ones(len(x), int)
        )

    def points(self, patterns: Patterns, limit: int | None = None) -> Points:
        """One for each distinct place, and no more than a browser paints at once."""
        patterns, x, y, *_ = self.place(patterns.take(np.argsort(patterns.length, kind="stable")))
        keys = patterns.counts.sum(axis=1).astype(np.int64) << 32 | y.astype(np.float32).view(np.uint32)
        keys, first, sharing = np.unique(keys, return_index=True, return_counts=True)
        kept = thin(x[first], y[first], keys, limit or len(keys))
        return Points(
            patterns.take(first[kept]), x[first[kept]], y[first[kept]], sharing[kept], len(kept) < len(keys)
        )


def bound_curve(measure: str, class_counts: Sequence[int] | np.ndarray, n_points: int = 401) -> Curve:
    """The bound by support, with a corner on every peak."""
    sizes, peaks = np.asarray(class_counts), np.zeros(1, np.int64)
    is_exact = np.count_nonzero(sizes) <= MAX_EXACT_CLASSES
    for size in sizes[: 8 * is_exact]:
        peaks = np.concatenate([peaks, peaks + size])
    counts = np.union1d(np.linspace(0, sizes.sum(), n_points if len(sizes) <= 8 else 101).round(), peaks)
    heights = np.minimum(bound(measure, counts, sizes), 1e4)
    return Curve(counts / sizes.sum(), heights, "Bound" if is_exact else "Looser bound")


def threshold_band(threshold: Threshold) -> tuple[float, float]:
    """The supports between which a pattern passes only if enough of its rows share a class."""
    n_rows, low, high = int(threshold.class_counts.sum()), threshold.table_need, threshold.table_need
    if threshold.per_class:
        low, high = int(threshold.class_needs.min()), int((threshold.class_needs - 1).sum()) + 1
    return min(low / n_rows, 1), min(high / n_rows, 1)


def thin(x: np.ndarray, y: np.ndarray, keys: np.ndarray, limit: int) -> np.ndarray:
    """Keep the upper edge, a point in each occupied region, and a sample that is stable under sliders."""
    if len(x) <= limit:
        return np.arange(len(x))
    column, highest_first = (x / x.max() * 150).astype(np.int64), np.argsort(-y, kind="stable")
    region = column // 4 * 100 + (y / max(y.max(), 1e-12) * 20).astype(np.int64)
    priority = (keys.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(33)).astype(np.int64)
    for rank, cells in ((-1, region), (-2, column)):
        priority[highest_first[np.unique(cells[highest_first], return_index=True)[1]]] = rank
    return np.sort(np.argpartition(priority, limit)[:limit])
