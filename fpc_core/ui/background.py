"""Work in the background: with progress, with a Cancel that works, and never passing for newer work."""

import time
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import streamlit as st

from fpc_core.messages.errors import FPCError
from fpc_core.runtime.jobs import Job, Ticket
from fpc_core.runtime.kernel import COMPILING, compile_notice
from fpc_core.runtime.pace import duration_text
from fpc_core.runtime.request import Request, key_of
from fpc_core.runtime.server import JOBS
from fpc_core.settings.declaration import Declared
from fpc_core.ui import text

T = TypeVar("T")

_POLL_SECONDS = 0.4
_REDRAW_SECONDS = 1.0
_LONG_SECONDS = 3


@dataclass(frozen=True)
class Answer(Generic[T]):
    """The finished result if `is_final`. Otherwise a partial one, a labelled earlier one, or None."""

    value: T | None
    is_final: bool

    @property
    def final(self) -> T | None:
        return self.value if self.is_final else None


@dataclass(eq=False)
class _PageWork:
    """One visitor's work on one page, by the name of its slot."""

    tickets: dict[str, Ticket] = field(default_factory=dict)
    finished: dict[str, Job] = field(default_factory=dict)
    declined: set[str] = field(default_factory=set)

    def release(self) -> None:
        for ticket in list(self.tickets.values()):
            ticket.release()

    def unfinished(self) -> dict[str, Job]:
        return {slot: ticket.job for slot, ticket in self.tickets.items() if not ticket.job.ended.is_set()}

    def decline(self) -> None:
        for slot in self.unfinished():
            self.declined.add(slot)
            self.tickets[slot].release()


def background(
    doing: str,
    request: Request[T],
    *,
    wait: float = 0.7,
    keep_earlier: bool = False,
    show_partial: bool = False,
) -> Answer[T]:
    """Ask for a result. Progress, the time left, Cancel and any error are drawn where this is called.

    `doing` names the work, and is its slot: a newer request there replaces the older. With `keep_earlier`
    the slot's last result stands in meanwhile, if its first argument (the data) was the same.
    """
    work = _page_work()
    before = work.tickets.get(doing)
    job = _follow(doing, request)
    if work.tickets[doing] is not before:
        job.ended.wait(wait)
    with st.container():
        if job.is_done:
            work.finished[doing] = job
            return Answer(job.value, True)
        if isinstance(job.error, FPCError):
            text.error(job.error)
            return Answer(None, False)
        if job.error:
            raise job.error
        partial = job.partial if show_partial else None
        if doing in work.declined:
            _cancelled(doing, partial is not None)
        else:
            _progress(doing, work.tickets[doing], job.partial, show_partial, time.monotonic())
        earlier = work.finished.get(doing) if keep_earlier and partial is None else None
        if earlier and key_of(earlier.request.arguments[:1]) == key_of(request.arguments[:1]):
            text.warning(earlier_label(earlier.request, request))
            return Answer(earlier.value, False)
        return Answer(partial, False)


def _follow(slot: str, request: Request) -> Job:
    """The job for a request, with nothing drawn and no wait.

    It runs until this slot gets another request or is dropped, the page is left, or the tab is closed.
    """
    work = _page_work()
    old = work.tickets.get(slot)
    is_same = old is not None and old.job.request.key == request.key
    if old and is_same and (not old.is_released or old.job.is_done or slot in work.declined):
        return old.job
    work.tickets[slot] = JOBS.submit(request)
    work.declined.discard(slot)
    if old:
        old.release()
    return work.tickets[slot].job


def drop(slot: str) -> None:
    """The work in this slot is no longer wanted."""
    work = _page_work()
    work.declined.discard(slot)
    if ticket := work.tickets.pop(slot, None):
        ticket.release()


def enter_page(title: str) -> None:
    """Work for a page that was left stops. Its finished folds stay in the cache for the way back."""
    if st.session_state.get("page") != title:
        _page_work().release()
        st.session_state.update(page=title, page_work=_PageWork())


def earlier_label(earlier: Request, now: Request) -> str:
    """Names the settings that differ, with the values that the earlier result had."""
    pairs = zip(_settings_in(earlier), _settings_in(now), strict=False)
    changed = [old.words(*old.changes(new)) for old, new in pairs if type(old) is type(new) and old != new]
    return "Still showing the result for earlier settings" + (f" ({', '.join(changed)})." if changed else ".")


def time_text(job: Job) -> str:
    """The time left, or the time taken while there is no estimate. Nothing for work that is quick."""
    taken, left = time.monotonic() - job.asked_at, job.pace.seconds_left
    if left is not None and taken + left > _LONG_SECONDS:
        return f"about {duration_text(left)} left" + ("" if job.request.reports_progress else " in this step")
    if taken < _LONG_SECONDS:
        return ""
    return f"{duration_text(taken)} so far" if job.has_started else "waiting for the server"


def _settings_in(request: Request) -> list[Declared]:
    return [part for part in (*request.arguments, *request.keywords.values()) if isinstance(part, Declared)]


def _page_work() -> _PageWork:
    work = st.session_state.setdefault("page_work", _PageWork())
    _while_connected()[:] = [work]
    return work


def _release_all(works: list[_PageWork]) -> None:
    for work in works:
        work.release()


@st.cache_resource(scope="session", on_release=_release_all, show_spinner=False)
def _while_connected() -> list[_PageWork]:
    """Streamlit releases this as soon as the tab closes or loses its connection."""
    return []


def _cancelled(doing: str, is_partly_shown: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"{doing}: cancelled." + " What is shown is unfinished." * is_partly_shown, width="content"
        )
        st.button("Run again", key=f"again {doing}", on_click=drop, args=(doing,))


@st.fragment(run_every=_POLL_SECONDS)
def _progress(doing: str, ticket: Ticket, drawn: Any, show_partial: bool, drawn_at: float) -> None:
    job, age = ticket.job, time.monotonic() - drawn_at
    has_more = show_partial and drawn is not job.partial and age > _REDRAW_SECONDS
    if age > _POLL_SECONDS / 2 and (job.ended.is_set() or ticket.is_released or has_more):
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        is_compiling = compile_notice.under_way and job.has_started
        st.progress(
            min(job.pace.share, 1.0), COMPILING if is_compiling else f"{doing}… {time_text(job)}".strip()
        )
        if st.button("Cancel", key=f"cancel {doing}"):
            _page_work().decline()
            st.rerun()
