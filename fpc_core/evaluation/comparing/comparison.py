"""Methods on the same folds, and the verdict on whether patterns help."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from fpc_core.evaluation.comparing.methods import METHODS, Method, headline_methods, predict
from fpc_core.evaluation.folds import Folds
from fpc_core.evaluation.judging.cautions import own_cuts
from fpc_core.evaluation.judging.curves import CURVES
from fpc_core.evaluation.judging.operating_point import OperatingPoint, operating_point
from fpc_core.evaluation.judging.scores import Outcome, OutOfFold, Tested, out_of_fold
from fpc_core.evaluation.judging.verdict import Verdict, reach_verdict
from fpc_core.learners.feature_sets import FEATURE_SETS
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note
from fpc_core.runtime.lazy import cached_property
from fpc_core.runtime.request import Progress
from fpc_core.settings.checks import check_choice
from fpc_core.settings.judging import Judging, ThresholdSettings
from fpc_core.settings.learning import Settings
from fpc_core.settings.metrics import METRICS, Scored

OPTIMISTIC = "optimistic: selected before cross-validation"


@dataclass(frozen=True, eq=False)
class Score:
    method: Method
    selection_first: bool
    answers: OutOfFold

    @property
    def name(self) -> str:
        return self.method.name + "/optimistic" * self.selection_first

    @property
    def label(self) -> str:
        return f"{self.method.label} — {OPTIMISTIC}" if self.selection_first else self.method.label

    @property
    def is_calibrated(self) -> bool:
        return self.method.is_calibrated and not self.answers.is_ranking_only


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """What `compare` returns. Where a `method` may be left out, the first is taken.

    Attributes
    ----------
    verdict : Verdict or None
        Whether patterns help, if both Pat_FS and Item_All were run with the settings' classifier.
    metric : str
        What the verdict goes by.
    focus
        The class of interest.
    notes : tuple of str
        Rare classes, samples, budgets, and what may flatter the scores.
    """

    _scores: dict[str, Score]
    tested: Tested
    judging: Judging
    verdict: Verdict | None
    notes: tuple[str, ...]
    # `evaluate` by accuracy leaves out the SVMs' probabilities. This runs again with them, if they are read.
    _again: Callable[[list[Method]], "Comparison"] | None = None

    @property
    def classes(self) -> np.ndarray:
        return self.tested.classes

    @property
    def metric(self) -> str:
        return self.judging.metric or "accuracy"

    @property
    def focus(self) -> Any:
        return self.classes.tolist()[self.tested.focus(self.judging.focus)]

    @cached_property
    def scores(self) -> dict[str, Score]:
        """By method, with probabilities."""
        methods = [score.method for score in self._scores.values()]
        return self._again(methods).scores if self._again else self._scores

    def to_frame(self) -> pd.DataFrame:
        """One row a method. `accuracy` is the mean over folds, `low` to `high` its 95% interval.

        `auc`, `average_precision` and `log_loss` are those of all out-of-fold scores together. `size` is
        the mean number of features, rules or leaves.
        """
        records = []
        for score in self.scores.values():
            answers = score.answers
            low, high = answers.measure("accuracy").interval
            records.append(
                {
                    "method": score.name,
                    "label": score.label,
                    "features": score.method.features,
                    "classifier": score.method.classifier,
                    "accuracy": answers.value("accuracy"),
                    "std": pd.Series(answers.by_fold()).std(),
                    "low": low,
                    "high": high,
                    "balanced_accuracy": np.nanmean(answers.recall),
                    "size": answers.size,
                    "optimistic": score.selection_first,
                }
                | {name: answers.value(name, self.judging.focus) for name in METRICS}
            )
        return pd.DataFrame(records)

    def intervals(self, metric: str | None = None) -> pd.DataFrame:
        """Each method's `score` in one metric, by default the verdict's, with its 95% interval."""
        metric, records = metric or self.metric, {}
        for name, score in self.scores_for(metric).items():
            measure = score.answers.measure(metric, self.judging.focus)
            records[name] = (score.label, measure.value, *measure.interval)
        return pd.DataFrame.from_dict(records, "index", columns=["label", "score", "low", "high"])

    def by_fold(self, metric: str = "accuracy") -> pd.DataFrame:
        """Methods by folds."""
        scores, focus = self.scores_for(metric), self.judging.focus
        return pd.DataFrame({name: score.answers.by_fold(metric, focus) for name, score in scores.items()}).T

    def recall(self) -> pd.DataFrame:
        """The share of each class that is found, as methods by classes."""
        found = {name: score.answers.recall for name, score in self._scores.items()}
        return pd.DataFrame(found, index=self.classes).T

    def confusion(self, method: str | None = None) -> pd.DataFrame:
        """Rows by true class and predicted class, over all folds."""
        axes = [pd.Index(self.classes, name=name) for name in ("true", "predicted")]
        return pd.DataFrame(self._scores[self._name(method)].answers.confusion, *axes)

    def out_of_fold(self, method: str | None = None, beside: pd.DataFrame | None = None) -> pd.DataFrame:
        """Each tested row, under its index: its `fold`, `true` class, `prediction` and probabilities.

        Where those are mere scores, the columns say so. `beside` is a table with the same index, whose
        columns come first.
        """
        score, tested = self.scores[self._name(method)], self.tested
        assert score.answers.probabilities is not None
        kind = "probability" if score.is_calibrated else "score"
        columns = {
            "fold": tested.folds + 1,
            **({} if tested.weights is None else {"count": tested.weights.astype(np.int64)}),
            "true": self.classes[tested.truth],
            "prediction": self.classes[score.answers.predicted],
            **{f"{kind}[{name}]": score.answers.probabilities[:, at] for at, name in enumerate(self.classes)},
        }
        found = pd.DataFrame(columns, tested.index).iloc[np.argsort(tested.rows, kind="stable")]
        if beside is None:
            return found
        return beside.rename(columns={name: f"{name} (file)" for name in found}).join(found, how="right")

    def curve(self, kind: str = "roc", method: str | None = None) -> pd.DataFrame:
        """The points of "roc", "precision_recall", "calibration" or "gains", for the class of interest."""
        check_choice("kind", kind, CURVES)
        return CURVES[kind].of(self.scored(method))

    def line(self, method: str | None = None, **wanted: float | None) -> OperatingPoint:
        """What a threshold for the class of interest catches and costs, out of fold.

        Give a `threshold`; or `miss_cost` and `alarm_cost`; or `capacity`, the rows that you can act on in
        a table of this size. With none, the threshold is 0.5.
        """
        rows, settings = self.scored(method), ThresholdSettings().replace(**wanted).checked()
        return operating_point(rows, self.focus, settings, self.tested.table_rows)

    def scored(self, method: str | None = None) -> Scored:
        """A method's tested rows, with the class of interest as their focus."""
        return self.scores[self._name(method)].answers.scored(self.focus)

    def _name(self, method: str | None) -> str:
        if method is None:
            return next(iter(self._scores))
        check_choice("method", method, self._scores)
        return method

    def scores_for(self, metric: str) -> dict[str, Score]:
        """As `scores`, without the work for probabilities that this metric does not need."""
        check_choice("metric", metric, METRICS)
        return self.scores if METRICS[metric].needs_probabilities else self._scores

    def __repr__(self) -> str:
        table = self.to_frame().set_index("label").rename_axis(None)
        shares = (100 * table[["accuracy", "low", "high", "balanced_accuracy"]]).round(1)
        shown = pd.concat([shares, table[[name for name in METRICS if name != "accuracy"]].round(3)], axis=1)
        lines = [str(self.verdict or ""), shown.to_string(), self.tested.how, *self.notes]
        return "\n".join(filter(None, lines))


