"""How each kind of method learns from a fold's training rows and answers for its test rows."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import softmax

from fpc_core.data.guessing.groups import used_columns
from fpc_core.evaluation.folds import Fold
from fpc_core.evaluation.judging.scores import Outcome
from fpc_core.evaluation.learning_set import LearningSet, digest
from fpc_core.learners.feature_sets import calibrated, feature_set, learn, tuned_under
from fpc_core.learners.linear import by_class
from fpc_core.learners.training import Rows, Training, class_weights, unweighted
from fpc_core.messages.errors import Cancelled, FPCError
from fpc_core.models.registry import make_model
from fpc_core.settings.declaration import Stage
from fpc_core.settings.learning import Settings


@dataclass(frozen=True, eq=False)
class Trial:
    """One fold under some settings.

    Attributes
    ----------
    lowest
        A support whose patterns are filtered, in place of mining again.
    peeked
        Rows from which cuts, mining and selection come instead, the test rows among them.
    wants_probabilities
        For a tree or a given C they need inner folds, which accuracy does without.
    """

    fold: Fold
    settings: Settings
    lowest: float | None
    peeked: LearningSet | None
    wants_probabilities: bool

    @property
    def class_weights(self) -> np.ndarray:
        train = self.fold.train
        return class_weights(self.settings.class_weight, train.classes, train.class_counts)

    def encoded(self) -> tuple[Training, Rows]:
        if self.peeked is None:
            return self.fold.train.training(self.settings), self.fold.test_rows(self.settings)
        whole = self.peeked.training(self.settings)
        places = np.searchsorted(self.peeked.positions, self.fold.train.positions)
        return whole.part(places, self.fold.train.weights), Rows(whole.vocabulary, self.fold.test_frame)


def majority(trial: Trial) -> Outcome:
    sizes, n_rows = trial.fold.train.class_counts, len(trial.fold.test)
    return Outcome(
        np.full(n_rows, sizes.argmax()), np.tile(sizes / sizes.sum(), (n_rows, 1)), 0, is_guess=True
    )


def on_features(name: str, classifier: str, trial: Trial) -> Outcome:
    """The SVM or the tree, on one of the paper's sets of features."""
    trial = replace(trial, settings=trial.settings.replace(classifier=classifier))
    settings, weights, (training, rows) = trial.settings, trial.class_weights, trial.encoded()
    itemsets, notes = _features(trial.peeked or trial.fold.train, name, settings, trial.lowest)
    given = training, name, settings, itemsets, weights, trial.peeked is not None

    def answer() -> tuple[np.ndarray, np.ndarray | None]:
        head, lifts = learn(*given), weights
        if not trial.wants_probabilities:
            return head.class_scores(rows).argmax(axis=1), None
        if classifier == "svm" or is_calibrated(name):
            head, lifts = calibrated(head, *given)
        chances = head.probabilities(rows)
        return chances.argmax(axis=1), unweighted(chances, lifts)

    if name == "Pat_All" or trial.peeked:
        return Outcome(*answer(), len(itemsets), notes)
    # Neighbouring supports often select the very same patterns.
    key = digest(tuned_under(settings).key(Stage.LEARNING), name, itemsets, trial.wants_probabilities)
    return Outcome(*trial.fold.once(key, answer), len(itemsets), notes)


def is_calibrated(name: str) -> bool:
    """On all patterns the SVM is too sure of the rarer class, and the tree too slow to grow again."""
    return name != "Pat_All"


def _features(
    rows: LearningSet, name: str, settings: Settings, lowest: float | None
) -> tuple[np.ndarray, tuple[str, ...]]:
    training = rows.training(settings)
    if name != "Pat_FS":
        return feature_set(training, name, settings, rows.mined(settings) if name == "Pat_All" else None)
    selected = rows.selected(settings, lowest)
    return training.with_items(selected), () if selected.complete else selected.notes[:1]


def rbf(trial: Trial) -> Outcome:
    from fpc_core.evaluation.comparing.baselines import rbf_outcome

    training, rows = trial.encoded()
    return rbf_outcome(training, rows.table, trial.class_weights)


def forest(trial: Trial) -> Outcome:
    from fpc_core.evaluation.comparing.baselines import forest_outcome

    train = trial.fold.train
    return forest_outcome(
        train.frame, train.labels, trial.fold.test_frame, trial.class_weights, train.weights
    )


def model(name: str, trial: Trial) -> Outcome:
    """One of the registry's models."""
    return _estimator(make_model(name, trial.settings), trial.fold)


def users_own(name: str, estimator: Any, trial: Trial) -> Outcome:
    """It sees the raw table and the classes' own names, as in `cross_val_predict`."""
    from sklearn.base import clone

    try:
        return _estimator(clone(estimator), trial.fold)
    except (FPCError, Cancelled, MemoryError):
        raise
    except Exception as error:
        raise FPCError(
            f"{name} failed on the raw table: {error}\n"
            "If it cannot take text or missing values, put an encoder before it, as in "
            "make_pipeline(ItemEncoder(), estimator)."
        ) from error


def _estimator(estimator: Any, fold: Fold) -> Outcome:
    from fpc_core.models.base import TableClassifier

    train, test, known = fold.train, fold.test_frame, np.flatnonzero(fold.train.class_counts)
    scores, is_ours = np.zeros((len(test), len(train.classes))), isinstance(estimator, TableClassifier)
    if is_ours:
        if estimator.threshold is None:
            estimator.focus = None  # It would change no score, and this fold may lack the class.
        train.fit(estimator)
    else:  # It knows no roles, and may take no weights, so it gets the rows that the counts stand for.
        rows = np.repeat(
            np.arange(len(train.labels)), 1 if train.weights is None else train.weights.astype(int)
        )
        test = test[used_columns(train.table)]
        estimator.fit(train.frame[test.columns].take(rows), train.classes[train.labels[rows]])
    has_probabilities = hasattr(estimator, "predict_proba")
    size, notes = (estimator.head_.size, estimator.notes_) if is_ours else (np.nan, ())
    if is_ours and has_probabilities:  # In one pass, and with no warning about values that a fold lacks.
        predicted, scores[:, known] = estimator.decide(estimator.new_rows(test).rows)
        return Outcome(known[predicted], scores, size, notes)
    numbers = {name: at for at, name in enumerate(train.classes.tolist())}
    predicted = np.array([numbers[name] for name in np.ravel(estimator.predict(test)).tolist()])
    if has_probabilities:
        scores[:, known] = estimator.predict_proba(test)
    elif hasattr(estimator, "decision_function"):
        scores[:, known] = softmax(by_class(estimator.decision_function(test).reshape(len(test), -1)), axis=1)
    else:
        scores[np.arange(len(test)), predicted] = 1
    return Outcome(predicted, scores, size, notes, is_ranking_only=not has_probabilities)
