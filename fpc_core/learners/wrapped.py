"""Any scikit-learn classifier, fitted on pattern columns."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from fpc_core.items.vocabulary import Vocabulary
from fpc_core.learners.head import Head, Program, Shape
from fpc_core.learners.linear import toward
from fpc_core.learners.training import Rows, Training
from fpc_core.messages.errors import FPCError
from fpc_core.patterns.bitsets import ItemBits
from fpc_core.patterns.pattern_set import words
from fpc_core.runtime.cancel import checkpoint


@dataclass(frozen=True, eq=False)
class Wrapped(Head):
    itemsets: np.ndarray
    estimator: Any
    item_rates: np.ndarray  # The share of the training rows that pass each item.

    @classmethod
    def fit(cls, estimator: Any, training: Training, itemsets: np.ndarray, weights: np.ndarray) -> Self:
        table = training.table
        rates = table.count(table.singles()).sum(axis=1) / table.total
        head, labels = cls(itemsets, clone(estimator), rates), table.labels
        weights = weights[labels] * training.weights
        weighting = {"sample_weight": weights} if (weights != 1).any() else {}
        if weighting and not has_fit_parameter(estimator, "sample_weight"):
            raise FPCError(f"{type(estimator).__name__} takes no row weights, for classes or for rows.")
        head.estimator.fit(head.columns(training.table), training.classes[labels], **weighting)
        return head

    @property
    def shape(self) -> Shape:
        return "patterns"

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

    def odds(self, program: Program) -> list[str]:
        raise FPCError(f"{type(self.estimator).__name__} cannot be exported. Use classifier='svm' or 'c45'.")

    def reasons(self, rows: Rows, predicted: np.ndarray, top: int | None) -> pd.DataFrame:
        raise FPCError(f"{type(self.estimator).__name__} has no weights for its patterns. Use by='column'.")

    def attribute(self, rows: Rows, used: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Start from the average row and put in the row's own columns one by one, in two opposite orders."""
        # NO_ITEM reads the last, which every row passes.
        rates = np.append(self.item_rates, 1).astype(np.float32)
        passed = np.vstack([rows.table.unpack(rows.table.bits), np.ones(len(rows), bool)])

        def scores(items: np.ndarray) -> np.ndarray:
            checkpoint()
            columns = items[self.itemsets].prod(axis=1) if self.size else np.zeros((1, items.shape[1]))
            return _class_scores(self.estimator, np.ascontiguousarray(columns.T, np.float32)).T

        average = scores(rates[:, None])
        amounts = np.zeros((len(used), len(average), len(rows)))
        for order in (range(len(used)), reversed(range(len(used)))):
            items, before = np.repeat(rates[:, None], len(rows), axis=1), average
            for place in order:
                own = np.flatnonzero(places == place)
                items[own] = passed[own]
                after = scores(items)
                amounts[place] += (after - before) / 2
                before = after
        return amounts, average[:, 0]

    def to_frame(self, vocabulary: Vocabulary, classes: np.ndarray, focus: int | None = None) -> pd.DataFrame:
        return pd.DataFrame({"pattern": [words(vocabulary.items, itemset) for itemset in self.itemsets]})


def _class_scores(estimator: Any, columns: np.ndarray) -> np.ndarray:
    if hasattr(estimator, "predict_proba"):
        return estimator.predict_proba(columns)
    if hasattr(estimator, "decision_function"):
        scores = toward(estimator.decision_function(columns).reshape(len(columns), -1))
        if scores.shape[1] == len(estimator.classes_):
            return scores
    return (estimator.predict(columns)[:, None] == estimator.classes_).astype(float)
