"""Support against gain, and the other views of mined patterns."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import plotly.graph_objects as go

from fpc_core.evaluation.exploring.exploration import Exploration, bound_curve, threshold_band
from fpc_core.evaluation.exploring.trace import Trace
from fpc_core.figures import style
from fpc_core.figures.points import Points, points
from fpc_core.figures.style import dots, figure, line, literal, percent_axis, ring
from fpc_core.patterns.bounds import MAX_EXACT_CLASSES, suggest_min_support
from fpc_core.patterns.pattern_set import Patterns
from fpc_core.settings.learning import support_text
from fpc_core.web.palette import SCORE_AXES, SUPPORT_AXIS

_MOST_LEGEND_CLASSES = 4


def support_gain(
    exploration: Exploration,
    *,
    chance: float | None = None,
    min_gain: float | None = None,
    marked: Iterable[str] = (),
    full_height: bool = True,
    plain: bool = False,
) -> go.Figure:
    """Every pattern by support and gain, under the bound, with the selected ones in their class's colour.

    Parameters
    ----------
    exploration : Exploration
        From `Study.explore`.
    chance : float, optional
        From `Study.chance`; drawn as a line.
    min_gain : float, optional
        Show where the bound reaches this gain, and so the min support that it suggests.
    marked : sequence of str
        The items of a pattern to ring.
    full_height : bool
        Show the whole bound, or only as much as the patterns reach.
    plain : bool
        Leave the selection out.

    Examples
    --------
    >>> from fpc_core import Study, load_sample
    >>> support_gain(Study(*load_sample("austral")).explore()).layout.yaxis.title.text
    'Information gain (bits)'
    """
    found, measure = exploration.patterns, exploration.settings.measure
    sizes, n_rows = found.table.class_counts, found.table.total
    layers = [
        ("Under min support", exploration.below, 600, {"color": style.FAINT, "size": 5}),
        (
            "Longer pattern",
            found.take(found.length > 1),
            1300,
            {"color": style.PATTERNS, "size": 5, "opacity": 0.4},
        ),
        (
            "Single item",
            found.take(found.length == 1),
            400,
            {"color": style.ITEMS, "size": 7, "symbol": "square-open"},
        ),
    ]
    clouds = [points(exploration, patterns, limit) for _, patterns, limit, _ in layers]
    traces = [bound_line(measure, sizes)]
    traces += [
        dots(c.x, c.y, name, marker, _hovers(c)) for c, (name, *_, marker) in zip(clouds, layers, strict=True)
    ]
    traces += [] if plain else _selected(exploration)
    top = max([cloud.y.max(initial=0) for cloud in clouds] + [chance or 0, min_gain or 0, 0.01])
    if full_height and measure == "information_gain":
        top = max(top, traces[0]["y"].max())
    if chance is not None:
        hint = "Labels shuffled and the search run again: the best pattern got this far."
        traces.append(
            line([0, 1], [chance] * 2, "Chance", style.ALERT, "dot", hovertext=hint, hoverinfo="y+text")
        )
    if min_gain is not None:
        rows = suggest_min_support(min_gain, sizes)
        name = f"{min_gain:g} bits needs {rows:,} rows"
        traces.append(
            line([1, *[rows / n_rows] * 2], [min_gain, min_gain, 0], name, style.class_colour(2), "dash")
        )
    if marked := list(marked):
        pattern = exploration.pattern(marked)
        height = exploration.heights(pattern)
        traces.append(ring(pattern.counts.sum(axis=1) / n_rows, height, "Your pattern"))
        top = max(top, height[0])
    band, label = _threshold(exploration)
    return figure(
        traces,
        percent_axis(SUPPORT_AXIS, range=[-0.01, 1.01]),
        {"title": SCORE_AXES[measure], "range": [-0.02 * top, 1.08 * top]},
        height=470,
        modebar={"orientation": "v"},
        shapes=[band],
        annotations=[label, *_remarks(exploration, any(cloud.is_thinned for cloud in clouds))],
        hovermode="closest",
    )


def gain_by_length(exploration: Exploration) -> go.Figure:
    """The spread of gain among the frequent patterns of each length, with the selected ones."""
    found, heights = exploration.patterns, exploration.heights(exploration.patterns)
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
        annotations=_remarks(exploration, False),
    )


def overlap(trace: Trace) -> go.Figure:
    """The share of rows that each pick of MMRFS has in common with each other."""
    return overlap_map(trace.overlap, trace.picks, "Pick")


def overlap_map(jaccard: np.ndarray, patterns: Patterns, title: str) -> go.Figure:
    places = np.arange(1, len(patterns) + 1)
    names = [literal(patterns.words(at), 70) for at in range(len(patterns))]
    pairs = {"hovertext": [[f"{a}<br>{b}" for b in names] for a in names]} if len(names) <= 40 else {}
    cells = style.heatmap(
        jaccard, None, x=places, y=places, zmin=0, zmax=1, showscale=True, hoverinfo="x+y+z+text"
    )
    cells |= pairs | {
        "zhoverformat": ".0%",
        "colorbar": {"title": "Overlap", "tickformat": ".0%", "thickness": 10},
    }
    axis = {"title": title, "showgrid": False, "constrain": "domain", "dtick": len(names) // 12 + 1}
    return figure([cells], axis, axis | {"autorange": "reversed", "scaleanchor": "x"})


def bound_line(measure: str, sizes: np.ndarray) -> dict[str, Any]:
    name = "Bound" if np.count_nonzero(sizes) <= MAX_EXACT_CLASSES else "Looser bound"
    return line(*bound_curve(measure, sizes), name, style.NEUTRAL, hoverinfo="skip")


def _selected(exploration: Exploration, by_length: bool = False) -> list[dict[str, Any]]:
    picks = exploration.selected
    x = picks.counts.sum(axis=1) / picks.table.total
    cloud = Points(picks, x, exploration.heights(picks), np.ones(len(picks)), False)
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
    return [
        dots(
            x[own],
            cloud.y[own],
            f"Selected for {literal(name, 18)}",
            marker | {"color": style.class_colour(at)},
            hovers[own],
        )
        for at, name in enumerate(picks.classes)
        if (own := picks.label == at).any()
    ]


def _hovers(cloud: Points) -> np.ndarray:
    patterns, names = cloud.patterns, [literal(name, 40) for name in cloud.patterns.classes]
    counts, labels, heights = patterns.counts.tolist(), patterns.label.tolist(), cloud.y.tolist()
    texts = [
        f"<b>{literal(patterns.words(at), 120)}</b><br>{heights[at]:.3f} · {sum(counts[at]):,} rows, "
        f"{counts[at][labels[at]]:,} of class {names[labels[at]]}"
        + f"<br>and {sharing - 1:,} more here"
        * (sharing > 1)
        for at, sharing in enumerate(cloud.sharing.astype(int).tolist())
    ]
    return np.array(texts, object)


def _threshold(exploration: Exploration) -> tuple[dict[str, Any], dict[str, Any]]:
    """By class, the threshold is a band: inside it, a pattern passes if its rows share a class."""
    threshold = exploration.threshold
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


def _remarks(exploration: Exploration, is_thinned: bool) -> list[dict[str, Any]]:
    remarks = {
        "<b>Incomplete: a budget cut the search</b>": not exploration.patterns.complete,
        "Thinned for speed": is_thinned,
        "Infinite scores are drawn at the top": np.isinf(
            exploration.patterns.score(exploration.settings.measure)
        ).any(),
    }
    text = "<br>".join(remark for remark, applies in remarks.items() if applies)
    corner = {
        "xref": "paper",
        "yref": "paper",
        "x": 0.97,
        "y": 0.94,
        "xanchor": "right",
        "yanchor": "top",
        "align": "right",
    }
    return (
        [corner | {"text": text, "showarrow": False, "font": {"color": style.NEUTRAL, "size": 12}}]
        if text
        else []
    )
