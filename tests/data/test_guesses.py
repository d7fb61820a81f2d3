"""Guesses about columns: the target, groups, and the order of classes."""

import numpy as np
import pandas as pd
import pytest

from fpc_core.data.class_order import class_order
from fpc_core.data.dataset import prepare
from fpc_core.data.guessing.groups import repeated_ids
from fpc_core.data.reading import read_table
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import worded


@pytest.mark.parametrize(("cell", "problem"), [("No", "only one class"), ("", "empty in every row")])
def test_a_usual_target_with_no_classes_is_not_passed_over(cell, problem):
    rows = "".join(f"{n}.5,{'card' if n % 2 else 'cash'},{cell}\n" for n in range(12))
    table = read_table(f"fee,PaymentMethod,Churn\n{rows}".encode())
    with pytest.raises(FPCError, match=f"“Churn” .*{problem}") as refusal:
        prepare(table)
    assert "--target" in worded(refusal.value, "command")
    assert prepare(table, "PaymentMethod").y.nunique() == 2


@pytest.mark.parametrize(
    ("names", "target"),
    [("Class Sex Survived", "Survived"), ("Species Sex Class", "Class"), ("Dept Sex Admit", "Admit")],
)
def test_the_target_of_a_table_of_counts(names, target):
    cells = pd.MultiIndex.from_product([list("abc"), list("fm"), list("yn")], names=names.split())
    frame = cells.to_frame(index=False)
    assert prepare(frame if target == "Class" else frame.assign(Freq=[3, 9, 40] * 4)).target == target


def test_a_repeated_id_is_found():
    owners = np.repeat(np.arange(30), 4)
    frame = pd.DataFrame(
        {
            "age": owners + 20,
            "order_id": range(120),
            "plan_id": owners % 3,
            "customerID": owners,
            "ref": [f"C{owner:04}" for owner in owners],
            "patient": [f"name {owner}" for owner in owners],
        }
    )
    assert repeated_ids(frame) == ["customerID", "ref", "patient"]


def test_classes_from_cuts_are_shown_from_low_to_high():
    table = read_table(("x,g\n" + "".join(f"{n % 3},{n - 10}\n" for n in range(30))).encode())
    classes = np.unique(prepare(table, "g", target_cuts=[-5, 2.5, 10]).y)
    assert list(classes[class_order(classes)]) == ["g < -5", "-5 ≤ g < 2.5", "2.5 ≤ g < 10", "g ≥ 10"]
    assert class_order(["no", "yes"]) == [0, 1]
