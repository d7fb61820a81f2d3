"""The one place where a table's groups, order and counts are decided, for a study and for every `fit`."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fpc_core.data.guessing.counts import find_counts, share_columns
from fpc_core.data.guessing.groups import LARGEST_SHARE, group_codes, repeated_ids, used_columns
from fpc_core.data.parsing.notation import TableNotation
from fpc_core.data.parsing.time_order import time_order
from fpc_core.data.parsing.written import to_numbers
from fpc_core.data.sequences.windows import CHAIN
from fpc_core.data.table import find_name
from fpc_core.items.inputs import warn_if_out_of_step
from fpc_core.learners.split import Split
from fpc_core.learners.splitting.copies import LEAST_COPIED, components, equal_rows, find_copies
from fpc_core.learners.splitting.days import fateful_days
from fpc_core.learners.splitting.near_copies import find_near_copies
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note, Remedy
from fpc_core.messages.wording import count, listing, quote

_UNGROUP = Remedy("To shuffle rows instead, pass groups=False.", "To shuffle rows, pass --no-groups.", "")
_UNCOUNT = Remedy("To use it as a feature, pass counts=False.", "To use it as a feature: --no-counts.", "")


class SplitColumns(NamedTuple):
    """The names of the columns that give each, whether chosen or found."""

    groups: str | None = None
    order: str | None = None
    counts: str | None = None


@dataclass(frozen=True, eq=False)
class Structure:
    """`frame` has its IDs and counts set aside, and `notes` say what was found.

    `days` number the days whose rows share their fate, even where other groups leave no room for them.
    """

    frame: pd.DataFrame
    split: Split
    weights: np.ndarray | None
    columns: SplitColumns
    notes: tuple[Note, ...]
    days: np.ndarray | None = None


def find_structure(
    frame: pd.DataFrame,
    labels: np.ndarray,
    *,
    groups: Any = None,
    order: Any = None,
    counts: Any = None,
    weights: np.ndarray | None = None,
    copies_together: bool = False,
) -> Structure:
    """`groups`, `order` and `counts` are each a column's name, values, None to find it or False for none.

    `weights` multiply the counts.
    """
    shares = []
    if counts is None and (counts := find_counts(frame, labels)):
        if weights is None or np.array_equal(weights, frame[counts]):
            shares, weights = share_columns(frame), None
        else:
            counts = None
    wanted = {"groups": groups, "order": order, "counts": counts}
    given = {argument: _column(argument, own, frame) for argument, own in wanted.items()}
    names = SplitColumns(
        *(None if own is None or own.name is None else str(own.name) for own in given.values())
    )
    aside = [own.name for own in (given["groups"], given["counts"]) if own is not None and _holds(frame, own)]
    if aside and not set(used_columns(frame)) - set(aside):
        raise FPCError(
            f"{listing(aside)} gives the groups or counts and is no feature, and there is no other."
        )
    notes = []
    if given["counts"] is not None:
        weights = read_counts(given["counts"]) * (1 if weights is None else weights)
        source = quote(names.counts) if names.counts else "its count"
        text = f"Each line stands for as many rows as {source} says: {weights.sum():,.0f} in all."
        text += f" Set aside {listing(shares)}, as a share of the counts." * bool(shares)
        notes.append(Note("counts", text, _UNCOUNT if names.counts else None))
    split = Split(
        None if given["groups"] is None else read_groups(given["groups"]),
        None if given["order"] is None else read_order(given["order"]),
    )
    if names.counts in aside:  # A model keeps the name, and weighs the lines that it scores by it.
        table = TableNotation.of(frame)
        frame = replace(table, file=table.file | {"counts": names.counts}).attach(frame)
    found = Structure(set_aside(frame, [*aside, *shares]), split, weights, names, tuple(notes))
    if groups is None:
        found = _with_ids(found, labels)
    if copies_together:
        joined = _joined(found.split.groups, equal_rows(found.frame))
        found = replace(found, split=replace(split, groups=joined))
    elif groups is not False:
        found = _with_copies(found, labels)
    return _with_days(_with_near_copies(found, labels), labels) if groups is None else found


def read_groups(column: pd.Series) -> np.ndarray:
    return _own_groups(group_codes(column))


def read_order(column: pd.Series) -> np.ndarray:
    name = "order" if column.name is None else f"The order column {quote(column.name)}"
    if missing := int(column.isna().sum()):
        raise FPCError(f"{name} has no value in {count(missing, 'row')}. Fill them in, or leave them out.")
    if np.isnan(times := time_order(column)).any():
        raise FPCError(f"{name} must hold numbers or dates, not {quote(column[np.isnan(times)].iloc[0])}.")
    return pd.factorize(times, sort=True)[0].astype(np.int64)


def read_counts(column: pd.Series) -> np.ndarray:
    """An empty cell counts no rows."""
    numbers, is_empty = to_numbers(column), group_codes(column) < 0
    name = "counts" if column.name is None else f"The count column {quote(column.name)}"
    is_whole = np.isfinite(numbers) & (numbers >= 0) & (numbers == numbers.round())
    if not (is_whole | is_empty).all():
        wrong = column[~(is_whole | is_empty)].iloc[0]
        raise FPCError(f"{name} must hold whole numbers from 0 up, not {quote(wrong)}.")
    if not 0 < np.nansum(numbers) < 2**53:
        raise FPCError(f"{name} must add up to at least one row, and to fewer than 2^53.")
    return np.where(is_empty, 0.0, numbers)


def _with_ids(found: Structure, labels: np.ndarray) -> Structure:
    """Of two IDs that cross, as patients and doctors do, the one with more values gives the groups."""
    frame = found.frame
    if levels := [name for name in frame.index.names if isinstance(name, str) and name not in frame]:
        frame = frame.assign(**{name: frame.index.get_level_values(name) for name in levels})
    codes = {
        name: group_codes(frame[name]) for name in repeated_ids(frame, labels) if name not in found.columns
    }
    for name in sorted(codes, key=lambda name: -codes[name].max()):
        own, sizes = codes[name], np.bincount(codes[name] + 1)
        if name != CHAIN:  # A value in so many rows stands for nobody.
            own = np.where(sizes[own + 1] > LARGEST_SHARE * len(own), -1, own)
        if not set(used_columns(found.frame)) - {name}:
            continue
        text = (
            f"Rows of one {quote(name)} stay together, and it is no feature: {own.max() + 1:,} different IDs."
        )
        if (grouped := _together(found, _own_groups(own), Note("groups", text, _UNGROUP))) is not found:
            columns = found.columns._replace(groups=found.columns.groups or name)
            found = replace(grouped, frame=set_aside(found.frame, [name]), columns=columns)
    return found


def _with_copies(found: Structure, labels: np.ndarray) -> Structure:
    counts = _whole_counts(found)
    if found.split.groups is not None:  # Copies inside a group do no harm.
        pairs = pd.DataFrame({"row": equal_rows(found.frame), "group": found.split.groups})[counts > 0]
        counts = np.bincount(pairs.drop_duplicates().index, minlength=len(counts)).astype(float)
    if (equal := find_copies(found.frame, labels, counts)) is None:
        return found
    repeats = int(counts.sum()) - len(np.unique(equal[counts > 0]))
    text = f"Copies stay together: {count(repeats, 'row')} repeat another, more often than chance explains."
    return _together(found, equal, Note("copies", text, _UNGROUP), most=0.5)


def _with_near_copies(found: Structure, labels: np.ndarray) -> Structure:
    counts = _whole_counts(found)
    if (near := find_near_copies(found.frame, labels, counts)) is None:
        return found
    known, joined = found.split.groups, len(np.unique(_joined(found.split.groups, near)[counts > 0]))
    if known is not None and len(np.unique(known[counts > 0])) - joined < LEAST_COPIED * counts.sum():
        return found
    text = f"Rows that nearly repeat each other stay together, in {count(joined, 'group')}."
    return _together(found, near, Note("copies", text, _UNGROUP))


def _with_days(found: Structure, labels: np.ndarray) -> Structure:
    if (fateful := fateful_days(found.frame, labels, _whole_counts(found))) is None:
        return found
    name, days = fateful[0], _own_groups(fateful[1])
    text = f"Rows of one day in {quote(name)} stay together, because they tend to share their class."
    return replace(_together(found, days, Note("days", text, _UNGROUP)), days=days)


def _together(found: Structure, groups: np.ndarray, note: Note, most: float = LARGEST_SHARE) -> Structure:
    """With these groups too, unless they chain the rows together."""
    split = replace(found.split, groups=(joined := _joined(found.split.groups, groups)))
    if found.split.groups is not None and np.bincount(joined).max() > most * len(joined):
        return found
    return replace(found, split=split, notes=(*found.notes, note))


def _joined(groups: np.ndarray | None, others: np.ndarray) -> np.ndarray:
    """The smallest groups that part no group of either."""
    if groups is None:
        return others
    size, first, second = len(groups), pd.factorize(groups)[0], pd.factorize(others)[0]
    return components(2 * size, first, size + second)[first]


def _own_groups(codes: np.ndarray) -> np.ndarray:
    """A row with no group is a group of its own."""
    return np.where(codes < 0, codes.max() + 1 + np.arange(len(codes)), codes)


def _whole_counts(found: Structure) -> np.ndarray:
    """How many equal rows each line stands for. A fractional weight is that of a single row."""
    if (weights := found.weights) is None:
        return np.ones(len(found.frame))
    return np.sign(weights) if (weights % 1).any() else weights.astype(float)


def _holds(frame: pd.DataFrame, column: pd.Series) -> bool:
    return column.name in frame and bool(frame[column.name].array.equals(column.array))


def set_aside(frame: pd.DataFrame, names: Collection[str]) -> pd.DataFrame:
    if not names:
        return frame
    table = TableNotation.of(frame)
    reasons = {name: reason for name, reason in table.reasons.items() if name not in names}
    return replace(table, roles=table.roles | dict.fromkeys(names, "ignored"), reasons=reasons).attach(frame)


def _column(argument: str, wanted: Any, frame: pd.DataFrame) -> pd.Series | None:
    if wanted is None or wanted is False:
        return None
    if np.ndim(wanted) == 0:
        if (name := find_name(wanted, list(frame.columns))) is None:
            raise FPCError(
                f"{argument} must be a column's name or one value for each row. There is no column named "
                f"{quote(wanted)}: the columns are {listing(frame.columns)}."
            )
        return frame[name]
    if isinstance(wanted, pd.DataFrame) and wanted.shape[1] == 1:
        wanted = wanted.iloc[:, 0]
    if np.ndim(wanted) != 1:
        raise FPCError(f"{argument} must hold one value for each row; got {quote(wanted)}.")
    if len(wanted) != len(frame):
        raise FPCError(
            f"There are {len(frame):,} rows but {len(wanted):,} values in {argument}; each row needs one."
        )
    warn_if_out_of_step(frame, wanted, argument)
    return pd.Series(wanted).infer_objects()
