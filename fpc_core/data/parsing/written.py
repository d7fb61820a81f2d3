"""The one reader of numbers and of dates. Given a notation, it reads each cell on its own."""

from dataclasses import replace
from decimal import Decimal
from functools import lru_cache

import numpy as np
import pandas as pd
import pyarrow as pa

from fpc_core.data.parsing.date_text import DateReadings, read_dates
from fpc_core.data.parsing.notation import MAYBE_MISSING, Notation, TableNotation
from fpc_core.data.parsing.number_text import (
    PLAIN_NUMBER,
    SECONDS,
    NumberReadings,
    number_readings,
    read_units,
    shared_unit_words,
    unit_words,
)
from fpc_core.data.parsing.values import (
    distinct,
    is_spelled,
    spread,
    stored_dates,
    stored_numbers,
    stripped_texts,
)
from fpc_core.data.parsing.zones import common_zone, in_zone
from fpc_core.runtime.lazy import cached_property

_ON = ("1", "true", "t", "yes", "y", "on", "present")
_OFF = ("0", "false", "f", "no", "n", "off", "absent")
ON_OFF = dict.fromkeys(_ON, True) | dict.fromkeys(_OFF, False)
_SPREADSHEET_EPOCH = np.datetime64("1899-12-30", "us")
SPREADSHEET_DAYS = (10_000, 80_000)  # 1927 to 2119


class Written:
    """A column's distinct cells as `texts`. `codes` gives each row's, or -1."""

    def __init__(self, column: pd.Series, missing: tuple[str, ...], units: tuple[str, ...] = ()) -> None:
        self.words = unit_words(units)
        self.codes, cells = distinct(column)
        self.texts = stripped_texts(cells)
        self.missing = is_spelled(self.texts, ("", *missing))
        # A number among objects is no text: its point cannot be for thousands.
        self.stored = np.full(len(cells), np.nan)
        if cells.dtype == object:
            kinds = (bool, np.bool_, float, np.floating, Decimal)
            self.stored[:] = [float(cell) if isinstance(cell, kinds) else np.nan for cell in cells]

    @cached_property
    def solid(self) -> np.ndarray:
        """The texts that are surely meant as values."""
        return ~self.missing & ~is_spelled(self.texts, MAYBE_MISSING)

    @cached_property
    def numbers(self) -> NumberReadings:
        texts = self.texts.mask(self.missing | ~np.isnan(self.stored), "")
        if self.words:
            texts = texts.str.replace(rf"\p{{Zs}}*(?:{'|'.join(self.words)})$", "", regex=True)
        readings = number_readings(texts)
        for values in (readings.point, readings.comma):
            np.copyto(values, self.stored, where=~np.isnan(self.stored) & ~self.missing)
        return readings

    @cached_property
    def units(self) -> np.ndarray:
        return read_units(self.texts, self.numbers.decorated & self.numbers.readable)

    @cached_property
    def dates(self) -> DateReadings:
        return read_dates(self.texts.mask(self.missing, ""))

    def learn_unit_word(self) -> None:
        """From now on read 15 kg as 15, if all of the numbers have that word."""
        if words := shared_unit_words(self.texts[self.solid]):
            self.words = words
            for stale in ("numbers", "units"):
                vars(self).pop(stale, None)

    def number_notation(self, usual: Notation) -> Notation:
        """With the decimal mark and the units that these cells show."""
        is_plain = self.texts[self.numbers.readable].str.fullmatch(PLAIN_NUMBER).all()
        return replace(
            usual,
            decimal=self.numbers.evident_mark or usual.decimal,
            units=tuple(sorted({*self.units, *self.words} - {""})),
            plain=bool(is_plain and usual.plain),
        )

    def date_notation(self, usual: Notation) -> Notation:
        """With the order and the zone that these cells show. Dots come from places that put the day first."""
        dotted = self.texts[self.dates.ambiguous].str.match(r"\d+\.").any() or None
        orders = (self.dates.evident_day_first, usual.day_first, dotted)
        day_first = next((bool(order) for order in orders if order is not None), None)
        zone = usual.zone or common_zone(self.dates.values(bool(day_first)), self.dates.zones)
        return replace(usual, day_first=day_first, zone=zone)

    def as_numbers(self, notation: Notation) -> np.ndarray:
        """For each text; NaN where it is missing or no number."""
        values = self.numbers.values(notation.decimal or ".")
        return without_missing(np.where(self.exact(notation), self.numbers.point, values), notation.missing)

    def exact(self, notation: Notation) -> np.ndarray:
        """The texts that stand for a number that the format stores, whatever the decimal mark."""
        if not notation.stores_numbers:
            return np.zeros(len(self.texts), bool)
        return self.texts.str.fullmatch(r"[+-]?\d+\.\d+%?").to_numpy(bool)

    def as_dates(self, notation: Notation) -> pd.DatetimeIndex:
        """For each text. A number is a spreadsheet's count of days, as a date that lost its format shows."""
        clocks = self.dates.values(bool(notation.day_first))
        if (unread := np.isnat(clocks) & self.solid).any():
            (low, high), days = SPREADSHEET_DAYS, self.numbers.point[unread]
            seconds = np.round(np.where((days >= low) & (days <= high), days, np.nan) * 86_400)
            clocks[unread] = _SPREADSHEET_EPOCH + seconds.astype("timedelta64[s]")
        return in_zone(clocks, self.dates.zones, notation.zone)

    def for_rows(self, flags: np.ndarray) -> np.ndarray:
        return np.append(flags, False)[self.codes]


