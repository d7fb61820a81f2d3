"""Expressions in SQL. SQLGlot quotes every name and value."""

import re
from collections.abc import Iterable, Mapping, Sequence, Sized
from itertools import pairwise

from sqlglot import exp

from fpc_core.messages.errors import FPCError
from fpc_core.models.export.language import Form, Language, chained, references
from fpc_core.models.export.statements import bracketed, hidden, listed, named, select, with_steps
from fpc_core.models.export.targets import DIALECTS
from fpc_core.settings.checks import check_choice

# Stands for a line break inside a name while a query is indented. No text can hold half a surrogate pair.
LINE_BREAK = "\ud800"
_PLAIN_DIGITS = 10
_SEARCHED_LISTS = range(5, 200)
_MOST_COLUMNS = 1600  # PostgreSQL allows 1,664 in one SELECT, and SQLite 2,000.
# Bounded, since PostgreSQL takes an overflow for an error.
_NUMBER = "[+-]?([0-9]{{1,99}}([.][0-9]{{0,99}})?|[.][0-9]{{1,99}})([eE][+-]?[0-9][0-9]?)?"


class Sql(Language):
    """Columns are qualified by `alias`: SQLite takes a bare quoted name that it cannot find for text."""

    dialect: str
    missing = "NULL"
    longest_name = 2**16  # In bytes.
    folds_names = True
    group_sign = "\\"
    # Keeps an engine from copying a step's expressions into each place that uses them.
    fence = ""

    failure: Form  # Stops the query with this text.
    has_other: Form  # Whether a text, split at the second, has a piece that is not among the third.
    has_any: Form  # Or has one that is.
    matches: Form | None = None  # Whether a regular expression is found in a text.
    substitute: Form  # In a text, for each match of a regular expression, the third.
    is_instant: Form | None = None  # Whether a cell is a timestamp with a time zone.
    clock_of: Form  # Such a cell on the clock of this place, so many minutes later.
    any_text: Form = "CAST({} AS TEXT)".format
    cell_text: Form = "COALESCE(CAST({} AS TEXT), '')".format
    is_missing: Form = "{} IS NULL".format
    or_else: Form = "COALESCE({}, {})".format
    as_real: Form = "CAST({} AS DOUBLE)".format
    modulo: Form = "(CAST({} AS INTEGER) % {})".format
    length: Form = "LENGTH({})".format
    piece: Form = "SUBSTR({}, {}, {})".format
    position: Form = "INSTR({}, {})".format
    replace: Form = "REPLACE({}, {}, {})".format

    def __init__(self, alias: str = "") -> None:
        super().__init__()
        self.title, self._prefix = DIALECTS[self.dialect], alias and f"{alias}."

    def name(self, name: str) -> str:
        return exp.to_identifier(name, quoted=True).sql(self.dialect).replace("\n", LINE_BREAK)

    def cell(self, column: str) -> str:
        return self._prefix + self.name(column)

    def text(self, text: str) -> str:
        """Blanks that an editor might hide or change are written by their numbers."""
        pieces = [
            self.character(ord(own)) if at % 2 else exp.Literal.string(own).sql(self.dialect)
            for at, own in enumerate(re.split(r"([^\S ])", text))
            if own or not text
        ]
        return pieces[0] if len(pieces) == 1 else self.joined(pieces)

    def character(self, code: int) -> str:
        return f"CHR({code})"

    def number(self, number: float) -> str:
        text = repr(number).removesuffix(".0")
        return text if isinstance(number, int) or len(text) <= _PLAIN_DIGITS else self.real(number)

    def real(self, number: float) -> str:
        """Without an exponent, DuckDB and Spark take a decimal type, which long numbers overflow."""
        text = repr(float(number))
        return text if "e" in text else f"{text}e0"

    def plain_number(self, cell: str) -> str:
        """As short as may be, for a column in which every cell is a bare number or is missing."""
        return f"NULLIF(TRY_CAST({self.any_text(cell)} AS DOUBLE), CAST('NaN' AS DOUBLE))"

    def date_text(self, cell: str, text: str, zone: str | int | None) -> str:
        if zone is None or not self.is_instant:
            return text
        place, minutes = (zone, 0) if isinstance(zone, str) else ("UTC", zone)
        clock = self.cell_text(self.clock_of(cell, self.text(place), minutes))
        return self.first_of([(self.is_instant(cell), clock)], text)

    def is_in(self, text: str, texts: Iterable[str]) -> str:
        return _among(text, [*map(self.text, dict.fromkeys(texts))])

    def is_one_of(self, number: str, numbers: Iterable[float]) -> str:
        return _among(number, [*map(self.number, numbers)])

    def compares(self, number: str, *comparisons: str) -> str:
        return self.all_of([f"{number} {comparison}" for comparison in comparisons or ["IS NOT NULL"]])

    def all_of(self, tests: Sequence[str]) -> str:
        return " AND ".join(tests) or "1 = 1"

    def any_of(self, tests: Sequence[str]) -> str:
        return f"({' OR '.join(tests)})" if len(tests) > 1 else "".join(tests) or "1 = 0"

    def first_of(self, cases: Sequence[tuple[str, str]], otherwise: str) -> str:
        gap = "\n " if len(cases) > 2 else ""
        whens = "".join(f"{gap} WHEN {test} THEN {result}" for test, result in cases)
        ending = "" if otherwise == self.missing else f"{gap} ELSE {otherwise}"
        return f"CASE{whens}{ending} END" if cases else otherwise

    def greatest(self, numbers: Sequence[str]) -> str:
        return f"GREATEST({', '.join(numbers)})" if len(numbers) > 1 else numbers[0]

    def sum_of(self, terms: Sequence[str]) -> str:
        return chained("\n  + ", terms) or "0"

    def joined(self, texts: Sequence[str]) -> str:
        return f"({chained(' || ', texts)})" if texts else "''"

    def translated(self, text: str, signs: str, into: str) -> str:
        return f"TRANSLATE({text}, {self.text(signs)}, {self.text(into * len(signs))})"

    # Steps

    def steps(self, results: Iterable[str]) -> list[dict[str, str]]:
        steps = super().steps(results)
        _check_width(steps)
        return steps

    def definitions(self, step: Mapping[str, str]) -> list[str]:
        return named({hidden(name): expression for name, expression in step.items()})

    def selections(self, results: Sequence[str]) -> list[list[str]]:
        """For each step, what it selects: its own results, and the earlier ones that are still needed."""
        selections, needed = [], {name for own in results for name in references(own)}
        for step in reversed(self.steps(results)):
            carried = [hidden(name) for name in self.defined if name in needed and name not in step]
            selections.append([*carried, *self.definitions(step)])
            needed = needed - step.keys() | {name for own in step.values() for name in references(own)}
        _check_width(selections)
        return selections[::-1]

    def of_one_row(self, results: Mapping[str, str]) -> str:
        """A subquery that works these out, under these names, from the row of the query around it."""
        selections = self.selections([*results.values()])
        sources = ["", *(f"step_{at}" for at in range(1, len(selections) + 1))]
        steps = [
            f"{name} AS {bracketed(select(own, source) + self.fence)}"
            for own, (source, name) in zip(selections, pairwise(sources), strict=True)
        ]
        return with_steps(steps, select(named(results), sources[-1]))

    def scored(self, table: str, outputs: Mapping[str, str]) -> str:
        """The table's own columns, whichever they are, and then the outputs."""
        steps, source = self.steps(outputs.values()), table
        texts = []
        for at, step in enumerate(steps, 1):
            own = self.definitions(step)
            texts.append(f"_fpc_step_{at} AS {bracketed(select(['*', *own], f'{source} AS given'))}")
            source = f"_fpc_step_{at}"
        names = ", ".join(hidden(name) for step in steps for name in step)
        others = f"* {'EXCLUDE' if self.dialect == 'duckdb' else 'EXCEPT'} ({names})" if names else "*"
        return with_steps(texts, select([others, *named(outputs)], f"{source} AS given"))


