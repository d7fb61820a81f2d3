"""The MMRFS player. It gets the whole trace at once, and then plays in the browser alone."""

import math
from typing import Any

import numpy as np

from fpc_core.evaluation.exploring.exploration import Exploration
from fpc_core.evaluation.exploring.trace import Trace
from fpc_core.figures.sketches import layer, panel, score_axis, share_axis
from fpc_core.settings.learning import Settings
from fpc_core.study.study import Study
from fpc_core.ui.components.mounting import FOLDER, mount
from fpc_core.web import palette


def traced(study: Study, settings: Settings) -> tuple[Trace, Exploration]:
    return study.trace(settings), study.explore(settings)


def play(trace: Trace, found: Exploration) -> None:
    cloud, measure = found.picture.points(found.patterns, 1500), found.settings.measure
    curve, top = found.picture.bound, float(cloud.y.max())
    name = "Patterns (a sample)" if cloud.is_thinned else "Patterns"
    still = [
        layer("line", curve.x, curve.y, palette.NEUTRAL),
        layer("circle", cloud.x, cloud.y, palette.PATTERNS, name, size=2, opacity=0.28),
    ]
    axes = share_axis(palette.SUPPORT_AXIS), score_axis(palette.SCORE_AXES[measure], 1.03 * top)
    data = {
        "steps": _for_json(trace.steps),
        "total": len(found.selected),
        "delta": found.settings.delta,
        "rows": found.patterns.table.total,
        "rowLabels": trace.row_labels.tolist(),
        "timesCovered": trace.times_covered,
        "overlap": np.round(trace.overlap, 2).tolist(),
        "chart": panel("The picks so far", *axes, 280, still),
        "top": top,
        "scoreName": "gain" if measure == "information_gain" else "score",
        "classes": [[str(name), palette.class_colour(at)] for at, name in enumerate(found.patterns.classes)],
        "colours": {"patterns": palette.PATTERNS, "alert": palette.ALERT},
    }
    mount("player", (FOLDER / "player.html").read_text(encoding="utf-8"), data=data, key="player")


def _for_json(value: Any) -> Any:
    """JSON has no infinity, but JavaScript reads this text as one."""
    if isinstance(value, dict):
        return {name: _for_json(part) for name, part in value.items()}
    if isinstance(value, list):
        return [_for_json(part) for part in value]
    return "Infinity" if value == math.inf else value
