"""A model as steps of plain arithmetic, which any `Language` can say."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from fpc_core.items.condition import Condition
from fpc_core.items.item import Item
from fpc_core.items.kinds.feature import Feature
from fpc_core.learners.c45.tree import NO_BRANCH, Node, Tree
from fpc_core.learners.linear import Linear
from fpc_core.learners.rules.rule_list import RuleList
from fpc_core.learners.wrapped import Wrapped
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import worded
from fpc_core.models.base import TableClassifier
from fpc_core.models.export.language import Language
from fpc_core.models.export.targets import FORMATS
from fpc_core.models.scorecard import ScorecardClassifier
from fpc_core.patterns.bitsets import NO_ITEM
from fpc_core.patterns.pattern_set import words
from fpc_core.settings.checks import check_choice

_LEAST_EXPONENT = -600  # PostgreSQL takes an underflow for an error.
_MOST_COLUMNS = 1500  # PostgreSQL allows 1,664 in one SELECT, and SQLite 2,000.
_MOST_WORKBOOK_CLASSES = 60  # Excel nests 64 functions.


def check_exportable(model: Any, to: str) -> None:
    check_choice("to", to, FORMATS)
    name = type(model).__name__
    if not isinstance(model, TableClassifier):
        raise FPCError(f"{name} cannot be exported. Pass a fitted classifier of this library.")
    if not hasattr(model, "head_"):
        raise FPCError(f"This {name} is not fitted yet. Call fit first.")
    if isinstance(head := model.head_, Wrapped):
        raise FPCError(f"{type(head.estimator).__name__} cannot be exported. Use classifier='svm' or 'c45'.")
    readings = readings_of(model)
    widths = {"columns": len(readings), "leaves": head.size if isinstance(head, Tree) else 0}
    for what, width in widths.items():
        if width > _MOST_COLUMNS:
            raise FPCError(
                f"A model with {width:,} {what} cannot be exported; the most is {_MOST_COLUMNS:,}. "
                "Fit a smaller one."
            )
    # These come last, since they send the user to SQL.
    if to == "xlsx" and not isinstance(model, ScorecardClassifier):
        raise FPCError(f"Only a scorecard becomes a workbook, and this is a {name}. Export it as SQL.")
    if to == "xlsx" and len(model.classes_) > _MOST_WORKBOOK_CLASSES:
        raise FPCError(f"A workbook can choose among {_MOST_WORKBOOK_CLASSES} classes at most. Use SQL.")


def why_not(model: Any, to: str) -> str | None:
    """The reason that an export would be refused."""
    try:
        check_exportable(model, to)
    except FPCError as error:
        return worded(error, "page")
    return None


def readings_of(model: TableClassifier) -> dict[Feature, Condition]:
    """How each feature that the model uses is read. A kind that cannot be exported refuses here."""
    vocabulary, head = model.vocabulary_, model.head_
    used = getattr(head, "itemsets", None)
    tested = {} if used is None else {vocabulary.owners[at]: vocabulary.items[at] for at in used[used >= 0]}
    features = {int(at): vocabulary.features[at] for at in model.used_features()}
    return {own: own.condition(tested.get(at) or own.item("missing")) for at, own in features.items()}


class Plan:
    """Each of the `steps` maps names to expressions, and reads only the step before it.

    The first step reads the table, and `outputs` read the last. `titles` say what the names stand for.
    """

    def __init__(self, model: TableClassifier, language: Language, with_lines: bool = False) -> None:
        self.model, self.language, self.vocabulary = model, language, model.vocabulary_
        self.steps: list[dict[str, str]] = []
        self.titles: dict[str, str] = {}
        self._tests: dict[Item, str] = {}
        readings = readings_of(model)
        values = self._step("value", [*map(language.value, readings.values())], [f.name for f in readings])
        self._values = dict(zip(readings, values, strict=True))
        head: Any = model.head_
        if isinstance(head, Linear):
            odds = self._from_scores(self._card_scores(head) if with_lines else self._linear_scores(head))
        else:
            odds = self._rule_odds(head) if isinstance(head, RuleList) else self._tree_odds(head)
        self.outputs = self._outputs(self._class_step("odds", [*map(language.as_real, odds)]))

    def _step(self, name: str, expressions: Sequence[str], titles: Sequence[str] = ()) -> list[str]:
        names = [f"{name}_{number}" for number in range(1, len(expressions) + 1)]
        if name == "value":  # A reader of the query should see which column a test is on.
            names = [
                f"{at}_{re.sub('[^a-z0-9]+', '_', own.lower())[:30]}" for at, own in enumerate(titles, 1)
            ]
        if names:
            self.steps.append(dict(zip(names, expressions, strict=True)))
        self.titles |= dict(zip(names, titles, strict=False))
        return [self.language.reference(name) for name in names]

    def _class_step(self, name: str, expressions: Sequence[str]) -> list[str]:
        classes = scored_classes(self.model) if name != "odds" else self.model.classes_
        return self._step(name, expressions, [f"{name}[{label}]" for label in classes])

    def _passes(self, feature: Feature, item: Item) -> str:
        if item not in self._tests:
            self._tests[item] = self.language.passes(self._values[feature], feature.condition(item))
        return self._tests[item]

    def _matches(self, itemset: np.ndarray) -> str:
        own, ids = self.vocabulary, itemset[itemset != NO_ITEM]
        return self.language.all_of([self._passes(own.features[own.owners[at]], own.items[at]) for at in ids])

    def _sum_where(self, tests: Sequence[str], amounts: np.ndarray) -> list[str]:
        language, pairs = self.language, zip(tests, amounts.tolist(), strict=True)
        return [language.first_of([(test, language.number(amount))], "0") for test, amount in pairs if amount]

    # Models of weights

    def _linear_scores(self, head: Linear) -> list[str]:
        language, (weights, base) = self.language, card_amounts(self.model)
        if head.scale is None:
            factors = self._factors(head)
            weights = np.vstack([weights, head.slopes.weights.reshape(-1, len(base))])
            terms = [
                [f"{language.real(own[at])} * {factors[at]}" for at in own.nonzero()[0]] for own in weights.T
            ]
        else:
            tests = [*map(self._matches, head.itemsets)]
            terms = [self._sum_where(tests, own) for own in weights.T]
        pairs = zip(base.tolist(), terms, strict=True)
        return self._scaled(head, [language.sum_of([language.number(first), *own]) for first, own in pairs])

    def _factors(self, head: Linear) -> list[str]:
        """What each weight multiplies. Engines plan many patterns far faster as products of 0 and 1."""
        ids = np.unique(head.itemsets[head.itemsets != NO_ITEM])
        parts = [self.language.first_of([(self._matches(at), "1")], "0") for at in ids[:, None]]
        parts += [self._offset(head, at) for at in range(len(head.slopes.features))]
        if len(parts) <= _MOST_COLUMNS:
            parts = self._step("item", parts)
        flags = dict(zip(ids, parts, strict=False))
        products = [" * ".join(flags[at] for at in own if at != NO_ITEM) or "1" for own in head.itemsets]
        return products + parts[len(ids) :]

    def _card_scores(self, head: Linear) -> list[str]:
        """With a step that shows which lines each row matches."""
        language, (weights, _) = self.language, card_amounts(self.model)
        tests = [language.first_of([(self._matches(itemset), "1")], "0") for itemset in head.itemsets]
        lines = self._step("line", tests, [words(self.vocabulary.items, own) for own in head.itemsets])
        totals = []
        for at, own in enumerate(weights.T):
            terms = [f"{lines[i]} * {language.reference(f'amount_{i}_{at}')}" for i in np.flatnonzero(own)]
            totals.append(language.sum_of([language.reference(f"amount_{len(lines)}_{at}"), *terms]))
        return self._scaled(head, totals)

    def _scaled(self, head: Linear, totals: list[str]) -> list[str]:
        language = self.language
        if head.scale is None:
            return self._class_step("score", [*map(language.as_real, totals)])
        points = self._class_step("points", totals)
        return [
            f"{language.as_real(total)} * {language.real(card_sign(self.model) * head.scale)}"
            for total in points
        ]

    def _offset(self, head: Linear, at: int) -> str:
        language, slopes = self.language, head.slopes
        value = self._values[self.vocabulary.features[slopes.features[at]]]
        low, high, centre = (language.real(own[at]) for own in (slopes.low, slopes.high, slopes.centre))
        cases = [(language.is_missing(value), centre), (f"{value} < {low}", low), (f"{value} > {high}", high)]
        return f"({language.first_of(cases, value)} - {centre})"

    def _from_scores(self, scores: list[str]) -> list[str]:
        greatest, scores = self.language.greatest, ["0", *scores][-len(self.model.classes_) :]
        return [f"EXP({greatest([f'{own} - {greatest(scores)}', str(_LEAST_EXPONENT)])})" for own in scores]

    # Rules and trees

    def _rule_odds(self, head: RuleList) -> list[str]:
        language, tests = self.language, [*map(self._matches, head.itemsets)]
        first = language.first_of([(test, str(at)) for at, test in enumerate(tests)], str(head.size))
        if not head.by_vote:
            rule = self._step("rule", [first])[0]
            return [self._looked_up(rule, chances) for chances in head.chances.T]
        labels = range(len(self.model.classes_))
        tallies = [language.sum_of(self._sum_where(tests, 1 * (head.labels == at))) for at in labels]
        rule, *votes = self._step("vote", [first, *tallies])
        odds = []
        for at, own in enumerate(votes):
            share = self._looked_up(rule, np.append(head.vote_extras[:, at], head.chances[-1, at]))
            odds.append(f"{own} + {share}")
        return odds

    def _looked_up(self, position: str, amounts: np.ndarray) -> str:
        *others, last = map(self.language.real, amounts)
        cases = [(f"{position} = {at}", amount) for at, amount in enumerate(others) if amount != last]
        return self.language.first_of(cases, last)

    def _tree_odds(self, head: Tree) -> list[str]:
        """A leaf's weight is 1 or 0, unless a missing or unseen value shares the row out among branches."""
        language = self.language
        tests = {(node.column, node.cut): node for node in head.root.walk() if node.children}
        taken = self._step("branch", [self._branch(head, node) for node in tests.values()])
        branches, leaves, pending = dict(zip(tests, taken, strict=True)), {}, [(head.root, list[str]())]
        while pending:
            node, path = pending.pop()
            if not node.children:
                leaves[node] = " * ".join(path) or "1"
                continue
            sizes, branch = (
                np.array([own.counts.sum() for own in node.children]),
                branches[node.column, node.cut],
            )
            can_lose = head.pattern_of(self.vocabulary, node) is None
            for at, share in enumerate(sizes / sizes.sum()):
                cases = [(f"{branch} = {at}", "1"), (f"{branch} = {NO_BRANCH}", language.real(share))]
                pending.append((node.children[at], [*path, language.first_of(cases[: 1 + can_lose], "0")]))
        weights = self._step("leaf", list(leaves.values()))
        return [
            language.sum_of([f"{w} * {language.real(p)}" for w, p in zip(weights, chances, strict=True) if p])
            for chances in np.array([head.chances[leaf] for leaf in leaves]).T
        ]

    def _branch(self, head: Tree, node: Node) -> str:
        if (itemset := head.pattern_of(self.vocabulary, node)) is not None:
            return self.language.first_of([(self._matches(itemset), "1")], "0")
        feature, items = self.vocabulary.features[node.column], head.branch_items(self.vocabulary, node) or []
        cases = [(self._passes(feature, item), str(at)) for at, item in enumerate(items)]
        return self.language.first_of(cases, str(NO_BRANCH))

    # As `TableClassifier.decide_from`

    def _outputs(self, weighted: list[str]) -> dict[str, str]:
        model, language, weights = self.model, self.language, self.model.class_weights_
        odds = weighted
        if (weights != weights[0]).any():
            odds = [f"{own} / {language.real(weight)}" for own, weight in zip(odds, weights, strict=True)]
        probabilities = [f"{own} / ({' + '.join(odds)})" for own in odds]
        labels, cases = [*map(language.label, model.classes_.tolist())], []
        rivals = list(zip(weighted if model.threshold is None else odds, labels, strict=True))
        if model.threshold is not None:
            focus = model.focus_position()
            cases.append(
                (f"{probabilities[focus]} >= {language.real(model.threshold)}", rivals.pop(focus)[1])
            )
        for at, (own, label) in enumerate(rivals[:-1]):
            cases.append((f"{own} >= {language.greatest([other for other, _ in rivals[at + 1 :]])}", label))
        titles = [f"probability[{label}]" for label in model.classes_]
        prediction = language.first_of(cases, rivals[-1][1])
        return {"prediction": prediction} | dict(zip(titles, probabilities, strict=True))


def card_sign(model: TableClassifier) -> int:
    """Of two classes, a card's points count toward a focus that is named, and otherwise toward the second."""
    is_card = getattr(model.head_, "scale", None) is not None and len(model.classes_) == 2
    return -1 if is_card and model.focus is not None and model.focus_position() == 0 else 1


def scored_classes(model: TableClassifier) -> np.ndarray:
    return model.classes_ if len(model.classes_) > 2 else model.classes_[[max(card_sign(model), 0)]]


def card_amounts(model: Any) -> tuple[np.ndarray, np.ndarray]:
    """The weights and the intercept, as whole points where the model has them."""
    head, sign = model.head_, card_sign(model)
    if head.scale is None:
        return head.weights, head.intercept
    return sign * head.in_points(head.weights), sign * head.in_points(head.intercept)
