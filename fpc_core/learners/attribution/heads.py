"""The shares of weights, rules, trees and other libraries' classifiers."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fpc_core.items.item import Item
from fpc_core.items.vocabulary import Vocabulary
from fpc_core.learners.attribution.patterns import add_pattern_shares
from fpc_core.learners.c45.tree import Tree
from fpc_core.learners.linear import Linear, toward
from fpc_core.learners.rules.rule_list import RuleList
from fpc_core.learners.training import Rows
from fpc_core.learners.wrapped import Wrapped
from fpc_core.patterns.bitsets import NO_ITEM
from fpc_core.runtime.cancel import checkpoint

_MOST_TELLING = 100


@dataclass(frozen=True, eq=False)
class Shares:
    """`amounts` are features by classes by rows. With the `average` row's score they add up to each row's."""

    features: np.ndarray
    amounts: np.ndarray
    average: np.ndarray


def shares_of(head: Any, rows: Rows) -> Shares:
    """The score is in log-odds for a model of weights, and otherwise the model's own probability."""
    used = used_features(head, rows.vocabulary)
    places = np.searchsorted(used, rows.vocabulary.owners)
    share = {Linear: _linear, RuleList: _rules, Tree: _tree, Wrapped: _wrapped}[type(head)]
    return Shares(used, *share(head, rows, used, places))  # type: ignore[operator]


def used_features(head: Any, vocabulary: Vocabulary) -> np.ndarray:
    """The positions of the features that a score can depend on."""
    if isinstance(head, Tree):
        return head.features_used(vocabulary)
    lines = head.slopes.features if isinstance(head, Linear) else np.zeros(0, np.int64)
    return np.union1d(vocabulary.features_of(head.itemsets), lines).astype(np.int64)


def telling_items(head: Any, vocabulary: Vocabulary, feature: int, label: int) -> list[Item]:
    """The feature's items that the model uses; of weighted ones, the strongest for this class first."""
    if head.itemsets is None:
        ids = np.array([node.column for node in head.root.walk() if node.children]) - len(vocabulary.features)
        ids = ids[ids >= 0]
    else:
        patterns, slots = np.nonzero(head.itemsets != NO_ITEM)
        ids = head.itemsets[patterns, slots]
    if isinstance(head, Linear):
        worth = np.bincount(ids, toward(head.weights)[patterns, label], len(vocabulary.items))
        ids = np.argsort(-worth, kind="stable")[: np.count_nonzero(worth > 0)]
    own = ids[vocabulary.owners[ids] == feature][: _MOST_TELLING if isinstance(head, Linear) else None]
    return [vocabulary.items[at] for at in dict.fromkeys(own.tolist())]


def _linear(head: Linear, rows: Rows, used: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A pattern that the row has goes to its items, most to the rarest; one that it lacks, to those it fails.

    With no tally, the row to compare with is one that matches nothing.
    """
    tally, is_item = head.tally, head.itemsets != NO_ITEM
    rates = np.zeros(len(is_item)) if tally is None else tally.patterns / tally.n_rows
    rarity = is_item * (1.0 if tally is None else tally.n_rows + 1e-6 - tally.items[head.itemsets])
    credit = (1 - rates[:, None]) * rarity / np.maximum(rarity.sum(axis=1, keepdims=True), 1e-12)
    amounts = np.zeros((len(used), len(head.intercept), len(rows)))
    add_pattern_shares(amounts, rows.table, head.itemsets, places, head.weights, credit, -rates)
    slopes = head.slopes
    for at, offsets, weights in zip(slopes.features, slopes.offsets(rows).T, slopes.weights, strict=True):
        amounts[np.searchsorted(used, at)] += weights[:, None] * offsets
    average = head.intercept + np.where(is_item.any(axis=1), rates, 1) @ head.weights
    both_ways = np.concatenate([-amounts, amounts], axis=1) if len(average) == 1 else amounts
    return both_ways, toward(average[None])[0]


def _rules(head: RuleList, rows: Rows, used: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The deciding rule's items have it all. Where no rule matches, it goes to the items that fail them."""
    probabilities, average = head.probabilities(rows), head.class_counts / head.class_counts.sum()
    if not head.size:
        return np.zeros((0, len(average), len(rows))), probabilities[0]
    parts, sizes = np.zeros((len(used), 1, len(rows))), head.counts.sum(axis=1)
    none = np.zeros(head.itemsets.shape)
    add_pattern_shares(parts, rows.table, head.itemsets, places, sizes[:, None], none, np.ones(head.size))
    deciding = head.deciding(rows, probabilities.argmax(axis=1))
    decided = np.flatnonzero(deciding < head.size)
    parts[:, :, decided] = 0
    for items in head.itemsets[deciding[decided]].T:
        parts[places[items], 0, decided] += items != NO_ITEM
    return parts / parts.sum(axis=0) * (probabilities - average).T, average


def _tree(head: Tree, rows: Rows, used: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each test on the row's path has the change in probability from its node to the next."""
    average, n_features = head.chances[head.root], len(rows.vocabulary.features)
    place_of_column = np.concatenate([np.searchsorted(used, np.arange(n_features)), places])
    amounts = np.zeros((len(used), len(average), len(rows)))
    for _, which, weights, path in head.leaves(rows):
        checkpoint()
        for node, branch in path:
            change = (head.chances[node.children[branch]] - head.chances[node])[:, None] * weights
            if head.itemsets is None:
                amounts[place_of_column[node.column]][:, which] += change
                continue
            items = head.itemsets[node.column][head.itemsets[node.column] != NO_ITEM]
            answerable = rows.table.unpack(rows.table.bits[items])[:, which] == branch
            for item, part in zip(items, answerable / answerable.sum(axis=0), strict=True):
                amounts[places[item]][:, which] += change * part
    return amounts, average


def _wrapped(
    head: Wrapped, rows: Rows, used: np.ndarray, places: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Start from the average row and put in the row's own columns one by one, in two opposite orders."""
    # NO_ITEM reads the last, which every row passes.
    rates = np.append(head.item_rates, 1).astype(np.float32)
    passed = np.vstack([rows.table.unpack(rows.table.bits), np.ones(len(rows), bool)])

    def scores(items: np.ndarray) -> np.ndarray:
        checkpoint()
        columns = items[head.itemsets].prod(axis=1) if head.size else np.zeros((1, items.shape[1]))
        return _class_scores(head.estimator, np.ascontiguousarray(columns.T, np.float32)).T

    average = scores(rates[:, None])
    amounts = np.zeros((len(used), len(average), len(rows)))
    for order in (range(len(used)), reversed(range(len(used)))):
        items, before = np.repeat(rates[:, None], len(rows), axis=1), average
        for place in order:
            own = np.flatnonzero(places == place)
            items[own] = passed[own]
            after = scores(items)
            amounts[place] += (after - before) / 2
            before = after
    return amounts, average[:, 0]


def _class_scores(estimator: Any, columns: np.ndarray) -> np.ndarray:
    if hasattr(estimator, "predict_proba"):
        return estimator.predict_proba(columns)
    if hasattr(estimator, "decision_function"):
        scores = toward(estimator.decision_function(columns).reshape(len(columns), -1))
        if scores.shape[1] == len(estimator.classes_):
            return scores
    return (estimator.predict(columns)[:, None] == estimator.classes_).astype(float)
