import numpy as np
import pytest

from benchmarks.pairs import accuracy, planted
from fpc_core.patterns.bitsets import ItemBits
from fpc_core.patterns.pairs import synergy
from tests.patterns import brute_force


def xor_table(seed, n_rows, n_items, n_classes=2):
    rng = np.random.default_rng(seed)
    masks = rng.random((n_items, n_rows)) < rng.uniform(0.3, 0.7, (n_items, 1))
    labels = np.where(rng.random(n_rows) < 0.7, masks[3] ^ masks[-2], rng.integers(0, n_classes, n_rows))
    return masks, labels


@pytest.mark.parametrize(("n_rows", "n_classes"), [(400, 2), (400, 3), (6000, 2)])
def test_only_the_planted_pair_and_its_complements_have_synergy(n_rows, n_classes):
    masks, labels = xor_table(0, n_rows, 1500, n_classes)
    found = synergy(ItemBits.pack([masks, ~masks[3:4]], labels, n_classes))
    assert np.flatnonzero(found).tolist() == [3, 1498, 1500]

    def gain(cells):
        parts = [np.bincount(labels[cells == cell]) for cell in np.unique(cells)]
        after = sum(part.sum() * brute_force.entropy(part) for part in parts) / n_rows
        return brute_force.entropy(np.bincount(labels)) - after

    assert found[found > 0] == pytest.approx(
        gain(2 * masks[3] + masks[-2]) - gain(masks[3]) - gain(masks[-2])
    )


def test_noise_has_none():
    for seed in range(10):
        masks, labels = xor_table(seed, 300, 400)
        assert not synergy(ItemBits.pack([masks], np.random.default_rng(seed).permutation(labels), 2)).any()


def test_whole_weights_screen_as_repeated_rows_do():
    masks, labels = xor_table(1, 900, 40)
    weights = np.random.default_rng(0).integers(0, 9, 900)
    found = synergy(ItemBits.pack([masks], labels, 2, weights))
    assert found[3] > 0.2
    assert found == pytest.approx(
        synergy(ItemBits.pack([masks.repeat(weights, axis=1)], labels.repeat(weights), 2))
    )


@pytest.mark.parametrize(
    ("case", "width"), [("ticks", 1000), ("numbers", 100), ("words", 1000), ("words and a list", 1000)]
)
def test_a_planted_xor_is_learned_with_default_settings(case, width):
    assert accuracy(*planted(case, 1500, width=width), 1000) > 94
