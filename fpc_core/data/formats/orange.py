"""Orange's tab-separated format, whose three header rows give names, types and flags."""

import re

import numpy as np

from fpc_core.data.cell_array import CellArray
from fpc_core.data.cells import Cells, unique_names
from fpc_core.data.options import Options
from fpc_core.messages.errors import FPCError

_TYPES = {"c": "number", "continuous": "number", "t": "date", "time": "date"}
_TYPE_WORDS = {*_TYPES, "d", "discrete", "s", "string", "text"}
_CLASS_FLAGS = {"c", "class"}
_IGNORE_FLAGS = {"m", "meta", "i", "ignore"}
_WEIGHT_FLAGS = {"w", "weight"}
_LONG_FLAGS = {"class", "meta", "ignore"}


def looks_like_orange(text: str, suffix: str) -> bool:
    lines = re.split(r"\r\n|\r|\n", text[:1_000_000], maxsplit=3)
    if len(lines) < 4:
        return False
    types, flags = [cell.strip() for cell in lines[1].split("\t")], lines[2].split()
    # A type is a word, or else the category's values with spaces between.
    known = [kind in _TYPE_WORDS or " " in kind for kind in types if kind]
    has_sure_sign = any(kind in _TYPE_WORDS for kind in types) or not _LONG_FLAGS.isdisjoint(flags)
    return (
        has_sure_sign
        # The list of a category with one value is a single word.
        and (all(known) or (any(known) and "class" in flags))
        and all(flag in _CLASS_FLAGS | _IGNORE_FLAGS | _WEIGHT_FLAGS or "=" in flag for flag in flags)
        and (suffix == ".tab" or "class" in flags)
    )


def read_orange(grid: CellArray, options: Options) -> Cells:
    filled = grid.filled()
    body = 3 + np.flatnonzero(filled[3:].any(axis=1))
    if not len(body):
        raise FPCError("An Orange file needs rows of names, types and flags, and then rows of data.")
    kept = np.flatnonzero(filled[0] | filled[body].any(axis=0))
    written, kinds, marks = (grid.take(np.array(row), kept).to_pylist() for row in range(3))
    names = unique_names(written, options.notes)
    types = {name: kind.strip() for name, kind in zip(names, kinds, strict=True)}
    flags = {name: set(cell.split()) for name, cell in zip(names, marks, strict=True)}
    targets = [name for name in names if flags[name] & _CLASS_FLAGS]
    # Of several targets, none may predict another.
    aside = _IGNORE_FLAGS | _CLASS_FLAGS if len(targets) > 1 else _IGNORE_FLAGS
    return Cells(
        grid.frame(body, kept).set_axis(names, axis=1),
        # Anything else is a word for text, or the list of a category's values.
        types={name: _TYPES.get(kind, "category") for name, kind in types.items() if kind},
        target=next(iter(targets), None),
        ignored=tuple(name for name in names if flags[name] & aside),
        counts=next((name for name in names if flags[name] & _WEIGHT_FLAGS), None),
    )
