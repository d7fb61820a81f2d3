"""One HTML file that holds a study's figures and tables, and needs no network."""

from collections.abc import Iterable
from html import escape

import pandas as pd
import plotly.graph_objects as go

from fpc_core.data.dataset import Dataset
from fpc_core.figures.comparing import accuracy, confusion
from fpc_core.figures.scatter import support_gain
from fpc_core.study.comparison import Comparison
from fpc_core.study.exploration import Exploration

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; font-size: 14px; width: 100% }
th, td { border-bottom: 1px solid #ddd; padding: .25rem .6rem; text-align: left }
.verdict { font-size: 1.25rem; font-weight: 600 }
"""
_SHARES = ("accuracy", "low", "high", "balanced_accuracy", "support", "confidence")
_TITLES = {"label": "Method", "low": "From", "high": "To", "count": "Rows", "information_gain": "Gain"}


def html_report(
    name: str, data: Dataset, notes: Iterable[str], exploration: Exploration, result: Comparison
) -> str:
    scores, selected = result.to_frame(), exploration.selected.to_frame()
    shown = [
        "pattern",
        "class",
        "count",
        "support",
        "confidence",
        "lift",
        "information_gain",
        "marginal_gain",
    ]
    settings = ", ".join(f"{key}={value!r}" for key, value in exploration.settings.to_dict().items())
    parts = [
        f"<h1>What predicts {escape(data.target)} in {escape(name)}</h1>",
        f"<p>{len(data.y):,} rows, {data.X.shape[1]:,} columns in use, {data.y.nunique()} classes.</p>",
        f"<p class='verdict'>{escape(str(result.verdict))}</p>",
        _bullets([*data.warnings, *result.notes]),
        "<h2>Accuracy</h2><p>Cuts, mining, selection and tuning were fitted inside each fold.</p>",
        _chart(accuracy(result), with_library=True),
        _table(scores[["label", "accuracy", "low", "high", "balanced_accuracy"]]),
        f"<h2>Errors of {escape(scores['label'][0])}</h2>",
        _chart(confusion(result, scores["method"][0])),
        f"<h2>{len(selected):,} patterns selected from {len(exploration.patterns):,}</h2>",
        "<p>These were found on all rows, so their confidence is higher than new rows will show.</p>",
        _bullets(exploration.selected.notes),
        _chart(support_gain(exploration)),
        _table(selected[shown]),
        "<h2>How the data was read</h2>",
        _bullets([*notes, *data.notes]) or "<p>Nothing had to be guessed.</p>",
        f"<h2>Settings</h2><p><code>{escape(settings)}</code></p>",
    ]
    head = f"<meta charset='utf-8'><title>{escape(name)}: FPC Explorer</title><style>{_STYLE}</style>"
    return f"<!doctype html><html lang='en'><head>{head}</head><body>{''.join(parts)}</body></html>"


def _chart(chart: go.Figure, with_library: bool = False) -> str:
    chart.update_layout(template="plotly_white")
    return chart.to_html(full_html=False, include_plotlyjs=with_library, config={"displaylogo": False})


def _table(frame: pd.DataFrame) -> str:
    shares = {name: frame[name].map("{:.1%}".format) for name in _SHARES if name in frame}
    titled = frame.assign(**shares).rename(
        columns=lambda name: _TITLES.get(name, name.replace("_", " ").capitalize())
    )
    return titled.to_html(index=False, border=0, float_format="{:.3f}".format)


def _bullets(texts: Iterable[str]) -> str:
    items = "".join(f"<li>{escape(text)}</li>" for text in texts)
    return items and f"<ul>{items}</ul>"
