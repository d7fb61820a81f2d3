"""Transactions, one a line, where only the presence of an item counts."""

import re
from collections import Counter, defaultdict
from itertools import chain, pairwise

import numpy as np
import pandas as pd

from fpc_core.data.cell_array import CellArray, as_texts
from fpc_core.data.cells import Cells, presence_column
from fpc_core.data.limits import check_shape
from fpc_core.data.options import Options
from fpc_core.data.overrides import guessed
from fpc_core.data.parsing.categories import to_categories
from fpc_core.data.parsing.values import distinct
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note
from fpc_core.messages.wording import count, row_list

_LINE_NUMBER = re.compile(r"[^\W\d]*[-_#]?([0-9]{1,15})[.:)]?")
_SURELY_RISING = 8
_GLANCE_ROWS = 100


def looks_like_baskets(sample: list[list[str]], separator: str | None) -> bool:
    """Tell baskets from a table by its first rows."""
    baskets = [list(filter(None, row)) for row in sample]
    if len(baskets) < 3:
        return False
    if len(set(map(len, baskets[1:]))) > 1 and (labelled := first_numbered(sample)) is not None:
        # Under a header, only many longer lines tell baskets from a table with gaps or stray commas.
        if labelled and 4 * sum(len(basket) > len(baskets[0]) for basket in baskets) < len(baskets):
            return False
        sample, baskets = (
            [row[1:] for row in sample[labelled:]],
            [basket[1:] for basket in baskets[labelled:]],
        )
    totals = Counter(chain.from_iterable(baskets))
    widths = Counter(map(len, baskets))
    ragged = max(widths.values()) < 0.9 * len(baskets)
    if separator == " " and all(item.isdecimal() and len(item) < 10 for item in totals):
        # The FIMI convention: item numbers in rising order.
        rising = all(int(a) < int(b) for basket in baskets for a, b in pairwise(basket))
        if rising and (ragged or (min(widths) > 3 and 3 * len(totals) <= totals.total())):
            return True
    # Names do not recur, and there is one for each column, except that R leaves out the first.
    names = [basket for basket in baskets[:3] if all(totals[item] == 1 for item in basket)]
    even_body = len(set(map(len, baskets[1:]))) == 1
    has_header = any(len(basket) >= max(widths) - even_body for basket in names)
    table_like = sum(
        len(set(basket)) < len(basket) or row[: len(basket)] != basket
        for row, basket in zip(sample, baskets, strict=True)
    )
    if has_header or table_like > 0.2 * len(baskets):
        return False
    uneven = len(sample) - max(Counter(map(len, sample)).values()) >= max(2, 0.05 * len(sample))
    if uneven and all(totals[item] > 1 and item[0].isalpha() for item in baskets[0]):
        return True
    # A table's values keep to their columns; an item turns up anywhere in the line.
    places = defaultdict(set)
    for basket in baskets:
        for place, item in enumerate(basket):
            places[item].add(place)
    return ragged and sum(totals[item] for item in totals if len(places[item]) > 1) > 0.2 * totals.total()


def first_numbered(lines: list[list[str]]) -> int | None:
    """If the lines start with a running number, such as 17 or T0017: 0, or 1 where a header comes first."""
    found = [_LINE_NUMBER.fullmatch(line[0].strip()) for line in lines]
    start = int(found[:1] == [None])
    numbers = [int(number[1]) for number in found[start:] if number]
    if len(numbers) < max(3, len(lines) - start) or any(a >= b for a, b in pairwise(numbers)):
        return None
    # In a few lines, the first of some item numbers may rise by chance.
    is_sure = len(numbers) >= _SURELY_RISING or not any(
        item.isdecimal() for line in lines for item in line[1:]
    )
    return start if is_sure else None


def read_baskets(rows: CellArray, options: Options) -> Cells:
    """Return one sparse true-or-false column for each item."""
    options.skip_rows = options.skip_rows or 0
    glance = (
        rows.row(at) for at in range(options.skip_rows, min(len(rows), options.skip_rows + _GLANCE_ROWS))
    )
    numbered = first_numbered([line for line in glance if any(line)])
    options.header = bool(numbered if options.header is None else options.header)
    first = options.skip_rows + options.header
    owners = np.repeat(np.arange(len(rows.widths)), rows.widths)
    is_item = owners >= first
    if numbered is not None:
        is_item &= np.diff(owners, prepend=-1) == 0
        options.notes.append(Note("line_numbers", "The running number at the start of each line is no item."))
    codes, values = distinct(as_texts(rows.cells)[is_item])
    items = to_categories("the items", codes, values, options.missing or (), options)
    used, owners = np.unique(owners[is_item][items.codes >= 0], return_inverse=True)
    if not len(used):
        raise FPCError("The file has no items. Put one basket on each line.")
    check_shape(len(used), len(items.categories), sparse=True)

    rows_of = pd.Series(owners).groupby(items.codes[items.codes >= 0]).indices
    columns = {
        items.categories[item]: presence_column(owners[at], len(used), bool) for item, at in rows_of.items()
    }
    if all(name.isdecimal() for name in columns):
        columns = {name: columns[name] for name in sorted(columns, key=lambda name: (len(name), name))}
    sizes = np.bincount(owners)
    each = f"{sizes.min()} to {sizes.max()}" if sizes.min() < sizes.max() else sizes.max()
    found = (
        f"Read as {count(len(used), 'basket')} of {each} items, with a column for each of "
        f"{count(len(columns), 'distinct item')}."
    )
    options.notes.append(guessed("format", found))
    if len(empty := np.setdiff1d(np.arange(first, used[-1]), used)):
        options.notes.append(Note("empty_rows", f"Skipped empty {row_list(empty)}."))
    return Cells(pd.DataFrame(columns))
