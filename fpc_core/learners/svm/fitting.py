"""A linear SVM on patterns: one class against the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from fpc_core.learners.linear import Linear
from fpc_core.learners.svm.kernel import Design, centred, descend, hash_rows, merge_rows
from fpc_core.learners.svm.newton import newton
from fpc_core.patterns.bitsets import ItemBits, transpose
from fpc_core.runtime.cancel import checkpoint
from fpc_core.runtime.kernel import for_kernel

_MAX_EPOCHS = 200
_STEP_WORDS = 30_000_000
_TOLERANCE = 0.1
_MOST_VISITS = 32  # Of one row in an epoch.
# The descent needs more epochs as rows get heavier. Newton's method does not, but is cubic in its size.
_HEAVY_ROW, _NEWTON_WORK = 8, 10**9


@dataclass(frozen=True)
class Cost:
    """C itself, or a strength from which C follows."""

    value: float
    relative: bool = True


def fit_svm(table: ItemBits, itemsets: np.ndarray, cost: Cost, class_weights: np.ndarray) -> Linear:
    return next(svm_path(table, itemsets, [cost], class_weights))


def svm_path(
    table: ItemBits, itemsets: np.ndarray, costs: Sequence[Cost], class_weights: np.ndarray
) -> Iterator[Linear]:
    """A model for each cost, each starting from the one before."""
    rows, labels, weights = _distinct_rows(table, itemsets)
    epoch = np.repeat(np.arange(len(rows)), np.ceil(np.minimum(weights, _MOST_VISITS)).astype(np.int64))
    design, total, size = centred(rows, weights, epoch), weights.sum(), len(itemsets)
    is_heavy = total >= _HEAVY_ROW * len(rows) and len(rows) * size * min(len(rows), size) <= _NEWTON_WORK
    scored = range(len(class_weights) == 2, len(class_weights))  # Of two classes, only the second.
    problems = [(np.where(labels == label, 1.0, -1.0), np.zeros(len(rows))) for label in scored]
    mean_norm, solve = (design.norms * weights).sum() / total, newton if is_heavy else _descend
    for cost in costs:
        row_costs = class_weights[labels] * weights * (cost.value / (mean_norm if cost.relative else 1))
        slopes, intercepts = zip(*(solve(design, row_costs, *own) for own in problems), strict=True)
        yield Linear(itemsets, np.array(slopes, float)[:, :size].T, np.array(intercepts))


def _descend(
    design: Design, costs: np.ndarray, signs: np.ndarray, alphas: np.ndarray
) -> tuple[np.ndarray, float]:
    n_rows = len(design.epoch)
    step = max(_STEP_WORDS // (design.rows.shape[1] + 8), 2 * n_rows)
    for _ in range(0, min(_MAX_EPOCHS * n_rows, max(12 * n_rows, 1_000_000)), step):
        checkpoint()
        visits = min(step, _MAX_EPOCHS * n_rows)
        weights, intercept, converged = descend(design, signs, costs, alphas, _TOLERANCE, visits)
        if converged:
            break
    return weights, intercept


def _distinct_rows(table: ItemBits, itemsets: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each kind of row once, as a bitset of features, with its label and its total weight.

    They are ordered by content. So whole weights give exactly what repeated rows give, in any order.
    """
    rows, labels = transpose(table.cover(itemsets)), for_kernel(table.labels, np.int64)
    weights = np.ones(len(labels)) if table.weights is None else for_kernel(table.weights, float)
    hashes = hash_rows(rows, table.positions, labels)
    kept, weights = merge_rows(hashes, np.argsort(hashes), weights)
    return rows[table.positions[kept]], labels[kept], weights
