import pytest

from fpc_core.data.dataset import prepare
from fpc_core.data.reading import read_table
from fpc_core.data.samples import load_sample, sample_info, sample_names, sample_table
from fpc_core.messages.errors import FPCError
from fpc_core.runtime.paths import APP_ROOT

# Rows, attributes, classes, rows of the largest class, missing cells.
COUNTS = {
    "austral": (690, 14, 2, 383, 0),
    "sonar": (208, 60, 2, 111, 0),
    "titanic": (2201, 3, 2, 1490, 0),
    "breast": (699, 9, 2, 458, 16),
    "diabetes": (768, 8, 2, 500, 0),
    "glass": (214, 9, 6, 76, 0),
    "iono": (351, 34, 2, 225, 0),
    "vehicle": (846, 18, 4, 218, 0),
    "zoo": (101, 16, 7, 41, 0),
    "labor": (57, 16, 2, 37, 326),
    "iris": (150, 4, 3, 50, 0),
    "wine": (178, 13, 3, 71, 0),
    "hepatic": (155, 19, 2, 123, 167),
    "lymph": (148, 18, 4, 81, 0),
    "auto": (205, 25, 6, 67, 59),
    "cleve": (303, 13, 2, 164, 6),
    "chess": (3196, 36, 2, 1669, 0),
    "tic-tac-toe": (958, 9, 2, 626, 0),
    "vote": (435, 16, 2, 267, 392),
    "german": (1000, 20, 2, 700, 0),
    "monks-1": (432, 6, 2, 216, 0),
    "sms": (2000, 1, 2, 1726, 0),
    "promoters": (106, 1, 2, 53, 0),
    "letter": (20000, 16, 26, 813, 0),
}


@pytest.mark.parametrize("name", sample_names())
def test_sample_is_whole_and_credited(name):
    X, y = load_sample(name)
    assert (*X.shape, y.nunique(), y.value_counts().max(), X.isna().sum().sum()) == COUNTS[name]
    assert sample_info(name).credit
    ignored = [column.name for column in prepare(sample_table(name)).columns if column.role == "ignored"]
    assert ignored == {"iono": ["a02"]}.get(name, [])


@pytest.mark.parametrize("name", ["labor", "german", "vote"])
def test_reading_a_sample_file_gives_the_sample(name):
    frame = read_table(APP_ROOT / "sample_data" / f"{name}.csv").frame
    assert frame.equals(sample_table(name).frame)


def test_nominal_codes_are_categories():
    X, _ = load_sample("Austral")
    assert list(X.select_dtypes("category")) == ["A1", "A4", "A5", "A6", "A8", "A9", "A11", "A12"]


def test_austral_has_its_decimal_points():
    X, _ = load_sample("austral")
    assert X[["A2", "A3", "A7"]].agg(["min", "max"]).to_numpy().tolist() == [[13.75, 0, 0], [80.25, 28, 28.5]]


@pytest.mark.parametrize("name", ["austral", "austral-shuffled-1"])
def test_class_names_are_added_only_on_request_and_keep_the_order(name):
    codes, named = (sample_table(name, class_names=asked).frame["class"] for asked in (False, True))
    assert list(codes.cat.categories) == ["0", "1"]
    assert list(named.cat.categories) == ["0 (refused)", "1 (approved)"]
    assert codes.cat.codes.equals(named.cat.codes)


def test_monks_follows_its_definition():
    X, y = load_sample("monks-1")
    assert ((X.a1.astype(str) == X.a2.astype(str)) | (X.a5 == "1")).equals(y == "1")


def test_unknown_sample_lists_the_known_ones():
    with pytest.raises(FPCError, match="austral, sonar"):
        load_sample("../README")
