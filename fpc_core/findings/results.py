"""A finding with its evidence, and a list of them, in numbers and in words."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from fpc_core.findings.evidence import Tally, wilson
from fpc_core.items.condition_parser import ItemReader
from fpc_core.items.item import Item, describe
from fpc_core.messages.notes import Note
from fpc_core.messages.wording import count

NOT_CAUSE = "A finding shows what goes together, not what causes what."
REUSED = "Each new try reuses the confirming rows: the more you try, the likelier that one passes by luck."

_NOT_RAISED = "Not every condition clearly raises the rate."
_COLUMNS = {
    "pattern": str,
    "itemsets": object,
    "class": object,
    "count": int,
    "rate": float,
    "base_rate": float,
    "low": float,
    "high": float,
    "p_value": float,
    "confirmed": bool,
    "support": float,
    "class_support": float,
    "covered": float,
    "interaction": bool,
    "narrows": str,
    "sentence": str,
}


def percent(share: float) -> str:
    """Whole percentages, except where that would read as none or all.

    >>> percent(0.504), percent(0.0123), percent(0.9996), percent(1), percent(0.00004)
    ('50%', '1.2%', '99.96%', '100%', '0.004%')
    """
    if share <= 0 or share >= 1 or 0.095 <= share < 0.995:
        return f"{share:.0%}"
    digits = max(1, -math.floor(math.log10(100 * min(share, 1 - share))))
    return f"{share:.{digits}%}"


@dataclass(frozen=True, eq=False, repr=False)
class Finding:
    """One group of rows, and how often they are of one class.

    Attributes
    ----------
    pattern, sentence : str
        The conditions, and the whole finding in words.
    rate, low, high, base_rate : float
        The class's share of the group with its 95% interval, and its share of all rows.
    count : int
        The group's rows in the whole table.
    p_value : float
        The largest over the group's items, of "it adds nothing to the rate".
    confirmed : bool
    rows : ndarray of bool
        Which rows of the table are in the group.
    """

    items: tuple[Item, ...]
    label: Any
    class_number: int
    outcome: str
    reader: ItemReader
    is_hit: np.ndarray
    measured: Tally
    base: Tally
    left_out: tuple[Tally, ...]
    p_value: float
    expected_rate: float
    interaction_p: float
    confirmed: bool = False
    is_interaction: bool = False
    narrows: "Finding | None" = field(default=None)

    def __repr__(self) -> str:
        return self.sentence

    @property
    def pattern(self) -> str:
        return describe(self.items)

    @property
    def rows(self) -> np.ndarray:
        return self.reader.matches(self.items)

    @property
    def count(self) -> int:
        return int(np.count_nonzero(self.rows))

    @property
    def support(self) -> float:
        return self.count / len(self.is_hit)

    @property
    def class_support(self) -> float:
        return float(self.rows[self.is_hit].mean())

    @property
    def rate(self) -> float:
        return _rate(self.measured)

    @property
    def base_rate(self) -> float:
        return _rate(self.base)

    @property
    def low(self) -> float:
        return wilson(*self.measured)[0]

    @property
    def high(self) -> float:
        return wilson(*self.measured)[1]

    @property
    def depth(self) -> int:
        return 0 if self.narrows is None else self.narrows.depth + 1

    @property
    def sentence(self) -> str:
        if not self.count:
            return f"No row has {self.pattern}."
        if not self.measured[1]:
            return f"Only {count(self.count, 'row')} with {self.pattern}, and none is left to check on."
        return f"Of rows with {self.pattern}, {self.claim} {self.reach}"

    @property
    def claim(self) -> str:
        interval = f"{percent(self.low).removesuffix('%')} to {percent(self.high)}"
        rate, base_rate = percent(self.rate), percent(self.base_rate)
        return f"{rate} have {self.outcome} ({interval}), against {base_rate} of all."

    @property
    def reach(self) -> str:
        return (
            f"They are {count(self.count, 'row')}: {percent(self.support)} of all rows, "
            f"and {percent(self.class_support)} of those with {self.outcome}."
        )

    @property
    def interaction_text(self) -> str:
        """Empty unless the items together do more than their separate effects predict."""
        if not self.is_interaction:
            return ""
        return (
            f"The conditions do more together than apart: their separate effects predict "
            f"{percent(self.expected_rate)}, not {percent(self.rate)}."
        )

    def where(self, dialect: str = "sqlite") -> str:
        """The SQL `WHERE` clause that picks the group's rows, in any dialect of `to_sql`."""
        from fpc_core.models.export.dialects import Sql

        features = [self.reader.features[item.feature] for item in self.items]
        conditions = [feature.condition(item) for feature, item in zip(features, self.items, strict=True)]
        complete = [
            f.column for f in features if f.is_numeric and not np.isnan(self.reader.values(f.name)).any()
        ]
        return Sql(dialect).where(conditions, complete)

    @property
    def details(self) -> str:
        """What each condition adds, in words."""
        lines = [
            f"Without {item}: {percent(_rate(own))}."
            for item, own in zip(self.items, self.left_out, strict=True)
            if own[1] and len(self.items) > 1
        ]
        return " ".join([*lines, self.interaction_text]).strip()

    def parts(self) -> pd.DataFrame:
        """The rate with all the items, then with each one `left_out`, on the same rows as `rate`."""
        tallies = [self.measured, *self.left_out]
        intervals = np.array([wilson(*own) for own in tallies])
        return pd.DataFrame(
            {
                "left_out": pd.array([None, *(item.name for item in self.items)], dtype=str),
                "hits": [hits for hits, _ in tallies],
                "rows": [rows for _, rows in tallies],
                "rate": [_rate(own) for own in tallies],
                "low": intervals[:, 0],
                "high": intervals[:, 1],
            }
        )


