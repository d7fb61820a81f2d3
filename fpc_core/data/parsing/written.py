"""Cells become numbers or dates by a known notation, each cell on its own."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fpc_core.data.parsing.date_text import DATE_DTYPE, read_dates
from fpc_core.data.parsing.notation import MAYBE_MISSING, Notation
from fpc_core.data.parsing.number_text import number_readings, read_units
from fpc_core.data.parsing.values import (
    distinct,
    native_numbers,
    spread,
    spreadsheet_dates,
    stored_dates,
    stored_numbers,
    stripped_texts,
)

_ON = ("1", "true", "t", "yes", "y", "on", "present")
_OFF = ("0", "false", "f", "no", "n", "off", "absent")
ON_OFF = dict.fromkeys(_ON, True) | dict.fromkeys(_OFF, False)


def is_spelled(texts: pd.Series, spellings: Iterable[str]) -> np.ndarray:
    """Tell which stripped texts are one of these spellings, in any letter case."""
    wanted = pa.array([spelling.strip().lower() for spelling in spellings], pa.large_string())
    return np.array(pc.is_in(pc.utf8_lower(pa.array(texts)), wanted))


def without_missing(numbers: np.ndarray, missing: tuple[str, ...]) -> np.ndarray:
    """A number that stands for missing, such as -999, does so however it is stored."""
    written = [text for text in missing if any(map(str.isdecimal, text))]
    marks = [float(text) for text in written if text.strip().lstrip("+-").replace(".", "", 1).isdecimal()]
    return np.where(np.isin(numbers, marks), np.nan, numbers) if marks else numbers


def as_fraction(percent: np.ndarray) -> np.ndarray:
    """Rounded, so that 7% is the same float as 0.07."""
    return np.round(percent / 100, 15)


@dataclass(frozen=True)
class WrittenNumbers:
    """A column's distinct cells as numbers. `codes` gives each row's cell, or -1."""

    codes: np.ndarray
    texts: pd.Series
    values: np.ndarray
    as_decimals: np.ndarray  # For 1,234 and 1.234, the reading with three decimals; else NaN.
    units: np.ndarray
    mark: str | None
    blank: np.ndarray

    @classmethod
    def read(cls, column: pd.Series, notation: Notation) -> "WrittenNumbers":
        codes, cells = distinct(column)
        texts, native = stripped_texts(cells), native_numbers(cells)
        missing = is_spelled(texts, ("", *notation.missing))
        readings = number_readings(texts.mask(missing | ~np.isnan(native), ""))
        mark = notation.decimal
        if notation.follows_column:
            mark = readings.evident_mark or mark
        values, ambiguous = readings.values(mark or "."), readings.ambiguous
        if notation.stores_numbers:
            exact = texts.str.fullmatch(r"[+-]?\d+\.\d+%?").to_numpy(bool)
            values, ambiguous = np.where(exact, readings.point, values), ambiguous & ~exact
        smaller = np.where(np.abs(readings.point) < np.abs(readings.comma), readings.point, readings.comma)
        values = np.where(np.isnan(native), values, native)
        kept = without_missing(values, notation.missing)
        blank = missing | is_spelled(texts, MAYBE_MISSING) | (np.isnan(kept) & ~np.isnan(values))
        units = read_units(texts, readings.decorated & readings.readable)
        return cls(codes, texts, kept, np.where(ambiguous, smaller, np.nan), units, mark, blank)

    def for_rows(self, flags: np.ndarray) -> np.ndarray:
        return np.append(flags, False)[self.codes]


def number_notation(column: pd.Series, notation: Notation) -> Notation:
    """The notation with the mark and the units that a column of numbers as text shows."""
    if stored_numbers(column) is not None:
        return notation
    cells = distinct(column)[1]
    texts = stripped_texts(cells[np.isnan(native_numbers(cells))])
    readings = number_readings(texts)
    units = read_units(texts, readings.decorated & readings.readable)
    found = tuple(sorted(set(units) - {""}))
    return replace(notation, decimal=readings.evident_mark or notation.decimal, units=found)


def date_notation(column: pd.Series, notation: Notation) -> Notation:
    """The notation with the order that a column of dates as text shows."""
    if stored_dates(column) is not None:
        return notation
    evident = read_dates(stripped_texts(distinct(column)[1])).evident_day_first
    return notation if evident is None else replace(notation, day_first=evident)


def written_dates(column: pd.Series, notation: Notation) -> tuple[pd.Series, np.ndarray]:
    """The dates, and the rows whose cell is no date, or could be two where no order is known."""
    if (stored := stored_dates(column)) is not None:
        return stored, np.zeros(len(column), bool)
    codes, cells = distinct(column)
    texts = stripped_texts(cells)
    missing = is_spelled(texts, ("", *notation.missing, *MAYBE_MISSING))
    readings, day_first = read_dates(texts.mask(missing, "")), notation.day_first
    if notation.follows_column and readings.evident_day_first is not None:
        day_first = readings.evident_day_first
    dates = readings.values(bool(day_first))
    if (unread := np.isnat(dates) & ~missing).any():
        dates[unread] = spreadsheet_dates(number_readings(texts[unread]).point)
    doubtful = (np.isnat(dates) & ~missing) | (readings.ambiguous & (day_first is None))
    by_row = pd.Series(spread(dates.astype(DATE_DTYPE), codes), index=column.index, name=column.name)
    return by_row, np.append(doubtful, False)[codes]
