"""A user's outcome or predictions become a number for each row, NaN where there is none."""

import re
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fpc_core.data.parsing.notation import TableNotation
from fpc_core.data.parsing.values import category_key, cell_text
from fpc_core.data.parsing.written import ON_OFF, to_dates, to_numbers
from fpc_core.data.table import match_names
from fpc_core.items.kinds.category import MISSING, Category
from fpc_core.items.kinds.number import Number
from fpc_core.items.recipe import Recipe
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note, Remedy
from fpc_core.messages.wording import listing, quote
from fpc_core.settings.metrics import find_focus

_MOST_CODES = 10  # So few whole numbers are taken for classes.
_LEAST_PROBABILITY = 1e-6
_OTHER_CLASS = Remedy(
    "Pass focus for the other.", "Pass --focus for the other.", "Choose a class of interest for the other."
)
_WORD_GAP = re.compile(r"_|(?<!\d)\.|(?<=[^\W\d])(?:-(?=[^\W\d])|(?=\d))|(?<=[a-z])(?=[A-Z])")
_PROBABILITY_WORDS = re.compile(r"(?:\W|\b(?:p|pr|prob\w*|pred\w*|score|chance|class|label|of|y)\b)*")


class Loss(NamedTuple):
    name: str
    values: np.ndarray
    unit: str = ""
    notes: tuple[Note, ...] = ()


def as_series(argument: str, values: Any, n_rows: int) -> pd.Series:
    if np.ndim(values) == 2 and np.shape(values)[1] == 1:
        values = pd.DataFrame(values).iloc[:, 0]
    if np.ndim(values) != 1:
        raise FPCError(f"{argument} must hold one value for each row; got {quote(values)}.")
    if len(values) != n_rows:
        raise FPCError(
            f"There are {n_rows:,} rows but {len(values):,} values in {argument}; each row needs one."
        )
    return values if isinstance(values, pd.Series) else pd.Series(values).infer_objects()


def is_numeric(column: pd.Series) -> bool:
    """Whether it holds amounts, and not the codes of classes.

    >>> is_numeric(pd.Series([0, 1, 2])), is_numeric(pd.Series([0.5, 1, 2])), is_numeric(pd.Series(range(11)))
    (False, True, True)
    """
    if not _holds_numbers(column):
        return False
    distinct = pd.Series(numbers_of(column)[0]).dropna().unique()
    return len(distinct) > (_MOST_CODES if (distinct == distinct.round()).all() else 2)


def _holds_numbers(column: pd.Series) -> bool:
    """Text does if it has many different cells, nearly all of which are numbers."""
    if column.dtype.kind != "O" or isinstance(column.dtype, pd.CategoricalDtype):
        return Number.claims(column)
    cells = column.dropna().head(1000).drop_duplicates()
    return Number.claims(column) or (
        len(cells) > 2 * _MOST_CODES and np.isnan(to_numbers(cells)).mean() < 0.1
    )


def holds_dates(column: pd.Series) -> bool:
    """Whether it holds more dates than could be classes."""
    cells = column.dropna().drop_duplicates().head(1000)
    return len(cells) > _MOST_CODES and not is_numeric(column) and to_dates(cells).notna().mean() > 0.9


def numbers_of(column: pd.Series) -> tuple[np.ndarray, str]:
    """Read as the cells of any numeric column are, with their unit."""
    name = str(column.name)
    [feature] = Number.learn(name, column, TableNotation.of(column).column(name), Recipe())
    return feature.read(column), next(iter(feature.notation.units), "")


def losses(y: pd.Series, predictions: Any, focus: Any) -> Loss:
    """By what the predictions are: 1 for a wrong class, the log loss, or the absolute error."""
    if np.ndim(predictions) == 2 and np.shape(predictions)[1] > 1:
        return _log_loss(y, pd.DataFrame(predictions), focus)
    predicted = as_series("predictions", predictions, len(y))
    numbers = numbers_of(predicted)[0] if _holds_numbers(predicted) else np.zeros(1)
    is_fractional = bool((np.nan_to_num(numbers) % 1 != 0).any())
    if is_numeric(y) or (is_fractional and _holds_numbers(y) and y.nunique() > 2):
        truth, unit = numbers_of(y)
        return Loss("absolute error", np.abs(numbers_of(predicted)[0] - truth), unit)
    classes = _classes(y)
    truth, codes = classes.read(y), classes.read(predicted)
    if is_fractional and (codes[codes != MISSING] < 0).any():
        is_percent = "%" in numbers_of(predicted)[1]
        return _log_loss(y, pd.DataFrame({predicted.name: numbers / (100 if is_percent else 1)}), focus)
    if not (codes >= 0).any():
        raise FPCError(
            f"No prediction is one of the classes {listing(classes.categories)}: they are "
            f"{listing(predicted.dropna().unique()) or 'missing'}. Give classes, or probabilities."
        )
    return Loss("errors", np.where((truth < 0) | (codes == MISSING), np.nan, codes != truth))


