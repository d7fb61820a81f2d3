"""The dashboard, the commands, the library, the script and a workspace file give one answer for one table."""

import io
import json
import runpy
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from fpc_core import FPCError, Study, compare, load_model, prepare, read_table
from fpc_core.cli import main
from fpc_core.data.source import Source
from fpc_core.models.choice import ModelSettings
from fpc_core.settings.judging import Judging, ThresholdSettings
from fpc_core.settings.learning import Settings
from fpc_core.settings.rules import RuleSettings
from fpc_core.settings.table import TableSettings
from fpc_core.study.opening import OpenWorkspace
from fpc_core.study.script import reproducing_script
from fpc_core.study.workspace import Workspace
from fpc_core.study.workspace_file import applied, read_workspace, workspace_json
from tests.ui.app import drop, put, with_table, words

VERSION_1 = Path(__file__).with_name("workspace_version_1.json")
TWO = "--methods Pat_FS/svm,Item_All/svm --n-jobs 1 --json"


def messy(seed, rows=150):
    """By its seed, a table has a rare class or not, comments, lists, repeated customers and copies."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=rows).round(2)
    leaves = x + rng.normal(size=rows) > (1.8, 0)[seed % 2]
    frame = pd.DataFrame({"x": x, "plan": rng.choice(["basic", "plus"], rows)})
    if seed % 3 != 1:
        said = np.where(leaves ^ (rng.random(rows) < 0.2), "want a refund", "love the thing")
        frame["comment"] = [f"order {at} came and I {words}" for at, words in enumerate(said)]
    if seed % 3 != 0:
        frame["tags"] = [", ".join(rng.choice(list("abcdefghij"), 3, replace=False)) for _ in x]
        frame["customer_id"] = [f"P{at // 2:05}" for at in range(rows)]
    return frame.assign(churn=np.where(leaves, "yes", "no"))


def opened(path, test=None, **choices):
    file, test_file = (name and Source(name, Path(name).read_bytes()) for name in (path, test))
    return OpenWorkspace(Workspace(choices=choices | ({"test": test} if test else {})), file, test_file)


def verdict(work):
    return str(work.study.evaluate(work.settings, **work.judging.to_dict()).verdict)


@pytest.fixture
def fpc(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command, status=0):
        found, (out, err) = main(shlex.split(command)), capsys.readouterr()
        assert found == status, err
        return out, err

    return run


@pytest.mark.parametrize("seed", range(4))
def test_three_doors_give_one_verdict(fpc, seed):
    frame = messy(seed)
    frame.to_csv("table.csv", index=False)
    command = json.loads(fpc(f"evaluate table.csv --target churn {TWO}")[0])
    data = prepare(read_table("table.csv"), "churn")
    page = with_table(frame, target="churn").session_state["loaded file"].opened
    assert command["metric"] == page.judging.metric == ("auc", "accuracy")[seed % 2]
    assert {
        verdict(page),
        str(Study(data.X, data.y).evaluate().verdict),
        str(compare(frame.drop(columns="churn"), frame["churn"], methods=[*command["recall"]]).verdict),
    } == {command["verdict"]["sentence"]}


@pytest.mark.parametrize(
    "choices",
    [
        {"groups": "id"},
        {"groups": "none"},
        {"order": "x"},
        {"copies_together": "true"},
        {"test": "later.csv"},
    ],
)
def test_the_script_and_the_workspace_file_give_the_pages_verdict(fpc, choices):
    for name, seed in (("t.csv", 0), ("later.csv", 3)):
        rows = messy(seed, 80).assign(
            id=np.arange(80) % 40, mark=lambda own: own["x"].round() + own.index % 3
        )
        rows.to_csv(name, sep=";", decimal=",", index=False)
    work = opened("t.csv", target="mark", target_cuts="2", roles='{"id": "ignored"}', C="1", **choices)
    Path("script.py").write_text(reproducing_script(work), encoding="utf-8")
    Path("saved.json").write_text(workspace_json(work), encoding="utf-8")
    command = json.loads(fpc(f"evaluate t.csv --workspace saved.json {TWO}")[0])
    assert (
        command["verdict"]["sentence"] == str(runpy.run_path("script.py")["result"].verdict) == verdict(work)
    )


def test_a_test_table_that_a_workspace_names_is_never_dropped_silently(fpc):
    for name in ("t.csv", "later.csv"):
        messy(1, 60).to_csv(name, index=False)
    Path("saved.json").write_text(workspace_json(opened("t.csv", "later.csv")), encoding="utf-8")
    Path("later.csv").unlink()
    assert "later.csv" in fpc("evaluate t.csv --workspace saved.json", status=2)[1]
    assert "fold" in json.loads(fpc(f"evaluate t.csv --workspace saved.json --test none {TWO}")[0])["split"]


def shop(rows=90):
    rng = np.random.default_rng(0)
    tenure, support = rng.integers(0, 40, rows), rng.choice(["yes", "no"], rows)
    mark = np.where(support == "yes", 9, 3) + (tenure > 24) * 5 * (rng.random(rows) < 0.9)
    return pd.DataFrame(
        {
            "Tenure": tenure,
            "techsupport": support,
            "Shop": np.arange(rows) % 30,
            "visit": rng.random(rows).round(3),
            "MARK": mark,
        }
    )


def test_a_version_1_file_opens_whole():
    saved = read_workspace(VERSION_1.read_bytes())
    table = TableSettings(reading={"decimal": ","}, target="mark", target_cuts=[7], roles={"town": "ignored"})
    assert saved.table == table
    assert saved.chosen(Settings()) == Settings(min_support=0.1, delta=2, cuts={"tenure": [12, 24]})
    assert saved.split.changes() == {"groups": "shop", "copies_together": True}
    assert saved.chosen(ModelSettings()).changes() == {
        "model": "scorecard",
        "without_columns": ("TechSupport",),
    }
    assert (saved.chosen(Judging()).metric, saved.chosen(ThresholdSettings()).threshold) == ("auc", 0.3)
    assert (saved.chosen(RuleSettings()).max_rules, saved.choices["question"]) == (5, "columns")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "Upgrade"),
        ({"format": "other"}, "not a workspace"),
        ({"roles": {"a": 1}}, "damaged"),
        ({"reading": {"path": "x"}}, "damaged"),
        ({"settings": {"delta": 0}}, "damaged"),
        ({"choices": {"threshold": "7"}}, "damaged"),
    ],
)
def test_a_damaged_file_is_refused(change, message):
    with pytest.raises(FPCError, match=message):
        read_workspace(json.dumps(json.loads(VERSION_1.read_text()) | change).encode())


@pytest.mark.parametrize(("classes", "focus"), [(("YES", "no"), "YES"), (("left", "stayed"), None)])
def test_a_threshold_follows_its_class_or_is_left_out_with_a_note(classes, focus):
    table = pd.DataFrame({"x": np.arange(60) % 7, "y": np.repeat(classes, [40, 20])})
    saved = Workspace(choices={"target": "y", "focus": "Yes", "threshold": "0.2"})
    work, notes = applied(OpenWorkspace(saved, Source("june.csv", table.to_csv(index=False).encode())))
    assert (work.judging.focus, work.workspace.chosen(ThresholdSettings()).threshold) == (
        focus,
        focus and 0.2,
    )
    assert ["no class “Yes”" in note for note in notes] == [True] * (focus is None)


def test_every_choice_follows_its_column_into_another_spelling(fpc):
    shop().to_csv("june.csv", index=False, sep=";")
    assert "“town”" in fpc(f"fit june.csv --workspace {VERSION_1} -o model.json --no-score")[1]
    app = drop(with_table(Path("june.csv").read_bytes()), "Apply a", "may.json", VERSION_1.read_bytes())
    assert "Applied may.json" in words(app) and "“town”" in app.main.warning[-1].value
    work = app.session_state["loaded file"].opened
    assert work.split.groups == "Shop"
    for card in (load_model("model.json"), work.fit(work.model())):
        assert set(
            card.to_frame()["pattern"][:-1].str.extractall(r"(\w+) [≤>=] (\w+)").agg(" ".join, axis=1)
        ) <= {
            "Tenure 12",
            "Tenure 24",
        }
        assert card.needed_columns() == ["Tenure"]


@pytest.mark.parametrize("reading", [{"sheet": "May"}, {"sheet": "June", "skip_rows": 4}, {"skip_rows": 3}])
def test_the_table_is_found_afresh_in_next_months_workbook(reading):
    with pd.ExcelWriter(book := io.BytesIO()) as writer:
        pd.DataFrame({"note": ["a", "b"], "by": ["c", "d"]}).to_excel(writer, sheet_name="Notes", index=False)
        shop().to_excel(writer, sheet_name="June", index=False, startrow=1)
    saved = Workspace().choosing(TableSettings(), target="mark", reading=reading)
    work, notes = applied(OpenWorkspace(saved, Source("june.xlsx", book.getvalue())))
    assert (len(work.data.y), work.data.target, [note.code for note in notes]) == (
        90,
        "MARK",
        ["read_afresh"],
    )
    with pytest.raises(FPCError, match="no column named “price”"):
        applied(work.changed(saved.with_texts({"target": "price"})))


def test_a_flag_about_a_column_that_is_not_there_is_refused(fpc):
    shop().to_csv("june.csv", index=False, sep=";")
    for flags in ("--groups shops", "--role tenur=ignored", "--without-column tenur", "--focus gone"):
        fpc(f"fit june.csv --workspace {VERSION_1} -o model.json --no-score {flags}", status=2)


def test_another_file_of_the_same_name_is_listed_beside_the_first():
    app = drop(
        put(with_table(shop()), "selectbox", "Target", "techsupport"), "Or drop", "table.csv", shop(60)
    )
    assert "another table.csv" in app.sidebar.warning[0].value
    assert {"table.csv", "table.csv (2)"} <= set(app.sidebar.selectbox[0].options)
    assert app.session_state["loaded file"].data.target == "techsupport"


def test_classes_spelled_two_ways_are_one_in_a_frame_as_in_a_file():
    frame = pd.DataFrame({"size": np.arange(60) % 17, "won": ["Yes", "yes ", "Yes", "No", "No", "NO"] * 10})
    X, y, content = frame[["size"]], frame["won"], frame.to_csv(index=False).encode()
    data, result = prepare(read_table(content), "won"), Study(X, y, folds=2).evaluate()
    assert result.classes.tolist() == ["No", "Yes"] and "“NO” as “No”" in str(result.notes)
    assert result.verdict == Study(data.X, data.y, folds=2).evaluate().verdict
    assert len(Study(X, y.astype("category")).whole.classes) == 4
    apart = prepare(read_table(content, merge_spellings=False), "won")
    assert Study(apart.X, apart.y).whole.classes.tolist() == ["NO", "No", "Yes", "yes"]
