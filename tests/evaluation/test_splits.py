"""Groups, order and a test table govern every split. Each test has shuffled folds as its leaky control."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold

from fpc_core import FPCError, PatternClassifier, Settings, Study, load_sample
from fpc_core.data.source import Source
from fpc_core.learners.split import Split, stratified_folds
from fpc_core.messages.notes import find_note
from fpc_core.runtime.cache import Cache
from fpc_core.study.opening import OpenWorkspace
from fpc_core.study.workspace import Workspace
from tests.evaluation.judging_tables import churn, customers, flipping_rule


def accuracy(study):
    return study.evaluate(metric="accuracy").verdict.patterns


def test_near_copies_of_a_customer_score_at_chance_with_groups():
    X, y = customers()
    grouped = Study(X, y, groups="customer", folds=5)
    assert accuracy(Study(X.drop(columns="customer"), y, folds=5, groups=False)) > 0.9
    assert accuracy(Study(X.drop(columns="customer"), y, folds=5)) < 0.6
    assert accuracy(grouped) == pytest.approx(0.5, abs=0.12)
    assert not grouped.evaluate().verdict.beats_majority
    assert accuracy(
        Study(X.drop(columns="customer"), y, groups=X["customer"].to_numpy(), folds=5)
    ) == accuracy(grouped)
    assert not any("customer" in item for item in grouped.explore().items)


def test_a_rule_that_flips_scores_worse_in_order():
    X, y = flipping_rule()
    in_order = Study(X, y, order="day", folds=5)
    assert accuracy(Study(X, y, folds=5, order=False)) > 0.95 > 0.85 > accuracy(in_order)
    assert all(fold.train.frame["day"].max() < fold.test_frame["day"].min() for fold in in_order.folds.parts)


@pytest.mark.parametrize("argument", ["groups", "order"])
def test_every_inner_split_and_sample_obeys(monkeypatch, argument):
    """Watches each split that C, probabilities, nested tuning, other models and findings ask for."""
    X, y = customers()
    values, asked, folds = pd.factorize(X.pop("customer"))[0], [], Split.folds

    def watched(split, *arguments):
        asked.append(split.arguments().keys())
        return folds(split, *arguments)

    monkeypatch.setattr(Split, "folds", watched)
    study = Study(X.iloc[:, :3], y, folds=2, max_rows=560, **{argument: values})
    study.compare(methods=["Pat_FS/svm", "Item_RBF/svm", "scorecard", "ensemble", "rules", "tree"])
    study.tune(supports=[0.2], deltas=[1])
    study.findings()
    assert len(asked) > 10 and all(names == {argument} for names in asked)
    if argument == "groups":
        assert set(np.unique(values[study.folds.whole.positions], return_counts=True)[1]) == {8}


@pytest.mark.parametrize("seed", range(20))
def test_no_fold_parts_a_group_or_learns_from_the_future(seed):
    rng = np.random.default_rng(seed)
    labels, groups, order = (rng.integers(size, size=80) for size in (3, rng.integers(2, 60), 30))
    by_group = Split(groups).folds(labels, 5, seed)
    assert sorted(np.concatenate([test for _, test in by_group])) == list(range(80))
    assert all(not set(groups[train]) & set(groups[test]) for train, test in by_group)
    for train, test in Split(groups, order).folds(labels, 5):
        assert order[train].max() < order[test].min() and not set(groups[train]) & set(groups[test])
    theirs = StratifiedKFold(4, shuffle=True, random_state=seed).split(labels, labels)
    assert [test.tolist() for _, test in stratified_folds(labels, 4, seed)] == [t.tolist() for _, t in theirs]


def test_a_test_table_scores_the_model_of_all_training_rows():
    (X, y), (X_new, y_new) = churn(300), churn(200, 1)
    model, result = PatternClassifier().fit(X, y), Study(X, y, test=(X_new.iloc[:, ::-1], y_new)).evaluate()
    found = result.to_frame().iloc[0]
    assert found["accuracy"] == model.score(X_new, y_new)
    assert found["auc"] == pytest.approx(roc_auc_score(y_new == "left", model.predict_proba(X_new)[:, 0]))
    assert "slices of the test table" in str(result.verdict) and not result.verdict.cautions


def test_a_test_file_is_read_as_the_training_rows_and_checked_against_them(tmp_path):
    X, y = churn(300)
    rows = X.round(2).assign(customer=np.arange(300) // 3 + 1000, churn=y)
    for name, part in {"old": rows[:200], "new": rows[150:]}.items():
        part.to_csv(tmp_path / name, sep=";", decimal=",", index=False)
    files = [Source(name, (tmp_path / name).read_bytes()) for name in ("old", "new")]
    choices = {"target": "churn", "roles": '{"customer": "ignored"}', "groups": "customer"}
    result = OpenWorkspace(Workspace(choices=choices), *files).study.evaluate()
    expected = Study(rows[:200].drop(columns="churn"), y[:200], groups="customer", test=(rows[150:], y[150:]))
    assert result.verdict == expected.evaluate().verdict
    assert "group of 51 test rows" in find_note(result.notes, "shared_groups")
    assert "50 of the 150" in find_note(result.notes, "copies")


def test_the_split_is_part_of_the_cache_key():
    (X, y), cache = flipping_rule(), Cache()
    splits = [{}, {"order": "day"}, {"groups": X["day"] // 100}, {"test": (X, 1 - y)}, {"test": (X, y)}]
    shared = [Study(X, y, folds=3, **split).sharing(cache, "same rows") for split in splits]
    assert len({study.key for study in shared}) == len(splits)
    for study, split in zip(shared, splits, strict=True):
        assert accuracy(study) == accuracy(Study(X, y, folds=3, **split))


def test_no_seed_draws_one():
    studies = [Study(*load_sample("iris"), random_state=None) for _ in range(2)]
    assert studies[0].folds.parts[0].test.tolist() != studies[1].folds.parts[0].test.tolist()
    assert studies[0].evaluate(Settings(C=1)).verdict.patterns > 0.9


@pytest.mark.parametrize(
    ("split", "message"),
    [
        ({"groups": "client"}, "no column named “client”"),
        ({"groups": [1, 2]}, "400 rows but 2 values"),
        ({"groups": np.zeros(400)}, "one group"),
        ({"order": "a"}, "numbers or dates"),
        ({"order": np.r_[np.nan, np.arange(399)]}, "no value in 1 row"),
        ({"order": np.zeros(400)}, "No row has earlier rows"),
        ({"test": pd.DataFrame({"a": ["no"]})}, "a table and its labels"),
        ({"test": (pd.DataFrame({"a": ["no"]}), [0])}, "In the test table.*'day'"),
        ({"test": (flipping_rule()[0][:1], [7])}, "classes that the training rows lack"),
    ],
)
def test_a_bad_split_is_refused_by_name(split, message):
    with pytest.raises(FPCError, match=message):
        Study(*flipping_rule(), **split).evaluate()


def versions(classes, rows=range(45)):
    lines = [f"{'pqr'[row % 3]},{row % 7},{classes[row % 3]}" for row in rows]
    return "\n".join(["kind,size,release", *lines]).encode()


@pytest.mark.parametrize(
    ("trained", "tested", "rows"),
    [
        (["1.1", "1.10", "1.2"], ["1.1", "1.10", "1.2"], range(45)),
        ("abc", "ABC", range(45)),
        ("abc", "abc", range(0, 45, 3)),
    ],
)
def test_a_test_tables_classes_are_read_as_scoring_reads_them(trained, tested, rows):
    files = Source("old.csv", versions(trained)), Source("new.csv", versions(tested, rows))
    result = OpenWorkspace(Workspace(choices={"target": "release"}), *files).study.evaluate()
    assert result.verdict.patterns == 1 and result.confusion().sum(axis=None) == len(rows)
