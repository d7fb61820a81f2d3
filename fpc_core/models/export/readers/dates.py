"""Dates and times, in the layouts that files and databases mostly use."""

from functools import cache
from itertools import product

import pandas as pd

from fpc_core.data.parsing.date_text import MONTHS
from fpc_core.data.parsing.written import SPREADSHEET_DAYS
from fpc_core.items.condition import Condition
from fpc_core.items.item import Item
from fpc_core.models.export.readers.numbers import strange, word_number
from fpc_core.models.export.readers.reader import DIGITS, Reader

# In a layout 4 is a year, 9 is one digit or two, and 0 is a month's name.
_DAY_COUNTS = ("49", "49.9")
_MONTH_AND_YEAR = ("9.4", "9/4", "9-4")
_LAYOUTS = {
    "ymd": ("4-9-9", "4/9/9", "4.9.9", "44", *_DAY_COUNTS),
    "either": ("9-9-4", "9/9/4", "9.9.4", "9. 9. 4", "9-9-9", "9/9/9", "9.9.9"),
    "dmy": ("9-0-4", "9 0 4", "9/0/4", "904", "9. 0 4", "9 0, 4", "9-0-9", "9 0 9", "9/0/9", "909"),
    "mdy": ("0 9, 4", "0. 9, 4", "0 9 4", "0-9-4"),
    "ym": ("4-9",),
    "my": ("0 4", "0-4", "0-9", *_MONTH_AND_YEAR),
}
_CLOCKS = [
    *(
        f"{hour}:99{seconds}{half}"
        for hour, seconds, half in product(("9", "99"), ("", ":99"), ("", " am", " pm"))
    ),
    *(f"99:99:99.{'9' * digits}" for digits in range(1, 7)),
]
_ZONE_YEARS = ("1996", "2046")
_WIDTH = 12
_PIVOT = 69  # As in POSIX: 68 is 2068, and 69 is 1969.


