"""Short lessons, each a claim with a figure that tests it."""

import streamlit as st

from fpc_core.teaching.lessons import LESSONS
from fpc_core.ui.panels import lesson

names = list(LESSONS)
asked = st.query_params.get("lesson", "").strip().lower()
by_number = {str(number): name for number, name in enumerate(names, start=1)}
name = st.segmented_control(
    "Lesson",
    names,
    format_func=lambda name: f"{names.index(name) + 1} {LESSONS[name].short_title}",
    default=asked if asked in LESSONS else by_number.get(asked, names[0]),
    key="lesson",
    required=True,
    label_visibility="collapsed",
    persist_state="session",
)
if asked != name:
    st.query_params["lesson"] = name
lesson.draw(LESSONS[name])
