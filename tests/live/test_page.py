import json
import re

import pytest

from fpc_core import FPCError, Study, load_sample
from fpc_core.cli import main
from fpc_core.live import cloud, grid


def content(page):
    return json.loads(re.search(r'id="content">(.*?)</script>', page)[1])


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
    assert "31.4159" not in pages[0]
    assert content(pages[0])["scene"] == content(pages[1])["scene"]


def test_stops_that_are_left_out_are_named(monkeypatch):
    study = Study(*load_sample("zoo"), folds=2)
    monkeypatch.setattr(cloud, "MOST_PATTERNS", len(study.explore(min_support=0.8).patterns))
    page = study.live(min_support=0.9, supports=[0.01, 0.8], deltas=[])
    assert stops(page.to_html())[0] == ["80%", "90%"]
    assert page.notes[0].startswith("Under 80%") and page.notes[0] in page.to_html()
    monkeypatch.undo()
    monkeypatch.setattr(grid, "_QUICK_WORK", 0)
    assert "few stops" in Study(*load_sample("tenure")).live().notes[0]


@pytest.mark.parametrize("wrong", [{"supports": [1.5]}, {"deltas": "3"}, {"focus": "rose"}])
def test_bad_stops_are_refused(wrong):
    with pytest.raises(FPCError):
        Study(*load_sample("iris")).live(**wrong)
