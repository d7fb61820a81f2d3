"""Expressions as a spreadsheet's formulas. They mean the same in every locale."""

from collections.abc import Iterable, Sequence

from fpc_core.models.export.language import Form, Language

# Named in words, so that no edit of the sheet can move or break the reference.
PASTED = 'INDIRECT("Rows!A:ZZ")'
_LONGEST_TEXT, _LONGEST_CELL = 250, 32_000
_LAST_DAY = 2_958_465  # 31 December 9999, in a spreadsheet's count of days.
_GAP = "  "


class Formulas(Language):
    """A missing number is empty text. The sheet Columns finds each of the `columns` among those pasted.

    `lists` are texts too long for a formula, for the column F of that sheet.
    """

    title, missing = "a workbook", '""'
    cell_text: Form = (
        'IF(ISLOGICAL({0}),IF({0},"true","false"),IF(ISNUMBER({0}),SUBSTITUTE({0}&"",",","."),IFERROR({0}&"","#N/A")))'
    ).format
    is_stored: Form = "ISNUMBER({})".format
    is_missing: Form = '{}=""'.format
    or_else: Form = "IF(ISNUMBER({0}),{0},{1})".format
    is_simple: Form = "FALSE".format
    as_real: Form = str
    modulo: Form = "MOD({},{})".format
    # Weekdays repeat every 400 years, and Excel has no right ones before March 1900.
    weekday: Form = "WEEKDAY(DATE(2000+MOD({},400),{},{}),3)".format
    squeezed: Form = "TRIM({})".format
    length: Form = "LEN({})".format
    piece: Form = "MID({},{},{})".format
    position: Form = "IFERROR(FIND({1},{0}),0)".format
    replace: Form = "SUBSTITUTE({},{},{})".format

    def __init__(self, columns: Sequence[str]) -> None:
        super().__init__()
        self._columns, self.lists = list(columns), list[str]()

    def cell(self, column: str) -> str:
        return f"INDEX({PASTED},ROW(),Columns!$B${self._columns.index(column) + 2})"

    def text(self, text: str) -> str:
        if len(text) == 1 and text < " ":
            return f"CHAR({ord(text)})"
        pieces = [text[at : at + _LONGEST_TEXT] for at in range(0, len(text), _LONGEST_TEXT)] or [""]
        return "&".join('"' + piece.replace('"', '""') + '"' for piece in pieces)

    def number(self, number: float) -> str:
        return repr(float(number)).removesuffix(".0").upper()

    def number_of(self, text: str) -> str:
        """NUMBERVALUE alone would take a date, a percentage or digits with gaps for a number too."""
        signs = self.translated(self.lower(text), "0123456789", "")
        forms = [
            sign + point + power for sign in ("", "-", "+") for point in ("", ".") for power in ("", "e")
        ]
        is_number = self.all_of([self.is_in(signs, forms), f'{text}<>""'])
        return f'IF({is_number},IFERROR(_xlfn.NUMBERVALUE({text},".",","),""),"")'

    def stored_number(self, cell: str, text: str, units: Sequence[str]) -> str:
        """A spreadsheet keeps 2% as 0.02, and a duration in days."""
        if "%" in units:
            return f"ROUND(100*{cell},12)"
        return f"ROUND(86400*{cell},5)" if "seconds" in units else cell

    def date_text(self, cell: str, text: str, zone: str | int | None) -> str:
        moment = f"{cell}+0.0000001"  # A whole hour is stored a hair short as often as not.
        written = f'YEAR({moment})&"-"&MONTH({moment})&"-"&DAY({moment})&" "&HOUR({moment})&":00"'
        return f"IF(ISNUMBER({cell}),IF(AND({cell}>60,{cell}<{_LAST_DAY}),{written},{text}),{text})"

    def stripped(self, text: str) -> str:
        text = self.let("as written", text)
        return f'IF(TRIM({text})="","",IF(ISNUMBER(FIND(TRIM({text}),{text})),TRIM({text}),{text}))'

    def is_in(self, text: str, texts: Iterable[str]) -> str:
        """= would ignore letter case, and MATCH would take * and ? for wildcards."""
        if len(texts := list(dict.fromkeys(texts))) < 2:
            return self.any_of([f"EXACT({text},{self.text(own)})" for own in texts])
        lists = [_GAP]
        for own in texts:
            lists += [_GAP] * (len(lists[-1]) + len(own) > _LONGEST_CELL)
            lists[-1] += own + _GAP
        return self.any_of([f'ISNUMBER(FIND("{_GAP}"&{text}&"{_GAP}",{self._kept(own)}))' for own in lists])

    def _kept(self, text: str) -> str:
        if len(text) <= _LONGEST_TEXT:
            return self.text(text)
        self.lists += [text] * (text not in self.lists)
        return f"Columns!$F${self.lists.index(text) + 2}"

    def compares(self, number: str, *comparisons: str) -> str:
        return self.all_of([f"ISNUMBER({number})", *(f"{number} {own}" for own in comparisons)])

    def all_of(self, tests: Sequence[str]) -> str:
        return tests[0] if len(tests) == 1 else f"AND({','.join(tests) or 'TRUE'})"

    def any_of(self, tests: Sequence[str]) -> str:
        return tests[0] if len(tests) == 1 else f"OR({','.join(tests) or 'FALSE'})"

    def negated(self, test: str) -> str:
        return f"NOT({test})"

    def first_of(self, cases: Sequence[tuple[str, str]], otherwise: str) -> str:
        return "".join(f"IF({test},{result}," for test, result in cases) + otherwise + ")" * len(cases)

    def greatest(self, numbers: Sequence[str]) -> str:
        return f"MAX({','.join(numbers)})"

    def joined(self, texts: Sequence[str]) -> str:
        return "&".join(texts) or '""'
