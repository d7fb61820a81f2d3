"""From many candidates to a short list in which each pattern says something that the others do not."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from fpc_core.findings.candidates import Pattern, Search, without
from fpc_core.findings.evidence import tally
from fpc_core.findings.refining import Scope, refine, round_cuts
from fpc_core.patterns.bitsets import NO_ITEM

MAX_OVERLAP = 0.5
_STARTS = 4
_LONG_SHOTS, _LAX_LEVEL = 3, 0.45
_LEAST_SHARE = 0.2  # Of the rise over the base rate, for an item to be worth reading.


def short_list(search: Search, size: int) -> list[Pattern]:
    """At most `size` patterns, the one that adds most first."""
    everywhere = Scope(search, np.ones(search.table.n_rows, bool))
    kept = _cover(everywhere, [], size)
    for pattern in list(kept):
        # Rows that another finding explains would make any overlap with it look like news.
        apart = [other for other in kept if not _narrows(search, pattern, other)]
        own_rows = search.reader.matches(pattern) & ~_covered(search, apart)
        kept += _cover(Scope(search, own_rows, pattern), kept, (size + 1) // 2)
    for pattern in list(kept):
        if _is_all_in_narrower(search, pattern, kept):
            kept.remove(pattern)
    for pattern in list(kept):
        kept.remove(pattern)
        lean = _without_passengers(search, pattern)
        if lean == pattern or _distinct_from(kept, everywhere)(lean):
            kept.append(lean)
    return sorted(kept, key=lambda pattern: -everywhere.worth(pattern))[:size]


def long_shots(search: Search, size: int) -> list[Pattern]:
    """The best that there is, for a table in which nothing stands out."""
    for own in search, replace(search, level=_LAX_LEVEL):
        everywhere = Scope(own, np.ones(own.table.n_rows, bool))
        if found := _cover(everywhere, [], min(size, _LONG_SHOTS), least_worth=-np.inf):
            return found
    return []


def _cover(scope: Scope, kept: Sequence[Pattern], size: int, least_worth: float = 0) -> list[Pattern]:
    """Take the best pattern, set its rows aside, and go on while the rest still holds one."""
    search = scope.search
    found: list[Pattern] = []
    while len(found) < size:
        is_allowed = _distinct_from([*kept, *found], scope)
        refined = [own for start in _starts(scope) if (own := refine(start, scope, is_allowed))]
        best = max(refined, key=scope.worth, default=None)
        if best is None or scope.worth(best) <= least_worth:
            break
        found.append(scope.whole(round_cuts(best, scope, is_allowed)))
        scope = Scope(search, scope.rows & ~search.reader.matches(found[-1]), scope.fixed)
    return found


def _starts(scope: Scope) -> list[Pattern]:
    """The leading candidates, no two on the same columns."""
    search, itemsets = scope.search, scope.search.candidates
    gains = scope.gains(itemsets, scope.rows)
    worths = gains - search.item_cost * np.count_nonzero(itemsets != NO_ITEM, axis=1)
    starts: dict[frozenset[str], Pattern] = {}
    for at in np.argsort(-worths, kind="stable"):
        if gains[at] > 0:
            pattern = search.pattern(itemsets[at])
            starts.setdefault(frozenset(item.feature for item in pattern), pattern)
        if len(starts) == _STARTS:
            break
    return list(starts.values())


def _distinct_from(kept: Sequence[Pattern], scope: Scope) -> Callable[[Pattern], bool]:
    search = scope.search
    taken = [search.reader.matches(pattern) for pattern in kept]

    def is_allowed(own: Pattern) -> bool:
        pattern = scope.whole(own)
        rows = search.reader.matches(pattern)
        for other in taken:
            both, sizes = np.count_nonzero(rows & other), (np.count_nonzero(rows), np.count_nonzero(other))
            is_nested = both == min(sizes) < max(sizes)
            if is_nested and search.gain(rows & other, rows | other) > search.item_cost:
                continue
            if is_nested or both > MAX_OVERLAP * (sum(sizes) - both):
                return False
        return search.is_allowed(pattern)

    return is_allowed


def _is_all_in_narrower(search: Search, pattern: Pattern, kept: list[Pattern]) -> bool:
    """Whether a broad pattern's rate is raised only by the narrower ones inside it."""
    others = [other for other in kept if not _narrows(search, pattern, other)]
    if not any(_narrows(search, other, pattern) for other in others):
        return False
    return search.gain(search.reader.matches(pattern), ~_covered(search, others)) <= search.item_cost / 2


def _without_passengers(search: Search, pattern: Pattern) -> Pattern:
    """An item that shuts out a handful of rows can pass its test, and still tell a reader nothing."""

    def rate(own: Pattern) -> float:
        hits, rows = tally(search.reader.matches(own), search.is_hit)
        return hits / rows

    least = rate(pattern) - _LEAST_SHARE * (rate(pattern) - rate(()))
    shorter = [own for item in pattern if rate(own := without(pattern, item)) > least]
    lean = max(filter(search.is_allowed, shorter), key=rate, default=None)
    return pattern if lean is None else _without_passengers(search, lean)


def _narrows(search: Search, pattern: Pattern, broader: Pattern) -> bool:
    return not (search.reader.matches(pattern) & ~search.reader.matches(broader)).any()


def _covered(search: Search, patterns: Sequence[Pattern]) -> np.ndarray:
    covered = np.zeros(search.table.n_rows, bool)
    for pattern in patterns:
        covered |= search.reader.matches(pattern)
    return covered
