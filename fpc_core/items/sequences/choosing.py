"""Which motifs become a column's items: the commonest, and those whose gain is beyond chance.

The classes choose only among the second sort. Were the best of many weak motifs kept, the inner folds, which
share a training set's items, would take their luck for evidence.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fpc_core.data.sequences.steps import Sequences
from fpc_core.items.gain import as_counts, gain_by_chance, information_gain
from fpc_core.items.sequences.matching import count_matches
from fpc_core.items.sequences.motif import LATER, Motif
from fpc_core.items.sequences.search import search

LONGEST_RUN, LONGEST_ORDER, MOST_WILDCARDS = 10, 5, 2
COMMON_RUNS, COMMON_ORDERS, COMMON_PLACES, TELLING = 1000, 200, 1000, 100
REPEATED, QUANTILES = 350, (0.25, 0.5, 0.75)
_PLACES_FROM_AN_END = 3  # Where the sequences are not aligned.
_LEAST_SUPPORT, _MOST_SUPPORT = 0.01, 0.95
_SAMPLE_EVENTS, _SAMPLE_ROWS = 1_000_000, 200  # Motifs are sought in the larger of these.
_MAX_WORK = 100_000_000  # In events read, not seconds, so that every run stops at the same place.
_RIVALS = 20_000  # How many motifs are taken to have had their chance.
# After each event of a motif written at random: the chance of each distance to the next, and of its end.
_GOES_ON, _ENDS = {0: 0.02, 1: 0.6, 2: 0.06, LATER: 0.12}, 0.2


def choose_motifs(
    sequences: Sequences, labels: np.ndarray | None, weights: np.ndarray | None, with_common: bool = True
) -> list[Motif]:
    labels = np.zeros(len(sequences), np.int64) if labels is None else labels
    weights = np.ones(len(sequences)) if weights is None else as_counts(weights)
    are_windows = _are_windows(sequences)
    if len(sequences.events) > _SAMPLE_EVENTS:
        rows = _sample(labels, max(_SAMPLE_ROWS, len(sequences) * _SAMPLE_EVENTS // len(sequences.events)))
        sequences, labels, weights = sequences.take(rows), labels[rows], weights[rows]
    if not len(sequences.events):
        return []
    needs = np.maximum(2, _LEAST_SUPPORT * np.bincount(labels, weights))
    need = max(2, _LEAST_SUPPORT / 2 * weights.sum())
    found = [*_placed(sequences, labels, weights, need)]
    if are_windows:
        return found
    if with_common:
        found += [*_common(sequences, weights, need), *_repeated(sequences, weights, need)]
    if len(needs) > 1:
        found += [
            *_telling(sequences, labels, weights, needs, False),
            *_telling(sequences, labels, weights, needs, True),
        ]
    return list(dict.fromkeys(found))


def chances(motifs: list[Motif], sequences: Sequences, weights: np.ndarray) -> Iterator[float]:
    """Of writing each motif at random, with events as common as in these rows.

    Over all runs, orders and places that a gain could choose, they sum to 1 at most.
    """
    uses = np.bincount(sequences.events, weights[sequences.rows])
    shares, n_places = uses / uses.sum(), 2 * sequences.lengths.max()
    for motif in motifs:
        events = shares[[sequences.id_of(event) for event in motif.events]].prod()
        shape = _ENDS * np.prod([_GOES_ON[distance] for distance in motif.distances[1:]])
        yield float(events * (0.8 * shape if motif.place is None else 0.2 / n_places))


def _are_windows(sequences: Sequences) -> bool:
    """Whether the rows were slid along chains. A run is then in many rows, and only its place counts."""
    width = sequences.lengths.max(initial=0)
    if width < 3 or len(sequences.events) != width * len(sequences) or (sequences.lengths != width).any():
        return False
    table = sequences.events.reshape(-1, width)
    salt = np.random.default_rng(0).integers(2**62, size=width - 1)
    starts, ends, by_chance = (part @ salt for part in (table[:, :-1], table[:, 1:], table[:, :0:-1]))
    # Rows that repeat, as short paths do, overlap by nature.
    are_distinct = len(pd.unique(starts)) > 0.8 * len(starts)
    return are_distinct and np.isin(ends, starts).mean() > 0.3 + np.isin(by_chance, starts).mean()


def _sample(labels: np.ndarray, size: int) -> np.ndarray:
    """About so many rows, as many of each class where it has them."""
    order = np.random.default_rng(0).permutation(len(labels))
    order = order[np.argsort(labels[order], kind="stable")]
    turns = np.arange(len(labels)) - np.searchsorted(labels[order], labels[order])
    return np.sort(order[np.argsort(turns, kind="stable")[:size]])


def _common(sequences: Sequences, weights: np.ndarray, need: float) -> Iterator[Motif]:
    """In long sequences the short motifs are in nearly all rows, and would crowd out those that differ."""
    given = sequences, np.zeros(len(sequences), np.int64), weights, np.array([need])
    limits = {"max_rows": _MOST_SUPPORT * weights.sum(), "max_work": 2 * _MAX_WORK}
    yield from search(*given, is_order=False, max_length=LONGEST_RUN, keep=COMMON_RUNS, **limits).motifs()
    yield from search(*given, is_order=True, max_length=2, keep=COMMON_ORDERS, **limits).motifs()


def _repeated(sequences: Sequences, weights: np.ndarray, need: float) -> Iterator[Motif]:
    """The commonest runs, as often as a quarter, half and three quarters of the rows have them."""
    given = sequences, np.zeros(len(sequences), np.int64), weights, np.array([need])
    runs = search(*given, is_order=False, max_length=LONGEST_RUN, keep=REPEATED, max_work=_MAX_WORK).motifs()
    for run, counts in zip(runs, count_matches(runs, sequences).T, strict=True):
        fewer = np.bincount(counts, weights).cumsum() / weights.sum()
        for times in np.unique(np.searchsorted(fewer, QUANTILES) + 1).tolist():
            if 1 < times < len(fewer):
                yield run._replace(times=times)


def _placed(sequences: Sequences, labels: np.ndarray, weights: np.ndarray, need: float) -> Iterator[Motif]:
    rows, lengths, n_events = sequences.rows, sequences.lengths, len(sequences.names)
    sizes = np.bincount(labels, weights)
    is_aligned = np.bincount(lengths)[1:].max() >= 0.9 * np.count_nonzero(lengths)
    for places in [sequences.steps] + [sequences.steps - lengths[rows]] * (not is_aligned):
        which, keys = pd.factorize(places.astype(np.int64) * n_events + sequences.events, sort=True)
        matched = np.bincount(which, weights[rows])
        is_frequent = (matched >= need) & (matched < sizes.sum())
        (place, event), matched = np.divmod(keys[is_frequent], n_events), matched[is_frequent]
        cells, own = (is_frequent.cumsum() - 1)[which[is_frequent[which]]], rows[is_frequent[which]]
        counts = np.bincount(cells * len(sizes) + labels[own], weights[own], len(place) * len(sizes))
        gains = information_gain(counts.reshape(-1, len(sizes)), sizes)
        common = np.flatnonzero(is_aligned | (np.abs(place + 0.5) < _PLACES_FROM_AN_END))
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
            max_work=_MAX_WORK - work if longest > 2 else 4 * _MAX_WORK,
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
