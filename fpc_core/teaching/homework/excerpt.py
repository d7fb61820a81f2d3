"""A table that is small enough to print and to count by hand."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fpc_core.data.parsing.notation import TableNotation
from fpc_core.data.parsing.values import category_label
from fpc_core.evaluation.learning_set import LearningSet
from fpc_core.messages.errors import FPCError
from fpc_core.patterns.measures import entropy

_MOST_WHOLE, _DRAWN, _COLUMNS, _VALUES, _CLASSES = 20, 14, 4, 3, 3


@dataclass(frozen=True)
class Exercise:
    question: str
    answer: str


@dataclass(frozen=True, eq=False)
class Excerpt:
    """Every cell is text, and each value of a column is an item. Rows are numbered from 1."""

    cells: pd.DataFrame
    labels: pd.Series

    @property
    def items(self) -> pd.DataFrame:
        return pd.get_dummies(self.cells, prefix_sep=" = ")

    def __str__(self) -> str:
        return pd.concat([self.cells, self.labels], axis=1).rename_axis(columns="row").to_string()


def excerpt(whole: LearningSet, target: str, rng: np.random.Generator) -> Excerpt:
    """A small table whole; of a larger one, some rows, and some of the columns that tell most."""
    rows, roles = _some_rows(whole, rng), TableNotation.of(whole.table).roles
    labels = pd.Series(whole.classes[whole.labels[rows]], range(1, len(rows) + 1), name=target).astype(str)
    frame = whole.table.iloc[rows].set_axis(labels.index).select_dtypes(exclude=["datetime", "datetimetz"])
    plain = {
        name: _few_values(own)
        for name, own in frame.items()
        if roles.get(str(name), "category") in ("category", "numeric")
    }
    cells = pd.DataFrame({name: own for name, own in plain.items() if own.nunique() > 1})
    if cells.empty:
        raise FPCError("Homework needs a column of numbers or categories that differs between rows.")
    doubt = pd.Series({name: _doubt_left(own, labels) for name, own in cells.items()})
    asked = rng.permutation(doubt.nsmallest(2 * _COLUMNS).index)[:_COLUMNS]
    return Excerpt(cells.loc[:, cells.columns.isin(asked)], labels)


def _some_rows(whole: LearningSet, rng: np.random.Generator) -> np.ndarray:
    weights = np.ones(len(whole.labels)) if whole.weights is None else whole.weights
    if weights.sum() <= _MOST_WHOLE:
        return np.repeat(np.arange(len(weights)), weights.round().astype(int))
    classes = np.argsort(-whole.class_counts, kind="stable")[:_CLASSES]
    drawn = []
    for label, size in zip(
        classes,
        3 + rng.multinomial(_DRAWN - 3 * len(classes), [1 / len(classes)] * len(classes)),
        strict=True,
    ):
        chances = weights * (whole.labels == label)
        size, is_counted = min(size, int(chances.sum())), whole.weights is not None
        drawn += rng.choice(len(weights), size, is_counted, chances / chances.sum()).tolist()
    return rng.permutation(drawn)


def _few_values(cells: pd.Series) -> pd.Series:
    """A number is cut in two at its median."""
    is_number, cells = cells.dtype.kind in "iuf", cells.astype(object)
    texts = cells.map(category_label, na_action="ignore")
    if texts.nunique() > _VALUES and is_number:
        known = np.sort(cells.dropna().to_numpy(float))
        cut = min(known[(len(known) - 1) // 2], known[known < known[-1]][-1])
        texts = cells.map(lambda own: "high" if own > cut else "low", na_action="ignore")
    elif texts.nunique() > _VALUES + 1:
        texts = texts.where(texts.isin(texts.value_counts().index[:_VALUES]) | texts.isna(), "(other)")
    return texts.fillna("?").map(lambda text: " ".join(text.split()))


def _doubt_left(cells: pd.Series, labels: pd.Series) -> float:
    return sum(len(own) * entropy(own.value_counts().to_numpy()) for _, own in labels.groupby(cells))
