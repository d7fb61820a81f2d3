import csv
import io

import pandas as pd
import pytest

from fpc_core.data.export import to_csv
from fpc_core.data.reading import read_table

VALUES = ["a,b", 'é "x"', "=1+1", "+cmd", "-1+2", "@SUM(A1)", "'=quoted", "'tis"]


def test_export_reads_back_whole_and_runs_nothing():
    frame = pd.DataFrame({"=item": VALUES * 10, "gain": [row / 7 - 3 for row in range(80)]})
    text = to_csv(frame)
    assert not any(row[0].startswith(tuple("=+-@")) for row in csv.reader(io.StringIO(text)))
    assert read_table(text.encode()).frame.to_dict("list") == frame.to_dict("list")


def test_numbers_stay_as_they_are():
    frame = pd.DataFrame({"text": ["-2", "+3.5", "-1,5", "-1e-3", None], "n": [-1, 2, 3, 4, 5]})
    assert to_csv(frame) == 'text,n\n-2,-1\n+3.5,2\n"-1,5",3\n-1e-3,4\n,5\n'


@pytest.mark.parametrize("value", ["\t=1", " =1", "x\r=1"])
def test_white_space_hides_no_formula(value):
    rows = list(csv.reader(io.StringIO(to_csv(pd.DataFrame({"a": [value], "b": [1]})), newline="")))
    assert len(rows) == 2 and rows[1][0][0] in "'x"


def test_one_column_reads_back():
    frame = pd.DataFrame({"the pattern": ["a; b", "c; d", "e; f"]})
    assert read_table(to_csv(frame).encode()).frame.to_dict("list") == frame.to_dict("list")
