"""The pages, and links to them that carry the whole view."""

from pathlib import Path
from urllib.parse import urlencode

import streamlit as st

from fpc_core.runtime.paths import APP_ROOT
from fpc_core.ui.state import link
from fpc_core.ui.state.view import current
from fpc_core.ui.state.visitor import visitor

_FIRST = "explore"
_MAIN = (_FIRST, "findings", "data", "predict", "learn")
_FOLDED = {"Do patterns really help?": ("compare", "tune"), "How does it work?": ("selection", "rules")}


def open_page() -> st.Page:
    """Streamlit's own menu drops the address's parameters, so `draw` takes its place."""
    names = [*_MAIN, *(name for group in _FOLDED.values() for name in group)]
    pages = [
        st.Page(_script(name), title=name.title(), url_path=name, default=name == _FIRST) for name in names
    ]
    return st.navigation(pages, position="hidden")


def draw(here: str) -> None:
    with st.container(horizontal=True, key="pages", gap=None, vertical_alignment="center", wrap=False):
        for name in _MAIN:
            with st.container(key="this_page" if name == here else None, width="content"):
                page_link(name)
        # With a key for each page, the list is closed on arrival.
        with (
            st.container(key=None if here in _MAIN else "this_page", width="content"),
            st.popover("More" if here in _MAIN else here.title(), type="tertiary", key=f"more_{here}"),
        ):
            for question, names in _FOLDED.items():
                st.caption(question)
                for name in names:
                    page_link(name)


def page_link(name: str, label: str | None = None) -> None:
    """A link to a page, such as "tune"."""
    icon = ":material/arrow_forward:" if label else None
    parameters = link.to_parameters(current())
    if name == "learn" and "lesson" in visitor().left_open:
        parameters["lesson"] = visitor().left_open["lesson"]
    st.page_link(_script(name), label=label, icon=icon, query_params=parameters)


def address(name: str) -> str:
    """The same link as text, for a component to draw."""
    return f"./{'' if name == _FIRST else name}?{urlencode(link.to_parameters(current()), doseq=True)}"


def go_to(name: str) -> None:
    st.switch_page(_script(name), query_params=link.to_parameters(current()))


def _script(name: str) -> Path:
    return APP_ROOT / "pages" / f"{name}.py"
