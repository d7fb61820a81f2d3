"""Mining by mlxtend's Apriori or FP-growth, brought to the same result as the bitset search."""

import numpy as np
import pandas as pd

from fpc_core.messages.errors import FPCError
from fpc_core.patterns.bitsets import NO_ITEM, ItemBits, pad_itemsets
from fpc_core.patterns.collector import Collector, Found
from fpc_core.patterns.pattern_set import Patterns
from fpc_core.patterns.search import search
from fpc_core.patterns.threshold import Threshold
from fpc_core.runtime.cancel import checkpoint

# mlxtend has no budget and cannot be interrupted, so a search is sized up before it is handed over.
MAX_TEXTBOOK_PATTERNS = 300_000


def textbook_search(
    source: Patterns,
    threshold: Threshold,
    kind: str,
    max_length: int | None,
    keep: int,
    items: np.ndarray,
    miner: str,
) -> Found:
    from mlxtend import frequent_patterns

    table, sized = source.table, search(source, threshold, "all", max_length, MAX_TEXTBOOK_PATTERNS, items)
    if sized.dropped or sized.stopped:
        raise FPCError(
            f"The {miner} miner would have to list more than {MAX_TEXTBOOK_PATTERNS:,} patterns. "
            "Raise min support, lower the length limit, or use the bitset miner."
        )
    if table.class_counts.dtype.kind == "f":
        raise FPCError(f"The {miner} miner cannot count fractional weights. Use the bitset miner.")
    repeats = 1 if table.weights is None else table.weights.astype(np.int64)
    masks, labels = table.unpack(table.bits[items]).T.repeat(repeats, axis=0), table.labels.repeat(repeats)
    parts = [(masks, threshold.table_need)]
    if threshold.per_class:
        parts = [(masks[labels == label], need) for label, need in enumerate(threshold.class_needs)]
    options = {"low_memory": True} if miner == "apriori" else {}
    frequent: set[frozenset[int]] = set()
    for rows, need in parts:
        checkpoint()
        if need <= len(rows) and len(items):
            # Half a row less, or mlxtend's rounding loses the patterns that sit exactly on the threshold.
            support = (need - 0.5) / len(rows)
            found = getattr(frequent_patterns, miner)(
                pd.DataFrame(rows), support, max_len=max_length, **options
            )
            frequent.update(found["itemsets"])
    itemsets = pad_itemsets(sorted(sorted(items[list(itemset)]) for itemset in frequent))
    if kind != "all":
        itemsets = _closures(table, itemsets, max_length) if kind == "closed" else _minimal(table, itemsets)
    best = Collector(table.class_counts, source.places, keep)
    best.add(itemsets, table.count(itemsets))
    return best.result(stopped=False)


def _closures(table: ItemBits, itemsets: np.ndarray, max_length: int | None) -> np.ndarray:
    """Each pattern with every item that all its rows pass; once each."""
    closed = set()
    for itemset in itemsets:
        checkpoint()
        closed.add(tuple(np.flatnonzero(~(table.cover(itemset[None]) & ~table.bits).any(axis=1)).tolist()))
    return pad_itemsets(sorted(itemset for itemset in closed if len(itemset) <= (max_length or len(itemset))))


def _minimal(table: ItemBits, itemsets: np.ndarray) -> np.ndarray:
    sizes = table.count(itemsets).sum(axis=1)
    without = [table.count(np.delete(itemsets, at, axis=1)).sum(axis=1) for at in range(itemsets.shape[1])]
    return itemsets[((itemsets.T == NO_ITEM) | (np.array(without) > sizes)).all(axis=0)]
