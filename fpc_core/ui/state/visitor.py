"""A visitor's files and work. They outlive a reload or a closed laptop, since a cookie finds them again."""

import secrets
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from threading import Lock
from typing import Any

import streamlit as st

from fpc_core.data.source import Source
from fpc_core.runtime.server import UPLOAD_BYTES
from fpc_core.study.workspace import Workspace

KEPT_HOURS = 12
_COOKIE = "fpc_visitor"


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

    def work(self, data: str) -> Work:
        return self.works.setdefault(data, Work())

    def forget(self, data: str) -> None:
        self.uploads.pop(data, None)
        self.works.pop(data, None)

    @property
    def bytes(self) -> int:
        """Of all that the address cannot bring back."""
        works = list(self.works.values())
        files = [*self.uploads.values(), *(file for work in works for file in list(work.files.values()))]
        typed = sum(len(repr(work.typed_row)) for work in works if work.typed_row)
        return sum(len(file.content or b"") for file in files) + typed


class Cloakroom:
    """Visitors by their tokens. Past the budget, those not seen for longest go first.

    An open tab holds its own visitor, so it loses nothing here.
    """

    def __init__(self, max_bytes: int, seconds: float, clock: Callable[[], float] = time.time) -> None:
        self._max_bytes, self._seconds, self._clock = max_bytes, seconds, clock
        self._kept: dict[str, tuple[Visitor, float]] = {}
        self._lock = Lock()

    def keep(self, visitor: Visitor) -> None:
        with self._lock:
            self._kept.pop(visitor.token, None)
            if 0 < visitor.bytes <= self._max_bytes:
                self._kept[visitor.token] = visitor, self._clock()
            self._clear_out()

    def find(self, tokens: Iterable[str]) -> Visitor | None:
        with self._lock:
            self._clear_out()
            return next((self._kept[token][0] for token in tokens if token in self._kept), None)

    def _clear_out(self) -> None:
        total = sum(kept.bytes for kept, _ in self._kept.values())
        for token, (kept, seen_at) in list(self._kept.items()):
            if total > self._max_bytes or self._clock() > seen_at + self._seconds:
                total -= kept.bytes
                del self._kept[token]


_CLOAKROOM = Cloakroom(UPLOAD_BYTES, KEPT_HOURS * 3600)


def visitor() -> Visitor:
    if "visitor" not in st.session_state:
        tokens = [token for name, token in st.context.cookies.items() if name.startswith(_COOKIE)]
        st.session_state["visitor"] = _CLOAKROOM.find(tokens) or Visitor()
    return st.session_state["visitor"]


def keep_visitor() -> None:
    """Only a visitor who has uploaded or typed something gets a cookie."""
    own = visitor()
    _CLOAKROOM.keep(own)
    if own.bytes:
        # Servers on one host share their cookies, so the name has the port.
        cookie = f"`{_COOKIE}_${{location.port}}={own.token}; path=/; SameSite=Strict`"
        st.html(f"<script>document.cookie = {cookie}</script>", unsafe_allow_javascript=True)
