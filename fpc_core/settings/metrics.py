"""Each metric, once. All are worked out from scored rows, whether out of fold or from a file.

NumPy is imported late, because the command's help lists the metrics.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from fpc_core.messages.errors import FPCError
from fpc_core.messages.wording import listing, quote

if TYPE_CHECKING:
    from numpy import ndarray

# A study leads with AUC when the commonest class has this many times the rows of the rarest.
_UNEQUAL = 1.75


@dataclass(frozen=True, eq=False)
class Scored:
    """Rows with their true and predicted class numbers, and a probability for each class.

    `focus` is the class of interest. Without one, a ranking metric is the mean over the classes.
    """

    truth: ndarray
    predicted: ndarray
    probabilities: ndarray | None = None
    focus: int | None = None
    weights: ndarray | None = None  # How many rows each stands for.
    is_guess: bool = False  # Its probabilities differ a little between folds, which ranks nothing.

    def take(self, rows: ndarray) -> Scored:
        by_row = {name: own[rows] for name, own in vars(self).items() if getattr(own, "ndim", 0)}
        return replace(self, **by_row)

    def mean(self, values: ndarray) -> float:
        return float(values.mean() if self.weights is None else values @ self.weights / self.weights.sum())

    def ranking(self, label: int) -> tuple[ndarray, ndarray, ndarray]:
        """Each distinct score of a class, falling, with the rows of it and of others that reach it."""
        import numpy as np

        assert self.probabilities is not None
        own = self.probabilities[:, label]
        scores, places = np.unique(
            -np.full_like(own, self.mean(own)) if self.is_guess else -own, return_inverse=True
        )
        by_score = np.bincount(2 * places + (self.truth == label), self.weights, 2 * len(scores))
        return -scores, by_score[1::2].cumsum(), by_score[::2].cumsum()


@dataclass(frozen=True)
class Metric:
    """`of` gives NaN where the rows cannot tell, as for AUC on rows of one class."""

    title: str
    help: str
    of: Callable[[Scored], float]
    needs_probabilities: bool = True
    is_loss: bool = False  # Lower is better, and there is no upper limit.
    is_percent: bool = False
    is_mean_of_folds: bool = False  # Otherwise the rows of all folds are pooled.

    @property
    def sign(self) -> int:
        return -1 if self.is_loss else 1

    @property
    def format(self) -> str:
        return ".1%" if self.is_percent else ".3f"

    @property
    def in_words(self) -> str:
        return self.title if self.title.isupper() else self.title.lower()

    def text(self, value: float) -> str:
        return format(value, self.format)

    def change(self, difference: float) -> str:
        """Signed, and in points for a percentage."""
        scale, digits = (100, 1) if self.is_percent else (1, 3)
        return f"{round(scale * difference, digits) + 0:+.{digits}f}"


def _accuracy(rows: Scored) -> float:
    return rows.mean(rows.truth == rows.predicted)


def _log_loss(rows: Scored) -> float:
    import numpy as np

    assert rows.probabilities is not None
    own, tiny = rows.probabilities[np.arange(len(rows.truth)), rows.truth], np.finfo(float).eps
    return rows.mean(-np.log(own.clip(tiny, 1 - tiny)))


def _by_ranking(area: Callable[[ndarray, ndarray], float]) -> Callable[[Scored], float]:
    def of(rows: Scored) -> float:
        assert rows.probabilities is not None
        labels = range(rows.probabilities.shape[1]) if rows.focus is None else [rows.focus]
        curves = [rows.ranking(label)[1:] for label in labels]
        areas = [area(hits, alarms) for hits, alarms in curves if hits[-1] and alarms[-1]]
        return float(sum(areas) / len(areas)) if areas else math.nan

    return of


def _roc_area(hits: ndarray, alarms: ndarray) -> float:
    twice = alarms[0] * hits[0] + (alarms[1:] - alarms[:-1]) @ (hits[1:] + hits[:-1])
    return twice / (2 * hits[-1] * alarms[-1])


def _precision_area(hits: ndarray, alarms: ndarray) -> float:
    precision = hits / (hits + alarms)
    return (hits[0] * precision[0] + (hits[1:] - hits[:-1]) @ precision[1:]) / hits[-1]


METRICS = {
    "accuracy": Metric(
        "Accuracy",
        "The share of rows whose class is predicted rightly.",
        _accuracy,
        needs_probabilities=False,
        is_percent=True,
        is_mean_of_folds=True,
    ),
    "auc": Metric(
        "AUC",
        "The chance that a row of the class is ranked above a row of another. Guessing gets 0.5.",
        _by_ranking(_roc_area),
    ),
    "average_precision": Metric(
        "Average precision",
        "The share of the class among the top rows, averaged down the ranked list.",
        _by_ranking(_precision_area),
    ),
    "log_loss": Metric(
        "Log loss", "How far the probabilities are off, in nats. Lower is better.", _log_loss, is_loss=True
    ),
}


def find_focus(focus: Any, classes: ndarray, class_counts: ndarray) -> int:
    """The number of the class of interest: by default the rarest, and the last of those."""
    if focus is None:
        return min(reversed(range(len(classes))), key=lambda label: class_counts[label] or math.inf)
    names = [str(name) for name in classes.tolist()]
    for found in (
        [at for at, name in enumerate(names) if name == str(focus)],
        [at for at, name in enumerate(classes.tolist()) if name == focus],
        [at for at, name in enumerate(names) if name.casefold() == str(focus).casefold()],
    ):
        if len(found) == 1:
            return found[0]
    raise FPCError(f"focus must be one of the classes {listing(names)}; got {quote(focus)}.")


def metric_focus(focus: Any, classes: ndarray, class_counts: ndarray) -> int | None:
    """As `Scored.focus`: three or more classes are averaged unless one is named."""
    return None if focus is None and len(classes) > 2 else find_focus(focus, classes, class_counts)


def leading_metric(chosen: str | None, class_counts: ndarray) -> tuple[str, str]:
    """The metric to judge by, and the reason if it was chosen for the user."""
    if chosen or class_counts.max() < _UNEQUAL * class_counts[class_counts > 0].min():
        return chosen or "accuracy", ""
    share = class_counts.max() / class_counts.sum()
    return "auc", (
        f"Judged by AUC, because the classes are unequal: always guessing the commonest is {share:.0%} "
        "accurate, and finds no other."
    )
