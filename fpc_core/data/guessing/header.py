"""Finding the row of column names, under whatever titles stand above it."""

import numpy as np
import pandas as pd

from fpc_core.data.cell_array import CellArray, as_texts
from fpc_core.data.cells import automatic_name
from fpc_core.data.options import Options
from fpc_core.data.parsing.date_text import read_dates
from fpc_core.data.parsing.notation import MAYBE_MISSING, MISSING
from fpc_core.data.parsing.number_text import number_readings
from fpc_core.data.parsing.values import is_spelled
from fpc_core.data.table import name_key

_DEEPEST_HEADER = 30
_ONLY_ANSWER = ("response", "open-ended response")  # What stands under a question that has one column.


class Glance:
    """A few rows of a grid as arrays, with each cell told apart as blank, a measure or a word."""

    def __init__(self, grid: CellArray, rows: np.ndarray) -> None:
        codes, values = pd.factorize(as_texts(grid.take(rows[:, None], np.arange(grid.width))))
        texts = pd.Series(values).str.strip()
        codes = codes.reshape(len(rows), grid.width)
        numbers = number_readings(texts).values(".")
        is_date = np.zeros(len(texts), bool)
        rest = np.isnan(numbers)
        is_date[rest] = read_dates(texts[rest]).readable
        spellings, lowered = pd.factorize(texts.str.lower())
        self.positions = rows
        # Equal numbers here are equal texts, and are much quicker to compare.
        self.codes = spellings[codes]
        self.texts = lowered.to_numpy(object)[self.codes]
        self.filled = (texts != "").to_numpy()[codes]
        self.numbers = numbers[codes]
        self.measure = ~np.isnan(self.numbers) | is_date[codes]
        self.word = ~self.measure & ~is_spelled(texts, ("", *MISSING, *MAYBE_MISSING))[codes]

    def measured_columns(self, rows: slice | np.ndarray) -> np.ndarray:
        """Tell which columns hold mostly numbers or dates in these rows."""
        return self.measure[rows].sum(axis=0) > 2 * self.word[rows].sum(axis=0)


def find_start(top: Glance, options: Options) -> tuple[int, bool]:
    """Return which of these rows, none of them empty, starts the table, and whether it holds the names."""
    depth = 1 if options.skip_rows is not None else _DEEPEST_HEADER
    if (known := options.known_names) and options.header is not False:
        matches = [len(known.intersection(map(name_key, row))) for row in top.texts[:depth]]
        # One name alone may be a value or a title that happens to spell it.
        if max(matches) > 1 or (matches[0] and top.filled[0].all()):
            return int(np.argmax(matches)), True
        if options.header is None and name_key(automatic_name(0)) in known and len(top.texts) == 1:
            return 0, False

    sizes = top.filled.sum(axis=1)
    usual = np.quantile(sizes, 0.9, method="nearest")
    if len(sizes) < 10:
        usual = sizes.max()
    # A table saved with its row labels has no name above them.
    sizes = sizes + (~top.filled[:, 0] & top.filled[:, 1:].all(axis=1))
    first_full = int(np.argmax(sizes[:depth] >= usual))
    wide = [row for row in range(first_full + 1) if 2 * sizes[row] >= max(usual, 3) or row == first_full]
    if options.header is not False:
        # Details of the export can be as wide as a narrow table, but then an empty row follows them.
        gaps = [int(row) + 1 for row in np.flatnonzero(np.diff(top.positions[: min(depth, 10)]) > 1)]
        for row in reversed(gaps):
            if row > first_full and sizes[row] >= usual and _heads_all_measures(top, row):
                return row, True
        for row in sorted(wide, key=lambda row: (-_header_score(top, row), -sizes[row])):
            if _header_score(top, row) > 0:
                return row, True
    titles = ~top.measure.any(axis=1) & (sizes == 1) | [row[0].startswith("#") for row in top.texts]
    start = first_full if options.header else int(np.argmin((titles & (sizes < usual))[: first_full + 1]))
    return start, bool(options.header)


