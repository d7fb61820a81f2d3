"""Separated text as people save and type it."""

import io

import pandas as pd
import pytest

from fpc_core.data.reading import read_table
from fpc_core.messages.errors import FPCError

CLEAN = """city,joined,spend,ok
Sète,2024-01-31,1200.5,yes
New York,2024-02-01,-3,no
Sète,2024-03-15,40,no
Nîmes,2024-04-02,7.25,yes
New York,2024-05-20,0,yes
"""
HEADER, *LINES = CLEAN.splitlines(keepends=True)
BODY = "".join(LINES)
VARIANTS = {
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "spaces": CLEAN.replace(",", "   ").replace("New York", '"New York"'),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "money": CLEAN.replace("1200.5", ' "$1,200.50"').replace(",-3", ",($3)"),
    "title": "Customers, by city\n\n" + CLEAN,
    "padded title": "Customers,,,\n,,,\n" + CLEAN,
    "export details": "# made by hand\nExported,2024-06-01\n" + CLEAN,
    "group names": "Who,,What,\n" + CLEAN,
    "units": HEADER + ",,EUR,\n" + BODY,
    "empty rows": CLEAN.replace("no\n", "no\n\n,,,\n  \n"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "total": CLEAN + "Total,,1244.75,\n",
    "total with no label": CLEAN + ",,1244.75,\n",
    "subtotal": CLEAN.replace("-3,no\n", "-3,no\nSubtotal,,1197.5,\n") + "Grand total,,1244.75,\n",
    "footnote": CLEAN + "\nSource: our own records\n",
    "joined files": HEADER + "".join(LINES[:2]) + HEADER + "".join(LINES[2:]),
    "code fence": f"```csv\n{CLEAN}```\n",
    "spellings": CLEAN.replace("0,yes", "0, YES ").replace("Sète,2024-03", "Se\u0300te,2024-03"),
    "date spellings": CLEAN.replace("2024-01-31", "31/01/2024").replace("2024-02-01", "01/02/2024"),
}


def read(text, **options):
    return read_table(text.encode(), **options)


def cells(table, column):
    return [None if pd.isna(value) else value for value in table.frame[column]]


def says(table, words):
    return any(words in note for note in table.notes)


def test_clean_file():
    table = read(CLEAN)
    assert list(map(str, table.frame.dtypes)) == ["category", "datetime64[us]", "float64", "category"]
    assert table.frame.iloc[0].tolist() == ["Sète", pd.Timestamp("2024-01-31"), 1200.5, "yes"]
    assert repr(table).startswith("Table(5 rows × 4 columns)")


@pytest.mark.parametrize("variant", VARIANTS)
def test_variant_reads_as_the_clean_file(variant):
    table = read(VARIANTS[variant])
    pd.testing.assert_frame_equal(table.frame, read(CLEAN).frame)
    assert table.original.shape == table.frame.shape
    assert read(VARIANTS[variant], **table.options).frame.equals(table.frame)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16"])
def test_dialects(encoding):
    table = read_table("ville;prix;ok\nSète;1,5;oui\nNîmes;2,25;non\n".encode(encoding))
    assert table.frame.to_dict("list") == {
        "ville": ["Sète", "Nîmes"],
        "prix": [1.5, 2.25],
        "ok": ["oui", "non"],
    }


def test_path_bytes_and_file_agree(tmp_path):
    path = tmp_path / "DATA.CSV"
    path.write_bytes(CLEAN.encode())
    with path.open("rb") as file:
        tables = [read_table(source) for source in (path, str(path), file, io.BytesIO(CLEAN.encode()))]
    assert all(table.frame.equals(read(CLEAN).frame) for table in tables)


def test_skipped_rows_are_reported_and_can_be_kept():
    text = "Customers\n\n" + VARIANTS["total"]
    assert says(read(text), "row 1 above the table") and says(read(text), "totals in row 9")
    assert cells(read(text, keep_totals=True), "city")[-1] == "Total"


@pytest.mark.parametrize(
    "text",
    [
        "firm,sales,ok\nShell,5,yes\nBP,7,no\nEni,2,no\nTotal,9,yes\n",
        "firm,sales\nShell,5\nBP,7\nEni,2\nTotal,9\n",
        "rating,n,note\ngood,5,a\nbad,7,b\ngood,2,c\naverage,9,\n",
        "firm,sales,ok\nShell,5,yes\nBP,7,no\nEni,2,no\nSummer Oil,9,\n",
        "firm,sales,ok\nShell,?,yes\nBP,7,no\nEni,2,no\nOMV,,\n",
    ],
)
def test_rows_that_only_resemble_extras_stay(text):
    assert len(read(text).frame) == 4


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("1,2.5,a\n2,?,b\n3,1.5,a\n", ["column_1", "column_2", "column_3"], 3),
        (" 1 1 id_1\n 0 2 id_2\n", ["column_1", "column_2", "column_3"], 2),
        ("x,o,won\no,o,lost\nx,x,won\n", ["column_1", "column_2", "column_3"], 3),
        ("1,,\n2,5,a\n3,6,b\n", ["column_1", "column_2", "column_3"], 3),
        ("id,x,,\n1,2,a,b\n2,3,b,c\n3,3,b,c\n", ["id", "x", "column_3", "column_4"], 3),
        ("a,b,class\na,b,yes\nb,a,no\na,a,no\nb,b,yes\n", ["a", "b", "class"], 4),
        ("# three plain numbers\n1 2 3\n4 5 6\n", ["column_1", "column_2", "column_3"], 2),
        ("colour,size\nred,big\n", ["colour", "size"], 1),
        ("land,2019,2020\nFR,5,7\nDE,6,1\n", ["land", "2019", "2020"], 2),
        ("0,1,2\n0.5,7,a\n0.1,8,b\n", ["0", "1", "2"], 2),
        (",x\n0,a\n1,b\n", ["column_1", "x"], 2),
        ('"x" "y"\n"1" 5 7\n"2" 6 1\n', ["column_1", "x", "y"], 2),
        ("a,a, b \n1,2,3\n", ["a", "a (2)", "b"], 1),
        ("Exported,today\n\nx,y\n1,a\n2,b\n3,a\n", ["x", "y"], 3),
        ("price\n1,5\n2,25\n", ["price"], 2),
        ("city\nNew York\nLos Angeles\n", ["city"], 2),
        ("a*b*,$x$,<b>,[x](y),<=50K\n1,2,3,4,5\n", ["a*b*", "$x$", "<b>", "[x](y)", "<=50K"], 1),
    ],
)
def test_header(text, names, rows):
    frame = read(text).frame
    assert (list(frame), len(frame)) == (names, rows)


