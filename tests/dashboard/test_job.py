from threading import Event

import pytest

from fpc_core.ui.job import Interest, Job


@pytest.fixture
def young():
    release = Event()
    job = Job(object(), lambda _: release.wait(), False)
    yield job
    release.set()
    job.ended.wait()


@pytest.mark.parametrize(
    "age, other_age, other_idle, rests",
    [(60, 2, 0, True), (3, 1, 0, False), (60, 50, 0, False), (60, 10, 9, False)],
)
def test_only_a_long_job_rests_and_only_for_a_young_busy_one(young, age, other_age, other_idle, rests):
    job, now = Interest(), young.stop.started_at + 1000
    job.started_at = now - age
    young.stop.started_at, young.stop.busy_at = now - other_age, now - other_idle
    assert job.is_in_the_way(now) == rests


def test_a_job_that_no_page_asks_about_stops():
    job = Interest()
    assert not job.is_set()
    job.asked_at -= 100
    assert job.is_set()
