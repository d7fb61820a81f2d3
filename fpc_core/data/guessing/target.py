"""Choosing the target column, and turning it into class labels."""

import re
from collections.abc import Iterable
from itertools import chain, pairwise

import numpy as np
import pandas as pd

from fpc_core.data import limits
from fpc_core.data.guessing.counts import COUNT_NAME, find_counts
from fpc_core.data.guessing.roles import natural_role, suggest_role
from fpc_core.data.overrides import remedy
from fpc_core.data.parsing.values import category_label, distinct
from fpc_core.data.parsing.written import to_numbers
from fpc_core.data.table import name_key
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note
from fpc_core.messages.wording import count, listing, quote

_USUAL_NAMES = (
    *("class", "target", "label", "outcome", "y", "survived", "churn", "churned", "exited", "attrition"),
    *("diagnosis", "species", "default", "fraud", "approved", "result", "response"),
)
_FEW_CLASSES = 10
_MOST_GUESSED_CLASSES = 30


def guess_target(frame: pd.DataFrame, ignored: Iterable[str] = ()) -> tuple[str, str]:
    """Return the likeliest class column, and why."""
    aside = set(ignored)
    names = [name for name in frame.columns if name not in aside] or list(frame.columns)
    items = {name for name, dtype in frame.dtypes.items() if dtype == pd.SparseDtype(bool)} - aside
    if len(items) == len(names):
        return min(names, key=lambda name: abs(frame[name].mean() - 0.5)), "it splits the baskets most evenly"
    names = [name for name in names if name not in items]

    def has_classes(name: str, most: int = _MOST_GUESSED_CLASSES) -> bool:
        few = 2 <= len(distinct(frame[name])[1]) <= min(most, max(2, len(frame) // 2))
        return few and natural_role(frame[name]) != "date"

    by_key = {re.sub(r"^is|\?$", "", name_key(name)): name for name in names}
    named = [by_key[usual] for usual in _USUAL_NAMES if usual in by_key]
    # Anywhere but at the end, "Class" may as well be that of a ticket or a school.
    named.sort(key=lambda name: name_key(name) == "class" and name != names[-1])
    # Passing over a "Churn" that holds one class would predict something else. `class_labels` refuses it.
    constant = (name for name in named if len(distinct(frame[name])[1]) < 2)
    for name in chain((name for name in named if has_classes(name, limits.MAX_CLASSES)), constant):
        return name, "of its name"
    ends = [(names[-1], "it is the last column"), (names[0], "it is the first column")]
    if len(names) > 2 and COUNT_NAME.fullmatch(names[-1]):
        counts = find_counts(frame[[*names[:-2], names[-1]]], distinct(frame[names[-2]])[0] + 1)
        if counts == names[-1]:
            ends[0] = names[-2], "it stands before the counts"
            ends.sort(key=lambda end: len(distinct(frame[end[0]])[1]))
    for name, why in ends:
        if has_classes(name):
            return name, why
    if few := next(filter(has_classes, reversed(names)), None):
        return few, "it is the last column with few values"
    usable = (name for name in reversed(names) if suggest_role(frame[name])[0] != "ignored")
    return next(usable, names[-1]), "no column has few values"


def suggest_target_cuts(series: pd.Series) -> list[float]:
    """Suggest a round number that splits a numeric target near its middle; none if it cannot be split.

    >>> suggest_target_cuts(pd.Series([3.2, 8.9, 10.4, 11.3, 17.5]))
    [10.0]
    """
    numbers = to_numbers(series)
    numbers = np.sort(numbers[np.isfinite(numbers)])
    values = np.unique(numbers)[1:]
    if not len(values):
        return []

    def imbalance(cuts: np.ndarray | float) -> np.ndarray:
        return np.abs(np.searchsorted(numbers, cuts) / len(numbers) - 0.5)

    best = float(values[imbalance(values).argmin()])
    rounded = (float(f"{best:.{digits}g}") for digits in range(1, 16))
    tolerated = min(imbalance(best) + 0.05, 0.5)
    return [next((cut for cut in rounded if imbalance(cut) < tolerated), best)]


def class_labels(column: pd.Series, cuts: list[float] | None, warnings: list[str]) -> pd.Series:
    """Return each row's class as text, missing where it has none."""
    name = quote(column.name)
    if cuts:
        codes, labels = split_by_cuts(column, cuts)
    elif column.dtype == pd.SparseDtype(bool):
        codes, labels = column.to_numpy(int), ["absent", "present"]
    else:
        codes, values = distinct(column)
        _check_class_count(column, int((codes >= 0).sum()), len(values), warnings)
        labels = [category_label(value) for value in values]
    y = pd.Series(pd.array([label or None for label in labels], dtype="str").take(codes, allow_fill=True))
    sizes = y.value_counts()
    if sizes.empty:
        fix = remedy("target", "Choose another column with {}.")
        raise FPCError(Note("no_labels", f"The target {name} is empty in every row.", fix))
    if len(sizes) == 1:
        first = "Move the cut" if cuts else "Add rows of another class"
        fix = remedy("target", f"{first}, or choose another column with {{}}.")
        raise FPCError(
            Note("one_class", f"The target {name} has only one class, {quote(sizes.index[0])}.", fix)
        )
    if len(sizes) > limits.MAX_CLASSES:
        raise FPCError(f"The cuts make {len(sizes)} classes, over the limit of {limits.MAX_CLASSES}.")
    if len(single := sizes.index[sizes == 1]):
        problem = f"Only one row has the class {listing(single)}: too few to learn from, or a typo."
        warnings.append(Note("lone_class", problem, is_warning=True))
    return y.rename(column.name)


def _check_class_count(column: pd.Series, rows: int, classes: int, warnings: list[str]) -> None:
    name = quote(column.name)
    cuts = suggest_target_cuts(column) if natural_role(column) == "numeric" else []
    split = f"Split it into classes with {{}}, for example at {category_label(cuts[0])}" if cuts else ""

    def refusal(problem: str) -> FPCError:
        fix = (
            f"{split}, or choose another column." if split else "Choose a column with a few repeated values."
        )
        return FPCError(Note("many_classes", f"The target {name} {problem}.", remedy("target_cuts", fix)))

    if classes == rows > 2:
        raise refusal(f"has a different value in each of its {rows:,} rows")
    if classes > limits.MAX_CLASSES:
        raise refusal(f"has {classes:,} values, over the limit of {limits.MAX_CLASSES} classes")
    if split and classes > _FEW_CLASSES:
        if rows < 5 * classes or (column.dropna() % 1 != 0).any():
            raise refusal(f"is a number with {count(classes, 'value')}")
        problem = f"The target {name} is a number, and each of its {classes} values is a class."
        warnings.append(Note("many_classes", problem, remedy("target_cuts", f"{split}."), is_warning=True))


def checked_target_cuts(cuts: Iterable[float] | float) -> list[float]:
    try:
        points = np.unique(
            np.array(list(cuts) if np.iterable(cuts) and not isinstance(cuts, str) else cuts, float)
        )
        if np.isfinite(points).all():
            return points.tolist()
    except (TypeError, ValueError):
        pass
    raise FPCError(f"target_cuts must be numbers, such as [10], not {cuts!r}.")


def split_by_cuts(column: pd.Series, cuts: list[float]) -> tuple[np.ndarray, list[str]]:
    numbers = to_numbers(column)
    if np.isnan(numbers).all():
        fix = remedy("target_cuts", "Leave {} unset.")
        raise FPCError(Note("target_cuts", f"The target {quote(column.name)} has no numbers to cut.", fix))
    name, shown = column.name, [category_label(cut) for cut in cuts]
    between = [f"{low} ≤ {name} < {high}" for low, high in pairwise(shown)]
    codes = np.where(np.isnan(numbers), -1, np.searchsorted(cuts, numbers, side="right"))
    return codes, [f"{name} < {shown[0]}", *between, f"{name} ≥ {shown[-1]}"]
