"""Spotting the columns that hold lists or free text, from their cells alone."""

import re
from collections import Counter, defaultdict

import pandas as pd

from fpc_core.data.parsing.notation import MISSING
from fpc_core.data.parsing.values import category_key, distinct, listed_values
from fpc_core.data.sequences.guessing import SEQUENCE_HINT, why_sequences
from fpc_core.data.terms.cells import cell_texts
from fpc_core.data.terms.lists import SEPARATORS, is_plainly_a_list, split_list
from fpc_core.data.terms.words import UNSPACED
from fpc_core.messages.wording import count

_GLANCE_ROWS = 2_000
_MANY_TEXTS = 20
_FEWEST_TEXTS = 10
_LEAST_WORDS = 2.5


def suggest_term_role(column: pd.Series) -> tuple[str, str] | None:
    """Return the role "list", "text" or "sequence", with its reason, if the column looks like one.

    >>> suggest_term_role(pd.Series(["mail; phone", "phone", "chat; mail"]))
    ('list', 'lists: up to 2 of 3 values in a cell')
    """
    if len(column) > _GLANCE_ROWS:
        column = column.iloc[:: 1 + len(column) // _GLANCE_ROWS]
    # Most columns hold single words, and a wide table has thousands of them.
    values = listed_values(column)[1]
    hints = rf"{SEPARATORS}|\[" + rf"|[ {UNSPACED}]|{SEQUENCE_HINT}" * (len(values) >= _FEWEST_TEXTS)
    if not re.search(hints, "\0".join(map(str, values))):
        return None
    codes, texts = distinct(cell_texts(column, MISSING))
    if not len(texts):
        return None
    if texts.str.match(r"""\[(?:["'].*|[\d\s,]+)?\]$""").all():
        return "list", "lists: each cell is one"
    if reason := why_sequences(texts):
        return "sequence", reason
    if reason := _why_lists(texts):
        return "list", reason
    if reason := _why_text(texts, int((codes >= 0).sum())):
        return "text", reason
    return None


def _why_lists(texts: pd.Series) -> str | None:
    """A list's values recur and change place. The parts of a name or an address keep theirs."""
    if (
        not texts.str.contains(SEPARATORS).any()
        or texts.str.fullmatch(r"\W*[\d. ]+(?:,\d+|(?:,\d{3})*)\W*").all()
    ):
        return None
    lists = [list(map(category_key, split_list(text, lambda _: False))) for text in texts]
    places, cells = defaultdict(set), Counter(value for values in lists for value in set(values))
    for values in lists:
        for place, value in enumerate(values):
            places[value].add(place)
    moving = sum(rows for value, rows in cells.items() if rows > 1 and len(places[value]) > 1) / max(
        cells.total(), 1
    )
    sizes = Counter(map(len, lists))
    is_ragged = max(sizes.values()) < 0.9 * len(lists)
    if 2 * sum(map(is_plainly_a_list, texts)) > len(texts) - sizes[1]:
        is_list = moving >= (0.25 if is_ragged else 0.5)
    else:
        is_list = moving >= (0.5 if is_ragged else 0.9)
    return f"lists: up to {max(sizes)} of {count(len(cells), 'value')} in a cell" if is_list else None


def _why_text(texts: pd.Series, rows: int) -> str | None:
    if len(texts) < _FEWEST_TEXTS or (len(texts) <= _MANY_TEXTS and 2 * len(texts) <= rows):
        return None
    if texts.str.replace(r"\d+", "", regex=True).nunique() == 1:  # One wording, numbered.
        return None
    spaced = " " + texts
    words = spaced.str.count(r"\s\P{L}?\p{L}").mean() + texts.str.count(f"[{UNSPACED}]").mean() / 2
    # Names and addresses are Written Like This.
    capitalised = spaced.str.count(r"\s\P{L}?\p{Lu}(?:\p{Ll}|\.)").mean()
    if words < _LEAST_WORDS or (capitalised > 0.8 * words and words < 6):
        return None
    return f"free text: about {words:.0f} words in a cell"
