"""What can flatter a cross-validation: copies of rows, columns that number them, and cuts set by hand."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from fpc_core.data.guessing.roles import suggest_role
from fpc_core.data.overrides import remedy
from fpc_core.messages.notes import Note, Remedy, find_note
from fpc_core.messages.wording import count, listing

# By a note's code, its few words in the verdict.
_IN_BRIEF = {
    "copies": "copies of a row are both learned and tested",
    "own_cuts": "it uses your own cuts",
    "identifier": "a row number or ID is a feature",
    "shared_groups": "the test table shares groups with the training rows",
    "not_later": "some test rows are no later than the training rows",
}
_LEAST_COPIED = 0.03  # Fewer copied rows than this share cannot move a score much.
_FEWEST_COPIES = 5
_TOGETHER = Remedy(
    "Pass copies_together=True to keep them in one fold.",
    "Pass --copies-together to keep them in one fold.",
    "The Data page can keep them in one fold.",
)


def in_brief(notes: Collection[str]) -> tuple[str, ...]:
    return tuple(words for code, words in _IN_BRIEF.items() if find_note(notes, code))


def own_cuts(cuts: Any) -> tuple[Note, ...]:
    if not cuts:
        return ()
    text = (
        f"This uses your own cuts in {listing(dict(cuts))}, the same in every fold. If they were chosen by "
        "looking at the classes, the scores are too high."
    )
    return (Note("own_cuts", text, is_warning=True),)


def identifiers(frame: pd.DataFrame, chosen: Collection[str]) -> tuple[Note, ...]:
    """Columns that `prepare` would have set aside, unless the user has `chosen` a role for them."""
    found = [
        name
        for name, column in frame.items()
        if name not in chosen and _could_identify(column) and suggest_role(column)[0] == "ignored"
    ]
    if not found:
        return ()
    text = (
        f"Used as features, but seemingly row numbers or IDs: {listing(found)}. "
        "Where rows are sorted by class, such a column gives the class away."
    )
    return (Note("identifier", text, remedy("roles", "Ignore them with {}."), is_warning=True),)


def copies(frame: pd.DataFrame, groups: np.ndarray | None = None) -> tuple[Note, ...]:
    """A warning if equal rows, in different `groups`, are commoner than the columns' values explain."""
    cells = _cell_hashes(frame)
    rows = cells.sum(axis=0)
    if groups is not None:
        kept = ~pd.DataFrame({"row": rows, "group": groups}).duplicated().to_numpy()
        cells, rows = cells[:, kept], rows[kept]
    sizes = np.unique(rows, return_counts=True)[1]
    repeats = len(rows) - len(sizes)
    if repeats < max(_FEWEST_COPIES, _LEAST_COPIED * len(frame)) or _is_natural(cells, rows, sizes):
        return ()
    text = (
        f"{count(repeats, 'row')} of {len(frame):,} repeat another row, more than the columns' values "
        "explain. Copies cross the folds, so a model is tested on rows that it has seen."
    )
    return (Note("copies", text, _TOGETHER, is_warning=True),)


def copied_tests(frame: pd.DataFrame, test: pd.DataFrame) -> tuple[Note, ...]:
    """A warning if more test rows equal a training row than training rows equal each other."""
    rows = _cell_hashes(pd.concat([frame, test], ignore_index=True)).sum(axis=0)
    own, tested = pd.Series(rows[: len(frame)]), pd.Series(rows[len(frame) :])
    seen, usual = tested.isin(own), own.duplicated(keep=False).mean()
    if seen.mean() - usual < max(_LEAST_COPIED, 3 * np.sqrt(usual * (1 - usual) / len(test))):
        return ()
    text = f"The training table also holds {seen.sum():,} of the {count(len(test), 'test row')}."
    return (Note("copies", f"{text} Leave them out of one.", is_warning=True),)


def share_classes(frame: pd.DataFrame, labels: np.ndarray) -> bool:
    """Whether equal rows agree on their class, as copies do. Different cases that only look alike do not."""
    rows = pd.factorize(_cell_hashes(frame).sum(axis=0))[0]
    differing = 1 - _pairs_in(rows * (labels.max() + 1) + labels) / max(_pairs_in(rows), 1)
    by_chance = 1 - _pairs_in(labels) / _equal_pairs(np.array([len(labels)]))
    return differing <= by_chance / 4


def join_copies(frame: pd.DataFrame, groups: np.ndarray | None) -> np.ndarray:
    """Groups in which equal rows are together, and the given groups too."""
    equal = pd.factorize(_cell_hashes(frame).sum(axis=0))[0]
    if groups is None:
        return equal
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    size = len(frame)
    links = coo_array((np.ones(size, bool), (equal, size + pd.factorize(groups)[0])), (2 * size, 2 * size))
    return connected_components(links, directed=False)[1][equal].astype(np.int64)


def value_codes(column: pd.Series) -> np.ndarray:
    """Cells may be lists, which cannot be hashed."""
    return pd.factorize(column.map(repr) if column.dtype == object else column)[0]


def _could_identify(column: pd.Series) -> bool:
    """Whole numbers, since a name or a code in text gives no item that matches a second row."""
    return (
        column.dtype.kind in "iuf" and not isinstance(column.dtype, pd.SparseDtype) and column.nunique() > 2
    )


def _cell_hashes(frame: pd.DataFrame) -> np.ndarray:
    """A random number for each value, as columns by rows. Their sum stands for a row."""
    rng, cells = np.random.default_rng(0), np.empty(frame.shape[::-1], np.uint64)
    for at, (_, column) in enumerate(frame.items()):
        codes = value_codes(column) + 1
        cells[at] = rng.integers(2**64, size=codes.max() + 1, dtype=np.uint64)[codes]
    return cells


def _is_natural(cells: np.ndarray, rows: np.ndarray, sizes: np.ndarray) -> bool:
    """Rows that are equal by chance come with rows that occur once, and with rows that differ in one cell."""
    equal = _equal_pairs(sizes)
    independent = np.random.default_rng(0).permuted(cells, axis=1).sum(axis=0)
    if equal < 2 * _pairs_in(independent):
        return True
    nearly_equal = sum(_pairs_in(rows - column) - equal for column in cells)
    return nearly_equal >= equal and np.mean(sizes == 1) > 0.1


def _pairs_in(rows: np.ndarray) -> int:
    return _equal_pairs(np.unique(rows, return_counts=True)[1])


def _equal_pairs(sizes: np.ndarray) -> int:
    return int(sizes @ (sizes - 1)) // 2
