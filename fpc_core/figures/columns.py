"""The data before any mining."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fpc_core.data.class_order import class_order
from fpc_core.data.parsing.written import to_numbers
from fpc_core.figures import style
from fpc_core.figures.style import class_colour, figure, literal, named_axis
from fpc_core.items.inputs import encode_labels


def class_balance(y: Any, counts: np.ndarray | None = None) -> go.Figure:
    """The rows in each class. `counts` are the rows that each line stands for."""
    classes, labels = encode_labels(y, len(y))
    order = class_order(classes)
    classes, sizes = classes[order], np.bincount(labels, counts).astype(np.int64)[order]
    bars = {
        "type": "bar",
        "y": sizes,
        "text": [f"{size:,}<br>{size / sizes.sum():.0%}" for size in sizes],
        "textposition": "outside" if len(sizes) <= 10 else "none",
        "constraintext": "none",
        "cliponaxis": False,
        "marker": {"color": [class_colour(at) for at in order]},
        "hovertext": [literal(name) for name in classes],
        "hoverinfo": "y+text",
    }
    return figure([bars], named_axis(classes, 20, title="Class"), {"title": "Rows"}, height=280)


def column_histogram(
    column: pd.Series, y: Any, cuts: Sequence[float] = (), counts: np.ndarray | None = None
) -> go.Figure:
    """A numeric column by class, with a line at each cut."""
    classes, labels = encode_labels(y, len(column))
    values = to_numbers(column)
    known, sizes = np.isfinite(values), 1 if counts is None else counts
    distinct = np.unique(values[known])
    edges = np.histogram_bin_edges(distinct.clip(-1e150, 1e150), 40)
    if len(distinct) and (distinct % 1 == 0).all() and np.ptp(distinct) <= 100 and abs(distinct).max() < 1e12:
        edges = np.arange(distinct[0] - 0.5, distinct[-1] + 1)
    bars = [
        {
            "type": "bar",
            "x": (edges[:-1] + edges[1:]) / 2,
            "y": np.histogram(values[known], edges, weights=(sizes * (labels == at))[known])[0],
            "name": literal(classes[at], 24),
            "marker": {"color": class_colour(at)},
        }
        for at in class_order(classes)
    ]
    stroke = {"color": style.NEUTRAL, "dash": "dash", "width": 2}
    lines = [
        {"type": "line", "x0": cut, "x1": cut, "y0": 0, "y1": 1, "yref": "paper", "line": stroke}
        for cut in cuts
    ]
    axis = {"title": literal(column.name)}
    return figure(bars, axis, {"title": "Rows"}, height=320, barmode="stack", bargap=0.05, shapes=lines)
