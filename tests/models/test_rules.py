from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency, norm

from fpc_core import ItemEncoder, RuleClassifier, Study, load_sample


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
    assert heads(fit(data, coverage=True, final_cut=False)[1]) == kept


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


def test_support_in_the_whole_table_counts_the_rows_that_a_rule_gets_right(data):
    y, every = data[1], fit(data)[1]
    kept = [rule for rule in every if (rule[2] & (y == rule[1])).mean() >= 0.1]
    assert heads(fit(data, per_class=False)[1]) == heads(kept) != heads(every)


def test_the_final_cut_is_the_shortest_list_with_the_fewest_errors(data):
    y, every = data[1], fit(data, coverage=True, final_cut=False)[1]

    def errors(rules):
        said = np.array([next((c for _, c, rows in rules if rows[at]), "") for at in range(len(y))])
        left = y[said == ""]
        return (said != y).sum() - max(Counter(left).values(), default=0)

    best = min(range(len(every) + 1), key=lambda size: errors(every[:size]))
    assert heads(fit(data, coverage=True, rule_cost=0)[1]) == heads(every[:best]) != heads(every)
    short = min(range(len(every) + 1), key=lambda size: errors(every[:size]) + size / 2)
    assert heads(fit(data, coverage=True, rule_cost=0.5)[1]) == heads(every[:short]) and short < best


@pytest.mark.parametrize("seed", range(1, 4))
def test_the_default_list_is_never_worse_than_the_commonest_class(seed):
    rng = np.random.default_rng(seed)
    X, y = pd.DataFrame(rng.choice(list("abcd"), (600, 9))), rng.random(600) < 0.06
    uncut, cut = (RuleClassifier(0.1, 0.1, max_length=2, final_cut=own).fit(X, y) for own in (False, True))
    assert cut.score(X, y) >= 1 - y.mean() > uncut.score(X, y)


def test_the_default_counts_only_the_rows_that_reach_it(data):
    for model, rules in (fit(data), fit(data, max_rules=5)):
        assert model.to_frame()["count"].iloc[-1] == (~np.any([rows for *_, rows in rules], axis=0)).sum()


def chi_squared(rows, is_own):
    return chi2_contingency(pd.crosstab(rows, is_own), correction=False)[0]


def test_cmar_prunes_and_votes_as_its_paper_says(data):
    X, y, _ = data
    every = fit(data, max_length=3)[1]
    general = [
        rule for at, rule in enumerate(every) if not any({*other[0]} < {*rule[0]} for other in every[:at])
    ]
    correlated = [
        (p, c, rows)
        for p, c, rows in general
        if chi_squared(rows, y == c) >= 3.841 and (y[rows] == c).mean() > (y == c).mean()
    ]
    covered, kept = np.zeros(len(y)), []
    for p, c, rows in correlated:
        if (rows & (covered < 4) & (y == c)).any():
            kept.append((p, c, rows))
            covered += rows
    asked = {"general_first": True, "chi_squared": True, "coverage": True, "final_cut": False}
    model, rules = fit(data, max_length=3, cover_times=4, voting="chi_squared", **asked)
    assert heads(rules) == heads(kept) and len(every) > len(general) > len(correlated) > len(kept)

    votes = np.zeros((2, len(y)))
    for _, c, rows in kept:
        purest = np.argsort(np.argsort(y != c, kind="stable")) < rows.sum()
        votes[list(model.classes_).index(c)] += (
            rows * chi_squared(rows, y == c) ** 2 / chi_squared(purest, y == c)
        )
    assert (model.predict(X) == model.classes_[votes.argmax(axis=0)])[votes.any(axis=0)].all()
    assert model.head_.votes(model.new_rows(X).rows) == pytest.approx(votes.T)


def test_cpar_finds_a_planted_rule_first_and_votes_by_the_best_five():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.choice(list("xyz"), (600, 6)), columns=list("abcdef"))
    y = ((X["a"] == "x") & (X["b"] == "y") | (rng.random(600) < 0.1)).to_numpy()
    model, items = RuleClassifier.preset("cpar").fit(X, y), ItemEncoder().fit_transform(X, y)
    rules = model.to_frame()[:-1]
    assert rules.loc[rules["class"], "pattern"].iloc[0] == "a = x and b = y"
    accuracies = [[[], []] for _ in y]
    for pattern, c in zip(rules["pattern"], rules["class"], strict=True):
        rows = items[pattern.split(" and ")].all(axis=1).to_numpy()
        for at in np.flatnonzero(rows):
            accuracies[at][int(c)].append(((y[rows] == c).sum() + 1) / (rows.sum() + 2))
    means = np.array([[np.mean(sorted(own)[-5:] or 0) for own in row] for row in accuracies])
    assert max(len(own) for row in accuracies for own in row) > 5
    assert (model.predict(X) == means.argmax(axis=1))[means.any(axis=1)].all()


@pytest.mark.parametrize("name", ["default", "cba", "cmar", "cpar"])
def test_a_study_decides_a_row_as_the_model_does(data, name):
    X, y, _ = data
    model = RuleClassifier.preset(name, max_length=2)
    found = Study(X, y, folds=2).rules(model)
    said = [found.decision(X.iloc[[at]])[0].rsplit("“")[-1].rstrip("”.") for at in range(30)]
    assert said == model.fit(X, y).predict(X[:30]).tolist()


def test_a_study_follows_the_models_roles():
    X, y = pd.DataFrame({"note": ["very good", "very bad", "good", "so bad"] * 10}), ["a", "b"] * 20
    found = Study(X, y, folds=2).rules(RuleClassifier(roles={"note": "text"}))
    assert found.rules["pattern"][0].startswith("note has") and found.steps["first"].iloc[-1] == 1
