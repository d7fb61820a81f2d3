"""Fitted models that can be read: rules, a scorecard, a tree."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fpc_core.evaluation.comparing.rule_study import RuleStudy
from fpc_core.evaluation.exploring.picture import thin
from fpc_core.figures import style
from fpc_core.figures.style import (
    class_colour,
    dots,
    figure,
    heatmap,
    line,
    literal,
    named_axis,
    percent_axis,
)
from fpc_core.messages.errors import FPCError
from fpc_core.models.text import top_levels

MOST_TERMS = 40
_MOST_NODES = 300


def rule_scatter(rules: RuleStudy) -> go.Figure:
    """Rule support against confidence, before and after pruning."""
    x, y = rules.mined.T
    shown, kept = thin(x, y, np.arange(len(x)), 1500), rules.rules.iloc[:-1].head(1500)
    name = "Mined" + " (thinned)" * (len(shown) < len(x))
    traces = [dots(x[shown], y[shown], name, {"color": style.FAINT, "size": 5}, hoverinfo="skip")]
    lead = f"Kept (of the first {len(kept):,})" if len(kept) < len(rules.rules) - 1 else "Kept"
    for at, label in enumerate(rules.classes):
        own = kept[kept["class"] == label]
        hover = [
            f"<b>{literal(rule['pattern'], 120)}</b><br>→ {literal(label)}, {rule['right']:,} of "
            f"{rule['count']:,} rows"
            for rule in own.to_dict("records")
        ]
        edge = {"width": 1, "color": "white"}
        marker = {"color": class_colour(at), "size": 9, "symbol": "diamond", "line": edge}
        title = f"{lead}, for {literal(label, 24)}"
        traces += [dots(own["rule_support"], own["confidence"], title, marker, hover)] * bool(hover)
    return figure(
        traces,
        percent_axis("Rule support (share of all rows that it gets right)"),
        percent_axis("Confidence"),
        330,
    )


def pruning(rules: RuleStudy) -> go.Figure:
    """Accuracy after each pruning step, by the first rule and by vote."""
    steps = rules.steps
    traces = [
        line(steps.index, steps[column], name, colour, dash, mode="lines+markers", yhoverformat=".1%")
        for column, name, colour, dash in (
            ("first", "First rule", style.PATTERNS, "solid"),
            ("majority", "Majority vote", style.ITEMS, "dash"),
            ("chi_squared", "Weighted χ² vote", style.ALERT, "dot"),
            ("best_five", "Best five", style.ALERT, "dot"),
        )
        if column in steps
    ]
    ticks = [f"{step.step}<br>{step.rules:,} rules" for step in steps.itertuples()]
    axis = named_axis(ticks, range=[-0.4, len(steps) - 0.6]) | {"ticktext": ticks}
    return figure(traces, axis, percent_axis("Cross-validated accuracy"), 330)


def scorecard(model: Any) -> go.Figure:
    """A scorecard's points, or another model's weights; past 40 terms, the heaviest."""
    terms, points = model.terms(), model.head_.unit == "points"
    shown = sorted(terms.heaviest(MOST_TERMS)) if points else terms.heaviest(MOST_TERMS)
    values, lines = terms.amounts[shown], [terms.names[at] for at in shown]
    names = [
        literal(terms.names[at]) + (f"<br>{terms.rows[at]:,.0f} training rows" if points else "")
        for at in shown
    ]
    rows, height = named_axis(lines, 85, range=[len(lines) - 0.5, -0.5]), 90 + 20 * len(lines)
    unit, digits = ("Points", "+.0f") if points else ("Weight (log-odds)", "+.2f")
    classes = [literal(name, 24) for name in model.classes_]
    if len(terms.classes) > 1:
        hover = [
            [f"{name}<br>{own}: {value:{digits}}" for own, value in zip(classes, row, strict=True)]
            for name, row in zip(names, values, strict=True)
        ]
        shades = [[0, style.ALERT], [0.5, "#F4F4F6"], [1, style.PATTERNS]]
        text = f"%{{z:{digits}}}" if len(classes) <= 12 else None
        cells = heatmap(values, hover, colorscale=shades, zmid=0, texttemplate=text)
        return figure([cells], named_axis(model.classes_, 14, title=f"{unit} by class"), rows, height + 30)
    look = {
        "type": "bar",
        "orientation": "h",
        "texttemplate": f"%{{x:{digits}}}",
        "textposition": "outside",
        "constraintext": "none",
        "cliponaxis": False,
        "hoverinfo": "text",
    }
    scored = int(terms.classes[0] == model.classes_[1])
    bars = [
        look
        | {
            "x": values[own, 0],
            "y": own,
            "name": f"For {name}",
            "hovertext": np.array(names)[own],
            "marker": {"color": class_colour(at)},
        }
        for at, name in enumerate(classes)
        if len(own := np.flatnonzero((values[:, 0] > 0) == (at == scored)))
    ]
    return figure(bars, {"title": unit}, rows, height, barmode="overlay", showlegend=True)


def scorecard_curve(curve: pd.DataFrame) -> go.Figure:
    """Accuracy against the number of patterns, from `Study.scorecard_curve`."""
    errors = {"array": curve["std_error"], "width": 0, "color": style.FAINT}
    trace = line(
        curve["patterns"], curve["accuracy"], "", style.PATTERNS, mode="lines+markers", error_y=errors
    )
    return figure(
        [trace],
        {"title": "Most lines on the card"},
        percent_axis("Cross-validated accuracy ± standard error"),
    )


def tree(model: Any) -> go.Figure:
    """A fitted C4.5 tree as an outline, one line a branch; past 300 lines, its top levels."""
    nodes = model.to_frame()
    if model.head_.shape != "tree":
        raise FPCError("This model is not a tree. Use figures.scorecard for weights, and to_frame for rules.")
    shown = top_levels(nodes, _MOST_NODES).head(_MOST_NODES)
    place = {node: at for at, node in enumerate(shown.index)}
    x, y, texts = [], [], []
    for at, node in enumerate(shown.to_dict("records")):
        if node["parent"] >= 0:
            x += [node["depth"] - 1, node["depth"] - 1, node["depth"], None]
            y += [place[node["parent"]], at, at, None]
        ending = f" → <b>{literal(node['class'], 24)}</b> ({node['right']:.0f} of {node['rows']:.0f})"
        texts.append(f" {literal(node['test'], 90)}{ending if node['leaf'] else node['goes_on']}")
    labels = np.searchsorted(model.classes_, shown["class"].to_numpy())
    colours = [
        class_colour(at) if leaf else style.NEUTRAL for at, leaf in zip(labels, shown["leaf"], strict=True)
    ]
    marks = dots(
        shown["depth"], np.arange(len(shown)), "", {"color": colours, "size": 9}, texts, mode="markers+text"
    )
    traces = [
        line(x, y, "", style.FAINT, hoverinfo="skip"),
        marks | {"text": texts, "textposition": "middle right"},
    ]
    hidden = {"visible": False, "fixedrange": True}
    across, down = (
        hidden | {"range": [-0.5, max(40, 2 * shown["depth"].max())]},
        hidden | {"range": [len(shown), -1]},
    )
    return figure(traces, across, down, 60 + 22 * len(shown), showlegend=False)
