"""The kinds of column, one class each. Nothing outside a kind's class asks which kind a column is."""

import numpy as np
import pandas as pd

from fpc_core.data.parsing.notation import TableNotation
from fpc_core.items.kinds.category import Category
from fpc_core.items.kinds.date import DatePart
from fpc_core.items.kinds.feature import Feature, Weights
from fpc_core.items.kinds.listed import Listed
from fpc_core.items.kinds.number import Number
from fpc_core.items.kinds.presence import Presence
from fpc_core.items.kinds.sequence import Sequential
from fpc_core.items.kinds.text import Text
from fpc_core.items.recipe import Recipe
from fpc_core.messages.errors import FPCError
from fpc_core.messages.wording import quote
from fpc_core.runtime.cancel import checkpoint

# A column with no role is of the first kind that claims it.
KINDS: tuple[type[Feature], ...] = (Presence, DatePart, Number, Category, Text, Listed, Sequential)


def learn_features(frame: pd.DataFrame, recipe: Recipe, weights: Weights = None) -> tuple[Feature, ...]:
    """The features of each column, by the roles and the notation that the frame carries."""
    table, features = TableNotation.of(frame), list[Feature]()
    if weights is not None:
        # A value in two rows is no longer rare, however small their weights.
        frame, weights = frame[weights > 0], np.maximum(weights[weights > 0], 1)
    for name, column in frame.items():
        checkpoint()
        if (role := table.roles.get(name)) != "ignored":
            features += _kind_of(name, column, role).learn(name, column, table.column(name), recipe, weights)
    return tuple(features)


def _kind_of(name: str, column: pd.Series, role: str | None) -> type[Feature]:
    if column.dtype.kind == "c" and role != Category.role:
        raise FPCError(
            f"{quote(name)} holds complex numbers, which have no order. Split it in two, or drop it."
        )
    return next(kind for kind in KINDS if (kind.role == role if role else kind.claims(column)))
