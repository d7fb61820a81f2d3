"""Deciding whether each column holds numbers, dates or categories, and converting it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from fpc_core.data.cell_array import frame_of
from fpc_core.data.cells import Cells
from fpc_core.data.guessing.stack import FILE_WIDE_MISSING, Stack, stores_days
from fpc_core.data.guessing.wide import stack_columns
from fpc_core.data.options import SHAPING, Options
from fpc_core.data.overrides import guessed
from fpc_core.data.parsing.categories import as_categories, to_categories
from fpc_core.data.parsing.notation import MISSING, Notation, TableNotation
from fpc_core.data.parsing.number_text import SECONDS
from fpc_core.data.parsing.values import (
    is_spelled,
    spread,
    stored_dates,
)
from fpc_core.data.parsing.written import to_numbers
from fpc_core.messages.notes import Note
from fpc_core.messages.wording import count, listing, quote

# The codes of the notes made here. A model reads cells by its own notation, so they do not hold for it.
TYPING_NOTES = ("types", "missing", "decimal", "day_first", "merge_spellings", "zone")
DECLARED = "declared"  # The type of categories that are never merged.

_REMEMBERED = ("format", "encoding", "header", *SHAPING)

_Converted = tuple[Stack, Notation, Iterable[Any]]  # With the values of each of its columns.


def type_columns(cells: Cells, options: Options) -> pd.DataFrame:
    """Return the typed frame, which carries its `TableNotation`.

    What one column shows about the file's habits settles doubts in the others.
    """
    given = _given(cells, options)
    wanted = {**cells.types, **options.types_for(cells.frame.columns)}
    missing_is_guessed = options.missing is None and cells.missing_mark is None
    if options.missing is None:
        options.missing = MISSING if missing_is_guessed else ()
    typed: dict[str, Any] = {}
    own: dict[str, dict[str, Any]] = {}
    texts, stacks = dict(cells.texts), list[tuple[Stack, str | None]]()
    for name, series in () if texts else cells.frame.items():
        if isinstance(series.dtype, pd.StringDtype):
            texts[name] = pa.table({"": series}).column(0).cast(pa.large_string()).combine_chunks()
        elif (stored := _as_stored(series, wanted.get(name), options)) is not None:
            typed[name] = np.asarray(stored) if isinstance(stored.dtype, np.dtype) else stored.array
            if series.dtype.kind == "m" and stored.dtype == float:  # A database still has it as a duration.
                own[name] = {"units": [SECONDS]}
        else:
            stacks.append((Stack([name], series, options.missing), wanted.get(name)))
    by_type: dict[str, list[Stack]] = {"number": [], "date": [], "category": []}
    for stack, kind in (*stack_columns(texts, wanted, options), *stacks):
        if wanted.get(stack.names[0]) == "number" and not stack.names[1:]:
            stack.learn_unit_word()
        by_type[kind or stack.guess_type(options.notes)].append(stack)

    measured = by_type["number"] + by_type["date"]
    if missing_is_guessed:
        _settle_doubtful_missing(measured, by_type["category"], options)
    _note_missing(measured + by_type["category"], options)
    for stack, notation, columns in chain(
        _convert_numbers(by_type["number"], options),
        _convert_dates(by_type["date"], options),
        (_convert_categories(stack, options) for stack in by_type["category"]),
    ):
        typed.update(zip(stack.names, columns, strict=True))
        if differences := replace(notation, missing=MISSING).differences():
            own |= dict.fromkeys(stack.names, differences)
    frame = frame_of(
        [typed[name] for name in cells.frame.columns.tolist()], cells.frame.columns, len(cells.frame)
    )
    file = {name: value for name in _REMEMBERED if (value := getattr(options, name)) is not None}
    file |= {"counts": cells.counts} if cells.counts else {}
    return TableNotation(_shared(cells, options, given), own, given, file, cells.roles).attach(frame)


def _given(cells: Cells, options: Options) -> dict[str, Any]:
    """The fields of `Notation` that are no guess: the user's overrides, and what the format lays down."""
    missing = [*(options.missing or ()), *filter(None, [cells.missing_mark])]
    given = {
        "decimal": options.decimal,
        "day_first": options.day_first,
        "missing": missing or None,
        # A format that declares its values never merges them, but they may be spelled otherwise elsewhere.
        "merge_spellings": None if cells.missing_mark else options.merge_spellings,
        "stores_numbers": options.stores_numbers or None,
    }
    return {name: value for name, value in given.items() if value is not None}


