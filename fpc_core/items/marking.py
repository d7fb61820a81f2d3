"""Showing where in a cell an item matches."""

from collections.abc import Iterable, Sequence

import pandas as pd

from fpc_core.items.item import Item
from fpc_core.items.kinds.feature import Feature


def with_marks(
    written: pd.DataFrame, typed: pd.DataFrame, features: Iterable[Feature], items: Sequence[Item]
) -> pd.DataFrame:
    """`written`, with what the items match in «» in its texts, lists and sequences.

    Only its first rows are marked: those of `typed`, which has them as the features read them.
    """
    marked = {}
    for feature in features:
        if own := [item for item in items if item.feature == feature.name and item.test == "has"]:
            texts = feature.word_values(typed[feature.column], own)
            rest = written[feature.column].iloc[len(typed) :].tolist()
            marked[feature.column] = [text.removeprefix(f"{feature.name}: ") for text in texts] + rest
    return written.assign(**marked)
