"""Thinning the words of a text column for a classifier that would otherwise weigh every one."""

import math

import numpy as np

from fpc_core.items.vocabulary import Vocabulary
from fpc_core.patterns.measures import information_gain
from fpc_core.patterns.pattern_set import Patterns

STRONGEST_TERMS = 1_000
_BY_CHANCE = 0.001


def usable_singles(vocabulary: Vocabulary, source: Patterns) -> np.ndarray:
    """Every single item; but of a column's terms, only the strongest and any that are beyond chance.

    It is done here and not in the vocabulary, so that an inner fold chooses without its held-out labels.
    """
    table = source.table
    singles, kept = table.singles(), np.ones(len(table.bits), bool)
    for at, (feature, group) in enumerate(zip(vocabulary.features, vocabulary.groups, strict=True)):
        if len(group) <= STRONGEST_TERMS or feature.is_single_valued:
            continue
        from scipy.special import chdtri

        own = np.flatnonzero(vocabulary.owners == at)
        gains = information_gain(table.count(singles[own]), table.class_counts)
        # 2 ln 2 × rows × gain is χ², with one degree of freedom for each class but one.
        significant = chdtri(len(table.class_counts) - 1, _BY_CHANCE) / (math.log(4) * table.total)
        kept[own] = (gains > significant) | (source.synergy[own] > 0)  # Alone, or with a partner.
        kept[own[np.argsort(-gains, kind="stable")[:STRONGEST_TERMS]]] = True
    return singles[kept]
