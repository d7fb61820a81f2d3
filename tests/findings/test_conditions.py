"""Typed conditions match the rows that pandas says they should."""

import sqlite3

import numpy as np
import pandas as pd
import pytest

from fpc_core import FPCError, Settings, Study
from fpc_core.evaluation.exploring.own_pattern import own_pattern

RANDOM = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "tenure": RANDOM.choice([*range(40), np.nan], 300),
        "plan": RANDOM.choice(["Month-to-month", "Bed and breakfast", "<=50K", None], 300),
        "a<b": RANDOM.normal(size=300).round(1),
        "salt and pepper": RANDOM.choice(["yes", "no"], 300),
        "shop": RANDOM.choice(["a, b", 'the "c"', "d (x) and e", "f", None], 300),
        "signup": pd.Timestamp("2023-05-01") + pd.to_timedelta(RANDOM.choice([*range(2000), None], 300), "h"),
    }
)
STUDY = Study(TABLE, RANDOM.choice(["x", "y"], 300))
tenure, plan, shop, signup = (TABLE[name] for name in ("tenure", "plan", "shop", "signup"))


def matched(conditions):
    pattern = own_pattern(STUDY.whole, Settings(), conditions)
    return pattern.table.unpack(pattern.table.cover(pattern.itemsets))[0]


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        ("tenure ≤ 12", tenure <= 12),
        ("TENURE<=12", tenure <= 12),
        ("tenure < 12", tenure < 12),
        ("tenure >= 12", tenure >= 12),
        ("tenure >= 0", tenure >= 0),
        ("12 < tenure", tenure > 12),
        ("tenure == 12", tenure == 12),
        ("3 <= tenure < 12", (tenure >= 3) & (tenure < 12)),
        ("12 ≥ tenure > 3", (tenure > 3) & (tenure <= 12)),
        ("tenure != 3", tenure.notna() & (tenure != 3)),
        ("tenure is missing", tenure.isna()),
        ("plan = 'month-to-month'", plan == "Month-to-month"),
        ("plan != Month-to-month", plan.notna() & (plan != "Month-to-month")),
        ("plan=<=50K", plan == "<=50K"),
        ("a<b < -0,5", TABLE["a<b"] < -0.5),
        (["tenure > 5", "plan is missing"], (tenure > 5) & plan.isna()),
        (
            "plan = Bed and breakfast AND salt and pepper = no and tenure > 5",
            (plan == "Bed and breakfast") & (TABLE["salt and pepper"] == "no") & (tenure > 5),
        ),
        ([], np.ones(300, bool)),
    ],
)
def test_a_condition_matches_its_rows(conditions, expected):
    assert np.any(expected)
    assert (matched(conditions) == expected).all()


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        ("tenure is not missing", tenure.notna()),
        ("plan IS NOT missing and signup is not missing", plan.notna() & signup.notna()),
        ("tenure in {1, 2,3}", tenure.isin([1, 2, 3])),
        ("plan in (Bed and breakfast, '<=50k')", plan.isin(["Bed and breakfast", "<=50K"])),
        ("plan not in {<=50K} and shop in {f}", plan.notna() & (plan != "<=50K") & (shop == "f")),
        ('shop in {"a, b", "the ""c"""}', shop.isin(["a, b", 'the "c"'])),
        ('shop in {"d (x) and e", f}', shop.isin(["d (x) and e", "f"])),
        ("signup >= 2023-06-15", signup >= "2023-06-15"),
        ("signup > 2023-05-31 and tenure > 3", (signup >= "2023-06-01") & (tenure > 3)),
        ("2023-06-01 <= signup < 2023-07-01", signup.dt.month == 6),
        ("signup = 2023-06-15", signup.dt.normalize() == "2023-06-15"),
        ("signup > 2023-06", signup.dt.month > 6),
        ("signup <= Jun 2023", signup.dt.month <= 6),
        ("signup = 2023-06", signup.dt.month == 6),
        ("signup > 2023Q2", signup.dt.quarter > 2),
        ("signup = 2023-W23", signup.dt.strftime("%V") == "23"),
        ("signup = 2023-W23-2", signup.dt.strftime("%V %u") == "23 2"),
        ("signup (month) in {May, July}", signup.dt.month.isin([5, 7])),
    ],
)
def test_a_segment_its_name_and_its_sql_match_the_same_rows(conditions, expected):
    own, database = STUDY.segment(conditions), sqlite3.connect(":memory:")
    assert expected.any() and (own.rows == expected).all() and (matched(own.pattern) == expected).all()
    TABLE.to_sql("t", database)
    assert [at for (at,) in database.execute(f'SELECT "index" FROM t {own.where()}')] == [
        *TABLE.index[expected]
    ]


def test_the_day_after_the_clocks_go_forward_starts_at_its_midnight():
    times = pd.date_range("2024-03-05", periods=300, freq="h", tz="America/New_York")
    own = Study(pd.DataFrame({"at": times}), ["x", "y"] * 150).segment("at >= 2024-03-11")
    assert (own.rows == (times.day >= 11)).all()


def test_items_come_in_column_order_and_two_bounds_read_as_a_range():
    pattern = own_pattern(STUDY.whole, Settings(), ["plan = <=50k", "a<b <= 0.25", "a<b > -0.25"])
    assert pattern.words(0) == "plan = <=50K and -0.25 < a<b ≤ 0.25"


@pytest.mark.parametrize(
    ("conditions", "words"),
    [
        ("tenur <= 12", "Did you mean “tenure”"),
        ("tenure <= soon", "“soon” is not one"),
        ("plan has basic", "cannot be tested"),
        ("plan > 3", "no order"),
        ("plan = yearly", "values are"),
        ("plan =", "values are"),
        ("plan in {yearly}", "values are"),
        ("plan in {}", "is empty"),
        ("signup > soon", "such as 2023-06-15"),
        ("tenure", "no test"),
        ("", "no test"),
        (12, "is text"),
    ],
)
def test_a_bad_condition_is_refused_with_its_cause(conditions, words):
    with pytest.raises(FPCError, match=words):
        matched(conditions)
