"""`prepare`: a table becomes features and class labels."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from fpc_core.data.guessing.giveaways import find_giveaways
from fpc_core.data.guessing.groups import repeated_ids
from fpc_core.data.guessing.roles import (
    Roles,
    checked_roles,
    natural_role,
    role_note,
    role_notes,
    suggest_role,
)
from fpc_core.data.guessing.target import checked_target_cuts, class_labels, guess_target
from fpc_core.data.overrides import guessed, remedy
from fpc_core.data.parsing.categories import as_categories
from fpc_core.data.parsing.notation import TableNotation
from fpc_core.data.parsing.values import distinct, stripped_texts
from fpc_core.data.parsing.written import date_notation, number_notation, to_dates, to_numbers
from fpc_core.data.reading import table_of
from fpc_core.data.table import Table, column_name
from fpc_core.data.terms.cells import cell_texts
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note
from fpc_core.messages.wording import count, listing, quote

_SHOWN_BY_DTYPE = ("numeric", "category", "date")


@dataclass(frozen=True)
class Column:
    """A column's role and the reason for it, with its numbers of distinct values and missing cells."""

    name: str
    role: str
    reason: str
    distinct: int
    missing: int


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """The labelled rows of a table, ready for learning.

    Attributes
    ----------
    X : DataFrame
        The columns in use, typed by their roles. It carries how they were written, for a model to keep.
        An ID that repeats is there too, with the role "ignored", so that a split can keep its rows together.
    y : Series of str
        The class labels, named after the target.
    target : str
        The target column's name.
    columns : tuple of Column
        Every column but the target, the ignored ones too.
    notes, warnings : tuple of str
        What was decided, and what deserves a second look.
    rows : ndarray
        The position in the table of each row of `X`.
    digest : str
        A hash of all of `X` and `y`, with their names, dtypes and notation.
    """

    X: pd.DataFrame
    y: pd.Series
    target: str
    columns: tuple[Column, ...]
    notes: tuple[str, ...]
    warnings: tuple[str, ...]
    rows: np.ndarray
    digest: str

    def __repr__(self) -> str:
        rows, columns = self.X.shape
        summary = f"{rows:,} rows × {columns:,} columns, target {self.target!r}, {self.y.nunique()} classes"
        return "\n  ".join([f"Dataset({summary})", *self.notes, *self.warnings])


def prepare(
    table: Table | pd.DataFrame,
    target: str | None = None,
    *,
    roles: Roles = None,
    target_cuts: Iterable[float] | float | None = None,
) -> Dataset:
    """Split a table into features and class labels.

    Parameters
    ----------
    table : Table or DataFrame
        A DataFrame's columns of text are typed as `read_table` types those of a file.
    target : str, optional
        The class column, in any letter case. By default the one that the file declares, or else a guess.
    roles : mapping of str to {"numeric", "category", "date", "text", "list", "ignored"}, optional
        Roles in place of the suggested ones, which set aside IDs, and constant and empty columns.
        "text" and "list" make an item of each word or listed value.
    target_cuts : sequence of float, optional
        Where to split a numeric target into classes. A value on a cut is in the class above it.

    Examples
    --------
    >>> from fpc_core.data.reading import read_table
    >>> table = read_table(b"id,hours,grade\\n1,2,8\\n2,9,14\\n3,7,10\\n")
    >>> data = prepare(table, "grade", target_cuts=[10])
    >>> list(data.X), data.y.tolist()
    (['hours'], ['grade < 10', 'grade ≥ 10', 'grade ≥ 10'])
    """
    notes, warnings = list[str](), list[str]()
    if not isinstance(table, Table):
        table = table_of(table)
        notes += table.notes
    notation = TableNotation.of(table.frame)
    chosen = notation.chosen | (given := checked_roles(roles, list(table.frame.columns)))
    if target is None and table.target is None:
        ignored = [*table.ignored, *(name for name, role in chosen.items() if role == "ignored")]
        target, why = guess_target(table.frame, ignored)
        notes.append(guessed("target", f"The target is taken to be {quote(target)}, because {why}."))
    target = column_name(table.target if target is None else target, list(table.frame.columns))
    points = [] if target_cuts is None else checked_target_cuts(target_cuts)
    has_codes = target_cuts is None and _merges_codes(table, target)
    labels = class_labels(_as_written(table, target) if has_codes else table.frame[target], points, warnings)
    rows = np.flatnonzero(labels.notna())
    if unlabelled := len(labels) - len(rows):
        notes.append(
            Note("unlabelled", f"Left out {count(unlabelled, 'row')} with no value for {quote(target)}.")
        )

    columns, features, written = [], {}, dict(notation.columns)
    for name in table.frame.columns.drop(target):
        role, reason = _role(table, name, chosen, given)
        values = _in_role(table, name, role, warnings, written)
        features[name] = values = values.iloc[rows].reset_index(drop=True) if unlabelled else values
        codes, cells = distinct(values)
        columns.append(Column(name, role, reason, len(cells), int((codes < 0).sum())))
    aside = {c.name: f"{quote(c.name)} ({c.reason})" for c in columns if c.role == "ignored"}
    if len(aside) == len(columns):
        raise FPCError(_no_columns(target, list(aside.values())))

    y = labels.iloc[rows].reset_index(drop=True)
    # An ID that repeats is no feature, but it stays in X for the split to find.
    ids = repeated_ids(pd.DataFrame(features), pd.factorize(y)[0], aside) if aside else []
    for name in aside.keys() - ids:
        del features[name]
    file = notation.file | ({"target_cuts": points} if points else {})
    X = _with_roles(features, columns, chosen, replace(notation, columns=written, file=file), table)
    notes += [role_note("ignored", list(aside.values()))] if aside else []
    notes += [note for note in role_notes(X) if note.code != "set_aside"]
    if giveaways := find_giveaways(X, y):
        text = (
            f"The target is given away by {listing(giveaways)}: one column predicts it almost perfectly. "
            "Ignore any column that is not known before the target is."
        )
        warnings.append(Note("giveaway", text, is_warning=True))
    return Dataset(X, y, target, tuple(columns), tuple(notes), tuple(warnings), rows, _digest(X, y))


