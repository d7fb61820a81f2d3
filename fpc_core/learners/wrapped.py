"""Any scikit-learn classifier, fitted on pattern columns."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from fpc_core.items.vocabulary import Vocabulary
from fpc_core.learners.training import Rows, Training
from fpc_core.messages.errors import FPCError
from fpc_core.patterns.bitsets import ItemBits
from fpc_core.patterns.pattern_set import words


@dataclass(frozen=True, eq=False)
class Wrapped:
    itemsets: np.ndarray
    estimator: Any
    item_rates: np.ndarray  # The share of the training rows that pass each item.

    @classmethod
    def fit(cls, estimator: Any, training: Training, itemsets: np.ndarray, weights: np.ndarray) -> Self:
        table = training.table
        rates = table.count(table.singles()).sum(axis=1) / table.n_rows
        head, labels = cls(itemsets, clone(estimator), rates), table.labels
        weighting = {"sample_weight": weights[labels]} if (weights != 1).any() else {}
        if weighting and not has_fit_parameter(estimator, "sample_weight"):
            raise FPCError(f"{type(estimator).__name__} takes no row weights, so leave class_weight at None.")
        head.estimator.fit(head.columns(training.table), training.classes[labels], **weighting)
        return head

    @property
    def size(self) -> int:
        return len(self.itemsets)

    def columns(self, table: ItemBits) -> np.ndarray:
        matches = table.unpack(table.cover(self.itemsets)) if self.size else np.zeros((1, table.n_rows))
        return np.ascontiguousarray(matches.T, np.float32)

    def scores(self, rows: Rows) -> np.ndarray:
        return self.estimator.decision_function(self.columns(rows.table)).reshape(len(rows), -1)

    def probabilities(self, rows: Rows) -> np.ndarray:
        return self.estimator.predict_proba(self.columns(rows.table))

    @property
    def has_probabilities(self) -> bool:
        return hasattr(self.estimator, "predict_proba")

    def predictions(self, rows: Rows, classes: np.ndarray) -> np.ndarray:
        """Class numbers, by the estimator's own rule."""
        return np.searchsorted(classes, self.estimator.predict(self.columns(rows.table)))

    def to_frame(self, vocabulary: Vocabulary, classes: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame({"pattern": [words(vocabulary.items, itemset) for itemset in self.itemsets]})
