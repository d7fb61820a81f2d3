from itertools import product

import numpy as np
import pytest

from fpc_core import (
    FPCError,
    ItemEncoder,
    fisher_score_bound,
    information_gain_bound,
    load_sample,
    mine_patterns,
    suggest_min_support,
)
from tests.patterns import brute_force

AUSTRAL = [383, 307]


@pytest.mark.parametrize(
    ("bound", "measure"),
    [(information_gain_bound, brute_force.gain), (fisher_score_bound, brute_force.fisher)],
)
def test_equal_to_brute_force(bound, measure):
    rng = np.random.default_rng(0)
    for _ in range(25):
        sizes = rng.integers(1, 6, rng.integers(2, 5)).tolist()
        best = np.zeros(sum(sizes) + 1)
        for inside in product(*(range(size + 1) for size in sizes)):
            best[sum(inside)] = max(best[sum(inside)], measure(inside, sizes))
        assert bound(np.arange(len(best)), sizes) == pytest.approx(best, abs=1e-9), sizes


def test_known_values():
    found = information_gain_bound([7, 35, 69, 307, 345, 383, 621], AUSTRAL)
    assert found.round(4).tolist() == [0.0119, 0.0617, 0.1270, 0.9912, 0.7411, 0.9912, 0.1270]
    assert information_gain_bound(75, [50, 50, 50]) == pytest.approx(2 / 3)
    assert round(information_gain_bound(4, [5, 5]), 4) == 0.61
    assert [suggest_min_support(gain, AUSTRAL) for gain in (0.05, 0.1)] == [29, 56]


def test_past_twelve_classes_the_bound_is_the_entropy_of_the_split():
    assert information_gain_bound(3, [2] * 13) == pytest.approx(brute_force.entropy([3, 23]))


@pytest.mark.parametrize("name", ["austral", "sonar"])
def test_real_patterns_lie_under_the_bound_and_fall_away_at_both_ends(name):
    X, y = load_sample(name)
    items = ItemEncoder(binning="mdl+frequency", n_bins=12, one_sided=True).fit_transform(X.iloc[:, :14], y)
    found = mine_patterns(items, y, 1, max_length=2).to_frame()
    gains = found["information_gain"]
    assert (gains <= information_gain_bound(found["count"], y.value_counts()) + 1e-9).all()
    for end in (found["support"] < 0.05, found["support"] > 0.9):
        assert gains[end].max() < gains.max() / 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: information_gain_bound(691, AUSTRAL), "from 0 to 690"),
        (lambda: information_gain_bound(0.1, AUSTRAL), "whole number"),
        (lambda: information_gain_bound(1, []), "class_counts"),
        (lambda: suggest_min_support(1.5, AUSTRAL), "The most is 0.9912"),
        (lambda: suggest_min_support(-1, AUSTRAL), "min_gain"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(FPCError, match=message):
        call()
