"""Matching and mining against the definitions, written the slow and obvious way."""

from collections import Counter
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest

from fpc_core import FPCError
from fpc_core.data.sequences.steps import ARROW, Sequences, write_steps
from fpc_core.items.sequences.matching import match
from fpc_core.items.sequences.motif import LATER, Motif
from fpc_core.items.sequences.search import search
from tests.patterns import brute_force


def random_rows(rng, n_rows, lengths, names="abcd"):
    def step():
        return sorted(rng.choice(list(names), rng.choice([1, 1, 1, 2]), replace=False).tolist())

    return [[step() for _ in range(rng.choice(lengths))] for _ in range(n_rows)]


def read(rows):
    return Sequences.read(pd.Series([write_steps(row) for row in rows], dtype="str"), ARROW)


def has(row, motif, at=0, step=None):
    if at == len(motif.events):
        return True
    if at == 0:
        place = motif.place
        steps = range(len(row)) if place is None else [place if place >= 0 else len(row) + place]
    else:
        steps = range(step + 1, len(row)) if motif.distances[at] == LATER else [step + motif.distances[at]]
    return any(
        0 <= own < len(row) and motif.events[at] in row[own] and has(row, motif, at + 1, own) for own in steps
    )


def random_motif(rng, names):
    size = rng.integers(1, 4)
    distances = rng.choice([LATER, LATER, 0, 1, 1, 2, 63, 64, 70], size - 1).tolist()
    place = [None, None, None, 0, 2, 64, -1, -3, -70, 500][rng.integers(10)]
    return Motif(tuple(rng.choice(list(names), size).tolist()), (LATER, *distances), place)


def test_matches_and_marks_are_those_of_the_definition():
    rng = np.random.default_rng(0)
    rows = random_rows(rng, 25, [0, 1, 3, 8, 63, 64, 65, 130], "abcdefgh")
    motifs, sequences = [random_motif(rng, "abcdabcdz") for _ in range(300)], read(rows)
    found = match(motifs, sequences)
    assert found.tolist() == [[has(row, motif) for row in rows] for motif in motifs]
    assert 0.1 < found.mean() < 0.9
    for (motif, own), at in product(zip(motifs[:80], found, strict=False), range(len(rows))):
        steps = motif.first_match([sequences.id_of(event) for event in motif.events], sequences.row(at))
        assert bool(steps) == own[at]
        if steps:
            assert all(event in rows[at][step] for event, step in zip(motif.events, steps, strict=True))
            gaps = zip(np.diff(steps), motif.distances[1:], strict=True)
            assert all(gap > 0 if wanted == LATER else gap == wanted for gap, wanted in gaps)


def test_repeats_are_counted_over_a_long_row():
    rows = [[["a"]] * length for length in (0, 3, 4, 130, 131)]
    motifs = [Motif.parse(f"a > a, {times}+ times", in_letters=False) for times in (3, 130)]
    assert match(motifs, read(rows)).tolist() == [[0, 0, 1, 1, 1], [0, 0, 0, 0, 1]]


def every_motif(row, is_order, longest, wildcards):
    events = [(step, event) for step, own in enumerate(row) for event in own]
    for size in range(1, longest + 1):
        for chosen in combinations(events, size):
            steps, names = zip(*chosen, strict=True)
            gaps = tuple(np.diff(steps).tolist())
            if is_order and 0 not in gaps:
                yield Motif(names, (LATER,) * size)
            elif not is_order and max(gaps, default=0) <= 2 and gaps.count(2) <= wildcards:
                yield Motif(names, (LATER, *gaps))


@pytest.mark.parametrize("is_order", [False, True])
def test_the_search_finds_every_frequent_motif_and_the_bound_loses_none(is_order):
    for seed in range(12):
        rng = np.random.default_rng(seed)
        n_classes, longest, wildcards = 2 + seed % 2, 1 + seed % 4, seed % 3
        rows, labels = random_rows(rng, 18, range(7)), np.arange(18) % n_classes
        weights, needs = rng.integers(1, 4, 18), rng.integers(2, 7, n_classes)
        tallies = [Counter() for _ in range(n_classes)]
        for row, label, weight in zip(rows, labels, weights, strict=True):
            tallies[label].update(dict.fromkeys(every_motif(row, is_order, longest, wildcards), weight))
        counts = {motif: [own[motif] for own in tallies] for motif in set().union(*tallies)}
        frequent = {motif: own for motif, own in counts.items() if (own >= needs).any()}
        gains = {
            motif: brute_force.gain(own, np.bincount(labels, weights)) for motif, own in frequent.items()
        }
        given = read(rows), labels, weights, needs
        options = {"is_order": is_order, "max_length": longest, "max_wildcards": wildcards}

        found = search(*given, **options)
        assert len(found.counts) == len(frequent)
        assert dict(zip(found.motifs(), found.counts.tolist(), strict=True)) == frequent
        assert set(search(*given, **options, min_gain=0.15).motifs()) == {
            own for own in gains if gains[own] >= 0.15
        }
        best = [gains[motif] for motif in search(*given, **options, keep=3).motifs()]
        assert best == pytest.approx(sorted(gains.values())[:-4:-1])


@pytest.mark.parametrize("in_letters", [False, True])
def test_a_motif_reads_back_from_its_text(in_letters):
    rng = np.random.default_rng(0)
    names = [
        "a",
        "*",
        ".",
        "+",
        "'",
        '"',
        "…",
        "look at 3",
        "it's > 5",
        "a + b",
        "c++",
        "x ... y",
        "end",
        "a, 3+ times",
        "at",
        "-",
    ]
    for motif in (random_motif(rng, names) for _ in range(500)):
        for own in (motif, motif._replace(place=None, times=12)):
            assert Motif.parse(own.text(in_letters), in_letters) == own


@pytest.mark.parametrize("text", ["", "*", "* > a", "a > *", "a …", "a … * > b"])
def test_what_is_no_motif_is_refused(text):
    with pytest.raises(FPCError, match="is no motif"):
        Motif.parse(text, in_letters=False)
