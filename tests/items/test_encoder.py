import math

import numpy as np
import pandas as pd
import pytest

from fpc_core import FPCError, ItemEncoder, load_sample
from fpc_core.items.cuts import mdl_cuts
from tests.patterns.brute_force import entropy


def names(column, y=None, **options):
    return list(ItemEncoder(**options).fit_transform(pd.DataFrame({"x": column}), y))


def textbook_mdl(values, labels):
    """The values just above each cut."""

    def bits(part):
        return entropy(np.bincount(part).tolist())

    size = len(values)
    places = [at for at in range(1, size) if values[at] != values[at - 1]]
    if not places:
        return []
    at = min(places, key=lambda at: round(at * bits(labels[:at]) + (size - at) * bits(labels[at:]), 8))
    whole, left, right = (len(set(part)) * bits(part) for part in (labels, labels[:at], labels[at:]))
    gain = bits(labels) - (at * bits(labels[:at]) + (size - at) * bits(labels[at:])) / size
    if gain <= (math.log2(size - 1) + math.log2(3 ** len(set(labels)) - 2) - whole + left + right) / size:
        return []
    return [*textbook_mdl(values[:at], labels[:at]), values[at], *textbook_mdl(values[at:], labels[at:])]


def test_mdl_equals_the_textbook_recursion():
    n_cuts = 0
    for seed in range(40):
        rng = np.random.default_rng(seed)
        values = np.sort(rng.integers(0, 30, 80)).astype(float)
        labels = np.where(rng.random(80) < 0.15, rng.integers(0, 3, 80), values // 8 % 3).astype(np.int64)
        cuts = mdl_cuts(values, labels, 3)
        assert values[np.searchsorted(values, cuts, side="right")].tolist() == textbook_mdl(values, labels)
        n_cuts += len(cuts)
    assert n_cuts > 40


def test_each_way_to_cut():
    column = [0, 1, 2, 3, 4, 5, 6, 100]
    assert names(column, binning="frequency", n_bins=2) == ["x ≤ 3.5", "x > 3.5"]
    assert names(column, binning="width", n_bins=2) == ["x ≤ 50", "x > 50"]
    assert names(column, list("aaaaabbb")) == ["x ≤ 4.5", "x > 4.5"]
    assert names(column, cuts={"x": [5, 2]}) == ["x ≤ 2", "2 < x ≤ 5", "x > 5"]
    assert names(column, cuts={"x": [2, 5]}, one_sided=True) == ["x ≤ 2", "x > 2", "x ≤ 5", "x > 5"]


def test_each_row_passes_one_item_of_each_column():
    X, y = load_sample("labor")
    for name in X:
        items = ItemEncoder(binning="frequency").fit_transform(X[[name]], y)
        assert (items.sum(axis=1) == 1).all()
        assert items[f"{name} is missing"].tolist() == X[name].isna().tolist()


def test_an_items_name_is_its_test():
    values = pd.Series(np.random.default_rng(0).normal(1, 1e-4, 50), name="x")
    for name, passed in (
        ItemEncoder(binning="frequency", one_sided=True).fit_transform(values.to_frame()).items()
    ):
        _, sign, cut = name.split()
        assert passed.equals(values <= float(cut) if sign == "≤" else values > float(cut))


def test_a_few_integer_codes_stay_apart():
    assert names([1, 2, 3, 2]) == ["x = 1", "x = 2", "x = 3"]


def test_thousands_of_values_give_few_items():
    found = names([f"v{at}" for at in range(3000)] + ["common"] * 5)
    assert found == ["x = common", "x is a rare value"]


def test_dates_give_their_parts():
    found = names(pd.to_datetime(["2023-12-25", "2024-01-02"]))
    assert {"x (year) = 2023", "x (month) = January", "x (weekday) = Monday"} <= set(found)


def test_new_values_match_however_they_are_typed():
    encoder = ItemEncoder().fit(pd.DataFrame({"Pet": ["cat", "dog"], "legs": [2, 4]}))
    items = encoder.transform(pd.DataFrame({"legs": ["4.0", "?"], "pet": [" CAT ", "newt"]}))
    assert [list(items.columns[row]) for row in items.to_numpy()] == [["Pet = cat", "legs = 4"], []]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "need the labels"),
        ({"binning": "kmeans"}, "binning"),
        ({"n_bins": 1}, "n_bins"),
        ({"cuts": {"z": [1]}}, "'z'"),
        ({"cuts": {"x": ["a"]}}, "cuts must map"),
    ],
)
def test_bad_settings(options, message):
    with pytest.raises(FPCError, match=message):
        names([0.5, 1.5], **options)
