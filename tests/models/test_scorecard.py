import operator
import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from fpc_core import FPCError, ScorecardClassifier, load_model, load_sample, save_model
from fpc_core.learners.card import search

SIGNS = {"≤": operator.le, "<": operator.lt, "≥": operator.ge, ">": operator.gt}


def is_true(line, X):
    """A line as a person would read it."""
    rows = np.ones(len(X), bool)
    for condition in line.split(" and "):
        if condition.endswith(" is missing"):
            rows &= X[condition.removesuffix(" is missing")].isna()
            continue
        words = re.split(" ([≤<≥>=]) ", condition)
        if len(words) == 5:
            rows &= SIGNS[words[1]](float(words[0]), X[words[2]])
        name, sign, value = words[-3:]
        is_number = X[name].dtype.kind in "if"
        rows &= SIGNS.get(sign, operator.eq)(X[name], float(value) if is_number else value)
    return np.asarray(rows)


def lines_of(model):
    return model.to_frame()["pattern"].tolist()[:-1]


def by_hand(model, X):
    points = model.to_frame().filter(like="points").to_numpy()
    return np.array([is_true(line, X) for line in lines_of(model)]).T @ points[:-1] + points[-1]


def customers(n_rows, seed=0):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "gender": rng.choice(["f", "m"], n_rows),
            "plan": rng.choice(["basic", "plus", "pro"], n_rows),
            "price": rng.uniform(20, 120, n_rows).round(2),
            "failures": rng.poisson(0.5, n_rows),
            "months": rng.integers(1, 72, n_rows),
            "income": np.where(rng.random(n_rows) < 0.1, np.nan, rng.lognormal(10, 1, n_rows).round(2)),
        }
    )
    X["cost"] = X["price"]
    odds = 1.2 * (X["price"] > 90) + 1.5 * (X["failures"] >= 1) - X["months"] / 25 + X["income"].isna()
    odds += 2.5 * ((X["plan"] == "pro") & (X["price"] <= 50))
    return X, np.where(rng.logistic(size=n_rows) < odds - 0.5, "left", "stayed")


@pytest.fixture(scope="module", params=[600, 5000], ids=["taught", "without"])
def fitted(request):
    X, y = customers(request.param)
    return ScorecardClassifier().fit(X, y), X, y


@pytest.fixture(scope="module")
def large():
    X, y = customers(5000)
    return ScorecardClassifier().fit(X, y), X, y


@pytest.mark.parametrize(
    "choices",
    [{}, {"focus": "stayed"}, {"focus": "left", "threshold": 0.2}, {"class_weight": "balanced"}],
    ids=str,
)
def test_points_added_by_hand_give_the_prediction(choices):
    model, new = ScorecardClassifier(**choices).fit(*customers(3000)), customers(500, seed=1)[0]
    totals = by_hand(model, new)[:, 0]
    looked_up = model.points_table().set_index("total").loc[totals]
    assert model.points(new).tolist() == totals.tolist()
    assert looked_up["prediction"].tolist() == model.predict(new).tolist()
    assert (looked_up.filter(like="probability").to_numpy() == model.predict_proba(new)).all()
    assert looked_up[f"probability[{choices.get('focus', 'left')}]"].sort_index().is_monotonic_increasing


def test_three_classes_have_a_total_each():
    X, y = load_sample("iris")
    model = ScorecardClassifier(6).fit(X, y)
    totals = by_hand(model, X)
    odds = model.points_table()["odds"].to_numpy()[totals.max(axis=1, keepdims=True) - totals]
    assert model.predict_proba(X) == pytest.approx(odds / odds.sum(axis=1, keepdims=True))
    assert model.predict(X).tolist() == model.classes_[totals.argmax(axis=1)].tolist()
    assert len(lines_of(model)) <= 6 and model.score(X, y) > 0.94


def test_many_classes_have_a_budget_each():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.choice(list("abcd"), (4000, 4)), columns=list("wxyz"))
    y = X["w"] + X["x"]
    model = ScorecardClassifier(2).fit(X[:3500], y[:3500])
    points = model.to_frame().filter(like="points")[:-1]
    assert len(points) > 2 and (points != 0).sum().max() <= 2
    assert model.score(X[3500:], y[3500:]) == 1
    assert (model.points(X) == by_hand(model, X)).all()


def test_each_line_shows_its_rows_and_has_enough(fitted):
    model, X, _ = fitted
    rows = model.to_frame()["rows"].tolist()
    assert rows == [*(is_true(line, X).sum() for line in lines_of(model)), len(X)]
    assert min(rows) >= 10


def test_no_line_repeats_or_mirrors_another(fitted):
    model, X, _ = fitted
    for first, second in combinations(lines_of(model), 2):
        assert 10 <= (is_true(first, X) != is_true(second, X)).sum() <= len(X) - 10


