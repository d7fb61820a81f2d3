"""Climb to the patterns that win most log-likelihood for their price. The tests alone decide what passes."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from fpc_core.findings.evidence import Evidence, Gap, ratio
from fpc_core.findings.outcomes import Outcome
from fpc_core.findings.sample import sums_by
from fpc_core.findings.searching.space import MAX_LENGTH, Pattern, Selector, Space, variables_of, without
from fpc_core.runtime.cancel import checkpoint
from fpc_core.runtime.lazy import cached_property

_VARIABLES_TRIED, _STARTS, _BEAM_WIDTH = 3, 4, 60
_MANY_CELLS, _LEAST_BREADTH = 4e6, 0.2
# A further condition is tested at its own price, times this for the several patterns that it is tried in.
_PARENTS = 4


@dataclass(frozen=True, eq=False)
class Search:
    """For one outcome and direction, of `n_searches` that share `alpha`.

    A pattern must use one of the `required` variables, unless that is None.
    """

    space: Space
    outcome: Outcome
    min_rows: int
    required: frozenset[int] | None
    alpha: float
    n_searches: int
    _gaps: dict[tuple[Pattern, Pattern], Gap] = field(default_factory=dict, init=False)

    @cached_property
    def evidence(self) -> Evidence:
        return self.outcome.evidence(self.space.sample)

    def gap(self, pattern: Pattern, parent: Pattern = ()) -> Gap:
        if (pattern, parent) not in self._gaps:
            self._gaps[pattern, parent] = self.evidence.gap(self.space.rows(pattern), self.space.rows(parent))
        return self._gaps[pattern, parent]

    def tries(self, pattern: Pattern) -> float:
        """What a pattern's p-value is multiplied by, to allow for all that could have been found."""
        return self.n_searches * math.exp(self.space.whole_price(pattern))

    def tries_for(self, selector: Selector) -> float:
        return _PARENTS * math.exp(self.space.price(selector))

    def p_values(self, pattern: Pattern) -> Iterator[float]:
        """Against all rows, then against each pattern with a condition fewer, allowing for the search."""
        yield self.gap(pattern).p * self.tries(pattern)
        for selector in pattern if pattern[1:] else ():
            yield self.gap(pattern, without(pattern, selector)).p * self.tries_for(selector)

    def is_eligible(self, pattern: Pattern) -> bool:
        if not 0 < len(pattern) <= MAX_LENGTH or math.isinf(self.space.whole_price(pattern)):
            return False
        if self.required is not None and self.required.isdisjoint(variables_of(pattern)):
            return False
        return self.size(self.space.rows(pattern)) >= self.min_rows

    def passes(self, pattern: Pattern) -> bool:
        return self.is_eligible(pattern) and all(p <= self.alpha for p in self.p_values(pattern))

    def breadth(self, most: int) -> int:
        """How many things to try. In a large table each costs more, and luck misleads a climb less."""
        cells = self.space.cells_a_row * self.space.sample.size * self.n_searches
        return math.ceil(most * np.clip(_MANY_CELLS / max(cells, 1), _LEAST_BREADTH, 1))

    def close(self) -> None:
        """The scope refers back here, which would hold a large table's arrays until a full collection."""
        vars(self).pop("everywhere", None)

    def size(self, rows: np.ndarray) -> float:
        return float(self.evidence.by_stratum(rows)[0].sum())

    @cached_property
    def everywhere(self) -> "Scope":
        return Scope(self, self.space.sample.everything)

    @cached_property
    def design_effects(self) -> np.ndarray:
        """By how much clusters inflate each variable's luck. In a climb it costs that much more."""
        effects = np.ones(len(self.space.variables))
        if self.space.sample.clusterings:
            for variable, selector in {own.variable: own for own in self.everywhere.halves()[::-1]}.items():
                effects[variable] = self.gap((selector,)).design_effect
        return effects

    @cached_property
    def costs(self) -> np.ndarray:
        return self.space.prices * self.design_effects[self.space.owners]

    def cost(self, pattern: Pattern) -> float:
        return sum(self.space.price(own) * self.design_effects[own.variable] for own in pattern)

    @cached_property
    def candidates(self) -> list[Pattern]:
        """A beam search. It starts from weak conditions too, as two may matter only together."""
        scope, width = self.everywhere, self.breadth(_BEAM_WIDTH)
        level = [*scope.additions((), width), *((own,) for own in scope.halves())]
        found = list(level)
        for length in range(1, MAX_LENGTH):
            checkpoint()
            beam = sorted(dict.fromkeys(level), key=scope.worth, reverse=True)[: 2 * width // length]
            level = [grown for own in beam for grown in scope.additions(own) if len(grown) > length]
            found += level
        return list(dict.fromkeys(found))


class Scope:
    """The rows on which patterns are scored, the conditions that they must keep, and variables to avoid."""

    def __init__(
        self, search: Search, rows: np.ndarray, fixed: Pattern = (), barred: frozenset[int] = frozenset()
    ) -> None:
        self.search, self.rows, self.fixed, self._barred = search, rows, fixed, barred
        self._is_open = ~np.isin(search.space.owners, list(barred))
        evidence, weights = search.evidence, search.space.sample.weights
        self._values = evidence.moments.copy()
        sizes, sums, squares = evidence.by_stratum(rows)
        self._values[:, 2] = weights * ratio(sums, sizes)[evidence.strata]
        explained = sums @ ratio(sums, sizes)
        # The quasi-binomial dispersion, which is 1 for a rate.
        self.dispersion = max((squares.sum() - explained) / max(sums.sum() - explained, 1e-9), 1e-9)
        self._gains: dict[Pattern, float] = {}
        self._additions: dict[tuple[Pattern, int], list[Pattern]] = {}

    def whole(self, own: Pattern) -> Pattern:
        return self.search.space.joined((*self.fixed, *own))

    def worth(self, own: Pattern) -> float:
        """What the conditions win here, in nats, less what it takes to name them."""
        if own not in self._gains:
            evidence, rows = self.search.evidence, self.rows & self.search.space.rows(own)
            sums = sums_by(evidence.strata, evidence.n_strata, rows, self._values).sum(axis=1, keepdims=True)
            self._gains[own] = float(self._surprise(*sums)[0])
        return round(self._gains[own] - self.search.cost(own), 6)

    def additions(self, others: Pattern, most: int = _VARIABLES_TRIED) -> list[Pattern]:
        """`others` with the best condition of each of the most promising variables."""
        if (others, most) not in self._additions:
            search, space = self.search, self.search.space
            sums, order = space.count(self.rows & space.rows(others), self._values)
            gains = self._surprise(*sums)
            is_open = (gains > 0) & (sums[0] >= search.min_rows - 1e-6) & self.is_wanted(others)
            worths, found = np.where(is_open, (gains - search.costs).round(6), -np.inf), list[Pattern]()
            while len(found) < most and is_open.any() and worths[best := int(worths.argmax())] > -np.inf:
                found.append(space.joined((*others, space.selector(best, order))))
                self._gains[found[-1]] = float(gains[best])
                worths[space.owners == space.owners[best]] = -np.inf
            self._additions[others, most] = found
        return self._additions[others, most]

    def halves(self) -> list[Selector]:
        """For each binned variable, its cheap conditions that take no extreme share of the rows."""
        space = self.search.space
        (sizes, *_), order = space.count(self.rows, self._values)
        share = (sizes / space.sample.size).clip(1e-9, 1 - 1e-9)
        plainness = (np.log(share * (1 - share)) - space.prices).round(6)
        found = []
        for at, variable in enumerate(space.variables[: space.n_binned]):
            options = np.flatnonzero((space.owners == at) & self.is_wanted(()))
            best = options[np.argsort(-plainness[options], kind="stable")]
            found += [space.selector(own, order) for own in best[: 2 if variable.is_ordered else 6]]
        return found

    def best(self, is_allowed: Callable[[Pattern], bool]) -> Pattern | None:
        """The best allowed pattern that a climb from the leading candidates reaches."""
        starts: dict[frozenset[int], Pattern] = {}
        n_starts = self.search.breadth(_STARTS)
        for own in sorted(self.search.candidates if not self.fixed else (), key=self.worth, reverse=True):
            if len(starts) < n_starts and self._gains[own] > 0 and not self._barred & variables_of(own):
                starts.setdefault(variables_of(own), own)
        climbed = (
            self._climb(own, is_allowed)
            for own in [*starts.values(), *self.additions(())[: self.search.breadth(2)]]
        )
        return max(filter(None, climbed), key=self.worth, default=None)

    def _climb(self, own: Pattern, is_allowed: Callable[[Pattern], bool]) -> Pattern | None:
        """Add, drop, swap or move one condition at a time."""
        best = own if is_allowed(own) else None
        while True:
            checkpoint()
            parents = [without(own, selector) for selector in own]
            grown = [
                new for parent in [own] * (len(own) < MAX_LENGTH) + parents for new in self.additions(parent)
            ]
            least = -math.inf if best is None else self.worth(best)
            better = [new for new in dict.fromkeys([*parents, *grown]) if new and self.worth(new) > least]
            if step := next(filter(is_allowed, sorted(better, key=self.worth, reverse=True)), None):
                best = own = step
            elif best is None and own[1:]:
                own = max(parents, key=self.worth)
            else:
                return best

    def is_wanted(self, others: Pattern) -> np.ndarray:
        """The options that may join these conditions."""
        required = self.search.required
        if required is None or required & variables_of((*self.fixed, *others)):
            return self._is_open
        return self._is_open & np.isin(self.search.space.owners, list(required))

    def _surprise(self, sizes: np.ndarray, scores: np.ndarray, expected: np.ndarray) -> np.ndarray:
        """The log-likelihood that a group wins by a rate of its own, if that is the higher one.

        The other rows' gain is left out, which ranks a pure group above a large one that is barely raised.
        """
        misses, tiny = np.maximum(sizes - scores, 0), 1e-9
        won = scores * np.log((np.abs(scores) + tiny) / (np.abs(expected) + tiny))
        won += misses * np.log((misses + tiny) / (np.abs(sizes - expected) + tiny))
        return np.where(scores > expected + 1e-6, won / self.dispersion, 0.0)
