"""Conditions as people type them become items, and the rows that they match."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import combinations

import numpy as np
import pandas as pd

from fpc_core.data.parsing.date_text import period_of
from fpc_core.data.parsing.values import category_key
from fpc_core.data.parsing.written import to_numbers
from fpc_core.items.compound import Compound, day_numbers
from fpc_core.items.item import Item
from fpc_core.items.kinds.feature import Feature
from fpc_core.items.vocabulary import Vocabulary
from fpc_core.messages.errors import FPCError
from fpc_core.messages.wording import listing, quote

_SPELLINGS = {"<=": "≤", ">=": "≥", "!=": "≠", "<>": "≠", "==": "="}
_ANY_SIGN = "(<=|>=|!=|<>|==|[≤≥≠<>=])"
# Every place where a sign could start: a name or a value may hold signs too, as in `income=<=50K`.
_SIGN = re.compile(f"(?={_ANY_SIGN})")
_SPACED_SIGN = re.compile(_ANY_SIGN)
_MIRRORED = {"<": ">", "≤": "≥", ">": "<", "≥": "≤"}
_AND = re.compile(r"(\s+and\s+)", re.IGNORECASE)
_WORDED_TESTS = {"is missing": "missing", "is a rare value": "other", "has": "has", "lacks": "lacks"}
_WORDS = re.compile(
    r"\s+(?:(is\s+(?:not\s+)?missing|is\s+a\s+rare\s+value)$|(has|lacks)\s+(?=(.+)))", re.IGNORECASE
)
_SET = re.compile(r"\s+(not\s+)?in\s*(?=[{(\[](.*)[})\]]$)", re.IGNORECASE | re.DOTALL)
_MEMBER = re.compile(r"""\s*("(?:[^"]|"")*"|'[^']*'|[^,]+?)\s*(?:,|$)""")
_QUOTED = re.compile(r'^"[^"]*"')
_NOT = re.compile(r"not\s+(?:\((.+)\)|(.+))", re.IGNORECASE)
_FORMS = (
    "Write a condition as in: age <= 30, 20 < age <= 30, plan = basic, plan != basic, plan in {basic, plus} "
    "or age is missing."
)


class ItemReader:
    """Tests any item on one table, whether or not it was learned. Each column is read once."""

    def __init__(self, vocabulary: Vocabulary, frame: pd.DataFrame) -> None:
        self.vocabulary, self.frame = vocabulary, frame
        self.features = {feature.name: feature for feature in vocabulary.features}
        self._values: dict[str, np.ndarray] = {}
        self._passes: dict[Item, np.ndarray] = {}

    def values(self, name: str) -> np.ndarray:
        if name not in self._values:
            feature = self.features[name]
            self._values[name] = feature.read(self.frame[feature.column])
        return self._values[name]

    def passes(self, item: Item) -> np.ndarray:
        if item not in self._passes:
            feature, values = self.features[item.feature], self.values(item.feature)
            self._passes[item] = (
                item.passes(feature, values, self.frame[feature.column])
                if isinstance(item, Compound)
                else feature.passes(item, values)
            )
        return self._passes[item]

    def matches(self, items: Iterable[Item]) -> np.ndarray:
        matched = np.ones(len(self.frame), bool)
        for item in items:
            matched &= self.passes(item)
        return matched

    def in_column_order(self, items: Iterable[Item]) -> tuple[Item, ...]:
        names = list(self.features)
        return tuple(
            sorted(dict.fromkeys(items), key=lambda item: (names.index(item.feature), -item.low, item.name))
        )


def read_conditions(conditions: str | Iterable[str], reader: ItemReader) -> tuple[Item, ...]:
    """Each text is a learned item's name, a condition with any cut, or several of these joined by "and"."""
    texts = list(conditions) if isinstance(conditions, Iterable) and not isinstance(conditions, str) else None
    learned = {item.name: item for item in reader.vocabulary.items}
    items: list[Item] = []
    for text in [conditions] if texts is None else texts:
        if not isinstance(text, str):
            raise FPCError(f"A condition is text; got {text!r}. {_FORMS}")
        items += [learned[text]] if text in learned else _read_joined(text.strip(), reader, learned)
    return reader.in_column_order(items)


