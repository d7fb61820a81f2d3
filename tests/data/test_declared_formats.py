"""What ARFF, KEEL, Orange and Parquet files declare about their columns."""

from decimal import Decimal

import pandas as pd
import pytest

from fpc_core import C45Classifier
from fpc_core.data.dataset import prepare
from fpc_core.data.reading import read_table
from fpc_core.messages.notes import find_note


def arff(attributes, rows, more=""):
    declared = "".join(f"@attribute {attribute}\n" for attribute in attributes)
    return read_table(f"@relation r\n{declared}{more}@data\n{rows}".encode())


@pytest.mark.parametrize(
    ("layout", "cell", "date"),
    [
        ("yy-MM-dd", "24-01-02", "2024-01-02"),
        ("yyyy", "1999", "1999-01-01"),
        ("ddMMyyyy", "01022024", "2024-02-01"),
        ("\"yyyy-MM-dd'T'HH:mm:ssZ\"", "2024-03-04T23:30:00+0900", "2024-03-04 23:30+09:00"),
        ("'d MMM yy h:mm a'", "'3 Feb 24 1:05 PM'", "2024-02-03 13:05"),
        ("", "2024-03-04T05:06:07", "2024-03-04 05:06:07"),
    ],
)
def test_an_arff_date_follows_its_format(layout, cell, date):
    table = arff([f"day date {layout}", "n real"], f"{cell},1\n?,2\n")
    assert table.frame["day"].tolist() == [pd.Timestamp(date), pd.NaT]
    assert table.original["day"].tolist() == [cell.strip("'"), "?"]


def test_each_arff_date_has_its_own_order():
    table = arff(["a date dd/MM/yyyy", "b date MM/dd/yyyy"], "01/02/2024,01/02/2024\n")
    assert [day.month for day in table.frame.iloc[0]] == [2, 1]


def test_arff_dates_that_break_their_format_get_a_note():
    table = arff(["a date dd/MM/yyyy"], "2024-02-01\n")
    assert table.frame["a"][0] == pd.Timestamp("2024-02-01") and find_note(table.notes, "date_format")


def test_arff_comments():
    rows = "1,a%first\n2,a % Bob's row\n3,'5% b' % \"so\"\n4,O'Neil % it's him\n  % alone\n"
    table = arff(["n real%unit", "c {a,'5% b',O'Neil} % 10%, or {less}"], rows)
    assert table.frame["c"].tolist() == ["a", "a", "5% b", "O'Neil"]


def test_bare_percent_signs_stay_where_the_header_has_them():
    assert arff(["c {5%,10%}", "n real"], "5%,1 % low\n10%,2\n").frame["c"].tolist() == ["5%", "10%"]
    assert list(arff(["fat% real", "n real"], "5,1\n").frame) == ["fat%", "n"]


def test_keel_uses_only_its_inputs():
    names = [f"{name} {{0,1}}" for name in ("x", "unused", "y", "z")]
    table = arff(names, "0,0,0,1\n1,1,1,0\n", "@inputs x\n@outputs y, z\n")
    assert (prepare(table).target, list(prepare(table).X)) == ("y", ["x"])
    assert list(prepare(table, "z").X) == ["x"]


@pytest.mark.parametrize("name", ["cars.tab", "upload"])
def test_orange_types_that_are_all_lists_of_values(name):
    table = read_table(
        b"doors\tkind\tok\n 2 4 \tcar\tno yes\n\t\tclass \n2\tcar\tno\n4\tcar\tyes\n", name=name
    )
    assert table.frame.to_dict("list") == {"doors": ["2", "4"], "kind": ["car"] * 2, "ok": ["no", "yes"]}
    assert table.target == "ok"


def test_a_parquet_decimal_is_not_read_as_text():
    frame = pd.DataFrame({"exact": [Decimal("1.234"), Decimal("2.500"), None], "typed": ["0,5", "1,5", "2"]})
    found = read_table(frame.to_parquet()).frame
    assert found["exact"].tolist()[:2] == [1.234, 2.5] and found["typed"].tolist() == [0.5, 1.5, 2]


def test_a_parquet_index_is_neither_target_nor_feature():
    frame = pd.DataFrame({"shop": list("ppqq") * 2, "n": range(0, 80, 10), "sold": list("yn") * 4})
    data = prepare(read_table(frame.set_index("shop").to_parquet()))
    assert (data.target, list(data.X)) == ("sold", ["n"])


@pytest.mark.parametrize(
    "text",
    [
        "@relation r\n@attribute x {a,b}\n@attribute c {y,n}\n@data\na,y,{30}\na,n\nb,n,{25}\nb,n,{9}\n",
        "x\tc\tw\nd\td\tc\n\tclass\tweight\na\ty\t30\na\tn\t1\nb\tn\t25\nb\tn\t9\n",
    ],
)
def test_declared_row_weights_count(text):
    data = prepare(read_table(text.encode()))
    model = C45Classifier().fit(data.X, data.y)
    assert model.class_counts_.tolist() == [35, 30] and model.needed_columns() == ["x"]
    assert list(prepare(read_table(text.replace("25", "2.5").encode())).X) == ["x"]
