"""Numbers and settings as people type them, in a box, a link or a flag."""

import json
import re
from collections.abc import Mapping
from typing import Any, TypeVar

from fpc_core.messages.errors import FPCError
from fpc_core.settings.declaration import Declared, Setting

Group = TypeVar("Group", bound=Declared)

_WORDS = {"true": True, "yes": True, "false": False, "no": False, "none": None}
_LEAD = r"[+-]?[1-9]\d{0,2}"
_THOUSANDS = re.compile(rf"{_LEAD}(?P<mark>[,. '’_])\d{{3}}((?P=mark)\d{{3}})*((?!(?P=mark))[.,]\d*)?")
_DOUBTFUL = re.compile(rf"{_LEAD},(?!000)\d{{3}}")
_DECIMAL = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
_LOST_DIGITS = re.compile(r"0\d\d([.,]\d*)?")
_PLAINLY = "Write a decimal point, no thousands marks, and spaces between numbers."


def read_number(text: str) -> int | float | None:
    """The one reader of a typed number; None if it is none. A comma that could be read two ways is refused.

    >>> [read_number(text) for text in ("1,000", "2 500", "1.234,5", "0,125", "1.500", "7,5 %", "many")]
    [1000, 2500, 1234.5, 0.125, 1.5, 0.075, None]
    """
    typed = " ".join(text.split()).replace("−", "-")
    digits = typed.removesuffix("%").rstrip()
    if _DOUBTFUL.fullmatch(digits):
        plain = f"Write {digits.replace(',', '')} or {digits.replace(',', '.')}."
        raise FPCError(f"The comma in {digits!r} could mark thousands or decimals. {plain}")
    if (grouped := _THOUSANDS.fullmatch(digits)) and not re.fullmatch(r"[+-]?\d+\.\d+", digits):
        digits = digits.replace(grouped["mark"], "")
    if not _DECIMAL.fullmatch(digits) or len(digits) > 300:
        return None
    number = int(digits) if digits.lstrip("+-").isdecimal() else float(digits.replace(",", "."))
    return round(number / 100, 12) if typed.endswith("%") else number


def read_numbers(text: str) -> tuple[int | float, ...]:
    """Numbers with spaces, semicolons or commas between them.

    >>> read_numbers("18, 65"), read_numbers("1,5; 2,5"), read_numbers("10,20,30")
    ((18, 65), (1.5, 2.5), (10, 20, 30))
    >>> read_numbers("1,000, 2,500"), read_numbers("5%,0.1")
    ((1000, 2500), (0.05, 0.1))
    """
    words = re.sub(r"\s+%", "%", text).replace(";", " ").split()
    parts = [part for word in words if (part := word.strip(","))]
    if len(parts) == 1 and ";" not in text and "," in parts[0] and not parts[0].endswith(",000"):
        if _THOUSANDS.fullmatch(parts[0]) or _DECIMAL.fullmatch(parts[0]):
            raise FPCError(f"{text!r} could be one number or more. {_PLAINLY}")
        parts = parts[0].split(",")
    elif any(word.endswith(",") for word in words) and all(
        _THOUSANDS.fullmatch(p) for p in parts if "," in p
    ):
        # Those who write a decimal comma do not also put commas between numbers.
        parts = [part.replace(",", "") if _DOUBTFUL.fullmatch(part) else part for part in parts]
    if any(_LOST_DIGITS.fullmatch(part) for part in parts[1:]):
        raise FPCError(f"A space in {text!r} could mark thousands. {_PLAINLY}")
    numbers = [read_number(part) for part in parts if part]
    if None in numbers:
        raise FPCError(f"{text!r} is not a list of numbers. Write them as in: 18, 65")
    return tuple(number for number in numbers if number is not None)


def read_value(declared: Setting, text: str) -> Any:
    """What is not understood stays text, for the declaration to refuse in its own words."""
    if declared.values.is_users_text:
        return text.strip() or None
    word = text.strip().lower()
    if declared.values.is_json and word != "none":
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            return text.strip()
    return _WORDS.get(word, word) if (number := read_number(word)) is None else number


def read_settings(base: Group, texts: Mapping[str, str]) -> Group:
    """
    >>> from fpc_core import Settings
    >>> read_settings(Settings(), {"min_support": "7,5 %", "max_length": "None", "kind": "Closed"})
    Settings(min_support=0.075, kind='closed', max_length=None)
    """
    declared = base.declared()
    return base.replace(**{name: read_value(declared[name], text) for name, text in texts.items()})


def setting_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return "none" if value is None else json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def typed_form(group: Declared, name: str) -> str:
    """The text that `read_settings` reads as this group's value."""
    value = group.to_dict()[name]
    return "" if value is None and group.declared()[name].values.is_users_text else setting_text(value)
