"""A lesson on the page: a claim, a few sentences, something to move, and one thing to try."""

import streamlit as st

from fpc_core.settings.learning import Settings
from fpc_core.teaching.lesson import Lesson
from fpc_core.ui import show
from fpc_core.ui.components.scene import play
from fpc_core.ui.navigation import go_to
from fpc_core.ui.state.view import open_data
from fpc_core.ui.state.workspace import sample_study


def draw(lesson: Lesson) -> None:
    st.header(lesson.claim, anchor=False)
    with st.container(key="lesson_text"):
        st.markdown(lesson.story)
    with st.container():
        example = _experiment(lesson)
        if lesson.more:
            title, scene, samples = lesson.more
            with st.expander(title, key="more of the lesson", on_change="rerun") as panel:
                for column, name in zip(st.columns(len(samples)), samples, strict=True) if panel.open else ():
                    with column:
                        play(scene(name, sample_study(name)))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.info(f"**Try:** {lesson.to_try}")
        hint = "With this data and these settings."
        if st.button("Open in Explore", help=hint, wrap=False, disabled=example is None) and example:
            open_data(*example)
            go_to("explore")


def _experiment(lesson: Lesson) -> tuple[str, Settings] | None:
    if lesson.samples:
        with st.container(horizontal=True, gap="medium"):
            name = st.selectbox("Data", lesson.samples, width=185)
            with st.container(key="experiment"):
                return play(lesson.scene(name, sample_study(name)))
    if lesson.figure is None:
        return play(lesson.scene())
    (left, right), (figure, caption) = st.columns(2, gap="large"), lesson.figure()
    with left:
        show.chart(figure, "lesson figure")
        st.caption(caption)
    with right:
        return play(lesson.scene())
