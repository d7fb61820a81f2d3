"""The fitted model itself: its card, weights, tree or rules."""

from typing import Any

import pandas as pd
import streamlit as st

from fpc_core import figures
from fpc_core.figures.model_views import MOST_TERMS
from fpc_core.messages.wording import quote
from fpc_core.models.base import TableClassifier
from fpc_core.models.choice import ModelSettings
from fpc_core.runtime.request import Request
from fpc_core.study.opening import OpenWorkspace
from fpc_core.ui import show, text
from fpc_core.ui.background import background
from fpc_core.ui.state.controls import folded, settings_controls


def draw(model: TableClassifier) -> None:
    match model.head_.shape:
        case "card":
            _card(model)
        case "weights":
            show.chart(figures.scorecard(model), "card")
            if (size := model.head_.size) > MOST_TERMS:
                st.caption(f"The {MOST_TERMS} heaviest of {size:,} terms. The scorecard fits on a screen.")
        case "tree":
            st.caption("Each leaf shows its class, and how many of its training rows are of it.")
            show.chart(figures.tree(model), "tree")
        case _:
            rules = model.to_frame().head(show.MAX_TABLE_ROWS)
            show.table(rules, ["pattern", "class", "count", "right", "confidence", "lift"], 15)
    show.download("The whole model as a table", "model.csv", model.to_frame)


def _card(card: Any) -> None:
    """As text, which wraps on a phone and can be added up by hand."""
    terms, totals = card.terms(), card.points_table()
    titles = ["points"] if len(terms.classes) == 1 else [f"For {name}" for name in terms.classes]
    lines = pd.DataFrame(terms.amounts.astype(int), columns=titles).assign(
        pattern=terms.names, rows=terms.rows
    )
    if "odds" in totals:
        how = "Add up each class's points. The highest total wins, and the other table gives the rest's odds."
        totals = totals.rename(columns={"behind": "Points behind", "odds": "Odds against the highest"})
    else:
        name = terms.classes[0]
        how = f"Add the points of the lines that a row matches to the base. They count for {quote(name)}."
        chance = totals[f"probability[{name}]"].map("{:.1%}".format)
        totals = pd.DataFrame({"total": totals["total"], f"Chance of {name}": chance}).join(
            totals["prediction"]
        )
    text.caption(how)
    left, right = st.columns([2, 1], gap="medium")
    with left, st.container(key="card"):
        show.table(lines, ["pattern", *titles, "rows"], 25)
    with right, st.container(key="totals"):
        show.table(totals, visible_rows=15)


def leaving_out(model: TableClassifier, work: OpenWorkspace, own: ModelSettings) -> None:
    offered = {"without_columns": list(work.data.X)}
    if model.head_.shape == "card":
        offered["without_lines"] = [*model.terms().names[:-1], *own.without_lines]
    with st.container(horizontal=True):
        settings_controls(
            ModelSettings(),
            *offered,
            offered={name: {entry: entry for entry in entries} for name, entries in offered.items()},
        )


def smaller_cards(work: OpenWorkspace) -> None:
    with folded("Would fewer lines do?", "smaller_cards") as panel:
        if panel.open:
            card = work.model()
            curve = background("Testing smaller cards", Request(work.study.scorecard_curve, card)).final
            if curve is not None:
                show.chart(figures.scorecard_curve(curve), "curve")
                text.notes(curve.attrs["notes"])
