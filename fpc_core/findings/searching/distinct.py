"""From many patterns to a short list in which each says something that the others do not."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from fpc_core.findings.confounding import Confounders, Explanation
from fpc_core.findings.sample import crossed
from fpc_core.findings.searching.search import Scope, Search
from fpc_core.findings.searching.space import Pattern, Selector, variables_of, without

_MAX_OVERLAP, _STEP_OVERLAP = 0.5, 0.75
_LEAST_SHARE = 0.2  # Of the rise over the base rate, for a condition to be worth reading.
_SINGLES, _LONG_SHOTS, _MOST_STEPS = 3, 3, 4


@dataclass(eq=False)
class Pick:
    """A pattern, and its `steps`: other cuts or values of the same columns that also stand out."""

    search: Search
    pattern: Pattern
    steps: list[Pattern] = field(default_factory=list)

    @property
    def rows(self) -> np.ndarray:
        return self.search.space.rows(self.pattern)

    @property
    def reach(self) -> np.ndarray:
        return np.logical_or.reduce([self.search.space.rows(own) for own in (self.pattern, *self.steps)])

    @property
    def telling_steps(self) -> list[Pattern]:
        """The pattern, and a few steps that each hold clearly other rows."""
        kept, size, rows = [self.pattern], self.search.size, self.search.space.rows
        for step in self.steps:
            if all(
                size(rows(step) & rows(own)) < _STEP_OVERLAP * size(rows(step) | rows(own)) for own in kept
            ):
                kept.append(step)
        return kept[: 1 + _MOST_STEPS]

    @property
    def worth(self) -> float:
        return self.search.everywhere.worth(self.pattern)


class ShortList:
    """The picks of some searches that compete for the same rows: one class, or the high and the low."""

    def __init__(self, confounders: Mapping[Search, Confounders], size: int) -> None:
        self._confounders, self._size = confounders, size
        self.searches = list(confounders)
        self._space = self.searches[0].space
        self._explanations: dict[tuple[Search, Pattern, Selector], Explanation | None] = {}
        self._picks: list[Pick] = []

    def picks(self) -> list[Pick]:
        """Best first."""
        self._cover(self.searches, self._space.sample.everything, (), self._size)
        self._add_singles()
        for pick in sorted(self._picks, key=lambda pick: -pick.worth)[: self.searches[0].breadth(self._size)]:
            if not self.explanation(pick):
                # Rows that another finding explains would make any overlap with it look like news.
                apart = [other for other in self._picks if not _is_within(pick.rows, other.reach)]
                self._cover([pick.search], pick.rows & ~self._covered(apart), pick.pattern, _MOST_STEPS)
        for pick in list(self._picks):
            if self._is_all_in_narrower(pick):
                self._picks.remove(pick)
        return sorted(self._picks, key=lambda pick: -pick.worth)

    def long_shots(self) -> list[Pick]:
        """The best single conditions, for a table in which nothing passes."""
        return self._singles(_LONG_SHOTS)

    def explanation(self, pick: Pick) -> tuple[Selector, Explanation] | None:
        found = ((own, self._explain(pick.search, pick.pattern, own)) for own in pick.pattern)
        return next(((selector, own) for selector, own in found if own), None)

    def _explain(self, search: Search, pattern: Pattern, selector: Selector) -> Explanation | None:
        if (key := (search, pattern, selector)) not in self._explanations:
            space, name = self._space, self._space.variables[selector.variable].feature.name
            rows = space.rows(pattern), space.rows(without(pattern, selector))
            self._explanations[key] = self._confounders[search].explanation(*rows, name)
        return self._explanations[key]

    def _cover(self, searches: Sequence[Search], rows: np.ndarray, fixed: Pattern, rounds: float) -> None:
        """Take the best pattern, set its rows aside, and go on while the rest still holds one."""
        proxies: set[int] = set()
        while rounds > 0:
            scopes = [Scope(search, rows, fixed, frozenset(proxies)) for search in searches]
            found = [(scope, own) for scope in scopes if (own := scope.best(self._allowed_in(scope)))]
            if not found:
                return
            scope, own = max(found, key=lambda pair: pair[0].worth(pair[1]))
            search, own = scope.search, self._without_passengers(scope, own)
            pattern = scope.whole(own)
            # A column that only stands for another makes way for it, unless the user asked for that column.
            explained = {
                one.variable for one in own if one in pattern and self._explain(search, pattern, one)
            }
            if explained := explained - (search.required or set()):
                proxies |= explained
                continue
            if not own:
                return
            if (is_step := not self._add(search, pattern)) and fixed:
                self._steepen(search, pattern, self._space.rows(pattern) & rows)
            rows, rounds = rows & ~self._space.rows(pattern), rounds - (0.5 if is_step else 1)

    def _steepen(self, search: Search, step: Pattern, rows: np.ndarray) -> None:
        """Inside a step there may be one more."""
        others = frozenset(range(len(self._space.variables))) - variables_of(step)
        scope = Scope(search, rows, step, others)
        if own := scope.best(self._allowed_in(scope)):
            self._add(search, scope.whole(own))

    def _add(self, search: Search, pattern: Pattern) -> bool:
        """Whether the pattern became a finding of its own, and not a step."""
        if owner := self._owner(search, pattern):
            owner.steps.append(pattern)
        else:
            self._picks.append(Pick(search, pattern))
        return owner is None

    def _owner(self, search: Search, pattern: Pattern) -> Pick | None:
        """The finding that this pattern cuts elsewhere, adds values to, or loosens for another condition."""
        rows, variables = self._space.rows(pattern), variables_of(pattern)

        def is_step_of(pick: Pick) -> bool:
            if variables_of(pick.pattern) == variables:
                changed = variables_of(tuple({*pattern} ^ {*pick.pattern}))
                is_next = len(changed) == 1 and self._adjoins(pattern, pick, *changed)
                return is_next or bool((pick.reach & rows).any())
            is_looser = variables_of(pick.pattern) < variables and not _is_within(rows, pick.rows)
            return is_looser and search.size(rows & pick.rows) > _MAX_OVERLAP * search.size(pick.rows)

        return next((pick for pick in self._picks if pick.search is search and is_step_of(pick)), None)

    def _adjoins(self, pattern: Pattern, pick: Pick, variable: int) -> bool:
        def bins(own: Pattern) -> int:
            first, *others = (selector.bins for selector in own if selector.variable == variable)
            return first & others[0] if others else first

        new, is_ordered = bins(pattern), self._space.variables[variable].is_ordered
        return not is_ordered or any((new << 1 | new >> 1) & bins(own) for own in (pick.pattern, *pick.steps))

    def _allowed_in(self, scope: Scope) -> Callable[[Pattern], bool]:
        search, space = scope.search, self._space
        taken = [(pick, pick.rows) for pick in self._picks if pick.search is search]
        verdicts: dict[Pattern, bool] = {}

        def is_allowed(own: Pattern) -> bool:
            pattern = scope.whole(own)
            if scope.worth(own) < -search.cost(own) / 2 or not search.passes(pattern):
                return False
            rows = space.rows(pattern)
            if not scope.rows.all():  # The rows that it adds must stand out too.
                tries = search.tries(own) if not scope.fixed else max(map(search.tries_for, own))
                if search.evidence.gap(rows, scope.rows).p * tries > search.alpha:
                    return False
                if not scope.fixed and _lift(search, rows & scope.rows) <= 0:
                    return False
            return all(_is_distinct(search, pattern, rows, *other) for other in taken)

        return lambda own: verdicts[own] if own in verdicts else verdicts.setdefault(own, is_allowed(own))

    def _without_passengers(self, scope: Scope, own: Pattern) -> Pattern:
        """A condition that shuts out a handful of rows can pass its test, and still tell a reader nothing."""

        def lift(conditions: Pattern) -> float:
            return _lift(scope.search, self._space.rows(scope.whole(conditions)))

        least, is_allowed = (1 - _LEAST_SHARE) * lift(own), self._allowed_in(scope)
        lean = max((without(own, one) for one in own), key=lift)
        if lift(lean) <= least:
            return own
        while lean[1:] and not is_allowed(lean):  # The other conditions may have passed only with its help.
            lean = max((without(lean, one) for one in lean), key=scope.worth)
        return lean and (self._without_passengers(scope, lean) if is_allowed(lean) else own)

    def _add_singles(self) -> None:
        """The strongest columns are named whatever else holds their rows, or explains them.

        So are weaker ones that stand out between rows that are alike in the findings so far.
        """
        for rank, single in enumerate(self._singles(self._size)):
            search, variables = single.search, variables_of(single.pattern)
            users = [pick for pick in self._picks if variables <= variables_of(pick.pattern)]
            if not search.passes(single.pattern) or any(
                variables_of(own.pattern) == variables for own in users
            ):
                continue
            is_wanted = rank < _SINGLES and not users
            if not is_wanted:
                others = [pick.reach for pick in self._picks if not _is_within(single.rows, pick.reach)]
                within = search.evidence.within(crossed(search.evidence.strata, *others))
                p = within.gap(single.rows, self._space.sample.everything).p
                is_wanted = p * search.tries(single.pattern) <= search.alpha and not self.explanation(single)
            rivals = [
                own
                for own in self._picks
                if own.search is search and (rank >= _SINGLES or own in users or not own.pattern[1:])
            ]
            if is_wanted and (
                self.explanation(single)
                or all(_is_distinct(search, single.pattern, single.rows, own, own.rows) for own in rivals)
            ):
                self._picks.append(single)

    def _singles(self, most: int) -> list[Pick]:
        found = [
            Pick(search, own)
            for search in self.searches
            for own in search.everywhere.additions((), 2 * most)
            if search.is_eligible(own)
        ]
        best: dict[int, Pick] = {}
        for pick in sorted(found, key=lambda own: (max(own.search.p_values(own.pattern)), -own.worth)):
            best.setdefault(pick.pattern[0].variable, pick)
        return list(best.values())[:most]

    def _is_all_in_narrower(self, pick: Pick) -> bool:
        """Whether a broad pattern stands out only by the narrower ones inside it."""
        rows = pick.reach
        others = [
            own for own in self._picks if own.search is pick.search and not _is_within(pick.rows, own.rows)
        ]
        if self.explanation(pick) or not any(_is_within(own.rows, rows) for own in others):
            return False
        return pick.search.evidence.gap(rows, ~self._covered(others)).p > 0.01

    def _covered(self, picks: Sequence[Pick]) -> np.ndarray:
        return np.logical_or.reduce([~self._space.sample.everything, *(pick.reach for pick in picks)])


def _is_distinct(search: Search, pattern: Pattern, rows: np.ndarray, other: Pick, theirs: np.ndarray) -> bool:
    """Two findings share half of their rows at most, unless one clearly narrows the other."""
    if pattern in (other.pattern, *other.steps):
        return False
    if _is_within(rows, theirs) or _is_within(theirs, rows):
        tries = max(map(search.tries_for, {*pattern} ^ {*other.pattern}))
        return search.evidence.gap(rows & theirs, rows | theirs).p * tries <= search.alpha
    return search.size(rows & theirs) <= _MAX_OVERLAP * search.size(rows | theirs)


def _lift(search: Search, rows: np.ndarray) -> float:
    """How far the rows' mean score lies above that of their strata."""
    sizes, sums, _ = search.evidence.by_stratum(rows)
    return float((sums.sum() - sizes @ search.evidence.stratum_means) / max(sizes.sum(), 1e-9))


def _is_within(rows: np.ndarray, broader: np.ndarray) -> bool:
    return not (rows & ~broader).any()
