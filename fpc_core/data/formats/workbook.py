"""Excel and OpenDocument workbooks."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, cast

import numpy as np

from fpc_core.data import limits
from fpc_core.data.cell_array import CellArray
from fpc_core.data.cells import Cells
from fpc_core.data.formats.sheet_layout import Range, SheetLayout, check_unpacked, read_layout
from fpc_core.data.guessing.layout import find_table
from fpc_core.data.options import Options
from fpc_core.data.overrides import guessed, remedy
from fpc_core.data.parsing.values import cell_text
from fpc_core.data.table import find_name
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note
from fpc_core.messages.wording import listing, quote, row_list

_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
_MARK_IN_TEXT = re.compile(r"\d,\d|^[\s']*[+-]?[1-9]\d{0,2}\.\d{3}%?\s*$")


def read_workbook(data: bytes, options: Options) -> Cells:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with _as_bad_workbook():
        if data.startswith(b"PK"):
            check_unpacked(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        found = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in found)
        if options.sheet is None:
            visible = [sheet.name for sheet in found if sheet.visible == SheetVisibleEnum.Visible]
            sheet = _first_with_table([book.get_sheet_by_name(name) for name in visible or names])
            if len(names) > 1:
                options.notes.append(guessed("sheet", f"Read sheet {quote(sheet.name)} of {listing(names)}."))
        else:
            sheet = book.get_sheet_by_name(_sheet_name(options.sheet, names))
        last_row, last_column = sheet.end or (0, 0)
        limits.check_grid(last_row + 1, last_column + 1)
        rows = sheet.to_python(skip_empty_area=False)
        layout = read_layout(data, sheet.name)
        layout.merged += sheet.merged_cell_ranges or []
    options.sheet = sheet.name
    options.pads_numbers = padded = options.decimal == "," or any(
        isinstance(cell, str) and _MARK_IN_TEXT.search(cell) for row in rows for cell in row
    )
    texts = [[_text(cell, padded) for cell in row] for row in rows]
    for row, column in layout.percentages:
        if row < len(rows) and column < len(rows[row]) and type(share := rows[row][column]) in (int, float):
            texts[row][column] = _text(100 * cast(float, share), padded) + "%"
    unmerged = CellArray.collect(_unmerged(texts, layout.merged)) if layout.merged else None
    cells = find_table(CellArray.collect(texts), options, unmerged=unmerged)
    options.notes += _layout_notes(layout, cells)
    cells.sheets = names
    return cells


@contextmanager
def _as_bad_workbook() -> Iterator[None]:
    try:
        yield
    except (FPCError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in the Rust reader is no Exception.
        problem = (
            f"The file cannot be read as a workbook ({error}). If it is an archive, unpack it; if it has a "
            "password or is damaged, open it in a spreadsheet and save it again."
        )
        raise FPCError(Note("not_a_table", problem)) from error


def _unmerged(texts: list[list[str]], merged: list[Range]) -> list[list[str]]:
    texts = [list(row) for row in texts]
    for (top, left), (bottom, right) in merged:
        for row in texts[top : bottom + 1]:
            row[left : right + 1] = texts[top][left : left + 1] * len(row[left : right + 1])
    return texts


def _layout_notes(layout: SheetLayout, cells: Cells) -> Iterator[Note]:
    assert cells.origin is not None
    rows, columns = cells.origin
    merged = [
        range(left, right + 1)
        for (top, left), (end, right) in layout.merged
        if top <= rows[-1] and end >= rows[0]
    ]
    if len(names := cells.frame.columns[_within(columns, merged)]):
        yield Note(
            "merged_cells",
            f"A merged cell counts for each row and column that it covers, in {listing(names)}.",
        )
    if len(hidden := rows[_within(rows, layout.hidden_rows)]):
        yield Note(
            "hidden_rows", f"The sheet hides {row_list(hidden)}. Hidden rows are read like the others."
        )
    if len(names := cells.frame.columns[_within(columns, layout.hidden_columns)]):
        fix = remedy("roles", "To leave one out, ignore it with {}.")
        yield Note("hidden_columns", f"The sheet hides {listing(names)}. Hidden columns are read too.", fix)


def _within(positions: np.ndarray, ranges: list[range]) -> np.ndarray:
    covered = np.zeros(positions.max() + 1, bool)
    for span in ranges:
        covered[span.start : span.stop] = True
    return covered[positions]


def _first_with_table(sheets: list[Any]) -> Any:
    """Pass over cover pages, which are tiny beside the sheet that holds the data."""
    largest = max(sheet.height * sheet.width for sheet in sheets)
    widest = min(2, max(sheet.width for sheet in sheets))
    tables = [s for s in sheets if s.width >= widest and s.height * s.width >= min(largest / 5, 100)]
    return (tables or sheets)[0]


def _sheet_name(wanted: str | int, names: tuple[str, ...]) -> str:
    if isinstance(wanted, int) and 0 <= wanted < len(names):
        return names[wanted]
    if (name := find_name(wanted, names)) is None:
        fix = remedy("sheet", f"Set {{}} to one of {listing(names)}.")
        raise FPCError(Note("sheet", f"The workbook has no sheet {quote(wanted)}.", fix))
    return name


def _text(cell: object, padded: bool) -> str:
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(abs(cell.total_seconds()), 3), 60)
        sign = "-" if cell < timedelta() else ""
        return f"{sign}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".rstrip("0").rstrip(".")
    if not isinstance(cell, float):
        return cell_text(cell)
    text = f"{cell:.15g}"  # A spreadsheet's own precision, which hides binary rounding.
    # Beside numbers typed as text, such as 1,5 or 2.566, a stored 1.234 would be taken for thousands.
    return f"{text}0" if padded and _LIKE_THOUSANDS.fullmatch(text) else text
