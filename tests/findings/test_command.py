"""`fpc findings`, and the filters of `fpc patterns`, say what the library says."""

import io
import json

import numpy as np
import pandas as pd
import pytest

from fpc_core import FPCError, Settings, Study, load_sample, prepare, read_table
from fpc_core.cli import main
from fpc_core.data.source import Source
from fpc_core.figures.findings import column_ranking, finding_rates, findings_html
from fpc_core.patterns.starting_settings import usual_settings
from fpc_core.study.asking import Asked
from fpc_core.study.opening import OpenWorkspace
from fpc_core.study.workspace import Workspace
from tests.findings.test_questions import CHANCE, INSIDE, SPEND, WRONG, X, Y

STUDY = Study(*load_sample("titanic"))


def written(capsys, *arguments):
    assert main(arguments) == 0
    return capsys.readouterr().out


def test_the_command_gives_the_library_s_findings(capsys):
    first, second, *_ = STUDY.whole.table
    flags = ["--exclude", first, "--exclude", second, "--min-rows", "40"]
    expected = STUDY.findings(exclude=[first, second], min_rows=40).to_frame()
    table = pd.read_csv(io.StringIO(written(capsys, "findings", "titanic", "--csv", "--where", *flags)))
    pd.testing.assert_frame_equal(table[["pattern", "count", "rate"]], expected[["pattern", "count", "rate"]])
    assert table["where"].str.startswith("WHERE").all() and len(table)
    assert STUDY.findings()[0].pattern in written(capsys, "findings", "titanic")


def test_the_command_ranks_columns_and_measures_a_segment(capsys):
    ranked = json.loads(written(capsys, "findings", "titanic", "--columns", "--json"))["results"]
    assert [own["column"] for own in ranked] == STUDY.importance().to_frame()["column"].tolist()
    X = STUDY.whole.table
    told = written(capsys, "findings", "titanic", "--segment", "Age=child", "--segment", "sex != male")
    assert f"They are {((X['age'] == 'child') & (X['sex'] != 'male')).sum()} rows" in told
    assert main(["findings", "titanic", "--segment", "aeg < 3"]) == 2


@pytest.fixture(scope="module")
def baskets(tmp_path_factory):
    """Butter with jam is in 1% of the baskets, nearly always with milk."""
    rng = np.random.default_rng(0)
    held = rng.random((3000, 40)) < 0.03
    held[:, 0], held[:, 39] = rng.random(3000) < 0.25, True
    held[:30, 1:3], held[:26, 0] = True, True
    names = np.array(["milk", "butter", "jam", *(f"thing {at}" for at in range(37))])
    path = tmp_path_factory.mktemp("baskets") / "shop.csv"
    path.write_text("".join(",".join(names[row]) + "\n" for row in held))
    return path


def test_sparse_baskets_start_at_a_lower_support(baskets, capsys):
    data = prepare(read_table(baskets, format="baskets"), "milk")
    assert (usual_settings(data.X).min_support, usual_settings(STUDY.whole.table)) == (0.01, Settings())
    assert usual_settings(data.X[:500]) == Settings()
    flags = [
        str(baskets),
        "--format",
        "baskets",
        "--target",
        "milk",
        "--containing",
        "Butter",
        "--sort",
        "lift",
    ]
    assert (
        written(capsys, "patterns", *flags, "--min-count", "20").splitlines()[1].startswith("butter and jam,")
    )
    assert "jam" not in written(capsys, "patterns", *flags, "--min-support", "5%")


@pytest.mark.parametrize("sort", ["lift", "confidence", "count"])
def test_a_filter_keeps_what_pandas_would(sort):
    patterns = STUDY.explore().patterns
    every = patterns.to_frame()
    wanted = every.query("lift >= 1.3 and confidence >= 0.6 and count >= 30")
    wanted = wanted[wanted["pattern"].str.contains("age")].sort_values(sort, ascending=False, kind="stable")
    limits = {"min_lift": 1.3, "min_confidence": 0.6, "min_count": 30}
    assert (
        patterns.filter(containing="Age", sort=sort, **limits)["pattern"].tolist()
        == wanted["pattern"].tolist()
        != []
    )
    focus = every["class"][0]
    by_item = every[every["itemsets"].map({"sex = male"}.issubset) & (every["class"] == focus)]
    assert len(patterns.filter(containing="sex=male", focus=focus)) == len(by_item)
    with pytest.raises(FPCError, match="Did you mean “age”"):
        patterns.filter(containing="agee")


def test_selected_patterns_end_with_their_pick(capsys):
    table = pd.read_csv(io.StringIO(written(capsys, "patterns", "titanic")))
    assert (table.columns[-1], table["pick"].tolist()) == ("pick", [*range(1, len(table) + 1)])


