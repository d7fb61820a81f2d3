"""Numbers as people write them: decimal commas, thousands marks, currency and percent signs, durations."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

# The patterns are in RE2's syntax, as they run on Arrow strings.
_UNIT = r"(?:(?:US|[ACR])?\p{Sc}|%|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|NOK|DKK|PLN|kr\.?|zł)"
_GAP = r"[\s\p{Zs}]*"
_WORD = r"°?\pL+(?:/\pL+)?"
PLAIN_NUMBER = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
_POINT_OR_THOUSANDS = r"[+-]?[1-9][0-9]{0,2}\.[0-9]{3}"
_MORE_THAN_DIGITS = r"[^0-9.,/ +-]|-$"
_INFINITY = r"(?i)[+\-−]?(?:inf|infinity|∞)"
_DURATION = (
    r"^(?P<sign>-?)(?:(?P<days>\d+) days?,? \+?)?"
    r"(?P<hours>\d+):(?P<minutes>[0-5]\d)(?::(?P<seconds>[0-5]\d(?:\.\d+)?))?$"
)
SIGN_OF = {"EUR": "€", "USD": "$", "US$": "$", "GBP": "£", "JPY": "¥", "INR": "₹", "PLN": "zł", "kr.": "kr"}
SECONDS = "seconds"


@dataclass(frozen=True)
class NumberReadings:
    """What each text is worth with a decimal point and with a decimal comma; NaN where it is no number."""

    point: np.ndarray
    comma: np.ndarray
    decorated: np.ndarray

    @property
    def readable(self) -> np.ndarray:
        return ~(np.isnan(self.point) & np.isnan(self.comma))

    @property
    def ambiguous(self) -> np.ndarray:
        """Texts such as 1,234 that are a different number under each mark."""
        return ~np.isnan(self.point) & ~np.isnan(self.comma) & (self.point != self.comma)

    @property
    def evident_mark(self) -> str | None:
        """The decimal mark that the unambiguous texts use, if any does."""
        lead = int(np.isnan(self.comma).sum()) - int(np.isnan(self.point).sum())
        return None if lead == 0 else "." if lead > 0 else ","

    def values(self, decimal: str) -> np.ndarray:
        """Read with this mark, and with the other one where only that makes a number."""
        first, second = (self.comma, self.point) if decimal == "," else (self.point, self.comma)
        return np.where(np.isnan(first), second, first)


def number_readings(texts: pd.Series) -> NumberReadings:
    """Read stripped texts, none of them missing, under both decimal marks.

    Arrow compiles a pattern anew for each call, so a cheap test comes before each costly one.
    """
    if not texts.str.isascii().all() and (wide := texts.str.contains("[０-９]")).any():
        texts = texts.mask(wide, texts[wide].str.normalize("NFKC"))
    plain = texts.str.fullmatch(PLAIN_NUMBER).to_numpy(bool)
    point, dotted = _floats(texts, plain), texts.str.contains(".", regex=False).to_numpy(bool)
    comma, decorated = np.where(dotted, np.nan, point), np.zeros(len(texts), bool)
    if dotted.any():
        thousands = texts.str.fullmatch(_POINT_OR_THOUSANDS).to_numpy(bool)
        comma[thousands] = np.round(point[thousands] * 1000)
    if plain.all():
        return NumberReadings(point, comma, decorated)

    if (rest := ~plain & texts.str.contains(r"[0-9]").to_numpy(bool)).any():
        bare = texts[rest]
        if bare.str.contains(_MORE_THAN_DIGITS).any():
            decorated[rest] = bare.str.contains(_UNIT)
            bare = _undecorate(bare, has_units=bool(decorated.any()))
        point[rest] = _read_with(bare, decimal=".", thousands=",")
        comma[rest] = _read_with(bare, decimal=",", thousands=".")
    has_colon = texts.str.contains(":", regex=False).any()
    if has_colon and (timed := texts.str.match(_DURATION).to_numpy(bool)).any():
        point[timed] = comma[timed] = _seconds(texts[timed])
        decorated[timed] = True
    if (endless := texts.str.fullmatch(_INFINITY).to_numpy(bool)).any():
        point[endless] = comma[endless] = np.where(texts[endless].str.match("[-−]"), -np.inf, np.inf)
    return NumberReadings(point, comma, decorated)


def read_units(texts: pd.Series, decorated: np.ndarray) -> np.ndarray:
    """The unit of each text that has one, and "" for the others."""
    units = np.full(len(texts), "", object)
    if decorated.any():
        found = pc.extract_regex(pa.array(texts[decorated]), f"(?P<unit>{_UNIT})")
        signs = pc.struct_field(found, "unit").to_pandas()
        units[decorated] = signs.replace(SIGN_OF).fillna(SECONDS).to_numpy(object)
    return units


def shared_unit_words(texts: pd.Series) -> tuple[str, ...]:
    """The word that follows every number, as in 15 kg, in the singular and plural that occur."""
    texts = texts[texts.str.contains("[0-9]")]
    if not texts.str.fullmatch(rf"[-+−]?[0-9.,'’\p{{Zs}}]+\p{{Zs}}{_WORD}").all():
        return ()
    words = sorted(texts.str.replace(r"^.*\p{Zs}", "", regex=True).unique())
    stems = {word.removesuffix("s") if len(word) > 2 else word for word in words}
    return unit_words(words) if len(stems) == 1 else ()


def unit_words(units: Sequence[str]) -> tuple[str, ...]:
    """Those that are read only in a column that was trained with them."""
    words = [unit for unit in units if unit.strip("°").replace("/", "").isalpha() and unit != SECONDS]
    return tuple(word for word in words if not pc.match_substring_regex(word, f"^{_UNIT}$").as_py())


def _seconds(texts: pd.Series) -> np.ndarray:
    parts = pa.Table.from_struct_array(pc.extract_regex(pa.array(texts), _DURATION)).to_pandas()
    days, hours, minutes, seconds = (
        parts[name].replace("", "0").astype(float).to_numpy()
        for name in ("days", "hours", "minutes", "seconds")
    )
    sign, clock = np.where(parts["sign"] == "-", -1, 1), 3600 * hours + 60 * minutes + seconds
    # Python and pandas write minus one hour as a negative day plus 23 hours.
    return sign * days * 86_400 + np.where(parts["days"] == "", sign, 1) * clock


def _undecorate(texts: pd.Series, has_units: bool) -> pd.Series:
    texts = texts.str.replace("[−–]", "-", regex=True).str.replace(r"[\p{Zs}'’]", " ", regex=True)
    if has_units:
        texts = texts.str.replace(rf"^([-+(]?){_GAP}{_UNIT}{_GAP}", r"\1", regex=True)
        texts = texts.str.replace(rf"{_GAP}{_UNIT}(\)?)$", r"\1", regex=True)
    # Accountants write a negative amount as (12) or 12-.
    return texts.str.replace(r"^\((.+)\)$", r"-\1", regex=True).str.replace(r"^(.+)-$", r"-\1", regex=True)


def _read_with(texts: pd.Series, decimal: str, thousands: str) -> np.ndarray:
    groups = rf"[1-9][0-9]{{0,2}}(?:[{thousands} ][0-9]{{3}})+"
    if thousands == ",":
        groups += r"|[1-9][0-9]?(?:,[0-9][0-9])+,[0-9]{3}"  # India's 12,34,567
    number = rf"[+-]?(?:(?:[0-9]+|{groups})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][+-]?[0-9]+)?"
    valid = texts.str.fullmatch(number).to_numpy(bool)
    if not valid.any():
        return np.full(len(texts), np.nan)
    return _floats(texts.str.replace(thousands, "").str.replace(" ", "").str.replace(decimal, "."), valid)


def _floats(texts: pd.Series, valid: np.ndarray) -> np.ndarray:
    values = np.full(len(texts), np.nan)
    values[valid] = pa.array(texts).filter(valid).cast(pa.float64())
    values[np.isinf(values)] = np.nan
    return values
