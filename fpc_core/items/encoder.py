"""The items of a table as a scikit-learn transformer, and what all the estimators share."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from fpc_core.data.cell_array import frame_of
from fpc_core.items.inputs import as_frame, encode_labels, match_columns, warn_if_out_of_step, with_roles
from fpc_core.items.item import Item
from fpc_core.items.recipe import Recipe
from fpc_core.items.vocabulary import Vocabulary, learn_vocabulary
from fpc_core.messages.errors import FPCError


class TableEstimator(BaseEstimator):
    """An estimator that takes a raw table, and finds its columns again by name."""

    roles: Mapping[str, str] | None = None
    vocabulary_: Vocabulary

    def store_arguments(self, arguments: dict[str, Any]) -> None:
        """Keep a constructor's arguments under their own names, as scikit-learn requires."""
        self.__dict__.update({name: value for name, value in arguments.items() if name != "self"})

    @contextmanager
    def refitting(self) -> Iterator[Self]:
        """A copy to fit. The estimator takes on what it learned only if all goes well."""
        fresh = copy.copy(self)
        yield fresh
        self.__dict__ = fresh.__dict__

    def training_frame(self, X: Any, y: Any) -> pd.DataFrame:
        frame = with_roles(as_frame(X), self.roles)
        warn_if_out_of_step(X, y)
        self.set_columns(list(frame.columns), hasattr(X, "columns"))
        return frame

    def set_columns(self, names: list[str], named: bool) -> None:
        self.columns_ = names
        self.n_features_in_ = len(names)
        if named:
            self.feature_names_in_ = np.array(names, dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_

    def known_columns(self, X: Any) -> pd.DataFrame:
        check_is_fitted(self)
        named = hasattr(self, "feature_names_in_")
        return match_columns(X, self.columns_, named, type(self).__name__, self.needed_columns())

    def needed_columns(self) -> list[str]:
        """The columns without which rows cannot be scored."""
        vocabulary = self.vocabulary_
        return list(dict.fromkeys(vocabulary.features[at].column for at in np.unique(vocabulary.owners)))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.input_tags.string = True
        return tags


class TableTransformer(TransformerMixin, TableEstimator):
    """Whatever goes in, boolean columns come out."""

    def named_items(self, input_features: Any) -> Sequence[Item]:
        """The items, under the names that an earlier step of a pipeline gives the columns."""
        check_is_fitted(self)
        if input_features is None:
            return self.vocabulary_.items
        names = [str(name) for name in input_features]
        if len(names) != len(self.columns_):
            raise FPCError(
                f"input_features should have length equal to number of features ({len(self.columns_)}), "
                f"got {len(names)}."
            )
        if hasattr(self, "feature_names_in_") and names != self.columns_:
            raise FPCError("input_features is not equal to feature_names_in_.")
        renamed, items = dict(zip(self.columns_, names, strict=True)), []
        for feature, group in zip(self.vocabulary_.features, self.vocabulary_.groups, strict=True):
            name = renamed[feature.column] + feature.name.removeprefix(feature.column)
            items += [
                replace(item, feature=name, wording=item.wording.replace(feature.name, name, 1))
                for item in group
            ]
        return items

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = []
        return tags


class ItemEncoder(TableTransformer):
    """Turn a raw table into boolean items with readable names.

    A category gives an item for each value, a number one for each interval, and a date those of its
    year, month, weekday and hour. Missing values are an item. A numeric column of at most five whole
    numbers gives an item for each; a sparse 0/1 column gives one item, for presence. Cuts are placed
    on a fixed sample of at most 100,000 rows.

    Parameters
    ----------
    binning : {"mdl", "mdl+frequency", "frequency", "width"}
        How numbers are cut. The MDL cuts need `y`, and leave a column that says nothing of it uncut.
    n_bins : int
        The number of equal-frequency or equal-width bins.
    cuts : dict, optional
        Cuts for the named numeric columns, in place of `binning`.
    one_sided : bool
        Give `x ≤ c` and `x > c` for each cut, in place of intervals.
    negations : bool
        Also give `x ≠ v` for the eight commonest values of a category that has more than two.
    max_categories : int
        Past this many values in a column, the rarer ones share one item.
    roles : dict, optional
        A role for some columns, as in `prepare`. Otherwise a column's dtype tells its kind.

    Examples
    --------
    >>> table = pd.DataFrame({"age": [21.0, 58.5, None], "job": ["cook", "pilot", "cook"]})
    >>> list(ItemEncoder(cuts={"age": [40]}, binning="width").fit_transform(table))
    ['age ≤ 40', 'age > 40', 'age is missing', 'job = cook', 'job = pilot']
    """

    def __init__(
        self,
        *,
        binning: str = "mdl",
        n_bins: int = 4,
        cuts: Mapping[str, Sequence[float]] | None = None,
        one_sided: bool = False,
        negations: bool = False,
        max_categories: int = 50,
        roles: Mapping[str, str] | None = None,
    ) -> None:
        self.store_arguments(locals())

    def recipe(self) -> Recipe:
        return Recipe(**{own.name: getattr(self, own.name) for own in fields(Recipe)})

    def fit(self, X: Any, y: Any = None) -> Self:
        with self.refitting() as fresh:
            recipe, frame = self.recipe(), fresh.training_frame(X, y)
            labels = encode_labels(y, len(frame))[1] if y is not None and "mdl" in recipe.binning else None
            fresh.vocabulary_ = learn_vocabulary(frame, labels, recipe)
        return self

    def transform(self, X: Any) -> pd.DataFrame:
        frame = self.known_columns(X)
        if all(isinstance(dtype, pd.SparseDtype) for dtype in frame.dtypes):
            columns = [
                pd.arrays.SparseArray(mask) for block in self.vocabulary_.masks(frame) for mask in block
            ]
            return frame_of(columns, pd.Index(self.get_feature_names_out()), len(frame)).set_axis(frame.index)
        masks = np.concatenate([np.empty((0, len(frame)), bool), *self.vocabulary_.masks(frame)])
        return pd.DataFrame(masks.T, index=frame.index, columns=self.get_feature_names_out(), copy=False)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array([str(item) for item in self.named_items(input_features)], dtype=object)
