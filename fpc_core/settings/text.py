"""Settings as people type them, in a link or on the command line."""

import json
import re
from collections.abc import Mapping
from typing import Any, TypeVar

from fpc_core.messages.errors import FPCError
from fpc_core.settings.declaration import Declared, Setting

Group = TypeVar("Group", bound=Declared)

_WORDS = {"true": True, "yes": True, "false": False, "no": False, "none": None}
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_LOST_DIGITS = re.compile(r"0\d\d([.,]\d*)?")
_PLAINLY = "Write a decimal point, no thousands marks, and spaces between numbers."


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


def read_numbers(text: str) -> tuple[float, ...]:
    """Numbers with spaces, semicolons or commas between them. A comma that could be read two ways is refused.

    >>> read_numbers("18, 65"), read_numbers("1,5; 2,5"), read_numbers("10,20,30")
    ((18.0, 65.0), (1.5, 2.5), (10.0, 20.0, 30.0))
    >>> read_numbers("1,000, 2,500")
    (1000.0, 2500.0)
    """
    words = text.replace(";", " ").split()
    parts = [part for word in words if (part := word.strip(","))]
    if len(parts) == 1 and ";" not in text and "," in parts[0]:
        if _THOUSANDS.fullmatch(parts[0]) or (parts[0].count(",") == 1 and "." not in text):
            raise FPCError(f"{text!r} could be one number or more. {_PLAINLY}")
        parts = parts[0].split(",")
    elif doubtful := [part for part in parts if _THOUSANDS.fullmatch(part)]:
        # Those who write a decimal comma do not also put commas between numbers.
        is_listed_by_commas = any(word.endswith(",") for word in words)
        if not is_listed_by_commas or any("," in part for part in parts if part not in doubtful):
            raise FPCError(f"The comma in {doubtful[0]!r} could mark thousands or decimals. {_PLAINLY}")
        parts = [part.replace(",", "") for part in parts]
    if any(_LOST_DIGITS.fullmatch(part) for part in parts[1:]):
        raise FPCError(f"A space in {text!r} could mark thousands. {_PLAINLY}")
    try:
        return tuple(float(part.replace(",", ".")) for part in parts if part)
    except ValueError:
        raise FPCError(f"{text!r} is not a list of numbers. Write them as in: 18, 65") from None


def read_value(declared: Setting, text: str) -> Any:
    """What is not understood stays text, for `Settings` to refuse in its own words."""
    text = text.strip()
    if declared.values.is_users_text:
        return text or None
    try:
        if declared.values.is_json and text.lower() != "none":
            return json.loads(text)
        if text.lstrip("+-").isdecimal():
            return int(text)
        number = float(text.removesuffix("%").replace(",", "."))
        return round(number / 100, 12) if text.endswith("%") else number
    except (ValueError, RecursionError):
        return _WORDS.get(text.lower(), text.lower())
