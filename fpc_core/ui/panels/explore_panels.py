"""What Explore has around the live view."""

from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

from fpc_core.evaluation.exploring.disclosure import WHY_UNNAMED
from fpc_core.evaluation.exploring.exploration import Exploration, matched_rows, pattern_of
from fpc_core.items.marking import with_marks
from fpc_core.live.page import live_page
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import worded
from fpc_core.messages.wording import count
from fpc_core.patterns.bitsets import NO_ITEM
from fpc_core.patterns.bounds import information_gain_bound, suggest_min_support
from fpc_core.patterns.pattern_set import Patterns
from fpc_core.runtime.request import Request
from fpc_core.settings.learning import support_text
from fpc_core.study.opening import OpenWorkspace
from fpc_core.study.script import reproducing_script
from fpc_core.ui import show, text
from fpc_core.ui.background import background, drop
from fpc_core.ui.panels.finding_choice import for_report
from fpc_core.ui.state.groups import change_settings
from fpc_core.ui.state.view import current

_GAINS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5)
_WRITING = "Working out every stop"


def suggestion(work: OpenWorkspace) -> dict[str, Any] | None:
    """Returns where the bound reaches the chosen gain, for the view to draw."""
    sizes = work.study.whole.class_counts
    n_rows = int(sizes.sum())
    reach = information_gain_bound(np.minimum(sizes, n_rows - sizes), sizes).max()
    with st.expander("Suggest min support"):
        gain = st.selectbox(
            "Least gain worth keeping",
            [0, *(gain for gain in _GAINS if gain <= reach)],
            format_func=lambda gain: f"{gain:g} bits" if gain else "None chosen",
            key="min_gain",
            help="No pattern rarer than the suggested support can reach this gain.",
        )
        if not gain:
            return None
        rows = suggest_min_support(gain, sizes)
        share = round((rows - 0.5) / n_rows, 6) if n_rows > 5000 else 10_000 * rows // n_rows / 10_000
        st.markdown(f"To reach {gain:g} bits, a pattern must match **{count(rows, 'row')}** of {n_rows:,}.")
        st.button(f"Use {support_text(share)}", on_click=change_settings, kwargs={"min_support": share})
    if work.settings.measure != "information_gain":
        return None
    return {"gain": gain, "support": rows / n_rows, "text": f"{gain:g} bits needs {count(rows, 'row')}"}


def inspected(work: OpenWorkspace) -> Patterns | None:
    """The pattern in the address, unless it does not fit this table."""
    try:
        return pattern_of(work.study.whole, work.settings, items) if (items := current().pattern) else None
    except FPCError as error:
        text.warning(f"The link's pattern was left out. {worded(error, 'page')}")
        return None


def matched(pattern: Patterns, work: OpenWorkspace) -> None:
    with st.expander("The rows it matches", key="matched_rows", on_change="rerun") as panel:
        if panel.open:
            st.text(pattern.words(0))
            rows = np.flatnonzero(matched_rows(pattern))
            cells = work.table.original.iloc[work.data.rows[rows]]
            items = [pattern.items[at] for at in pattern.itemsets[0] if at != NO_ITEM]
            features = work.study.whole.training(work.settings).vocabulary.features
            show.rows(with_marks(cells, work.data.X.iloc[rows[: show.MAX_TABLE_ROWS]], features, items))


def by_length(work: OpenWorkspace) -> None:
    with st.expander("Gain by length", key="by_length", on_change="rerun") as panel:
        if panel.open and (found := background("Sorting", Request(work.study.explore, work.settings)).final):
            from fpc_core.figures.scatter import gain_by_length  # The first picture does without Plotly.

            show.chart(gain_by_length(found), "lengths")


def downloads(work: OpenWorkspace) -> None:
    stem, questions = Path(work.source.name).stem, for_report(work)

    def found() -> Exploration:
        return work.study.explore(work.settings)

    def report() -> str:
        from fpc_core.figures.report import html_report

        return html_report(
            work.source.name, work.data, work.table.notes, work.study, work.settings, work.judging, questions
        )

    with st.container(horizontal=True):
        show.download(
            "Selected patterns",
            f"{stem}-selected.csv",
            lambda: found().selected.to_frame().drop(columns="itemsets"),
        )
        show.download(
            "All patterns",
            f"{stem}-patterns.csv",
            lambda: found().patterns.to_frame().drop(columns="itemsets"),
        )
        show.download(
            "Table with pattern columns",
            f"{stem}-with-patterns.csv",
            lambda: found().with_columns(work.table.original.iloc[work.data.rows]),
            "The patterns were found on these rows, so cross-validating on this table is optimistic.",
        )
        show.download("Report", f"{stem}-report.html", report, "One HTML file that needs no network.")
        script = reproducing_script(work)
        show.download("Python script", "reproduce.py", lambda: script, "Computes these numbers again.")


def offline_page(work: OpenWorkspace) -> None:
    with st.expander("This view as one offline file", key="offline", on_change="rerun") as panel:
        if not panel.open:
            drop(_WRITING)
            return
        st.caption("For a class of any size: it needs no server. It holds counts and pattern names, no rows.")
        public = work.file.is_sample or st.checkbox(
            "This table is public: name every pattern", key=f"public {work.data.digest}", help=WHY_UNNAMED
        )
        request = Request(
            live_page,
            work.study,
            work.settings,
            work.judging,
            title=work.source.name,
            public=public,
        )
        if page := background(_WRITING, request).final:
            text.notes(page.notes)
            show.download("Offline page", f"{Path(work.source.name).stem}-explore.html", page.to_html)
