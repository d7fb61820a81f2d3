"""Columns of free text."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from fpc_core.data.parsing.notation import Notation
from fpc_core.data.parsing.values import fold_case
from fpc_core.data.terms.cells import cell_texts
from fpc_core.data.terms.index import TermIndex
from fpc_core.data.terms.words import as_term, index_words, mark_words
from fpc_core.items.item import Item
from fpc_core.items.kinds.feature import Weights
from fpc_core.items.kinds.terms import MAX_TERMS, Terms
from fpc_core.items.recipe import Recipe
from fpc_core.runtime.cache import Cache
from fpc_core.runtime.lazy import cached_property

# One fit reads the same cells three times, and splitting them into words is most of its work.
_RECENT = Cache(16 * 2**20)
_LEAST_ROWS = 2
# Under one cap, phrases such as "of the" would crowd out the rare words that say most.
MAX_PHRASES = 2_000


@dataclass(frozen=True)
class Text(Terms):
    """The terms are words, symbols and two-word phrases, in lower case, chosen without the labels."""

    kind = "text"
    role = "text"

    @classmethod
    def learn(
        cls, name: str, column: pd.Series, notation: Notation, recipe: Recipe, weights: Weights = None
    ) -> list["Text"]:
        bare = cls(name, notation=notation)
        index = bare.read(column)
        words = index.commonest(MAX_TERMS, weights, _LEAST_ROWS)
        return [
            replace(bare, terms=(*words, *index.commonest(MAX_PHRASES, weights, _LEAST_ROWS, phrases=True)))
        ]

    def read(self, column: pd.Series) -> TermIndex:
        texts, digest = cell_texts(column, self.notation.missing), hashlib.sha256()
        for buffer in pa.array(texts.tolist(), pa.large_string(), from_pandas=True).buffers():
            digest.update(buffer or b"")
        return _RECENT.get((len(texts), digest.digest()), lambda: index_words(texts))

    def indexed_as(self, value: str) -> str:
        return fold_case(value) if value in self._known else as_term(value) or ""

    @cached_property
    def _known(self) -> set[str]:
        return set(self.terms)

    def doubts(self, column: pd.Series) -> np.ndarray:
        """New words are normal. A text with no known word at all is not."""
        index = self.read(column)
        return ~index.blank & ~index.holding(index.terms.isin(self.keys).to_numpy())

    def word_values(self, column: pd.Series, items: Sequence[Item] = ()) -> np.ndarray:
        ranks = {
            self.indexed_as(str(item.value)): rank
            for rank, item in enumerate(items)
            if item.test != "missing"
        }
        missing = str(self.item("missing"))
        texts = cell_texts(column, self.notation.missing).fillna("")
        return np.array(
            [f"{self.name}: {mark_words(text, ranks)}" if text else missing for text in texts], object
        )
