"""Sets of rows as packed bits."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from fpc_core.items.gain import count_type, xlogx_table
from fpc_core.patterns.kernels.intrinsics import lowest_bit, popcount
from fpc_core.runtime.kernel import for_kernel, inlined, kernel, lean_kernel
from fpc_core.runtime.lazy import cached_property

NO_ITEM = -1


@dataclass(frozen=True, eq=False)
class ItemBits:
    """The rows that pass each item.

    Rows are grouped by class and each class starts on a new word (`starts`), so a count by class is
    a popcount over a run of words. Row `i` of the table is bit `positions[i]`.

    With `weights`, every count is a sum of weights: an integer if they are all whole, else a float.
    """

    bits: np.ndarray
    labels: np.ndarray
    class_counts: np.ndarray
    starts: np.ndarray
    positions: np.ndarray
    weights: np.ndarray | None = None

    @classmethod
    def pack(
        cls,
        masks: Iterable[np.ndarray],
        labels: np.ndarray,
        n_classes: int = 1,
        weights: np.ndarray | None = None,
    ) -> Self:
        """Pack boolean blocks of items by rows."""
        class_counts = np.bincount(labels, minlength=n_classes)
        starts = np.concatenate([[0], np.cumsum((class_counts + 63) // 64)])
        order = np.argsort(labels.astype(np.min_scalar_type(n_classes)), kind="stable")
        padding = 64 * starts[:-1] - (np.cumsum(class_counts) - class_counts)
        positions = np.empty(len(labels), np.int64)
        positions[order] = np.arange(len(labels)) + np.repeat(padding, class_counts)
        row_at = np.zeros(64 * starts[-1], np.int64)
        row_at[positions] = np.arange(len(labels))
        is_row = np.zeros(len(row_at), bool)
        is_row[positions] = True
        blocks = [
            _pack(block if len(class_counts) == 1 else np.take(block, row_at, axis=1) & is_row)
            for block in masks
        ]
        bits = np.concatenate([np.empty((0, starts[-1]), np.uint64), *blocks])
        if weights is not None:
            weights = np.asarray(weights, float)
            class_counts = np.bincount(labels, weights, n_classes)
            if not (weights % 1).any() and class_counts.sum() < 2**31 - 1:
                class_counts = class_counts.astype(np.int64)
        return cls(bits, labels, class_counts, starts, positions, weights)

    def take(
        self, rows: np.ndarray, labels: np.ndarray | None = None, weights: np.ndarray | None = None
    ) -> Self:
        """The same items on some rows, under their own labels and weights or others."""
        if weights is None and self.weights is not None:
            weights = self.weights[rows]
        layout = self.pack(
            [], self.labels[rows] if labels is None else labels, len(self.class_counts), weights
        )
        bits = np.zeros((len(self.bits), layout.starts[-1]), np.uint64)
        _move_bits(self.bits, self.positions[rows], layout.positions, bits)
        return replace(layout, bits=bits)

    @property
    def n_rows(self) -> int:
        return len(self.labels)

    @property
    def total(self) -> Any:
        """The rows that the table stands for: the sum of the weights."""
        return self.class_counts.sum().item()

    @cached_property
    def all_rows(self) -> np.ndarray:
        """A row of no weight is left out, and so matches no pattern."""
        return self.pack_rows(np.ones(self.n_rows, bool) if self.weights is None else self.weights > 0)

    @cached_property
    def bit_weights(self) -> np.ndarray | None:
        return None if self.weights is None else self.spread(self.weights)

    @property
    def logs(self) -> np.ndarray | None:
        """What kernels pass to `gain_of`."""
        return xlogx_table(self.n_rows) if self.weights is None else None

    def pack_rows(self, mask: np.ndarray) -> np.ndarray:
        return np.packbits(self.spread(mask), bitorder="little").view(np.uint64)

    def spread(self, values: np.ndarray) -> np.ndarray:
        """Values by row (the last axis), laid out by bit, with zeros in the padding."""
        laid_out = np.zeros((*values.shape[:-1], 64 * self.starts[-1]), values.dtype)
        laid_out[..., self.positions] = values
        return laid_out

    def unpack(self, bitsets: np.ndarray) -> np.ndarray:
        """Booleans in the table's row order."""
        flags = np.unpackbits(bitsets.view(np.uint8), axis=-1, bitorder="little").view(bool)
        return flags.take(self.positions, axis=-1)  # Unlike an index, this keeps each bitset's rows together.

    def cover(self, itemsets: np.ndarray) -> np.ndarray:
        """The bitset of each pattern."""
        covers = np.empty((len(itemsets), len(self.all_rows)), np.uint64)
        _cover(self.bits, self.all_rows, for_kernel(itemsets, np.int32), covers)
        return covers

    def count(self, itemsets: np.ndarray, within: np.ndarray | None = None) -> np.ndarray:
        """Matched rows, as patterns by classes."""
        rows = self.all_rows if within is None else within
        itemsets, counts = for_kernel(itemsets, np.int32), self.empty_counts(len(itemsets))
        _count(self.bits, rows, self.starts, self.bit_weights, itemsets, np.empty_like(rows), counts)
        return counts

    def empty_counts(self, n_patterns: int) -> np.ndarray:
        return np.empty((n_patterns, len(self.class_counts)), count_type(self.class_counts))

    def size_of(self, bitsets: np.ndarray) -> np.ndarray:
        """The rows in each bitset."""
        if self.weights is None:
            return np.bitwise_count(bitsets).sum(axis=-1, dtype=np.int64)
        flat = for_kernel(bitsets.reshape(-1, bitsets.shape[-1]), np.uint64)
        counts = replace(self, bits=flat).count(np.arange(len(flat))[:, None])
        return counts.sum(axis=1).reshape(bitsets.shape[:-1])

    def singles(self) -> np.ndarray:
        return np.arange(len(self.bits), dtype=np.int32)[:, None]


