"""The same search answers for a number, a model's errors, and a change between two tables."""

import gc

import numpy as np
import pandas as pd
import pytest

from benchmarks.planted import heavy_noise
from fpc_core import FPCError, read_table
from fpc_core.figures.findings import finding_rates, findings_html, parts_html
from fpc_core.findings.searching.space import Space
from fpc_core.findings.values import losses
from fpc_core.study.questions import find_differences, find_errors, find_segments
from tests.findings.test_findings import BERKELEY, table_with

X, Y = table_with(lambda X: 0.3, 2000)
RANDOM = np.random.default_rng(3)
INSIDE = ((X["a"] == "u") & (X["age"] > 60)).to_numpy()
SPEND = pd.Series(RANDOM.lognormal(4, 0.5, 2000) * np.where(INSIDE, 2, 1), name="spend").round(2)
WRONG = RANDOM.random(2000) < np.where(INSIDE, 0.6, 0.05)
CHANCE = np.where(WRONG ^ (Y == "yes"), 0.9, 0.1)
DAYS = pd.Timestamp("2024-01-01") + pd.to_timedelta(X.index % 12, "D")


@pytest.mark.parametrize(("y", "direction"), [(SPEND, "higher"), (-SPEND, "lower")])
def test_a_number_gets_its_means(y, direction):
    found = find_segments(X, y)
    [row] = found.to_frame().query("confirmed").to_dict("records")
    assert (row["pattern"], row["direction"], row["count"]) == ("a = u and age > 60", direction, INSIDE.sum())
    assert (row["mean"], row["base_mean"]) == pytest.approx((y[INSIDE].mean(), y.mean()))
    assert row["high"] - row["low"] == pytest.approx(2 * 1.96 * y[INSIDE].sem(), rel=0.03)
    assert f"the mean spend is {y[INSIDE].mean():.0f} (" in findings_html(found)
    assert finding_rates(found).data[0].x[0] == row["mean"] and "Without" in parts_html(found[0])


def test_a_number_keeps_its_unit_and_rows_without_one_are_left_out():
    found = find_segments(X, SPEND.map("${:,.2f}".format).mask(X.index < 100))
    rows = INSIDE & (X.index >= 100)
    assert found[0].count == rows.sum() and f"is ${SPEND[rows].mean():.0f} ($" in found[0].sentence
    assert "Left out 100 rows with no value to measure." in found.notes


def test_a_duration_is_told_in_seconds():
    found = find_segments(X, pd.to_timedelta(SPEND, "min"))
    assert f"is {60 * SPEND[INSIDE].mean():,.0f} seconds (" in found[0].sentence


def test_a_few_whole_numbers_are_classes_unless_said_otherwise():
    stars = INSIDE + RANDOM.integers(1, 4, 2000)
    assert (find_segments(X, stars).measure, find_segments(X, stars, numeric=True).measure) == (
        "rate",
        "mean",
    )


def test_a_column_that_restates_the_number_is_left_out():
    found = find_segments(X.assign(log=np.log(SPEND)), SPEND)
    assert (
        found[0].pattern == "a = u and age > 60"
        and "Left out “log”, which only restates “spend”." in found.notes
    )


def test_a_search_frees_its_arrays_without_a_collection():
    gc.collect()
    gc.disable()
    try:
        find_segments(X, SPEND)
        assert not any(type(own) is Space for own in gc.get_objects())
    finally:
        gc.enable()


def test_heavy_tails_make_no_finding():
    assert not any(find_segments(*heavy_noise(seed)).confirmed for seed in range(5))


@pytest.mark.parametrize(
    ("y", "predictions", "loss"),
    [
        (Y, np.where(CHANCE > 0.5, "YES", "no"), WRONG),
        (Y == "yes", (CHANCE > 0.5).astype(int), WRONG),
        (Y, CHANCE, -np.log(np.where(WRONG, 0.1, 0.9))),
        (Y, pd.DataFrame({"yes": CHANCE, "no": 1 - CHANCE}), -np.log(np.where(WRONG, 0.1, 0.9))),
        (SPEND, 2 * SPEND, SPEND),
    ],
)
def test_errors_are_found_in_classes_probabilities_and_numbers(y, predictions, loss):
    [found] = find_errors(X, y, predictions).confirmed
    assert found.pattern == "a = u and age > 60" and found.mean == pytest.approx(loss[INSIDE].mean())