@dataclass(frozen=True, eq=False, repr=False)
class Findings:
    """What `Study.findings` returns: a sequence of `Finding`, the confirmed ones first.

    Attributes
    ----------
    summary : str
        How many were confirmed or, if none was, whether the table is too small to tell.
    notes : tuple of str
        Which rows the figures come from, and how to read them.
    """

    found: tuple[Finding, ...]
    summary: Note
    notes: tuple[Note, ...]

    @classmethod
    def of_own(cls, segment: Finding) -> "Findings":
        """A user's own segment, as a list of one."""
        rows = count(segment.base[1], "row")
        text = f"Measured on {rows}. If you chose the conditions by looking at these rows, the rate flatters."
        summary = "Each condition raises the rate." if segment.confirmed else _NOT_RAISED
        return cls((segment,), Note("own", summary), (Note("all_rows", text), Note("not_cause", NOT_CAUSE)))

    def __len__(self) -> int:
        return len(self.found)

    def __iter__(self) -> Iterator[Finding]:
        return iter(self.found)

    def __getitem__(self, at: int) -> Finding:
        return self.found[at]

    def __repr__(self) -> str:
        return "\n".join([self.text(), "", *self.notes])

    def text(self, clauses: Sequence[str] | None = None) -> str:
        """With `clauses`, each finding is followed by its own."""
        paragraphs: list[str] = [self.summary]
        for number, (own, total) in enumerate(zip(self, self.running_totals(), strict=True), start=1):
            lead, indent = f"{number}. {'Unconfirmed: ' * (not own.confirmed)}", "    " * own.depth
            more = [
                own.details,
                so_far(*total) * (own.confirmed and number > 1 and not own.narrows),
                clauses[number - 1] if clauses else "",
            ]
            paragraphs.append(f"\n{indent}   ".join([indent + lead + own.sentence, *filter(None, more)]))
        return "\n\n".join(paragraphs)

    @property
    def confirmed(self) -> list[Finding]:
        return [finding for finding in self if finding.confirmed]

    def running_totals(self) -> list[tuple[float, float]]:
        """For each finding, the shares of its class and of all rows that the list covers so far."""
        covered: dict[int, np.ndarray] = {}
        totals = []
        for finding in self:
            rows = covered[finding.class_number] = finding.rows | covered.get(finding.class_number, False)
            totals.append((float(rows[finding.is_hit].mean()), float(rows.mean())))
        return totals

    def to_frame(self) -> pd.DataFrame:
        """One row a finding.

        `rate`, `low`, `high`, `base_rate` and `p_value` come from the confirming rows. `count`, `support`,
        `class_support` and `covered`, the running share of the class, are of the whole table.
        """
        records = [
            {name: getattr(finding, name, None) for name in _COLUMNS}
            | {
                "itemsets": frozenset(item.name for item in finding.items),
                "class": finding.label,
                "covered": covered,
                "interaction": finding.is_interaction,
                "narrows": finding.narrows and finding.narrows.pattern,
            }
            for finding, (covered, _) in zip(self, self.running_totals(), strict=True)
        ]
        return pd.DataFrame(records, columns=list(_COLUMNS)).astype(_COLUMNS).infer_objects()


def so_far(of_class: float, of_rows: float) -> str:
    return f"So far the list covers {percent(of_class)} of the class, in {percent(of_rows)} of the rows."


def _rate(own: Tally) -> float:
    return own[0] / own[1] if own[1] else math.nan
