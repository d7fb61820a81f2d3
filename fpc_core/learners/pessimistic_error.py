"""Quinlan's pessimistic estimate of errors, by which trees and rules are pruned."""

from typing import Any

import numpy as np
from scipy.special import ndtri


def estimated_errors(rows: Any, errors: Any, confidence: float) -> Any:
    """The errors that `rows` rows would make at the upper confidence limit of their error rate.

    >>> [round(float(estimated_errors(rows, 0, 0.25)) / rows, 3) for rows in (1, 6, 9)]
    [0.75, 0.206, 0.143]
    """
    z, size = ndtri(1 - confidence), np.maximum(rows, 1e-9)
    wrong = np.maximum(errors, 1)
    rate = np.minimum((wrong + 0.5) / size, 1)
    upper = (rate + z * z / (2 * size) + z * np.sqrt(rate * (1 - rate) / size + (z / (2 * size)) ** 2)) / (
        1 + z * z / size
    )
    # With no errors the limit is exact; fractions of one error lie between that and the approximation.
    with_none = size * (1 - confidence ** (1 / size))
    return with_none + np.minimum(errors, 1) * (upper * size - with_none)
