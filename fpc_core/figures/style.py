"""Colours and layout that every figure shares. Each colour reads on a light and on a dark page."""

import html
from typing import Any

import plotly.graph_objects as go

from fpc_core.web.palette import ALERT as ALERT
from fpc_core.web.palette import ITEMS as ITEMS
from fpc_core.web.palette import NEUTRAL as NEUTRAL
from fpc_core.web.palette import PATTERNS as PATTERNS
from fpc_core.web.palette import class_colour as class_colour

FAINT = "rgba(133,140,153,0.35)"
WASH = "rgba(133,140,153,0.13)"
# Light enough throughout for dark text.
SHADES = [[0, "#F6F4FD"], [1, "#9B82EC"]]


def literal(text: object, longest: int | None = None) -> str:
    """Users' text, which Plotly must take for neither HTML, LaTeX nor a template."""
    text = str(text)
    text = text if longest is None or len(text) <= longest else f"{text[: longest - 1]}…"
    return html.escape(text, quote=False).replace("$", "&#36;").replace("%{", "%&#123;")


def figure(
    traces: list[Any], x: dict[str, Any], y: dict[str, Any], height: int = 360, **layout: Any
) -> go.Figure:
    shared = {
        "height": height,
        "margin": {"l": 8, "r": 12, "t": 30, "b": 8},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "itemsizing": "constant"},
        "hoverlabel": {"align": "left", "namelength": -1},
        "xaxis": {"automargin": True} | x,
        "yaxis": {"automargin": True} | y,
    }
    return go.Figure(traces, shared | layout)


def percent_axis(title: str, **more: Any) -> dict[str, Any]:
    return {"title": title, "tickformat": ".1~%", **more}


def named_axis(names: Any, longest: int = 40, **more: Any) -> dict[str, Any]:
    """Positions 0, 1, 2 … under these names, which as categories Plotly would merge or read as numbers."""
    labels = [literal(name, longest) for name in names]
    return {
        "tickvals": list(range(len(labels))),
        "ticktext": labels,
        "showgrid": False,
        "zeroline": False,
        **more,
    }


def line(x: Any, y: Any, name: str, colour: str, dash: str = "solid", **more: Any) -> dict[str, Any]:
    style = {"color": colour, "dash": dash, "width": 2}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "name": name, "line": style, **more}


def dots(x: Any, y: Any, name: str, marker: dict[str, Any], hover: Any = None, **more: Any) -> dict[str, Any]:
    hovering = {} if hover is None else {"hovertext": hover, "hoverinfo": "text"}
    return {
        "type": "scatter",
        "mode": "markers",
        "x": x,
        "y": y,
        "name": name,
        "marker": marker,
        **hovering,
        **more,
    }


def ring(x: Any, y: Any, name: str, colour: str = ALERT, **more: Any) -> dict[str, Any]:
    """Points to where the reader should look."""
    marker = {"symbol": "circle-open", "size": 18, "color": colour, "line": {"width": 3}}
    return dots(x, y, name, marker, **{"hoverinfo": "skip"} | more)


def heatmap(values: Any, hover: Any, **more: Any) -> dict[str, Any]:
    look = {"colorscale": SHADES, "xgap": 1, "ygap": 1, "showscale": False, "hoverinfo": "text"}
    look["textfont"] = {"color": "#1B1B25"}
    return {"type": "heatmap", "z": values, "hovertext": hover} | look | more
