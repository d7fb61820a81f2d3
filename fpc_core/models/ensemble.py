"""Several models on the same items, averaged into one list of weighted patterns."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from fpc_core.items.recipe import Recipe
from fpc_core.items.vocabulary import Vocabulary
from fpc_core.learners.boosting import LONGEST, boost, held_out_losses
from fpc_core.learners.feature_sets import feature_set
from fpc_core.learners.head import Head
from fpc_core.learners.linear import Linear, lean, pool
from fpc_core.learners.linear_baseline import straight_lines
from fpc_core.learners.split import Split
from fpc_core.learners.svm.fitting import choose_cost, fit_svm, temperature
from fpc_core.learners.training import Training
from fpc_core.models.base import ScoringClassifier
from fpc_core.models.pattern_estimators import calibrated
from fpc_core.patterns.bitsets import stack_itemsets
from fpc_core.patterns.mining import mine
from fpc_core.patterns.selection import select_patterns
from fpc_core.patterns.shortlist import shortlist
from fpc_core.settings.checks import check_whole
from fpc_core.settings.learning import Settings

_MAX_ROWS = 100_000
_TUNED_CELLS = 20_000  # Rows times classes. A larger table is in less danger, and slow to tune on.
_RUNS, _RUN_ROWS, _RUN_ITEMS, _RUN_POOL = 15, 5000, 40, 1000


class PatternEnsembleClassifier(ScoringClassifier):
    """Thousands of weighted patterns, for accuracy: still a sum that can be explained.

    It averages the log-odds of `PatternClassifier`'s recipe, an SVM on the patterns of 15 MMRFS runs over
    random rows and items, boosting with patterns, and a logistic model with numbers as straight lines.
    It learns from at most 100,000 rows.

    Parameters
    ----------
    class_weight : {None, "balanced"} or dict
    cuts : dict, optional
        As in `ItemEncoder`.
    random_state : int
    roles, focus, threshold
        As in `PatternClassifier`.

    Examples
    --------
    >>> from fpc_core import load_sample
    >>> X, y = load_sample("iris")
    >>> PatternEnsembleClassifier().fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.9
    True
    """

    def __init__(
        self,
        *,
        class_weight: str | Mapping[Any, float] | None = None,
        cuts: Mapping[str, Sequence[float]] | None = None,
        random_state: int = 0,
        roles: Mapping[str, str] | None = None,
        focus: Any = None,
        threshold: float | None = None,
    ) -> None:
        self.class_weight = class_weight
        self.cuts = cuts
        self.random_state = random_state
        self.roles = roles
        self.focus = focus
        self.threshold = threshold

    def _learn(self, frame: pd.DataFrame, labels: np.ndarray) -> tuple[Vocabulary, Head]:
        check_whole("random_state", self.random_state, 0)
        frame, labels, split, self.notes_ = at_most(_MAX_ROWS, frame, labels, self.split_)
        training = fine_training(frame, self.classes_, labels, split, self.cuts)
        head = fit_ensemble(training, frame, np.random.default_rng(self.random_state))
        head = replace(head, intercept=head.intercept + lean(self.class_weights_))
        return training.vocabulary, head.tallied(training.table)


def at_most(
    limit: int, frame: pd.DataFrame, labels: np.ndarray, split: Split
) -> tuple[pd.DataFrame, np.ndarray, Split, tuple[str, ...]]:
    if len(labels) <= limit:
        return frame, labels, split, ()
    rows = split.sample(labels, limit)
    note = f"Learned from a sample of {len(rows):,} of the {len(labels):,} rows."
    return frame.take(rows), labels[rows], split.take(rows), (note,)


def fine_training(
    frame: pd.DataFrame, classes: np.ndarray, labels: np.ndarray, split: Split, cuts: Any
) -> Training:
    """More cuts than a single model could use without overfitting."""
    recipe = Recipe(binning="mdl+frequency", n_bins=12, cuts=cuts, one_sided=True, negations=True)
    return Training.encode(frame, classes, labels, recipe, split)


def fit_ensemble(training: Training, frame: pd.DataFrame, rng: np.random.Generator) -> Linear:
    table, settings, weights = training.table, Settings(), np.ones(len(training.classes))
    selected = calibrated(training, settings, feature_set(training, "Pat_FS", settings)[0], weights)
    assert isinstance(selected, Linear)
    pooled, lines = _pooled_runs(training, weights, rng), straight_lines(training, frame)
    if table.n_rows * len(weights) <= _TUNED_CELLS:
        # Boosting stops soon on a noisy table, and late on a clean one. Short patterns suit the first.
        stops = {length: int(np.argmin(held_out_losses(training, length, rng))) for length in (2, LONGEST)}
        members = [(boost(table, stages, length, rng), 0.25) for length, stages in stops.items()]
        members += [(selected, 0.15), (pooled, 0.15), (lines, 0.2)]
    else:
        stages = round(15 * math.sqrt(min(table.n_rows, 20_000) / 1000 * max(len(weights) / 6, 1)))
        members = [(boost(table, stages, LONGEST, rng), 2 / 7), (selected, 2 / 7), (pooled, 2 / 7)]
        members += [(lines, 1 / 7)]
    return pool([member.scaled(share) for member, share in members])


def _pooled_runs(training: Training, weights: np.ndarray, rng: np.random.Generator) -> Linear:
    table = training.table
    items, parts = shortlist(training.source, _RUN_POOL), [table.singles()]
    for _ in range(_RUNS):
        rows = rng.choice(table.n_rows, min(math.ceil(0.7 * table.n_rows), _RUN_ROWS), replace=False)
        among = np.sort(rng.choice(items, min(len(items), _RUN_ITEMS), replace=False))
        source = training.take(np.sort(rows)).source
        found = mine(
            source, 0.05, per_class=True, kind="minimal", max_length=3, max_patterns=10**5, among=among
        )
        parts.append(select_patterns(found, delta=2).itemsets)
    itemsets = np.unique(stack_itemsets(parts), axis=0)
    cost = choose_cost(training, itemsets, weights)
    return fit_svm(table, itemsets, cost, weights).scaled(
        temperature(training, lambda _: itemsets, cost, weights)
    )
