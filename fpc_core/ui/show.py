"""Charts, tables and downloads, drawn the same way on every page."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from fpc_core.data.export import to_csv
from fpc_core.data.parsing.values import cell_text
from fpc_core.evaluation.judging.verdict import Verdict
from fpc_core.figures.tables import TABLE_STYLE, html_table
from fpc_core.ui import text

MAX_TABLE_ROWS, _MAX_TABLE_COLUMNS = 1000, 100


def chart(figure: go.Figure, key: str, **selecting: Any) -> None:
    """With a button, under the pointer or after a tap, that saves it as an image."""
    config = {
        "displayModeBar": "hover",
        "displaylogo": False,
        "modeBarButtons": [["toImage"]],
        "toImageButtonOptions": {"filename": key, "scale": 2},
    }
    if not selecting and figure.layout.dragmode is None and not figure.layout.scene.to_plotly_json():
        figure = go.Figure(figure).update_layout(dragmode=False)  # So a swipe scrolls the page.
    st.plotly_chart(figure, key=key, config=config, **selecting)


def table(frame: pd.DataFrame, columns: list[str] | None = None, visible_rows: int = 20) -> None:
    """The library's columns under their plain names, with text that wraps on a narrow screen."""
    most = f"--most: {2.2 * (visible_rows + 1):.0f}em" * (len(frame) > visible_rows)
    st.html(
        f"<div style='{most}'>{html_table(frame, columns or list(frame))}</div><style>{TABLE_STYLE}</style>"
    )


def rows(frame: pd.DataFrame, visible_rows: int = 8) -> None:
    """The start of a table of the user's."""
    shown = frame.iloc[:MAX_TABLE_ROWS, :_MAX_TABLE_COLUMNS]
    plain = {
        name: cells if cells.dtype == float else cells.astype(object).map(cell_text)
        for name, cells in shown.items()
    }
    height = 36 + 30 * min(len(shown), visible_rows)
    st.dataframe(pd.DataFrame(plain), hide_index=True, row_height=30, height=height, placeholder="")
    if shown.shape != frame.shape:
        st.caption(
            f"The first {shown.shape[0]:,} of {frame.shape[0]:,} rows, and {shown.shape[1]:,} of "
            f"{frame.shape[1]:,} columns."
        )


def verdict(found: Verdict) -> None:
    box = {"help": st.success, "hurt": st.error, "unclear": st.info}[found.outcome]
    lead, rest = found.comparison.split(":", 1)
    rest = rest.replace("p = ", "p&nbsp;=&nbsp;").replace("p < ", "p&nbsp;<&nbsp;")
    box(f"**{lead}:** {rest} {text.literal(f'{found.drift} {found.baseline}')}")
    if doubts := f"{found.leak} {found.caution}".strip():
        text.warning(doubts)


def download(
    label: str, name: str, make: Callable[[], str | bytes | pd.DataFrame], hint: str | None = None
) -> None:
    """The file is made on the click, not on every slider move."""

    def content() -> bytes:
        made = make()
        if isinstance(made, bytes):
            return made
        # With the byte-order mark, spreadsheets read ≤ and accents rightly.
        return made.encode() if isinstance(made, str) else to_csv(made).encode("utf-8-sig")

    st.download_button(label, content, name, help=hint, on_click="ignore", icon=":material/download:")