def run_comparison(
    folds: Folds,
    methods: Sequence[Method],
    settings: Settings,
    judging: Judging,
    selection_first: bool = False,
    *,
    lowest: float | None = None,
    is_quick: bool = False,
    progress: Progress | None = None,
) -> Comparison:
    """`is_quick` puts off the probabilities, unless the metric needs them."""
    tested, metric = folds.tested, judging.metric or "accuracy"
    tested.focus(judging.focus)  # A wrong name is refused before the work.
    is_quick = is_quick and not METRICS[metric].needs_probabilities
    variants: list[tuple[Any, ...]] = [(method, settings, lowest, None, not is_quick) for method in methods]
    if selection_first and tested.is_own_table:
        raise FPCError(
            "selection_first shows a leak between folds, and a test table has none. Leave one out."
        )
    if selection_first:
        peeking = [method for method in methods if method.features in FEATURE_SETS]
        variants += [(method, settings, lowest, folds.whole, not is_quick) for method in peeking]
    cuts = {name: at for method in methods for name, at in method.cuts(settings).items()}
    again = partial(run_comparison, folds, settings=settings, judging=judging, lowest=lowest)
    notes = (*folds.notes, *own_cuts(cuts))
    result = Comparison({}, tested, judging, None, notes, again if is_quick else None)
    report = progress and (lambda done, total, _: progress(done, total, result if result._scores else None))
    for at, outcomes in enumerate(folds.by_variant(predict, variants, report)):
        score = Score(variants[at][0], at >= len(methods), out_of_fold(tested, outcomes))
        scores, notes = result._scores | {score.name: score}, (*result.notes, *_notes(score, outcomes))
        result = replace(result, _scores=scores, notes=notes)
        result = replace(result, verdict=result.verdict or _verdict(folds, result, settings, lowest))
    return result


def _notes(score: Score, outcomes: Sequence[Outcome]) -> list[Note]:
    noted = [outcome.notes for outcome in outcomes if outcome.notes]
    lead = f"{score.name}, in {len(noted)} of {len(outcomes)} folds:" if outcomes[1:] else f"{score.name}:"
    notes = [note if isinstance(note, Note) else Note("model", note) for note in next(iter(noted), ())]
    unscored = Note("scores_only", f"{score.name} gives scores and no probabilities, so it has no log loss.")
    return [note.after(lead) for note in notes] + [unscored] * score.answers.is_ranking_only


def _verdict(folds: Folds, result: Comparison, settings: Settings, lowest: float | None) -> Verdict | None:
    names, metric, focus = headline_methods(settings), result.metric, result.judging.focus
    if not result._scores.keys() >= set(names[:2]):
        return None
    guess = out_of_fold(folds.tested, [predict(fold, METHODS[names[2]], settings) for fold in folds.parts])
    answers = [*(result._scores[name].answers for name in names[:2]), guess]
    verdict = reach_verdict(answers, metric, focus, settings.classifier, result.notes)
    is_estimate = not np.array_equal(folds.tested.blocks, folds.tested.folds)
    if verdict.is_on_later_rows and not is_estimate:
        latest = result._scores[names[0]].answers.by_fold(metric, focus)[-1]
        verdict = replace(verdict, latest=None if np.isnan(latest) else float(latest))
    if not folds.leaks:
        return verdict
    variant = METHODS[names[0]], settings, lowest, None, METRICS[metric].needs_probabilities
    blind = out_of_fold(folds.tested, list(folds.without(folds.leaks).run(predict, [variant])))
    return replace(verdict, giveaways=folds.leaks, without=blind.value(metric, focus))
