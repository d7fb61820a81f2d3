"""With no argument, the split fits the table, and an ordinary table is left alone."""

import hashlib

import numpy as np
import pandas as pd
import pytest

from fpc_core import Study, load_sample, prepare, read_table
from fpc_core.data.source import Source
from fpc_core.messages.notes import find_note
from fpc_core.study.opening import OpenWorkspace
from fpc_core.study.workspace import Workspace
from tests.evaluation.judging_tables import churn, dated, drifting, noise, visits

NUMBERS = np.arange(150)
IDS = {
    "customer_id": [f"P{n:05}" for n in NUMBERS],
    "Patient No.": NUMBERS * 37,
    "KundenNr": NUMBERS + 0.0,
    "ref": [f"AB-{n:04}-X" for n in NUMBERS],
    "token": [hashlib.sha1(bytes([n])).hexdigest() for n in NUMBERS],
    "contact": [f"person{n}@example.org" for n in NUMBERS],
    "who": [f"{'ABCDEFGHIJKLMNO'[n % 15]}nna {'PQRSTUVWXY'[n // 15]}ee" for n in NUMBERS],
    "v1": NUMBERS + 1,
    "v2": 4_100_000 + NUMBERS * 1237,
}


def codes_of(study):
    return [note.code for note in study.split_notes]


def are_same_groups(first, second):
    return np.array_equal(pd.factorize(first)[0], pd.factorize(second)[0])


@pytest.mark.parametrize("name", IDS)
def test_an_id_is_found_by_its_name_its_shape_or_its_like_rows(name):
    X, y, who = visits(IDS[name], name)
    file = read_table(X.assign(y=y).to_csv(index=False).encode())
    for study in (Study(X, y), Study((data := prepare(file, "y")).X, data.y)):
        assert study.split_columns.groups == name and are_same_groups(study.whole.split.groups, who)


def test_repeated_customers_score_at_chance_unless_that_is_undone():
    X, y, _ = visits(IDS["customer_id"])
    result, shuffled = (Study(X, y, folds=3, groups=groups).evaluate() for groups in (None, False))
    assert result.verdict.patterns < 0.62 < 0.8 < shuffled.verdict.patterns
    assert "“customer_id”" in find_note(result.notes, "groups") and not find_note(shuffled.notes, "groups")


def test_a_few_subjects_with_many_rows_each_are_groups():
    X, y, who = visits([f"S{n}" for n in range(8)], "subject", 100)
    assert are_same_groups(Study(X, y).whole.split.groups, who)


@pytest.mark.parametrize("groups", [None, "customer_id"])
def test_group_labels_are_read_like_any_other_cell(groups):
    X, y, who = visits(IDS["customer_id"])
    X = X[["x0", "customer_id"]]  # Too few columns for near-copies, which would join rows with no ID.
    X.loc[::2, "customer_id"] = " " + X["customer_id"].str.lower()
    X.loc[:9, "customer_id"], who[:10] = "N/A", -1 - np.arange(10)
    assert are_same_groups(Study(X, y, groups=groups).whole.split.groups, who)


def test_an_id_in_the_index_is_found():
    X, y, who = visits(IDS["customer_id"])
    study = Study(X.set_index(["customer_id", X.index]), pd.Series(y))
    assert are_same_groups(study.whole.split.groups, who) and len(study.folds) == 10


def test_a_code_with_many_like_rows_that_lean_to_one_class_is_an_id():
    X, y, who = visits(IDS["ref"][:50], "ref", 40)
    y = y ^ (np.random.default_rng(0).random(len(y)) < 0.15)
    assert are_same_groups(Study(X, y).whole.split.groups, who)


def test_a_placeholder_id_is_nobody():
    X, y, who = visits(NUMBERS + 1)
    X.loc[:299, "customer_id"], who[:300] = 0, -1 - np.arange(300)
    assert are_same_groups(Study(X[["x0", "customer_id"]], y).whole.split.groups, who)


