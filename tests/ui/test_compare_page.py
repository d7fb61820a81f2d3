import pandas as pd

from fpc_core.evaluation.comparing.methods import METHODS
from tests.ui.app import finish, with_table, words


def test_the_threshold_counts_the_rows_that_a_table_of_counts_stands_for():
    table = pd.DataFrame({"sex": list("ffmm"), "Freq": [50, 120, 110, 140], "admitted": ["yes", "no"] * 2})
    app = with_table(table, "compare", target="admitted", without=",".join(METHODS), folds="2")
    app.session_state["compare_tab"] = "Threshold"
    assert "of the 420 tested rows" in words(finish(app.run()))
