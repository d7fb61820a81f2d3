"""Weka's ARFF, dense and sparse, and KEEL's dialect of it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
import pandas as pd

from fpc_core.data.cell_array import CellArray
from fpc_core.data.cells import Cells, presence_column, unique_names
from fpc_core.data.formats.arff_dates import declared_dates
from fpc_core.data.formats.delimited import lines_of
from fpc_core.data.limits import check_shape
from fpc_core.data.options import Options
from fpc_core.data.overrides import guessed
from fpc_core.data.table import find_name
from fpc_core.messages.errors import FPCError
from fpc_core.messages.wording import quote

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_CELL = re.compile(rf"(?:^|,)\s*({_QUOTED}(?=\s*(?:,|$))|[^,]*)")
_SPACED_CELL = re.compile(rf"{_QUOTED}|\S+")
_SPARSE_CELL = re.compile(rf"\s*(\d{{1,9}})\s+({_QUOTED}|[^,]+)\s*(?:,|$)")
_WEIGHT = re.compile(r",\s*\{\s*([\d.]+)\s*\}$")
_QUOTED_CELL = rf"(?<![^\s,{{])(?:{_QUOTED})"
_COMMENT = re.compile(rf"{_QUOTED_CELL}|(%)")
_SPACED_COMMENT = re.compile(rf"{_QUOTED_CELL}|(?<!\S)(%)")
_PERCENT_VALUE = re.compile(
    r"^[ \t]*@attribute\s+(?:[^\s%]*%\S*[ \t]+\S|[^%\n{]*\{[^%}]*[^\s%}]%[^\n]*\})",
    re.IGNORECASE | re.MULTILINE,
)
_TYPES = {"numeric": "number", "real": "number", "integer": "number", "string": "category", "date": "date"}
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_MISSING = ("?", "<null>")

_Lines = Iterator[tuple[int, str]]


@dataclass(frozen=True)
class _Attribute:
    name: str
    type: str
    values: tuple[str | None, ...] = ()
    date_format: str | None = None


@dataclass
class _Header:
    attributes: list[_Attribute] = field(default_factory=list)
    inputs: list[str | None] = field(default_factory=list)
    outputs: list[str | None] = field(default_factory=list)


def declared_format(text: str) -> str | None:
    """Return "arff" or "keel" if the text starts as one of them."""
    head = text[:1_000_000]
    lines = (line.strip() for line in lines_of(head))
    first = next((line for line in lines if line and not line.startswith("%")), "")
    if not re.match(r"@(?:relation|attribute)\b", first, re.IGNORECASE):
        return None
    return "keel" if re.search(r"^@(?:in|out)puts?\s", head, re.IGNORECASE | re.MULTILINE) else "arff"


def read_arff(text: str, options: Options) -> Cells:
    lines = _content_lines(text)
    header = _read_header(lines, options)
    attributes = header.attributes
    check_shape(0, len(attributes))
    names = unique_names([attribute.name for attribute in attributes], options.notes)
    first = next(lines, None)
    if not attributes or first is None:
        raise FPCError("The file needs @attribute lines, then a @data line, then rows of data.")
    data = _without_weights(chain([first], lines), weights := list[str]())
    if first[1].startswith("{"):
        frame = _read_sparse(data, attributes)
    else:
        frame = CellArray.collect(_row(number, line, attributes) for number, line in data).frame()
    if options.merge_spellings is None:
        options.merge_spellings = False  # Declared values are distinct, whatever their letter case.
    frame, declared = frame.set_axis(names, axis=1), dict(zip(names, attributes, strict=True))
    target, ignored = _keel_roles(header, names)
    counts = unique_names([*names, "row weight"], [])[-1] if set(weights) != {"1"} else None
    if counts:
        frame.insert(0, counts, pd.Series(weights, dtype="str").astype(float))
    return Cells(
        frame,
        types={name: attribute.type for name, attribute in declared.items()},
        target=target,
        ignored=ignored,
        counts=counts,
        missing_mark="<null>" if "<null>" in text else "?",
        values=_dates(frame, declared, options.notes),
    )


def _keel_roles(header: _Header, names: list[str]) -> tuple[str | None, tuple[str, ...]]:
    """Return the target and the columns that are no inputs. Of several outputs, none may predict another."""
    outputs = [name for written in header.outputs if (name := find_name(written, names))]
    inputs = {find_name(written, names) for written in header.inputs if written}
    if not inputs or None in inputs:  # A list that misspells a name is no safe guide.
        inputs = set(names)
    lone_output = outputs if len(outputs) == 1 else []
    aside = (name for name in names if name not in inputs or name in outputs)
    return next(iter(outputs), None), tuple(name for name in aside if name not in lone_output)


def _dates(frame: pd.DataFrame, declared: dict[str, _Attribute], notes: list[str]) -> dict[str, pd.Series]:
    found = {}
    for name, attribute in declared.items():
        if not attribute.date_format or frame[name].isna().all():
            continue
        if (dates := declared_dates(frame[name], attribute.date_format)) is not None:
            found[name] = dates
        else:
            problem = f"The dates in {quote(name)} do not all follow {quote(attribute.date_format)}"
            notes.append(guessed("day_first", f"{problem}, so their layout is guessed.", "date_format"))
    return found


def _content_lines(text: str) -> _Lines:
    # A % outside quotes starts a comment, unless the header itself has bare names or values such as 10%.
    header = re.sub(_QUOTED_CELL, "x", re.split(r"(?im)^\s*@data\b", text[:1_000_000], maxsplit=1)[0])
    comment = _SPACED_COMMENT if _PERCENT_VALUE.search(header) else _COMMENT
    for number, line in enumerate(lines_of(text), start=1):
        if "%" in line:
            line = line[: next((found.start() for found in comment.finditer(line) if found[1]), None)]
        if line := line.strip():
            yield number, line


def _read_header(lines: _Lines, options: Options) -> _Header:
    header = _Header()
    for number, line in lines:
        keyword = line.split()[0].lower()
        if keyword == "@data":
            break
        if keyword in ("@input", "@inputs"):
            header.inputs += _split(line[len(keyword) :])
        elif keyword in ("@output", "@outputs"):
            header.outputs += _split(line[len(keyword) :])
        elif keyword == "@attribute":
            while "{" in line and "}" not in line and (more := next(lines, None)):
                line += more[1]
            header.attributes.append(_attribute(number, line, options))
    return header


def _attribute(number: int, line: str, options: Options) -> _Attribute:
    if found := _ATTRIBUTE.fullmatch(line):
        name, declared = _value(found[1]) or found[1], found[2]
        if declared.startswith("{"):
            return _Attribute(name, "category", tuple(_split(declared[1:].rpartition("}")[0])))
        # KEEL adds a range, as in integer[1,10], and a date may have its layout.
        if kind := _TYPES.get(re.split(r"[\s\[(]", declared)[0].lower()):
            if options.day_first is None and (order := re.match(r"date\s+\W?([dM])", declared)):
                options.day_first = order[1] == "d"
            layout = _value(declared[len("date") :]) if kind == "date" else None
            return _Attribute(name, kind, date_format=layout)
    raise FPCError(
        f"Line {number}, {quote(line)}, needs a name and a type: {', '.join(_TYPES)} or {{values}}."
    )


def _value(token: str) -> str | None:
    """Unquote a cell. Only a bare ? is missing: in quotes it is a value."""
    token = token.strip()
    if len(token) > 1 and token[0] == token[-1] and token[0] in "'\"":
        return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), token[1:-1])
    return None if token in _MISSING else token


def _split(line: str) -> list[str | None]:
    if "'" in line or '"' in line:
        return [_value(token) for token in _CELL.findall(" " + line)]
    return [None if token in _MISSING else token for token in map(str.strip, line.split(","))]


def _without_weights(lines: Iterable[tuple[int, str]], weights: list[str]) -> _Lines:
    """Each line's weight is moved to `weights`."""
    for number, line in lines:
        weight = _WEIGHT.search(line) if line.endswith("}") else None
        weights.append(weight[1] if weight else "1")
        yield number, line[: weight.start()] if weight else line