def test_layout_overrides():
    assert read("a,b\n1,2\n", header=False).frame.shape == (2, 2)
    assert list(read("5,5\n1,2\n", header=True).frame) == ["5", "5 (2)"]
    assert list(read("x,y\na,b\n1,2\n", skip_rows=1).frame) == ["a", "b"]
    assert list(read("a:b\n1:2\n", separator=":").frame) == ["a", "b"]
    assert cells(read_table("a\né\n".encode("cp850"), encoding="cp850"), "a") == ["é"]


def test_none_and_na_can_be_categories():
    table = read("region,garage,n\nNA,None,1\nEU,Big,NA\n?,N/A,3\n")
    assert cells(table, "region") == ["NA", "EU", None]
    assert cells(table, "garage") == ["None", "Big", None]
    assert cells(table, "n") == [1, None, 3]


def test_na_is_missing_where_the_numbers_show_it():
    text = "colour,n\nred,1\nNA,NA\nblue,3\n"
    assert cells(read(text), "colour") == ["red", None, "blue"]
    table = read(text, missing=["red", "3"])
    assert (cells(table, "colour"), cells(table, "n")) == ([None, "NA", "blue"], [1, None, None])


def test_stray_word_among_numbers_is_missing_and_reported():
    table = read("n,k\n1.5,a\n2,a\npending,b\n#DIV/0!,b\n4,a\n")
    assert cells(table, "n") == [1.5, 2, None, None, 4]
    assert says(table, "“pending”") and table.original["n"][2] == "pending"


def test_levels_and_codes_are_not_numbers():
    table = read("kids,zip\n" + "0,02134\n1,10001\n2,02134\n3+,10001\n" * 3)
    assert cells(table, "kids")[:4] == ["0", "1", "2", "3+"]
    assert cells(table, "zip")[0] == "02134"


