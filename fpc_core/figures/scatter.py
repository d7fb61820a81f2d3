"""Support against gain, and the other views of mined patterns."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from fpc_core.data.class_order import class_order
from fpc_core.evaluation.exploring.exploration import Exploration
from fpc_core.evaluation.exploring.picture import Points, threshold_band
from fpc_core.evaluation.exploring.trace import Trace
from fpc_core.figures import style
from fpc_core.figures.style import dots, figure, line, literal, percent_axis
from fpc_core.patterns.threshold import Threshold
from fpc_core.settings.learning import support_text
from fpc_core.web.palette import SCORE_AXES, SUPPORT_AXIS

_MOST_LEGEND_CLASSES = 4


def support_gain(exploration: Exploration, *, chance: float | None = None) -> go.Figure:
    """Every pattern by support and gain, under the bound, with the selected ones in their class's colour.

    Parameters
    ----------
    exploration : Exploration
        From `Study.explore`.
    chance : float, optional
        From `Study.chance`; drawn as a line.

    Examples
    --------
    >>> from fpc_core import Study, load_sample
    >>> support_gain(Study(*load_sample("austral")).explore()).layout.yaxis.title.text
    'Information gain (bits)'
    """
    found, picture = exploration.patterns, exploration.picture
    longer, singles = found.take(found.length > 1), found.take(found.length == 1)
    traces, is_thinned = [line(*picture.bound, style.NEUTRAL, hoverinfo="skip")], False
    for name, patterns, limit, marker in [
        ("Under min support", exploration.below, 600, {"color": style.FAINT, "size": 5}),
        ("Longer pattern", longer, 1300, {"color": style.PATTERNS, "size": 5, "opacity": 0.4}),
        ("Single item", singles, 400, {"color": style.ITEMS, "size": 7, "symbol": "square-open"}),
    ]:
        cloud = picture.points(patterns, limit)
        traces.append(dots(cloud.x, cloud.y, name, marker, _hovers(cloud)))
        is_thinned |= cloud.is_thinned
    traces += _selected(exploration)
    top = max(picture.top, chance or 0)
    if chance is not None:
        hint = "Labels shuffled and the search run again: the best pattern got this far."
        traces.append(
            line([0, 1], [chance] * 2, "Chance", style.ALERT, "dot", hovertext=hint, hoverinfo="y+text")
        )
    band, label = _threshold(exploration)
    return figure(
        traces,
        percent_axis(SUPPORT_AXIS, range=[-0.01, 1.01]),
        {"title": SCORE_AXES[picture.measure], "range": [-0.02 * top, 1.08 * top]},
        height=470,
        modebar={"orientation": "v"},
        shapes=[band],
        annotations=[label, *_remarks(picture.remarks + ["Thinned for speed"] * is_thinned)],
        hovermode="closest",
    )


def gain_by_length(exploration: Exploration) -> go.Figure:
    """The spread of gain among the frequent patterns of each length, with the selected ones."""
    found, heights = exploration.patterns, exploration.picture.place(exploration.patterns).y
    lengths, sizes = np.unique(found.length, return_counts=True)
    quartiles = np.array([np.quantile(heights[found.length == n], [0, 0.25, 0.5, 0.75, 1]) for n in lengths])
    box: dict[str, Any] = dict(
        zip(("lowerfence", "q1", "median", "q3", "upperfence"), quartiles.reshape(-1, 5).T, strict=True)
    )
    box |= {
        "type": "box",
        "x": lengths - 0.12,
        "width": 0.2,
        "name": "Frequent patterns",
        "marker": {"color": style.PATTERNS},
    }
    ticks = [f"{length}<br>{size:,} found" for length, size in zip(lengths, sizes, strict=True)]
    return figure(
        [box, *_selected(exploration, by_length=True)],
        {"title": "Items in the pattern", "tickvals": lengths, "ticktext": ticks},
        {"title": SCORE_AXES[exploration.settings.measure], "rangemode": "tozero"},
        height=470,
        annotations=_remarks(exploration.picture.remarks),
    )


def overlap(trace: Trace) -> go.Figure:
    """The share of rows that each pick of MMRFS has in common with each other."""
    patterns = trace.picks
    places = np.arange(1, len(patterns) + 1)
    names = [literal(patterns.words(at), 70) for at in range(len(patterns))]
    pairs = {"hovertext": [[f"{a}<br>{b}" for b in names] for a in names]} if len(names) <= 40 else {}
    cells = style.heatmap(
        trace.overlap, None, x=places, y=places, zmin=0, zmax=1, showscale=True, hoverinfo="x+y+z+text"
    )
    cells |= pairs | {
        "zhoverformat": ".0%",
        "colorbar": {"title": "Overlap", "tickformat": ".0%", "thickness": 10},
    }
    axis = {"title": "Pick", "showgrid": False, "constrain": "domain", "dtick": len(names) // 12 + 1}
    return figure([cells], axis, axis | {"autorange": "reversed", "scaleanchor": "x"})


def _selected(exploration: Exploration, by_length: bool = False) -> list[dict[str, Any]]:
    picks, x, *_ = cloud = exploration.picture.place(exploration.selected)
    hovers = np.array([f"Pick {at}: {text}" for at, text in enumerate(_hovers(cloud), start=1)], object)
    x = picks.length + 0.05 + 0.25 * (np.arange(len(picks)) * 0.618 % 1) if by_length else x
    marker = {
        "size": 10 if len(picks) < 200 else 7,
        "symbol": "diamond",
        "line": {"width": 1, "color": "white"},
    }
    if len(picks.classes) > _MOST_LEGEND_CLASSES:
        colours = [style.class_colour(label) for label in picks.label]
        return [dots(x, cloud.y, "Selected, by class", marker | {"color": colours}, hovers)]
    traces = []
    for at in class_order(picks.classes):
        name, colour = f"Selected for {literal(picks.classes[at], 18)}", {"color": style.class_colour(at)}
        if (own := picks.label == at).any():
            traces.append(dots(x[own], cloud.y[own], name, marker | colour, hovers[own]))
    return traces


def _hovers(cloud: Points) -> np.ndarray:
    patterns, names = cloud.patterns, [literal(name, 40) for name in cloud.patterns.classes]
    counts, labels, heights = patterns.counts.tolist(), patterns.label.tolist(), cloud.y.tolist()
    texts = [
        f"<b>{literal(patterns.words(at), 120)}</b><br>{heights[at]:.3f} · {sum(counts[at]):,} rows, "
        f"{counts[at][labels[at]]:,} of class {names[labels[at]]}"
        + f"<br>and {sharing - 1:,} more here"
        * (sharing > 1)
        for at, sharing in enumerate(cloud.sharing.tolist())
    ]
    return np.array(texts, object)


def _threshold(exploration: Exploration) -> tuple[dict[str, Any], dict[str, Any]]:
    """By class, the threshold is a band: inside it, a pattern passes if its rows share a class."""
    settings, sizes = exploration.settings, exploration.patterns.table.class_counts
    threshold = Threshold(settings.min_support, settings.per_class, sizes)
    left, right = threshold_band(threshold)
    edge = {"color": style.NEUTRAL, "width": 1, "dash": "dash"}
    band = {"type": "rect", "x0": left, "x1": right, "y0": 0, "y1": 1, "yref": "paper", "layer": "below"}
    scope = "in one class" if threshold.per_class else "of the table"
    text = f" min support: {support_text(threshold.min_support)} {scope} "
    place = (
        {"x": right, "xanchor": "left"}
        if right < 0.6
        else {"x": left, "xanchor": "right" if left > 0.4 else "left"}
    )
    label = {"text": text, "y": 1, "yref": "paper", "yanchor": "top", "showarrow": False} | place
    return band | {"fillcolor": style.WASH, "line": edge}, label


def _remarks(remarks: list[str]) -> list[dict[str, Any]]:
    corner = {"xref": "paper", "yref": "paper", "x": 0.97, "y": 0.94, "xanchor": "right", "yanchor": "top"}
    look = {"align": "right", "showarrow": False, "font": {"color": style.NEUTRAL, "size": 12}}
    return [corner | look | {"text": "<br>".join(remarks)}] if remarks else []
