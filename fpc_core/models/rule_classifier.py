"""Association-rule classification as a scikit-learn estimator."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from fpc_core.items.recipe import Recipe
from fpc_core.items.vocabulary import Vocabulary, itemise
from fpc_core.learners.head import Head
from fpc_core.learners.rules.mining import Rules
from fpc_core.learners.rules.rule_list import ONLY_DEFAULT
from fpc_core.learners.smoothing import Forecast, choose_smoothing
from fpc_core.learners.training import Rows, Training
from fpc_core.models.base import TableClassifier
from fpc_core.patterns.bitsets import ItemBits
from fpc_core.settings.learning import RuleSettings, Settings, check_settings


class RuleClassifier(TableClassifier):
    """Mine rules of the form pattern → class, prune them, and predict by the first that matches or by vote.

    Parameters
    ----------
    min_support : float or int
        Within the rule's class: a fraction, or a number of rows.
    min_confidence : float
        The least share of a rule's matched rows that are of its class.
    pessimistic : bool
        Drop a rule when the rule with one item fewer has a lower estimated error.
    coverage : bool
        Keep a rule only if it gets right a row that no better rule matches.
    max_rules : int, optional
        Keep this many at most, after the other pruning.
    voting : {"first", "majority"}
        Follow the first rule that matches, or the majority of them.
    max_length, max_patterns, binning, n_bins, cuts
        As in `Settings`.
    roles, focus, threshold
        As in `PatternClassifier`.

    Examples
    --------
    >>> colours = pd.DataFrame({"colour": ["red"] * 10 + ["blue"] * 10})
    >>> model = RuleClassifier().fit(colours, ["yes"] * 9 + ["no"] * 9 + ["yes"] * 2)
    >>> model.explain(colours[:1]).loc[0, "reason"]
    'colour = red (9 of 10 rows)'
    """

    def __init__(
        self,
        min_support: float = 0.01,
        min_confidence: float = RuleSettings.min_confidence,
        *,
        pessimistic: bool = RuleSettings.pessimistic,
        coverage: bool = RuleSettings.coverage,
        max_rules: int | None = None,
        voting: str = RuleSettings.voting,
        max_length: int | None = 4,
        max_patterns: int = 200_000,
        binning: str = "mdl",
        n_bins: int = 4,
        cuts: Mapping[str, Sequence[float]] | None = None,
        roles: Mapping[str, str] | None = None,
        focus: Any = None,
        threshold: float | None = None,
    ) -> None:
        self.min_support = min_support
        self.min_confidence = min_confidence
        self.pessimistic = pessimistic
        self.coverage = coverage
        self.max_rules = max_rules
        self.voting = voting
        self.max_length = max_length
        self.max_patterns = max_patterns
        self.binning = binning
        self.n_bins = n_bins
        self.cuts = cuts
        self.roles = roles
        self.focus = focus
        self.threshold = threshold

    def settings(self) -> Settings:
        names = ("min_support", "max_length", "max_patterns", "binning", "n_bins", "cuts")
        return Settings.preset("paper", **{name: getattr(self, name) for name in names})

    def stages(self, training: Training) -> Iterator[tuple[str, Rules, tuple[str, ...]]]:
        """The rules as mined, and after each pruning step that is switched on."""
        check_settings(**{name: getattr(self, name) for name in RuleSettings.declared()})
        patterns = training.mine(self.settings())
        rules = Rules.of(patterns, self.min_support, self.min_confidence)
        yield "mined", rules, patterns.notes
        if self.pessimistic:
            yield "pessimistic error", (rules := rules.by_pessimistic_error()), patterns.notes
        if self.coverage:
            yield "data coverage", (rules := rules.by_coverage()), patterns.notes
        if self.max_rules is not None:
            yield "cap", rules.take(slice(self.max_rules)), patterns.notes

    def _learn(self, frame: pd.DataFrame, labels: np.ndarray) -> tuple[Vocabulary, Head]:
        recipe, by_vote = Recipe.of(self.settings()), self.voting == "majority"
        training = Training.encode(frame, self.classes_, labels, recipe, self.split_)
        *_, (_, rules, self.notes_) = self.stages(training)
        if not len(rules):
            self.notes_ += (ONLY_DEFAULT,)

        def refit(train: np.ndarray, test: np.ndarray) -> Forecast:
            some, known = frame.take(train), labels[train]
            vocabulary = itemise(training.vocabulary.features, some, known, recipe)
            table = ItemBits.pack(vocabulary.masks(some), known, len(self.classes_))
            *_, (_, inner, _) = self.stages(Training(vocabulary, table, self.classes_))
            return inner.to_list(by_vote).forecast(Rows(vocabulary, frame.take(test)))

        smoothing = choose_smoothing(refit, labels, self.split_, self.class_weights_)
        return training.vocabulary, replace(rules.to_list(by_vote), smoothing=smoothing)
