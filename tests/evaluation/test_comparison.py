import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import balanced_accuracy_score, confusion_matrix
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from fpc_core import (
    FPCError,
    PatternClassifier,
    RuleClassifier,
    ScorecardClassifier,
    Study,
    compare,
    load_sample,
)
from fpc_core.evaluation.comparing.methods import METHODS
from fpc_core.learners import training

FOLDS = StratifiedKFold(3, shuffle=True, random_state=0)


def test_patterns_solve_monks():
    result = Study(*load_sample("monks-1")).evaluate()
    patterns, items, majority = result.intervals()["score"]
    assert (
        patterns >= 0.99
        and items == pytest.approx(0.75, abs=0.02)
        and majority == pytest.approx(0.5, abs=0.01)
    )
    assert str(result.verdict).startswith("Patterns help here: +25.")


def test_the_verdict_is_the_corrected_paired_test():
    result = Study(*load_sample("austral")).evaluate()
    differences = result.by_fold().loc["Pat_FS/svm"] - result.by_fold().loc["Item_All/svm"]
    corrected = stats.ttest_1samp(differences, 0).statistic * np.sqrt(0.1 / (0.1 + 1 / 9))
    assert result.verdict.p_value == pytest.approx(2 * stats.t.sf(abs(corrected), 9))
    assert result.verdict.outcome == "unclear"


def test_errors_agree_with_scikit_learn():
    X, y = load_sample("wine")
    result, predicted = (
        Study(X, y, folds=3).evaluate(),
        cross_val_predict(PatternClassifier(), X, y, cv=FOLDS),
    )
    assert result.confusion("Pat_FS/svm").to_numpy().tolist() == confusion_matrix(y, predicted).tolist()
    assert result.to_frame()["balanced_accuracy"][0] == pytest.approx(balanced_accuracy_score(y, predicted))


def test_every_method_copes_with_a_class_of_two_rows():
    result = compare(*load_sample("lymph"), folds=3, n_jobs=2, methods=list(METHODS), max_length=2)
    accuracy = result.to_frame().set_index("method")["accuracy"]
    assert list(accuracy.index) == list(METHODS)
    assert (accuracy.drop("majority") > accuracy["majority"] + 0.1).all()
    assert "(2 rows)" in result.notes[0]


@pytest.mark.parametrize("classifier", ["svm", "c45"])
def test_pat_all_takes_100_000_patterns_and_says_when_it_was_cut(classifier):
    options = {"max_items": None, "max_patterns": 100_000, "max_length": 2, "C": 0.01}
    result = compare(*load_sample("sonar"), folds=2, methods=[f"Pat_All/{classifier}"], **options)
    assert result.to_frame()["size"][0] >= 100_000
    assert "Incomplete" in result.notes[0]


@pytest.fixture
def searches(monkeypatch):
    """The min support of each search that is run."""
    calls, mine = [], training.mine
    monkeypatch.setattr(training, "mine", lambda *a, **k: calls.append(k["min_support"]) or mine(*a, **k))
    return calls


def test_methods_share_each_folds_mining(searches):
    methods = ["Pat_All/svm", "Pat_All/c45", "Pat_FS/svm"]
    compare(*load_sample("iris"), methods=methods, C=1, folds=3)
    assert len(searches) == 3 * (1 + 3)  # Pat_FS's probabilities come from three inner folds.


def test_tuning_mines_once_a_fold_and_equals_single_runs(searches):
    X, y = load_sample("wine")
    grid = Study(X, y, folds=2).tune(supports=[0.1, 0.3, 0.6], deltas=[1, 4], nested=False, C=1).to_frame()
    assert searches == [0.1] * 2
    for cell in grid.itertuples():
        alone = Study(X, y, folds=2).evaluate(min_support=cell.min_support, delta=cell.delta, C=1)
        assert cell.accuracy == alone.verdict.patterns


def test_the_recommendation_is_the_simplest_within_one_standard_error():
    partial = []
    tuning = Study(*load_sample("monks-1"), folds=4).tune(
        supports=[0.05, 0.2, 0.5], deltas=[1, 5], progress=lambda done, total, so_far: partial.append(so_far)
    )
    grid = tuning.to_frame()
    best = grid[grid["best"]].iloc[0]
    near = grid[grid["accuracy"] >= best["accuracy"] - best["std_error"]]
    assert best["accuracy"] == grid["accuracy"].max()
    assert grid["patterns"].min() < grid[grid["recommended"]]["patterns"].item() == near["patterns"].min()
    assert tuning.nested_accuracy > 0.95
    assert {int(step.to_frame()["accuracy"].count()) for step in partial if step} == {2, 4, 6}


def test_the_rule_study_scores_the_rule_classifier():
    X, y = load_sample("vote")
    model = RuleClassifier(0.2, max_rules=5)
    steps = Study(X, y, folds=3).rules(model).steps
    assert steps["step"].tolist() == ["mined", "pessimistic error", "data coverage", "cap", "final cut"]
    assert (steps["removed"][1:4] > 0).all() and steps["rules"][3] == 5
    assert steps["first"].iloc[-1] == pytest.approx(
        (cross_val_predict(model, X, y, cv=FOLDS) == y).mean(), abs=1e-3
    )


def test_the_scorecard_curve_rises_as_patterns_are_added():
    curve = Study(*load_sample("monks-1"), folds=3).scorecard_curve(ScorecardClassifier(4))
    assert curve["accuracy"][[0, 1, 4]].tolist() == pytest.approx([0.5, 0.75, 1], abs=0.02)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 1}, "folds"),
        ({"methods": ["boosting"]}, "no method named 'boosting'"),
        ({"methods": []}, "at least one"),
        ({"min_suport": 0.1}, "no setting named"),
        ({"n_jobs": 0}, "n_jobs"),
    ],
)
def test_bad_settings(options, message):
    with pytest.raises(FPCError, match=message):
        compare(pd.DataFrame({"x": list("abab")}), [0, 1, 0, 1], **options)
