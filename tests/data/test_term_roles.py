"""Which columns are suggested as lists or as text."""

import itertools

import numpy as np
import pandas as pd
import pytest

from fpc_core.data.dataset import prepare, suggest_table_roles
from fpc_core.data.guessing.term_roles import suggest_term_roles
from fpc_core.data.reading import read_table
from fpc_core.data.samples import sample_names, sample_table
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import worded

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
    assert suggest_term_roles(pd.DataFrame({"c": cells})).get("c", [None])[0] == role


def test_only_the_text_sample_gets_a_suggestion():
    found = {name: roles for name in sample_names() if (roles := suggest_table_roles(sample_table(name)))}
    assert list(found) == ["sms"] and found["sms"]["message"][0] == "text"


def test_a_file_with_only_text_says_how_to_use_it():
    table = read_table(
        pd.DataFrame({"my note": sentences(), "class": ["a", "b"] * 20}).to_csv(index=False).encode()
    )
    with pytest.raises(FPCError) as refusal:
        prepare(table)
    assert '--role "my note=text"' in worded(refusal.value, "command")
    assert prepare(table, roles={"my note": "text"}).columns[0].reason.startswith("free text")
