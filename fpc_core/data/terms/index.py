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
    """Term `i` is in `rows[starts[i]:starts[i + 1]]`. `blank` marks the rows whose cell is missing."""

    terms: pd.Series
    starts: np.ndarray
    rows: np.ndarray
    blank: np.ndarray
    n_single: int  # The terms after these are phrases.

    @classmethod
    def of(
        cls, terms: pa.Array, ids: np.ndarray, rows: np.ndarray, blank: np.ndarray, n_phrases: int = 0
    ) -> Self:
        """From occurrences: `terms[ids[k]]` is in `rows[k]`. One that recurs in a row counts once."""
        pairs = np.sort(ids.astype(np.int64) << 32 | rows)
        pairs = pairs[np.diff(pairs, prepend=-1) != 0]
        starts = np.concatenate([[0], np.cumsum(np.bincount(pairs >> 32, minlength=len(terms)))])
        return cls(
            pd.Series(terms, dtype="str"), starts, pairs.astype(np.int32), blank, len(terms) - n_phrases
        )

    def commonest(
        self, most: int, weights: np.ndarray | None, least_rows: int = 1, *, phrases: bool = False
    ) -> list[str]:
        """The single terms, or the phrases, that are in most rows; on a tie, the first in sorted order."""
        totals = self.starts if weights is None else np.append(0, weights[self.rows].cumsum())[self.starts]
        sizes = np.diff(totals) * ((np.arange(len(self.terms)) >= self.n_single) == phrases)
        if len(sizes) > most:
            least_rows = max(least_rows, np.partition(sizes, -most)[-most])
        kept = np.flatnonzero(sizes >= least_rows)
        ranked = sorted(zip((-sizes[kept]).tolist(), self.terms.iloc[kept].tolist(), strict=True))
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
