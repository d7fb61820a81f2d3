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


def rest_of(age, now):
    job = Interest()
    job.started_at, job._thread.resumed_at = now - age, now - 0.02
    return job.rest(now)


def test_only_a_long_job_rests_and_only_for_a_younger_one(young):
    now = young.stop.started_at + 1
    assert rest_of(60, now) == pytest.approx(0.08)
    assert rest_of(3, now) == 0
    assert rest_of(60, now + 50) == 0


def test_a_job_that_no_page_asks_about_stops():
    job = Interest()
    assert not job.is_set()
    job.asked_at -= 100
    assert job.is_set()
