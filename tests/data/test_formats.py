"""Formats other than separated tables, and the limits."""

import io
from datetime import date

import openpyxl
import pandas as pd
import pytest

from fpc_core.data import limits
from fpc_core.data.dataset import prepare
from fpc_core.data.reading import read_table
from fpc_core.messages.errors import FPCError

ARFF = rb"""% A comment
@RELATION 'a test'
@attribute 'wage rise' real % percent
@attribute grade {1, 2, '?'}
@attribute "kind" {'a, b', 'it\'s', c, C}
@attribute seen date "dd/MM/yyyy"
@data
.28, 1, 'a, b', 01/02/2024
?, '?', 'it\'s', ?

3, ?, c, "03/04/2024", {2}
4, 2, C, 05/06/2024
"""


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def columns(table):
    return table.frame.astype(object).where(table.frame.notna(), None).to_dict("list")


def test_arff():
    table = read_table(ARFF)
    found = columns(table)
    assert found["wage rise"] == [0.28, None, 3, 4]
    assert found["grade"] == ["1", "?", None, "2"]
    assert found["kind"] == ["a, b", "it's", "c", "C"]
    assert found["seen"][0] == pd.Timestamp("2024-02-01")
    assert table.original["wage rise"].tolist() == [".28", "?", "3", "4"]


def test_sparse_arff():
    head = b"@relation r\n@attribute w {0,1}\n@attribute n numeric\n@attribute c {no,yes}\n@data\n"
    table = read_table(head + b"{0 1, 1 2.5}\n{}\n{1 ?,2 yes}\n")
    assert columns(table) == {"w": [1, 0, 0], "n": [2.5, 0, None], "c": ["no", "no", "yes"]}
    assert table.frame["w"].dtype == pd.SparseDtype(int, 0)
    assert prepare(table, "w").y.tolist() == ["1", "0", "0"]
    with pytest.raises(FPCError, match="Line 6 has a position past"):
        read_table(head + b"{3 1}\n")


def test_arff_row_of_the_wrong_length():
    with pytest.raises(FPCError, match="Line 13 has 2 values"):
        read_table(ARFF + b"1,2\n")


def test_keel():
    table = read_table(
        b"@relation r\n@attribute c{0,1}\n@attribute n integer[1, 10]\n@inputs n\n@outputs c\n@data\n"
        b"0, 2.5\n1, <null>\n"
    )
    assert columns(table) == {"c": ["0", "1"], "n": [2.5, None]}
    assert (table.target, table.options["format"]) == ("c", "keel")


def test_orange():
    table = read_table(
        b"name\tlegs\tkg\ttype\nstring\td\tc\tbig\\ cat bird\nmeta\t\t\tclass\n"
        b"x\t4\t?\tbig cat\ny\t2\t1\tbird\n"
    )
    assert columns(table) == {
        "name": ["x", "y"],
        "legs": ["4", "2"],
        "kg": [None, 1],
        "type": ["big cat", "bird"],
    }
    data = prepare(table)
    assert (data.target, list(data.X)) == ("type", ["legs", "kg"])


@pytest.mark.parametrize(
    "text",
    [
        "milk,rye bread\neggs\nrye bread ,Milk,eggs\nmilk\n",
        "milk,rye bread,\neggs,,\n\nrye bread,milk,eggs\nmilk,,\n",
    ],
)
def test_baskets(text):
    table = read_table(text.encode())
    assert table.frame.sum().to_dict() == {"eggs": 2, "milk": 3, "rye bread": 2}
    data = prepare(table, "milk")
    assert data.y.tolist() == ["present", "absent", "present", "present"]
    assert set(data.X.dtypes) == {pd.SparseDtype(bool, False)}


def test_numbered_baskets_of_one_length():
    text = b"1 3 5 10 \n2 3 6 10 \n1 4 5 10 \n" * 3
    assert list(read_table(text).frame) == ["1", "2", "3", "4", "5", "6", "10"]
    assert read_table(text, format="csv").frame.shape == (9, 4)


@pytest.mark.parametrize(
    "text", [b"a,b\n" * 7 + b"c\n" * 93, b"c\n" * 93 + b"a,b\n" * 7], ids=["first", "last"]
)
def test_baskets_whose_items_keep_their_places(text):
    assert read_table(text).frame.sum().to_dict() == {"a": 7, "b": 7, "c": 93}


