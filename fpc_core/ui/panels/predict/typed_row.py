"""Scoring one row that is typed in, with its reasons."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from fpc_core.data.parsing.values import category_label, cell_text
from fpc_core.items.kinds.feature import Feature
from fpc_core.learners.linear import BASE
from fpc_core.messages.wording import listing, quote
from fpc_core.models.base import TableClassifier
from fpc_core.models.reasons import AVERAGE
from fpc_core.models.scoring.report import score_report
from fpc_core.study.opening import OpenWorkspace
from fpc_core.ui import show, text
from fpc_core.ui.state.controls import control
from fpc_core.ui.state.view import current_work

_MOST_FIELDS = 120
_MOST_CHOICES = 500
_MOST_CLASSES = 8  # Past this many, a column for each is too wide to read.
_BY = {"column": "By column", "pattern": "By pattern"}
_TICKED = ("ticked",)  # No column can have this name.


def draw(model: TableClassifier, work: OpenWorkspace | None) -> None:
    """The form starts as the table's first row. What is typed stays, whichever model is chosen."""
    needed = set(model.needed_columns())
    features = {own.column: own for own in model.vocabulary_.features if own.column in needed}
    ticks = [name for name, own in features.items() if own.form == "tick"]
    others = [own for own in features.values() if own.form != "tick"]
    row: dict[str, Any] = dict.fromkeys(model.columns_)
    fields, answer = st.columns(2, gap="medium")
    with fields:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if ticks:
                row |= dict.fromkeys(_ticked(ticks), True)
            row |= {own.column: _field(own, _example(own, work)) or None for own in others[:_MOST_FIELDS]}
        if others[_MOST_FIELDS:]:
            st.caption(f"These are the first {_MOST_FIELDS} columns. The rest count as missing.")
        elif len(features) < len(row):
            st.caption(f"The model uses {len(features):,} of the {len(row):,} columns.")
    with answer:
        if any(row.values()):
            _answer(model, pd.DataFrame([row]))
        else:
            text.info("Fill in a field to see the prediction.")


def _example(feature: Feature, work: OpenWorkspace | None) -> str:
    if work is None or feature.column not in work.data.X:
        return ""
    if feature.form == "choice":
        return category_label(work.data.X[feature.column].iloc[0])
    return cell_text(work.table.original[feature.column].iloc[work.data.rows[0]])


def _ticked(names: list[str]) -> list[str]:
    typed = current_work().typed_row
    ticked = [name for name in typed.get(_TICKED, ()) if name in names]
    store, titles = partial(typed.__setitem__, _TICKED), {name: name for name in names}
    control(st.multiselect, "Items present", "ticked", ticked, store, titles, select_all=False)
    return ticked


def _field(feature: Feature, example: str) -> str:
    """Values stay text, so that the model reads them as it reads a file's cells."""
    typed, name = current_work().typed_row, feature.column
    value = typed.get(name, example)

    def store(entered: str | None) -> None:
        typed[name] = entered or ""

    shared = text.literal(name), f"field {name}", value, store
    if feature.form == "choice":
        titles = {"": "(missing)"} | {own: own for own in sorted(feature.choices[:_MOST_CHOICES])}
        titles.setdefault(value, value)
        control(st.selectbox, *shared, titles, accept_new_options=True, width=155)
    else:
        width = 500 if feature.form == "text" else 155
        control(st.text_input, *shared, placeholder="missing", help=_notation_hint(feature), width=width)
    return value


def _notation_hint(feature: Feature) -> str | None:
    if feature.form == "date":
        other = {True: ", or day first: 31/01/2024", False: ", or month first: 01/31/2024", None: ""}
        return f"A date, such as 2024-01-31{other[feature.notation.day_first]}."
    if feature.choices:
        return text.literal(f"Any of {listing(feature.choices)}, with semicolons between them.")
    return "With a decimal comma, as in training." if feature.notation.decimal == "," else None


def _answer(model: TableClassifier, frame: pd.DataFrame) -> None:
    scored = score_report(model, frame).scored.iloc[0, frame.shape[1] :]
    chances = pd.Series(scored.iloc[1:-2].to_numpy(float), model.classes_)
    with st.container(border=True, key="answer"):
        st.text(f"Prediction: {scored.iloc[0]}")
        st.metric("Probability", f"{chances[scored.iloc[0]]:.0%}")
        if scored.iloc[0] != chances.idxmax():
            why = "Class weights favour it" if model.threshold is None else "The threshold decides"
            text.caption(f"{why}, though {quote(chances.idxmax())} is likelier.")
    if scored.iloc[-1]:
        text.warning(f"Never seen in training, or unclear: {scored.iloc[-1]}")
    if len(chances) > 2:
        ranked = chances.sort_values(ascending=False)
        every = pd.DataFrame({"class": ranked.index, "Probability": [f"{own:.1%}" for own in ranked]})
        show.table(every, visible_rows=5)
    _reasons(model, frame, scored.iloc[0])


def _reasons(model: TableClassifier, frame: pd.DataFrame, prediction: Any) -> None:
    """A card opens on its lines, whose whole points add up by hand."""
    head, side = model.head_, model.signed_toward()
    towards, is_card = prediction if side is None else model.classes_[side], head.shape == "card"
    by = st.segmented_control(
        "Reasons",
        _BY,
        default="pattern" if is_card else "column",
        format_func=lambda by: "By line" if is_card and by == "pattern" else _BY[by],
        required=True,
        key="by for a card" if is_card else "by",
        persist_state="session",
    )
    rows = model.new_rows(frame).rows
    reasons = model.reasons_for(rows, model.decide(rows)[0], None, by)
    if reasons["contribution"].isna().all():
        st.text(f"Because: {reasons['reason'][0]}")
        return
    # The strongest first, and last the score that they start from.
    size = reasons["contribution"].abs().mask(reasons["reason"].isin([AVERAGE, BASE]), -1)
    reasons = reasons.loc[size.sort_values(ascending=False, kind="stable").index]
    by_class = {f"contribution[{name}]": name for name in model.classes_}
    if len(by_class) > _MOST_CLASSES or not by_class.keys() <= set(reasons):
        by_class = {"contribution": towards}
    digits = 2 if not is_card else 1 if by == "column" else 0
    shown = {"reason": reasons["reason"]}
    for column, name in by_class.items():
        shown[f"For {name}"] = [f"{amount:+.{digits}f}" for amount in reasons[column]]
    with st.container(key="reasons"):
        show.table(pd.DataFrame(shown), visible_rows=10)
    total = reasons["contribution"].sum()
    score = {
        "points": "{:+.0f} points",
        "log-odds": "a score of {:+.2f}, in log-odds,",
        "probability": "{:.0%}",
    }
    text.caption(f"They add up to {score[head.unit].format(total)} for {quote(towards)}.")
