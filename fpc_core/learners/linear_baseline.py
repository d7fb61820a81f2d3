"""Logistic regression on the categories and the standardised numbers."""

import numpy as np
import pandas as pd

from fpc_core.learners.blas import one_blas_thread
from fpc_core.learners.linear import Linear, Slopes
from fpc_core.learners.logistic import fit_logistic, log_chances
from fpc_core.learners.split import Split
from fpc_core.learners.training import Rows, Training

_MOST_ROWS, _MOST_COLUMNS = 10_000, 300
_RIDGES = (100.0, 30.0, 10.0, 3.0, 1.0, 0.3)
_TUNED_UNDER = 3000  # Rows. With more, the least ridge does as well as any.


@one_blas_thread()
def straight_lines(training: Training, frame: pd.DataFrame) -> Linear:
    vocabulary, some = training.vocabulary, training.split.sample(training.table.labels, _MOST_ROWS)
    rows, labels = Rows(vocabulary, frame.take(some)), training.table.labels[some]
    is_flag = np.array([item.test not in ("range", "differs") for item in vocabulary.items], bool)
    by_gain = training.source.of(training.table.singles()).order()
    flags = by_gain[is_flag[by_gain]][:_MOST_COLUMNS]
    ranked = dict.fromkeys(vocabulary.owners[by_gain[~is_flag[by_gain]]].tolist())
    features = np.array([at for at in ranked if vocabulary.features[at].is_numeric][:_MOST_COLUMNS], np.int64)
    low, high, centre = np.array([_extent(rows.values(at)) for at in features]).reshape(-1, 3).T
    offsets = Slopes(features, low, high, centre).offsets(rows)
    spread = np.where(offsets.std(axis=0) > 0, offsets.std(axis=0), 1)
    table = training.table
    columns = np.column_stack([table.unpack(table.bits[flags])[:, some].T, offsets / spread])
    targets = np.eye(len(training.classes))[labels]
    fitted = fit_logistic(columns, targets, _best_ridge(columns, targets, training.split.take(some)))
    slopes = Slopes(features, low, high, centre, fitted[1 + len(flags) :] / spread[:, None])
    return Linear(flags.astype(np.int32)[:, None], fitted[1 : 1 + len(flags)], fitted[0], slopes)


def _best_ridge(columns: np.ndarray, targets: np.ndarray, split: Split) -> float:
    """Loosen it for as long as held-out rows gain."""
    if len(columns) >= _TUNED_UNDER:
        return _RIDGES[-1]
    parts, losses = split.inner_folds(targets.argmax(axis=1), 3), [np.inf]
    fits: list[np.ndarray | None] = [None] * len(parts)
    for ridge in _RIDGES:
        loss = 0.0
        for at, (train, test) in enumerate(parts):
            fits[at] = own = fit_logistic(columns[train], targets[train], ridge, fits[at])
            loss -= float(np.vdot(targets[test].T, log_chances((own[0] + columns[test] @ own[1:]).T)))
        if loss >= losses[-1]:
            break
        losses.append(loss)
    return _RIDGES[len(losses) - 2]


def _extent(values: np.ndarray) -> tuple[float, float, float]:
    """The range without outliers, and the mean within it."""
    values = values[np.isfinite(values)].clip(-1e100, 1e100)
    if not len(values):
        return 0.0, 0.0, 0.0
    low, high = np.quantile(values, [0.01, 0.99])
    return low, high, values.clip(low, high).mean()