def pad_itemsets(itemsets: Sequence[Iterable[int]]) -> np.ndarray:
    """Patterns as the rows of one array: item ids ascending, then NO_ITEM."""
    rows = [sorted(itemset) for itemset in itemsets]
    width = max([1, *map(len, rows)])
    return np.array([row + [NO_ITEM] * (width - len(row)) for row in rows], np.int32).reshape(-1, width)


def stack_itemsets(parts: Sequence[np.ndarray]) -> np.ndarray:
    stacked = np.empty((sum(map(len, parts)), max(part.shape[1] for part in parts)), np.int32)
    at = 0
    for part in parts:
        stacked[at : at + len(part), : part.shape[1]] = part
        stacked[at : at + len(part), part.shape[1] :] = NO_ITEM
        at += len(part)
    return stacked


@inlined
def count_common(first: np.ndarray, second: np.ndarray, start: int, stop: int) -> int:
    total = 0
    # Unsigned indices spare the test for negative ones, which would keep the loop from being vectorised.
    for word in range(np.uint64(start), np.uint64(stop)):
        total += popcount(first[word] & second[word])
    return total


@inlined
def weigh_common(
    first: np.ndarray, second: np.ndarray, start: int, stop: int, bit_weights: np.ndarray | None
) -> Any:
    """`count_common`, by weight. Numba compiles a call with None apart, so that it costs nothing."""
    if bit_weights is None:
        return count_common(first, second, start, stop)
    total = 0.0
    for word in range(start, stop):
        rest = first[word] & second[word]
        while rest:
            total += bit_weights[np.uint64(64 * word + lowest_bit(rest))]
            rest &= rest - np.uint64(1)
    return total


@inlined
def cover_into(out: np.ndarray, bits: np.ndarray, within: np.ndarray, itemset: np.ndarray) -> None:
    for word in range(len(out)):
        out[word] = within[word]
    for item in itemset:
        if item != NO_ITEM:
            row = bits[item]
            for word in range(len(out)):
                out[word] &= row[word]


