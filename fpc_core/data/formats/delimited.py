"""Separated text: finding the separator, and splitting lines into cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import pyarrow as pa
import pyarrow.compute as pc

from fpc_core.data.cell_array import CellArray
from fpc_core.data.formats.baskets import first_numbered
from fpc_core.data.limits import check_grid
from fpc_core.data.options import ONE_COLUMN, SEPARATOR_NAMES, Options
from fpc_core.data.overrides import guessed
from fpc_core.data.table import name_key
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note

_SAMPLE_ROWS = 300
_SAMPLE_CHARACTERS = 1_000_000
# Of a wide file, fewer lines say enough.
_ENOUGH_CHARACTERS = 30_000
_ENOUGH_LINES = 12
_END = "\x03end of file"
_NUMBER = re.compile(r"[-+]?[\d.,]*\d(?:[eE][-+]?\d+)?|\?")
_NUMBER_WITH_COMMA = re.compile(r"[-+]?[\d.]+,\d+")


def strip_wrapping(text: str, options: Options) -> str:
    """Blank out what is not part of the table: a Markdown code fence, and Excel's `sep=;` line."""
    if fenced := re.match(r"\s*```\w*(?=[\r\n])", text):
        text = text[fenced.end() :].rstrip().removesuffix("```")
        options.notes.append(Note("code_fence", "Skipped the code fence around the table."))
    if declared := re.match(r'"?sep=([^"\r\n])"?[,;\t]*(?=[\r\n])', text, re.IGNORECASE):
        text = text[declared.end() :]
        options.separator = options.separator or declared[1]
        options.notes.append(Note("separator_row", f"Row 1 only names the separator, {declared[1]!r}."))
    return text


def lines_of(text: str) -> Iterable[str]:
    # StringIO would take four bytes a character, and splitlines() also breaks at form feeds and the like.
    return io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8", newline="")


def _with_plain_spaces(line: str) -> str:
    line = line.replace("\t", " ").strip()
    # Quoted, a comment stays one cell and is not taken for a row of words.
    return '"' + line.replace('"', '""') + '"\n' if line.startswith("# ") else line + "\n"


def _reader(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == " ":
        lines = map(_with_plain_spaces, lines)
    delimiter = "\x1f" if separator == ONE_COLUMN else separator
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def split_rows(text: str, separator: str) -> CellArray:
    """Split the text into rows of cells."""
    if '"' in text or separator in (" ", ONE_COLUMN):
        return CellArray.collect(_parse(text, separator))
    # With no quotes to heed, Arrow splits several times as fast as the csv module.
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    check_grid(text.count("\n"), 0)
    lines = pc.split_pattern(pa.array([text.encode()], pa.large_string()), "\n").flatten()
    return CellArray(pc.split_pattern(lines, separator))


def _parse(text: str, separator: str) -> Iterator[list[str]]:
    # An unclosed quote swallows the rest of the file without complaint, and with it the line added here.
    rows = _reader(chain(lines_of(text), [_END]), separator)
    end = next(_reader([_END], separator))
    done = 0
    try:
        previous, done = next(rows), 1
        for row in rows:
            yield previous
            previous, done = row, done + 1
        if previous == end:
            return
    except csv.Error:  # A cell is too long, in the row that was being read.
        done += 1
    raise FPCError(
        f'Row {done} opens a quote (") that is never closed, or has a cell of over '
        f"{csv.field_size_limit():,} characters. Close or remove the quote, or shorten the cell."
    )


def sample_rows(text: str, separator: str, skip_rows: int | None) -> list[list[str]]:
    """Return the first rows that hold anything, stripped, for guessing."""
    rows = _reader(lines_of(text[:_SAMPLE_CHARACTERS]), separator)
    stripped = (list(map(str.strip, row)) for at, row in enumerate(rows) if at >= (skip_rows or 0))
    sample, size = list[list[str]](), 0
    try:
        for row in islice(filter(any, stripped), _SAMPLE_ROWS):
            sample.append(row)
            size += sum(map(len, row))
            if size > _ENOUGH_CHARACTERS and len(sample) >= _ENOUGH_LINES:
                break
        return sample
    except csv.Error:
        # A cell is too long, as after an unclosed quote. The start of the file still shows its separator.
        longest = csv.field_size_limit()
        return sample_rows(text[:longest], separator, skip_rows) if len(text) > longest else []


def settle_separator(text: str, suffix: str, options: Options) -> str:
    """Return the given separator, or else the one that splits the first rows most evenly."""
    if options.separator is None:
        options.separator = _guess_separator(text, suffix, options)
        name = SEPARATOR_NAMES.get(options.separator)
        found = f"Cells are separated by {name}s" if name else "Each line is read as one cell"
        options.notes.append(guessed("separator", f"{found}."))
    return options.separator


def _guess_separator(text: str, suffix: str, options: Options) -> str:
    def sample(separator: str) -> list[list[str]]:
        rows = sample_rows(text, separator, options.skip_rows)
        return [row for row in rows if not row[0].startswith("# ")] or rows

    # A comma comes last, so that it loses a tie: it may be the decimal mark.
    samples = {mark: sample(mark) for mark in "\t;|,"}
    best = max(samples, key=lambda mark: _evenness(samples[mark]))
    rows = samples[best]
    lines = [row[0] for row in sample(ONE_COLUMN)]
    words = sample(" ")
    rival = _evenness(rows) - (1e-9 if best == "," else 0)
    if _evenness(words) > max(rival, 0.9) and _mostly_numbers(words):
        return " "
    # A number, a tab, and then the basket's items.
    if (
        best == "\t"
        and {len(row) for row in rows} == {2}
        and _evenness(words) < 1
        and first_numbered(rows) == 0
    ):
        return " "
    known = options.known_names
    if lines and name_key(lines[0]) in known and _evenness(rows) < 1:
        return ONE_COLUMN
    if len(lines) > 1 and "," not in lines[0] and all(map(_NUMBER_WITH_COMMA.fullmatch, lines[1:])):
        return ONE_COLUMN
    split = [len(row) > 1 for row in rows]
    if any(split) and (split[0] or all(split[-2:]) or 2 * sum(split) >= len(split)):
        return best
    if _evenness(words) == 1 and (suffix != ".csv" or len(words[0]) > 2):
        return " "
    is_ragged_text = suffix in (".dat", ".txt", ".basket") or options.format == "baskets"
    return " " if _evenness(words) and (is_ragged_text or _mostly_numbers(words)) else ONE_COLUMN


def _evenness(rows: list[list[str]]) -> float:
    """The share of rows that have the commonest number of cells above one."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths.values()) / len(rows) if widths else 0.0


def _mostly_numbers(rows: list[list[str]]) -> bool:
    cells = [cell for row in rows for cell in row[:50]]
    return sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) > 0.6 * len(cells)
