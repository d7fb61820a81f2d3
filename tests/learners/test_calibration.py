import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import expit, log_softmax
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.svm import LinearSVC

from fpc_core import (
    C45Classifier,
    PatternClassifier,
    PatternEnsembleClassifier,
    PatternFeatures,
    RuleClassifier,
    ScorecardClassifier,
    Study,
    load_sample,
)
from fpc_core.learners import calibration, feature_sets
from fpc_core.learners.logistic import fit_logistic, fit_scaling, one_hot
from fpc_core.messages.notes import find_note
from fpc_core.models import ensemble
from fpc_core.models.registry import MODELS, make_model
from fpc_core.settings.learning import Settings


def loans(n_rows, seed):
    """A class of 4% that one number moves smoothly, and each row's true chance."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(n_rows, 3)).round(3), columns=["balance", "income", "age"])
    chance = expit(2.2 * X["balance"].to_numpy() - 5)
    return X, rng.random(n_rows) < chance, chance


@pytest.mark.parametrize("n_classes", [2, 4])
def test_the_logistic_fit_is_scikit_learns(n_classes):
    rng = np.random.default_rng(0)
    X, weights = rng.normal(size=(300, 3)), rng.uniform(0.5, 3, 300)
    y = (X @ rng.normal(size=(3, n_classes)) + rng.gumbel(size=(300, n_classes))).argmax(axis=1)
    ours = fit_logistic(np.vstack([np.ones(300), X.T]), one_hot(y, n_classes, weights), 20)
    peer = LogisticRegression(C=1 / 20, tol=1e-8).fit(X, y, weights)
    assert np.exp(ours.logs.T) == pytest.approx(peer.predict_proba(X), abs=0.005)


def test_scaling_finds_what_a_general_search_finds():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(3, 500))
    targets = one_hot((2 * scores + [[1], [0], [-1]] + rng.gumbel(size=scores.shape)).argmax(axis=0), 3)

    def loss(own):
        return own @ own / 2 - np.vdot(targets, log_softmax(own[0] * scores + own[1:, None], axis=0))

    found = fit_scaling(scores, targets, (1, 1), 0 * scores)
    assert found == pytest.approx(minimize(loss, np.zeros(4)).x, abs=0.02)


@pytest.mark.parametrize(
    "model",
    [
        PatternClassifier(),
        PatternClassifier(0.01, 30),
        PatternClassifier(class_weight="balanced"),
        PatternClassifier(classifier="c45"),
        PatternEnsembleClassifier(class_weight="balanced"),
        ScorecardClassifier(class_weight="balanced"),
        C45Classifier(),
        RuleClassifier(),
    ],
    ids=repr,
)
def test_stated_and_true_rates_agree_in_every_tenth_of_a_rare_class(model):
    assert_rates_agree(clone(model), 6000)


def test_a_weighted_tree_is_calibrated_on_the_true_odds():
    assert_rates_agree(PatternClassifier(classifier="c45", class_weight="balanced"), 15_000)


def assert_rates_agree(model, n_rows):
    new, _, chance = loans(5000, 1)
    stated = model.fit(*loans(n_rows, 0)[:2]).predict_proba(new)[:, 1]
    for tenth in np.array_split(np.argsort(stated, kind="stable"), 10):
        rate = chance[tenth].mean()
        error = np.sqrt(rate * (1 - rate) / (n_rows / 10))  # Of a rate in a tenth of the training rows.
        assert stated[tenth].mean() == pytest.approx(rate, abs=2.5 * error + 0.01)


def test_a_smooth_effect_costs_little_beside_a_logistic_regression():
    (X, y, _), (new, truth, _) = loans(3000, 0), loans(20_000, 1)
    ours, peer = (
        log_loss(truth, own.fit(X, y).predict_proba(new))
        for own in (PatternClassifier(), LogisticRegression())
    )
    assert ours < 1.03 * peer


def test_a_given_cost_keeps_the_plain_svms_decisions_and_states_the_base_rate():
    X, y, _ = loans(3000, 0)
    model = PatternClassifier.preset("paper", class_weight="balanced").fit(X, y)
    shared = {name: own for name, own in model.get_params().items() if name in PatternFeatures().get_params()}
    columns = PatternFeatures(**shared).fit_transform(X, y)
    peer = LinearSVC(C=0.1, class_weight="balanced", intercept_scaling=30).fit(columns, y)
    assert (model.predict(X) == peer.predict(columns)).all()
    assert model.predict_proba(X)[:, 1].mean() == pytest.approx(y.mean(), rel=0.15)


def test_patterns_chosen_with_the_held_out_labels_would_make_a_model_sure_of_noise(monkeypatch):
    rng = np.random.default_rng(0)
    X, y = pd.DataFrame(rng.choice(list("abc"), (500, 20))), rng.random(200) < 0.5

    def sureness():
        return PatternClassifier().fit(X[:200], y).predict_proba(X[200:]).max(axis=1).mean()

    assert sureness() < 0.58
    inner_features = feature_sets._inner_features
    monkeypatch.setattr(feature_sets, "_inner_features", lambda *given: inner_features(*given[:-1], True))
    assert sureness() > 0.65


def test_near_slider_stops_share_their_inner_folds(monkeypatch):
    calls = []
    monkeypatch.setattr(feature_sets, "tune", lambda *given: calls.append(1) or calibration.tune(*given))
    study = Study(*load_sample("wine"), folds=2, n_jobs=1)
    for support, delta in [(0.05, 5), (0.1, 1), (0.2, 20)]:
        study.evaluate(min_support=support, delta=delta)
    assert len(calls) == 2 * 2  # For each fold, Pat_FS and Item_All.


def test_a_level_step_does_not_end_the_search_for_the_cost():
    """Exactly two of six: a low C finds nothing at all."""
    X = pd.DataFrame(np.indices([3, 3, 2, 3, 4, 2]).reshape(6, -1).T).astype("category")
    y = (X == 0).sum(axis=1) == 2
    for is_new in np.random.default_rng(0).random((3, len(y))) < 0.2:
        assert PatternClassifier().fit(X[~is_new], y[~is_new]).score(X[is_new], y[is_new]) > 0.9


@pytest.mark.parametrize("name", MODELS)
def test_every_model_can_be_forbidden_a_column(name):
    X, y = load_sample("iris")
    model = make_model(name, Settings(), {"without_columns": ["Petal Width", "petal_length"]}).fit(X, y)
    assert model.needed_columns() and set(model.needed_columns()) <= {"sepal_length", "sepal_width"}


def test_the_ensembles_note_has_a_code(monkeypatch):
    monkeypatch.setattr(ensemble, "_MAX_ROWS", 100)
    assert find_note(PatternEnsembleClassifier().fit(*load_sample("iris")).notes_, "sampled")
