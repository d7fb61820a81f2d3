"""The script that Streamlit runs for every page view."""

from fpc_core.ui.launch import greeting

with greeting():
    from fpc_core.ui import shell

shell.run()