def test_ambiguous_number_is_reported_and_can_be_overridden():
    text = "n\tk\n1,234\ta\n2,500\tb\n"
    assert cells(read(text), "n") == [1234, 2500] and says(read(text), "override: decimal")
    assert cells(read(text, decimal=","), "n") == [1.234, 2.5]
    assert cells(read("n;m\n1.234;0,5\n2.500;1\n"), "n") == [1234, 2500]


def test_decimal_commas_between_spaces():
    assert cells(read("1,5 2,5 3\n2,5 1,0 4\n"), "column_2") == [2.5, 1]


def test_ambiguous_date_is_reported_and_can_be_overridden():
    text = "d,k\n01/02/2024,a\n03/04/2024,b\n"
    assert read(text).frame["d"].dt.month.tolist() == [1, 3] and says(read(text), "override: day_first")
    assert read(text, day_first=True).frame["d"].dt.month.tolist() == [2, 4]


def test_merging_is_reported_and_can_be_turned_off():
    text = "code,n\na,1\nA,2\nA,3\n"
    assert cells(read(text), "code") == ["A", "A", "A"] and says(read(text), "“a” as “A”")
    assert cells(read(text, merge_spellings=False), "code") == ["a", "A", "A"]


def test_types_of_a_model_guide_a_file_to_score():
    types = {"code": "category", "day": "date", "home city": "category", "n": "number", "absent": "date"}
    table = read(" N ,extra,CODE,Day\n,x,7,45322\n", types=types)
    assert table.frame.iloc[0, 1:].tolist() == ["x", "7", pd.Timestamp("2024-01-31")]
    assert table.frame["N"].dtype == float
    assert cells(read("home city\nNew York\n", types=types), "home city") == ["New York"]
    assert cells(read("n\n1,5\n", types=tuple(types.items())), "n") == [1.5]
    assert cells(read("x,o\n", types={"column_1": "category"}), "column_2") == ["o"]


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (b"", {}, "empty"),
        (b"\n , \n", {}, "empty"),
        (b"a,b\n", {}, "no rows of data"),
        (b'a,b\n1,"x\n2,y\n', {}, "Row 2 opens a quote"),
        (b"a,b\n1,x\n2,y,z\n3,x\n", {}, "more cells in row 3"),
        (b'[{"a": 1}]', {}, "JSON"),
        (b"a\n\xe9\n", {"encoding": "utf-8"}, "Set encoding"),
        (b"a\n1\n", {"encoding": "klingon"}, "Set encoding"),
        (b"a\n1\n", {"skip_rows": 9}, "skip_rows"),
        (b"a\n1\n", {"decimal": ";"}, "decimal must be"),
        (b"a\n1\n", {"types": {"a": "int"}}, "number, category, date"),
        ("no such file.csv", {}, "Cannot open"),
        (io.StringIO("a\n1\n"), {}, "binary mode"),
    ],
)
def test_bad_input_names_its_cause(data, options, message):
    with pytest.raises(FPCError, match=message):
        read_table(data, **options)


@pytest.mark.parametrize(
    ("places", "unit"), [(["Berlin"], "€"), (["München"], "€"), (["Bachelor’s", "None"], ""), (["York"], "£")]
)
def test_a_long_windows_file(places, unit):
    rows = "".join(f"{places[n % len(places)]};{n % 200},50 {unit}\r\n" for n in range(2000))
    frame = read_table(f"place;price\r\n{rows}".encode("cp1252")).frame
    assert set(frame["place"]) == set(places) and frame["price"][111] == 111.5


@pytest.mark.parametrize("length", [20, 20_000])
def test_an_unclosed_quote_is_refused_by_its_row(length):
    rows = ["n,word,ok", *(f"{n},some words,y" for n in range(length))]
    rows[9] = '8,"oops,y'
    with pytest.raises(FPCError, match="Row 10 opens a quote"):
        read("\n".join(rows))


def test_the_longest_cell_beside_quotes():
    assert len(read(f'a,b\n1,"{"x" * 131_072}"\n2,y\n').original["b"][0]) == 131_072
    with pytest.raises(FPCError, match="over 131,072 characters"):
        read(f'a,b\n1,"{"x" * 131_073}"\n2,y\n')
