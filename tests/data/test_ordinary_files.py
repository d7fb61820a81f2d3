"""Survey exports, numbered baskets, and tables from other libraries."""

import io
import tracemalloc

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy import sparse

from fpc_core import FPCError, ItemEncoder, PatternClassifier, prepare, read_table

SURVEY = [
    ["Respondent ID", "Happy?", "Which do you own?", "", "", "Age"],
    ["", "Response", "Dog", "Cat", "Other (please specify)", "Open-Ended Response"],
    ["11", "Yes", "Dog", "", "", "34"],
    ["12", "No", "", "Cat", "newt", "51"],
    ["13", "Yes", "Dog", "Cat", "", "29"],
    ["14", "No", "", "", "", "40"],
]
OWNED = [f"Which do you own?: {option}" for option in SURVEY[1][2:5]]
NAMES = ["Respondent ID", "Happy?", *OWNED, "Age"]


def as_csv(rows):
    return pd.DataFrame(rows).to_csv(index=False, header=False).encode()


def as_workbook(rows):
    pd.DataFrame(rows).to_excel(book := io.BytesIO(), index=False, header=False)
    return book.getvalue()


@pytest.mark.parametrize("write", [as_csv, as_workbook])
@pytest.mark.parametrize("kept", [range(6), [1, 2, 3, 4], [0, 2, 3], [1, 5], [0, 1], [2, 3, 5]])
@pytest.mark.parametrize("title", [[], ["Pet survey", ""]])
def test_a_survey_has_one_header_and_all_its_rows(write, kept, title):
    file = write(
        [[text] + [""] * (len(kept) - 1) for text in title] + [[row[at] for at in kept] for row in SURVEY]
    )
    table = read_table(file)
    assert list(table.frame) == [NAMES[at] for at in kept]
    assert table.original.to_numpy().tolist() == [
        [row[at] for at in kept] for row in SURVEY[2:] if any(row[at] for at in kept)
    ]
    assert read_table(file, **table.options).frame.equals(table.frame)


def test_a_grid_of_questions_and_a_single_answer():
    rows = [["id", "Rate", "", "ok"], ["", "Price", "Speed", ""], ["1", "4", "5", "y"]]
    assert list(read_table(as_csv(rows)).frame) == ["id", "Rate: Price", "Rate: Speed", "ok"]
    assert list(read_table(as_csv(SURVEY[:3])).frame) == NAMES


def test_qualtrics_keeps_its_short_names():
    rows = [
        ["Q1", "Q2"],
        ["Happy?", "How old?"],
        ['{"ImportId":"QID1"}', '{"ImportId":"QID2"}'],
        ["Yes", "3"],
    ]
    assert read_table(as_csv(rows)).frame.to_dict("list") == {"Q1": ["Yes"], "Q2": [3]}


@pytest.mark.parametrize(
    ("names", "line", "what"),
    [
        ("Q1,Q2,Q3", "How is the price?,Rate our service from one to five,Will you leave?", "questions"),
        ("price,service,churn", "-----,-------,-----", "rule"),
    ],
)
@pytest.mark.parametrize("rows", ["Good,Bad,yes\nBad,Good,no\n", "Good,4,yes\nBad,2,no\n"])
def test_questions_or_a_rule_under_the_names_are_no_row(names, line, what, rows):
    file = f"{names}\n{line}\n{rows * 5}".encode()
    table = read_table(file)
    assert table.frame.equals(read_table(f"{names}\n{rows * 5}".encode()).frame)
    assert any(f"Skipped the {what} in row 2." in note for note in table.notes)
    assert len(read_table(file, header=True, skip_rows=0, keep_totals=True).frame) == 11


@pytest.mark.parametrize("first", ["Why is it late?,Is it lost?,yes", "Rome,Fair,maybe", "-,-,-"])
def test_an_unusual_first_row_is_kept(first):
    file = f"Q1,Q2,Q3\n{first}\n" + "Good,Bad,yes\nBad,Good,no\n" * 5
    assert len(read_table(file.encode()).frame) == 11


