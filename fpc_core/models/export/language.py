"""What a language must be able to say for a model to be written in it."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

Form = Callable[..., str]
# Half of a surrogate pair, which no name or value can hold, stands on both sides of a reference.
_MARK = "\ud801"
_REFERENCE = re.compile(f"{_MARK}([^{_MARK}]*){_MARK}")
_LONGEST_CHAIN = 30


class Language:
    """Expressions are text. The languages share arithmetic and comparisons. Text is never missing."""

    title: str
    missing: str  # A number that is not there.

    cell_text: Form  # Of a cell of any type.
    is_stored: Form  # Whether a cell is of a numeric type.
    is_long: Form | None = None  # Or a 64-bit integer, as a duration becomes where it loses its type.
    is_interval: Form | None = None
    seconds_of: Form  # A cell that `is_interval`; missing if it has no exact length.
    number_of: Form  # Of text such as -1.5 or 2e3, and missing for any other.
    is_missing: Form
    or_else: Form  # A number, or the second where it is missing.
    as_real: Form
    modulo: Form
    weekday: Form  # Of a year, a month and a day that make a date, from 0 for Monday.
    is_simple: Form  # Whether a text is all printable ASCII, with no digit and no final stop.
    lower: Form = "LOWER({})".format
    trim: Form = "TRIM({})".format
    squeezed: Form  # Trimmed, with one space for each run of them.
    length: Form
    piece: Form  # Of a text: from this position, counted from 1, so many characters.
    position: Form  # In a text, of the second text; 0 if it is not there.
    replace: Form

    def __init__(self) -> None:
        self.defined: dict[str, str] = {}
        self.titles: dict[str, str] = {}
        self._names: dict[str, str] = {}

    def let(self, title: str, expression: str) -> str:
        """What stands for an expression that is worked out once."""
        if _REFERENCE.fullmatch(expression):
            return expression
        if expression not in self._names:
            name = f"{len(self._names) + 1}_{re.sub('[^a-z0-9]+', '_', title.lower())[:40].strip('_')}"
            self._names[expression], self.defined[name], self.titles[name] = name, expression, title
        return f"{_MARK}{self._names[expression]}{_MARK}"

    def steps(self, results: Iterable[str]) -> list[dict[str, str]]:
        """The definitions that these need, in steps of which each uses only the earlier ones."""
        needed, depths = {name for own in results for name in references(own)}, dict[str, int]()
        for name in reversed(self.defined):
            needed.update(references(self.defined[name]) if name in needed else ())
        steps: dict[int, dict[str, str]] = {}
        for name in filter(needed.__contains__, self.defined):
            depths[name] = 1 + max((depths[own] for own in references(self.defined[name])), default=0)
            steps.setdefault(depths[name], {})[name] = self.defined[name]
        return list(steps.values())

    # Constants and cells

    def cell(self, column: str) -> str:
        raise NotImplementedError

    def text(self, text: str) -> str:
        raise NotImplementedError

    def number(self, number: float) -> str:
        raise NotImplementedError

    def real(self, number: float) -> str:
        """A floating-point constant."""
        return self.number(number)

    def label(self, name: Any) -> str:
        if isinstance(name, bool):
            return str(name).upper()
        return self.number(name) if isinstance(name, int | float) else self.text(str(name))

    def stored_number(self, cell: str, text: str, units: Sequence[str]) -> str:
        """The number in a cell that `is_stored`, in the units of the training column."""
        return self.number_of(text)

    def date_text(self, cell: str, text: str, zone: str | int | None) -> str:
        """The text of a cell that may be of a date type. `zone` is a place, or minutes ahead of UTC."""
        return text

    # Tests and choices

    def is_in(self, text: str, texts: Iterable[str]) -> str:
        """The text is one of these, letter for letter. None has outer or double spaces."""
        raise NotImplementedError

    def is_one_of(self, number: str, numbers: Iterable[float]) -> str:
        return self.any_of([f"{number} = {self.number(own)}" for own in numbers])

    def compares(self, number: str, *comparisons: str) -> str:
        """The number is there, and passes each comparison, such as `<= 3`."""
        raise NotImplementedError

    def all_of(self, tests: Sequence[str]) -> str:
        raise NotImplementedError

    def any_of(self, tests: Sequence[str]) -> str:
        raise NotImplementedError

    def negated(self, test: str) -> str:
        return f"NOT ({test})"

    def first_of(self, cases: Sequence[tuple[str, str]], otherwise: str) -> str:
        """The result that goes with the first test that passes."""
        raise NotImplementedError

    # Numbers and text

    def greatest(self, numbers: Sequence[str]) -> str:
        raise NotImplementedError

    def sum_of(self, terms: Sequence[str]) -> str:
        return chained(" + ", terms) or "0"

    def joined(self, texts: Sequence[str]) -> str:
        raise NotImplementedError

    def replaced(self, text: str, changes: Mapping[str, str]) -> str:
        """With each change made in turn."""
        for old, new in changes.items():
            text = self.replace(text, self.text(old), self.text(new))
        return text

    def translated(self, text: str, signs: str, into: str) -> str:
        """With each of these characters made into that one, or into nothing."""
        return self.replaced(text, {sign: into for sign in signs if sign != into})

    def stripped(self, text: str) -> str:
        """Without outer spaces, and with the inner ones as they are."""
        return self.trim(text)

    def has(self, text: str, part: str) -> str:
        return f"{self.position(text, self.text(part))} > 0"

    def rest(self, text: str, start: object) -> str:
        return self.piece(text, start, self.length(text))


def references(expression: str) -> list[str]:
    return _REFERENCE.findall(expression)


def resolved(expression: str, meaning: Callable[[str], str]) -> str:
    """With what each name stands for in place of the reference to it."""
    return _REFERENCE.sub(lambda found: meaning(found[1]), expression)


def chained(operator: str, terms: Sequence[str]) -> str:
    """A long chain is bracketed in parts, as parsers limit the depth of an expression."""
    while len(terms) > _LONGEST_CHAIN:
        starts = range(0, len(terms), _LONGEST_CHAIN)
        terms = [f"({operator.join(terms[at : at + _LONGEST_CHAIN])})" for at in starts]
    return operator.join(terms)
