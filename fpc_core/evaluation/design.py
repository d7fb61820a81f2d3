"""From what a user gives `Study` to labelled rows, their split and their test table."""

import hashlib
import secrets
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from fpc_core.data.guessing.term_roles import unused_term_roles
from fpc_core.data.parsing.notation import TableNotation
from fpc_core.data.parsing.values import cell_text
from fpc_core.data.table import Table, find_name, match_names
from fpc_core.evaluation.judging import cautions
from fpc_core.evaluation.learning_set import LearningSet, derived_key
from fpc_core.items.inputs import (
    as_frame,
    encode_classes,
    encode_labels,
    match_columns,
    warn_if_out_of_step,
    with_roles,
)
from fpc_core.items.kinds import learn_features
from fpc_core.items.recipe import Recipe
from fpc_core.items.vocabulary import Vocabulary
from fpc_core.learners.split import Split
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note
from fpc_core.messages.wording import count, listing, quote
from fpc_core.models.scoring.new_rows import NewRows, cells_of
from fpc_core.runtime.cache import Cache


@dataclass(frozen=True, eq=False)
class Design:
    """`choices` is a digest of all that the user chose beyond X and y. It is part of every cache key."""

    whole: LearningSet
    test: LearningSet | None
    choices: str
    roles: tuple[str, ...]
    notes: tuple[Note, ...]
    target: str | None

    @classmethod
    def of(
        cls,
        X: Any,
        y: Any,
        groups: Any,
        order: Any,
        test: Any,
        roles: Mapping[str, str] | None,
        copies_together: bool,
    ) -> Self:
        given = with_roles(as_frame(X), roles)
        warn_if_out_of_step(X, y)
        classes, labels = encode_classes(y, len(given))
        names = {
            "groups": _column_name("groups", groups, given),
            "order": _column_name("order", order, given),
        }
        groups, order = (
            own if name is None else given[name]
            for own, name in zip((groups, order), names.values(), strict=True)
        )
        split, frame = Split.of(groups, order, len(given)), given
        if names["groups"] is not None:
            if given.shape[1] == 1:
                raise FPCError(
                    f"The group column {quote(names['groups'])} is no feature, and there is no other."
                )
            frame = given.drop(columns=names["groups"])
        if copies_together:
            split = replace(split, groups=cautions.join_copies(frame, split.groups))
        whole = LearningSet(frame, None, labels, classes, "", Cache(), split)
        tested, notes = None, list[Note]()
        if test is not None:
            tested, cells = _test_table(whole, given, test, hasattr(X, "columns"))
            tested, notes = _with_split(tested, given, cells, names)
        choices = repr((split.key, list(frame), frame.attrs, tested and _digest(tested)))
        target = None if getattr(y, "name", None) is None else str(y.name)
        design = cls(
            whole, tested, _hash(choices.encode()), tuple(TableNotation.of(given).roles), tuple(notes), target
        )
        return design.sharing(whole.cache, secrets.token_hex(16))

    def sharing(self, cache: Cache, digest: str) -> Self:
        key = f"{digest} {self.choices}"
        test = self.test and replace(self.test, cache=cache, key=f"{key} test")
        return replace(self, whole=replace(self.whole, cache=cache, key=key), test=test)

    def halves(self, seed: int) -> tuple[LearningSet, LearningSet]:
        """Rows to search, and rows to confirm on. Copies that chance does not explain stay on one side."""
        whole = self.whole
        if self.test:
            return whole, self.test
        if self.copy_cautions():
            groups = cautions.join_copies(whole.table, whole.split.groups)
            key = derived_key(whole.key, "groups", groups)
            whole = replace(whole, split=replace(whole.split, groups=groups), key=key)
        search, confirm = whole.split.dealt_halves(whole.labels, whole.weights, seed)
        return whole.take(*search), whole.take(*confirm)

    def column_cautions(self) -> tuple[Note, ...]:
        whole = self.whole
        return whole.once(
            "columns",
            lambda: (*cautions.identifiers(whole.table, self.roles), *unused_term_roles(whole.table)),
        )

    def copy_cautions(self) -> tuple[Note, ...]:
        whole = self.whole

        def find() -> tuple[Note, ...]:
            notes = cautions.copies(whole.table, whole.split.groups)
            return notes if notes and cautions.share_classes(whole.table, whole.labels) else ()

        return whole.once("copies", find)

    def test_cautions(self) -> tuple[Note, ...]:
        whole, test = self.whole, self.test
        assert test is not None
        return (
            *self.notes,
            *whole.once("copied tests", lambda: cautions.copied_tests(whole.table, test.table)),
        )


