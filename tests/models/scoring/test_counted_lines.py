"""A table of counts is scored as the rows that it stands for."""

import itertools

import numpy as np
import pandas as pd
import pytest

from fpc_core import C45Classifier, predict_table
from fpc_core.cli import main

LINES = pd.DataFrame(itertools.product("ABC", "fm", ["no", "yes"]), columns=["deck", "sex", "saved"])
LINES["Freq"] = [5, 400, 300, 20, 2, 30, 40, 0, 9, 3, 25, 4]
ROWS = LINES.loc[LINES.index.repeat(LINES.Freq)].drop(columns="Freq")


def test_the_command_counts_rows_and_says_each_note_once(tmp_path, capsys):
    table, model = str(tmp_path / "lines.csv"), str(tmp_path / "model.json")
    LINES.to_csv(table, index=False)
    assert main(["fit", table, "--target", "saved", "--model", "tree", "--folds", "2", "-o", model]) == 0
    said = capsys.readouterr().err
    assert "fitted on 838 rows" in said and said.count("Each line stands for") == 1
    assert main(["predict", model, table]) == 0
    output = capsys.readouterr()
    predicted = np.array([line.split(",")[4] for line in output.out.splitlines()[1:]])
    right = LINES.Freq[predicted == LINES.saved].sum()
    assert right > 700 and f"Accuracy {right / 838:.1%}" in output.err
    assert f"commonest class scores {457 / 838:.1%}" in output.err


def test_lines_and_their_rows_have_the_same_metrics_and_no_drift():
    model = C45Classifier().fit(LINES.drop(columns="saved"), LINES.saved)
    of_lines, of_rows = (predict_table(model, table).attrs for table in (LINES, ROWS))
    assert of_lines["metrics"] == pytest.approx(of_rows["metrics"])
    assert of_lines["drifted"] == of_rows["drifted"] == []
