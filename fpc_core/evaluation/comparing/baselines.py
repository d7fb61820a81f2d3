"""scikit-learn's random forest and RBF-kernel SVM, to measure the pattern methods against."""

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.svm import SVC

from fpc_core.evaluation.judging.scores import Outcome
from fpc_core.items.kinds import learn_features
from fpc_core.items.recipe import Recipe
from fpc_core.learners.blas import one_blas_thread
from fpc_core.learners.calibration import MARGINS, Scaling
from fpc_core.learners.linear import by_class
from fpc_core.learners.logistic import log_chances, one_hot
from fpc_core.learners.split import Part
from fpc_core.learners.training import Training
from fpc_core.messages.notes import Note
from fpc_core.patterns.bitsets import ItemBits
from fpc_core.runtime.cancel import checkpoint

FOREST_TREES = 200
_RBF_ROWS, _RBF_TUNING_ROWS, _RBF_COSTS = 4000, 900, (1.0, 10.0, 100.0)


def numeric_columns(train: pd.DataFrame, test: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Numbers as they are, and a 0/1 column for each category of the training rows."""
    features = learn_features(train, Recipe())

    def encode(frame: pd.DataFrame) -> np.ndarray:
        columns = [feature.as_numbers(frame[feature.column]) for feature in features]
        return np.column_stack(columns or [np.zeros(len(frame))]).clip(-1e30, 1e30).astype(np.float32)

    return encode(train), encode(test)


def forest_outcome(
    train: pd.DataFrame,
    labels: np.ndarray,
    test: pd.DataFrame,
    weights: np.ndarray,
    counts: np.ndarray | None = None,
) -> Outcome:
    known, unknown = numeric_columns(train, test)
    row_weights = weights[labels] * (1 if counts is None else counts)
    forest, step = RandomForestClassifier(warm_start=True, random_state=0), 50 if known.size < 200_000 else 2
    for trees in range(step, FOREST_TREES + 1, step):  # In steps, so that it can be cancelled.
        checkpoint()
        forest.set_params(n_estimators=trees).fit(
            known, labels, sample_weight=row_weights if (row_weights != 1).any() else None
        )
    votes = np.zeros((len(test), len(weights)))
    votes[:, forest.classes_] = forest.predict_proba(unknown)
    return Outcome(votes.argmax(axis=1), votes, sum(tree.get_n_leaves() for tree in forest))


@one_blas_thread()
def rbf_outcome(training: Training, test: ItemBits, weights: np.ndarray) -> Outcome:
    """C and the scale of the probabilities come from three inner folds, as the linear SVM's do."""
    part = training.sample(_RBF_ROWS)
    known, labels = _matrix(part.table), part.table.labels
    gamma = 1 / max(float(known.var(axis=0).sum()), 1e-9)

    def answer(cost: float, train: Part, unknown: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Predicted classes, and scores by class."""
        checkpoint()
        rows, scores = train.rows, np.full((len(unknown), len(weights)), -1.0)
        sizes = weights[labels[rows]] * (1 if train.weights is None else train.weights)
        if len(present := np.unique(labels[rows])) < 2:
            return np.full(len(unknown), present[0]), scores
        model = SVC(C=cost, kernel="precomputed")
        model.fit(_rbf(known[rows], known[rows], gamma), labels[rows], sample_weight=sizes)
        predicted = np.empty(len(unknown), np.int64)
        for at in range(0, len(unknown), _RBF_ROWS):
            kernel = _rbf(unknown[at : at + _RBF_ROWS], known[rows], gamma)
            margins = by_class(model.decision_function(kernel).reshape(len(kernel), -1))
            predicted[at : at + _RBF_ROWS], scores[at : at + _RBF_ROWS, present] = (
                model.predict(kernel),
                margins,
            )
        return predicted, scores

    pairs = part.split.held_out(labels, part.table.weights, 3, _RBF_TUNING_ROWS)
    targets = np.hstack([one_hot(labels[out.rows], len(weights), out.weights) for _, out in pairs])
    tried = [
        [
            np.concatenate(both)
            for both in zip(*(answer(cost, inner, known[out.rows]) for inner, out in pairs), strict=True)
        ]
        for cost in _RBF_COSTS
    ]
    each = np.arange(targets.shape[1])
    best = int(np.argmax([targets[predicted, each] @ weights[predicted] for predicted, _ in tried]))
    predicted, scores = answer(
        _RBF_COSTS[best], Part(np.arange(len(labels)), part.table.weights), _matrix(test)
    )
    scored = slice(int(len(weights) == 2), None)
    scaling = Scaling.fit(tried[best][1].T[scored], targets, MARGINS)
    probabilities = np.exp(log_chances(scaling.of_scores(scores.T[scored]))).T
    note = Note("sampled", f"The RBF kernel learns from a sample of {_RBF_ROWS:,} training rows.")
    return Outcome(predicted, probabilities, len(test.bits), (note,) * (training.table.n_rows > _RBF_ROWS))


def _matrix(table: ItemBits) -> np.ndarray:
    return table.unpack(table.bits).T.astype(np.float32)


def _rbf(first: np.ndarray, second: np.ndarray, gamma: float) -> np.ndarray:
    checkpoint()
    return np.exp(gamma * (2 * first @ second.T - first.sum(axis=1)[:, None] - second.sum(axis=1)))
