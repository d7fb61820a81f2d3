"""Metrics, curves and the line, against scikit-learn on the same out-of-fold scores."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from fpc_core import FPCError, ItemEncoder, PatternClassifier, Study, compare, figures, load_sample
from fpc_core.evaluation.comparing.methods import METHODS
from fpc_core.evaluation.judging.curves import CURVES, gains_sentence
from tests.evaluation.judging_tables import churn

X, y = churn(600)
FOLDS = StratifiedKFold(3, shuffle=True, random_state=0)


@pytest.fixture(scope="module")
def study():
    return Study(X, y, folds=3)


@pytest.fixture(scope="module")
def result(study):
    return study.compare(methods=["Pat_FS/svm", "Item_All/svm", "tree", "majority"])


def scores_of(result, method=None):
    rows = result.out_of_fold(method)
    return (rows["true"] == "left").to_numpy(), rows.iloc[:, 3].to_numpy()


def calibration_error(truth, scores):
    return np.abs(np.bincount((10 * scores).astype(int), scores - truth)).sum() / len(truth)


def test_metrics_equal_scikit_learns(result):
    for found in result.to_frame().itertuples():
        truth, scores = scores_of(result, found.method)
        assert found.auc == pytest.approx(metrics.roc_auc_score(truth, scores))
        assert found.average_precision == pytest.approx(metrics.average_precision_score(truth, scores))
        assert found.log_loss == pytest.approx(metrics.log_loss(truth, scores))


def test_three_classes_are_averaged_unless_one_is_named():
    study = Study(*load_sample("iris"), folds=3)
    rows = study.evaluate().out_of_fold()
    mean, own = (
        study.evaluate(metric="auc", focus=name).verdict.patterns for name in (None, rows["true"][70])
    )
    assert mean == pytest.approx(metrics.roc_auc_score(rows["true"], rows.iloc[:, 3:], multi_class="ovr"))
    assert own == pytest.approx(metrics.roc_auc_score(rows["true"] == rows["true"][70], rows.iloc[:, 4]))


@pytest.mark.parametrize("changes", [{}, {"class_weight": "balanced"}, {"classifier": "c45"}])
def test_out_of_fold_scores_are_those_of_the_estimator(study, changes):
    model = PatternClassifier(**changes)
    expected = cross_val_predict(model, X, y, cv=FOLDS, method="predict_proba")[:, 0]
    assert scores_of(study.evaluate(**changes))[1] == pytest.approx(expected)


@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_what_is_called_a_probability_comes_true(class_weight):
    names = [name for name, method in METHODS.items() if method.is_calibrated]
    names = ["Pat_FS/svm", "Pat_FS/c45", "scorecard", "ensemble"] if class_weight else names
    result = Study(*churn(1500), test=churn(4000, 1)).compare(methods=names, class_weight=class_weight)
    for name in names:
        truth, scores = scores_of(result, name)
        assert calibration_error(truth, scores) < 0.06, name
    # With the class weights left in, the odds of the rarer class would be three times too high.
    truth, scores = scores_of(result)
    assert calibration_error(truth, 3 * scores / (1 + 2 * scores)) > 0.12


def test_the_metric_decides_the_verdict_and_the_tuning(study, result):
    table = result.to_frame()
    for metric in ("auc", "average_precision", "log_loss"):
        verdict = study.evaluate(metric=metric).verdict
        assert verdict.difference == pytest.approx(table[metric][0] - table[metric][1])
    grid = study.tune(supports=[0.05, 0.6], deltas=[1, 5], metric="log_loss", nested=False).to_frame()
    assert grid["log_loss"][1] == pytest.approx(table["log_loss"][0])
    assert grid[grid["best"]]["log_loss"].item() == grid["log_loss"].min() < grid["log_loss"].max()


def test_a_lower_log_loss_is_help():
    verdict = Study(*load_sample("monks-1"), folds=3).evaluate(metric="log_loss").verdict
    assert verdict.outcome == "help" and verdict.high < 0


def test_curves_equal_scikit_learns(result):
    truth, scores = scores_of(result)
    roc, precise = result.curve("roc"), result.curve("precision_recall")
    assert (
        pytest.approx(np.array(metrics.roc_curve(truth, scores, drop_intermediate=False)[:2]))
        == roc.to_numpy().T
    )
    assert precise["precision"][:0:-1].tolist() == pytest.approx(
        metrics.precision_recall_curve(truth, scores)[0][:-1]
    )
    rates = calibration_curve(truth, scores, n_bins=10, strategy="quantile")[0]
    assert result.curve("calibration")["rate"].tolist() == pytest.approx(rates, abs=0.03)
    held = truth[np.argsort(-scores)[:120]].sum() / truth.sum()
    assert gains_sentence(result.scored(), "left") == f"The top 20% of rows hold {held:.0%} of “left”."


@pytest.mark.parametrize("kind", CURVES)
def test_each_curve_is_drawn_in_its_own_way(result, kind):
    lines = [trace.line for trace in figures.curves(result, kind).data[:-1]]
    assert len({line.color for line in lines}) == len({line.dash for line in lines}) == 4


def test_tunes_figures_follow_its_metric(study):
    tuning = study.tune(supports=[0.05, 0.6], deltas=[1, 5], metric="log_loss", nested=False)
    losses = tuning.to_frame()["log_loss"].to_numpy()
    first, second = figures.tuning_curves(tuning).data
    assert [*first.y, *second.y] == losses[[0, 2, 1, 3]].tolist()
    assert first.line.dash != second.line.dash and first.marker.symbol != second.marker.symbol
    assert np.argmax(figures.tuning_map(tuning, "log_loss").data[0].z.T) == losses.argmin()
    assert figures.accuracy_by_size(tuning).data[1].y[0] > losses.min()


def test_the_line_counts_rows(result):
    truth, scores = scores_of(result)
    line = result.line(threshold=0.3)
    expected = metrics.confusion_matrix(truth, scores >= 0.3).ravel().tolist()
    assert [line.passes, line.false_alarms, line.misses, line.hits] == expected
    by_cost = result.line(miss_cost=9, alarm_cost=1)
    assert by_cost.threshold == 0.1 and by_cost.cost == 9 * by_cost.misses + by_cost.false_alarms
    assert by_cost.cost < result.line(miss_cost=9, alarm_cost=1, threshold=0.5).cost
    threshold = result.line(capacity=50).threshold
    assert (scores >= threshold).sum() <= 50 < (scores >= scores[scores < threshold].max()).sum()
    assert result.line("majority", capacity=50).hits == 0


def test_a_capacitys_threshold_flags_the_same_rows_with_the_model_of_all_rows():
    X, y = load_sample("table-30-10-10-30")
    study = Study(X, y)
    line = study.evaluate().line(capacity=40)
    model = study.fit(PatternClassifier(focus=line.focus, threshold=line.threshold))
    assert line.hits + line.false_alarms == (model.predict(X) == line.focus).sum() == 40
    assert line.threshold == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        ({"miss_cost": 2}, "both"),
        ({"threshold": 0.2, "capacity": 5}, "two thresholds"),
        ({"threshold": 2}, "threshold"),
    ],
)
def test_half_a_threshold_is_refused(result, wanted, message):
    with pytest.raises(FPCError, match=message):
        result.line(**wanted)


def test_the_users_own_estimator_gets_the_same_folds(study):
    own, svm = (make_pipeline(ItemEncoder(), last) for last in (LogisticRegression(), LinearSVC()))
    result = study.compare(methods=[("mine", own), svm])
    expected = cross_val_predict(own, X, y, cv=FOLDS, method="predict_proba")[:, 0]
    assert scores_of(result, "mine")[1] == pytest.approx(expected)
    assert "score[left]" in result.out_of_fold("Pipeline") and np.isnan(result.to_frame()["log_loss"][1])
    with pytest.raises(FPCError, match="put an encoder before it"):
        compare(X, y, methods=[LogisticRegression()])
