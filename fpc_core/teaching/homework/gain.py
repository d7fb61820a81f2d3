"""Entropy, support and confidence, gain, its bound, and a step of MMRFS."""

from collections.abc import Iterator

import numpy as np

from fpc_core.messages.wording import count
from fpc_core.patterns.bounds import MAX_EXACT_CLASSES, information_gain_bound, suggest_min_support
from fpc_core.patterns.measures import entropy
from fpc_core.patterns.pattern_set import Patterns
from fpc_core.patterns.selection import Selection, select_patterns
from fpc_core.teaching.homework.excerpt import Exercise


def gain_exercises(patterns: Patterns) -> list[Exercise]:
    selected = select_patterns(patterns, delta=len(patterns))
    best = selected.take(np.array([0]))
    return [
        _class_entropy(best),
        _counts(best),
        _gain(best),
        *_bounds(best),
        *_second_pick(patterns, selected),
    ]


def _by_class(pattern: Patterns, counts: np.ndarray) -> str:
    return ", ".join(f"{rows:,} of “{name}”" for name, rows in zip(pattern.classes, counts, strict=True))


def _class_entropy(best: Patterns) -> Exercise:
    sizes = best.table.class_counts
    return Exercise(
        "What is the entropy of the class, and what share does always guessing the commonest class get "
        "right?",
        f"{entropy(sizes):.3f} bits, from {_by_class(best, sizes)}. "
        f"{sizes.max()}/{sizes.sum()} = {sizes.max() / sizes.sum():.1%}.",
    )


def _counts(best: Patterns) -> Exercise:
    counts, label, n_rows = best.counts[0], best.label[0], best.table.n_rows
    matched, own, size = counts.sum(), counts[label], best.table.class_counts[label]
    return Exercise(
        f"Pattern A is “{best.words(0)}”. "
        f"What is its support, and what are its confidence and lift for “{best.classes[label]}”?",
        f"It matches {_by_class(best, counts)}. Support {matched}/{n_rows} = {matched / n_rows:.3f}. "
        f"Confidence {own}/{matched} = "
        f"{own / matched:.3f}. Lift is that over {size}/{n_rows}: {own / matched * n_rows / size:.3f}.",
    )


def _gain(best: Patterns) -> Exercise:
    sizes, inside, n_rows = best.table.class_counts, best.counts[0], best.table.n_rows
    parts = " − ".join(f"{part.sum()}/{n_rows} × {entropy(part):.3f}" for part in (inside, sizes - inside))
    return Exercise(
        "What is the information gain of A?", f"{entropy(sizes):.3f} − {parts} = {best.gain[0]:.3f} bits."
    )


def _bounds(best: Patterns) -> Iterator[Exercise]:
    """Past a dozen classes the library has only a looser bound, which is not the answer."""
    sizes = best.table.class_counts
    if len(sizes) > MAX_EXACT_CLASSES:
        return
    rarest = int(sizes.argmin())
    few = int(min(2, sizes[rarest]))
    yield Exercise(
        f"Another pattern matches {count(few, 'row')}. What is the most gain that it could have?",
        f"{information_gain_bound(few, sizes):.3f} bits, when they are all of “{best.classes[rarest]}”, "
        "the rarest class. Its confidence is then 100%.",
    )
    wanted = np.floor(20 * best.gain[0]) / 20
    if wanted:
        rows = suggest_min_support(wanted, sizes)
        fewer, enough = information_gain_bound([rows - 1, rows], sizes)
        yield Exercise(
            f"You want every pattern of {wanted:g} bits or more. What is the highest min support, in rows, "
            "that is sure to lose none of them?",
            f"{count(rows, 'row')}. The bound is {enough:.4f} there, and {fewer:.4f} with one row fewer.",
        )


def _second_pick(patterns: Patterns, selected: Selection) -> Iterator[Exercise]:
    """The second pick, against the pattern of highest gain that is neither of the first two."""
    picks = selected.picks[:2]
    others = [at for at in patterns.order()[:3] if at not in picks]
    if len(picks) < 2 or not others:
        return
    three = patterns.take(np.array([picks[0], others[0], picks[1]]))
    rows = three.table.unpack(three.table.cover(three.itemsets))
    facts, sums = [], []
    for at, letter in ((1, "B"), (2, "C")):
        both, either, gain = (rows[0] & rows[at]).sum(), (rows[0] | rows[at]).sum(), three.gain[at]
        facts.append(f"{letter} is “{three.words(at)}”, with gain {gain:.3f}.")
        sums.append(
            f"{letter}: {gain:.3f} − {both}/{either} × {gain:.3f} = {gain * (1 - both / either):.3f}."
        )
    yield Exercise(
        f"MMRFS picks A first. {' '.join(facts)} What is the marginal gain of each?",
        " ".join(sums),
    )
