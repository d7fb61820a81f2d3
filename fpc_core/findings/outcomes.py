"""What a question is about, as a number for each row, and how a group's figures are put in words."""

import math
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from fpc_core.findings.evidence import Evidence, Level
from fpc_core.findings.sample import Sample
from fpc_core.messages.wording import count
from fpc_core.runtime.lazy import cached_property


@dataclass(frozen=True, eq=False)
class Outcome:
    """A finding is a group with high `values`, or with low ones if `sign` is -1.

    `label` is a class, or a direction such as "higher". `colour` is a class's number.
    """

    opening: ClassVar[str] = "Of rows with"
    measure: ClassVar[str] = "rate"

    name: str
    values: np.ndarray
    label: Any
    colour: int
    sign: int = 1

    def evidence(self, sample: Sample) -> Evidence:
        return Evidence(sample, np.asarray(self.values, float), self.sign, sample.strata)

    def number(self, value: float) -> str:
        return percent(value)

    def interval(self, level: Level) -> str:
        return f"({percent(level.low).removesuffix('%')} to {percent(level.high)})"

    def claim(self, group: Level, base: Level, against: str) -> str:
        """What follows the pattern. `against` is the figure that the group's is compared with, in words."""
        return f", {percent(group.mean)} have {self.name} {self.interval(group)}, against {against}."

    def reach(self, group: Level, base: Level) -> str:
        share = percent(class_share(group, base))
        return f"{_size(group, base)}, and {share} of those with {self.name}."

    @property
    def title(self) -> str:
        return self.name

    @property
    def axis(self) -> str:
        return "Share of the group that is of the class"


class Errors(Outcome):
    """1 for a wrong prediction."""

    def claim(self, group: Level, base: Level, against: str) -> str:
        return f", {percent(group.mean)} are predicted wrongly {self.interval(group)}, against {against}."

    def reach(self, group: Level, base: Level) -> str:
        return f"{_size(group, base)}, with {percent(class_share(group, base))} of the errors."

    @property
    def axis(self) -> str:
        return "Share of the group that is predicted wrongly"


class Change(Outcome):
    """1 for a row of the second table."""

    opening = "Rows with"

    def claim(self, group: Level, base: Level, against: str) -> str:
        before = group.rows * (1 - group.mean) / (base.rows * (1 - base.mean))
        after = class_share(group, base)
        return f" went from {percent(before)} of the first table to {percent(after)} of the second."

    def reach(self, group: Level, base: Level) -> str:
        return (
            f"They are {rows_text(group.rows)}, of which {percent(group.mean)} are in the second table "
            f"{self.interval(group)}, against {percent(base.mean)} of all."
        )

    @property
    def axis(self) -> str:
        return "Share of the group that is in the second table"


@dataclass(frozen=True, eq=False)
class Amount(Outcome):
    """A number in its `unit`, such as a price or a model's loss."""

    measure = "mean"

    unit: str = ""

    def number(self, value: float) -> str:
        text = f"{value:z,.{self._decimals}f}"
        if self.unit in ("$", "£", "¥"):
            return f"{'-' * text.startswith('-')}{self.unit}{text.lstrip('-')}"
        return f"{text}{' ' * (self.unit != '%')}{self.unit}".strip()

    def interval(self, level: Level) -> str:
        if math.isnan(level.low):
            return "(too few for an interval)"
        return f"({self.number(level.low)} to {self.number(level.high)})"

    def claim(self, group: Level, base: Level, against: str) -> str:
        return (
            f", the mean {self.name} is {self.number(group.mean)} {self.interval(group)}, against {against}."
        )

    def reach(self, group: Level, base: Level) -> str:
        return f"{_size(group, base)}."

    @property
    def title(self) -> str:
        return f"{self.label} {self.name}"

    @property
    def axis(self) -> str:
        return f"Mean {self.name}" + f" ({self.unit})" * bool(self.unit)

    @cached_property
    def _decimals(self) -> int:
        """Enough to show a twentieth of the usual deviation."""
        spread = float(np.abs(self.values - np.median(self.values)).mean()) or 1.0
        return max(0, math.ceil(-math.log10(spread / 20)))


def class_share(group: Level, base: Level) -> float:
    """The group's part of the total."""
    return group.rows * group.mean / (base.rows * base.mean) if group.rows and base.mean else 0.0


def percent(share: float) -> str:
    """Whole percentages, except where that would read as none or all.

    >>> percent(0.504), percent(0.0123), percent(0.9996), percent(1), percent(0.00004)
    ('50%', '1.2%', '99.96%', '100%', '0.004%')
    """
    share = round(share, 12)
    if share <= 0 or share >= 1 or 0.095 <= share < 0.995:
        return f"{share:z.0%}"
    digits = max(1, -math.floor(math.log10(100 * min(share, 1 - share))))
    return f"{share:.{digits}%}"


def as_count(rows: float) -> float:
    """An int, unless the weights are fractional."""
    return int(rows) if float(rows).is_integer() else rows


def rows_text(rows: float) -> str:
    return count(as_count(round(rows, 1)), "row")


def _size(group: Level, base: Level) -> str:
    return f"They are {rows_text(group.rows)}: {percent(group.rows / base.rows)} of all rows"
