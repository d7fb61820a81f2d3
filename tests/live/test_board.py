"""Every piece equals what the library gives for that setting, asked afresh."""

import json

import numpy as np
import pytest

from fpc_core import Settings, Study, load_sample
from fpc_core.live import cloud, grid
from fpc_core.live.board import open_board
from fpc_core.live.grid import Task
from fpc_core.live.stops import DELTAS, SUPPORTS, support_stop
from fpc_core.settings.judging import Judging


def fresh(name):
    return Study(*load_sample(name), folds=3)


def pieces(board):
    return dict(map(json.loads, board.log))


def item_names(scene, pattern):
    width, items = scene["patterns"]["width"], scene["patterns"]["items"]
    return {scene["items"][item] for item in items[pattern * width : (pattern + 1) * width] if item >= 0}


def check_cell(board, name, settings, judging):
    cell, study, scene = (settings.min_support, settings.delta), fresh(name), json.loads(board.scene)
    board.fill_cell(*cell, lambda *_: None)
    selection, score, stability = (pieces(board)[task.name] for task in board.grid.tasks(*cell))
    found, verdict = study.explore(settings), study.evaluate(settings, **judging.to_dict()).verdict
    frame = found.selected.to_frame()
    assert [item_names(scene, pick) for pick in selection["ids"]] == frame["itemsets"].tolist()
    points = [scene["patterns"]["point"][pick] for pick in selection["ids"]]
    assert [scene["points"]["count"][point] for point in points] == frame["count"].tolist()
    assert [scene["points"]["gain"][point] for point in points] == frame["information_gain"].round(4).tolist()
    assert support_stop(board.grid.cloud, settings.min_support)["frequent"] == len(found.patterns)
    assert " ".join(filter(None, map(score.get, ("lead", "reason", "alert", "rest")))) == str(verdict)
    assert score["patterns"]["value"] == round(verdict.patterns, 6)
    assert stability["shares"] == study.stability(settings).round(2).tolist()


@pytest.mark.parametrize(
    ("name", "changes", "metric"),
    [
        ("iris", {}, "accuracy"),
        ("vote", {"per_class": False, "measure": "fisher_score", "max_length": 2}, "auc"),
        ("zoo", {"kind": "closed", "min_support": 0.2, "max_length": None, "classifier": "c45"}, "accuracy"),
    ],
)
def test_cells_are_the_librarys(name, changes, metric):
    settings, judging = Settings(**changes), Judging(metric=metric)
    board = open_board(fresh(name), settings, judging)
    for support, delta in [(settings.min_support, 5), (0.333, 1), (45, 13), (1.0, 2)]:
        check_cell(board, name, settings.replace(min_support=support, delta=delta), judging)


def test_chance_at_every_stop_is_the_librarys():
    board = open_board(fresh("iris"), Settings(max_length=2), Judging())
    found = board.grid.chances([0.01, 0.3, 0.8])
    expected = {f"chance {s}": fresh("iris").chance(min_support=s, max_length=2) for s in (0.01, 0.3, 0.8)}
    assert found == pytest.approx(expected, abs=1e-7)
    assert len(set(found.values())) > 1


def test_the_cross_comes_nearest_first_and_each_piece_once():
    board = open_board(fresh("tenure"), Settings(), Judging())
    cells = [task[1:3] for task in board.cross(0.075, 3) if task.kind == "score"]
    assert cells[0] == (0.075, 3)
    assert set(cells[1:5]) == {(0.07, 3), (0.08, 3), (0.075, 2), (0.075, 4)}
    assert len(cells) == len(SUPPORTS) + len(DELTAS)
    for _ in zip(board.fill("cross", 0.075, 3, 0), board.fill("cross", 0.075, 3, 1), strict=False):
        pass
    assert board.missing(board.cross(0.075, 3)) == []
    assert len(board.log) == len(pieces(board))


def test_visitors_at_other_stops_share_a_board_but_not_at_other_settings():
    study, judging = fresh("iris"), Judging()
    board = open_board(study, Settings(), judging)
    assert open_board(study, Settings(min_support=0.3, delta=1), judging) is board
    assert open_board(study, Settings(classifier="c45"), judging) is not board
    assert open_board(study, Settings(), Judging(metric="auc")) is not board


