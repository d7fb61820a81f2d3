"""Where to cut a numeric column. Every function takes its finite values, sorted, and their weights."""

import math
from collections.abc import Iterator

import numpy as np

from fpc_core.items.gain import as_counts, xlogx, xlogx_table
from fpc_core.runtime.kernel import for_kernel, lean_kernel


def mdl_cuts(
    values: np.ndarray, labels: np.ndarray, n_classes: int, weights: np.ndarray | None = None
) -> list[float]:
    """Fayyad and Irani's recursive entropy cuts, stopped by minimum description length."""
    if weights is not None:
        values, labels, weights = values[weights > 0], labels[weights > 0], as_counts(weights[weights > 0])
    return _cuts_before(values, np.array(sorted(_mdl_splits(values, labels, n_classes, weights))))


def frequency_cuts(values: np.ndarray, n_bins: int, weights: np.ndarray | None = None) -> list[float]:
    """Cuts at the gaps between values that lie nearest to each quantile."""
    if weights is not None:
        values, weights = values[weights > 0], weights[weights > 0]
    gaps = np.flatnonzero(values[1:] != values[:-1]) + 1
    if not len(gaps):
        return []
    ranks, total = (gaps, len(values)) if weights is None else (weights.cumsum()[gaps - 1], weights.sum())
    wanted = np.arange(1, n_bins) * total / n_bins
    above = np.searchsorted(ranks, wanted).clip(max=len(gaps) - 1)
    below = np.maximum(above - 1, 0)
    nearest = np.where(wanted - ranks[below] <= ranks[above] - wanted, below, above)
    return _cuts_before(values, gaps[np.unique(nearest)])


def width_cuts(values: np.ndarray, n_bins: int) -> list[float]:
    if not len(values) or values[0] == values[-1]:
        return []
    width = values[-1] / n_bins - values[0] / n_bins
    edges = values[0] + width * np.arange(1, n_bins)
    return sorted({_shortest_near(float(edge), float(width) / 1000) for edge in edges})


def cut_between(below: float, above: float) -> float:
    """A short number near the middle, with `below ≤ cut < above`.

    >>> cut_between(34, 35), cut_between(0.1971, 0.1989)
    (34.5, 0.198)
    """
    cut = _shortest_near(below / 2 + above / 2, above / 4 - below / 4)
    return cut if below <= cut < above else below


def _shortest_near(value: float, slack: float) -> float:
    for digits in range(1, 17):
        rounded = float(f"{value:.{digits}g}")
        if abs(rounded - value) <= slack:
            return rounded
    return value


def _cuts_before(values: np.ndarray, positions: np.ndarray) -> list[float]:
    return [cut_between(float(values[at - 1]), float(values[at])) for at in positions]


def _mdl_splits(
    values: np.ndarray, labels: np.ndarray, n_classes: int, weights: np.ndarray | None
) -> Iterator[int]:
    values, labels = for_kernel(values, np.float64), for_kernel(labels, np.int64)
    logs = xlogx_table(len(values)) if weights is None else None

    def by_class(start: int, stop: int) -> np.ndarray:
        return np.bincount(labels[start:stop], None if weights is None else weights[start:stop], n_classes)

    pending = [(0, len(values), by_class(0, len(values)))]
    while pending:
        start, stop, whole = pending.pop()
        if best := _purest_split(
            values, labels, weights, logs, start, stop, np.zeros_like(whole), whole.copy()
        ):
            lower, upper = by_class(start, best), by_class(best, stop)
            if _pays_for_itself(lower, upper):
                yield best
                pending += [(start, best, lower), (best, stop, upper)]


def _pays_for_itself(lower: np.ndarray, upper: np.ndarray) -> bool:
    (rows, k, whole), *parts = (_entropy(counts.tolist()) for counts in (lower + upper, lower, upper))
    gain = whole - sum(size * entropy for size, _, entropy in parts) / rows
    code_length = math.log2(3**k - 2) - k * whole + sum(present * entropy for _, present, entropy in parts)
    return gain > 1e-12 and gain > (math.log2(max(rows - 1, 1)) + code_length) / rows


def _entropy(counts: list[float]) -> tuple[float, int, float]:
    """The rows, the classes present and the entropy."""
    present, rows = [count for count in counts if count], sum(counts)
    return rows, len(present), math.log2(rows) - sum(count * math.log2(count) for count in present) / rows


@lean_kernel
def _purest_split(
    values: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray | None,
    logs: np.ndarray | None,
    start: int,
    stop: int,
    left: np.ndarray,
    right: np.ndarray,
) -> int:
    """The first row of the upper part, or 0 if the values are all equal. `right` starts with the counts."""
    best, best_cost, purity = 0, np.inf, 0.0
    below, total = 0, 0
    for count in right:
        total += count
    for row in range(start, stop - 1):
        label, weight = labels[row], 1 if weights is None else weights[row]
        purity += xlogx(left[label] + weight, logs) - xlogx(left[label], logs)
        purity += xlogx(right[label] - weight, logs) - xlogx(right[label], logs)
        left[label] += weight
        right[label] -= weight
        below += weight
        cost = xlogx(below, logs) + xlogx(total - below, logs) - purity
        if values[row] != values[row + 1] and cost < best_cost - 1e-9:
            best, best_cost = row + 1, cost
    return best
