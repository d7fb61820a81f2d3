"""Stopping and watching long work from another thread, without passing anything through every call."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event

from fpc_core.messages.errors import Cancelled

stop_signal: ContextVar[Event | None] = ContextVar("stop_signal", default=None)
_watcher: ContextVar[Callable[[float], None] | None] = ContextVar("watcher", default=None)


@contextmanager
def cancellable(stop: Event | None, watcher: Callable[[float], None] | None = None) -> Iterator[None]:
    """Make work inside the block raise `Cancelled` soon after `stop` is set.

    `watcher` is told the shares that loops pass to `checkpoint`.
    """
    stop_token, watcher_token = stop_signal.set(stop), _watcher.set(watcher)
    try:
        yield
    finally:
        stop_signal.reset(stop_token)
        _watcher.reset(watcher_token)


def checkpoint(share: float | None = None) -> None:
    """Long loops call this every few tens of milliseconds, with the share of the loop done if they know."""
    stop = stop_signal.get()
    if stop is not None and stop.is_set():
        raise Cancelled
    if share is not None and (watcher := _watcher.get()):
        watcher(share)
