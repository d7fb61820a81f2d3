"""Every page with no browser: at the ends of its controls, and on awkward data."""

import numpy as np
import pandas as pd
import pytest

from fpc_core.evaluation.comparing.methods import METHODS
from fpc_core.ui.text import literal
from tests.ui.app import finish, go_to, named, open_page, press, put, with_table

PAGES = ["explore", "data", "tune", "compare", "rules", "predict"]


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize(
    "link",
    [
        {"data": "tenure", "min_support": "1", "delta": "50", "measure": "fisher_score", "classifier": "c45"},
        {"data": "table-9-0-0-1", "min_support": "1.0", "delta": "1", "per_class": "no"},
    ],
    ids=["everything", "nothing"],
)
def test_a_page_at_the_ends_of_the_controls(page, link):
    app = open_page(page, folds="3", **link)
    assert not app.error
    assert app.main.subheader or app.tabs or app.get("bidi_component")


def test_the_suggestion_sets_min_support():
    app = open_page("explore", data="austral", max_length="1")
    finish(app.selectbox(key="min_gain").set_value(0.05).run())
    named(app.button, "Use 4.2%").click()
    assert finish(app).session_state["view"].choices["min_support"] == "0.042"


@pytest.mark.parametrize(
    "link",
    [{"min_support": "1.5"}, {"delta": "x"}, {"data": "/etc/passwd"}, {"data": "app.py"}, {"roles": "["}],
)
def test_a_bad_link_is_explained_and_left_out(link):
    app = open_page("data", **link)
    assert app.warning[0].value.startswith(literal(f"The link's {next(iter(link))} was left out."))
    assert app.session_state["view"].data in ("austral", "table-3-1-2-4")


def test_the_rules_settings_are_in_the_address_and_shape_the_list():
    app = put(open_page("rules", data="zoo"), "text_input", "Most rules", "2")
    link = {name: value[0] if isinstance(value, list) else value for name, value in app.query_params.items()}
    assert link["max_rules"] == "2"
    assert open_page("rules", **link).subheader[-1].value.startswith("2 rules")


def test_predict_opens_on_the_model_that_has_the_threshold():
    others = ",".join(name for name in METHODS if name != "tree")
    app = open_page("compare", threshold="0.3", without=others, folds="2")
    app.session_state["compare_tab"] = "Threshold"
    put(finish(app), "selectbox", "Method", "tree")
    assert (
        named(go_to(app, "predict").selectbox, "Model").value == "tree"
        and "from 0.3" in app.expander[0].label
    )


def test_compare_leads_to_where_a_method_goes_wrong():
    others = ",".join(name for name in METHODS if name != "tree")
    app = open_page("compare", data="table-30-10-20-40", method="tree", without=others, folds="2")
    app.session_state["compare_tab"] = "Errors"
    assert named(press(finish(app), "Where does it").selectbox, "Findings about").value == "method:tree"


def test_compares_verdict_names_a_column_that_gives_the_answer_away():
    rng = np.random.default_rng(0)
    left = rng.choice(["yes", "no"], 200)
    table = pd.DataFrame(
        {"fee": rng.normal(size=200), "closed": np.where(left == "yes", "a", "b"), "left": left}
    )
    app = with_table(table, "compare", without=",".join(METHODS), folds="2")
    assert any("“closed” all but gives the answer away. Without it" in own.value for own in app.warning)
    assert "given away by “closed”" in go_to(app, "findings").warning[0].value


def test_findings_take_a_target_with_many_numbers_as_a_number():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"wage": rng.normal(size=200).round(3), "sex": rng.choice(["f", "m"], 200)})
    app = put(
        with_table(table.assign(union=rng.choice(["y", "n"], 200)), "findings"), "selectbox", "Target", "wage"
    )
    assert named(app.selectbox, "Findings about").value == "mean:wage"