class Sqlite(Sql):
    dialect, fence = "sqlite", "\nLIMIT -1 OFFSET 0"
    is_stored: Form = "TYPEOF({}) IN ('integer', 'real')".format
    is_long: Form = "TYPEOF({}) = 'integer'".format
    # The comparison makes a number of the text only if all of it is one.
    number_of: Form = (
        "CASE WHEN CAST({0} AS REAL) = {0} AND ABS({0}) < 9e999 THEN CAST({0} AS REAL) END".format
    )
    as_real: Form = "CAST({} AS REAL)".format
    weekday: Form = "((STRFTIME('%w', PRINTF('%04d-%02d-%02d', {}, {}, {})) + 6) % 7)".format
    squeezed: Form = (
        "TRIM(REPLACE(REPLACE(REPLACE({}, ' ', ' ' || CHAR(9)), CHAR(9) || ' ', ''), CHAR(9), ''))".format
    )
    failure: Form = "JSON_EXTRACT('{{}}', {})".format
    has_other: Form = (
        "EXISTS (SELECT 1 FROM JSON_EACH('[' || REPLACE(JSON_QUOTE({}), {}, '\",\"') || ']') "
        "WHERE value NOT IN ({}))"
    ).format
    is_simple: Form = "{0} NOT GLOB '*[^ -/:-~]*' AND {0} NOT GLOB '*.'".format
    translated = Language.translated

    def character(self, code: int) -> str:
        return f"CHAR({code})"

    def plain_number(self, cell: str) -> str:
        return f"CASE WHEN CAST({cell} AS REAL) = {cell} THEN CAST({cell} AS REAL) END"

    def stored_number(self, cell: str, text: str, units: Sequence[str]) -> str:
        return self.as_real(cell)  # Its text has only 15 digits.

    def greatest(self, numbers: Sequence[str]) -> str:
        return f"MAX({', '.join(numbers)})" if len(numbers) > 1 else numbers[0]

    def scored(self, table: str, outputs: Mapping[str, str]) -> str:
        """SQLite has no LATERAL, but a table-valued function may read the row beside it."""
        packed = self.of_one_row({"results": f"JSON_ARRAY(JSON_ARRAY{bracketed(listed(outputs.values()))})"})
        unpacked = {name: f"JSON_EXTRACT(scored.value, '$[{at}]')" for at, name in enumerate(outputs)}
        source = f"{table} AS given\nCROSS JOIN JSON_EACH({bracketed(packed)}) AS scored"
        return select(["given.*", *named(unpacked)], source)


