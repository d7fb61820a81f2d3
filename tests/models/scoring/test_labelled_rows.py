"""A test table is read as the training table was."""

import pytest

from fpc_core import FPCError, prepare, read_table
from fpc_core.items.inputs import encode_classes
from fpc_core.models.scoring.labelled_rows import read_test_table


def read_as_trained(training, test, **arguments):
    data = prepare(read_table(training.encode()), "y", **arguments)
    classes = encode_classes(data.y, len(data.y))[0]
    frame, numbers = read_test_table(data.X, "y", classes, read_table(test.encode()))
    return frame, classes[numbers].tolist()


def test_classes_that_are_equal_as_numbers_stay_apart():
    training = "x,y\n" + "a,1.1\nb,1.10\nc,1.2\n" * 3
    assert read_as_trained(training, "x,y\nb,1.10\nc,1.2\nb,1.10\n")[1] == ["1.10", "1.2", "1.10"]


def test_one_class_in_another_spelling_is_scored_and_cells_follow_training():
    training = "x;y\n" + "1.200,5;a\n2.500;b\n" * 3
    frame, labels = read_as_trained(training, "Y,X\nA,1.500\n,2.000\nA,2.100\n")
    assert labels == ["a", "a"] and frame["x"].tolist() == [1500, 2100]


def test_a_numeric_target_is_split_as_in_training():
    training = "x,y\n" + "a,3\nb,14\n" * 3
    assert read_as_trained(training, "x,Y\na,10\nb,9.5\n", target_cuts=[10])[1] == ["y ≥ 10", "y < 10"]


@pytest.mark.parametrize(("test", "named"), [("x,y\na,c\nb,a\n", "“c”"), ("x,z\na,a\nb,b\n", "“y”")])
def test_what_cannot_be_tested_is_named(test, named):
    with pytest.raises(FPCError, match=named):
        read_as_trained("x,y\n" + "a,a\nb,b\n" * 3, test)
