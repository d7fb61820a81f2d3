"""The workbook in a real spreadsheet program, in two locales, after the edits that people make."""

import shutil
import subprocess
from xml.sax.saxutils import escape

import openpyxl
import pandas as pd
import pytest

from fpc_core import ScorecardClassifier, predict_table
from fpc_core.models.export import workbook
from tests.models.export.engines import need
from tests.models.export.messy import table
from tests.models.export.test_same_answer import agreeing

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
N_ROWS = 30

# Each step edits the sheet Rows as a person would, and saves a copy with the results.
MACRO = """
Sub Main
  Dim hidden(0) As New com.sun.star.beans.PropertyValue, filter(0) As New com.sun.star.beans.PropertyValue
  hidden(0).Name = "Hidden" : hidden(0).Value = True
  filter(0).Name = "FilterName" : filter(0).Value = "Calc MS Excel 2007 XML"
  book = StarDesktop.loadComponentFromURL("{folder}/card.xlsx", "_blank", 0, hidden())
  given = StarDesktop.loadComponentFromURL("{folder}/given.xlsx", "_blank", 0, hidden())
  rows = book.Sheets.getByName("Rows")
  For edit = 0 To {last}
    If edit = 1 Then rows.Rows.removeByIndex(0, 1)
    If edit = 3 Then rows.Rows.removeByIndex(0, rows.Rows.Count)
    If edit = 4 Then rows.Columns.removeByIndex(0, 2)
    If edit = 2 Then
      rows.Columns.insertByIndex(0, 1)
    Else
      cells = given.Sheets(IIf(edit < 3, 0, 1)).getCellRangeByName("{cells}").DataArray
      rows.getCellRangeByName("{cells}").DataArray = cells
    End If
    rows.getCellRangeByName("Z1").Formula = "=""x""&1.5"
    book.storeToURL("{folder}/" & edit & ".xlsx", filter())
  Next
  StarDesktop.terminate()
End Sub
"""
EDITS = ["pasted as text", "header deleted", "column inserted", "all rows deleted", "columns deleted"]
LOCALE = """<item oor:path="/org.openoffice.Setup/L10N">
<prop oor:name="ooSetupSystemLocale" oor:op="fuse"><value>{}</value></prop></item></oor:items>"""


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    """Runs a macro in a locale, with a profile of its own."""
    program, profile = need(shutil.which("soffice"), "LibreOffice"), tmp_path_factory.mktemp("profile")
    start = [program, f"-env:UserInstallation={profile.as_uri()}", "--headless", "--norestore"]
    subprocess.run([*start, "--terminate_after_init"], check=True, timeout=300)

    settings = profile / "user/registrymodifications.xcu"
    usual = settings.read_text()

    def run(macro, locale):
        settings.write_text(usual.replace("</oor:items>", LOCALE.format(locale)))
        (profile / "user/basic/Standard/Module1.xba").write_text(
            '<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Module1" '
            f'script:language="StarBasic">{escape(macro)}</script:module>'
        )
        subprocess.run([*start, "macro:///Standard.Module1.Main"], check=True, timeout=300)

    return run


@pytest.mark.parametrize(
    ("locale", "mark", "styles"),
    [
        ("en-US", ".", ("dollars", "duration", "american", "city")),
        ("de-DE", ",", ("euros", "percent", "european", "tier")),
    ],
)
def test_the_workbook_answers_as_the_card_does_after_each_edit(
    locale, mark, styles, office, tmp_path, monkeypatch
):
    monkeypatch.setattr(workbook, "_MOST_ROWS", N_ROWS)
    text, data = table(styles, 0)
    model, text = ScorecardClassifier(max_patterns=8).fit(data.X, data.y), text[:N_ROWS].copy()
    assert set(model.needed_columns()) == set(styles)
    text.iloc[0, 0], text.iloc[1, 3] = "a lot", "Atlantis"
    # As a spreadsheet keeps them: a percentage as a fraction, and a duration in days.
    typed = data.X[:N_ROWS].apply(
        lambda own: (
            own / {"percent": 100, "duration": 86_400}[own.name]
            if own.name in ("percent", "duration")
            else own
        )
    )
    with pd.ExcelWriter(tmp_path / "given.xlsx", engine="xlsxwriter") as given:
        for name, rows in {"text": text, "typed": typed.iloc[:, ::-1]}.items():
            rows.to_excel(given, sheet_name=name, index=False)
    (tmp_path / "card.xlsx").write_bytes(workbook.to_xlsx(model))
    office(MACRO.format(folder=tmp_path.as_uri(), last=len(EDITS) - 1, cells=f"A1:D{N_ROWS + 1}"), locale)

    for at, edit in enumerate(EDITS):
        book = openpyxl.load_workbook(tmp_path / f"{at}.xlsx", data_only=True)
        titles, *cells = book["Scores"].values
        scored = pd.DataFrame(cells, columns=titles)
        expected = predict_table(model, text if at < 3 else data.X[:N_ROWS])
        assert book["Rows"]["Z1"].value == f"x1{mark}5"
        assert agreeing(scored, expected).all(), edit
        assert scored["unseen"].fillna("").tolist() == expected["unseen"].tolist(), edit
