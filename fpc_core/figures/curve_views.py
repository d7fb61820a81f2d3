"""ROC, precision-recall, calibration and gains, for methods side by side."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fpc_core.evaluation.comparing.comparison import Comparison
from fpc_core.evaluation.judging.curves import CURVES
from fpc_core.figures import style
from fpc_core.figures.style import figure, line, literal, percent_axis
from fpc_core.settings.checks import check_choice

_MOST_POINTS = 400
_DASHES = ("solid", "dash", "dot", "dashdot", "longdash")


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
