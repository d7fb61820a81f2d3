"""Two quick trials on a sample, run once for a table: for drift, and for a column that leaks the class."""

import re
from dataclasses import replace

import numpy as np

from fpc_core.data.guessing.giveaways import find_giveaways
from fpc_core.evaluation.comparing.methods import METHODS, predict
from fpc_core.evaluation.folds import Folds
from fpc_core.evaluation.judging.scores import Measure, out_of_fold
from fpc_core.evaluation.judging.verdict import paired_test
from fpc_core.evaluation.learning_set import LearningSet
from fpc_core.learners.split import Part, Split
from fpc_core.learners.splitting.days import date_columns, known_times
from fpc_core.messages.notes import Note, Remedy
from fpc_core.messages.wording import quote
from fpc_core.patterns.starting_settings import usual_settings
from fpc_core.settings.metrics import METRICS, leading_metric

_MOST_ROWS = 4000
_FEWEST_ROWS = 80
_PERIODS = 4
_MOST_DATES = 3
_CLEAR_LOSS, _CLEAR_P = 0.03, 0.01
_BIRTH = re.compile(r"(?i)birth|born|\bdob\b|geburt|naissance|nacimiento")
_SHUFFLE = Remedy("To shuffle rows instead, pass order=False.", "To shuffle rows, pass --no-order.", "")


def find_drift(whole: LearningSet) -> tuple[Split, Note] | None:
    """The split by a date column, if learning from the past does clearly worse than from shuffled rows."""
    names = [name for name in date_columns(whole.table) if not _BIRTH.search(name)]
    for name in names[:_MOST_DATES] if len(whole.labels) >= _FEWEST_ROWS else ():
        order = known_times(whole.table[name])
        if len(scores := _past_and_shuffled(whole.split_by(replace(whole.split, order=order)))) == 0:
            continue
        if _is_clearly_worse(*scores):
            split = replace(whole.split, order=order)
            later, shuffled = (own.metric.text(own.value) for own in scores)
            text = (
                f"The folds follow {quote(name)}, because later rows are harder: in a trial, "
                f"{scores[0].metric.in_words} was {later} on later rows and {shuffled} on shuffled ones."
            )
            split = split if split.keeps_past(whole.labels) else Split(order=order)
            return split, Note("later_rows", text, _SHUFFLE)
    return None


def find_leaks(whole: LearningSet) -> tuple[str, ...]:
    """The columns that each give the class away, if a model does clearly worse without them all."""
    if not (names := tuple(find_giveaways(whole.frame, whole.labels, whole.weights))):
        return ()
    rows = _sample(whole)
    if not (pairs := rows.split.dealt_folds(rows.labels, rows.weights, 3)):
        return ()
    folds = Folds.of_parts(rows, pairs)
    return names if _is_clearly_worse(_score(folds.without(names)), _score(folds)) else ()


def _past_and_shuffled(whole: LearningSet) -> list[Measure]:
    """Both are tested on the same rows and learn from as many, so that only time tells them apart."""
    rows = _sample(whole)
    untimed, rng = Split(rows.split.groups), np.random.default_rng(0)
    periods, sides = rows.split.blocks(rows.labels, _PERIODS), untimed.blocks(rows.labels, 2)
    past, shuffled = [], []

    def part(chosen: np.ndarray) -> Part:
        return Part(chosen, None if rows.weights is None else rows.weights[chosen])

    for period in np.unique(periods)[1:]:
        for side in range(2 if 2 * len(rows.labels) <= _MOST_ROWS else 1):
            usable, test = untimed.parted(~(is_tested := (periods == period) & (sides == side)), is_tested)
            if len(test) and len(earlier := usable[periods[usable] < period]):
                past.append((part(earlier), part(test)))
                shuffled.append((part(np.sort(rng.choice(usable, len(earlier), replace=False))), part(test)))
    rows = rows.split_by(untimed)
    return [_score(Folds.of_parts(rows, pairs)) for pairs in (past, shuffled) if pairs]


def _sample(whole: LearningSet) -> LearningSet:
    return whole.take(*whole.split.sampled(whole.labels, whole.weights, _MOST_ROWS, least=100))


def _score(folds: Folds) -> Measure:
    """Of Pat_FS, with the settings and the metric that a study starts from."""
    settings, metric = usual_settings(folds.whole.table), leading_metric(None, folds.whole.class_counts)[0]
    wants = METRICS[metric].needs_probabilities
    outcomes = [
        predict(fold, METHODS["Pat_FS/svm"], settings, wants_probabilities=wants) for fold in folds.parts
    ]
    return out_of_fold(folds.sliced().tested, outcomes).measure(metric)


def _is_clearly_worse(own: Measure, other: Measure) -> bool:
    loss = paired_test(other, own)
    return loss.value >= _CLEAR_LOSS and loss.p_value < _CLEAR_P
