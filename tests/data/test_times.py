"""Times are put in their true order, and an instant is read the same from any zone."""

import io

import numpy as np
import pandas as pd
import pytest

from fpc_core import FPCError, ItemEncoder, prepare, read_table
from fpc_core.data.parsing.time_order import time_order
from fpc_core.data.parsing.written import to_dates

IN_ORDER = [
    "09.2022|10.2022|01.2023|10.2030",
    "9.2022|10.2022|1.2023",
    "9/2022|11/2022|01/2023",
    "Sep-22|Nov-22|Jan-23",
    "Sep '99|Nov '00|Jan '01",
    "März 2022|Okt 2022|Januar 2023",
    "2022/9|2022/10|2023/1",
    "2022M09|2022M10|2023M01",
    "2022 Sep|2022 Oct|2023 Jan",
    "2022年9月|2022年10月",
    "2022Q4|2023-Q1|2023 Q2",
    "Q4 2022|Q1 2023|Q2/2023",
    "Q4-22|Q1-23",
    "4Q22|1Q23",
    "FY22 Q4|FY23 Q1",
    "H2 2022|H1 2023",
    "2023-W9|2023-W51|2024-W01",
    "KW 9/2023|KW 51/2023|KW 1/2024",
    "2023-9|2023-51|2024-1",
    "Week 2|Week 10|Week 11",
    "Jan|February|Oct",
    "Mon|Tuesday|Fri",
    "9:15 AM|12:05 PM|1:00 PM",
    "9:15|10:00|23:59",
    "01.03.2022|02.03.2022|01.04.2022",
    "2023-10-29T02:30:00+02:00|2023-10-29T02:15:00+01:00|2023-10-28T22:00:00-05:00",
    "2023-03-01 09:00 JST|2023-03-01 08:00 CET|2023-03-01 03:00 EST|2023-03-01 01:00 America/Los_Angeles",
    "-3|2.5|10",
    "2021.1|2021.2|2021.25|2021.5|2022.0",
    "2021.09|2021.10|2021.11|2022.01",
    "2021.2|2021.9|2021.11|2022.3",
    "999999|1012021|1634515200",
    "20111220|20120101|20121019",
    "18102021|01112021|05012022",
    "10182021|11012021|01052022",
    "21-10-18|21-10-30|21-11-02|21-11-09|22-01-05",
    "99-12-30|00-01-02",
    "01-12-21|01-01-22|01-01-30",
    "10/21|11/21|12/21|01/22",
    "1.1950|1.1987|1.2031",
    "2022-07-01T00:00+02:00|2022-12-01T00:00+01:00|9999-12-31T23:59:59+01:00",
]


@pytest.mark.parametrize("cells", IN_ORDER)
def test_time_order_is_true_from_text_a_file_and_pandas(cells):
    text = pd.Series(cells.split("|") * 2, name="when")
    file = text.to_frame().assign(y="a").to_csv(index=False).encode()
    for column in (text, read_table(file).frame["when"], pd.read_csv(io.BytesIO(file))["when"]):
        order = time_order(column)
        assert (np.diff(order[: len(text) // 2]) > 0).all() and order[0] == order[len(text) // 2]


def test_october_is_not_january_after_a_year_and_a_dot():
    cells = ["2021.1", "2021.2", "2021.10", "2022.1"]
    table = read_table("\n".join(["when,y", *(f"{cell},a" for cell in cells)]).encode())
    for column in (pd.Series(cells), table.frame["when"]):
        assert (np.diff(time_order(column)) > 0).all()


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ([2021.1, 2021.2, 2021.11], "January or October"),
        (["01022021", "02012021"], "day or the month first"),
        (["10/05", "10/21", "11/02"], "a month and a year, or a month and a day"),
    ],
)
def test_an_order_that_could_be_two_is_refused_with_the_cause(cells, cause):
    with pytest.raises(FPCError, match=cause):
        time_order(pd.Series(cells, name="when"))


def test_the_user_can_say_where_the_day_is_and_is_told_where_the_year_is():
    file = b"when,y\n01022021,a\n02012021,b\n"
    assert time_order(read_table(file, day_first=True).frame["when"]).argsort().tolist() == [1, 0]
    notes = read_table(b"when,y\n21-10-18,a\n21-10-19,b\n21-11-02,a\n").notes
    assert any("could have the year first" in note for note in notes)


def test_what_tells_no_time_has_no_order():
    assert np.isnan(time_order(pd.Series(["2022Q4", "soon", None, "2023Q1"]))).tolist() == [0, 1, 1, 0]
    assert np.isnan(time_order(pd.Series(["red", "blue"]))).all()
    assert np.isnan(time_order(pd.Series(["Spring 2022", "Fall 2022", "Spring 2023"]))).any()


@pytest.mark.parametrize(
    "text",
    [
        "2022-11-15T13:12:00Z",
        "20221115T131200Z",
        "2022-11-15 08:12:00.000-0500",
        "2022-11-15 14:12 +0100 CET",
        "2022-11-15T14:12+01:00[Europe/Berlin]",
        "2022-11-15 8:12 am America/New_York",
        "Tue, 15 Nov 2022 13:12:00 GMT",
        "Tue Nov 15 08:12:00 EST 2022",
        "Tue Nov 15 2022 18:42:00 GMT+0530 (India Standard Time)",
        "15/Nov/2022:06:12:00 -0700",
        "November 15, 2022 at 5:12 AM PST",
        "2022/11/15 2:12:00 PM GMT+1",
    ],
)
def test_zones_as_people_write_them(text):
    assert to_dates(pd.Series([text]))[0] == pd.Timestamp("2022-11-15 13:12", tz="UTC")


def test_rates_and_codes_are_no_months():
    frame = read_table(b"rate,part\n1.1950,SET-10\n1.2031,SET-11\n1.1987,SET-12\n").frame
    assert frame.dtypes.astype(str).tolist() == ["float64", "category"]


def test_iso_weeks_agree_with_pythons():
    days = pd.Series(pd.date_range("2014-12-20", "2027-01-10", freq="3D"))
    assert (to_dates(days.dt.strftime("%G-W%V-%u")) == days).all()


@pytest.mark.parametrize("as_file", [False, True])
@pytest.mark.parametrize("zone", ["Europe/Berlin", "Asia/Tokyo"])
def test_an_instant_is_read_the_same_from_any_zone(zone, as_file):
    times = pd.Series(pd.date_range("2023-01-01", periods=300, freq="29h", tz=zone), name="at")
    X, y = times.to_frame(), np.where(times.dt.hour >= 18, "late", "early")
    if as_file:
        X = prepare(read_table(X.assign(y=y).to_csv(index=False).encode()), "y").X
    encoder = ItemEncoder().fit(X, y)
    items = encoder.transform(X)
    assert (items["at (hour) > 17.5"] == (y == "late")).all()
    for other in (
        times.dt.tz_convert("UTC"),
        times.dt.tz_convert("America/Denver"),
        times.dt.tz_localize(None),
    ):
        for cells in (
            other,
            other.astype("str"),
            other.astype(object),
            other.convert_dtypes(dtype_backend="pyarrow"),
        ):
            assert encoder.transform(cells.to_frame()).equals(items)
