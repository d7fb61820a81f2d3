"""Columns in which only presence counts, such as a basket's items."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fpc_core.data.parsing.notation import Notation
from fpc_core.data.parsing.values import category_key, distinct, stored_numbers
from fpc_core.data.parsing.written import ON_OFF
from fpc_core.items.condition import Condition
from fpc_core.items.item import Item
from fpc_core.items.kinds.feature import Feature, Weights
from fpc_core.items.recipe import Recipe

_UNCLEAR = 2


@dataclass(frozen=True)
class Presence(Feature):
    """`read` gives 1 or 0. Anything but a missing cell or a word for off is present."""

    kind = "presence"
    form = "tick"
    tests = ("present", "absent")
    is_single_valued = True

    @classmethod
    def claims(cls, column: pd.Series) -> bool:
        if not isinstance(column.dtype, pd.SparseDtype):
            return False
        cells = column.array
        # pandas fills a sparse matrix of floats with NaN, where the matrix had 0.
        return (pd.isna(cells.fill_value) or cells.fill_value in (0, 1)) and set(
            cells.sp_values.tolist()
        ) <= {0, 1}

    @classmethod
    def learn(
        cls, name: str, column: pd.Series, notation: Notation, recipe: Recipe, weights: Weights = None
    ) -> list["Presence"]:
        return [cls(name, notation=notation)]

    def make_items(
        self, values: np.ndarray, labels: np.ndarray | None, recipe: Recipe, weights: Weights = None
    ) -> list[Item]:
        return [self.item("present")]

    def read(self, column: pd.Series) -> np.ndarray:
        return np.minimum(self._states(column), 1)

    def doubts(self, column: pd.Series) -> np.ndarray:
        return self._states(column) == _UNCLEAR

    def _states(self, column: pd.Series) -> np.ndarray:
        if (numbers := stored_numbers(column)) is not None:
            return np.where(np.isnan(numbers) | (numbers == 0), 0, np.where(numbers == 1, 1, _UNCLEAR))
        codes, cells = distinct(column)
        known = dict.fromkeys([None, *map(category_key, self.notation.missing)], False) | ON_OFF
        return np.array([*(known.get(category_key(cell), _UNCLEAR) for cell in cells), 0], np.int64)[codes]

    def passes(self, item: Item, values: np.ndarray) -> np.ndarray:
        return values == (item.test == "present")

    def condition(self, item: Item) -> Condition:
        return Condition("present" if item.test == "present" else "absent")

    def branches(self) -> list[Item]:
        return [self.item("absent"), self.item("present")]

    def as_numbers(self, column: pd.Series) -> np.ndarray:
        return self.read(column)[:, None]

    def word_values(self, column: pd.Series, items: Sequence[Item] = ()) -> np.ndarray:
        return np.array([*map(str, self.branches())], object)[self.read(column)]
