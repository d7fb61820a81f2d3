"""The tests and intervals behind a finding. A tally is `(hits, rows)`: rows of the class, and rows in all."""

import math
from bisect import bisect_left
from collections.abc import Sequence

import numpy as np
from scipy.special import expit, gammaln, log_expit, ndtr, xlogy

Tally = tuple[int, int]

_Z = 1.959964
_RIDGE = 1e-3


def tally(rows: np.ndarray, is_hit: np.ndarray) -> Tally:
    return int(np.count_nonzero(rows & is_hit)), int(np.count_nonzero(rows))


def fisher_p(part: Tally, whole: Tally) -> float:
    """Fisher's exact test, one-sided, that a part has a higher rate than the rest of the whole.

    >>> round(fisher_p((4, 4), (4, 8)), 4)  # The lady tasting tea: 1 in 70.
    0.0143
    """
    (hits, rows), (all_hits, all_rows) = part, whole
    tail = np.arange(hits, min(rows, all_hits) + 1)
    ways = _log_choose(all_hits, tail) + _log_choose(all_rows - all_hits, rows - tail)
    return min(float(np.exp(ways - _log_choose(all_rows, rows)).sum()), 1.0)


def excess(hits: np.ndarray, rows: np.ndarray, all_hits: np.ndarray, all_rows: np.ndarray) -> np.ndarray:
    """The log-likelihood, in nats, won by giving a part its own rate; 0 unless that rate is the higher."""
    split = _fit(hits, rows) + _fit(all_hits - hits, all_rows - rows) - _fit(all_hits, all_rows)
    return np.where(hits * 1.0 * all_rows > all_hits * 1.0 * rows, split, 0.0)


def surprise(hits: np.ndarray, rows: np.ndarray, all_hits: np.ndarray, all_rows: np.ndarray) -> np.ndarray:
    """The part's own share of `excess`. It ranks a pure group above a large one that is barely raised."""
    rate = all_hits / max(all_rows, 1)
    own = _fit(hits, rows) - xlogy(hits, rate) - xlogy(rows - hits, 1 - rate)
    return np.where(hits * 1.0 * all_rows > all_hits * 1.0 * rows, own, 0.0)


def wilson(hits: int, rows: int) -> tuple[float, float]:
    """The 95% interval of a rate.

    >>> [round(edge, 3) for edge in wilson(81, 263)]
    [0.255, 0.366]
    """
    centre = (hits + _Z**2 / 2) / (rows + _Z**2)
    margin = _Z * math.sqrt(hits * (rows - hits) / max(rows, 1) + _Z**2 / 4) / (rows + _Z**2)
    return 0.0 if hits == 0 else centre - margin, 1.0 if hits == rows else centre + margin


def holm(p_values: Sequence[float]) -> list[float]:
    """P-values that allow for the whole list having been tested.

    >>> holm([0.04, 0.01, 0.03])
    [0.06, 0.03, 0.06]
    """
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1).tolist()


def interaction(conditions: Sequence[np.ndarray], is_hit: np.ndarray) -> tuple[float, float]:
    """The rate that the conditions' separate effects predict for the rows that pass all of them, and the
    one-sided p-value that the true rate is higher. Separate effects add in log-odds."""
    cell_of_row = sum(passes.astype(np.int64) << at for at, passes in enumerate(conditions))
    cells, codes, rows = np.unique(cell_of_row, return_inverse=True, return_counts=True)
    if len(conditions) < 2 or cells[-1] != 2 ** len(conditions) - 1:
        return math.nan, 1.0
    hits = np.bincount(codes, is_hit)
    separate = np.column_stack([np.ones(len(cells)), *((cells >> at) & 1 for at in range(len(conditions)))])
    _, plain = _logistic(separate, hits, rows)
    weights, joint = _logistic(np.column_stack([separate, cells == cells[-1]]), hits, rows)
    z = math.copysign(math.sqrt(2 * max(joint - plain, 0)), weights[-1])
    return float(expit(weights[:-1].sum())), float(ndtr(-z))


def least_rate_to_confirm(rows: int, whole: Tally, alpha: float) -> float | None:
    """The lowest rate at which a group of so many rows would pass the test; None if no rate would."""
    possible = range(max(1, rows - (whole[1] - whole[0])), min(rows, whole[0]) + 1)
    at = bisect_left(possible, True, key=lambda hits: fisher_p((hits, rows), whole) <= alpha)
    return possible[at] / rows if at < len(possible) else None


def _log_choose(n: int, k: np.ndarray | int) -> np.ndarray:
    return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)


def _fit(hits: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return xlogy(hits, hits) + xlogy(rows - hits, rows - hits) - xlogy(rows, rows)


def _logistic(design: np.ndarray, hits: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, float]:
    """The weights and the log-likelihood. A slight ridge keeps a pure cell's weight finite."""
    weights = np.zeros(design.shape[1])
    for _ in range(100):
        rates = expit(design @ weights)
        curvature = (design.T * rows * rates * (1 - rates)) @ design + _RIDGE * np.eye(len(weights))
        step = np.linalg.solve(curvature, design.T @ (hits - rows * rates) - _RIDGE * weights)
        weights += step / max(1.0, np.abs(step).max())
        if np.abs(step).max() < 1e-6:
            break
    odds = design @ weights
    return weights, float(hits @ log_expit(odds) + (rows - hits) @ log_expit(-odds))
