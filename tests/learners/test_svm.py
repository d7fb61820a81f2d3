import numpy as np
import pytest
from sklearn.svm import LinearSVC

from fpc_core.learners.svm.fitting import Cost, fit_svm
from fpc_core.patterns.bitsets import ItemBits


def fitted(items, labels, weights=None, cost=Cost(4.0)):  # noqa: B008
    table = ItemBits.pack([items.T], labels, labels.max() + 1, weights)
    return fit_svm(table, table.singles(), cost, np.ones(labels.max() + 1))


def lines(n_rows, n_items, n_classes):
    rng = np.random.default_rng(n_items)
    items = rng.random((n_rows, n_items)) < 0.4
    return items, (items[:, :3].sum(axis=1) + (rng.random(n_rows) < 0.3)) % n_classes, rng


@pytest.mark.parametrize(("n_classes", "most"), [(2, 4), (3, 4), (2, 60)])
def test_whole_weights_give_exactly_what_repeated_rows_give_in_any_order(n_classes, most):
    items, labels, rng = lines(80, 12, n_classes)
    times = rng.integers(most, size=len(labels))
    rows = rng.permutation(np.repeat(np.arange(len(labels)), times))
    weighted, repeated = fitted(items, labels, times), fitted(items[rows], labels[rows])
    assert np.array_equal(weighted.weights, repeated.weights)
    assert np.array_equal(weighted.intercept, repeated.intercept)
    assert not np.allclose(weighted.weights, fitted(items, labels).weights, atol=0.01)


@pytest.mark.parametrize(("n_items", "scale", "error"), [(6, 2, 0.1), (6, 40_000, 1e-3), (90, 400, 1e-3)])
def test_weighted_scores_are_those_of_liblinear(n_items, scale, error):
    items, labels, rng = lines(50, n_items, 2)
    weights = scale * rng.random(len(labels))
    own, centred = (
        fitted(items, labels, weights, Cost(0.1, relative=False)),
        items - weights @ items / weights.sum(),
    )
    peer = LinearSVC(C=0.1, dual=False, tol=1e-10).fit(centred, labels, weights)
    assert items @ own.weights[:, 0] + own.intercept == pytest.approx(
        peer.decision_function(centred), abs=error
    )
