"""A model that fits on a card: a few short lines, each with whole points."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.utils.validation import check_is_fitted

from fpc_core.items.condition_parser import ItemReader
from fpc_core.items.inputs import with_roles
from fpc_core.items.vocabulary import Vocabulary
from fpc_core.learners.blas import one_blas_thread
from fpc_core.learners.card.augmentation import blends, with_synthetic
from fpc_core.learners.card.drafts import drafts
from fpc_core.learners.card.points import points_card
from fpc_core.learners.card.problem import Dropped, Limits, Problem
from fpc_core.learners.card.round_cuts import with_round_cuts
from fpc_core.learners.examples import Examples
from fpc_core.learners.head import Head
from fpc_core.learners.linear import Linear, by_class
from fpc_core.learners.logistic import one_hot
from fpc_core.learners.split import SHUFFLED, Split
from fpc_core.learners.training import Rows, class_weights
from fpc_core.messages.errors import FPCError
from fpc_core.models.base import ScoringClassifier
from fpc_core.models.ensemble import fine_recipe, fit_ensemble
from fpc_core.settings.checks import check_whole

_MAX_ROWS, _TAUGHT_UNDER = 20_000, 3000
_MAX_TAUGHT_CELLS = 15_000  # Rows times classes. Past this the teacher takes longer than it is worth.


class ScorecardClassifier(ScoringClassifier):
    """A few short lines with whole points. Adding them up by hand gives the prediction exactly.

    A row's total is the base plus the points of the lines that it matches, and `points_table` turns a total
    into probabilities. Of two classes, points count toward the `focus`, by default the rarer. With
    more, each class has a total. `to_frame` gives the card. It learns from at most 20,000 rows.

    Parameters
    ----------
    max_patterns : int
        The most lines; with more than five classes, the most for each class.
    max_length : int
        The most conditions in a line. A second or third is taken only if held-out rows confirm it.
    without_lines : list of str, optional
        Lines that the card may not have, as `to_frame` words them. Their mirrors and near-copies go too.
    without_columns : list of str, optional
        Columns that it may not use: short for the role "ignored", which every model takes.
    class_weight, cuts, random_state, roles, focus, threshold
        As in `PatternEnsembleClassifier`.

    Examples
    --------
    >>> from fpc_core import load_sample
    >>> ScorecardClassifier(max_patterns=1).fit(*load_sample("monks-1")).to_frame()["pattern"].tolist()
    ['a5 = 1', '(base score)']
    """

    head_: Linear

    def __init__(
        self,
        max_patterns: int = 20,
        *,
        max_length: int = 3,
        without_lines: Sequence[str] | None = None,
        without_columns: Sequence[str] | None = None,
        class_weight: str | Mapping[Any, float] | None = None,
        cuts: Mapping[str, Sequence[float]] | None = None,
        random_state: int = 0,
        roles: Mapping[str, str] | None = None,
        focus: Any = None,
        threshold: float | None = None,
    ) -> None:
        self.store_arguments(locals())

    def points(self, X: Any) -> np.ndarray:
        """Each row's total: one whole number or, with three or more classes, one for each."""
        return self._card().in_points(self.decision_function(X)) * self._sign()

    def points_table(self) -> pd.DataFrame:
        """From a `total` to the probabilities and the `prediction`, for each total that the lines span.

        With three or more classes: from the points that a class is `behind` the highest total, to its `odds`
        against that class. Its probability is its share of all the classes' odds.
        """
        card = self._card()
        points, base, scale = card.in_points(card.weights), card.in_points(card.intercept), card.scale or 0.0
        least, most = base + points.clip(max=0).sum(axis=0), base + points.clip(min=0).sum(axis=0)
        if len(self.classes_) > 2:
            behind = np.arange(most.max() - least.min() + 1)
            return pd.DataFrame({"behind": behind, "odds": np.exp(-scale * behind)})
        totals = np.arange(least[0], most[0] + 1)
        predicted, chances = self.decide_from(softmax(by_class(scale * totals[:, None]), axis=1))
        by_name = {f"probability[{name}]": chances[:, at] for at, name in enumerate(self.classes_)}
        table = pd.DataFrame(
            {"total": totals * self._sign(), **by_name, "prediction": self.classes_[predicted]}
        )
        return table.sort_values("total", ignore_index=True)

    def _sign(self) -> int:
        return -1 if self.signed_toward() == 0 else 1

    def _card(self) -> Linear:
        check_is_fitted(self)
        if self.head_.scale is None:
            raise FPCError("This scorecard was saved with weights, not points. Fit it again to get points.")
        return self.head_

    def _fit_head(self, examples: Examples) -> tuple[Vocabulary, Head]:
        cards, self.notes_ = self._cards(examples, all_sizes=False)
        self.side_ = min(self.focus_position(), 1)
        return cards[0]

    def predict_by_size(self, examples: Examples, unknown: pd.DataFrame) -> np.ndarray:
        """What cards of up to 0, 1 … `max_patterns` lines predict. Each is a step toward the largest."""
        cards, _ = self._cards(
            replace(examples, frame=with_roles(examples.frame, self.roles)), all_sizes=True
        )
        return np.array([card.probabilities(Rows(items, unknown)).argmax(axis=1) for items, card in cards])

    @one_blas_thread()
    def _cards(
        self, examples: Examples, all_sizes: bool
    ) -> tuple[list[tuple[Vocabulary, Linear]], tuple[str, ...]]:
        check_whole("max_patterns", self.max_patterns)
        check_whole("max_length", self.max_length)
        check_whole("random_state", self.random_state, 0)
        weights = class_weights(self.class_weight, examples.classes, examples.class_counts)
        allowed = with_roles(examples.frame, dict.fromkeys(_listed(self.without_columns), "ignored"))
        examples, notes = replace(examples, frame=allowed).at_most(_MAX_ROWS)
        examples, training = examples.canonical(fine_recipe(self.cuts))
        frame, labels, vocabulary = examples.frame, examples.labels, training.vocabulary
        dropped = tuple(
            Dropped.read(text, ItemReader(vocabulary, frame)) for text in _listed(self.without_lines)
        )
        rng = np.random.default_rng(self.random_state)
        targets = one_hot(labels, len(weights), examples.weights)
        is_taught = targets.sum() < _TAUGHT_UNDER and targets.sum() * len(targets) <= _MAX_TAUGHT_CELLS
        if is_taught:
            teacher, synthetic = fit_ensemble(training, rng), blends(training, frame, rng)
            targets = with_synthetic(targets, teacher.probabilities(Rows(vocabulary, synthetic)).T)
            frame = pd.concat([frame, synthetic], ignore_index=True)
        limits = Limits.of(training, dropped, self.max_length, is_taught, rng)
        table = Rows(vocabulary, frame).table
        problem = Problem(table, targets, np.zeros(len(frame)), labels, _halves(examples), limits)
        reader, cards = ItemReader(vocabulary, frame), []
        for draft in drafts(
            problem, range(0 if all_sizes else self.max_patterns, self.max_patterns + 1), rng
        ):
            lines = [tuple(vocabulary.items[at] for at in sorted(own)) for own in draft.patterns]
            lines = with_round_cuts(lines, draft.weights, problem, reader, set(map(str, self.cuts or ())))
            cards.append(points_card(lines, draft.weights, problem, reader, weights))
        return cards, notes


def _halves(examples: Examples) -> np.ndarray:
    """Each row's weight in each half. One is to check the other, so no group may be in both."""
    split = examples.split if examples.split.groups is None else Split(examples.split.groups)
    rows = examples.labels, examples.weights
    pairs = split.dealt_folds(*rows, 2 if split.order is None else 1) or SHUFFLED.dealt_folds(*rows, 2)
    return np.array([np.bincount(*half, minlength=len(examples.labels)) for half in pairs[0]], float)


def _listed(given: Any) -> list[Any]:
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
