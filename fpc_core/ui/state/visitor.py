"""A visitor's files and work. They outlive a reload or a closed laptop, since a cookie finds them again."""

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Lock
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st
from cachetools import TTLCache

from fpc_core.data.source import Source
from fpc_core.runtime.cache import Cache
from fpc_core.runtime.server import UPLOAD_BYTES
from fpc_core.study.workspace import Workspace
from fpc_core.ui.access import COOKIE
from fpc_core.ui.access import KEPT_HOURS as KEPT_HOURS

_SPARE_SECONDS = 25  # For tabs to reload and their work to stop, and for a few sweeps after that.


@dataclass
class Work:
    """What belongs to one table. `files` are those that go with it, such as a model or rows to score."""

    view: Workspace | None = None
    target_cuts: dict[str, tuple[float, ...] | None] = field(default_factory=dict)
    files: dict[str, Source] = field(default_factory=dict)
    column: str | None = None  # The one that Data shows.
    typed_row: dict[Any, Any] = field(default_factory=dict)


@dataclass(eq=False)
class Visitor:
    token: str = field(default_factory=secrets.token_urlsafe)
    uploads: dict[str, Source] = field(default_factory=dict)
    works: dict[str, Work] = field(default_factory=dict)
    left_open: dict[str, Any] = field(default_factory=dict)  # Tabs and expanders, by name.
    n_forgotten: int = 0  # When it rises, the visitor's tabs reload, which ends their sessions.

    def work(self, data: str) -> Work:
        return self.works.setdefault(data, Work())

    def forget(self, data: str) -> None:
        self.uploads.pop(data, None)
        self.works.pop(data, None)
        self.n_forgotten += 1
        STORE.erase()

    @property
    def bytes(self) -> int:
        """Of all that the address cannot bring back."""
        works = list(self.works.values())
        files = [*self.uploads.values(), *(file for work in works for file in list(work.files.values()))]
        typed = sum(len(repr(work.typed_row)) for work in works if work.typed_row)
        return sum(len(file.content or b"") for file in files) + typed


class VisitorStore:
    """Visitors by their tokens. Past the budget, those away longest go first. An open tab holds its own."""

    def __init__(self, max_bytes: int, seconds: float, clock: Callable[[], float] = time.time) -> None:
        # One visitor always fits, whatever uploads the operator allows.
        self._kept: TTLCache[str, Visitor] = TTLCache(
            max_bytes, seconds, clock, lambda own: min(own.bytes, max_bytes)
        )
        self._known = WeakValueDictionary[str, Visitor]()
        self._with_files = set[str]()
        self._clock, self._lock = clock, Lock()
        self._erased_at: float | None = None

    def find(self, token: str) -> Visitor:
        with self._lock:
            return self._known.setdefault(token, Visitor(token))

    def keep(self, visitor: Visitor) -> None:
        with self._lock:
            self._expire()
            self._kept.pop(visitor.token, None)
            if visitor.bytes:
                self._kept[visitor.token] = visitor
                self._with_files.add(visitor.token)

    def erase(self) -> None:
        """Results do not say whose rows they hold, so all go. Open pages keep those that they show."""
        Cache.clear_all()
        self._erased_at = self._clock() + st.get_option("server.disconnectedSessionTTL") + _SPARE_SECONDS

    def sweep(self) -> bool:
        """Call it every few seconds. Tells whether closed sessions may still hold what was erased."""
        with self._lock:
            self._expire()
            if gone := self._with_files - self._kept.keys():
                self._with_files -= gone
                self.erase()
            if self._erased_at is None:
                return False
            if self._clock() > self._erased_at:
                Cache.clear_all()  # Work that was under way has added to it.
                self._erased_at = None
            return True

    def _expire(self) -> None:
        for _, away in self._kept.expire():
            for data in {*away.uploads, *away.works}:
                away.forget(data)


STORE = VisitorStore(UPLOAD_BYTES, KEPT_HOURS * 3600)


def visitor() -> Visitor:
    if "visitor" not in st.session_state:
        st.session_state["visitor"] = STORE.find(st.context.cookies.get(COOKIE) or secrets.token_urlsafe())
    return st.session_state["visitor"]
