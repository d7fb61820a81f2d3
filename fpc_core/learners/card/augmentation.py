"""Synthetic rows for distillation, where a table is so small that chance would choose the lines."""

import numpy as np
import pandas as pd

from fpc_core.learners.training import Training

_SYNTHETIC_ROWS, _MOST_BLENDS = 3000, 30  # In all, and of one row.
_NEIGHBOURS = 10
_OWN_SHARE = 0.05  # Of the total weight, against the synthetic rows'.


def blends(training: Training, frame: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """New rows that take each cell from a training row or from one of its nearest neighbours."""
    table, ends = training.table, training.weights.cumsum()
    rows = np.searchsorted(ends, np.arange(0.5, ends[-1]))  # Each as often as its weight.
    passed = table.unpack(table.bits).T[rows].astype(np.float32)
    distances = passed.sum(axis=1) - 2 * passed @ passed.T
    nearest = np.argsort(distances, axis=1, kind="stable")[:, 1 : _NEIGHBOURS + 1]
    parents = np.tile(np.arange(len(rows)), min(_MOST_BLENDS, -(-_SYNTHETIC_ROWS // len(rows))))
    partners = nearest[parents, rng.integers(0, nearest.shape[1], len(parents))]
    donors = rows[np.where(rng.random((frame.shape[1], len(parents))) < 0.5, partners, parents)]
    return pd.DataFrame({name: frame[name].array.take(own) for name, own in zip(frame, donors, strict=True)})


def with_synthetic(targets: np.ndarray, taught: np.ndarray) -> np.ndarray:
    """Classes by rows, of the training rows and then the blends. Together they weigh as the first did."""
    return np.hstack([_OWN_SHARE * targets, (1 - _OWN_SHARE) * targets.sum() / taught.shape[1] * taught])
