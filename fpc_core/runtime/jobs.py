"""A queue of requests, run in threads. Those who ask for the same thing share one job."""

import time
from collections.abc import Hashable, Iterator
from enum import IntEnum
from threading import Condition, Event, Thread
from typing import Any

from fpc_core.messages.errors import Cancelled, FPCError
from fpc_core.runtime.cache import Cache
from fpc_core.runtime.cancel import cancellable, checkpoint
from fpc_core.runtime.pace import Pace
from fpc_core.runtime.request import Request

_LONG_SECONDS = 2.0


class Priority(IntEnum):
    NOW = 0  # Someone is waiting for it.
    SOON = 1  # Someone is about to.
    IDLE = 2  # Run one at a time, and only while nothing else is to do.


class Job:
    """A request on its way. Any thread may read it.

    Once `is_done`, `value` is the result. `ended` is also set by an `error`, and when nobody wants it.
    """

    def __init__(self, request: Request) -> None:
        self.request, self.ended = request, Event()
        self.is_done = False
        self.value: Any = None
        self.partial: Any = None
        self.error: Exception | None = None
        self.asked_at = time.monotonic()
        self.has_started = False
        self.pace = Pace()  # Of the whole work if it reports progress, or else of its current loop.
        self._stop = Event()
        self._tickets: set[Ticket] = set()
        self._turns: Iterator[Any] | None = None

    def _advance(self) -> None:
        """Run to the end, or to a generator's next `yield`."""
        if not self.has_started:
            self.has_started, self.pace = True, Pace()
        try:
            with cancellable(self._stop, None if self.request.reports_progress else self.pace.reach):
                checkpoint()
                if not self.request.is_generator:
                    self.value, self.is_done = self.request.run(self._report), True
                else:
                    self._turns = self._turns or self.request.run(self._report)
                    self.is_done = next(self._turns, StopIteration) is StopIteration
        except Cancelled:
            self._stop.set()
        except MemoryError:
            self.error = FPCError(
                "There is not enough memory for this. Raise min support or lower the pattern budget."
            )
        except Exception as error:  # For whoever asked to raise or show.
            self.error = error

    def _report(self, done: int, total: int, partial: Any) -> None:
        self.pace.reach(done / max(total, 1))
        self.partial = partial


class Ticket:
    """One asker's claim on a job. The job stops when its last ticket is released."""

    def __init__(self, jobs: "Jobs", job: Job, priority: Priority) -> None:
        self.job, self.priority, self.is_released = job, priority, False
        self._jobs = jobs

    def release(self) -> None:
        self._jobs._release(self)


class Jobs:
    """Starts jobs by priority, then in the order asked, `cores` at a time. Results go to `cache`.

    A job that has run for `long_seconds` goes on, but no longer keeps others waiting. A generator goes
    to the back of the queue at each `yield`.
    """

    def __init__(self, cache: Cache, cores: int, long_seconds: float = _LONG_SECONDS) -> None:
        self._cache, self._cores, self._long_seconds = cache, cores, long_seconds
        self._wanted: dict[str, Job] = {}
        self._waiting: list[Job] = []
        self._running: dict[Job, tuple[Priority, float]] = {}
        self._changed = Condition()
        self._has_dispatcher = False
        self._leases: dict[Hashable, tuple[Ticket | None, float]] = {}

    def submit(self, request: Request, priority: Priority = Priority.NOW) -> Ticket:
        with self._changed:
            job = self._wanted.get(request.key) or self._new_job(request)
            ticket = Ticket(self, job, priority)
            job._tickets.add(ticket)
            self._wake()
        return ticket

    def lease(
        self, holder: Hashable, request: Request | None, priority: Priority, seconds: float
    ) -> Job | None:
        """For an asker who polls, and may vanish: the job is wanted until `seconds` after the last call.

        A holder has one job. Asking for another, or for None, gives up the one before.
        """
        with self._changed:
            if holder not in self._leases:
                Thread(target=self._end_lease, args=(holder,), daemon=True).start()
            old = self._leases.get(holder, (None,))[0]
            if old and request and old.job.request.key == request.key:
                ticket: Ticket | None = old
                old.priority = priority
                self._wake()
            else:
                ticket = self.submit(request, priority) if request else None
                if old:
                    old.release()
            self._leases[holder] = ticket, time.monotonic() + seconds
        return ticket.job if ticket else None

    def _end_lease(self, holder: Hashable) -> None:
        while True:
            with self._changed:
                ticket, ends_at = self._leases[holder]
                if (left := ends_at - time.monotonic()) <= 0:
                    del self._leases[holder]
                    if ticket:
                        ticket.release()
                    return
            time.sleep(left)

    def _new_job(self, request: Request) -> Job:
        job = Job(request)
        if stored := self._cache.peek(("job", request.key)):
            (job.value,), job.is_done = stored, True
            job.ended.set()
        else:
            self._wanted[request.key] = job
            self._waiting.append(job)
        return job

    def _release(self, ticket: Ticket) -> None:
        job = ticket.job
        with self._changed:
            ticket.is_released = True
            job._tickets.discard(ticket)
            if job._tickets or self._wanted.get(job.request.key) is not job:
                return
            del self._wanted[job.request.key]
            job._stop.set()
            if job in self._waiting:
                self._waiting.remove(job)
                job.ended.set()

    def _wake(self) -> None:
        self._changed.notify()
        if self._waiting and not self._has_dispatcher:
            self._has_dispatcher = True
            Thread(target=self._dispatch, daemon=True).start()

    def _dispatch(self) -> None:
        with self._changed:
            while self._waiting:
                job = min(self._waiting, key=_priority)
                if self._has_room(_priority(job)):
                    self._waiting.remove(job)
                    self._running[job] = _priority(job), time.monotonic()
                    Thread(target=self._run, args=(job,), daemon=True).start()
                else:
                    self._changed.wait(self._long_seconds / 8)
            self._has_dispatcher = False

    def _has_room(self, priority: Priority) -> bool:
        recently = time.monotonic() - self._long_seconds
        young = [own for own, started_at in self._running.values() if started_at > recently]
        if priority == Priority.IDLE:
            return not young and all(own != priority for own, _ in self._running.values())
        return sum(own <= priority for own in young) < self._cores

    def _run(self, job: Job) -> None:
        job._advance()
        if job.is_done:
            self._cache.put(("job", job.request.key), (job.value,))
        with self._changed:
            del self._running[job]
            if job.is_done or job.error or job._stop.is_set():
                if self._wanted.get(job.request.key) is job:
                    del self._wanted[job.request.key]
                job._turns = None
                job.ended.set()
            else:
                self._waiting.append(job)
            self._wake()


def _priority(job: Job) -> Priority:
    return min(ticket.priority for ticket in job._tickets)
