"""One test on one column, and how a set of them reads."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from fpc_core.lazy import cached_property

Test = Literal["equals", "differs", "range", "missing", "other", "present"]


@dataclass(frozen=True)
class Item:
    """A `range` passes `low < x ≤ high`. A missing value passes only `missing`."""

    feature: str
    test: Test
    value: str | float | None = None
    low: float = -math.inf
    high: float = math.inf

    def __str__(self) -> str:
        return self.name

    @cached_property
    def name(self) -> str:
        value = number_text(self.value) if isinstance(self.value, float) else self.value
        match self.test:
            case "equals":
                return f"{self.feature} = {value}"
            case "differs":
                return f"{self.feature} ≠ {value}"
            case "missing":
                return f"{self.feature} is missing"
            case "other":
                return f"{self.feature} is a rare value"
            case "present":
                return self.feature
        if self.low == -math.inf:
            return f"{self.feature} ≤ {number_text(self.high)}"
        if self.high == math.inf:
            return f"{self.feature} > {number_text(self.low)}"
        return f"{number_text(self.low)} < {self.feature} ≤ {number_text(self.high)}"


def number_text(value: float) -> str:
    """Every digit, so that an item's name is exactly its test."""
    if value == 0 or 1e-6 <= abs(value) < 1e15:
        return np.format_float_positional(value + 0.0, trim="-")
    return repr(float(value))


def describe(items: Iterable[Item]) -> str:
    """A pattern in words. One-sided items on the same column read as one interval.

    >>> describe([Item("age", "range", low=20), Item("age", "range", high=34.5), Item("job", "missing")])
    '20 < age ≤ 34.5 and job is missing'
    """
    merged: dict[object, Item] = {}
    for item in items:
        key = (item.feature,) if item.test == "range" else item.name
        if earlier := merged.get(key):
            item = replace(item, low=max(item.low, earlier.low), high=min(item.high, earlier.high))
        merged[key] = item
    return " and ".join([item.name for item in merged.values()])