def test_one_basket_needs_its_format():
    assert list(read_table(b"milk,eggs\n", format="baskets").frame) == ["eggs", "milk"]


def test_table_with_short_rows_is_not_baskets():
    table = read_table(b"a,b,c\nx,y\ny,x,z\nx\ny,z,x\n")
    assert columns(table)["c"] == [None, "z", None, "x"]
    assert "too few cells in rows 2, 4" in " ".join(table.notes)


def test_workbook():
    rows = [["Report"], [], [None, "n", "day", "ok"]]
    rows += [[None, n, date(2024, 1, 31), ok] for n, ok in ((1.234, True), ("2,5", False), ("#N/A", True))]
    data = workbook(Cover=[["Read me"]], Data=[*rows, [None, 3.734, "Total"]], Other=[["x"], [1]])
    table = read_table(data)
    assert columns(table) == {
        "n": [1.234, 2.5, None],
        "day": [pd.Timestamp("2024-01-31")] * 3,
        "ok": ["True", "False", "True"],
    }
    assert (table.sheets, table.options["sheet"]) == (("Cover", "Data", "Other"), "Data")
    assert columns(read_table(data, sheet="other")) == columns(read_table(data, sheet=2)) == {"x": [1]}
    with pytest.raises(FPCError, match="no sheet “Sales”"):
        read_table(data, sheet="Sales")
    with pytest.raises(FPCError, match="cannot be read as a workbook"):
        read_table(data[:200])


def test_parquet():
    frame = pd.DataFrame(
        {
            "n": [1.234, None],
            "code": pd.Categorical([1, 2]),
            "at": pd.to_datetime(["2024-01-31 23:00", None]).tz_localize("Asia/Tokyo"),
            "tags": [["a"], None],
        },
        index=["p", "q"],
    )
    table = read_table(frame.to_parquet())
    assert columns(table) == {
        "n": [1.234, None],
        "code": ["1", "2"],
        "at": [pd.Timestamp("2024-01-31 23:00+09:00"), None],
        "tags": ["['a']", None],
    }
    assert columns(read_table(frame.to_parquet(), types={"n": "category"}))["n"] == ["1.234", None]


def test_limits_are_above_what_users_bring():
    limits.check_bytes(200 * 2**20)
    limits.check_shape(1_000_000, 100)
    limits.check_shape(10_000, 2_000)
    assert limits.MAX_CLASSES >= 100


@pytest.mark.parametrize(
    ("limit", "value", "data", "message"),
    [
        ("MAX_BYTES", 5, b"a,b\n1,2\n", "larger than the limit"),
        ("MAX_BYTES", 10_000, workbook(Data=[["a" * 20_000], [1]]), "unpacked"),
        ("MAX_ROWS", 2, b"a,b\n" + b"1,2\n" * 5, "more rows"),
        ("MAX_ROWS", 2, b'"a",b\n' + b"1,2\n" * 5, "more rows"),
        ("MAX_ROWS", 2, pd.DataFrame({"a": range(5)}).to_parquet(), "more rows"),
        ("MAX_COLUMNS", 2, b"a,b,c\n1,2,3\n", "3 columns"),
        ("MAX_COLUMNS", 2, ARFF, "4 columns"),
        ("MAX_CELLS", 1000, workbook(Data=[["a"], *[[]] * 99, {"Z": 1}]), "stray cell"),
    ],
    ids=lambda value: "file" if isinstance(value, bytes) else None,
)
def test_past_a_limit(monkeypatch, limit, value, data, message):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(FPCError, match=message):
        read_table(data)


@pytest.mark.parametrize("quote", ["", '"'])
def test_limits_are_exact(monkeypatch, quote):
    for name, value in {"MAX_ROWS": 100, "MAX_COLUMNS": 2, "MAX_CELLS": 200}.items():
        monkeypatch.setattr(limits, name, value)
    text = f"Title\n\n{quote}a{quote},b\n" + "1,2\n" * 100
    assert read_table(text.encode()).frame.shape == (100, 2)
    with pytest.raises(FPCError, match="more rows than the limit of 100"):
        read_table(f"{text}1,2\n".encode())
