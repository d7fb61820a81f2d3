"""One student's sheet."""

import numpy as np

from fpc_core.messages.errors import FPCError
from fpc_core.patterns.mining import mine_patterns
from fpc_core.patterns.threshold import rows_needed
from fpc_core.settings.learning import Settings
from fpc_core.study.study import Study
from fpc_core.teaching.homework.excerpt import Excerpt, Exercise, excerpt
from fpc_core.teaching.homework.gain import gain_exercises
from fpc_core.teaching.homework.rules import handy_support, rule_exercises

_CONFIDENCES = (60, 65, 70, 75, 80)


def exercises(
    study: Study, settings: Settings, target: str, seed: int, min_support: float | None = None
) -> tuple[Excerpt, list[Exercise]]:
    """Without `min_support`, one is taken that leaves few enough itemsets to list by hand."""
    rng = np.random.default_rng(seed)
    table = excerpt(study.whole, target, rng)
    need = handy_support(table) if min_support is None else rows_needed(min_support, len(table.labels))
    patterns = mine_patterns(table.items, table.labels, min_support=need, per_class=False)
    if not patterns.gain.any():
        raise FPCError(f"There is no pattern to ask about. {' '.join(patterns.notes) or 'Try another seed.'}")
    about_rules = rule_exercises(table, need, int(rng.choice(_CONFIDENCES)))
    return table, [*gain_exercises(patterns), *about_rules, _folds(study, settings)]


def sheet(title: str, table: Excerpt, exercises: list[Exercise], with_answers: bool) -> str:
    parts = [f"Homework on {title}\nLogarithms are to base 2. Give three decimals.", str(table)]
    for number, exercise in enumerate(exercises, start=1):
        parts.append(f"{number}. {exercise.question}" + f"\n   Answer: {exercise.answer}" * with_answers)
    return "\n\n".join(parts).replace(" \n", "\n") + "\n"


def _folds(study: Study, settings: Settings) -> Exercise:
    result = study.evaluate(settings, metric="accuracy")
    sizes = np.bincount(result.tested.folds, result.tested.weights)
    patterns, items = (result.by_fold().to_numpy()[:2] * sizes).round().astype(int)
    listed = [", ".join(map(str, own)) for own in (sizes.round().astype(int), patterns, items)]
    total = round(sizes.sum())
    return Exercise(
        f"Cross-validation on all columns tests {total:,} rows, in folds of {listed[0]}. With the selected "
        f"patterns it gets {listed[1]} right; with single items, {listed[2]}. What share of the rows does "
        "each get right, and in how many folds are patterns ahead, and behind?",
        f"{patterns.sum()}/{total} = {patterns.sum() / total:.3f} against {items.sum()}/{total} = "
        f"{items.sum() / total:.3f}. Ahead in {(patterns > items).sum()}, behind in "
        f"{(patterns < items).sum()}.",
    )
