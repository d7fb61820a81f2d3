"""A fitted model that adds up one weight for each pattern that a row matches."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import softmax

from fpc_core.items.item import describe
from fpc_core.items.vocabulary import Vocabulary
from fpc_core.learners.attribution.patterns import add_pattern_shares
from fpc_core.learners.head import Head, Program, Shape, Terms, Unit, are_ids, renumbered
from fpc_core.learners.training import Rows, Training
from fpc_core.patterns.bitsets import NO_ITEM, ItemBits, add_weights, stack_itemsets
from fpc_core.patterns.pattern_set import words
from fpc_core.runtime.cancel import checkpoint
from fpc_core.runtime.kernel import for_kernel

BASE = "(base score)"
_CHUNK_CELLS = 2**21


@dataclass(frozen=True, eq=False)
class Slopes:
    """Linear terms in numeric columns: (the value, held within low and high) − centre, times a weight."""

    features: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))
    low: np.ndarray = field(default_factory=lambda: np.empty(0))
    high: np.ndarray = field(default_factory=lambda: np.empty(0))
    centre: np.ndarray = field(default_factory=lambda: np.empty(0))
    weights: np.ndarray = field(default_factory=lambda: np.empty((0, 1)))

    def offsets(self, rows: Rows | Training) -> np.ndarray:
        """As features by rows. A missing value has none."""
        values = np.array([rows.values(at) for at in self.features]).reshape(-1, len(rows))
        offsets = values.clip(self.low[:, None], self.high[:, None]) - self.centre[:, None]
        return np.where(np.isnan(offsets), 0, offsets)


@dataclass(frozen=True, eq=False)
class Tally:
    """The training rows: in all, matching each pattern, and passing each item of the vocabulary."""

    n_rows: int | float
    patterns: np.ndarray
    items: np.ndarray

    @classmethod
    def of(cls, table: ItemBits, itemsets: np.ndarray) -> Self:
        return cls(table.total, table.count(itemsets).sum(axis=1), table.count(table.singles()).sum(axis=1))


@dataclass(frozen=True, eq=False)
class Linear(Head):
    """Scores are log-odds. With two classes there is one column of weights, for the second class.

    With a `scale` it is a points card: every weight, and the intercept, is a whole number times the scale.
    """

    itemsets: np.ndarray
    weights: np.ndarray
    intercept: np.ndarray
    slopes: Slopes = field(default_factory=Slopes)
    tally: Tally | None = None
    scale: float | None = None

    @property
    def shape(self) -> Shape:
        return "weights" if self.scale is None else "card"

    @property
    def unit(self) -> Unit:
        return "log-odds" if self.scale is None else "points"

    @property
    def size(self) -> int:
        return len(self.itemsets) + len(self.slopes.features)

    @property
    def explains_by(self) -> str:
        return "column" if self.scale is None and self.tally else "pattern"

    def tallied(self, table: ItemBits) -> Self:
        """With the counts from which reasons take the average row."""
        return replace(self, tally=Tally.of(table, self.itemsets))

    def in_points(self, scores: np.ndarray) -> np.ndarray:
        """Weights, the intercept or scores, as the whole numbers that they stand for."""
        assert self.scale is not None
        return np.rint(scores / self.scale).astype(np.int64)

    def pattern_scores(self, table: ItemBits) -> np.ndarray:
        totals = np.zeros((64 * table.starts[-1], len(self.intercept)))
        step = max(1, _CHUNK_CELLS // int(table.starts[-1]))
        for at in range(0, len(self.itemsets), step):
            checkpoint()
            weights = for_kernel(self.weights[at : at + step], float)
            add_weights(totals, table.cover(self.itemsets[at : at + step]), weights)
        return totals[table.positions] + self.intercept

    def scores(self, rows: Rows | Training) -> np.ndarray:
        scores = self.pattern_scores(rows.table)
        # Term by term, so that a row's score does not depend on the rows scored with it.
        for offsets, weights in zip(self.slopes.offsets(rows), self.slopes.weights, strict=True):
            scores += offsets[:, None] * weights
        # Equal totals must give equal scores, in whatever order their lines were added.
        return scores if self.scale is None else self.in_points(scores) * self.scale

    def class_scores(self, rows: Rows) -> np.ndarray:
        return by_class(self.scores(rows))

    def probabilities(self, rows: Rows) -> np.ndarray:
        return softmax(self.class_scores(rows), axis=1)

    def odds(self, program: Program) -> list[str]:
        if self.scale is not None:
            return program.softmax(program.points(self.itemsets, self._amounts, self.scale))
        slopes = self.slopes
        offsets = [*map(program.offset, slopes.features, slopes.low, slopes.high, slopes.centre)]
        return program.softmax(program.linear(self.itemsets, offsets, self._amounts))

    @property
    def _amounts(self) -> np.ndarray:
        """The weights of the patterns, the slopes and the base, in the head's unit."""
        slopes = self.slopes.weights.reshape(-1, len(self.intercept))
        weights = np.vstack([self.weights, slopes, self.intercept])
        return weights if self.scale is None else self.in_points(weights)

    def scaled(self, factor: float) -> Self:
        slopes = replace(self.slopes, weights=self.slopes.weights * factor)
        return replace(self, weights=self.weights * factor, intercept=self.intercept * factor, slopes=slopes)

    def shifted(self, shift: np.ndarray) -> Self:
        return replace(self, intercept=self.intercept + shift)

    def reasons(self, rows: Rows, predicted: np.ndarray, top: int | None) -> pd.DataFrame:
        """Each row's terms, signed toward its predicted class; with `top`, the strongest for it."""
        terms = list(self._terms(rows))
        step, parts = max(1, _CHUNK_CELLS // (len(terms) + len(self.itemsets))), []
        longer = np.flatnonzero(~self._merged)
        names = [words(rows.vocabulary.items, self.itemsets[at]) for at in longer]
        covers, weights = rows.table.cover(self.itemsets[longer]), toward(self._amounts[longer])
        texts = np.array(names + [text for _, choices, _ in terms for text in choices], dtype=object)
        firsts = len(names) + np.cumsum([0, *(len(choices) for _, choices, _ in terms)])
        step = 64 * max(1, step // 64)
        for first in range(0, len(rows), step):
            checkpoint()
            part, towards = slice(first, first + step), predicted[first : first + step]
            packed = np.ascontiguousarray(covers[:, first // 64 : (first + step) // 64]).view(np.uint8)
            matched = np.unpackbits(packed, axis=1, bitorder="little")[:, : len(towards)].T
            amounts = np.column_stack(
                [matched * weights.T[towards], *(worth[codes[part], towards] for codes, _, worth in terms)]
            )
            ids = np.column_stack(
                [
                    np.broadcast_to(np.arange(len(names)), matched.shape),
                    *(codes[part] + start for (codes, _, _), start in zip(terms, firsts[:-1], strict=True)),
                ]
            )
            at, term = strongest(amounts, top, amounts != 0)
            found = {"row": first + at, "reason": texts[ids[at, term]], "contribution": amounts[at, term]}
            parts.append(pd.DataFrame(found))
        return pd.concat(parts, ignore_index=True)

    @property
    def _merged(self) -> np.ndarray:
        """The patterns that make one reason with the others on their column. A card's lines stay apart."""
        return (np.count_nonzero(self.itemsets != NO_ITEM, axis=1) == 1) & (self.scale is None)

    def _terms(self, rows: Rows) -> Iterator[tuple[np.ndarray, list[str], np.ndarray]]:
        """For each column and the base: every row's case, the cases in words, and their worth by class."""
        items = rows.vocabulary.items
        by_feature: dict[str, list[int]] = {}
        for at in np.flatnonzero(self._merged).tolist():
            by_feature.setdefault(items[self.itemsets[at, 0]].feature, []).append(at)
        for group in by_feature.values():
            checkpoint()
            ids = self.itemsets[group, 0]
            passed = rows.table.unpack(rows.table.bits[ids])
            codes = np.zeros(len(rows), np.int64)
            for byte in np.packbits(passed, axis=0):
                codes = pd.factorize(256 * codes + byte)[0]
            cases = passed[:, np.unique(codes, return_index=True)[1]].T
            names = [describe(items[item] for item in ids[case]) for case in cases]
            yield codes, names, cases @ toward(self.weights[group])
        slopes = self.slopes
        for at, offsets, weights in zip(slopes.features, slopes.offsets(rows), slopes.weights, strict=True):
            codes, distinct = pd.factorize(offsets)
            name = rows.vocabulary.features[at].name
            names = [f"{name} {'above' if offset > 0 else 'below'} its average" for offset in distinct]
            yield codes, names, toward(distinct[:, None] * weights)
        yield np.zeros(len(rows), np.int64), [BASE], toward(self._amounts[-1:])

    def attribute(self, rows: Rows, used: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A pattern that the row has goes to its items, most to the rarest. One that it lacks goes to
        those that it fails.

        With no tally, the row to compare with is one that matches nothing.
        """
        tally, is_item = self.tally, self.itemsets != NO_ITEM
        rates = np.zeros(len(is_item)) if tally is None else tally.patterns / tally.n_rows
        rarity = is_item * (1.0 if tally is None else tally.n_rows + 1e-6 - tally.items[self.itemsets])
        credit = (1 - rates[:, None]) * rarity / np.maximum(rarity.sum(axis=1, keepdims=True), 1e-12)
        amounts = np.zeros((len(used), len(self.intercept), len(rows)))
        add_pattern_shares(amounts, rows.table, self.itemsets, places, self.weights, credit, -rates)
        slopes = self.slopes
        for at, offsets, weights in zip(slopes.features, slopes.offsets(rows), slopes.weights, strict=True):
            amounts[np.searchsorted(used, at)] += weights[:, None] * offsets
        average = self.intercept + np.where(is_item.any(axis=1), rates, 1) @ self.weights
        both_ways = np.concatenate([-amounts, amounts], axis=1) if len(average) == 1 else amounts
        return both_ways / (self.scale or 1), toward(average[None])[0] / (self.scale or 1)

    def used_features(self, vocabulary: Vocabulary) -> np.ndarray:
        return np.union1d(super().used_features(vocabulary), self.slopes.features).astype(np.int64)

    def telling_items(self, vocabulary: Vocabulary, label: int) -> np.ndarray:
        patterns, slots = np.nonzero(self.itemsets != NO_ITEM)
        worth = np.bincount(self.itemsets[patterns, slots], toward(self.weights)[patterns, label])
        return np.argsort(-worth, kind="stable")[: np.count_nonzero(worth > 0)]

    def terms(self, vocabulary: Vocabulary, classes: np.ndarray, focus: int | None = None) -> Terms:
        """Of two classes, the amounts speak for the `focus`, or else for the second."""
        names = [words(vocabulary.items, itemset) for itemset in self.itemsets]
        names += [f"{vocabulary.features[at].name}, for each unit" for at in self.slopes.features]
        amounts, tally = self._amounts, self.scale and self.tally
        if len(self.intercept) == 1:
            amounts, classes = (0 - amounts, classes[:1]) if focus == 0 else (amounts, classes[1:])
        rows = np.append(tally.patterns, tally.n_rows) if tally else None
        return Terms([*names, BASE], amounts, classes, rows)

    def to_frame(self, vocabulary: Vocabulary, classes: np.ndarray, focus: int | None = None) -> pd.DataFrame:
        terms = self.terms(vocabulary, classes, focus)
        amounts = dict(zip(terms.classes, terms.amounts.T, strict=True))
        columns = {f"weight[{name}]": own * (self.scale or 1.0) for name, own in amounts.items()}
        if self.scale is not None:
            columns |= {
                f"points[{name}]" if len(amounts) > 1 else "points": amounts[name] for name in amounts
            }
        if terms.rows is not None:
            columns["rows"] = terms.rows
        return pd.DataFrame({"pattern": terms.names, **columns})

    def restricted(self, features: np.ndarray, items: np.ndarray) -> Self:
        slopes = replace(self.slopes, features=renumbered(self.slopes.features, features))
        tally = self.tally and replace(self.tally, items=self.tally.items[items])
        return replace(super().restricted(features, items), slopes=slopes, tally=tally)

    def is_sound(self, vocabulary: Vocabulary, n_classes: int) -> bool:
        size, width, tally = len(self.itemsets), 1 if n_classes == 2 else n_classes, self.tally
        return (
            super().is_sound(vocabulary, n_classes)
            and (self.weights.shape, self.intercept.shape) == ((size, width), (width,))
            and are_ids(self.slopes.features, vocabulary.features)
            and (tally is None or (tally.patterns.shape == (size,) and tally.n_rows > 0))
            and (self.scale is None or self.scale > 0)
        )


def by_class(scores: np.ndarray) -> np.ndarray:
    """One column a class; of two classes the first scores 0."""
    return np.column_stack([np.zeros(len(scores)), scores]) if scores.shape[1] == 1 else scores


def weight_shift(class_weights: np.ndarray) -> np.ndarray:
    """What class weights add to the intercept: they multiply the odds, and change nothing else."""
    logs = np.log(class_weights)
    return np.diff(logs) if len(logs) == 2 else logs - logs.min()


def pool(models: list[Linear]) -> Linear:
    """One model whose score is the sum of these, of which at most one has slopes."""
    itemsets, places = np.unique(stack_itemsets([m.itemsets for m in models]), axis=0, return_inverse=True)
    weights = np.zeros((len(itemsets), len(models[0].intercept)))
    np.add.at(weights, places, np.concatenate([model.weights for model in models]))
    slopes = next((model.slopes for model in models if len(model.slopes.features)), Slopes())
    return Linear(itemsets, weights, np.sum([model.intercept for model in models], axis=0), slopes)


def toward(weights: np.ndarray) -> np.ndarray:
    """One column a class, each signed toward its own; of two classes the first gets the negative."""
    return np.hstack([-weights, weights]) if weights.shape[1] == 1 else weights


def strongest(amounts: np.ndarray, top: int | None, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rows and terms, largest first: those that `counts` marks, or the `top` that are above zero.

    The base score is the last term, and is in `top` only if alone.
    """
    if top is None:
        order = np.argsort(-amounts, axis=1, kind="stable")
        at, place = np.nonzero(np.take_along_axis(counts, order, 1) | (order == amounts.shape[1] - 1))
        return at, order[at, place]
    left, every_row = amounts.copy(), np.arange(len(amounts))
    left[:, -1] = np.where((amounts[:, :-1] > 0).any(axis=1), 0, 1)
    chosen = np.full((len(amounts), min(top, amounts.shape[1])), -1)
    for turn in range(chosen.shape[1]):
        best = left.argmax(axis=1)
        chosen[:, turn] = np.where(left[every_row, best] > 0, best, -1)
        left[every_row, best] = 0
    at, place = np.nonzero(chosen >= 0)
    return at, chosen[at, place]
