"""The most that any pattern of a given support could say about the class."""

from typing import Any

import numpy as np
from scipy.special import entr

from fpc_core.messages.errors import FPCError
from fpc_core.patterns.measures import entropy, score
from fpc_core.settings.checks import check_between

# The exact bound tries every subset of the classes.
MAX_EXACT_CLASSES = 12


def information_gain_bound(count: Any, class_counts: Any) -> Any:
    """The largest information gain, in bits, that any `count` rows could have.

    Exact for up to twelve classes. Past that it is the looser min(H(count / rows), H(class)).

    Parameters
    ----------
    count : int or array of int
        Matched rows.
    class_counts : sequence of int
        Rows in each class. Floats are sums of weights, and allow a fractional `count`.

    Examples
    --------
    >>> round(information_gain_bound(35, class_counts=[383, 307]), 4)
    0.0617
    """
    return bound("information_gain", count, class_counts)


def fisher_score_bound(count: Any, class_counts: Any) -> Any:
    """The largest Fisher score that any `count` rows could have; infinite where they can split perfectly.

    Past twelve classes no bound is computed, and the result is infinite.

    Examples
    --------
    >>> fisher_score_bound([2, 5], class_counts=[5, 5]).tolist()
    [0.333333333333, inf]
    """
    return bound("fisher_score", count, class_counts)


def suggest_min_support(min_gain: float, class_counts: Any) -> int:
    """The fewest rows whose bound reaches `min_gain` bits: no rarer pattern can.

    Divided by the number of rows, it is also a safe fraction for per-class mining.

    Examples
    --------
    >>> suggest_min_support(0.05, class_counts=[383, 307])
    29
    """
    check_between("min_gain", min_gain, 0, np.inf)
    sizes = _checked_sizes(class_counts)
    last, most = int(sizes.sum()) // 2, 0.0  # The bound is symmetric about half the rows.
    for first in range(1, last + 1, 4096):
        bounds = information_gain_bound(np.arange(first, min(first + 4096, last + 1)), sizes)
        if (reached := np.flatnonzero(bounds >= min_gain - 1e-12)).size:
            return first + int(reached[0])
        most = max(most, bounds.max())
    raise FPCError(f"No pattern can reach {min_gain:g} bits with these classes. The most is {most:.4f}.")


def bound(measure: str, count: Any, class_counts: Any) -> Any:
    sizes = _checked_sizes(class_counts)
    n_rows, counts, is_weighted = sizes.sum(), np.asarray(count), sizes.dtype.kind == "f"
    if (
        counts.dtype.kind not in "iuf"
        or not ((counts >= 0) & (counts <= n_rows * (1 + 1e-10)) & (is_weighted | (counts % 1 == 0))).all()
    ):
        whole = "" if is_weighted else "whole "
        raise FPCError(f"count must be a {whole}number of rows from 0 to {n_rows}; got {count!r}.")
    distinct, back = np.unique(np.minimum(counts, n_rows).astype(sizes.dtype), return_inverse=True)
    if len(sizes) <= MAX_EXACT_CLASSES:
        best = _best_corner(measure, distinct, sizes)
    elif measure == "information_gain":
        best = np.minimum((entr(distinct / n_rows) + entr(1 - distinct / n_rows)) / np.log(2), entropy(sizes))
    else:
        best = np.full(len(distinct), np.inf)
    return best[back].reshape(counts.shape) if counts.ndim else float(best[0])


def _best_corner(measure: str, counts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Both measures peak where each class but one is wholly in or wholly out."""
    best = np.zeros(len(counts))
    corners = (np.arange(2 ** len(sizes))[:, None] >> np.arange(len(sizes)) & 1) * sizes
    for partial, size in enumerate(sizes):
        whole = corners[corners[:, partial] == 0]
        step = max(1, 2**20 // len(whole))
        for first in range(0, len(counts), step):
            rest = counts[first : first + step, None] - whole.sum(axis=1)
            at, corner = np.nonzero((rest >= 0) & (rest <= size * (1 + 1e-10)))
            candidates = whole[corner]
            candidates[:, partial] = rest[at, corner]
            np.maximum.at(best, first + at, score(measure, candidates, sizes))
    return best


def _checked_sizes(class_counts: Any) -> np.ndarray:
    sizes = np.asarray(class_counts)
    if sizes.ndim != 1 or sizes.dtype.kind not in "iuf" or (sizes < 0).any() or not 0 < sizes.sum() < np.inf:
        raise FPCError(
            f"class_counts must list the rows in each class, as in [383, 307]; got {class_counts!r}."
        )
    return sizes[sizes > 0].astype(float if sizes.dtype.kind == "f" else np.int64)
