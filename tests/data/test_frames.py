"""A DataFrame is read as the file that it came from."""

import io

import numpy as np
import pandas as pd
import pytest

from fpc_core import C45Classifier, ItemEncoder, Study, prepare, read_table


def items(X, y):
    return ItemEncoder().fit_transform(X, y).sum().to_dict()


@pytest.mark.parametrize("reading", [{}, {"dtype_backend": "pyarrow"}])
def test_every_door_gives_the_items_of_the_file(reading):
    rng = np.random.default_rng(0)
    columns = {
        "member": rng.choice(["Yes", "Yes", "yes", "No", "No", "no."], 60),
        "job": rng.choice(["cook", "clerk", "?"], 60),
        "gene": rng.choice(["AA", "Aa", "aa"], 60),
        "tags": rng.choice(["a;b", "b;c", "c", "a;c;d", "d", "d;b"], 60),
        "signupDate": rng.integers(44_000, 45_000, 60),
        "dob": rng.choice([19_000, 25_000, 33_000], 60),
        "paid_on": rng.choice([20230105, 20240611], 60),
        "y": rng.choice(["p", "q"], 60),
    }
    text = pd.DataFrame(columns).to_csv(index=False)
    frame, data = pd.read_csv(io.StringIO(text), **reading), prepare(read_table(text.encode()), "y")
    expected = items(data.X, data.y)
    assert expected["member = Yes"] == np.isin(columns["member"], ["Yes", "yes"]).sum()
    assert {"job is missing", "gene = Aa", "gene = aa", "dob (year) = 1952"} <= set(expected)
    assert {"signupDate (month) = May", "paid_on (month) = June"} <= set(expected)
    assert items(frame.drop(columns="y"), frame.y) == expected
    assert items(prepare(frame, "y").X, frame.y) == expected


def test_a_merge_is_told_and_the_dtype_category_prevents_it():
    X, y = pd.DataFrame({"unit": ["mW", "mW", "MW", "W"] * 5}), ["low", "low", "high", "low"] * 5
    for notes in (C45Classifier().fit(X, y).notes_, Study(X, y, folds=2).evaluate().notes):
        assert "In “unit”, read “MW” as “mW”. To keep them apart, give it the dtype category." in notes
    assert X.unit.nunique() == 3
    declared = X.astype("category")
    assert C45Classifier().fit(declared, y).score(X, y) == 1
    assert prepare(declared.assign(y=y), "y").X.unit.nunique() == 3


def test_day_counts_can_be_asked_for_as_numbers():
    frame = pd.DataFrame({"signup": [45000, 45100, 45200, 45300], "y": list("pqpq")})
    for table in (frame, read_table(frame.to_csv(index=False).encode())):
        assert prepare(table, "y").X.signup.dt.year.tolist() == [2023, 2023, 2023, 2024]
        assert prepare(table, "y", roles={"signup": "numeric"}).X.signup.tolist() == frame.signup.tolist()


@pytest.mark.parametrize("name", ["birth_cost", "mandate", "signups", "update_count"])
def test_other_amounts_in_the_range_of_day_counts_stay_numbers(name):
    frame = pd.DataFrame({name: [45000, 45100, 45200, 45300], "y": list("pqpq")})
    assert prepare(frame, "y").X[name].tolist() == frame[name].tolist()