def _read_joined(text: str, reader: ItemReader, learned: dict[str, Item]) -> list[Item]:
    """A name or a value may hold "and" too, so the longest stretch that is one condition is taken."""
    pieces, items = _AND.split(text), []
    while pieces:
        for end in range(len(pieces), 0, -2):
            try:
                items.append(_read_one("".join(pieces[:end]), reader, learned))
                break
            except FPCError:
                if end == 1:
                    raise
        pieces = pieces[end + 1 :]
    return items


def _read_one(text: str, reader: ItemReader, learned: dict[str, Item]) -> Item:
    if name := find_spelling(text, learned):
        return learned[name]
    names = [*reader.features, *_date_features(reader)]
    for found in _WORDS.finditer(text):
        # A term with "and" in it must be in quotes, or it would swallow the next condition.
        is_one = not _AND.search(_QUOTED.sub("", found[3] or "", 1))
        if is_one and (name := find_spelling(text[: found.start()], names)):
            return _worded(name, found[1] or found[2], found[3], reader)
    for found in _SET.finditer(text):
        members = _MEMBER.findall(found[2])
        is_one = not any(f"{text[-1]} and " in own.lower() for own in members if own == _unquoted(own))
        if is_one and (name := find_spelling(text[: found.start()], reader.features)):
            return _among(name, members, "not in" if found[1] else "in", reader)
    negated = _NOT.fullmatch(text)
    if negated and (name := find_spelling(negated[1] or negated[2], reader.features)):
        if "absent" not in reader.features[name].tests:
            raise _only_learned(name, reader)
        return reader.features[name].item("absent")
    signs = [
        (found.start(), found.end(1), _SPELLINGS.get(found[1], found[1])) for found in _SIGN.finditer(text)
    ]
    for start, end, sign in signs:
        if name := find_spelling(text[:start], names):
            return _compared(name, sign, text[end:], reader)
    bounds = [found for found in signs if found[2] in _MIRRORED]
    for (start, end, sign), (second_start, second_end, second_sign) in combinations(bounds, 2):
        if name := find_spelling(text[end:second_start], names):
            first = _compared(name, _MIRRORED[sign], text[:start], reader)
            second = _compared(name, second_sign, text[second_end:], reader)
            return replace(first, low=max(first.low, second.low), high=min(first.high, second.high))
    for start, end, sign in bounds:
        if name := find_spelling(text[end:], names):
            return _compared(name, _MIRRORED[sign], text[:start], reader)
    named = text[: signs[0][0]].strip() if signs else text
    hint = did_you_mean(named, [*names, *learned])
    cause = f"no column in use is named {quote(named)}" if signs else "it holds no test"
    raise FPCError(f"There is no item named {quote(text)}, and {cause}.{hint} {_FORMS}")


def find_spelling(typed: str, names: Iterable[str]) -> str | None:
    """The name as typed, or the only one that is another spelling of it."""
    typed, names = typed.strip(), list(names)
    for text in (typed, _unquoted(typed)):
        if text in names:
            return text
    key = _key(_unquoted(typed))
    alike = [name for name in names if _key(name) == key]
    return alike[0] if len(alike) == 1 else None


def did_you_mean(typed: str, names: Iterable[str]) -> str:
    near = get_close_matches(typed, list(names), 1)
    return f" Did you mean {quote(near[0])}?" if near and near[0] != typed else ""


def _key(text: str) -> str | None:
    return category_key(_SPACED_SIGN.sub(lambda found: f" {_SPELLINGS.get(found[1], found[1])} ", text))


def _unquoted(text: str) -> str:
    return text[1:-1] if text[:1] + text[-1:] in ('""', "''", "“”") else text


