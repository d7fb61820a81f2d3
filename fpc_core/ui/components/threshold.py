"""Hands a method's ranking to the browser, and keeps the line that comes back."""

from typing import Any

import streamlit as st

from fpc_core.evaluation.comparing.comparison import Comparison
from fpc_core.messages.wording import quote
from fpc_core.settings.judging import LineSettings
from fpc_core.ui.state.controls import complaint
from fpc_core.ui.state.groups import choose, chosen
from fpc_core.ui.state.inputs import listen
from fpc_core.web import WEB
from fpc_core.web.bundler import bundle
from fpc_core.web.palette import NEUTRAL, class_colour

_HERE, _KEY = WEB / "threshold", "line_view"
_HTML, _CSS = ((_HERE / f"line.{kind}").read_text(encoding="utf-8") for kind in ("html", "css"))


def draggable_line(result: Comparison, method: str) -> None:
    rows, declared = result.scored(method), ThresholdSettings.declared()
    assert rows.focus is not None
    scores, hits, alarms = (values.tolist() for values in rows.ranking(rows.focus))
    data = {
        "ranking": {"scores": scores, "hits": hits, "alarms": alarms, "tableRows": result.tested.table_rows},
        "wanted": chosen(ThresholdSettings()).to_dict(),
        "fields": {name: [own.title, own.help] for name, own in declared.items()},
        "focus": quote(result.focus),
        "scale": "Probability" if result.scores[method].is_calibrated else "Score",
        "colours": [class_colour(rows.focus), NEUTRAL],
    }
    view = st.components.v2.component(_KEY, html=_HTML, css=_CSS, js=bundle(_HERE / "line.js"))
    view(data=data, key=_KEY, on_wanted_change=lambda: None)
    listen(_KEY, _KEY, _keep)
    complaint(_KEY)


def _keep(told: dict[str, Any]) -> None:
    if isinstance(wanted := told.get("wanted"), dict):
        choose(LineSettings(), **{name: wanted.get(name) for name in LineSettings.declared()})