def _classes(y: pd.Series) -> Category:
    return Category.learn("y", y, TableNotation.of(y).column(str(y.name)), Recipe())[0]


def _words(name: object) -> str:
    """Without the p of p_e, since p may be a class too."""
    return re.sub(r"^p[ (\[]", "", category_key(_WORD_GAP.sub(" ", cell_text(name))) or "")


def _class_in(name: object, classes: np.ndarray, is_alone: bool) -> int | None:
    """The class that a column's name holds, as p_churn does. pandas' own numbering names none."""
    text, spellings = _words(name) if isinstance(name, str) else "", dict[str, int]()
    for at, label in enumerate(map(_words, classes)):
        if len(classes) == 2:
            spellings = {f"{negation} {label}": 1 - at for negation in ("not", "no", "non")} | spellings
        spellings[label] = at
    found = [own for own in spellings if re.search(rf"(?<![\w.]){re.escape(own)}(?!\w)", text)]
    if not (longest := max(found, key=len, default="")) or any(own not in longest for own in found):
        return None
    # So short a word may be there by chance, as in model_1 or p_no_show.
    is_doubtful = is_alone and (len(longest) == 1 or longest.isdecimal() or longest in ON_OFF)
    before, _, after = text.rpartition(longest)
    return None if is_doubtful and not _PROBABILITY_WORDS.fullmatch(before + after) else spellings[longest]


def _in_class_order(table: pd.DataFrame, classes: np.ndarray) -> pd.DataFrame:
    """By the columns' names, and by position only where no name says otherwise."""
    named = {re.sub(r"^probability\[(.*)\]$", r"\1", str(name)): name for name in table.columns}
    if len(found := match_names([str(name) for name in classes], list(named))) == len(classes):
        return table[[named[found[str(name)]] for name in classes]]
    places = [_class_in(name, classes, is_alone=False) for name in table.columns]
    if all(places.count(at) == 1 for at in range(len(classes))):
        return table.iloc[:, [places.index(at) for at in range(len(classes))]]
    if any(own not in (None, at) for at, own in enumerate(places)):
        raise FPCError(
            f"It is unclear which of {listing(table.columns)} is for which class. "
            f"Name one column after each of {listing(classes)}."
        )
    return table


def _log_loss(y: pd.Series, table: pd.DataFrame, focus: Any) -> Loss:
    as_series("predictions", table.index, len(y))
    labels, classes = pd.factorize(np.asarray(y), sort=True)
    table = _in_class_order(table, classes) if table.shape[1] > 1 else table
    chances, notes = table.apply(pd.to_numeric, errors="coerce").to_numpy(float), []
    if chances.shape[1] == 1 and len(classes) == 2:
        at = named = _class_in(table.columns[0], classes, is_alone=True)
        if at is None:
            at = 1 if focus is None else find_focus(focus, classes, np.ones(2))
        chances = np.hstack([1 - chances, chances] if at else [chances, 1 - chances])
        text = f"The predictions are taken as probabilities of {quote(classes[at])}"
        said = (f"{text}.", _OTHER_CLASS) if named is None else (f"{text}, as their name says.",)
        notes.append(Note("probabilities", *said))
    if chances.shape[1] != len(classes):
        raise FPCError(
            f"Probabilities need a column for each of the {len(classes)} classes; got {chances.shape[1]}."
        )
    if ((chances < -1e-9) | (chances > 1 + 1e-9)).any():
        raise FPCError("The predictions are neither classes nor probabilities, which lie between 0 and 1.")
    own = np.where(labels < 0, np.nan, chances[np.arange(len(labels)), labels])
    return Loss("log loss", -np.log(own.clip(_LEAST_PROBABILITY, 1)), "", tuple(notes))
