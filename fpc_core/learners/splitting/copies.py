"""Equal rows, and whether they are copies or different cases that only look alike."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fpc_core.data.parsing.notation import TableNotation
from fpc_core.data.parsing.values import distinct

LEAST_COPIED = 0.03  # Fewer copied rows than this share cannot move a score much.
_FEWEST_COPIES = 5
_RARE_MATCH = 0.01


def equal_rows(frame: pd.DataFrame) -> np.ndarray:
    """A number for each row, which equal rows share. Columns that are set aside do not count."""
    return pd.factorize(sum(_cell_hashes(frame), np.zeros(len(frame), np.uint64)))[0]


def find_copies(frame: pd.DataFrame, labels: np.ndarray, counts: np.ndarray) -> np.ndarray | None:
    """As `equal_rows`, if they agree on their class and are commoner than the columns' values explain.

    Each row stands for `counts` equal ones.
    """
    most_distinct = counts.sum() - max(_FEWEST_COPIES, LEAST_COPIED * counts.sum())
    hashes, is_counted = np.zeros(len(frame), np.uint64), counts > 0
    for done, cells in enumerate(_cell_hashes(frame), 1):
        hashes += cells
        # In most tables a few columns tell nearly all rows apart.
        if done in (1, 4, 16, 64) and len(pd.unique(hashes[is_counted])) > most_distinct:
            return None
    if len(pd.unique(hashes[is_counted])) > most_distinct:
        return None
    equal = pd.factorize(hashes)[0]
    if not agree_on_class(equal, labels, counts) or _are_natural(frame, hashes, counts):
        return None
    return equal


def components(size: int, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """A number for each of `size` nodes, shared by those that a chain of these pairs links."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = coo_array((np.ones(len(first), bool), (first, second)), (size, size))
    return connected_components(links, directed=False)[1].astype(np.int64)


def agree_on_class(groups: np.ndarray, labels: np.ndarray, counts: np.ndarray) -> bool:
    """Whether two rows of a group differ in it at most a quarter as often as any two do."""
    disagreeing = 1 - _pairs(groups * (labels.max() + 1) + labels, counts) / _pairs(groups, counts)
    return disagreeing <= (1 - _match_chance(labels, counts)) / 4


def _are_natural(frame: pd.DataFrame, hashes: np.ndarray, counts: np.ndarray) -> bool:
    """Rows that are equal by chance come with rows that occur once, and with rows that differ in one cell."""
    roles = TableNotation.of(frame).roles
    texts = (distinct(frame[name])[0] for name in frame if roles.get(name) == "text")
    if any(_match_chance(codes, counts) < _RARE_MATCH for codes in texts):
        return False  # People do not write the same sentence by chance.
    equal, independent = _pairs(hashes, counts), counts.sum() * (counts.sum() - 1) / 2
    for cells in _cell_hashes(frame):
        if 2 * (independent := independent * _match_chance(cells, counts)) <= equal:
            break
    else:
        return True
    sizes = np.bincount(pd.factorize(hashes)[0], counts)
    if np.count_nonzero(sizes == 1) <= 0.1 * np.count_nonzero(sizes):
        return False
    nearly_equal = 0.0
    for cells in _cell_hashes(frame):
        if (nearly_equal := nearly_equal + _pairs(hashes - cells, counts) - equal) >= equal:
            return True
    return False


def _cell_hashes(frame: pd.DataFrame) -> Iterator[np.ndarray]:
    """For each column in use, a random number for each value. Their sum stands for a row."""
    rng, roles = np.random.default_rng(0), TableNotation.of(frame).roles
    for name, column in frame.items():
        if roles.get(name) == "ignored":
            continue
        if column.dtype == pd.SparseDtype(bool):
            codes = column.to_numpy().view(np.uint8)
        else:
            codes = (distinct(column) if column.dtype.kind == "O" else pd.factorize(column))[0] + 1
        yield rng.integers(2**64, size=int(codes.max()) + 1, dtype=np.uint64)[codes]


def _pairs(values: np.ndarray, counts: np.ndarray) -> float:
    sizes = np.bincount(pd.factorize(values)[0], counts)
    return float(sizes @ (sizes - 1)) / 2


def _match_chance(values: np.ndarray, counts: np.ndarray) -> float:
    return 2 * _pairs(values, counts) / (counts.sum() * (counts.sum() - 1))
