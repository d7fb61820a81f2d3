import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, recall_score
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from fpc_core import (
    C45Classifier,
    FPCError,
    ItemEncoder,
    PatternClassifier,
    PatternEnsembleClassifier,
    PatternFeatures,
    RuleClassifier,
    ScorecardClassifier,
    Study,
    load_sample,
)

WEIGHTED = [PatternClassifier(), PatternEnsembleClassifier(), ScorecardClassifier(5)]
FOLDS = StratifiedKFold(10, shuffle=True, random_state=0)


@parametrize_with_checks(
    [
        ItemEncoder(),
        PatternFeatures(),
        PatternClassifier(classifier="c45"),
        C45Classifier(),
        RuleClassifier(),
        *WEIGHTED,
    ]
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_cross_val_score_gives_the_studys_numbers():
    X, y = load_sample("labor")
    scores = cross_val_score(PatternClassifier(), X, y, cv=FOLDS)
    assert scores.tolist() == Study(X, y).evaluate().by_fold().loc["Pat_FS/svm"].tolist()


def test_pipeline_in_a_grid_search():
    pipeline = make_pipeline(PatternFeatures(), LogisticRegression())
    search = GridSearchCV(pipeline, {"patternfeatures__max_length": [1, 2]}, cv=FOLDS).fit(
        *load_sample("monks-1")
    )
    single, paired = search.cv_results_["mean_test_score"]
    assert 0.7 < single < 0.8 and paired >= 0.99


def test_any_classifier_can_learn_from_the_patterns():
    X, y = load_sample("iris")
    model = PatternClassifier(classifier=LogisticRegression()).fit(X, y)
    direct = make_pipeline(PatternFeatures(), LogisticRegression()).fit(X, y)
    assert model.predict_proba(X) == pytest.approx(direct.predict_proba(X), abs=0.01)
    assert not hasattr(PatternClassifier(classifier=LinearSVC()), "predict_proba")


def test_the_svm_agrees_with_liblinear():
    X, y = load_sample("austral")
    features = PatternFeatures().fit_transform(X, y).astype(float)
    peer = LinearSVC(C=0.01, intercept_scaling=30, tol=1e-6).fit(features, y).decision_function(features)
    assert np.corrcoef(PatternClassifier(C=0.01).fit(X, y).decision_function(X), peer)[0, 1] > 0.999


@pytest.mark.parametrize("name", ["labor", "iris"])
@pytest.mark.parametrize("model", WEIGHTED, ids=lambda model: type(model).__name__)
def test_contributions_add_up_to_the_score(model, name):
    X, y = load_sample(name)
    model = clone(model).fit(X, y)
    scores = model.decision_function(X)
    expected = np.abs(scores) if scores.ndim == 1 else scores.max(axis=1)
    if model.head_.scale:  # A card's are in points, with the card's own signs.
        expected = model.points(X) if scores.ndim == 1 else expected / model.head_.scale
    assert model.explain(X).groupby("row")["contribution"].sum().to_numpy() == pytest.approx(expected)


@pytest.mark.parametrize("model", WEIGHTED, ids=lambda model: type(model).__name__)
def test_class_weight_finds_the_rare_class(model):
    rng = np.random.default_rng(0)
    y = rng.random(3000) < 0.06
    X = pd.DataFrame(rng.normal(size=(3000, 2)) + 0.8 * y[:, None])
    plain, weighted = (
        recall_score(
            y[800:], clone(model).set_params(class_weight=weight).fit(X[:800], y[:800]).predict(X[800:])
        )
        for weight in (None, "balanced")
    )
    assert weighted > plain + 0.2


@pytest.mark.parametrize("model", WEIGHTED, ids=lambda model: type(model).__name__)
def test_probabilities_are_near_the_true_ones(model):
    rng = np.random.default_rng(1)
    X = pd.DataFrame(rng.integers(0, 2, (4000, 6)))
    chance = np.where(X[0] == X[1], 0.85, 0.25)
    y = rng.random(4000) < chance
    predicted = clone(model).fit(X[:1000], y[:1000]).predict_proba(X[1000:])
    assert log_loss(y[1000:], predicted) < log_loss(y[1000:], chance[1000:]) + 0.04


def test_the_card_is_the_whole_scorecard():
    X, y = load_sample("tic-tac-toe")
    model = ScorecardClassifier(8).fit(X, y)
    card, items = model.to_frame(), ItemEncoder(negations=True).fit_transform(X)
    patterns, weights = card["pattern"][:-1].str.split(" and "), card.iloc[:, 1].to_numpy()
    assert len(patterns) == 8 and patterns.map(len).max() <= 3
    by_hand = np.array([items[pattern].all(axis=1) for pattern in patterns]).T @ weights[:-1] + weights[-1]
    assert card.columns[1] == "weight[negative]"  # The rarer class, and the first.
    assert model.decision_function(X) == pytest.approx(-by_hand)


@pytest.mark.parametrize(
    "model", [*WEIGHTED, C45Classifier(), RuleClassifier()], ids=lambda m: type(m).__name__
)
def test_tables_with_nothing_to_learn(model):
    X = pd.DataFrame({"same": ["a"] * 6, "empty": [np.nan] * 6, "far": [np.inf] * 6})
    assert clone(model).fit(X, list("xxxxxy")).predict(X).tolist() == ["x"] * 6
    with pytest.raises(FPCError, match="only one class"):
        clone(model).fit(X, ["x"] * 6)
