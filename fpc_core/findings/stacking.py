"""Two tables become one, with the second read as the first is."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fpc_core.data.parsing.notation import TableNotation
from fpc_core.data.table import Table, match_names
from fpc_core.items.inputs import as_frame, with_roles
from fpc_core.items.kinds import learn_features
from fpc_core.items.kinds.feature import Feature
from fpc_core.items.recipe import Recipe
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note
from fpc_core.messages.wording import listing


class Stacked(NamedTuple):
    frame: pd.DataFrame
    is_after: np.ndarray
    notes: list[Note]


def stacked(before: Any, after: Any, roles: Any) -> Stacked:
    """The columns that both have, but for dates: that the later table has later ones is no news."""
    first, second = (as_frame(own.frame if isinstance(own, Table) else own) for own in (before, after))
    first = with_roles(first, roles)
    first, second = _with_items_of(first, second), _with_items_of(second, first)
    found = match_names(list(first), list(second))
    features = {own.column: own for own in learn_features(first, Recipe())}
    dates = [name for name in found if name in features and features[name].date_part]
    if not features.keys() & (found.keys() - set(dates)):
        raise FPCError(
            f"The tables share no column to compare: one has {listing(first)}, the other {listing(second)}."
        )
    columns = {
        name: _joined(first[name], second[found[name]], features.get(name))
        for name in first
        if name in found and name not in dates
    }
    alone = [*first.columns.difference(list(found)), *second.columns.difference(list(found.values()))]
    notes = [Note("unshared", f"Not compared, as only one table has them: {listing(alone)}.")] * bool(alone)
    notes += [Note("dates", f"Dates are not compared: {listing(dates)}.")] * bool(dates)
    frame = TableNotation.of(first).attach(pd.DataFrame(columns))
    return Stacked(frame, np.arange(len(frame)) >= len(first), notes)


def _with_items_of(frame: pd.DataFrame, other: pd.DataFrame) -> pd.DataFrame:
    """A thing that only the other table's baskets hold is absent from these."""
    items = [name for name, dtype in other.dtypes.items() if dtype == pd.SparseDtype(bool)]
    if not any(dtype == pd.SparseDtype(bool) for dtype in frame.dtypes):
        return frame
    new = set(items) - match_names(items, list(frame)).keys()
    return frame.assign(**dict.fromkeys(sorted(new), pd.arrays.SparseArray(np.zeros(len(frame), bool))))


def _joined(first: pd.Series, second: pd.Series, feature: Feature | None) -> pd.Series:
    """Another spelling or notation of the same value is no difference."""
    if feature and feature.is_numeric:
        first, second = pd.Series(feature.read(first)), feature.typed(second)
    elif feature and feature.choices and feature.is_single_valued:
        first, second = (_in_own_spelling(own, feature) for own in (first, second))
        return pd.concat([first, second], ignore_index=True).astype("category")
    return pd.concat([first, second], ignore_index=True)


def _in_own_spelling(column: pd.Series, feature: Feature) -> pd.Series:
    codes, is_new = feature.read(column), feature.doubts(column)
    labels = np.array([*feature.choices, None], object)[codes.clip(min=-1)]
    labels[is_new] = column[is_new].astype(str).str.strip()
    return pd.Series(labels, dtype="str")
