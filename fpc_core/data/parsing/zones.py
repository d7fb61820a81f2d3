"""Time zones as people write them, and the one zone in which a column's times are shown."""

import re
from functools import cache
from zoneinfo import available_timezones

import numpy as np
import pandas as pd

# Where two zones share letters, these are the commoner: CST is American, and IST is Indian.
_LETTERS = {
    "UTC": "z ut utc gmt wet",
    "+01:00": "cet mez bst west wat",
    "+02:00": "cest mesz eet sast cat",
    "+03:00": "eest msk eat",
    "+05:00": "pkt",
    "+05:30": "ist",
    "+07:00": "ict wib",
    "+08:00": "hkt sgt pht awst",
    "+09:00": "jst kst",
    "+09:30": "acst",
    "+10:00": "aest",
    "+10:30": "acdt",
    "+11:00": "aedt",
    "+12:00": "nzst",
    "+13:00": "nzdt",
    "-03:00": "adt brt art",
    "-04:00": "ast edt",
    "-05:00": "est cdt",
    "-06:00": "cst mdt",
    "-07:00": "mst pdt",
    "-08:00": "pst akdt",
    "-09:00": "akst",
    "-10:00": "hst",
    "America/New_York": "et",
    "America/Chicago": "ct",
    "America/Denver": "mt",
    "America/Los_Angeles": "pt",
}
_BY_LETTERS = {letters: zone for zone, spellings in _LETTERS.items() for letters in spellings.split()}
_OFFSET = re.compile(r"(?:utc|gmt|z)? ?([+-])([01]?\d)(?::?([0-5]\d))?(?:$|[ \[(].*)")
_LATEST = np.datetime64("9999-12-30", "us")  # Databases write "never" as the last day that Python has.
# One place for each common rule of summer time.
_SUMMER_TIME = (
    *("Europe/London", "Europe/Berlin", "Europe/Helsinki", "Asia/Jerusalem", "America/Halifax"),
    *("America/New_York", "America/Chicago", "America/Denver", "America/Los_Angeles", "America/Anchorage"),
    *("America/Santiago", "Australia/Adelaide", "Australia/Sydney", "Pacific/Auckland"),
)


def read_zone(text: str) -> str | None:
    """Return what follows a time, in lower case, as a zone's name: "" for nothing, None for no known zone.

    >>> [read_zone(text) for text in ("gmt-5", "+0100 (cet)", "pdt", "[europe/rome]", "", "sharp")]
    ['-05:00', '+01:00', '-07:00', 'Europe/Rome', '', None]
    """
    if not (text := text.strip(" ([])")):
        return ""
    if offset := _OFFSET.fullmatch(text):
        name = f"{offset[1]}{int(offset[2]):02}:{offset[3] or '00'}"
        return "UTC" if name[1:] == "00:00" else name
    return _places().get(text) if "/" in text else _BY_LETTERS.get(text)


@cache
def _places() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()}


def in_zone(clocks: np.ndarray, zones: np.ndarray, zone: str | None) -> pd.DatetimeIndex:
    """Times on the clocks of their `zones`, as times in `zone`. One with no zone is taken to be there."""
    if zone is None:
        return pd.DatetimeIndex(clocks)
    clocks = np.minimum(clocks, _LATEST)
    instants = clocks.copy()
    for own in pd.unique(zones):
        local = pd.DatetimeIndex(clocks[zones == own])
        placed = local.tz_localize(own or zone, np.ones(len(local), bool), pd.Timedelta(hours=1))
        instants[zones == own] = placed.tz_convert(None)
    return pd.DatetimeIndex(instants, tz="UTC").tz_convert(zone)


def common_zone(clocks: np.ndarray, zones: np.ndarray) -> str | None:
    """The place whose clock shows these very times, summer and winter; or else the commonest zone."""
    known = (zones != "") & ~np.isnat(clocks)
    clocks, zones = clocks[known], zones[known]
    names, counts = np.unique(zones.astype(str), return_counts=True)
    if len(names) == 2:
        instants = in_zone(clocks, zones, "UTC")
        for place in _SUMMER_TIME:
            if (instants.tz_convert(place).tz_localize(None) == clocks).all():
                return place
    return str(names[counts.argmax()]) if len(names) else None
