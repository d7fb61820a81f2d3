"""What surrounds every page: navigation, the link and the sidebar."""

from contextlib import suppress

import streamlit as st

from fpc_core.data.source import Source
from fpc_core.messages.errors import FPCError
from fpc_core.ui import background, launch, navigation, text
from fpc_core.ui.components import live
from fpc_core.ui.panels import sidebar
from fpc_core.ui.state import inputs, link, tab, workspace
from fpc_core.ui.state.groups import LINK
from fpc_core.ui.state.view import complaints, opening_view, parameter
from fpc_core.ui.state.visitor import STORE, visitor
from fpc_core.web import WEB


def run() -> None:
    st.set_page_config(page_title="FPC Explorer", page_icon="🔷", layout="wide")
    inputs.apply_entered()
    page = navigation.open_page()
    name = page.title.lower()
    st.html(WEB / "page.css")
    background.enter_page(page.title)
    link.read()
    link.write()
    navigation.draw(name)
    with st.container(key="unseen"):
        tab.connect(inputs.refusals())
    STORE.keep(visitor())
    with st.container():
        for about, complaint in complaints().items():
            if about.startswith(LINK):
                text.warning(complaint)
    if name != "learn":  # A lesson brings its own data and controls.
        with st.sidebar:
            sidebar.draw(with_sliders=_needs_sliders(name))
    try:
        with st.container(key="page_body"):
            page.run()
    except FPCError as error:
        text.error(error)
    link.write()


def _needs_sliders(page: str) -> bool:
    """Explore has its own, and they change nothing on Data or in most of Findings."""
    return parameter("question") == "patterns" if page == "findings" else page not in ("explore", "data")


def warm_up() -> None:
    with suppress(FPCError):  # The first visitor is told.
        view = opening_view()
        work = workspace.on_server(view, launch.opening[0] if launch.opening else Source(view.data))
        live.warm_up(work.study, work.settings, work.judging)
