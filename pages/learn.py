"""Short lessons, each a claim with a figure that tests it."""

import streamlit as st

from fpc_core.teaching.lessons import LESSONS
from fpc_core.ui.panels import lesson
from fpc_core.ui.state.controls import control
from fpc_core.ui.state.visitor import visitor

names = list(LESSONS)
asked = st.query_params.get("lesson", "").strip().lower()
by_number = {str(number): name for number, name in enumerate(names, start=1)}
name = visitor().left_open["lesson"] = asked if asked in LESSONS else by_number.get(asked, names[0])
control(
    st.segmented_control,
    "Lesson",
    "lesson",
    name,
    lambda name: st.query_params.update(lesson=name),
    {own: f"{number} {LESSONS[own].short_title}" for number, own in by_number.items()},
    required=True,
    label_visibility="collapsed",
)
lesson.draw(LESSONS[name])
