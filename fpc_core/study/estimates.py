"""Compare and Tune for someone who is watching: on a large table, labelled estimates come first."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from fpc_core.evaluation.comparing.comparison import Comparison, run_comparison
from fpc_core.evaluation.comparing.methods import find_methods
from fpc_core.evaluation.comparing.tuning import DELTAS, NESTED_WORK, SUPPORTS, Tuning, TuningGrid, run_tuning
from fpc_core.evaluation.folds import Folds
from fpc_core.messages.notes import Note
from fpc_core.runtime.request import Progress
from fpc_core.settings.judging import Judging
from fpc_core.settings.learning import Settings
from fpc_core.study.study import Study

T = TypeVar("T")

ESTIMATE = "estimate"  # The code of the note that labels one.
_LARGE_WORK = 15_000  # Rows times SVMs: two classes take one, and more classes one each.
_STEPS = 10_000


def compare_in_stages(
    study: Study,
    settings: Settings,
    judging: Judging,
    methods: Sequence[str],
    selection_first: bool = False,
    progress: Progress | None = None,
) -> Comparison:
    """The result of `Study.compare`."""
    found = find_methods(methods)

    def run(folds: Folds, report: Progress | None) -> Comparison:
        return run_comparison(folds, found, settings, judging, selection_first, progress=report)

    return _in_stages(study.folds, run, progress)


def tune_in_stages(
    study: Study, settings: Settings, judging: Judging, progress: Progress | None = None
) -> Tuning:
    """The result of `Study.tune`."""
    grid, folds = TuningGrid(settings, judging, SUPPORTS, DELTAS), study.own_folds
    if progress is None or not _is_large(folds):
        return run_tuning(folds, grid, study.folds, progress)
    share = 1 / (1 + NESTED_WORK * (study.folds is folds))
    filled = _in_stages(folds, lambda part, report: run_tuning(part, grid, None, report), progress, share)
    reached = round(_STEPS * share)
    return run_tuning(
        folds,
        grid,
        study.folds,
        lambda done, total, _: progress(max(_STEPS * done // total, reached), _STEPS, filled),
    )


def _is_large(folds: Folds) -> bool:
    n_rows, n_classes = len(folds.whole.labels), len(folds.whole.classes)
    return n_rows * (1 if n_classes == 2 else n_classes) > _LARGE_WORK


def _in_stages(
    folds: Folds, run: Callable[[Folds, Progress | None], T], progress: Progress | None, share: float = 1
) -> T:
    """A sample, then one more fold at a time. Each stage finds the folds before it in the cache."""
    if progress is None or not _is_large(folds):
        return run(folds, progress)
    stages = [
        replace(part, notes=(Note(ESTIMATE, f"An estimate from {source}."), *part.notes))
        for part, source, _ in folds.estimates()
    ]
    # In folds. The pilot, if there is one, counts as half.
    ends = np.arange(1, len(stages) + 2) - (len(stages) == len(folds)) / 2
    marks, shown = np.append(0, ends) * share / ends[-1], None

    def report(at: int, done: int, total: int, so_far: Any) -> None:
        reached = np.interp(at + done / total, range(len(marks)), marks)
        progress(round(_STEPS * reached), _STEPS, shown if at else so_far)

    for at, stage in enumerate(stages):
        shown = run(stage, partial(report, at))
        report(at + 1, 0, 1, None)
    return run(folds, partial(report, len(stages)))
