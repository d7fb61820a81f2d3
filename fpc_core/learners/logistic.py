"""Ridge logistic regression by Newton's method. Arrays have the rows last, so sums over classes are fast."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from fpc_core.runtime.cancel import checkpoint

_INTERCEPT_RIDGE = 0.01
_CLOSE_ENOUGH = 0.01  # In nats.


@dataclass(frozen=True, eq=False)
class Fitted:
    """`logs` holds every class's log probability in each row. `loss` has the penalty in."""

    weights: np.ndarray
    logs: np.ndarray
    loss: float


def log_chances(scores: np.ndarray) -> np.ndarray:
    """From the scored classes to every class: of two, only the second is scored."""
    if len(scores) == 1:
        first = -np.maximum(scores, 0) - np.log1p(np.exp(-np.abs(scores)))
        return np.concatenate([first, first + scores])
    shifted = scores - scores.max(axis=0)
    return shifted - np.log(np.exp(shifted).sum(axis=0))


def one_hot(labels: np.ndarray, n_classes: int, weights: np.ndarray | None = None) -> np.ndarray:
    """Targets: each class's weight in each row."""
    return (labels == np.arange(n_classes)[:, None]) * (1.0 if weights is None else weights)


def fit_logistic(
    design: np.ndarray,
    targets: np.ndarray,
    ridge: float,
    offset: np.ndarray | float = 0.0,
    start: np.ndarray | None = None,
) -> Fitted:
    """Weights as terms by scored classes. The first row of `design` is the intercept's."""
    width, size, totals = 1 if len(targets) == 2 else len(targets), len(design), targets.sum(axis=0)

    def derivatives(errors: np.ndarray, chances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if width == 1:
            roots = design * np.sqrt(totals * chances * (1 - chances))
            return design @ errors[0], roots @ roots.T
        roots = (design * (chances * np.sqrt(totals))[:, None]).reshape(width * size, -1)
        curvature = -(roots @ roots.T)
        for at, own in zip(range(0, width * size, size), chances, strict=True):
            curvature[at : at + size, at : at + size] += (design * (totals * own)) @ design.T
        return (errors @ design.T).ravel(), curvature

    ridges = np.tile([_INTERCEPT_RIDGE] + [ridge] * (size - 1), width)
    first = np.zeros(width * size) if start is None else start.T.ravel()
    found = _newton(lambda own: own.reshape(width, -1) @ design + offset, derivatives, targets, ridges, first)
    return replace(found, weights=found.weights.reshape(width, -1).T)


def fit_scaling(
    scores: np.ndarray, targets: np.ndarray, ridges: tuple[float, float], offset: np.ndarray
) -> np.ndarray:
    """One factor for all classes' `scores`, then an intercept for each: Platt scaling for any number."""
    totals = targets.sum(axis=0)

    def derivatives(errors: np.ndarray, chances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        expected, means = totals * chances, (chances * scores).sum(axis=0)
        both = np.vstack([means, chances])
        curvature = -(both * totals) @ both.T
        curvature += np.diag(np.append(np.vdot(expected, scores**2), expected.sum(axis=1)))
        curvature[0, 1:] = curvature[1:, 0] = curvature[0, 1:] + (expected * scores).sum(axis=1)
        return np.append(np.vdot(errors, scores), errors.sum(axis=1)), curvature

    each = np.repeat(ridges, [1, len(scores)])
    return _newton(lambda own: own[0] * scores + own[1:, None] + offset, derivatives, targets, each).weights


def _newton(
    scores: Callable[[np.ndarray], np.ndarray],
    derivatives: Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]],
    targets: np.ndarray,
    ridges: np.ndarray,
    start: np.ndarray | None = None,
) -> Fitted:
    """`derivatives` gives the log likelihood's slope and negated curvature, from errors and probabilities."""
    width, totals = 1 if len(targets) == 2 else len(targets), targets.sum(axis=0)

    def at(weights: np.ndarray) -> Fitted:
        logs = log_chances(scores(weights))
        return Fitted(weights, logs, float(ridges @ weights**2 / 2 - np.vdot(targets, logs)))

    fitted = at(np.zeros(len(ridges)) if start is None else start)
    for _ in range(50):
        checkpoint()
        chances = np.exp(fitted.logs[-width:])
        slope, curvature = derivatives(targets[-width:] - totals * chances, chances)
        slope = slope - ridges * fitted.weights
        step = np.linalg.solve(curvature + np.diag(ridges), slope)
        if step @ slope / 2 < _CLOSE_ENOUGH:
            break
        while (better := at(fitted.weights + step)).loss > fitted.loss:
            step = step / 2
        fitted = better
    return fitted
