"""The model as a file, as SQL and as a workbook."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from fpc_core.messages.errors import FPCError
from fpc_core.models.export.sql import to_sql
from fpc_core.models.export.targets import DIALECTS
from fpc_core.models.export.workbook import card_formulas, to_xlsx
from fpc_core.models.model_file import model_json
from fpc_core.ui import show, text
from fpc_core.ui.panels.predict.choosing import Chosen


def draw(chosen: Chosen) -> None:
    model, stem = chosen.model, chosen.stem
    hint = "For `fpc predict`, `load_model` and this page."
    show.download("Model file", f"{stem}-model.json", lambda: model_json(model), hint)
    with st.popover("Export", key="export", on_change="rerun") as panel:
        if not panel.open:
            return
        kept: dict[str, Any] = {"persist_state": "session"}
        dialect = st.selectbox("Database", DIALECTS, format_func=DIALECTS.__getitem__, key="dialect", **kept)
        table = st.text_input("Table to score", "rows", key="sql_table", **kept).strip() or "rows"
        with _or_why_not():
            query = to_sql(model, table=table, dialect=dialect)
            show.download("SQL", f"{stem}-{dialect}.sql", lambda: query, "One SELECT that scores the table.")
        with _or_why_not():
            card_formulas(model)
            hint = "Its formulas score the rows that you paste in."
            show.download("Workbook", f"{stem}-scorecard.xlsx", lambda: to_xlsx(model), hint)


@contextmanager
def _or_why_not() -> Iterator[None]:
    try:
        yield
    except FPCError as error:
        text.caption(error)
