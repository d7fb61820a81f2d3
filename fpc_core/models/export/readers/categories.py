"""Categories, and columns in which only presence counts."""

import re
from collections.abc import Iterator
from string import ascii_lowercase, ascii_uppercase

from fpc_core.data.parsing.values import category_key
from fpc_core.data.parsing.written import ON_OFF
from fpc_core.items.condition import Condition
from fpc_core.items.kinds.category import MISSING, UNSEEN
from fpc_core.models.export.readers.reader import Reader

# SQLite lowers no other letters, and PostgreSQL only in some locales.
_ASCII_LOWER = str.maketrans(ascii_uppercase, ascii_lowercase)
_NUMBER = re.compile(r"-?[0-9]+(?:[.,][0-9]+)?")
_CLOCK = re.compile(r"[0-9]:[0-9][0-9]")


class CategoryReader(Reader):
    """The value is tidy text, in lower case unless case tells two values apart."""

    def read(self) -> None:
        say, labels, missing = self.say, self.feature.categories, ("", *self.feature.notation.missing)
        cased = self.probe(own for label in labels for own in (label, label.lower(), label.upper()))
        self.is_cased = any(not cased[own] == cased[own.lower()] == cased[own.upper()] for own in labels)
        spellings = [own for label in (*labels, *missing) for own in self._spellings(label)]
        found = self.probe([*spellings, *ON_OFF, "0.0", "1.0"])
        self.codes = {
            text: code for text, code in found.items() if code != UNSEEN and text == " ".join(text.split())
        }
        self.value = say.let(self.feature.column, self.folded(self.tidied(self.written)))
        self.doubts = [say.negated(say.is_in(self.value, self.codes))]
        # A new value in printable ASCII, with no digit or final stop, is no other spelling of a known one.
        is_simple = say.is_simple(self.value)
        self.unread = say.all_of([*self.doubts, say.negated(is_simple)])

    def plain_value(self) -> str | None:
        # A database that types a time or a duration spells it in its own way.
        is_plain = self.feature.notation.plain and not any(map(_CLOCK.search, self.feature.categories))
        return self.folded(self.say.trim(self.written)) if is_plain else None

    def folded(self, text: str) -> str:
        return text if self.is_cased else self.say.lower(text)

    def _spellings(self, label: str) -> Iterator[str]:
        for text in variants(label, self.feature.notation.plain):
            yield from (text, text.lower(), text.upper()) if self.is_cased else lowered(text)

    def meets(self, condition: Condition, value: str) -> str:
        codes = set(self.probe(map(str, condition.values)).values()) - {MISSING}
        codes |= set() if condition.test == "in" else {MISSING}
        found = self.say.is_in(value, (text for text, code in self.codes.items() if code in codes))
        return self.say.negated(found) if condition.test == "not in" else found


class PresenceReader(Reader):
    """It takes one step only, since a basket model can have very many of these."""

    def read(self) -> None:
        say, missing = self.say, (own.strip().lower() for own in self.feature.notation.missing)
        states = self.probe(["", *missing, *ON_OFF, "0.0", "0.00", "1.0", "1.00"])
        text = say.lower(say.trim(self.written))
        is_off = say.is_in(text, (own for own, state in states.items() if not state))
        self._flag = say.first_of([(is_off, "0")], "1")
        self.value = say.let(self.feature.column, self._flag)
        self.unread = say.negated(say.is_in(text, states))
        self.doubts = [self.unread]

    def plain_value(self) -> str:
        return self._flag

    def meets(self, condition: Condition, value: str) -> str:
        return f"{value} = {int(condition.test == 'present')}"


def lowered(text: str) -> list[str]:
    """What an engine may make of this text in any letter case."""
    return [text.lower(), *(own.translate(_ASCII_LOWER) for own in (text, text.upper(), text.capitalize()))]


def variants(label: str, is_plain: bool) -> Iterator[str]:
    """Texts that may mean the same: as people retype it, and as a database or a sheet keeps a number."""
    key = category_key(label) or ""
    yield label
    if not is_plain and key[-1:].isalpha():
        yield from (key, f"{key}.", f"{label}.", label.removesuffix("."))
    if not is_plain:
        yield from (key, label.replace("'", "’"), label.replace("-", "–"))
    if len(numbers := _NUMBER.findall(label)) == 1:
        number = float(numbers[0].replace(",", "."))
        for own in (number, round(number / 100, 15)) if "%" in label else (number,):
            yield from (key, f"{key}.0", repr(own), repr(own).removesuffix(".0"))
