"""Combinations see what single values cannot."""

from functools import cache
from typing import Any

import numpy as np
import plotly.graph_objects as go

from fpc_core.data.samples import load_sample
from fpc_core.figures import style
from fpc_core.figures.style import class_colour, figure
from fpc_core.settings.learning import Settings
from fpc_core.study.study import Study
from fpc_core.teaching.lesson import PAPER, Control, Frame, Lesson, Scene

XOR_SETTINGS = PAPER.replace(max_length=2, C=1.0)


@cache
def xor(sample: str) -> tuple[dict[int, float], float, float]:
    """The best gain at each length, then the accuracy with patterns and with single items."""
    study = Study(*load_sample(sample))
    found = study.whole.mined(XOR_SETTINGS)
    gains = {length: float(found.gain[found.length == length].max()) for length in (1, 2)}
    patterns, items, _ = study.evaluate(XOR_SETTINGS).to_frame()["accuracy"]
    return gains, patterns, items


class Xor(Scene):
    controls = (
        Control("Labels flipped at random", range(0, 51, 5), 0, "{}%".format),
        Control("Irrelevant columns", (0, 1, 2, 5, 10, 20, 30), 0),
    )

    def frame(self, *values: Any) -> Frame:
        gains, patterns, items = xor(self.example(*values)[0])
        return Frame(
            f"The best single item has **{gains[1]:.4f}** bits of gain; "
            f"the best pair has **{gains[2]:.4f}**.\n"
            f"On rows it has not seen, a linear SVM gets **{items:.0%}** right with single items, and "
            f"**{patterns:.0%}** with patterns."
        )

    def example(self, *values: Any) -> tuple[str, Settings]:
        return "xor-{}-{}".format(*values), XOR_SETTINGS


def xor_plane() -> tuple[go.Figure, str]:
    """The four rows lifted by xy, and the plane on which x + y − 2xy is ½."""
    x, y = np.divmod(np.arange(4), 2)
    level = _plane(x, y)
    corners = [
        {
            "type": "scatter3d",
            "mode": "markers",
            "x": x[own],
            "y": y[own],
            "z": (x * y)[own],
            "name": f"Class {label}, {('above', 'below')[label]} the plane",
            "marker": {"color": class_colour(label), "size": 9, "symbol": ("square", "circle")[label]},
        }
        for label in range(2)
        if (own := (x ^ y) == label).any()
    ]
    # Seen at a slant, only a stem from each corner to the plane shows which side it is on.
    stems = [
        {
            "type": "scatter3d",
            "mode": "lines",
            "x": [x[at]] * 2,
            "y": [y[at]] * 2,
            "z": [x[at] * y[at], level[at]],
            "line": {"color": class_colour(x[at] ^ y[at]), "width": 6},
            "showlegend": False,
            "hoverinfo": "skip",
        }
        for at in range(4)
    ]
    grid = np.array([-0.15, 1.15])
    plane = {
        "type": "surface",
        "x": grid,
        "y": grid,
        "z": _plane(grid, grid[:, None]),
        "opacity": 0.5,
        "colorscale": [[0, style.PATTERNS], [1, style.PATTERNS]],
        "showscale": False,
        "hoverinfo": "skip",
    }
    scene = {
        f"{axis}axis": {"title": title, "tickvals": [0, 1], "gridcolor": style.NEUTRAL}
        for axis, title in zip("xyz", ("x", "y", "xy"), strict=True)
    }
    camera = {"eye": {"x": 1.15, "y": -1.9, "z": 0.45}, "center": {"z": -0.15}}
    return (
        figure([plane, *stems, *corners], {}, {}, 380, scene=scene | {"camera": camera}),
        "Drag to turn it. Lifted by *xy*, the classes lie on either side of the plane *x* + *y* − 2*xy* = ½.",
    )


def _plane(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return (x + y - 0.5) / 2


LESSON = Lesson(
    "Combinations",
    "Combinations see what single values cannot",
    "The class is 1 when exactly one of *x* and *y* is 1. Knowing either alone tells you nothing, and no "
    "straight line separates the classes. Add the pattern “*x* = 1 and *y* = 1” as a third axis, and a "
    "flat plane does.",
    "flip 20% of the labels, then add irrelevant columns. Which hurts more? What happens at 50%?",
    Xor,
    figure=xor_plane,
)
