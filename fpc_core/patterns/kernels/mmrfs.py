"""The MMRFS loop. A pattern's marginal gain only falls, so its last known value is an upper limit.

Patterns wait in a flat array, and only the band of them above a falling floor is kept in a heap.
"""

from typing import NamedTuple

import numpy as np

from fpc_core.patterns.bitsets import NO_ITEM, cover_into, weigh_common
from fpc_core.patterns.kernels.intrinsics import lowest_bit, popcount
from fpc_core.patterns.kernels.lanes import at_least
from fpc_core.runtime.kernel import inlined, lean_kernel

GONE = -1.0  # The marginal gain of a pattern that is picked, discarded or no candidate.
CHUNK = 16  # Entries of the memo.
_BAND, _LAST_FLOOR = 0.85, 1e-6
_FEW_PATTERNS, _FEW_PICKS = 32, 8  # In a band, and among 64.
_ROUNDING = 1 - 1e-9


class Candidates(NamedTuple):
    bits: np.ndarray
    all_rows: np.ndarray
    starts: np.ndarray
    itemsets: np.ndarray
    counts: np.ndarray
    relevance: np.ndarray
    label: np.ndarray
    places: np.ndarray  # Of the items, for ties.


class Picks(NamedTuple):
    """What a comparison needs of the picks. The room for them is a multiple of 64."""

    patterns: np.ndarray
    marginal: np.ndarray
    relevance: np.ndarray
    sizes: np.ndarray
    turns: np.ndarray  # The memo's.
    counts: np.ndarray  # Classes by picks.
    item_overlaps: np.ndarray  # 1 + the rows that an item shares with a pick, once counted. Long tables only.
    rows: np.ndarray


class State(NamedTuple):
    marginal: np.ndarray  # By the picks that each pattern has met. Padded with GONE to a multiple of 64.
    compared: np.ndarray  # How many of the picks that is.
    heap: np.ndarray
    keys: np.ndarray
    times_covered: np.ndarray
    needy: np.ndarray  # The rows still covered fewer than δ times.
    rows: np.ndarray  # Scratch space,
    limits: np.ndarray  # and more.


class Memo(NamedTuple):
    """For each pick of earlier runs, the patterns that it made redundant and what it left of their gain.

    A later run that makes the same pick lowers them at once. Each list is a chain of chunks.
    A pick of the latest run, once as low as it was then, need not meet those that came before it again.
    """

    last: np.ndarray  # By pick: the place of its latest entry, or -1.
    earlier: np.ndarray  # By chunk: the last place of the chunk before it, or -1.
    patterns: np.ndarray
    marginal: np.ndarray
    n_chunks: np.ndarray
    turns: np.ndarray  # By pattern: its place among the latest run's picks, or their number.
    picked_at: np.ndarray  # By turn: the marginal gain, and then GONE.


@lean_kernel
def start_marginal(relevance: np.ndarray, among: np.ndarray, marginal: np.ndarray) -> None:
    for at in range(len(relevance)):
        own = relevance[at]
        marginal[at] = own if among[at] else GONE
    for at in range(len(relevance), len(marginal)):
        marginal[at] = GONE


