import io
import json
from pathlib import Path

import pandas as pd
import pytest

from fpc_core import Study, load_model, load_sample
from fpc_core.cli import main


@pytest.fixture
def fpc(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = "".join(f"{at};{at % 7},5;{'Red' if at % 3 else 'blue '};{at % 7 > 3}\n" for at in range(1, 61))
    Path("messy.csv").write_text(f"Survey 2024\n\nid;size;colour;large\n{rows}")

    def run(command):
        status, (out, err) = main(command.split()), capsys.readouterr()
        return status, out, err

    return run


def test_patterns_are_the_librarys(fpc):
    status, out, _ = fpc("patterns austral --min-support 20% --delta 2")
    expected = Study(*load_sample("austral")).explore(min_support=0.2, delta=2).selected.to_frame()
    assert status == 0
    assert pd.read_csv(io.StringIO(out))["pattern"].tolist() == expected["pattern"].tolist()


def test_notes_go_to_standard_error(fpc):
    _, out, err = fpc("patterns messy.csv --target LARGE")
    assert pd.read_csv(io.StringIO(out))["pattern"][0] == "size ≤ 4"
    assert "id" in err and "--skip-rows" in err


def test_evaluate_and_tune_write_json(fpc):
    study = Study(*load_sample("monks-1"), folds=5)
    found = json.loads(fpc("evaluate monks-1 --folds 5 --methods pat_fs/svm,Item_All/svm --json")[1])
    assert found["verdict"]["sentence"] == str(study.evaluate().verdict)
    found = json.loads(fpc("tune monks-1 --folds 5 --supports 10%,0.5 --deltas 1,3 --json")[1])
    expected = study.tune(supports=[0.1, 0.5], deltas=[1, 3])
    assert found["recommended"]["delta"] == expected.recommended.delta
    assert found["nested_accuracy"] == expected.nested_accuracy


@pytest.mark.parametrize("model", ["patterns", "scorecard", "ensemble", "rules", "tree"])
def test_fit_then_predict(fpc, model):
    Path("new.csv").write_text("Colour,note,SIZE\nRED,x,6.5\ngreen,y,0.5\nblue,z,tiny\n")
    assert fpc(f"fit messy.csv --target large -o model.json --no-score --model {model}")[0] == 0
    status, out, err = fpc("predict model.json new.csv")
    whole = pd.read_csv(io.StringIO(out))
    scored = whole[:2]
    assert status == 0 and "of 3 rows" in err and whole["unseen"][2] == "size = tiny"
    uses_colour = "colour" in load_model("model.json").needed_columns()
    assert scored["unseen"].fillna("").tolist() == ["", "colour = green" * uses_colour]
    assert scored[["note", "prediction"]].to_numpy().tolist() == [["x", True], ["y", False]]
    # A card's reasons are its own lines, and the second row meets none.
    assert "size" in scored["reasons"][0]
    assert ("(base score)" if model == "scorecard" else "size") in scored["reasons"][1]
    assert list(load_model("model.json").feature_names_in_) == ["size", "colour"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("patterns nowhere.csv", "neither a file nor a sample"),
        ("patterns iris --min-support 0", "min_support"),
        ("patterns iris --delta many", "delta"),
        ("patterns iris --preset fast", "preset"),
        ("patterns messy.csv --target larg", "large"),
        ("patterns messy.csv --target id", "id"),
        ("patterns messy.csv --role size", "COLUMN=ROLE"),
        ("patterns messy.csv --encoding klingon", "klingon"),
        ("evaluate iris --methods magic", "no method"),
        ("tune iris --supports 0.1,5", "all fractions"),
        ("fit messy.csv -o messy.csv", "also an input"),
        ("fit iris -o nowhere/model.json", "Cannot write"),
        ("fit iris -o model.json --model forest", "model must be"),
        ("predict messy.csv iris", "not a model file"),
        ("serve --port 99999", "--port"),
    ],
)
def test_bad_input_ends_with_a_message_and_status_2(fpc, command, message):
    status, out, err = fpc(command)
    assert (status, out) == (2, "")
    assert message in err.splitlines()[-1]
    assert Path("messy.csv").read_text().startswith("Survey")
