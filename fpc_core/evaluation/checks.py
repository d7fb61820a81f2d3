"""Two quick trials on a sample, run once for a table: for drift, and for a column that leaks the class."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from fpc_core.data.guessing.giveaways import find_giveaways, gives_away
from fpc_core.data.parsing.notation import TableNotation
from fpc_core.data.parsing.time_order import time_order
from fpc_core.evaluation.comparing.methods import METHODS, predict
from fpc_core.evaluation.folds import Folds
from fpc_core.evaluation.judging.scores import Measure, OutOfFold, out_of_fold
from fpc_core.evaluation.judging.verdict import paired_test
from fpc_core.evaluation.learning_set import LearningSet
from fpc_core.items.gain import information_gain
from fpc_core.learners.split import Parts, Split
from fpc_core.learners.splitting.days import date_columns
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note, Remedy
from fpc_core.messages.wording import quote
from fpc_core.patterns.starting_settings import usual_settings
from fpc_core.settings.learning import Settings
from fpc_core.settings.metrics import METRICS, leading_metric

_MOST_ROWS, _LEAST_OF_CLASS = 4000, 100
_FOLDS = 4
_MOST_ITEMS = 100
_MOST_CLASSES = 4
_HALVED = Settings(binning="frequency", n_bins=2)  # Cuts by the classes would miss a rule that flips.
_MOST_DATES = 3
_CLEAR_LOSS, _CLEAR_P = 0.03, 0.05
_BIRTH = re.compile(r"(?i)birth|born|\bdob\b|geburt|naissance|nacimiento")
_PERIOD = re.compile(r"(?i)(?:\w*[\W_])?(?:year|yyyymm|quarter|month|week|period|date|timestamp)")
_SHUFFLE = Remedy("To shuffle rows instead, pass order=False.", "To shuffle rows, pass --no-order.", "")


def find_drift(whole: LearningSet) -> tuple[Split, Note] | None:
    """The split by a column of times, if learning from the past does clearly worse than shuffling."""
    for name, order in islice(_time_columns(whole.table), _MOST_DATES):
        split = replace(whole.split, order=order)
        # Ordered folds learn from fewer rows, so a worse score alone would not show that anything drifts.
        if not _changes_with_time(rows := whole.split_by(split).sample(_MOST_ROWS, _LEAST_OF_CLASS)):
            continue
        past = rows.split.folds(rows.labels, _FOLDS)
        for which, pairs in (("later", past), ("the latest", past[-1:])):
            if (scores := _past_and_shuffled(rows, pairs)) and _is_clearly_worse(*scores):
                later, shuffled = (own.metric.text(own.value) for own in scores)
                words = scores[0].metric.in_words
                text = (
                    f"The folds follow {quote(name)}. In a trial on {which} rows, {words} "
                    f"was {later} when learned from the past, and {shuffled} from shuffled rows."
                )
                return split, Note("later_rows", text, _SHUFFLE)
    return None


def find_leaks(whole: LearningSet) -> tuple[str, ...]:
    """The columns that each give the class away, if a model does clearly worse without them all."""
    found = [*find_giveaways(whole.frame, whole.labels, whole.weights), *_with_telling_item(whole)]
    if not (names := tuple(dict.fromkeys(found))):
        return ()
    rows = whole.sample(_MOST_ROWS, _LEAST_OF_CLASS)
    if not (pairs := rows.split.dealt_folds(rows.labels, rows.weights, _FOLDS)):
        return ()
    folds = Folds.of_parts(rows, pairs)
    return names if _is_clearly_worse(_score(folds.without(names)), _score(folds)) else ()


def _with_telling_item(whole: LearningSet) -> Iterator[str]:
    """Columns that must be read first, in which one word, step or range gives the class away."""
    roles, dtypes = TableNotation.of(whole.table).roles, whole.table.dtypes
    read = {name for name, role in roles.items() if role not in ("ignored", "category")}
    if not (names := [name for name in whole.table if name in read and dtypes[name].kind == "O"]):
        return
    rows = whole.sample(_MOST_ROWS, _LEAST_OF_CLASS).on(whole.table[names], "to be read")
    training = rows.training(Settings())
    table, vocabulary = training.table, training.vocabulary
    counts, is_known = table.count(table.singles()), table.class_counts > 0
    gains = information_gain(counts, table.class_counts)
    for at in pd.Series(gains).groupby(vocabulary.owners).idxmax():
        if gives_away(np.array([counts[at], table.class_counts - counts[at]])[:, is_known]):
            yield vocabulary.features[vocabulary.owners[at]].column


def _time_columns(frame: pd.DataFrame) -> Iterator[tuple[str, np.ndarray]]:
    """Dates, then months, quarters and the like, with each row's rank. A row with no time comes first."""
    periods = (name for name in frame if _PERIOD.fullmatch(name))
    for name in dict.fromkeys([*date_columns(frame), *periods]):
        try:
            times = time_order(frame[name])
        except FPCError:  # Its order is unclear, and nobody asked for it.
            continue
        known = np.unique(times[~np.isnan(times)])
        # A month or a week with no year comes round again.
        if len(known) > 2 and known[-1] > 53 and np.isnan(times).mean() < 0.5 and not _BIRTH.search(name):
            yield name, pd.factorize(times, sort=True)[0].astype(np.int64)