def _with_roles(
    features: dict[str, pd.Series],
    columns: list[Column],
    chosen: dict[str, str],
    notation: TableNotation,
    table: Table,
) -> pd.DataFrame:
    """X, carrying the roles that its dtypes do not show, and the names of what was set aside."""
    aside = [c.name for c in columns if c.role == "ignored"]
    # Scoring must not take a basket's unused items for new ones.
    names = {"set_aside": aside, "unused_items": [name for name in aside if _is_item(table, name)]}
    carried = [c for c in columns if c.name in chosen or c.role not in _SHOWN_BY_DTYPE]
    carried = [c for c in carried if c.name in features and not _is_item(table, c.name)]
    return replace(
        notation,
        given={},
        file=notation.file | {key: own for key, own in names.items() if own},
        roles={c.name: c.role for c in carried},
        reasons={c.name: c.reason for c in carried if c.name not in chosen},
        settled=list(features),
    ).attach(pd.DataFrame(features))


def _no_columns(target: str, aside: list[str]) -> Note:
    nothing = f"No column is left to predict {quote(target)} from."
    if aside:
        return guessed("roles", f"{nothing} Set aside {listing(aside, quoted=False)}.", "no_columns")
    return Note("no_columns", nothing, remedy("separator", "If the file has more columns, set {}."))


def _role(table: Table, name: str, chosen: dict[str, str], given: dict[str, str]) -> tuple[str, str]:
    if name in chosen:
        return chosen[name], "your choice" if name in given else "the table comes with this role"
    if name in table.ignored:
        return "ignored", "the file marks it as no feature"
    return suggest_role(table.frame[name], table.original[name])


def _in_role(
    table: Table, name: str, role: str, warnings: list[str], written: dict[str, dict[str, Any]]
) -> pd.Series:
    """Return the column as its role types it. What that shows of its notation is added to `written`."""
    column, notation = table.frame[name], TableNotation.of(table.frame).column(name)
    if role in ("ignored", natural_role(column)):
        return column
    if role not in _SHOWN_BY_DTYPE:
        return cell_texts(table.original[name], notation.missing)
    if column.dtype.kind == "M" and table.original[name].dtype.kind != "M" and role == "numeric":
        column = table.original[name]  # Numbers that were taken for days or months.
    if role == "category":
        if notation.units or _merges_codes(table, name):
            return _as_written(table, name)
        # A word that was dropped from a column of numbers is a category again.
        cells = column.astype(object).where(column.notna(), table.original[name].astype(object))
        return as_categories(cells if column.hasnans else column, notation)
    if role == "date":
        notation = date_notation(column, notation)
        converted = to_dates(column, notation)
    else:
        notation = number_notation(column, notation)
        converted = pd.Series(to_numbers(column, notation), name=name)
    written[name] = notation.differences()
    _check_converted(column, converted, "dates" if role == "date" else "numbers", warnings)
    return converted


def _check_converted(column: pd.Series, converted: pd.Series, kind: str, warnings: list[str]) -> None:
    name, lost = quote(column.name), column[converted.isna().to_numpy() & column.notna().to_numpy()]
    if len(lost) and converted.isna().all():
        raise FPCError(f"{name} holds no {kind}, but values like {quote(lost.iloc[0])}. Change its role.")
    if len(lost):
        cells = f"{count(len(lost), 'cell')} with {listing(lost.unique())}"
        warnings.append(
            Note("unread", f"{name} is used as {kind}, so {cells} became missing.", is_warning=True)
        )


def _is_item(table: Table, name: str) -> bool:
    return isinstance(table.frame[name].dtype, pd.SparseDtype)


def _merges_codes(table: Table, name: str) -> bool:
    """Tell whether reading a column as numbers made one value of codes such as 1.1 and 1.10."""
    numbers, cells = table.frame[name], table.original[name]
    if numbers.dtype.kind not in "iuf" or not isinstance(cells.dtype, pd.StringDtype):
        return False
    rows = numbers.notna()
    if table.options.get("merge_spellings") is not False:
        rows &= numbers != numbers.round()
    return bool(stripped_texts(cells[rows]).nunique() > numbers[rows].nunique())


def _as_written(table: Table, name: str) -> pd.Series:
    return as_categories(table.original[name], TableNotation.of(table.frame).column(name))


def _digest(X: pd.DataFrame, y: pd.Series) -> str:
    digest = hashlib.sha256(repr(X.attrs).encode())
    for name, column in (*X.items(), (y.name, y)):
        digest.update(repr((name, str(column.dtype), len(column))).encode())
        if isinstance(column.dtype, pd.SparseDtype):
            digest.update(np.flatnonzero(column.to_numpy()).tobytes())
        else:
            digest.update(pd.util.hash_pandas_object(column, index=False).to_numpy().tobytes())
    return digest.hexdigest()
