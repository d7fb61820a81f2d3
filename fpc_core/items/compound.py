"""Conditions that findings and typed segments have and models do not: sets, days, and "is not missing"."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from fpc_core.items.condition import Condition
from fpc_core.items.item import Item, number_text
from fpc_core.items.kinds.feature import Feature
from fpc_core.runtime.lazy import cached_property


@dataclass(frozen=True)
class Compound(Item):
    """The test is "in" or "not in" the `members`, "not missing", or "days": `low < yyyymmdd ≤ high`.

    A missing cell passes none of them. `title` names a date column as a whole, where `feature` is a part.

    >>> str(Compound.among([Item("shop", "equals", "s03"), Item("shop", "equals", "a, b")]))
    'shop in {s03, "a, b"}'
    """

    members: tuple[Item, ...] = ()
    title: str = ""

    @classmethod
    def among(cls, members: Iterable[Item], test: str = "in") -> Self:
        members = tuple(members)
        return cls(members[0].feature, test, members=members)

    @cached_property
    def name(self) -> str:
        title = self.title or self.feature
        if self.members:
            return f"{title} {self.test} {{{', '.join(_listed(own.value) for own in self.members)}}}"
        if self.test == "not missing":
            return f"{title} is not missing"
        first, last = _day(self.low, 1), _day(self.high, 0)
        if not (first and last):
            return f"{title} ≥ {first}" if first else f"{title} ≤ {last}"
        return f"{title} = {first}" if first == last else f"{first} ≤ {title} ≤ {last}"

    def passes(self, feature: Feature, values: Any, column: pd.Series) -> np.ndarray:
        if self.test == "days":
            days = day_numbers(feature.typed(column))
            return (days > self.low) & (days <= self.high)
        is_member = np.zeros(len(column), bool)
        for own in self.members:
            is_member |= feature.passes(own, values)
        return (
            is_member if self.test == "in" else ~is_member & ~feature.passes(feature.item("missing"), values)
        )

    def condition(self, feature: Feature) -> Condition:
        on = feature.condition(feature.item("missing"))
        if self.test == "days":
            return replace(on, test="range", low=self.low, high=self.high, date_part="date")
        values = [
            value
            for own in self.members
            for value in feature.condition(own).values or [float(own.value or 0)]
        ]
        return replace(on, test="in" if self.test == "in" else "not in", values=tuple(values))


def day_numbers(dates: pd.Series) -> np.ndarray:
    """As 20230615, or NaN."""
    return (dates.dt.year * 1e4 + dates.dt.month * 1e2 + dates.dt.day).to_numpy(float, na_value=np.nan)


def _day(number: float, later: int) -> str:
    if math.isinf(number):
        return ""
    digits = f"{number:08.0f}"
    return str(np.datetime64(f"{digits[:4]}-{digits[4:6]}-{digits[6:]}") + later)


def _listed(value: str | float | None) -> str:
    text = number_text(value) if isinstance(value, float) else str(value)
    needs_quotes = any(mark in text for mark in ',{}"') or text.startswith("'")
    return '"' + text.replace('"', '""') + '"' if needs_quotes else text
