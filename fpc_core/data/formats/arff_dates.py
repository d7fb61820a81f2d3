"""ARFF dates, read by the format that their attribute declares in Java's letters."""

import re
from datetime import datetime

import pandas as pd

from fpc_core.data.parsing.written import to_dates

_PART = re.compile(r"'([^']*)'|([A-Za-z])\2*|[^A-Za-z']+")
_DIRECTIVES = {
    **{"y": "%Y", "yy": "%y", "M": "%m", "MMM": "%b", "MMMM": "%B", "d": "%d", "D": "%j"},
    **{"E": "%a", "EEEE": "%A", "H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p"},
    **{"Z": "%z", "X": "%z", "z": "%Z"},
}


def declared_dates(cells: pd.Series, java_format: str) -> pd.Series | None:
    """Return the cells as dates, or None if they do not all follow the format.

    >>> declared_dates(pd.Series(["24-01-02"]), "yy-MM-dd").tolist()
    [Timestamp('2024-01-02 00:00:00')]
    """
    try:
        layout = _PART.sub(_directive, java_format)
        dates = {text: datetime.strptime(text, layout) for text in cells.dropna().unique() if text}
    except (KeyError, ValueError, re.error):
        return None
    return to_dates(cells.map({text: date.isoformat() for text, date in dates.items()})) if dates else None


def _directive(part: re.Match[str]) -> str:
    if letter := part[2]:
        return _DIRECTIVES.get(part[0]) or _DIRECTIVES[letter]
    return (part[0] if part[1] is None else part[1] or "'").replace("%", "%%")
