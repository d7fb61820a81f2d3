"""One visitor's reading of a board. Each poll says where their sliders are, and keeps that work going."""

import logging
from collections.abc import Mapping
from typing import Any

from fpc_core.live.board import Board
from fpc_core.live.grid import compact
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import worded
from fpc_core.runtime.jobs import Job, Priority
from fpc_core.runtime.kernel import COMPILING, compile_notice
from fpc_core.runtime.request import Request
from fpc_core.runtime.server import CORES, JOBS
from fpc_core.settings.learning import Settings
from fpc_core.ui.background import time_text
from fpc_core.ui.components.feeds import publish
from fpc_core.ui.state.groups import value_within_limits

_LEASE_SECONDS = 4  # After a tab's last poll.
_WORKERS = min(CORES, 4)
_POLL_MS = {Priority.NOW: 100, Priority.SOON: 300, Priority.IDLE: 1000}

Plan = dict[str, tuple[Request, Priority]]


class LiveFeed:
    def __init__(self, board: Board) -> None:
        self.board, self.address = board, publish(self)
        self._slots: set[str] = set()

    def answer(self, query: Mapping[str, str]) -> str:
        """The scene and the current cell at first. After that, the board's log `from` a place."""
        board, declared = self.board, Settings.declared()
        cell = [value_within_limits(declared[n], n, query.get(n, "")) for n in ("min_support", "delta")]
        if not query.get("from", "").isdecimal():  # No work starts yet, since it would delay the picture.
            own = [board.done[task.name] for task in board.grid.tasks(*cell) if task.name in board.done]
            return f'{{"scene":{board.scene},"pieces":[{",".join(own)}],"next":0,"wait":0}}'
        is_wanted = "stopped" not in query and board.grid.cloud.holds(*cell)
        plan = self._plan(*cell) if is_wanted else {}
        jobs = self._lease(plan)
        start = int(query["from"])
        pieces = board.log[start:]
        state = {
            "next": start + len(pieces),
            "wait": min(
                (_POLL_MS[plan[slot][1]] for slot, job in jobs.items() if not job.error), default=None
            ),
            "work": _progress(jobs["cell"]) if "cell" in jobs else None,
            "problem": next((_problem(job.error) for job in jobs.values() if job.error), ""),
        }
        return f'{{"pieces":[{",".join(pieces)}],{compact(state)[1:]}'

    def close(self) -> None:
        self._lease({})

    def _plan(self, *cell: Any) -> Plan:
        """The cell first, then a curve along each slider, and then the rest while the server is idle."""
        board, plan = self.board, Plan()
        if missing := board.missing(board.grid.tasks(*cell)):
            plan["cell"] = Request(board.fill_cell, *cell), Priority.NOW
        is_scoring = any(task.kind == "score" for task in missing)
        if board.missing(board.sketch(*cell)):
            for worker in range(max(_WORKERS - is_scoring, not board.is_quick)):
                plan[f"sketch {worker}"] = Request(board.fill, "sketch", *cell, worker), Priority.SOON
        elif board.missing(board.cross(*cell)):
            if not is_scoring:
                priority = Priority.SOON if board.is_quick else Priority.IDLE
                plan["rest"] = Request(board.fill, "cross", *cell, 0), priority
        elif board.is_quick and board.missing(board.everything(*cell)):
            plan["rest"] = Request(board.fill, "everything", *cell, 0), Priority.IDLE
        return plan

    def _lease(self, plan: Plan) -> dict[str, Job]:
        for slot in self._slots - plan.keys():
            JOBS.lease((self.address, slot), None, Priority.IDLE, 0)
        self._slots = set(plan)
        jobs = {
            slot: JOBS.lease((self.address, slot), *wanted, _LEASE_SECONDS) for slot, wanted in plan.items()
        }
        return {slot: job for slot, job in jobs.items() if job}


def _progress(job: Job) -> dict[str, Any] | None:
    """Nothing for work that is quick."""
    text = COMPILING if compile_notice.under_way and job.has_started else time_text(job)
    return {"share": job.pace.share, "text": text} if text and not job.ended.is_set() else None


def _problem(error: Exception) -> str:
    if isinstance(error, FPCError):
        return worded(error, "page")
    logging.getLogger(__name__).error("A cell of the live view failed.", exc_info=error)
    return "This failed. The server's log says why."
