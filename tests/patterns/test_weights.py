"""Whole weights give what repeated rows give, and fractional ones what their whole multiples give."""

import numpy as np
import pandas as pd
import pytest

from fpc_core import FPCError, information_gain_bound, mine_patterns
from fpc_core.items.cuts import frequency_cuts, mdl_cuts
from fpc_core.patterns.bitsets import ItemBits, overlaps
from tests.patterns import brute_force
from tests.patterns.test_mining import KINDS, random_options


def weighted_table(seed):
    items, labels = brute_force.random_table(seed)
    weights = np.random.default_rng(seed).choice([0, 1, 2, 9], len(labels))
    weights[np.unique(labels, return_index=True)[1]] += 1
    return items, labels, weights, np.repeat(np.arange(len(labels)), weights)


@pytest.mark.parametrize("kind", KINDS)
def test_whole_weights_mine_what_repeated_rows_do(kind):
    for seed in range(40):
        items, labels, weights, repeated = weighted_table(seed)
        options = random_options(seed) | {"kind": kind, "top_k": [None, 3][seed % 2]}
        miner = "bitset" if seed % 10 else "apriori"
        found = mine_patterns(items, labels, sample_weight=weights, miner=miner, **options)
        expected = mine_patterns(items.iloc[repeated], labels[repeated], **options)
        pd.testing.assert_frame_equal(found.to_frame(), expected.to_frame())
        assert repr(found) == repr(expected)


@pytest.mark.parametrize("kind", KINDS)
def test_fractional_weights_mine_what_their_whole_multiples_do(kind):
    for seed in range(30):
        items, labels, weights, _ = weighted_table(seed)
        options = random_options(seed) | {"kind": kind, "min_support": [0.05, 0.2, 0.25, 1.0][seed % 4]}
        whole, shares = (
            mine_patterns(items, labels, sample_weight=own, **options)
            for own in (weights, weights / weights.sum())
        )
        gains = [dict(zip(map(own.words, range(len(own))), own.gain, strict=True)) for own in (whole, shares)]
        assert gains[1] == pytest.approx(gains[0], abs=1e-9), seed
        bounds = [
            information_gain_bound(own.counts.sum(axis=1), own.table.class_counts) for own in (whole, shares)
        ]
        assert np.sort(bounds[1]) == pytest.approx(np.sort(bounds[0]), abs=1e-9)


def test_parts_keep_their_weights_and_overlaps_use_them():
    table = ItemBits.pack(
        [np.array([[1, 1, 0], [0, 1, 1]], bool)], np.array([1, 0, 1]), 2, np.array([1, 2, 5])
    )
    assert table.take(np.array([2, 1])).class_counts.tolist() == [2, 5]
    assert table.take(np.array([2, 1]), weights=np.array([0.5, 0])).count(table.singles()).tolist() == [
        [0, 0],
        [0, 0.5],
    ]
    assert table.size_of(table.bits).tolist() == [3, 7]
    assert overlaps(table.bits[:1], table.bits[1:], table.bit_weights).item() == 2 / 8


def test_whole_weights_cut_where_repeated_rows_do():
    n_cuts = 0
    for seed in range(60):
        rng = np.random.default_rng(seed)
        values, weights = np.sort(rng.integers(0, 25, 40)).astype(float), rng.choice([0, 1, 3, 8], 40)
        labels = (values + rng.normal(0, 3, 40) > 12) + 1 * (values > 20)
        cuts = mdl_cuts(values, labels, 3, weights)
        assert cuts == mdl_cuts(values.repeat(weights), labels.repeat(weights), 3)
        assert frequency_cuts(values, 4, weights) == frequency_cuts(values.repeat(weights), 4)
        assert mdl_cuts(values, labels, 3, np.full(40, 1 / 40)) == mdl_cuts(values, labels, 3)
        n_cuts += len(cuts)
    assert n_cuts > 60


@pytest.mark.parametrize("weights", [[1], [1, -1], [0, 0], [1, np.nan], [1, np.inf], ["a", "b"]])
def test_bad_weights(weights):
    with pytest.raises(FPCError, match="sample_weight"):
        mine_patterns(pd.DataFrame({"a": [True, False]}), [0, 1], sample_weight=weights)
