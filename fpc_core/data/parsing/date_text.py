"""Dates, months, weeks and quarters as people write them, with or without a time and its zone."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fpc_core.data.parsing.zones import read_zone

DATE_DTYPE = "datetime64[us]"

_MONTH_NAMES = (
    "january february march april may june july august september october november december",
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "januari februari maart april mei juni juli augustus september oktober november december",
)
MONTHS = {"mrz": 3, "mrt": 3} | {
    spelling: number
    for names in _MONTH_NAMES
    for number, name in enumerate(names.split(), start=1)
    for spelling in (name, name[:3], name[:4], str(number), f"{number:02}")
    if spelling != "jui"
}
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_NAME = r"(?P<month>[a-zäçéû]{3,9})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_RECENT_YEAR = r"(?P<year>(?:19|20)\d\d)"
_CLOCK = (
    r"(?P<hour>\d\d?)(?:[:.]?(?P<minute>[0-5]\d)(?:[:.]?(?P<second>\d\d(?:\.\d+)?))?)?"
    r" ?(?:(?P<half>[ap])\.?m\b\.?)?(?P<zone>(?:[ +\[a-z-].*)?)"
)
_TIME = rf"(?:(?:t|:|,? +(?:at )?){_CLOCK})?"
_DAY_OR_MONTH_FIRST = rf"(?P<day>\d\d?)(?:[-/]|\. ?)(?P<month>\d\d?)(?:[-/]|\. ?){_YEAR}{_TIME}"
_LAYOUTS = (
    rf"(?P<year>\d{{4}})[-/.年](?P<month>\d\d?|[a-z]{{3}})[-/.月](?P<day>\d\d?)日?{_TIME}",
    _DAY_OR_MONTH_FIRST,
    rf"{_DAY}(?: de |[-/ ])?{_NAME},?(?: de |[-/ ])?{_YEAR}{_TIME}",
    rf"{_NAME} +{_DAY} {_CLOCK} (?P<year>\d{{4}})",  # As Unix and Twitter write it.
    rf"{_NAME}[-/ ]{_DAY},?[-/ ]{_YEAR}{_TIME}",
    rf"{_RECENT_YEAR}(?P<month>\d\d)(?P<day>\d\d){_TIME}",
    rf"{_NAME},?[-/ ]?(?P<year>\d{{4}})",
    rf"{_NAME}(?:-| ?['’])(?P<year>\d\d)",
    rf"{_RECENT_YEAR}(?:[-/年]|[- ]?m)(?P<month>\d\d?)月?",
    rf"{_RECENT_YEAR}[-/ ]{_NAME}",
    rf"(?P<month>\d\d?)[-/.]{_RECENT_YEAR}",
    rf"{_RECENT_YEAR}[-/ ]?q(?P<quarter>[1-4])",
    rf"q(?P<quarter>[1-4])[-/ ]?{_RECENT_YEAR}",
    rf"{_RECENT_YEAR}[-/ ]?w(?P<week>\d\d?)(?:-?(?P<weekday>[1-7]))?",
)
_LIKE_A_DATE = r"\d{4}|\d[-/.] ?\d+[-/.] ?\d\d|[a-zäçéû]{3}.*\d\d"  # Compiling every layout takes long.
_FIRST_YEAR_OF_LAST_CENTURY = 69  # As in POSIX: 68 is 2068, and 69 is 1969.


@dataclass(frozen=True)
class DateReadings:
    """Each text read with the day first and with the month first; NaT where it is no date."""

    day_first: np.ndarray
    month_first: np.ndarray
    zones: np.ndarray  # As `read_zone` names them.

    @property
    def readable(self) -> np.ndarray:
        return ~(np.isnat(self.day_first) & np.isnat(self.month_first))

    @property
    def ambiguous(self) -> np.ndarray:
        """Texts such as 01/02/2024 that are a different date in each order."""
        return ~np.isnat(self.day_first) & ~np.isnat(self.month_first) & (self.day_first != self.month_first)

    @property
    def evident_day_first(self) -> bool | None:
        """The order that the unambiguous texts use, if any does."""
        lead = int(np.isnat(self.month_first).sum()) - int(np.isnat(self.day_first).sum())
        return None if lead == 0 else lead > 0

    def values(self, day_first: bool) -> np.ndarray:
        """Read in this order, and in the other one where only that makes a date."""
        first, second = (self.day_first, self.month_first)[:: 1 if day_first else -1]
        return np.where(np.isnat(first), second, first)


def read_dates(texts: pd.Series) -> DateReadings:
    """Read stripped texts, none of them missing, in both orders."""
    day_first, zones = np.full(len(texts), "NaT", DATE_DTYPE), np.full(len(texts), "", object)
    month_first = day_first.copy()
    lowered = texts.str.lower()
    unread = np.flatnonzero(lowered.str.contains(_LIKE_A_DATE))
    for layout in _LAYOUTS:
        if not len(unread):
            break
        found = pc.extract_regex(pa.array(lowered.iloc[unread]), f"^{_WEEKDAY}{layout}$")
        matched = np.asarray(found.is_valid())
        if not matched.any():
            continue
        parts = pa.Table.from_struct_array(found.drop_null()).to_pandas()
        rows, unread = unread[matched], unread[~matched]
        day_first[rows] = month_first[rows] = _assemble(parts)
        if layout is _DAY_OR_MONTH_FIRST:
            month_first[rows] = _assemble(parts.rename(columns={"day": "month", "month": "day"}))
        if "zone" in parts:
            codes, written = pd.factorize(parts["zone"])
            zones[rows] = np.array([read_zone(text) for text in written], object)[codes]
    unknown = pd.isna(zones)
    day_first[unknown] = month_first[unknown] = np.datetime64("NaT")
    return DateReadings(day_first, month_first, np.where(unknown, "", zones))


def period_of(text: str) -> pd.DateOffset:
    """How long the day, week, month or quarter lasts that a text names."""
    matches = (re.fullmatch(_WEEKDAY + layout, text.strip().lower()) for layout in _LAYOUTS)
    parts = next((found.groupdict() for found in matches if found), {"day": ""})
    if "day" in parts or parts.get("weekday"):
        return pd.DateOffset(days=1)
    return pd.DateOffset(days=7) if "week" in parts else pd.DateOffset(months=3 if "quarter" in parts else 1)


def _assemble(parts: pd.DataFrame) -> np.ndarray:
    """A month, a week or a quarter is its first day."""

    def number(name: str) -> np.ndarray:
        if name not in parts:
            return np.zeros(len(parts))
        return pc.utf8_lpad(pa.array(parts[name]), 1, "0").cast(pa.float64()).to_numpy(zero_copy_only=False)

    year, hour = number("year"), number("hour")
    year = year + np.select([year >= 100, year >= _FIRST_YEAR_OF_LAST_CENTURY], [0, 1900], 2000)
    month = (
        parts["month"].map(MONTHS).to_numpy(float)
        if "month" in parts
        else (3 * number("quarter") - 2).clip(1)
    )
    months = (12 * (year - 1970) + np.nan_to_num(month) - 1).astype(np.int64).astype("datetime64[M]")
    days = months + (number("day") - ("day" in parts)).astype(np.int64).astype("timedelta64[D]")
    is_wrong = np.isnan(month) | (days.astype("datetime64[M]") != months) | (year < 1000)
    if "week" in parts:  # ISO 8601's first week holds the 4th of January.
        week, first_monday = number("week"), np.busday_offset(days + 3, 0, "backward", weekmask="Mon")
        days = first_monday + (7 * (week - 1) + number("weekday").clip(1) - 1).astype(np.int64)
        is_wrong |= week > 53
    if "hour" in parts:
        is_wrong |= (hour > 24) | ((parts["hour"] != "") & (parts["minute"] + parts["half"] == "")).to_numpy()
        hour = np.where(parts["half"] == "", hour, hour % 12 + 12 * (parts["half"] == "p"))
    days[is_wrong] = np.datetime64("NaT")
    seconds = hour * 3600 + number("minute") * 60 + number("second")
    return days.astype(DATE_DTYPE) + np.round(seconds * 1e6).astype("timedelta64[us]")
