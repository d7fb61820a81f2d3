"""The frame of a lesson: a claim, a few sentences, something to move, and one thing to try."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from fpc_core.models.settings import Settings
from fpc_core.paths import APP_ROOT
from fpc_core.ui.view import open_data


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
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.info(f"**Try:** {self.to_try}")
            if st.button("Open in Explore", help="With this data and these settings.", wrap=False):
                open_data(sample, settings)
                st.switch_page(APP_ROOT / "pages" / "explore.py")


def finding(sentence: str) -> None:
    with st.container(key="lesson_finding"):
        st.markdown(sentence)
