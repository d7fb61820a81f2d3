"""Moving a card's cuts to round numbers, where that costs nothing."""

import math
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

import numpy as np

from fpc_core.items.condition_parser import ItemReader
from fpc_core.items.item import Item
from fpc_core.learners.card.problem import Problem
from fpc_core.learners.logistic import log_chances
from fpc_core.runtime.cancel import checkpoint

Line = tuple[Item, ...]

_FREE_SHARE = 0.3  # Of what a line must gain. A cut was the best of many, so it looks better than it is.


def with_round_cuts(
    lines: list[Line], weights: np.ndarray, problem: Problem, reader: ItemReader, fixed: set[str]
) -> list[Line]:
    """`reader` has the problem's rows. The cuts of the features in `fixed` are the user's, and stay."""
    matched = np.array([reader.matches(line) for line in lines]).reshape(len(lines), len(reader.frame))
    scores, limits = weights[0][:, None] + weights[1:].T @ matched, problem.limits
    for name, cut in [place for place in _cuts(lines) if place[0] not in fixed]:
        checkpoint()
        using = [at for at, line in enumerate(lines) if (name, cut) in _cuts([line])]
        is_lower_bound = any(item.feature == name and item.low == cut for item in lines[using[0]])
        others = [other for own, other in _cuts(lines) if own == name and other != cut]
        for rounder in _rounder(cut, reader.features[name].is_whole, is_lower_bound):
            if any(min(cut, rounder) <= other <= max(cut, rounder) for other in others):
                continue
            moved = [tuple(_moved(item, name, cut, rounder) for item in lines[at]) for at in using]
            now = np.array([reader.matches(line) for line in moved])
            rows = np.flatnonzero((now != matched[using]).any(axis=0))
            after = scores[:, rows] + weights[1:][using].T @ (1.0 * now[:, rows] - matched[using][:, rows])
            cost = np.vdot(problem.targets[:, rows], log_chances(scores[:, rows]) - log_chances(after))
            trial = [moved[using.index(at)] if at in using else line for at, line in enumerate(lines)]
            if cost <= _FREE_SHARE * limits.least_gain and _are_sound(
                moved, now, trial, name, problem, reader
            ):
                lines, matched[using], scores[:, rows] = trial, now, after
                break
    return lines


def _are_sound(
    moved: list[Line], matched: np.ndarray, lines: list[Line], name: str, problem: Problem, reader: ItemReader
) -> bool:
    """Each moved line keeps enough training rows, as does each range between the column's lone cuts."""
    n_rows, limits = len(problem.labels), problem.limits
    values, cuts = reader.values(name)[:n_rows], _cuts([line for line in lines if len(line) == 1])
    edges = [cut for own, cut in cuts if own == name]
    between = np.bincount(np.searchsorted(edges, values), problem.weights * ~np.isnan(values), len(edges) + 1)
    return min(between.min(), (matched[:, :n_rows] @ problem.weights).min()) >= limits.least_rows and not any(
        dropped.rules_out({item.feature for item in line}, rows[:n_rows])
        for line, rows in zip(moved, matched, strict=True)
        for dropped in limits.dropped
    )


def _cuts(lines: list[Line]) -> list[tuple[str, float]]:
    items = [item for line in lines for item in line if item.test == "range"]
    return sorted({(item.feature, at) for item in items for at in (item.low, item.high) if math.isfinite(at)})


def _moved(item: Item, name: str, cut: float, to: float) -> Item:
    if item.feature != name or item.test != "range":
        return item
    low, high = (to if edge == cut else edge for edge in (item.low, item.high))
    return replace(item, low=low, high=high)


def _rounder(cut: float, is_whole: bool, is_lower_bound: bool) -> Iterator[float]:
    """Cuts that read as rounder numbers, the roundest first. In whole numbers, `x > 9.5` reads `x ≥ 10`.

    >>> list(_rounder(83.88, False, True))
    [100.0, 80.0, 85.0, 84.0, 83.9]
    >>> list(_rounder(22.5, True, True)), list(_rounder(22.5, True, False))
    ([19.5, 24.5], [20.5])
    """
    shown = Decimal(math.floor(cut) + is_lower_bound if is_whole else repr(cut))
    tried = {Decimal(0)} if is_whole else set()
    for power in range(shown.adjusted() + 1, shown.as_tuple().exponent - 2, -1):  # type: ignore[operator]
        for step in (Decimal(10) ** power, Decimal(10) ** power / 2):
            near = round(shown / step) * step
            if near == shown:
                return
            if near not in tried and abs(near - shown) <= abs(shown) / 4:
                tried.add(near)
                yield float(near) + is_whole * (0.5 - is_lower_bound)
