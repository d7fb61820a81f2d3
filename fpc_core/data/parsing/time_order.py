"""The order in time of a column's cells, however they are written."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from fpc_core.data.parsing.date_text import MONTHS, read_dates
from fpc_core.data.parsing.notation import Notation, TableNotation
from fpc_core.data.parsing.values import spread, stored_dates, stored_numbers
from fpc_core.data.parsing.written import Written, pass_for_months, to_dates, to_numbers
from fpc_core.messages.errors import FPCError
from fpc_core.messages.wording import quote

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
    of the decimal mark and of the day's place. Without one, bare digits that could be in two orders raise
    `FPCError`.

    >>> time_order(pd.Series(["11/2022", "01.2023", "2022Q3", "Dec-22", "2023-W51"])).argsort().tolist()
    [2, 0, 3, 1, 4]
    """
    if getattr(column.dtype, "ordered", False):
        return np.where(column.isna(), np.nan, column.cat.codes)
    if stored_dates(column) is not None:
        return _seconds(to_dates(column))
    if notation is None and (times := _digits_in_order(column)) is not None:
        return times
    if stored_numbers(column) is not None:
        return _months_in_order(to_numbers(column))
    written = Written(column, TableNotation.of(column).column(str(column.name)).missing)
    wanted, readings = written.for_rows(written.solid), []
    for reading in _readings(column, written, notation):
        if not np.isnan(reading[wanted]).any():
            return reading
        readings.append(reading)
    return min(readings, key=lambda reading: np.isnan(reading).sum())


def are_dotted_months(texts: pd.Series) -> bool:
    """Tell whether these are months such as 2021.2 and 2021.11, which as numbers are out of order."""
    return bool(
        texts.str.fullmatch(r"(?:19|20)\d\d\.(?:[1-9]|1[0-2])").all()
        and texts.str.contains(r"\.[2-9]").any()
        and texts.str.contains(r"\.1\d").any()
    )


def year_first(texts: pd.Series) -> bool | None:
    """Tell whether distinct dates such as 21-10-18 start with the year. None if they only lean that way."""
    if not texts.str.fullmatch(r"\d\d[-/.]\d\d[-/.]\d\d").all() or _from_year(texts).isna().any():
        return False
    first, last = texts.str[:2].astype(int), texts.str[-2:].astype(int)
    if (~first.between(1, 31)).mean() > 0.1:  # More than a slip.
        return True
    if first.nunique() >= last.nunique() or first.max() == 1:  # The first of each month is no year.
        return False
    # Days take more values than years do, and run to the end of a month.
    return True if last.max() >= 28 and last.nunique() > 2 * first.nunique() else None


def _from_year(texts: pd.Series) -> pd.Series:
    return pd.to_datetime(texts.str.replace(r"\D", "", regex=True), format="%y%m%d", errors="coerce")


def _digits_in_order(column: pd.Series) -> np.ndarray | None:
    """For the spellings in which only the whole column shows a time."""
    notation = TableNotation.of(column).column(str(column.name))
    numbers = stored_numbers(column)
    if numbers is not None and not 1900 < np.fmin.reduce(numbers, initial=4e7) < 4e7:
        return None  # Spares writing out most columns of numbers.
    written = Written(column, notation.missing)
    texts = written.texts[written.solid]
    if texts.empty:
        return None
    if are_dotted_months(texts):
        year, month = texts.str[:4].astype(int), texts.str[5:].astype(int)
        if (month == 1).any() and not (month == 10).any():  # A number has lost the 0 of its 10.
            raise _unclear(column, texts[month == 1], "could be January or October")
        times = 12 * year + month
    elif texts.str.fullmatch(r"\d{3,4}(?:19|20)\d\d").all() and to_dates(texts).isna().any():
        dotted = texts.str.zfill(8).str.replace(r"^(..)(..)", r"\1.\2.", regex=True)
        dates = read_dates(dotted)
        valid = [own for own in (dates.day_first, dates.month_first) if not np.isnat(own).any()]
        if not valid:
            return None
        if notation.day_first is None and (valid[0].argsort() != valid[-1].argsort()).any():
            raise _unclear(column, texts[dates.ambiguous], "could have the day or the month first")
        times = _seconds(pd.Series(valid[0 if notation.day_first else -1], texts.index))
    elif texts.str.fullmatch(r"(?:0?[1-9]|1[0-2])[-/]\d\d").all():
        month, year = texts.str[:-3].astype(int), texts.str[-2:].astype(int)
        # Years are fewer than their months, and days are more.
        are_years = year.min() > 12 and year.max() - year.min() < month.nunique()
        if not (are_years or year.max() > 31 or year.min() == 0):
            raise _unclear(column, texts, "could be a month and a year, or a month and a day")
        times = _seconds(to_dates(texts.str.replace(r"\D", "/1/", regex=True)))
    elif year_first(texts):
        times = _seconds(_from_year(texts))
    else:
        return None
    return spread(pd.Series(times, texts.index).reindex(written.texts.index).to_numpy(float), written.codes)


def _unclear(column: pd.Series, texts: pd.Series, doubt: str) -> FPCError:
    name = "order" if column.name is None else quote(column.name)
    return FPCError(f"In {name}, {quote(texts.iloc[0])} {doubt}. Write the times as 2021-10 or 2021-10-18.")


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
