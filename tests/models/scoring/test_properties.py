"""A row's score depends on that row and the model, and on nothing else."""

import datetime
import io
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from fpc_core import (
    C45Classifier,
    FPCError,
    PatternClassifier,
    RuleClassifier,
    load_model,
    predict_table,
    prepare,
    read_table,
)
from fpc_core.items.kinds import KINDS
from fpc_core.models.model_file import model_json
from fpc_core.models.prediction import read_rows
from fpc_core.models.registry import MODELS

pytestmark = pytest.mark.filterwarnings("ignore:.*(trained on|drifted|training never saw)")
ROLES = {"remark": "text", "channels": "list", "path": "sequence"}
ODD_CELLS = [
    *["", "NA", "?", "1,234", "1.234", "0,5", "0.5", "1.234,5", "12%", "$3", "inf", "1", "0", "TRUE", "no"],
    *["08/01/2024", "25/01/2024", "01/25/2024", "45300", "C1", "c1", "new", "web; phone", "a,b", "8:30"],
]


def every_kind(n_rows=130):
    """Each column has a say in the class."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "amount": np.where(rng.random(n_rows) < 0.1, np.nan, rng.uniform(0, 2000, n_rows).round(3)),
            "count": rng.integers(0, 4, n_rows),
            "flag": rng.random(n_rows) < 0.5,
            "colour": rng.choice(["red", "Grün", "<b>", "a,b", None], n_rows),
            "many": [f"c{at % 60}" for at in range(n_rows)],
            "day": pd.Timestamp("2023-12-01") + pd.to_timedelta(rng.integers(0, 60, n_rows), "D"),
            "milk": pd.arrays.SparseArray(rng.random(n_rows) < 0.5),
            "remark": rng.choice(["wants a refund now", "not happy at all", "happy with it"], n_rows),
            "channels": rng.choice(["web; phone", "phone", "post; web"], n_rows),
            "path": rng.choice(["home > cart > pay", "home > pay > cart", "cart > home"], n_rows),
            "empty": np.nan,
        }
    )
    signs = [X["amount"] > 1000, X["count"] > 1, X["flag"], X["colour"] == "red", X["day"].dt.year > 2023]
    signs += [X["milk"].to_numpy(), X["remark"].str.contains("refund"), X["channels"].str.contains("web")]
    return X, pd.Series(np.where(np.sum(signs, axis=0) > 3, "yes", "no"), name="class")


@pytest.fixture(scope="module", params=MODELS)
def model(request):
    return MODELS[request.param].estimator(roles=ROLES).fit(*every_kind())


def answers(model, rows):
    scored = predict_table(model, rows)
    return scored.loc[:, "prediction":].reset_index(drop=True)


def chances(model, rows):
    return answers(model, rows).filter(like="probability").to_numpy()


def as_file(frame, format):
    frame, file = frame.assign(milk=frame["milk"].to_numpy()), io.BytesIO()
    getattr(frame, f"to_{format}")(file, index=False)
    return file.getvalue()


def test_the_table_has_every_kind(model):
    assert {type(feature) for feature in model.vocabulary_.features} == set(KINDS)


def test_a_row_scores_the_same_alone_and_among_others(model):
    rng, X = np.random.default_rng(list(type(model).__name__.encode())), every_kind()[0]
    rows = pd.DataFrame({name: rng.permutation(ODD_CELLS) for name in X})
    together = answers(model, rows)
    for some in (rng.integers(len(rows), size=1), rng.permutation(len(rows))[:6]):
        expected = together.iloc[some].reset_index(drop=True)
        assert answers(model, rows.iloc[some]).equals(expected)
    file = rows.iloc[some].to_csv(index=False).encode()
    assert answers(model, read_rows(model, file, keep_totals=True)).equals(expected)


def test_neighbours_that_show_another_notation_change_no_reading():
    X, y = every_kind(40)
    model = C45Classifier().fit(X[["amount", "day"]], y)

    def first_row(amount, day):
        rows = pd.DataFrame({"amount": ["1.234", amount], "day": ["08/01/2024", day]})
        return model.new_rows(rows).rows.frame.iloc[0].tolist()

    expected = [1.234, pd.Timestamp("2024-08-01")]
    assert first_row("0,5", "25/01/2024") == first_row("0.5", "01/25/2024") == expected


def test_training_rows_score_the_same_from_any_format_and_after_saving(model):
    X, loaded = every_kind()[0], load_model(model_json(model).encode())
    assert answers(loaded, X).equals(answers(model, X))
    for format in ("csv", "excel", "parquet"):
        assert (chances(loaded, read_rows(loaded, as_file(X, format))) == model.predict_proba(X)).all(), (
            format
        )


def test_a_model_learned_from_any_format_scores_every_format_alike():
    X, y = every_kind()
    files = [as_file(X.assign(**{"class": y}), format) for format in ("csv", "excel", "parquet")]
    found = []
    for training in files:
        data = prepare(read_table(training), roles=ROLES)
        model = PatternClassifier().fit(data.X, data.y)
        found += [model.predict_proba(data.X), *(chances(model, read_rows(model, file)) for file in files)]
    assert all((own == found[0]).all() for own in found)


NUMBERS, DAYS = list(range(10, 22)), pd.date_range("2010-06-01", periods=12, freq="366D")
ORDERED = [
    *(
        pd.Series(NUMBERS, dtype=dtype)
        for dtype in [
            "int8",
            "uint64",
            "float16",
            "float32",
            "Int16",
            "UInt8",
            "Float64",
            "object",
            "int64[pyarrow]",
            "Sparse[int]",
        ]
    ),
    pd.Series(map(Decimal, NUMBERS)),
    pd.Series(map(Decimal, NUMBERS), dtype=pd.ArrowDtype(pa.decimal128(5, 2))),
    pd.Series(pd.to_timedelta(NUMBERS, "h")),
    pd.Series(pd.to_timedelta(NUMBERS, "h")).astype(object),
    pd.Series(pd.to_timedelta(NUMBERS, "h")).astype("duration[s][pyarrow]"),
    pd.Series(map(datetime.time, NUMBERS)),
    pd.Series(map(datetime.time, NUMBERS), dtype="time64[us][pyarrow]"),
    *(pd.Series(days) for days in (DAYS, DAYS.as_unit("s"), DAYS.tz_localize("Asia/Tokyo"), DAYS.date)),
    pd.Series(DAYS.to_period("M")),
    pd.Series(DAYS).astype("timestamp[ms][pyarrow]"),
    pd.Series(DAYS.date).astype("date32[pyarrow]"),
]


@pytest.mark.parametrize("column", ORDERED, ids=lambda column: f"{column.dtype}-{type(column[0]).__name__}")
def test_a_dtype_with_an_order_keeps_it(column):
    """The values that are scored were never seen, so only their order can place them."""
    X, y = column.to_frame("x"), np.repeat(["low", "high"], 6)
    seen, new = [0, 2, 4, 5, 6, 7, 9, 11], [1, 3, 8, 10]
    model = load_model(model_json(C45Classifier().fit(X.iloc[seen], y[seen])).encode())
    assert model.predict(X.iloc[new]).tolist() == y[new].tolist()


UNORDERED = [
    *(pd.Series(["a", "b"], dtype=dtype) for dtype in ("str", "string[python]", "object", "category")),
    *(
        pd.Series([True, False], dtype=dtype)
        for dtype in ("bool", "boolean", "bool[pyarrow]", "Sparse[bool]")
    ),
    pd.Series(["a", "b"], dtype=pd.ArrowDtype(pa.string())),
    pd.Series(["a", "b"], dtype=pd.ArrowDtype(pa.dictionary(pa.int8(), pa.string()))),
    pd.Series([["a"], ["b"]], dtype=pd.ArrowDtype(pa.list_(pa.string()))),
    pd.Series([b"a", b"b"]),
    pd.Series([["a"], ["b"]]),
    pd.Series([{"a": 1}, {"a": 2}]),
    pd.Series([1, "a"]),
    pd.Series([2**60, 2**60 + 1]),
    pd.Series([1.5, 2.5], dtype="category"),
    pd.Series(pd.interval_range(0, 2)),
    pd.Series(["a", None], dtype="Sparse[object]"),
]


@pytest.mark.parametrize("column", UNORDERED, ids=lambda column: f"{column.dtype}-{type(column[0]).__name__}")
def test_any_other_dtype_keeps_its_values_apart(column):
    X = pd.concat([column] * 6, ignore_index=True).to_frame("x")
    model = load_model(model_json(RuleClassifier().fit(X, ["p", "q"] * 6)).encode())
    found = pd.concat([predict_table(model, X[at : at + 1]) for at in (0, 1)])
    assert (found["prediction"].tolist(), found["unseen"].tolist()) == (["p", "q"], ["", ""])


def test_complex_numbers_are_refused_by_name():
    with pytest.raises(FPCError, match="“x” holds complex numbers"):
        RuleClassifier().fit(pd.DataFrame({"x": [1j, 2j]}), ["p", "q"])
