"""Findings as rates with their intervals, and the ranking of columns."""

import math
from html import escape
from string import ascii_uppercase

import plotly.graph_objects as go

from fpc_core.figures import style
from fpc_core.findings.columns import Importance
from fpc_core.findings.results import Finding, Findings, percent, so_far

# The pictures are HTML so that they sit beside their sentences, and go under them on a phone.
FINDING_STYLE = """
.fpc-finding { display: flex; flex-wrap: wrap; gap: 0.2em 2em; align-items: center }
.fpc-finding > p { flex: 1000 1 20em; margin: 0; overflow-wrap: anywhere }
.fpc-finding small { opacity: 0.75; font-size: 0.87em }
.fpc-finding mark { background: #7c5ce033; color: inherit; border-radius: 0.3em; padding: 0 0.4em }
.fpc-rate { flex: 1 1 min(22em, 40%); display: flex; gap: 0.6em }
.fpc-rate > b { flex: 0 0 2.8em; text-align: right; line-height: 30px }
.fpc-findings > div { margin-block: 1em }
"""


def findings_html(found: Findings) -> str:
    """The whole list, for a report."""
    cards = [
        f"<div style='margin-left: {1.5 * own.depth}em'>{finding_html(own, number, total)}</div>"
        for number, (own, total) in enumerate(zip(found, found.running_totals(), strict=True), start=1)
    ]
    notes = escape(" ".join(note.text for note in found.notes))
    body = f"<p>{escape(found.summary)}</p>{''.join(cards)}<p><small>{notes}</small></p>"
    return f"<style>{FINDING_STYLE}</style><div class='fpc-findings'>{body}</div>"


def finding_html(
    finding: Finding, number: int | None = None, total: tuple[float, float] | None = None
) -> str:
    """`total` is the finding's entry of `running_totals`. A finding with no `number` is the user's own."""
    if not finding.measured[1]:
        return f"<div class='fpc-finding'><p>{escape(finding.sentence)}</p></div>"
    marks = {"unconfirmed": number and not finding.confirmed, "interaction": finding.is_interaction}
    lead = f"{number}. " * bool(number) + "".join(f"<mark>{mark}</mark> " for mark in marks if marks[mark])
    reach = finding.reach
    if total and number != 1 and finding.confirmed and not finding.narrows:
        reach += f" {so_far(*total)}"
    words = (
        f"{lead}Of rows with <b>{escape(finding.pattern)}</b>, {escape(finding.claim)}"
        f"<br><small>{escape(reach)}</small>"
    )
    return _row(words, _bar(finding.rate, finding.low, finding.high, finding.base_rate, _colour(finding)))


def parts_html(finding: Finding) -> str:
    """The rate with each condition left out."""
    rows = []
    for at, part in enumerate(finding.parts().itertuples(index=False)):
        name = f"Without <b>{escape(part.left_out)}</b>" if at else "As it stands"
        colour = style.NEUTRAL if at else _colour(finding)
        bar = _bar(part.rate, part.low, part.high, finding.base_rate, colour, is_labelled=False)
        rows.append(_row(f"{name} <small>({part.hits:,} of {part.rows:,} rows tested)</small>", bar))
    return "".join(rows)


def finding_rates(found: Findings) -> go.Figure:
    """Each finding's rate with its 95% interval, against its class's share of all rows."""
    shown = [own for own in found if own.measured[1]]
    traces, labels = [], []
    for at, own in enumerate(shown):
        marker = {"color": _colour(own), "size": 11, "symbol": "circle" if own.confirmed else "circle-open"}
        interval = {"array": [own.high - own.rate], "arrayminus": [own.rate - own.low], "color": _colour(own)}
        hover = style.literal(own.claim)
        traces.append(style.dots([own.rate], [at], "", marker, [hover], error_x=interval, showlegend=False))
        name = f"{'↳ ' * own.depth}{own.pattern} → {own.outcome}" + " (unconfirmed)" * (not own.confirmed)
        place = {"x": 0, "y": at, "xanchor": "left", "yanchor": "bottom", "yshift": 7, "showarrow": False}
        labels.append({"text": style.literal(name, 120), **place})
    base = {"symbol": "line-ns", "size": 14, "line": {"width": 2, "color": style.NEUTRAL}}
    traces.append(style.dots([own.base_rate for own in shown], [*range(len(shown))], "Of all rows", base))
    return style.figure(
        traces,
        style.percent_axis("Share of the group that is of the class, with 95% interval", range=[0, 1.02]),
        {"visible": False, "range": [len(shown) - 0.6, -0.8]},
        height=110 + 50 * len(shown),
        annotations=labels,
        showlegend=True,
    )