class DateReader(Reader):
    """The value is the feature's part, as a number. All parts of a column share the steps before it."""

    def read(self) -> None:
        say, feature = self.say, self.feature
        written = say.date_text(self.cell, say.stripped(self.written), _portable(feature.notation.zone))
        text = self.let("text", say.lower(written))
        # The time starts one or two digits before the first colon.
        colon = self.let("colon", say.position(text, say.text(":")))
        cases = [(f"{colon} < 5", f"{say.length(text)} + 1")]
        cases += [(say.is_in(say.piece(text, f"{colon} - 2", 1), " "), f"{colon} - 2")]
        gap = self.let("gap", say.first_of(cases, f"{colon} - 3"))
        hour, is_time = self._time(text, gap)
        has_comma = say.has(say.piece(say.joined([say.text(" "), text]), gap, 2), ", ")
        date = say.piece(text, 1, f"{gap} - {say.first_of([(has_comma, '2')], '1')}")
        (year, month, day), is_date = self._date(self.let("date", date), colon)
        hour = self.let("hour of 24", hour)
        tests = [
            is_date,
            is_time,
            *self._is_local(f"1000000.0 * {year} + 10000 * {month} + 100 * {day} + {hour}"),
        ]
        is_read = self.let("read", say.first_of([(say.all_of(tests), "1")], "0"))
        parts = {"year": year, "month": month, "weekday": say.weekday(year, month, day), "hour": hour}
        parts["date"] = f"10000 * {year} + 100 * {month} + {day}"
        is_there = say.all_of([f"{is_read} = 1", say.negated(self.is_blank(text))])
        self.parts = {
            part: say.let(f"{feature.column} ({part})", say.first_of([(is_there, own)], say.missing))
            for part, own in parts.items()
        }
        self.value = self.parts[feature.part]
        self.unread = say.all_of([f"{is_read} = 0", say.negated(self.is_blank(text))])
        if feature.inner.is_numeric:
            self.doubts += [self.unread, *strange(say, feature.inner, self.value)]
        else:
            seen = tuple(own for item in feature.branches() for own in feature.condition(item).values)
            others = Condition("not in", seen)
            self.doubts += [self.unread, self.meets(others, self.value)]

    def passes(self, test: Item | Condition) -> str:
        condition = self.feature.condition(test) if isinstance(test, Item) else test
        return self.meets(condition, self.parts[condition.date_part or self.feature.part])

    def _time(self, text: str, gap: str) -> tuple[str, str]:
        """The hour, and whether the time is sound."""
        say = self.say
        marked = self.let("time and zone", say.joined([say.rest(text, f"{gap} + 1"), say.text("  ")]))
        self.endings = {
            periods: [f"{own}  " for own in _spellings(offset)]
            for offset, periods in _periods(self.feature.notation.zone or "UTC").items()
        }
        bare = say.replaced(marked, {own: "" for endings in self.endings.values() for own in endings})
        self.marked, clock = marked, self.let("time", say.trim(bare))
        words = self.let("time parts", say.translated(say.piece(clock, 1, 8), ":.", " "))
        hour, minute, second = (
            self.let(what, say.or_else(word_number(say, words, at, _WIDTH), "0"))
            for at, what in enumerate(("hour", "minute", "second"))
        )
        is_clock = [
            say.is_in(say.translated(clock, DIGITS, "9"), _CLOCKS),
            say.is_in(say.piece(text, gap, 1), " t"),
        ]
        is_clock += [f"{hour} < 24", f"{minute} < 60", f"{second} < 60"]
        halves = [
            (say.has(clock, half), f"{say.modulo(hour, 12)} + {hours}")
            for half, hours in (("am", 0), ("pm", 12))
        ]
        return say.first_of(halves, hour), say.any_of([f"{gap} > {say.length(text)}", say.all_of(is_clock)])

    def _is_local(self, stamp: str) -> list[str]:
        """A time is read only if it is on the training column's clock: with that hour's offset, or none."""
        if len(self.endings) == 1:
            return []
        say, stamp, cases = self.say, self.let("stamp", stamp), []
        for periods, endings in self.endings.items():
            within = say.any_of(
                [say.all_of([f"{stamp} >= {start}", f"{stamp} <= {end}"]) for start, end in periods]
            )
            fits = self.let("fits an offset", say.first_of([(within, "1")], "0"))
            cases.append((say.any_of([say.has(self.marked, own) for own in endings]), fits))
        return [f"{say.first_of(cases, ' + '.join(fits for _, fits in cases))} > 0"]

    def _date(self, date: str, colon: str) -> tuple[list[str], str]:
        """The year, month and day, and whether they make a date."""
        say, day_first = self.say, self.feature.notation.day_first
        name = self.let("month's name", say.translated(date, DIGITS + " -/.,", ""))
        shape = self.let("shape", say.translated(date, DIGITS, "9"))
        layout = say.replaced(say.replace(shape, name, say.text("0")), {"9999": "4", "99": "9"})
        layout = self.let("layout", layout)
        orders = [(say.is_in(layout, own), say.text(order)) for order, own in _LAYOUTS.items()]
        written = self.let("written order", say.first_of(orders, say.text("")))

        names = {
            at: [own for own, number in MONTHS.items() if number == at and own.isalpha()]
            for at in range(1, 13)
        }
        month = say.first_of(
            [(say.is_in(name, own), say.text(f" {at} ")) for at, own in names.items()], say.text(" 0 ")
        )
        compact = say.joined(
            [
                say.piece(date, 1, 4),
                say.text(" "),
                say.piece(date, 5, 2),
                say.text(" "),
                say.piece(date, 7, 2),
            ]
        )
        spaced = say.squeezed(
            say.translated(say.replace(date, name, self.let("month's number", month)), "-/.,", " ")
        )
        words = self.let("date parts", say.first_of([(say.is_in(layout, ["44"]), compact)], spaced))
        numbers = [
            self.let(f"number {at + 1}", say.or_else(word_number(say, words, at, _WIDTH), "0"))
            for at in range(3)
        ]
        numbers = self._with_day_counts(layout, numbers, colon)

        # The other order is taken where only that makes a date.
        usual, other = ("dmy", "mdy") if day_first else ("mdy", "dmy")
        is_either = say.is_in(written, ["either"])
        swapped = say.all_of([is_either, f"{numbers[usual.index('m')]} > 12"])
        order = self.let(
            "order", say.first_of([(swapped, say.text(other)), (is_either, say.text(usual))], written)
        )

        def field(letter: str, otherwise: str) -> str:
            places = [
                [own for own in _LAYOUTS if own != "either" and own.find(letter) == at] for at in range(3)
            ]
            cases = [
                (say.is_in(order, own), number) for own, number in zip(places, numbers, strict=True) if own
            ]
            return self.let(letter, say.first_of(cases, otherwise))

        year, month, day = field("y", "0"), field("m", "0"), field("d", "1")
        has_century = say.has(layout, "4")
        century = say.first_of([(has_century, "0"), (f"{year} >= {_PIVOT}", "1900")], "2000")
        year = self.let("year", say.first_of([(f"{year} < 10000", f"{year} + {century}")], "0"))
        is_leap = [
            f"{say.modulo(year, 4)} = 0",
            say.any_of([f"{say.modulo(year, 100)} > 0", f"{say.modulo(year, 400)} = 0"]),
        ]
        lengths = [
            (say.is_one_of(month, (4, 6, 9, 11)), "30"),
            (f"{month} <> 2", "31"),
            (say.all_of(is_leap), "29"),
        ]
        is_recent = say.all_of([f"{year} >= 1900", f"{year} < 2100"])
        tests = [
            f"{year} >= 1000",
            *(f"{month} >= 1", f"{month} <= 12", f"{day} >= 1", f"{day} <= {say.first_of(lengths, '28')}"),
            say.any_of([has_century, say.has(say.joined([shape, say.text("  ")]), "99  ")]),
            say.any_of([say.negated(say.is_in(layout, ["44", "4-9", *_MONTH_AND_YEAR])), is_recent]),
            say.any_of([say.negated(say.is_in(order, ["ym", "my"])), f"{colon} = 0"]),
        ]
        is_ambiguous = [is_either, f"{month} <> {day}", f"{day} <= 12"]
        self.doubts = [say.all_of(is_ambiguous)] if day_first is None else []
        return [year, month, day], say.all_of(tests)

    def _with_day_counts(self, layout: str, numbers: list[str], colon: str) -> list[str]:
        """The same three numbers, but a year, month and day for a spreadsheet's whole count of days."""
        say, (low, high) = self.say, SPREADSHEET_DAYS

        def parted(title: str, number: str, size: int) -> tuple[str, str]:
            rest = self.let(f"rest of {title}", say.modulo(f"({number})", size))
            return self.let(title, f"({number} - {rest}) / {size}"), rest

        tests = [f"{numbers[0]} >= {low}", f"{numbers[0]} <= {high}", f"{numbers[1]} = 0", f"{colon} = 0"]
        is_count = say.all_of([say.is_in(layout, _DAY_COUNTS), *tests])
        days = self.let("day count", say.first_of([(is_count, numbers[0])], "0"))
        # In quarter days since March of the year 0, so that a leap day ends its year.
        century, rest = parted("century", f"4 * ({days} + 693899) + 3", 146097)
        year, rest = parted("year of the century", f"{rest} - {say.modulo(rest, 4)} + 3", 1461)
        month, rest = parted("month from March", f"5 * ({rest} - {say.modulo(rest, 4)}) / 4 + 2", 153)
        late, month = parted("next year", f"{month} + 2", 12)
        found = (
            f"100 * {century} + {year} + {late}",
            f"{month} + 1",
            f"({rest} - {say.modulo(rest, 5)}) / 5 + 1",
        )
        return [
            self.let(f"field {at + 1}", say.first_of([(f"{days} > 0", own)], number))
            for at, (own, number) in enumerate(zip(found, numbers, strict=True))
        ]


