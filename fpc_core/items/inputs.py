"""What an estimator is given, as a DataFrame and class numbers."""

import warnings
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from fpc_core.data.cell_array import frame_of
from fpc_core.data.cells import pandas_frame, presence_column
from fpc_core.data.guessing.roles import Roles, checked_roles, with_default_roles
from fpc_core.data.parsing.notation import TableNotation
from fpc_core.data.table import match_names
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note

MAX_CLASSES = 500


def as_frame(X: Any) -> pd.DataFrame:
    """A DataFrame with unique text names; an array's columns are x0, x1 and so on."""
    if not isinstance(X := pandas_frame(X), pd.DataFrame):
        from sklearn.utils import check_array

        try:
            cells = np.array(X, dtype=object) if isinstance(X, list) else X
            array = check_array(cells, accept_sparse="csc", dtype=None, ensure_all_finite=False)
        except (TypeError, ValueError) as error:
            raise FPCError(str(error)) from error
        names = pd.Index([f"x{at}" for at in range(array.shape[1])])
        if not isinstance(array, np.ndarray):
            return frame_of(_sparse_columns(array), names, array.shape[0])
        frame = pd.DataFrame(array, columns=names).infer_objects()
        return TableNotation(settled=list(frame.select_dtypes("number"))).attach(frame)
    if 0 in X.shape:
        raise FPCError(f"The table has {X.shape[0]} rows and {X.shape[1]} columns; it needs one of each.")
    names = pd.Index([str(name) for name in X.columns.tolist()])
    if names.has_duplicates:
        raise FPCError(f"Two columns are named {names[names.duplicated()][0]!r}. Rename one.")
    return X.set_axis(names, axis=1)


def _sparse_columns(matrix: Any) -> list[pd.arrays.SparseArray]:
    """A cell that is not stored is 0, and not missing as pandas has it for floats."""
    matrix.sum_duplicates()
    spans = (slice(*ends) for ends in pairwise(matrix.indptr))
    return [
        presence_column(matrix.indices[at], matrix.shape[0], matrix.dtype.type, matrix.data[at])
        for at in spans
    ]


def with_roles(frame: pd.DataFrame, roles: Roles) -> pd.DataFrame:
    """The frame, carrying these roles and the default ones to whatever learns from some of its rows."""
    return with_default_roles(frame, checked_roles(roles, list(frame.columns)))


def match_columns(
    X: Any, names: Sequence[str], by_name: bool, owner: str, needed: Collection[str] | None = None
) -> pd.DataFrame:
    """The columns that a model was fitted on: by name where both sides have names, else by position.

    A column that is absent but not `needed` comes back empty.
    """
    frame = as_frame(X)
    if not (by_name and hasattr(X, "columns")):
        if frame.shape[1] != len(names):
            raise FPCError(
                f"X has {frame.shape[1]} features, but {owner} is expecting {len(names)} features as input."
            )
        return frame.set_axis(names, axis=1)
    if list(frame.columns) == list(names):
        return frame
    found, needed = match_names(names, list(frame.columns)), names if needed is None else needed
    if missing := [repr(name) for name in needed if name not in found]:
        listed = ", ".join(missing[:10]) + (f" and {len(missing) - 10} more" if missing[10:] else "")
        raise FPCError(f"The model needs columns that the table lacks: {listed}. Add them, empty if unknown.")
    return frame[list(found.values())].set_axis(list(found), axis=1).reindex(columns=names)


def warn_if_out_of_step(X: Any, y: Any, name: str = "y") -> None:
    """Rows and labels are paired by position, which may not be what the owner of an index expects."""
    if not (isinstance(X, pd.DataFrame) and isinstance(y, pd.Series | pd.DataFrame)):
        return
    is_alike = len(X) == len(y) and X.index.nlevels == y.index.nlevels
    if is_alike and not X.index.equals(y.index) and X.index.isin(y.index).all():
        text = (
            f"X and {name} have the same index in different orders. They are paired by position; "
            f"to pair them by index, pass {name}.loc[X.index]."
        )
        warnings.warn(Note("out_of_step", text, is_warning=True), stacklevel=4)


def encode_labels(y: Any, n_rows: int) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes, and each row's position among them."""
    if y is None:
        raise FPCError("This step requires y to be passed, but the target y is None.")
    values = np.asarray(y)
    if values.ndim != 1 or values.dtype.kind == "c":
        values = _as_one_column(values)
    if len(values) != n_rows:
        raise FPCError(f"There are {n_rows} rows but {len(values)} labels; each row needs one.")
    labels, distinct = pd.factorize(values)
    if unlabelled := np.count_nonzero(labels < 0):
        raise FPCError(f"y has no label (NaN) in {unlabelled} of {n_rows} rows. Leave those rows out.")
    try:
        classes, order = np.unique(distinct, return_inverse=True)
        if classes.dtype.kind == "f" and not (np.isfinite(classes) & (classes == classes.round())).all():
            from sklearn.utils.multiclass import check_classification_targets

            check_classification_targets(classes)
    except TypeError as error:
        raise FPCError("y mixes text and numbers. Give every label as text.") from error
    except ValueError as error:
        raise FPCError(f"{error} Split a numeric target into classes first.") from error
    return classes, order[labels].astype(np.int64)


def _as_one_column(values: np.ndarray) -> np.ndarray:
    from sklearn.utils import column_or_1d

    try:
        return column_or_1d(values, warn=True)
    except ValueError as error:
        raise FPCError(str(error)) from error


def encode_classes(y: Any, n_rows: int) -> tuple[np.ndarray, np.ndarray]:
    """As `encode_labels`, for steps that have classes to tell apart."""
    classes, labels = encode_labels(y, n_rows)
    if len(classes) < 2:
        raise FPCError(f"y has only one class ({classes[0]}); at least two are needed.")
    if len(classes) > MAX_CLASSES:
        raise FPCError(
            f"y has {len(classes):,} classes, and the limit is {MAX_CLASSES}. If it is a number, split it "
            "into classes first; if it names the rows, choose another target."
        )
    return classes, labels
