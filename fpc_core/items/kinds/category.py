"""Columns of categories."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fpc_core.data.parsing.notation import Notation
from fpc_core.data.parsing.values import category_key, category_label, listed_values
from fpc_core.data.parsing.written import ON_OFF, Written
from fpc_core.items.condition import Condition
from fpc_core.items.item import Item
from fpc_core.items.kinds.feature import Feature, Weights
from fpc_core.items.recipe import Recipe
from fpc_core.runtime.lazy import cached_property

MISSING, UNSEEN = -1, -2
_MAX_NEGATIONS = 8


@dataclass(frozen=True)
class Category(Feature):
    """`read` gives positions in `categories`, or MISSING or UNSEEN. The `n_common` commonest come first.

    A cell is the category that it spells exactly. Failing that it is the only one that it spells loosely,
    or the only one that means the same: on or off, a number or a date.
    """

    kind = "category"
    role = "category"
    form = "choice"
    tests = ("equals", "differs", "other", "missing")
    is_single_valued = True

    categories: tuple[str, ...] = ()
    n_common: int = 0

    @classmethod
    def claims(cls, column: pd.Series) -> bool:
        return True

    @classmethod
    def learn(
        cls, name: str, column: pd.Series, notation: Notation, recipe: Recipe, weights: Weights = None
    ) -> list["Category"]:
        codes, cells = listed_values(column)
        counts: Counter[str] = Counter()
        sizes = np.bincount(codes + np.int64(1), weights, len(cells) + 1)[1:]
        for cell, count in zip(cells, sizes.tolist(), strict=True):
            if count and (label := category_label(cell)):
                counts[label] += count
        ranked = sorted(counts, key=lambda label: (-counts[label], label))
        n_common = len(ranked)
        if n_common > recipe.max_categories:
            n_common = sum(counts[label] > 1 for label in ranked[: recipe.max_categories])
        return [cls(name, tuple(ranked), n_common, notation=notation)]

    def make_items(
        self, values: np.ndarray, labels: np.ndarray | None, recipe: Recipe, weights: Weights = None
    ) -> list[Item]:
        items = [self.item("equals", value) for value in sorted(self.categories[: self.n_common])]
        if self.n_common < len(self.categories):
            items.append(self.item("other"))
        if recipe.negations and len(items) > 2:
            negated = sorted(self.categories[: min(_MAX_NEGATIONS, self.n_common)])
            items += [self.item("differs", value) for value in negated]
        return [*items, self.item("missing")] if items and (values == MISSING).any() else items

    def read(self, column: pd.Series) -> np.ndarray:
        codes, cells = listed_values(column)
        found = np.array([*map(self._code_of, cells), MISSING], np.int32)
        if len(unseen := np.flatnonzero(found == UNSEEN)) and self._by_meaning:
            meanings = self._meanings(pd.Series([cells[at] for at in unseen], dtype=object))
            found[unseen] = [self._by_meaning.get(meaning, UNSEEN) for meaning in meanings]
        return found[codes]

    def typed(self, column: pd.Series) -> pd.Series:
        return column.astype("category") if isinstance(column.dtype, pd.StringDtype) else column

    def _code_of(self, cell: object) -> int:
        if isinstance(cell, float) and 2**53 <= abs(cell) < np.inf:
            return UNSEEN  # Its last digits are lost, so it could be any of several long codes.
        label = category_label(cell)
        if label in self._by_label:
            return self._by_label[label]
        key = category_key(label)
        if key is None or key in self._missing:
            return MISSING
        return self._by_key.get(key, UNSEEN) if self.notation.merge_spellings else UNSEEN

    def _meanings(self, cells: pd.Series) -> list[Hashable]:
        """For each distinct cell, what it stands for if that is more than its text; else None."""
        if self._is_on_off:
            return [ON_OFF.get(category_key(cell) or "") for cell in cells]
        if not (self.notation.merge_spellings and self._has_digits):
            return [None] * len(cells)
        written = Written(cells, self.notation.missing)
        numbers, units = written.as_numbers(self.notation)[written.codes], written.units[written.codes]
        dates = written.as_dates(self.notation)[written.codes]
        return [
            (number, unit) if abs(number) < 2**53 else None if pd.isna(date) else date
            for number, unit, date in zip(numbers.tolist(), units, dates, strict=True)
        ]

    @cached_property
    def _by_label(self) -> dict[str, int]:
        return {label: code for code, label in enumerate(self.categories)}

    @cached_property
    def _by_key(self) -> dict[Hashable, int]:
        return _unshared((category_key(label), code) for code, label in enumerate(self.categories))

    @cached_property
    def _by_meaning(self) -> dict[Hashable, int]:
        meanings = self._meanings(pd.Series(self.categories, dtype="str"))
        pairs = [(meaning, code) for code, meaning in enumerate(meanings)]
        for meaning, code in list(pairs):
            # Elsewhere the same number may be written without its unit, and a percentage as a fraction.
            if isinstance(meaning, tuple):
                number, unit = meaning
                others = [""] if unit else self.notation.units or ["%"]
                pairs += [((number, other), code) for other in others]
                if unit == "%":
                    pairs.append(((round(number / 100, 15), ""), code))
                elif not unit and abs(number) <= 1:
                    pairs.append(((round(number * 100, 13), "%"), code))
        return _unshared(set(pairs))

    @cached_property
    def _missing(self) -> set[str | None]:
        return set(map(category_key, self.notation.missing))

    @cached_property
    def _is_on_off(self) -> bool:
        return all(category_key(label) in ON_OFF for label in self.categories)

    @cached_property
    def _has_digits(self) -> bool:
        return any(letter.isdecimal() for label in self.categories for letter in label)

    def doubts(self, column: pd.Series) -> np.ndarray:
        return self.read(column) == UNSEEN

    def passes(self, item: Item, values: np.ndarray) -> np.ndarray:
        if item.test == "missing":
            return values == MISSING
        if item.test == "other":
            return (values >= self.n_common) | (values == UNSEEN)
        code = self._code_of(item.value)
        equal = (values == code) & (code >= 0)
        return equal if item.test == "equals" else ~equal & (values != MISSING)

    def condition(self, item: Item) -> Condition:
        if item.test == "missing":
            return Condition("missing")
        values = self.categories[: self.n_common] if item.test == "other" else (str(item.value),)
        return Condition("in" if item.test == "equals" else "not in", values)

    def branches(self) -> list[Item]:
        return self._branches

    @cached_property
    def _branches(self) -> list[Item]:
        return [self.item("equals", label) for label in self.categories]

    def as_numbers(self, column: pd.Series) -> np.ndarray:
        return self.read(column)[:, None] == np.arange(MISSING, self.n_common)

    @property
    def choices(self) -> tuple[str, ...]:
        return self.categories

    def word_values(self, column: pd.Series, items: Sequence[Item] = ()) -> np.ndarray:
        codes = self.read(column)
        words = np.array([*map(str, self.branches()), "", str(self.item("missing"))], object)[codes]
        words[codes == UNSEEN] = super().word_values(column[codes == UNSEEN])
        return words


def _unshared(pairs: Iterable[tuple[Hashable, int]]) -> dict[Hashable, int]:
    """The keys that lead to one category only."""
    pairs = list(pairs)
    holders = Counter(key for key, _ in pairs)
    return {key: code for key, code in pairs if key is not None and holders[key] == 1}
