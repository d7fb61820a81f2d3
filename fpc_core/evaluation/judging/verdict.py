"""Whether patterns help, and whether anything beats a guess."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from fpc_core.evaluation.judging.scores import Measure, OutOfFold
from fpc_core.evaluation.judging.statistics import Estimate, corrected_estimate
from fpc_core.messages.notes import find_note, is_warning
from fpc_core.messages.wording import listing, quote
from fpc_core.settings.metrics import METRICS

CLASSIFIER_TITLES = {"svm": "SVM", "c45": "C4.5"}

_LEADS = {"help": "help", "hurt": "hurt", "unclear": "make no clear difference"}
# By a warning's code, its few words in the verdict.
_CAUTIONS = {
    "own_cuts": "it uses your own cuts",
    "copies": "the test table repeats training rows",
    "shared_groups": "the test table shares groups with the training rows",
    "not_later": "some test rows are no later than the training rows",
}


@dataclass(frozen=True)
class Verdict:
    """Pat_FS less Item_All. `outcome` is "help", "hurt" or "unclear"; `str` gives it in words.

    Attributes
    ----------
    difference, low, high, p_value : float
        In the `metric`, with the 95% interval and p-value of the one `test`.
    patterns, items, majority : float
        The scores of Pat_FS, of Item_All, and of guessing the `commonest` class of the training rows.
        That is "" if the folds differ in it.
    beats_majority : bool
        Whether either of the first two is clearly better than that guess.
    cautions : tuple of str
        Reasons why the scores may be too high.
    is_on_later_rows : bool
        Whether the folds were put in time order, because shuffled ones would flatter.
    latest : float or None
        Then also the score of Pat_FS on the last fold, since a mean over folds hides a recent change.
    giveaways, without : tuple of str, float
        Columns that all but give the class away, and the score of Pat_FS without them.
    """

    outcome: str
    difference: float
    low: float
    high: float
    p_value: float
    classifier: str
    metric: str = "accuracy"
    test: str = "corrected paired t-test"
    patterns: float = math.nan
    items: float = math.nan
    majority: float = math.nan
    commonest: str = ""
    beats_majority: bool = True
    cautions: tuple[str, ...] = ()
    is_on_later_rows: bool = False
    latest: float | None = None
    giveaways: tuple[str, ...] = ()
    without: float | None = None

    @property
    def comparison(self) -> str:
        metric = METRICS[self.metric]
        if math.isnan(self.difference):
            return f"No verdict here: the tested rows cannot tell the {metric.in_words}. They are too few."
        unit = "points" if metric.is_percent else f"in {metric.in_words}"
        chance = "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.3f}"
        spread = (
            f"95% interval {metric.change(self.low)} to {metric.change(self.high)}, {chance}, {self.test}"
            if math.isfinite(self.low)
            else "too few rows or folds for a test"
        )
        where = "on later rows" if self.is_on_later_rows else "here"
        return (
            f"Patterns {_LEADS[self.outcome]} {where}: {metric.change(self.difference)} {unit} against "
            f"single items with {CLASSIFIER_TITLES[self.classifier]} ({spread})."
        )

    @property
    def baseline(self) -> str:
        if math.isnan(self.majority):
            return ""
        metric = METRICS[self.metric]
        guess, score = f"{quote(self.commonest)}, the commonest class,", metric.text(self.majority)
        guess = guess if self.commonest else "the class that is commonest in a fold's training rows"
        if self.beats_majority:
            return f"Always guessing {guess} scores {score}."
        return (
            f"Neither clearly beats always guessing {guess.rstrip(',')}: "
            f"{metric.text(self.patterns)} with patterns and "
            f"{metric.text(self.items)} without, against {score}."
        )

    @property
    def drift(self) -> str:
        if not self.is_on_later_rows or math.isnan(self.patterns):
            return ""
        text = METRICS[self.metric].text
        latest = "" if self.latest is None else f" (the latest fold scores {text(self.latest)})"
        return f"Expect {text(self.patterns)} on later rows{latest}; shuffled rows would flatter."

    @property
    def leak(self) -> str:
        if self.without is None:
            return ""
        metric = METRICS[self.metric]
        gives, it = ("give", "them") if self.giveaways[1:] else ("gives", "it")
        return (
            f"{listing(self.giveaways)} all but {gives} the answer away. Without {it}, {metric.in_words} is "
            f"{metric.text(self.without)} in place of {metric.text(self.patterns)}."
        )

    @property
    def caution(self) -> str:
        return f"May be too high: {'; '.join(self.cautions)}." if self.cautions else ""

    def __str__(self) -> str:
        return " ".join(filter(None, (self.comparison, self.drift, self.leak, self.baseline, self.caution)))


def reach_verdict(
    answers: Sequence[OutOfFold], metric: str, focus: Any, classifier: str, notes: Collection[str]
) -> Verdict:
    """From the `answers` of Pat_FS, Item_All and the majority class."""
    patterns, items, majority = (own.measure(metric, focus) for own in answers)
    tested, found, guesses = patterns.tested, paired_test(patterns, items), answers[2].predicted
    is_better = patterns.metric.sign * found.value > 0
    return Verdict(
        "unclear" if found.p_value >= 0.05 else "help" if is_better else "hurt",
        found.value,
        found.low,
        found.high,
        found.p_value,
        classifier,
        metric,
        "paired t-test on slices of the test table" if tested.is_own_table else "corrected paired t-test",
        patterns.value,
        items.value,
        majority.value,
        str(tested.classes[guesses[0]]) if (guesses == guesses[0]).all() else "",
        any(_clearly_beats(own, majority) for own in (patterns, items)),
        tuple(words for code, words in _CAUTIONS.items() if find_note(filter(is_warning, notes), code)),
        find_note(notes, "later_rows") is not None,
    )


def paired_test(first: Measure, second: Measure) -> Estimate:
    difference, tested = first.value - second.value, first.tested
    # Tiny folds can agree by luck. A lead of n rows has a standard error of at least √n rows.
    least_error = math.sqrt(abs(difference) / tested.n_rows)
    return corrected_estimate(difference, first.by_block - second.by_block, tested.overlap, least_error)


def _clearly_beats(own: Measure, other: Measure) -> bool:
    found = paired_test(own, other)
    return found.p_value < 0.05 and own.metric.sign * found.value > 0
