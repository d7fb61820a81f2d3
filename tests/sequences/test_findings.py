"""Motifs as findings: planted ones are found, and choosing them by the outcome is paid for."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from fpc_core import Study, find_segments
from fpc_core.data.sequences.steps import LETTERS, Sequences
from fpc_core.findings.sample import Sample
from fpc_core.findings.searching.space import Space
from fpc_core.items.sequences.choosing import chances
from fpc_core.items.sequences.motif import LATER, Motif
from tests.sequences.test_files import AMINO_ACIDS


def planted(motif, n_planted, n_rows, length, letters="ACGT"):
    """The first rows get the motif. Returns the rows, and those that hold it by plan or by chance."""
    random = np.random.default_rng(0)
    rows = random.choice(list(letters), (n_rows, length))
    for row, at in zip(rows[:n_planted], random.integers(length - len(motif), size=n_planted), strict=True):
        row[at : at + len(motif)] = list(motif)
    X = pd.DataFrame({"chain": ["".join(row) for row in rows]})
    return X, X["chain"].str.contains(motif).to_numpy()


@pytest.mark.parametrize(
    ("motif", "n_planted", "n_rows", "length", "letters", "test"),
    [
        ("GATTACA", 180, 300, 40, "ACGT", "lacks"),  # It marks the commoner class.
        ("GATTACA", 50, 1000, 150, "ACGT", "has"),  # Over a thousand runs are commoner.
        ("CAC.TG", 0, 600, 100, "ACGT", "has"),  # It is no commoner than chance makes it.
        ("WHKM", 30, 600, 150, AMINO_ACIDS, "has"),
    ],
)
def test_a_planted_motif_is_the_first_finding(motif, n_planted, n_rows, length, letters, test):
    X, holds = planted(motif, n_planted, n_rows, length, letters)
    first = find_segments(X, holds).to_frame().iloc[0]
    assert first["confirmed"] and first["pattern"] == f'chain {test} "{motif}"'
    assert first["count"] == (holds if test == "has" else ~holds).sum()


def test_a_rare_motif_that_raises_a_number_is_found():
    X, holds = planted("GATTACA", 60, 800, 150)
    found = find_segments(X, np.random.default_rng(1).normal(4 * holds)).to_frame()
    assert 'chain has "GATTACA"' in found.loc[found["confirmed"], "pattern"].tolist()


def test_noise_gives_no_motif():
    X, _ = planted("GATTACA", 100, 200, 40)
    shuffled = (np.random.default_rng(seed).random(200) < 0.4 for seed in range(10))
    assert sum(any(own.confirmed for own in find_segments(X, y)) for y in shuffled) <= 1


def test_the_shares_of_all_motifs_that_could_be_chosen_sum_to_one_at_most():
    motifs = [
        Motif(events, (LATER, *distances))
        for length in range(1, 6)
        for events in product("AB", repeat=length)
        for distances in product((0, 1, 2, LATER), repeat=length - 1)
    ]
    motifs += [Motif((event,), (LATER,), place) for event in "AB" for place in range(-4, 4)]
    total = sum(chances(motifs, Sequences.read(pd.Series(["AABA", "BA"]), LETTERS), np.ones(2)))
    assert total == pytest.approx(0.8 * (1 - 0.8**5) + 0.2)  # Longer motifs have the rest.


def test_the_outcome_changes_no_price():
    X, holds = planted("GATTACA", 20, 300, 150)
    sample, prices = Sample.of(Study(X, holds).whole, None), []
    for outcome in (holds, X["chain"].str.contains("GATTAC").to_numpy()):
        space = Space(sample, (), 10, [outcome])
        prices.append(pd.Series(space.prices, [space.variables[at].present.name for at in space.owners])[::2])
        assert np.exp(-space.prices).sum() <= 1
    both = pd.concat(prices, axis=1)
    assert both.isna().any(axis=None) and both.dropna()[0].equals(both.dropna()[1])
    assert both.loc['chain has "GATTACA"', 0] > np.log(4**7)
