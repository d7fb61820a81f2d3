"""Puts a script of `web/components` on a page, with its styles and those of its charts."""

from typing import Any

import streamlit as st

from fpc_core.web import WEB
from fpc_core.web.bundler import bundle

FOLDER = WEB / "components"


def mount(name: str, html: str, **arguments: Any) -> None:
    css = "".join((FOLDER / f"{part}.css").read_text(encoding="utf-8") for part in (name, "plot"))
    st.components.v2.component(f"fpc_{name}", html=html, css=css, js=bundle(FOLDER / f"{name}.js"))(
        **arguments
    )