def _row(number: int, line: str, attributes: list[_Attribute]) -> list[str | None]:
    cells = _split(line)
    if len(cells) == len(attributes) + 1 and cells[-1] == "":
        cells.pop()
    elif len(cells) == 1 < len(attributes):
        cells = [_value(token) for token in _SPACED_CELL.findall(line)]
    if len(cells) != len(attributes):
        raise FPCError(
            f"Line {number} has {len(cells)} values, but {len(attributes)} attributes are declared. "
            "Write ? for a missing value, and put quotes around one that contains a comma."
        )
    return cells


def _sparse_row(number: int, line: str, attributes: list[_Attribute]) -> list[tuple[int, str | None]]:
    if not line.startswith("{"):
        return list(enumerate(_row(number, line, attributes)))
    inner = line[1:-1]
    cells = [(int(position), _value(token)) for position, token in _SPARSE_CELL.findall(inner)]
    if not line.endswith("}") or _SPARSE_CELL.sub("", inner).strip():
        raise FPCError(f"Line {number} is not a sparse row such as {{0 1, 7 yes}}.")
    if any(position >= len(attributes) for position, _ in cells):
        raise FPCError(f"Line {number} has a position past the last attribute, {len(attributes) - 1}.")
    return cells


def _read_sparse(lines: _Lines, attributes: list[_Attribute]) -> pd.DataFrame:
    written: list[dict[int, str | None]] = [{} for _ in attributes]
    length = 0
    for length, (number, line) in enumerate(lines, start=1):
        check_shape(length, 0)
        for position, value in _sparse_row(number, line, attributes):
            written[position][length - 1] = value
    columns: dict[int, object] = {}
    dense = 0
    for position, (attribute, cells) in enumerate(zip(attributes, written, strict=True)):
        # An omitted cell is 0, which for a nominal attribute means its first value.
        omitted = attribute.values[0] if attribute.values else "" if attribute.type != "number" else "0"
        if omitted == "0" and {*attribute.values, *cells.values()} <= {"0", "1", "0.0", "1.0"}:
            ones = np.array([row for row, value in cells.items() if value in ("1", "1.0")], int)
            columns[position] = presence_column(ones, length, int)
        else:
            check_shape(length, dense := dense + 1)
            values = np.full(length, omitted, object)
            values[list(cells)] = list(cells.values())
            columns[position] = pd.array(values, dtype="str")
    return pd.DataFrame(columns)
