"""Choose the items that longer patterns are built from, when there are too many to combine them all."""

import math
from dataclasses import replace

import numpy as np

from fpc_core.patterns.bitsets import ItemBits, weigh_common
from fpc_core.patterns.measures import gain_of, information_gain
from fpc_core.patterns.pattern_set import Patterns
from fpc_core.runtime.kernel import lean_kernel

# Trying every pair is quadratic, so it sees a sample of the rows and only the strongest items.
_PAIR_ROWS = 2048
_PAIR_ITEMS = 1000


def shortlist(source: Patterns, size: int) -> np.ndarray:
    """The `size` most informative items, passing over near-copies from the same column.

    An item that says nothing alone, as in XOR, counts by what it adds to a partner.
    """
    table = source.table
    if len(table.bits) <= size:
        return np.arange(len(table.bits))
    by_name = np.argsort(source.places)
    table = replace(table, bits=table.bits[by_name])
    columns = np.unique([item.feature for item in source.items], return_inverse=True)[1][by_name]
    gains = information_gain(table.count(table.singles()), table.class_counts)
    relevance = np.maximum(gains, _synergy(table, gains))
    return np.sort(by_name[_pick_unlike(table, columns, relevance, size)])


def _synergy(table: ItemBits, gains: np.ndarray) -> np.ndarray:
    """The most that each item gains in a pair over both parts, where chance cannot explain it."""
    if table.n_rows > _PAIR_ROWS:
        table = table.take(np.random.default_rng(0).choice(table.n_rows, _PAIR_ROWS, replace=False))
    tried = np.argsort(-gains, kind="stable")[:_PAIR_ITEMS]
    own = information_gain(table.count(table.singles()[tried]), table.class_counts)
    # 2 ln 2 × rows × gain is χ² with one degree of freedom for each class but one; allow for every pair.
    degrees, surprise = len(table.class_counts) - 1, 2 * math.log(len(tried))
    by_chance = (degrees + 2 * math.sqrt(degrees * surprise) + 2 * surprise) / (math.log(4) * table.total)
    best, tally = np.zeros(len(tried)), table.empty_counts(1)[0]
    xlogx = table.logs
    _best_pairs(
        table.bits[tried], table.starts, table.bit_weights, table.class_counts, xlogx, own, tally, best
    )
    synergy = np.zeros(len(gains))
    synergy[tried] = np.where(best > by_chance, best, 0)
    return synergy


@lean_kernel
def _best_pairs(
    bits: np.ndarray,
    starts: np.ndarray,
    bit_weights: np.ndarray | None,
    class_counts: np.ndarray,
    xlogx: np.ndarray | None,
    own: np.ndarray,
    tally: np.ndarray,
    best: np.ndarray,
) -> None:
    for a in range(len(bits)):
        for b in range(a):
            for label in range(len(tally)):
                tally[label] = weigh_common(bits[a], bits[b], starts[label], starts[label + 1], bit_weights)
            extra = gain_of(tally, class_counts, xlogx) - own[a] - own[b]
            best[a], best[b] = max(best[a], extra), max(best[b], extra)


def _pick_unlike(table: ItemBits, columns: np.ndarray, relevance: np.ndarray, size: int) -> list[int]:
    """A marginal only falls, so just the leader's is brought up to date. A text has thousands of items."""
    bits, marginal, picks = table.bits, relevance.copy(), list[int]()
    picked_in: dict[int, list[int]] = {}
    compared = np.zeros(len(bits), int)
    while len(picks) < size:
        leader = int(marginal.argmax())
        alike = picked_in.setdefault(columns[leader], [])
        if new := alike[compared[leader] :]:
            common, either = table.size_of(bits[new] & bits[leader]), table.size_of(bits[new] | bits[leader])
            jaccard = common / np.where(either, either, 1)
            redundancy = (jaccard * np.minimum(relevance[new], relevance[leader])).max()
            marginal[leader] = min(marginal[leader], relevance[leader] - redundancy)
            compared[leader] = len(alike)
        else:
            picks.append(leader)
            alike.append(leader)
            marginal[leader] = -1.0
    return picks