@pytest.mark.parametrize(
    "text",
    [
        "kind,who\nResponse,ann\nRequest,bob\nRequest,eve\n",
        "name,,size\nann,x,3\nbob,,4\neve,x,5\n",
        "name,town,\nann,,late\nbob,Rome,\neve,,early\n",
    ],
)
def test_a_first_row_of_data_is_not_taken_for_options(text):
    assert len(read_table(text.encode()).frame) == 3


@pytest.mark.parametrize("label", ["{}", "T{:03}", "{}:", "10{}0"])
@pytest.mark.parametrize("separator", [",", " ", "\t"])
@pytest.mark.parametrize("items", [["tea", "milk", "jam", "egg"], ["2", "3", "5", "7"]])
def test_a_running_number_is_no_item(label, separator, items):
    rng = np.random.default_rng(0)
    baskets = [sorted(rng.choice(items, rng.integers(1, 5), replace=False)) for _ in range(30)]
    lines = [separator.join([label.format(at), *basket]) for at, basket in enumerate(baskets, start=1)]
    frame = read_table("\n".join(lines).encode(), name="shop.txt").frame
    assert [sorted(frame.columns[row]) for row in frame.to_numpy(bool)] == baskets


@pytest.mark.parametrize(("header", "after", "between"), [("TID,Items\n", ",", ","), ("", "\t", " ")])
def test_numbered_lines_under_a_header_or_before_a_tab(header, after, between):
    baskets = [["jam", "milk"], ["tea"], ["jam", "milk", "tea"], ["milk", "tea"]] * 2
    text = header + "".join(f"{at}{after}{between.join(basket)}\n" for at, basket in enumerate(baskets))
    frame = read_table(text.encode()).frame
    assert [list(frame.columns[row]) for row in frame.to_numpy(bool)] == baskets


def test_a_nul_is_named_with_its_line():
    with pytest.raises(FPCError, match="Line 402 holds a NUL"):
        read_table(b"a,y\n" + b"1,a\n2,b\n" * 200 + b"3,a\0\n")


@pytest.mark.parametrize("file", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1", b"%PDF-1.4\n", b"PK\3\4\0\0"])
def test_what_is_no_table_says_so_by_a_code(file):
    with pytest.raises(FPCError) as refusal:
        read_table(file)
    assert refusal.value.args[0].code == "not_a_table"


def test_half_a_character_is_refused_in_words():
    with pytest.raises(FPCError, match="no valid text"):
        prepare(pd.DataFrame({"x": pd.Series(["\ud800", "a"], dtype=object), "y": ["a", "b"]}))


@pytest.mark.parametrize("dtype", ["float32", "Float32", "float[pyarrow]"])
def test_float32_rows_get_the_items_of_the_numbers_they_were_typed_as(dtype):
    numbers = [*np.arange(-300, 300) / 100, 1234.567, 0.000977, 2.5e-7]
    X = pd.DataFrame({"x": numbers})
    encoder = ItemEncoder(binning="width", cuts={"x": numbers[::3] + numbers[-3:]}).fit(X)
    assert encoder.transform(X.astype(dtype)).equals(encoder.transform(X))


def test_long_whole_numbers_with_gaps_stay_distinct():
    stored = pa.table({"code": [2**60, 2**60 + 1, None] * 4, "y": list("abc") * 4})
    file = stored.to_pandas(types_mapper=pd.ArrowDtype).to_parquet()
    for X in (stored.select(["code"]), prepare(stored).X, prepare(read_table(file)).X):
        items = ItemEncoder().fit_transform(X, stored["y"].to_pylist())
        assert items.sum().tolist() == [4, 4, 4]


@pytest.mark.parametrize("dtype", [np.int64, float])
def test_a_sparse_matrix_is_never_made_dense(dtype):
    words = sparse.random_array((20_000, 600), density=0.01, rng=0, format="csr").astype(bool).astype(dtype)
    y = (words[:, :30].sum(axis=1) > 0).astype(int)
    PatternClassifier().fit(words[:300, :50], y[:300])  # Loads the libraries.
    tracemalloc.start()
    items = ItemEncoder().fit(words, y).transform(words)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20_000 * 600 and (items.sparse.to_coo() != words).nnz == 0
    assert PatternClassifier().fit(words[:3000, :60], y[:3000]).score(words[-500:, :60], y[-500:]) > 0.99
