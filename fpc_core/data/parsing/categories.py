"""Text becomes categories: missing spellings are dropped, and spellings of one value are merged."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, cast

import numpy as np
import pandas as pd

from fpc_core.data.cells import unescape
from fpc_core.data.options import Options
from fpc_core.data.overrides import guessed
from fpc_core.data.parsing.notation import Notation, TableNotation
from fpc_core.data.parsing.values import category_key, category_label, distinct, is_spelled, stripped_texts
from fpc_core.messages.notes import Note, Remedy
from fpc_core.messages.wording import listing, quote

_UNTIDY = r"[^ -~]|  "
_NEEDS_FULL_KEY = r"[^ -~]|\.$|^(?:\+|-?0)[\d.]*$|^-?\d+\.(?:\d*0)?$"
_GENOTYPE = re.compile(r"(?:([a-z])\1)+", re.IGNORECASE)


def to_categories(
    where: str, codes: np.ndarray, values: pd.Series, missing: Iterable[str], options: Options
) -> pd.Categorical:
    """Turn the result of `distinct` into categories, each shown in its commonest spelling."""
    labels = _apply_where(unescape(stripped_texts(values)), _UNTIDY, category_label)
    labels = labels[~is_spelled(labels, ("", *missing))]
    if options.merge_spellings is not False:
        rows = np.bincount(codes[codes >= 0], minlength=len(values))[labels.index]
        labels = _merge(where, labels, rows, options.notes)
    positions, categories = pd.factorize(labels, sort=True)
    lookup = np.full(len(values) + 1, -1)
    lookup[labels.index] = positions
    return pd.Categorical.from_codes(lookup[codes], categories=categories)


def category_codes(column: pd.Series) -> np.ndarray:
    """Number a column's values, by the notation that it carries, with -1 for a missing cell.

    >>> category_codes(pd.Series(["P7", " p7", 17, "17.0", "N/A", None])).tolist()
    [1, 1, 0, 0, -1, -1]
    """
    notation = TableNotation.of(column).column(str(column.name))
    return as_categories(column, notation).cat.codes.to_numpy(np.int64)


def as_categories(column: pd.Series, notation: Notation) -> pd.Series:
    options = Options(merge_spellings=notation.merge_spellings)
    return pd.Series(to_categories("", *distinct(column), notation.missing, options), name=column.name)


def with_merged_spellings(frame: pd.DataFrame, names: Iterable[str]) -> pd.DataFrame:
    """The frame with these columns of text read as a file's categories are, where that changes them."""
    table = TableNotation.of(frame)
    changed, columns, merged = {}, dict(table.columns), dict(table.merged)
    for name in names:
        notation, (codes, values) = table.column(name), distinct(frame[name])
        labels = set(map(category_label, values.tolist()))
        keys = set(map(category_key, labels)).difference(map(category_key, notation.missing))
        if len(keys) == len(labels) or pd.api.types.infer_dtype(values) != "string":
            continue
        options = Options(merge_spellings=notation.merge_spellings)
        changed[name] = to_categories(quote(name), codes, values, notation.missing, options)
        if options.notes:
            merged[name] = cast(Note, options.notes[0]).text
            columns[name] = columns.get(name, {}) | {"plain": False}
    if not changed:
        return frame
    frame = replace(table, columns=columns, merged=merged).attach(frame)
    for name, column in changed.items():
        frame[name] = column
    return frame


def merged_note(text: str) -> Note:
    """For a DataFrame, which has no reading options."""
    return Note("merge_spellings", text, Remedy("To keep them apart, give it the dtype category.", "", ""))


def _merge(where: str, labels: pd.Series, rows: np.ndarray, notes: list[str]) -> pd.Series:
    keys = _apply_where(labels, _NEEDS_FULL_KEY, category_key).str.lower()
    shared = keys.duplicated(keep=False).to_numpy()
    if not shared.any() or _are_genotypes(labels):
        return labels
    spellings = pd.DataFrame({"key": keys, "label": labels, "rows": rows})[shared]
    spellings["rows"] = spellings.groupby("label")["rows"].transform("sum")
    chosen = spellings.sort_values("rows", ascending=False, kind="stable").groupby("key")["label"]
    spellings["merged"] = chosen.transform("first")
    changed = spellings[spellings["label"] != spellings["merged"]].drop_duplicates("label")
    if len(changed):
        pairs = [
            f"{quote(a)} as {quote(b)}" for a, b in zip(changed["label"], changed["merged"], strict=True)
        ]
        notes.append(guessed("merge_spellings", f"In {where}, read {listing(pairs, quoted=False)}."))
    return labels.mask(shared, spellings["merged"])


def _are_genotypes(labels: pd.Series) -> bool:
    """In AA, Aa and aa, or AaBb, the letter case is the value."""
    return all(map(_GENOTYPE.fullmatch, labels)) and not (labels.str.isupper() | labels.str.islower()).all()


def _apply_where(texts: pd.Series, pattern: str, function: Callable[[str], Any]) -> pd.Series:
    """Call a Python function only on the few texts that need it, as a column may have a million."""
    needed = texts.str.contains(pattern)
    return texts.mask(needed, texts[needed].map(function)) if needed.any() else texts
