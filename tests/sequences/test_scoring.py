"""New sequences and event logs are read as the training rows were."""

import io

import pandas as pd
import pytest

from fpc_core import FPCError, RuleClassifier, load_model, predict_table, prepare, read_table, save_model
from fpc_core.models.prediction import read_rows
from tests.sequences.test_files import strings

HEADER = "Case ID,Activity,Timestamp\n"


def log_model(early, late):
    """A case is ok if it is approved before it is paid."""
    lines = [
        (f"T{case}", step, time, "ok" if case % 2 else "bad")
        for case in range(40)
        for step, time in zip(["Approve", "Pay"][:: 1 if case % 2 else -1], (early, late), strict=True)
    ]
    log = pd.DataFrame(lines, columns=["Case ID", "Activity", "Timestamp", "outcome"])
    data = prepare(read_table(log.to_csv(index=False).encode()))
    return RuleClassifier().fit(data.X, data.y)


@pytest.mark.parametrize(
    ("trained", "approved", "paid", "other"),
    [
        (("13/01/2024", "02/02/2024"), "10/02/2024", "03/03/2024", "03/25/2024"),
        (("01/02/2024", "02/01/2024"), "02/10/2024", "03/03/2024", "25/03/2024"),
        (("0,5", "2,25"), '"1,250"', "3", "0.5"),
    ],
)
def test_a_case_is_read_as_in_training_whatever_else_is_in_the_file(trained, approved, paid, other, tmp_path):
    save_model(log_model(*trained), tmp_path / "model.json")
    model, alone = load_model(tmp_path / "model.json"), f"{HEADER}A,Pay,{paid}\nA,Approve,{approved}\n"
    for log in (alone.encode(), f"{alone}B,Pay,{other}\n".encode()):
        for rows in (read_rows(model, log), read_table(log)):
            assert predict_table(model, rows).loc[0, ["Activity", "prediction"]].tolist() == [
                "Approve > Pay",
                "ok",
            ]
            assert model.predict(rows)[0] == "ok"


def test_an_order_that_training_does_not_tell_must_be_given():
    model = log_model("2024-01-13", "2024-02-02")
    log = f"{HEADER}A,Approve,10/02/2024\nA,Pay,03/03/2024\n".encode()
    with pytest.raises(FPCError, match="day or the month first"):
        read_rows(model, log)
    for day_first, expected in ((True, "ok"), (False, "bad")):
        assert model.predict(read_rows(model, log, day_first=day_first)).tolist() == [expected]
        assert model.predict(read_table(log, day_first=day_first)).tolist() == [expected]


def test_a_log_in_a_data_frame_gives_one_row_a_case():
    model = log_model("13/01/2024", "02/02/2024")
    log = f"{HEADER}7,Pay,03/03/2024\n8,Pay,01/03/2024\n7,Approve,10/02/2024\n8,Approve,02/03/2024\n".encode()
    lines = pd.read_csv(io.BytesIO(log)).set_axis([5, 5, 2, 0])
    dated = lines.assign(Timestamp=pd.to_datetime(lines["Timestamp"], dayfirst=True))
    for rows in (lines, dated.rename(columns=str.lower), read_table(log, format="csv")):
        assert predict_table(model, rows).iloc[:, 1:3].to_numpy().tolist() == [
            ["Approve > Pay", "ok"],
            ["Pay > Approve", "bad"],
        ]
        assert model.predict(rows).tolist() == ["ok", "bad"]
    gathered = pd.DataFrame({"Case ID": [1, 2], "Activity": ["Approve > Pay", "Pay > Approve"]})
    assert model.predict(gathered).tolist() == ["ok", "bad"]
    with pytest.raises(FPCError, match="no column named “Timestamp”"):
        predict_table(model, lines.drop(columns="Timestamp"))


def test_a_letter_that_training_never_had_is_unseen(tmp_path):
    chains = strings("ACGT", 12, n_rows=2100)
    chains[1] = "N" + chains[1]  # Once, and in a row that a glance at the column skips.
    X = pd.DataFrame({"dna": chains})
    save_model(RuleClassifier().fit(X, X["dna"].str.contains("GAT")), tmp_path / "model.json")
    new = pd.DataFrame({"dna": ["CCGATTACAGG", "ccgattacagg", "CCGATTACNGG", None, "CCGAUUACAGG"]})
    unseen = predict_table(load_model(tmp_path / "model.json"), new)["unseen"]
    assert unseen.tolist() == ["", "", "", "", "dna = CCGAUUACAGG"]


@pytest.mark.parametrize(("n_own", "unseen"), [(2, "path = home > pay > new"), (60, "")])
def test_a_new_step_is_unseen_unless_new_steps_are_normal(n_own, unseen):
    paths = ["home > pay > faq", "pay > home > faq"] * 100
    X = pd.DataFrame({"path": [path + f" > item {at}" * (at < n_own) for at, path in enumerate(paths)]})
    model = RuleClassifier().fit(
        prepare(X.assign(y=[0, 1] * 100), "y", roles={"path": "sequence"}).X, [0, 1] * 100
    )
    assert predict_table(model, pd.DataFrame({"path": ["home > pay > new"]}))["unseen"][0] == unseen
