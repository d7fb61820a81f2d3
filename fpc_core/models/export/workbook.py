"""A scorecard as a workbook whose formulas score the rows pasted into it."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
import xlsxwriter
from xlsxwriter.utility import xl_col_to_name, xl_rowcol_to_cell

from fpc_core.learners.head import Terms
from fpc_core.messages.errors import FPCError
from fpc_core.models.export.formulas import PASTED, Formulas
from fpc_core.models.export.language import resolved
from fpc_core.models.export.plan import Plan, check_fitted
from fpc_core.models.scorecard import ScorecardClassifier

_MOST_ROWS, _MOST_FORMULAS, _LONGEST_FORMULA = 1000, 100_000, 8192
_MOST_CLASSES = 60  # Excel nests 64 functions.
_FIRST_LINE = 7  # On the card, counted from 0.
_ROW = "\ud800"  # Stands for the row's number. No name or value can hold half a surrogate pair.


class _CardPlan(Plan):
    """Each line has a column, and its amounts are the cells of the sheet Card."""

    def linear(self, itemsets: np.ndarray, offsets: Sequence[str], weights: np.ndarray) -> list[str]:
        return self.points(itemsets, weights, 1)

    def points(self, itemsets: np.ndarray, points: np.ndarray, scale: float) -> list[str]:
        say, lines, totals = self.say, [*map(self.line, itemsets), "1"], []
        for at, label in enumerate(self.model.terms().classes):
            cells = [xl_rowcol_to_cell(_FIRST_LINE + line, 1 + at, True, True) for line in range(len(lines))]
            terms = [f"{lines[line]}*Card!{cells[line]}" for line in np.flatnonzero(points[:, at])]
            totals.append(say.let(f"{self.model.head_.unit}[{label}]", "+".join(terms) or "0"))
        return [f"{own}*{say.real(-scale if self.model.signed_toward() == 0 else scale)}" for own in totals]

    def unseen_entries(self, entries: list[str]) -> str:
        return self.say.let("all doubts", self.say.joined(self.step("doubt", entries)))


def to_xlsx(model: Any) -> bytes:
    """A fitted scorecard as the bytes of a workbook, whose formulas score the rows that are pasted into it.

    It has four sheets: the Card, Rows to paste into, their Scores, and the Columns that the card needs.

    Examples
    --------
    >>> from fpc_core import load_sample
    >>> card = ScorecardClassifier(max_patterns=1).fit(*load_sample("zoo"))
    >>> (getfixture("tmp_path") / "card.xlsx").write_bytes(to_xlsx(card)) > 0
    True
    """
    formulas, lists = card_formulas(model)
    n_rows, columns = min(_MOST_ROWS, _MOST_FORMULAS // len(formulas)), model.needed_columns()
    content, options = (
        io.BytesIO(),
        {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False},
    )
    with xlsxwriter.Workbook(content, options) as book:
        bold = book.add_format({"bold": True, "text_wrap": True, "valign": "top"})
        card, rows, scores, needed = map(book.add_worksheet, ("Card", "Rows", "Scores", "Columns"))
        _write_card(card, model.terms(), model.head_.unit, n_rows, bold)
        _write_titles(rows, 0, columns, bold)
        _write_titles(scores, 0, [title for title, _ in formulas], bold)
        scores.freeze_panes(1, 1)
        percent = book.add_format({"num_format": "0.0%"})
        for at, (_, formula) in enumerate(formulas):
            look = percent if 0 < at <= len(model.classes_) else None
            for row in range(1, n_rows + 1):
                scores.write_formula(row, at, formula.replace(_ROW, str(row + 1)), look, "")
        _write_columns(needed, columns, lists, bold)
    return content.getvalue()


def card_formulas(model: Any) -> tuple[list[tuple[str, str]], list[str]]:
    """The title and formula of each column of Scores, and the lists that they search.

    The results come first; then the points, the lines, the values read, and the steps that led to those.
    """
    check_fitted(model)
    if not isinstance(model, ScorecardClassifier):
        raise FPCError("Only a scorecard becomes a workbook, and this model is of another kind.")
    if len(model.classes_) > _MOST_CLASSES:
        raise FPCError(f"A workbook can choose among {_MOST_CLASSES} classes at most. Use SQL.")
    say = Formulas(model.needed_columns())
    outputs = _CardPlan(model, say).outputs()
    terms, features = model.terms(), model.vocabulary_.features
    shown = [
        *(f"{model.head_.unit}[{own}]" for own in terms.classes),
        *terms.names,
        *(f.name for f in features),
    ]
    ranks = {title: rank for rank, title in enumerate(dict.fromkeys(shown))}
    steps = [name for step in say.steps(outputs.values()) for name in step]
    steps.sort(key=lambda name: ranks.get(say.titles[name], len(ranks)))
    cells = {name: f"${xl_col_to_name(at)}{_ROW}" for at, name in enumerate([*steps, ""], len(outputs))}
    formulas = [
        (title, f'IF({cells[""]}="scored",{resolved(own, cells.__getitem__)},{cells[""]})')
        for title, own in [*outputs.items(), *((say.titles[name], say.defined[name]) for name in steps)]
    ]
    if any(len(own.replace(_ROW, "1048576")) > _LONGEST_FORMULA for _, own in formulas):
        raise FPCError("This card needs a formula that is too long for a workbook. Export it as SQL.")
    status = f'IF(COUNTA(INDEX({PASTED},ROW(),0))=0,"",IF(Columns!$D$1>0,"a column is missing","scored"))'
    return [*formulas, ("status", f'IFERROR({status},"no sheet is named Rows")')], say.lists


def _write_titles(sheet: Any, row: int, titles: Sequence[str], look: Any) -> None:
    sheet.set_column(0, len(titles), 16)
    for at, title in enumerate(titles):
        sheet.write_string(row, at, title, look)


def _write_card(sheet: Any, terms: Terms, unit: str, n_rows: int, bold: Any) -> None:
    _write_titles(sheet, _FIRST_LINE - 1, ["line", *(f"{unit}[{label}]" for label in terms.classes)], bold)
    sheet.set_column(0, 0, 70)
    sheet.write_string(0, 0, "Scorecard", bold)
    how = [
        "Paste your rows into the sheet Rows at A1, with their header. Columns may be in any order.",
        f"Each row's result is in the same row of Scores. Past {n_rows:,} rows, fill its last row down.",
        "There, unseen names any value that the card cannot place or read.",
    ]
    sheet.write_column(1, 0, how)
    is_short = f"COUNTA(INDEX({PASTED},COUNTA(Scores!$A:$A)+1,0))>0"
    status = (
        'IF(Columns!$D$1>0,"A column is missing from Rows: see the sheet Columns.",'
        f'IF({is_short},"Some rows are not scored: fill the last row of Scores down.",""))'
    )
    sheet.write_formula(4, 0, status, bold, "")
    for line, (name, amounts) in enumerate(
        zip(terms.names, terms.amounts.tolist(), strict=True), _FIRST_LINE
    ):
        sheet.write_string(line, 0, name)
        sheet.write_row(line, 1, amounts)


def _write_columns(sheet: Any, columns: Sequence[str], lists: Sequence[str], bold: Any) -> None:
    titles = ["column that the card needs", "its place in Rows", "columns missing:", "", "", "spellings"]
    _write_titles(sheet, 0, titles, bold)
    sheet.write_formula(0, 3, 'COUNTIF($B:$B,"missing")', None, 0)
    header = 'INDIRECT("Rows!A1:ZZ1")'
    for row, name in enumerate(columns, start=1):
        sheet.write_string(row, 0, name)
        # MATCH would take * and ? in a name for wildcards.
        is_here = f'--EXACT(TRIM({header}&""),TRIM($A{row + 1}))'
        place = f'IF(SUMPRODUCT({is_here})=1,SUMPRODUCT({is_here},COLUMN($A$1:$ZZ$1)),"missing")'
        sheet.write_array_formula(row, 1, row, 1, f'IFERROR({place},"missing")', None, row)
    sheet.write_column(1, 5, lists)
