"""The same SVM by Newton's method on the primal, for a few rows that each stand for many."""

import numpy as np

from fpc_core.learners.blas import one_blas_thread
from fpc_core.learners.svm.kernel import Design
from fpc_core.runtime.cancel import checkpoint

_MAX_STEPS = 100
_STEP_SIZES = 0.5 ** np.arange(24)


def newton(
    design: Design, costs: np.ndarray, signs: np.ndarray, alphas: np.ndarray
) -> tuple[np.ndarray, float]:
    """Weights and intercept. It starts from the dual solution `alphas`, and leaves its own there."""
    used = np.flatnonzero(design.means)
    bits = np.unpackbits(design.rows.view(np.uint8), axis=1, bitorder="little")[:, used]
    means = design.means[used].astype(float)
    signed = np.column_stack([bits - means, np.ones(len(bits))]) * signs[:, None]
    with one_blas_thread():
        weights = alphas @ signed
        for _ in range(_MAX_STEPS):
            checkpoint()
            is_short = (margins := signed @ weights) < 1
            step = _ridge(signed[is_short], 2 * costs[is_short]) - weights
            tried = weights + _STEP_SIZES[:, None] * step
            moved = margins + _STEP_SIZES[:, None] * (signed @ step)
            best = np.argmin((tried**2).sum(axis=1) / 2 + np.maximum(1 - moved, 0) ** 2 @ costs)
            weights = tried[best]
            if np.array_equal(moved[0] < 1, is_short) or np.abs(moved[best] - margins).max() < 1e-9:
                break
        alphas[:] = 2 * costs * np.maximum(1 - signed @ weights, 0)
    slopes = np.zeros(len(design.means))
    slopes[used] = weights[:-1]
    return slopes, float(weights[-1] - (weights[:-1] * means).sum())


def _ridge(rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Weighted ridge regression of 1 on these rows, by the smaller of its two systems."""
    if len(rows) < rows.shape[1]:
        return np.linalg.solve(rows @ rows.T + np.diag(1 / weights), np.ones(len(rows))) @ rows
    return np.linalg.solve(rows.T * weights @ rows + np.eye(rows.shape[1]), weights @ rows)
