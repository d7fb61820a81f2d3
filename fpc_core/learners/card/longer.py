"""Lines of several conditions: one half of the training rows proposes them, and the other must agree."""

from dataclasses import dataclass

import numpy as np

from fpc_core.learners.card.problem import Limits, Pattern
from fpc_core.learners.card.weights import RIDGE, Card, sums
from fpc_core.learners.logistic import fit_logistic
from fpc_core.patterns.bitsets import pad_itemsets

_BEAM_WORDS = 150_000  # The work for one level of the search, which sets the beam's width.
_NARROWEST, _WIDEST = 6, 64
# Nominees of each length from each half, and the z that confirms one. Most are noise, unless the table has
# interactions: then each of many may say little until the others are on the card.
_NOMINEES, _LEAST_Z = {False: 2, True: 32}, {False: 2.5, True: 0.5}


@dataclass(frozen=True)
class Nominee:
    """The half that proposed a pattern, the scored class that it speaks of most, and whether for it."""

    pattern: Pattern
    half: int
    column: int
    is_for: bool


def nominees(card: Card) -> list[Nominee]:
    """The best of a beam search on each half's residuals, from nothing and from the card's own lines."""
    problem = card.problem
    if (
        problem.limits.max_length == 1
        or not len(problem.limits.joinable)
        or not problem.halves.any(axis=1).all()
    ):
        return []
    return [nominee for half in (0, 1) for nominee in _search(card, half)]


def _search(card: Card, half: int) -> list[Nominee]:
    problem, limits = card.problem, card.problem.limits
    rows, table = problem.half_tables[half]
    chances, bits = card.chances[:, rows], table.bits[limits.joinable]
    weights = problem.halves[half, rows]
    slopes = table.spread((weights * (_outcomes(card, rows) - chances)).astype(np.float32))
    curvatures = table.spread((weights * chances * (1 - chances)).astype(np.float32))
    totals = curvatures.sum(axis=1)[:, None, None] + 1e-9
    width = int(np.clip(_BEAM_WORDS // (bits.size * problem.width), _NARROWEST, _WIDEST))
    near = [*card.patterns, *(line - {item} for line in card.patterns for item in sorted(line))]
    beam: list[Pattern] = [frozenset()]
    found = []
    for length in range(1, limits.max_length + 1):
        own = [pattern for pattern in dict.fromkeys(near) if len(pattern) == length - 1]
        beam = list(dict.fromkeys(beam + own[-2 * width :]))
        if not beam:
            break
        covers = table.cover(pad_itemsets(beam))
        pulls, bends = sums(covers, bits, slopes), sums(covers, bits, curvatures)
        gains = pulls**2 / (np.maximum(bends * (1 - bends / totals), 0) + RIDGE)
        best = _best_extensions(gains.sum(axis=0), beam, limits, width)
        fresh = [pattern for pattern in best if length > 1 and _is_worth_a_test(pattern, card)]
        for pattern in fresh[: _NOMINEES[limits.has_interactions]]:
            column = int(gains[:, *best[pattern]].argmax())
            found.append(Nominee(pattern, half, column, bool(pulls[column, *best[pattern]] > 0)))
        beam = list(best)
    return found


def _best_extensions(
    gains: np.ndarray, beam: list[Pattern], limits: Limits, width: int
) -> dict[Pattern, tuple[int, int]]:
    """Longer patterns, the best first, each with its place in `gains`."""
    flat, best, seen = gains.ravel(), dict[Pattern, tuple[int, int]](), set()
    leading = np.argpartition(-flat, min(8 * width, len(flat) - 1))[: 8 * width]
    leading = leading[np.lexsort((leading, -flat[leading]))]
    for place, gain in zip(leading.tolist(), flat[leading].tolist(), strict=True):
        parent, at = divmod(place, gains.shape[1])
        pattern = beam[parent] | {int(limits.joinable[at])}
        # Equal gains are all but surely the same rows, unless single items tie on a balanced table.
        if pattern != beam[parent] and (len(pattern) == 1 or gain not in seen):
            seen.add(gain)
            best.setdefault(pattern, (parent, at))
        if len(best) == width:
            break
    return best


def _is_worth_a_test(pattern: Pattern, card: Card) -> bool:
    """Two bounds on one column say no more than two lines do."""
    vocabulary = card.problem.limits.vocabulary
    owners = {vocabulary.owners[item] for item in pattern}
    is_one_value = len(owners) == 1 and vocabulary.features[min(owners)].is_single_valued
    return not is_one_value and pattern not in card.patterns and card.problem.limits.allow(pattern)


def is_confirmed(card: Card, nominee: Nominee) -> bool:
    """Whether, on the other half, it adds to the card, to its single items and to each of its parts.

    A part has one item fewer. Each comparison is a one-sided likelihood-ratio test.
    """
    rows, table = card.problem.half_tables[1 - nominee.half]
    chances = card.chances[nominee.column, rows].clip(1e-9, 1 - 1e-9)
    outcomes, offset = _outcomes(card, rows)[nominee.column], np.log(chances / (1 - chances))
    targets = np.vstack([1 - outcomes, outcomes]) * card.problem.halves[1 - nominee.half, rows]
    pattern = nominee.pattern
    least_z = _LEAST_Z[card.problem.limits.has_interactions]
    singles = [frozenset([item]) for item in sorted(pattern)]
    for part in singles[:1] if len(pattern) == 2 else [pattern - single for single in singles]:
        terms = pad_itemsets([*dict.fromkeys([frozenset(), *singles, part]), pattern])
        design = table.unpack(table.cover(terms)).astype(float)
        shorter = fit_logistic(design[:-1], targets, RIDGE, offset)
        longer = fit_logistic(design, targets, RIDGE, offset, np.vstack([shorter.weights, [0]]))
        saved = np.vdot(targets, longer.logs - shorter.logs)
        if 2 * saved < least_z**2 or (longer.weights[-1, 0] > 0) != nominee.is_for:
            return False
    return True


def _outcomes(card: Card, rows: np.ndarray) -> np.ndarray:
    """The rows' true classes, as scored classes by rows."""
    problem = card.problem
    return (problem.labels[rows] == np.arange(len(problem.targets))[-problem.width :, None]).astype(float)
