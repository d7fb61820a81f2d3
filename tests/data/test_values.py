from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from fpc_core.data.parsing.values import category_key, category_label
from fpc_core.data.parsing.written import to_dates, to_numbers


@pytest.mark.parametrize(
    "spellings",
    [
        (1, 1.0, "1", "1.0", " 1 ", np.int8(1), np.float32(1), Decimal("1.00")),
        (True, np.True_, "true", "TRUE"),
        ("Sète", "Se\u0300te", " SÈTE\u00a0"),
        ("O'Neil", "O’Neil"),
        ("male", "ｍａｌｅ", "male."),
        (0, -0.0, "0.0", "-0"),
    ],
)
def test_spellings_of_one_category_share_a_key(spellings):
    assert len({category_key(value) for value in spellings}) == 1


def test_different_values_keep_different_keys():
    values = [1, 10, 100.0, -1, 0.1, True, "None", "NA", "nan", 2**60, 2**60 + 1, "1e1", "m2", "m²"]
    assert len({category_key(value) for value in values} - {None}) == len(values)


@pytest.mark.parametrize("value", [None, np.nan, pd.NaT, pd.NA, np.datetime64("NaT"), "", " \t"])
def test_missing_values_have_no_key(value):
    assert category_key(value) is None


def test_any_object_has_a_key():
    class Unprintable:
        def __str__(self):
            raise RuntimeError

    assert all(category_key(value) for value in (Unprintable(), [1], {}, np.ones(3), b"\xff"))


def test_labels_are_tidy():
    labels = [category_label(value) for value in (1.0, 2.5, " a  b ", pd.Timestamp("2024-01-05"))]
    assert labels == ["1", "2.5", "a b", "2024-01-05"]


@pytest.mark.parametrize(
    ("text", "number"),
    [
        *[
            (text, 1234.5)
            for text in ("1,234.5", "1.234,5", "1\u00a0234,5", "1'234.5", "$1,234.50", "1234,5 €")
        ],
        *[(text, -5) for text in ("(5)", "5-", "−5", "-$5", "($5.00)")],
        ("12,34,567", 1234567),
        ("12 %", 12),
        ("１２", 12),
        (".28", 0.28),
        ("1,5E3", 1500),
        *[(text, np.nan) for text in ("about 5", "1,2,3", "#DIV/0!", "1e999", "5-6", "๑2", "2024-01-05")],
    ],
)
def test_numbers_as_people_write_them(text, number):
    np.testing.assert_array_equal(to_numbers(pd.Series([text, None])), [number, np.nan])


def test_a_stored_number_is_not_read_as_thousands():
    assert to_numbers(pd.Series([1.234, "2,5"])).tolist() == [1.234, 2.5]


@pytest.mark.parametrize(
    "text",
    [
        *("2024-01-31", "2024/1/31", "31/01/2024", "1/31/24", "31.01.2024", "31 Jan 2024", "31-Jan-24"),
        *(
            "Wednesday, January 31st, 2024",
            "20240131",
            "45322",
            "2024-01-31T00:00:00+09:00",
            "1/31/2024 12:00 AM",
        ),
    ],
)
def test_dates_as_people_write_them(text):
    dates = to_dates(pd.Series([text, "soon"], index=[5, 6]))
    assert dates[5].tz_localize(None) == pd.Timestamp("2024-01-31")
    assert dates[6] is pd.NaT
