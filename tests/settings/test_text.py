import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fpc_core import FPCError
from fpc_core.cli import main
from fpc_core.settings.judging import ThresholdSettings
from fpc_core.settings.text import read_number, read_numbers, read_settings, setting_text


@pytest.mark.parametrize(
    ("typed", "number"),
    [
        ("1,000", 1000),
        ("1,234,567", 1234567),
        ("1.234.567", 1234567),
        ("1,234.5", 1234.5),
        ("2,5", 2.5),
        ("1e3", 1000),
    ],
)
def test_every_box_reads_a_number_alike(typed, number):
    assert read_number(typed) == read_settings(ThresholdSettings(), {"miss_cost": typed}).miss_cost == number
    assert read_numbers(f"{typed}; 7") == (number, 7)


def test_a_comma_that_could_be_either_is_a_question(capsys):
    with pytest.raises(FPCError, match=r"Write 1500 or 1\.500"):
        read_settings(ThresholdSettings(), {"miss_cost": "1,500"})
    assert main(["evaluate", "iris", "--miss-cost", "1,500", "--alarm-cost", "1"]) == 2
    assert "Write 1500 or 1.500" in capsys.readouterr().err


@pytest.mark.parametrize("typed", ["nan", "inf", "1,2,3", "1..2", "", "%", "9" * 5000])
def test_what_is_no_number_is_not_read_as_one(typed):
    assert read_number(typed) is None


@settings(derandomize=True, max_examples=200)
@given(st.integers(-(10**20), 10**20) | st.floats(allow_nan=False, allow_infinity=False))
def test_a_number_in_a_link_reads_back_as_itself(number):
    assert repr(read_number(setting_text(number))) == repr(number)
