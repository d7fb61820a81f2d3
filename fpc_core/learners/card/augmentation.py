"""Rows to practise on, for a table so small that it would leave the choice of lines to luck."""

import numpy as np
import pandas as pd

from fpc_core.patterns.bitsets import ItemBits

PRACTICE_ROWS = 3000
_NEIGHBOURS = 10
_OWN_SHARE = 0.05  # Of the total weight, against the practice rows'.


def blends(table: ItemBits, frame: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """New rows that take each cell from a training row or from one of its nearest neighbours."""
    passed = table.unpack(table.bits).T.astype(np.float32)
    distances = passed.sum(axis=1) - 2 * passed @ passed.T
    nearest = np.argsort(distances, axis=1, kind="stable")[:, 1 : _NEIGHBOURS + 1]
    parents = np.tile(np.arange(len(frame)), min(30, -(-PRACTICE_ROWS // len(frame))))
    partners = nearest[parents, rng.integers(0, nearest.shape[1], len(parents))]
    donors = np.where(rng.random((frame.shape[1], len(parents))) < 0.5, partners, parents)
    return pd.DataFrame(
        {name: frame[name].array.take(rows) for name, rows in zip(frame, donors, strict=True)}
    )


def with_practice(targets: np.ndarray, taught: np.ndarray) -> np.ndarray:
    """Classes by rows, of the training rows and then the blends. Together they weigh as the first did."""
    return np.hstack([_OWN_SHARE * targets, (1 - _OWN_SHARE) * targets.shape[1] / taught.shape[1] * taught])