def _shared(cells: Cells, options: Options, given: dict[str, Any]) -> dict[str, Any]:
    names: tuple[str, ...] = ("decimal", "day_first", "merge_spellings")
    shared = {name: given[name] for name in names if name in given}
    if options.decimal == ",":
        shared["decimal"] = ","
    missing = (*MISSING, *options.missing) if cells.missing_mark else options.missing
    return shared if missing == MISSING else shared | {"missing": missing}


def _as_stored(series: pd.Series, wanted: str | None, options: Options) -> pd.Series | None:
    """Return a column that the file already holds in the wanted type."""
    if isinstance(series.dtype, pd.SparseDtype):
        return series
    if wanted == DECLARED:
        return as_categories(series, Notation(missing=options.missing, merge_spellings=False))
    if wanted is None and stores_days(series):
        return None
    if series.dtype.kind in "iufm" and wanted in (None, "number"):
        if series.dtype.kind == "m":
            options.notes.append(guessed("types", f"Read the durations in {quote(series.name)} as seconds."))
            return series.dt.total_seconds()
        lost = np.isnan(to_numbers(series, Notation(missing=options.missing))) & series.notna()
        return series.mask(lost) if lost.any() else series
    return stored_dates(series) if wanted in (None, "date") else None


def _settle_doubtful_missing(measured: list[Stack], worded: list[Stack], options: Options) -> None:
    for spelling, codes in FILE_WIDE_MISSING.items():
        holders = [column for column in worded if is_spelled(column.texts, [spelling]).any()]
        if not holders:
            continue
        is_a_code = any(c.solid.any() and c.texts[c.solid].str.fullmatch(codes).all() for c in holders)
        if not is_a_code and any(is_spelled(column.texts, [spelling]).any() for column in measured):
            options.missing += (spelling,)
        else:
            names = listing(name for column in holders for name in column.names)
            options.notes.append(guessed("missing", f"{quote(spelling)} is kept as a category in {names}."))


def _note_missing(columns: list[Stack], options: Options) -> None:
    found: Counter[str] = Counter()
    for column in columns:
        if (spelled := is_spelled(column.texts, filter(str.strip, options.missing))).any():
            column.missing = column.missing | spelled
            found.update(dict(zip(column.texts[spelled], column.rows[spelled], strict=True)))
    if found:
        cells = count(found.total(), "cell")
        options.notes.append(guessed("missing", f"Read {listing(found)} as missing in {cells}."))


def _convert_numbers(columns: list[Stack], options: Options) -> Iterator[_Converted]:
    given, notes = options.decimal, options.notes
    evident = Counter(
        mark for column in columns if (mark := column.numbers.evident_mark) for _ in column.names
    )
    has_doubtful_comma = any(c.texts[c.numbers.ambiguous].str.contains(",").any() for c in columns)
    usual = "," if options.separator == ";" and has_doubtful_comma else "."
    options.decimal = given or max(evident, key=evident.__getitem__, default=None) or usual
    with_comma, with_signs, in_seconds = list[str](), list[str](), list[str]()
    for column in columns:
        readings, notation = column.numbers, column.number_notation(Notation(missing=options.missing))
        is_guessed = not given and not notation.decimal and readings.ambiguous.any()
        if notation.decimal or readings.ambiguous.any():
            notation = replace(notation, decimal=given or notation.decimal or options.decimal)
        values = column.as_numbers(notation)
        if is_guessed:
            at = int(readings.ambiguous.argmax())
            doubt = f"{quote(column.texts[at])} could be {readings.point[at]:g} or {readings.comma[at]:g}"
            notes.append(guessed("decimal", f"In {column.title}, {doubt}; it is read as {values[at]:g}."))
        if (~np.isnan(values) & (values != readings.point)).any():
            with_comma += column.names
        if column.words:
            notes.append(guessed("types", f"Read {column.title} as numbers of {quote(column.words[-1])}."))
        elif notation.units:
            (in_seconds if SECONDS in notation.units else with_signs).extend(column.names)
        column.note_unread(~readings.readable, "number", notes)
        yield column, notation, _by_column(values, column)
    if with_comma and not given:
        notes.append(guessed("decimal", f"Read numbers with a decimal comma in {listing(with_comma)}."))
    if with_signs:
        notes.append(guessed("types", f"Dropped the currency or percent signs in {listing(with_signs)}."))
    if in_seconds:
        notes.append(guessed("types", f"Read the times or durations in {listing(in_seconds)} as seconds."))


