import numpy as np
import pandas as pd
import pytest

from fpc_core import FPCError, Settings, Study, load_sample, mine_patterns, select_patterns
from fpc_core.evaluation.exploring.trace import trace
from fpc_core.patterns.selection import Selector
from fpc_core.runtime.cancel import cancellable
from tests.patterns import brute_force


@pytest.mark.parametrize("measure", ["information_gain", "fisher_score"])
def test_lazy_loop_equals_the_plain_one(measure, monkeypatch):
    for seed in range(60):
        items, labels = brute_force.random_table(seed)
        patterns, delta = mine_patterns(items, labels, 0.1, kind=("all", "minimal")[seed % 2]), 1 + seed % 4
        relevance = patterns.to_frame().set_index("itemsets")[measure].clip(upper=1e9).to_dict()
        picks, short = brute_force.mmrfs(items, labels, relevance, delta)
        left = [np.inf if gain > 1e6 else gain for gain in picks.values()]
        for long_table in (1, 10**9):
            monkeypatch.setattr("fpc_core.patterns.selection._LONG_TABLE", long_table)
            selected = select_patterns(patterns, delta, measure=measure)
            frame = selected.to_frame()
            assert frame["itemsets"].tolist() == list(picks), (seed, long_table)
            assert frame["marginal_gain"].tolist() == pytest.approx(left)
            assert selected.rows_short == short


def test_the_trace_is_the_selection():
    for seed in range(1, 30):
        patterns = mine_patterns(*brute_force.random_table(seed), 0.1)
        selected, steps = (
            select_patterns(patterns, 2).to_frame(),
            trace(patterns, Settings(delta=2)).to_frame(),
        )
        assert len(steps) == len(selected)
        for step, pick in zip(steps.itertuples(), selected.itertuples(), strict=True):
            assert (step.pattern, step.marginal_gain) == (pick.pattern, pick.marginal_gain)
            assert all(other["marginal_gain"] <= step.marginal_gain for other in step.runners_up)
            assert all(other["marginal_gain"] >= step.marginal_gain for other in step.discarded)


@pytest.mark.parametrize(("delta", "size", "short"), [(1, 2, 0), (2, 4, 0), (3, 6, 0), (4, 6, 8)])
def test_delta_sets_how_many_are_selected(delta, size, short):
    y = np.repeat(["a", "b"], 4)
    items = pd.DataFrame({f"{label}{copy}": y == label for label in "ab" for copy in range(3)})
    selected = select_patterns(mine_patterns(items, y, max_length=1), delta)
    assert (len(selected), selected.rows_short) == (size, short)
    assert ("Coverage fell short" in repr(selected)) == bool(short)


def test_picks_count_from_one_and_an_infinite_score_stays_infinite():
    items = pd.DataFrame({"a": [1, 1, 0, 0], "twin": [1, 1, 0, 0], "b": [0, 0, 1, 1]})
    frame = select_patterns(mine_patterns(items, list("xxyy")), 2, measure="fisher_score").to_frame()
    assert frame[["pick", "pattern", "marginal_gain"]].to_numpy().tolist() == [
        [1, "a", np.inf],
        [2, "b", np.inf],
        [3, "twin", 0],
    ]


@pytest.mark.parametrize("changes", [{}, {"max_items": 20}, {"max_patterns": 300}, {"kind": "closed"}])
def test_the_order_of_columns_changes_no_pick(changes):
    X, y = load_sample("austral")
    forward, backward = (
        Study(table, y).explore(**changes).selected.to_frame()["itemsets"].tolist()
        for table in (X, X.iloc[:, ::-1])
    )
    assert len(forward) > 20 and forward == backward


def test_a_search_and_a_selection_say_how_far_they_are(monkeypatch):
    monkeypatch.setattr("fpc_core.patterns.search._STEP_WORK", 10_000)
    monkeypatch.setattr("fpc_core.patterns.selection._STEP_WORK", 10_000)
    rng, mining, selecting = np.random.default_rng(0), [], []
    with cancellable(None, mining.append):
        patterns = mine_patterns(rng.random((200, 20)) < 0.6, rng.integers(2, size=200))
    with cancellable(None, selecting.append):
        select_patterns(patterns, 10)
    for shares in (mining, selecting):
        assert shares == sorted(shares) and shares[0] == 0 and 0.5 < shares[-1] <= 1


def test_bad_input():
    with pytest.raises(FPCError, match="delta"):
        select_patterns(mine_patterns(*brute_force.random_table(1)), 0)
    with pytest.raises(FPCError, match="mine_patterns"):
        select_patterns(pd.DataFrame())


def test_a_selector_that_remembers_picks_what_a_fresh_one_does():
    patterns = Study(*load_sample("vote")).explore(min_support=1, max_length=2).patterns
    selector, rng = Selector(patterns, "information_gain", remembers=True), np.random.default_rng(0)
    for _ in range(60):
        among, delta = patterns.counts.max(axis=1) >= rng.integers(200), int(rng.integers(1, 30))
        own, fresh = selector.select(delta, among), select_patterns(patterns.take(among), delta)
        assert np.array_equal(own.itemsets, fresh.itemsets) and np.array_equal(own.marginal, fresh.marginal)


@pytest.mark.parametrize("scale", [1, 0.25])
def test_weights_select_what_repeated_rows_do(scale, monkeypatch):
    monkeypatch.setattr("fpc_core.patterns.selection._LONG_TABLE", 30)
    for seed in range(30):
        items, labels = brute_force.random_table(seed)
        times = np.random.default_rng(seed).integers(4, size=len(labels))
        times[np.unique(labels, return_index=True)[1]] = 1
        rows = np.repeat(np.arange(len(labels)), times)
        repeated = select_patterns(mine_patterns(items.iloc[rows], labels[rows], 0.1), 2)
        weighted = select_patterns(mine_patterns(items, labels, 0.1, sample_weight=scale * times), 2)
        assert weighted.to_frame()["itemsets"].tolist() == repeated.to_frame()["itemsets"].tolist()
        assert weighted.marginal == pytest.approx(repeated.marginal, abs=1e-9)
        assert weighted.rows_short == np.ceil(scale * repeated.rows_short)


def test_patterns_that_all_have_no_gain_still_cover_the_rows():
    items, labels = pd.DataFrame({"a": [1, 1, 0, 0], "b": [1, 0, 1, 0]}, dtype=bool), np.array([0, 1, 1, 0])
    patterns = mine_patterns(items, labels, min_support=1, max_length=1)
    picks, _ = brute_force.mmrfs(items, labels, dict.fromkeys(patterns.to_frame()["itemsets"], 0), 1)
    assert picks and select_patterns(patterns, 1).to_frame()["itemsets"].tolist() == list(picks)
