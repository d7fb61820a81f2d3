"""Findings are real, whole, distinct and steady, and a count of the table bears out their figures."""

import pickle
import sqlite3
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from benchmarks.planted import clustered_noise, dated_noise, noise_table, planted_table
from fpc_core import FPCError, Study, load_sample
from fpc_core.findings.searching.search import Search
from fpc_core.messages.notes import find_note

PLANTED = planted_table(0)
STUDY = Study(PLANTED.X, pd.Series(PLANTED.y, name="left"))
# Admitted and rejected men, then women, in six departments at Berkeley, 1973 (R's UCBAdmissions).
BERKELEY = pd.MultiIndex.from_product(
    [list("ABCDEF"), ["Male", "Female"], ["Admitted", "Rejected"]], names=["Dept", "Gender", "Admit"]
).to_frame(index=False)
BERKELEY["Freq"] = [
    *(512, 313, 89, 19, 353, 207, 17, 8, 120, 205, 202, 391),
    *(138, 279, 131, 244, 53, 138, 94, 299, 22, 351, 24, 317),
]


def columns_of(finding):
    return frozenset(item.feature for item in finding.items)


def table_with(chance, n_rows=4000):
    rng = np.random.default_rng(1)
    X = pd.DataFrame({name: rng.choice(["u", "v"], n_rows) for name in "abc"})
    X["age"] = rng.uniform(18, 80, n_rows).round(2)
    return X, np.where(rng.random(n_rows) < chance(X), "yes", "no")


def test_planted_segments_come_back_with_exactly_their_columns():
    assert {columns_of(own) for own in STUDY.findings().confirmed} == set(PLANTED.segments)


def test_every_figure_is_what_its_where_clause_counts():
    found, is_hit = STUDY.findings(), PLANTED.y == "yes"
    database, covered = sqlite3.connect(":memory:"), np.zeros(4000, bool)
    PLANTED.X.assign(hit=is_hit).to_sql("t", database)
    for own, row in zip(found, found.to_frame().to_dict("records"), strict=True):
        covered |= own.rows
        size, rate = database.execute(f"SELECT COUNT(*), AVG(hit) FROM t {own.where()}").fetchone()
        assert (row["count"], row["rate"], row["base_rate"]) == pytest.approx((size, rate, is_hit.mean()))
        assert row["covered"] == pytest.approx(covered[is_hit].mean())
        assert f"{rate:.0%} have left = yes ({100 * row['low']:.0f} to {row['high']:.0%})" in own.sentence
        assert f"They are {size:,} rows" in own.sentence and row["base_rate"] < row["estimate"] <= row["rate"]
        assert STUDY.segment(own.pattern).claim == own.claim
        assert [item.feature for item in own.items] == [name for name in PLANTED.X if name in columns_of(own)]
    assert repr(pickle.loads(pickle.dumps(found))) == repr(found)


def test_seed_and_row_order_change_nothing():
    X, y = load_sample("sonar")
    rows = np.random.default_rng(0).permutation(len(y))
    found = Study(X, y).findings()
    assert Study(X.iloc[rows], y.iloc[rows], random_state=7).findings().text() == found.text()
    strongest = X.corrwith(y == y[0]).abs().idxmax()
    assert any(strongest in columns_of(own) for own in found.confirmed)


def test_noise_is_confirmed_only_if_the_search_is_not_paid_for(monkeypatch):
    studies = [Study(*noise_table(seed)) for seed in range(6)]
    assert sum(bool(own.findings(0).confirmed) for own in studies) <= 1
    monkeypatch.setattr(Search, "tries", lambda *_: 1)
    assert sum(bool(own.findings(0, max_findings=1).confirmed) for own in studies) >= 5


def test_a_candidate_that_may_be_luck_is_above_the_base_rate_and_its_estimate_is_not():
    found = Study(*noise_table(1)).findings(0)
    assert len(found) and not found.confirmed
    assert all(own.base_rate == own.estimate < own.rate for own in found)


def test_department_explains_the_gap_between_men_and_women_at_berkeley():
    X, y = BERKELEY.drop(columns="Admit"), BERKELEY["Admit"]
    study = Study(X, y)
    for steering in {}, {"require": "Gender"}, {"exclude": "Dept"}:
        [men] = [own for own in study.findings(**steering) if own.pattern == "Gender = Male"]
        assert (men.count, men.confirmed, men.explained_by) == (2691, False, "Dept")
        assert "“Dept” explains the gap" in men.sentence
    assert study.segment("Gender = Male").explained_by == "Dept"
    assert not study.findings(hold="dept").confirmed
    men = study.segment("Gender = Male", hold="Dept")
    assert men.p_value > 0.5 and "45% have" in men.claim and "45% of all with the same “Dept”" in men.claim


def test_hold_finds_a_gap_that_the_plain_rates_turn_round():
    X, _ = table_with(lambda X: 0)
    rng = np.random.default_rng(0)
    X["a"] = np.where(rng.random(4000) < np.where(X["b"] == "u", 0.15, 0.85), "u", "v")
    y = rng.random(4000) < 0.05 + 0.5 * (X["b"] == "u") + 0.15 * (X["a"] == "u")
    [found] = Study(X, y).findings(True, hold="b").confirmed
    assert found.pattern == "a = u" and found.held_rate < found.rate < found.base_rate
    assert found.held_rate == pytest.approx(y.groupby(X["b"]).transform("mean")[found.rows].mean())


