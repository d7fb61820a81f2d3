"""Columns as their distinct texts, and the guess whether those are numbers, dates or categories."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from fpc_core.data.overrides import guessed
from fpc_core.data.parsing.date_text import DateReadings, read_dates
from fpc_core.data.parsing.number_text import NumberReadings, number_readings
from fpc_core.data.parsing.time_order import are_dotted_months, year_first
from fpc_core.data.parsing.written import SPREADSHEET_DAYS, Written, pass_for_months
from fpc_core.messages.notes import Note
from fpc_core.messages.wording import count, listing, quote
from fpc_core.runtime.lazy import cached_property

# What R, spreadsheets and SAS write for every missing cell, each with the look of codes it may be one of.
FILE_WIDE_MISSING = {"NA": r"[A-Z]{2,5}", "-": r"[+\-0o/]+", ".": r"\W"}

_WORD_EDGE = r"(?:(?<![A-Za-z])|(?![A-Za-z])|(?<=[a-z])(?=[A-Z]))"
_BIRTH_NAME = re.compile(rf"{_WORD_EDGE}(?i:dob|birth[ _]?da(?:te|y)|date[ _]?of[ _]?birth){_WORD_EDGE}")
_DATE_WORDS = r"date|datum|fecha|sign(?:ed)?[ _-]?up|joined|created|updated|timestamp"
DATE_NAME = re.compile(rf"{_WORD_EDGE}(?i:{_DATE_WORDS}){_WORD_EDGE}|(?i:_at|_on)$|{_BIRTH_NAME.pattern}")
RECENT_SPREADSHEET_DAYS = (36_526, 51_136)  # 2000 to 2039
_PROBE = 200
_FEW_TIMES = 20  # Up to so many different values, 8:30 or 16:10 may as well be a slot or a ratio.


class Stack(Written):
    """Columns that are read alike. `cells` has one after another, and `codes` a row for each."""

    def __init__(self, names: list[str], cells: pd.Series, missing: tuple[str, ...]) -> None:
        super().__init__(cells, missing)
        self.names, self.codes = names, self.codes.reshape(len(names), -1)
        # Numbers that are read already, shaped like `codes`, where `texts` has only a stand-in for them.
        self.decimals: np.ndarray | None = None

    def take(self, columns: np.ndarray) -> "Stack":
        if len(columns) == len(self.names):
            return self
        codes = self.codes[columns]
        used = pd.unique(codes[codes >= 0])
        places = np.full(len(self.texts) + 1, -1)
        places[used] = np.arange(len(used))
        part = object.__new__(Stack)
        part.names, part.codes = [self.names[at] for at in columns], places[codes]
        part.texts = self.texts.iloc[used].reset_index(drop=True)
        part.missing, part.stored, part.words = self.missing[used], self.stored[used], self.words
        part.decimals = None if self.decimals is None else self.decimals[columns]
        readings = self.numbers
        part.numbers = NumberReadings(readings.point[used], readings.comma[used], readings.decorated[used])
        return part

    @property
    def title(self) -> str:
        return listing(self.names)

    @cached_property
    def rows(self) -> np.ndarray:
        """The number of cells that have each text."""
        return np.bincount(self.codes.ravel() + 1, minlength=len(self.texts) + 1)[1:]

    def guess_type(self, notes: list[str]) -> str:
        """The type of a single column."""
        if not self.solid.any():
            return "number" if self.missing.all() else "category"
        texts = self.texts[self.solid]
        if not texts.str.contains(r"\d|[０-９]").any():
            return "category"
        # As numbers, 2021.1 and 2021.10 would be one. As a date, 21-10-18 would be in 2018.
        if (starts_with_year := year_first(texts)) or are_dotted_months(texts):
            start = f"{self.title} has the year first, as in {quote(texts.iloc[0])}"
            notes.append(guessed("types", f"{start}. It stays text, which can order the rows."))
            return "category"
        if starts_with_year is None:
            doubt = f"{quote(texts.iloc[0])} could have the year first, but is read with the year last"
            notes.append(Note("types", f"In {self.title}, {doubt}. Years of four digits leave no doubt."))
        if len(texts) > _FEW_TIMES:  # A few doses or terms do well as categories.
            self.learn_unit_word()
        if (self.words or _is_worth_reading(texts, number_readings)) and self._is_mostly(
            self.numbers.readable
        ):
            is_slot = len(texts) <= _FEW_TIMES and texts.str.fullmatch(r"\d+:\d\d").any()
            return "category" if is_slot else self._type_of_digits(texts, notes)
        if _is_worth_reading(texts, read_dates) and self._is_mostly(self.dates.readable):
            is_code = (
                texts.str.fullmatch(r"[A-Za-z]+-\d+").all() and texts.str[:3].nunique() == 1
            )  # SET-10, SET-11
            return "category" if is_code else "date"
        return "category"

    def _is_mostly(self, readable: np.ndarray) -> bool:
        good, strays = self.rows[readable].sum(), self.rows[self.solid & ~readable].sum()
        # Among few distinct numbers, a word that recurs is a level of its own, like "3+" after 0, 1 and 2.
        tolerated = 0.1 if readable.sum() > 10 else 0.01
        return bool(strays <= tolerated * (good + strays) or (strays == 1 and good >= 3))

    def _type_of_digits(self, texts: pd.Series, notes: list[str]) -> str:
        lengths = texts.str.len()
        if texts.str.isdecimal().all():
            padded = lengths.min() == lengths.max() >= 4 and texts.str.startswith("0").any()
            is_long = lengths.max() > 15 and len(set(self.numbers.point[self.solid])) < len(texts)
            if padded or is_long or lengths.min() > 15:
                notes.append(guessed("types", f"{self.title} holds codes such as {quote(texts.min())}."))
                return "category"
        if texts.str.fullmatch(r"0[1-9]\.20\d\d").all() or (
            lengths.min() > 5 and pass_for_months(self.numbers.point)
        ):
            notes.append(guessed("types", f"Read {self.title} as months, such as {quote(texts.iloc[0])}."))
            return "date"
        low, high = RECENT_SPREADSHEET_DAYS
        days = self.numbers.point[self.solid]
        is_birth = _BIRTH_NAME.search(self.names[0])
        are_days = ((days >= (SPREADSHEET_DAYS[0] if is_birth else low)) & (days <= high)).all()
        if DATE_NAME.search(self.names[0]) and (are_days or self.dates.readable[self.solid].all()):
            notes.append(guessed("types", f"Read the numbers in {self.title} as dates."))
            return "date"
        if are_days and len(days) >= 10:
            notes.append(
                guessed("types", f"{self.title} is read as numbers, but may be a spreadsheet's dates.")
            )
        return "number"

    def note_unread(self, unread: np.ndarray, kind: str, notes: list[str]) -> None:
        if (lost := unread & ~self.missing).any():
            cells = f"{count(self.rows[lost].sum(), 'cell')} with {listing(self.texts[lost])}"
            verb = "holds" if len(self.names) == 1 else "hold"
            notes.append(guessed("types", f"{self.title} {verb} {kind}s, so {cells} became missing."))


def stores_days(column: pd.Series) -> bool:
    """Tell whether stored numbers would be dates in a text file, as 45322 and 20240131 are under “signup”."""
    name = str(column.name)
    if column.dtype.kind not in "iuf" or not DATE_NAME.search(name):
        return False
    return Stack([name], column, ()).guess_type([]) == "date"


def _is_worth_reading(texts: pd.Series, read: Callable[[pd.Series], NumberReadings | DateReadings]) -> bool:
    """Try a few texts of a long column before all of them."""
    return len(texts) < 100 * _PROBE or read(texts.iloc[:: len(texts) // _PROBE]).readable.mean() > 0.3