def _column_name(argument: str, wanted: Any, frame: pd.DataFrame) -> str | None:
    """None unless `wanted` is a name."""
    if wanted is None or np.ndim(wanted):
        return None
    if (name := find_name(wanted, list(frame.columns))) is None:
        raise FPCError(
            f"{argument} must be a column's name or one value for each row. There is no column named "
            f"{quote(wanted)}: the columns are {listing(frame.columns)}."
        )
    return name


def _test_table(
    whole: LearningSet, given: pd.DataFrame, test: Any, is_named: bool
) -> tuple[LearningSet, pd.DataFrame]:
    """Its rows, and its cells with any group column."""
    if not (isinstance(test, tuple | list) and len(test) == 2):
        raise FPCError("test must be a table and its labels, as in test=(X_new, y_new).")
    try:
        cells = _as_trained(given, test[0], is_named)
        roles = TableNotation.of(given).roles
        needed = [name for name in whole.table if roles.get(name) != "ignored"]
        frame = match_columns(cells, list(whole.table), True, "Study", needed)
        classes, labels = encode_labels(test[1], len(frame))
    except FPCError as error:
        raise FPCError(f"In the test table: {error}") from error
    numbers = {form: at for at, name in enumerate(whole.classes.tolist()) for form in (str(name), name)}
    found = [numbers.get(name, numbers.get(str(name))) for name in classes.tolist()]
    if new := [name for name, at in zip(classes, found, strict=True) if at is None]:
        raise FPCError(
            f"The test table has classes that the training rows lack: {listing(new)}. The training classes "
            f"are {listing(whole.classes)}. Spell them alike, or leave those rows out."
        )
    return LearningSet(frame, None, np.array(found, np.int64)[labels], whole.classes, "", whole.cache), cells


def _as_trained(trained: pd.DataFrame, X: Any, is_named: bool) -> pd.DataFrame:
    """The columns that `X` shares with the training rows, read as those were."""
    features = learn_features(trained, Recipe())
    cells, notation = cells_of(X, Vocabulary(features, ())) if isinstance(X, Table) else (X, {})
    names = list(trained)
    if is_named and hasattr(cells, "columns"):
        names = list(match_names(names, list(as_frame(cells).columns))) or names
    cells = match_columns(cells, names, is_named, "Study", names)
    unlike = [
        own
        for own in features
        if own.column in cells and cells[own.column].dtype != trained[own.column].dtype
    ]
    read = NewRows(Vocabulary(tuple(unlike), ()), cells, cells, notation, np.empty(0), []).rows.frame
    return pd.DataFrame({name: (read if name in read else cells)[name].array for name in cells}, cells.index)


def _with_split(
    test: LearningSet, trained: pd.DataFrame, given: pd.DataFrame, names: Mapping[str, str | None]
) -> tuple[LearningSet, list[Note]]:
    """The test table's own groups and order, where it has those columns."""
    both = {
        argument: pd.concat([trained[name], given[name]], ignore_index=True)
        for argument, name in names.items()
        if name in given
    }
    if "groups" in both:  # One table may hold 17 where the other holds "17".
        both["groups"] = both["groups"].astype(object).map(cell_text, na_action="ignore")
    joint = Split.of(both.get("groups"), both.get("order"))
    own, theirs = joint.take(np.arange(len(trained))), joint.take(len(trained) + test.positions)
    return replace(test, split=theirs), list(_crossings(own, theirs))


def _crossings(own: Split, theirs: Split) -> Iterator[Note]:
    if (
        own.groups is not None
        and theirs.groups is not None
        and (shared := np.isin(theirs.groups, own.groups).sum())
    ):
        text = f"The training table holds the group of {count(shared, 'test row')}, so the scores do not tell"
        yield Note("shared_groups", f"{text} how new groups would fare.", is_warning=True)
    if (
        own.order is not None
        and theirs.order is not None
        and (early := (theirs.order <= own.order.max()).sum())
    ):
        text = f"The training rows reach the time of {count(early, 'test row')}, so the scores do not tell"
        yield Note("not_later", f"{text} how later rows would fare.", is_warning=True)


def _digest(rows: LearningSet) -> tuple[Any, ...]:
    cells = [column.map(repr) if column.dtype == object else column for _, column in rows.table.items()]
    hashes = b"".join(pd.util.hash_pandas_object(column).to_numpy().tobytes() for column in cells)
    return _hash(hashes + rows.labels.tobytes()), rows.split.key, rows.table.attrs


def _hash(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=16).hexdigest()
