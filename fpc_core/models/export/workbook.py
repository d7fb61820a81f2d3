"""A scorecard as a workbook whose formulas score the rows pasted into it."""

import io
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import xlsxwriter
from xlsxwriter.utility import xl_col_to_name, xl_rowcol_to_cell

from fpc_core.items.condition import Condition
from fpc_core.messages.errors import FPCError
from fpc_core.models.export.language import OFF_WORDS, Language, spellings
from fpc_core.models.export.plan import Plan, card_amounts, check_exportable, readings_of, scored_classes

_MOST_ROWS, _MOST_FORMULAS = 1000, 100_000
_LONGEST_FORMULA, _LONGEST_TEXT = 8192, 250
_PASTED, _HEADER = "Rows!$A:$ZZ", "Rows!$A$1:$ZZ$1"
_FIRST_LINE = 7  # On the card, counted from 0.
# Half of a surrogate pair, which no name or value can hold.
_MARK = "\ud800"
_REFERENCE = re.compile(f"{_MARK}(.*?){_MARK}")
_PARTS = {"year": "YEAR({})", "month": "MONTH({})", "weekday": "WEEKDAY({},2)-1", "hour": "HOUR({})"}


class Formulas(Language):
    """A missing value is empty text. The sheet Columns finds each of the `columns` among those pasted."""

    def __init__(self, columns: Sequence[str], percentages: Sequence[str]) -> None:
        self._columns, self._percentages = list(columns), percentages

    def value(self, of: Condition) -> str:
        cell = f"INDEX({_PASTED},ROW(),Columns!$B${self._columns.index(of.column) + 2})"
        text = f'TRIM(IFERROR({cell}&"",""))'
        if of.holds == "flag":
            return f"IF({self._is_any(text, [*OFF_WORDS, *map(str, of.missing)])},0,1)"
        if of.holds == "text":
            return f'IF({self._is_any(text, [*map(str, of.missing)])},"",{text})'
        number = f"({cell}+0)"
        if of.holds == "date":
            number = _PARTS[str(of.date_part)].format(number)
        elif of.column in self._percentages:
            number = f"ROUND(100*{number},12)"
        is_missing = ",".join(
            [f'{text}=""', *(f"{number}={self.number(float(mark))}" for mark in of.missing)]
        )
        return f'IFERROR(IF(OR({is_missing}),"",{number}),"")'

    def reference(self, name: str) -> str:
        return f"{_MARK}{name}{_MARK}"

    def text(self, text: str) -> str:
        pieces = [text[at : at + _LONGEST_TEXT] for at in range(0, len(text), _LONGEST_TEXT)] or [""]
        return "&".join('"' + piece.replace('"', '""') + '"' for piece in pieces)

    def number(self, number: float) -> str:
        return repr(float(number)).removesuffix(".0").upper()

    def real(self, number: float) -> str:
        return self.number(number)

    def as_real(self, number: str) -> str:
        return number

    def is_missing(self, value: str) -> str:
        return f'{value}=""'

    def is_within(self, value: str, comparisons: Sequence[str]) -> str:
        return self.all_of([f"ISNUMBER({value})", *(f"{value} {own}" for own in comparisons)])

    def is_among(self, value: str, of: Condition) -> str:
        if of.holds == "text":
            found = self._is_any(value, spellings(of), of.exact)
        else:
            found = _any([f"{value}={self.number(float(number))}" for number in of.values])
        return found if of.test == "in" else f'AND({value}<>"",NOT({found}))'

    def all_of(self, tests: Sequence[str]) -> str:
        return tests[0] if len(tests) == 1 else f"AND({','.join(tests) or 'TRUE'})"

    def first_of(self, cases: Sequence[tuple[str, str]], otherwise: str) -> str:
        return "".join(f"IF({test},{result}," for test, result in cases) + otherwise + ")" * len(cases)

    def greatest(self, numbers: Sequence[str]) -> str:
        return f"MAX({','.join(numbers)})"

    def sum_of(self, terms: Sequence[str]) -> str:
        return "+".join(terms)

    def _is_any(self, value: str, texts: Sequence[str], exact: bool = False) -> str:
        form = "EXACT({},{})" if exact else "{}={}"
        return _any([form.format(value, self.text(text)) for text in texts])


def _any(tests: Sequence[str]) -> str:
    return tests[0] if len(tests) == 1 else f"OR({','.join(tests) or 'FALSE'})"


