"""Uncertainty of cross-validated scores, whose training sets overlap."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import ndtri, stdtr, stdtrit

_Z = float(ndtri(0.975))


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


def wilson_interval(hits: Any, rows: Any) -> tuple[Any, Any]:
    """The 95% interval of a rate, or of an array of them.

    >>> np.round(wilson_interval(81, 263), 3).tolist()
    [0.255, 0.366]
    """
    centre = (hits + _Z**2 / 2) / (rows + _Z**2)
    margin = _Z * (hits * (rows - hits) / (rows + (rows == 0)) + _Z**2 / 4) ** 0.5 / (rows + _Z**2)
    # Rounding would leave the ends a hair inside 0 and 1.
    return abs(centre - margin) * (hits > 0), (centre + margin) ** (hits < rows)


def standard_error(by_block: np.ndarray) -> float:
    return float(np.std(by_block, ddof=1) / np.sqrt(len(by_block))) if len(by_block) > 1 else np.nan
