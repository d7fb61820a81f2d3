"""The visitor's data, read and ready to study."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import streamlit as st

from fpc_core.data.dataset import Dataset, suggest_table_roles
from fpc_core.data.guessing.groups import groups_note, repeated_ids
from fpc_core.data.source import Source
from fpc_core.data.table import Table, find_name
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import find_note, worded
from fpc_core.runtime.lazy import cached_property
from fpc_core.runtime.server import CACHE, CORES
from fpc_core.settings.judging import Judging
from fpc_core.settings.learning import Settings
from fpc_core.settings.metrics import leading_metric
from fpc_core.study.opening import study_of
from fpc_core.study.script import reproducing_script
from fpc_core.study.study import Study
from fpc_core.study.workspace_file import SavedWorkspace
from fpc_core.ui import launch, text
from fpc_core.ui.state.choices import SERVED, HeldOut, View, is_upload
from fpc_core.ui.state.groups import chosen
from fpc_core.ui.state.view import current, opening_view
from fpc_core.ui.state.visitor import visitor

MAX_CV_ROWS = 50_000
TEST = "test table"
_THREADS = min(CORES, 4)


@dataclass(frozen=True, eq=False)
class Loaded:
    """As far as loading got; `problem` says why it got no further.

    `source` and `split` have only the choices that fit the table. The others name the `absent` columns.
    """

    source: Source | None
    table: Table | None = None
    data: Dataset | None = None
    study: Study | None = None
    problem: str = ""
    problem_code: str = ""
    absent: tuple[str, ...] = ()
    split: HeldOut = field(default_factory=HeldOut)
    test: Table | None = None

    @cached_property
    def flattery(self) -> tuple[str, HeldOut] | None:
        """Why shuffled folds would flatter this table, and the split that cures it."""
        if not (self.table and self.data and self.study) or self.split:
            return None
        others = self.table.frame.drop(columns=self.data.target)
        if note := groups_note(others):
            return note.text, HeldOut(groups=repeated_ids(others)[0])
        with suppress(FPCError):  # A table can be too small to fold, and still be looked at.
            if note := find_note(self.study.folds.notes, "copies"):
                return note.text, HeldOut(copies_together=True)
        return None


@dataclass(frozen=True, eq=False)
class Workspace:
    source: Source
    table: Table
    data: Dataset
    study: Study
    split: HeldOut
    settings: Settings
    judging: Judging  # Its metric is never None.
    metric_reason: str  # Why, if the dashboard chose the metric.

    @property
    def key(self) -> str:
        """For a request about the table. Settings are arguments of their own."""
        return self.study.key

    def without_test_table(self) -> Study:
        return _study(self.data, self.table, self.source, self.split, None)

    @property
    def is_sample_as_shipped(self) -> bool:
        is_changed = self.source.roles or self.split
        return self.source.is_sample and not is_changed and self.data.target == self.table.target


def workspace() -> Workspace:
    """Ends the page with the reason, if there is nothing to study."""
    found, settings = loaded(), current().settings
    if not (found.source and found.table and found.data and found.study):
        (text.error if found.source else text.info)(found.problem)
        if found.source:
            st.caption(
                "The sidebar sets the target. The Data page sets how the file is read and each column's role."
            )
        st.stop()
    numeric = {column.name for column in found.data.columns if column.role == "numeric"}
    cuts = {name: at for name, at in settings.cuts or () if name in numeric}
    judging, why = judging_of(found.data)
    settings = settings.replace(cuts=cuts)
    return Workspace(found.source, found.table, found.data, found.study, found.split, settings, judging, why)


def judging_of(data: Dataset, wanted: Judging | None = None) -> tuple[Judging, str]:
    """A class of interest that was chosen for another target waits for that target."""
    judging, sizes = wanted or chosen(Judging()), data.y.value_counts()
    metric, why = leading_metric(judging.metric, sizes.to_numpy())
    return judging.replace(metric=metric, focus=judging.focus if judging.focus in sizes else None), why


def loaded() -> Loaded:
    return load_view(current(), file_of(current().data))


def file_of(data: str) -> Source | None:
    if is_upload(data):
        return visitor().uploads.get(data)
    return launch.opening[0] if data == SERVED and launch.opening else Source(data)


def load_view(view: View, file: Source | None, test: Source | None = None) -> Loaded:
    """A file is read again only when it or its options change. `test` takes the kept test table's place."""
    if file is None:
        name = view.data.partition(":")[2]
        needs = f"This view needs a file{f' ({name})' * bool(name)}, and a link cannot carry one."
        return Loaded(None, problem=f"{needs} Upload it, or choose a sample.")
    test = (test or visitor().work(view.data).files.get(TEST)) if view.split.test else None
    # A look at a sample leaves the last file as it was read.
    place, wanted = "loaded sample" if file.is_sample else "loaded file", _with_choices(file, view)
    old_key, earlier = st.session_state.get(place, (None, Loaded(None)))
    key, old = (repr(wanted), view.split, test), earlier.source
    is_same_table = (
        old and old.content is file.content and (old.name, old.options) == (file.name, view.options)
    )
    if is_same_table and key == old_key:
        return earlier
    found = load(wanted, earlier.table if is_same_table else None, view.split, test)
    st.session_state[place] = key, found
    return found


