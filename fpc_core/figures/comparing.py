"""Methods side by side."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fpc_core.figures import style
from fpc_core.figures.style import dots, figure, heatmap, literal, named_axis, percent_axis
from fpc_core.study.comparison import Comparison

_KINDS = {
    "With patterns": (style.PATTERNS, "circle"),
    "Single items": (style.ITEMS, "square"),
    "Yardstick": (style.NEUTRAL, "circle"),
    "Optimistic": (style.ALERT, "x"),
}


def accuracy(comparison: Comparison, published: Mapping[str, float] | None = None) -> go.Figure:
    """Each method's accuracy with its 95% interval, and any `published` accuracies by method name."""
    frame = comparison.to_frame()
    is_yardstick, is_single = (
        frame["features"].isin(["columns", "none"]),
        frame["features"].str.startswith("Item"),
    )
    kinds = np.select([frame["optimistic"], is_yardstick, is_single], list(_KINDS)[:0:-1], "With patterns")
    traces = []
    for kind, (colour, symbol) in _KINDS.items():
        if len(part := frame[kinds == kind]):
            spread = {"array": part["high"] - part["accuracy"], "arrayminus": part["accuracy"] - part["low"]}
            hover = [f"{row.accuracy:.1%} ({row.low:.1%} to {row.high:.1%})" for row in part.itertuples()]
            marker = {"color": colour, "size": 10, "symbol": symbol}
            traces.append(
                dots(
                    part["accuracy"],
                    part.index,
                    kind,
                    marker,
                    hover,
                    error_x=spread | {"width": 0, "color": colour},
                )
            )
    if len(theirs := frame["method"].map(published or {}).dropna()):
        marker = {"color": style.class_colour(1), "size": 9, "symbol": "diamond-open", "line": {"width": 2}}
        traces.append(
            dots(theirs, theirs.index, "Published", marker, [f"Published: {x:.1%}" for x in theirs])
        )
    rows = named_axis(frame["label"], 100, range=[len(frame) - 0.5, -0.5], showgrid=True)
    return figure(
        traces,
        percent_axis("Cross-validated accuracy, with 95% interval", showgrid=True),
        rows,
        110 + 25 * len(frame),
    )


def recall(comparison: Comparison) -> go.Figure:
    """The share of each class that each method finds."""
    table = comparison.recall().set_axis(comparison.to_frame()["label"])
    return _table(table, ".0%", "Class", None, zmin=0, zmax=1)


def confusion(comparison: Comparison, method: str) -> go.Figure:
    """One method's rows by true and predicted class."""
    return _table(comparison.confusion(method), ",", "Predicted class", "True class", zmin=0)


def _table(table: pd.DataFrame, number: str, x: str, y: str | None, **scale: float) -> go.Figure:
    hover = [
        [f"{literal(row)}<br>{literal(column)}: {value:{number}}" for column, value in values.items()]
        for row, values in zip(table.index, table.to_dict("records"), strict=True)
    ]
    cells = heatmap(
        table.to_numpy(), hover, texttemplate=f"%{{z:{number}}}" if table.shape[1] <= 12 else None, **scale
    )
    rows = named_axis(table.index, 100 if y is None else 24, title=y, autorange="reversed")
    return figure(
        [cells], named_axis(table.columns, 24, title=x), rows, min(max(110 + 25 * len(table), 280), 800)
    )
