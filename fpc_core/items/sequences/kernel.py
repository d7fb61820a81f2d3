"""The depth-first search for frequent runs or orders, in steps short enough to cancel between.

As in PrefixSpan, a node is a motif with the places where its matches end, and its children are counted in one
pass over what follows those. An order needs only each row's first match; a run needs them all.
"""

from typing import NamedTuple

import numpy as np

from fpc_core.items.gain import best_gain_within, gain_of
from fpc_core.runtime.kernel import lean_kernel

DEPTH, KEY, FIRST, STOP, WILDCARDS = range(5)  # The columns of `Stack.waiting`.


class Problem(NamedTuple):
    events: np.ndarray
    steps: np.ndarray
    starts: np.ndarray
    rows: np.ndarray
    labels: np.ndarray
    weights: np.ndarray
    class_counts: np.ndarray
    n_events: int  # A key is an event, plus this many times its distance from the one before in a run.
    is_order: bool
    max_length: int
    max_wildcards: int


class Stack(NamedTuple):
    waiting: np.ndarray  # A row for each node not yet visited. Its matches end at `ends[DEPTH, FIRST:STOP]`.
    ends: np.ndarray
    path: np.ndarray
    tallies: np.ndarray  # This and the rest are by key, for the node being visited.
    last_row: np.ndarray
    n_ends: np.ndarray
    next_end: np.ndarray
    met: np.ndarray


@lean_kernel
def search_step(
    problem: Problem,
    stack: Stack,
    n_waiting: int,
    needs: np.ndarray,
    floor: float,
    max_work: int,
    motifs: np.ndarray,
    counts: np.ndarray,
) -> tuple[int, int, int]:
    """Write motifs with `needs` rows of a class and gain `floor`; return nodes left, motifs and work."""
    events, steps, starts, rows, labels, weights, class_counts, n_events, is_order, max_length, _ = problem
    waiting, ends, path, tallies, last_row, n_ends, next_end, met = stack
    found, work = 0, 0
    while n_waiting and found + len(met) <= len(counts) and work < max_work:
        n_waiting -= 1
        depth, first, stop = waiting[n_waiting, DEPTH], waiting[n_waiting, FIRST], waiting[n_waiting, STOP]
        wildcards, n_met, n_before = waiting[n_waiting, WILDCARDS], 0, n_waiting
        if depth:
            path[depth - 1] = waiting[n_waiting, KEY]
        is_run = depth > 0 and not is_order
        furthest = 2 if wildcards < problem.max_wildcards else 1
        # The first pass counts the children, and the second lists the matches of those worth a visit.
        for sweep in range(2):
            for match in range(first, stop):
                end = ends[depth, match] if depth else -1
                row, step = (rows[end], steps[end]) if depth else (np.int32(match), np.int32(-1))
                begin, row_stop, mark = end + 1 if depth else starts[row], starts[row + 1], 2 * row + sweep
                work += furthest + 2 if is_run else row_stop - begin
                for at in range(np.uint64(begin), np.uint64(row_stop)):
                    distance = steps[at] - step
                    if is_run and distance > furthest:
                        break
                    key = np.uint64(events[at] + (n_events * distance if is_run else 0))
                    is_first = last_row[key] != mark
                    if is_order and not (is_first and distance):
                        continue
                    last_row[key] = mark
                    if sweep:
                        if next_end[key] >= 0:
                            ends[depth + 1, next_end[key]] = at
                            next_end[key] += 1
                        continue
                    if not n_ends[key]:
                        met[n_met] = key
                        n_met += 1
                    n_ends[key] += 1
                    if is_first:
                        tallies[key, labels[row]] += weights[row]
            if sweep:
                break
            used = 0
            for child in met[:n_met]:
                tally, is_frequent, next_end[child] = tallies[child], False, -1
                for label in range(len(needs)):
                    is_frequent |= tally[label] >= needs[label]
                if not is_frequent:
                    continue
                work += 40 * len(needs) * (floor > 0)
                if floor > 0 and best_gain_within(tally, class_counts, None) < floor:
                    continue
                if floor <= 0 or gain_of(tally, class_counts, None) >= floor:
                    for place in range(max_length):
                        motifs[found, place] = (
                            path[place] if place < depth else child if place == depth else -1
                        )
                    for label in range(len(needs)):
                        counts[found, label] = tally[label]
                    found += 1
                if depth + 1 < max_length:
                    node, next_end[child] = waiting[n_waiting], used
                    node[DEPTH], node[KEY], node[FIRST], node[STOP] = (
                        depth + 1,
                        child,
                        used,
                        used + n_ends[child],
                    )
                    node[WILDCARDS] = wildcards + (child >= 2 * n_events)
                    used += n_ends[child]
                    n_waiting += 1
            if n_waiting == n_before:
                break
        for child in met[:n_met]:
            n_ends[child], last_row[child] = 0, -1
            for label in range(len(needs)):
                tallies[child, label] = 0
    return n_waiting, found, work