def column_ranking(importance: Importance) -> go.Figure:
    """What each column explains by itself, and what is lost without it."""
    table, traces = importance.to_frame(), []
    for name, title, colour in (
        ("alone", "By itself", style.ITEMS),
        ("lost", "Lost without it", style.PATTERNS),
    ):
        hover = [
            f"{style.literal(column, 60)}<br>{title}: {value:.1%} ± {margin:.1%}"
            + f"<br>Stand-ins: {style.literal(', '.join(others), 80)}" * bool(others)
            for column, others, value, margin in table[
                ["column", "stand_ins", name, f"{name}_margin"]
            ].to_numpy()
        ]
        traces.append(
            go.Bar(
                x=table[name],
                y=table.index,
                name=title,
                orientation="h",
                marker={"color": colour, "opacity": [1 if own else 0.35 for own in table["matters"]]},
                error_x={
                    "array": table[f"{name}_margin"],
                    "color": style.NEUTRAL,
                    "thickness": 1,
                    "width": 0,
                },
                hovertext=hover,
                hoverinfo="text",
            )
        )
    sets = importance.stand_in_sets()
    names = [
        f"{name[:24]}{'…' * (len(name) > 24)}"
        + "".join(f" ({letter})" for letter, own in zip(ascii_uppercase, sets, strict=False) if name in own)
        for name in table["column"]
    ]
    return style.figure(
        traces,
        style.percent_axis("Class variation explained"),
        style.named_axis(names, range=[len(table) - 0.5, -0.5]),
        height=110 + 28 * len(table),
    )


def _colour(finding: Finding) -> str:
    return style.class_colour(finding.class_number) if finding.confirmed else style.NEUTRAL


def _row(words: str, bar: str) -> str:
    return f"<div class='fpc-finding'><p>{words}</p>{bar}</div>"


def _bar(rate: float, low: float, high: float, base: float, colour: str, is_labelled: bool = True) -> str:
    """On a scale from 0 to 100%."""
    if math.isnan(rate):
        return ""
    said = f"{percent(rate)}, from {percent(low)} to {percent(high)}, against {percent(base)} of all"
    spans = (
        _span(0, 1, 8, 14, f"background: {style.WASH}")
        + _span(0, rate, 8, 14, f"background: {colour}")
        + _span(low, high, 11, 8, "border-inline: 1.5px solid")
        + _span(low, high, 14, 0, "border-top: 1.5px solid")
        + _span(base, base, 2, 25, "border-left: 1.5px dashed")
    )
    if is_labelled:
        spans += (
            f"<small style='position: absolute; top: 24px; left: {base:.1%}; translate: -{base:.0%}'>"
            f"all:&nbsp;{percent(base)}</small>"
        )
    track = f"<div style='position: relative; flex: 1; height: {44 if is_labelled else 30}px'>{spans}</div>"
    return f"<div class='fpc-rate' role='img' aria-label='{said}'><b>{percent(rate)}</b>{track}</div>"


def _span(start: float, end: float, top: int, height: int, look: str) -> str:
    place = f"left: {start:.2%}; width: {end - start:.2%}; top: {top}px; height: {height}px"
    return f"<i style='position: absolute; {place}; {look}'></i>"
