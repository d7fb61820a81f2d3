"""Several models on the same items, averaged into one list of weighted patterns."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from fpc_core.items.recipe import Recipe
from fpc_core.items.vocabulary import Vocabulary
from fpc_core.learners.boosting import LONGEST, boost, held_out_losses
from fpc_core.learners.calibration import tune
from fpc_core.learners.examples import Examples
from fpc_core.learners.feature_sets import default_itemsets, learn
from fpc_core.learners.head import Head
from fpc_core.learners.linear import Linear, pool, weight_shift
from fpc_core.learners.svm.fitting import fit_svm
from fpc_core.learners.training import Training
from fpc_core.models.base import ScoringClassifier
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
    random rows and items, and boosting with patterns.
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
        self.store_arguments(locals())

    def _fit_head(self, examples: Examples) -> tuple[Vocabulary, Head]:
        check_whole("random_state", self.random_state, 0)
        examples, self.notes_ = examples.at_most(_MAX_ROWS)
        training = examples.canonical(fine_recipe(self.cuts))[1]
        head = fit_ensemble(training, np.random.default_rng(self.random_state))
        return training.vocabulary, head.shifted(weight_shift(self.class_weights_)).tallied(training.table)


def fine_recipe(cuts: Any) -> Recipe:
    """More cuts than a single model could use without overfitting."""
    return Recipe(binning="mdl+frequency", n_bins=12, cuts=cuts, one_sided=True, negations=True)


def fit_ensemble(training: Training, rng: np.random.Generator) -> Linear:
    table, n_classes, settings = training.table, len(training.classes), Settings()
    alike, itemsets = np.ones(n_classes), _pooled_runs(training, rng)
    default = learn(training, "Pat_FS", settings, default_itemsets(training), alike)
    assert isinstance(default, Linear)
    tuning = tune(training, partial(training.seen_by, itemsets), with_main_effects=False)
    pooled = tuning.scaling.of_model(fit_svm(table, itemsets, tuning.cost, alike))
    if table.n_rows * n_classes <= _TUNED_CELLS:
        # Boosting stops soon on a noisy table, and late on a clean one. Short patterns suit the first.
        members = [(default, 0.4), (pooled, 0.15)]
        for length, share in ((2, 0.2), (LONGEST, 0.25)):
            stages = int(np.argmin(held_out_losses(training, length, rng)))
            members.append((boost(table, stages, length, rng), share))
    else:
        stages = round(15 * math.sqrt(min(table.n_rows, 20_000) / 1000 * max(n_classes / 6, 1)))
        members = [(default, 0.35), (pooled, 0.3), (boost(table, stages, LONGEST, rng), 0.35)]
    return pool([member.scaled(share) for member, share in members])


def _pooled_runs(training: Training, rng: np.random.Generator) -> np.ndarray:
    table = training.table
    items, parts = shortlist(training.source, _RUN_POOL), [table.singles()]
    for _ in range(_RUNS):
        rows = rng.choice(table.n_rows, min(math.ceil(0.7 * table.n_rows), _RUN_ROWS), replace=False)
        among = np.sort(rng.choice(items, min(len(items), _RUN_ITEMS), replace=False))
        source = training.part(rows, None if table.weights is None else table.weights[rows]).source
        found = mine(
            source, 0.05, per_class=True, kind="minimal", max_length=3, max_patterns=10**5, among=among
        )
        parts.append(select_patterns(found, delta=2).itemsets)
    return np.unique(stack_itemsets(parts), axis=0)
