"""When two cells mean the same thing, and how a raw column becomes numbers or dates."""

import re
import unicodedata
from datetime import date, datetime
from decimal import Decimal

import numpy as np
import pandas as pd

from fpc_core.data.parsing.date_text import DATE_DTYPE, read_dates
from fpc_core.data.parsing.number_text import number_readings

_DECIMAL = re.compile(r"([+-]?)0*([0-9]+)(?:\.([0-9]*))?")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\u00ad"))
# What word processors and East Asian keyboards put in place of ASCII.
_PLAIN_FORMS = str.maketrans("‘’“”–—−", "''\"\"---") | {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_FINAL_STOP = re.compile(r"(?<=\w[^\W\d])\.$")
_SHORT_LIST = 100
_SPREADSHEET_EPOCH = np.datetime64("1899-12-30", "us")
_SPREADSHEET_DAYS = (10_000, 80_000)  # 1927 to 2119


def category_label(value: object) -> str:
    """Return the text to show for a cell, which is empty for a missing one.

    >>> category_label(1.0), category_label(" New  York "), category_label(None)
    ('1', 'New York', '')
    """
    text = cell_text(value)
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    return " ".join(text.split())


def category_key(value: object) -> str | None:
    """Return the key under which two spellings are one category, or None for a missing or blank cell.

    >>> {category_key(value) for value in (1, 1.0, "1", " 1.0")}
    {'1'}
    >>> category_key(True) == category_key("TRUE"), category_key("NA"), category_key(" ")
    (True, 'na', None)
    """
    key = unicodedata.normalize("NFC", category_label(value).casefold()).translate(_PLAIN_FORMS)
    if number := _DECIMAL.fullmatch(key):
        sign, whole, fraction = number.groups("")
        digits = f"{whole}.{fraction}" if fraction.strip("0") else whole  # 1.10 is not 1.1, as a version.
        return f"-{digits}" if sign == "-" and digits != "0" else digits
    return _FINAL_STOP.sub("", key) or None


def cell_text(value: object) -> str:
    """Return any object as the text that a file would hold for it."""
    try:
        if isinstance(value, str):
            # Arrow strings cannot hold half of a surrogate pair.
            return str(value) if value.isascii() else value.encode(errors="replace").decode()
        if pd.isna(value) is True or pd.isna(value) is np.True_:
            return ""
        if isinstance(value, float | np.floating):
            return np.format_float_positional(value, trim="-") if value else "0"
        if isinstance(value, Decimal):
            return format(value, "f")
        if isinstance(value, date | datetime | np.datetime64):
            return str(pd.Timestamp(value)).removesuffix(" 00:00:00")
        return value.decode(errors="replace") if isinstance(value, bytes) else cell_text(str(value))
    except Exception:  # An object's own __str__ can raise anything.
        return f"<{type(value).__name__}>"


def distinct(series: pd.Series) -> tuple[np.ndarray, pd.Series]:
    """Return each row's position among the distinct values (-1 where missing), and those values."""
    try:
        codes, values = pd.factorize(series)
    except (TypeError, NotImplementedError, UnicodeError):  # Lists and the like cannot be hashed.
        codes, values = pd.factorize(series.astype(object).map(cell_text))
    if not isinstance(values.dtype, pd.StringDtype):
        return codes, pd.Series(values.astype(object), dtype=object)
    return codes, pd.Series(values, dtype="str")


def listed_values(series: pd.Series) -> tuple[np.ndarray, list[object]]:
    """As `distinct`, but a categorical column's own list is taken if it is short, unused values and all."""
    if isinstance(series.dtype, pd.CategoricalDtype) and len(series.dtype.categories) <= _SHORT_LIST:
        return series.array.codes, series.dtype.categories.tolist()
    codes, values = distinct(series)
    return codes, values.tolist()


def stripped_texts(values: pd.Series) -> pd.Series:
    """Return values, none of them missing, as Arrow strings without outer spaces."""
    if not isinstance(values.dtype, pd.StringDtype):
        values = pd.Series([cell_text(value) for value in values], dtype="str")
    return values.str.strip()


def spread(values: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Undo `distinct` for floats or dates: one value for each row."""
    return np.append(values, np.array([None], values.dtype))[codes]


def native_numbers(values: pd.Series) -> np.ndarray:
    """Return the values that are numbers already, not text to be read; NaN for the others."""
    if values.dtype != object:
        return np.full(len(values), np.nan)
    stored = (bool, np.bool_, float, np.floating, Decimal)
    return np.array([float(value) if isinstance(value, stored) else np.nan for value in values])


def stored_numbers(series: pd.Series) -> np.ndarray | None:
    """Return a column as float64 if its dtype is one of numbers. A duration is in seconds."""
    if series.dtype.kind == "m":
        return series.dt.total_seconds().to_numpy(dtype=np.float64, na_value=np.nan)
    if series.dtype.kind in "iufb":
        return series.to_numpy(dtype=np.float64, na_value=np.nan)
    return None


def stored_dates(series: pd.Series) -> pd.Series | None:
    """Return a column as datetime64 in local time if its dtype is one of dates. A period is its start."""
    if isinstance(series.dtype, pd.PeriodDtype):
        return series.dt.start_time
    if series.dtype.kind != "M":
        return None
    if isinstance(series.dtype, np.dtype):
        return series
    if isinstance(series.dtype, pd.DatetimeTZDtype):
        return series.dt.tz_localize(None)
    if getattr(getattr(series.dtype, "pyarrow_dtype", None), "tz", None):
        series = series.dt.tz_localize(None)
    return series.astype(DATE_DTYPE)


def to_numbers(series: pd.Series) -> np.ndarray:
    """Return a column as float64, with NaN where a cell is missing or is no number.

    >>> to_numbers(pd.Series(["1,5", "€ 1.200,00", "n/a", None])).tolist()
    [1.5, 1200.0, nan, nan]
    """
    if (stored := stored_numbers(series)) is not None:
        return stored
    codes, values = distinct(series)
    native = native_numbers(values)
    written = np.isnan(native)
    readings = number_readings(stripped_texts(values[written]))
    native[written] = readings.values(readings.evident_mark or ".")
    return spread(native, codes)


def spreadsheet_dates(numbers: np.ndarray) -> np.ndarray:
    """Read numbers as the day counts that a spreadsheet shows for a date that lost its format."""
    low, high = _SPREADSHEET_DAYS
    days = np.where((numbers >= low) & (numbers <= high), numbers, np.nan)
    return _SPREADSHEET_EPOCH + np.round(days * 86_400).astype("timedelta64[s]")


def to_dates(series: pd.Series) -> pd.Series:
    """Return a column as datetime64 in local time, with NaT where a cell is missing or is no date.

    Dates such as 01/02/2024 follow the order that the rest of the column shows, or else put the month first.

    >>> to_dates(pd.Series(["01/02/2024", "13/02/2024"])).dt.month.tolist()
    [2, 2]
    """
    if (stored := stored_dates(series)) is not None:
        return stored
    codes, values = distinct(series)
    texts = stripped_texts(values)
    readings = read_dates(texts)
    dates = readings.values(bool(readings.evident_day_first))
    dates = np.where(np.isnat(dates), spreadsheet_dates(number_readings(texts).point), dates)
    return pd.Series(spread(dates.astype(DATE_DTYPE), codes), index=series.index, name=series.name)
