"""A linear SVM (squared hinge loss) on rows of bits, by coordinate descent on its dual.

Features are centred on their means, implicitly, so that the intercept is all but free and the
descent is not slowed by what all rows share.
"""

from typing import NamedTuple

import numpy as np

from fpc_core.patterns.bitsets import count_common
from fpc_core.patterns.kernels.intrinsics import masked_add, masked_sum
from fpc_core.patterns.kernels.lanes import prefetch
from fpc_core.runtime.kernel import inlined, kernel

_AHEAD, _MANY_ROWS = 4, 4000  # So many rows outgrow the processor's cache, and are fetched some visits ahead.


class Design(NamedTuple):
    rows: np.ndarray  # A bitset of features for each row.
    means: np.ndarray
    along_mean: np.ndarray  # Each row's dot product with the means.
    norms: np.ndarray  # Squared, of the centred row with its constant 1.
    epoch: np.ndarray  # The rows to visit. One that stands for several needs as many visits.


@kernel
def hash_rows(rows: np.ndarray, positions: np.ndarray, labels: np.ndarray) -> np.ndarray:
    hashes = np.empty(len(positions), np.uint64)
    for at, position in enumerate(positions):
        mixed = _mix(np.uint64(labels[at] + 1))
        for word in rows[position]:
            mixed = _mix(mixed ^ word)
        hashes[at] = mixed
    return hashes


@inlined
def _mix(word: np.uint64) -> np.uint64:
    """The last step of SplitMix64."""
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))


@kernel
def merge_rows(hashes: np.ndarray, order: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One row of each hash that has any weight, in this `order`, and the sum of its weights."""
    kept, sums, size = np.empty(len(order), np.int64), np.zeros(len(order)), 0
    for row in order:
        if weights[row] > 0:
            if size == 0 or hashes[row] != hashes[kept[size - 1]]:
                kept[size] = row
                size += 1
            sums[size - 1] += weights[row]
    return kept[:size], sums[:size]


@kernel
def centred(rows: np.ndarray, weights: np.ndarray, epoch: np.ndarray) -> Design:
    means, total, mean_square = np.zeros(64 * rows.shape[1], np.float32), 0.0, 0.0
    for at, weight in enumerate(weights):
        masked_add(rows[at], means, weight)
        total += weight
    for at in range(len(means)):
        means[at] /= total
        mean_square += np.float64(means[at]) ** 2
    along_mean, norms = np.zeros(len(rows)), np.zeros(len(rows))
    for at in range(len(rows)):
        along_mean[at] = masked_sum(rows[at], rows[at], means)
        norms[at] = count_common(rows[at], rows[at], 0, rows.shape[1]) - 2 * along_mean[at] + mean_square + 1
    return Design(rows, means, along_mean, norms, epoch)


@kernel
def descend(
    design: Design,
    signs: np.ndarray,
    costs: np.ndarray,
    alphas: np.ndarray,
    tolerance: float,
    max_visits: int,
) -> tuple[np.ndarray, float, bool]:
    """Improve `alphas` in place. Gives weights, intercept and whether it converged."""
    sums = np.zeros(len(design.means), np.float32)
    pull, offset, converged = _epochs(
        design, design.epoch.copy(), signs, costs, alphas, sums, tolerance, max_visits
    )
    mean_square = 0.0
    for at, mean in enumerate(design.means):
        sums[at] -= pull * mean
        mean_square += mean * mean
    return sums, pull - offset + pull * mean_square, converged


@inlined
def _epochs(
    design: Design,
    order: np.ndarray,
    signs: np.ndarray,
    costs: np.ndarray,
    alphas: np.ndarray,
    sums: np.ndarray,
    tolerance: float,
    max_visits: int,
) -> tuple[float, float, bool]:
    # The weights are sums - pull * means; offset is sums · means.
    rows, along_mean = design.rows, design.along_mean
    pull, offset, mean_square = 0.0, 0.0, 0.0
    for mean in design.means:
        mean_square += mean * mean
    for row in range(len(signs)):
        if alphas[row] > 0:
            masked_add(rows[row], sums, alphas[row] * signs[row])
            pull += alphas[row] * signs[row]
            offset += alphas[row] * signs[row] * along_mean[row]
    n_active, visits, seed, set_aside_above = len(order), 0, np.uint64(1), np.inf
    while visits < max_visits:
        for at in range(n_active - 1, 0, -1):
            seed = seed * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
            other = ((seed >> np.uint64(32)) * np.uint64(at + 1)) >> np.uint64(32)
            order[at], order[other] = order[other], order[at]
        saw_all, worst, at = n_active == len(order), 0.0, 0
        visits += n_active + 1
        while at < n_active:
            row = order[at]
            if len(signs) >= _MANY_ROWS and at + _AHEAD < n_active:
                _fetch(design, signs, costs, alphas, order[at + _AHEAD])
            score = (
                masked_sum(rows[row], rows[row], sums) - offset + pull * (1 + mean_square - along_mean[row])
            )
            softness = 0.5 / costs[row]
            slope = signs[row] * score - 1 + softness * alphas[row]
            if alphas[row] == 0 and slope > set_aside_above:
                n_active -= 1
                order[at], order[n_active] = order[n_active], row
                if len(signs) >= _MANY_ROWS and at + _AHEAD < n_active:
                    _fetch(design, signs, costs, alphas, order[n_active - _AHEAD])
                continue
            at += 1
            if alphas[row] > 0 or slope < 0:
                worst = max(worst, abs(slope))
                step = max(-slope / (design.norms[row] + softness), -alphas[row])
                alphas[row] += step
                masked_add(rows[row], sums, step * signs[row])
                pull += step * signs[row]
                offset += step * signs[row] * along_mean[row]
        if worst <= tolerance and saw_all:
            return pull, offset, True
        if worst <= tolerance:
            n_active = len(order)
        set_aside_above = min(worst, 0.5)
    return pull, offset, False


@inlined
def _fetch(design: Design, signs: np.ndarray, costs: np.ndarray, alphas: np.ndarray, row: int) -> None:
    n_words = design.rows.shape[1]
    for word in range(0, n_words + 7, 8):
        prefetch(design.rows, row * n_words + min(word, n_words - 1))
    for values in (signs, costs, alphas, design.along_mean):
        prefetch(values, row)
