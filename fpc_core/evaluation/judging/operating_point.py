"""The threshold for the class of interest, and what it catches and costs."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fpc_core.messages.wording import count, quote
from fpc_core.settings.judging import ThresholdSettings
from fpc_core.settings.metrics import Scored


@dataclass(frozen=True)
class OperatingPoint:
    """What `Comparison.line` returns: the tested rows, flagged where `focus` reaches `threshold`.

    Attributes
    ----------
    hits, false_alarms, misses, passes : int
        Flagged rows of the class and of others, then unflagged rows of the class and of others.
    cost : float or None
        Of all misses and false alarms, if costs were given.
    """

    focus: Any
    threshold: float
    hits: int
    false_alarms: int
    misses: int
    passes: int
    cost: float | None

    @property
    def precision(self) -> float:
        return _share(self.hits, self.hits + self.false_alarms)

    @property
    def recall(self) -> float:
        return _share(self.hits, self.hits + self.misses)

    def __str__(self) -> str:
        flagged = self.hits + self.false_alarms
        precision = f", and {self.precision:.1%} of them are right" if flagged else ""
        cost = "" if self.cost is None else f" Misses and false alarms cost {self.cost:,.10g}."
        return (
            f"From a probability of {self.threshold:.3f}, {count(flagged, 'row')} would be flagged as "
            f"{quote(self.focus)}{precision}. That finds {self.hits:,} of {self.hits + self.misses:,} "
            f"({self.recall:.1%}).{cost}"
        )


def operating_point(rows: Scored, name: Any, wanted: ThresholdSettings, table_rows: int) -> OperatingPoint:
    """No label has a say in the threshold, so its counts are as honest as the scores."""
    assert rows.focus is not None
    scores, hits, alarms = rows.ranking(rows.focus)
    threshold = _threshold(wanted, scores, (hits + alarms) * table_rows / (hits[-1] + alarms[-1]))
    reached = np.count_nonzero(scores >= threshold)
    caught, alarmed = (int(counts[reached - 1]) if reached else 0 for counts in (hits, alarms))
    missed = int(hits[-1]) - caught
    cost = wanted.miss_cost and wanted.alarm_cost and missed * wanted.miss_cost + alarmed * wanted.alarm_cost
    return OperatingPoint(name, threshold, caught, alarmed, missed, int(alarms[-1]) - alarmed, cost)


def _threshold(wanted: ThresholdSettings, scores: np.ndarray, flagged: np.ndarray) -> float:
    if wanted.capacity is None:
        return 0.5 if wanted.fixed_threshold is None else wanted.fixed_threshold
    n_fitting = np.count_nonzero(flagged <= wanted.capacity)  # Rows that tie are flagged together or not.
    above, below = np.r_[np.nextafter(scores[0], 1), scores, 0][n_fitting : n_fitting + 2].tolist()
    # Midway, since the model of all rows scores the last flagged rows a little otherwise than a fold did.
    middle = (above + below) / 2
    return max(middle if middle > below else above, wanted.fixed_threshold or 0)


def _share(part: int, whole: int) -> float:
    return part / whole if whole else np.nan
