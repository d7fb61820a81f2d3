"""Which columns are suggested as lists or as text."""

import itertools

import numpy as np
import pandas as pd
import pytest

from fpc_core import ItemEncoder
from fpc_core.data.dataset import prepare
from fpc_core.data.guessing.term_roles import suggest_term_role
from fpc_core.data.reading import read_table
from fpc_core.data.samples import sample_table

RNG = np.random.default_rng(0)
CHANNELS = ["email", "phone", "live chat", "post"]
SUBSETS = [subset for size in (1, 2, 3) for subset in itertools.combinations(CHANNELS, size)]
FAMILIES, GIVEN = ["Smith", "James", "Lee", "Garcia", "Novak"], ["John", "James", "Ann", "Lee", "Mary Jo"]
NAMES = list(itertools.product(FAMILIES, GIVEN))
WORDS = ["the", "parcel", "came", "late", "and", "I", "want", "a", "refund", "now", "broken", "again"]


def sentences(count=40):
    return [" ".join(RNG.choice(WORDS, 3)) + ", " + " ".join(RNG.choice(WORDS, 4)) for _ in range(count)]


@pytest.mark.parametrize(
    ("cells", "role"),
    [
        *(([mark.join(subset) for subset in SUBSETS], "list") for mark in ("; ", ",", " | ")),
        ([list(subset) for subset in SUBSETS], "list"),
        ([[1, 2], [3], None], "list"),
        (["email", "phone", "email;phone"], "list"),
        ([f"{family}, {given}" for family, given in NAMES], None),
        ([f"{family}, Mr. {given}" for family, given in NAMES], None),
        ([f"{family}, {given}; {family}" for family, given in NAMES[:1]], None),
        ([f"{town}, {state}" for town in FAMILIES for state in ("TX", "OH")], None),
        (["Yes, often", "Yes, rarely", "No"], None),
        (["1,5", "5,1", "2", "1,2"], None),
        ([f"Jan {day}, 2024 10:00 AM" for day in range(1, 29)], None),
        (["neither agree nor disagree", "agree to some extent"] * 20, None),
        (sentences(), "text"),
        ([text.upper() for text in sentences()], "text"),
        (["".join(RNG.choice(list("我要退款服务很差太慢了"), 9)) for _ in range(30)], "text"),
        ([None, "", "?"], None),
    ],
)
def test_suggested_role(cells, role):
    assert (suggest_term_role(pd.Series(cells)) or [None])[0] == role


def test_only_the_text_sample_gets_a_suggestion():
    frames = {name: sample_table(name).frame for name in ("sms", "german", "vote")}
    found = [(name, own) for name, frame in frames.items() for own in frame if suggest_term_role(frame[own])]
    assert found == [("sms", "message")]


@pytest.fixture(scope="module")
def tickets():
    return pd.DataFrame(
        {
            "line": np.arange(120),
            "ticket": [f"T{number}" for number in RNG.permutation(120)],
            "store_id": RNG.integers(100, 108, 120),
            "note": sentences(120),
            "by": ["; ".join(SUBSETS[at]) for at in RNG.integers(0, len(SUBSETS), 120)],
            "opened": pd.date_range("2023-01-01", periods=120, freq="5D").strftime("%d/%m/%Y"),
            "amount": RNG.normal(size=120).round(2),
            "rate": RNG.choice(["2%", "4%", "10%"], 120),
            "zip": [f"{code:05}" for code in RNG.integers(990, 1020, 120)],
            "class": RNG.choice(["a", "b"], 120),
        }
    )


def kinds(X, y, **arguments):
    features = ItemEncoder(**arguments).fit(X, y).vocabulary_.features
    return {feature.column: feature.kind for feature in features}


def test_a_file_a_frame_and_an_estimator_get_the_same_roles(tickets):
    expected = {"store_id": "category", "note": "text", "by": "list", "opened": "date", "amount": "number"}
    expected |= {"rate": "number", "zip": "category"}
    for table in (read_table(tickets.to_csv(index=False).encode()), tickets.set_axis(range(240, 0, -2))):
        data = prepare(table, "class")
        assert kinds(data.X, data.y) == expected and list(data.y) == list(tickets["class"])
    assert kinds(tickets.drop(columns="class"), tickets["class"]) == expected


def test_a_chosen_role_is_not_guessed_again(tickets):
    roles = {"line": "numeric", "by": "category"}
    data = prepare(tickets, "class", roles=roles)
    for found in (kinds(data.X, data.y), kinds(tickets.drop(columns="class"), data.y, roles=roles)):
        assert (found["line"], found["by"]) == ("number", "category")


def test_an_id_that_repeats_stays_in_x_and_is_no_feature(tickets):
    data = prepare(tickets.assign(customer_id=[f"P{at % 40:05}" for at in range(120)]), "class")
    assert "customer_id" in data.X and "ticket" not in data.X
    assert "customer_id" not in kinds(data.X.iloc[:30], data.y.iloc[:30])
