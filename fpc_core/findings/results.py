"""A finding with its evidence, and a list of them, in numbers and in words."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from fpc_core.findings.confounding import Explanation
from fpc_core.findings.evidence import Level
from fpc_core.findings.outcomes import Change, Outcome, as_count, class_share, percent, rows_text
from fpc_core.findings.sample import Sample
from fpc_core.items.compound import Compound
from fpc_core.items.item import Item, describe
from fpc_core.messages.notes import Note
from fpc_core.messages.wording import listing, quote

Items = tuple[Item, ...]

NOT_CAUSE = Note("not_cause", "A finding shows what goes together, not what causes what.")
REUSED = Note(
    "reused", "The risk holds for one search: the more you try, the likelier that one passes by luck."
)

_COLUMNS = {
    "pattern": str,
    "itemsets": object,
    "class": object,
    "count": object,
    "rate": float,
    "base_rate": float,
    "low": float,
    "high": float,
    "estimate": float,
    "held_rate": float,
    "p_value": float,
    "confirmed": bool,
    "explained_by": str,
    "support": float,
    "class_support": float,
    "covered": float,
    "interaction": bool,
    "narrows": str,
    "steps": str,
    "sentence": str,
}
_FOR_MEANS = {"class": "direction", "rate": "mean", "base_rate": "base_mean", "held_rate": "held_mean"}


@dataclass(frozen=True, eq=False, repr=False)
class Finding:
    """One group of rows, and its rate of a class or its mean of a number.

    Attributes
    ----------
    pattern, sentence : str
        The conditions, and the whole finding in words.
    rate, low, high, base_rate : float
        The group's rate with its 95% interval, and that of all rows. `mean` is the same as `rate`.
    estimate : float
        What to expect of new rows, allowing for the search.
    held_rate : float
        With `hold`, the rate of all rows that are like the group's in those columns.
    count : int
        The group's rows.
    p_value : float
        The largest over the group and each of its conditions, allowing for the search.
    confirmed : bool
    explained_by : str or None
        The column within whose values the gap vanishes.
    rows : ndarray of bool
        Which rows of the table are in the group.
    """

    items: Items
    sample: Sample
    outcome: Outcome
    level: Level
    base: Level
    held_rate: float
    left_out: tuple[Level, ...]
    p_value: float
    expected_rate: float
    interaction_p: float
    estimate: float = math.nan
    confirmed: bool = False
    is_interaction: bool = False
    explanation: tuple[Item, Explanation] | None = None
    step_levels: tuple[tuple[Items, Level], ...] = ()
    narrows: "Finding | None" = None

    def __repr__(self) -> str:
        return self.sentence

    @property
    def pattern(self) -> str:
        return describe(self.items)

    @property
    def label(self) -> Any:
        return self.outcome.label

    @property
    def rows(self) -> np.ndarray:
        return self.sample.reader.matches(self.items)

    @property
    def count(self) -> float:
        return as_count(self.level.rows)

    @property
    def support(self) -> float:
        return self.level.rows / self.base.rows

    @property
    def class_support(self) -> float:
        return class_share(self.level, self.base)

    @property
    def rate(self) -> float:
        return self.level.mean

    mean = rate

    @property
    def base_rate(self) -> float:
        return self.base.mean

    @property
    def reference(self) -> float:
        """What the rate is compared with."""
        return self.held_rate if self.sample.hold else self.base_rate

    @property
    def low(self) -> float:
        return self.level.low

    @property
    def high(self) -> float:
        return self.level.high

    @property
    def explained_by(self) -> str | None:
        return self.explanation[1].column if self.explanation else None

    @property
    def depth(self) -> int:
        return 0 if self.narrows is None else self.narrows.depth + 1

    @property
    def sentence(self) -> str:
        if not self.count:
            return f"No row has {self.pattern}."
        return f"{self.outcome.opening} {self.pattern}{self.claim} {self.reach} {self.caveat}".strip()

    @property
    def claim(self) -> str:
        """What follows the pattern in the sentence."""
        alike = f" with the same {listing(self.sample.hold)}" * bool(self.sample.hold)
        return self.outcome.claim(
            self.level, self.base, f"{self.outcome.number(self.reference)} of all{alike}"
        )

    @property
    def reach(self) -> str:
        return self.outcome.reach(self.level, self.base)

    @property
    def caveat(self) -> str:
        """Empty unless the gap vanishes between like rows, or in the later ones."""
        if self.explanation is None:
            return ""
        item, (column, is_reversed) = self.explanation
        gap = "the gap" if len(self.items) == 1 else f"the gap for {item}"
        fate = "turns round" if is_reversed else "all but vanishes"
        if column is None:
            return f"But in the later half of the rows {gap} {fate}."
        return f"But {quote(column)} explains {gap}: between rows that are alike in it, the gap {fate}."

    @property
    def interaction_text(self) -> str:
        """Empty unless the items together do more than their separate effects predict."""
        if not self.is_interaction:
            return ""
        return (
            f"The conditions do more together than apart: their separate effects predict "
            f"{percent(self.expected_rate)}, not {percent(self.rate)}."
        )

    @property
    def estimate_text(self) -> str:
        """Empty where it would only repeat the rate."""
        number = self.outcome.number
        is_apart = abs(self.estimate - self.rate) > 0.02 * abs(self.rate - self.reference)
        if not is_apart or self.explanation or number(self.estimate) == number(self.rate):
            return ""
        where = " in the second table" * isinstance(self.outcome, Change)
        return f"Allowing for the search, the estimate is {number(self.estimate)}{where}."

    @property
    def steps_text(self) -> str:
        said = [
            f"{describe(own for own in items if own not in self._shared)}, "
            f"{self.outcome.number(level.mean)} in {rows_text(level.rows)}"
            for items, level in self.step_levels
        ]
        return f"In steps: {'; '.join(said)}." if said else ""

    @property
    def _shared(self) -> set[Item]:
        """The conditions on columns in which no step differs."""
        changed = {own.feature for items, _ in self.step_levels for own in {*items} ^ {*self.items}}
        return {own for own in self.items if own.feature not in changed}

    @property
    def details(self) -> str:
        """What each condition adds, the steps, and the estimate, in words."""
        lines = [
            f"Without {item}: {self.outcome.number(own.mean)}."
            for item, own in zip(self.items, self.left_out, strict=True)
            if own.rows and len(self.items) > 1
        ]
        return " ".join(filter(None, [*lines, self.steps_text, self.interaction_text, self.estimate_text]))

    def where(self, dialect: str = "sqlite") -> str:
        """The SQL `WHERE` clause that picks the group's rows, in any dialect of `to_sql`."""
        from fpc_core.models.export.where import where_clause

        tests = [(self.sample.reader.features[item.feature], item) for item in self.items]
        return where_clause(
            [
                (feature, own.condition(feature) if isinstance(own, Compound) else own)
                for feature, own in tests
            ],
            dialect,
        )

    def parts(self) -> pd.DataFrame:
        """The rate with all the items, then with each one `left_out`."""
        names = pd.array([None, *(item.name for item in self.items)], dtype=str)
        return self._levels("left_out", names, [self.level, *self.left_out])

    def steps(self) -> pd.DataFrame:
        """The rate at each cut or set of values that stands out, the lowest first. Empty if there is one."""
        names = pd.array([describe(items) for items, _ in self.step_levels], dtype=str)
        return self._levels("pattern", names, [level for _, level in self.step_levels])

    def _levels(self, title: str, names: Any, levels: Sequence[Level]) -> pd.DataFrame:
        table = pd.DataFrame(levels, columns=["rows", self.outcome.measure, "low", "high"])
        if self.outcome.measure == "rate":
            table.insert(
                0, "hits", [as_count(round(own.rows * own.mean, 6)) if own.rows else 0 for own in levels]
            )
        table.insert(0, title, names)
        return table.assign(rows=[as_count(own.rows) for own in levels])


