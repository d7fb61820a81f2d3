"""Cards with unrounded weights: one list of lines for a few classes, and a list for each of many."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from fpc_core.learners.card.problem import Pattern, Problem
from fpc_core.learners.card.search import grow, grow_quickly, pruned, regrown
from fpc_core.learners.card.weights import Card

MOST_CLASSES_ON_ONE_LIST = 5
_LINES_A_TURN, _SWEEPS = 7, 2
_SAMPLED_FROM, _SAMPLE_ROWS = 3000, 1000  # The sample has at most so many rows in the class, and out of it.


@dataclass(frozen=True, eq=False)
class Draft:
    """`weights` has a row for the base, and then one for each pattern."""

    patterns: tuple[Pattern, ...]
    weights: np.ndarray


def drafts(problem: Problem, sizes: Sequence[int], rng: np.random.Generator) -> list[Draft]:
    """A card for each of these rising budgets. The smaller ones are steps on the way to the largest."""
    if len(problem.targets) > MOST_CLASSES_ON_ONE_LIST:
        lists = _Lists(problem).grown(sizes[-1], rng).patterns
        return [_Lists(problem).filled([own[:size] for own in lists]).draft() for size in sizes]
    steps = [Card(problem)]
    steps += grow(steps[0], sizes[-1])
    if problem.limits.has_interactions and len(steps) > sizes[-1]:
        steps[-1] = regrown(steps[-1])
    cards = [pruned(steps[min(size, len(steps) - 1)]) for size in sizes]
    return [Draft(card.patterns, card.fitted.weights) for card in cards]


class _Lists:
    """Each class's own lines. With the others' scores held still, one class is a problem of two."""

    def __init__(self, problem: Problem) -> None:
        self.problem, priors = problem, np.log(problem.targets.sum(axis=1) + 0.5)
        self.patterns: list[tuple[Pattern, ...]] = [()] * len(priors)
        self.weights = [np.array([[prior]]) for prior in priors - priors.mean()]
        self.odds = np.repeat(np.exp(priors - priors.mean())[:, None], problem.table.n_rows, axis=1)

    def grown(self, most: int, rng: np.random.Generator) -> "_Lists":
        for size in [*range(_LINES_A_TURN, most, _LINES_A_TURN), most]:
            for label in range(len(self.patterns)):
                card = grow_quickly(_on_a_sample(self._card(label), rng), size)
                self.patterns[label], self.weights[label] = card.patterns, card.fitted.weights
                self._keep(label, pruned(self._card(label)))
        return self

    def filled(self, lists: list[tuple[Pattern, ...]]) -> "_Lists":
        for label, own in enumerate(lists):
            self._keep(label, replace(self._card(label), patterns=own, start=None))
        for label in list(range(len(lists))) * _SWEEPS:
            self._keep(label, self._card(label))
        return self

    def draft(self) -> Draft:
        patterns = tuple(dict.fromkeys(pattern for own in self.patterns for pattern in own))
        weights = np.zeros((1 + len(patterns), len(self.patterns)))
        for label, own in enumerate(self.patterns):
            weights[[0, *(1 + patterns.index(pattern) for pattern in own)], label] = self.weights[label][:, 0]
        return Draft(patterns, weights)

    def _card(self, label: int) -> Card:
        rivals = self.odds[:label].sum(axis=0) + self.odds[label + 1 :].sum(axis=0)
        return Card(self.problem.of_class(label, -np.log(rivals)), self.patterns[label], self.weights[label])

    def _keep(self, label: int, card: Card) -> None:
        self.patterns[label], self.weights[label] = card.patterns, card.fitted.weights
        self.odds[label] = np.exp(card.fitted.weights[:, 0] @ self.problem.design(card.patterns))


def _on_a_sample(card: Card, rng: np.random.Generator) -> Card:
    """The class's rows, and the others that it is most mistaken for. The offset undoes the choosing."""
    problem = card.problem
    if not _SAMPLED_FROM <= len(problem.labels) == problem.table.n_rows:
        return card
    assert card.start is not None
    is_own = problem.labels == 1
    chances = expit(card.start[:, 0] @ problem.design(card.patterns) + problem.offset)
    appeal = np.sqrt(chances) + 1e-6
    if_own = min(1, _SAMPLE_ROWS / max(is_own.sum(), 1))
    if_other = np.minimum(1, appeal * _SAMPLE_ROWS / appeal[~is_own].sum())
    rows = np.flatnonzero(rng.random(len(is_own)) < np.where(is_own, if_own, if_other))
    sample = replace(problem, offset=problem.offset + np.log(if_own / if_other)).take(rows)
    return Card(sample, card.patterns, card.start)
