"""Which rows hold each term."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc


@dataclass(frozen=True, eq=False)
class TermIndex:
    """Term `i` is in `rows[starts[i]:starts[i + 1]]`. `blank` marks the rows whose cell is missing.

    `terms` are the keys by which terms are sought, and `spellings` the commonest way of writing each.
    """

    terms: pd.Series
    spellings: pd.Series
    starts: np.ndarray
    rows: np.ndarray
    blank: np.ndarray
    is_phrase: np.ndarray

    @classmethod
    def of(
        cls,
        keys: pa.Array,
        written: pa.Array,
        ids: np.ndarray,
        rows: np.ndarray,
        blank: np.ndarray,
        n_phrases: int = 0,
    ) -> Self:
        """From occurrences: `written[ids[k]]` is in `rows[k]`. Spellings with one of the `keys` are one term.

        A term that recurs in a row counts once. The last `n_phrases` spellings are phrases.
        """
        coded, chosen = keys.dictionary_encode(), np.arange(len(keys))
        terms = np.asarray(coded.indices, np.int64)
        if len(coded.dictionary) < len(keys):
            order = np.lexsort((pc.rank(written), np.bincount(ids, minlength=len(keys))))
            chosen = chosen[: len(coded.dictionary)]
            chosen[terms[order]] = order
        pairs = np.sort(terms[ids] << 32 | rows)
        pairs = pairs[np.diff(pairs, prepend=-1) != 0]
        starts = np.concatenate([[0], np.cumsum(np.bincount(pairs >> 32, minlength=len(chosen)))])
        names, spellings = (
            pd.Series(texts, dtype="str") for texts in (coded.dictionary, written.take(chosen))
        )
        return cls(names, spellings, starts, pairs.astype(np.int32), blank, chosen >= len(keys) - n_phrases)

    def commonest(
        self, most: int, weights: np.ndarray | None, least_rows: int = 1, *, phrases: bool = False
    ) -> list[str]:
        """The single terms, or the phrases, that are in most rows; on a tie, the first in sorted order."""
        totals = self.starts if weights is None else np.append(0, weights[self.rows].cumsum())[self.starts]
        sizes = np.diff(totals) * (self.is_phrase == phrases)
        if len(sizes) > most:
            least_rows = max(least_rows, np.partition(sizes, -most)[-most])
        kept = np.flatnonzero(sizes >= least_rows)
        ranked = sorted(zip((-sizes[kept]).tolist(), self.spellings.iloc[kept].tolist(), strict=True))
        return [term for _, term in ranked[:most]]

    def rows_of(self, terms: Sequence[str]) -> list[np.ndarray]:
        wanted = list(dict.fromkeys(terms))
        places = pc.index_in(pa.array(self.terms), pa.array(wanted, pa.large_string())).fill_null(-1)
        found = {
            wanted[place]: at for at, place in pd.Series(places, dtype=int).loc[lambda p: p >= 0].items()
        }
        spans = (self.starts[found[term] :][:2] if term in found else (0, 0) for term in terms)
        return [self.rows[start:stop] for start, stop in spans]

    def holding(self, chosen: np.ndarray) -> np.ndarray:
        """Tell which rows hold any of the terms that are true in `chosen`."""
        holds = np.zeros(len(self.blank), bool)
        holds[self.rows[np.repeat(chosen, np.diff(self.starts))]] = True
        return holds
