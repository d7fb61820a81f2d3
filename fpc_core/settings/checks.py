"""Checks on settings, each failing with the setting's name, its range and the value given."""

from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

from fpc_core.messages.errors import FPCError


def is_whole(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def check_whole(name: str, value: Any, least: int = 1, *, or_none: bool = False) -> None:
    if (value is None and or_none) or (is_whole(value) and value >= least):
        return
    alternative = ", or None for no limit" if or_none else ""
    raise FPCError(f"{name} must be a whole number of at least {least}{alternative}; got {value!r}.")


def check_between(name: str, value: Any, low: float, high: float) -> None:
    if not (isinstance(value, Real) and low <= float(value) <= high):
        raise FPCError(f"{name} must be a number from {low:g} to {high:g}; got {value!r}.")


def check_choice(name: str, value: Any, choices: Collection[Any]) -> None:
    if value not in list(choices):
        raise FPCError(f"{name} must be one of {', '.join(map(repr, choices))}; got {value!r}.")


def check_min_support(value: Any) -> None:
    is_fraction = isinstance(value, Real) and not isinstance(value, Integral) and 0 < float(value) <= 1
    if not (is_fraction or (is_whole(value) and value >= 1)):
        raise FPCError(
            "min_support must be a fraction above 0 and up to 1 (0.1 is 10%), "
            f"or a whole number of rows from 1 up; got {value!r}."
        )
