"""The numbers of each cell, which is one min support and one δ. All are the library's own, as JSON values."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol

from fpc_core.evaluation.comparing.comparison import Comparison, run_comparison
from fpc_core.evaluation.comparing.methods import find_methods, headline_methods
from fpc_core.evaluation.exploring import permutation_test
from fpc_core.evaluation.folds import Folds
from fpc_core.evaluation.learning_set import LearningSet
from fpc_core.live.cloud import Cloud
from fpc_core.live.scene import Json, finite, scene_of, worded_notes
from fpc_core.live.stops import delta_stop, support_stop
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import worded
from fpc_core.runtime.lazy import cached_property
from fpc_core.settings.judging import Judging
from fpc_core.settings.learning import Settings
from fpc_core.settings.metrics import METRICS

_QUICK_WORK = 20_000  # Rows times SVMs, up to which a cell takes well under a second.


class Studied(Protocol):
    """What is needed of a `Study`."""

    @property
    def key(self) -> str: ...
    @property
    def whole(self) -> LearningSet: ...
    @property
    def folds(self) -> Folds: ...
    @property
    def own_folds(self) -> Folds: ...


class Task(NamedTuple):
    """One piece. `kind` is "selection", "score", "stability", "estimate" or "chance"."""

    kind: str
    min_support: float
    delta: int | None = None
    folds_done: int | None = None  # Of an estimate. With none, it is from a sample.

    @property
    def name(self) -> str:
        """The view looks a piece up by it.

        >>> Task("score", 0.05, 3).name
        'score 0.05 3'
        """
        return " ".join([self.kind, *(repr(part) for part in self[1:] if part is not None)])


@dataclass(frozen=True, eq=False)
class Grid:
    study: Studied
    cloud: Cloud
    judging: Judging

    def scene(self, supports: Sequence[float], deltas: Sequence[int]) -> Json:
        metric, declared = METRICS[self.judging.metric or "accuracy"], Settings.declared()
        shuffles = permutation_test.shuffles_for(len(self.study.whole.labels))
        return scene_of(self.cloud) | {
            "supports": [support_stop(self.cloud, support) for support in supports],
            "deltas": [delta_stop(delta) for delta in deltas],
            "metric": {"title": metric.title, "help": metric.help, "lowerIsBetter": metric.is_loss},
            "help": {
                "support": declared["min_support"].help,
                "delta": declared["delta"].help,
                "chance": f"The best score in {shuffles} searches with shuffled labels: what luck reaches.",
            },
        }

    @cached_property
    def stages(self) -> dict[int, tuple[Folds, str]]:
        """Parts of the work, for estimates, by the folds in each. Pairs of folds keep two cores busy."""
        try:
            parts = self.study.folds.estimates()
            return {done: (folds, source) for folds, source, done in parts if done == 1 or done % 2 == 0}
        except FPCError:  # The score says why.
            return {}

    def tasks(self, min_support: float, delta: int) -> list[Task]:
        return [Task(kind, min_support, delta) for kind in ("selection", "score", "stability")]

    def piece(self, task: Task, is_awaited: bool = False) -> Json:
        """The folds of an awaited piece run at once. Otherwise it is the pieces that do."""
        settings = self.cloud.floor.replace(min_support=task.min_support, delta=task.delta)
        whole, lowest = self.study.whole, self.cloud.lowest(task.min_support)
        if task.kind == "selection":
            picks = whole.selected(settings, lowest)
            ids, marginal = self.cloud.ids(picks).tolist(), finite(picks.marginal, 4)
            return {"size": len(ids), "ids": ids, "marginal": marginal, "rowsShort": picks.rows_short}
        try:
            folds, source = self.study.own_folds if task.kind == "stability" else self.study.folds, ""
            if task.folds_done is not None:
                folds, source = self.stages[task.folds_done]
            folds = folds if is_awaited else replace(folds, n_jobs=1)
            if task.kind == "stability":
                shares = permutation_test.stability(whole, folds, settings, lowest)
                return {"shares": shares.round(2).tolist()}
            methods = find_methods(headline_methods(settings)[:2])
            result = run_comparison(folds, methods, settings, self.judging, lowest=lowest, is_quick=True)
            return _score(result, methods[0].name, source)
        except FPCError as error:
            return {"outcome": "none", "lead": "No score.", "reason": worded(error, "page")}

    def chances(self, supports: Sequence[float]) -> dict[str, float]:
        found = permutation_test.best_by_chance(self.study.whole, self.cloud.floor, supports)
        names = [Task("chance", support).name for support in supports]
        return dict(zip(names, found.clip(max=1e9).round(7).tolist(), strict=True))


def svm_rows(rows: LearningSet) -> int:
    """Rows times SVMs, which is what a fold costs."""
    return len(rows.labels) * max(len(rows.classes) - 1, 1)


def is_quick(whole: LearningSet) -> bool:
    return svm_rows(whole) <= _QUICK_WORK


def compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)


def _score(result: Comparison, method: str, source: str) -> Json:
    """With a `source`, an estimate."""
    verdict, metric = result.verdict, METRICS[result.metric]
    assert verdict is not None
    lead, _, reason = verdict.comparison.partition(": ")
    outcome, lead = verdict.outcome, f"{lead}:"
    if source:
        outcome, lead, reason = "estimate", f"An estimate from {source}.", "A verdict needs all folds."
    answers = result.scores_for(result.metric)[method].answers
    low, high = answers.measure(result.metric, result.judging.focus).interval

    def figure(value: float) -> Json:
        return {"value": round(value, 6), "text": metric.text(value)} if math.isfinite(value) else {}

    return {
        "patterns": figure(verdict.patterns),
        "items": figure(verdict.items),
        "majority": figure(verdict.majority),
        "interval": f"{metric.text(low)} to {metric.text(high)}" if math.isfinite(high - low) else "",
        "outcome": outcome,
        "lead": lead,
        "reason": reason,
        "alert": f"{verdict.drift} {verdict.leak}".strip(),
        "rest": "" if source else f"{verdict.baseline} {verdict.caution}".strip(),
        "how": result.tested.how,
        "method": "on your test table" if result.tested.is_own_table else "cross-validated",
        **worded_notes(result.notes),
    }
