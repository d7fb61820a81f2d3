"""Taps on a chart that selects points."""

import streamlit as st

from fpc_core.web import WEB

_SCRIPT = (WEB / "components/fresh_taps.js").read_text(encoding="utf-8")
_HIDDEN = ".stElementContainer:has(#fresh-taps) { display: none }"


def freshen_taps() -> None:
    """Once on a page with such a chart. The script says why."""
    st.html(
        f"<style>{_HIDDEN}</style><script id='fresh-taps'>{_SCRIPT}</script>", unsafe_allow_javascript=True
    )
