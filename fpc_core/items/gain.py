"""Information gain and its bound, from matched rows by class. Cuts, motifs and patterns all use it."""

import math
from typing import Any

import numpy as np

from fpc_core.runtime.kernel import for_kernel, inlined, lean_kernel


def count_type(class_counts: np.ndarray) -> type:
    """Counts are integers unless some weight is fractional."""
    return np.float64 if class_counts.dtype.kind == "f" else np.int32


def as_counts(weights: np.ndarray) -> np.ndarray:
    """Weights for judging evidence. Those that are shares of a whole still rest on one observation a row."""
    return weights / min(weights[weights > 0].mean(), 1) if weights.any() else weights


def information_gain(counts: np.ndarray, class_counts: np.ndarray) -> np.ndarray:
    """In bits, for `counts` of patterns by classes."""
    sizes, gains = np.array(class_counts), np.empty(len(counts))
    is_whole = sizes.dtype.kind != "f" and counts.dtype.kind != "f"
    sizes = sizes.astype(np.int64 if is_whole else float)
    logs = xlogx_table(sizes.sum()) if is_whole and sizes.sum() < 2**14 + 8 * counts.size else None
    _gains(for_kernel(counts, count_type(sizes)), sizes, logs, gains)
    return gains


def gain_by_chance(n_classes: int, n_rows: float, n_tries: float) -> float:
    """The best of so many splits that have nothing to do with the class hardly ever gains as much.

    2 ln 2 × rows × gain is χ², with a degree of freedom for each class but one. This bounds its tail.
    """
    degrees, surprise = n_classes - 1, math.log(n_tries)
    return (degrees + 2 * math.sqrt(degrees * surprise) + 2 * surprise) / (math.log(4) * n_rows)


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
