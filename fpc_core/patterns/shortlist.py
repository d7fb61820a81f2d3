"""Choose the items that longer patterns are built from, when there are too many to combine them all."""

import numpy as np

from fpc_core.items.gain import information_gain
from fpc_core.patterns.bitsets import weigh_common
from fpc_core.patterns.pattern_set import Patterns
from fpc_core.runtime.kernel import lean_kernel


def shortlist(source: Patterns, size: int) -> np.ndarray:
    """The `size` most informative items, passing over near-copies from the same column.

    An item that says nothing alone, as in XOR, counts by what it adds to a partner.
    """
    table = source.table
    if len(table.bits) <= size:
        return np.arange(len(table.bits))
    by_name = np.argsort(source.places)
    columns = np.unique([item.feature for item in source.items], return_inverse=True)[1]
    gains = information_gain(table.count(table.singles()), table.class_counts)
    relevance = np.maximum(gains, source.synergy)
    bits, relevance, picks = table.bits[by_name], relevance[by_name], np.empty(size, np.int64)
    compared = np.zeros(len(bits), np.int64)
    _pick_unlike(bits, table.bit_weights, columns[by_name], relevance, relevance.copy(), compared, picks)
    return np.sort(by_name[picks])


@lean_kernel
def _pick_unlike(
    bits: np.ndarray,
    bit_weights: np.ndarray | None,
    columns: np.ndarray,
    relevance: np.ndarray,
    marginal: np.ndarray,
    compared: np.ndarray,
    picks: np.ndarray,
) -> None:
    """A marginal only falls, so just the leader's is brought up to date. A text has thousands of items."""
    n_words, n_picks = bits.shape[1], 0
    while n_picks < len(picks):
        leader = 0
        for item in range(len(bits)):
            if marginal[item] > marginal[leader]:
                leader = item
        rows, before = bits[leader], marginal[leader]
        size = weigh_common(rows, rows, 0, n_words, bit_weights)
        for pick in picks[compared[leader] : n_picks]:
            if columns[pick] == columns[leader] and size:
                common = weigh_common(rows, bits[pick], 0, n_words, bit_weights)
                either = size + weigh_common(bits[pick], bits[pick], 0, n_words, bit_weights) - common
                redundancy = common / either * min(relevance[pick], relevance[leader])
                marginal[leader] = min(marginal[leader], relevance[leader] - redundancy)
        compared[leader] = n_picks
        if marginal[leader] == before:
            picks[n_picks], marginal[leader] = leader, -1.0
            n_picks += 1
