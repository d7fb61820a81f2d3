"""Two checks against luck: what shuffled labels reach, and whether other rows select a pattern too."""

from collections.abc import Iterator, Sequence

import numpy as np

from fpc_core.evaluation.folds import Fold, Folds, LearningSet
from fpc_core.learners.training import Rows, Training
from fpc_core.patterns.bitsets import overlaps
from fpc_core.patterns.threshold import Threshold
from fpc_core.runtime.cancel import checkpoint
from fpc_core.settings.declaration import Stage
from fpc_core.settings.learning import Settings

SAME_ROWS = 0.8  # The Jaccard index from which two patterns count as one.


def shuffles_for(n_rows: int) -> int:
    return 20 if n_rows <= 100_000 else 3


def best_by_chance(whole: LearningSet, settings: Settings) -> np.ndarray:
    """The best score in each shuffle."""
    return np.array([_best(shuffled, settings) for shuffled in _shuffles(whole, settings)])


def best_by_support(whole: LearningSet, floor: Settings, supports: Sequence[float]) -> list[float]:
    """The best score of all shuffles at each of these supports, none of which is under the floor."""
    thresholds = [Threshold(support, floor.per_class, whole.class_counts) for support in supports]
    best = np.zeros(len(supports))
    for shuffled in _shuffles(whole, floor):
        found = shuffled.mine(floor.replace(miner="bitset")) if supports[1:] else None
        if found is not None and found.complete:
            scores = found.score(floor.measure)
            own = [scores.max(initial=0, where=threshold.reached(found.counts)) for threshold in thresholds]
        else:
            own = [_best(shuffled, floor.replace(min_support=support)) for support in supports]
        best = np.maximum(best, own)
    return best.tolist()


def _shuffles(whole: LearningSet, settings: Settings) -> Iterator[Training]:
    """Cuts are placed again too, since MDL cuts look at the labels."""
    for seed in range(shuffles_for(len(whole.labels))):
        checkpoint()
        yield whole.relabelled(np.random.default_rng(seed).permutation(whole.labels)).training(settings)


def _best(training: Training, settings: Settings) -> float:
    found = training.mine(
        settings.replace(miner="bitset"), 1 if settings.measure == "information_gain" else None
    )
    return float(found.score(settings.measure).max(initial=0))


def stability(
    whole: LearningSet, folds: Folds, settings: Settings, lowest: float | None = None
) -> np.ndarray:
    """For each pattern selected on all rows, the share of folds that select nearly the same rows."""
    own, again = _covers(whole, folds.whole, settings, lowest), []
    for theirs in folds.run(_fold_covers, [(folds.whole, settings, lowest)]):
        again.append(overlaps(own, theirs).max(axis=1, initial=0) >= SAME_ROWS)
    return np.mean(again, axis=0)


def _fold_covers(fold: Fold, rows: LearningSet, settings: Settings, lowest: float | None) -> np.ndarray:
    return _covers(fold.train, rows, settings, lowest)


def _covers(learner: LearningSet, rows: LearningSet, settings: Settings, lowest: float | None) -> np.ndarray:
    """Which of `rows` each pattern that `learner` selects matches."""
    table = learner.once(
        ("items on", rows.key, settings.key(Stage.ITEMS)),
        lambda: Rows(learner.training(settings).vocabulary, rows.frame).table,
    )
    return table.cover(learner.selected(settings, lowest).itemsets)
