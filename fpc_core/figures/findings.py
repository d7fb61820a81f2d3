"""Findings as rates or means with their intervals, and the ranking of columns."""

import math
from collections.abc import Iterable
from html import escape
from string import ascii_uppercase

import plotly.graph_objects as go

from fpc_core.figures import style
from fpc_core.findings.columns import Importance
from fpc_core.findings.evidence import Level
from fpc_core.findings.outcomes import rows_text
from fpc_core.findings.results import Finding, Findings
from fpc_core.items.item import describe

Scale = tuple[float, float]

# The pictures are HTML so that they sit beside their sentences, and go under them on a phone.
FINDING_STYLE = """
.fpc-finding { display: flex; flex-wrap: wrap; gap: 0.2em 2em; align-items: center }
.fpc-finding > p { flex: 1000 1 20em; margin: 0; overflow-wrap: anywhere }
.fpc-finding small { opacity: 0.75; font-size: 0.87em }
.fpc-finding mark { background: #7c5ce033; color: inherit; border-radius: 0.3em; padding: 0 0.4em }
.fpc-rate { flex: 1 1 min(22em, 40%); display: flex; gap: 0.6em; white-space: nowrap }
.fpc-rate > b { flex: 0 0 4em; text-align: right; line-height: 30px }
.fpc-findings > div { margin-block: 1em }
"""


def findings_html(found: Findings) -> str:
    """The whole list, for a report."""
    cards = [
        f"<div style='margin-left: {1.5 * own.depth}em'>{card}</div>"
        for own, card in zip(found, finding_cards(found), strict=True)
    ]
    notes = escape(" ".join(note.text for note in found.notes))
    body = f"<p>{escape(found.summary)}</p>{''.join(cards)}<p><small>{notes}</small></p>"
    return f"<style>{FINDING_STYLE}</style><div class='fpc-findings'>{body}</div>"


def finding_cards(found: Findings) -> list[str]:
    """Each finding's sentence beside its bar, all on one scale."""
    scale = _scale(found)
    return [
        finding_html(own, number, so_far, scale)
        for number, (own, so_far) in enumerate(zip(found, found.so_far(), strict=True), start=1)
    ]


def finding_html(
    finding: Finding, number: int | None = None, so_far: str = "", scale: Scale | None = None
) -> str:
    """A finding with no `number` is the user's own."""
    if not finding.count:
        return _row(escape(finding.sentence), "")
    marks = {"unconfirmed": number and not finding.confirmed, "interaction": finding.is_interaction}
    lead = f"{number}. " * bool(number) + "".join(f"<mark>{mark}</mark> " for mark in marks if marks[mark])
    small = " ".join(filter(None, [finding.reach, finding.steps_text, finding.estimate_text, so_far]))
    words = (
        f"{lead}{finding.outcome.opening} <b>{escape(finding.pattern)}</b>{escape(finding.claim)} "
        f"{escape(finding.caveat)}<br><small>{escape(small)}</small>"
    )
    return _row(words, _bar(finding, finding.level, scale or _scale([finding]), _colour(finding), True))


def parts_html(finding: Finding) -> str:
    """The rate with each condition left out, and at each step."""
    parts = [("As it stands", finding.level)]
    parts += [
        (f"Without <b>{escape(item.name)}</b>", own)
        for item, own in zip(finding.items, finding.left_out, strict=True)
    ]
    parts += [(f"Step: <b>{escape(describe(items))}</b>", own) for items, own in finding.step_levels]
    scale = _scale([finding], [level for _, level in parts])
    return "".join(
        _row(
            f"{name} <small>({rows_text(level.rows)})</small>",
            _bar(finding, level, scale, _colour(finding) if level == finding.level else style.NEUTRAL, False),
        )
        for name, level in parts
    )


