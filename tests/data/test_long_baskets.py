"""One line for each order and product becomes one row a basket."""

import numpy as np
import pandas as pd
import pytest

from fpc_core.data.dataset import prepare
from fpc_core.data.reading import read_table
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import find_note

LINES = b"""Order,Product,Quantity,Total,Returned
01,milk,1,4.5,yes
2,eggs,6,2.5,no
01,Eggs,2,,
2,eggs,1,2.5,no
,milk,1,1,no
1,,,0,no
"""


def test_a_basket_keeps_what_its_lines_agree_on():
    table = read_table(LINES, basket="order", item="product")
    assert table.original["Order"].tolist() == ["01", "2", "1"]
    assert table.frame.drop(columns="Order").to_dict("list") == {
        "Total": [4.5, 2.5, 0],
        "Returned": ["yes", "no", "no"],
        "eggs": [True, True, False],
        "milk": [True, False, False],
    }
    assert "“Quantity”" in find_note(table.notes, "varies") and "1 line " in find_note(
        table.notes, "no_basket"
    )
    data = prepare(table)
    assert (data.target, list(data.X)) == ("Returned", ["Total", "eggs", "milk"])
    assert read_table(LINES, **table.options).frame.equals(table.frame)


@pytest.mark.parametrize("save", [lambda lines: lines.to_csv(index=False).encode(), pd.DataFrame.to_parquet])
def test_baskets_equal_a_cross_table(save):
    random = np.random.default_rng(0)
    lines = pd.DataFrame(
        {"order": random.integers(0, 50, 200), "product": random.choice(list("abcdefg"), 200)}
    )
    table = read_table(save(lines), basket="order", item="product")
    expected = (pd.crosstab(lines["order"], lines["product"]) > 0).loc[lines["order"].unique()]
    assert np.array_equal(table.frame.drop(columns="order").to_numpy(bool), expected)
    assert prepare(table).target in expected


def test_an_item_named_like_a_column_is_kept_apart():
    table = read_table(b"order,product,gift\n1,gift,no\n2,tea,yes\n", basket="order", item="product")
    assert list(table.frame) == ["order", "gift", "gift (product)", "tea"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"basket": "order"}, "Set both basket and item"),
        ({"basket": "order", "item": "sku"}, "no column named “sku”"),
        ({"basket": "order", "item": "ORDER"}, "cannot name both"),
    ],
)
def test_wrong_columns_are_refused(options, message):
    with pytest.raises(FPCError, match=message):
        read_table(LINES, **options)
