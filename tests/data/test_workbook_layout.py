"""Merged, hidden and formatted cells."""

import io
import zipfile
from datetime import timedelta

import openpyxl
import pytest

from fpc_core.data.reading import read_table
from fpc_core.messages.notes import find_note

ROWS = [["region", "sales", "class"]] + [
    [region, 10 * n + 0.5, label]
    for n, (region, label) in enumerate([("North", "yes")] * 4 + [("South", "no")] * 4)
]
CLEAN = read_table("\n".join(",".join(map(str, row)) for row in ROWS).encode()).frame


def workbook(rows, merged=(), change=lambda sheet: None):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Data")
    for row in rows:
        sheet.append(row)
    for cells in merged:
        sheet.merge_cells(cells)
    change(sheet)
    book.save(data := io.BytesIO())
    return data.getvalue()


@pytest.mark.parametrize(
    ("rows", "merged"),
    [
        (ROWS, ["A2:A5", "A6:A9"]),
        (ROWS, ["C2:C5", "C6:C9"]),
        ([["Sales in 2024"], *ROWS], ["A1:C1", "A3:A6", "A7:A10", "C3:C6"]),
        ([["region", "Results"], *ROWS], ["A1:A2", "B1:C1", "A3:A6"]),
        ([*ROWS, ["Source: the shop"]], ["A2:A5", "A10:C10"]),
    ],
    ids=["region", "class", "title", "two header rows", "footnote"],
)
def test_a_merged_value_is_in_all_of_its_rows(rows, merged):
    table = read_table(workbook(rows, merged))
    assert table.frame.equals(CLEAN)
    assert find_note(table.notes, "merged_cells")


def test_a_merged_title_needs_no_note():
    table = read_table(workbook([["Sales in 2024"], *ROWS], ["A1:C1"]))
    assert table.frame.equals(CLEAN) and not find_note(table.notes, "merged_cells")


def test_hidden_rows_and_columns_are_read_and_named():
    def hide(sheet):
        sheet.row_dimensions[3].hidden = sheet.row_dimensions[40].hidden = True
        sheet.column_dimensions["B"].hidden = True

    table = read_table(workbook(ROWS, change=hide))
    assert table.frame.equals(CLEAN)
    assert "hides row 3." in find_note(table.notes, "hidden_rows")
    assert "hides “sales”." in find_note(table.notes, "hidden_columns")


def test_opendocument():
    def cell(text, more=""):
        return (
            f'<table:table-cell office:value-type="string" {more}><text:p>{text}</text:p></table:table-cell>'
        )

    rows = [
        ("", cell("region") + cell("shop")),
        ("", cell("North", 'table:number-rows-spanned="3"') + cell("a")),
        ('table:number-rows-repeated="2"', "<table:covered-table-cell/>" + cell("b")),
        ('table:visibility="collapse"', cell("South") + cell("a")),
    ]
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    body = "".join(f"<table:table-row {more}>{cells}</table:table-row>" for more, cells in rows)
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Data">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    table = read_table(data.getvalue())
    assert table.frame["region"].tolist() == ["North", "North", "North", "South"]
    assert "row 5" in find_note(table.notes, "hidden_rows")


def test_a_percentage_reads_as_it_is_shown():
    def show(sheet):
        for row, shown in enumerate(["0%", "0.00%", "0.0%;[Red]-0.0%", '0.00"%"'], start=2):
            sheet.cell(row, 1).number_format = shown

    table = read_table(workbook([["rate"], [0.07], [1], [0.12345], [0.5]], change=show))
    assert table.original["rate"].tolist() == ["7%", "100%", "12.345%", "0.5"]


def test_a_duration_is_written_in_hours_minutes_and_seconds():
    spans = [timedelta(hours=26), timedelta(seconds=70), timedelta(seconds=0.5)]
    table = read_table(workbook([["took"], *([span] for span in spans)]))
    assert table.original["took"].tolist() == ["26:00:00", "0:01:10", "0:00:00.5"]
