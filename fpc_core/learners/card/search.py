"""Build a short list of lines one at a time, each the best addition to a logistic model."""

from collections.abc import Iterator

import numpy as np

from fpc_core.learners.card.longer import Nominee, is_confirmed, nominees
from fpc_core.learners.card.problem import Pattern
from fpc_core.learners.card.weights import RIDGE, Card, sums

_FINALISTS, _SWAPS, _LINES_A_SEARCH = 200, 2, 4
_LENGTH_PENALTY = 1.1  # An item more must improve the fit by this factor.
_ROWS_A_LINE = 5  # With this many rows of each class for each line, a faultless card is no accident.


def grow(card: Card, most: int) -> Iterator[Card]:
    """Ever larger cards from this one, until they have `most` lines or another does not help.

    After each addition, the weakest line is swapped for a better one, a few times.
    """
    least_gain, confirmed = card.problem.limits.least_gain, list(card.patterns)
    larger = _best_addition(card, confirmed, nominees(card))
    while len(card.patterns) < most and larger is not None and card.loss - larger.loss > least_gain:
        card, larger = larger, _best_addition(larger, confirmed, nominees(larger))
        for _ in range(_SWAPS * (4 if len(card.patterns) == most else 1)):
            if larger is None or (swapped := larger.without_weakest()).patterns == card.patterns:
                break
            if swapped.loss > card.loss - least_gain / 10:
                break
            card, larger = swapped, _best_addition(swapped, confirmed, nominees(swapped))
        yield card
        if _is_faultless(card):
            return


def grow_quickly(card: Card, most: int) -> Card:
    """With no swaps, and one search for longer lines to every few additions."""
    confirmed, proposed = list(card.patterns), list[Nominee]()
    for step in range(most - len(card.patterns)):
        proposed = proposed if step % _LINES_A_SEARCH else nominees(card)
        larger = _best_addition(card, confirmed, proposed)
        if larger is None or card.loss - larger.loss <= card.problem.limits.least_gain:
            break
        card = larger
        if _is_faultless(card):
            break
    return card


def regrown(card: Card) -> Card:
    """Grown to twice its size and cut back, if that fits better. Some lines only pay once others are in."""
    other = grow_quickly(card, 2 * len(card.patterns))
    while len(other.patterns) > len(card.patterns):
        other = other.without_weakest()
    return other if other.loss < card.loss else card


def pruned(card: Card) -> Card:
    """Without the lines that later ones have made needless."""
    while card.patterns:
        smaller = card.without_weakest()
        if smaller.loss - card.loss > card.problem.limits.least_gain and not _is_faultless(smaller):
            break
        card = smaller
    return card


def _is_faultless(card: Card) -> bool:
    labels = card.problem.labels
    is_right = card.fitted.logs[:, : len(labels)].argmax(axis=0) == labels
    return bool(is_right.all()) and np.bincount(labels, card.problem.weights).min() >= _ROWS_A_LINE * len(
        card.patterns
    )


def _best_addition(card: Card, confirmed: list[Pattern], proposed: list[Nominee]) -> Card | None:
    """A longer line is tested only when it would win. One that passes joins `confirmed`."""
    limits = card.problem.limits
    known = [*_lone_finalists(card), *confirmed]
    patterns = [*known, *(nominee.pattern for nominee in proposed)]
    if not patterns:
        return None
    covers = card.problem.covers(patterns)
    gains = card.gains(covers) / _LENGTH_PENALTY ** np.array([len(pattern) - 1 for pattern in patterns])
    for at in np.argsort(-gains, kind="stable").tolist():
        if gains[at] < limits.least_gain / 4:
            break
        if not (_is_new(card, covers[at]) and limits.allow(patterns[at])):
            continue
        if at >= len(known):
            if not is_confirmed(card, proposed[at - len(known)]):
                continue
            confirmed.append(patterns[at])
        return card.adding(patterns[at])
    return None


def _lone_finalists(card: Card) -> list[Pattern]:
    items = card.problem.limits.alone
    if len(items) > _FINALISTS:
        bits = card.problem.table.bits[items]
        pulls, bends = (sums(card.covers[:1], bits, values)[:, 0] for values in card.derivatives)
        items = np.sort(
            items[np.argsort(-(pulls**2 / (bends + RIDGE)).sum(axis=0), kind="stable")[:_FINALISTS]]
        )
    return [frozenset([item]) for item in items.tolist()]


def _is_new(card: Card, cover: np.ndarray) -> bool:
    """Whether enough training rows tell it from each line and its mirror, and no sum of lines says it."""
    problem = card.problem
    covers = np.vstack([card.covers, cover]) & problem.real_rows
    shared = np.bitwise_count(covers[:, None] & covers).sum(axis=2).astype(float)
    sizes = sums(covers[[0, -1]], covers, problem.bit_weights[None])[0]
    unlike = sizes[0, -1] + sizes[0, :-1] - 2 * sizes[1, :-1]
    if np.minimum(unlike, sizes[0, 0] - unlike).min() < problem.limits.least_rows:
        return False
    explained = shared[-1, :-1] @ np.linalg.lstsq(shared[:-1, :-1], shared[-1, :-1])[0]
    return bool(shared[-1, -1] - explained > 1e-3)
