"""`fpc evaluate`, `fpc tune` and `fpc fit` say what the library says, and every flag acts or is refused."""

import json
import shlex
import subprocess
import sys

import pandas as pd
import pytest

from fpc_core import Study, load_model
from fpc_core.cli import main
from tests.evaluation.judging_tables import churn

X, y = churn(300)
X = X.round(3).assign(shop=[f"s{at % 30}" for at in range(300)])
DATA = "rows.csv --target churn --folds 3 --n-jobs 1"
TWO = "--methods Pat_FS/svm,Item_All/svm"


@pytest.fixture
def fpc(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X.join(y).to_csv("rows.csv", index=False)
    X.join(y)[:100].assign(x=-X["x"]).to_csv("new.csv", index=False)

    def run(command, status=0):
        found, (out, err) = main(shlex.split(command)), capsys.readouterr()
        assert found == status, err
        return err if status else out

    return run


@pytest.mark.parametrize(
    ("flags", "split"),
    [
        ("--groups shop", {"groups": "shop"}),
        ("--order z", {"order": "z"}),
        ("--test new.csv", {"test": (X[:100].assign(x=-X["x"]), y[:100])}),
    ],
)
def test_evaluate_takes_a_split_and_a_metric(fpc, flags, split):
    found = json.loads(
        fpc(f"evaluate {DATA} {TWO} {flags} --metric auc --focus stayed --json --out-of-fold o.csv")
    )
    expected = Study(X, y, folds=3, **split).evaluate(metric="auc", focus="stayed")
    assert found["verdict"]["sentence"] == str(expected.verdict)
    assert found["confusion"]["Pat_FS/svm"] == expected.confusion().to_numpy().tolist()
    rows = pd.read_csv("o.csv")
    assert rows["churn"].equals(rows["true"])
    assert rows["probability[left]"].tolist() == pytest.approx(
        expected.out_of_fold()["probability[left]"].tolist()
    )


def test_evaluate_prints_recall_confusion_and_the_line(fpc):
    out, expected = fpc(f"evaluate {DATA} {TWO} --capacity 30"), Study(X, y, folds=3).evaluate()
    assert expected.confusion().to_string() in out and str(expected.line(capacity=30)) in out
    assert f"{100 * expected.recall().iloc[0, 0]:.1f}" in out.split("Recall by class")[1]


def test_tune_takes_a_split_and_a_metric(fpc):
    found = json.loads(fpc(f"tune {DATA} --supports 0.1,0.4 --deltas 1 --metric auc --groups shop --json"))
    expected = Study(X, y, folds=3, groups="shop").tune(supports=[0.1, 0.4], deltas=[1], metric="auc")
    assert found["nested_score"] == expected.nested_score != expected.nested_accuracy


def test_fit_prints_the_model_and_its_score(fpc):
    out = fpc(f"fit {DATA} -o m.json --model scorecard --max-patterns 3 --max-length 1")
    model = load_model("m.json")
    lines = model.to_frame()["pattern"][:-1]
    assert 0 < len(lines) <= 3 and not lines.str.contains(" and ").any()
    assert all(line.split()[-1] in out for line in lines)
    expected = Study(X, y, folds=3).compare(methods=[model]).to_frame()["accuracy"][0]
    assert f"Accuracy: {expected:.1%}" in out


def test_fit_saves_a_line_that_comes_from_training_rows_alone(fpc):
    fpc(f"fit {DATA} -o m.json --miss-cost 3 --alarm-cost 1 --focus left --no-score")
    model = load_model("m.json")
    assert ((model.predict(X) == "left") == (model.predict_proba(X)[:, 0] >= 0.25)).all()
    fpc(f"fit {DATA} -o m.json --capacity 30 --test new.csv")
    expected = Study(X, y, folds=3).evaluate().line(capacity=30).threshold
    assert load_model("m.json").threshold == pytest.approx(expected)


def test_a_table_too_small_to_fold_is_still_fitted(fpc):
    X.join(y).groupby("churn").head(1)[["x", "churn"]].to_csv("two.csv", index=False)
    assert "Accuracy" not in fpc("fit two.csv --target churn -o m.json")
    assert list(load_model("m.json").classes_) == ["left", "stayed"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--model tree --delta 2", "does not use --delta"),
        ("--model scorecard --min-confidence 0.7", "does not use --min-confidence"),
        ("--model scorecard --preset paper", "does not use --preset"),
        ("--classifier c45 --C 1", "does not use --C"),
        ("--binning mdl --n-bins 3", "does not use --n-bins"),
        ("--model rules --without-line x", "does not use --without-line"),
        ("--model rules --without-column nowhere", "no column named “nowhere”"),
        ("--miss-cost 2", "--alarm-cost"),
        ("--focus gone", "“left”, “stayed”"),
        ("--groups churn", "target"),
        ("--test m.json", "neither a file nor a sample"),
    ],
)
def test_a_flag_that_cannot_act_is_refused_by_name(fpc, flags, message):
    assert message in fpc(f"fit {DATA} -o m.json {flags}", status=2).splitlines()[-1]


def test_the_rule_model_takes_a_length(fpc):
    fpc(f"fit {DATA} -o m.json --model rules --max-length 1 --no-score")
    assert load_model("m.json").max_length == 1


def test_the_picture_and_the_verdict_load_no_scikit_learn():
    program = (
        "import sys, fpc_core; study = fpc_core.Study(*fpc_core.load_sample('iris'), folds=2); "
        "study.explore(); study.evaluate(); sys.exit('sklearn' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
