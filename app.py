"""The dashboard: `streamlit run app.py`."""

import streamlit as st

from fpc_core.ui.launch import ENTRY, PARTS

app = st.App(ENTRY, **PARTS)
