import re

import numpy as np
import pandas as pd
import pytest

from fpc_core import C45Classifier, load_sample
from fpc_core.data.overrides import CONTROLS
from fpc_core.models.model_file import model_json
from fpc_core.models.registry import MODELS
from tests.ui.app import choosing, drop, finish, named, open_page, press, put, with_table, words


def tab(app, label):
    app.session_state["task"] = label
    return finish(app)


def scored(app):
    return app.session_state["scored file"][1][1].scored


@pytest.mark.parametrize("model", MODELS)
def test_each_model_answers_a_typed_row_and_can_be_seen(model):
    app = tab(open_page("predict", data="table-9-1-1-9", model=model), "Type a row")
    if model == "scorecard":  # It opens on its lines, and this row may match none.
        app.session_state["by for a card"] = "column"
        finish(app)
    assert "Prediction: yes" in words(app) and "pattern = matched" in words(app)
    assert tab(app, "See the model").get("plotly_chart") or re.search("pattern = (un)?matched", words(app))


def test_a_typed_date_is_read_as_a_files_is():
    days = pd.date_range("2023-01-01", periods=120, freq="3D")
    table = pd.DataFrame(
        {"day": days.strftime("%d/%m/%Y"), "label": np.where(days.month < 4, "cold", "warm")}
    )
    app = drop(with_table(table, "predict", model="tree"), "Rows to score", "one.csv", b"day\n08/01/2023\n")
    assert scored(app)["prediction"].tolist() == ["cold"]
    for typed, answer in (("08/01/2023", "cold"), ("01/08/2023", "warm")):
        assert f"Prediction: {answer}" in words(put(tab(app, "Type a row"), "text_input", "day", typed))


def test_the_threshold_governs_the_scored_file():
    rows = b"pattern\nmatched\nunmatched\n"
    app = drop(open_page("predict", data="table-9-1-1-9", focus="yes"), "Rows to score", "new.csv", rows)
    assert scored(app)["prediction"].tolist() == ["yes", "no"]
    choosing(app, miss_cost="999", alarm_cost="1")
    assert scored(finish(app))["prediction"].tolist() == ["yes", "yes"]
    assert "From a probability of 0.001" in words(app)


@pytest.mark.parametrize("beside", [{"miss_cost": "3"}, {"capacity": "5"}])
def test_a_typed_threshold_is_used_whatever_stands_beside_it(beside):
    app = open_page("predict", folds="2", threshold="0.3", **beside)
    assert any(own.label.endswith("from 0.3") for own in app.expander)


def test_a_threshold_for_so_many_rows_flags_no_more_than_those():
    rows = b"pattern\nmatched\nunmatched\n"
    app = drop(open_page("predict", data="table-30-10-10-30", focus="yes"), "Rows to score", "new.csv", rows)
    for capacity, expected in (("80", ["yes", "yes"]), ("40", ["yes", "no"])):
        choosing(app, capacity=capacity)
        assert scored(finish(app))["prediction"].tolist() == expected


def test_a_scored_file_can_be_read_another_way():
    table = pd.DataFrame({"fee": [*range(20), *[None] * 20], "label": ["paid"] * 20 + ["free"] * 20})
    app = with_table(table.assign(fee=table["fee"] // 2 + 0.5), "predict")
    assert scored(drop(app, "Rows to score", "new.csv", b"fee\n3.5\n-99\n"))["unseen"][1] == "fee = -99"
    put(app, "text_input", CONTROLS["missing"], "-99")
    assert scored(app)[["prediction", "unseen"]].to_numpy().tolist() == [["paid", ""], ["free", ""]]


def test_a_typed_rows_reasons_can_go_by_pattern():
    app = tab(open_page("predict", data="table-9-1-1-9"), "Type a row")
    assert "(average row)" in words(app)
    app.session_state["by"] = "pattern"
    assert "(base score)" in words(finish(app)) and "(average row)" not in words(app)


@pytest.mark.parametrize("model", ["scorecard", "tree"])
def test_forbidding_a_column_refits_the_model_and_says_what_that_costs(model):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"plan": rng.choice(["a", "b"], 80), "town": rng.choice(["x", "y"], 80)})
    app = with_table(
        table.assign(label=table["plan"].map({"a": "no", "b": "yes"})), "predict", model=model, folds="3"
    )
    tab(app, "See the model")
    put(app, "multiselect", "Forbid columns", ["plan"])
    before, after = map(float, re.search(r"from ([\d.]+)% to ([\d.]+)%", app.info[0].value).groups())
    assert before == 100 and after < 70 and "after looking" in app.info[0].value
    assert "plan = " not in words(tab(app, "Type a row"))
    tab(app, "See the model")
    assert named(put(app, "multiselect", "Forbid columns", ["plan", "town"]).button, "Put back")


def test_a_text_is_given_as_a_reason_with_its_words_marked_and_each_class_has_a_score():
    wishes = {"billing": "I want a refund", "bug": "it does crash", "praise": "I love it"}
    rows = [(f"ticket {at} says <b>{wish}</b>", name) for at in range(12) for name, wish in wishes.items()]
    table = pd.DataFrame(rows, columns=["comment", "label"])
    shown = words(tab(with_table(table, "predict"), "Type a row"))
    assert "Prediction: billing" in shown and re.search("says &lt;[^<]*«[^»]*refund[^<]*»", shown)
    assert all(f"For {name}" in shown for name in wishes)


def test_a_cards_lines_add_up_by_hand():
    app = open_page("predict", data="table-9-1-1-9", model="scorecard")
    line = re.search("pattern = ((un)?matched)", words(tab(app, "See the model")))
    put(tab(app, "Type a row"), "selectbox", "pattern", line[1])
    (reasons,) = (part.proto.body for part in app.get("html") if "(base score)" in part.proto.body)
    points = [int(cell) for cell in re.findall(r">([+-][\d.]+)<", reasons)]
    assert len(points) > 1 and f"add up to {sum(points):+} points" in words(app)


def test_an_opened_model_is_named_stays_with_another_table_and_waits_for_a_value():
    file = model_json(C45Classifier().fit(*load_sample("table-9-1-1-9"))).encode()
    app = drop(open_page("predict", model="saved"), "Model file", "may.json", file)
    app = drop(put(app, "selectbox", "Data", "iris"), "Or drop", "t.csv", b"a,b\n" + b"x,y\nz,w\n" * 9)
    assert "may.json: C4.5" in words(tab(app, "Type a row")) and "Prediction:" not in words(app)
    assert "Prediction: yes" in words(put(app, "selectbox", "pattern", "matched"))


def test_drift_leads_to_what_changed():
    fees = pd.DataFrame({"fee": np.random.default_rng(0).normal(50, 10, 200).round(1)})
    app = with_table(fees.assign(left=fees["fee"] > 50), "predict", model="tree", folds="2")
    assert "What changed?" not in [own.label for own in drop(app, "Rows to score", "may.csv", fees).button]
    press(drop(app, "Rows to score", "june.csv", fees + 15), "What changed?")
    assert named(app.selectbox, "Findings about").value == "change" and "june.csv" in app.expander[0].label
