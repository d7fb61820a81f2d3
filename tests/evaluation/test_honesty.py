"""Nothing that a method learns may come from its test rows."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import StratifiedKFold

from fpc_core import PatternFeatures, Settings, Study, load_sample
from fpc_core.evaluation.comparing.comparison import run_comparison
from fpc_core.evaluation.comparing.methods import METHODS, predict
from fpc_core.evaluation.comparing.tuning import TuningGrid, inner_choice
from fpc_core.evaluation.folds import Fold
from fpc_core.evaluation.learning_set import LearningSet
from fpc_core.runtime.cache import Cache
from fpc_core.settings.judging import Judging
from tests.evaluation.judging_tables import noise

TRAINING_ROWS, TEST_ROWS = np.arange(90), np.arange(90, 150)


def fold_of(X, labels):
    whole = LearningSet(X, None, labels, np.array([0, 1]), "table", Cache())
    return Fold(whole.take(TRAINING_ROWS), TEST_ROWS), whole


@pytest.fixture(scope="module")
def tables():
    """Twice the same training rows. The second table's test labels, and half its test rows, differ."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(150, 5)), columns=list("vwxyz")).assign(
        kind=rng.choice(list("abc"), 150)
    )
    labels = (X["x"] + rng.normal(0, 1.5, 150) > 0).to_numpy(np.int64)
    other = X.copy()
    other.loc[120:, list("vwxyz")] += 2
    other.loc[120:, "kind"] = "new"
    labels[90:] = np.arange(60) % 10 > 0
    return (X, labels), (other, np.concatenate([labels[:90], 1 - labels[90:]]))


def answers(table, method, leak=None):
    """For the test rows that the two tables share."""
    fold, whole = fold_of(*table)
    fold = Fold(whole, fold.test) if leak == "all rows" else fold
    found = predict(fold, METHODS[method], Settings(), peeked=whole if leak == "selection" else None)
    return found.predicted[:30].tolist(), found.probabilities[:30].tolist()


@pytest.mark.parametrize("method", METHODS)
def test_no_method_learns_from_its_test_fold(tables, method):
    assert answers(tables[0], method) == answers(tables[1], method)
    assert answers(tables[0], method, "all rows") != answers(tables[1], method, "all rows")


def test_that_check_catches_a_leak_in_cuts_and_selection_alone(tables):
    assert answers(tables[0], "Pat_FS/svm", "selection") != answers(tables[1], "Pat_FS/svm", "selection")


def test_nested_tuning_chooses_without_the_test_fold():
    """The few training rows are noise. The test rows follow a rule that needs the lower support, or none."""
    X, labels = noise(600, 0, n_columns=4)
    ruled = np.concatenate([labels[:90], (X[0] == X[1])[90:]])
    grid, test = TuningGrid(Settings(), Judging(), (0.05, 1.0), (3,)), np.arange(90, 600)

    def choice(own, rows):
        return inner_choice(Fold(fold_of(X, own)[1].take(rows), test), grid)

    assert choice(labels, TRAINING_ROWS) == choice(ruled, TRAINING_ROWS)
    assert choice(labels, np.arange(600)) != choice(ruled, np.arange(600))


def test_folds_keep_training_and_test_rows_apart():
    folds = Study(*load_sample("iris"), max_rows=100).folds
    assert all(not set(fold.test) & set(fold.train.rows) for fold in folds.parts)
    assert len({row for fold in folds.parts for row in fold.test}) == 100
    assert "sample of 100 of the 150 rows" in folds.notes[0]


def test_random_labels_stay_at_chance_unless_selection_comes_first():
    asked = [METHODS["Pat_FS/svm"]], Settings(min_support=0.12, max_length=3, delta=3), Judging()
    frames = [
        run_comparison(
            Study(*noise(120, seed), folds=5).folds, *asked, selection_first=True, is_quick=True
        ).intervals()
        for seed in range(3)
    ]
    honest, optimistic = np.mean([frame["score"] for frame in frames], axis=0)
    assert 0.4 <= honest <= 0.6 and optimistic > 0.72
    assert frames[0]["label"].str.contains("optimistic").tolist() == [False, True]


def test_the_chance_line_is_above_noise_and_below_signal():
    noisy, real = Study(*noise(200, 0)), Study(*load_sample("monks-1"))
    assert noisy.chance() / 2 < noisy.explore().patterns.to_frame()["information_gain"][0] <= noisy.chance()
    assert real.explore().patterns.to_frame()["information_gain"][0] > 4 * real.chance()


def test_stability_is_the_share_of_folds_that_select_nearly_the_same_rows():
    X, y = load_sample("wine")

    def selected_rows(rows):
        features = PatternFeatures(delta=1).fit(X.iloc[rows], y.iloc[rows])
        return features.transform(X)[features.patterns_.to_frame()["pattern"]].to_numpy().T

    folds = [selected_rows(rows) for rows, _ in StratifiedKFold(10, shuffle=True, random_state=0).split(X, y)]
    expected = [
        np.mean([((own & theirs).sum(axis=1) / (own | theirs).sum(axis=1)).max() >= 0.8 for theirs in folds])
        for own in selected_rows(slice(None))
    ]
    assert Study(X, y).stability(delta=1).tolist() == expected and min(expected) < max(expected)
