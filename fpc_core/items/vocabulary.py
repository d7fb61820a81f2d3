"""The items learned from a table, ready to apply to any other."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fpc_core.items.item import Item
from fpc_core.items.kinds import learn_features
from fpc_core.items.kinds.feature import Feature, Weights
from fpc_core.items.recipe import Recipe
from fpc_core.messages.errors import FPCError
from fpc_core.runtime.cancel import checkpoint
from fpc_core.runtime.lazy import cached_property


@dataclass(frozen=True)
class Vocabulary:
    """`groups[i]` holds the items of `features[i]`. An item's id is its position in `items`."""

    features: tuple[Feature, ...]
    groups: tuple[tuple[Item, ...], ...]

    @cached_property
    def items(self) -> tuple[Item, ...]:
        return tuple(item for group in self.groups for item in group)

    @cached_property
    def owners(self) -> np.ndarray:
        """For each item, the position of its feature."""
        return np.repeat(np.arange(len(self.groups)), [len(group) for group in self.groups])

    def features_of(self, itemsets: np.ndarray) -> np.ndarray:
        """The positions of the features that these patterns test."""
        return np.unique(self.owners[itemsets[itemsets >= 0]])

    def masks(self, frame: pd.DataFrame) -> Iterator[np.ndarray]:
        """Boolean blocks of items by rows, in the items' order, so that no large table is held whole."""
        for feature, group in zip(self.features, self.groups, strict=True):
            checkpoint()
            if group:
                yield from feature.masks(group, frame[feature.column])

    def cuts(self, name: str) -> list[float]:
        ranges = [item for item in self.items if item.feature == name and item.test == "range"]
        return sorted({edge for item in ranges for edge in (item.low, item.high) if np.isfinite(edge)})


def learn_vocabulary(
    frame: pd.DataFrame, labels: np.ndarray | None, recipe: Recipe, weights: Weights = None
) -> Vocabulary:
    """The items of these training rows. `labels` are class numbers, which only MDL cuts need."""
    features = learn_features(frame, recipe, weights)
    if unknown := set(recipe.cuts or ()) - {feature.name for feature in features if feature.is_numeric}:
        raise FPCError(f"cuts names {min(unknown)!r}, which is not a numeric column of the table.")
    return itemise(features, frame, labels, recipe, weights)


def itemise(
    features: tuple[Feature, ...],
    frame: pd.DataFrame,
    labels: np.ndarray | None,
    recipe: Recipe,
    weights: Weights = None,
) -> Vocabulary:
    if weights is not None and not (kept := weights > 0).all():
        frame, labels, weights = frame[kept], None if labels is None else labels[kept], weights[kept]
    groups = []
    for feature in features:
        checkpoint()
        groups.append(tuple(feature.make_items(feature.read(frame[feature.column]), labels, recipe, weights)))
    return Vocabulary(features, tuple(groups))