def find_stacked_header(top: Glance, start: int, known: set[str]) -> tuple[int, int] | None:
    """Return the first row and the number of rows of a header that has several, at `start` or just above."""
    for row in range(max(start - 2, 0), min(start + 1, len(top.texts) - 2)):
        if top.texts[row + 2, 0].startswith('{"importid"'):  # Qualtrics: names, questions and its own codes.
            return row, 3
        if top.positions[row + 1] == top.positions[row] + 1 and _has_options_under(top, row, known):
            return row, 2
    return None


def joined_names(questions: list[str], options: list[str]) -> list[str]:
    """Return one name for each column. A question stands over the first of its options only.

    >>> joined_names(["Age", "Pets?", ""], ["Response", "Dog", "Cat"])
    ['Age', 'Pets?: Dog', 'Pets?: Cat']
    """
    names, question = [], ""
    for upper, lower in zip(map(str.strip, questions), map(str.strip, options), strict=True):
        question = upper or (question if lower else "")
        is_bare = lower == question or lower.lower() in _ONLY_ANSWER
        names.append(question if is_bare and question else ": ".join(filter(None, (question, lower))))
    return names


def _has_options_under(top: Glance, row: int, known: set[str]) -> bool:
    upper, lower, below = top.filled[row], top.filled[row + 1], top.filled[row + 2 :]
    if upper.sum() < 2 or (below.any(axis=0) & ~upper & ~lower).any():
        return False
    repeats = (top.codes[row + 2 :] == top.codes[row + 1]) & below
    is_name = top.word[row + 1] & ~repeats.any(axis=0)
    is_marked = upper & is_name & np.isin(top.texts[row + 1], _ONLY_ANSWER)
    further = lower & ~upper & (np.cumsum(upper) > 0)
    if top.measure[row + 1, ~further & ~np.roll(further, -1)].any():
        return False
    if not further.any():
        return is_marked.sum() > 1 or bool(is_marked.any() and not lower[~is_marked].any())
    names = {name_key(name) for name in joined_names(*top.texts[row : row + 2].tolist()) if ": " in name}
    # Where an option is ticked, the cell repeats its name.
    is_ticked = repeats.any(axis=0) & (repeats == below).all(axis=0) & ~below.all(axis=0)
    has_lone_name = (upper & ~lower & below.all(axis=0)).any() and (is_name | is_ticked)[further].all()
    return bool(is_marked.any() or is_ticked[further].all() or has_lone_name or names & known)


def _heads_all_measures(top: Glance, row: int) -> bool:
    measured = top.measured_columns(slice(row + 1, None))
    return bool(measured.any() and top.word[row, measured].all() and _header_score(top, row) > 3)


def _header_score(top: Glance, row: int) -> float:
    """Count the columns whose cell in this row is unlike the cells below, less those where it is alike."""
    names = top.codes[row]
    below = np.arange(row + 1, len(top.texts))
    below = below[(top.codes[below] != names).any(axis=1)]  # Joined files repeat their header.
    measured = top.measured_columns(below)
    recurs = (top.codes[below] == names).any(axis=0) & top.filled[row]
    different = 1 + np.count_nonzero(np.diff(np.sort(top.codes[below], axis=0), axis=0), axis=0)
    repetitive = (2 * different <= len(below) + 1) & (len(below) > 1)
    unlike = top.word[row] & ~recurs & (measured | repetitive) & (len(below) > 0)
    against = int((top.word[row] & recurs).sum())

    numbers = top.numbers[row][top.measure[row]]
    if len(numbers) > 2 and np.array_equal(top.numbers[row], np.arange(len(names))) and not recurs.all():
        return 1  # pandas numbers the columns that have no names.
    # Years or wavelengths can be names, and then they rise.
    rising = len(numbers) > 1 and (numbers[:-1] < numbers[1:]).all()
    if rising and numbers[0] >= 1900 and numbers[-1] <= 2100 and (np.diff(numbers) == 1).all():
        return unlike.sum() + 0.5 - against
    if len(numbers):
        could_be_names = rising and not recurs[top.measure[row]].any()
        return unlike.sum() - against - (0 if could_be_names else len(numbers))
    # A row of words gets the benefit of the doubt, as a column can be named like one of its values.
    return 3 * unlike.sum() + 0.5 - against
