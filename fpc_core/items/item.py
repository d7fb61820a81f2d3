"""One test on one column, and how a set of them reads."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from fpc_core.runtime.lazy import cached_property


@dataclass(frozen=True)
class Item:
    """A `range` passes `low < x ≤ high`. A missing value passes only `missing`.

    A kind of column may have tests of its own, and then gives their `wording`. A range of `whole` numbers
    names the numbers inside it.

    >>> str(Item("failures", "range", low=0.5, whole=True))
    'failures ≥ 1'
    """

    feature: str
    test: str
    value: str | float | None = None
    low: float = -math.inf
    high: float = math.inf
    whole: bool = False
    wording: str = ""

    def __str__(self) -> str:
        return self.name

    @cached_property
    def name(self) -> str:
        if self.wording:
            return self.wording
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
            case "absent":
                return f"not ({self.feature})"
        return self._whole_range() if self.whole else self._range()

    def _whole_range(self) -> str:
        least, most = number_text(np.floor(self.low) + 1), number_text(np.floor(self.high))
        if self.low == -math.inf:
            return f"{self.feature} ≤ {most}"
        if self.high == math.inf:
            return f"{self.feature} ≥ {least}"
        return f"{self.feature} = {most}" if least == most else f"{least} ≤ {self.feature} ≤ {most}"

    def _range(self) -> str:
        (low, is_low_in), (high, is_high_out) = plain_cut(self.low), plain_cut(self.high)
        upper = f"{self.feature} {'<' if is_high_out else '≤'} {number_text(high)}"
        if self.low == -math.inf:
            return upper
        if self.high == math.inf:
            return f"{self.feature} {'≥' if is_low_in else '>'} {number_text(low)}"
        return f"{number_text(low)} {'≤' if is_low_in else '<'} {upper}"


def plain_cut(cut: float) -> tuple[float, bool]:
    """The number to show for a cut, and whether it is the first above the cut: `x ≥ 70` is cut just under 70.

    >>> plain_cut(70.0), plain_cut(math.nextafter(70, 0))
    ((70.0, False), (70.0, True))
    """
    above = math.nextafter(cut, math.inf)
    is_round = abs(cut) < 1e12 and float(f"{above:.12g}") == above and cut != 0
    return (above + 0.0, True) if is_round else (cut, False)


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
