import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from fpc_core import (
    C45Classifier,
    FPCError,
    ItemEncoder,
    PatternClassifier,
    PatternFeatures,
    RuleClassifier,
    load_sample,
)
from fpc_core.learners.split import Split
from fpc_core.messages.notes import find_note
from fpc_core.models.model_file import model_json

COLOURS = pd.DataFrame({"colour": ["red", "blue"] * 10, "shop": np.repeat(list("abcde"), 4)})
LIKED = ["yes", "no"] * 10


@pytest.mark.parametrize("kind", [PatternClassifier, RuleClassifier])
def test_a_failed_refit_leaves_the_model_as_it_was(kind):
    model = kind().fit(COLOURS, LIKED)
    before = model_json(model)
    with pytest.raises(FPCError, match="cuts"):
        model.set_params(cuts={"nowhere": [1]}).fit(pd.DataFrame({"size": range(20)}), ["p", "q"] * 10)
    assert model_json(model.set_params(cuts=None)) == before


@pytest.mark.parametrize("dtype", [float, object, "str", "category", "datetime64[us]"])
def test_an_empty_column_has_no_item(dtype):
    X = COLOURS[["colour"]].assign(empty=pd.Series([None] * 20, dtype=dtype))
    assert list(ItemEncoder().fit_transform(X, LIKED)) == ["colour = blue", "colour = red"]


def test_a_list_with_only_its_default_rule_says_so():
    assert find_note(RuleClassifier(min_confidence=0.9).fit(COLOURS[["shop"]], LIKED).notes_, "only_default")
    assert not find_note(RuleClassifier(min_confidence=0.9).fit(COLOURS, LIKED).notes_, "only_default")


def test_a_pipeline_keeps_the_names_of_the_columns():
    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import make_pipeline

    X, y = load_sample("iris")
    pipeline = make_pipeline(SimpleImputer(), PatternFeatures()).fit(X, y)
    expected = pd.Series(pipeline[-1].get_feature_names_out())
    for at, name in enumerate(X):
        expected = expected.str.replace(f"x{at}", name)
    assert pipeline.get_feature_names_out().tolist() == expected.tolist()
    assert expected[0].startswith("sepal_length ≤")


def test_roles_overrule_the_dtype():
    X = pd.DataFrame({"zip": np.tile(np.arange(10) * 11, 4), "size": ["1,5", "7,5"] * 20, "shop": "a"})
    roles = {"ZIP": "category", "size": "numeric", "shop": "ignored"}
    names = list(ItemEncoder(roles=roles).fit_transform(X, LIKED * 2))
    assert names == [*sorted(f"zip = {11 * at}" for at in range(10)), "size ≤ 4", "size > 4"]
    with pytest.raises(FPCError, match="no column named “nowhere”"):
        C45Classifier(roles={"nowhere": "ignored"}).fit(X, LIKED * 2)


@pytest.mark.parametrize("kind", [PatternClassifier, RuleClassifier, C45Classifier])
def test_groups_keep_near_copies_from_making_a_model_sure(kind):
    """The labels are random, so any confidence comes from meeting a customer on both sides of a fold."""
    rng = np.random.default_rng(0)
    customers = pd.DataFrame(rng.choice(list("abc"), (260, 8))).add_prefix("n").assign(customer=range(260))
    rows = customers.iloc[np.repeat(range(60), 6)]
    y, new = np.repeat(rng.choice(["p", "q"], 60), 6), customers[60:].drop(columns="customer")

    def sureness(model):
        return model.predict_proba(new).max(axis=1).mean()

    assert sureness(kind().fit(rows, y, groups="customer")) < 0.7
    assert sureness(kind().fit(rows, y)) < 0.7
    assert sureness(kind().fit(rows.drop(columns="customer"), y, groups=False)) > 0.75


def test_order_governs_the_inner_folds(monkeypatch):
    seen, folds = [], Split.folds
    monkeypatch.setattr(
        Split, "folds", lambda *given: seen.append((given[0].order, found := folds(*given))) or found
    )
    C45Classifier().fit(COLOURS.assign(day=range(20, 0, -1)), LIKED, order="day")
    assert seen and all(days[train].max() < days[test].min() for days, pairs in seen for train, test in pairs)


def test_items_are_learned_without_scikit_learn():
    code = """
import sys, numpy, pandas
from fpc_core.items.recipe import Recipe
from fpc_core.items.vocabulary import learn_vocabulary
frame = pandas.DataFrame({"x": [1.5, 2.5, 3.5, 4.5], "y": list("aabb")})
print(len(learn_vocabulary(frame, None, Recipe("frequency", 2)).items), "sklearn" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["4", "False"]
