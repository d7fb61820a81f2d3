"""A few patterns with the weights that fit them best."""

from dataclasses import dataclass

import numpy as np

from fpc_core.learners.card.problem import Pattern, Problem
from fpc_core.learners.logistic import Fitted, fit_logistic
from fpc_core.patterns.kernels.intrinsics import masked_sum
from fpc_core.runtime.kernel import kernel
from fpc_core.runtime.lazy import cached_property

RIDGE = 0.3


@dataclass(frozen=True, eq=False)
class Card:
    problem: Problem
    patterns: tuple[Pattern, ...] = ()
    start: np.ndarray | None = None

    @cached_property
    def fitted(self) -> Fitted:
        problem = self.problem
        return fit_logistic(problem.design(self.patterns), problem.targets, RIDGE, problem.offset, self.start)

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
