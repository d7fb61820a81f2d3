"""Improve one pattern by adding, dropping, swapping and moving items, then round its cuts."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from fpc_core.findings.candidates import MAX_LENGTH, Pattern, Search, tightest, without
from fpc_core.findings.evidence import surprise, tally
from fpc_core.items.condition_parser import ItemReader
from fpc_core.items.item import Item
from fpc_core.runtime.cancel import checkpoint

_COLUMNS_TRIED = 3
# A cut that loses under 3 nats may well be the true one. A weak pattern can spare only 1.
_ROUNDING_NATS, _ROUNDING_SHARE = (1.0, 3.0), 0.05


@dataclass(frozen=True, eq=False)
class Scope:
    """The rows on which a pattern is scored, and the items of the broader finding that it must keep."""

    search: Search
    rows: np.ndarray
    fixed: Pattern = ()

    def whole(self, own: Pattern) -> Pattern:
        return tightest((*self.fixed, *own))

    def worth(self, own: Pattern) -> float:
        """What the items win here, less what it takes to name them."""
        matched = self.search.reader.matches(own)
        return self.search.gain(matched, self.rows) - self.search.item_cost * len(own)

    def gains(self, itemsets: np.ndarray, within: np.ndarray) -> np.ndarray:
        hits, rows = self.search.tallies(itemsets, within)
        return surprise(hits, rows, *np.array(tally(self.rows, self.search.is_hit)))


def refine(own: Pattern, scope: Scope, is_allowed: Callable[[Pattern], bool]) -> Pattern | None:
    """Climb to the best allowed pattern nearby. None if there is none."""
    best, worth = (own, scope.worth(own)) if is_allowed(own) else (None, -math.inf)
    while True:
        checkpoint()
        options = {option: scope.worth(option) for option in _neighbours(best or own, scope) if option}
        better = [option for option in options if options[option] > worth + 1e-9]
        step = next(filter(is_allowed, sorted(better, key=lambda option: -options[option])), None)
        if step is None:
            return best
        best, worth = step, options[step]


def round_cuts(own: Pattern, scope: Scope, is_allowed: Callable[[Pattern], bool]) -> Pattern:
    """Give each bound the plainest form that fits the rows about as well."""
    for item in own:
        if item.test == "range":
            others, worth = without(own, item), scope.worth(own)
            least = worth - np.clip(_ROUNDING_SHARE * worth, *_ROUNDING_NATS)
            for forms in _plainest_first(item, scope.search.reader):
                options = [(*others, form) for form in forms]
                if fitting := [new for new in options if scope.worth(new) >= least and is_allowed(new)]:
                    own = max(fitting, key=scope.worth)
                    break
    return own


def _neighbours(own: Pattern, scope: Scope) -> Iterator[Pattern]:
    if len(own) < MAX_LENGTH:
        yield from _additions(own, scope)
    for item in own:
        others = without(own, item)
        yield others
        yield (*others, _best_cut(item, others, scope))
        yield from _additions(others, scope)


def _additions(others: Pattern, scope: Scope) -> Iterator[Pattern]:
    """The best item of each of the most promising columns. Several, as a moved cut may change their order."""
    search = scope.search
    gains = scope.gains(search.table.singles(), scope.rows & search.reader.matches(others))
    leaders: dict[str, Item] = {}
    for at in np.argsort(-gains, kind="stable"):
        if len(leaders) == _COLUMNS_TRIED or gains[at] <= 0:
            break
        leaders.setdefault(search.items[at].feature, search.items[at])
    for item in leaders.values():
        yield tightest((*others, _best_cut(item, others, scope)))


def _best_cut(item: Item, others: Pattern, scope: Scope) -> Item:
    if item.test != "range":
        return item
    search = scope.search
    values = search.reader.values(item.feature)
    rows = scope.rows & search.reader.matches(others) & ~np.isnan(values)
    cuts, codes, counts = np.unique(values[rows], return_inverse=True, return_counts=True)
    sizes, hits = np.cumsum(counts), np.cumsum(np.bincount(codes, search.is_hit[rows]))
    if len(cuts) < 2:
        return item
    if item.high == math.inf:
        sizes, hits = sizes[-1] - sizes, hits[-1] - hits
    gains = (surprise(hits, sizes, *np.array(tally(scope.rows, search.is_hit))) * np.isfinite(cuts))[:-1]
    return _cut_at(item, float(cuts[gains.argmax()])) if gains.max() > 0 else item


def _cut_at(item: Item, cut: float) -> Item:
    return replace(item, low=cut) if item.high == math.inf else replace(item, high=cut)


def _plainest_first(item: Item, reader: ItemReader) -> Iterator[list[Item]]:
    values = reader.values(item.feature)
    finite, passing = values[np.isfinite(values)], values[reader.passes(item)]
    is_whole = (finite == finite.round()).all()
    if is_whole and np.isfinite(passing[0]) and (passing == passing[0]).all():
        yield [Item(item.feature, "equals", float(passing[0]))]
    cut = item.low if item.high == math.inf else item.high
    below, above = finite[finite <= cut].max(initial=-np.inf), finite[finite > cut].min(initial=np.inf)
    if math.isfinite(gap := above - below):
        # New rows will fall near the edges of a wide gap, so a cut stays in the middle of one.
        reach = gap / 4 if gap > finite.std() / 4 and not is_whole else math.inf
        middle = float(below + gap / 2)
        for cuts in _ever_finer(middle):
            yield [_cut_at(item, cut) for cut in cuts if abs(cut - middle) <= reach]


def _ever_finer(number: float) -> Iterator[list[float]]:
    """The round numbers on either side, the nearer first: tens, then fives, then ones, and so on.

    >>> list(_ever_finer(12.5))[:4]
    [[0.0, 100.0], [0.0, 50.0], [10.0, 20.0], [10.0, 15.0]]
    """
    top = math.floor(math.log10(abs(number) or 1)) + 1
    for power in range(min(top, 307), max(top - 15, -307), -1):
        for step in (10.0**power, 10.0**power / 2):
            sides = {round(edge(number / step) * step, 1 - power) + 0.0 for edge in (math.floor, math.ceil)}
            yield sorted(sides, key=lambda side: (abs(side - number), side))
