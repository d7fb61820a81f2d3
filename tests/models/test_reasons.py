import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from fpc_core import (
    C45Classifier,
    FPCError,
    PatternClassifier,
    PatternEnsembleClassifier,
    RuleClassifier,
    ScorecardClassifier,
    load_sample,
)
from fpc_core.models.reasons import AVERAGE

MODELS = {
    "patterns": PatternClassifier,
    "scorecard": ScorecardClassifier,
    "ensemble": PatternEnsembleClassifier,
    "rules": RuleClassifier,
    "votes": lambda: RuleClassifier(voting="majority"),
    "tree": C45Classifier,
    "pattern tree": lambda: PatternClassifier(classifier="c45"),
    "another library's": lambda: PatternClassifier(classifier=LogisticRegression()),
}


@pytest.fixture(scope="module", params=MODELS)
def make(request):
    return MODELS[request.param]


def scores_by_class(model, X):
    """Points from a card, log-odds from other weights, and otherwise probabilities."""
    if model.head_.unit == "probability":
        return model.predict_proba(X)
    scores = model.decision_function(X) / (model.head_.scale or 1)
    return np.column_stack([-scores, scores]) if scores.ndim == 1 else scores


def test_shares_add_up_and_name_the_rows_own_values(make):
    X, y = load_sample("labor")
    model = make().fit(X, y)
    reasons = model.explain(X, by="column")
    towards = model.predict(X) if model.signed_toward() is None else model.terms().classes
    own = scores_by_class(model, X)[np.arange(len(X)), np.searchsorted(model.classes_, towards)]
    assert reasons.groupby("row")["contribution"].sum().to_numpy() == pytest.approx(own, abs=1e-5)
    named = reasons[reasons["reason"] != AVERAGE]
    columns = named["reason"].str.extract("(.+?) (?:= (.+)|is missing)$").assign(row=named["row"])
    assert not columns.duplicated([0, "row"]).any()
    for column, value, row in columns.itertuples(index=False):
        cell = X[column].iloc[row]
        assert pd.isna(value) if pd.isna(cell) else type(cell)(value) == cell


def test_three_classes_each_have_their_shares(make):
    X, y = load_sample("iris")
    model = make().fit(X, y)
    by_class = model.explain(X, by="column").groupby("row")[[f"contribution[{c}]" for c in model.classes_]]
    assert by_class.sum().to_numpy() == pytest.approx(scores_by_class(model, X), abs=1e-5)


def test_a_man_is_told_that_he_is_one(make):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {"sex": rng.choice(["female", "male", "male"], 400), "deck": rng.choice(list("abc"), 400)}
    )
    y = rng.random(400) < np.where(X["sex"] == "female", 0.85, 0.12)
    model, men = make().fit(X, y), X[X["sex"] == "male"]
    by = "column" if isinstance(model, ScorecardClassifier) else None
    assert model.explain(men, top=1, by=by)["reason"].str.contains("sex = male").all()


def test_a_lines_share_is_its_points_less_the_average_rows():
    X = pd.DataFrame({"colour": ["red"] * 25 + ["blue"] * 75, "noise": [1, 2] * 50})
    model = ScorecardClassifier().fit(X, np.where(X["colour"] == "red", "yes", "no"))
    weight, base = model.to_frame()["points"]
    shares = model.explain(X.iloc[[0, 99]], by="column").set_index(["prediction", "reason"])["contribution"]
    assert shares.to_dict() == pytest.approx(
        {
            ("yes", "colour = red"): 0.75 * weight,
            ("yes", AVERAGE): base + 0.25 * weight,
            ("no", "colour = blue"): -0.25 * weight,
            ("no", AVERAGE): base + 0.25 * weight,
        }
    )
    assert model.explain(X.iloc[[99]], by="pattern")["reason"].tolist() == ["(base score)"]


def test_a_rows_reasons_do_not_depend_on_the_others(monkeypatch):
    X, y = load_sample("austral")
    model = PatternClassifier().fit(X, y)
    whole = model.explain(X, top=3)
    monkeypatch.setattr("fpc_core.models.reasons._CHUNK_CELLS", 1)
    pd.testing.assert_frame_equal(model.explain(X, top=3), whole)
    assert model.explain(X.tail(1), top=3)["reason"].tolist() == whole["reason"].tail(3).tolist()
    with pytest.raises(FPCError, match="by must be"):
        model.explain(X, by="item")


@pytest.mark.parametrize(("sample", "focus"), [("austral", None), ("titanic", True), ("iris", None)])
def test_a_cards_reasons_are_its_lines_in_whole_points(sample, focus):
    X, y = load_sample(sample)
    model = ScorecardClassifier(focus=focus and min(y)).fit(X[::3], y[::3])
    card, reasons = model.to_frame().set_index("pattern"), model.explain(X[:40])
    assert reasons["contribution"].dtype.kind == "i"
    for _, prediction, line, points in reasons.itertuples(index=False):
        assert points == card.loc[line, "points" if "points" in card else f"points[{prediction}]"]
    if "points" in card:
        predictions = model.points_table().set_index("total")["prediction"]
        totals = reasons.groupby("row")["contribution"].sum()
        assert predictions[totals].tolist() == model.predict(X[:40]).tolist()
