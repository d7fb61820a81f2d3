import json
import runpy
from html import escape
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from fpc_core import (
    C45Classifier,
    PatternClassifier,
    Settings,
    Study,
    figures,
    information_gain_bound,
    load_sample,
    prepare,
    sample_table,
)
from fpc_core.data.source import Source
from fpc_core.figures.report import html_report
from fpc_core.settings.judging import Judging
from fpc_core.study.opening import OpenWorkspace
from fpc_core.study.script import reproducing_script
from fpc_core.study.workspace import Workspace

MARKUP = ["a*b*", "$x$", "<b>", "[x](y)", "<=50K"]


def traces(figure):
    return {trace.name: trace for trace in figure.data}


def test_the_scatter_is_thinned_but_keeps_the_picks_and_the_top():
    found = Study(*load_sample("austral")).explore(min_support=0.2)
    figure = figures.support_gain(found)
    drawn = traces(figure)
    assert len(drawn["Longer pattern"].x) < len(found.patterns) / 2 and "Thinned" in str(
        figure.layout.annotations
    )
    assert len(drawn["Selected for 0"].x) + len(drawn["Selected for 1"].x) == len(found.selected)
    assert (
        max(drawn["Longer pattern"].y)
        == found.patterns.to_frame().query("length > 1")["information_gain"].max()
    )
    assert 0 < max(drawn["Under min support"].x) < 0.2
    for trace in drawn.values():
        assert (trace.y <= information_gain_bound(np.rint(690 * trace.x), [383, 307]) + 1e-9).all()


def test_a_cut_search_is_marked_on_the_chart():
    found = Study(*load_sample("vote")).explore(max_patterns=30)
    for figure in (figures.support_gain(found), figures.gain_by_length(found)):
        assert "Incomplete" in str(figure.layout.annotations)


@pytest.fixture(scope="module")
def marked_up():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.choice(["<i>", "'); x"], (60, 5)), columns=MARKUP)
    frame["<script>"] = np.where(frame["<b>"] == frame["$x$"], "<u>", '"""')
    source = Source("it's <em>.csv", frame.to_csv(index=False, sep=";").encode())
    return source, prepare(source.read(), "<script>")


def test_users_text_is_never_markup(marked_up):
    source, data = marked_up
    study = Study(data.X, data.y, folds=3)
    charts = [
        figures.support_gain(study.explore()),
        figures.overlap(study.trace(delta=1)),
        figures.class_balance(data.y),
        figures.recall(study.evaluate()),
        figures.rule_scatter(study.rules()),
        figures.scorecard(PatternClassifier().fit(data.X, data.y)),
        figures.tree(C45Classifier().fit(data.X, data.y)),
    ]
    for chart in charts:
        content = str(chart.to_dict())
        assert "&lt;" in content and not any(raw in content for raw in ("<i>", "<u>", "$x$"))
    report = html_report(source.name, data, (), study, Settings(), Judging())
    assert "What predicts &lt;script&gt; in it&#x27;s &lt;em&gt;.csv" in report
    assert "&lt;b&gt; = &lt;i&gt;" in report and "<script src" not in report


def test_the_report_agrees_with_the_page():
    data = prepare(sample_table("iris"))
    study, settings = Study(data.X, data.y, folds=3), Settings(measure="fisher_score", delta=1)
    report = html_report("iris", data, (), study, settings, Judging(metric="auc"))
    assert escape(str(study.evaluate(settings, metric="auc").verdict)) in report
    first = escape(study.explore(settings).selected.to_frame()["pattern"][0])
    assert f"<td class='number'>1</td><td>{first}</td>" in report
    assert "<td class='number'>∞</td>" in report and "1,000,000,000" not in report
    assert escape(study.findings()[0].claim) in report
    assert json.dumps(study.chance(settings)) in report


def test_the_script_reproduces_the_screen(marked_up, tmp_path, monkeypatch):
    (source, data), settings = marked_up, Settings(min_support=0.2, delta=2, max_length=2)
    monkeypatch.chdir(tmp_path)
    Path(source.name).write_bytes(source.content)
    wanted = Workspace(choices={"target": data.target}).choosing(Settings(), **settings.changes())
    Path("reproduce.py").write_text(reproducing_script(OpenWorkspace(wanted, source)), encoding="utf-8")
    found, study = runpy.run_path("reproduce.py"), Study(data.X, data.y)
    assert found["selected"].equals(study.explore(settings).selected.to_frame())
    assert found["result"].to_frame().equals(study.evaluate(settings).to_frame())
