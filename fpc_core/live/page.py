"""The live view as one file that needs no server, for a browser or a notebook."""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from string import Template
from typing import Any

from fpc_core.live.cloud import Cloud, cloud_at, floor_of
from fpc_core.live.grid import Grid, Studied, compact, is_quick, piece_name
from fpc_core.live.stops import DELTAS, SUPPORTS, support_ladder
from fpc_core.messages.wording import count
from fpc_core.runtime.request import Progress
from fpc_core.runtime.tasks import run_tasks
from fpc_core.settings.judging import Judging
from fpc_core.settings.learning import Settings, support_text
from fpc_core.web import WEB
from fpc_core.web.bundler import bundle

VIEW = WEB / "live"

# A large table takes seconds to minutes for each cell.
_FEW_SUPPORTS, _FEW_DELTAS = (0.02, 0.05, 0.1, 0.2, 0.4), (1, 3, 5)


@dataclass(frozen=True, eq=False, repr=False)
class LivePage:
    """What `Study.live` returns. In a notebook it shows itself.

    Attributes
    ----------
    notes : tuple of str
        Which stops were left out, and why.
    """

    _title: str
    _about: str
    _content: str
    notes: tuple[str, ...]

    def to_html(self) -> str:
        """One page that works offline. It holds counts and the names of patterns, and no rows."""
        return Template(view_part("page.html")).substitute(
            title=html.escape(self._title),
            about=html.escape(" ".join([self._about, *self.notes])),
            style=view_part("view.css"),
            view=view_part("view.html"),
            content=self._content.replace("<", "\\u003c"),  # No name can then end the script.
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
    progress: Progress | None = None,
) -> LivePage:
    """Work out every cell. The page opens at `settings`, whose own values are always among the stops."""
    whole, folds, notes = study.whole, study.folds, []
    folds.tested.focus(judging.focus)  # A wrong name is refused before the work.
    is_small = is_quick(whole)
    if not is_small and (supports is None or deltas is None):
        notes.append("The table is large, so the sliders have few stops.")
    supports = _stops(settings, "min_support", supports, SUPPORTS if is_small else _FEW_SUPPORTS)
    supports = support_ladder(supports, len(whole.labels))
    deltas = sorted(set(_stops(settings, "delta", deltas, DELTAS if is_small else _FEW_DELTAS)))
    cloud = _widest_cloud(study, settings, supports)
    if cloud.is_one_cell:
        supports, deltas = [settings.min_support], [settings.delta]
        notes.append("The patterns are too many to hold other settings too.")
    elif len(reached := list(filter(cloud.reaches, supports))) < len(supports):
        supports = reached
        notes.append(f"Under {support_text(supports[0])} the patterns are too many for one file.")
    grid, cells = Grid(study, cloud, judging), [(support, delta) for delta in deltas for support in supports]
    pieces: dict[str, Any] = {}
    for done, own in enumerate(run_tasks(_pieces, [(grid, *cell) for cell in cells], folds.n_jobs), start=1):
        pieces |= own
        if progress:
            progress(done, len(cells), None)
    content = {
        "scene": grid.scene(supports, deltas),
        "pieces": list((pieces | grid.chances(supports)).items()),
        "opening": {"support": repr(settings.min_support), "delta": str(settings.delta)},
    }
    return LivePage(title or "Frequent patterns", _about(grid), compact(content), tuple(notes))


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


def _pieces(grid: Grid, *cell: Any) -> dict[str, Any]:
    return {
        piece_name(kind, *cell): getattr(grid, kind)(*cell) for kind in ("selection", "score", "stability")
    }


def _about(grid: Grid) -> str:
    whole, floor = grid.study.whole, grid.cloud.floor
    changed = floor.words(*(name for name in floor.changes() if name not in ("min_support", "delta")))
    size = f"{count(len(whole.labels), 'row')}, {count(whole.table.shape[1], 'column')}."
    return f"{size} {changed}." if changed else size
