"""The cells of one grid that are done so far, and the order in which the rest are worked out.

Visitors with the same data and settings share a board. Each reads its log from where they left off.
"""

import secrets
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from typing import Any, NamedTuple

from fpc_core.live.cloud import cloud_at, floor_of
from fpc_core.live.grid import Grid, Studied, compact, is_quick, piece_name
from fpc_core.live.stops import DELTAS, SUPPORTS, support_ladder
from fpc_core.messages.errors import FPCError
from fpc_core.runtime.request import Progress
from fpc_core.settings.judging import Judging
from fpc_core.settings.learning import Settings


class Task(NamedTuple):
    """`kind` is "selection", "score" or "stability", each a method of `Grid`, or "chance"."""

    kind: str
    min_support: float
    delta: int

    @property
    def name(self) -> str:
        return piece_name(self.kind, self.min_support) if self.kind == "chance" else piece_name(*self)


class Board:
    def __init__(self, grid: Grid) -> None:
        self.grid, self.key = grid, secrets.token_hex(16)
        self.is_quick = is_quick(grid.study.whole)
        self.scene = compact(grid.scene(SUPPORTS, DELTAS))
        self.log: list[
            str
        ] = []  # Each is a JSON pair of a name and a piece. A later one replaces an estimate.
        self.done: dict[str, str] = {}
        self._supports = [support for support in SUPPORTS if grid.cloud.reaches(support)]
        self._estimated: set[str] = set()
        self._under_way: set[str] = set()

    def missing(self, tasks: list[Task]) -> list[Task]:
        return [task for task in tasks if task.name not in self.done]

    def has_estimate(self, min_support: float, delta: int) -> bool:
        return piece_name("score", min_support, delta) in self._estimated

    def cell(self, min_support: float, delta: int) -> list[Task]:
        return [Task(kind, min_support, delta) for kind in ("selection", "score", "stability")]

    def cross(self, min_support: float, delta: int) -> list[Task]:
        """The row and the column through a cell, which one slider can reach, from the nearest outwards."""
        cells = [cell for cell, steps in self._outwards(min_support, delta) if 0 in steps]
        chance = Task("chance", min_support, delta)
        if self.is_quick:
            return [*(Task(kind, *cell) for cell in cells for kind in ("selection", "score")), chance]
        return [*(Task("selection", *cell) for cell in cells), chance, *(Task("score", *c) for c in cells)]

    def everything(self, min_support: float, delta: int) -> list[Task]:
        cells = [cell for cell, _ in self._outwards(min_support, delta)]
        return [Task(kind, *cell) for cell in cells for kind in ("selection", "score")]

    def fill_cell(self, min_support: float, delta: int, progress: Progress) -> None:
        """A slow score is preceded by estimates from ever more folds."""
        for task in self.missing(self.cell(min_support, delta)):
            if task.kind == "score":
                if not self.is_quick:
                    self._estimate(task, progress)
                self._publish(task.name, self.grid.score(min_support, delta, is_awaited=True))
            else:
                self._do(task)

    def fill(self, is_everything: bool, min_support: float, delta: int, worker: int) -> Iterator[None]:
        """Pauses after each piece. Workers, which differ only in their number, pass over each other's."""
        tasks = (self.everything if is_everything else self.cross)(min_support, delta)
        for may_wait in (False, True):
            for task in tasks:
                if task.name not in self.done and (may_wait or task.name not in self._under_way):
                    self._do(task)
                    yield

    def _outwards(self, min_support: float, delta: int) -> list[tuple[tuple[float, int], tuple[int, int]]]:
        """Each cell, with the steps that it takes each slider to get there."""
        supports = support_ladder([*self._supports, min_support], len(self.grid.study.whole.labels))
        deltas = [delta] if self.grid.cloud.is_one_cell else sorted({*DELTAS, delta})
        here = [repr(support) for support in supports].index(repr(min_support)), deltas.index(delta)
        steps = product(_steps(len(supports), here[0]), _steps(len(deltas), here[1]))
        return sorted(zip(product(supports, deltas), steps, strict=True), key=lambda pair: sum(pair[1]))

    def _do(self, task: Task) -> None:
        self._under_way.add(task.name)
        try:
            if task.kind != "chance":
                self._publish(task.name, getattr(self.grid, task.kind)(task.min_support, task.delta))
                return
            for name, best in self.grid.chances([task.min_support, *self._supports]).items():
                self._publish(name, best)
        finally:
            self._under_way.discard(task.name)

    def _estimate(self, task: Task, progress: Progress) -> None:
        with suppress(FPCError):  # The score says why.
            for piece, done, total in self.grid.estimates(task.min_support, task.delta):
                if task.name not in self.done:
                    self.log.append(compact([task.name, piece]))
                if done:
                    self._estimated.add(task.name)
                    progress(done, total, None)

    def _publish(self, name: str, piece: Any) -> None:
        if name not in self.done:
            self.done[name] = compact([name, piece])
            self.log.append(self.done[name])


def open_board(study: Studied, settings: Settings, judging: Judging) -> Board:
    whole, floor = study.whole, floor_of(study.whole, settings)
    key = ("board", study.key, floor.key(), judging.key())
    return whole.once(key, lambda: Board(Grid(study, cloud_at(whole, floor), judging)))


def _steps(n_stops: int, here: int) -> list[int]:
    return [abs(at - here) for at in range(n_stops)]
