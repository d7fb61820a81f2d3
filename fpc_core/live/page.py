"""The live view as one file that needs no server, for a browser or a notebook."""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from string import Template
from typing import Any

import numpy as np

from fpc_core.evaluation.exploring.disclosure import WHY_UNNAMED, is_sample, nameable
from fpc_core.live.cloud import Cloud, cloud_at, floor_of
from fpc_core.live.grid import Grid, Studied, Task, is_quick, svm_rows
from fpc_core.live.packing import packed
from fpc_core.live.scene import Json
from fpc_core.live.stops import DELTAS, SUPPORTS, support_ladder
from fpc_core.messages.wording import count
from fpc_core.runtime.request import Progress
from fpc_core.runtime.tasks import run_tasks
from fpc_core.settings.judging import Judging
from fpc_core.settings.learning import Settings, support_text
from fpc_core.web import WEB
from fpc_core.web.bundler import bundle

VIEW = WEB / "live"

_CELL_WORK = 500_000  # Rows times SVMs times folds. A cell that needs more gets an estimate.


@dataclass(frozen=True, eq=False, repr=False)
class LivePage:
    """What `Study.live` returns. In a notebook it shows itself.

    Attributes
    ----------
    notes : tuple of str
        What was left out, and why.
    """

    _title: str
    _about: str
    _content: str
    notes: tuple[str, ...]

    def to_html(self) -> str:
        """One page that works offline. It holds counts and names of patterns, and no rows."""
        return Template(view_part("page.html")).substitute(
            title=html.escape(self._title),
            about=html.escape(" ".join([self._about, *self.notes])),
            style=view_part("view.css"),
            view=view_part("view.html"),
            content=self._content,
            script=bundle(VIEW / "offline.js"),
        )

    def _repr_html_(self) -> str:
        """In a frame, so that the notebook's styles and keys leave it alone."""
        page, look = html.escape(self.to_html()), "width: 100%; height: 900px; border: 0"
        return f'<iframe title="Live view" style="{look}" srcdoc="{page}"></iframe>'

    def __repr__(self) -> str:
        return f"LivePage({self._about} Save `to_html()` as a file, and open it in a browser.)"


def view_part(name: str) -> str:
    return (VIEW / name).read_text(encoding="utf-8")


def live_page(
    study: Studied,
    settings: Settings,
    judging: Judging,
    supports: Sequence[float] | None = None,
    deltas: Sequence[int] | None = None,
    title: str = "",
    public: bool = False,
    progress: Progress | None = None,
) -> LivePage:
    """The page opens at `settings`, whose own values are always among the stops.

    It has every cell of a small table or of given stops, and otherwise those that one slider reaches.
    """
    whole, folds, notes = study.whole, study.folds, []
    folds.tested.focus(judging.focus)  # A wrong name is refused before the work.
    is_cross = not is_quick(whole) and (supports is None or deltas is None)
    supports = support_ladder(_stops(settings, "min_support", supports, SUPPORTS), whole.n_rows)
    deltas = sorted(set(_stops(settings, "delta", deltas, DELTAS)))
    cloud = _widest_cloud(study, settings, supports)
    if cloud.is_one_cell:
        supports, deltas, is_cross = [settings.min_support], [settings.delta], False
        notes.append("The patterns are too many to hold other settings too.")
    elif len(reached := list(filter(cloud.reaches, supports))) < len(supports):
        supports = reached
        notes.append(f"Under {support_text(supports[0])} the patterns are too many for one file.")
    grid, opening = Grid(study, cloud, judging), (settings.min_support, settings.delta)
    cross = [
        *((support, settings.delta) for support in supports),
        *((settings.min_support, d) for d in deltas),
    ]
    cells = cross if is_cross else [(support, delta) for delta in deltas for support in supports]
    stage = _affordable_stage(grid) if is_cross else None
    if is_cross:
        notes.append("The table is large, so one slider at a time leaves its opening stop.")
    if stage is not None:
        notes.append(f"Away from there, scores are estimates from {grid.stages[stage][1]}.")
    pieces = _pieces(grid, [(*opening, None), *((*cell, stage) for cell in cells)], progress)
    pieces |= grid.chances(supports)
    named = None
    if not (public or is_sample(whole)):
        picks = (pieces[Task("selection", *cell).name]["ids"] for cell in (opening, *cross, *cells))
        named = nameable(cloud.drawn, np.concatenate(list(picks)).astype(np.int64))
        notes += [WHY_UNNAMED] * (not named.all())
    keys = {"support": repr(settings.min_support), "delta": str(settings.delta)}

    def content(shown: Cloud, listed: dict[str, Json]) -> Json:
        scene = Grid(study, shown, judging).scene(supports, deltas) | {"cross": keys if is_cross else None}
        return {"scene": scene, "pieces": list(listed.items()), "opening": keys}

    text, most_picks = packed(
        cloud, named, pieces, {f"{support!r} {delta}" for support, delta in cross}, content
    )
    if most_picks:
        notes.append(f"To keep the file small, some stops show only their first {most_picks:,} picks.")
    return LivePage(title or "Frequent patterns", _about(grid), text, tuple(notes))


def _affordable_stage(grid: Grid) -> int | None:
    """One of the grid's stages, or None for all folds."""
    n_folds = _CELL_WORK // svm_rows(grid.study.folds.whole)
    if n_folds >= len(grid.study.folds):
        return None
    return max((done for done in grid.stages if done <= n_folds), default=None)


def _stops(settings: Settings, name: str, given: Any, usual: Sequence[Any]) -> list[Any]:
    wanted = usual if given is None else given if hasattr(given, "__iter__") else [given]
    return [getattr(own, name) for own in (settings, *(settings.replace(**{name: stop}) for stop in wanted))]


def _widest_cloud(study: Studied, settings: Settings, supports: list[float]) -> Cloud:
    """Go down from the opening support, in ever longer steps, for as long as one cloud holds the patterns."""
    cloud, step = cloud_at(study.whole, floor_of(study.whole, settings)), 1
    while not cloud.is_one_cell and (under := [stop for stop in supports if not cloud.reaches(stop)]):
        wider = cloud_at(study.whole, settings.replace(min_support=under[-step:][0]))
        if wider.is_one_cell or not wider.reaches(settings.min_support):
            break
        cloud, step = wider, 2 * step
    return cloud


def _pieces(grid: Grid, cells: list[tuple[Any, ...]], progress: Progress | None) -> dict[str, Any]:
    """Those of a kind stand together, where neighbours compress well."""
    pieces: dict[str, Any] = {}
    for done, own in enumerate(run_tasks(_cell, [(grid, *cell) for cell in cells], grid.study.folds.n_jobs)):
        pieces |= own
        if progress:
            progress(done + 1, len(cells), None)
    return dict(sorted(pieces.items(), key=lambda pair: pair[0].split()[0]))


def _cell(grid: Grid, min_support: float, delta: int, stage: int | None) -> dict[str, Any]:
    tasks = grid.tasks(min_support, delta)
    if stage is not None:
        tasks = [tasks[0], Task("estimate", min_support, delta, stage)]
    return {task.name: grid.piece(task) for task in tasks}


def _about(grid: Grid) -> str:
    whole, floor = grid.study.whole, grid.cloud.floor
    changed = floor.words(*(name for name in floor.changes() if name not in ("min_support", "delta")))
    size = f"{count(whole.n_rows, 'row')}, {count(whole.table.shape[1], 'column')}."
    return f"{size} {changed}." if changed else size
