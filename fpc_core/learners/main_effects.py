"""Logistic regression on the categories and the numbers themselves: the smooth trends that cuts miss."""

from dataclasses import replace

import numpy as np

from fpc_core.learners.blas import one_blas_thread
from fpc_core.learners.linear import Linear, Slopes
from fpc_core.learners.logistic import fit_logistic, one_hot
from fpc_core.learners.training import Training
from fpc_core.patterns.measures import information_gain

# A step of the fit takes rows × weights² operations.
_MOST_COLUMNS, _MOST_WEIGHTS, _MOST_WORK = 200, 450, 4 * 10**8
_MOST_ROWS = 20_000
_RIDGE = 2.5
_OUTLYING = 0.001  # Of the rows, at each end of a column.


def main_effects(training: Training) -> Linear:
    return training.once("main effects", lambda: _fit(training))


@one_blas_thread()
def _fit(training: Training) -> Linear:
    n_classes = len(training.classes)
    width = 1 if n_classes == 2 else n_classes
    flags, numbers = _strongest_columns(training, min(_MOST_COLUMNS, _MOST_WEIGHTS // width))
    n_weights = width * (1 + len(flags) + len(numbers))
    some = training.sample(min(_MOST_ROWS, _MOST_WORK // n_weights**2))
    table, weights = some.table, some.weights
    slopes = _centred(training.numeric[numbers], some.numbers[numbers], weights)
    offsets = slopes.offsets(some)
    # Two standard deviations count as a flag's 0 to 1, so that one ridge suits both.
    spread = 2 * np.sqrt(offsets**2 @ weights / weights.sum())[:, None]
    spread[spread == 0] = 1
    design = np.vstack([np.ones(table.n_rows), table.unpack(table.bits[flags]), offsets / spread])
    start = np.zeros((len(design), width))
    start[0] = np.log(table.class_counts[-width:] + 0.5) - np.log(table.class_counts[0] + 0.5)
    fitted = fit_logistic(design, one_hot(table.labels, n_classes, weights), _RIDGE, start=start).weights
    slopes = replace(slopes, weights=fitted[1 + len(flags) :] / spread)
    return Linear(flags.astype(np.int32)[:, None], fitted[1 : 1 + len(flags)], fitted[0], slopes)


def _strongest_columns(training: Training, most: int) -> tuple[np.ndarray, np.ndarray]:
    """Item ids, and places in `training.numbers`. A number is as strong as its best cut."""
    vocabulary, table = training.vocabulary, training.table
    flags, numeric = training.singles[:, 0], training.numeric
    flags = flags[[vocabulary.items[at].test not in ("range", "differs") for at in flags.tolist()]]
    if len(flags) + len(numeric) <= most:
        return flags, np.arange(len(numeric))
    gains = information_gain(table.count(table.singles()), table.class_counts)
    best = np.zeros(len(vocabulary.features))
    np.maximum.at(best, vocabulary.owners, gains)
    kept = np.sort(np.argsort(-np.concatenate([gains[flags], best[numeric]]), kind="stable")[:most])
    return flags[kept[kept < len(flags)]], kept[kept >= len(flags)] - len(flags)


def _centred(features: np.ndarray, values: np.ndarray, weights: np.ndarray) -> Slopes:
    """Each column's range without outliers, and its mean within that."""
    is_finite, order = np.isfinite(values), np.argsort(values, axis=1)
    known, values = is_finite * weights, np.where(is_finite, values, 0).clip(-1e100, 1e100)
    below = np.take_along_axis(known, order, 1).cumsum(axis=1)
    total, each = below[:, -1:], np.arange(len(values))
    ends = (below > _OUTLYING * total).argmax(axis=1), (below >= (1 - _OUTLYING) * total).argmax(axis=1)
    low, high = (values[each, order[each, at]] for at in ends)
    centre = (values.clip(low[:, None], high[:, None]) * known).sum(axis=1) / total[:, 0].clip(1e-300)
    return Slopes(features, low, high, centre.clip(low, high))
