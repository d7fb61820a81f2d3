"""Days whose rows share their fate, as when a storm delays every flight."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from fpc_core.data.parsing.notation import TableNotation
from fpc_core.data.parsing.written import to_dates, to_numbers

_DATE_PART = re.compile(r"(?i)(?:\w*[ _.])??(?:(?P<year>year)|(?P<month>month)|(?P<day>day(?:.?of.?month)?))")
_FEWEST_DAYS = 20
_LEAST_DISPERSION = 1.25
_STANDARD_ERRORS = 4


def date_columns(frame: pd.DataFrame) -> Iterator[str]:
    roles = TableNotation.of(frame).roles
    for name, dtype in frame.dtypes.items():
        if roles.get(name) == "date" or dtype.kind == "M" or isinstance(dtype, pd.PeriodDtype):
            yield name


def fateful_days(
    frame: pd.DataFrame, labels: np.ndarray, counts: np.ndarray
) -> tuple[str, np.ndarray] | None:
    """The first date column with such days, and each row's day in it; -1 where it has none."""
    for name, clock in _clocks(frame):
        days, dates = pd.factorize(clock.dt.floor("D").where(counts > 0), sort=True)
        if len(dates) < _FEWEST_DAYS:
            continue
        by_day = np.zeros((len(dates) + 1, labels.max() + 1))
        np.add.at(by_day, (days, labels), counts)
        # The ratio has a variance of 3 / days where rows are independent.
        limit = max(_LEAST_DISPERSION, 1 + _STANDARD_ERRORS * np.sqrt(3 / len(dates)))
        if _dispersion(by_day[:-1], dates.day_of_week.to_numpy()) > limit:
            return name, days
    return None


def _clocks(frame: pd.DataFrame) -> Iterator[tuple[str, pd.Series]]:
    """Each column of dates, and then a date that is given as numbers for its year, month and day."""
    for name in date_columns(frame):
        yield name, to_dates(frame[name], TableNotation.of(frame).column(name)).dt.tz_localize(None)
    names = {found.lastgroup: name for name in frame if (found := _DATE_PART.fullmatch(name))}
    if names.keys() >= {"month", "day"}:
        parts = pd.DataFrame({"year": 2000} | {part: to_numbers(frame[name]) for part, name in names.items()})
        yield names["day"], pd.to_datetime(parts.where(parts.abs() < 10_000), errors="coerce")


def _dispersion(by_day: np.ndarray, weekdays: np.ndarray) -> float:
    """How much class shares jump from one day to the next, over what chance gives.

    A trend, a season and a day of the week are real effects, which do not count.
    """
    sizes, by_weekday = by_day.sum(axis=1, keepdims=True), np.zeros((7, by_day.shape[1]))
    np.add.at(by_weekday, weekdays, by_day)
    usual = by_weekday[weekdays] / by_weekday[weekdays].sum(axis=1, keepdims=True)
    jumps = np.square(np.diff(by_day / sizes - usual, axis=0)).sum(axis=1)
    weights = 1 / (1 / sizes[1:, 0] + 1 / sizes[:-1, 0])
    variance = np.average((usual * (1 - usual)).sum(axis=1), weights=sizes[:, 0])
    return float(np.mean(jumps * weights) / max(variance, 1e-12))
