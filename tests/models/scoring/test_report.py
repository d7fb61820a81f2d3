import io

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.svm import SVC

from fpc_core import (
    C45Classifier,
    FPCError,
    PatternClassifier,
    RuleClassifier,
    load_model,
    predict_table,
    prepare,
    read_table,
    save_model,
)
from fpc_core.cli import main
from fpc_core.models.model_file import model_json
from fpc_core.models.prediction import read_rows
from fpc_core.models.scoring.report import score_report


def customers(n_rows, seed):
    rng = np.random.default_rng(seed)
    rows = pd.DataFrame(
        {
            "age": rng.normal(40, 10, n_rows).round(1),
            "bill": rng.normal(50, 10, n_rows).round(2),
            "plan": rng.choice(["month", "year"], n_rows),
        }
    )
    odds = np.exp((40 - rows["age"]) / 8 + (rows["bill"] - 50) / 8 + 2 * (rows["plan"] == "month") - 2.5)
    return rows.assign(churn=np.where(rng.random(n_rows) < odds / (1 + odds), "Yes", "No"))


def fitted(model, rows):
    return load_model(model_json(model.fit(rows.iloc[:, :-1], rows.iloc[:, -1])).encode())


def codes(model, rows):
    return {note.code for note in score_report(model, rows).notes} - {"unseen"}


@pytest.fixture(scope="module")
def model():
    return fitted(PatternClassifier(), customers(2000, 0))


def test_the_metrics_equal_scikit_learns(model):
    rows = customers(300, 1)
    scored, is_churn = predict_table(model, rows), rows["churn"] == "Yes"
    chance = scored["probability[Yes]"]
    assert scored.attrs["metrics"] == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(rows["churn"], scored["prediction"]),
            "auc": metrics.roc_auc_score(is_churn, chance),
            "average_precision": metrics.average_precision_score(is_churn, chance),
            "log_loss": metrics.log_loss(is_churn, chance),
        }
    )
    respelled = rows.drop(columns="churn").assign(CHURN=is_churn.astype(int))
    assert predict_table(model, respelled).attrs == scored.attrs
    assert predict_table(model, rows.drop(columns="churn")).attrs["metrics"] == {}


def test_rows_of_no_known_class_are_left_out_and_counted(model):
    rows = customers(50, 1)
    report = score_report(model, rows.assign(churn=["", "Perhaps", *rows["churn"][2:]]))
    assert report.metrics == score_report(model, rows[2:]).metrics and len(report.scored) == 50
    assert "leave out 2 rows" in report.notes[0] and "Perhaps" in report.notes[1]


def test_a_numeric_target_is_cut_as_in_training():
    data = prepare(read_table(customers(200, 0).to_csv(index=False).encode()), "age", target_cuts=[9, 40])
    model, rows = load_model(model_json(RuleClassifier().fit(data.X, data.y)).encode()), customers(99, 1)
    report = score_report(model, read_rows(model, rows.to_csv(index=False).encode()))
    right = (report.scored["prediction"] == "age ≥ 40") == (rows["age"] >= 40)
    assert report.metrics["accuracy"] == right.mean()


def test_rows_from_a_third_of_the_stores_have_drifted():
    rng = np.random.default_rng(0)
    stores = rng.integers(0, 30, 4000)
    X = pd.DataFrame({"store": [f"shop {at}" for at in stores]})
    model = PatternClassifier().fit(X[:3000], rng.random(3000) < stores[:3000] / 30)
    assert score_report(model, X[3000:][stores[3000:] % 3 == 0][:100]).drifted == ["store"]
    assert [score_report(model, X[3000:][:size]).drifted for size in (10, 30, 100, 1000)] == [[]] * 4


def test_drift_is_named_where_it_is_and_not_where_it_is_not(model):
    assert not any(codes(model, customers(size, seed)) for size in (1, 8, 40, 900) for seed in (1, 2, 3))
    rows = customers(300, 1)
    assert "drift" not in codes(model, rows[:2].assign(bill=np.nan))
    for name, values in {
        "age": rows["age"] + 6,
        "bill": rows["bill"].mask(rows.index % 5 == 0),
        "plan": rows["plan"].replace("year", "annual"),
    }.items():
        with pytest.warns(UserWarning, match=f"“{name}” have drifted"):
            assert predict_table(model, rows.assign(**{name: values})).attrs["drifted"] == [name]


def test_training_rows_are_recognised():
    rows = customers(2000, 0)
    model = C45Classifier().fit(rows.iloc[:, :-1], rows["churn"])  # A file knows only the whole table.
    with pytest.warns(UserWarning, match="These are rows that the model was trained on"):
        predict_table(model, read_rows(model, rows[:40].to_csv(index=False, sep=";", decimal=",").encode()))
    with pytest.warns(UserWarning, match=r"About [45]\d% of these are rows"):
        predict_table(model, pd.concat([rows[:400], customers(400, 1)]))


