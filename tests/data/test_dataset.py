import numpy as np
import pandas as pd
import pytest

from fpc_core.data.dataset import prepare
from fpc_core.data.guessing.target import suggest_target_cuts
from fpc_core.data.reading import read_table
from fpc_core.messages.errors import FPCError

ROWS = range(40)
LABELS = ["no"] * 20 + ["yes"] * 20
COLOURS = ["red", "blue"] * 20


def table(**columns):
    return read_table(pd.DataFrame({"colour": COLOURS, **columns}).to_csv(index=False).encode())


def roles(data):
    return {column.name: column.role for column in data.columns}


def test_ids_that_predict_are_set_aside_and_can_come_back():
    source = table(n=ROWS, note=[f"called back on day {row}" for row in ROWS], bought=LABELS)
    data = prepare(source)
    assert list(data.X) == ["colour"] and data.y.name == "bought" and not data.warnings
    assert [column.reason.split(":")[0] for column in data.columns[1:]] == ["a row number", "free text"]
    back = prepare(source, " BOUGHT", roles={"N": "numeric", "note": "category"})
    assert list(back.X) == ["colour", "n", "note"]
    assert "given away by “n”:" in back.warnings[0]


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("same", ["x"] * 40, "ignored"),
        ("blank", [None] * 40, "ignored"),
        ("shuffled", [row * 7 % 40 for row in ROWS], "ignored"),
        ("customerID", [500 + row % 30 * 3 for row in ROWS], "ignored"),
        ("ticket", [f"T{row % 35}" for row in ROWS], "ignored"),
        ("store_id", [row % 3 for row in ROWS], "category"),
        ("ticked", ["x", None] * 20, "category"),
        ("paid", [20_011 + row * 7 % 40 * 997 for row in ROWS], "numeric"),
        ("weight", [row + 0.5 for row in ROWS], "numeric"),
        ("day", pd.date_range("2024-01-01", periods=40), "date"),
    ],
)
def test_suggested_role_does_not_depend_on_the_labels(name, values, role):
    for labels in (LABELS, LABELS[::2] * 2):
        assert roles(prepare(table(**{name: values}, y=labels)))[name] == role


def test_roles_change_the_type():
    source = table(n=[1, 2, 3, "many"] * 10, m=[1.0, 2.0] * 19 + ["?", "other"], y=LABELS)
    data = prepare(source, roles={"n": "numeric", "m": "category", "colour": "ignored"})
    np.testing.assert_array_equal(data.X["n"][:4], [1, 2, 3, np.nan])
    assert list(data.X["m"].cat.categories) == ["1", "2", "other"]
    assert "10 cells with “many”" in data.warnings[0]


def test_unlabelled_rows_are_counted_and_left_out():
    data = prepare(table(y=[None, 1, 0, "?"] * 10))
    assert data.rows[:4].tolist() == [1, 2, 5, 6] and data.y[:2].tolist() == ["1", "0"]
    assert data.X.index.equals(data.y.index) and data.X["colour"][0] == "blue"
    assert "Left out 20 rows" in " ".join(data.notes)


def test_target_is_guessed_by_name_before_place():
    assert prepare(table(Survived=LABELS, port=COLOURS)).target == "Survived"
    assert prepare(table(weight=[row + 0.5 for row in ROWS])).target == "colour"


def test_numeric_target_is_split():
    source = table(G3=[row % 20 + 0.5 for row in ROWS])
    assert suggest_target_cuts(source.frame["G3"]) == [10]
    with pytest.raises(FPCError, match="target_cuts, for example at 10"):
        prepare(source, "G3")
    sizes = prepare(source, "G3", target_cuts=[15, 9.5]).y.value_counts().to_dict()
    assert sizes == {"G3 < 9.5": 18, "9.5 ≤ G3 < 15": 12, "G3 ≥ 15": 10}


def test_giveaway_warning():
    data = prepare(table(refund=["a"] * 20 + [None] * 20, noise=np.sin(ROWS), y=LABELS))
    assert len(data.warnings) == 1 and "given away by “refund”:" in data.warnings[0]


def test_digest_follows_every_cell_name_and_type():
    base = {"n": [1, 2] * 20, "y": LABELS}
    digests = [
        prepare(table(**base)).digest,
        prepare(table(**base | {"n": [1, 2] * 19 + [1, 3]})).digest,
        prepare(table(**base | {"y": LABELS[::-1]})).digest,
        prepare(table(m=base["n"], y=LABELS)).digest,
        prepare(table(**base), roles={"n": "category"}).digest,
    ]
    assert len(set(digests)) == 5 and prepare(table(**base)).digest == digests[0]


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        (["yes"] * 40, {}, "only one class"),
        ([None] * 40, {}, "empty in every row"),
        ([f"n{row}" for row in ROWS], {}, "different value in each"),
        (LABELS, {"target": "color"}, "Did you mean “colour”"),
        (LABELS, {"target_cuts": [1]}, "no numbers to cut"),
        (ROWS, {"target_cuts": [99]}, "Move the cut"),
        (ROWS, {"target_cuts": ["ten"]}, "must be numbers"),
        (LABELS, {"roles": {"colour": "ignored"}}, "No column is left"),
        (LABELS, {"roles": {"colour": "numeric"}}, "holds no numbers"),
        (LABELS, {"roles": {"colour": "prose"}}, "must be one of"),
    ],
)
def test_bad_choice_names_its_cause(labels, options, message):
    with pytest.raises(FPCError, match=message):
        prepare(table(y=labels), **{"target": "y", **options})


def test_too_many_classes():
    source = read_table(("x,y\n" + "".join(f"{row % 3},c{row % 101}\n" for row in range(202))).encode())
    with pytest.raises(FPCError, match="limit of 100 classes"):
        prepare(source, "y")