def test_the_pictures_show_the_figures_and_keep_names_as_text():
    X, y = load_sample("titanic")
    study = Study(X.rename(columns={"sex": "<b>$x$"}), y.rename("<i>y"))
    found, ranking = study.findings(), study.importance()
    page, chart = findings_html(found), finding_rates(found)
    assert "&lt;b&gt;$x$" in page and "<b>$x$" not in page and "<i>y" not in page
    assert [trace.x[0] for trace in chart.data[:-1]] == [own.rate for own in found]
    assert not any("<b>" in own.text for own in chart.layout.annotations)
    assert column_ranking(ranking).data[0].x.tolist() == ranking.to_frame()["alone"].tolist()
    assert column_ranking(ranking).layout.yaxis.ticktext[0].startswith("&lt;b&gt;")


@pytest.mark.parametrize(("flags", "support"), [([], 0.01), (["--min-support", "5%"], 0.05)])
def test_served_baskets_start_at_the_same_support(baskets, monkeypatch, flags, support):
    opened = []
    monkeypatch.setattr("fpc_core.ui.launch.serve", lambda host, port, first: opened.append(first))
    assert main(["serve", str(baskets), "--format", "baskets", "--target", "milk", *flags]) == 0
    assert [OpenWorkspace(chosen, file).settings.min_support for file, chosen in opened] == [support]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder, table = tmp_path_factory.mktemp("shop"), X.assign(spend=SPEND.map("${:,.2f}".format), left=Y)
    table.to_csv(folder / "shop.csv", index=False)
    table[~INSIDE | (X.index % 4 == 0)].drop(columns="left").to_csv(folder / "later.csv", index=False)
    scores = {"prediction": np.where(CHANCE > 0.5, "yes", "no"), "probability[no]": 1 - CHANCE}
    X.assign(left=Y, **scores).to_csv(folder / "scored.csv", index=False)
    X.assign(left=Y, p_no=1 - CHANCE).to_csv(folder / "named.csv", index=False)
    X.assign(spend=SPEND, guess=2 * SPEND).to_csv(folder / "guessed.csv", index=False)
    return folder


@pytest.mark.parametrize(
    ("flags", "figure"),
    [
        ("shop.csv --target spend", SPEND[INSIDE].mean()),
        ("shop.csv --target spend --hold b", SPEND[INSIDE].mean()),
        ("shop.csv --target spend --segment a=u --segment age>60", SPEND[INSIDE].mean()),
        ("scored.csv --target left --errors-of Prediction", WRONG[INSIDE].mean()),
        ("scored.csv --target left --errors-of probability[no]", -np.log(0.9 - 0.8 * WRONG[INSIDE]).mean()),
        ("named.csv --target left --errors-of p_no", -np.log(0.9 - 0.8 * WRONG[INSIDE]).mean()),
        ("guessed.csv --target spend --errors-of guess", SPEND[INSIDE].mean()),
        ("shop.csv --against later.csv", 1 - INSIDE.sum() / (INSIDE.sum() + INSIDE[::4].sum())),
    ],
)
def test_the_command_asks_about_a_number_errors_or_another_table(shop, flags, figure, capsys, monkeypatch):
    monkeypatch.chdir(shop)
    first = json.loads(written(capsys, "findings", *flags.split(), "--json", "--where"))["results"][0]
    assert (first["pattern"], first["confirmed"]) == ("a = u and age > 60", True)
    assert first.get("mean", first.get("rate")) == pytest.approx(figure) and "60" in first["where"]


def test_a_workspace_s_cuts_are_the_cuts_of_its_findings(shop):
    wanted = Workspace(choices={"target": "left"}).choosing(Settings(), cuts={"age": [58], "spend": [9]})
    work = OpenWorkspace(wanted, Source("shop.csv", (shop / "shop.csv").read_bytes()))
    assert Asked(work, "mean", "spend").findings()[0].pattern == "a = u and age > 58"


@pytest.mark.parametrize("metric", ["accuracy", "log_loss"])
def test_a_method_s_errors_are_those_out_of_fold(metric):
    work = OpenWorkspace(Workspace("titanic", {"metric": metric, "folds": "3"}), Source("titanic"))
    found = Asked(work, "method", "Item_All/svm").findings()
    scores = work.study.compare(work.settings, methods=["Item_All/svm"], metric=metric).out_of_fold()
    scores = scores[work.study.segment(found[0].pattern).rows]
    own = [row[f"probability[{row['true']}]"] for row in scores.to_dict("records")]
    expected = np.mean(scores["true"] != scores["prediction"] if metric == "accuracy" else -np.log(own))
    assert found[0].confirmed and found[0].rate == pytest.approx(expected)


def test_a_finding_that_sql_cannot_say_is_listed_without_its_clause(capsys):
    assert main(["findings", "promoters", "--csv", "--where"]) == 0
    output = capsys.readouterr()
    table = pd.read_csv(io.StringIO(output.out))
    assert len(table) and table["where"].isna().all()
    assert f"no WHERE clause for {table['pattern'][0]}" in output.err
