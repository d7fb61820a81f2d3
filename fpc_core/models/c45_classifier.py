"""C4.5 as a scikit-learn estimator."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from fpc_core.items.item import Item
from fpc_core.items.kinds import learn_features
from fpc_core.items.kinds.feature import Feature
from fpc_core.items.recipe import Recipe
from fpc_core.items.vocabulary import Vocabulary
from fpc_core.learners.c45.growing import C45, CONFIDENCE, MIN_ROWS
from fpc_core.learners.c45.splits import ColumnSplitter
from fpc_core.learners.c45.tree import Tree
from fpc_core.learners.examples import Examples
from fpc_core.learners.head import Head
from fpc_core.learners.smoothing import fit_smoothing
from fpc_core.learners.training import Rows
from fpc_core.models.base import TableClassifier
from fpc_core.patterns.bitsets import ItemBits
from fpc_core.patterns.measures import information_gain
from fpc_core.settings.checks import check_between, check_whole

_MOST_ITEMS = 200  # Of a column of words or lists.


class C45Classifier(TableClassifier):
    """Quinlan's C4.5 decision tree.

    It splits on gain ratio, with a branch for each category or a cut on a number. A row with a missing
    value goes down every branch in part. Pruning is pessimistic, with subtree raising.

    Parameters
    ----------
    confidence : float or None
        Lower prunes more; None does not prune.
    min_rows : int
        A test needs two branches with this many rows.
    roles, focus, threshold
        As in `PatternClassifier`.

    Examples
    --------
    >>> from fpc_core import load_sample
    >>> C45Classifier().fit(*load_sample("iris")).get_n_leaves()
    5
    """

    def __init__(
        self,
        *,
        confidence: float | None = CONFIDENCE,
        min_rows: int = MIN_ROWS,
        roles: Mapping[str, str] | None = None,
        focus: Any = None,
        threshold: float | None = None,
    ) -> None:
        self.store_arguments(locals())

    def _fit_head(self, examples: Examples) -> tuple[Vocabulary, Head]:
        check_whole("min_rows", self.min_rows)
        if self.confidence is not None:
            check_between("confidence", self.confidence, 1e-6, 0.5)
        recipe = Recipe(max_categories=len(examples.frame))
        features = learn_features(examples.frame, recipe, examples.weights)
        groups = [() if own.is_single_valued else _best_items(own, examples) for own in features]
        vocabulary = Vocabulary(features, tuple(groups))
        examples = examples.take(*examples.canonical_order(vocabulary, examples.packed(vocabulary)))

        def grow(some: Examples) -> Tree:
            table = some.packed(vocabulary)
            splitter = ColumnSplitter(Rows(vocabulary, some.frame), table, int(self.min_rows))
            return Tree(C45(splitter, table, self.class_weights_, self.confidence, self.min_rows).learn())

        forecasts = (
            (grow(train).forecast(Rows(vocabulary, test.frame)), test.packed(vocabulary))
            for train, test in examples.inner_folds()
        )
        return vocabulary, replace(grow(examples), smoothing=fit_smoothing(forecasts, self.class_weights_))

    def get_n_leaves(self) -> int:
        check_is_fitted(self)
        return self.head_.size


def _best_items(feature: Feature, examples: Examples) -> tuple[Item, ...]:
    column, labels, weights = examples.frame[feature.column], examples.labels, examples.weights
    items = feature.make_items(feature.read(column), labels, Recipe(), weights)
    if len(items) <= _MOST_ITEMS:
        return tuple(items)
    table = ItemBits.pack(feature.masks(items, column), labels, len(examples.classes), weights)
    gains = information_gain(table.count(table.singles()), table.class_counts)
    return tuple(items[at] for at in np.sort(np.argsort(-gains, kind="stable")[:_MOST_ITEMS]))
