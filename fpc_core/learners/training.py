"""Training rows as items: the one path from settings to patterns, for estimators, folds and pages."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

import numpy as np
import pandas as pd

from fpc_core.items.recipe import Recipe
from fpc_core.items.vocabulary import Vocabulary, learn_vocabulary
from fpc_core.learners.split import SHUFFLED, Part, Split
from fpc_core.learners.strong_terms import usable_singles
from fpc_core.messages.errors import FPCError
from fpc_core.patterns.bitsets import ItemBits, add_weights, stack_itemsets
from fpc_core.patterns.mining import mine, no_patterns
from fpc_core.patterns.pattern_set import Patterns
from fpc_core.patterns.selection import Selection, select_patterns
from fpc_core.patterns.shortlist import shortlist
from fpc_core.runtime.lazy import cached_property
from fpc_core.settings.checks import check_between
from fpc_core.settings.learning import Settings

T = TypeVar("T")

_INNER_FOLDS = 3
_ONE_FOLD_FROM, _TUNING_ROWS = 4500, 9000
_MOST_SORTED, _MOST_REPEATS = 20_000, 4


@dataclass(eq=False)
class Rows:
    """Rows to predict. They carry no labels."""

    vocabulary: Vocabulary
    frame: pd.DataFrame
    _values: dict[int, np.ndarray] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.frame)

    @cached_property
    def table(self) -> ItemBits:
        return ItemBits.pack(self.vocabulary.masks(self.frame), np.zeros(len(self), np.int64))

    def values(self, feature: int) -> np.ndarray:
        if feature not in self._values:
            found = self.vocabulary.features[feature]
            self._values[feature] = found.read(self.frame[found.column])
        return self._values[feature]

    def matrix(self, features: Iterable[int]) -> np.ndarray:
        return np.array([self.values(at) for at in features], np.float64).reshape(-1, len(self))


class Training:
    """Labelled rows as items. What does not depend on min support or δ is worked out once, and kept.

    `numbers` holds the values of the `numeric` features, as features by rows.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        table: ItemBits,
        classes: np.ndarray,
        split: Split = SHUFFLED,
        numbers: tuple[np.ndarray, np.ndarray] | None = None,
    ) -> None:
        self.vocabulary, self.table, self.classes, self.split = vocabulary, table, classes, split
        self.numeric: np.ndarray = np.empty(0, np.int64) if numbers is None else numbers[0]
        self.numbers: np.ndarray = np.empty((0, table.n_rows)) if numbers is None else numbers[1]
        self._kept: dict[Hashable, Any] = {}

    @classmethod
    def encode(
        cls,
        frame: pd.DataFrame,
        classes: np.ndarray,
        labels: np.ndarray,
        recipe: Recipe,
        split: Split = SHUFFLED,
        weights: np.ndarray | None = None,
    ) -> Self:
        vocabulary = learn_vocabulary(frame, labels, recipe, weights)
        table = ItemBits.pack(vocabulary.masks(frame), labels, len(classes), weights)
        numeric = [at for at, group in enumerate(vocabulary.groups) if group and group[0].test == "range"]
        numbers = np.array(numeric, np.int64), Rows(vocabulary, frame).matrix(numeric)
        return cls(vocabulary, table, classes, split, numbers)

    def __len__(self) -> int:
        return self.table.n_rows

    def values(self, feature: int) -> np.ndarray:
        return self.numbers[np.searchsorted(self.numeric, feature)]

    @property
    def weights(self) -> np.ndarray:
        return np.ones(len(self)) if self.table.weights is None else self.table.weights

    @cached_property
    def source(self) -> Patterns:
        return no_patterns(self.table, self.vocabulary.items, self.classes)

    def part(self, rows: np.ndarray, weights: np.ndarray | None) -> "Training":
        """Some of the rows, with the same items, and with these weights in place of their own."""
        table = replace(self.table, weights=None).take(rows, weights=weights)
        numbers = self.numeric, self.numbers.take(rows, axis=1)
        return Training(self.vocabulary, table, self.classes, self.split.take(rows), numbers)

    def sample(self, size: int) -> "Training":
        if len(self) <= size:
            return self
        rows, weights = self.canonical_order
        some = self.split.take(rows).sampled(self.table.labels[rows], weights, size)
        return self.part(rows[some.rows], some.weights)

    @cached_property
    def canonical_order(self) -> Part:
        """The rows in an order that their content decides, with equal rows as repeats or else as one weight.

        Random draws then give the same for whole weights as for repeated rows, and for rows in any order.
        In a large table the draws matter little, so it is left as it is.
        """
        table = self.table
        if len(self) > _MOST_SORTED:
            return Part(np.arange(len(self)), table.weights)
        salts = np.random.default_rng(0).integers(2**36, size=(len(table.bits), 1)).astype(float)
        hashes = np.zeros((64 * table.starts[-1], 1))
        add_weights(hashes, table.bits, salts[self.source.places])
        split = [own for own in (self.split.groups, self.split.order) if own is not None]
        numbers = np.nan_to_num(self.numbers, nan=-np.inf)
        keys = np.vstack([*split, numbers, table.labels, hashes[table.positions, 0]])
        order = np.lexsort(keys)
        firsts = np.flatnonzero(np.append(True, (keys[:, order[1:]] != keys[:, order[:-1]]).any(axis=0)))
        rows, weights = order[firsts], np.add.reduceat(self.weights[order], firsts)
        # Counting bits is far faster than adding weights.
        if not (weights % 1).any() and weights.sum() <= min(_MOST_REPEATS * len(rows), _MOST_SORTED):
            return Part(np.repeat(rows, weights.astype(np.int64)))
        return Part(rows, weights)

    @cached_property
    def inner_folds(self) -> list[tuple["Training", "Training"]]:
        """Training and held-out rows, for choosing C and for turning scores into probabilities."""
        rows, weights = self.canonical_order
        most = max(_TUNING_ROWS, len(rows) // 10)
        pairs = self.split.take(rows).held_out(self.table.labels[rows], weights, _INNER_FOLDS, most)
        if len(rows) >= _ONE_FOLD_FROM:  # With rows to spare, one held-out part says enough.
            pairs = pairs[:1] if self.split.order is None else pairs[-1:]
        return [(self.part(rows[a.rows], a.weights), self.part(rows[b.rows], b.weights)) for a, b in pairs]

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self._kept:
            self._kept[key] = compute()
        return self._kept[key]

    def mine(self, settings: Settings, top_k: int | None = None) -> Patterns:
        """Every frequent item, and the frequent patterns over the shortlisted ones."""
        options: dict[str, Any] = {
            name: getattr(settings, name)
            for name in ("min_support", "per_class", "kind", "max_length", "max_patterns", "miner")
        }
        n_items, size = len(self.table.bits), settings.max_items
        if size is None or n_items <= size or settings.max_length == 1:
            return mine(self.source, top_k=top_k, **options)
        among = self.once(("shortlist", size), lambda: shortlist(self.source, size))
        return mine(self.source, among=among, others_alone=True, top_k=top_k, **options)

    def select(self, settings: Settings, mined: Patterns | None = None) -> Selection:
        mined = self.mine(settings) if mined is None else mined
        return select_patterns(mined, settings.delta, measure=settings.measure)

    @cached_property
    def singles(self) -> np.ndarray:
        """The single items that a classifier sees."""
        return usable_singles(self.vocabulary, self.source)

    def seen_by(self, itemsets: np.ndarray, part: "Training") -> np.ndarray:
        """These itemsets for an inner fold. Where words were thinned, it keeps its own strongest."""
        n_singles = len(self.singles)
        if n_singles == len(self.table.bits) or not np.array_equal(itemsets[:n_singles, :1], self.singles):
            return itemsets
        return stack_itemsets([part.singles, itemsets[n_singles:]])

    def with_items(self, patterns: Patterns) -> np.ndarray:
        """Every single item, then the longer of these patterns."""
        return stack_itemsets([self.singles, patterns.itemsets[patterns.length > 1]])


def class_weights(class_weight: Any, classes: np.ndarray, class_counts: np.ndarray) -> np.ndarray:
    """One weight a class, from None, "balanced" or a dict."""
    if class_weight is None:
        return np.ones(len(classes))
    if isinstance(class_weight, str) and class_weight == "balanced":
        return class_counts.sum() / (np.count_nonzero(class_counts) * np.maximum(class_counts, 1))
    if not isinstance(class_weight, Mapping):
        raise FPCError(f"class_weight must be None, 'balanced' or a dict by class; got {class_weight!r}.")
    names = classes.tolist()
    unknown = [name for name in class_weight if name not in names]
    # A fold may lack a rare class, so an unknown name is only a typo if some class also has no weight.
    if unknown and any(name not in class_weight for name in names):
        raise FPCError(f"class_weight names {unknown[0]!r}, but the classes are {names}.")
    for name, weight in class_weight.items():
        check_between(f"The class_weight of {name!r}", weight, 1e-9, 1e9)
    return np.array([class_weight.get(name, 1.0) for name in names], float)


def unweighted(probabilities: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Class weights multiply a model's odds. This takes them out, so that 30% means 3 rows in 10 again."""
    if (weights == weights[0]).all():
        return probabilities
    odds = probabilities / weights
    return odds / odds.sum(axis=1, keepdims=True)
