"""An item's test as plain data, for other languages to say."""

import math
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Condition:
    """A test on one column. A missing cell passes `missing` and `absent`, and no other test.

    `range` is `low < x ≤ high`, where an infinite bound is no bound. `in` and `not in` look at `values`.
    `present` and `absent` are for on/off columns.

    With a `date_part` the test is on that number: the year, the month from 1, the weekday from 0 for Monday,
    or the hour.
    """

    test: Literal["range", "in", "not in", "missing", "present", "absent"]
    values: tuple[str | float, ...] = ()
    low: float = -math.inf
    high: float = math.inf
    date_part: str | None = None
