"""Baskets as shops export them: one line for each order and product."""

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
    basket, item = (_column_name(lines, argument, options) for argument in ("basket", "item"))
    if basket == item:
        fix = remedy(("basket", "item"), "Give {} and {} different columns.")
        raise FPCError(Note("basket", f"{quote(basket)} cannot name both the basket and the item.", fix))
    options.basket, options.item = basket, item
    owners = _texts(lines.frame[basket], MISSING if options.missing is None else options.missing)
    named = np.flatnonzero(owners.notna())
    if not len(named):
        raise FPCError(Note("basket", f"{quote(basket)} is empty in every row.", remedy("basket")))
    if unnamed := len(owners) - len(named):
        options.notes.append(Note("no_basket", f"Left out {count(unnamed, 'line')} with no {quote(basket)}."))
    frame, rows = lines.frame.iloc[named], pd.factorize(owners.iloc[named])[0]

    sources = {name: _agreed_lines(frame[name], rows) for name in frame.columns.drop(item)}
    kept = {name: named[at] for name, at in sources.items() if at is not None}
    presence = _item_columns(frame[item], rows, options)
    options.notes.append(
        Note(
            "baskets",
            f"Gathered {count(len(named), 'line')} into {count(rows.max() + 1, 'basket')}, with a column for "
            f"each of {count(len(presence), 'distinct item')}.",
        )
    )
    if dropped := [name for name in sources if name not in kept]:
        options.notes.append(Note("varies", f"Left out what differs within a basket: {listing(dropped)}."))
    columns = {name: lines.frame[name].array.take(at) for name, at in kept.items()}
    columns |= {f"{name} ({item})" if name in sources else name: cells for name, cells in presence.items()}
    return Cells(
        pd.DataFrame(columns),
        types={name: kind for name, kind in lines.types.items() if name in kept} | {basket: "category"},
        target=lines.target if lines.target in kept else None,
        ignored=(basket, *(name for name in lines.ignored if name in kept and name != basket)),
        sheets=lines.sheets,
        missing_mark=lines.missing_mark,
        values={
            name: pd.Series(cells.array.take(kept[name]))
            for name, cells in lines.values.items()
            if name in kept
        },
    )


def _column_name(lines: Cells, argument: str, options: Options) -> str:
    wanted = getattr(options, argument)
    if (name := find_name(wanted, lines.frame.columns)) is None:
        fix = remedy(argument, f"Set {{}} to one of {listing(lines.frame.columns)}.")
        raise FPCError(Note(argument, f"There is no column named {quote(wanted)}.", fix))
    return name


def _texts(cells: pd.Series, missing: tuple[str, ...] = ()) -> pd.Series:
    codes, values = distinct(cells)
    texts = pd.Series(stripped_texts(values).array.take(codes, allow_fill=True))
    return texts.mask(texts.isin(["", *missing]))


def _agreed_lines(cells: pd.Series, rows: np.ndarray) -> np.ndarray | None:
    """Return a line that has each basket's value, or None if the lines of some basket differ.

    Blank cells do not disagree: some shops write an order's details on its first line only.
    """
    codes = pd.factorize(_texts(cells))[0]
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
