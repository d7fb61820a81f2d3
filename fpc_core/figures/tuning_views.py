"""The grid of min support by δ."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from fpc_core.evaluation.comparing.tuning import Tuning
from fpc_core.figures import style
from fpc_core.figures.comparing import line_look, metric_axis
from fpc_core.figures.style import dots, figure, heatmap, line, named_axis, ring
from fpc_core.settings.checks import check_choice
from fpc_core.settings.learning import Settings, support_text
from fpc_core.settings.metrics import METRICS

_DELTA_AXIS = "δ (times each row is covered)"
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "star", "triangle-down", "cross")


def tuning_map(tuning: Tuning, value: str = "accuracy", current: Settings | None = None) -> go.Figure:
    """Each cell's "accuracy", "patterns" or tuning metric, framing the recommended and `current` cells."""
    check_choice("value", value, dict.fromkeys(("accuracy", "patterns", tuning.metric)))
    frame, shape, metric = tuning.to_frame(), (len(tuning.supports), len(tuning.deltas)), METRICS.get(value)
    values = frame[value].to_numpy().reshape(shape).T
    text = [
        ["" if np.isnan(v) else format(v, metric.format if metric else ".0f") for v in row] for row in values
    ]
    merits = values * (metric.sign if metric else 1)
    cells = heatmap(merits, None, text=text, texttemplate="%{text}", hoverinfo="skip")
    if metric and np.isfinite(merits).any():  # A narrower scale would make noise look like a landscape.
        cells |= {"zmax": np.nanmax(merits), "zmin": min(np.nanmin(merits), np.nanmax(merits) - 0.1)}
    x, y = np.indices(shape).reshape(2, -1)
    # A heatmap reports no clicks, so invisible markers lie over it.
    targets = dots(
        x, y, "", {"opacity": 0, "size": 40, "symbol": "square"}, _hovers(tuning), showlegend=False
    )
    targets |= {state: {"marker": {"opacity": 0}} for state in ("selected", "unselected")}
    frames = []
    if tuning.is_filled:
        frames += [
            ("Best (optimistic)", tuning.best_cell, 0.42, "dot"),
            ("Recommended", tuning.simplest_cell, 0.48, "solid"),
        ]
    if current and current.min_support in tuning.supports and current.delta in tuning.deltas:
        cell = tuning.supports.index(current.min_support), tuning.deltas.index(current.delta)
        frames.append(("In use", cell, 0.42, "solid"))
    shapes = [_frame(*own) for own in frames]
    supports = map(support_text, tuning.supports)
    across = named_axis(supports, title="Min support", range=[-0.5, shape[0] - 0.5], fixedrange=True)
    down = named_axis(tuning.deltas, title=_DELTA_AXIS, range=[-0.5, shape[1] - 0.5], fixedrange=True)
    return figure([cells, targets], across, down, 340, shapes=shapes, showlegend=True, hovermode="closest")


def _frame(name: str, cell: tuple[int, ...], half: float, dash: str) -> dict[str, Any]:
    (x, y), colour = cell, style.ITEMS if name == "In use" else style.class_colour(1)
    box = {"type": "rect", "x0": x - half, "x1": x + half, "y0": y - half, "y1": y + half}
    return box | {"name": name, "showlegend": True, "line": {"color": colour, "width": 3, "dash": dash}}


def tuning_curves(tuning: Tuning, along: str = "min_support") -> go.Figure:
    """The tuning metric along "min_support" or "delta", with a curve for each value of the other."""
    check_choice("along", along, ("min_support", "delta"))
    groups = tuning.to_frame().groupby("delta" if along == "min_support" else "min_support")
    traces = [
        line(
            part[along],
            part[tuning.metric],
            f"δ = {fixed}" if along == "min_support" else support_text(fixed),
            *line_look(at),
            mode="lines+markers",
            marker={"symbol": _SYMBOLS[at % len(_SYMBOLS)], "size": 8},
        )
        for at, (fixed, part) in enumerate(groups)
    ]
    axis = {"title": "Min support", "tickformat": ".1~%" * (max(tuning.supports) <= 1)}
    return figure(
        traces,
        axis if along == "min_support" else {"title": _DELTA_AXIS},
        metric_axis(METRICS[tuning.metric]),
        340,
    )


def accuracy_by_size(tuning: Tuning) -> go.Figure:
    """Each cell's score against its number of patterns."""
    frame = tuning.to_frame()
    best, chosen = frame[frame["best"]].iloc[0], frame[frame["recommended"]]
    span = [0, frame["patterns"].max()]
    floor = best[tuning.metric] - METRICS[tuning.metric].sign * best["std_error"]
    marker = {"color": style.PATTERNS, "size": 8}
    traces = [
        dots(frame["patterns"], frame[tuning.metric], "Cell", marker, _hovers(tuning)),
        line(span, [floor] * 2, "One standard error from the best", style.NEUTRAL, "dash", hoverinfo="skip"),
        ring(chosen["patterns"], chosen[tuning.metric], "Recommended", style.class_colour(1)),
    ]
    return figure(
        traces, {"title": "Selected patterns (mean over folds)"}, metric_axis(METRICS[tuning.metric]), 340
    )


def _hovers(tuning: Tuning) -> list[str]:
    text = METRICS[tuning.metric].text
    return [
        f"min support {support_text(cell.min_support)}, δ = {cell.delta}<br>"
        + (
            "not run yet"
            if np.isnan(cell.accuracy)
            else f"{text(getattr(cell, tuning.metric))} with {cell.patterns:.0f} patterns in the average fold"
        )
        for cell in tuning.to_frame().itertuples()
    ]