@pytest.mark.parametrize(
    ("classes", "names"),
    [
        (("churn", "stay"), ["probability[stay]", "probability[churn]"]),
        (("churn", "stay"), ["p_stay", "p_churn"]),
        (("churn", "not churn"), ["NotChurnProb", "ChurnProb"]),
        (("<=50K", ">50K"), ["P(>50K)", "P(<=50K)"]),
        ((-1, 1), ["xgb_1", "xgb_-1"]),
        (("churn", "stay"), ["p_churn"]),
        (("churn", "stay"), ["churn_risk_v2"]),
        (("active", "churn"), ["p_not_churn"]),
        (("no", "yes"), [".pred_no"]),
        ((0.0, 1.0), ["p0"]),
        (("e", "p"), ["p_e"]),
        # These name no class, so they are for the last.
        (("yes", "no"), ["p_no_show"]),
        ((1, 0), ["model_0"]),
        ((1, 0), [0]),
        ((2, 1), [0, 1]),
    ],
)
def test_the_names_of_probabilities_say_which_class_they_are_for(classes, names):
    table = pd.DataFrame(np.c_[1 - CHANCE, CHANCE][:, -len(names) :], columns=names)
    y = pd.Series(np.where(Y == "yes", *classes))
    np.testing.assert_allclose(losses(y, table, None).values, -np.log(np.where(WRONG, 0.1, 0.9)))


def test_a_model_without_errors_has_no_finding():
    assert "same in every row" in find_errors(X, Y, Y).summary


def test_a_difference_is_told_in_shares_of_each_table():
    is_after = RANDOM.random(2000) < np.where(INSIDE, 0.85, 0.4)
    [found] = find_differences(X[~is_after], X[is_after].rename(columns=str.upper).assign(new=1)).confirmed
    before, after = INSIDE[~is_after].mean(), INSIDE[is_after].mean()
    assert (
        f"age > 60 went from {before:.1%} of the first table to {after:.0%} of the second" in found.sentence
    )
    assert found.where().startswith("WHERE")


def test_another_spelling_and_later_dates_are_no_difference():
    before = X[:1000].assign(day=pd.Timestamp("2023-01-01"), on=X["c"] == "u")
    after = X[1000:].assign(day=pd.Timestamp("2024-02-01"), on=(X["c"] == "u") * 1, a=X["a"].str.upper())
    found = find_differences(before, read_table(after.to_csv(index=False, sep=";", decimal=",").encode()))
    assert not found.confirmed and "Dates are not compared: “day”." in found.notes


def test_two_tables_of_counts_are_compared_as_their_rows():
    men, women = (own.drop(columns="Gender") for _, own in BERKELEY.groupby("Gender", sort=False))
    found = find_differences(men, women)
    assert (found[0].pattern, found[0].count, found[0].label) == ("Dept in {A, B}", 1518, "less common")


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda: find_segments(X, SPEND[:5]), "2,000 rows but 5 values"),
        (lambda: find_segments(X, Y, numeric=True), "No row has a"),
        (lambda: find_segments(X, DAYS), "y holds dates"),
        (lambda: find_segments(X, DAYS.astype(str)), "y holds dates"),
        (lambda: find_segments(X, SPEND, colour=1), "no setting named 'colour'"),
        (lambda: find_errors(X, Y, X["a"]), "No prediction is one of the classes"),
        (lambda: find_errors(X, Y, 3 * CHANCE), "between 0 and 1"),
        (lambda: find_errors(X, Y, np.ones((2000, 3)) / 3), "each of the 2 classes"),
        (lambda: find_errors(X, Y, pd.DataFrame({"p_yes": CHANCE, "rest": 1 - CHANCE})), "Name one column"),
        (lambda: find_differences(X[["a"]], X[["b"]]), "share no column"),
    ],
)
def test_bad_input_is_refused_with_its_cause(ask, words):
    with pytest.raises(FPCError, match=words):
        ask()
