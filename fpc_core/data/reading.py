"""`read_table`: a file of any supported format becomes a typed table."""

import codecs
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import pandas as pd

from fpc_core.data import limits
from fpc_core.data.cells import Cells, pandas_frame, unique_names
from fpc_core.data.formats.arff import declared_format, read_arff
from fpc_core.data.formats.baskets import looks_like_baskets, read_baskets
from fpc_core.data.formats.delimited import sample_rows, settle_separator, split_rows, strip_wrapping
from fpc_core.data.formats.long_baskets import gather_baskets
from fpc_core.data.formats.orange import looks_like_orange, read_orange
from fpc_core.data.formats.parquet import read_parquet
from fpc_core.data.formats.workbook import read_workbook
from fpc_core.data.guessing.column_types import DECLARED, type_columns
from fpc_core.data.guessing.layout import find_table
from fpc_core.data.options import Options
from fpc_core.data.overrides import guessed, remedy
from fpc_core.data.parsing.categories import merged_note
from fpc_core.data.parsing.notation import TableNotation
from fpc_core.data.parsing.written import to_numbers
from fpc_core.data.sequences.event_log import gather_cases, guess_event_log
from fpc_core.data.sequences.files import read_sequence_file
from fpc_core.data.sequences.windows import as_windows
from fpc_core.data.table import Table
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note
from fpc_core.messages.wording import row_list

_SIGNATURES = {b"PAR1\x15": "parquet", b"PK\x03\x04": "excel", b"\xd0\xcf\x11\xe0": "excel"}
_OTHER_TEXT = {
    "JSON": r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:',
    "HTML or XML": r"(?i)\s*<(?:\?xml|!doctype|html|table)\b",
    "PDF": r"%PDF-",
}
# Those of the web. The code pages of DOS and the old Mac would outscore Windows' on a table with a € or a ’.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("big5hkscs", "cp932", "cp949", "euc_jis_2004", "euc_kr", "gb18030", "iso2022_jp_2", "shift_jis_2004"),
    *("cp874", "koi8-r", "koi8-u", *(f"cp{page}" for page in range(1250, 1259))),
)
_MOST_LOG_COLUMNS = 200  # A wider table is no event log or list of chains, and slow to search for one.
_LIKELY_ODDS = 3  # A few accents fit many encodings about as well; another alphabet fits far worse.
_SUPPORTED = "Save it as CSV, Excel, Parquet or ARFF"


def read_table(
    source: str | os.PathLike[str] | bytes | IO[bytes],
    *,
    name: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    skip_rows: int | None = None,
    sheet: str | int | None = None,
    day_first: bool | None = None,
    missing: Iterable[str] | None = None,
    merge_spellings: bool | None = None,
    keep_totals: bool | None = None,
    types: Mapping[str, str] | Iterable[tuple[str, str]] | None = None,
    basket: str | None = None,
    item: str | None = None,
    case: str | None = None,
    step: str | None = None,
    time: str | None = None,
    window: int | None = None,
) -> Table:
    """Read a file as a table with typed columns.

    Whatever is left at None is guessed. The table's `notes` say what was guessed, and name the argument
    that overrides it.

    Parameters
    ----------
    source : path, bytes or binary file
        The file to read.
    name : str, optional
        The file's name, where `source` has none. Its extension helps to tell the format.
    format : {"csv", "excel", "parquet", "arff", "keel", "orange", "baskets", "fasta", "spmf", ...}, optional
        "csv" stands for any separated text. "spmf-labelled" has a class at the start of each line, and
        "residues" a residue and its label on each.
    encoding : str, optional
        The text encoding, such as "utf-8" or "cp1252".
    separator : str, optional
        One character, "tab", "space" (any run of blanks), or "none" for a single column.
    decimal : {".", ","}, optional
        The decimal mark. The other one then marks thousands.
    header : bool, optional
        Whether the table's first row holds the column names.
    skip_rows : int, optional
        The number of rows above the table, empty ones included.
    sheet : str or int, optional
        A workbook's sheet, by name or by position from 0.
    day_first : bool, optional
        Whether 01/02/2024 is the first of February.
    missing : sequence of str, optional
        The spellings of a missing cell, in place of the usual ones. A blank cell is always missing.
    merge_spellings : bool, optional
        Whether categories such as "Yes" and "yes" are one. They are, unless the file declares its values.
    keep_totals : bool, optional
        True keeps the rows that look like totals, units or remarks.
    types : mapping of str to {"number", "category", "date"}, optional
        Column types. Names match whatever their letter case and stray spaces; absent names are ignored.
    basket, item : str, optional
        For a file with one line for each order and product: the columns that name them. The table then has
        one row a basket, with a column for each item and the other columns that are the same within a basket.
    case, step, time : str, optional
        For an event log, with one line for each step of each case: the columns that name them. The table
        then has one row a case, with its steps as a sequence. Without `time` they are in the lines' order.
    window : int, optional
        For chains with a label for each letter: the table has one row a position, with so many letters.

    Returns
    -------
    Table
        With the typed columns in `frame`, and the cells as written in `original`.

    Raises
    ------
    FPCError
        If the file cannot be read or is past a limit.

    Examples
    --------
    >>> table = read_table(b"city;price;ok\\nParis;1,5;yes\\nLyon;2,25;no\\nNice;?;Yes\\n")
    >>> table.frame
        city  price   ok
    0  Paris   1.50  yes
    1   Lyon   2.25   no
    2   Nice    NaN  yes
    >>> table.notes[-1]
    'In “ok”, read “Yes” as “yes”. To override: merge_spellings.'
    """
    options = Options(**{key: value for key, value in locals().items() if key not in ("source", "name")})
    return read_bytes(load_bytes(source), name or source_name(source), options)


