"""Event logs: one line for each step of each case."""

import json
import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fpc_core.data.cells import Cells
from fpc_core.data.formats.long_baskets import agreed_lines, cell_names, gather_lines, named_column
from fpc_core.data.options import Options
from fpc_core.data.overrides import remedy
from fpc_core.data.parsing.notation import MISSING, Notation
from fpc_core.data.parsing.time_order import time_order
from fpc_core.data.parsing.written import Written
from fpc_core.data.sequences.steps import AWKWARD, THEN, WITH
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note
from fpc_core.messages.wording import count, quote

# With the names of the XES standard, such as "case:concept:name".
_NAMES = {
    "case": r"(?:case|trace|session|visit|journey)(?:id|no|number|key|conceptname)?",
    "step": r"(?:activity|event|step|action|page)(?:name|type)?|conceptname",
    "time": r"(?:event|start|complete|time)?(?:time|timestamp|date|datetime)",
}


def guess_event_log(lines: Cells, options: Options) -> bool:
    """Set the three columns if their names tell them, unless the last other one varies within a case.

    That one is most often the class, and then the rows to classify are the lines themselves.
    """
    keys = {re.sub(r"[\W_]", "", name.casefold()): name for name in lines.frame.columns[::-1]}
    found = {
        argument: next((name for key, name in keys.items() if re.fullmatch(pattern, key)), None)
        for argument, pattern in _NAMES.items()
    }
    if None in found.values():
        return False
    cases = pd.factorize(cell_names(lines.frame[found["case"]]), use_na_sentinel=False)[0]
    others = lines.frame.columns.drop(list(found.values()))
    if len(cases) < 1.5 * (cases.max(initial=0) + 1) or any(
        agreed_lines(lines.frame[name], cases) is None for name in others[-1:]
    ):
        return False
    options.case, options.step, options.time = found.values()
    fix = remedy("format", f"For one row a line, set {{}} to {options.format}.")
    options.notes.append(Note("case", "By its columns' names, the file is an event log.", fix))
    return True


def gather_cases(lines: Cells, options: Options) -> tuple[Cells, bool]:
    """Return a row for each case: the columns that its lines agree on, and its steps in order of time.

    Then whether the times can be read in two ways.
    """
    step = options.step = named_column(lines, "step", options)
    time = options.time = options.time and named_column(lines, "time", options)
    cases, frame, rows = gather_lines(lines, "case", [step, *filter(None, [time])], options)
    names = cell_names(frame[step], MISSING if options.missing is None else options.missing)
    order = np.flatnonzero(names.notna())
    times, is_unclear = order, False
    if time is not None:
        column = lines.values.get(time, lines.frame[time]).loc[frame.index[order]].rename(time)
        cases.times, is_unclear = _notation(column, options)
        times = _times(column, cases.times, options)
    by_time = np.lexsort((times, rows[order]))
    owners, times = rows[order[by_time]], times[by_time]
    is_tied = np.append(False, (np.diff(owners) == 0) & (np.diff(times) == 0))[: len(owners)]
    text = (
        f"Gathered {count(len(frame), 'line')} into {count(len(cases.frame), 'case')} by "
        f"{quote(options.case)}, each with its {quote(step)} in the order of "
        f"{quote(time) if time else 'the lines'}."
    )
    if is_tied.any():
        text += f" Events of one time are one step, which joins {count(int(is_tied.sum()), 'line')}."
    options.notes.append(Note("event_log", text))
    cells = _written(names.iloc[order[by_time]], is_tied, owners, len(cases.frame))
    sequence = pd.DataFrame({step: cells})
    return replace(
        cases,
        frame=pd.concat([cases.frame.iloc[:, :1], sequence, cases.frame.iloc[:, 1:]], axis=1),
        types=cases.types | {step: "category"},
        roles={step: "sequence"},
    ), is_unclear


def _notation(times: pd.Series, options: Options) -> tuple[dict[str, Any], bool]:
    """As the user says, or else as in training, so that no case is read by what other cases show."""
    if times.dtype.kind in "iufmM":
        return {}, False
    written = Written(times, MISSING)
    either_way = written.texts[written.dates.ambiguous]
    if (fields := options.trained.get("times")) is None:
        shown = written.date_notation(written.number_notation(Notation()))
        day_first = bool(shown.day_first) if len(either_way) else shown.day_first
        fields = {"day_first": day_first, "decimal": shown.decimal, "zone": shown.zone}
    given = {own: value for own in ("day_first", "decimal") if (value := getattr(options, own)) is not None}
    if len(either_way) and (fields | given).get("day_first") is None:
        text = (
            f"In {quote(times.name)}, {quote(either_way.iloc[0])} could have the day or the month first, "
            "and the training log does not tell."
        )
        raise FPCError(Note("day_first", text, remedy("day_first", "Read the file with {} set.")))
    return fields | given, bool(len(either_way) or written.numbers.ambiguous.any())


def _times(column: pd.Series, fields: dict[str, Any], options: Options) -> np.ndarray:
    name, stores_numbers = column.name, options.stores_numbers
    notation = Notation(stores_numbers=stores_numbers).changed(fields | {"zone": fields.get("zone") or "UTC"})
    if (unread := np.isnan(times := time_order(column, notation))).any():
        cell = cell_names(column).fillna("").iloc[unread.argmax()]
        text = f"{quote(name)} tells no time in {count(int(unread.sum()), 'line')}, such as {quote(cell)}."
        fix = remedy(
            ("case", "step", "time"), "Mend them, or set {} and {} without {} to keep the lines' order."
        )
        raise FPCError(Note("time", text, fix))
    return times


def _written(events: pd.Series, is_tied: np.ndarray, owners: np.ndarray, n_cases: int) -> pd.Series:
    """As `write_steps`, for millions of lines."""
    firsts = np.flatnonzero(~is_tied)
    steps = pa.LargeListArray.from_arrays(
        np.append(firsts, len(events)), pa.array(events.tolist(), pa.large_string())
    )
    bounds = np.searchsorted(owners[firsts], np.arange(n_cases + 1))
    if events.str.contains(AWKWARD).any():
        cases = pa.LargeListArray.from_arrays(bounds, steps).to_pylist()
        return pd.Series([json.dumps(case, ensure_ascii=False) for case in cases], dtype="str")
    joined = pc.binary_join(steps, pa.scalar(WITH, pa.large_string()))
    return pd.Series(
        pc.binary_join(pa.LargeListArray.from_arrays(bounds, joined), pa.scalar(THEN, pa.large_string())),
        dtype="str",
    )
