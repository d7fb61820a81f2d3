"""What the inner folds decide for an SVM: its C, its share beside the main effects, and its probabilities."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from fpc_core.learners.linear import Linear
from fpc_core.learners.logistic import fit_logistic, fit_scaling, log_chances, one_hot
from fpc_core.learners.main_effects import main_effects
from fpc_core.learners.svm.fitting import Cost, svm_path
from fpc_core.learners.training import Training

Features = Callable[[Training], np.ndarray]

# C as a multiple of 1 / (a row's mean squared length), so that one scale suits any number of features.
_STRENGTHS = (0.25, 1.0, 4.0, 16.0, 64.0)
_CLEARLY_WORSE = 1.01
# The factor to expect of a margin and of log-odds, and the ridge toward it. They steady a small table.
MARGINS, LOG_ODDS = (3.0, 0.3), (1.0, 3.0)
_SHIFT_RIDGE, _LEAST_FACTOR = 1.0, 0.02
_SHARES, _SHARE_RIDGE = np.linspace(0.2, 1, 9), 20.0


@dataclass(frozen=True, eq=False)
class Scaling:
    """Scores times `factor`, plus `shift`, are log-odds that hold on unseen rows."""

    factor: float
    shift: np.ndarray

    @classmethod
    def fit(cls, scores: np.ndarray, targets: np.ndarray, prior: tuple[float, float]) -> Self:
        """From held-out scores, as scored classes by rows. The factor is positive, so ranks never turn."""
        # A little doubt about each label keeps the factor finite when no row is wrong.
        doubt = 1 / (targets.sum() + 2)
        targets = (1 - doubt) * targets + doubt * targets.mean(axis=0)
        found = fit_scaling(scores, targets, (prior[1], _SHIFT_RIDGE), prior[0] * scores)
        if prior[0] + found[0] >= _LEAST_FACTOR:
            return cls(prior[0] + found[0], found[1:])
        base = fit_logistic(np.ones((1, scores.shape[1])), targets, 0, _LEAST_FACTOR * scores)
        return cls(_LEAST_FACTOR, base.weights[0])

    def of_scores(self, scores: np.ndarray) -> np.ndarray:
        return self.factor * scores + self.shift[:, None]

    def of_model(self, model: Linear) -> Linear:
        return model.scaled(self.factor).shifted(self.shift)


@dataclass(frozen=True, eq=False)
class Tuning:
    """The model is the SVM of this `cost` under `scaling`, plus the main effects times `trend`.

    `loss` is the held-out log loss of the SVM alone.
    """

    cost: Cost
    scaling: Scaling
    loss: float
    trend: float = 0.0


def tune(training: Training, features: Features, with_main_effects: bool) -> Tuning:
    """`features` gives each inner fold its own, as those chosen with its held-out labels would flatter."""
    targets, costs = held_out_targets(training), [Cost(strength) for strength in _STRENGTHS]
    alone, scores = best_cost(training, features, costs, np.ones(len(targets)))
    if not with_main_effects:
        return alone
    trend, trends = held_out_trends(training)

    def loss(share: float) -> float:
        mixed = log_chances(share * scores + (1 - share) * trends)
        return _SHARE_RIDGE * (share - 0.5) ** 2 / 2 - float(np.vdot(targets, mixed))

    share = min(_SHARES, key=loss)
    last = Scaling.fit(share * scores + (1 - share) * trends, targets, LOG_ODDS)
    shift = last.factor * (share * alone.scaling.shift + (1 - share) * trend.shift) + last.shift
    scaling = Scaling(last.factor * share * alone.scaling.factor, shift)
    return replace(alone, scaling=scaling, trend=last.factor * (1 - share) * trend.factor)


def best_cost(
    training: Training, features: Features, costs: list[Cost], class_weights: np.ndarray
) -> tuple[Tuning, np.ndarray]:
    """Of these rising costs, the one of least held-out log loss once it is scaled; and those log-odds."""
    targets, held_out = held_out_targets(training), [rows.table for _, rows in training.inner_folds]
    paths = [svm_path(own.table, features(own), costs, class_weights) for own, _ in training.inner_folds]
    tried: list[tuple[Tuning, np.ndarray]] = []
    for cost, *models in zip(costs, *paths, strict=True):
        margins = np.vstack([*map(Linear.pattern_scores, models, held_out)]).T
        scaling = Scaling.fit(margins, targets, MARGINS)
        scores = scaling.of_scores(margins)
        tried.append((Tuning(cost, scaling, -float(np.vdot(targets, log_chances(scores)))), scores))
        best = min(tried, key=lambda own: own[0].loss)
        if tried[-1][0].loss > _CLEARLY_WORSE * best[0].loss:
            break
    return best


def held_out_targets(training: Training) -> np.ndarray:
    parts, n_classes = [rows.table for _, rows in training.inner_folds], len(training.classes)
    return np.hstack([one_hot(part.labels, n_classes, part.weights) for part in parts])


def held_out_trends(training: Training) -> tuple[Scaling, np.ndarray]:
    """The scaling of the main effects, and their held-out scores under it."""

    def measure() -> tuple[Scaling, np.ndarray]:
        scores = np.vstack([main_effects(own).scores(rows) for own, rows in training.inner_folds]).T
        scaling = Scaling.fit(scores, held_out_targets(training), LOG_ODDS)
        return scaling, scaling.of_scores(scores)

    return training.once("held-out main effects", measure)


def blended(svm: Linear, training: Training, tuning: Tuning) -> Linear:
    """An SVM whose itemsets start with `training.singles` takes in the main effects, item by item."""
    model = tuning.scaling.of_model(svm)
    if not tuning.trend:
        return model
    trends = main_effects(training).scaled(tuning.trend)
    model.weights[np.searchsorted(training.singles[:, 0], trends.itemsets[:, 0])] += trends.weights
    return replace(model, slopes=trends.slopes).shifted(trends.intercept)
