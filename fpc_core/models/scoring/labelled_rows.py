"""Rows with known classes, read as the training rows were: to test on, or to judge a model by."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from fpc_core.data.guessing.target import split_by_cuts
from fpc_core.data.parsing.notation import Notation, TableNotation
from fpc_core.data.parsing.values import category_label
from fpc_core.data.table import Table, match_names
from fpc_core.items.inputs import as_frame, match_columns
from fpc_core.items.kinds import learn_features
from fpc_core.items.kinds.category import MISSING, UNSEEN, Category
from fpc_core.items.kinds.number import Number
from fpc_core.items.recipe import Recipe
from fpc_core.items.vocabulary import Vocabulary
from fpc_core.messages.errors import FPCError
from fpc_core.messages.wording import listing, quote
from fpc_core.models.scoring.new_rows import NewRows, as_cases, cells_of


def read_classes(
    column: pd.Series, classes: np.ndarray, reading: Mapping[str, Any], new: NewRows
) -> np.ndarray:
    """Each row's position in `classes`, or MISSING, or UNSEEN. `reading` is as a model's `reading_`."""
    if column.dtype == pd.SparseDtype(bool):  # A basket's item.
        column = pd.Series(np.where(column, "present", "absent"), name=column.name)
    name, names = str(column.name), tuple(map(category_label, classes.tolist()))
    notation = Notation().changed(reading.get("target", {}))
    found = new.reader(Category(name, names, notation=notation)).read(column).astype(np.int64)
    if cuts := reading.get("target_cuts"):
        numbers = pd.Series(new.reader(Number(name, notation=notation)).read(column), name=column.name)
        if numbers.notna().any():
            codes, labels = split_by_cuts(numbers, cuts)
            places = [names.index(label) if label in names else UNSEEN for label in labels]
            return np.array([*places, MISSING])[codes]
    return found


def unknown_classes(column: pd.Series, numbers: np.ndarray) -> list[str]:
    return [category_label(cell) for cell in column[numbers == UNSEEN].drop_duplicates()[:100]]


def read_test_table(
    trained: pd.DataFrame,
    target: str | None,
    classes: np.ndarray,
    X: Any,
    y: Any = None,
    by_name: bool = True,
) -> tuple[pd.DataFrame, np.ndarray]:
    """A test table's labelled rows, in the columns of `trained`, and their positions in `classes`.

    `X` is a `Table`, a DataFrame or an array. Without `y`, the labels are in its column `target`. A column
    that training ignores may be absent, and is then absent from the result.
    """
    notation = TableNotation.of(trained)
    roles = {name: role for name, role in notation.roles.items() if role != "ignored"}
    vocabulary = Vocabulary(learn_features(replace(notation, roles=roles).attach(trained), Recipe()), ())
    X = as_cases(X, notation.file)
    X, given = cells_of(X, vocabulary) if isinstance(X, Table) else (X, {})
    whole, names = as_frame(X), list(trained)
    if by_name and hasattr(X, "columns"):
        present = match_names(names, list(whole))
        names = [name for name in names if name in present or notation.roles.get(name) != "ignored"]
    cells = match_columns(X, names, by_name, "Study")
    readers = Vocabulary(tuple(own for own in vocabulary.features if own.column in cells), ())
    new = NewRows(readers, cells, whole, given, np.empty(0), [])

    column = _labels(whole, target, y)
    reading = notation.file | {"target": notation.column(str(target)).differences()}
    numbers = read_classes(column, classes, reading, new)
    if unknown := unknown_classes(column, numbers):
        raise FPCError(
            f"There are classes that the training rows lack: {listing(unknown)}. The training classes are "
            f"{listing(classes)}. Spell them alike, or leave those rows out."
        )
    if (numbers == MISSING).all():
        raise FPCError("No row has a class.")
    return new.rows.frame[numbers >= 0], numbers[numbers >= 0]


def _labels(whole: pd.DataFrame, target: str | None, y: Any) -> pd.Series:
    if y is None:
        if not (found := match_names([str(target)], list(whole))):
            raise FPCError(f"The target {quote(target)} is needed too.")
        return whole[found[str(target)]].rename(target)
    values = np.asarray(y, object).ravel()
    if len(values) != len(whole):
        raise FPCError(f"There are {len(whole)} rows but {len(values)} labels; each row needs one.")
    return pd.Series(values, name=target, dtype=object)