@cache
def _periods(zone: str) -> dict[int, tuple[tuple[str, str], ...]]:
    """For each of a zone's offsets in minutes, the first and last whole hours that have it, as yyyymmddhh."""
    instants = pd.date_range(*_ZONE_YEARS, freq="h")
    clocks = pd.Series(instants.tz_localize("UTC").tz_convert(zone).tz_localize(None))
    offsets = (clocks - instants) // pd.Timedelta(minutes=1)
    found: dict[int, tuple[tuple[str, str], ...]] = {}
    for (_, offset), own in clocks.groupby([(offsets.diff() != 0).cumsum(), offsets]):
        period = f"{own.iloc[0].ceil('h'):%Y%m%d%H}", f"{own.iloc[-1]:%Y%m%d%H}"
        found[offset] = (*found.get(offset, ()), period)
    return found


def _portable(zone: str | None) -> str | int | None:
    """A place, or a fixed offset in minutes. PostgreSQL reads +01:00 as west, and CET as winter time."""
    if zone is None or "/" in zone:
        return zone
    offset, *others = _periods(zone)
    return None if others else offset


def _spellings(offset: int) -> list[str]:
    hours, minutes = f"{'-' if offset < 0 else '+'}{abs(offset) // 60:02}", f"{abs(offset) % 60:02}"
    return [
        f"{hours}:{minutes}",
        hours + minutes,
        *[hours] * (minutes == "00"),
        *[" utc", "z"] * (not offset),
    ]
