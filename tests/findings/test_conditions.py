"""Typed conditions match the rows that pandas says they should."""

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
    }
)
STUDY = Study(TABLE, RANDOM.choice(["x", "y"], 300))
tenure, plan = TABLE["tenure"], TABLE["plan"]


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
        ("tenure", "no test"),
        ("", "no test"),
        (12, "is text"),
    ],
)
def test_a_bad_condition_is_refused_with_its_cause(conditions, words):
    with pytest.raises(FPCError, match=words):
        matched(conditions)