@dataclass(frozen=True, eq=False, repr=False)
class Findings:
    """What `Study.findings` and `find_segments` return: a sequence of `Finding`, the confirmed ones first.

    Attributes
    ----------
    summary : str
        How many were confirmed or, if none was, whether the table is too small to tell.
    notes : tuple of str
        What was allowed for, and how to read the figures.
    """

    found: tuple[Finding, ...]
    summary: Note
    notes: tuple[Note, ...]
    measure: str = "rate"

    @classmethod
    def of_own(cls, segment: Finding) -> "Findings":
        """A user's own segment, as a list of one."""
        measure, rows = segment.outcome.measure, rows_text(segment.base.rows)
        text = f"Measured on {rows}. If you chose the conditions by looking at them, the {measure} flatters."
        summary = "Each condition" if segment.confirmed else "Not every condition clearly"
        summary += f" {'raises' if segment.outcome.sign > 0 else 'lowers'} the {measure}."
        return cls((segment,), Note("own", summary), (Note("all_rows", text), NOT_CAUSE), measure)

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
        for at, (own, so_far) in enumerate(zip(self, self.so_far(), strict=True)):
            lead, indent = f"{at + 1}. {'Unconfirmed: ' * (not own.confirmed)}", "    " * own.depth
            more = [own.details, so_far, clauses[at] if clauses else ""]
            paragraphs.append(f"\n{indent}   ".join([indent + lead + own.sentence, *filter(None, more)]))
        return "\n\n".join(paragraphs)

    @property
    def confirmed(self) -> list[Finding]:
        return [finding for finding in self if finding.confirmed]

    def running_totals(self) -> list[tuple[float, float]]:
        """For each finding, the shares of its class and of all rows that the list covers so far."""
        covered: dict[Outcome, np.ndarray] = {}
        totals = []
        for finding in self:
            rows = covered[finding.outcome] = finding.rows | covered.get(finding.outcome, False)
            weights, values = finding.sample.weights, finding.outcome.values
            of_class = float(weights[rows] @ values[rows]) / (float(weights @ values) or 1)
            totals.append((of_class, float(weights[rows].sum() / weights.sum())))
        return totals

    def so_far(self) -> list[str]:
        """The running totals in words, for each finding that adds rows of a class to earlier ones."""
        return [
            f"So far the list covers {percent(of_class)} of the class, in {percent(of_rows)} of the rows."
            * (type(own.outcome) is Outcome and own.confirmed and not own.narrows)
            * any(earlier.outcome is own.outcome for earlier in self.found[:at])
            for at, (own, (of_class, of_rows)) in enumerate(zip(self, self.running_totals(), strict=True))
        ]

    def to_frame(self) -> pd.DataFrame:
        """One row a finding. Every figure but `estimate` and `p_value` is that of the whole table."""
        records = [
            {name: getattr(finding, name, None) for name in _COLUMNS}
            | {
                "itemsets": frozenset(item.name for item in finding.items),
                "class": finding.label,
                "covered": covered,
                "interaction": finding.is_interaction,
                "narrows": finding.narrows and finding.narrows.pattern,
                "steps": finding.steps_text or None,
            }
            for finding, (covered, _) in zip(self, self.running_totals(), strict=True)
        ]
        table = pd.DataFrame(records, columns=list(_COLUMNS)).astype(_COLUMNS).infer_objects()
        if self.measure == "rate":
            return table
        return table.drop(columns=["class_support", "covered", "interaction"]).rename(columns=_FOR_MEANS)
