"""One HTML file that holds a study's figures and tables, and needs no network."""

from collections.abc import Callable, Iterable, Mapping
from html import escape

import plotly.graph_objects as go

from fpc_core.data.dataset import Dataset
from fpc_core.evaluation.comparing.comparison import Comparison
from fpc_core.evaluation.exploring.disclosure import WHY_UNNAMED, for_others, is_sample, without_cells
from fpc_core.figures.comparing import accuracy, confusion
from fpc_core.figures.findings import findings_html
from fpc_core.figures.scatter import support_gain
from fpc_core.figures.tables import TABLE_STYLE, html_table
from fpc_core.findings.results import Findings
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import find_note, worded
from fpc_core.messages.wording import count
from fpc_core.settings.judging import Judging
from fpc_core.settings.learning import Settings
from fpc_core.settings.metrics import METRICS
from fpc_core.study.study import Study

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
.verdict { font-size: 1.25rem; font-weight: 600 }
"""
_SCORES = ("label", "accuracy", "low", "high", "balanced_accuracy", *list(METRICS)[1:])
_PICKS = ("pick", "pattern", "class", "count", "support", "confidence", "lift")


def html_report(
    name: str,
    data: Dataset,
    notes: Iterable[str],
    study: Study,
    settings: Settings,
    judging: Judging,
    questions: Mapping[str, Callable[[], Findings]] | None = None,
) -> str:
    """`notes` say how the table was read. `questions` give findings by title; by default, the class's."""
    questions = questions or {"Findings": lambda: study.findings(judging.focus, cuts=settings.cuts)}
    result = study.evaluate(settings, **judging.to_dict())
    sizes = count(study.whole.n_rows, "row"), count(data.X.shape[1], "column")
    chosen = ", ".join(f"{key}={value!r}" for key, value in (settings.to_dict() | judging.changes()).items())
    warnings = [*(note for note in data.warnings if not find_note([note], "giveaway")), *result.notes]
    notes = [*notes, *data.notes]
    if not is_sample(study.whole):
        warnings, notes = without_cells(warnings, data), without_cells(notes, data)
    parts = [
        f"<h1>What predicts {escape(data.target)} in {escape(name)}</h1>",
        f"<p>{sizes[0]}, {sizes[1]} in use, {data.y.nunique()} classes.</p>",
        f"<p class='verdict'>{escape(str(result.verdict))}</p>",
        _bullets(warnings),
        *(f"<h2>{escape(title)}</h2>{_answer(ask)}" for title, ask in questions.items()),
        *_scores(result),
        *_patterns(study, settings),
        "<h2>How the data was read</h2>",
        _bullets(notes) or "<p>Nothing had to be guessed.</p>",
        f"<h2>Settings</h2><p><code>{escape(chosen)}</code></p>",
    ]
    head = (
        "<meta charset='utf-8'><meta name='viewport' content='width=device-width'>"
        f"<title>{escape(name)}: FPC Explorer</title><style>{_STYLE}{TABLE_STYLE}</style>"
    )
    return f"<!doctype html><html lang='en'><head>{head}</head><body>{''.join(parts)}</body></html>"


def _answer(ask: Callable[[], Findings]) -> str:
    try:
        return findings_html(ask())
    except FPCError as error:
        return _bullets([worded(error, "page")])


def _scores(result: Comparison) -> list[str]:
    scores = result.to_frame()
    return [
        f"<h2>On rows that were not learned from</h2><p>{escape(result.tested.how)} "
        "Cuts, mining, selection and tuning saw only the training rows.</p>",
        _chart(accuracy(result), with_library=True),
        html_table(scores, _SCORES),
        f"<h2>Errors of {escape(scores['label'][0])}</h2>",
        _chart(confusion(result, scores["method"][0])),
    ]


def _patterns(study: Study, settings: Settings) -> list[str]:
    found, notes = study.explore(settings), []
    if not is_sample(study.whole):
        found, notes = for_others(found), [WHY_UNNAMED]
    picks = found.selected.to_frame()
    return [
        f"<h2>{count(len(picks), 'pattern')} selected from {len(found.patterns):,}</h2>",
        "<p>These were found on all rows, so their confidence is higher than new rows will show. "
        "Shuffled labels reach the dotted chance line, so a pattern under it may be luck.</p>",
        _bullets([*found.selected.notes, *notes]),
        _chart(support_gain(found, chance=study.chance(settings))),
        html_table(picks, [*_PICKS, settings.measure, "marginal_gain"]),
    ]


def _chart(chart: go.Figure, with_library: bool = False) -> str:
    chart.update_layout(template="plotly_white")
    return chart.to_html(full_html=False, include_plotlyjs=with_library, config={"displaylogo": False})


def _bullets(texts: Iterable[str]) -> str:
    items = "".join(f"<li>{escape(worded(text, 'page'))}</li>" for text in texts)
    return items and f"<ul>{items}</ul>"
