"""Where is it different? One search for a class, a number, a model's errors, or a change between tables."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from fpc_core.data.table import Table
from fpc_core.findings.outcomes import Amount, Change, Errors, Outcome
from fpc_core.findings.procedure import Question
from fpc_core.findings.results import Findings
from fpc_core.findings.stacking import stacked
from fpc_core.findings.values import as_series, holds_dates, is_numeric, losses, numbers_of
from fpc_core.items.inputs import as_frame, warn_if_out_of_step
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note
from fpc_core.messages.wording import count
from fpc_core.runtime.request import Progress
from fpc_core.study.study import Study

_ABOUT_ROWS = ("groups", "order", "counts", "roles", "copies_together", "random_state")


def find_segments(
    X: Any,
    y: Any,
    *,
    focus: Any = None,
    numeric: bool | None = None,
    hold: str | Iterable[str] = (),
    cuts: Mapping[str, Sequence[float]] | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Findings:
    """The groups of rows in which a class is more common, or in which a number is high or low.

    Parameters
    ----------
    X, y
        A raw table, and a class or a number for each row.
    focus : optional
        The class of interest: by default the rarer of two, or each in turn.
    numeric : bool, optional
        Whether `y` is a number. By default it is, unless it holds at most ten whole numbers.
    hold : str or list of str
        Compare a group only with rows that are alike in these columns.
    cuts : dict, optional
        For a numeric column, the only places at which a finding may cut it.
    **options
        `exclude`, `require`, `min_rows`, `max_findings` and `alpha` steer the search.
        `groups`, `order`, `counts` and `roles` are as in `Study`.

    Examples
    --------
    >>> from fpc_core import load_sample
    >>> X, _ = load_sample("iris")
    >>> find_segments(X[["petal_width"]], X["petal_length"])[0].pattern
    'petal_width ≤ 0.5'
    """
    return _answer(segments_question, (X, y, focus, numeric), progress, hold=hold, cuts=cuts, **options)


def find_errors(
    X: Any, y: Any, predictions: Any, *, focus: Any = None, progress: Progress | None = None, **options: Any
) -> Findings:
    """The groups of rows in which a model does badly. Predict rows that it did not learn from.

    Parameters
    ----------
    predictions
        Classes, for the error rate; probabilities, for the log loss; or numbers, for the absolute error.
        Probabilities are a column for each class, or one column for one of two. Names that hold the classes,
        such as `p_churn`, say which. Otherwise the columns are in sorted order, and one is for the last.
    focus : optional
        The class that one column of probabilities is for, if its name does not say and it is not the last.
    **options
        As in `find_segments`.

    Examples
    --------
    >>> from fpc_core import load_sample
    >>> X, y = load_sample("monks-1")
    >>> find_errors(X, y, y.where(X["a4"].astype(int) != 2, y[0]))[0].pattern[:6]
    'a4 = 2'
    """
    return _answer(errors_question, (X, y, predictions, focus), progress, **options)


def find_differences(
    before: Any, after: Any, *, progress: Progress | None = None, **options: Any
) -> Findings:
    """The groups of rows that are a larger or a smaller share of `after` than of `before`.

    A finding's `rows` are those of both tables, `before` first.

    Parameters
    ----------
    before, after : DataFrame or Table
        Their columns are matched by name. Dates are left out, as a later table has later ones.
    **options
        As in `find_segments`.

    Examples
    --------
    >>> from fpc_core import load_sample
    >>> X, _ = load_sample("iris")
    >>> len(find_differences(X[::2], X[1::2]).confirmed)
    0
    """
    return _answer(differences_question, (before, after), progress, **options)


def segments_question(
    X: Any, y: Any, focus: Any = None, numeric: bool | None = None, **split: Any
) -> Question:
    X = _frame(X)
    column = as_series("y", y, len(X))
    if focus is None and numeric is not False and holds_dates(column):
        raise FPCError(
            "y holds dates, which are neither classes nor amounts. Give the time since some day, as in "
            "y - y.min(), or pass numeric=False to take each date for a class."
        )
    if not (focus is None and is_numeric(column) if numeric is None else numeric):
        return Question.about_classes(Study(X, y, **split)._design, focus)
    warn_if_out_of_step(X, y)
    values, unit = numbers_of(column)
    name = "value" if column.name is None else str(column.name)
    outcomes = [Amount(name, values, "higher", 1, 1, unit), Amount(name, values, "lower", 0, -1, unit)]
    return _question(X, outcomes, split)


def errors_question(X: Any, y: Any, predictions: Any, focus: Any = None, **split: Any) -> Question:
    X = _frame(X)
    for given in (y, predictions):
        warn_if_out_of_step(X, given)
    loss = losses(as_series("y", y, len(X)), predictions, focus)
    if loss.name == "errors":
        return _question(X, [Errors(loss.name, loss.values, "wrong", 1)], split)
    return _question(X, [Amount(loss.name, loss.values, "higher", 1, 1, loss.unit)], split, loss.notes)


def differences_question(before: Any, after: Any, **split: Any) -> Question:
    X, is_after, notes = stacked(before, after, split.pop("roles", None))
    outcomes = [
        Change("more common", is_after, "more common", 1),
        Change("less common", is_after, "less common", 0, -1),
    ]
    return _question(X, outcomes, split | {"order": False}, notes)


def _answer(
    ask: Callable[..., Question], given: tuple[Any, ...], progress: Progress | None, **options: Any
) -> Findings:
    split = {name: options.pop(name) for name in _ABOUT_ROWS if name in options}
    return ask(*given, **split).findings(progress, **options)


def _question(
    X: pd.DataFrame, outcomes: Sequence[Outcome], split: dict[str, Any], notes: Sequence[Note] = ()
) -> Question:
    """Groups, days and counts are found as for two classes: the high values and the low."""
    values = outcomes[0].values
    is_known = np.isfinite(values)
    if not is_known.any():
        raise FPCError(f"No row has a value for {outcomes[0].name}.")
    middle = np.median(values[is_known])
    values = np.where(is_known, values, middle)
    is_high = values > middle if (values > middle).any() else values < middle
    design = Study(X, is_high if is_high.any() else np.arange(len(X)) % 2, **split)._design
    if unknown := int(np.count_nonzero(~is_known)):
        rows = design.whole
        weights = is_known * (1.0 if rows.weights is None else rows.weights)
        design = replace(design, whole=replace(rows, weights=weights))
        notes = [*notes, Note("unlabelled", f"Left out {count(unknown, 'row')} with no value to measure.")]
    return Question(design, [[replace(own, values=values) for own in outcomes]], tuple(notes))


def _frame(X: Any) -> pd.DataFrame:
    return as_frame(X.frame if isinstance(X, Table) else X)
