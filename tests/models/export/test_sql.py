"""The SQL, run in real engines, gives the model's own answers."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sqlglot
from sklearn.linear_model import LogisticRegression

from fpc_core import (
    C45Classifier,
    FPCError,
    PatternClassifier,
    PatternEnsembleClassifier,
    RuleClassifier,
    Study,
    load_model,
    load_sample,
    predict_table,
    prepare,
    save_model,
)
from fpc_core.cli import main
from fpc_core.models.export.sql import to_sql
from tests.models.export.awkward import (
    COUNT,
    DATE,
    FLAG,
    MODELS,
    NUMBER,
    TEXT,
    VALUES,
    fitted,
    new_rows,
    training,
)
from tests.models.export.engines import TABLE, in_sqlite
from tests.models.export.messy import table

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
VERSION_1 = Path(__file__).parents[1] / "version_1"


def assert_same_answers(model, rows, engine):
    scored = engine.run(to_sql(model, TABLE, engine.dialect), rows)
    titles = [f"probability[{name}]" for name in model.classes_]
    assert list(scored) == [*rows, "prediction", *titles, "unseen"]
    np.testing.assert_allclose(scored[titles].to_numpy(float), model.predict_proba(rows), rtol=0, atol=1e-12)
    assert scored["prediction"].tolist() == model.predict(rows).tolist()


@pytest.mark.parametrize("name", MODELS)
def test_the_query_answers_as_the_model_does(name, engine):
    model = fitted(name)
    assert {NUMBER, TEXT} <= set(model.needed_columns())
    assert_same_answers(model, new_rows(model), engine)


@cache
def small_ensemble():
    X, y = training()
    return PatternEnsembleClassifier().fit(X[[NUMBER, TEXT]][:80], 10 * (y[:80] == y[0]))


def test_an_ensemble_with_whole_numbers_for_classes(engine):
    model = small_ensemble()
    assert_same_answers(model, new_rows(model), engine)


@pytest.mark.parametrize(
    "path", [p for p in VERSION_1.glob("*.json") if "probab" not in p.name], ids=lambda p: p.stem
)
def test_a_model_of_file_version_1_is_exported(path, engine):
    rows = pd.read_csv(VERSION_1 / "rows.csv", keep_default_na=False, na_values=[""])
    assert_same_answers(load_model(path), rows, engine)


def test_numbers_stored_as_text_and_codes_stored_as_numbers(engine):
    X = pd.DataFrame({"paid": np.arange(60) + 0.5, "plan": list("123") * 20})
    model = C45Classifier().fit(X, (X["paid"] > 9) & (X["plan"] == "2"))
    rows = pd.DataFrame({"paid": ["100", " ", "9", "10.5", "100"], "plan": [2, 2, 2, 2, np.nan]})
    assert model.needed_columns() == ["paid", "plan"]
    assert_same_answers(model, rows, engine)


@pytest.mark.parametrize("kind", [C45Classifier, RuleClassifier, PatternClassifier])
def test_a_model_that_learned_nothing(kind, engine):
    X = pd.DataFrame({"x": ["a"] * 20})
    assert_same_answers(kind().fit(X, ["no"] * 12 + ["yes"] * 8), X, engine)


def test_a_column_that_the_table_lacks_is_an_error():
    model = fitted("tree")
    with pytest.raises(pd.errors.DatabaseError, match="no such column"):
        in_sqlite(to_sql(model, TABLE), new_rows(model).drop(columns=TEXT))


@pytest.mark.parametrize("dialect", ["postgres", "spark"])
def test_other_dialects_are_one_select_with_the_names_intact(dialect):
    [query] = sqlglot.parse(to_sql(fitted("tree"), "sales.new rows", dialect), dialect)
    assert isinstance(query, sqlglot.exp.Select)
    assert {NUMBER, TEXT} <= {column.name for column in query.find_all(sqlglot.exp.Column)}
    assert [(own.db, own.name) for own in query.find_all(sqlglot.exp.Table) if own.db] == [
        ("sales", "new rows")
    ]
    assert VALUES[0].lower() in {own.this for own in query.find_all(sqlglot.exp.Literal)}


@pytest.mark.parametrize(
    "conditions",
    [
        [f"{NUMBER} >= 0.5", f"{TEXT} != {VALUES[0]}"],
        [f"{NUMBER} is missing", f"{COUNT} = 2"],
        [f"{TEXT} = {VALUES[2]}", f"{COUNT} < 3", "paid = True"],
        [f"{DATE} (weekday) = Sunday", f"{DATE} (year) > 2020", FLAG],
    ],
)
def test_a_where_clause_picks_the_finding_s_rows(conditions, engine):
    X, y = training()
    found = Study(X, y).segment(conditions)
    rows = X.assign(**{FLAG: np.asarray(X[FLAG]), "id": range(len(X))})
    picked = engine.run(f"SELECT id FROM {engine.table} {found.where(engine.dialect)}", rows)
    assert picked["id"].tolist() == np.flatnonzero(found.rows).tolist() != []


def test_what_cannot_be_exported_is_refused_by_name():
    X, y = load_sample("iris")
    twins = pd.DataFrame({"a": list("0011") * 9, "A": list("0101") * 9})
    for call, words in [
        (lambda: to_sql(PatternClassifier(classifier=LogisticRegression()).fit(X, y)), "LogisticRegression"),
        (lambda: to_sql(LogisticRegression()), "LogisticRegression"),
        (lambda: to_sql(C45Classifier()), "not fitted"),
        (lambda: to_sql(fitted("tree"), dialect="oracle"), "oracle"),
        (lambda: to_sql(fitted("tree"), table=""), "table's name"),
        (lambda: to_sql(C45Classifier().fit(twins, [0, 0, 0, 1] * 9)), "for one column"),
    ]:
        with pytest.raises(FPCError, match=words):
            call()


def test_the_command_writes_the_query(tmp_path, capsys):
    save_model(fitted("tree"), path := str(tmp_path / "tree.json"))
    assert main(["export", path, "--to", "sql", "--dialect", "PostgreSQL", "--table", "t"]) == 0
    written = capsys.readouterr()
    assert written.out == to_sql(fitted("tree"), "t", "postgres") + "\n"
    assert main(["export", path, "--to", "xlsx"]) == 2
    assert "Only a scorecard" in capsys.readouterr().err
    assert main(["export", path, "--to", "sql", "-o", path]) == 2


def test_unseen_names_a_new_category_and_text_among_numbers(engine):
    X = pd.DataFrame({"paid": np.arange(60) + 0.5, "plan": list("abc") * 20})
    model = C45Classifier().fit(X, (X["paid"] > 29) & (X["plan"] == "b"))
    rows = pd.DataFrame({"paid": ["12", "a lot", "12", "900", "n/a"], "plan": ["B", "b", "z", "Z", "?"]})
    expected = ["", "paid = a lot", "plan = z", "paid = 900; plan = Z", ""]
    assert engine.run(to_sql(model, TABLE, engine.dialect), rows)["unseen"].tolist() == expected
    assert predict_table(model, rows)["unseen"].tolist() == expected


def test_a_basket_flag_that_is_missing_or_zero_is_absent(engine):
    X = pd.DataFrame({"milk": pd.arrays.SparseArray([True, False] * 10)})
    query = to_sql(C45Classifier().fit(X, ["in", "out"] * 10), TABLE, engine.dialect)
    scored = engine.run(query, pd.DataFrame({"milk": ["N/A", "?", "0.00", None, "1.0", "Yes", "2"]}))
    assert scored["prediction"].tolist() == ["out"] * 4 + ["in"] * 3
    assert scored["unseen"].tolist() == [""] * 6 + ["milk = 2"]


def test_the_added_columns_get_names_of_their_own(engine):
    rows = pd.DataFrame({"x": list("abcd") * 10, "prediction": range(40)})
    labels = rows["x"].map({"a": "é" * 40 + "1", "b": "é" * 40 + "2", "c": "aa", "d": "AA"})
    data = prepare(rows.assign(kind=labels.replace({"AA": "bb"})), "kind")
    for model in (C45Classifier().fit(rows, labels), C45Classifier().fit(data.X, data.y)):
        scored = engine.run(to_sql(model, TABLE, engine.dialect), rows)
        assert list(scored)[:3] == [*rows, "new prediction"]
        assert all(name.endswith("]") for name in scored.columns[3:-1]) and scored.columns.is_unique
        np.testing.assert_allclose(scored.iloc[:, 3:-1].to_numpy(float), model.predict_proba(rows))


def test_single_precision_and_long_whole_numbers(engine):
    X = pd.DataFrame({"x": [0.1, 0.3, 0.4, 0.7] * 10, "code": 2**60 + np.repeat([0, 1], 20)})
    y = (X["x"] > 0.3) & (X["code"] % 2 == 1)
    model = RuleClassifier(cuts={"x": [0.3]}).fit(X, y)
    scored = engine.run(
        to_sql(model, TABLE, engine.dialect), X if engine.dialect == "sqlite" else X.astype({"x": "float32"})
    )
    assert scored["prediction"].tolist() == y.tolist()


def test_a_sequence_column_is_refused_by_name():
    X = pd.DataFrame({"path": ["home > cart > pay", "home > pay > cart"] * 20})
    model = C45Classifier(roles={"path": "sequence"}).fit(X, [0, 1] * 20)
    with pytest.raises(FPCError, match="“path” is a sequence column, which DuckDB cannot"):
        to_sql(model, dialect="duckdb")


def test_a_model_of_very_many_basket_items(engine, monkeypatch):
    X = pd.DataFrame(np.random.default_rng(0).random((100, 80)) < 0.1).add_prefix("item ")
    model = PatternClassifier(C=0.1, max_length=1).fit(X.astype(pd.SparseDtype(bool)), X["item 0"])
    assert len(model.needed_columns()) == 80
    assert_same_answers(model, X[:5].astype(int), engine)
    monkeypatch.setattr("fpc_core.models.export.dialects._MOST_COLUMNS", 60)
    with pytest.raises(FPCError, match="columns at once"):
        to_sql(model, TABLE, engine.dialect)


@pytest.mark.parametrize("style", ["american", "city"])
def test_a_where_clause_takes_sets_days_and_not_missing(style, engine):
    text, data = table((style,), 0)
    study, cells = Study(data.X, data.y), data.X[style]
    if style == "city":
        some = [own for own in cells.dropna().unique() if "hare" not in own.lower()]
        expected = {
            f"city in {{{some[0]}, {some[1]}}}": cells.isin(some),
            "city is not missing": cells.notna(),
        }
    else:
        expected = {"american >= 2000-06-15": cells >= "2000-06-15"}
    for condition, rows in expected.items():
        query = f"SELECT id FROM {engine.table} {study.segment([condition]).where(engine.dialect)}"
        assert (
            engine.run(query, text.assign(id=range(len(text))))["id"].tolist()
            == np.flatnonzero(rows).tolist()
        )
