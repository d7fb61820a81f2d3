"""Attempts to single rows out of the files of a made-up table."""

import re
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest

from fpc_core import Settings, Study, load_sample, prepare, read_table
from fpc_core.figures.report import html_report
from fpc_core.settings.judging import Judging
from tests.live.test_board import item_names
from tests.live.test_page import content


@pytest.fixture(scope="module")
def people():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "job": rng.choice(["clerk", "nurse", "pilot", "judge"], 240, p=[0.5, 0.4, 0.08, 0.02]),
            "town": rng.choice(["Ayr", "Ely", "Rye"], 240, p=[0.6, 0.35, 0.05]),
            "age": rng.integers(20, 70, 240),
        }
    )
    is_ill = rng.random(240) < 0.15 + 0.6 * ((frame["job"] == "nurse") & (frame["age"] > 40))
    frame.loc[0, "job"] = "astronaut"
    return frame.assign(ill=np.where(is_ill, "yes", "no"))


def opened(people, **settings):
    study = Study(people.drop(columns="ill"), people["ill"], folds=2)
    return study, content(study.live(supports=[0.001], deltas=[1], n_bins=4, **settings).to_html())


def singled_out(people, found):
    """The groups of 1 to 4 people whose size follows from the named patterns' counts, by any sum of them.

    A group is a job or all, a town or all, and a range of ages. It is known if it is in the span of the
    patterns, over every person that there could be.
    """
    scene, ages = found["scene"], range(20, 70)
    anyone = pd.DataFrame(
        product(people["job"].unique(), people["town"].unique(), ages), columns=list(people)[:3]
    )
    tests = {}
    for name in set(scene["items"]) - {"(not named)"}:
        query = re.sub(r"= ([A-Za-z]+)", r"= '\1'", name.replace(" = ", " == ").replace("≠", "!="))
        tests[name] = anyone.eval(query.replace("≤", "<=").replace("≥", ">=")).to_numpy()
    named = [item_names(scene, at) for at in range(len(scene["patterns"]["point"]))]
    known = [np.all([tests[item] for item in own], axis=0) for own in named if own <= tests.keys()]
    vectors, strengths, _ = np.linalg.svd(np.array([np.ones(len(anyone)), *known]).T, full_matrices=False)
    span = vectors[:, strengths > 1e-8]
    sizes = (
        people.value_counts(list(anyone)).reindex(pd.MultiIndex.from_frame(anyone), fill_value=0).to_numpy()
    )
    cuts = {20, 70} | {
        int(anyone["age"][rows != rows[0]].min()) for name, rows in tests.items() if "age" in name
    }
    sides = [
        [
            np.ones(len(anyone), bool),
            *(side for value in cells.unique() for side in (cells == value, cells != value)),
        ]
        for cells in (anyone["job"], anyone["town"])
    ]
    ranges = [anyone["age"].between(*ends, "left") for ends in combinations(sorted(cuts), 2)]
    groups = np.array([np.all(parts, axis=0) for parts in product(*sides, ranges)], float)
    groups = groups[(groups @ sizes > 0) & (groups @ sizes < 5)]
    return int((np.abs(groups @ span @ span.T - groups).max(axis=1) < 1e-6).sum())


@pytest.mark.parametrize("kind", ["minimal", "all"])
def test_no_sum_of_named_counts_singles_anyone_out(people, kind):
    _, found = opened(people, kind=kind)
    assert singled_out(people, found) == 0 and "astronaut" not in str(found)
    _, bare = opened(people, kind=kind, public=True)
    assert singled_out(people, bare) > 50
    assert found["scene"]["points"] == bare["scene"]["points"]


def test_the_best_picks_keep_their_names_and_the_order_of_the_rest_tells_nothing(people):
    study, found = opened(people)
    scene, first = found["scene"], dict(found["pieces"])["selection 0.05 5"]["ids"][0]
    assert item_names(scene, first) == study.explore(n_bins=4).selected.to_frame()["itemsets"][0]
    counts = [tuple(own) for own in np.array(scene["points"]["counts"]).T[scene["patterns"]["point"], ::-1]]
    assert counts == sorted(counts)
    assert set(scene["patterns"]["items"]) - {-1} == set(range(len(scene["items"])))


def test_a_report_names_no_rare_pattern(people):
    data, settings = prepare(people, "ill"), Settings(min_support=1)
    study = Study(data.X, data.y, folds=2)
    picks = study.explore(settings).selected.to_frame()
    report = html_report("people", data, (), study, settings, Judging())
    rows = re.findall(
        r"<td class='number'>\d+</td><td>([^<]*)</td><td>\w+</td><td class='number'>(\d+)<", report
    )
    assert [int(size) for _, size in rows] == picks["count"].tolist() and picks["count"].min() < 5
    assert {name for name, size in rows if int(size) < 5} == {"(not named)"} != {name for name, _ in rows}
    assert "astronaut" not in report


def test_a_report_quotes_no_cell(people):
    frame = people.assign(code=[f"0{7000 + n % 9}" for n in range(len(people))], fee=range(len(people)))
    frame = frame.astype({"fee": object, "town": object})
    frame.loc[0, ["fee", "town"]], frame.loc[1, "town"] = ["owes us", "ELY"], "?"
    table = read_table(frame.to_csv(index=False, sep=";").encode())
    data, cells = prepare(table, "ill"), ("owes us", "“ELY”", "“07000”")
    assert all(cell in str(table.notes) for cell in cells)
    report = html_report("people", data, table.notes, Study(data.X, data.y, folds=2), Settings(), Judging())
    assert not any(cell in report for cell in cells)
    assert all(text in report for text in ("Left out 3 notes", "“?” as missing", "semicolons"))


def test_a_word_is_not_named_beside_a_phrase_that_leaves_out_one_of_its_rows():
    texts = ["red wine today"] * 30 + ["red flag today"] + ["cold tea now"] * 30
    study = Study(
        pd.DataFrame({"note": texts}), ["a"] * 31 + ["b"] * 30, roles={"note": "text"}, groups=False
    )
    names = content(study.live(supports=[], deltas=[]).to_html())["scene"]["items"]
    assert any("red" in name for name in names) and not any(
        "wine" in name or "flag" in name for name in names
    )


def test_a_sample_keeps_every_name_until_it_is_changed():
    X, y = load_sample("iris")
    tables = [
        (X, y),
        (X.assign(secret=X["sepal_width"] > 3), y),
        (X, y.sample(frac=1, random_state=0).to_numpy()),
    ]
    pages = [Study(*table, folds=2).live(supports=[], deltas=[]) for table in tables]
    assert [content(page.to_html())["scene"]["unnamed"] is None for page in pages] == [True, False, False]
