"""Methods side by side."""

from collections.abc import Iterable, Mapping
from textwrap import wrap
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fpc_core.data.class_order import class_order
from fpc_core.evaluation.comparing.comparison import OPTIMISTIC, Comparison, Score
from fpc_core.evaluation.judging.curves import CURVES
from fpc_core.figures import style
from fpc_core.figures.style import dots, figure, heatmap, line, literal, named_axis, percent_axis
from fpc_core.settings.checks import check_choice
from fpc_core.settings.metrics import METRICS, Metric

_ROW_HEIGHT, _LABEL_WIDTH = 30, 26
_MOST_POINTS = 400
_DASHES = ("solid", "dash", "dot", "dashdot", "longdash")

_KINDS = {
    "With patterns": (style.PATTERNS, "circle"),
    "Single items": (style.ITEMS, "square"),
    "Baseline": (style.NEUTRAL, "circle"),
    "Optimistic": (style.ALERT, "x"),
}


def accuracy(
    comparison: Comparison, published: Mapping[str, float] | None = None, metric: str | None = None
) -> go.Figure:
    """Each method's score with its 95% interval, by default in the verdict's metric.

    `published` accuracies, by method name, are drawn beside accuracies.
    """
    name = metric or comparison.metric
    frame, own = comparison.intervals(name).reset_index(names="method"), METRICS[name]
    kinds = np.array([_kind(score) for score in comparison.scores_for(name).values()])
    traces = []
    for kind, (colour, symbol) in _KINDS.items():
        if len(part := frame[kinds == kind]):
            spread = {"array": part["high"] - part["score"], "arrayminus": part["score"] - part["low"]}
            hover = [
                f"{own.text(row.score)} ({own.text(row.low)} to {own.text(row.high)})"
                for row in part.itertuples()
            ]
            marker = {"color": colour, "size": 10, "symbol": symbol}
            bars = spread | {"width": 0, "color": colour}
            traces.append(dots(part["score"], part.index, kind, marker, hover, error_x=bars))
    if name == "accuracy" and len(theirs := frame["method"].map(published or {}).dropna()):
        marker = {"color": style.class_colour(1), "size": 9, "symbol": "diamond-open", "line": {"width": 2}}
        traces.append(
            dots(theirs, theirs.index, "Published", marker, [f"Published: {x:.1%}" for x in theirs])
        )
    rows = _method_axis(frame["label"], range=[len(frame) - 0.5, -0.5], showgrid=True)
    across = metric_axis(own, f"{own.title}, 95% interval") | {"showgrid": True}
    return figure(traces, across, rows, 130 + _ROW_HEIGHT * len(frame))


def _kind(score: Score) -> str:
    if score.selection_first:
        return "Optimistic"
    if score.method.features in ("columns", "none"):
        return "Baseline"
    return "Single items" if score.method.features.startswith("Item") else "With patterns"


def metric_axis(metric: Metric, title: str | None = None) -> dict[str, Any]:
    title = (title or metric.title) + " (lower is better)" * metric.is_loss
    return percent_axis(title) if metric.is_percent else {"title": title}


def _method_axis(labels: Iterable[str], **more: Any) -> dict[str, Any]:
    """On two lines, so that a phone has room for the plot."""
    short = (label.replace(f" — {OPTIMISTIC}", ", optimistic") for label in labels)
    lines = ["<br>".join(map(literal, wrap(label, _LABEL_WIDTH)[:2])) for label in short]
    return named_axis(lines, **more) | {"ticktext": lines, "tickfont": {"size": 11}}


def recall(comparison: Comparison) -> go.Figure:
    """The share of each class that each method finds."""
    table = comparison.recall().set_axis(comparison.intervals("accuracy")["label"])
    table = table.iloc[:, class_order(comparison.classes)]
    return _table(table, ".0%", "Class", _method_axis(table.index), zmin=0, zmax=1)


def confusion(comparison: Comparison, method: str) -> go.Figure:
    """One method's rows by true and predicted class."""
    order = class_order(comparison.classes)
    table = comparison.confusion(method).iloc[order, order]
    return _table(table, ",", "Predicted class", named_axis(table.index, 24, title="True class"), zmin=0)


def _table(table: pd.DataFrame, number: str, x: str, rows: dict[str, Any], **scale: float) -> go.Figure:
    hover = [
        [f"{literal(row)}<br>{literal(column)}: {value:{number}}" for column, value in values.items()]
        for row, values in zip(table.index, table.to_dict("records"), strict=True)
    ]
    cells = heatmap(
        table.to_numpy(), hover, texttemplate=f"%{{z:{number}}}" if table.shape[1] <= 12 else None, **scale
    )
    height = min(max(110 + _ROW_HEIGHT * len(table), 280), 800)
    return figure([cells], named_axis(table.columns, 24, title=x), rows | {"autorange": "reversed"}, height)


def line_look(position: int) -> tuple[str, str]:
    """A colour and a dash, so that curves differ for the colour-blind and on paper too."""
    colours = (style.PATTERNS, *map(style.class_colour, (1, 2, 4, 5, 3, 7, 0)))
    return colours[position % len(colours)], _DASHES[position % len(_DASHES)]


def curves(comparison: Comparison, kind: str = "roc", methods: Iterable[str] | None = None) -> go.Figure:
    """The class of interest's "roc", "precision_recall", "calibration" or "gains", by method."""
    check_choice("kind", kind, CURVES)
    curve, names, traces = CURVES[kind], list(comparison.scores), []
    wanted = [methods] if isinstance(methods, str) else names if methods is None else methods
    for at, name in enumerate(wanted):
        points, score = _thinned(comparison.curve(kind, name)), comparison.scores[name]
        is_mere_score = kind == "calibration" and not score.is_calibrated
        traces.append(
            line(
                points[curve.x],
                points[curve.y],
                literal(score.label + " (scores)" * is_mere_score),
                *line_look(at),
                mode="lines+markers" if kind == "calibration" else "lines",
                line_shape="vh" if kind == "precision_recall" else "linear",
                hovertemplate=f"{curve.x_title}: %{{x:.1%}}<br>{curve.y_title}: %{{y:.1%}}",
            )
        )
    rows = comparison.scored()
    level = [rows.mean(rows.truth == rows.focus)] * 2 if kind == "precision_recall" else [0, 1]
    guide = "Perfect" if kind == "calibration" else "Guessing"
    traces.append(line([0, 1], level, guide, style.FAINT, hoverinfo="skip"))
    across, up = (percent_axis(title, range=[-0.01, 1.01]) for title in (curve.x_title, curve.y_title))
    return figure(traces, across, up, 330 + 20 * len(traces), showlegend=True)


def _thinned(points: pd.DataFrame) -> pd.DataFrame:
    """Evenly along the curve, so that a steep start keeps its shape."""
    if len(points) <= _MOST_POINTS:
        return points
    travelled = points.diff().abs().sum(axis=1).cumsum().to_numpy()
    return points.iloc[np.unique(np.searchsorted(travelled, np.linspace(0, travelled[-1], _MOST_POINTS)))]
