"""Uncertainty of cross-validated scores, whose training sets overlap."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit


@dataclass(frozen=True)
class Estimate:
    """A mean over folds, its 95% interval, and the two-sided p-value of "the true mean is 0"."""

    mean: float
    low: float
    high: float
    p_value: float


def corrected_estimate(by_fold: np.ndarray) -> Estimate:
    """Nadeau and Bengio's t-test, which widens the variance by the ratio of test to training rows.

    >>> round(corrected_estimate(np.array([0.02, 0.0, 0.04, 0.02])).p_value, 3)
    0.207
    """
    folds, mean = len(by_fold), float(np.mean(by_fold))
    error = float(np.sqrt(np.var(by_fold, ddof=1) * (1 / folds + 1 / (folds - 1))))
    margin = float(stdtrit(folds - 1, 0.975)) * error
    p_value = 2 * float(stdtr(folds - 1, -abs(mean) / error)) if error > 1e-12 else float(abs(mean) < 1e-12)
    return Estimate(mean, mean - margin, mean + margin, p_value)


def accuracy_interval(by_fold: np.ndarray, n_rows: int) -> tuple[float, float]:
    """The corrected interval, but never narrower than Wilson's: folds that agree prove no certainty."""
    found, z = corrected_estimate(by_fold), 1.96
    centre = (found.mean + z * z / (2 * n_rows)) / (1 + z * z / n_rows)
    margin = (
        z * np.sqrt(found.mean * (1 - found.mean) / n_rows + (z / (2 * n_rows)) ** 2) / (1 + z * z / n_rows)
    )
    return max(0.0, min(found.low, float(centre - margin))), min(1.0, max(found.high, float(centre + margin)))


def standard_error(by_fold: np.ndarray) -> float:
    return float(np.std(by_fold, ddof=1) / np.sqrt(len(by_fold)))
