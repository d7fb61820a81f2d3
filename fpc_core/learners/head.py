"""What the fitted part of every model says about itself: its terms, its reasons and its arithmetic."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Protocol, Self

import numpy as np
import pandas as pd

from fpc_core.items.item import Item
from fpc_core.items.vocabulary import Vocabulary
from fpc_core.learners.training import Rows
from fpc_core.messages.errors import FPCError
from fpc_core.patterns.bitsets import NO_ITEM

Shape = Literal["card", "weights", "rules", "tree", "patterns"]
Unit = Literal["points", "log-odds", "probability"]


@dataclass(frozen=True, eq=False)
class Terms:
    """`amounts` are terms by `classes`, in the head's unit, with the base last. A card has `rows` too."""

    names: list[str]
    amounts: np.ndarray
    classes: np.ndarray
    rows: np.ndarray | None

    def heaviest(self, most: int | None) -> list[int]:
        """The positions of so many terms, the heaviest first, and then of the base."""
        order = np.argsort(-np.abs(self.amounts[:-1]).max(axis=1), kind="stable")
        return [*order[:most].tolist(), len(order)]


class Program(Protocol):
    """Writes arithmetic on one row, as SQL or as formulas. Expressions are text; `+`, `*` and `/` join them.

    An expression may use the results of the latest step only. Tests and offsets come before any step.
    """

    vocabulary: Vocabulary

    def step(self, name: str, expressions: Sequence[str]) -> list[str]:
        """Work these out once. Returns what stands for each."""

    def matches(self, itemset: np.ndarray) -> str: ...

    def passes(self, feature: int, item: Item) -> str: ...

    def offset(self, feature: int, low: float, high: float, centre: float) -> str:
        """A number, clipped, less the centre; 0 where it is missing."""

    def first_passed(self, tests: Sequence[str]) -> str:
        """The position of the first test that passes, or one past the last."""

    def lookup(self, position: str, amounts: np.ndarray) -> str: ...

    def sum_where(self, tests: Sequence[str], amounts: np.ndarray) -> str: ...

    def mean_of_first(self, tests: Sequence[str], amounts: np.ndarray, k: int) -> str:
        """Of the amounts of the first `k` tests that pass; 0 if none does."""

    def dot(self, factors: Sequence[str], weights: np.ndarray) -> str: ...

    def linear(self, itemsets: np.ndarray, offsets: Sequence[str], weights: np.ndarray) -> list[str]:
        """A score for each column of `weights`, whose rows are the itemsets, the offsets and the base."""

    def points(self, itemsets: np.ndarray, points: np.ndarray, scale: float) -> list[str]:
        """As `linear`, in whole numbers that are scaled after they are added."""

    def softmax(self, scores: Sequence[str]) -> list[str]:
        """The odds of each class. One score stands for the second of two."""


class Head:
    """A subclass is a frozen dataclass, and its fields are what the model file stores.

    They are arrays, numbers, text, tuples or other such dataclasses. A new field needs a default, which
    older files get.
    """

    itemsets: Any

    @property
    def shape(self) -> Shape:
        """How it is shown."""
        raise NotImplementedError

    @property
    def unit(self) -> Unit:
        """Of its terms, reasons and attributions."""
        return "probability"

    @property
    def size(self) -> int:
        raise NotImplementedError

    # Scoring

    @property
    def has_probabilities(self) -> bool:
        return True

    def probabilities(self, rows: Rows) -> np.ndarray:
        raise NotImplementedError

    def class_scores(self, rows: Rows) -> np.ndarray:
        """Rows by classes, highest for the predicted class. They need no calibration."""
        return self.probabilities(rows)

    def predictions(self, rows: Rows, classes: np.ndarray) -> np.ndarray | None:
        """Class numbers, where the head has a rule of its own in place of the likeliest class."""
        return None

    def odds(self, program: Program) -> list[str]:
        """`probabilities` in another language, up to a common factor."""
        raise NotImplementedError

    # Describing

    def to_frame(self, vocabulary: Vocabulary, classes: np.ndarray, focus: int | None = None) -> pd.DataFrame:
        raise NotImplementedError

    def terms(self, vocabulary: Vocabulary, classes: np.ndarray, focus: int | None = None) -> Terms:
        raise FPCError("This model has no weights. Use figures.tree for a tree, and to_frame for rules.")

    def used_features(self, vocabulary: Vocabulary) -> np.ndarray:
        """The positions of the features that a score can depend on."""
        return vocabulary.features_of(self.itemsets).astype(np.int64)

    def telling_items(self, vocabulary: Vocabulary, label: int) -> np.ndarray:
        """The ids of the items to point out in a row of this class, the most telling first."""
        return self.itemsets[self.itemsets != NO_ITEM]

    @property
    def explains_by(self) -> str:
        """What reasons go by unless asked: "column", "pattern", or "line" for one rule or path."""
        return "column"

    def reasons(self, rows: Rows, predicted: np.ndarray, top: int | None) -> pd.DataFrame:
        """`row`, `reason` and `contribution`: the head's own terms, rule or path."""
        raise NotImplementedError

    def vague_rows(self, rows: Rows, predicted: np.ndarray) -> np.ndarray:
        """The rows whose one line of reasons may say only what they lack."""
        return np.arange(0)

    def attribute(self, rows: Rows, used: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Attributions as `used` features by classes by rows, and the average row's score by class.

        Together they add up to each row's score. `places` gives each item's position in `used`.
        """
        raise NotImplementedError

    # Storing

    def restricted(self, features: np.ndarray, items: np.ndarray) -> Self:
        """The same head for a vocabulary with only the features and items that these masks keep."""
        return replace(self, itemsets=renumbered(self.itemsets, items))  # type: ignore[type-var]

    def is_sound(self, vocabulary: Vocabulary, n_classes: int) -> bool:
        """Whether each position and shape fits. The compiled loops check none, so a file's are checked."""
        return self.itemsets.ndim == 2 and are_ids(self.itemsets[self.itemsets != NO_ITEM], vocabulary.items)


def renumbered(ids: np.ndarray, kept: np.ndarray) -> np.ndarray:
    return np.append(np.cumsum(kept) - 1, NO_ITEM).astype(ids.dtype)[ids]


def are_ids(ids: np.ndarray, among: Sequence[Any]) -> bool:
    return ids.dtype.kind == "i" and bool(((ids >= 0) & (ids < len(among))).all())
