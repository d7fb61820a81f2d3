"""From what a user gives `Study` to labelled rows, their split and their test table."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self, cast

import numpy as np
import pandas as pd

from fpc_core.data.guessing.roles import role_notes
from fpc_core.data.options import Options
from fpc_core.data.parsing.categories import merged_note, to_categories
from fpc_core.data.parsing.notation import TableNotation
from fpc_core.evaluation.checks import find_drift, find_leaks
from fpc_core.evaluation.judging import cautions
from fpc_core.evaluation.learning_set import LearningSet, digest
from fpc_core.items.inputs import as_frame, encode_classes, warn_if_out_of_step, with_roles
from fpc_core.learners.split import Split
from fpc_core.learners.splitting.structure import (
    SplitColumns,
    find_structure,
    read_counts,
    read_groups,
    read_order,
)
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note
from fpc_core.models.scoring.labelled_rows import read_test_table
from fpc_core.runtime.cache import Cache


@dataclass(frozen=True, eq=False)
class Design:
    """`choices` is a digest of all that the user chose beyond X and y. It is part of every cache key."""

    whole: LearningSet
    test: LearningSet | None
    choices: str
    target: str | None
    columns: SplitColumns
    split_notes: tuple[Note, ...]
    test_notes: tuple[Note, ...]
    days: np.ndarray | None  # As in `Structure`.
    finds_order: bool

    @classmethod
    def of(cls, X: Any, y: Any, test: Any, roles: Mapping[str, str] | None, **split: Any) -> Self:
        """`split` goes to `find_structure`."""
        given = with_roles(frame := as_frame(X), roles)
        warn_if_out_of_step(X, y)
        (classes, labels), merged = encode_classes(y, len(given)), tuple[Note, ...]()
        is_declared = TableNotation.of(frame).settled or getattr(y, "dtype", None) == "category"
        if not is_declared and isinstance(classes[0], str):
            classes, labels, merged = _with_merged_classes(classes, labels)
        found = find_structure(given, labels, **split)
        whole = LearningSet(found.frame, None, labels, classes, "", Cache(), found.split, found.weights)
        if np.count_nonzero(whole.class_counts) < 2:
            raise FPCError("Only one class has a count above 0; at least two are needed.")
        target = None if getattr(y, "name", None) is None else str(y.name)
        tested, notes = None, list[Note]()
        if test is not None:
            tested = _test_table(whole, target, test, hasattr(X, "columns"))
            tested, notes = _with_split(tested, whole.table, found.columns)
            if found.weights is None:
                notes += cautions.copied_tests(whole.table, tested.table)
        finds_order = split["order"] is None and test is None
        choices = digest(_chosen(whole), finds_order, tested and (_chosen(tested), _content(tested)))
        told = (*found.notes, *merged)
        design = cls(
            whole, tested, choices, target, found.columns, told, tuple(notes), found.days, finds_order
        )
        return design.sharing(whole.cache, secrets.token_hex(16))

    def sharing(self, cache: Cache, content: str) -> Self:
        key = f"{content} {self.choices}"
        test = self.test and replace(self.test, cache=cache, key=f"{key} test")
        return replace(self, whole=replace(self.whole, cache=cache, key=key), test=test)

    def judged(self) -> tuple[LearningSet, tuple[Note, ...]]:
        """The rows as scores are to split them, which is in time order if they drift, and what to say."""
        whole = self.whole
        notes = (*self.split_notes, *role_notes(whole.table))
        drift = whole.once("drift", lambda: find_drift(whole)) if self.finds_order else None
        return (whole, notes) if drift is None else (whole.split_by(drift[0]), (drift[1], *notes))

    def leaks(self) -> tuple[str, ...]:
        return self.whole.once("leaks", lambda: find_leaks(self.whole))

    def halves(self, seed: int) -> tuple[LearningSet, LearningSet]:
        """Rows to search, and rows to confirm on."""
        if self.test:
            return self.whole, self.test
        whole = self.judged()[0]
        n_folds = 2 if whole.split.order is None else 1
        if not (pairs := whole.split.dealt_folds(whole.labels, whole.weights, n_folds, seed)):
            raise whole.split.too_few()
        return whole.take(*pairs[0][0]), whole.take(*pairs[0][1])


def _with_merged_classes(
    classes: np.ndarray, labels: np.ndarray
) -> tuple[np.ndarray, np.ndarray, tuple[Note, ...]]:
    """“Yes” and “yes” are one class, as in a file."""
    merged = to_categories("y", labels, pd.Series(classes), (), options := Options())
    if not options.notes:
        return classes, labels, ()
    return *encode_classes(merged, len(labels)), (merged_note(cast(Note, options.notes[0]).text),)


def _test_table(whole: LearningSet, target: str | None, test: Any, is_named: bool) -> LearningSet:
    if not (isinstance(test, tuple | list) and len(test) == 2):
        raise FPCError("test must be a table and its labels, as in test=(X_new, y_new).")
    try:
        frame, labels = read_test_table(whole.table, target, whole.classes, test[0], test[1], is_named)
    except FPCError as error:
        raise FPCError(f"In the test table: {error}") from error
    return LearningSet(frame, None, labels, whole.classes, "", whole.cache)


def _with_split(
    test: LearningSet, trained: pd.DataFrame, names: SplitColumns
) -> tuple[LearningSet, list[Note]]:
    """The test table's own groups, order and counts, where it has those columns."""
    given = test.table
    groups, order = (
        read(pd.concat([trained[name], given[name]], ignore_index=True)) if name in given else None
        for read, name in ((read_groups, names.groups), (read_order, names.order))
    )
    joint, weights = Split(groups, order), read_counts(given[names.counts]) if names.counts in given else None
    own, theirs = joint.take(np.arange(len(trained))), joint.take(len(trained) + test.positions)
    return replace(test, split=theirs, weights=weights), list(cautions.crossings(own, theirs))


def _chosen(rows: LearningSet) -> str:
    return digest(rows.split.groups, rows.split.order, rows.weights, rows.table.attrs)


def _content(rows: LearningSet) -> str:
    cells = [column.map(repr) if column.dtype == object else column for _, column in rows.table.items()]
    return digest(rows.labels, *(pd.util.hash_pandas_object(column).to_numpy() for column in cells))