def _pack(masks: np.ndarray) -> np.ndarray:
    packed = np.packbits(np.ascontiguousarray(masks, bool), axis=1, bitorder="little")
    bits = np.zeros((len(masks), (masks.shape[1] + 63) // 64), np.uint64)
    bits.view(np.uint8)[:, : packed.shape[1]] = packed
    return bits


@lean_kernel
def _move_bits(bits: np.ndarray, sources: np.ndarray, targets: np.ndarray, moved: np.ndarray) -> None:
    six, low = np.uint64(6), np.uint64(63)
    for item in range(len(bits)):
        for at in range(len(sources)):
            source, target = np.uint64(sources[at]), np.uint64(targets[at])
            bit = (bits[item, source >> six] >> (source & low)) & np.uint64(1)
            moved[item, target >> six] |= bit << (target & low)


@lean_kernel
def _cover(bits: np.ndarray, all_rows: np.ndarray, itemsets: np.ndarray, covers: np.ndarray) -> None:
    for at in range(len(itemsets)):
        cover_into(covers[at], bits, all_rows, itemsets[at])


@lean_kernel
def _count(
    bits: np.ndarray,
    all_rows: np.ndarray,
    starts: np.ndarray,
    bit_weights: np.ndarray | None,
    itemsets: np.ndarray,
    cover: np.ndarray,
    counts: np.ndarray,
) -> None:
    for at in range(len(itemsets)):
        cover_into(cover, bits, all_rows, itemsets[at])
        for label in range(len(starts) - 1):
            counts[at, label] = weigh_common(cover, cover, starts[label], starts[label + 1], bit_weights)


@kernel
def overlaps(first: np.ndarray, second: np.ndarray, bit_weights: np.ndarray | None = None) -> np.ndarray:
    """The Jaccard index of each bitset in `first` with each in `second`."""
    n_words = first.shape[1]
    jaccard = np.zeros((len(first), len(second)))
    sizes = [weigh_common(row, row, 0, n_words, bit_weights) for row in second]
    for a in range(len(first)):
        size = weigh_common(first[a], first[a], 0, n_words, bit_weights)
        for b in range(len(second)):
            common = weigh_common(first[a], second[b], 0, n_words, bit_weights)
            jaccard[a, b] = common / (size + sizes[b] - common) if common else 0.0
    return jaccard


@kernel
def transpose(bitsets: np.ndarray) -> np.ndarray:
    """From a bitset of rows for each pattern to a bitset of patterns for each row."""
    n_sets, n_words = bitsets.shape
    flipped = np.zeros((64 * n_words, (n_sets + 63) // 64), np.uint64)
    block = np.empty(64, np.uint64)
    for group in range(flipped.shape[1]):
        for word in range(n_words):
            for at in range(64):
                block[at] = bitsets[64 * group + at, word] if 64 * group + at < n_sets else np.uint64(0)
            # Swap the off-diagonal quarters of ever smaller squares.
            width, mask = 32, np.uint64(0xFFFFFFFF)
            while width:
                for corner in range(0, 64, 2 * width):
                    for at in range(corner, corner + width):
                        swap = ((block[at] >> np.uint64(width)) ^ block[at + width]) & mask
                        block[at] ^= swap << np.uint64(width)
                        block[at + width] ^= swap
                width //= 2
                mask ^= mask << np.uint64(width)
            for at in range(64):
                flipped[64 * word + at, group] = block[at]
    return flipped


@lean_kernel
def add_weights(totals: np.ndarray, covers: np.ndarray, weights: np.ndarray) -> None:
    """Add each pattern's row of `weights` to the totals of the bits that it covers."""
    for word in range(covers.shape[1]):
        for pattern in range(len(covers)):
            rest = covers[pattern, word]
            while rest:
                bit = 64 * word + lowest_bit(rest)
                for column in range(weights.shape[1]):
                    totals[bit, column] += weights[pattern, column]
                rest &= rest - np.uint64(1)


@kernel
def first_covering(bits: np.ndarray, all_rows: np.ndarray, itemsets: np.ndarray) -> np.ndarray:
    """For each bit, the first pattern that covers it, or the number of patterns."""
    first = np.full(64 * len(all_rows), len(itemsets))
    remaining, rows = all_rows.copy(), all_rows.copy()
    for pattern in range(len(itemsets)):
        cover_into(rows, bits, remaining, itemsets[pattern])
        for word in range(len(rows)):
            rest = rows[word]
            remaining[word] ^= rest
            while rest:
                first[64 * word + lowest_bit(rest)] = pattern
                rest &= rest - np.uint64(1)
    return first