def test_a_slow_search_serves_only_the_supports_above_it():
    own = open_board(fresh("zoo"), Settings(kind="closed", min_support=0.2), Judging()).grid.cloud
    assert own.holds(0.5, 50) and not own.holds(0.05, 5)
    assert support_stop(own, 0.05)["frequent"] is None


@pytest.mark.parametrize(("changes", "room"), [({"max_patterns": 30}, 250_000), ({}, 200)])
def test_a_cut_or_sampled_cloud_says_so_and_serves_one_cell(monkeypatch, changes, room):
    monkeypatch.setattr(cloud, "MOST_PATTERNS", room)
    settings = Settings(max_length=2, **changes)
    board = open_board(fresh("vote"), settings, Judging())
    check_cell(board, "vote", settings, Judging())
    assert json.loads(board.scene)["remarks"][0].startswith("Incomplete" if changes else "A sample")
    assert {task[1:3] for task in board.everything(0.05, 5)} == {(0.05, 5)}


@pytest.mark.parametrize("metric", ["accuracy", "auc"])
def test_after_a_whole_cross_each_cell_is_still_exactly_the_librarys(metric):
    board = open_board(fresh("cleve"), Settings(max_length=2), Judging(metric=metric))
    for _ in board.fill("cross", 0.1, 4, 0):
        pass
    for support, delta in [(0.001, 4), (0.2, 4), (0.6, 4), (0.1, 1), (0.1, 50)]:
        check_cell(
            board, "cleve", Settings(max_length=2, min_support=support, delta=delta), Judging(metric=metric)
        )


def test_a_large_table_gets_labelled_estimates_and_then_the_score(monkeypatch):
    monkeypatch.setattr(grid, "_QUICK_WORK", 0)
    monkeypatch.setattr("fpc_core.evaluation.folds._PILOT_ROWS", 40)
    board = open_board(fresh("iris"), Settings(), Judging())
    check_cell(board, "iris", Settings(), Judging())
    estimates = [piece for name, piece in pieces(board).items() if name.startswith("estimate")]
    sources = ["a sample of 40 rows", "1 of 3 folds", "2 of 3 folds"]
    assert [(own["outcome"], own["lead"]) for own in estimates] == [
        ("estimate", f"An estimate from {source}.") for source in sources
    ]
    by_fold = fresh("iris").evaluate().by_fold().iloc[0]
    assert estimates[2]["patterns"]["value"] == pytest.approx(np.mean(by_fold[:2]), abs=1e-6)
    scoring = [task.folds_done for task in board.cross(0.05, 5) if task.kind in ("estimate", "score")]
    assert scoring == np.repeat([0, 1, None], len(SUPPORTS) + len(DELTAS) - 1).tolist()
    assert board.sketch(0.05, 5)[0] == Task("estimate", 0.05, 5, 0)


def test_a_table_of_counts_is_drawn_as_its_rows():
    X, y = load_sample("titanic")
    lines = X.assign(y=y).value_counts().reset_index().query("count > 0")
    counted = Study(lines.drop(columns="y"), lines["y"], counts="count", folds=3)
    boards = [open_board(study, Settings(binning="mdl"), Judging()) for study in (counted, fresh("titanic"))]
    scenes = [json.loads(board.scene) for board in boards]
    for name in ("rows", "points", "supports", "bound"):
        assert scenes[0][name] == scenes[1][name]
    selections = [board.grid.piece(Task("selection", 0.05, 5)) for board in boards]
    assert selections[0]["marginal"] == selections[1]["marginal"]


def test_too_few_rows_for_folds_still_give_a_picture():
    board = open_board(Study([["a"], ["b"]], ["yes", "no"]), Settings(), Judging())
    board.fill_cell(0.05, 5, lambda *_: None)
    assert pieces(board)["selection 0.05 5"]["ids"]
    assert "two rows" in pieces(board)["score 0.05 5"]["reason"]