def test_lines_stand_by_column_as_ranges_that_do_not_overlap(fitted):
    model, X, _ = fitted
    lines = pd.Series(lines_of(model))
    columns = lines.str.extract(f"({'|'.join(X)})")[0]
    assert (columns != columns.shift()).sum() == columns.nunique()
    months = lines[(columns == "months") & ~lines.str.contains(" and ")]
    assert months.str.fullmatch(r"\d+ ≤ months ≤ \d+").any()
    assert np.sum([is_true(line, X) for line in months], axis=0).max() == 1


def test_the_card_says_what_made_the_classes(large):
    lines = [line.replace("cost", "price") for line in lines_of(large[0])]
    assert {"price > 90", "failures ≥ 1", "income is missing", "plan = pro and price ≤ 50"} <= set(lines)
    assert len(lines) < 12 and not re.search("gender|≠", "".join(lines))


def test_the_users_cuts_are_not_rounded():
    lines = lines_of(ScorecardClassifier(cuts={"price": [49.9, 89.9], "cost": []}).fit(*customers(3000)))
    assert "price > 89.9" in lines


@pytest.mark.parametrize("copies", [1, 100, 300])
def test_a_line_is_not_said_twice(copies):
    X = pd.DataFrame({"r": np.tile(np.arange(12) + 1.5, copies)})
    assert lines_of(ScorecardClassifier().fit(X, X["r"] > 6)) == ["r ≤ 6"]


def additive(seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.choice(list("abc"), (3000, 12))).add_prefix("x")
    return X, rng.logistic(size=len(X)) < (X.iloc[:, :6] == "a").sum(axis=1) - 2


def count_longer_lines():
    models = [ScorecardClassifier().fit(*additive(seed)) for seed in range(3)]
    return sum(" and " in line for model in models for line in lines_of(model))


def test_a_longer_line_must_hold_on_rows_that_it_was_not_chosen_on(monkeypatch):
    assert count_longer_lines() <= 1
    monkeypatch.setattr(search, "is_confirmed", lambda card, nominee: True)
    assert count_longer_lines() >= 3


def test_a_longer_line_is_tested_on_the_half_that_did_not_propose_it():
    X, y = additive(0)
    first, is_both = np.arange(len(X)) < 1500, ((X["x10"] == "b") & (X["x11"] == "b")).to_numpy()

    def found(where):
        model = ScorecardClassifier().fit(X, y | (is_both & where), order=np.arange(len(X)))
        return "x10 = b and x11 = b" in lines_of(model)

    assert found(True) and not found(first) and not found(~first)


@pytest.mark.parametrize("n_rows", [300, 3000])
def test_noise_gets_next_to_no_lines(n_rows):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(n_rows, 8)))
    assert len(lines_of(ScorecardClassifier().fit(X, rng.random(n_rows) < 0.4))) <= 3


@pytest.mark.parametrize("name", ["monks-1", "tic-tac-toe"])
def test_puzzles_stay_solved(name):
    X, y = load_sample(name)
    is_new = np.random.default_rng(0).random(len(y)) < 0.2
    assert ScorecardClassifier().fit(X[~is_new], y[~is_new]).score(X[is_new], y[is_new]) >= 0.98


def test_a_dropped_line_does_not_come_back_with_another_cut(large):
    model, X, y = large
    refit = clone(model).set_params(without_lines=["price > 90", "failures ≥ 1"], without_columns=["cost"])
    for line in lines_of(refit.fit(X[500:], y[500:])):
        assert "cost" not in line
        for dropped in refit.without_lines:
            assert abs(np.corrcoef(is_true(line, X), is_true(dropped, X))[0, 1]) < 0.72
    assert refit.score(X[:500], y[:500]) < model.score(X[:500], y[:500])
    assert len(refit.predict(X.drop(columns="cost"))) == len(X)


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"without_columns": ["prize"]}, "prize"),
        ({"without_lines": ["prize > 3"]}, "prize"),
        ({"without_lines": [3]}, "text"),
        ({"without_columns": list(customers(1)[0])}, "every column"),
        ({"max_patterns": 0}, "max_patterns"),
    ],
)
def test_bad_choices_are_refused_by_name(choices, message):
    with pytest.raises(FPCError, match=message):
        ScorecardClassifier(**choices).fit(*customers(50))


def test_a_saved_card_keeps_its_points(fitted, tmp_path):
    model, X, _ = fitted
    save_model(model, tmp_path / "card.json")
    again = load_model(tmp_path / "card.json")
    assert again.to_frame().equals(model.to_frame()) and again.points_table().equals(model.points_table())
    assert (again.predict_proba(X) == model.predict_proba(X)).all()


def test_a_card_of_the_first_release_has_weights_and_says_so(request):
    model = load_model(request.path.with_name("version_1") / "scorecard.json")
    assert "points" not in model.to_frame()
    with pytest.raises(FPCError, match="Fit it again"):
        model.points_table()
