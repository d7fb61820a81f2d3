"""Spotting a table of counts, in which each line stands for as many rows as one column says."""

import math
import re

import numpy as np
import pandas as pd

from fpc_core.data.guessing.groups import used_columns
from fpc_core.data.parsing.notation import TableNotation
from fpc_core.data.parsing.values import distinct
from fpc_core.data.parsing.written import to_numbers

COUNT_NAME = re.compile(
    r"(?i)\W*(?:freq(?:uenc(?:y|ies))?|counts?|cnt|n|num(?:ber)?|total|tally|weight|wt|size|cases|people|rows"
    r"|anzahl|häufigkeit|effectif|frecuencia|aantal|(?:n|num|no|number|count)[\W_]+(?:of[\W_]+)?\w+"
    r"|\w+[\W_]count)\W*"
)
_SHARE_NAME = re.compile(r"(?i)%|perc|pct|prozent|porcent|pourcent|share|prop|anteil|rel\w*[\W_]*freq")
_MOST_COLUMNS = 20
_MOST_LINES = 200_000
_FEWEST_TWINS = 4


def find_counts(frame: pd.DataFrame, labels: np.ndarray) -> str | None:
    """Return the column of counts, if the other columns and the class list each combination once.

    In a table of cases, rows that are equal but for their class come with rows that are wholly equal.

    >>> frame = pd.DataFrame({"sex": list("ffmm"), "Freq": [557, 1278, 1198, 1493]})
    >>> find_counts(frame, np.array([1, 0, 1, 0]))
    'Freq'
    """
    roles, used = TableNotation.of(frame).roles, used_columns(frame)
    if (declared := TableNotation.of(frame).file.get("counts")) in used and declared not in roles:
        return declared
    if not 1 < len(used) <= _MOST_COLUMNS or len(frame) > _MOST_LINES:
        return None
    table = TableNotation.of(frame)
    found = [name for name in used if name not in table.chosen and _could_count(frame[name], roles.get(name))]
    if not found:
        return None
    codes, cells, is_named = {}, 1, any(COUNT_NAME.fullmatch(str(name)) for name in found)
    shares = share_columns(frame) if is_named else []
    for name in (name for name in used if name not in shares):
        codes[name] = distinct(frame[name])[0] + 1
        cells *= max(int(codes[name].max()), 1)
        if not is_named and cells > len(frame) * max(int(own.max()) for own in codes.values()):
            return None  # Whichever column counts, the others have more combinations than there are lines.
    for name in sorted(found, key=lambda name: not COUNT_NAME.fullmatch(str(name))):
        if _is_cross_table([own for other, own in codes.items() if other != name], labels, str(name)):
            return name
    return None


def share_columns(frame: pd.DataFrame) -> list[str]:
    """Those that say a count again as a percentage. They have too many values to part a cross table."""
    named = (name for name in used_columns(frame) if _SHARE_NAME.search(str(name)))
    return [name for name in named if 2 * len(distinct(frame[name])[1]) > len(frame)]


def _could_count(column: pd.Series, role: str | None) -> bool:
    if not (role == "numeric" if role else column.dtype.kind in "iuf"):
        return False
    numbers = to_numbers(column)
    numbers = numbers[~np.isnan(numbers)]
    return bool(len(numbers) and 0 <= numbers.min() < numbers.max() < np.inf and not (numbers % 1).any())


def _is_cross_table(columns: list[np.ndarray], labels: np.ndarray, name: str) -> bool:
    is_named, n_lines = bool(COUNT_NAME.fullmatch(name)), len(labels)
    n_values = [int(codes.max()) for codes in columns]
    n_cells = math.prod(n_values)
    # With no name to go by, the grid must be all but full, and not just list pairs of a case and a control.
    if not is_named and (len(columns) < 2 or n_cells > n_lines or 2 * max(n_values) >= n_lines):
        return False
    cells = np.zeros(n_lines, np.int64)
    for codes in columns:
        cells = pd.factorize(cells * (codes.max() + 1) + codes)[0]
    repeats = np.unique(cells * (labels.max() + 1) + labels, return_counts=True)[1]
    twins = int(np.count_nonzero(np.bincount(cells)[cells] > 1))
    if repeats.max() > 1:  # A column of the cross table may have been left out.
        return is_named and (np.ptp(repeats) == 0 or name == "Freq") and repeats.max() <= 12
    if not is_named:
        return twins >= max(0.9 * n_lines, 3 * _FEWEST_TWINS)
    is_dense = n_cells <= 2 * n_lines or name == "Freq"
    return twins >= max(0.1 * n_lines, _FEWEST_TWINS) or (is_dense and 2 * max(n_values) <= n_lines)
