"""Which patterns get a marker: one for each distinct point, and no more than a browser paints at once."""

from dataclasses import dataclass

import numpy as np

from fpc_core.evaluation.exploring.exploration import Exploration
from fpc_core.patterns.pattern_set import Patterns


@dataclass(frozen=True, eq=False)
class Points:
    """`patterns` holds the shortest pattern at each point, and `sharing` how many lie there."""

    patterns: Patterns
    x: np.ndarray
    y: np.ndarray
    sharing: np.ndarray
    is_thinned: bool


def points(exploration: Exploration, patterns: Patterns, limit: int) -> Points:
    by_length = np.argsort(patterns.length.astype(np.int16), kind="stable")
    keys, first, sharing = np.unique(
        exploration.keys(patterns)[by_length], return_index=True, return_counts=True
    )
    patterns = patterns.take(by_length[first])
    x, y = patterns.counts.sum(axis=1) / patterns.table.total, exploration.heights(patterns)
    kept = thin(x, y, keys, limit)
    return Points(patterns.take(kept), x[kept], y[kept], sharing[kept], len(kept) < len(keys))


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
