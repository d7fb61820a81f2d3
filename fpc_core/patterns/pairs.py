"""Find the items that say more in a pair than apart, as those of an XOR do.

A pair's synergy is the gain of its four cells less the gain of each item alone. Every pair is tried on a
sample of the rows, and each item's best is counted again on them all.
"""

import math
from dataclasses import replace

import numpy as np
from scipy.special import entr

from fpc_core.items.gain import as_counts, gain_by_chance, information_gain, xlogx
from fpc_core.patterns.bitsets import ItemBits, count_common
from fpc_core.runtime.cancel import checkpoint
from fpc_core.runtime.kernel import lean_kernel

_SAMPLE_ROWS = 2048
_FEWEST_ROWS = 8  # On each side of an item. Fewer cannot beat chance.
# In words of bitset read: with two classes, every pair of about 7,000 items and their complements.
_MAX_WORK = 1_100_000_000
_STEP_WORK = 30_000_000


def synergy(table: ItemBits) -> np.ndarray:
    """The most, in bits, that each item gains with a partner; 0 where chance explains it."""
    sample, best = replace(table, weights=None).take(_sample_rows(table)), np.zeros(len(table.bits))
    splits, tried = _distinct_splits(sample)
    if len(tried) < 2:
        return best
    partners = _best_partners(replace(sample, bits=sample.bits[tried]))
    gains = _pair_synergy(table, tried, tried[partners])
    n_rows = max(table.total, np.bitwise_count(table.all_rows).sum())  # Weights may be shares of a whole.
    gains[gains <= gain_by_chance(len(table.class_counts), n_rows, len(tried) ** 2)] = 0
    np.maximum.at(gains, partners, gains.copy())
    best[splits[tried]] = gains
    return best[splits]


def _sample_rows(table: ItemBits) -> np.ndarray:
    """As many of each class, where it has them, drawn by weight: the same as from repeated rows."""
    weights = np.ones(table.n_rows) if table.weights is None else as_counts(table.weights)
    rng, sample = np.random.default_rng(0), []
    for label in np.flatnonzero(table.class_counts):
        rows = np.flatnonzero(table.labels == label)
        ends = weights[rows].cumsum()
        size = min(math.ceil(ends[-1]), max(64, _SAMPLE_ROWS // len(table.class_counts)))
        sample.append(rows[np.searchsorted(ends, (np.arange(size) + rng.random(size)) * ends[-1] / size)])
    return np.concatenate(sample)


def _distinct_splits(sample: ItemBits) -> tuple[np.ndarray, np.ndarray]:
    """For each item, the first that parts the rows alike, as its complement does; and those worth trying."""
    sides = np.where(sample.bits[:, :1] & np.uint64(1), sample.bits ^ sample.all_rows, sample.bits)
    first: dict[bytes, int] = {}
    splits = np.array([first.setdefault(side.tobytes(), item) for item, side in enumerate(sides)], np.int64)
    items = np.fromiter(first.values(), np.int64)
    sizes = sample.size_of(sides[items])
    smaller = np.minimum(sizes, sample.n_rows - sizes)
    room = min(math.isqrt(2 * _MAX_WORK // _pair_cost(sample)), np.count_nonzero(smaller >= _FEWEST_ROWS))
    return splits, items[np.argsort(-smaller, kind="stable")[:room]]


def _pair_cost(sample: ItemBits) -> int:
    return sample.bits.shape[1] + 6 * len(sample.class_counts)


def _best_partners(sample: ItemBits) -> np.ndarray:
    counts, logs, size = sample.count(sample.singles()), sample.logs, len(sample.bits)
    alone = information_gain(counts, sample.class_counts) * sample.n_rows
    best, partners = np.full(size, -np.inf), np.arange(size)
    step = max(1, _STEP_WORK // (size * _pair_cost(sample)))
    for first in range(0, size, step):
        checkpoint()
        stop = min(first + step, size)
        _try_pairs(
            sample.bits, sample.starts, sample.class_counts, counts, alone, logs, first, stop, best, partners
        )
    return partners


@lean_kernel
def _try_pairs(
    bits: np.ndarray,
    starts: np.ndarray,
    class_counts: np.ndarray,
    counts: np.ndarray,
    alone: np.ndarray,
    logs: np.ndarray,
    first: int,
    stop: int,
    best: np.ndarray,
    partners: np.ndarray,
) -> None:
    """Pair the items from `first` to `stop` with all before them. A score is rows × synergy + a constant."""
    for a in range(first, stop):
        for b in range(a):
            score, n_both, n_a, n_b, n_neither = -alone[a] - alone[b], 0, 0, 0, 0
            for label in range(len(class_counts)):
                both = count_common(bits[a], bits[b], starts[label], starts[label + 1])
                only_a, only_b = counts[a, label] - both, counts[b, label] - both
                neither = class_counts[label] - both - only_a - only_b
                score += xlogx(both, logs) + xlogx(only_a, logs) + xlogx(only_b, logs) + xlogx(neither, logs)
                n_both, n_a, n_b, n_neither = n_both + both, n_a + only_a, n_b + only_b, n_neither + neither
            score -= xlogx(n_both, logs) + xlogx(n_a, logs) + xlogx(n_b, logs) + xlogx(n_neither, logs)
            # With an empty cell, as for two cuts of one column, the items alone can say it all.
            if score > min(best[a], best[b]) and min(n_both, n_a, n_b, n_neither) > 0:
                if score > best[a]:
                    best[a], partners[a] = score, b
                if score > best[b]:
                    best[b], partners[b] = score, a


def _pair_synergy(table: ItemBits, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    sizes, both = table.class_counts, table.count(np.column_stack([first, second]))
    a, b = table.count(first[:, None]), table.count(second[:, None])
    cells = np.maximum([both, a - both, b - both, sizes - a - b + both], 0) / table.total
    joint = (
        entr(sizes / table.total).sum() + entr(cells.sum(axis=2)).sum(axis=0) - entr(cells).sum(axis=(0, 2))
    )
    return (joint / math.log(2) - information_gain(a, sizes) - information_gain(b, sizes)).round(10)
