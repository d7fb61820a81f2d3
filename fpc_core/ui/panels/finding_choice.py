"""What the findings are about: one choice, which other pages can make too."""

import re
from collections.abc import Callable
from functools import partial

import streamlit as st

from fpc_core.data.limits import LEAST_ROWS
from fpc_core.data.source import Source
from fpc_core.evaluation.comparing.methods import METHODS, headline_methods
from fpc_core.findings.results import Findings
from fpc_core.settings.findings import FindingSettings
from fpc_core.study.asking import Asked, Kind, numeric_target
from fpc_core.study.opening import OpenWorkspace
from fpc_core.ui import navigation
from fpc_core.ui.state import steps
from fpc_core.ui.state.controls import control, file_drop
from fpc_core.ui.state.groups import chosen
from fpc_core.ui.state.view import current_work, parameter, set_parameters
from fpc_core.ui.text import literal

_OTHER = "table to compare"
_PREDICTIONS = re.compile(r"predict|^pred\b|_pred$|probab|forecast|y_?hat", re.IGNORECASE)
_MOST_OFFERED = 200


def show_errors_of(method: str) -> None:
    """Open Findings on where this method of Compare goes wrong."""
    _open(f"method:{method}")


def show_changes_in(file: Source) -> None:
    """Open Findings on what changed from the main table to this one."""
    steps.keep_file(_OTHER, file)
    _open("change")


def _open(about: str) -> None:
    set_parameters(about=about, question=None)
    navigation.go_to("findings")


def draw(work: OpenWorkspace, is_idle: bool) -> Asked:
    offered = _offered(work)
    about = _about(work, offered)
    control(
        st.selectbox,
        "Findings about",
        "about",
        about,
        lambda own: set_parameters(about=None if own == _usual(work) else own),
        {own: asked.title for own, asked in offered.items()} | {"change": "What changed in another table"},
        label_visibility="collapsed",
        width=340,
        disabled=is_idle,
    )
    return offered[about]


def _usual(work: OpenWorkspace) -> str:
    """As for the command, a numeric target that is not split is asked about as a number."""
    return f"mean:{name}" if work.judging.focus is None and (name := numeric_target(work)) else "class"


def _about(work: OpenWorkspace, offered: dict[str, Asked]) -> str:
    return next(own for own in (parameter("about"), _usual(work), "class") if own in offered)


def has_its_files(asked: Asked) -> bool:
    """Draws the box for a second table, if the question needs one."""
    if asked.kind == "change":
        with st.expander(f"Compared with {literal(asked.other.name)}") if asked.other else st.container():
            file_drop("The second table", _OTHER, _take, help="Its columns are matched by name.")
    return asked.kind != "change" or asked.other is not None


def steering(asked: Asked) -> FindingSettings:
    """A choice about a column waits while the question lacks it."""
    wanted, columns = chosen(FindingSettings()), usable_columns(asked)
    return wanted.replace(
        exclude=[name for name in wanted.exclude if name in columns],
        hold=[name for name in wanted.hold if name in columns],
        require=wanted.require if wanted.require in columns else None,
    )


def usable_columns(asked: Asked) -> list[str]:
    data = asked.work.data
    names = [own.name for own in data.columns if own.role != "ignored"]
    names += [data.target] * (asked.kind in ("mean", "change"))
    return [name for name in names if name != asked.name]


def for_report(work: OpenWorkspace) -> dict[str, Callable[[], Findings]]:
    """By title, the class's findings and those of the question that was last chosen."""
    last = (offered := _offered(work))[_about(work, offered)]
    is_ready = last.kind != "class" and (last.kind != "change" or last.other)
    questions = [own for own in (Asked(work), last if is_ready else None) if own]
    # The report goes to others, so it names no group of a few rows.
    least = {"min_rows": max(chosen(FindingSettings()).min_rows, LEAST_ROWS)}
    return {own.title: partial(own.findings, None, **steering(own).to_dict() | least) for own in questions}


def _take(name: str, content: bytes) -> None:
    file = Source(name, content)
    file.read()  # A file that cannot be read does not replace one that can.
    steps.keep_file(_OTHER, file)


def _offered(work: OpenWorkspace) -> dict[str, Asked]:
    data, last = work.data, (parameter("about") or "").removeprefix("method:")
    numbers = [data.target] * (work.table.frame[data.target].dtype.kind in "iuf" and data.y.nunique() > 2)
    numbers += [data.target] * bool(work.workspace.table.target_cuts)
    numbers += [own.name for own in data.columns if own.role == "numeric" and own.distinct > 2]
    methods = [headline_methods(work.settings)[0], *[last] * (last in METHODS)]
    names: dict[Kind, list[str]] = {
        "class": [""],
        "method": methods,
        "predictions": [own.name for own in data.columns if _PREDICTIONS.search(own.name)],
        "change": [""],
        "mean": [name for name in numbers if name != work.study.split_columns.counts],
    }
    other = current_work().files.get(_OTHER)
    return {
        f"{kind}:{name}" if name else kind: Asked(work, kind, name, other if kind == "change" else None)
        for kind, own in names.items()
        for name in own[:_MOST_OFFERED]
    }