def _by_column(values: np.ndarray, stack: Stack) -> Iterator[np.ndarray]:
    table = spread(values, stack.codes)
    if stack.decimals is not None:
        table = np.where(np.isnan(stack.decimals), table, stack.decimals)
    are_whole = ((table == np.round(table)) & (np.abs(table) < 2**53)).all(axis=1)
    return (
        numbers.astype(np.int64) if whole else numbers
        for numbers, whole in zip(table, are_whole, strict=True)
    )


def _convert_dates(columns: list[Stack], options: Options) -> Iterator[_Converted]:
    given, notes = options.day_first, options.notes
    shown = [column.date_notation(Notation()) for column in columns]
    evident = [c.dates.evident_day_first for c in columns if c.dates.evident_day_first is not None]
    # Semicolons and decimal commas come from places that put the day first.
    usual = any(own.day_first for own in shown) or options.separator == ";" or options.decimal == ","
    for column, notation in zip(columns, shown, strict=True):
        options.day_first = next(order for order in (given, *evident, usual) if order is not None)
        readings = column.dates
        if evident or usual or readings.ambiguous.any():
            is_own = given is None and readings.evident_day_first is not None
            notation = notation if is_own else replace(notation, day_first=options.day_first)
        dates = column.as_dates(notation)
        if given is None and readings.ambiguous.any():
            at = int(readings.ambiguous.argmax())
            doubt = "could have the day or the month first, and " if not evident else ""
            reading = f"{quote(column.texts[at])} {doubt}is read as {dates[at]:%Y-%m-%d}"
            notes.append(guessed("day_first", f"In {column.title}, {reading}."))
        if len(set(readings.zones) - {""}) > 1:
            notes.append(Note("zone", f"The times in {column.title} are all given in {notation.zone}."))
        column.note_unread(dates.isna(), "date", notes)
        yield column, notation, (dates.array.take(codes, allow_fill=True) for codes in column.codes)


def _convert_categories(stack: Stack, options: Options) -> _Converted:
    joined = to_categories(stack.title, stack.codes.ravel(), stack.texts, options.missing, options)
    others = stack.texts[~stack.missing & (joined.categories.get_indexer(stack.texts) < 0)]
    is_plain = others.empty or others.str.lower().isin(joined.categories.str.lower()).all()
    return stack, Notation(plain=bool(is_plain)), _parts(joined, stack) if stack.names[1:] else [joined]


def _parts(joined: pd.Categorical, stack: Stack) -> Iterator[pd.Categorical]:
    dtypes = dict[bytes, pd.CategoricalDtype]()
    for codes in joined.codes.reshape(stack.codes.shape):
        used = np.flatnonzero(np.bincount(codes + np.int64(1))[1:])
        if (dtype := dtypes.get(used.tobytes())) is None:
            dtype = dtypes[used.tobytes()] = pd.CategoricalDtype(joined.categories[used])
        own = np.where(codes < 0, -1, np.searchsorted(used, codes))
        yield pd.Categorical.from_codes(own, dtype=dtype, validate=False)
