"""The queue, seen from outside. Work waits at gates, so no test depends on how fast the machine is."""

import pickle
from threading import Event

import pytest

from fpc_core.messages.errors import FPCError
from fpc_core.runtime.cache import Cache
from fpc_core.runtime.cancel import checkpoint
from fpc_core.runtime.jobs import Jobs, Priority
from fpc_core.runtime.pace import Pace
from fpc_core.runtime.request import Request
from fpc_core.settings.learning import Settings

PATIENCE = 30


class Gate:
    def __init__(self, key, log=None, is_open=False):
        self.key, self.log = key, [] if log is None else log
        self.reached, self.opened = Event(), Event()
        if is_open:
            self.opened.set()

    def go_through(self):
        self.log.append(self.key)
        self.reached.set()
        while not self.opened.wait(0.002):
            checkpoint()
        return self.key


def stream(*gates):
    for gate in gates:
        yield gate.go_through()


def halfway(gate, progress):
    progress(1, 2, "half")
    return gate.go_through()


def fail(is_memory):
    raise MemoryError if is_memory else FPCError("No.")


def finished(ticket):
    assert ticket.job.ended.wait(PATIENCE)
    return ticket.job


def occupy(jobs, priority=Priority.NOW):
    gate = Gate("blocker")
    ticket = jobs.submit(Request(gate.go_through), priority)
    assert gate.reached.wait(PATIENCE)
    return gate, ticket


@pytest.fixture
def jobs():
    return Jobs(Cache(), cores=1, long_seconds=3600)


def test_a_request_is_a_plain_value():
    request = Request(Settings(delta=2).words, "delta")
    copy = pickle.loads(pickle.dumps(request))
    assert (copy.key, copy.run()) == (request.key, "δ: 2")
    assert Request(repr, Settings(min_support=1)).key != Request(repr, Settings(min_support=1.0)).key


@pytest.mark.parametrize("call", [(lambda: 1,), (repr, object())])
def test_a_request_refuses_what_its_key_cannot_see(call):
    with pytest.raises(TypeError):
        Request(*call)


def test_the_same_request_runs_once_for_all_who_ask_now_or_later(jobs):
    gate = Gate("a")
    first, second = (jobs.submit(Request(gate.go_through)) for _ in range(2))
    assert gate.reached.wait(PATIENCE)
    first.release()
    gate.opened.set()
    assert finished(second).value == "a"
    assert jobs.submit(Request(gate.go_through)).job.value == "a"
    assert gate.log == ["a"]


def test_work_stops_when_the_last_asker_leaves_and_can_be_asked_for_again(jobs):
    gate, ticket = occupy(jobs)
    unstarted = Gate("b")
    jobs.submit(Request(unstarted.go_through)).release()
    ticket.release()
    assert not finished(ticket).is_done
    gate.opened.set()
    assert finished(jobs.submit(Request(gate.go_through))).value == "blocker"
    assert unstarted.log == []


def test_leased_work_stops_when_nobody_polls(jobs):
    request = Request(Gate("a").go_through)
    job = jobs.lease("tab", request, Priority.NOW, 0.5)
    for _ in range(70):
        assert not job.ended.wait(0.01) and jobs.lease("tab", request, Priority.NOW, 0.5) is job
    assert job.ended.wait(PATIENCE) and not job.is_done


def test_a_holder_of_a_lease_has_one_job(jobs):
    first, second = (jobs.lease("tab", Request(Gate(key).go_through), Priority.NOW, 60) for key in "ab")
    assert first.ended.wait(PATIENCE)
    assert jobs.lease("tab", second.request, Priority.IDLE, 60) is second and not second.ended.is_set()
    assert jobs.lease("tab", None, Priority.NOW, 60) is None
    assert second.ended.wait(PATIENCE) and not second.is_done


def test_jobs_start_by_priority_then_in_the_order_asked(jobs):
    (blocker, _), log = occupy(jobs), []
    asked = [("idle", 2), ("soon", 1), ("first", 0), ("second", 0), ("raised", 2), ("raised", 0)]
    gates = {name: Gate(name, log) for name, _ in asked}
    tickets = {name: jobs.submit(Request(gates[name].go_through), Priority(rank)) for name, rank in asked}
    blocker.opened.set()
    expected = ["first", "second", "raised", "soon", "idle"]
    for name in expected:
        gates[name].opened.set()
        finished(tickets[name])
    assert log == expected


def test_a_runaway_keeps_nobody_waiting():
    jobs = Jobs(Cache(), cores=1, long_seconds=0.02)
    _, runaway = occupy(jobs)
    for priority in Priority:
        assert finished(jobs.submit(Request(Gate(priority.name, is_open=True).go_through), priority)).is_done
    assert not runaway.job.ended.is_set()
    runaway.release()


def test_idle_work_keeps_nobody_waiting(jobs):
    _, idle = occupy(jobs, Priority.IDLE)
    assert finished(jobs.submit(Request(abs, -1))).value == 1
    idle.release()


def test_generators_take_turns(jobs):
    (blocker, _), log = occupy(jobs), []
    last = Gate("a3", log)
    a1, a2, b1, b2 = (Gate(name, log, is_open=True) for name in ("a1", "a2", "b1", "b2"))
    a, b = (jobs.submit(Request(stream, *gates), Priority.IDLE) for gates in ((a1, a2, last), (b1, b2)))
    blocker.opened.set()
    assert last.reached.wait(PATIENCE)
    assert (log, a.job.is_done) == (["a1", "b1", "a2", "b2", "a3"], False)
    last.opened.set()
    assert finished(a).is_done and finished(b).is_done


def test_progress_and_the_result_so_far_can_be_read(jobs):
    gate = Gate("a")
    ticket = jobs.submit(Request(halfway, gate))
    assert gate.reached.wait(PATIENCE)
    assert (ticket.job.pace.share, ticket.job.partial) == (0.5, "half")
    ticket.release()


@pytest.mark.parametrize("is_memory, words", [(False, "No."), (True, "not enough memory")])
def test_an_error_reaches_the_asker_and_the_queue_goes_on(jobs, is_memory, words):
    error = finished(jobs.submit(Request(fail, is_memory))).error
    assert isinstance(error, FPCError) and words in str(error)
    assert finished(jobs.submit(Request(abs, -1))).value == 1


def test_the_time_left_ignores_steps_that_came_from_the_cache():
    now = [0.0]
    pace = Pace(lambda: now[0])
    pace.reach(0.5)
    assert pace.seconds_left is None
    now[0] = 10
    pace.reach(0.6)
    assert pace.seconds_left == pytest.approx(40)
    now[0] = 15
    assert pace.seconds_left == pytest.approx(35)
    pace.reach(0.1)
    assert pace.seconds_left is None
