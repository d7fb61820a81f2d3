"""An accuracy is never flattered in silence."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from fpc_core import FPCError, PatternClassifier, RuleClassifier, Study, load_sample
from fpc_core.messages.notes import find_note
from tests.evaluation.judging_tables import churn, noise


def test_own_cuts_mark_every_result():
    study, cuts = Study(*load_sample("iris"), folds=2), {load_sample("iris")[0].columns[0]: [5.5]}
    results = [
        study.evaluate(cuts=cuts),
        study.compare(methods=[RuleClassifier(cuts=cuts)]),
        study.tune(cuts=cuts, supports=[0.2], deltas=[1]),
        study.rules(RuleClassifier(cuts=cuts)),
    ]
    assert all(find_note(result.notes, "own_cuts") for result in results)
    assert "your own cuts" in str(results[0].verdict)
    assert not find_note(study.compare(cuts=cuts, methods=["tree"]).notes, "own_cuts")


def test_a_sample_keeps_a_rare_class():
    x = np.random.default_rng(0).normal(size=5000)
    y = np.where(np.arange(5000) % 1700 == 7, "rare", np.where(x > 0, "high", "low"))
    result = Study(pd.DataFrame({"x": x}), y, max_rows=200, folds=3).evaluate()
    assert result.confusion().sum(axis=1)["rare"] == 3 and result.confusion().sum(axis=None) == 200
    assert result.to_frame()["balanced_accuracy"].max() < 0.7


def test_with_no_pattern_the_two_models_are_one():
    result = Study(*load_sample("austral"), folds=2).evaluate(min_support=1.0)
    assert (result.verdict.difference, result.verdict.p_value) == (0, 1)
    assert result.out_of_fold("Pat_FS/svm").equals(result.out_of_fold("Item_All/svm"))


@pytest.fixture(scope="module")
def iris():
    return Study(*load_sample("iris"))


@pytest.mark.parametrize("metric", ["accuracy", "auc", "log_loss"])
def test_the_p_value_fits_the_interval_of_the_named_test(iris, metric):
    verdict = iris.evaluate(min_support=0.2, delta=3, metric=metric).verdict
    error = (verdict.high - verdict.low) / 2 / stats.t.ppf(0.975, 9)
    assert verdict.p_value == pytest.approx(2 * stats.t.sf(abs(verdict.difference) / error, 9))
    assert "corrected paired t-test" in str(verdict)


@pytest.fixture(scope="module")
def hopeless():
    X, y = noise(120, 1, n_columns=5)
    return Study(X, y | (np.arange(120) % 3 == 0), groups=np.arange(120) // 6)


@pytest.mark.parametrize("metric", ["accuracy", "auc", "average_precision", "log_loss"])
def test_the_verdict_says_when_nothing_beats_a_guess(hopeless, metric):
    verdict = hopeless.evaluate(metric=metric).verdict
    assert "Neither clearly beats always guessing “1”" in str(verdict)
    assert metric != "auc" or verdict.majority == 0.5


def test_the_library_takes_500_classes_and_no_more():
    X = pd.DataFrame({"x": np.arange(1002.0)})
    assert "500 classes" in repr(Study(X[:1000], np.arange(1000) // 2))
    for learn in (Study, PatternClassifier().fit):
        with pytest.raises(FPCError, match="501 classes"):
            learn(X, np.arange(1002) // 2)


@pytest.mark.parametrize("order", [None, "x"])
def test_the_guess_has_one_score_in_the_verdict_and_the_table(order):
    result = Study(*churn(203), folds=4, order=order).evaluate(metric="auc")
    assert result.verdict.majority == result.to_frame().set_index("method").loc["majority", "auc"] == 0.5


def test_the_guess_is_named_only_if_every_fold_makes_it():
    X = pd.DataFrame({"side": list("lr") * 7})
    tied = Study(X, list("ab") * 7, folds=2).evaluate().verdict
    assert tied.majority == pytest.approx(3 / 7) and "“a”" not in tied.baseline
    clear = Study(X, list("aaaaaaaaaabbbb"), folds=2).evaluate(metric="accuracy").verdict
    assert clear.majority == pytest.approx(10 / 14) and "“a”, the commonest class" in clear.baseline
