"""What a ranking finds as the threshold moves down it, and whether its probabilities come true."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fpc_core.messages.wording import quote
from fpc_core.settings.metrics import Scored

_BINS = 10
_TOP = 0.2

Points = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Curve:
    """`points` takes `Scored.ranking`. `x` and `y` name the columns, and the titles the axes."""

    title: str
    help: str
    x: str
    y: str
    x_title: str
    y_title: str
    points: Callable[[np.ndarray, np.ndarray, np.ndarray], Points]

    def of(self, rows: Scored) -> pd.DataFrame:
        """Empty unless some tested rows are of the class of interest and some are not."""
        assert rows.focus is not None
        scores, hits, alarms = rows.ranking(rows.focus)
        x, y = self.points(scores, hits, alarms) if hits[-1] and alarms[-1] else (np.empty(0), np.empty(0))
        return pd.DataFrame({self.x: x, self.y: y})


def _shares(counts: np.ndarray) -> np.ndarray:
    return np.append(0, counts / counts[-1])


def _precision_recall(_: np.ndarray, hits: np.ndarray, alarms: np.ndarray) -> Points:
    precision = hits / (hits + alarms)
    return _shares(hits), np.append(precision[0], precision)


def _calibration(scores: np.ndarray, hits: np.ndarray, alarms: np.ndarray) -> Points:
    """Bins of about as many rows each. Rows of one score share a bin."""
    reached = hits + alarms
    sizes = np.diff(reached, prepend=0)
    bins = np.unique((reached - sizes / 2) * _BINS // reached[-1], return_inverse=True)[1]
    rows, said, found = (np.bincount(bins, own) for own in (sizes, sizes * scores, np.diff(hits, prepend=0)))
    return (said / rows)[::-1], (found / rows)[::-1]


CURVES = {
    "roc": Curve(
        "ROC",
        "Toward the top left is better. The area under a curve is its AUC.",
        "false_alarm_rate",
        "recall",
        "Share of other rows flagged",
        "Share of the class found (recall)",
        lambda _, hits, alarms: (_shares(alarms), _shares(hits)),
    ),
    "precision_recall": Curve(
        "Precision-recall",
        "Toward the top right is better. The area under a curve is its average precision.",
        "recall",
        "precision",
        "Share of the class found (recall)",
        "Right among flagged (precision)",
        _precision_recall,
    ),
    "calibration": Curve(
        "Calibration",
        "On the diagonal, 30% means 3 rows in 10. Each dot is about a tenth of the rows.",
        "probability",
        "rate",
        "Probability given",
        "Share that is of the class",
        _calibration,
    ),
    "gains": Curve(
        "Gains",
        "Rows are ranked by their score. The steeper the start, the shorter the list to act on.",
        "rows",
        "recall",
        "Top share of rows",
        "Share of the class found",
        lambda _, hits, alarms: (_shares(hits + alarms), _shares(hits)),
    ),
}


def gains_sentence(rows: Scored, name: object) -> str:
    gains = CURVES["gains"].of(rows)
    if gains.empty:
        return ""
    held = np.interp(_TOP, gains["rows"], gains["recall"])
    return f"The top {_TOP:.0%} of rows hold {held:.0%} of {quote(name)}."
