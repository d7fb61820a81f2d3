"""The order in time of a column's cells, however they are written."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from fpc_core.data.parsing.date_text import MONTHS
from fpc_core.data.parsing.notation import Notation, TableNotation
from fpc_core.data.parsing.values import spread, stored_dates, stored_numbers
from fpc_core.data.parsing.written import Written, pass_for_months, to_dates, to_numbers

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_NAMES = MONTHS | {name[:length]: at for at, name in enumerate(_WEEKDAYS) for length in (3, 9)}
_QUARTER = (
    r"(?:fy ?)?(?P<year>\d\d)\W*[qh](?P<part>\d)",
    r"[qh]?(?P<part>\d)(?:[qh]|\W)\W*(?:fy ?)?(?P<year>\d\d)",
)
_YEAR_AND_PART = r"\D*(?P<year>\d{4})\D+(?P<part>\d{1,3})\D*", r"\D*(?P<part>\d{1,3})\D+(?P<year>\d{4})\D*"


def time_order(column: pd.Series, notation: Notation | None = None) -> np.ndarray:
    """Return numbers that rise with time, and NaN where a cell is missing or tells no time.

    Dates and times give seconds since 1970, in UTC where they have a zone. A `notation` stops all guessing
    of the decimal mark and of the day's place.

    >>> time_order(pd.Series(["11/2022", "01.2023", "2022Q3", "Dec-22", "2023-W51"])).argsort().tolist()
    [2, 0, 3, 1, 4]
    """
    if getattr(column.dtype, "ordered", False):
        return np.where(column.isna(), np.nan, column.cat.codes)
    if stored_dates(column) is not None:
        return _seconds(to_dates(column))
    if stored_numbers(column) is not None:
        return _months_in_order(to_numbers(column))
    written = Written(column, TableNotation.of(column).column(str(column.name)).missing)
    wanted, readings = written.for_rows(written.solid), []
    for reading in _readings(column, written, notation):
        if not np.isnan(reading[wanted]).any():
            return reading
        readings.append(reading)
    return min(readings, key=lambda reading: np.isnan(reading).sum())


def _readings(column: pd.Series, written: Written, notation: Notation | None) -> Iterator[np.ndarray]:
    yield _months_in_order(to_numbers(column, notation))
    yield _seconds(to_dates(column, notation))
    texts = written.texts.str.lower().where(written.solid, "")
    yield spread(_seconds(to_dates("2000-01-01 " + texts)), written.codes)  # Times of day: 3:15 pm.
    yield spread(texts.str.rstrip(".").map(_NAMES).to_numpy(float), written.codes)
    # Numbered periods, such as "Week 9" or "H2 2022". The words must be the same in every cell.
    wording = texts.str.replace(r"[\d\W]", "", regex=True)
    texts = texts.where(wording.isin(wording[written.solid].mode()[:1]), "")
    for layout in (*_YEAR_AND_PART, *(_QUARTER if wording.str.contains("q|^h$").any() else ())):
        parts = texts.str.extract(f"^{layout}$", re.ASCII).astype(float)
        yield spread(1000 * parts["year"] + parts["part"], written.codes)
    yield spread(texts.str.extract(r"^\D*(\d+)\D*$", re.ASCII)[0].astype(float), written.codes)


def _seconds(dates: pd.Series) -> np.ndarray:
    return (dates.dt.as_unit("us") - pd.Timestamp(0, unit="s", tz=dates.dt.tz)).dt.total_seconds().to_numpy()


def _months_in_order(numbers: np.ndarray) -> np.ndarray:
    """Months such as 01.2022 pass for numbers, but rise by their decimals first."""
    return 120_000 * (numbers % 1).round(4) + np.floor(numbers) if pass_for_months(numbers) else numbers
