"""Whatever the input, reading and preparing end in a sound result or an FPCError."""

import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fpc_core.data.dataset import prepare
from fpc_core.data.options import FORMATS
from fpc_core.data.reading import read_table
from fpc_core.messages.errors import FPCError

seeded = settings(max_examples=60, derandomize=True, deadline=None, database=None)

CELLS = st.sampled_from(
    [
        *(
            "",
            " ",
            "a",
            "A",
            "b",
            "é",
            "1",
            "2",
            "0",
            "-3",
            "1,5",
            "1.234",
            "1e308",
            "9" * 20,
            "NA",
            "?",
            "-",
        ),
        *(
            "Total",
            "# x",
            '"',
            '"x"',
            "'=1",
            "2024-01-31",
            "1/2/24",
            "0000-00-00",
            "45322",
            "$5",
            "id",
            "date",
        ),
    ]
)
OPTIONS = st.one_of(
    st.just({}),
    st.fixed_dictionaries(
        {},
        optional={
            "format": st.sampled_from(FORMATS),
            "header": st.booleans(),
            "skip_rows": st.integers(0, 3),
            "decimal": st.sampled_from(".,"),
            "missing": st.lists(CELLS, max_size=2),
            "types": st.dictionaries(CELLS, st.sampled_from(["number", "category", "date"]), max_size=3),
        },
    ),
)


def valid_files():
    frame = pd.DataFrame({"n": [1.5, 2, 3], "c": ["a", "b", "a"]})
    frame.to_excel(book := io.BytesIO(), index=False)
    arff = b"@relation r\n@attribute n real\n@attribute c {a,'b'}\n@outputs c\n@data\n"
    return {
        "excel": book.getvalue(),
        "parquet": frame.to_parquet(),
        "arff": arff + b"1,a\n?,'b'\n",
        "sparse": arff + b"{0 1}\n{1 b}\n",
        "orange": b"n\tc\nc\td\n\tclass\n1\ta\n2\tb\n",
        "baskets": b"1 2 3\n2\n1 3\n",
    }


FILES = valid_files()


def check(data, options):
    """Return whether the file was read. Any refusal must be in words."""
    try:
        table = read_table(data, **options)
        frame = table.frame
        assert frame.size and frame.shape == table.original.shape
        assert frame.columns.is_unique and frame.index.equals(pd.RangeIndex(len(frame)))
        dataset = prepare(table)
        assert len(dataset.X) == len(dataset.y) == len(dataset.rows) and dataset.y.nunique() > 1
    except FPCError as error:
        assert str(error).endswith((".", "?"))
        return False
    return True


@seeded
@given(st.binary(max_size=60) | st.text(max_size=60).map(str.encode), OPTIONS)
def test_any_bytes(data, options):
    check(data, options)


@seeded
@given(st.data(), st.integers(1, 4), st.sampled_from(",;\t "), OPTIONS)
def test_any_grid(data, width, separator, options):
    rows = data.draw(st.lists(st.lists(CELLS, min_size=width - 1, max_size=width), min_size=2, max_size=12))
    check("\n".join(map(separator.join, rows)).encode(), options)


@pytest.mark.parametrize("kind", FILES)
def test_damaged_files(kind):
    data, rng = FILES[kind], np.random.default_rng(0)
    pieces = [b"", b"1", b" ", b"'", b",", b"\n", b"{", b"%", b"\xff", b"\0"]
    edits = [(rng.integers(len(data)), pieces[rng.integers(10)], rng.choice([0, 1, 1, 9])) for _ in range(40)]
    were_read = [check(data[:at] + inserted + data[at + removed :], {}) for at, inserted, removed in edits]
    assert check(data, {})
    assert any(were_read)
