"""Sequences in everything that items take part in."""

import re

import numpy as np
import pandas as pd
import pytest

from benchmarks.sequences import ordered_visits
from fpc_core import (
    C45Classifier,
    FPCError,
    ItemEncoder,
    PatternClassifier,
    PatternEnsembleClassifier,
    RuleClassifier,
    ScorecardClassifier,
    Study,
    load_model,
    load_sample,
    predict_table,
    prepare,
    read_table,
    save_model,
    to_sql,
)
from fpc_core.cli import main
from fpc_core.data.sequences.windows import sequence_windows
from fpc_core.items.inputs import with_roles
from fpc_core.items.marking import with_marks
from fpc_core.items.recipe import Recipe
from fpc_core.items.vocabulary import learn_vocabulary
from fpc_core.teaching.lessons.sequence_motifs import BOXES, ranked
from tests.sequences.test_files import AMINO_ACIDS, strings

X, y = ordered_visits(500, 12)


@pytest.fixture(scope="module")
def model():
    return PatternClassifier().fit(X[:300], y[:300])


def test_the_order_of_two_steps_is_learned_and_saved(model, tmp_path):
    assert model.score(X[300:], y[300:]) >= 0.98
    save_model(model, tmp_path / "model.json")
    chances = model.predict_proba(X[300:])
    assert load_model(tmp_path / "model.json").predict_proba(X[300:]) == pytest.approx(chances)
    assert model.predict_proba(X[300:301]) == pytest.approx(chances[:1])
    as_lists = X[300:].assign(path=X["path"][300:].str.upper().str.split(" > "))
    assert model.predict_proba(as_lists) == pytest.approx(chances)
    with pytest.raises(FPCError, match="sequence column"):
        to_sql(model)


@pytest.mark.parametrize(
    "kind", [C45Classifier, RuleClassifier, ScorecardClassifier, PatternEnsembleClassifier]
)
def test_every_model_learns_it(kind):
    assert kind().fit(X[:200], y[:200]).score(X[300:], y[300:]) >= 0.98


def test_reasons_mark_the_match_and_strange_cells_are_flagged(model):
    rows = pd.DataFrame({"path": ["page 1 > cart > page 2 > price", "x > y > z", None]})
    scored = predict_table(model, rows)
    assert re.search("«[^»]*cart.*price»", scored.iloc[0].astype(str).str.cat())
    assert scored["unseen"].tolist()[:2] == ["", "path = x > y > z"]


def test_the_order_is_a_confirmed_finding():
    found = Study(X, y).findings().to_frame()
    assert found["confirmed"][0] and found["pattern"][0] in (
        'path has "cart … price"',
        'path has "price … cart"',
    )


def test_a_typed_motif_is_counted_and_marked():
    dna, classes = load_sample("promoters")
    study = Study(dna, classes)
    found = study.explore()
    for typed, pattern in [
        ("ta.aat", "TA.AAT"),
        ("TTG ... TAT at 15", "^.{14}TTG.*TAT"),
        ("T at end-1", "T.$"),
    ]:
        assert (
            found.describe([f'dna has "{typed}"'])["count"][0] == dna["dna"].str.contains(pattern).sum() > 0
        )
    rows = dna[dna["dna"].str.contains("TA.AAT")]
    features = ItemEncoder().fit(dna, classes).vocabulary_.features
    marked = with_marks(rows, rows[:3], features, [features[0].item("has", "TA.AAT")])["dna"].tolist()
    assert marked == [
        re.sub("TA.AAT", r"«\g<0>»", cell, count=at < 3) if at < 3 else cell
        for at, cell in enumerate(rows["dna"])
    ]


def test_only_what_is_near_a_match_is_shown_of_a_long_sequence():
    rows = pd.DataFrame({"dna": ["A" * 200 + "CGT" + "A" * 200]})
    features = ItemEncoder(roles={"dna": "sequence"}).fit(rows).vocabulary_.features
    assert (
        with_marks(rows, rows, features, [features[0].item("has", "C.T")])["dna"][0] == "…AAAAAA«CGT»AAAAAA…"
    )


