"""Association-rule classification as a scikit-learn estimator."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import starmap
from typing import Any, Self

import numpy as np

from fpc_core.items.recipe import Recipe
from fpc_core.items.vocabulary import Vocabulary, itemise
from fpc_core.learners.examples import Examples
from fpc_core.learners.head import Head
from fpc_core.learners.rules.mining import Rules
from fpc_core.learners.rules.rule_list import ONLY_DEFAULT, RuleList, vote_scale
from fpc_core.learners.smoothing import fit_smoothing
from fpc_core.learners.training import Rows, Training
from fpc_core.models.base import TableClassifier
from fpc_core.patterns.bitsets import ItemBits
from fpc_core.patterns.threshold import Threshold
from fpc_core.settings.checks import check_choice
from fpc_core.settings.learning import Settings, check_settings
from fpc_core.settings.rules import RULE_PRESETS, RuleSettings

_MOST_ITEMS = 160  # To combine. Words and motifs come in thousands, and the search would never finish.


class RuleClassifier(TableClassifier):
    """Find rules of the form pattern → class, prune them, and predict by the first that matches or by vote.

    Parameters
    ----------
    min_support : float or int
        The least rows that a rule gets right: a fraction, or a number of rows.
    min_confidence : float
        The least share of a rule's matched rows that are of its class.
    per_class : bool
        Whether that fraction is of the rule's class, or of the whole table.
    search : {"frequent", "foil"}
        Take the rules from the frequent patterns, or grow them by FOIL gain with no support or confidence.
    pessimistic : bool
        Drop a rule when the rule with one item fewer has a lower estimated error.
    general_first : bool
        Drop a rule when one with only some of its items is as confident.
    chi_squared : bool
        Drop a rule unless χ² shows, at 5%, that its pattern goes with its class.
    coverage : bool
        Keep a rule only if it gets right a row that fewer than `cover_times` better rules match.
    max_rules : int, optional
        Keep this many at most, after that pruning.
    final_cut : bool
        After `coverage`, end the list where it and its default class make the fewest training errors.
    rule_cost : float
        In that cut, each rule counts as this many errors.
    voting : {"first", "majority", "chi_squared", "best_five"}
        Follow the first rule that matches, or the class whose matching rules are the most, have the largest
        sum of weighted χ², or have the highest mean Laplace accuracy among their best five.
    max_length, max_patterns, binning, n_bins, cuts
        As in `Settings`.
    roles, focus, threshold
        As in `PatternClassifier`.

    Examples
    --------
    >>> import pandas as pd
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
        per_class: bool = True,
        search: str = RuleSettings.search,
        pessimistic: bool = RuleSettings.pessimistic,
        general_first: bool = RuleSettings.general_first,
        chi_squared: bool = RuleSettings.chi_squared,
        coverage: bool = RuleSettings.coverage,
        cover_times: int = RuleSettings.cover_times,
        max_rules: int | None = None,
        final_cut: bool = RuleSettings.final_cut,
        rule_cost: float = RuleSettings.rule_cost,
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
        self.store_arguments(locals())

    @classmethod
    def preset(cls, name: str, **changes: Any) -> Self:
        """ "cba" (Liu, Hsu and Ma, 1998), "cmar" (Li, Han and Pei, 2001) or "cpar" (Yin and Han, 2003).

        Each has the settings of its paper. Keywords change them.
        """
        check_choice("preset", name := str(name).lower(), RULE_PRESETS)
        return cls(**RULE_PRESETS[name] | changes)

    def settings(self) -> Settings:
        names = ("min_support", "per_class", "max_length", "max_patterns", "binning", "n_bins", "cuts")
        return Settings.preset(
            "paper", max_items=_MOST_ITEMS, **{name: getattr(self, name) for name in names}
        )

    def stages(self, training: Training) -> Iterator[tuple[str, Rules, tuple[str, ...]]]:
        """The rules as mined, and after each pruning step that is switched on."""
        check_settings(**{name: getattr(self, name) for name in RuleSettings.declared()})
        notes: tuple[str, ...] = ()
        if self.search == "foil":
            yield "grown", (rules := Rules.grown(training.table, self.settings().max_length)), notes
        else:
            patterns = training.mine(self.settings())
            threshold = Threshold(self.min_support, self.per_class, training.table.class_counts)
            rules, notes = Rules.of(patterns, threshold, self.min_confidence), patterns.notes
            yield "mined", rules, notes
        steps = (
            ("pessimistic error", self.pessimistic, Rules.by_pessimistic_error),
            ("general first", self.general_first, Rules.by_generality),
            ("χ² test", self.chi_squared, Rules.by_chi_squared),
            ("data coverage", self.coverage, lambda own: own.by_coverage(self.cover_times)),
            ("cap", self.max_rules, lambda own: own.take(slice(self.max_rules))),
            ("final cut", self.coverage and self.final_cut, lambda own: own.by_final_cut(self.rule_cost)),
        )
        for name, is_on, prune in steps:
            if is_on:
                yield name, (rules := prune(rules)), notes

    def _fit_head(self, examples: Examples) -> tuple[Vocabulary, Head]:
        recipe = Recipe.of(self.settings())
        examples, training = examples.canonical(recipe)
        *_, (_, rules, self.notes_) = self.stages(training)
        if not len(rules):
            self.notes_ += (ONLY_DEFAULT,)

        def refit(train: Examples, test: Examples) -> tuple[RuleList, Rows, ItemBits]:
            features = training.vocabulary.features
            vocabulary = itemise(features, train.frame, train.labels, recipe, train.weights)
            *_, (_, inner, _) = self.stages(Training(vocabulary, train.packed(vocabulary), self.classes_))
            return inner.to_list(self.voting), Rows(vocabulary, test.frame), test.packed(vocabulary)

        held_out: Iterable[tuple[RuleList, Rows, ItemBits]] = starmap(refit, examples.inner_folds())
        voters = []
        if self.voting != "first":  # A vote's scale has more to fit, and needs every fold.
            held_out = voters = list(held_out)
        forecasts = ((inner.forecast(rows), truth) for inner, rows, truth in held_out)
        smoothing = fit_smoothing(forecasts, self.class_weights_)
        if scale := vote_scale(voters):
            self.class_weights_ = np.array(scale.bias)
        return training.vocabulary, replace(rules.to_list(self.voting), smoothing=smoothing, vote_scale=scale)