def finding_rates(found: Findings) -> go.Figure:
    """Each finding's rate or mean with its 95% interval, against that of all rows."""
    shown = [own for own in found if own.count]
    traces, labels, (low, high) = [], [], _scale(shown)
    for at, own in enumerate(shown):
        marker = {"color": _colour(own), "size": 11, "symbol": "circle" if own.confirmed else "circle-open"}
        interval = {"array": [own.high - own.rate], "arrayminus": [own.rate - own.low], "color": _colour(own)}
        hover = style.literal(own.claim.lstrip(", "))
        traces.append(style.dots([own.rate], [at], "", marker, [hover], error_x=interval, showlegend=False))
        name = f"{'↳ ' * own.depth}{own.pattern} → {own.outcome.title}" + " (unconfirmed)" * (
            not own.confirmed
        )
        place = {"x": low, "y": at, "xanchor": "left", "yanchor": "bottom", "yshift": 7, "showarrow": False}
        labels.append({"text": style.literal(name, 120), **place})
    base = {"symbol": "line-ns", "size": 14, "line": {"width": 2, "color": style.NEUTRAL}}
    traces.append(style.dots([own.reference for own in shown], [*range(len(shown))], "Of all rows", base))
    title = style.literal(f"{shown[0].outcome.axis}, with 95% interval", 120) if shown else ""
    reach = [low, high + 0.02 * (high - low)]
    return style.figure(
        traces,
        style.percent_axis(title, range=reach)
        if found.measure == "rate"
        else {"title": title, "range": reach},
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
    return style.class_colour(finding.outcome.colour) if finding.confirmed else style.NEUTRAL


def _row(words: str, bar: str) -> str:
    return f"<div class='fpc-finding'><p>{words}</p>{bar}</div>"


def _scale(found: Iterable[Finding], more: Iterable[Level] = ()) -> Scale:
    """From 0 to 100% for rates. For means, from zero to past every interval."""
    means = [own for own in found if own.outcome.measure == "mean"]
    if not means:
        return 0.0, 1.0
    levels = [*more, *(level for own in means for level in (own.level, own.base))]
    edges = [0, *(edge for level in levels for edge in level[1:] if not math.isnan(edge))]
    return min(edges), max(edges) or float(not min(edges))


def _bar(finding: Finding, level: Level, scale: Scale, colour: str, is_labelled: bool) -> str:
    if not level.rows:
        return ""
    words, figures = finding.outcome.number, (0, level.mean, level.low, level.high, finding.reference)
    zero, mean, low, high, base = ((own - scale[0]) / (scale[1] - scale[0]) for own in figures)
    said = escape(
        f"{words(level.mean)} {finding.outcome.interval(level)}, against {words(finding.reference)}"
    )
    spans = _span(0, 1, 8, 14, f"background: {style.WASH}")
    spans += _span(min(zero, mean), max(zero, mean), 8, 14, f"background: {colour}")
    if not math.isnan(low):
        spans += _span(low, high, 11, 8, "border-inline: 1.5px solid")
        spans += _span(low, high, 14, 0, "border-top: 1.5px solid")
    spans += _span(base, base, 2, 25, "border-left: 1.5px dashed")
    if is_labelled:
        spans += (
            f"<small style='position: absolute; top: 24px; left: {base:.1%}; translate: -{base:.0%}'>"
            f"{'like rows' if finding.sample.hold else 'all'}: {escape(words(finding.reference))}</small>"
        )
    track = f"<div style='position: relative; flex: 1; height: {44 if is_labelled else 30}px'>{spans}</div>"
    figure = f"<b>{escape(words(level.mean))}</b>"
    return f"<div class='fpc-rate' role='img' aria-label='{said}'>{figure}{track}</div>"


def _span(start: float, end: float, top: int, height: int, look: str) -> str:
    place = f"left: {start:.2%}; width: {end - start:.2%}; top: {top}px; height: {height}px"
    return f"<i style='position: absolute; {place}; {look}'></i>"
