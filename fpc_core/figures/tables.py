"""How the library's columns are titled and written, on a page and in the report alike."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from typing import Any

import pandas as pd

from fpc_core.settings.metrics import METRICS


@dataclass(frozen=True)
class Heading:
    """`digits` is None for text. A share is shown as a percentage."""

    title: str
    help: str | None = None
    digits: int | None = None
    is_share: bool = False

    def text(self, value: Any) -> str:
        if pd.isna(value):
            return ""
        if self.digits is None:
            return str(value)
        if math.isinf(value):
            return "∞"
        return f"{value:,.{self.digits}{'%' if self.is_share else 'f'}}"


def _share(title: str, help: str | None = None) -> Heading:
    return Heading(title, help, 1, True)


HEADINGS = {
    "pick": Heading("Pick", digits=0),
    "pattern": Heading("Pattern"),
    "label": Heading("Method"),
    "class": Heading("Class", "The class in which the pattern is commonest."),
    "count": Heading("Rows", "Rows matched.", 0),
    "right": Heading("Right", "Matched rows of its class.", 0),
    "support": _share("Support", "Matched rows, as a share of all rows."),
    "rule_support": _share("Rule support", "Matched rows of its class, as a share of all rows."),
    "confidence": _share("Confidence", "The share of matched rows that are of its class."),
    "lift": Heading("Lift", "Confidence over the class's share of all rows.", 2),
    "information_gain": Heading("Gain", "Information gain, in bits.", 3),
    "fisher_score": Heading("Fisher score", digits=3),
    "marginal_gain": Heading(
        "Marginal gain", "What was left of its score after overlap with earlier picks.", 3
    ),
    **{
        name: Heading(own.title, own.help, 1 if own.is_percent else 3, own.is_percent)
        for name, own in METRICS.items()
    },
    "low": _share("From", "The 95% interval."),
    "high": _share("To", "The 95% interval."),
    "balanced_accuracy": _share("Balanced", "Balanced accuracy: the mean of the classes' recall."),
    "published": _share("Published accuracy"),
    "size": Heading("Size", "Features, rules or leaves, averaged over the folds.", 0),
    "step": Heading("Step"),
    "rules": Heading("Rules left", digits=0),
    "removed": Heading("Removed", digits=0),
    "first": _share("Accuracy, first rule"),
    "majority": _share("Accuracy, majority vote"),
    "chi_squared": _share("Accuracy, weighted χ² vote"),
    "best_five": _share("Accuracy, best five"),
    "vote": Heading("Vote", "What it adds for its class.", 2),
    "rows": Heading("Training rows", digits=0),
    "points": Heading("Points", digits=0),
}

TABLE_STYLE = """
.fpc-table { overflow: auto; max-height: var(--most, none) }
.fpc-table table { border-collapse: collapse; width: 100%; font-size: 0.93em }
.fpc-table :is(th, td) { padding: 0.3em 0.5em; text-align: left; border-bottom: 1px solid #858c9944 }
.fpc-table th { font-weight: 600; vertical-align: bottom }
.fpc-table td:first-child:not(.number) { min-width: 9em }
.fpc-table td { overflow-wrap: break-word }
.fpc-table .number { text-align: right }
.fpc-table td.number { white-space: nowrap; font-variant-numeric: tabular-nums }
"""


def _heading(name: str, cells: pd.Series) -> Heading:
    title = name[:1].upper() + name[1:] if " " in name else name.replace("_", " ").capitalize()
    return HEADINGS.get(name, Heading(title, digits={"i": 0, "u": 0, "f": 3}.get(cells.dtype.kind)))


def html_table(frame: pd.DataFrame, columns: Iterable[str]) -> str:
    """Long text wraps, so the numbers stay in sight on a phone. The page needs `TABLE_STYLE`."""
    shown = frame.filter(columns)
    headings = [_heading(str(name), cells) for name, cells in shown.items()]

    def cell(tag: str, heading: Heading, text: str) -> str:
        look = " class='number'" * (heading.digits is not None)
        hint = f" title='{escape(heading.help)}'" if tag == "th" and heading.help else ""
        return f"<{tag}{look}{hint}>{escape(text)}</{tag}>"

    head = "".join(cell("th", heading, heading.title) for heading in headings)
    rows = [
        "".join(cell("td", own, own.text(value)) for own, value in zip(headings, row, strict=True))
        for row in shown.itertuples(index=False)
    ]
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    table = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    return f"<div class='fpc-table' tabindex='0'>{table}</div>"
