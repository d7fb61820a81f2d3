"""A few patterns with the weights that fit them best."""

from dataclasses import dataclass

import numpy as np

from fpc_core.learners.card.problem import Pattern, Problem
from fpc_core.learners.logistic import log_chances
from fpc_core.patterns.kernels.intrinsics import masked_sum
from fpc_core.runtime.cancel import checkpoint
from fpc_core.runtime.kernel import kernel
from fpc_core.runtime.lazy import cached_property

RIDGE = 0.3
_BASE_RIDGE = 0.01
_CLOSE_ENOUGH = 0.01  # In nats.


@dataclass(frozen=True, eq=False)
class Fitted:
    """`weights` are terms by scored classes, and `logs` every class's log chance in each row."""

    weights: np.ndarray
    logs: np.ndarray
    loss: float


def newton(
    design: np.ndarray, targets: np.ndarray, offset: np.ndarray, start: np.ndarray | None = None
) -> Fitted:
    """Ridge logistic regression on a handful of terms, of which the first is the base."""
    width, totals = 1 if len(targets) == 2 else len(targets), targets.sum(axis=0)
    ridge = np.array([_BASE_RIDGE] + [RIDGE] * (len(design) - 1))

    def at(weights: np.ndarray) -> Fitted:
        logs = log_chances(weights.T @ design + offset)
        return Fitted(weights, logs, float((ridge @ weights**2).sum() / 2 - np.vdot(targets, logs)))

    fitted = at(np.zeros((len(design), width)) if start is None else start)
    for _ in range(50):
        checkpoint()
        chances = np.exp(fitted.logs[-width:])
        slope = ((targets[-width:] - totals * chances) @ design.T - ridge * fitted.weights.T).ravel()
        step = np.linalg.solve(_curvature(design, chances, totals) + np.diag(np.tile(ridge, width)), slope)
        if step @ slope / 2 < _CLOSE_ENOUGH:
            break
        step = step.reshape(width, -1).T
        while (better := at(fitted.weights + step)).loss > fitted.loss:
            step = step / 2
        fitted = better
    return fitted


def _curvature(design: np.ndarray, chances: np.ndarray, totals: np.ndarray) -> np.ndarray:
    blocks = np.empty((len(chances), len(design), len(chances), len(design)))
    for a, own in enumerate(chances):
        for b in range(a + 1):
            blocks[a, :, b] = blocks[b, :, a] = (design * (totals * own * ((a == b) - chances[b]))) @ design.T
    return blocks.reshape(len(chances) * len(design), -1)


@dataclass(frozen=True, eq=False)
class Card:
    problem: Problem
    patterns: tuple[Pattern, ...] = ()
    start: np.ndarray | None = None

    @cached_property
    def fitted(self) -> Fitted:
        problem = self.problem
        return newton(problem.design(self.patterns), problem.targets, problem.offset, self.start)

    @property
    def loss(self) -> float:
        return self.fitted.loss

    @cached_property
    def chances(self) -> np.ndarray:
        """Scored classes by rows."""
        return np.exp(self.fitted.logs[-self.problem.width :])

    @cached_property
    def derivatives(self) -> tuple[np.ndarray, np.ndarray]:
        """The loss's negated slope and its curvature, as scored classes by bits."""
        problem, chances = self.problem, self.chances
        expected = problem.targets.sum(axis=0) * chances
        slopes, curvatures = problem.targets[-problem.width :] - expected, expected * (1 - chances)
        return problem.table.spread(slopes.astype(np.float32)), problem.table.spread(
            curvatures.astype(np.float32)
        )

    @cached_property
    def covers(self) -> np.ndarray:
        """The base's bitset, and then each pattern's."""
        return self.problem.covers(((), *self.patterns))

    @cached_property
    def covariances(self) -> np.ndarray:
        """Of the weights, for each scored class."""
        shared = sums(self.covers, self.covers, self.derivatives[1])
        return np.linalg.inv(shared + RIDGE * np.eye(len(self.covers)))

    def gains(self, covers: np.ndarray) -> np.ndarray:
        """What each new line would save, by the score test: the card's own lines absorb what they can."""
        slopes, curvatures = self.derivatives
        shared, pulls = sums(covers, self.covers, curvatures), sums(covers, self.covers[:1], slopes)[:, :, 0]
        unexplained = shared[:, :, 0] - np.einsum("kfp,kfp->kf", shared @ self.covariances, shared)
        return (pulls**2 / (np.maximum(unexplained, 0) + RIDGE)).sum(axis=0) / 2

    def adding(self, pattern: Pattern) -> "Card":
        start = np.vstack([self.fitted.weights, np.zeros(self.problem.width)])
        return Card(self.problem, (*self.patterns, pattern), start)

    def without_weakest(self) -> "Card":
        """Drop the pattern whose weight is least sure to differ from nothing."""
        variances = np.diagonal(self.covariances, axis1=1, axis2=2).T
        at = int((self.fitted.weights**2 / variances)[1:].sum(axis=1).argmin())
        patterns = self.patterns[:at] + self.patterns[at + 1 :]
        return Card(self.problem, patterns, np.delete(self.fitted.weights, at + 1, axis=0))


@kernel
def sums(first: np.ndarray, second: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Each row of `values`, summed over what each bitset in `first` shares with each in `second`."""
    totals = np.empty((len(values), len(first), len(second)))
    for layer in range(len(values)):
        for a in range(len(first)):
            for b in range(len(second)):
                totals[layer, a, b] = masked_sum(first[a], second[b], values[layer])
    return totals
