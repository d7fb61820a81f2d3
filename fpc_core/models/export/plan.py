"""A model as plain arithmetic, which any `Language` can say."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from fpc_core.items.item import Item
from fpc_core.messages.errors import FPCError
from fpc_core.models.base import TableClassifier
from fpc_core.models.export.language import Language
from fpc_core.models.export.readers import reader_for
from fpc_core.patterns.bitsets import NO_ITEM
from fpc_core.patterns.pattern_set import words

_LEAST_EXPONENT = -600  # PostgreSQL takes an underflow for an error.
_MOST_FLAGS = 1200  # More items than this would not fit in one SELECT.
_LONGEST_CELL = 200


def check_fitted(model: Any) -> None:
    name = type(model).__name__
    if not isinstance(model, TableClassifier):
        raise FPCError(f"{name} cannot be exported. Pass a fitted classifier of this library.")
    if not model.__sklearn_is_fitted__():
        raise FPCError(f"This {name} is not fitted yet. Call fit first.")


class Plan:
    """The `Program` in which a head writes its odds. `outputs` are the columns that scoring adds."""

    def __init__(self, model: TableClassifier, language: Language) -> None:
        self.model, self.say, self.vocabulary = model, language, model.vocabulary_
        self.readers = {
            at: reader_for(self.vocabulary.features[at], language) for at in model.used_features()
        }
        self._tests: dict[Item, str] = {}

    def outputs(self) -> dict[str, str]:
        """As `TableClassifier.decide_from`."""
        model, say, weights = self.model, self.say, self.model.class_weights_
        odds = weighted = self._by_class("odds", [*map(say.as_real, model.head_.odds(self))])
        if np.ptp(weights):
            odds = [f"{own} / {say.real(weight)}" for own, weight in zip(odds, weights, strict=True)]
        total = say.let("all odds", say.sum_of(odds))
        probabilities, cases = [f"{own} / {total}" for own in odds], []
        labels = map(say.label, model.classes_.tolist())
        rivals = list(zip(weighted if model.threshold is None else odds, labels, strict=True))
        if model.threshold is not None:
            focus = model.focus_position()
            cases.append((f"{probabilities[focus]} >= {say.real(model.threshold)}", rivals.pop(focus)[1]))
        for at, (own, label) in enumerate(rivals[:-1]):
            cases.append((f"{own} >= {say.greatest([other for other, _ in rivals[at + 1 :]])}", label))
        return {
            "prediction": say.first_of(cases, rivals[-1][1]),
            **{
                f"probability[{label}]": own for label, own in zip(model.classes_, probabilities, strict=True)
            },
            "unseen": self._unseen(),
        }

    def _unseen(self) -> str:
        say, doubts, entries = self.say, dict[str, dict[str, None]](), []
        for reader in self.readers.values():
            doubts.setdefault(reader.feature.column, {}).update(dict.fromkeys(reader.doubts))
        for column, tests in doubts.items():
            cell = say.piece(say.cell_text(say.cell(column)), 1, _LONGEST_CELL)
            entry = say.joined([say.text(f"; {column} = "), cell])
            entries.append(say.first_of([(say.any_of(list(tests)), entry)], say.text("")))
        return say.rest(self.unseen_entries(entries), 3)

    def unseen_entries(self, entries: list[str]) -> str:
        return self.say.let("unseen", self.say.joined([f"\n  {own}" for own in entries]))

    def _by_class(self, name: str, expressions: Sequence[str]) -> list[str]:
        classes = self.model.classes_[-len(expressions) :]
        return [
            self.say.let(f"{name}[{label}]", own) for label, own in zip(classes, expressions, strict=True)
        ]

    def _flag(self, itemset: np.ndarray) -> str:
        return self.say.first_of([(self.matches(itemset), "1")], "0")

    def line(self, itemset: np.ndarray) -> str:
        return self.say.let(words(self.vocabulary.items, itemset), self._flag(itemset))

    # The program

    def step(self, name: str, expressions: Sequence[str]) -> list[str]:
        return [self.say.let(name, own) for own in expressions]

    def passes(self, feature: int, item: Item) -> str:
        if item not in self._tests:
            self._tests[item] = self.readers[feature].passes(item)
        return self._tests[item]

    def matches(self, itemset: np.ndarray) -> str:
        own = self.vocabulary
        return self.say.all_of(
            [self.passes(own.owners[at], own.items[at]) for at in itemset[itemset != NO_ITEM]]
        )

    def offset(self, feature: int, low: float, high: float, centre: float) -> str:
        say, value = self.say, self.readers[feature].value
        cases = [(say.is_missing(value), say.real(centre))]
        cases += [
            (f"{value} {sign} {say.real(edge)}", say.real(edge)) for sign, edge in (("<", low), (">", high))
        ]
        return f"({say.first_of(cases, value)} - {say.real(centre)})"

    def first_passed(self, tests: Sequence[str]) -> str:
        return self.say.first_of([(test, str(at)) for at, test in enumerate(tests)], str(len(tests)))

    def lookup(self, position: str, amounts: np.ndarray) -> str:
        values, counts = np.unique(amounts, return_counts=True)
        usual, real = values[counts.argmax()], self.say.real
        cases = [(f"{position} = {at}", real(amounts[at])) for at in np.flatnonzero(amounts != usual)]
        return self.say.first_of(cases, real(usual))

    def sum_where(self, tests: Sequence[str], amounts: np.ndarray) -> str:
        say, pairs = self.say, zip(tests, amounts.tolist(), strict=True)
        constant = say.number if (amounts == amounts.round()).all() else say.real
        return say.sum_of([say.first_of([(test, constant(amount))], "0") for test, amount in pairs if amount])

    def mean_of_first(self, tests: Sequence[str], amounts: np.ndarray, k: int) -> str:
        say, places, last = self.say, list[str](), "-1"
        for _ in range(min(k, len(tests))):
            later = [say.all_of([f"{last} < {at}", test]) for at, test in enumerate(tests)]
            places.append(last := say.let("next rule", self.first_passed(later)))
        total = say.sum_of([self.lookup(own, np.append(amounts, 0)) for own in places])
        n_passed = self.sum_where([f"{own} < {len(tests)}" for own in places], np.ones(len(places)))
        return f"({total}) / {say.greatest([n_passed, '1'])}"

    def dot(self, factors: Sequence[str], weights: np.ndarray) -> str:
        return self.say.sum_of(
            [f"{self.say.real(weights[at])} * {factors[at]}" for at in np.flatnonzero(weights).tolist()]
        )

    def linear(self, itemsets: np.ndarray, offsets: Sequence[str], weights: np.ndarray) -> list[str]:
        """Engines plan many patterns far faster as products of 0 and 1."""
        ids = np.unique(itemsets[itemsets != NO_ITEM])
        flags = dict(
            zip(ids, map(self.line if len(ids) <= _MOST_FLAGS else self._flag, ids[:, None]), strict=True)
        )
        products = [" * ".join(flags[at] for at in own if at != NO_ITEM) or "1" for own in itemsets]
        scores = [self.dot([*products, *offsets, "1"], own) for own in weights.T]
        return self._by_class("score", [*map(self.say.as_real, scores)])

    def points(self, itemsets: np.ndarray, points: np.ndarray, scale: float) -> list[str]:
        say, tests = self.say, [*map(self.matches, itemsets)]
        totals = [f"{own[-1]} + {self.sum_where(tests, own[:-1])}" for own in points.T]
        return [f"{say.as_real(own)} * {say.real(scale)}" for own in self._by_class("points", totals)]

    def softmax(self, scores: Sequence[str]) -> list[str]:
        greatest, scores = self.say.greatest, ["0", *scores][-len(self.model.classes_) :]
        highest = self.say.let("highest score", greatest(scores))
        return [f"EXP({greatest([f'{own} - {highest}', str(_LEAST_EXPONENT)])})" for own in scores]
