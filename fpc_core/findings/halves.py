"""A table in two parts: rows to search, and untouched rows to confirm on."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import compress
from typing import Self

import numpy as np

from fpc_core.evaluation.learning_set import LearningSet
from fpc_core.items.vocabulary import Vocabulary
from fpc_core.learners.training import Training
from fpc_core.messages.notes import Note
from fpc_core.settings.learning import Settings

# Every visitor gets the same items, whatever the sliders say: a finding's cuts are moved later anyway.
ITEM_SETTINGS = Settings(binning="mdl+frequency", n_bins=8, one_sided=True)
_MAX_SEARCHED = 30_000


@dataclass(frozen=True, eq=False)
class Halves:
    """`confirming` is a part of `whole`, or a test table. `target` is the class column's name, if any."""

    whole: LearningSet
    searching: LearningSet
    confirming: LearningSet
    target: str | None
    notes: tuple[Note, ...]

    @classmethod
    def of(cls, whole: LearningSet, first: LearningSet, second: LearningSet, target: str | None) -> Self:
        notes = []
        if first is whole:
            notes.append(Note("halves_by_table", "The test table confirms."))
        elif whole.split.order is not None:
            notes.append(
                Note("halves_by_time", "The earlier rows were searched, and the later ones confirm.")
            )
        if second.split.groups is not None:
            text = "Copies, and rows of one group, are not separate evidence: one row of each confirms."
            notes.append(Note("halves_by_group", text))
        if len(first.labels) > _MAX_SEARCHED:
            first = first.take(first.split.sample(first.labels, _MAX_SEARCHED, least=1000))
        return cls(whole, first, one_of_each_group(second), target, tuple(notes))


def one_of_each_group(rows: LearningSet) -> LearningSet:
    if (groups := rows.split.groups) is None:
        return rows
    shuffled = np.random.default_rng(0).permutation(len(groups))
    return rows.take(np.sort(shuffled[np.unique(groups[shuffled], return_index=True)[1]]))


def without_columns(training: Training, columns: Collection[str]) -> Training:
    """The same rows, with no item on these columns."""
    features, groups = training.vocabulary.features, training.vocabulary.groups
    is_kept = [feature.column not in columns for feature in features]
    vocabulary = Vocabulary(tuple(compress(features, is_kept)), tuple(compress(groups, is_kept)))
    bits = training.table.bits[np.repeat(is_kept, [len(group) for group in groups])]
    return Training(vocabulary, replace(training.table, bits=bits), training.classes, training.split)