def test_promoters_are_told_apart_and_shuffled_ones_are_not():
    real, shuffled = (
        Study(*load_sample(name), folds=4).evaluate().to_frame()["accuracy"].iloc[0]
        for name in ("promoters", "promoters-shuffled-1")
    )
    assert real > 0.942 and shuffled < 0.62


def test_how_often_a_step_recurs_is_an_item():
    tries = np.random.default_rng(0).integers(4, 12, 300)
    rng = np.random.default_rng(1)
    paths = [" > ".join(rng.permutation(["retry"] * own + ["wait"] * (20 - own))) for own in tries]
    rows, is_stuck = pd.DataFrame({"path": paths}), tries >= 8
    assert PatternClassifier().fit(rows[:200], is_stuck[:200]).score(rows[200:], is_stuck[200:]) >= 0.98


def test_the_classes_choose_no_motif_from_noise():
    """Inner folds share the items, so motifs that fit by luck would make the model sure of nothing."""
    noise = np.random.default_rng(0).permutation(y)
    assert list(ItemEncoder().fit(X, noise).get_feature_names_out()) == list(
        ItemEncoder().fit(X).get_feature_names_out()
    )


def test_whole_weights_give_the_items_of_repeated_rows():
    weights = np.random.default_rng(0).integers(0, 4, 100)
    rows = np.repeat(np.arange(100), weights)
    frame, labels = with_roles(X[:100], None), 1 * (y[:100] == "left")
    repeated = learn_vocabulary(frame.iloc[rows], labels[rows], Recipe())
    assert learn_vocabulary(frame, labels, Recipe(), weights).items == repeated.items


def test_each_chain_stays_in_one_fold_and_new_chains_are_scored():
    chains = strings(AMINO_ACIDS, 150, n_rows=4)
    marks = ["-" + "".join("-h"[letter < "L"] for letter in chain[:-1]) for chain in chains]
    windows, labels = sequence_windows(chains, marks, 7)
    groups = Study(windows, labels).whole.split.groups
    assert pd.factorize(groups)[0].tolist() == [0] * 150 + [1] * 150 + [2] * 150 + [3] * 150
    fitted = PatternClassifier().fit(windows, labels)
    assert all(" at " in item.name for item in fitted.vocabulary_.items)
    assert "".join(fitted.predict(sequence_windows(["KAYCWD"], width=7)[0]))[1:] == "hh-h-"


def test_a_model_of_an_event_log_scores_another_log(tmp_path):
    def log(rows, labels):
        lines = pd.DataFrame(
            {"visit": rows.index, "page": rows["path"].str.split(" > "), "won": labels}
        ).explode("page")
        return lines.assign(second=lines.groupby("visit").cumcount()).sample(frac=1, random_state=0)

    old, new, saved, out = (str(tmp_path / name) for name in ("old.csv", "new.csv", "model.json", "out.csv"))
    log(X[:200], y[:200]).to_csv(old, index=False)
    log(X[300:], y[300:]).drop(columns="won").to_csv(new, index=False)
    data = prepare(read_table(old, case="visit", step="page", time="second"), "won")
    save_model(PatternClassifier().fit(data.X, data.y), saved)
    main(["predict", saved, new, "-o", out])
    scored = pd.read_csv(out)
    assert (scored["prediction"] == y[scored["visit"]]).mean() >= 0.98


def test_the_lesson_finds_both_boxes_where_they_are_known_to_lie():
    study = Study(*load_sample("promoters"))
    best = [ranked(study, rank) for rank in range(1, 7)]
    assert {motif.box for motif in best} >= set(BOXES)
    assert {(motif.letters, motif.peak) for motif in best} >= {("T", -36), ("T", -35), ("G", -34)}