def number_notation(column: pd.Series, usual: Notation) -> Notation:
    if column.dtype.kind == "m":
        return replace(usual, units=(SECONDS,))
    if column.dtype.kind in "iufb":
        return usual
    written = Written(column, usual.missing, usual.units)
    written.learn_unit_word()
    return written.number_notation(usual)


def date_notation(column: pd.Series, usual: Notation) -> Notation:
    if (stored := stored_dates(column)) is None:
        return Written(column, usual.missing).date_notation(usual)
    return usual if stored.dt.tz is None else replace(usual, zone=pa.timestamp("us", stored.dt.tz).tz)


def to_numbers(column: pd.Series, notation: Notation | None = None) -> np.ndarray:
    """Return a column as float64, with NaN where a cell is missing or is no number.

    With no notation, it is the one that the column carries and shows.

    >>> to_numbers(pd.Series(["1,5", "€ 1.200,00", "n/a", None])).tolist()
    [1.5, 1200.0, nan, nan]
    """
    usual = notation or TableNotation.of(column).column(str(column.name))
    if (stored := stored_numbers(column)) is not None:
        return without_missing(stored, usual.missing)
    written = Written(column, usual.missing, usual.units)
    return spread(written.as_numbers(notation or written.number_notation(usual)), written.codes)


def to_dates(column: pd.Series, notation: Notation | None = None) -> pd.Series:
    """As `to_numbers`, for dates. They have the notation's zone, or none.

    >>> to_dates(pd.Series(["01/02/2024", "13/02/2024"])).dt.month.tolist()
    [2, 2]
    """
    notation = notation or date_notation(column, TableNotation.of(column).column(str(column.name)))
    if (stored := stored_dates(column)) is None:
        written = Written(column, notation.missing)
        dates = written.as_dates(notation).array.take(written.codes, allow_fill=True)
        return pd.Series(dates, index=column.index, name=column.name)
    if stored.dt.tz is None:
        return stored
    return stored.dt.tz_localize(None) if notation.zone is None else stored.dt.tz_convert(notation.zone)


def pass_for_months(numbers: np.ndarray) -> bool:
    """Tell whether these are months such as 01.2022 and 11.2022. Rates such as 1.1987 keep their 1."""
    months, years = np.divmod(np.round(numbers[np.isfinite(numbers)].clip(0, 13) * 10_000, 6), 10_000)
    are_valid = np.isin(months, np.arange(1, 13)) & np.isin(years, np.arange(1900, 2100))
    return bool(are_valid.all() and len(set(months)) > 1)


def without_missing(numbers: np.ndarray, missing: tuple[str, ...]) -> np.ndarray:
    """A number that stands for missing, such as -999, does so however it is stored."""
    marks = missing_numbers(missing)
    return np.where(np.isin(numbers, marks), np.nan, numbers) if marks else numbers


@lru_cache(maxsize=64)
def missing_numbers(missing: tuple[str, ...]) -> tuple[float, ...]:
    marks = number_readings(pd.Series(missing, dtype="str").str.strip()).values(".")
    return tuple(marks[np.isfinite(marks)].tolist())
