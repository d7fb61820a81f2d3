"""A model that fits on a card: a few short lines, each with whole points."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.utils.validation import check_is_fitted

from fpc_core.data.dataset import column_name
from fpc_core.items.condition_parser import ItemReader, read_conditions
from fpc_core.items.inputs import with_roles
from fpc_core.items.vocabulary import Vocabulary
from fpc_core.learners.blas import one_blas_thread
from fpc_core.learners.card.augmentation import PRACTICE_ROWS, blends, with_practice
from fpc_core.learners.card.drafts import drafts
from fpc_core.learners.card.points import points_card
from fpc_core.learners.card.problem import Dropped, Limits, Problem
from fpc_core.learners.card.round_cuts import with_round_cuts
from fpc_core.learners.head import Head
from fpc_core.learners.linear import Linear, by_class
from fpc_core.learners.split import SHUFFLED, Split
from fpc_core.learners.training import Rows, Training, class_weights
from fpc_core.messages.errors import FPCError
from fpc_core.models.base import ScoringClassifier
from fpc_core.models.ensemble import at_most, fine_training, fit_ensemble
from fpc_core.settings.checks import check_whole

_MAX_ROWS = 20_000
_MAX_TAUGHT_CELLS = 15_000  # Rows times classes. Past this the teacher takes longer than it is worth.


class ScorecardClassifier(ScoringClassifier):
    """A few short lines with whole points. Adding them up by hand gives the prediction exactly.

    A row's total is the base plus the points of the lines that it matches, and `points_table` turns a total
    into probabilities. Of two classes, points count toward a `focus` that is named, or else the second. With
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
        Columns that it may not use.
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
        self.max_patterns = max_patterns
        self.max_length = max_length
        self.without_lines = without_lines
        self.without_columns = without_columns
        self.class_weight = class_weight
        self.cuts = cuts
        self.random_state = random_state
        self.roles = roles
        self.focus = focus
        self.threshold = threshold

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
        is_turned = len(self.classes_) == 2 and self.focus is not None and self.focus_position() == 0
        return -1 if is_turned else 1

    def _card(self) -> Linear:
        check_is_fitted(self)
        if self.head_.scale is None:
            raise FPCError("This scorecard was saved with weights, not points. Fit it again to get points.")
        return self.head_

    def _learn(self, frame: pd.DataFrame, labels: np.ndarray) -> tuple[Vocabulary, Head]:
        check_whole("max_patterns", self.max_patterns)
        cards, self.notes_ = self._cards(frame, self.classes_, labels, self.split_, [self.max_patterns])
        return cards[0]

    def predict_by_size(
        self,
        frame: pd.DataFrame,
        classes: np.ndarray,
        labels: np.ndarray,
        unknown: pd.DataFrame,
        split: Split = SHUFFLED,
    ) -> np.ndarray:
        """What cards of up to 0, 1 … `max_patterns` lines predict. Each is a step toward the largest."""
        check_whole("max_patterns", self.max_patterns)
        frame = with_roles(frame, self.roles)
        cards, _ = self._cards(frame, classes, labels, split, range(self.max_patterns + 1))
        return np.array([card.probabilities(Rows(items, unknown)).argmax(axis=1) for items, card in cards])

    @one_blas_thread()
    def _cards(
        self, frame: pd.DataFrame, classes: np.ndarray, labels: np.ndarray, split: Split, sizes: Sequence[int]
    ) -> tuple[list[tuple[Vocabulary, Linear]], tuple[str, ...]]:
        check_whole("max_length", self.max_length)
        check_whole("random_state", self.random_state, 0)
        weights = class_weights(self.class_weight, classes, np.bincount(labels, minlength=len(classes)))
        frame, labels, split, notes = at_most(_MAX_ROWS, frame, labels, split)
        training, dropped = self._allowed(frame, classes, labels, split)
        rng, targets = np.random.default_rng(self.random_state), np.eye(len(classes))[:, labels]
        is_taught = len(labels) < PRACTICE_ROWS and targets.size <= _MAX_TAUGHT_CELLS
        if is_taught:
            teacher, practice = fit_ensemble(training, frame, rng), blends(training.table, frame, rng)
            targets = with_practice(targets, teacher.probabilities(Rows(training.vocabulary, practice)).T)
            frame = pd.concat([frame, practice], ignore_index=True)
        limits = Limits.of(training, dropped, self.max_length, is_taught, rng)
        table = Rows(training.vocabulary, frame).table
        problem = Problem(table, targets, np.zeros(len(frame)), labels, _halves(split, labels), limits)
        reader, cards = ItemReader(training.vocabulary, frame), []
        for draft in drafts(problem, sizes, rng):
            lines = [tuple(training.vocabulary.items[at] for at in sorted(own)) for own in draft.patterns]
            lines = with_round_cuts(lines, draft.weights, problem, reader, set(map(str, self.cuts or ())))
            cards.append(points_card(lines, draft.weights, problem, reader, weights))
        return cards, notes

    def _allowed(
        self, frame: pd.DataFrame, classes: np.ndarray, labels: np.ndarray, split: Split
    ) -> tuple[Training, tuple[Dropped, ...]]:
        """The items outside the forbidden columns, and the dropped lines."""
        columns = {column_name(name, list(frame.columns)) for name in _listed(self.without_columns)}
        training = fine_training(frame, classes, labels, split, self.cuts)
        vocabulary, dropped = training.vocabulary, []
        reader = ItemReader(vocabulary, frame)
        for text in _listed(self.without_lines):
            items = read_conditions([text], reader)
            dropped.append(Dropped(frozenset(item.feature for item in items), reader.matches(items)))
        if not columns:
            return training, tuple(dropped)
        is_kept = np.array([feature.column not in columns for feature in vocabulary.features], bool)
        if not is_kept.any():
            raise FPCError("without_columns forbids every column. Leave at least one to predict from.")
        kept = Vocabulary(
            tuple(compress(vocabulary.features, is_kept)), tuple(compress(vocabulary.groups, is_kept))
        )
        table = replace(training.table, bits=training.table.bits[is_kept[vocabulary.owners]])
        return Training(kept, table, classes, split), tuple(dropped)


def _halves(split: Split, labels: np.ndarray) -> np.ndarray:
    """Each half is to check the other, so no group may be in both. One group or time can only be shuffled."""
    halves = (split if split.groups is None else Split(split.groups)).blocks(labels, 2)
    return halves if np.ptp(halves) else SHUFFLED.blocks(labels, 2)


def _listed(given: Any) -> list[Any]:
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
