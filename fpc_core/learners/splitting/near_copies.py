"""Rows that nearly repeat each other with no ID to say so: a subject's visits, or a row in two exports."""

import numpy as np
import pandas as pd

from fpc_core.data.guessing.groups import used_columns
from fpc_core.data.parsing.values import distinct
from fpc_core.learners.splitting.copies import agree_on_class, components

_FEWEST_ROWS, _MOST_ROWS = 60, 50_000
_FEWEST_COLUMNS, _MOST_COLUMNS = 4, 30
_TRIED, _LARGEST_GROUP = 48, 50
_TREE_COLUMNS, _LINKS = 8, 20  # With more columns, a k-d tree is as slow as trying every pair.
_GROUPS_A_CLASS = 5  # Fewer are the clusters that make up the classes.
# How many times as far the next row is as a row's 1, 2, 3… near-copies. Few are sooner close by chance.
_GAPS = np.array([4, 3, 3] + [2] * (_LARGEST_GROUP - 4))
_STEADY = 0.6  # How much neighbours differ in a column, as a share of how much any two rows do.


def find_near_copies(frame: pd.DataFrame, labels: np.ndarray, counts: np.ndarray) -> np.ndarray | None:
    """A number that near-copies share, if half of the rows have some and they agree on their class."""
    names, rows = used_columns(frame), np.flatnonzero(counts)
    if len(names) < _FEWEST_COLUMNS or not _FEWEST_ROWS <= len(rows) <= _MOST_ROWS:
        return None
    names = names[:: 1 + (len(names) - 1) // _MOST_COLUMNS]
    codes = np.array([*(_sorted_codes(frame[name])[rows] for name in names), labels[rows]])
    # Each distinct row once, in an order that its content decides: weights then act as repeats do.
    salts = np.random.default_rng(0).integers(2**63, size=len(codes))
    _, firsts, places = np.unique(salts @ codes, return_index=True, return_inverse=True)
    ranks, labels = np.array([_mid_ranks(own) for own in codes[:-1, firsts]]), codes[-1, firsts]
    if len(firsts) < _FEWEST_ROWS or not (radius := _radius(ranks := _steady_columns(ranks))):
        return None
    groups = _within(ranks.T.copy(), radius)
    are_many = np.count_nonzero(np.bincount(groups) > 1) >= _GROUPS_A_CLASS * len(np.unique(labels))
    if not (are_many and agree_on_class(groups, labels, np.ones(len(labels)))):
        return None
    found = len(groups) + np.arange(len(frame))
    found[rows] = groups[places]
    return found


def _sorted_codes(column: pd.Series) -> np.ndarray:
    """From 1 up, and 0 for a missing cell."""
    if column.dtype.kind in "iufMm":
        return pd.factorize(column, sort=True)[0] + 1
    codes, values = distinct(column)
    return np.append(np.argsort(np.argsort([*map(str, values)])) + 1, 0)[codes]


def _mid_ranks(codes: np.ndarray) -> np.ndarray:
    shares = np.bincount(codes) / len(codes)
    return (shares.cumsum() - shares / 2).astype(np.float32)[codes]


def _neighbours(ranks: np.ndarray, row: int) -> tuple[np.ndarray, np.ndarray]:
    """The nearest other rows, and their city-block distances."""
    distances = np.abs(ranks - ranks[:, row, None]).sum(axis=0)
    distances[row] = np.inf
    nearest = np.argpartition(distances, _LARGEST_GROUP)[:_LARGEST_GROUP]
    nearest = nearest[np.argsort(distances[nearest])]
    return nearest, distances[nearest]


def _steady_columns(ranks: np.ndarray) -> np.ndarray:
    """Without those, such as a batch or a time of export, in which neighbours differ like any two rows."""
    nearest = np.array([_neighbours(ranks, row)[0][0] for row in range(_TRIED // 3)])
    apart = np.abs(ranks[:, : len(nearest)] - ranks[:, nearest]).mean(axis=1)
    is_steady = apart < _STEADY * np.abs(np.diff(ranks[:, :1000])).mean(axis=1)
    return ranks[is_steady] if 2 * is_steady.sum() > len(ranks) else ranks


def _radius(ranks: np.ndarray) -> float:
    """A distance inside the gap around near-copies, or 0 if most rows have no such gap."""
    radii = []
    for row in range(_TRIED):
        nearest, distances = _neighbours(ranks, row)
        # Rows that are equal by nature have neighbours that differ in only a cell or two.
        is_apart = (ranks[:, nearest[1:]] != ranks[:, row, None]).sum(axis=0) >= _FEWEST_COLUMNS
        radii += (distances[1:][is_apart & (distances[1:] > _GAPS * distances[:-1])][-1:] / 2).tolist()
        if row >= 11 and 6 * len(radii) <= row:
            return 0
    return float(np.median(radii)) if 2 * len(radii) >= _TRIED else 0


def _within(points: np.ndarray, radius: float) -> np.ndarray:
    from scipy.spatial import KDTree

    some = points[:, :_TREE_COLUMNS]
    near = KDTree(some).query(some, _LINKS, eps=1)[1].T
    slots, rows = np.nonzero([np.abs(points - points[others]).sum(axis=1) <= radius for others in near])
    return components(len(points), rows, near[slots, rows])
