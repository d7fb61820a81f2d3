import json
import os
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression

from fpc_core import (
    C45Classifier,
    FPCError,
    PatternClassifier,
    PatternEnsembleClassifier,
    RuleClassifier,
    ScorecardClassifier,
    load_model,
    load_sample,
    predict_table,
    sample_names,
    save_model,
)
from fpc_core.models.model_file import VERSION, _checksum, model_json
from fpc_core.models.registry import MODELS as REGISTRY
from fpc_core.models.scoring.report import score_report

# Files saved by each format version, with what they predicted. They must never be written again.
FOLDERS = [Path(__file__).with_name(f"version_{number}") for number in range(1, VERSION + 1)]
VERSION_1, VERSION_2 = FOLDERS[:2]
SAVED = [(own, name) for own in FOLDERS for name in json.loads((own / "probabilities.json").read_text())]
MODELS = {
    "patterns": PatternClassifier(cuts={"size": [3]}, class_weight={"b": 2}),
    "pattern-tree": PatternClassifier(classifier="c45"),
    "ensemble": PatternEnsembleClassifier(),
    "scorecard": ScorecardClassifier(4),
    "tree": C45Classifier(),
    "rules": RuleClassifier(voting="majority"),
}


def every_kind_of_column(n_rows, seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "size": np.where(rng.random(n_rows) < 0.1, np.nan, rng.normal(3, 1, n_rows).round(1)),
            'é "x"': rng.choice(["a,b", "=1+1", "<b>", None], n_rows),
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 20, n_rows), "D"),
            "milk": pd.arrays.SparseArray(rng.random(n_rows) < 0.4),
        }
    )
    return X, np.select([X["size"] > 3.5, X["milk"].to_numpy()], ["a", "b"], "c")


@pytest.mark.parametrize("name", MODELS)
def test_round_trip(tmp_path, name):
    model, new = clone(MODELS[name]).fit(*every_kind_of_column(80, 0)), every_kind_of_column(50, 1)[0]
    save_model(model, tmp_path / "model.json")
    loaded = load_model(tmp_path / "model.json")
    assert predict_table(loaded, new).equals(predict_table(model, new))
    assert loaded.get_params() == model.get_params()
    assert loaded.to_frame().equals(model.to_frame())


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("sample", sample_names())
def test_every_model_is_saved_and_scores_on_every_sample(sample):
    X, y = load_sample(sample)
    rows = np.random.default_rng(0).permutation(len(y))[:30]
    for name, own in REGISTRY.items():
        shorter = (
            {"max_length": 2} if own.sees == "rules" else {"max_patterns": 1} if name == "scorecard" else {}
        )
        model = own.estimator(**{**own.preset, **shorter}).fit(X.iloc[rows[:24]], y.iloc[rows[:24]])
        loaded, new = load_model(model_json(model).encode()), X.iloc[rows[24:]]
        assert (predict_table(loaded, new).filter(like="probability[") == model.predict_proba(new)).all(
            axis=None
        )


@pytest.mark.parametrize("labels", [[3, 7], [False, True], [1.0, 2.0], ["1", "01"]])
def test_labels_keep_their_type(tmp_path, labels):
    X = np.arange(20.0)[:, None]
    save_model(C45Classifier().fit(X, np.repeat(labels, 10)), tmp_path / "model.json")
    assert repr(load_model(tmp_path / "model.json").predict(X[[0, 19]]).tolist()) == repr(labels)


@pytest.mark.filterwarnings("ignore:.*training never saw")
@pytest.mark.parametrize(("folder", "name"), SAVED, ids=lambda own: Path(own).name)
def test_saved_files_still_predict_the_same(name, folder):
    expected = json.loads((folder / "probabilities.json").read_text())[name]
    found = load_model(folder / f"{name}.json").predict_proba(pd.read_csv(folder / "rows.csv"))
    assert found == pytest.approx(np.array(expected), abs=1e-9)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("folder", "name"), SAVED, ids=lambda own: Path(own).name)
def test_an_older_model_can_be_saved_again(name, folder):
    model, rows = load_model(folder / f"{name}.json"), pd.read_csv(folder / "rows.csv")
    again = load_model(model_json(model).encode())
    pd.testing.assert_frame_equal(predict_table(again, rows), predict_table(model, rows))


