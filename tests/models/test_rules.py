from collections import Counter

import numpy as np
import pytest
from scipy.stats import norm

from fpc_core import ItemEncoder, RuleClassifier, load_sample


@pytest.fixture(scope="module")
def data():
    X, y = load_sample("vote")
    X = X.iloc[:, :6]
    return X, y.to_numpy(), ItemEncoder().fit_transform(X, y)


def fit(data, **options):
    """The model, and each rule as (items, class, matched rows)."""
    X, y, items = data
    model = RuleClassifier(0.1, 0.6, **{"pessimistic": False, "coverage": False} | options).fit(X, y)
    rules = model.to_frame()[:-1]
    parts = rules["pattern"].str.split(" and ")
    return model, [
        (p, c, items[p].all(axis=1).to_numpy()) for p, c in zip(parts, rules["class"], strict=True)
    ]


def heads(rules):
    return [rule[:2] for rule in rules]


def test_rules_reach_both_thresholds_and_are_sorted(data):
    y, rules = data[1], fit(data)[1]
    keys = [((y[rows] == c).mean(), (y[rows] == c).sum(), -len(pattern)) for pattern, c, rows in rules]
    assert len(keys) > 100 and keys == sorted(keys, reverse=True)
    assert keys[-1][0] >= 0.6
    assert all(rows[y == c].mean() >= 0.1 for _, c, rows in rules)


def test_coverage_pruning_equals_a_plain_walk(data):
    remaining, kept = np.ones(len(data[1]), bool), []
    for pattern, c, rows in fit(data)[1]:
        if (rows & remaining & (data[1] == c)).any():
            kept.append((pattern, c))
            remaining &= ~rows
    assert heads(fit(data, coverage=True)[1]) == kept


def test_pessimistic_pruning_equals_the_formula(data):
    _, y, items = data

    def error(pattern, c):
        wrong = y[items[pattern].to_numpy().all(axis=1)] != c
        n, z = len(wrong), norm.ppf(0.75)
        if not wrong.any():
            return 1 - 0.25 ** (1 / n)
        f = (wrong.sum() + 0.5) / n
        return (f + z * z / (2 * n) + z * np.sqrt(f / n - f * f / n + z * z / (4 * n * n))) / (1 + z * z / n)

    every = heads(fit(data)[1])
    kept = [(p, c) for p, c in every if all(error([i for i in p if i != out], c) >= error(p, c) for out in p)]
    assert heads(fit(data, pessimistic=True)[1]) == kept != every


def test_first_rule_and_default_class_under_a_cap(data):
    model, rules = fit(data, max_rules=5)
    assert heads(rules) == heads(fit(data)[1][:5])
    unmatched = ~np.any([rows for *_, rows in rules], axis=0)
    default = Counter(data[1][unmatched]).most_common(1)[0][0]
    expected = [next((c for _, c, rows in rules if rows[at]), default) for at in range(len(unmatched))]
    assert unmatched.any() and model.predict(data[0]).tolist() == expected


def test_majority_vote(data):
    model, rules = fit(data, voting="majority")
    votes = np.array([sum(rows.astype(int) for _, c, rows in rules if c == name) for name in model.classes_])
    clear = votes[0] != votes[1]
    assert (model.predict(data[0]) == model.classes_[votes.argmax(axis=0)])[clear].all()
    assert (model.predict(data[0]) != fit(data)[0].predict(data[0])).any()
