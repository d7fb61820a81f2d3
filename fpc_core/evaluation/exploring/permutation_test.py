"""Two checks against luck: what shuffled labels reach, and whether other rows select a pattern too."""

from collections.abc import Sequence

import numpy as np

from fpc_core.evaluation.folds import Folds, LearningSet
from fpc_core.patterns.bitsets import ItemBits, weigh_common
from fpc_core.patterns.threshold import Threshold
from fpc_core.runtime.cancel import checkpoint
from fpc_core.runtime.kernel import lean_kernel
from fpc_core.settings.declaration import Stage
from fpc_core.settings.learning import Settings

SAME_ROWS = 0.8  # The Jaccard index from which two patterns count as one.


def shuffles_for(n_rows: int) -> int:
    return 20 if n_rows <= 100_000 else 3


def best_by_chance(whole: LearningSet, floor: Settings, supports: Sequence[float] = ()) -> np.ndarray:
    """The best score of all shuffles, at the floor's support or at each of these higher ones."""
    floor, supports = floor.replace(miner="bitset"), supports or [floor.min_support]
    thresholds = [Threshold(support, floor.per_class, whole.class_counts) for support in supports]
    best, top_k = np.zeros(len(supports)), 1 if floor.measure == "information_gain" else None
    for seed in range(shuffles_for(len(whole.labels))):
        checkpoint()
        shuffled = whole.shuffled(seed).training(floor)  # MDL cuts look at the labels, so they move too.
        every = shuffled.mine(floor) if supports[1:] else None
        for at, threshold in enumerate(thresholds):
            found = every
            if found is None or not found.complete:
                found = shuffled.mine(floor.replace(min_support=threshold.min_support), top_k)
            best[at] = found.score(floor.measure).max(initial=best[at], where=threshold.reached(found.counts))
    return best


def stability(
    whole: LearningSet, folds: Folds, settings: Settings, lowest: float | None = None
) -> np.ndarray:
    """For each pattern selected on all rows, the share of folds that select nearly the same rows."""
    table, own = _covers(whole, folds.whole, settings, lowest)
    sizes, again = table.size_of(own).astype(float), np.zeros(len(own))
    for _, theirs in folds.run(lambda fold: _covers(fold.train, folds.whole, settings, lowest)):
        others = table.size_of(theirs).astype(float)
        order = np.argsort(others)
        # Only a set of much the same size can be a twin, and most twins have the very same.
        window = np.searchsorted(others[order], np.outer(sizes, [SAME_ROWS - 1e-9, 1, 1 / SAME_ROWS + 1e-9]))
        _count_twins(own, sizes, theirs[order], others[order], window, table.bit_weights, again)
    return again / len(folds)


@lean_kernel
def _count_twins(
    own: np.ndarray,
    sizes: np.ndarray,
    theirs: np.ndarray,
    other_sizes: np.ndarray,
    window: np.ndarray,
    bit_weights: np.ndarray | None,
    again: np.ndarray,
) -> None:
    for at in range(len(own)):
        first, same, stop = window[at, 0], window[at, 1], window[at, 2]
        for step in range(same, same + stop - first):
            other = step if step < stop else same - 1 - (step - stop)
            common = weigh_common(own[at], theirs[other], 0, own.shape[1], bit_weights)
            if common / (sizes[at] + other_sizes[other] - common) >= SAME_ROWS:
                again[at] += 1
                break


def _covers(
    learner: LearningSet, rows: LearningSet, settings: Settings, lowest: float | None
) -> tuple[ItemBits, np.ndarray]:
    """The learner's items on `rows`, and which of those each pattern that it selects matches."""

    def encode() -> ItemBits:
        masks = learner.training(settings).vocabulary.masks(rows.frame)
        return ItemBits.pack(masks, np.zeros_like(rows.labels), weights=rows.weights)

    table = learner.once(("items on", rows.key, settings.key(Stage.ITEMS)), encode)
    return table, table.cover(learner.selected(settings, lowest).itemsets)
