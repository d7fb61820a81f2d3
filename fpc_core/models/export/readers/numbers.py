"""Numbers, with their marks, units and durations.

A text is known by its shape, in which each digit is a 9. That leaves the other digits free as markers.
"""

from itertools import product
from typing import Any, cast

from fpc_core.data.parsing.number_text import SECONDS, SIGN_OF
from fpc_core.data.parsing.written import ON_OFF, missing_numbers
from fpc_core.models.export.dialects import Sql
from fpc_core.models.export.language import Language
from fpc_core.models.export.readers.reader import DIGITS, Reader

_INFINITY = 9e307  # Excel has no infinity, and takes no constant much larger.
_WIDE_SPACES = "\u00a0\u202f"
_ONE_FOR_A_RUN = {"9": "12", "21": "", "12": "9"}
_SIGNS = ("{}", "-{}", "+{}", "({})", "{}-", "−{}")
_DURATIONS = [
    f"{days}9{clock}"
    for days in ("", "9 day ", "9 days ", "9 day, ", "9 days, ")
    for clock in ("3", "33", "33.9")
]


class NumberReader(Reader):
    def read(self) -> None:
        say, feature, notation = self.say, self.feature, self.feature.notation
        self.text = self.digits = text = self.let(
            "text", say.stripped(say.translated(self.written, _WIDE_SPACES, " "))
        )
        self.is_stored, stored = say.is_stored(self.cell), say.stored_number(self.cell, text, notation.units)
        self.is_plain = notation.plain and not notation.units and notation.decimal != ","
        cases, written = (
            ([], say.number_of(text))
            if self.is_plain
            else ([*self._durations(), *self._amounts()], say.missing)
        )
        words = {"inf": 1, "infinity": 1, "-inf": -1, "-infinity": -1}
        meanings = {word: sign * _INFINITY for word, sign in words.items() if sign in feature.infinities}
        if feature.codes and set(feature.codes) <= {0, 1}:
            meanings |= {word: float(is_on) for word, is_on in ON_OFF.items()}
        cases = [(self.is_stored, stored)] * (stored != written) + cases
        for meaning in sorted(set(meanings.values())):
            spelled = say.is_in(say.lower(text), (word for word, own in meanings.items() if own == meaning))
            cases.insert(0, (spelled, say.real(meaning)))
        if spelled_missing := [
            own.strip().lower() for own in notation.missing if any(map(str.isdecimal, own))
        ]:
            cases.insert(0, (say.is_in(say.lower(text), spelled_missing), say.missing))
        self.value = number = say.let(feature.column, say.as_real(say.first_of(cases, written)))
        if marks := missing_numbers(notation.missing):
            self.value = say.let(
                feature.column, say.first_of([(say.is_one_of(number, marks), say.missing)], number)
            )
        no_number = say.all_of([say.is_missing(number), say.negated(self.is_blank(text))])
        self.unread = say.any_of([no_number, *self._guesses()])
        self.doubts = [self.unread, *strange(say, feature, self.value), *self._ambiguous()]

    def plain_value(self) -> str | None:
        say, feature = cast(Sql, self.say), self.feature
        if not self.is_plain or feature.infinities:
            return None
        value = say.plain_number(self.cell)
        for mark in missing_numbers(feature.notation.missing):
            value = f"NULLIF({value}, {say.number(mark)})"
        return value

    def _shape(self, text: str) -> str:
        return self.say.translated(text, DIGITS, "9")

    def _amounts(self) -> list[tuple[str, str]]:
        """Digits, perhaps in groups, inside a frame of signs and units. The feature reads each frame."""
        say, notation = self.say, self.feature.notation
        mark, group = (",", ".") if notation.decimal == "," else (".", ",")
        units = [
            own
            for own in (*SIGN_OF, *notation.units)
            if SIGN_OF.get(own, own) in set(notation.units) - {SECONDS}
        ]
        units.sort(key=len, reverse=True)
        places = [form.replace("?", unit) for unit in units for form in ("?{}", "? {}", "{}?", "{} ?")]
        frames = {form for a, b in product(_SIGNS, ["{}", *places]) for form in (a.format(b), b.format(a))}
        signed = {
            frame: own
            for frame, own in self.probe(sorted(own.format(5) for own in frames)).items()
            if abs(own) == 5
        }

        grouped = {"9 9": f"9{group}9", "9'9": f"9{group}9", f"9999{group}": "8", f"{group}999": "0"}
        if notation.stores_numbers and mark == ",":  # There 1.234 is a stored number, not a thousand.
            grouped = {"9.": "8"} | grouped
        shape = self.let("shape", say.replaced(self._shape(self.text), grouped))
        whole = {
            "0000": "0",
            "000": "0",
            "00": "0",
            f"90{mark}9": "5",
            f"9{mark}9": "5",
            "90": "5",
            f"{mark}9": "5",
            "9": "5",
        }
        frame = self.let("frame", say.replaced(say.replaced(shape, _ONE_FOR_A_RUN), whole))
        bare = say.translated(say.replaced(self.text, dict.fromkeys(units, "")), " '()+-−", "")
        self.digits = self.let("digits", bare)
        size = self.let(
            "size",
            say.number_of(say.replaced(self.digits, {group: ""} | ({} if mark == "." else {mark: "."}))),
        )
        # 0,123 is no thousand.
        is_fraction = say.all_of([say.has(shape, "0"), say.is_in(say.piece(self.digits, 1, 1), "0")])
        positive, negative = ([own for own, number in signed.items() if number == side] for side in (5, -5))
        powers = [f"{sign}5{e}{power}5" for sign in ("", "-") for e in "eE" for power in ("", "+", "-")]
        is_power = say.all_of([say.is_in(frame, powers), say.negated(say.has(self.text, ","))])
        return [
            (is_fraction, say.missing),
            (say.is_in(frame, positive), size),
            (say.is_in(frame, negative), f"-{size}"),
            (is_power, say.number_of(self.text)),
        ]

    def _durations(self) -> list[tuple[str, str]]:
        say, text = self.say, self.text
        if SECONDS not in self.feature.notation.units:
            return []
        shape = self.let(
            "clock shape",
            say.replaced(self._shape(say.stripped(self.written)), {":99": "3"} | _ONE_FOR_A_RUN),
        )
        words = self.let(
            "clock", say.squeezed(say.replaced(text, {"days": "", "day": "", ",": " ", ":": " "}))
        )
        words = self.let(
            "clock parts", say.first_of([(say.has(text, "day"), words)], say.joined([say.text("0 "), words]))
        )
        days, hours, minutes, seconds = (
            self.let(what, say.or_else(word_number(say, words, at, 40), "0"))
            for at, what in enumerate(("days", "hours", "minutes", "seconds"))
        )
        tests = [
            say.is_in(shape, _DURATIONS),
            f"{say.length(words)} < 40",
            f"{minutes} < 60",
            f"{seconds} < 60",
        ]
        clock = (say.all_of(tests), f"86400 * {days} + (3600 * {hours} + 60 * {minutes} + {seconds})")
        return (
            [(say.is_interval(self.cell), say.seconds_of(self.cell)), clock] if say.is_interval else [clock]
        )

    def _within(self, factor: float = 1) -> str:
        low, high = (self.say.number(float(f"{own / factor:.15g}")) for own in self.feature.extent)
        return self.say.compares(self.value, f">= {low}", f"<= {high}")

    def _outside(self) -> str:
        say, (low, high) = self.say, map(self.say.number, self.feature.extent)
        return say.any_of([say.compares(self.value, f"< {low}"), say.compares(self.value, f"> {high}")])

    def _ends_in_three(self, *marks: str) -> str:
        """As 1,234 does, which the other decimal mark would read as another number."""
        say, digits = self.say, self.digits
        mark = say.piece(say.joined([say.text("0000"), digits]), f"{say.length(digits)} + 1", 1)
        return say.all_of([say.negated(self.is_stored), say.is_in(mark, marks)])

    def _guesses(self) -> list[str]:
        """Where the feature may take another reading, as being more like the training values."""
        say, feature, guesses = self.say, self.feature, []
        if SECONDS in feature.notation.units and say.is_long:
            # DuckDB reads a Parquet duration, and pandas writes one, as a count of some unit that is lost.
            guesses += [say.all_of([say.is_long(self.cell), say.compares(self.value, "<> 0")])]
        if not feature.extent:
            return guesses
        mark, group = (",", ".") if feature.notation.decimal == "," else (".", ",")
        if feature.has_thousandths:
            guesses += [say.all_of([self._outside(), self._within(1e-3), self._ends_in_three(group)])]
        elif max(map(abs, feature.extent)) >= 1000:
            guesses += [say.all_of([self._outside(), self._within(1e3), self._ends_in_three(mark)])]
        if "%" in feature.notation.units:
            guesses += [say.all_of([self._is_bare_fraction(), self._outside(), self._within(100)])]
        return guesses

    def _is_bare_fraction(self) -> str:
        say = self.say
        return say.all_of(
            [say.compares(self.value, ">= -1", "<= 1", "<> 0"), say.negated(say.has(self.text, "%"))]
        )

    def _ambiguous(self) -> list[str]:
        """What the feature reads in the usual way, and still doubts."""
        say, feature, tests = self.say, self.feature, []
        if (
            feature.notation.decimal is None
            and feature.has_thousandths
            and max(map(abs, feature.extent)) >= 1000
        ):
            tests += [say.all_of([self._within(), self._within(1e3), self._ends_in_three(".")])]
            tests += [say.all_of([self._within(), self._within(1e-3), self._ends_in_three(",")])]
        if "%" in feature.notation.units and feature.extent:
            tests += [say.all_of([say.negated(self.is_stored), self._is_bare_fraction()])]
        return tests


def strange(say: Language, feature: Any, value: str) -> list[str]:
    """Tests for a number that is unlike the training values."""
    if feature.codes:
        return [say.compares(value, *(f"<> {say.number(code)}" for code in feature.codes))]
    tests = []
    for side, edge, beyond, short in (
        zip((-1, 1), feature.beyond, "<>", "><", strict=True) if feature.extent else ()
    ):
        finite = [f"{short} {say.number(side * _INFINITY)}"] * (side in feature.infinities)
        tests += [say.compares(value, f"{beyond} {say.number(edge)}", *finite)] * (abs(edge) < _INFINITY)
    return tests


def word_number(say: Language, words: str, at: int, width: int) -> str:
    """The number in the word at this position. Together the words are shorter than `width`."""
    word = say.trim(say.piece(say.replaced(words, {" ": " " * width}), 1 + at * width, width))
    return say.number_of(say.let(f"word {at + 1}", word))
