"""Which motifs become a column's items: the commonest, and those whose gain is beyond chance.

The classes choose only among the second sort. Were the best of many weak motifs kept, the inner folds, which
share a training set's items, would take their luck for evidence.
"""

import math
from collections.abc import Iterator

import numpy as np

from fpc_core.data.sequences.steps import Sequences
from fpc_core.items.gain import gain_by_chance, information_gain
from fpc_core.items.sequences.motif import LATER, Motif
from fpc_core.items.sequences.search import search

LONGEST_RUN, LONGEST_ORDER, MOST_WILDCARDS = 10, 5, 2
COMMON_RUNS, COMMON_ORDERS, COMMON_PLACES, TELLING = 1000, 200, 1000, 100
_PLACES_FROM_AN_END = 3  # Where the sequences are not aligned.
_LEAST_SUPPORT = 0.01
_SAMPLE_EVENTS = 1_000_000
_MAX_WORK = 100_000_000  # In events read, not seconds, so that every run stops at the same place.
_RIVALS = 20_000  # How many motifs are taken to have had their chance.


def choose_motifs(sequences: Sequences, labels: np.ndarray | None, weights: np.ndarray | None) -> list[Motif]:
    labels = np.zeros(len(sequences), np.int64) if labels is None else labels
    weights = np.ones(len(sequences)) if weights is None else weights / min(weights.mean(), 1)
    are_windows = _are_windows(sequences)
    if len(sequences.events) > _SAMPLE_EVENTS:
        rows = _sample(labels, len(sequences) * _SAMPLE_EVENTS // len(sequences.events))
        sequences, labels, weights = sequences.take(rows), labels[rows], weights[rows]
    if not len(sequences.events):
        return []
    needs = np.maximum(2, _LEAST_SUPPORT * np.bincount(labels, weights))
    need = max(2, _LEAST_SUPPORT / 2 * weights.sum())
    found = [*_placed(sequences, labels, weights, need)]
    if are_windows:
        return found
    found += _common(sequences, weights, need)
    if len(needs) > 1:
        found += [
            *_telling(sequences, labels, weights, needs, False),
            *_telling(sequences, labels, weights, needs, True),
        ]
    return list(dict.fromkeys(found))


def _are_windows(sequences: Sequences) -> bool:
    """Whether the rows were slid along chains. A run is then in many rows, and only its place counts."""
    width = sequences.lengths.max(initial=0)
    if width < 3 or len(sequences.events) != width * len(sequences) or (sequences.lengths != width).any():
        return False
    table = sequences.events.reshape(-1, width)
    salt = np.random.default_rng(0).integers(2**62, size=width - 1)
    starts, ends, by_chance = (part @ salt for part in (table[:, :-1], table[:, 1:], table[:, :0:-1]))
    return np.isin(ends, starts).mean() > 0.3 + np.isin(by_chance, starts).mean()


def _sample(labels: np.ndarray, size: int) -> np.ndarray:
    """About so many rows, as many of each class where it has them."""
    order = np.random.default_rng(0).permutation(len(labels))
    order = order[np.argsort(labels[order], kind="stable")]
    turns = np.arange(len(labels)) - np.searchsorted(labels[order], labels[order])
    return np.sort(order[np.argsort(turns, kind="stable")[: max(size, 1)]])


def _common(sequences: Sequences, weights: np.ndarray, need: float) -> Iterator[Motif]:
    one_class = np.zeros(len(sequences), np.int64)
    for is_order, longest, keep in ((False, LONGEST_RUN, COMMON_RUNS), (True, 2, COMMON_ORDERS)):
        found = search(
            sequences, one_class, weights, np.array([need]), is_order=is_order, max_length=longest, keep=keep
        )
        yield from (
            motif
            for motif, count in zip(found.motifs(), found.counts[:, 0], strict=True)
            if count < weights.sum()
        )


def _placed(sequences: Sequences, labels: np.ndarray, weights: np.ndarray, need: float) -> Iterator[Motif]:
    rows, lengths, n_events = sequences.rows, sequences.lengths, len(sequences.names)
    sizes = np.bincount(labels, weights)
    is_aligned = np.bincount(lengths)[1:].max() >= 0.9 * np.count_nonzero(lengths)
    for places in [sequences.steps] + [sequences.steps - lengths[rows]] * (not is_aligned):
        keys, which = np.unique(places.astype(np.int64) * n_events + sequences.events, return_inverse=True)
        cells = np.bincount(which * len(sizes) + labels[rows], weights[rows], len(keys) * len(sizes))
        counts = cells.reshape(len(keys), len(sizes))
        matched, gains = counts.sum(axis=1), information_gain(counts, sizes)
        place, event = np.divmod(keys, n_events)
        is_near = is_aligned | ((place >= -_PLACES_FROM_AN_END) & (place < _PLACES_FROM_AN_END))
        common = np.flatnonzero(is_near & (matched >= need) & (matched < sizes.sum()))
        telling = np.flatnonzero(gains > gain_by_chance(len(sizes), sizes.sum(), _RIVALS))
        common = common[np.argsort(-matched[common], kind="stable")[:COMMON_PLACES]]
        for at in np.union1d(common, telling[np.argsort(-gains[telling], kind="stable")[:TELLING]]):
            yield Motif((sequences.names[event[at]],), (LATER,), int(place[at]))


def _telling(
    sequences: Sequences, labels: np.ndarray, weights: np.ndarray, needs: np.ndarray, is_order: bool
) -> list[Motif]:
    """The best of the motifs that gain more than any shorter one inside them.

    The search is made again with a longer limit while work is left, so that the short ones are all seen.
    """
    sizes, gains, work = np.bincount(labels, weights), dict[Motif, float](), 0
    floor = gain_by_chance(len(sizes), sizes.sum(), _RIVALS)
    for longest in range(2, LONGEST_ORDER + 1) if is_order else (4, LONGEST_RUN):
        found = search(
            sequences,
            labels,
            weights,
            needs,
            is_order=is_order,
            max_length=longest,
            max_wildcards=MOST_WILDCARDS,
            min_gain=floor,
            keep=10 * TELLING,
            max_work=_MAX_WORK - work if longest > 2 else math.inf,
        )
        gains |= zip(found.motifs(), information_gain(found.counts, sizes).tolist(), strict=True)
        if (work := work + found.work) > _MAX_WORK / 4:
            break
    kept = [motif for motif in gains if all(gains.get(part, 0) < gains[motif] for part in _parts(motif))]
    return sorted(kept, key=lambda motif: (-gains[motif], len(motif.events), motif))[:TELLING]


def _parts(motif: Motif) -> Iterator[Motif]:
    """The motifs with some of its events left out."""
    for at in range(len(motif.events) if len(motif.events) > 1 else 0):
        distances = list(motif.distances)
        gone = distances.pop(at)
        if at < len(distances):
            distances[at] = LATER if gone == LATER else distances[at] + gone
        yield Motif(motif.events[:at] + motif.events[at + 1 :], tuple(distances))
