import json

import numpy as np
import pandas as pd
import pytest

from fpc_core.settings.learning import Settings
from tests.ui.app import drop, named, open_page, press, put, with_table, words


def loaded(app):
    return app.session_state["loaded file"]


def noise(rows, columns, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(rows, columns)).round(2)).add_prefix("x")
    return frame.assign(label=rng.choice(["no", "yes"], rows))


@pytest.mark.parametrize(("typed", "cuts"), [("2,5; 6", [2.5, 6]), ("1,000, 2,500", [1000, 2500])])
def test_cuts_can_be_typed_and_a_refusal_leaves_them(typed, cuts):
    app = put(put(open_page(data="tenure"), "text_input", "Cuts", typed), "text_input", "Cuts", "six")
    assert "not a list of numbers" in app.warning[0].value
    assert app.session_state["view"].chosen(Settings()).to_dict()["cuts"] == {"years": cuts}


def test_the_cuts_to_start_from_ignore_the_classes():
    apps = [
        with_table(pd.DataFrame({"x": np.arange(80) / 4, "label": np.where(np.arange(80) < at, "a", "b")}))
        for at in (17, 53)
    ]
    first, second = (named(app.text_input, "Cuts").value for app in apps)
    assert first == second != ""


def test_a_numeric_target_can_be_split():
    app = with_table(pd.DataFrame({"group": ["ab"[at > 30] for at in range(61)], "mark": np.arange(61) / 3}))
    put(app, "selectbox", "Target", "mark")
    assert not app.error and app.session_state["view"].table.target_cuts == (10,)
    assert "only one class" in put(app, "text_input", "Split at", "99").sidebar.warning[0].value
    assert app.session_state["view"].table.target_cuts == (10,)


def test_a_refused_table_can_be_mended_and_then_forgotten():
    table = pd.DataFrame({"plan": ["a", "b"] * 10, "town": ["x", "x", "y", "y"] * 5, "churn": "no"})
    app = drop(open_page(), "Or drop", "one.csv", table)
    assert app.session_state["view"].data == "table-3-1-2-4"
    put(press(app, "Open it to mend that"), "selectbox", "Target", "plan")
    assert not app.error and app.session_state["view"].data == "upload:one.csv"
    assert "one.csv" in named(app.selectbox, "Data").options
    assert "one.csv" not in named(press(app, "Remove it").selectbox, "Data").options


def test_a_test_table_is_taken_only_if_it_fits():
    app = drop(with_table(noise(40, 2)), "Test table", "later.csv", noise(25, 2, seed=1))
    assert len(loaded(app).study.folds.tested.truth) == 25
    drop(app, "Test table", "bare.csv", noise(9, 2).drop(columns="label"))
    assert "“label” is needed" in app.warning[0].value and app.session_state["view"].split.test == "later.csv"


def test_words_are_items_unasked_and_lines_gather_into_baskets():
    comments = [f"order {at} came and I {('love the thing', 'want a refund')[at % 2]}" for at in range(40)]
    app = with_table(pd.DataFrame({"comment": comments, "label": ["stay", "go"] * 20}))
    assert [column.role for column in loaded(app).data.columns] == ["text"]

    lines = [
        (at, item, "no" if at % 2 else "yes") for at in range(20) for item in ("tea", ("jam", "ham")[at % 2])
    ]
    drop(app, "Or drop", "lines.csv", pd.DataFrame(lines, columns=["order", "product", "label"]))
    put(put(app, "selectbox", "Basket column", "order"), "selectbox", "Item column", "product")
    assert loaded(press(app, "Gather")).data.X.shape[0] == 20
    assert {"jam", "ham"} <= set(loaded(app).data.X)


def test_rows_that_were_kept_together_are_named_and_can_be_shuffled():
    rng = np.random.default_rng(0)
    people = pd.DataFrame({"patient_id": range(30), "age": rng.normal(size=30), "ill": ["yes", "no"] * 15})
    visits = people.loc[people.index.repeat(4)].assign(pulse=rng.normal(size=120))
    app = with_table(visits[["patient_id", "age", "pulse", "ill"]])
    assert app.session_state["loaded file"].study.split_columns.groups == "patient_id"
    assert any("stay together" in caption.value for caption in app.caption)
    assert press(app, "Shuffle rows").session_state["loaded file"].study.split_columns.groups is None
    assert not any("stay together" in caption.value for caption in app.caption)


def test_a_choice_about_one_table_never_reaches_the_next():
    app = open_page(data="iris")
    named(app.selectbox, "Role").set_value("ignored")
    view = put(app, "selectbox", "Data", "wine").session_state["view"]
    assert (view.data, view.table.roles) == ("wine", None)


def test_counts_are_charted_as_rows_and_can_be_turned_off_and_on():
    def shares(app):
        return json.loads(app.get("plotly_chart")[0].proto.spec)["data"][0]["text"]

    app = with_table(
        pd.DataFrame({"sex": list("ffmm"), "Freq": [10, 30, 20, 40], "ill": list("ynyn")}), target="ill"
    )
    assert shares(app) == ["70<br>70%", "30<br>30%"] and "it gives the counts" in words(app)
    assert shares(press(app, "Count each line once")) == ["2<br>50%"] * 2
    assert shares(press(app, "Use the counts")) == ["70<br>70%", "30<br>30%"]
