"""The result of reading a file."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any

import pandas as pd

from fpc_core.data.parsing.values import category_key, category_label, fold_case
from fpc_core.messages.errors import FPCError
from fpc_core.messages.wording import listing, quote

_WORD_GAP = re.compile(r"(?<=[^\W\d])[ _-](?=\w)")


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """A file's rows and columns, with an account of how they were read.

    Attributes
    ----------
    frame : DataFrame
        Every column, typed. Numbers are numeric, dates are datetime64 and categories have the category
        dtype. A column in which only presence counts, such as a basket item, is sparse.
    original : DataFrame
        The same rows and columns, with the cells as they were written.
    notes : tuple of str
        Every guess, merged spelling and skipped row.
    target : str or None
        The class column, if the file declares one.
    sheets : tuple of str
        The names of a workbook's sheets.
    options : dict
        The keyword arguments of `read_table` that were in effect, guessed or given.
    ignored : tuple of str
        Columns that the file itself marks as no features.
    settled : tuple of str
        Columns whose values the format lays down, where their text alone would not tell.
    lines : tuple or None
        For a model's use: an event log before it was gathered, if its times can be read in two ways.
    """

    frame: pd.DataFrame
    original: pd.DataFrame
    notes: tuple[str, ...] = ()
    target: str | None = None
    sheets: tuple[str, ...] = ()
    options: dict[str, Any] = field(default_factory=dict)
    ignored: tuple[str, ...] = ()
    settled: tuple[str, ...] = ()
    lines: tuple[Any, Any] | None = None

    def __repr__(self) -> str:
        rows, columns = self.frame.shape
        target = "" if self.target is None else f", target {self.target!r}"
        return "\n  ".join([f"Table({rows:,} rows × {columns:,} columns{target})", *self.notes])


def name_key(name: object) -> str:
    """Return the key under which column names match: letter case and the gaps between words do not count."""
    return _WORD_GAP.sub("", fold_case(category_label(name)))


def find_name(wanted: object, names: Iterable[str]) -> str | None:
    """Return the name that is `wanted`, exactly if there is one, or else by `name_key`."""
    names = list(names)
    if isinstance(wanted, str) and wanted in names:
        return wanted
    key = name_key(wanted)
    return next((name for name in names if name_key(name) == key), None)


def column_name(wanted: object, names: Sequence[str]) -> str:
    """As `find_name`, for a column that must be there."""
    if (name := find_name(wanted, names)) is not None:
        return name
    close = get_close_matches(str(wanted), names)
    hint = f"Did you mean {listing(close)}?" if close else f"The columns are {listing(names)}."
    raise FPCError(f"There is no column named {quote(wanted)}. {hint}")


def match_names(wanted: Sequence[str], names: Sequence[str]) -> dict[str, str]:
    """Return for each wanted name the one that spells it most closely. No name is used twice."""
    found: dict[str, str] = {}
    for key in (str, category_key, lambda name: name_key(category_key(name))):
        taken, spare = set(found.values()), dict[object, list[str]]()
        for name in names:
            if name not in taken:
                spare.setdefault(key(name), []).append(name)
        for name in wanted:
            if name not in found and (matches := spare.pop(key(name), None)):
                if len(matches) > 1:
                    raise FPCError(
                        f"Each of {listing(matches)} could be the column {quote(name)}. Keep only one."
                    )
                found[name] = matches[0]
    return {name: found[name] for name in wanted if name in found}