@lean_kernel
def select_step(
    candidates: Candidates,
    bit_weights: np.ndarray | None,
    state: State,
    picks: Picks,
    memo: Memo,
    delta: int,
    max_work: int,
    floor: float,
    n_heap: int,
    n_picks: int,
) -> tuple[float, int, int]:
    """Go on until the room for picks or `max_work` is used up. The floor is GONE at the end."""
    bits, _, starts, itemsets, _, _, labels, places = candidates
    marginal, heap, keys, needy, work = state.marginal, state.heap, state.keys, state.needy, 0
    band = _BAND
    while n_picks < len(picks.patterns) and work < max_work:
        if n_heap == 0:
            if floor == 0:
                return GONE, 0, n_picks
            floor = floor * band if floor > _LAST_FLOOR else 0.0
            for block in range(len(marginal) // 64):
                found = at_least(marginal, block, floor)
                while found:
                    pattern = 64 * block + lowest_bit(found)
                    found &= found - np.uint64(1)
                    work += 1
                    if _covers_needy(bits, itemsets[pattern], needy, starts, labels[pattern]):
                        heap[n_heap], keys[n_heap] = pattern, marginal[pattern]
                        n_heap += 1
                    else:  # It never will.
                        marginal[pattern] = GONE
            band = band * _BAND if n_heap < _FEW_PATTERNS else _BAND
            for at in range(n_heap // 2 - 1, -1, -1):
                _sift_down(itemsets, places, heap, keys, at, n_heap)
            continue
        pattern = heap[0]
        work += 1
        if marginal[pattern] == keys[0]:
            if not _covers_needy(bits, itemsets[pattern], needy, starts, labels[pattern]):
                marginal[pattern] = GONE
            else:
                turn = memo.turns[pattern]
                met = turn if marginal[pattern] <= memo.picked_at[turn] else np.int32(0)
                nearest, overlaps = _compare(
                    candidates, bit_weights, state, picks, pattern, n_picks, floor, met
                )
                work += 4 + overlaps
                if nearest >= 0:
                    _remember(memo, picks.patterns[nearest], pattern, marginal[pattern])
                else:
                    _keep(candidates, state, picks, pattern, n_picks)
                    picks.turns[n_picks] = turn
                    _recall(memo, pattern, marginal)
                    n_picks += 1
                    if _count_cover(state, starts, labels[pattern], delta):
                        return GONE, 0, n_picks
        if marginal[pattern] >= floor:
            keys[0] = marginal[pattern]
        else:
            n_heap -= 1
            heap[0], keys[0] = heap[n_heap], keys[n_heap]
        _sift_down(itemsets, places, heap, keys, 0, n_heap)
    return floor, n_heap, n_picks


@lean_kernel
def refresh(
    candidates: Candidates,
    bit_weights: np.ndarray | None,
    state: State,
    picks: Picks,
    patterns: np.ndarray,
    n_picks: int,
    nearest: np.ndarray,
) -> None:
    """Compare these patterns with the first so many picks, and note which makes each most redundant."""
    for pattern in patterns:
        pick, _ = _compare(candidates, bit_weights, state, picks, pattern, n_picks, 0.0, np.int32(0))
        if pick >= 0:
            nearest[pattern] = pick


@inlined
def _covers_needy(
    bits: np.ndarray, itemset: np.ndarray, needy: np.ndarray, starts: np.ndarray, label: int
) -> bool:
    for word in range(np.uint64(starts[label]), np.uint64(starts[label + 1])):
        rest = needy[word]
        if rest:
            for item in itemset:
                if item != NO_ITEM:
                    rest &= bits[np.uint64(item), word]
            if rest:
                return True
    return False


@inlined
def _compare(
    candidates: Candidates,
    bit_weights: np.ndarray | None,
    state: State,
    picks: Picks,
    pattern: int,
    n_picks: int,
    floor: float,
    met: np.int32,
) -> tuple[int, int]:
    """Lower the pattern's marginal gain by the picks that it has not met, or until it is under the floor.

    It has met those whose turn in the memo is under `met`.
    Gives the pick that lowered it most, or -1, and the overlaps counted. Leaves its rows in `state.rows`.
    """
    itemset, own, counts = candidates.itemsets[pattern], candidates.relevance[pattern], candidates.counts
    rows, limits, marginal, size = state.rows, state.limits, state.marginal[pattern], 0.0
    cover_into(rows, candidates.bits, candidates.all_rows, itemset)
    for count in counts[pattern]:
        size += count
    first, nearest, work = state.compared[pattern], -1, 0
    while first < n_picks and marginal >= floor:
        start = first - first % 64
        stop, found = min(start + 64, n_picks), at_least(picks.turns, start // 64, np.float64(met))
        found &= (~np.uint64(0) << np.uint64(first - start)) & (~np.uint64(0) >> np.uint64(start + 64 - stop))
        if popcount(found) > _FEW_PICKS or len(picks.item_overlaps):
            _limit_redundancy(limits, picks, np.uint64(start), counts[pattern], size, own)
            found &= at_least(limits, 0, (own - marginal) * _ROUNDING)
        while found:
            pick = start + lowest_bit(found)
            found &= found - np.uint64(1)
            shared, other = min(own, picks.relevance[pick]), picks.sizes[pick]
            if len(picks.item_overlaps):
                lost = (own - marginal) * _ROUNDING
                harmless = lost * (size + other) / (shared + lost)
                if limits[pick - start] <= lost or _has_few_common(
                    candidates.bits, bit_weights, picks, itemset, pick, harmless
                ):
                    continue
            common = weigh_common(rows, picks.rows[pick], 0, len(rows), bit_weights)
            work += 1
            left = max(own - common / (size + other - common) * shared, 0.0)
            if left < marginal:
                marginal, nearest = left, pick
        first = stop
    state.marginal[pattern], state.compared[pattern] = marginal, first
    return nearest, work


@inlined
def _limit_redundancy(
    limits: np.ndarray, picks: Picks, start: np.uint64, counts: np.ndarray, size: float, own: float
) -> None:
    """A pick shares no more rows of a class than either of the two has. That rules most picks out."""
    for lane in range(np.uint64(64)):
        limits[lane] = 0.0
    for label in range(len(counts)):
        count, theirs = np.float64(counts[label]), picks.counts[label]
        if count:
            for lane in range(np.uint64(64)):
                limits[lane] += min(count, theirs[start + lane])
    for lane in range(np.uint64(64)):
        most, at = limits[lane], start + lane
        limits[lane] = most / (size + picks.sizes[at] - most) * min(own, picks.relevance[at])


@inlined
def _has_few_common(
    bits: np.ndarray, bit_weights: np.ndarray | None, picks: Picks, itemset: np.ndarray, pick: int, few: float
) -> bool:
    """Whether one of the items shares so few rows with the pick. Many patterns ask that of the same item."""
    for item in itemset:
        if item != NO_ITEM:
            if not picks.item_overlaps[item, pick]:
                common = weigh_common(bits[item], picks.rows[pick], 0, bits.shape[1], bit_weights)
                picks.item_overlaps[item, pick] = 1 + common
            if picks.item_overlaps[item, pick] - 1 <= few:
                return True
    return False


@inlined
def _keep(candidates: Candidates, state: State, picks: Picks, pattern: int, at: int) -> None:
    picks.patterns[at], picks.relevance[at], picks.sizes[at] = pattern, candidates.relevance[pattern], 0.0
    picks.marginal[at], state.marginal[pattern] = state.marginal[pattern], GONE
    for label, count in enumerate(candidates.counts[pattern]):
        picks.counts[label, at] = count
        picks.sizes[at] += count
    for word in range(len(state.rows)):
        picks.rows[at, word] = state.rows[word]


@inlined
def _remember(memo: Memo, pick: int, pattern: int, marginal: float) -> None:
    place = memo.last[pick] + 1
    if place % CHUNK == 0:
        chunk = memo.n_chunks[0]
        if chunk == len(memo.earlier):
            return
        memo.n_chunks[0], memo.earlier[chunk], place = chunk + 1, place - 1, chunk * CHUNK
    memo.last[pick], memo.patterns[place], memo.marginal[place] = place, pattern, marginal


@inlined
def _recall(memo: Memo, pick: int, marginal: np.ndarray) -> None:
    last = memo.last[pick]
    while last >= 0:
        for place in range(np.uint64(last - last % CHUNK), np.uint64(last + 1)):
            pattern = np.uint64(memo.patterns[place])
            marginal[pattern] = min(marginal[pattern], memo.marginal[place])
        last = memo.earlier[last // CHUNK]


@inlined
def _count_cover(state: State, starts: np.ndarray, label: int, delta: int) -> bool:
    """Count the pick in `state.rows`, and say whether every row is now covered."""
    needy, times_covered = state.needy, state.times_covered
    for word in range(starts[label], starts[label + 1]):
        rest = state.rows[word] & needy[word]
        while rest:
            bit = lowest_bit(rest)
            times_covered[64 * word + bit] += 1
            if times_covered[64 * word + bit] == delta:
                needy[word] ^= np.uint64(1) << np.uint64(bit)
            rest &= rest - np.uint64(1)
    return weigh_common(needy, needy, 0, len(needy), None) == 0


@inlined
def _wins_tie(first: np.ndarray, second: np.ndarray, places: np.ndarray) -> bool:
    """The shorter pattern, or else the one that has the earliest placed of the items they do not share."""
    length = 0
    while length < len(first) and first[length] != NO_ITEM and second[length] != NO_ITEM:
        length += 1
    if length < len(first) and first[length] != second[length]:
        return first[length] == NO_ITEM
    a, b, earliest, wins = 0, 0, len(places), False
    while a < length or b < length:
        one = first[a] if a < length else len(places)
        other = second[b] if b < length else len(places)
        if one != other and places[min(one, other)] < earliest:
            earliest, wins = places[min(one, other)], one < other
        a += one <= other
        b += other <= one
    return wins


@inlined
def _sift_down(
    itemsets: np.ndarray, places: np.ndarray, heap: np.ndarray, keys: np.ndarray, at: int, size: int
) -> None:
    pattern, key = heap[at], keys[at]
    while 2 * at + 1 < size:
        child = 2 * at + 1
        if child + 1 < size:
            if keys[child + 1] == keys[child]:
                child += _wins_tie(itemsets[heap[child + 1]], itemsets[heap[child]], places)
            else:
                child += keys[child + 1] > keys[child]
        if keys[child] < key or (
            keys[child] == key and not _wins_tie(itemsets[heap[child]], itemsets[pattern], places)
        ):
            break
        heap[at], keys[at] = heap[child], keys[child]
        at = child
    heap[at], keys[at] = pattern, key
