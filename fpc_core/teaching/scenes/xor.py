"""The XOR lesson's figure, which turns in three dimensions."""

import numpy as np
import plotly.graph_objects as go

from fpc_core.figures import style
from fpc_core.figures.style import class_colour, figure


def xor_plane() -> go.Figure:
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
    return figure([plane, *stems, *corners], {}, {}, 380, scene=scene | {"camera": camera})


def _plane(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return (x + y - 0.5) / 2