class DuckDb(Sql):
    dialect = "duckdb"
    is_stored: Form = (
        "REGEXP_MATCHES(TYPEOF({}), '^(U?[A-Z]*INT|INTEGER|UINTEGER|FLOAT|DOUBLE|DECIMAL.*)$')".format
    )
    is_long: Form = "TYPEOF({}) = 'BIGINT'".format
    is_interval: Form = "TYPEOF({}) = 'INTERVAL'".format
    # EPOCH has years of 365.25 days, where DuckDB made 360 of pandas' days into one.
    seconds_of: Form = "EPOCH_US(TRY_CAST(CAST({} AS TEXT) AS INTERVAL)) / 1e6".format
    is_instant: Form = "TYPEOF({}) = 'TIMESTAMP WITH TIME ZONE'".format
    clock_of: Form = "TIMEZONE({1}, TRY_CAST(CAST({0} AS TEXT) AS TIMESTAMPTZ)) + TO_MINUTES({2})".format
    number_of: Form = (
        f"CASE WHEN REGEXP_FULL_MATCH({{0}}, '{_NUMBER}') THEN TRY_CAST({{0}} AS DOUBLE) END".format
    )
    weekday: Form = "(ISODOW(TRY(MAKE_DATE(CAST({} AS INT), CAST({} AS INT), CAST({} AS INT)))) - 1)".format
    squeezed: Form = "TRIM(REGEXP_REPLACE({}, '  +', ' ', 'g'))".format
    is_simple: Form = "NOT REGEXP_MATCHES({}, '[^ -/:-~]|[.]$')".format
    failure: Form = "ERROR({})".format
    has_other: Form = "NOT LIST_HAS_ALL([{2}], STRING_SPLIT({0}, {1}))".format
    has_any: Form = "LIST_HAS_ANY([{2}], STRING_SPLIT({0}, {1}))".format
    matches: Form = "REGEXP_MATCHES({}, {})".format
    substitute: Form = "REGEXP_REPLACE({}, {}, {}, 'g')".format

    def is_in(self, text: str, texts: Iterable[str]) -> str:
        """DuckDB makes a join of each longer IN, and takes minutes to plan some hundreds of those."""
        if len(texts := list(dict.fromkeys(texts))) not in _SEARCHED_LISTS:
            return super().is_in(text, texts)
        return f"LIST_POSITION([{', '.join(map(self.text, texts))}], {text}) IS NOT NULL"


