"""CPAR's rules (Yin and Han, 2003): grown an item at a time by FOIL gain, on rows that fade once covered."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from fpc_core.patterns.bitsets import ItemBits, pad_itemsets
from fpc_core.runtime.cancel import checkpoint

_LEAST_GAIN, _AS_GOOD, _DECAY, _WEIGHT_LEFT = 0.7, 0.99, 2 / 3, 0.05


def foil_rules(table: ItemBits, max_length: int | None) -> tuple[np.ndarray, np.ndarray]:
    """The itemsets, and the class of each."""
    labels = np.flatnonzero(table.class_counts).tolist()
    found = [(items, label) for label in labels for items in dict.fromkeys(_grown(table, label, max_length))]
    return pad_itemsets([items for items, _ in found]), np.array([label for _, label in found], np.int64)


def _grown(table: ItemBits, label: int, max_length: int | None) -> Iterator[frozenset[int]]:
    is_own = table.labels == label
    weights = np.ones(table.n_rows) if table.weights is None else table.weights.copy()
    enough, drafts, seen = _WEIGHT_LEFT * weights[is_own].sum(), list[frozenset[int]](), set[frozenset[int]]()
    while weights[is_own].sum() > enough:
        checkpoint()
        if not drafts:
            drafts, seen = [frozenset()], set()
        items = drafts.pop()
        rows = table.cover(pad_itemsets([items]))[0]
        if len(items) != max_length and (best := _best_items(table, label, weights, rows)):
            longer = [own for item in reversed(best) if (own := items | {item}) not in seen]
            drafts += longer
            seen.update(longer)
        elif not items:
            return
        else:
            yield items
            weights[is_own & table.unpack(rows)] *= _DECAY


def _best_items(table: ItemBits, label: int, weights: np.ndarray, rows: np.ndarray) -> list[int]:
    """The item of highest FOIL gain among these rows, then those that come near it with other rows."""
    faded = replace(table, weights=weights, class_counts=table.class_counts.astype(float))
    before, after = faded.count(pad_itemsets([()]), rows)[0], faded.count(table.singles(), rows)
    with np.errstate(divide="ignore", invalid="ignore"):
        purity = np.log(after[:, label] / after.sum(axis=1)) - np.log(before[label] / before.sum())
        gains = np.nan_to_num(after[:, label] * purity).round(9)
    near = np.flatnonzero(gains >= max(_LEAST_GAIN, _AS_GOOD * gains.max(initial=0)))
    by_rows = dict[bytes, int]()
    for item in near[np.argsort(-gains[near], kind="stable")].tolist():
        by_rows.setdefault((table.bits[item] & rows).tobytes(), item)
    return list(by_rows.values())
