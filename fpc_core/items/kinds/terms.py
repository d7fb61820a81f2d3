"""What text and list columns share: a cell holds any number of terms, and each term is an item."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fpc_core.data.terms.index import TermIndex
from fpc_core.items.item import Item
from fpc_core.items.kinds.feature import Feature, Weights
from fpc_core.items.recipe import Recipe
from fpc_core.runtime.lazy import cached_property

# The cap on a column's words, or on a list's values. The commonest are kept.
MAX_TERMS = 5_000
_BLOCK_CELLS = 2**22


@dataclass(frozen=True)
class Terms(Feature):
    """`read` gives a `TermIndex`. `terms` are those that become items."""

    tests = ("has", "lacks", "missing")

    terms: tuple[str, ...] = ()

    def indexed_as(self, value: str) -> str:
        """How `read` spells a term that someone wrote."""
        raise NotImplementedError

    @cached_property
    def keys(self) -> list[str]:
        return [self.indexed_as(term) for term in self.terms]

    def make_items(
        self, values: TermIndex, labels: np.ndarray | None, recipe: Recipe, weights: Weights = None
    ) -> list[Item]:
        items = [self.item("has", term) for term in self.terms]
        return [*items, self.item("missing")] if items and values.blank.any() else items

    def item(self, test: str, value: str | None = None, **bounds: float) -> Item:
        return Item(self.name, test, value, wording="" if value is None else f'{self.name} {test} "{value}"')

    def passes(self, item: Item, values: TermIndex) -> np.ndarray:
        return next(self._masks([item], values))[0]

    def masks(self, items: Sequence[Item], column: pd.Series) -> Iterator[np.ndarray]:
        return self._masks(items, self.read(column))

    def _masks(self, items: Sequence[Item], index: TermIndex) -> Iterator[np.ndarray]:
        holders = index.rows_of([self.indexed_as(str(item.value)) for item in items])
        step = max(1, _BLOCK_CELLS // max(len(index.blank), 1))
        for first in range(0, len(items), step):
            block = np.zeros((len(items[first : first + step]), len(index.blank)), bool)
            for at, mask in enumerate(block, start=first):
                mask[index.blank if items[at].test == "missing" else holders[at]] = True
                if items[at].test == "lacks":
                    np.logical_not(mask, out=mask)
            yield block

    def as_numbers(self, column: pd.Series) -> np.ndarray:
        items = [self.item("has", term) for term in self.terms]
        return np.concatenate([np.empty((0, len(column)), bool), *self.masks(items, column)]).T
