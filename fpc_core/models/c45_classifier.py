"""C4.5 as a scikit-learn estimator."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from fpc_core.items.item import Item
from fpc_core.items.kinds import learn_features
from fpc_core.items.kinds.feature import Feature
from fpc_core.items.recipe import Recipe
from fpc_core.items.vocabulary import Vocabulary
from fpc_core.learners.c45.growing import C45, CONFIDENCE, MIN_ROWS
from fpc_core.learners.c45.splits import ColumnSplitter
from fpc_core.learners.c45.tree import Node, Tree
from fpc_core.learners.head import Head
from fpc_core.learners.smoothing import Forecast, choose_smoothing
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
        self.confidence = confidence
        self.min_rows = min_rows
        self.roles = roles
        self.focus = focus
        self.threshold = threshold

    def _learn(self, frame: pd.DataFrame, labels: np.ndarray) -> tuple[Vocabulary, Head]:
        check_whole("min_rows", self.min_rows)
        if self.confidence is not None:
            check_between("confidence", self.confidence, 1e-6, 0.5)
        features, n_classes = learn_features(frame, Recipe(max_categories=len(frame))), len(self.classes_)
        groups = [() if f.is_single_valued else _best_items(f, frame[f.column], labels) for f in features]
        vocabulary = Vocabulary(features, tuple(groups))

        def grow(some: pd.DataFrame, known: np.ndarray) -> Node:
            splitter = ColumnSplitter(Rows(vocabulary, some), known, n_classes, int(self.min_rows))
            return C45(splitter, known, self.class_weights_, self.confidence, self.min_rows).learn()

        def refit(train: np.ndarray, test: np.ndarray) -> Forecast:
            return Tree(grow(frame.take(train), labels[train])).forecast(Rows(vocabulary, frame.take(test)))

        smoothing = choose_smoothing(refit, labels, self.split_, self.class_weights_)
        return vocabulary, Tree(grow(frame, labels), smoothing=smoothing)

    def get_n_leaves(self) -> int:
        check_is_fitted(self)
        return self.head_.size


def _best_items(feature: Feature, column: pd.Series, labels: np.ndarray) -> tuple[Item, ...]:
    items = feature.make_items(feature.read(column), labels, Recipe())
    if len(items) <= _MOST_ITEMS:
        return tuple(items)
    table = ItemBits.pack(feature.masks(items, column), labels, labels.max() + 1)
    gains = information_gain(table.count(table.singles()), table.class_counts)
    return tuple(items[at] for at in np.sort(np.argsort(-gains, kind="stable")[:_MOST_ITEMS]))
