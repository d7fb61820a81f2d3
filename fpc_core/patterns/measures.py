"""How much a pattern says about the class, from its matched rows by class."""

import math
from typing import Any

import numpy as np

from fpc_core.runtime.kernel import for_kernel, inlined, lean_kernel


def count_type(class_counts: np.ndarray) -> type:
    """Counts are integers unless some weight is fractional."""
    return np.float64 if class_counts.dtype.kind == "f" else np.int32


def score(measure: str, counts: np.ndarray, class_counts: np.ndarray) -> np.ndarray:
    return (information_gain if measure == "information_gain" else fisher_score)(counts, class_counts)


def information_gain(counts: np.ndarray, class_counts: np.ndarray) -> np.ndarray:
    """In bits, for `counts` of patterns by classes."""
    sizes, gains = np.array(class_counts), np.empty(len(counts))
    is_whole = sizes.dtype.kind != "f" and counts.dtype.kind != "f"
    sizes = sizes.astype(np.int64 if is_whole else float)
    logs = xlogx_table(sizes.sum()) if is_whole and sizes.sum() < 2**14 + 8 * counts.size else None
    _gains(for_kernel(counts, count_type(sizes)), sizes, logs, gains)
    return gains


def fisher_score(counts: np.ndarray, class_counts: np.ndarray) -> np.ndarray:
    """Between-class over within-class variance of each pattern's 0/1 column; infinite for a perfect split."""
    rates = class_rates(counts, class_counts)
    between = (rates - counts.sum(axis=1, keepdims=True) / np.sum(class_counts)) ** 2 @ class_counts
    within = np.maximum(rates * (1 - rates), 0) @ class_counts
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(between > 0, between / within, 0.0).round(12)


def class_rates(counts: np.ndarray, class_counts: np.ndarray) -> np.ndarray:
    """The share of each class that is matched; 0 for a class with no rows."""
    return counts / np.where(np.asarray(class_counts) > 0, class_counts, 1)


def entropy(class_counts: np.ndarray) -> float:
    shares = np.asarray(class_counts)[np.asarray(class_counts) > 0] / np.sum(class_counts)
    return float(shares @ np.log2(1 / shares))


def xlogx_table(n_rows: int) -> np.ndarray:
    counts = np.arange(n_rows + 1.0)
    return counts * np.log2(np.maximum(counts, 1))


@inlined
def xlogx(count: Any, logs: np.ndarray | None) -> float:
    """From an `xlogx_table`; or computed, for weights, where a few lines can stand for millions."""
    if logs is None:
        return count * math.log2(count) if count > 0 else 0.0
    return logs[np.uint64(count)]


@inlined
def gain_of(counts: np.ndarray, class_counts: np.ndarray, logs: np.ndarray | None) -> float:
    n_rows, matched, total = 0, 0, 0.0
    for label, size in enumerate(class_counts):
        n_rows += size
        matched += counts[label]
        total += xlogx(counts[label], logs) + xlogx(size - counts[label], logs) - xlogx(size, logs)
    total += xlogx(n_rows, logs) - xlogx(matched, logs) - xlogx(n_rows - matched, logs)
    return _rounded(total / n_rows)


@inlined
def best_gain_within(counts: np.ndarray, class_counts: np.ndarray, logs: np.ndarray | None) -> float:
    """No subset of a pattern's rows, and so no longer pattern, has more gain than this."""
    n_rows, matched = 0, 0
    for label, size in enumerate(class_counts):
        n_rows += size
        matched += counts[label]
    if len(counts) == 2:
        # Gain is convex, so the best subset keeps one class's rows and drops the other's.
        best = 0.0
        for label in range(2):
            count, size = counts[label], class_counts[label]
            best = max(
                best,
                xlogx(size - count, logs)
                - xlogx(size, logs)
                + xlogx(n_rows, logs)
                - xlogx(n_rows - count, logs),
            )
        return _rounded(best / n_rows)
    # Gain is at most the classes' mean divergence from any one match rate, and that is largest
    # where each class keeps all its rows or none.
    rate = min(max(matched / n_rows, 1e-12), 0.5)
    cost_in, cost_out, total = -math.log2(rate), -math.log2(1 - rate), 0.0
    for label, size in enumerate(class_counts):
        count = counts[label]
        keeping = (
            xlogx(count, logs) + xlogx(size - count, logs) - xlogx(size, logs) + count * (cost_in - cost_out)
        )
        total += size * cost_out + max(keeping, 0.0)
    return total / n_rows + 1e-11


@inlined
def _rounded(gain: float) -> float:
    # Equal gains must tie exactly, in whatever order their terms were added.
    return max(math.floor(gain * 1e12 + 0.5), 0) / 1e12


@lean_kernel
def _gains(counts: np.ndarray, class_counts: np.ndarray, logs: np.ndarray | None, gains: np.ndarray) -> None:
    for at in range(len(counts)):
        gains[at] = gain_of(counts[at], class_counts, logs)
