"""Sharing a pattern's weight among its items."""

import numpy as np

from fpc_core.patterns.bitsets import NO_ITEM, ItemBits
from fpc_core.runtime.cancel import checkpoint
from fpc_core.runtime.kernel import for_kernel, kernel

_BLOCK = 512  # Rows, few enough to stay in the processor's cache.


def add_pattern_shares(
    shares: np.ndarray,
    table: ItemBits,
    itemsets: np.ndarray,
    places: np.ndarray,
    weights: np.ndarray,
    if_matched: np.ndarray,
    if_absent: np.ndarray,
) -> None:
    """Add to `shares`, which is laid out as features by classes by rows. `places` gives each item's feature.

    Where a row matches a pattern, each of its items gets its own `if_matched` times the weights. Where it
    does not, the items that fail have the pattern's `if_absent` times the weights between them.
    """
    used, slots = np.unique(itemsets, return_inverse=True)
    slots = np.where(itemsets == NO_ITEM, NO_ITEM, slots.reshape(itemsets.shape))
    if not (itemsets != NO_ITEM).any():
        return
    passed, features = table.unpack(table.bits[used]), for_kernel(places[used], np.int64)
    amounts = [for_kernel(values, float) for values in (weights, if_matched, if_absent)]
    for first in range(0, table.n_rows, _BLOCK):
        checkpoint()
        block = slice(first, first + _BLOCK)
        totals = np.ascontiguousarray(shares[:, :, block])
        _add(totals, for_kernel(passed[:, block], np.uint8), for_kernel(slots, np.int64), features, *amounts)
        shares[:, :, block] = totals


@kernel
def _add(
    totals: np.ndarray,
    passed: np.ndarray,
    itemsets: np.ndarray,
    features: np.ndarray,
    weights: np.ndarray,
    if_matched: np.ndarray,
    if_absent: np.ndarray,
) -> None:
    n_rows = passed.shape[1]
    failures, blame, part = np.empty(n_rows), np.empty(n_rows), np.empty(n_rows)
    for pattern, itemset in enumerate(itemsets):
        failures[:] = 0
        for item in itemset:
            if item != NO_ITEM:
                passes = passed[item]
                for row in range(n_rows):
                    failures[row] += 1.0 - passes[row]
        for row in range(n_rows):
            blame[row] = if_absent[pattern] / max(failures[row], 1.0)
        for slot, item in enumerate(itemset):
            if item == NO_ITEM:
                continue
            passes, credit = passed[item], if_matched[pattern, slot]
            for row in range(n_rows):
                part[row] = credit * (failures[row] == 0) + blame[row] * (1.0 - passes[row])
            for label, weight in enumerate(weights[pattern]):
                if weight != 0:
                    total = totals[features[item], label]
                    for row in range(n_rows):
                        total[row] += weight * part[row]
