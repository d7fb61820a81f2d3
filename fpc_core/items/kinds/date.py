"""Columns of dates."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd

from fpc_core.data.parsing.notation import Notation
from fpc_core.data.parsing.values import stored_dates
from fpc_core.data.parsing.written import Written, date_notation, to_dates
from fpc_core.items.condition import Condition
from fpc_core.items.item import Item
from fpc_core.items.kinds.category import Category
from fpc_core.items.kinds.feature import Feature, Weights
from fpc_core.items.kinds.number import Number
from fpc_core.items.recipe import Recipe

_MONTHS = "January February March April May June July August September October November December"
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_NAMES = {"month": dict(enumerate(_MONTHS.split(), start=1)), "weekday": dict(enumerate(_WEEKDAYS.split()))}
_PARTS = ("year", "month", "weekday", "hour")


@dataclass(frozen=True)
class DatePart(Feature):
    """The year, month, weekday or hour of a date column: the number or the category that is `inner`."""

    kind = "date"
    role = "date"
    column_type = "date"
    form = "date"
    tests = (*Number.tests, *Category.tests)
    is_single_valued = True

    part: str = "year"
    inner: Feature = field(kw_only=True)

    @property
    def date_part(self) -> str:  # type: ignore[override]
        return self.part

    @classmethod
    def claims(cls, column: pd.Series) -> bool:
        if isinstance(column.dtype, pd.PeriodDtype) or column.dtype.kind == "M":
            return True
        return column.dtype == object and pd.api.types.infer_dtype(column) in ("date", "datetime")

    @classmethod
    def learn(
        cls, name: str, column: pd.Series, notation: Notation, recipe: Recipe, weights: Weights = None
    ) -> list["DatePart"]:
        notation = date_notation(column, notation)
        dates = to_dates(column, notation)
        are_months = (dates.dt.day.dropna() == 1).all()  # The weekday of the 1st would only name the month.
        return [
            cls(name, part, notation=notation, inner=inner)
            for part in _PARTS
            if part != "weekday" or not are_months
            for inner in _kind_of(part).learn(
                f"{name} ({part})", _part_of(dates, part), Notation(), recipe, weights
            )
        ]

    def make_items(
        self, values: np.ndarray, labels: np.ndarray | None, recipe: Recipe, weights: Weights = None
    ) -> list[Item]:
        return self.inner.make_items(values, labels, recipe, weights)

    def typed(self, column: pd.Series) -> pd.Series:
        return to_dates(column, self.notation)

    def _own(self, column: pd.Series) -> pd.Series:
        return _part_of(self.typed(column), self.part)

    def read(self, column: pd.Series) -> np.ndarray:
        return self.inner.read(self._own(column))

    def doubts(self, column: pd.Series) -> np.ndarray:
        strange = self.inner.doubts(self._own(column))
        if stored_dates(column) is not None:
            return strange
        written = Written(column, self.notation.missing)
        unread = written.as_dates(self.notation).isna() & written.solid
        return strange | written.for_rows(
            unread | (written.dates.ambiguous & (self.notation.day_first is None))
        )

    def passes(self, item: Item, values: np.ndarray) -> np.ndarray:
        return self.inner.passes(item, values)

    def condition(self, item: Item) -> Condition:
        inner = self.inner.condition(item)
        numbers = {name: float(number) for number, name in _NAMES.get(self.part, {}).items()}
        values = tuple(numbers.get(str(value), value) for value in inner.values)
        return Condition(inner.test, values, inner.low, inner.high, self.part)

    @property
    def is_numeric(self) -> bool:
        return self.inner.is_numeric

    @property
    def is_whole(self) -> bool:
        return self.inner.is_numeric

    def branches(self) -> list[Item]:
        return self.inner.branches()

    def as_numbers(self, column: pd.Series) -> np.ndarray:
        return self.inner.as_numbers(self._own(column))

    @property
    def name(self) -> str:
        return self.inner.name

    def word_values(self, column: pd.Series, items: Sequence[Item] = ()) -> np.ndarray:
        return self.inner.word_values(self._own(column))

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"inner": self.inner.to_json()}

    @classmethod
    def from_json(cls, entry: dict[str, Any], **parts: Any) -> Self:
        if entry["part"] not in _PARTS:
            raise ValueError("a part of a date is invalid")
        return super().from_json(entry, inner=_kind_of(entry["part"]).from_json(entry["inner"]))


def _kind_of(part: str) -> type[Feature]:
    return Category if part in _NAMES else Number


def _part_of(dates: pd.Series, part: str) -> pd.Series:
    numbers = getattr(dates.dt, "day_of_week" if part == "weekday" else part)
    return numbers.map(_NAMES[part]) if part in _NAMES else numbers
