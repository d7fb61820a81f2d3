"""Spotting a column of sequences, and what parts its steps, from its cells alone."""

from collections import Counter

import numpy as np
import pandas as pd

from fpc_core.data.sequences.steps import ARROW, ARROWS, BRACKETS, LETTERS, Sequences

_GLANCE_ROWS = 500
_GLANCE_CHARACTERS = 2_000
_FEWEST_SEQUENCES = 10
_FEWEST_LETTERS = 8  # In a typical cell. The shortest peptides in common use have as many.
SEQUENCE_HINT = rf"{ARROWS}|[A-Za-z]{{{_FEWEST_LETTERS}}}"  # Cells without it need no closer look.
_BASES, _AMINO_ACIDS = "ACGTUN", "ACDEFGHIKLMNPQRSTVWY"


def why_sequences(texts: pd.Series) -> str | None:
    """The reason to take these distinct cells for sequences, if there is one.

    >>> why_sequences(pd.Series(["gattaca" + "ac" * n for n in range(12)]))
    'DNA or RNA: about 18 letters in a cell'
    """
    if len(texts) < _FEWEST_SEQUENCES:
        return None
    cells = _glance(texts)
    if molecule := molecule_of(cells):
        return f"{molecule}: about {texts.str.len().median():,.0f} letters in a cell"
    if (
        cells.str.contains(rf"[^\s<]\s*(?:{ARROWS})\s*[^\s=]").mean() < 0.5
        or cells.str.contains("<").mean() > 0.5
    ):
        return None
    found = Sequences.read(cells, ARROW)
    # The levels of a hierarchy, as in "Home > Kitchen > Knives", keep their places.
    n_places = pd.Series(found.steps).groupby(found.events).nunique().to_numpy()
    if (n_places[found.events] > 1).mean() < 0.3:
        return None
    return f"sequences: about {np.median(found.lengths):,.0f} of {len(found.names):,} steps in a cell"


def molecule_of(texts: pd.Series) -> str | None:
    """Words, names and random codes have B, J, O, U, X or Z far more often than a protein does."""
    cells = _glance(texts)
    # Databases print a sequence in blocks of ten, or in lines.
    if cells.str.fullmatch(r"(?:[A-Za-z*.-]{10,}\s+)*[A-Za-z*.-]+").mean() < 0.9:
        return None
    letters = Counter(filter(str.isalpha, "".join(cells.tolist()).upper()))
    if cells.str.count("[A-Za-z]").median() < _FEWEST_LETTERS:
        return None
    if sum(map(letters.__getitem__, _BASES)) >= 0.95 * letters.total() and len(letters) > 2:
        return "DNA or RNA"
    is_amino = sum(map(letters.__getitem__, _AMINO_ACIDS)) >= 0.97 * (letters.total() - letters["X"] / 2)
    return "proteins" if is_amino and len(letters) >= 15 else None


def separator_of(texts: pd.Series) -> str:
    """What parts the steps in a column that is known to hold sequences.

    >>> [separator_of(pd.Series([cell])) for cell in ("a, b -> c", "log in; pay", "1 20 3", "A-B-A", "ABBA")]
    ['>', ';', ' ', '-', '']
    """
    cells = _glance(texts.dropna().drop_duplicates())
    cells = cells[~cells.str.fullmatch(BRACKETS)]
    if not len(cells) or cells.str.contains(ARROWS).mean() > 0.05:
        return ARROW
    if molecule_of(cells) and not cells.str.fullmatch(r"(?:\w-)+\w").all():
        return LETTERS
    shares = {
        mark: cells.str.contains(mark, regex=False).mean()
        for mark in (";", "|", "\n", "\t", ",", " ", "-", "/")
    }
    # A space follows each comma, and may stand inside a step too, so the stronger marks come first.
    return next(
        (mark for mark, share in shares.items() if share >= max(0.2, max(shares.values()) / 2)), LETTERS
    )


def _glance(texts: pd.Series) -> pd.Series:
    cells = texts.iloc[:: 1 + len(texts) // _GLANCE_ROWS]
    is_long = cells.str.len() > _GLANCE_CHARACTERS
    return cells.mask(is_long, cells.str[:_GLANCE_CHARACTERS] + cells.str[-1:])  # With a list's last bracket.
