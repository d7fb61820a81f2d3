"""Uncertainty of cross-validated scores, whose training sets overlap."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import stdtr, stdtrit


@dataclass(frozen=True)
class Estimate:
    """A value, its 95% interval, and the two-sided p-value of "the true value is 0"."""

    value: float
    low: float
    high: float
    p_value: float


def corrected_estimate(
    value: float, by_block: np.ndarray, overlap: float, least_error: float = 0
) -> Estimate:
    """Nadeau and Bengio's t-test, which widens the variance by `overlap`, the ratio of test to training rows.

    >>> round(corrected_estimate(0.02, np.array([0.02, 0.0, 0.04, 0.02]), 1 / 3).p_value, 3)
    0.207
    """
    blocks = len(by_block)
    if blocks < 2 or not np.isfinite(by_block).all():
        return Estimate(value, -np.inf, np.inf, 1.0)
    error = max(float(np.sqrt(np.var(by_block, ddof=1) * (1 / blocks + overlap))), least_error)
    if error < 1e-12:
        return Estimate(value, value, value, float(abs(value) < 1e-12))
    margin = float(stdtrit(blocks - 1, 0.975)) * error
    return Estimate(value, value - margin, value + margin, 2 * float(stdtr(blocks - 1, -abs(value) / error)))


def wilson_interval(share: float, n_rows: int) -> tuple[float, float]:
    return _wilson(round(share * n_rows), n_rows)


@lru_cache(4096)  # SciPy takes milliseconds, and the live view asks for every cell.
def _wilson(n_right: int, n_rows: int) -> tuple[float, float]:
    from scipy.stats import binomtest

    low, high = binomtest(n_right, n_rows).proportion_ci(method="wilson")
    return float(low), float(high)


def standard_error(by_block: np.ndarray) -> float:
    return float(np.std(by_block, ddof=1) / np.sqrt(len(by_block))) if len(by_block) > 1 else np.nan
