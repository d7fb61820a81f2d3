"""Findings are real, whole, distinct, and measured on rows that had no part in choosing them."""

import pickle
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, fisher_exact

from benchmarks.planted import noise_table, planted_table
from fpc_core import FPCError, Study, load_sample
from fpc_core.findings.evidence import fisher_p, wilson
from fpc_core.findings.halves import Halves
from fpc_core.findings.procedure import find_findings
from fpc_core.messages.notes import find_note

PLANTED = planted_table(0)
STUDY = Study(PLANTED.X, pd.Series(PLANTED.y, name="left"))


def halves_of(study):
    return Halves.of(study.whole, *study._design.halves(0), study._design.target)


def columns_of(finding):
    return frozenset(item.feature for item in finding.items)


def table_with(chance, n_rows=4000):
    rng = np.random.default_rng(1)
    X = pd.DataFrame({name: rng.choice(["u", "v"], n_rows) for name in "abc"})
    X["age"] = rng.uniform(18, 80, n_rows).round(2)
    return X, np.where(rng.random(n_rows) < chance(X), "yes", "no")


def test_the_test_and_the_interval_are_scipy_s():
    for hits, misses, other_hits, other_misses in np.random.default_rng(0).integers(0, 40, (30, 4)).tolist():
        rows, cells = hits + misses + 1, [[hits, misses + 1], [other_hits, other_misses]]
        whole = (hits + other_hits, rows + other_hits + other_misses)
        assert fisher_p((hits, rows), whole) == pytest.approx(
            fisher_exact(cells, alternative="greater").pvalue
        )
        assert wilson(hits, rows) == pytest.approx(
            binomtest(hits, rows).proportion_ci(method="wilson"), abs=1e-6
        )


def test_planted_segments_come_back_with_exactly_their_columns():
    assert {columns_of(own) for own in STUDY.findings().confirmed} == set(PLANTED.segments)


def test_rates_are_of_the_confirming_rows_and_sizes_of_all():
    found, is_hit = STUDY.findings(), PLANTED.y == "yes"
    is_confirming = np.isin(np.arange(4000), halves_of(STUDY).confirming.positions)
    assert not is_confirming[halves_of(STUDY).searching.positions].any()
    covered = np.zeros(4000, bool)
    for own, row in zip(found, found.to_frame().to_dict("records"), strict=True):
        covered |= own.rows
        assert row["rate"] == is_hit[own.rows & is_confirming].mean()
        assert row["base_rate"] == is_hit[is_confirming].mean()
        assert (row["count"], row["covered"]) == (own.rows.sum(), covered[is_hit].mean())
        assert (
            f"{row['rate']:.0%} have left = yes ({100 * row['low']:.0f} to {row['high']:.0%})" in own.sentence
        )
        assert (STUDY.segment(own.pattern).rows == own.rows).all()
        assert [item.feature for item in own.items] == [name for name in PLANTED.X if name in columns_of(own)]
    assert repr(pickle.loads(pickle.dumps(found))) == repr(found)


def test_the_confirming_labels_play_no_part_in_the_search():
    halves = halves_of(STUDY)
    shuffled = halves.confirming.relabelled(np.random.default_rng(0).permutation(halves.confirming.labels))
    found = find_findings(replace(halves, confirming=shuffled))
    assert {own.pattern for own in found} == {own.pattern for own in STUDY.findings()}
    assert not found.confirmed


def test_noise_is_not_confirmed_as_it_would_be_on_the_searched_rows():
    halves = [halves_of(Study(*noise_table(seed))) for seed in range(8)]
    assert sum(bool(find_findings(own, 0).confirmed) for own in halves) <= 1
    assert (
        sum(bool(find_findings(replace(own, confirming=own.searching), 0).confirmed) for own in halves) >= 6
    )


def test_winning_lines_come_first_in_tic_tac_toe():
    X, y = load_sample("tic-tac-toe")
    for focus in set(y):
        first = Study(X, y).findings(focus).confirmed[:3]
        assert [(len(own.items), own.rate) for own in first] == [(3, 1)] * 3


def test_two_bounds_are_round_and_read_as_a_range():
    study = Study(*table_with(lambda X: np.where(X["age"].between(30, 45), 0.7, 0.1)))
    [found] = study.findings().confirmed
    assert (found.pattern, found.is_interaction) == ("30 < age ≤ 45", False)


def test_an_interaction_is_marked_and_effects_that_add_up_are_not():
    joint = Study(*table_with(lambda X: np.where((X["a"] == "u") & (X["b"] == "u"), 0.6, 0.1)))
    assert [(own.pattern, own.is_interaction) for own in joint.findings()] == [("a = u and b = u", True)]
    assert joint.findings()[0].expected_rate == pytest.approx(0.1, abs=0.05)
    X, y = table_with(lambda X: 1 / (1 + np.exp(3 - 1.5 * (X["a"] == "u") - 1.5 * (X["b"] == "u"))))
    apart = Study(X, y).segment("a = u and b = u")
    assert apart.confirmed and not apart.is_interaction
    assert apart.parts()["rate"].tolist()[1:] == [(y[X[name] == "u"] == "yes").mean() for name in "ba"]


def test_a_narrower_finding_sits_under_the_broader():
    study = Study(*table_with(lambda X: np.where(X["a"] == "u", np.where(X["age"] > 70, 0.95, 0.45), 0.05)))
    broad, narrow = study.findings().confirmed
    assert (broad.pattern, narrow.pattern, narrow.narrows) == ("a = u", "a = u and age > 70", broad)