def _changes_with_time(rows: LearningSet) -> bool:
    """A χ² test of equal class shares in every period: for all rows, each item and each pair."""
    table = rows.training(_HALVED).table
    sizes = table.count(np.arange(len(table.bits))[:, None]).sum(axis=1)
    items = table.unpack(table.bits[np.argsort(abs(sizes - rows.n_rows / 2))[:_MOST_ITEMS]])
    items = np.vstack([items, np.ones(len(rows.labels))]).astype(np.float32)
    weights = np.ones(len(rows.labels)) if rows.weights is None else rows.weights
    periods = rows.split.blocks(rows.labels, int(np.clip(len(rows.labels) // 50, 2, 12)))

    def pairs_by_period(values: np.ndarray) -> np.ndarray:
        chosen = (periods == period for period in np.unique(periods))
        return np.array(
            [(items[:, own] * values[own].astype(np.float32)) @ items[:, own].T for own in chosen]
        )

    matched, least = pairs_by_period(weights), 1.0
    labels = np.argsort(-rows.class_counts)[: min(len(rows.classes) - 1, _MOST_CLASSES)]
    for label in labels:
        hits = pairs_by_period(weights * (rows.labels == label))
        rate = hits.sum(axis=0) / np.maximum(matched.sum(axis=0), 1)
        # The 1 keeps a few rows of a rare class from passing for a change.
        statistic = (np.square(hits - matched * rate) / (matched * rate * (1 - rate) + 1)).sum(axis=0)
        least = min(least, chdtrc(max(len(matched) - 1, 1), statistic.max()))
    return least * len(labels) * len(items) ** 2 / 2 < _CLEAR_P


def _past_and_shuffled(rows: LearningSet, past: Parts) -> list[Measure]:
    """The scores of these ordered folds, and of shuffled folds on the rows that those test."""
    rows = rows.split_by(Split(rows.split.groups))
    if not (past and (shuffled := rows.split.folds(rows.labels, _FOLDS))):
        return []
    tested = np.concatenate([test for _, test in past])
    shuffled = [(train, np.intersect1d(test, tested)) for train, test in shuffled]
    parts = ([(rows.part(a), rows.part(b)) for a, b in own if len(b)] for own in (past, shuffled))
    return [_score(Folds.of_parts(rows, pairs)) for pairs in parts]


def _score(folds: Folds) -> Measure:
    """Of Pat_FS, with the settings and the metric that a study starts from."""
    settings, metric = usual_settings(folds.whole.table), leading_metric(None, folds.whole.class_counts)[0]
    wants = METRICS[metric].needs_probabilities
    outcomes = [
        predict(fold, METHODS["Pat_FS/svm"], settings, wants_probabilities=wants) for fold in folds.parts
    ]
    # In table order, so that the slices of any folds that test these rows are the same.
    found, order = out_of_fold(folds.tested, outcomes), np.argsort(folds.tested.rows, kind="stable")
    pooled = replace(folds.tested.take(order), folds=np.zeros_like(order), overlap=0)
    probabilities = None if found.probabilities is None else found.probabilities[order]
    return OutOfFold(
        replace(folds, tested=pooled).sliced().tested, found.predicted[order], probabilities
    ).measure(metric)


def _is_clearly_worse(own: Measure, other: Measure) -> bool:
    loss = paired_test(other, own)
    return loss.value >= _CLEAR_LOSS and loss.p_value < _CLEAR_P