def load(
    source: Source, table: Table | None = None, split: HeldOut | None = None, test: Source | None = None
) -> Loaded:
    found = Loaded(source)
    try:
        table = table or (
            CACHE.get(("sample", source.name), source.read) if source.is_sample else source.read()
        )
        found = _fitted_to(table, source, split or HeldOut())
        prepare = partial((found.source or source).prepare, table)
        data = CACHE.get(repr(found.source), prepare) if source.is_sample else prepare()
        found = replace(found, data=data, split=replace(found.split, test=test.name if test else None))
        found = replace(found, test=test.read() if test else None)
        study = _study(data, table, found.source or source, found.split, found.test)
        if found.split:
            len(study.folds)  # Refuses a split that leaves nothing to test.
        return replace(found, study=study)
    except FPCError as error:
        code = getattr(error.args[0], "code", "")
        return replace(found, problem=worded(error, "page"), problem_code=code)


def _study(data: Dataset, table: Table, source: Source, split: HeldOut, test: Table | None) -> Study:
    choices: dict[str, Any] = vars(split) | {"test": test, "target_cuts": source.target_cuts}
    return study_of(data, table, **choices, n_jobs=_THREADS, max_rows=MAX_CV_ROWS).sharing(CACHE, data.digest)


def saved_workspace(source: Source, data: Dataset) -> SavedWorkspace:
    view = current()
    own = {name: text for name, text in view.parameters.items() if (name, text) != ("model", "saved")}
    choices = replace(view.split, test=None).texts() | own
    return SavedWorkspace(
        source.options, data.target, source.target_cuts, source.roles, view.settings, choices
    )


def script_of(work: Workspace) -> str:
    test = visitor().work(current().data).files.get(TEST) if work.split.test else None
    split: dict[str, Any] = vars(work.split) | {"test": test}
    return reproducing_script(
        work.source, work.data.target, work.settings, MAX_CV_ROWS, work.judging, work.data.X.columns, **split
    )


def load_opening() -> Loaded:
    view = opening_view()
    return load(_with_choices(launch.opening[0] if launch.opening else Source(view.data), view))


def sample_study(name: str) -> Study:
    found = load(Source(name))
    if found.study is None:
        raise FPCError(found.problem)
    return found.study


def _with_choices(file: Source, view: View) -> Source:
    return replace(
        file, options=view.options, target=view.target, roles=view.roles, target_cuts=view.target_cuts
    )


def _fitted_to(table: Table, source: Source, split: HeldOut) -> Loaded:
    named = dict.fromkeys([source.target, split.groups, split.order, *source.roles])
    absent = tuple(name for name in named if name and find_name(name, table.frame.columns) is None)
    if source.target in absent:
        source = replace(source, target=None, target_cuts=())
    groups, order = (None if name in absent else name for name in (split.groups, split.order))
    roles = {name: role for name, role in source.roles.items() if name not in absent}
    if not source.is_sample:  # Words and lists are items here, unasked. A sample brings its roles.
        taken = {find_name(name, table.frame.columns) for name in (source.target, *roles)}
        roles |= {name: role for name, (role, _) in suggest_table_roles(table).items() if name not in taken}
    split = replace(split, groups=groups, order=order)
    return Loaded(replace(source, roles=roles), table, absent=absent, split=split)
