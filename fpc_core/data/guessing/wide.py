"""Stacking the columns of a wide table that will be read alike. One at a time, they would take minutes."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from fpc_core.data.cell_array import as_texts, batches
from fpc_core.data.guessing.decimals import without_decimals
from fpc_core.data.guessing.stack import DATE_NAME, FILE_WIDE_MISSING, RECENT_SPREADSHEET_DAYS, Stack
from fpc_core.data.options import Options
from fpc_core.data.parsing.categories import to_categories
from fpc_core.data.parsing.date_text import read_dates
from fpc_core.data.parsing.number_text import PLAIN_NUMBER, SECONDS
from fpc_core.data.parsing.values import is_spelled

# Up to so many columns, each is read alone and has its own notes.
WIDE = 50
_GLANCE_ROWS = 20


def stack_columns(
    columns: Mapping[str, pa.Array], wanted: Mapping[str, str], options: Options
) -> Iterator[tuple[Stack, str | None]]:
    """Return each stack with its type. A column that needs a guess comes alone, with None."""
    names = list(columns)
    if len(names) <= WIDE:
        for name, cells in columns.items():
            yield Stack([name], as_texts(cells), options.missing), wanted.get(name)
        return
    for batch in batches(len(names), len(columns[names[0]])):
        cells, decimals = without_decimals(_joined(columns, names[batch]), options.missing)
        stack = Stack(names[batch], as_texts(cells), options.missing)
        stack.decimals = None if decimals is None else decimals.reshape(stack.codes.shape)
        numbers, rest = _split_numbers(stack, wanted)
        yield from ((part, "number") for part in numbers)
        if len(rest) and decimals is not None:
            left = [stack.names[at] for at in rest]
            stack = Stack(left, as_texts(_joined(columns, left)), options.missing)
        elif len(rest):
            stack = stack.take(rest)
        yield from _split_others(stack, wanted, options) if len(rest) else ()


def _joined(columns: Mapping[str, pa.Array], names: list[str]) -> pa.Array:
    return pa.concat_arrays([columns[name] for name in names])


def _split_numbers(stack: Stack, wanted: Mapping[str, str]) -> tuple[list[Stack], np.ndarray]:
    """Return the stacks of numbers, and the other columns."""
    are_numbers, habits = _numbers(stack, np.array([wanted.get(name, "") for name in stack.names]))
    return _by_habit(stack, are_numbers, habits), np.flatnonzero(~are_numbers)


def _split_others(
    stack: Stack, wanted: Mapping[str, str], options: Options
) -> Iterator[tuple[Stack, str | None]]:
    are_categories, habits = _categories(
        stack, np.array([wanted.get(name, "") for name in stack.names]), options
    )
    yield from ((part, "category") for part in _by_habit(stack, are_categories, habits))
    for at in np.flatnonzero(~are_categories):
        yield stack.take(np.array([at])), wanted.get(stack.names[at])


def _by_habit(stack: Stack, chosen: np.ndarray, habits: np.ndarray) -> list[Stack]:
    return [stack.take(np.flatnonzero(chosen & (habits == habit))) for habit in pd.unique(habits[chosen])]


def _cells_with(stack: Stack, texts: np.ndarray) -> np.ndarray:
    """Count, in each column, the cells that have one of these texts."""
    if not texts.any():
        return np.zeros(len(stack.names), int)
    return np.count_nonzero(np.append(texts, False)[stack.codes], axis=1)


def _habits(*flags: np.ndarray) -> np.ndarray:
    """One number for each column, equal where all of these flags are."""
    return 2 ** np.arange(len(flags)) @ np.array(flags, bool)


def _numbers(stack: Stack, asked: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The columns that are numbers beyond doubt, and their habits."""
    readings, solid = stack.numbers, stack.solid
    readable = readings.readable
    points, commas = (
        _cells_with(stack, readable & np.isnan(other)) > 0 for other in (readings.comma, readings.point)
    )
    units = stack.units
    found = set(units[readings.decorated])
    has_one_unit = len(found) == 1 and SECONDS not in found
    is_clear = _cells_with(stack, solid & ~readable | readings.decorated & (not has_one_unit)) == 0

    filled, (low, high) = _cells_with(stack, solid), RECENT_SPREADSHEET_DAYS
    lengths, are_digits = stack.texts.str.len().to_numpy(), stack.texts.str.isdecimal().to_numpy(bool)
    are_codes = are_digits & (
        (lengths > 15) | (lengths >= 4) & stack.texts.str.startswith("0").to_numpy(bool)
    )
    needs_guess = _cells_with(stack, are_codes) > 0
    needs_guess |= _cells_with(stack, solid & (readings.point >= low) & (readings.point <= high)) == filled
    needs_guess |= np.array([bool(DATE_NAME.search(name)) for name in stack.names])
    is_empty = _cells_with(stack, ~stack.missing) == 0
    are_wanted = (asked == "number") | (asked == "") & (is_empty | ~needs_guess)
    is_plain = stack.texts.str.fullmatch(PLAIN_NUMBER).to_numpy(bool)
    marks = (readings.ambiguous, readings.decorated, readable & ~is_plain)
    flags = (points, commas, *(_cells_with(stack, mark) for mark in marks))
    return are_wanted & is_clear & ~(points & commas), _habits(*flags)


def _categories(stack: Stack, asked: np.ndarray, options: Options) -> tuple[np.ndarray, np.ndarray]:
    """The columns that are surely categories, with no spellings to merge, and their habits."""
    is_measure = stack.numbers.readable
    worded = ~is_measure & stack.texts.str.contains(r"\d|[０-９]").to_numpy(bool)
    is_measure[worded] = read_dates(stack.texts[worded]).readable
    filled = _cells_with(stack, stack.solid)
    are_wanted = (asked == "category") | (asked == "") & (2 * _cells_with(stack, is_measure) < filled)
    flags = [filled]
    for spelling, codes in FILE_WIDE_MISSING.items():
        if (holds := _cells_with(stack, is_spelled(stack.texts, [spelling])) > 0).any():
            are_codes = stack.texts.str.fullmatch(codes).to_numpy(bool) & stack.solid
            flags += [holds, holds & (_cells_with(stack, are_codes) == filled)]
    return are_wanted & (_cells_with(stack, _respelled(stack, are_wanted, options)) == 0), _habits(*flags)


def _respelled(stack: Stack, columns: np.ndarray, options: Options) -> np.ndarray:
    """The texts that would be tidied, or merged with a commoner spelling in these columns."""
    codes = np.append(np.arange(len(stack.texts)), stack.codes[columns][:, :_GLANCE_ROWS])
    labels = to_categories("", codes, stack.texts, (), replace(options, notes=[]))[: len(stack.texts)]
    return (np.asarray(labels, object) != stack.texts.to_numpy(object)) & (labels.codes >= 0)