def test_rows_that_are_equal_by_nature_are_not_taken_for_training_rows():
    def coarse(seed):
        return customers(300, seed).round(-1)

    model = fitted(RuleClassifier(), coarse(0))
    assert codes(model, coarse(0)[::-1]) == {"training_rows"}
    assert not any(codes(model, coarse(seed)[:size]) for seed in (1, 2) for size in (1, 5, 300))


@pytest.mark.parametrize("kind", [PatternClassifier, C45Classifier, RuleClassifier])
def test_a_saved_threshold_acts_in_every_way_of_scoring(kind, tmp_path, capsys):
    model, rows = fitted(kind(focus="Yes", threshold=0.15), customers(400, 0)), customers(100, 1)
    chance = model.predict_proba(rows)[:, 1]
    expected = np.where(chance >= 0.15, "Yes", "No").tolist()
    assert ((chance >= 0.15) & (chance < 0.5)).any() and (chance < 0.15).any()
    assert model.predict(rows).tolist() == predict_table(model, rows)["prediction"].tolist() == expected
    assert model.explain(rows).groupby("row")["prediction"].first().tolist() == expected

    save_model(model, tmp_path / "model.json")
    rows.to_csv(tmp_path / "rows.csv", index=False)
    command = ["predict", str(tmp_path / "model.json"), str(tmp_path / "rows.csv")]
    main(command)
    output = capsys.readouterr()
    assert pd.read_csv(io.StringIO(output.out))["prediction"].tolist() == expected
    assert f"Accuracy {(rows['churn'] == expected).mean():.1%}" in output.err and "0.15 up" in output.err
    main([*command, "--threshold", "0"])
    assert set(pd.read_csv(io.StringIO(capsys.readouterr().out))["prediction"]) == {"Yes"}


@pytest.mark.parametrize("line", [{"threshold": 20}, {"focus": "Perhaps"}])
def test_a_bad_line_is_refused(line):
    with pytest.raises(FPCError, match=next(iter(line))):
        fitted(C45Classifier(**line), customers(20, 0))


def test_a_named_focus_turns_weights_and_reasons_toward_it(model):
    rows, turned = customers(20, 1), load_model(model_json(model).encode()).set_params(focus="No")
    assert turned.to_frame()["weight[No]"].tolist() == (-model.to_frame()["weight[Yes]"]).tolist()
    totals = turned.explain(rows).groupby("row")["contribution"].sum()
    assert totals.to_numpy() == pytest.approx(-model.decision_function(rows) / (model.head_.scale or 1))


def test_a_classifier_with_no_probabilities_still_predicts():
    rows = customers(100, 0)
    model = PatternClassifier(classifier=SVC()).fit(rows.iloc[:60, :-1], rows["churn"][:60])
    scored = predict_table(model, rows[60:])
    assert list(scored)[4:] == ["prediction", "reasons", "unseen"]
    assert scored.attrs["metrics"] == {"accuracy": model.score(rows[60:], rows["churn"][60:])}


@pytest.mark.parametrize(
    "model",
    [
        C45Classifier(confidence=None),
        RuleClassifier(),
        RuleClassifier(voting="majority", coverage=False),
        PatternClassifier(classifier="c45", class_weight="balanced"),
        PatternClassifier(class_weight="balanced"),
    ],
    ids=repr,
)
def test_probabilities_hold_on_new_rows(model):
    """Noise columns give pure leaves and rules that mean nothing."""

    def noisy(n_rows, seed):
        noise = np.random.default_rng(seed).choice(list("abc"), (n_rows, 8))
        return pd.concat([pd.DataFrame(noise).add_prefix("n"), customers(n_rows, seed)], axis=1)

    rows = noisy(4000, 1)
    chance, is_churn = fitted(model, noisy(500, 0)).predict_proba(rows)[:, 1], rows["churn"] == "Yes"
    gaps = (chance - is_churn).groupby(np.floor(5 * chance)).sum().abs()
    assert gaps.sum() / len(rows) < 0.07
    assert metrics.log_loss(is_churn, chance) < metrics.log_loss(is_churn, np.full(4000, is_churn.mean()))


def test_a_scored_file_opens_in_excel_with_its_accents(tmp_path):
    rows, saved, scored = (tmp_path / name for name in ("rows.csv", "model.json", "scored.csv"))
    rows.write_text("town,y\n" + "Sète,é\nNîmes,à\n" * 6, encoding="utf-8")
    data = prepare(read_table(rows))
    save_model(C45Classifier().fit(data.X, data.y), saved)
    assert main(["predict", str(saved), str(rows), "-o", str(scored)]) == 0
    assert scored.read_bytes().startswith(b"\xef\xbb\xbftown,y,prediction")
    assert pd.read_csv(scored)["prediction"].tolist() == ["é", "à"] * 6