@pytest.mark.parametrize("times", [1, 250])
def test_a_table_of_counts_gives_the_findings_of_its_rows(times):
    lines = BERKELEY.assign(Freq=BERKELEY["Freq"] * times)
    found = Study(lines.drop(columns="Admit"), lines["Admit"]).findings()
    assert found[0].base.rows == 4526 * times
    if times == 1:
        rows = lines.loc[lines.index.repeat(lines["Freq"])]
        expected = Study(rows[["Dept", "Gender"]], rows["Admit"]).findings()
        pd.testing.assert_frame_equal(found.to_frame(), expected.to_frame())


def test_shops_that_share_a_rate_are_one_finding():
    rng, shops = np.random.default_rng(0), [f"s{at:02}" for at in range(30)]
    X = pd.DataFrame({"shop": rng.choice(shops, 8000), "card": rng.choice(["yes", "no"], 8000)})
    y = rng.random(8000) < np.where(X["shop"].isin(shops[3::5]) & (X["card"] == "no"), 0.45, 0.08)
    [found] = Study(X, y).findings()
    assert found.pattern == "shop in {s03, s08, s13, s18, s23, s28} and card = no"


def test_cuts_of_one_column_are_one_finding_with_steps():
    X, y = table_with(lambda X: 1 / (1 + np.exp((72 - X["age"]) / 6)), 8000)
    [found] = Study(X, y).findings()
    steps = found.steps()
    assert len(steps) > 2 and steps["rate"].is_monotonic_increasing and found.pattern in set(steps["pattern"])
    assert steps["rate"].tolist() == [(y[X.eval(own)] == "yes").mean() for own in steps["pattern"]]


def test_the_user_s_cuts_are_the_only_ones():
    study = Study(*table_with(lambda X: np.where(X["age"] > 60, 0.6, 0.1)))
    assert [own.pattern for own in study.findings(cuts={"age": [33, 62.5]})] == ["age > 62.5"]
    with pytest.raises(FPCError, match="not a numeric column"):
        study.findings(cuts={"a": [1]})


def test_no_interaction_is_claimed_from_a_cell_without_the_class():
    X, y = table_with(
        lambda X: np.where(X["a"] == "u", np.where(X["b"] == "u", 0.9, 0.3), 0.3 * (X["b"] == "v"))
    )
    both = Study(X, y).segment("a = u and b = u", "yes")
    assert both.confirmed and not both.is_interaction and "predict" not in both.details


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
        if (len(one.items) == 1) != (len(other.items) == 1):
            continue  # The strongest columns are named, whichever longer finding holds their rows.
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


def test_a_least_group_size_past_the_table_is_named_as_the_cause():
    summary = Study(*table_with(lambda X: 0.3, 711)).findings(min_rows=5000).summary
    assert "least group size is 5,000, and the table has 711 rows" in summary


def test_too_few_groups_or_like_rows_are_named_as_the_cause():
    X, y = table_with(lambda X: np.where(X["a"] == "u", 0.6, 0.2), 300)
    assert "these rows have 2" in Study(X, y, groups=(X["a"] == "u").to_numpy()).findings().summary
    named = Study(X.assign(name=[f"P{at}" for at in X.index]), y)
    assert "too few rows are alike in “name”" in named.findings(hold="name").summary


def test_clusters_give_no_finding_until_they_are_ignored():
    X, y, groups = clustered_noise(1)
    for table in X.assign(customer_id=[f"P{own:05}" for own in groups]), None:
        table, labels = dated_noise(0) if table is None else (table, y)
        assert not Study(table, labels).findings().confirmed
        assert Study(table, labels, groups=False).findings(max_findings=1).confirmed


def test_every_row_of_a_few_groups_is_evidence_for_what_varies_within_them():
    X, y = table_with(lambda X: np.where(X["a"] == "u", 0.45, 0.2), 667)
    [found] = Study(X, y, groups=X.index % 23, order=X.index // 10).findings().confirmed
    assert (found.pattern, found.count) == ("a = u", (X["a"] == "u").sum())


def test_copies_and_groups_are_not_separate_evidence():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.choice(list("abc"), (60, 12))).add_prefix("c").loc[np.repeat(range(60), 20)]
    y = rng.choice(["yes", "no"], 60)[X.index]
    assert not Study(X, y).findings().confirmed
    visits = X.assign(time=rng.random(len(X)))
    assert not Study(visits, y, groups=X.index.to_numpy()).findings().confirmed
    assert not Study(visits, y).findings().confirmed
    assert Study(visits, y, groups=False).findings().confirmed


def test_rows_that_only_look_alike_are_separate_evidence():
    X, y = table_with(lambda X: np.where(X["a"] == "u", 0.6, 0.2), 600)
    X = X.assign(region=X["a"], country=X["a"]).drop(columns="age")
    assert [own.count for own in Study(X, y).findings().confirmed] == [(X["a"] == "u").sum()]


def test_later_rows_or_a_test_table_must_bear_a_finding_out():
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


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"focus": "maybe"}, "“maybe”"),
        ({"alpha": 5}, "alpha"),
        ({"max_findings": 0}, "max_findings"),
        ({"exclude": ["colour"]}, "“colour”"),
        ({"exclude": "s1a", "require": "s1a"}, "both"),
        ({"hold": "colour"}, "hold names “colour”"),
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
    X, y, groups = clustered_noise(1)
    assert not Study(X, y, groups=groups).importance().to_frame()["matters"].any()
    assert Study(*table_with(lambda X: 0.3, 600)).importance().summary.startswith("No column")