def _worded(name: str, words: str, value: str | None, reader: ItemReader) -> Item:
    said, feature = words.lower().split(), reader.features.get(name) or _date_features(reader)[name]
    test = _WORDED_TESTS[" ".join(word for word in said if word != "not")]
    if test not in feature.tests:
        raise _only_learned(feature.name, reader)
    if "not" in said:
        return Compound(feature.name, "not missing", title=name)
    return feature.item(test, value and _unquoted(value))


def _among(name: str, members: list[str], test: str, reader: ItemReader) -> Item:
    if not members:
        raise FPCError(f"The set of values for {quote(name)} is empty. {_FORMS}")
    cells = [own.replace('""', '"') if own.startswith('"') else own for own in members]
    return Compound.among(dict.fromkeys(_compared(name, "=", own, reader) for own in cells), test)


def _date_features(reader: ItemReader) -> dict[str, Feature]:
    """For each date column, its first part."""
    return {own.column: own for own in reversed(reader.features.values()) if own.date_part}


def _date_item(feature: Feature, sign: str, typed: str) -> Item:
    """A date is read as a cell of its column would be. It stands for its whole day, month or the like."""
    date = feature.typed(pd.Series([_unquoted(typed)], dtype="str"))
    if date.isna().all() or _AND.search(typed) or (date != date.dt.normalize()).any():
        raise FPCError(
            f"{quote(feature.column)} is compared with a day, such as 2023-06-15; got {quote(typed)}."
        )
    if sign == "≠":
        raise FPCError(f"{quote(feature.column)} holds dates. Compare it with =, <, <=, > or >=.")
    start = date.dt.tz_localize(None)  # In a zone, not every day has 24 hours.
    edges = (start, start + period_of(_unquoted(typed)))
    before, last = (float(day_numbers(own - pd.Timedelta(days=1))[0]) for own in edges)
    low = {"=": before, "≥": before, ">": last}.get(sign, -math.inf)
    high = {"=": last, "≤": last, "<": before}.get(sign, math.inf)
    return Compound(feature.name, "days", low=low, high=high, title=feature.column)


def _compared(name: str, sign: str, typed: str, reader: ItemReader) -> Item:
    if name not in reader.features:
        return _date_item(_date_features(reader)[name], sign, typed.strip())
    feature, typed = reader.features[name], typed.strip()
    if feature.is_numeric:
        return _number_item(feature, sign, typed)
    if "equals" not in feature.tests:
        raise _only_learned(name, reader)
    if sign not in "=≠":
        raise FPCError(f"{quote(name)} holds categories, which have no order. Compare it with = or !=.")
    values = [str(item.value) for item in feature.branches()]
    item = feature.item("equals", find_spelling(typed, values) or _unquoted(typed))
    if not typed or not reader.passes(item).any():
        raise FPCError(f"There is no item named {quote(item)}: the column's values are {listing(values)}.")
    return item if sign == "=" else replace(item, test="differs")


def _only_learned(name: str, reader: ItemReader) -> FPCError:
    names: Sequence[Item] = [item for item in reader.vocabulary.items if item.feature == name]
    return FPCError(f"{quote(name)} cannot be tested in that way. Its items are {listing(names) or 'none'}.")


def _number_item(feature: Feature, sign: str, typed: str) -> Item:
    """A date's part is read as a plain number. Any other is read as a cell of its column would be."""
    cell = pd.Series([typed], dtype="str")
    number = float((to_numbers(cell) if feature.date_part else feature.read(cell))[0])
    if not math.isfinite(number):
        raise FPCError(f"{quote(feature.name)} holds numbers, and {quote(typed)} is not one.")
    if sign in "=≠":
        return feature.item("equals" if sign == "=" else "differs", number)
    cut = math.nextafter(number, -math.inf) if sign in "<≥" else number
    return feature.item("range", high=cut) if sign in "<≤" else feature.item("range", low=cut)
