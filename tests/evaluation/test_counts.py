"""A table of counts gives the result of the rows that it stands for."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from fpc_core import FPCError, Study
from tests.evaluation.judging_tables import churn


def cross_table(n_people, name="Freq"):
    """48 lines. The class goes with an interaction."""
    lines = pd.DataFrame(product("abc", "pqrs", "uv", ["no", "yes"]), columns=["f", "g", "h", "y"])
    is_likely = (lines["f"] == "a") ^ (lines["h"] == "u") ^ (lines["y"] == "yes")
    shares = np.where(is_likely, 3, 1) * np.random.default_rng(0).uniform(0.3, 1, 48) * (lines.index != 5)
    lines[name] = np.random.default_rng(0).multinomial(n_people, shares / shares.sum())
    return lines, lines.pop("y")


def expanded(X, y):
    rows = np.repeat(X.index, X["Freq"])
    return X.drop(columns="Freq").loc[rows], y.loc[rows]


@pytest.mark.parametrize("name", ["Freq", "n", "Number of people", "applicants"])
def test_counts_are_recognised(name):
    X, y = cross_table(900, name)
    for lines in (X[name] >= 0, X[name] > 0):
        study = Study(X[lines], y[lines])
        assert study.split_columns.counts == name and "900" in study.split_notes[0]
    assert not any(name in item for item in study.explore().items)
    assert Study(X, y, counts=False).whole.n_rows == Study(X, y, roles={name: "numeric"}).whole.n_rows == 48


def test_counts_are_still_counts_when_a_column_is_left_out():
    assert Study(*cross_table(900, "count"), roles={"g": "ignored"}).whole.n_rows == 900


@pytest.mark.parametrize("name", ["count", "frequency", "n", "weight"])
@pytest.mark.parametrize("others", [["x", "plan"], ["plan"]])
def test_a_feature_with_such_a_name_stays_one(name, others):
    X, y = churn(80)
    assert not Study(X[others].assign(**{name: np.arange(80) % 7}), y).split_notes


@pytest.mark.parametrize("test", [False, True])
def test_lines_give_what_their_rows_give(test):
    X, y = cross_table(600)
    lines, rows = (
        Study(*table, folds=3, test=table if test else None).evaluate(metric="auc")
        for table in ((X, y), expanded(X, y))
    )
    assert (
        lines.confusion().equals(rows.confusion())
        and lines.line(capacity=100).hits == rows.line(capacity=100).hits
    )
    pd.testing.assert_frame_equal(lines.to_frame(), rows.to_frame(), atol=0.002)
    for field in ("patterns", "items", "majority", "low", "high"):
        assert getattr(lines.verdict, field) == pytest.approx(getattr(rows.verdict, field), abs=0.002)
    assert lines.out_of_fold()["count"].sum() == 600


def test_a_million_people_are_never_more_than_their_lines():
    X, y = cross_table(1_000_000)
    study = Study(X, y)
    assert max(len(fold.train.labels) for fold in study.folds.parts) <= 48
    result, best = study.evaluate(), X.groupby(["f", "g", "h"])["Freq"].max().sum() / 1e6
    assert result.confusion().sum(axis=None) == 1_000_000 and result.verdict.outcome == "help"
    assert (
        result.verdict.patterns == pytest.approx(best, abs=0.02)
        and result.verdict.high - result.verdict.low < 0.01
    )


def test_a_shuffle_for_the_chance_line_deals_each_counted_row():
    whole = Study(*cross_table(100_000)).whole
    shuffled = whole.shuffled(0)
    assert shuffled.class_counts.tolist() == whole.class_counts.tolist()
    assert np.bincount(shuffled.rows, shuffled.weights).tolist() == whole.weights.tolist()


@pytest.mark.parametrize(
    ("counts", "message"),
    [
        ("f", "whole numbers"),
        ([0.5] * 48, "whole numbers"),
        ([0] * 48, "at least one row"),
        ([0, 1] * 24, "one class"),
    ],
)
def test_bad_counts_are_refused(counts, message):
    with pytest.raises(FPCError, match=message):
        Study(*cross_table(900), counts=counts)


def test_counts_that_a_frame_holds_as_text_are_found():
    X, y = cross_table(100_000)
    assert Study(X.assign(Freq=X["Freq"].map("{:,}".format)), y).whole.n_rows == 100_000


def test_folds_are_balanced_when_every_group_has_both_classes():
    lines = pd.DataFrame(product(range(40), "mf", ["no", "yes"]), columns=["ward", "sex", "y"])
    counts = np.random.default_rng(0).poisson(
        np.where((lines["ward"] % 2 == 0) == (lines["y"] == "no"), 30, 3)
    )
    study = Study(lines[["ward", "sex"]], lines["y"], groups="ward", counts=counts)
    assert study.compare(methods=["majority"]).to_frame()["accuracy"].iloc[0] > 0.47
