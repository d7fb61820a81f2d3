import numpy as np
import pytest

from fpc_core import Study, load_sample


def test_each_step_names_the_highest_gain_that_lost():
    study = Study(*load_sample("vote"))
    found, steps = study.explore(max_length=2), study.trace(max_length=2).to_frame()
    every = found.patterns.to_frame().set_index("pattern")
    table = found.patterns.table
    rows = dict(
        zip(
            every.index,
            table.unpack(table.cover(found.patterns.itemsets[found.patterns.order()])),
            strict=True,
        )
    )
    assert steps["passed_over"][1] is None and steps["n_passed_over"].max() > 10
    for pick, step in steps.head(25).iterrows():
        earlier = steps["pattern"].loc[: pick - 1].tolist()
        ahead = every[every["information_gain"] > step["relevance"]].drop(earlier, errors="ignore")
        assert step["n_passed_over"] == len(ahead)
        if loser := step["passed_over"]:
            own, gain = rows[loser["pattern"]], ahead["information_gain"].max()
            losses = [
                (own & rows[other]).sum()
                / (own | rows[other]).sum()
                * min(gain, every["information_gain"][other])
                for other in earlier
            ]
            assert loser["relevance"] == gain
            assert loser["marginal_gain"] == pytest.approx(gain - max(losses))
            assert losses[loser["nearest"] - 1] == pytest.approx(max(losses))
            assert loser["marginal_gain"] <= step["marginal_gain"] or not loser["is_needed"]


def test_a_perfect_split_has_an_infinite_score():
    steps = Study(*load_sample("table-5-0-0-5")).trace(measure="fisher_score").to_frame()
    assert steps[["relevance", "marginal_gain"]].to_numpy().tolist() == [[np.inf] * 2] * 2
