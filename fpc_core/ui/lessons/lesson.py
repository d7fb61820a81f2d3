"""The frame of a lesson: a claim, a few sentences, something to move, and one thing to try."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from fpc_core.settings.learning import Settings
from fpc_core.teaching.scenes.mined import OnSample
from fpc_core.ui.components.scene import play
from fpc_core.ui.navigation import go_to
from fpc_core.ui.state.view import open_data
from fpc_core.ui.state.workspace import sample_study


@dataclass(frozen=True)
class Lesson:
    """`experiment` draws its controls and figures, and returns the sample and settings that it used."""

    short_title: str
    claim: str
    story: str
    to_try: str
    experiment: Callable[[], tuple[str, Settings]]

    def draw(self) -> None:
        st.header(self.claim, anchor=False)
        with st.container(key="lesson_text"):
            st.markdown(self.story)
        with st.container():
            sample, settings = self.experiment()
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info(f"**Try:** {self.to_try}")
            if st.button("Open in Explore", help="With this data and these settings.", wrap=False):
                open_data(sample, settings)
                go_to("explore")


def finding(sentence: str) -> None:
    with st.container(key="lesson_finding"):
        st.markdown(sentence)


def on_sample(scene: type[OnSample], samples: list[str]) -> tuple[str, Settings]:
    with st.container(horizontal=True, gap="medium"):
        name = st.selectbox("Data", samples, width=185)
        with st.container(key="experiment"):
            return play(scene(name, sample_study(name)))
