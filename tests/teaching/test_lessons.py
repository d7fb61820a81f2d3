"""Each lesson's claim, against the numbers that the lesson computes."""

import json
from functools import cache

import numpy as np
import pytest

from fpc_core import Study, load_sample
from fpc_core.teaching.contingency import Contingency
from fpc_core.teaching.lessons import (
    LESSONS,
    bound,
    leakage,
    min_support,
    overfitting,
    redundancy,
    testing,
    xor,
)


@cache
def study(name):
    return Study(*load_sample(name), n_jobs=2)


def test_a_rule_does_worse_on_rows_it_never_saw():
    rows = testing.tenure(6, or_professor=True)
    assert rows.groupby("part")["right"].sum()[["training", "test"]].tolist() == [6, 4]
    assert rows["says"].iloc[-1] == "yes"


@pytest.mark.parametrize(("name", "least"), [("xor-0-0", 1), ("xor-0-30", 1), ("xor-20-0", 0.78)])
def test_combinations_see_what_single_values_cannot(name, least):
    gains, patterns, items = xor.xor(name)
    assert patterns >= least and items < 0.6 and gains[2] > 10 * gains[1]
    if name == "xor-0-0":
        assert gains == pytest.approx({1: 0, 2: 0.3113}, abs=5e-5)


def test_gain_is_the_entropy_removed():
    split = Contingency(30, 10, 20, 40)
    before, inside, outside = split.entropies
    assert split.gain == pytest.approx(before - 0.4 * inside - 0.6 * outside)
    assert (round(split.gain, 4), round(split.bound, 4)) == (0.1245, 0.61)
    assert Contingency(10, 10, 40, 40).gain == 0
    assert Contingency(30, 0, 20, 50).gain == Contingency(30, 0, 20, 50).bound


@pytest.mark.parametrize("prior", [0.2, 0.5])
def test_rare_and_common_patterns_say_little(prior):
    splits = {support: Contingency.of_shares(support, prior, 1) for support in (0.01, prior, 0.99)}
    assert max(splits[0.01].bound, splits[0.99].bound) < 0.04 * splits[prior].bound
    for split in splits.values():
        gains = split.gain_by_confidence()[1]
        assert max(gains[0], gains[-1]) == gains.max() == pytest.approx(split.bound)


@pytest.mark.parametrize("name", ["austral", "sonar", "vote"])
def test_the_suggested_support_saves_work_and_loses_nothing(name):
    for gain in (0.01, 0.1, 0.25):
        found = min_support.saving(study(name), gain)
        assert found.lost == 0 < found.worth_keeping
        assert found.listed < found.everything
        every = bound.every_pattern(study(name))
        assert every.gain[every.counts.sum(axis=1) < found.rows].max(initial=0) < gain


def test_the_best_ten_are_one_pattern_ten_times():
    top, mmrfs = redundancy.top_against_mmrfs(study("wine"), 10)
    assert top.mean_overlap > 0.8 > 0.3 > mmrfs.mean_overlap
    assert mmrfs.coverage > top.coverage + 0.3 and mmrfs.accuracy > top.accuracy + 0.1


def test_more_patterns_can_be_worse():
    high, low = (overfitting.overfitting(study("austral"), support) for support in (0.5, 0.02))
    many, few, selected = low.loc["Pat_All"], high.loc["Pat_All"], low.loc["Pat_FS"]
    assert many["training"] > few["training"] + 0.05
    assert many["test"] < min(few["test"], selected["test"]) - 0.02


def test_selecting_first_finds_signal_in_noise():
    results = [leakage.both_ways(study(f"sonar-shuffled-{n}"), leakage.LEAK_SETTINGS) for n in (1, 2, 3)]
    honest, _, optimistic = np.transpose([result.to_frame()["accuracy"] for result in results])
    assert ((honest > 0.4) & (honest < 0.6) & (optimistic > honest + 0.1)).all()


@pytest.mark.parametrize("name", LESSONS)
def test_a_scene_has_a_frame_at_both_ends_of_its_controls(name):
    lesson = LESSONS[name]
    on = [(own, Study(*load_sample(own), folds=2)) for own in lesson.samples[-1:]]
    scene = lesson.scene(*on[0]) if on else lesson.scene()
    ends = [tuple(end % len(control.values) for control in scene.controls) for end in (0, -1)]
    frames = [vars(scene.frame(*scene.values(at))) for at in ends]
    assert frames[0] != frames[1] and len(frames[1]["layers"]) == len(scene.panels())
    json.dumps([frames, scene.panels()], allow_nan=False)
    load_sample(scene.example(*scene.values(ends[1]))[0])


def test_frames_are_made_for_every_move_of_one_control():
    frames = testing.Testing().work_out((5, 1))["frames"]
    assert set(frames) == {*(f"{years},1" for years in range(7)), "5,0"}
    assert frames["5,1"]["headings"] == ["6 of 6 training rows right", "4 of 6 test rows right"]


def test_a_table_with_one_class_is_said_so_once_and_has_no_example():
    scene = LESSONS["gain"].scene()
    assert "Each class" in scene.frame(0, 10, 0, 40).finding and scene.example(0, 10, 0, 40) is None
