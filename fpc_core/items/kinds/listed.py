"""Columns whose cells list several values."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from fpc_core.data.parsing.notation import Notation
from fpc_core.data.parsing.values import category_key, category_label, distinct
from fpc_core.data.terms.cells import cell_texts
from fpc_core.data.terms.index import TermIndex
from fpc_core.data.terms.lists import (
    is_plainly_a_list,
    split_at_commas,
    split_at_semicolons,
    split_list,
)
from fpc_core.items.item import Item
from fpc_core.items.kinds.feature import Weights
from fpc_core.items.kinds.terms import MAX_TERMS, Terms
from fpc_core.items.recipe import Recipe


@dataclass(frozen=True)
class Listed(Terms):
    """The terms are the values, each in its commonest spelling. A cell with no value is missing.

    `unsplit` are the values that hold a separator themselves, such as "Yes, often".
    """

    kind = "list"
    role = "list"

    unsplit: tuple[str, ...] = ()

    @classmethod
    def learn(
        cls, name: str, column: pd.Series, notation: Notation, recipe: Recipe, weights: Weights = None
    ) -> list["Listed"]:
        bare = cls(name, unsplit=_unsplit(_cells(column)[1]), notation=notation)
        return [replace(bare, terms=tuple(bare.read(column).commonest(MAX_TERMS, weights)))]

    def indexed_as(self, value: str) -> str:
        return (category_key(value) or "") if self.notation.merge_spellings else category_label(value)

    def _split(self, texts: list[str]) -> list[list[str]]:
        unsplit, missing = set(map(category_key, self.unsplit)), set(map(category_key, self.notation.missing))
        lists = [
            split_list(text, lambda part: bool(unsplit) and category_key(part) in unsplit) for text in texts
        ]
        absent = {value for value in set().union(*lists) if category_key(value) in missing}
        return [[value for value in values if value not in absent] for values in lists]

    def read(self, column: pd.Series) -> TermIndex:
        codes, texts = _cells(column)
        by_cell = pa.array([*self._split(texts), []], pa.large_list(pa.large_string()))
        by_row = by_cell.take(np.where(codes < 0, len(texts), codes))
        coded, sizes = by_row.flatten().dictionary_encode(), np.diff(by_row.offsets)
        keys = pa.array(map(self.indexed_as, coded.dictionary.to_pylist()), pa.large_string())
        rows = np.repeat(np.arange(len(sizes)), sizes)
        return TermIndex.of(keys, coded.dictionary, np.asarray(coded.indices), rows, sizes == 0)

    def doubts(self, column: pd.Series) -> np.ndarray:
        index = self.read(column)
        return index.holding(~index.terms.isin(self.keys).to_numpy())

    @property
    def choices(self) -> tuple[str, ...]:
        return self.terms

    def word_values(self, column: pd.Series, items: Sequence[Item] = ()) -> np.ndarray:
        codes, texts = _cells(column)
        asked, missing = {self.indexed_as(str(item.value)) for item in items}, str(self.item("missing"))
        shown = [
            "; ".join(f"«{value}»" if self.indexed_as(value) in asked else value for value in values)
            for values in self._split(texts)
        ]
        return np.array([*(f"{self.name}: {text}" if text else missing for text in shown), missing], object)[
            codes
        ]


def _cells(column: pd.Series) -> tuple[np.ndarray, list[str]]:
    codes, texts = distinct(cell_texts(column))
    return codes, texts.tolist()


def _unsplit(texts: list[str]) -> tuple[str, ...]:
    """Where lists are written otherwise, a comma is part of a value, unless it stands between two values."""
    if not any(map(is_plainly_a_list, texts)):
        return ()
    parts = {part for text in texts for part in split_at_semicolons(text)}
    in_plain_lists = {part for text in filter(is_plainly_a_list, texts) for part in split_at_semicolons(text)}
    alone = set(map(category_key, parts))
    mostly_commas = sum(map(is_plainly_a_list, texts)) < 0.1 * len(texts)
    return tuple(
        part
        for part in sorted(() if mostly_commas else parts)
        if (part in in_plain_lists and is_plainly_a_list(part))
        or (len(pieces := split_at_commas(part)) > 1 and not alone.issuperset(map(category_key, pieces)))
    )
