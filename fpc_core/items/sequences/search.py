"""Drive the search for runs or orders, within a budget of motifs and of work."""

from dataclasses import dataclass

import numpy as np

from fpc_core.data.sequences.steps import Sequences
from fpc_core.items.gain import information_gain
from fpc_core.items.sequences.kernel import STOP, Problem, Stack, search_step
from fpc_core.items.sequences.motif import LATER, Motif
from fpc_core.runtime.cancel import checkpoint
from fpc_core.runtime.kernel import for_kernel

_STEP_WORK = 5_000_000


@dataclass(frozen=True)
class Found:
    """Motifs as rows of the kernel's keys, padded with -1, and their matched rows by class."""

    names: list[str]
    is_order: bool
    keys: np.ndarray
    counts: np.ndarray
    work: int

    def motifs(self) -> list[Motif]:
        found = []
        for row in self.keys.tolist():
            distances, events = zip(*(divmod(key, len(self.names)) for key in row if key >= 0), strict=True)
            later = (LATER,) * (len(events) if self.is_order else 1)
            found.append(Motif(tuple(self.names[event] for event in events), later + distances[len(later) :]))
        return found


def search(
    sequences: Sequences,
    labels: np.ndarray,
    weights: np.ndarray,
    needs: np.ndarray,
    *,
    is_order: bool,
    max_length: int,
    max_wildcards: int = 0,
    min_gain: float = 0,
    max_rows: float = np.inf,
    keep: float = np.inf,
    max_work: float = np.inf,
) -> Found:
    """The motifs with `needs` rows of some class, at most `max_rows` and `min_gain`; or the best `keep`.

    The best have the highest gain, or with one class the highest support; the shorter win a tie.
    Once so many are held, the weakest of them sets the bound that prunes the search.
    """
    sizes, n_events = np.bincount(labels, weights, len(needs)), len(sequences.names)
    n_keys, needs = n_events * (1 if is_order else 3), needs.astype(float)
    problem = Problem(
        sequences.events,
        sequences.steps,
        sequences.starts,
        sequences.rows,
        for_kernel(labels, np.int64),
        for_kernel(weights, np.float64),
        sizes,
        n_events,
        is_order,
        max_length,
        max_wildcards,
    )
    stack = Stack(
        waiting=np.zeros((n_keys * max_length + 1, 5), np.int64),
        ends=np.empty((max_length, len(sequences.events) * (1 if is_order else 3)), np.int32),
        path=np.zeros(max_length, np.int64),
        tallies=np.zeros((n_keys, len(needs))),
        last_row=np.full(n_keys, -1),
        n_ends=np.zeros(n_keys, np.int64),
        next_end=np.zeros(n_keys, np.int64),
        met=np.zeros(n_keys, np.int64),
    )
    stack.waiting[0, STOP], room = len(sequences), n_keys + int(min(keep, 2**14))
    keys, counts = [np.empty((0, max_length), np.int32)], [np.empty((0, len(needs)))]
    n_waiting, work = 1, 0
    while n_waiting and work < max_work:
        checkpoint()
        new_keys, new_counts = np.empty((room, max_length), np.int32), np.empty((room, len(needs)))
        n_waiting, found, done = search_step(
            problem, stack, n_waiting, needs, float(min_gain), _STEP_WORK, new_keys, new_counts
        )
        wanted = np.flatnonzero(new_counts[:found].sum(axis=1) <= max_rows)
        keys, counts, work = [*keys, new_keys[wanted]], [*counts, new_counts[wanted]], work + done
        if len(wanted) and sum(map(len, keys)) > keep:
            held, tallies = np.concatenate(keys), np.concatenate(counts)
            scores = information_gain(tallies, sizes) if len(needs) > 1 else tallies[:, 0]
            best = np.lexsort((*held.T[::-1], (held >= 0).sum(axis=1), -scores))[: int(keep)]
            keys, counts = [held[best]], [tallies[best]]
            needs, min_gain = (needs, scores[best[-1]]) if len(needs) > 1 else (scores[best[-1:]], 0)
    return Found(sequences.names, is_order, np.concatenate(keys), np.concatenate(counts), work)