def to_xlsx(model: Any) -> bytes:
    """Four sheets: the Card, Rows to paste into, their Scores, and the Columns that the card needs."""
    check_exportable(model, "xlsx")
    columns, readings = model.needed_columns(), readings_of(model)
    percentages = [
        own.column
        for own, reading in readings.items()
        if reading.holds == "number" and "%" in own.notation.units
    ]
    plan = Plan(model, Formulas(columns, percentages), with_lines=True)
    n_rows = min(_MOST_ROWS, _MOST_FORMULAS // sum(map(len, plan.steps)))
    content = io.BytesIO()
    with xlsxwriter.Workbook(
        content, {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    ) as book:
        bold = book.add_format({"bold": True, "text_wrap": True, "valign": "top"})
        amounts = _write_card(book.add_worksheet("Card"), model, n_rows, bold)
        rows = book.add_worksheet("Rows")
        _write_titles(rows, 0, columns, bold)
        rows.set_column(0, len(columns), 16)
        _write_scores(book.add_worksheet("Scores"), plan, amounts, n_rows, book, bold)
        _write_columns(book.add_worksheet("Columns"), columns, percentages, bold)
    return content.getvalue()


def _write_titles(sheet: Any, row: int, titles: Sequence[str], look: Any) -> None:
    for at, title in enumerate(titles):
        sheet.write_string(row, at, title, look)


def _write_card(sheet: Any, model: Any, n_rows: int, bold: Any) -> dict[str, str]:
    """Returns the cell of each amount, by the name that the plan gives it."""
    amounts, unit = np.vstack(card_amounts(model)), "weight" if model.head_.scale is None else "points"
    sheet.set_column(0, 0, 70)
    sheet.set_column(1, amounts.shape[1], 16)
    sheet.write_string(0, 0, "Scorecard", bold)
    sheet.write_string(
        1, 0, "Paste your rows into the sheet Rows at A1, with their header. Columns may be in any order."
    )
    sheet.write_string(
        2, 0, f"Each row's result is in the same row of Scores. Past {n_rows:,} rows, fill its last row down."
    )
    is_short = f"COUNTA(INDEX({_PASTED},COUNTA(Scores!$A:$A)+1,0))>0"
    status = (
        'IF(Columns!$D$1>0,"A column is missing from Rows: see the sheet Columns.",'
        f'IF({is_short},"Some rows are not scored: fill the last row of Scores down.",""))'
    )
    sheet.write_formula(4, 0, status, bold, "")
    titles = [f"{unit}[{label}]" for label in scored_classes(model)]
    _write_titles(sheet, _FIRST_LINE - 1, ["line", *titles], bold)
    for line, pattern in enumerate(model.head_.to_frame(model.vocabulary_, model.classes_)["pattern"]):
        sheet.write_string(_FIRST_LINE + line, 0, pattern)
        sheet.write_row(_FIRST_LINE + line, 1, amounts[line].tolist())
    return {
        f"amount_{line}_{at}": f"Card!{xl_rowcol_to_cell(_FIRST_LINE + line, 1 + at, True, True)}"
        for line, at in np.ndindex(amounts.shape)
    }


def _write_scores(sheet: Any, plan: Plan, amounts: dict[str, str], n_rows: int, book: Any, bold: Any) -> None:
    """The results come first, and then the steps that led to them, back to the row's own values."""
    *earlier, odds = plan.steps
    steps = {name: own for step in (*reversed(earlier), odds) for name, own in step.items()}
    formulas = plan.outputs | steps | {"status": ""}
    cells = amounts | {name: f"${xl_col_to_name(at)}{_MARK}" for at, name in enumerate(formulas)}
    _write_titles(sheet, 0, [plan.titles.get(name, name) for name in formulas], bold)
    sheet.set_column(0, len(formulas), 16)
    sheet.freeze_panes(1, 1)
    share = book.add_format({"num_format": "0.0%"})
    status = f'IF(COUNTA(INDEX({_PASTED},ROW(),0))=0,"",IF(Columns!$D$1>0,"a column is missing","scored"))'
    for at, (name, formula) in enumerate(formulas.items()):
        placed = _REFERENCE.sub(lambda found: cells[found[1]], formula)
        whole = f'IF({cells["status"]}="scored",{placed},{cells["status"]})'
        if len(whole.replace(_MARK, "1048576")) > _LONGEST_FORMULA:
            raise FPCError("This card needs a formula that is too long for a workbook. Export it as SQL.")
        look = share if at and name in plan.outputs else None
        for row in range(1, n_rows + 1):
            sheet.write_formula(row, at, whole.replace(_MARK, str(row + 1)) if formula else status, look, "")


def _write_columns(sheet: Any, columns: Sequence[str], percentages: Sequence[str], bold: Any) -> None:
    _write_titles(sheet, 0, ["column that the card needs", "its place in Rows", "columns missing:"], bold)
    sheet.set_column(0, 2, 30)
    sheet.write_formula(0, 3, 'COUNTIF($B:$B,"missing")', None, 0)
    for row, name in enumerate(columns, start=1):
        sheet.write_string(row, 0, name)
        # MATCH would take * and ? in a name for wildcards.
        is_here = f'--EXACT(TRIM({_HEADER}&""),TRIM($A{row + 1}))'
        place = f'IF(SUMPRODUCT({is_here})=1,SUMPRODUCT({is_here},COLUMN({_HEADER})),"missing")'
        sheet.write_formula(row, 1, place, None, row)
        if name in percentages:
            sheet.write_string(row, 2, "a percentage, as in 2%")