def test_ids_that_nest_are_joined_and_ids_that_cross_are_not():
    X, y, who = visits(NUMBERS)
    assert are_same_groups(Study(X.assign(household=who // 3), y).whole.split.groups, who // 3)
    assert are_same_groups(Study(X.assign(employee_id=np.arange(750) % 40), y).whole.split.groups, who)


def test_an_order_still_has_a_past_when_every_customer_lasts():
    X, y, who = visits(NUMBERS[:20], n_visits=50)
    folds = Study(X, y, order=np.arange(1000)).folds
    assert len(folds) == 10
    for fold in folds.parts:
        assert fold.train.rows.max() < fold.test.min() and not set(who[fold.train.rows]) & set(who[fold.test])
        assert len(fold.train.rows) > 0.4 * fold.test.min()


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("store_id", np.arange(30) + 100),
        ("v1", [f"S{n:03}" for n in range(30)]),
        ("postcode", [a + b for a in "ABCDEFGHIJK" for b in "LMNOPQRSTUV"]),
        ("subject", [f"Course {letter}" for letter in "ABCDEFGHIJKL"]),
        ("product_id", np.arange(600)),
        ("age", np.arange(18, 90)),
        ("Household", np.arange(1, 13)),
    ],
)
def test_a_code_that_is_a_real_feature_stays_one(name, values):
    X, rng = churn(8000)[0], np.random.default_rng(1)
    which = rng.integers(len(values), size=8000)
    y = rng.random(8000) < rng.random(len(values))[which]
    assert not Study(X.assign(**{name: np.asarray(values)[which]}), y).split_notes


@pytest.mark.parametrize("name", ["titanic", "vote", "monks-1", "breast", "zoo", "iris", "auto", "letter"])
def test_rows_that_are_equal_by_nature_are_shuffled(name):
    assert Study(*load_sample(name)).whole.split.is_shuffled


def test_copies_stay_together():
    X, y = noise(60, 0, n_columns=12)
    X, y = pd.concat([X] * 3, ignore_index=True), np.tile(y, 3)
    together, crossing = (Study(X, y, groups=groups, folds=5).evaluate() for groups in (None, False))
    assert together.verdict.patterns < 0.65 < 0.85 < crossing.verdict.patterns
    assert "120 rows" in find_note(together.notes, "copies") and not together.verdict.cautions
    assert codes_of(Study(X.assign(id=np.arange(180)), y, roles={"id": "ignored"})) == ["copies"]


@pytest.mark.parametrize("kind", ["no ID", "some IDs", "two more columns", "categories"])
def test_near_copies_stay_together(kind):
    rng = np.random.default_rng(0)
    who = rng.permutation(np.arange(600) % 150)
    X, y = pd.DataFrame(rng.normal(size=(150, 10))[who]).add_prefix("x"), rng.integers(2, size=150)[who]
    batch = pd.Series(who).groupby(who).cumcount().map(dict(enumerate("wxyz")))
    X = {
        "no ID": X + rng.normal(0, 0.05, X.shape),
        "some IDs": (X + rng.normal(0, 0.05, X.shape)).assign(customer=pd.Series(who).mask(batch == "w")),
        "two more columns": X.assign(
            batch=batch, exported=pd.to_datetime(rng.integers(10**9, size=600), unit="s")
        ),
        "categories": pd.DataFrame(rng.choice(list("abcd"), (150, 16))[who]).assign(batch=batch),
    }[kind]
    study = Study(X, y)
    groups = pd.Series(study.whole.split.groups)
    assert codes_of(study)[-1] == "copies" and groups.groupby(who).nunique().max() == 1
    assert groups.nunique() > 140
    assert "copies" not in codes_of(Study(X, rng.permutation(y))) + codes_of(Study(X, y, groups=False))


@pytest.mark.parametrize("n_causes", [1, 2, 3])
def test_rows_that_lie_close_for_few_causes_are_no_near_copies(n_causes):
    for rng in map(np.random.default_rng, range(10)):
        causes = rng.normal(size=(300, n_causes))
        X = pd.DataFrame(causes @ rng.normal(size=(n_causes, 8)) + rng.normal(0, 0.01, (300, 8)))
        assert Study(X, causes[:, 0] > 0).whole.split.is_shuffled


@pytest.mark.parametrize(("n_subjects", "n_rows", "noise"), [(12, 10, 0.02), (30, 40, 0.02), (150, 5, 0.12)])
def test_few_large_or_loose_sets_of_near_copies_are_found(n_subjects, n_rows, noise):
    rng, who = np.random.default_rng(0), np.arange(n_subjects * n_rows) % n_subjects
    X = rng.normal(size=(n_subjects, 8))[who] + rng.normal(0, noise, (len(who), 8))
    groups = pd.Series(Study(X, who % 2).whole.split.groups)
    assert groups.nunique() > 0.9 * n_subjects and groups.groupby(who).nunique().mean() < 1.02


def test_tight_classes_are_no_near_copies():
    rng, person = np.random.default_rng(0), np.arange(400) % 40
    photos = rng.normal(size=(40, 10))[person] + rng.normal(0, 0.05, (400, 10))
    assert Study(photos, person).whole.split.is_shuffled


def test_the_copies_of_an_oversampled_class_stay_together():
    X, y = churn(400)
    rows = np.r_[np.arange(400), np.flatnonzero(y == "left")]
    assert are_same_groups(Study(X.iloc[rows], y.iloc[rows]).whole.split.groups, rows)


def test_equal_rows_that_disagree_on_the_class_stay_together_only_if_asked():
    X, y = noise(20, 0)[0].iloc[np.arange(400) % 20], noise(400, 1)[1]
    assert Study(X, y).whole.split.is_shuffled
    assert are_same_groups(Study(X, y, copies_together=True).whole.split.groups, np.arange(400) % 20)


@pytest.mark.parametrize("argument", ["groups", "order", "counts"])
def test_a_series_is_paired_by_position_with_a_warning(argument):
    X, y = churn(40)
    with pytest.warns(UserWarning, match=f"{argument}.loc"):
        Study(X, y, **{argument: pd.Series(np.arange(40) // 2).iloc[::-1]})


def test_days_stay_together_only_if_they_share_their_fate():
    X, day, rng = dated(10_000)
    X["date"] += pd.to_timedelta(rng.integers(24, size=len(X)), "h")
    stormy = Study(X, rng.random(len(X)) < rng.beta(4, 8, 365)[day])
    assert codes_of(stormy) == ["days"] and are_same_groups(stormy.whole.split.groups, day)
    seasons_and_weekends = 0.4 + 0.2 * np.sin(day / 58) + 0.3 * (day % 7 < 2)
    assert not Study(X, rng.random(len(X)) < seasons_and_weekends).split_notes


def test_days_are_found_in_three_columns():
    X, day, rng = dated(10_000)
    date = X.pop("date").dt
    X = X.assign(Year=date.year, Month=date.month, DayofMonth=date.day)
    assert are_same_groups(Study(X, rng.random(len(X)) < rng.beta(4, 8, 365)[day]).whole.split.groups, day)


def test_a_percentage_beside_the_counts_is_no_feature():
    X, y = load_sample("titanic")
    lines = X.assign(y=y).value_counts().reset_index(name="Freq")
    study = Study(lines.drop(columns="y").assign(Percent=lines["Freq"] / len(y)), lines["y"], folds=2)
    assert study.whole.n_rows == len(y) and "“Percent”" in study.split_notes[0]
    assert not study.explore().patterns.to_frame()["pattern"].str.contains("Percent").any()


def test_the_verdict_on_a_drifting_table_is_that_of_later_rows():
    X, y = drifting(1200)
    found, ordered, shuffled = (Study(X, y, folds=3, order=how).evaluate() for how in (None, "date", False))
    assert found.verdict.patterns == ordered.verdict.patterns < shuffled.verdict.patterns - 0.1
    assert f"Expect {found.verdict.patterns:.1%} on later rows" in str(found.verdict)
    assert "“date”" in find_note(found.notes, "later_rows") and "later" not in str(shuffled.verdict)


def test_a_rule_that_flips_only_lately_is_drift_and_the_verdict_shows_it():
    X, day, rng = dated(600)
    y = (X["a"] + rng.normal(0, 0.3, 600) > 0) ^ (day >= 0.85 * 365)
    result = Study(X, y, folds=6).evaluate()
    latest = result.by_fold().iloc[0, -1]
    assert result.verdict.latest == latest < 0.2 and result.verdict.patterns > 0.7
    assert f"on later rows (the latest fold scores {latest:.1%})" in str(result.verdict)


@pytest.mark.parametrize(
    "written", [lambda dates: dates.dt.to_period("Q").astype(str), lambda dates: dates.dt.strftime("%m/%Y")]
)
def test_drift_is_found_along_quarters_and_months_in_text(written):
    X, y = drifting(600)
    assert find_note(Study(X.assign(period=written(X.pop("date"))), y).folds.notes, "later_rows")


@pytest.mark.parametrize(
    "times",
    [
        ["2024-03-01T23:30+02:00", "2024-03-01T22:00Z", "2024-03-01T18:00-05:00", "2024-03-02T09:00+09:00"],
        ["11.2021", "12.2021", "01.2022", "10.2022"],
        ["Nov-22", "Dec-22", "Jan-23", "Apr-23"],
        ["2022-W09", "2022-W51", "2023-W01", "2023-W10"],
    ],
)
def test_folds_follow_true_time(times):
    when = np.random.default_rng(0).permutation(np.arange(40) % 4)
    folds = Study(*churn(40), order=np.array(times)[when]).folds
    assert [set(when[fold.test]) for fold in folds.parts] == [{1}, {2}, {3}]


@pytest.mark.parametrize("seed", range(3))
def test_a_steady_table_with_dates_is_shuffled(seed):
    X, _, rng = dated(300, seed)
    assert Study(X, X["a"] * X["b"] + rng.normal(0, 0.3, 300) > 0).folds.whole.split.is_shuffled


@pytest.mark.parametrize("kind", ["zero", "missing", "word", "number", "money", "list"])
def test_a_column_that_gives_the_answer_away_is_named_with_the_score_without_it(kind):
    (X, y), rng = churn(500), np.random.default_rng(1)
    shows, amount = (y == "left") ^ (rng.random(500) < 0.01), rng.lognormal(size=500)
    leak = {
        "zero": amount * shows,
        "missing": np.where(shows, amount, np.nan),
        "word": np.where(shows, "closed", rng.choice(["open", "new"], 500)),
        "number": shows + rng.normal(0, 0.1, 500),
        "money": [f"${own:,.2f}" for own in 900 * amount * shows],
        "list": [";".join([*rng.choice(list("abcdefghijkl"), 3, False), *["closed"] * own]) for own in shows],
    }[kind]
    leaky, excluded = (
        Study(X.assign(after=leak), y, folds=3, roles=roles).evaluate(metric="accuracy").verdict
        for roles in (None, {"after": "ignored"})
    )
    assert leaky.giveaways == ("after",) and leaky.without == excluded.patterns < 0.85
    assert "“after” all but gives the answer away" in str(leaky) and "away" not in str(excluded)


@pytest.mark.parametrize("others_tell", [False, True])
def test_pages_and_commands_warn_of_the_columns_that_the_verdict_names(others_tell):
    """A column that parts the classes is no leak if the others, together, do as well."""
    X, y = noise(200, 0, n_columns=3)
    y = (X[0] == X[1]).astype(int) if others_tell else y
    file = Source("table.csv", X.add_prefix("x").assign(after=y, y=y).to_csv(index=False).encode())
    work = OpenWorkspace(Workspace(choices={"target": "y", "folds": "2"}), file)
    assert work.study.evaluate().verdict.giveaways == (() if others_tell else ("after",))
    assert ["given away by “after”" in text for text in work.warnings] == ([] if others_tell else [True])


def test_a_giveaway_may_be_the_only_column():
    y = np.arange(200) % 2
    assert Study(pd.DataFrame({"x": y}), y, folds=2).evaluate().verdict.without == 0.5


@pytest.mark.parametrize("name", ["iris", "vote", "breast", "zoo", "wine", "labor"])
def test_a_strong_column_is_no_giveaway(name):
    assert Study(*load_sample(name)).folds.leaks == ()


def test_a_shuffle_for_the_chance_line_moves_whole_groups():
    X, y, who = visits(NUMBERS)
    shuffled = Study(X, y).whole.shuffled(0).labels
    assert set(np.bincount(who, shuffled)) == {0, 5} and shuffled.sum() == y.sum() and (shuffled != y).any()
