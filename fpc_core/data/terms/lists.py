"""Cells that list several values."""

import ast
import re
from collections.abc import Callable, Iterable

from fpc_core.data.parsing.values import category_label

# A comma inside brackets belongs to its value, as in "Social media (video, chat)".
_COMMA = re.compile(r"[,，、､،](?![^()（）]*[)）])")
_SEMICOLON_OR_BAR = re.compile(r"[;|；｜؛•\r\n]")
SEPARATORS = "[,，、､،;|；｜؛•\r\n]"
_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""")


def split_list(text: str, is_value: Callable[[str], bool]) -> list[str]:
    """Return a cell's values. A part that `is_value` is not split any further.

    >>> split_list("yes, often; never", lambda part: part == "yes, often"), split_list("['a;b' 'c']", bool)
    (['yes, often', 'never'], ['a;b', 'c'])
    """
    if (stored := _in_brackets(text)) is not None:
        return _tidy(stored)
    values = [text]
    for separator in (_SEMICOLON_OR_BAR, _COMMA):
        values = _tidy(
            part for value in values for part in ([value] if is_value(value) else separator.split(value))
        )
    return values


def split_at_semicolons(text: str) -> list[str]:
    """Return a cell's values, taking any commas for part of them."""
    return split_list(text, lambda part: not _SEMICOLON_OR_BAR.search(part))


def split_at_commas(text: str) -> list[str]:
    return _tidy(_COMMA.split(text))


def is_plainly_a_list(text: str) -> bool:
    """Tell whether a cell is a list by more than its commas."""
    return _in_brackets(text) is not None or bool(_SEMICOLON_OR_BAR.search(text))


def _in_brackets(text: str) -> list[str] | None:
    """The values of a list as Python, NumPy, JSON or PostgreSQL writes it."""
    if text[:1] + text[-1:] not in ("[]", "{}") and not (text[:2] in ("('", '("') and text[-1] == ")"):
        return None
    inside = text[1:-1]
    bare = re.sub(r"\bNone\b|\bnp\.\w+|[()]", "", _QUOTED.sub("", inside)) if inside else ""
    if not re.search(r"[^\s,]", bare) or ('"' in inside and "," in bare):
        return [*map(_unquoted, _QUOTED.findall(inside)), *bare.split(",")]
    if re.fullmatch(r"[\d\s.+-]+", inside):
        return inside.split()
    return None if re.search(r"[\[\]{}]", inside) else _COMMA.split(inside)


def _unquoted(literal: str) -> str:
    try:
        return ast.literal_eval(literal) if "\\" in literal else literal[1:-1]
    except (SyntaxError, ValueError):
        return literal[1:-1]


def _tidy(values: Iterable[str]) -> list[str]:
    return [label for label in map(category_label, values) if label]
