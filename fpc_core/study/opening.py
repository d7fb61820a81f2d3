"""From a prepared table and the names of its split to a `Study`, alike for the pages and the commands."""

from dataclasses import replace
from typing import Any

import pandas as pd

from fpc_core.data.dataset import Dataset
from fpc_core.data.guessing.target import class_labels
from fpc_core.data.table import Table, find_name
from fpc_core.items.inputs import with_roles
from fpc_core.messages.errors import FPCError
from fpc_core.messages.wording import listing, quote
from fpc_core.study.study import Study


def study_of(
    data: Dataset,
    table: Table,
    *,
    groups: str | None = None,
    order: str | None = None,
    test: Table | None = None,
    target_cuts: tuple[float, ...] = (),
    **more: Any,
) -> Study:
    """`target_cuts` split the test table's target as they split that of `data`. `more` goes to `Study`."""
    X, split = data.X, split_arguments(data, table, groups, order)
    if test:
        # A column that was set aside comes along by name, so that the test table's is checked against it.
        for argument, column in split.items():
            if not isinstance(column, str):
                X = with_roles(X.assign(**{column.name: column.array}), {column.name: "ignored"})
                split[argument] = column.name
        more["test"] = _test_rows(test, data, target_cuts)
    return Study(X, data.y, **split, **more)


def split_arguments(data: Dataset, table: Table, groups: str | None, order: str | None) -> dict[str, Any]:
    """For `Study` and `fit`: a feature by its name, and a column that was set aside by its values."""
    arguments: dict[str, Any] = {}
    for argument, wanted in {"groups": groups, "order": order}.items():
        if wanted is None:
            continue
        if (name := find_name(wanted, table.frame.columns)) is None:
            raise FPCError(
                f"There is no column named {quote(wanted)} for the {argument}. "
                f"The columns are {listing(table.frame.columns)}."
            )
        if name == data.target:
            raise FPCError(f"The target {quote(name)} cannot also give the {argument}.")
        arguments[argument] = name if name in data.X else table.frame[name].iloc[data.rows]
    return arguments


def _test_rows(test: Table, data: Dataset, cuts: tuple[float, ...]) -> tuple[Table, pd.Series]:
    if (target := find_name(data.target, test.frame.columns)) is None:
        raise FPCError(f"The test table needs the target {quote(data.target)} too.")
    try:
        labels = class_labels(test.frame[target], list(cuts) or None, [])
    except FPCError as error:
        raise FPCError(f"In the test table: {getattr(error.args[0], 'text', error)}") from None
    is_labelled = labels.notna().to_numpy()
    return replace(test, frame=test.frame[is_labelled], original=test.original[is_labelled]), labels[
        is_labelled
    ]
