"""What every built-in classifier shares: raw tables in; predictions, probabilities and reasons out."""

import warnings
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from fpc_core.data.guessing.roles import role_notes
from fpc_core.data.parsing.notation import TableNotation
from fpc_core.data.table import Table
from fpc_core.items.encoder import TableEstimator
from fpc_core.items.inputs import as_frame, encode_classes
from fpc_core.items.vocabulary import Vocabulary
from fpc_core.learners.examples import Examples
from fpc_core.learners.head import Head, Terms
from fpc_core.learners.split import Part
from fpc_core.learners.splitting.structure import find_structure
from fpc_core.learners.training import Rows, class_weights, unweighted
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note
from fpc_core.models.reasons import reasons
from fpc_core.models.scoring.new_rows import NewRows, as_cases, cells_of, new_items
from fpc_core.models.scoring.profile import Profile
from fpc_core.patterns.mining import checked_weights
from fpc_core.settings.checks import check_between, check_whole
from fpc_core.settings.metrics import find_focus


class TableClassifier(ClassifierMixin, TableEstimator):
    focus: Any = None
    threshold: float | None = None

    head_: Head
    classes_: np.ndarray
    class_counts_: np.ndarray
    class_weights_: np.ndarray
    notes_: tuple[str, ...]
    side_: int = 1  # Of two classes, the one that a card's points count toward when no focus is named.
    reading_: dict[str, Any]  # How the training file as a whole, and its target, were read.
    target_: str | None
    profile_: Profile | None  # None in a model of file version 1.

    def _fit_head(self, examples: Examples) -> tuple[Vocabulary, Head]:
        raise NotImplementedError

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        groups: Any = None,
        order: Any = None,
        counts: Any = None,
    ) -> Self:
        """Learn from a raw table: text, numbers, dates and missing values.

        Whole numbers in `sample_weight` give what repeated rows give. Fractional ones say only how much a
        row counts beside the others, so they are scaled to a mean of 1.

        `groups`, `order` and `counts` are as in `Study`: a column's name, a value for each row, None to find
        it or False for none. The first two govern the rows that are held out or sampled on the way.
        """
        with self.refitting() as fresh:
            frame = fresh.training_frame(X, y)
            found = read_examples(frame, y, sample_weight, groups=groups, order=order, counts=counts)
            fresh._fit(*found, getattr(y, "name", None))
        return self

    def _fit(self, examples: Examples, notes: tuple[Note, ...], target: Any) -> None:
        self.classes_, self.class_counts_ = examples.classes, examples.class_counts
        self.class_weights_ = class_weights(
            getattr(self, "class_weight", None), self.classes_, self.class_counts_
        )
        self._check_threshold()
        table = TableNotation.of(examples.frame)
        self.notes_, self.target_ = (), None if target is None else str(target)
        self.reading_ = table.file | {"target": table.column(str(target)).differences()}
        self.vocabulary_, self.head_ = self._fit_head(examples)
        self.notes_ += (*notes, *role_notes(examples.frame))
        self.profile_ = Profile.of(
            Rows(self.vocabulary_, examples.frame), self.used_features(), examples.weights
        )

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "head_")

    def focus_position(self) -> int:
        """The place in `classes_` of the class of interest."""
        return find_focus(self.focus, self.classes_, self.class_counts_)

    def _check_threshold(self) -> None:
        self.focus_position()
        if self.threshold is not None:
            check_between("threshold", self.threshold, 0, 1)

    def used_features(self) -> np.ndarray:
        """The positions in the vocabulary of the features that a score can depend on."""
        return self.head_.used_features(self.vocabulary_)

    def needed_columns(self) -> list[str]:
        return list(dict.fromkeys(self.vocabulary_.features[at].column for at in self.used_features()))

    def new_rows(self, X: Any) -> NewRows:
        """The one way in for rows to score: a `Table`, a DataFrame or an array."""
        check_is_fitted(self)
        given, strangers = dict[str, Any](), list[str]()
        if isinstance(X := as_cases(X, self.reading_), Table):
            seen = [*self.columns_, *self.reading_.get("unused_items", ()), self.target_ or ""]
            strangers = new_items(X, seen)
            X, given = cells_of(X, self.vocabulary_)
        cells = self.known_columns(X)
        return NewRows(self.vocabulary_, cells, as_frame(X), given, self.used_features(), strangers)

    def _rows(self, X: Any) -> Rows:
        new = self.new_rows(X)
        for note in new.notes():
            warnings.warn(note, stacklevel=3)
        return new.rows

    def decide(self, rows: Rows) -> tuple[np.ndarray, np.ndarray | None]:
        """Each row's class number and, if the model has them, its probabilities."""
        self._check_threshold()
        head = self.head_
        own = head.predictions(rows, self.classes_) if self.threshold is None else None
        if not head.has_probabilities:
            if own is None:
                name = type(self.get_params()["classifier"]).__name__
                raise FPCError(f"{name} gives no probabilities, so leave threshold at None.")
            return own, None
        predicted, probabilities = self.decide_from(head.probabilities(rows))
        return predicted if own is None else own, probabilities

    def decide_from(self, weighted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """As `decide`, from the head's probabilities, which have the class weights in."""
        probabilities = unweighted(weighted, self.class_weights_)
        if self.threshold is not None:
            focus = self.focus_position()
            others = np.where(np.arange(len(self.classes_)) == focus, -1, probabilities).argmax(axis=1)
            return np.where(probabilities[:, focus] >= self.threshold, focus, others), probabilities
        return weighted.argmax(axis=1), probabilities

    def predict_proba(self, X: Any) -> np.ndarray:
        """One row of probabilities for each row of `X`, in the order of `classes_`.

        Class weights move the predictions, and not these.
        """
        rows = self._rows(X)
        return unweighted(self.head_.probabilities(rows), self.class_weights_)

    def predict(self, X: Any) -> np.ndarray:
        """Each row's class: the likeliest, unless class weights or a threshold say otherwise.

        A value that the model cannot place gives a warning. `predict_table` names each one.
        """
        predicted = self.decide(self._rows(X))[0]
        return self.classes_[predicted]

    def explain(self, X: Any, top: int | None = None, by: str | None = None) -> pd.DataFrame:
        """The reasons for each prediction: `row` (its position), `prediction`, `reason` and `contribution`.

        A model of weights lists every term, or the `top` strongest. Contributions are signed toward the
        predicted class, and all of them add up to its score. A tree gives its path and a rule list its rule.
        `by` asks for each "column"'s share from any model, or for the model's own terms by "pattern".
        Of two classes, contributions are signed toward a `focus` that is named. A scorecard gives the lines
        that a row matches, with the points that they have on the card.
        """
        rows = self._rows(X)
        predicted = self.decide(rows)[0]
        found = self.reasons_for(rows, predicted, top, by)
        found.insert(1, "prediction", self.classes_[predicted[found["row"]]])
        return found

    def reasons_for(self, rows: Rows, predicted: np.ndarray, top: int | None, by: str | None) -> pd.DataFrame:
        check_whole("top", top, or_none=True)
        found = reasons(self.head_, rows, predicted, self.classes_, self.class_weights_, top, by)
        if (side := self.signed_toward()) is not None:
            found["contribution"] *= np.where(predicted[found["row"]] == side, 1, -1)
        return found

    def signed_toward(self) -> int | None:
        """Of two classes, the one that amounts speak for: a `focus` that is named, or a card's rarer."""
        if len(self.classes_) > 2:
            return None
        if self.focus is not None:
            return self.focus_position()
        return self.side_ if self.head_.shape == "card" else None

    def terms(self) -> Terms:
        """The lines of a card, or the weights of another linear model."""
        check_is_fitted(self)
        return self.head_.terms(self.vocabulary_, self.classes_, self.signed_toward())

    def to_frame(self) -> pd.DataFrame:
        """The whole model as a table: its weights, its rules or its nodes."""
        check_is_fitted(self)
        return self.head_.to_frame(self.vocabulary_, self.classes_, self.signed_toward())


class ScoringClassifier(TableClassifier):
    """A classifier whose head is `Linear`."""

    def decision_function(self, X: Any) -> np.ndarray:
        """Log-odds by class, with any class weights in; with two classes, those of the second."""
        rows = self._rows(X)
        scores = self.head_.scores(rows)  # type: ignore[attr-defined]
        return scores[:, 0] if scores.shape[1] == 1 else scores


def read_examples(
    frame: pd.DataFrame, y: Any, sample_weight: Any, **structure: Any
) -> tuple[Examples, tuple[Note, ...]]:
    """The rows that have any weight, and notes on the groups and counts that `find_structure` found."""
    classes, labels = encode_classes(y, len(frame))
    weights = checked_weights(sample_weight, len(frame))
    if weights is not None and (weights % 1).any():
        weights = weights / weights[weights > 0].mean()
    found = find_structure(frame, labels, weights=weights, **structure)
    examples = Examples(found.frame, classes, labels, found.split, found.weights)
    if found.weights is not None:
        rows, weights = Part.of(found.weights)
        examples = examples.take(rows, None if np.all(weights == 1) else weights)
        classes, labels = encode_classes(classes[labels[rows]], len(rows))
    return replace(examples, classes=classes, labels=labels), found.notes
