"""Choose the items that longer patterns are built from, when there are too many to combine them all."""

from dataclasses import replace

import numpy as np

from fpc_core.patterns.bitsets import ItemBits
from fpc_core.patterns.measures import information_gain
from fpc_core.patterns.pattern_set import Patterns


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
    picks = _pick_unlike(replace(table, bits=table.bits[by_name]), columns[by_name], relevance[by_name], size)
    return np.sort(by_name[picks])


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
