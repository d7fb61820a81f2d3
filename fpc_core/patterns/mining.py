"""Find the frequent patterns of a table of items."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from fpc_core.items.inputs import as_frame, encode_labels
from fpc_core.items.item import Item
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note
from fpc_core.patterns.bitsets import ItemBits, pad_itemsets, stack_itemsets
from fpc_core.patterns.measures import class_rates
from fpc_core.patterns.pattern_set import Patterns
from fpc_core.patterns.search import search
from fpc_core.patterns.textbook import textbook_search
from fpc_core.patterns.threshold import Threshold
from fpc_core.settings.checks import check_whole
from fpc_core.settings.learning import check_settings

_BOOLEAN = (pd.SparseDtype(bool), np.dtype(bool))


def mine_patterns(
    items: Any,
    y: Any = None,
    min_support: float = 0.1,
    *,
    per_class: bool = True,
    kind: str = "minimal",
    max_length: int | None = 4,
    max_patterns: int = 1_000_000,
    top_k: int | None = None,
    miner: str = "bitset",
    sample_weight: Any = None,
) -> Patterns:
    """Find the frequent patterns in a table of boolean items.

    Parameters
    ----------
    items : DataFrame or array of bool
        One column an item, as `ItemEncoder` gives.
    y : array-like, optional
        Class labels. Without them every gain is 0, and there is no confidence or lift.
    min_support : float or int
        A fraction, or a number of rows.
    per_class : bool
        Whether a pattern must reach `min_support` inside some class, or in the whole table.
    kind : {"minimal", "closed", "all"}
        Keep the patterns whose rows no shorter pattern has, those whose rows no longer one has, or all.
    max_length : int or None
        The most items in a pattern.
    max_patterns : int
        The budget. Past it the patterns of highest gain are kept, and the result is not `complete`.
    top_k : int, optional
        Return only this many, those of highest gain. The gain bound prunes the rest unseen.
    miner : {"bitset", "apriori", "fpgrowth"}
        The last two are mlxtend's: the same result, more slowly.
    sample_weight : array-like, optional
        How many rows each line stands for. Fractions and zeros are allowed.

    Examples
    --------
    >>> items = pd.DataFrame({"x": [0, 0, 1, 1], "y": [0, 1, 0, 1]})
    >>> found = mine_patterns(items, [0, 1, 1, 0], min_support=1).to_frame()
    >>> found[["pattern", "count", "information_gain"]].round(4)
       pattern  count  information_gain
    0  x and y      1            0.3113
    1        x      2            0.0000
    2        y      2            0.0000
    """
    return mine(
        _table_of(items, y, sample_weight),
        min_support,
        per_class=per_class,
        kind=kind,
        max_length=max_length,
        max_patterns=max_patterns,
        top_k=top_k,
        miner=miner,
    )


def no_patterns(table: ItemBits, items: tuple[Item, ...], classes: np.ndarray) -> Patterns:
    """A table ready to mine."""
    return Patterns(table, items, classes, pad_itemsets([]), table.empty_counts(0))


def mine(
    source: Patterns,
    min_support: float,
    *,
    per_class: bool,
    kind: str,
    max_length: int | None,
    max_patterns: int,
    top_k: int | None = None,
    miner: str = "bitset",
    among: np.ndarray | None = None,
    others_alone: bool = False,
) -> Patterns:
    """Mine the table of `source`. It combines the items `among`; the others may still stand alone."""
    check_settings(
        kind=kind, miner=miner, per_class=per_class, max_length=max_length, max_patterns=max_patterns
    )
    check_whole("top_k", top_k, or_none=True)
    table = source.table
    threshold = Threshold(min_support, per_class, table.class_counts)
    items = np.arange(len(table.bits)) if among is None else among
    keep = int(min(max_patterns, top_k or max_patterns))
    if miner == "bitset":
        found = search(source, threshold, kind, max_length, keep, items)
    else:
        found = textbook_search(source, threshold, kind, max_length, keep, items, miner)
    complete = not found.stopped and (not found.dropped or len(found.counts) == top_k)
    patterns = Patterns(table, source.items, source.classes, found.itemsets, found.counts, complete)
    notes = [] if complete else [Note("incomplete", _why_incomplete(patterns, found.stopped))]
    if others_alone:
        others = np.delete(np.arange(len(table.bits)), items)
        alone = search(source, threshold, kind, 1, len(others), others)
        patterns = replace(
            patterns,
            itemsets=stack_itemsets([found.itemsets, alone.itemsets]),
            counts=np.concatenate([found.counts, alone.counts]),
            complete=complete and not alone.stopped,
        )
        if complete and alone.stopped:
            notes.append(Note("incomplete", _why_incomplete(patterns, True)))
        lead = "Closed patterns grow from" if kind == "closed" else "Patterns of two or more items use"
        text = f"{lead} the {len(items)} most informative of the {len(table.bits):,} items."
        notes.append(Note("shortlist", text))
    if patterns.complete and not len(patterns):
        notes = [Note("no_patterns", why_nothing(table, threshold))]
    return replace(patterns, notes=tuple(notes))


def _why_incomplete(patterns: Patterns, is_stopped: bool) -> str:
    if is_stopped:
        return (
            f"Incomplete: the search was too large to finish. These are the best {len(patterns):,} patterns "
            "met before it stopped. Raise min support or lower the length limit."
        )
    return (
        f"Incomplete: the budget kept the {len(patterns):,} patterns of highest gain. "
        f"None of those left out has more than {patterns.gain.min():.4f} bits."
    )


def highest_support(table: ItemBits, per_class: bool) -> tuple[int, float]:
    """The rows and the support of the commonest item that tells any rows apart."""
    counts = table.count(table.singles())
    counts, sizes = counts[(table.all_rows & ~table.bits).any(axis=1)], table.class_counts
    if not per_class:
        counts, sizes = counts.sum(axis=1, keepdims=True), np.array([table.total])
    if not counts.any():
        return 0, 0.0
    item, group = np.unravel_index(np.argmax(class_rates(counts, sizes)), counts.shape)
    return int(counts[item, group]), float(counts[item, group] / sizes[group])


def why_nothing(table: ItemBits, threshold: Threshold) -> str:
    rows, support = highest_support(table, threshold.per_class)
    if not rows:
        return "No item tells any rows apart. If the columns are numeric, try equal-frequency cuts."
    if threshold.reached(table.count(table.singles())).any():
        return "No pattern of this kind is short enough. Raise the length limit, or keep all patterns."
    percent = np.floor(1000 * support + 1e-9) / 10
    return (
        f"No pattern is that frequent. The commonest item is in {rows:,} rows ({percent:g}%"
        f"{' of its class' if threshold.per_class else ''}). Lower min support to {percent:g}% or less."
    )


def checked_weights(sample_weight: Any, n_rows: int) -> np.ndarray | None:
    if sample_weight is None:
        return None
    weights = np.asarray(sample_weight)
    if weights.shape != (n_rows,) or weights.dtype.kind not in "biuf":
        raise FPCError(f"sample_weight must hold one number for each of the {n_rows:,} rows.")
    if not (weights >= 0).all() or not 0 < weights.sum() < np.inf:
        raise FPCError("sample_weight must be finite, never negative and not all zero.")
    return weights.astype(float)


def _table_of(items: Any, y: Any, sample_weight: Any) -> Patterns:
    frame = as_frame(items) if getattr(items, "shape", (0,))[1:] != (0,) else pd.DataFrame(items)
    for name, dtype in frame.dtypes.items():
        if dtype not in _BOOLEAN and not frame[name].isin((0, 1, True, False)).all():
            raise FPCError(f"Column {name!r} is not True/False or 1/0. Make items with ItemEncoder first.")
    one_class = np.array(["all"]), np.zeros(len(frame), np.int64)
    classes, labels = one_class if y is None else encode_labels(y, len(frame))
    table = ItemBits.pack(
        [frame.to_numpy(bool).T], labels, len(classes), checked_weights(sample_weight, len(frame))
    )
    return no_patterns(table, tuple(Item(name, "present") for name in frame.columns.tolist()), classes)
