"""Expressions in SQL. SQLGlot quotes every name and value."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from sqlglot import exp

from fpc_core.items.condition import Condition
from fpc_core.models.export.language import OFF_WORDS, Language, spellings
from fpc_core.models.export.targets import DIALECTS
from fpc_core.settings.checks import check_choice

# Stands for a line break inside a name while a query is indented. No text can hold half a surrogate pair.
LINE_BREAK = "\ud800"
_PLAIN_DIGITS, _LONGEST_CHAIN = 10, 30


@dataclass(frozen=True)
class Forms:
    """How a dialect reads the cell `{0}`. A blank, a word and NaN all make a missing number."""

    text: str
    number: str
    date_part: str
    parts: dict[str, str]
    greatest: str = "GREATEST"


_PARTS = {"year": "YEAR", "month": "MONTH", "weekday": "DOW", "hour": "HOUR"}
_FORMS = {
    "sqlite": Forms(
        "TRIM({0})",
        "CASE WHEN CAST({0} AS REAL) = {0} THEN CAST({0} AS REAL) END",
        "CAST(STRFTIME('{1}', {0}) AS INTEGER)",
        {"year": "%Y", "month": "%m", "weekday": "%w", "hour": "%H"},
        "MAX",
    ),
    "duckdb": Forms(
        "TRIM(CAST({0} AS TEXT))",
        "NULLIF(TRY_CAST({0} AS DOUBLE), CAST('NaN' AS DOUBLE))",
        "EXTRACT({1} FROM TRY_CAST({0} AS TIMESTAMP))",
        _PARTS,
    ),
    "postgres": Forms(
        "TRIM(CAST({0} AS TEXT))",
        "NULLIF(CAST(NULLIF(TRIM(CAST({0} AS TEXT)), '') AS DOUBLE PRECISION), 'NaN')",
        "EXTRACT({1} FROM CAST({0} AS TIMESTAMP))",
        _PARTS,
    ),
    "spark": Forms(
        "TRIM(CAST({0} AS STRING))",
        "NULLIF(TRY_CAST({0} AS DOUBLE), CAST('NaN' AS DOUBLE))",
        "EXTRACT({1} FROM TRY_CAST({0} AS TIMESTAMP))",
        _PARTS | {"weekday": "DOW_ISO"},
    ),
}


class Sql(Language):
    """Columns are qualified by `alias`: SQLite takes a bare quoted name that it cannot find for text."""

    def __init__(self, dialect: str, alias: str = "") -> None:
        typed = str(dialect).strip().lower()
        self.dialect = next((name for name, title in DIALECTS.items() if typed == title.lower()), typed)
        check_choice("dialect", self.dialect, DIALECTS)
        self._forms, self._prefix = _FORMS[self.dialect], alias and f"{alias}."

    def name(self, name: str) -> str:
        return exp.to_identifier(name, quoted=True).sql(self.dialect).replace("\n", LINE_BREAK)

    def reference(self, name: str) -> str:
        return f"_fpc_{name}"

    def text(self, text: str) -> str:
        return exp.Literal.string(text).sql(self.dialect).replace("\n", LINE_BREAK)

    def number(self, number: float) -> str:
        text = repr(number).removesuffix(".0")
        return text if isinstance(number, int) or len(text) <= _PLAIN_DIGITS else self.real(number)

    def real(self, number: float) -> str:
        """Without an exponent, DuckDB and Spark take a decimal type, which long numbers overflow."""
        text = repr(float(number))
        return text if "e" in text else f"{text}e0"

    def as_real(self, number: str) -> str:
        return f"CAST({number} AS {exp.DataType.build('double').sql(self.dialect)})"

    def sum_of(self, terms: Sequence[str]) -> str:
        """A long sum is bracketed in parts, as parsers limit the depth of an expression."""
        while len(terms) > _LONGEST_CHAIN:
            starts = range(0, len(terms), _LONGEST_CHAIN)
            terms = [f"({self.sum_of(terms[at : at + _LONGEST_CHAIN])})" for at in starts]
        return "\n  + ".join(terms) or "0"

    def value(self, of: Condition) -> str:
        cell = self._prefix + self.name(of.column)
        text = self._forms.text.format(cell)
        match of.holds:
            case "number":
                number = self._forms.number.format(cell)
                for mark in of.missing:
                    number = f"NULLIF({number}, {self.number(float(mark))})"
                return number
            case "date":
                part = self._forms.date_part.format(cell, self._forms.parts[str(of.date_part)])
                return f"({part} + 6) % 7" if of.date_part == "weekday" else part
            case "flag":
                is_on = f"LOWER({text}) NOT IN ({self._lowered([*OFF_WORDS, *map(str, of.missing)])})"
                return self.first_of([(is_on, "1")], "0")
        is_there = f"LOWER({text}) NOT IN ({self._lowered(['', *map(str, of.missing)])})"
        return f"CASE WHEN {is_there} THEN {text if of.exact else f'LOWER({text})'} END"

    def where(self, conditions: Iterable[Condition], complete: Collection[str]) -> str:
        """As short as is safe. The `complete` columns have no missing value, so numbers need no reading."""
        tests = []
        for own in conditions:
            cell, value = self.name(own.column), self.value(own)
            if own.holds == "number" and own.column in complete:
                value = cell
            elif own.holds == "text" and own.test == "in":
                value = self._forms.text.format(cell)
                value = value if own.exact else f"LOWER({value})"
            tests.append(self.passes(value, own))
        return f"WHERE {self.all_of(tests)}".replace(LINE_BREAK, "\n")

    def is_missing(self, value: str) -> str:
        return f"{value} IS NULL"

    def is_within(self, value: str, comparisons: Sequence[str]) -> str:
        return self.all_of([f"{value} {comparison}" for comparison in comparisons or ["IS NOT NULL"]])

    def is_among(self, value: str, of: Condition) -> str:
        if of.holds != "text":
            listed = [self.number(float(number)) for number in of.values]
        else:
            listed = [self.text(own) if of.exact else self._lowered([own]) for own in spellings(of)]
        listed = list(dict.fromkeys(listed))
        if len(listed) > 1:
            return f"{value} {of.test.upper()} ({', '.join(listed)})"
        return self.is_within(value, [f"{'=' if of.test == 'in' else '<>'} {own}" for own in listed])

    def all_of(self, tests: Sequence[str]) -> str:
        return " AND ".join(tests) or "1 = 1"

    def first_of(self, cases: Sequence[tuple[str, str]], otherwise: str) -> str:
        gap = "\n " if len(cases) > 2 else ""
        whens = "".join(f"{gap} WHEN {test} THEN {result}" for test, result in cases)
        return f"CASE{whens}{gap} ELSE {otherwise} END" if cases else otherwise

    def greatest(self, numbers: Sequence[str]) -> str:
        return f"{self._forms.greatest}({', '.join(numbers)})" if len(numbers) > 1 else numbers[0]

    def _lowered(self, texts: Iterable[str]) -> str:
        """Engines differ in which letters they lower, so the engine lowers any but ASCII on both sides."""
        return ", ".join(self.text(t.lower()) if t.isascii() else f"LOWER({self.text(t)})" for t in texts)
