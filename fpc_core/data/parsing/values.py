"""When two cells mean the same thing, and the values that a column stores."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date, datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fpc_core.messages.errors import FPCError

_DECIMAL = re.compile(r"([+-]?)0*([0-9]+)(?:\.([0-9]*))?")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\u00ad"))
# What word processors and East Asian keyboards put in place of ASCII.
_PLAIN_FORMS = str.maketrans("‘’“”–—−", "''\"\"---") | {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_FINAL_STOP = re.compile(r"(?<=\w[^\W\d])\.$")
# Turkish has two i's, Greek capitals drop their accents, and Arabic may be stretched or have its vowels.
_CASELESS = str.maketrans(
    "ıάέήίόύώ", "iαεηιουω", "\u0640\ufe0e\ufe0f" + "".join(map(chr, range(0x64B, 0x653)))
)
_SHORT_LIST = 100


def category_label(value: object) -> str:
    """Return the text to show for a cell, which is empty for a missing one.

    >>> category_label(1.0), category_label(" New  York "), category_label(None)
    ('1', 'New York', '')
    """
    text = cell_text(value)
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    return " ".join(text.split())


def fold_case(text: str) -> str:
    """Return text in the form that is the same for every letter case, in any language.

    >>> [fold_case(text) for text in ("İptal", "KIRMIZI", "kırmızı", "großartig", "ΚΑΛΟΣ", "καλός")]
    ['iptal', 'kirmizi', 'kirmizi', 'grossartig', 'καλοσ', 'καλοσ']
    """
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", text.casefold().replace("i\u0307", "i")).translate(_CASELESS)


def category_key(value: object) -> str | None:
    """Return the key under which two spellings are one category, or None for a missing or blank cell.

    >>> {category_key(value) for value in (1, 1.0, "1", " 1.0")}
    {'1'}
    >>> category_key(True) == category_key("TRUE"), category_key("NA"), category_key(" ")
    (True, 'na', None)
    """
    key = fold_case(category_label(value)).translate(_PLAIN_FORMS)
    if number := _DECIMAL.fullmatch(key):
        sign, whole, fraction = number.groups("")
        digits = f"{whole}.{fraction}" if fraction.strip("0") else whole  # 1.10 is not 1.1, as a version.
        return f"-{digits}" if sign == "-" and digits != "0" else digits
    return _FINAL_STOP.sub("", key) or None


def cell_text(value: object) -> str:
    """Return any object as the text that a file would hold for it."""
    try:
        if isinstance(value, str):
            return str(value)
        if pd.isna(value) is True or pd.isna(value) is np.True_:
            return ""
        if isinstance(value, float | np.floating):
            return np.format_float_positional(value, trim="-") if value else "0"
        if isinstance(value, Decimal):
            return format(value, "f")
        if isinstance(value, date | datetime | np.datetime64):
            return str(pd.Timestamp(value)).removesuffix(" 00:00:00")
        return value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)
    except Exception:  # An object's own __str__ can raise anything.
        return f"<{type(value).__name__}>"


def distinct(series: pd.Series) -> tuple[np.ndarray, pd.Series]:
    """Return each row's position among the distinct values (-1 where missing), and those values."""
    if _is_short_list(series.dtype):  # Several times quicker than pandas, for a small table's many reads.
        listed = series.array.codes
        used, places = pd.unique(listed[listed >= 0]), np.full(_SHORT_LIST + 1, -1)
        places[used] = np.arange(len(used))
        return places[listed], pd.Series(series.dtype.categories.to_numpy(object)[used], dtype=object)
    try:
        codes, values = pd.factorize(stored_numbers(series) if _is_float32(series.dtype) else series)
    except (TypeError, NotImplementedError, UnicodeError):  # Lists and the like cannot be hashed.
        codes, values = pd.factorize(series.astype(object).map(cell_text))
    if not isinstance(values.dtype, pd.StringDtype):
        return codes, pd.Series(values.astype(object), dtype=object)
    return codes, pd.Series(values, dtype="str")


def listed_values(series: pd.Series) -> tuple[np.ndarray, list[object]]:
    """As `distinct`, but a categorical column's own list is taken if it is short, unused values and all."""
    if _is_short_list(series.dtype):
        return series.array.codes, series.dtype.categories.tolist()
    codes, values = distinct(series)
    return codes, values.tolist()


def _is_short_list(dtype: object) -> bool:
    return isinstance(dtype, pd.CategoricalDtype) and len(dtype.categories) <= _SHORT_LIST


def stripped_texts(values: pd.Series) -> pd.Series:
    """Return values, none of them missing, as Arrow strings without outer spaces."""
    if not isinstance(values.dtype, pd.StringDtype):
        values = text_column(map(cell_text, values))
    return values.str.strip()


def text_column(texts: Iterable[str]) -> pd.Series:
    try:
        return pd.Series(list(texts), dtype="str")
    except UnicodeError as error:
        raise FPCError(f"A cell is no valid text ({error}). Load the data in its own encoding.") from error


def is_spelled(texts: pd.Series, spellings: Iterable[str]) -> np.ndarray:
    """Tell which stripped texts are one of these spellings, in any letter case."""
    wanted = pa.array([spelling.strip().lower() for spelling in spellings], pa.large_string())
    return np.array(pc.is_in(pc.utf8_lower(pa.array(texts)), wanted))


def spread(values: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Undo `distinct` for floats: one value for each row."""
    return np.append(values, np.nan)[codes]


def stored_numbers(series: pd.Series) -> np.ndarray | None:
    """Return a column as float64 if its dtype is one of numbers. A duration is in seconds."""
    if series.dtype.kind == "m":
        return series.dt.total_seconds().to_numpy(dtype=np.float64, na_value=np.nan)
    if series.dtype.kind not in "iufb":
        return None
    if isinstance(series.dtype, np.dtype):  # Several times quicker, for a small table's many reads.
        numbers = np.asarray(series.values, np.float64)
    else:
        numbers = series.to_numpy(dtype=np.float64, na_value=np.nan)
    return _as_typed(numbers) if _is_float32(series.dtype) else numbers


def _is_float32(dtype: object) -> bool:
    return getattr(getattr(dtype, "numpy_dtype", dtype), "type", None) is np.float32


def _as_typed(numbers: np.ndarray) -> np.ndarray:
    """The short decimals that float32 numbers stand for: 0.3, not 0.30000001, which is past a cut at 0.3."""
    with np.errstate(all="ignore"):
        places, narrow = -1 - np.floor(np.log10(np.abs(numbers))), numbers.astype(np.float32)
        for digits in (7, 6):
            scale = 10 ** (places + digits).clip(0)
            short = (numbers * scale).round() / scale
            numbers = np.where(short.astype(np.float32) == narrow, short, numbers)
    return numbers


def stored_dates(series: pd.Series) -> pd.Series | None:
    """Return a column in one of pandas' own dtypes for dates, if it has dates. A period is its start."""
    if isinstance(series.dtype, pd.PeriodDtype):
        return series.dt.start_time
    if series.dtype.kind != "M":
        return None
    if not isinstance(series.dtype, pd.ArrowDtype):
        return series
    return pa.array(series).to_pandas(date_as_object=False).set_axis(series.index).rename(series.name)