@pytest.mark.parametrize("name", ["austral", "titanic"])
def test_findings_differ_and_each_item_raises_the_rate(name):
    found = Study(*load_sample(name)).findings().confirmed
    assert len(found) > 1
    for one, other in combinations(found, 2):
        both = (one.rows & other.rows).sum()
        assert both <= (one.rows | other.rows).sum() / 2 or both == min(one.count, other.count)
    assert all((own.parts()["rate"][1:] < own.rate).all() for own in found)


def test_each_of_several_classes_has_its_turn():
    study = Study(*load_sample("iris"))
    assert study.findings().to_frame().query("confirmed")["class"].nunique() == 3
    assert len(study.findings(max_findings=2)) == 2
    focus = study.whole.classes[1]
    assert {own.label for own in study.findings(focus.upper())} == {focus}


def test_the_search_can_be_steered_and_says_what_that_costs():
    assert not find_note(STUDY.findings().notes, "reused")
    without = STUDY.findings(exclude="S1A")
    assert "like s1a" in (used := frozenset().union(*map(columns_of, without))) and "s1a" not in used
    assert find_note(without.notes, "reused")
    required = STUDY.findings(require="s2a")
    assert required.confirmed and all("s2a" in columns_of(own) for own in required)
    large = STUDY.findings(min_rows=800)
    assert large.confirmed and min(own.count for own in large) >= 800 > STUDY.findings()[0].count
    assert not len(STUDY.findings(exclude=list(PLANTED.X)))
    titanic = Study(*load_sample("titanic"))
    assert len(titanic.findings(alpha=1e-12).confirmed) < len(titanic.findings().confirmed)


@pytest.mark.parametrize(("n_rows", "code"), [(60, "too_small"), (4000, "none_confirmed")])
def test_with_nothing_confirmed_it_says_whether_the_table_could_tell(n_rows, code):
    found = Study(*table_with(lambda X: 0.3, n_rows)).findings()
    assert (found.summary.code, found.confirmed) == (code, [])
    assert "1. Unconfirmed" in repr(found) and repr(found).count("not what causes") == 1


def test_copies_and_groups_are_not_separate_evidence():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.choice(list("abc"), (60, 12))).add_prefix("c").loc[np.repeat(range(60), 20)]
    y = rng.choice(["yes", "no"], 60)[X.index]
    assert not Study(X, y).findings().confirmed
    visits = X.assign(time=rng.random(len(X)))
    assert not Study(visits, y, groups=X.index.to_numpy()).findings().confirmed
    assert Study(visits, y).findings().confirmed


def test_rows_that_only_look_alike_are_separate_evidence():
    X, y = table_with(lambda X: np.where(X["a"] == "u", 0.6, 0.2), 600)
    X = X.assign(region=X["a"], country=X["a"]).drop(columns="age")
    assert [own.count for own in Study(X, y).findings().confirmed] == [(X["a"] == "u").sum()]


def test_later_rows_or_a_test_table_confirm():
    X, y = table_with(lambda X: np.where((X["a"] == "u") & (X.index < 2000), 0.7, 0.1))
    assert Study(X, y).findings().confirmed
    for study in Study(X, y, order=X.index), Study(X[:2000], y[:2000], test=(X[2000:], y[2000:])):
        assert [(own.pattern, own.confirmed) for own in study.findings()] == [("a = u", False)]


def test_words_make_findings_and_segments():
    X, y = table_with(lambda X: np.where(X["a"] == "u", 0.7, 0.1), 600)
    X = pd.DataFrame({"note": X["a"].map({"u": "want a refund", "v": "want a"}), "age": X["age"]})
    study = Study(X, y, roles={"note": "text"})
    assert "refund" in study.findings()[0].pattern
    own = study.segment('note lacks refund and age >= 50.5 and note has "want"')
    assert own.pattern == 'note has "want" and note lacks "refund" and age ≥ 50.5'
    assert (own.rows == (X["note"] == "want a") & (X["age"] >= 50.5)).all()
    with pytest.raises(FPCError, match="“note” is a text column"):
        own.where()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"focus": "maybe"}, "“maybe”"),
        ({"alpha": 5}, "alpha"),
        ({"max_findings": 0}, "max_findings"),
        ({"exclude": ["colour"]}, "“colour”"),
        ({"exclude": "s1a", "require": "s1a"}, "both"),
    ],
)
def test_a_bad_argument_is_refused_by_name(arguments, words):
    with pytest.raises(FPCError, match=words):
        STUDY.findings(**arguments)


def test_columns_are_ranked_with_their_stand_ins():
    X, y = table_with(lambda X: 0.1 + 0.5 * (X["age"] > 50) + 0.3 * ((X["a"] == "u") ^ (X["b"] == "u")))
    ranking = Study(X.assign(born=2020 - X["age"].round()), y).importance()
    table = ranking.to_frame().set_index("column")
    assert table["matters"].to_dict() == {"age": True, "born": True, "a": True, "b": True, "c": False}
    assert [set(names) for names in ranking.stand_in_sets()] == [{"age", "born"}]
    assert table.loc["age", "lost"] < 0.02 < 0.2 < table.loc["age", ["alone", "lost_together"]].min()
    assert table.loc["a", "alone"] < 0.01 < 0.05 < table.loc["a", "lost"]


def test_no_column_of_noise_matters():
    assert Study(*table_with(lambda X: 0.3, 600)).importance().summary.startswith("No column")
