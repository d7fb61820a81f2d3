"""Drive the search kernel, within a budget of patterns and of work."""

from contextlib import ExitStack

import numpy as np

from fpc_core.patterns.bitsets import ItemBits
from fpc_core.patterns.collector import Collector, Found
from fpc_core.patterns.kernels.search import FINISHED, NOT_STARTED, Problem, Stack, search_step
from fpc_core.patterns.pattern_set import Patterns
from fpc_core.patterns.threshold import Threshold
from fpc_core.runtime.cancel import checkpoint
from fpc_core.runtime.memory import WORKING_MEMORY

KINDS = ("all", "closed", "minimal")

# Work is counted in words of bitset read, not in seconds, so that every run stops at the same place.
MAX_WORK = 20_000_000_000
_STEP_WORK = 20_000_000
_TRY_OVERHEAD = 40
_WEIGHING_COST = 4
_SMALL_BYTES = 2**23  # A search that holds less never waits for memory.
# Every subset of a frequent or minimal pattern is one too, so no budget reaches this length.
_LONGEST_OPEN = 40


def search(
    source: Patterns, threshold: Threshold, kind: str, max_length: int | None, keep: int, items: np.ndarray
) -> Found:
    """The frequent patterns over `items`, or the `keep` of highest gain if there are more.

    A closed pattern also has every other item that all its rows pass.
    """
    table = source.table
    n_classes, n_words = len(table.class_counts), table.bits.shape[1]
    alone = table.count(table.singles())
    is_frequent = threshold.reached(alone)
    closers = np.setdiff1d(np.flatnonzero(is_frequent), items) if kind == "closed" else np.empty(0, np.int64)
    frequent = int(np.count_nonzero(is_frequent[items])) + len(closers)
    possible = frequent if kind == "closed" else min(frequent, _LONGEST_OPEN)
    longest = max(1, min(max_length or possible, possible))
    problem = Problem(
        table.bits,
        table.starts,
        table.class_counts,
        threshold.class_needs,
        threshold.table_need,
        table.logs,
        KINDS.index(kind),
        int(longest),
        closers,
    )
    # Rare items first: their branches die soonest, which shortens every list of candidates.
    stack = _root(table, items[np.lexsort((source.places[items], alone[items].sum(axis=1)))], kind, longest)
    capacity = max(2**17 // (longest + n_classes), 64) + (0 if kind == "closed" else len(table.bits))
    itemsets, counts = np.empty((capacity, longest), np.int32), table.empty_counts(capacity)
    best = Collector(table.class_counts, source.places, keep)
    try_cost = n_words * (1 if table.weights is None else _WEIGHING_COST) + _TRY_OVERHEAD + 4 * n_classes
    depth, work, has_room = NOT_STARTED, 0, False
    with ExitStack() as held:
        while depth != FINISHED and work < MAX_WORK:
            # It ends with its last branch or with its budget of work, whichever is nearer.
            checkpoint(max((stack.next_child[0] - 1) / max(stack.n_children[0], 1), work / MAX_WORK))
            if best.bytes > _SMALL_BYTES and not has_room:
                held.enter_context(WORKING_MEMORY.reserve(best.most_bytes(longest)))
                has_room = True
            max_tries = _STEP_WORK // try_cost + 1
            depth, found, tries = search_step(
                problem,
                table.bit_weights,
                stack,
                depth,
                best.floor,
                best.floor_length,
                max_tries,
                itemsets,
                counts,
            )
            work += tries * try_cost + 200 * found
            best.add(itemsets[:found], counts[:found])
        return best.result(stopped=depth != FINISHED)


def _root(table: ItemBits, items: np.ndarray, kind: str, longest: int) -> Stack:
    depths, n_words = (
        min(longest, table.n_rows + 1) + 1 if kind == "closed" else longest + 1,
        table.bits.shape[1],
    )
    stack = Stack(
        rows=np.zeros((depths, n_words), np.uint64),
        size=np.zeros(depths, np.int64),
        length=np.zeros(depths, np.int64),
        children=np.zeros((depths, len(items)), np.int32),
        n_children=np.zeros(depths, np.int64),
        next_child=np.zeros(depths, np.int64),
        path=np.zeros(len(table.bits) + 1, np.int32),
        held_out=np.zeros((depths, depths, n_words) if kind == "minimal" else (0, 0, 0), np.uint64),
    )
    stack.rows[0], stack.size[0] = table.all_rows, table.n_rows
    stack.children[0], stack.n_children[0] = items, len(items)
    return stack
