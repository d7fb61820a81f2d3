"""Which rows have each motif. A row's steps are bits, and a motif is matched by shifts and ands."""

from collections.abc import Sequence

import numpy as np

from fpc_core.data.sequences.steps import Sequences
from fpc_core.items.sequences.motif import LATER, Motif
from fpc_core.runtime.kernel import inlined, lean_kernel

_ANYWHERE = 2**40


def match(motifs: Sequence[Motif], sequences: Sequences) -> np.ndarray:
    """Booleans, as motifs by rows."""
    return (count_matches(motifs, sequences) >= np.array([motif.times for motif in motifs], np.uint32)).T


def count_matches(motifs: Sequence[Motif], sequences: Sequences) -> np.ndarray:
    """The steps in which a match ends, as rows by motifs."""
    ids = np.array([sequences.id_of(event) for motif in motifs for event in motif.events], np.int64)
    used, events = np.unique(ids, return_inverse=True)
    slots = np.full(len(sequences.names) + 1, len(used))  # The events that no motif names share the last.
    slots[used] = np.arange(len(used))
    distances = np.array([distance for motif in motifs for distance in motif.distances], np.int64)
    bounds = np.cumsum([0, *(len(motif.events) for motif in motifs)])
    places = np.array([_ANYWHERE if motif.place is None else motif.place for motif in motifs], np.int64)
    bits = np.zeros((len(used) + 2, sequences.lengths.max(initial=0) // 64 + 1), np.uint64)
    found = np.zeros((len(sequences), len(motifs)), np.uint16)
    _match(
        sequences.events,
        sequences.steps,
        sequences.starts,
        slots,
        events,
        distances,
        bounds,
        places,
        bits,
        found,
    )
    return found


@lean_kernel
def _match(
    row_events: np.ndarray,
    row_steps: np.ndarray,
    starts: np.ndarray,
    slots: np.ndarray,
    events: np.ndarray,
    distances: np.ndarray,
    bounds: np.ndarray,
    places: np.ndarray,
    bits: np.ndarray,
    found: np.ndarray,
) -> None:
    """`bits[slot]` holds the steps with that event; the last, those where the motif so far ends."""
    ends, one = bits[len(bits) - 1], np.uint64(1)
    for row in range(len(found)):
        if starts[row] == starts[row + 1]:
            continue
        length = row_steps[starts[row + 1] - 1] + 1
        n_words = (length + 63) // 64
        for at in range(starts[row], starts[row + 1]):
            bits[slots[row_events[at]], row_steps[at] >> 6] |= one << np.uint64(row_steps[at] & 63)
        for motif in range(len(places)):
            place, alive = places[motif] + length * (places[motif] < 0), np.uint64(0)
            for word in range(n_words):
                allowed = (
                    ~np.uint64(0)
                    if place == _ANYWHERE
                    else np.uint64(place >> 6 == word) << np.uint64(place & 63)
                )
                ends[word] = bits[events[bounds[motif]], word] & allowed
                alive |= ends[word]
            for at in range(bounds[motif] + 1, bounds[motif + 1]):
                if not alive:
                    break
                alive = _advance(ends, n_words, distances[at], bits[events[at]])
            for word in range(n_words if alive else 0):
                rest = ends[word]
                while rest:
                    found[row, motif] += 1
                    rest &= rest - one
        for at in range(starts[row], starts[row + 1]):
            bits[slots[row_events[at]], row_steps[at] >> 6] = 0


@inlined
def _advance(ends: np.ndarray, n_words: int, distance: int, has_event: np.ndarray) -> np.uint64:
    alive, carry, one = np.uint64(0), np.uint64(0), np.uint64(1)
    while distance > 63:
        for word in range(n_words - 1, -1, -1):
            ends[word] = ends[word - 1] if word else np.uint64(0)
        distance -= 64
    for word in range(n_words):
        before = ends[word]
        if distance == LATER:
            moved = carry | ~(before ^ (before - one))  # Every step after the first that is set.
            carry = ~np.uint64(0) if before else carry
        else:
            moved = carry | (before << np.uint64(distance))
            carry = (before >> one) >> np.uint64(63 - distance)
        ends[word] = moved & has_event[word]
        alive |= ends[word]
    return alive
