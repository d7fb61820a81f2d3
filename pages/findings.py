"""The few patterns that are real, in plain words, and the questions that come next."""

import streamlit as st

from fpc_core.figures.findings import FINDING_STYLE
from fpc_core.messages.notes import find_note
from fpc_core.ui import text
from fpc_core.ui.panels import finding_choice, finding_panels, question_panels
from fpc_core.ui.state.controls import control
from fpc_core.ui.state.view import parameter, set_parameters
from fpc_core.ui.state.workspace import workspace

QUESTIONS = {
    "findings": "Findings",
    "segment": "My own segment",
    "columns": "Columns that matter",
    "patterns": "What goes with…",
}

work = workspace()
question = next((name for name in QUESTIONS if name == parameter("question")), "findings")
top = st.container(horizontal=True, vertical_alignment="center")
st.html(f"<style>{FINDING_STYLE}</style>")
with top:
    asked = finding_choice.draw(work, is_idle=question in ("columns", "patterns"))
    control(
        st.pills,
        "Question",
        "question",
        question,
        lambda name: set_parameters(question=None if name == "findings" else name),
        QUESTIONS,
        label_visibility="collapsed",
        required=True,
    )
if asked.kind == "class" and (giveaway := find_note(work.warnings, "giveaway")):
    text.warning(giveaway)
if question == "columns":
    question_panels.columns(work)
elif question == "patterns":
    question_panels.patterns(work)
elif finding_choice.has_its_files(asked):
    (finding_panels.findings if question == "findings" else question_panels.segment)(asked)
