"""Pieces of the sentences in notes and errors."""

from collections.abc import Iterable
from typing import Any

_SHOWN = 5
_LONGEST = 40


def count(number: Any, noun: str) -> str:
    """Return "1 row" or "1,200 rows"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quote(text: object) -> str:
    text = str(text)
    return f"“{text[:_LONGEST]}…”" if len(text) > _LONGEST else f"“{text}”"


def listing(values: Iterable[object], *, quoted: bool = True) -> str:
    """List the first few values, and say how many more there are."""
    values = list(values)
    shown = ", ".join(quote(value) if quoted else str(value) for value in values[:_SHOWN])
    return shown if len(values) <= _SHOWN else f"{shown} and {len(values) - _SHOWN:,} more"


def row_list(positions: Iterable[int]) -> str:
    """Name rows by their numbers in the file, which start at 1."""
    numbers = [position + 1 for position in positions]
    return f"row{'' if len(numbers) == 1 else 's'} {listing(numbers, quoted=False)}"
