"""The depth-first search for frequent patterns, in steps short enough to cancel between.

A node is a pattern with its rows and the items that may extend it. Extensions come from the
node's later siblings, so each pattern is met once.
"""

from typing import NamedTuple

import numpy as np

from fpc_core.items.gain import best_gain_within, gain_of
from fpc_core.patterns.bitsets import NO_ITEM, count_common, weigh_common
from fpc_core.runtime.kernel import inlined, lean_kernel

ALL, CLOSED, MINIMAL = range(3)
NOT_STARTED, FINISHED = -2, -1


class Problem(NamedTuple):
    bits: np.ndarray
    starts: np.ndarray
    class_counts: np.ndarray
    class_needs: np.ndarray  # Frequent means this many rows in some class,
    table_need: float  # or this many in all.
    logs: np.ndarray | None
    kind: int
    max_length: int
    closers: np.ndarray  # Items that are not searched, but join a closed pattern whose rows they all hold.


class Stack(NamedTuple):
    """One row for each depth of the path from the empty pattern to the current one."""

    rows: np.ndarray
    size: np.ndarray
    length: np.ndarray
    children: np.ndarray
    n_children: np.ndarray
    next_child: np.ndarray
    path: np.ndarray  # The current pattern's items.
    held_out: np.ndarray  # For minimal patterns: [depth, i] holds the rows that only path[i] excludes.


@lean_kernel
def search_step(
    problem: Problem,
    bit_weights: np.ndarray | None,
    stack: Stack,
    depth: int,
    floor: float,
    floor_length: int,
    max_tries: int,
    itemsets: np.ndarray,
    counts: np.ndarray,
) -> tuple[int, int, int]:
    """Write patterns that could beat gain `floor` at `floor_length`; return the depth, patterns and tries."""
    bits, starts, class_counts, class_needs, table_need, logs, kind, max_length, closers = problem
    path, found, tries = stack.path, 0, 0
    room = len(counts) - (2 if kind == CLOSED else len(bits) + 1)
    while depth != FINISHED and found <= room and tries < max_tries:
        if depth == NOT_STARTED:
            depth, candidates = 0, stack.children[0, : stack.n_children[0]]
        elif stack.next_child[depth] >= stack.n_children[depth]:
            depth -= 1
            continue
        else:
            stack.next_child[depth] += 1
            tries += 1
            if not _descend(bits, kind, stack, depth):
                continue
            candidates = stack.children[depth, stack.next_child[depth] : stack.n_children[depth]]
            depth += 1
        tries += len(candidates) + len(closers)
        # Count each extension of the node, write those to keep and list those to explore.
        rows, length, n_children = stack.rows[depth], stack.length[depth], 0
        for item in candidates:
            tally = counts[found]
            size = _count_if_frequent(starts, bit_weights, class_needs, table_need, rows, bits[item], tally)
            if size == 0:
                continue
            # Sums of weights are rounded, so they cannot tell whether the item holds every row.
            holds_all = size == stack.size[depth] if bit_weights is None else _is_subset(rows, bits[item])
            if holds_all and kind != ALL:
                if kind == MINIMAL:
                    continue
                if depth > 0:
                    path[length] = item
                    length += 1
                    continue
            if floor >= 0:
                reach = best_gain_within(tally, class_counts, logs)
                if reach < floor or (reach == floor and length >= floor_length):
                    continue
            if kind == MINIMAL and not _keeps_minimal(stack.held_out[depth], depth, bits[item]):
                continue
            stack.children[depth, n_children] = item
            n_children += 1
            if kind != CLOSED:
                path[length] = item
                found += _write(class_counts, logs, path, length + 1, floor, itemsets[found], tally)
        closed_length = length
        if kind == CLOSED and 0 < length <= max_length:
            for item in closers:
                if _is_subset(rows, bits[item]):
                    path[closed_length] = item
                    closed_length += 1
            if closed_length <= max_length:
                tally = counts[found]
                _count_if_frequent(starts, bit_weights, class_needs, table_need, rows, rows, tally)
                found += _write(class_counts, logs, path, closed_length, floor, itemsets[found], tally)
        can_grow = closed_length + (kind != CLOSED) < max_length
        stack.length[depth], stack.next_child[depth] = length, 0
        stack.n_children[depth] = n_children if can_grow else 0
    return depth, found, tries


@inlined
def _descend(bits: np.ndarray, kind: int, stack: Stack, depth: int) -> bool:
    """Set up the child just taken, unless it leads to nothing new."""
    if kind != CLOSED and stack.next_child[depth] == stack.n_children[depth]:
        return False
    item = stack.children[depth, stack.next_child[depth] - 1]
    parent, rows, passing = stack.rows[depth], stack.rows[depth + 1], bits[item]
    for word in range(len(rows)):
        rows[word] = parent[word] & passing[word]
    stack.size[depth + 1] = count_common(rows, rows, 0, len(rows))
    stack.path[stack.length[depth]] = item
    stack.length[depth + 1] = stack.length[depth] + 1
    if kind == MINIMAL:
        for at in range(depth):
            for word in range(len(rows)):
                stack.held_out[depth + 1, at, word] = stack.held_out[depth, at, word] & passing[word]
        for word in range(len(rows)):
            stack.held_out[depth + 1, depth, word] = parent[word] & ~passing[word]
    elif kind == CLOSED:
        # If an item already explored holds all these rows, their closure was met under it.
        for level in range(depth + 1):
            for earlier in range(stack.next_child[level] - 1):
                if _is_subset(rows, bits[stack.children[level, earlier]]):
                    return False
    return True


@inlined
def _count_if_frequent(
    starts: np.ndarray,
    bit_weights: np.ndarray | None,
    class_needs: np.ndarray,
    table_need: float,
    rows: np.ndarray,
    passing: np.ndarray,
    tally: np.ndarray,
) -> float:
    size, frequent = 0, False
    for label in range(len(tally)):
        count = weigh_common(rows, passing, starts[label], starts[label + 1], bit_weights)
        tally[label] = count
        size += count
        frequent |= count >= class_needs[label]
    return size if frequent or size >= table_need else 0


@inlined
def _write(
    class_counts: np.ndarray,
    logs: np.ndarray | None,
    path: np.ndarray,
    length: int,
    floor: float,
    itemset: np.ndarray,
    tally: np.ndarray,
) -> int:
    if floor > 0 and gain_of(tally, class_counts, logs) < floor:
        return 0
    for at in range(length):
        place = at
        while place and itemset[place - 1] > path[at]:
            itemset[place] = itemset[place - 1]
            place -= 1
        itemset[place] = path[at]
    for at in range(length, len(itemset)):
        itemset[at] = NO_ITEM
    return 1


@inlined
def _keeps_minimal(held_out: np.ndarray, length: int, passing: np.ndarray) -> bool:
    """Whether every item of the pattern still excludes a row of its own."""
    for at in range(length):
        word = 0
        while word < len(passing) and not held_out[at, word] & passing[word]:
            word += 1
        if word == len(passing):
            return False
    return True


@inlined
def _is_subset(rows: np.ndarray, passing: np.ndarray) -> bool:
    word = 0
    while word < len(rows) and not rows[word] & ~passing[word]:
        word += 1
    return word == len(rows)