def test_a_version_2_file_still_knows_its_training_rows():
    with pytest.warns(UserWarning, match="These are rows that the model was trained on"):
        predict_table(load_model(VERSION_2 / "rules.json"), pd.read_csv(VERSION_2 / "rows.csv"))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: text.replace('"version": 1', '"version": 99'), "newer"),
        (lambda text: text.replace("size", "sise"), "checksum"),
        (lambda text: "[1, 2]", "not an FPC Explorer model"),
    ],
)
def test_a_bad_file_is_refused_in_words(damage, message):
    with pytest.raises(FPCError, match=message):
        load_model(damage((VERSION_1 / "rules.json").read_text()).encode())


JUNK = [
    None,
    True,
    0,
    1,
    -1,
    -2,
    7,
    10**6,
    2**70,
    0.5,
    -3.0,
    1e308,
    float("nan"),
    "",
    "x",
    [],
    [0],
    [[1, 2]],
    {},
]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_any_edit_ends_in_a_working_model_or_an_error(version):
    folder, rng, endings = FOLDERS[version - 1], random.Random(version), Counter()
    texts, rows = [(folder / f"{name}.json").read_text() for name in MODELS], pd.read_csv(folder / "rows.csv")
    for _ in range(200):
        document = json.loads(rng.choice(texts))
        holder, key = document, "model"
        while isinstance(part := holder[key], dict | list) and part and rng.random() < 0.9:
            keys = list(part) if isinstance(part, dict) else range(len(part))
            holder, key = part, rng.choice([*keys, *["head", "vocabulary"] * 6 * ("head" in keys)])
        holder[key] = rng.choice(JUNK)
        document["checksum"] = _checksum(document["model"])
        try:
            scored = predict_table(load_model(json.dumps(document).encode()), rows)
        except FPCError:
            endings["refused"] += 1
        else:
            endings["scored"] += 1
            assert scored["prediction"].notna().tolist() == [True] * len(rows)
    assert min(endings["scored"], endings["refused"]) > 15


def people(seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"illness": rng.choice(["asthma", "gout"], 200), "age": rng.integers(18, 90, 200)})
    return X.assign(salary=rng.choice([31_337.5, 98_765.5], 200)), X["age"] > 50


@pytest.mark.parametrize("model", [C45Classifier(), ScorecardClassifier(1), RuleClassifier(max_length=1)])
def test_a_file_holds_no_value_of_an_unused_column_and_cannot_tell_one_training_row(model):
    X, y = people(0)
    text = model_json(model.fit(X, y))
    assert model.needed_columns() == ["age"]
    assert not any(value in text for value in ("asthma", "gout", "31337", "98765", "hashes"))

    def told(scorer, rows):
        return "training_rows" in [note.code for note in score_report(scorer, rows).notes]

    loaded = load_model(text.encode())
    assert [told(model, rows) for rows in (X, X[:100], people(1)[0])] == [True, True, False]
    assert [told(loaded, rows) for rows in (X[::-1], X[:100], people(1)[0])] == [True, False, False]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("saved_again", [False, True])
def test_a_version_1_model_reads_a_cell_without_its_neighbours(saved_again):
    model, rows = load_model(VERSION_1 / "ensemble.json"), pd.read_csv(VERSION_1 / "rows.csv", dtype=str)[:2]
    model = load_model(model_json(model).encode()) if saved_again else model
    first_rows = [
        model.predict_proba(rows.assign(size=["2,000", size], day=["01/02/2024", day]))[0].tolist()
        for size, day in [("1,5", "01/13/2024"), ("1.5", "01/13/2024"), ("1.5", "13/01/2024")]
    ]
    assert first_rows[0] == first_rows[1] == first_rows[2]


def test_a_file_holds_no_count_of_a_rare_value(tmp_path):
    towns = pd.DataFrame({"town": ["Ayr"] * 30 + ["Ely"] * 28 + ["Rye"] * 2})
    save_model(PatternClassifier().fit(towns, towns["town"] == "Ayr"), tmp_path / "model.json")
    assert load_model(tmp_path / "model.json").profile_.spread.counts.tolist() == [30, 28, 0]  # 0 missing.


def test_a_failed_write_keeps_the_earlier_file(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "model.json"
    path.write_text("earlier")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(FPCError, match="No space"):
        save_model(C45Classifier().fit(*load_sample("iris")), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_what_cannot_be_saved(tmp_path):
    wrapped = PatternClassifier(classifier=LogisticRegression()).fit(*load_sample("iris"))
    for model, message in (
        (PatternClassifier(), "not fitted"),
        (wrapped, "another library"),
        ("x", "cannot be saved"),
    ):
        with pytest.raises(FPCError, match=message):
            save_model(model, tmp_path / "model.json")