def source_name(source: object) -> str:
    return str(source if isinstance(source, str | os.PathLike) else getattr(source, "name", ""))


def read_bytes(data: bytes, name: str, options: Options) -> Table:
    is_open = options.format is None and not options.trained
    cells = _read_cells(data, Path(name).suffix.lower(), options)
    is_open = is_open and cells.frame.shape[1] <= _MOST_LOG_COLUMNS
    if options.basket or options.item:
        cells = gather_baskets(cells, options)
    elif options.case or options.step or options.time or (is_open and guess_event_log(cells, options)):
        return cases_of(cells, options)
    elif is_open or options.window or options.format == "residues":
        cells = as_windows(cells, options)
    return _typed(cells, options)


def cases_of(lines: Cells, options: Options) -> Table:
    """An event log's table, which tells a model how its times were read."""
    as_given = replace(options, notes=[])
    cases, is_unclear = gather_cases(lines, options)
    table = _typed(cases, options)
    known = TableNotation.of(table.frame)
    frame = replace(known, file=known.file | {"times": cases.times}).attach(table.frame)
    return replace(
        table, frame=frame, lines=(lines, as_given) if is_unclear and not options.trained else None
    )


def table_of(frame: pd.DataFrame) -> Table:
    """Return a DataFrame as if it had been read from a file that stores its types."""
    frame = pandas_frame(frame)
    if not isinstance(frame, pd.DataFrame) or frame.empty:
        raise FPCError("Give a table from read_table, or a DataFrame that has rows and columns.")
    options, known = Options(), TableNotation.of(frame)
    frame = frame.reset_index(drop=True).set_axis(unique_names(frame.columns, options.notes), axis=1)
    table = _typed(Cells(frame, dict.fromkeys(frame.select_dtypes("category"), DECLARED)), options)
    found = TableNotation.of(table.frame)
    notation = replace(known, columns=found.columns | known.columns, shared=found.shared | known.shared)
    notes = [
        merged_note(note.text) if isinstance(note, Note) and note.code == "merge_spellings" else note
        for note in table.notes
    ]
    return replace(table, frame=notation.attach(table.frame), notes=tuple(notes))


def _typed(cells: Cells, options: Options) -> Table:
    is_sparse = any(isinstance(dtype, pd.SparseDtype) for dtype in cells.frame.dtypes)
    limits.check_shape(*cells.frame.shape, sparse=is_sparse)
    if cells.counts and (to_numbers(cells.frame[cells.counts]) % 1).any():
        options.notes.append(
            Note("row_weights", "The rows' weights are no whole counts, so they play no part.")
        )
        cells = replace(cells, counts=None, ignored=(*cells.ignored, cells.counts))
    frame = type_columns(cells.with_values(options.types_for(cells.values)), options)
    options.merge_spellings = options.merge_spellings is not False
    original = cells.frame
    if cells.missing_mark:
        original = original.fillna(dict.fromkeys(original.select_dtypes("str"), cells.missing_mark))
    notes, used = tuple(options.notes), options.in_effect()
    return Table(frame, original, notes, cells.target, cells.sheets, used, cells.ignored, (*cells.values,))


