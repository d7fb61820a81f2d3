"""The cells of one grid that are done so far, and the order in which the rest are worked out.

Visitors with the same data and settings share a board. Each reads its log from where they left off.
"""

import secrets
from collections.abc import Iterator
from itertools import product, takewhile
from typing import Any

from fpc_core.live.cloud import cloud_at, floor_of
from fpc_core.live.grid import Grid, Studied, Task, compact, is_quick
from fpc_core.live.stops import DELTAS, SUPPORTS, support_ladder
from fpc_core.runtime.request import Progress
from fpc_core.settings.judging import Judging
from fpc_core.settings.learning import Settings

_CURVE_FOLDS = (0, 1, 4)  # On a large table, the curves are estimated from so many folds in turn.


class Board:
    def __init__(self, grid: Grid) -> None:
        self.grid, self.key = grid, secrets.token_hex(16)
        self.is_quick = is_quick(grid.study.whole)
        self.scene = compact(grid.scene(SUPPORTS, DELTAS))
        self.log: list[str] = []  # Each is a JSON pair of a name and a piece.
        self.done: dict[str, str] = {}
        self._supports = [support for support in SUPPORTS if grid.cloud.reaches(support)]
        self._under_way: set[str] = set()

    def missing(self, tasks: list[Task]) -> list[Task]:
        return [task for task in tasks if task.name not in self.done]

    def sketch(self, min_support: float, delta: int) -> list[Task]:
        """The least that puts a curve along each slider."""
        tasks = self.cross(min_support, delta)
        return list(takewhile(lambda task: task.kind != ("chance" if self.is_quick else "selection"), tasks))

    def cross(self, min_support: float, delta: int) -> list[Task]:
        """The row and the column through a cell, which one slider can reach, from the nearest outwards."""
        cells = [cell for cell, steps in self._outwards(min_support, delta) if 0 in steps]
        chance = Task("chance", min_support)
        if self.is_quick:
            return [*(Task(kind, *cell) for cell in cells for kind in ("selection", "score")), chance]
        stages = [done for done in _CURVE_FOLDS if done in self.grid.stages]
        estimates = [Task("estimate", *cell, done) for done in stages for cell in cells]
        selections, scores = ([Task(kind, *cell) for cell in cells] for kind in ("selection", "score"))
        return [*estimates[: len(cells)], *selections, chance, *estimates[len(cells) :], *scores]

    def everything(self, min_support: float, delta: int) -> list[Task]:
        cells = [cell for cell, _ in self._outwards(min_support, delta)]
        return [Task(kind, *cell) for cell in cells for kind in ("selection", "score")]

    def fill_cell(self, min_support: float, delta: int, progress: Progress) -> None:
        """A slow score is preceded by estimates from ever more folds, the first even before the selection."""
        selection, *rest = self.grid.tasks(min_support, delta)
        stages = self.grid.stages if not self.is_quick and self.missing(rest[:1]) else {}
        estimates = [Task("estimate", min_support, delta, done) for done in stages]
        for task in self.missing([*estimates[:1], selection, *estimates[1:], *rest]):
            self._do(task, is_awaited=True)
            if task.folds_done:
                progress(task.folds_done, len(self.grid.study.folds), None)

    def fill(self, reach: str, min_support: float, delta: int, worker: int) -> Iterator[None]:
        """The tasks of the method `reach`, with a pause after each. Workers pass over each other's."""
        tasks = getattr(self, reach)(min_support, delta)
        for may_wait in (False, True):
            for task in tasks:
                if task.name not in self.done and (may_wait or task.name not in self._under_way):
                    self._do(task)
                    yield

    def _outwards(self, min_support: float, delta: int) -> list[tuple[tuple[float, int], tuple[int, int]]]:
        """Each cell, with the steps that it takes each slider to get there."""
        supports = support_ladder([*self._supports, min_support], self.grid.study.whole.n_rows)
        deltas = [delta] if self.grid.cloud.is_one_cell else sorted({*DELTAS, delta})
        here = [repr(support) for support in supports].index(repr(min_support)), deltas.index(delta)
        steps = product(_steps(len(supports), here[0]), _steps(len(deltas), here[1]))
        return sorted(zip(product(supports, deltas), steps, strict=True), key=lambda pair: sum(pair[1]))

    def _do(self, task: Task, is_awaited: bool = False) -> None:
        self._under_way.add(task.name)
        try:
            if task.kind != "chance":
                self._publish(task.name, self.grid.piece(task, is_awaited))
                return
            for name, best in self.grid.chances([task.min_support, *self._supports]).items():
                self._publish(name, best)
        finally:
            self._under_way.discard(task.name)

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