class Postgres(Sql):
    dialect, fence, longest_name, folds_names = "postgres", "\nOFFSET 0", 63, False
    is_stored: Form = "CAST(PG_TYPEOF({}) AS TEXT) ~ '^(smallint|integer|bigint|real|double|numeric)'".format
    is_long: Form = "CAST(PG_TYPEOF({}) AS TEXT) = 'bigint'".format
    is_interval: Form = "CAST(PG_TYPEOF({}) AS TEXT) = 'interval'".format
    # A year has 360, 365 or 365.25 days, by who is asked.
    seconds_of: Form = (
        "CASE WHEN DATE_PART('year', {0}::TEXT::INTERVAL) = 0 "
        "THEN EXTRACT(EPOCH FROM {0}::TEXT::INTERVAL) END"
    ).format
    is_instant: Form = "CAST(PG_TYPEOF({}) AS TEXT) = 'timestamp with time zone'".format
    # JSON has ISO dates whatever the session's DateStyle.
    clock_of: Form = (
        "TO_JSON(TIMEZONE({1}, (TO_JSON({0}) #>> '{{}}')::TIMESTAMPTZ) + INTERVAL '{2} min') #>> '{{}}'"
    ).format
    number_of: Form = f"CASE WHEN {{0}} ~ '^{_NUMBER}$' THEN CAST({{0}} AS DOUBLE PRECISION) END".format
    as_real: Form = "CAST({} AS DOUBLE PRECISION)".format
    position: Form = "STRPOS({}, {})".format
    weekday: Form = (
        "(DATE_PART('isodow', MAKE_DATE(CAST({} AS INT), CAST({} AS INT), CAST({} AS INT))) - 1)".format
    )
    squeezed: Form = DuckDb.squeezed
    is_simple: Form = "{} !~ '[^ -/:-~]|[.]$'".format
    failure: Form = "CAST({} AS INTEGER)".format
    has_other: Form = "NOT STRING_TO_ARRAY({}, {}) <@ ARRAY[{}]".format
    has_any: Form = "STRING_TO_ARRAY({}, {}) && ARRAY[{}]".format
    matches: Form = "{} ~ {}".format
    substitute: Form = DuckDb.substitute

    def plain_number(self, cell: str) -> str:
        digits = f"SUBSTRING({self.any_text(cell)} FROM '^ *([-+.0-9eE]*[0-9][.]?) *$')"
        return self.as_real(digits)

    def scored(self, table: str, outputs: Mapping[str, str]) -> str:
        source = f"{table} AS given\nCROSS JOIN LATERAL {bracketed(self.of_one_row(outputs))} AS scored"
        return select(["given.*", "scored.*"], source)


class Spark(Sql):
    dialect, group_sign = "spark", "$"
    any_text: Form = "CAST({} AS STRING)".format
    cell_text: Form = "COALESCE(CAST({} AS STRING), '')".format
    is_stored: Form = "TYPEOF({}) RLIKE '^([a-z]*int$|float|double|decimal)'".format
    is_long: Form = "TYPEOF({}) = 'bigint'".format
    number_of: Form = f"CASE WHEN {{0}} RLIKE '^{_NUMBER}$' THEN TRY_CAST({{0}} AS DOUBLE) END".format
    weekday: Form = "WEEKDAY(MAKE_DATE(CAST({} AS INT), CAST({} AS INT), CAST({} AS INT)))".format
    squeezed: Form = "TRIM(REGEXP_REPLACE({}, '  +', ' '))".format
    is_simple: Form = "{} NOT RLIKE '[^ -/:-~]|[.]$'".format
    failure: Form = "RAISE_ERROR({})".format
    has_other: Form = "SIZE(ARRAY_EXCEPT(SPLIT({}, {}), ARRAY({}))) > 0".format
    has_any: Form = "ARRAYS_OVERLAP(SPLIT({}, {}), ARRAY({}))".format
    matches: Form = "{} RLIKE {}".format
    substitute: Form = "REGEXP_REPLACE({}, {}, {})".format

    def name(self, name: str) -> str:
        if re.search(r"\$\{.*\}", name):
            raise FPCError(
                f"Spark would take part of the name {name!r} for a variable. Rename it, and fit again."
            )
        return super().name(name)

    def text(self, text: str) -> str:
        """Spark puts a variable's value in place of ${x}, even between quotes."""
        return super().text(text).replace("${", r"$\u007b")

    def character(self, code: int) -> str:
        return rf"'\u{code:04x}'"

    def definitions(self, step: Mapping[str, str]) -> list[str]:
        """As a generator, or Spark copies each expression into every use when a filter asks for it."""
        return [f"INLINE(ARRAY(STRUCT{bracketed(listed(super().definitions(step)))}))"]


def sql_for(dialect: str, alias: str = "") -> Sql:
    typed = str(dialect).strip().lower()
    name = next((name for name, title in DIALECTS.items() if typed == title.lower()), typed)
    check_choice("dialect", name, DIALECTS)
    return next(own for own in Sql.__subclasses__() if own.dialect == name)(alias)


def _check_width(steps: Iterable[Sized]) -> None:
    if (widest := max(map(len, steps), default=0)) > _MOST_COLUMNS:
        raise FPCError(
            f"This model cannot be exported: its query would need {widest:,} columns at once, and the most "
            f"is {_MOST_COLUMNS:,}. Fit a smaller one."
        )


def _among(value: str, constants: Sequence[str]) -> str:
    if len(constants) > 1:
        return f"{value} IN ({', '.join(constants)})"
    return f"{value} = {constants[0]}" if constants else "1 = 0"
