from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

import numpy as np
import plotly.graph_objects as go
import pytest

from fpc_core import Study, load_sample
from fpc_core.messages.errors import Cancelled
from fpc_core.runtime.cache import Cache
from fpc_core.runtime.cancel import cancellable


def test_the_least_recently_used_entry_goes_first():
    cache = Cache(max_bytes=25_000)
    for key in "abac":
        cache.get(key, lambda: np.zeros(10_000, np.uint8))
    assert [cache.peek(key) is not None for key in "abc"] == [True, False, True]
    assert cache.bytes <= cache.max_bytes


def test_visitors_with_the_same_data_share_the_work():
    def computed_by(visitors):
        cache, start = Cache(), Barrier(visitors)

        def visit(_):
            study = Study(*load_sample("wine")).sharing(cache, "wine")
            start.wait()
            return study.evaluate().to_frame()

        with ThreadPoolExecutor(visitors) as pool:
            frames = list(pool.map(visit, range(visitors)))
        assert all(frame.equals(frames[0]) for frame in frames)
        return cache.computed

    assert computed_by(6) == computed_by(1)


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_cancelled_work_stops_and_spoils_nothing(n_jobs):
    study, stop, steps = Study(*load_sample("wine"), n_jobs=n_jobs), Event(), []
    with cancellable(stop), pytest.raises(Cancelled):
        study.evaluate(progress=lambda *step: (steps.append(step), stop.set()))
    assert len(steps) == 1
    assert study.evaluate().to_frame().equals(Study(*load_sample("wine")).evaluate().to_frame())


def test_a_figure_counts_with_its_hover_text():
    cache, hovers = Cache(), np.array([f"{at:0100}" for at in range(1000)], object)
    cache.get("figure", lambda: go.Figure(go.Scatter(hovertext=hovers)))
    assert 100_000 < cache.bytes < 400_000


def test_what_entries_share_is_charged_once_and_until_the_last_of_them_goes():
    cache, table = Cache(), np.zeros(1_000_000, np.uint8)
    cache.put("table", table)
    for at in range(10):
        cache.put(at, {"own": np.zeros(5000, np.uint8), "view": table[at:], "many": [table] * 100})
    assert 1_050_000 < cache.bytes < 1_100_000
    for key in ["table", *range(9)]:
        cache.discard(key)
    assert 1_005_000 < cache.bytes < 1_010_000
    cache.discard(9)
    assert cache.bytes == 0


def test_a_long_list_counts_in_full():
    cache = Cache()
    cache.put("list", [np.zeros(1000, np.uint8) for _ in range(500)])
    assert cache.bytes == pytest.approx(500_000, rel=0.05)


def test_a_scratch_cache_shares_the_limit_and_leaves_nothing():
    cache = Cache(max_bytes=25_000)
    with cache.scratch() as scratch:
        for key in "abc":
            scratch.get(key, lambda: np.zeros(10_000, np.uint8))
        assert [scratch.peek(key) is not None for key in "abc"] == [False, True, True]
        assert cache.peek("c") is None and cache.bytes > 20_000
    assert cache.bytes == 0
