"""From a grid of cells to the table in it: without titles, units, totals, footnotes and empty rows."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from fpc_core.data.cell_array import CellArray, as_texts, frame_of, text_array
from fpc_core.data.cells import Cells, automatic_name, unique_names
from fpc_core.data.guessing.header import Glance, find_stacked_header, find_start, joined_names
from fpc_core.data.options import Options
from fpc_core.data.overrides import guessed, remedy
from fpc_core.data.parsing.written import to_numbers
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note, Remedy
from fpc_core.messages.wording import count, quote, row_list

_GLANCE_ROWS = 200
_GLANCE_CELLS = 20_000
_MOST_SUBTOTALS = 100_000
_LAST_ROWS = 6
_TOTAL = r"(?:grand |sub-? ?)?(?:totals?|totale|totaal|sum|summe|suma|gesamt|gesamtsumme|合计|合計|итого)"
_MENTIONS_TOTAL = rf"^\s*{_TOTAL}(?:$|[ :])| total:?\s*$"
_SUMMARY_LABEL = re.compile(rf"{_MENTIONS_TOTAL}|^(?:average|mean|median|count|min|max):?$")
_FOOTNOTE = re.compile(r"[#*©]|total:|\(?\d+ (?:rows|records)|(?:source|notes?|exported|generated|end of)\b")
_UNIT = re.compile(r"|-|\(.*\)|\[.*\]|units?|text|string")
_RULE = re.compile(r"[-=+: ]*[-=]{3}[-=+: ]*")


def find_table(
    grid: CellArray,
    options: Options,
    widths: np.ndarray | None = None,
    unmerged: CellArray | None = None,
) -> Cells:
    """Cut the table out of a grid. `widths` is the number of cells that each line of a text file had.

    `unmerged` is the grid with each merged value in all of its cells. The table is taken from it, but is
    found without it: a title that is merged across the columns would look like their names.
    """
    filled = grid.filled()
    rows = np.flatnonzero(filled.any(axis=1))
    rows = rows[rows >= min(options.skip_rows or 0, len(grid))]
    if not len(rows):
        if options.skip_rows:
            problem = f"The file is empty after its first {count(options.skip_rows, 'row')}."
            raise FPCError(Note("no_rows", problem, remedy("skip_rows", "Lower {}.")))
        raise FPCError("The file is empty. It needs a row of column names and rows of data.")
    depth = min(_GLANCE_ROWS, max(10, _GLANCE_CELLS // grid.width))
    top = Glance(grid, rows[:depth])
    start, has_header = find_start(top, options)
    stacked = (
        options.header is not False
        and not options.keep_totals
        and find_stacked_header(top, start, options.known_names)
    )
    start, n_header_rows = stacked or (start, int(has_header))
    first, body, has_header = int(rows[start]), rows[start + n_header_rows :], n_header_rows > 0
    _note_start(rows[:start], first, has_header, options)
    if len(empty := np.setdiff1d(np.arange(first, rows[-1]), rows, assume_unique=True)):
        options.notes.append(Note("empty_rows", f"Skipped empty {row_list(empty)}."))

    header = [name.strip() for name in grid.row(first)] if has_header else [""] * grid.width
    if has_header:
        body = _skip(body, _repeats_of(header, grid, body), "repeated header", options.notes)
    if n_header_rows > 1:
        taken = row_list(rows[start : start + n_header_rows])
        options.notes.append(guessed("keep_totals", f"The header takes {taken}.", "stacked_header"))
    options.keep_totals = bool(options.keep_totals)
    if not options.keep_totals and len(body) > 2:
        body = _without_extras(grid, filled, body, depth, has_header, options.notes)
    if not len(body):
        fix = remedy("header", "If its only row is data, turn {} off.")
        fix = replace(fix, command="If its only row is data, pass --no-header.")
        raise FPCError(Note("no_rows", "The file has column names but no rows of data.", fix))
    if widths is not None:
        expected = int(
            widths[rows[start : start + n_header_rows]].max()
            if has_header
            else np.bincount(widths[body]).argmax()
        )
        if has_header and _has_row_labels(grid, filled, body, widths, expected):
            header, expected = ["", *header[:-1]], expected + 1
        _check_widths(filled, body, widths, expected, options)

    if n_header_rows == 2:
        header = joined_names(header, grid.row(first + 1))
    kept = np.flatnonzero(filled[body].any(axis=0) | np.array(header, bool))
    # Blank columns at the edges are margins; without names, those in between keep their places.
    kept = kept if has_header else np.arange(kept[0] if widths is None else 0, kept[-1] + 1)
    if unmerged is not None:
        grid, header = unmerged, header if n_header_rows == 2 else unmerged.row(first)
    names = [header[at] if has_header else automatic_name(place) for place, at in enumerate(kept)]
    texts = dict(zip(unique_names(names, options.notes), grid.columns(body, kept), strict=True))
    frame = frame_of(list(map(text_array, texts.values())), pd.Index(list(texts)), len(body))
    return Cells(frame, origin=(body, kept), texts=texts)


def _note_start(titles: np.ndarray, first: int, has_header: bool, options: Options) -> None:
    if len(titles):
        options.notes.append(guessed("skip_rows", f"Skipped {row_list(titles)} above the table."))
    if options.header is None and not has_header:
        options.notes.append(
            guessed("header", f"Row {first + 1} looks like data, not names, so the columns are numbered.")
        )
    elif options.header is None:
        options.notes.append(guessed("header", f"Row {first + 1} holds the column names."))
    options.header, options.skip_rows = has_header, first


def _skip(
    body: np.ndarray, rows: np.ndarray, what: str, notes: list[str], fix: Remedy | None = None
) -> np.ndarray:
    if not len(rows):
        return body
    notes.append(Note("skipped_rows", f"Skipped the {what} in {row_list(rows)}.", fix))
    return body[~np.isin(body, rows)]


def _repeats_of(header: list[str], grid: CellArray, body: np.ndarray) -> np.ndarray:
    for at, name in enumerate(header):
        body = body[(grid.column(at, body).str.strip() == name).to_numpy()] if len(body) else body
    return body if sum(map(bool, header)) > 1 else body[:0]


def _without_extras(
    grid: CellArray, filled: np.ndarray, body: np.ndarray, depth: int, has_header: bool, notes: list[str]
) -> np.ndarray:
    override = remedy("keep_totals")
    top = Glance(grid, body[:depth])
    if has_header and (what := _part_of_header(top)):
        body = _skip(body, body[:1], what, notes, override)
        top = Glance(grid, body[:depth])
    measured = top.measured_columns(slice(1, None))
    units = [text for text in top.texts[0, measured] if text not in ("", "?")]
    is_bare = not top.measure[0].any() and all(map(_UNIT.fullmatch, top.texts[0, ~measured]))
    # With no text column to tell by, a row of missing values is still a row of data.
    if units and is_bare and (top.word[0].any() or not measured.all()):
        body = _skip(body, body[:1], "units", notes, override)
    body = _skip(body, _footnotes(grid, filled, body, measured), "remarks", notes, override)
    return _skip(body, _totals(grid, filled, body, measured), "totals", notes, override)


def _part_of_header(top: Glance) -> str | None:
    """What the first row under the names is, if it is a rule of dashes or the wording of questions."""
    first, filled = top.texts[0], top.filled[0]
    if ((top.codes[1:] == top.codes[0]) & filled).any():
        return None
    if not "".join(first).strip("-=+: ") and any(map(_RULE.fullmatch, first)):
        return "rule"
    # Only in a column of numbers or of few values is a sentence out of place.
    few = np.array([2 * len(set(codes)) <= len(top.codes) for codes in top.codes[1:].T])
    closed = np.flatnonzero(filled & (few | top.measured_columns(slice(1, None))))
    if len(closed) < 2 or top.measure[0].any():
        return None
    asked = sum(
        first[at].endswith("?")
        or first[at].count(" ") > max(1, *(own.count(" ") for own in top.texts[1:, at]))
        for at in closed
    )
    return "questions" if 2 * asked > len(closed) else None


def _footnotes(grid: CellArray, filled: np.ndarray, body: np.ndarray, measured: np.ndarray) -> np.ndarray:
    """Return the comment lines, and the lone texts under the table."""
    sizes = filled[body].sum(axis=1)
    if np.median(sizes) < 2:
        return body[:0]
    lone = body[sizes == 1]
    comments = lone[grid.column(0, lone).str.startswith("# ").to_numpy()]
    last = body[sizes > 1][-1]
    under = lone[lone > last][:_GLANCE_ROWS]
    if not len(under):
        return comments
    tail = Glance(grid, under)
    is_remark = (tail.word & measured).any(axis=1) | [bool(_FOOTNOTE.match("".join(r))) for r in tail.texts]
    is_remark |= tail.word.any(axis=1) & (under > last + 1 + np.arange(len(under))) & (np.median(sizes) > 2)
    return np.union1d(comments, under[is_remark])


def _totals(grid: CellArray, filled: np.ndarray, body: np.ndarray, measured: np.ndarray) -> np.ndarray:
    """Return the rows that sum up others. "Total" alone is not enough: it can be a name or a level."""
    if not measured.any() or len(body) < 3:
        return body[:0]
    first_cells = filled.argmax(axis=1)
    labelled = [
        grid.column(at, body[first_cells[body] == at]).str.contains(_MENTIONS_TOTAL, case=False)
        for at in np.unique(first_cells[body])
    ]
    subtotals = np.concatenate([matches.index[matches] for matches in labelled])[:_MOST_SUBTOTALS]
    candidates = Glance(grid, np.union1d(subtotals, body[-_LAST_ROWS:]).astype(int))
    always_filled = filled[np.setdiff1d(body, subtotals, assume_unique=True)].sum(axis=0) >= 0.9 * (
        len(body) - len(subtotals) - 1
    )
    totals: list[int] = []
    for at, row in enumerate(candidates.positions):
        words = candidates.texts[at, candidates.word[at]]
        if len(words) > 1 or not candidates.measure[at].any():
            continue
        out_of_place = (candidates.word[at] & measured).any()
        has_gaps = (always_filled & ~filled[row] & ~measured).any()
        if len(words) and _SUMMARY_LABEL.search(words[0]):
            is_total = out_of_place or (has_gaps and (row in subtotals or bool(totals)))
        elif row == body[-1] and not len(words) and (always_filled & ~filled[row]).any():
            is_total = False
        else:
            continue
        may_be_sum = row in body[-_LAST_ROWS:] and (not len(words) or re.search(_MENTIONS_TOTAL, words[0]))
        if is_total or (may_be_sum and _adds_up(grid, body, row, totals, measured)):
            totals.append(row)
    return np.array(totals, int)


def _adds_up(grid: CellArray, body: np.ndarray, row: int, totals: list[int], measured: np.ndarray) -> bool:
    """Tell whether most of a row's numbers are the sums of the rows above."""
    rows = np.setdiff1d(body[body <= row], totals, assume_unique=True)
    cells = as_texts(grid.take(rows, np.flatnonzero(measured)[:10, None]))
    columns = to_numbers(cells).reshape(-1, len(rows))
    with np.errstate(all="ignore"):
        agree = [
            np.count_nonzero(numbers[:-1]) > 1 and np.isclose(np.nansum(numbers[:-1]), numbers[-1], rtol=1e-3)
            for numbers in columns
            if not np.isnan(numbers[-1])
        ]
    return any(agree) and 2 * sum(map(bool, agree)) >= len(agree)


def _has_row_labels(
    grid: CellArray, filled: np.ndarray, body: np.ndarray, widths: np.ndarray, named: int
) -> bool:
    """R writes a label before each row, and no name above the labels."""
    one_longer = (widths[body] == named + 1).all() and len(body) > 1
    return bool(one_longer and filled[body, named].any() and grid.column(0, body).is_unique)


def _check_widths(
    filled: np.ndarray, body: np.ndarray, widths: np.ndarray, expected: int, options: Options
) -> None:
    if len(long := body[filled[body, expected:].any(axis=1)]):
        problem = (
            f"The table has {expected} columns, but there are more cells in {row_list(long)}. Put quotes "
            f"around a value that contains {quote(options.separator)},"
        )
        fix = "or set {} or {}. If each line is a list of items, set {} to baskets."
        raise FPCError(Note("long_rows", problem, remedy(("separator", "skip_rows", "format"), fix)))
    used = np.flatnonzero(filled[body].any(axis=0))[-1] + 1
    if len(short := body[widths[body] < used]):
        options.notes.append(
            Note(
                "short_rows",
                f"There are too few cells in {row_list(short)}; the last columns are missing there.",
            )
        )
