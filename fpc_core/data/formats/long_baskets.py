"""Baskets as shops export them: one line for each order and product."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fpc_core.data.cells import Cells, presence_column
from fpc_core.data.limits import check_shape
from fpc_core.data.options import Options
from fpc_core.data.overrides import remedy
from fpc_core.data.parsing.categories import to_categories
from fpc_core.data.parsing.notation import MISSING
from fpc_core.data.parsing.values import distinct, stripped_texts
from fpc_core.data.table import find_name
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note
from fpc_core.messages.wording import count, listing, quote


def gather_baskets(lines: Cells, options: Options) -> Cells:
    """Return a row for each basket: its name, the columns that its lines agree on, and one for each item."""
    item = options.item = named_column(lines, "item", options)
    baskets, frame, rows = gather_lines(lines, "basket", [item], options)
    presence = _item_columns(frame[item], rows, options)
    options.notes.append(
        Note(
            "baskets",
            f"Gathered {count(len(frame), 'line')} into {count(rows.max() + 1, 'basket')}, with a column for "
            f"each of {count(len(presence), 'distinct item')}.",
        )
    )
    taken = set(frame.columns) - {item}
    items = {f"{name} ({item})" if name in taken else name: cells for name, cells in presence.items()}
    return replace(baskets, frame=pd.DataFrame(dict(baskets.frame.items()) | items))


def gather_lines(
    lines: Cells, unit: str, parts: list[str], options: Options
) -> tuple[Cells, pd.DataFrame, np.ndarray]:
    """Return a row for each basket or case, with the columns that its lines agree on, `parts` left out.

    Then the lines that name one, and the row of each. `unit` is the option that gives their column.
    """
    key = named_column(lines, unit, options)
    if key in parts:
        fix = remedy(unit, "Give {} another column.")
        raise FPCError(Note(unit, f"{quote(key)} cannot name both the {unit} and what is in it.", fix))
    setattr(options, unit, key)
    owners = cell_names(lines.frame[key], MISSING if options.missing is None else options.missing)
    named = np.flatnonzero(owners.notna())
    if not len(named):
        raise FPCError(Note(unit, f"{quote(key)} is empty in every row.", remedy(unit)))
    if unnamed := len(owners) - len(named):
        options.notes.append(Note(f"no_{unit}", f"Left out {count(unnamed, 'line')} with no {quote(key)}."))
    frame, rows = lines.frame.iloc[named], pd.factorize(owners.iloc[named])[0]

    sources = {name: agreed_lines(frame[name], rows) for name in frame.columns.drop(parts)}
    kept = {name: named[at] for name, at in sources.items() if at is not None}
    if dropped := [name for name in sources if name not in kept]:
        options.notes.append(Note("varies", f"Left out what differs within a {unit}: {listing(dropped)}."))
    gathered = Cells(
        pd.DataFrame({name: lines.frame[name].array.take(at) for name, at in kept.items()}),
        types={name: kind for name, kind in lines.types.items() if name in kept} | {key: "category"},
        target=lines.target if lines.target in kept else None,
        ignored=(key, *(name for name in lines.ignored if name in kept and name != key)),
        sheets=lines.sheets,
        missing_mark=lines.missing_mark,
        values={
            name: pd.Series(lines.values[name].array.take(kept[name])) for name in kept.keys() & lines.values
        },
    )
    return gathered, frame, rows


def named_column(lines: Cells, argument: str, options: Options) -> str:
    if (wanted := getattr(options, argument)) is None:
        pair = ("basket", "item") if argument in ("basket", "item") else ("case", "step")
        fix = remedy(pair, "Set both {} and {}.")
        raise FPCError(Note(pair[0], f"Gathering lines into {pair[0]}s takes two columns.", fix))
    if (name := find_name(wanted, lines.frame.columns)) is None:
        fix = remedy(argument, f"Set {{}} to one of {listing(lines.frame.columns)}.")
        raise FPCError(Note(argument, f"There is no column named {quote(wanted)}.", fix))
    return name


def cell_names(cells: pd.Series, missing: tuple[str, ...] = ()) -> pd.Series:
    codes, values = distinct(cells)
    texts = pd.Series(stripped_texts(values).array.take(codes, allow_fill=True))
    return texts.mask(texts.isin(["", *missing]))


def agreed_lines(cells: pd.Series, rows: np.ndarray) -> np.ndarray | None:
    """Return a line that has each basket's value, or None if the lines of some basket differ.

    Blank cells do not disagree: some shops write an order's details on its first line only.
    """
    codes = pd.factorize(cell_names(cells))[0]
    filled = np.flatnonzero(codes >= 0)
    lines = np.unique(rows, return_index=True)[1]
    baskets, first = np.unique(rows[filled], return_index=True)
    lines[baskets] = filled[first]
    return lines if (codes[filled] == codes[lines][rows[filled]]).all() else None


def _item_columns(cells: pd.Series, rows: np.ndarray, options: Options) -> dict[str, pd.arrays.SparseArray]:
    missing = MISSING if options.missing is None else options.missing
    items = to_categories(quote(cells.name), *distinct(cells), missing, options)
    length = rows.max() + 1
    check_shape(length, len(items.categories), sparse=True)
    lines_of = pd.Series(rows).groupby(items.codes).indices
    return {
        name: presence_column(rows[lines_of[at]], length, bool) for at, name in enumerate(items.categories)
    }
