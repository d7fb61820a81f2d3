from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression

from fpc_core import (
    C45Classifier,
    FPCError,
    PatternClassifier,
    PatternEnsembleClassifier,
    RuleClassifier,
    ScorecardClassifier,
)
from fpc_core.messages.notes import find_note

MODELS = [
    PatternClassifier(),
    PatternClassifier.preset("paper"),
    PatternClassifier(classifier="c45"),
    PatternEnsembleClassifier(),
    ScorecardClassifier(),
    C45Classifier(),
    RuleClassifier(),
]
every_model = pytest.mark.parametrize("model", MODELS, ids=lambda model: repr(model)[:32])


def cross_table(n_people):
    """Each cell once for each class, its count, and its true chance of the class yes."""
    cells = pd.DataFrame(product("abc", "uv", [10, 20, 30, 40]), columns=["deck", "side", "age"])
    chance = 0.1 + 0.7 * ((cells["deck"] == "a") != (cells["side"] == "u")).to_numpy()
    counts = np.random.default_rng(0).poisson(np.append(chance, 1 - chance) * n_people / len(cells))
    return (
        pd.concat([cells, cells], ignore_index=True),
        np.repeat(["yes", "no"], 24),
        counts,
        np.tile(chance, 2),
    )


@every_model
@pytest.mark.parametrize("n_people", [100, 1500])
def test_whole_weights_give_what_repeated_rows_give_in_any_order(model, n_people):
    X, y, counts, _ = cross_table(n_people)
    rows = np.random.default_rng(1).permutation(np.repeat(X.index, counts))
    repeated = clone(model).fit(X.loc[rows], y[rows])
    assert clone(model).fit(X, y, counts).predict_proba(X) == pytest.approx(repeated.predict_proba(X))


@every_model
def test_a_million_people_are_learned_from_their_lines(model):
    X, y, counts, chance = cross_table(10**6)
    fitted = clone(model).fit(X.assign(Freq=counts), y)
    assert find_note(fitted.notes_, "counts") and fitted.class_counts_.sum() == counts.sum()
    assert fitted.predict_proba(X)[:, 1] == pytest.approx(chance, abs=0.03)


@every_model
def test_the_unit_of_fractional_weights_does_not_matter(model):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"x": rng.normal(size=300).round(2)})
    # The heavy rows say yes for a high x, and the more numerous light ones say the opposite.
    is_heavy = np.arange(300) % 3 == 0
    y, weights = (X["x"] > 0) == is_heavy, np.where(is_heavy, 10.5, 0.25)
    for unit in (1, 2**-20):
        assert clone(model).fit(X, y, weights * unit).score(X, X["x"] > 0) > 0.9


def test_another_librarys_classifier_gets_the_weights():
    X, y, counts, chance = cross_table(5000)
    model = PatternClassifier(classifier=LogisticRegression(max_iter=500)).fit(X, y, counts)
    assert model.predict_proba(X)[:, 1] == pytest.approx(chance, abs=0.08)


@pytest.mark.parametrize("weights", [[1, 2], [1, -1, 1], [0, 0, 0], [1, np.nan, 1], list("abc"), "shop"])
def test_bad_weights_are_refused_by_name(weights):
    with pytest.raises(FPCError, match="sample_weight"):
        PatternClassifier().fit(pd.DataFrame({"shop": list("aba")}), [0, 1, 0], weights)
