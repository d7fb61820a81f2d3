"""Hands a method's ranking to the browser, and applies the threshold that comes back."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from fpc_core.evaluation.comparing.comparison import Comparison
from fpc_core.messages.wording import quote
from fpc_core.settings.judging import ThresholdSettings
from fpc_core.ui.state.controls import complaint
from fpc_core.ui.state.groups import choose, chosen
from fpc_core.ui.state.inputs import listen
from fpc_core.web import WEB
from fpc_core.web.bundler import bundle
from fpc_core.web.palette import NEUTRAL, class_colour

_HERE, _KEY = WEB / "threshold", "threshold_view"
_HTML, _CSS = ((_HERE / f"threshold.{kind}").read_text(encoding="utf-8") for kind in ("html", "css"))


def draggable_threshold(result: Comparison, method: str, use: str, on_move: Callable[[], None]) -> None:
    """`use` says what becomes of the threshold."""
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
        "use": use,
    }

    def store(told: dict[str, Any]) -> None:
        if isinstance(wanted := told.get("wanted"), dict):
            choose(ThresholdSettings(), **{name: wanted.get(name) for name in declared})
            on_move()

    view = st.components.v2.component(_KEY, html=_HTML, css=_CSS, js=bundle(_HERE / "threshold.js"))
    view(data=data, key=_KEY, on_wanted_change=lambda: None)
    listen(_KEY, _KEY, store)
    complaint(_KEY)
