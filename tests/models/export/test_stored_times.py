"""Durations and instants, in the types that databases keep them in."""

import duckdb
import numpy as np
import pandas as pd
import pytest

from fpc_core import C45Classifier, Study, prepare, read_table, to_sql
from tests.models.export.engines import TABLE

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
with_time_types = pytest.mark.parametrize("engine", ["duckdb", "postgres"], indirect=True)

RANDOM = np.random.default_rng(0)
WAITS = pd.DataFrame({"wait": pd.to_timedelta([*RANDOM.integers(-50, 800, 199), None], "D")})
WAITS["wait"] += pd.to_timedelta(RANDOM.choice([0, 0.25, 5400], 200), "s")
IS_LONG = WAITS["wait"] > pd.Timedelta(days=400)


def picked(engine, rows, finding):
    query = f"SELECT id FROM {engine.table} {finding.where(engine.dialect)}"
    return rows.index.isin(engine.run(query, rows.assign(id=rows.index))["id"])


def assert_predicts(engine, rows, y):
    model = C45Classifier().fit(rows, y)
    scored = engine.run(to_sql(model, TABLE, engine.dialect), rows)
    assert scored["prediction"].tolist() == model.predict(rows).tolist() and set(scored["unseen"]) == {""}


@with_time_types
def test_an_interval_is_read_as_its_seconds(engine):
    assert_predicts(engine, WAITS, IS_LONG)
    own = WAITS["wait"][IS_LONG].min()
    finding = Study(WAITS, IS_LONG).segment(f"wait = {own.total_seconds()}")
    assert (picked(engine, WAITS, finding) == (WAITS["wait"] == own)).all()


def test_a_duration_kept_as_a_count_of_some_unit_is_named(engine):
    ticks = pd.DataFrame({"wait": [5_400_000]})
    query = to_sql(C45Classifier().fit(WAITS, IS_LONG), TABLE, engine.dialect)
    assert engine.run(query, ticks)["unseen"].tolist() == ["wait = 5400000"]
    assert engine.run(query, ticks.astype(float))["unseen"].tolist() == [""]


def test_a_where_clause_on_a_parquet_duration_stops_until_the_unit_is_given(tmp_path):
    WAITS.astype("m8[us]").assign(long=IS_LONG).to_parquet(path := tmp_path / "waits.parquet")
    data = prepare(read_table(path), "long")
    where = Study(data.X, data.y).segment(f"wait > {400 * 86_400}").where("duckdb")
    with pytest.raises(duckdb.Error, match="cannot read exactly: wait = "):
        duckdb.sql(f"FROM '{path}' {where}").fetchall()
    query = f"SELECT COUNT(*) FROM (SELECT TO_MICROSECONDS(wait) AS wait FROM '{path}') {where}"
    assert duckdb.sql(query).fetchall() == [(IS_LONG.sum(),)]


@with_time_types
def test_a_where_clause_stops_at_a_category_that_became_an_interval(engine):
    rows = pd.DataFrame({"slot": ["8:30:00", "9:30:00"] * 20})
    finding = Study(rows, rows["slot"], roles={"slot": "category"}).segment("slot = 8:30:00")
    assert (picked(engine, rows, finding) == (rows["slot"] == "8:30:00")).all()
    with pytest.raises(Exception, match="cannot read exactly: slot = 08:30:00"):
        picked(engine, rows.apply(pd.to_timedelta), finding)


@with_time_types
@pytest.mark.parametrize("zone", ["America/New_York", "-03:30", "UTC"])
def test_an_instant_is_read_on_the_training_clock_in_any_session(zone, engine, monkeypatch):
    monkeypatch.setenv("PGTZ", "Asia/Tokyo")
    times = pd.Series([*pd.date_range("2024-01-01", periods=199, freq="43h", tz=zone), None])
    rows, is_late = times.to_frame("at"), times.dt.hour > 12
    assert_predicts(engine, rows, is_late)
    monkeypatch.setenv("PGDATESTYLE", "SQL, DMY")
    finding = Study(rows, is_late).segment("at (hour) > 12 and at >= 2024-05-03")
    assert (picked(engine, rows, finding) == is_late & (times >= "2024-05-03")).all()