def load_bytes(source: object) -> bytes:
    try:
        if isinstance(source, str | os.PathLike):
            path = Path(source).expanduser()
            limits.check_bytes(path.stat().st_size)
            with path.open("rb") as file:
                source = file.read(limits.MAX_BYTES + 1)
        elif hasattr(source, "getvalue"):  # An upload may have been read before.
            source = source.getvalue()
        elif hasattr(source, "read"):
            source = source.read(limits.MAX_BYTES + 1)
    except FPCError:
        raise
    except (OSError, ValueError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise FPCError(f"Cannot open {source}: {reason}. Check the file's name and folder.") from error
    if not isinstance(source, bytes | bytearray | memoryview):
        raise FPCError("The source must be a path, bytes, or a file opened in binary mode.")
    limits.check_bytes(len(source))
    return bytes(source)


def _read_cells(data: bytes, suffix: str, options: Options) -> Cells:
    if not re.search(rb"[^\s,;]", data):
        raise FPCError("The file is empty. It needs a row of column names and rows of data.")
    stored = next((kind for signature, kind in _SIGNATURES.items() if data.startswith(signature)), None)
    options.format = options.format or stored
    if options.format == "parquet":
        return read_parquet(data, options)
    if options.format == "excel":
        return read_workbook(data, options)
    if stored:
        fix = remedy("format", "Leave {} unset.")
        raise FPCError(Note("format", f"The file is in {stored} format, not {options.format}.", fix))

    text = strip_wrapping(_decode(data, options), options)
    if (at := text.find("\0")) >= 0:
        line, how = text.count("\n", 0, at) + 1, "Remove it or, if the file is UTF-16, set {} to that."
        raise FPCError(Note("encoding", f"Line {line:,} holds a NUL character.", remedy("encoding", how)))
    options.format = options.format or _announced_format(text, suffix)
    if sequences := read_sequence_file(text, options):
        return sequences
    if options.format in ("arff", "keel"):
        return read_arff(text, options)
    if options.format == "orange":
        options.separator = options.separator or "\t"
        return read_orange(split_rows(text, options.separator), options)

    separator = settle_separator(text, suffix, options)
    if options.format is None:
        sample = sample_rows(text, separator, options.skip_rows)
        may_be_baskets = not options.header and options.basket is None and options.case is None
        options.format = "baskets" if may_be_baskets and looks_like_baskets(sample, separator) else "csv"
    rows = split_rows(text, separator)
    if options.format == "baskets":
        return read_baskets(rows, options)
    if '"' in text and len(joined := rows.with_line_breaks()):
        options.notes.append(
            Note("line_breaks", f"A cell in quotes runs over several lines in {row_list(joined)}.")
        )
    return find_table(rows, options, rows.widths)


def _decode(data: bytes, options: Options) -> str:
    try:
        options.encoding = options.encoding or _detect_encoding(data, options)
        return data.decode(options.encoding).removeprefix("\ufeff")
    except FPCError:
        raise
    except (LookupError, ValueError) as error:
        problem = f"The file cannot be read as {options.encoding or 'plain'} text ({error})."
        fix = remedy("encoding", "Set {} to the right one, such as utf-8 or cp1252.")
        raise FPCError(Note("encoding", problem, fix)) from error


def _detect_encoding(data: bytes, options: Options) -> str:
    import chardet

    likely = codecs.lookup(options.trained.get("encoding", "ascii")).name

    def score(found: Any) -> float:
        is_likely = found["encoding"] and codecs.lookup(found["encoding"]).name == likely
        return found["confidence"] * (_LIKELY_ODDS if is_likely else 1)

    known = chardet.detect_all(data, True, max_bytes=len(data), include_encodings=[*_ENCODINGS, likely])
    if (encoding := max(known, key=score)["encoding"]) is None:
        problem = f"The file is not text or a known kind of table. {_SUPPORTED}, uncompressed."
        raise FPCError(Note("not_a_table", problem))
    if encoding.lower() != "ascii":
        options.notes.append(guessed("encoding", f"The text is read as {encoding}."))
    return encoding


def _announced_format(text: str, suffix: str) -> str | None:
    """Return the format that the first lines or the extension leave in no doubt."""
    for kind, start in _OTHER_TEXT.items():
        if re.match(start, text[:1000]):
            raise FPCError(
                Note("not_a_table", f"The file looks like {kind}, which is not supported. {_SUPPORTED}.")
            )
    if looks_like_orange(text, suffix):
        return "orange"
    return declared_format(text) or ("baskets" if suffix == ".basket" else None)
