"""The numbers of each cell, which is one min support and one δ. All are the library's own, as JSON values."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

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
from fpc_core.settings.judging import Judging
from fpc_core.settings.learning import Settings
from fpc_core.settings.metrics import METRICS

_PILOT_ROWS = 2000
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


@dataclass(frozen=True, eq=False)
class Grid:
    study: Studied
    cloud: Cloud
    judging: Judging

    def settings(self, min_support: float, delta: int) -> Settings:
        return self.cloud.floor.replace(min_support=min_support, delta=delta)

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

    def selection(self, min_support: float, delta: int) -> Json:
        picks = self.study.whole.selected(self.settings(min_support, delta), self.cloud.lowest(min_support))
        return {
            "ids": self.cloud.ids(picks).tolist(),
            "marginal": finite(picks.marginal, 4),
            "rowsShort": picks.rows_short,
        }

    def score(self, min_support: float, delta: int, is_awaited: bool = False) -> Json:
        """The folds of an awaited cell run at once. Otherwise it is the cells that do."""
        try:
            folds = self.study.folds if is_awaited else replace(self.study.folds, n_jobs=1)
            return _score(self._compared(folds, min_support, delta))
        except FPCError as error:
            return {"outcome": "none", "lead": "No score.", "reason": worded(error, "page")}

    def estimates(self, min_support: float, delta: int) -> Iterator[tuple[Json, int, int]]:
        """Each with the folds done and the folds in all. `score` then finds their work in the cache."""

        def estimate(folds: Folds, source: str) -> Json:
            words = {
                "lead": f"An estimate from {source}.",
                "reason": "The verdict follows once all folds are done.",
            }
            return _score(self._compared(folds, min_support, delta)) | words | {"outcome": "estimate"}

        folds = self.study.folds
        if len(folds.whole.labels) > 2 * _PILOT_ROWS:
            yield estimate(folds.pilot(_PILOT_ROWS), f"a sample of {_PILOT_ROWS:,} rows"), 0, len(folds)
        for done in (1, *range(2, len(folds), 2))[: len(folds) - 1]:
            yield estimate(folds.first(done), f"{done} of {len(folds)} folds"), done, len(folds)

    def stability(self, min_support: float, delta: int) -> list[float]:
        settings, lowest = self.settings(min_support, delta), self.cloud.lowest(min_support)
        try:
            folds = replace(self.study.own_folds, n_jobs=1)
        except FPCError:  # The score says why.
            return []
        return permutation_test.stability(self.study.whole, folds, settings, lowest).round(2).tolist()

    def chances(self, supports: Sequence[float]) -> dict[str, float]:
        whole, floor = self.study.whole, self.cloud.floor
        found = permutation_test.best_by_support(whole, floor, supports)
        return {
            piece_name("chance", at): round(min(best, 1e9), 7)
            for at, best in zip(supports, found, strict=True)
        }

    def _compared(self, folds: Folds, min_support: float, delta: int) -> Comparison:
        settings, lowest = self.settings(min_support, delta), self.cloud.lowest(min_support)
        methods = find_methods(headline_methods(settings)[:2])
        return run_comparison(folds, methods, settings, self.judging, lowest=lowest, is_quick=True)


def is_quick(whole: LearningSet) -> bool:
    return len(whole.labels) * max(len(whole.classes) - 1, 1) <= _QUICK_WORK


def piece_name(kind: str, *stops: float) -> str:
    """The view looks a piece up by this name.

    >>> piece_name("score", 0.05, 3)
    'score 0.05 3'
    """
    return " ".join([kind, *map(repr, stops)])


def compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)


def _score(result: Comparison) -> Json:
    verdict, metric = result.verdict, METRICS[result.metric]
    assert verdict is not None
    lead, _, reason = str(verdict).partition(": ")
    low, high = result.intervals().iloc[0][["low", "high"]]

    def figure(value: float) -> Json:
        return {"value": round(value, 6), "text": metric.text(value)} if math.isfinite(value) else {}

    return {
        "patterns": figure(verdict.patterns),
        "items": figure(verdict.items),
        "majority": figure(verdict.majority),
        "interval": f"{metric.text(low)} to {metric.text(high)}" if math.isfinite(high - low) else "",
        "outcome": verdict.outcome,
        "lead": f"{lead}:",
        "reason": reason,
        "how": result.tested.how,
        "method": "on your test table" if result.tested.is_own_table else "cross-validated",
        **worded_notes(result.notes),
    }
