"""On a large table, labelled estimates come before the result."""

import pytest

from fpc_core import Settings, Study
from fpc_core.evaluation import folds
from fpc_core.messages.notes import find_note
from fpc_core.settings.judging import Judging
from fpc_core.study import estimates
from tests.evaluation.judging_tables import churn

ACCURACY = Judging(metric="accuracy")
METHODS = ["Pat_FS/svm", "Item_All/svm"]


@pytest.fixture(autouse=True)
def small_is_large(monkeypatch):
    for name, value in {"_LARGE_WORK": 0, "SUPPORTS": (0.1, 0.4), "DELTAS": (1,)}.items():
        monkeypatch.setattr(estimates, name, value)
    monkeypatch.setattr(folds, "_PILOT_ROWS", 60)


def watch(run):
    steps = []
    result = run(lambda done, total, so_far: steps.append((done / total, so_far)))
    shares = [share for share, _ in steps]
    assert shares == sorted(shares) and shares[-1] == 1
    shown = list({id(so_far): so_far for _, so_far in steps if so_far}.values())
    return result, shown, list(dict.fromkeys(find_note(so_far.notes, "estimate") for so_far in shown))


def test_compare_refines_a_labelled_estimate():
    study = Study(*churn(900), folds=3)
    result, shown, labels = watch(
        lambda report: estimates.compare_in_stages(study, Settings(), ACCURACY, METHODS, True, report)
    )
    assert "of 60 rows" in labels[0]
    assert labels[1:] == [f"An estimate from {n} of 3 folds." for n in (1, 2)]
    assert all(0 < so_far.verdict.high - so_far.verdict.low < 0.15 for so_far in shown[-2:])
    cold = Study(*churn(900), folds=3)
    assert repr(result) == repr(cold.compare(methods=METHODS, selection_first=True, metric="accuracy"))


@pytest.mark.parametrize("split", [{}, {"test": churn(100, 1)}])
def test_tune_refines_a_labelled_estimate(split):
    study, cold = (Study(*churn(300), folds=2, **split) for _ in range(2))
    result, _, labels = watch(lambda report: estimates.tune_in_stages(study, Settings(), ACCURACY, report))
    assert "of 60 rows" in labels[0] and "1 of 2 folds" in labels[1]
    assert repr(result) == repr(cold.tune(supports=[0.1, 0.4], deltas=[1], metric="accuracy"))
