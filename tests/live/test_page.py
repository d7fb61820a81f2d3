import base64
import gzip
import json
import re

import pytest

from fpc_core import FPCError, Study, load_sample
from fpc_core.cli import main
from fpc_core.live import cloud, grid, packing
from tests.live.test_board import item_names


def content(page):
    return json.loads(gzip.decompress(base64.b64decode(re.search(r'id="content">(.*?)</script>', page)[1])))


def stops(page):
    return [[stop["text"] for stop in content(page)["scene"][name]] for name in ("supports", "deltas")]


def test_the_command_writes_the_librarys_page(tmp_path):
    flags = ["--supports", "20%,30", "--deltas", "1", "--folds", "2", "--metric", "auc"]
    assert main(["page", "iris", "-o", str(tmp_path / "iris.html"), *flags]) == 0
    study = Study(*load_sample("iris"), folds=2)
    page = study.live(supports=[0.2, 30], deltas=[1], metric="auc", title="iris").to_html()
    assert (tmp_path / "iris.html").read_text(encoding="utf-8") == page
    assert stops(page) == [["5%", "20%", "30 rows"], ["1", "5"]]
    assert len(content(page)["pieces"]) == 6 * 3 + 3


def test_the_page_holds_no_rows():
    X, y = load_sample("iris")
    X.loc[7, "sepal_width"] = 31.4159
    pages = [
        Study(X.iloc[order], y.iloc[order], folds=2).live(supports=[], deltas=[]).to_html()
        for order in (slice(None), slice(None, None, -1))
    ]
    assert "31.4159" not in str(content(pages[0]))
    assert content(pages[0])["scene"] == content(pages[1])["scene"]


def test_stops_that_are_left_out_are_named(monkeypatch):
    study = Study(*load_sample("zoo"), folds=2)
    monkeypatch.setattr(cloud, "MOST_PATTERNS", len(study.explore(min_support=0.8).patterns))
    page = study.live(min_support=0.9, supports=[0.01, 0.8], deltas=[])
    assert stops(page.to_html())[0] == ["80%", "90%"]
    assert page.notes[0].startswith("Under 80%") and page.notes[0] in page.to_html()


def test_a_large_table_has_both_sliders_whole_and_says_what_is_estimated(monkeypatch):
    monkeypatch.setattr(grid, "_QUICK_WORK", 0)
    monkeypatch.setattr("fpc_core.live.page._CELL_WORK", 300)
    page = Study(*load_sample("iris"), folds=3).live(max_length=2)
    assert list(map(len, stops(page.to_html()))) == [53, 15] and "1 of 3 folds" in page.notes[1]
    kinds = [name.split()[0] for name, _ in content(page.to_html())["pieces"]]
    assert [kinds.count(kind) for kind in ("selection", "estimate", "score")] == [67, 67, 1]


def test_a_file_is_cut_to_its_size_and_its_picks_keep_their_names(monkeypatch):
    monkeypatch.setattr(packing, "MOST_BYTES", 40_000)
    monkeypatch.setattr(packing, "_FEWEST_DOTS", 100)
    study = Study(*load_sample("vote"), folds=2)
    page = study.live(supports=[0.01, 0.02, 0.1], deltas=[20, 30, 50])
    assert len(page._content) <= 40_000 and "only their first" in page.notes[0]
    found = content(page.to_html())
    listed, picks = (
        dict(found["pieces"])["selection 0.1 50"],
        study.explore(min_support=0.1, delta=50).selected,
    )
    assert listed["size"] == len(picks) > len(listed["ids"]) >= 25
    names = [item_names(found["scene"], pick) for pick in listed["ids"]]
    assert names == picks.to_frame()["itemsets"].tolist()[: len(names)]


@pytest.mark.parametrize("wrong", [{"supports": [1.5]}, {"deltas": "3"}, {"focus": "rose"}])
def test_bad_stops_are_refused(wrong):
    with pytest.raises(FPCError):
        Study(*load_sample("iris")).live(**wrong)
