"""Like with like: whether a gap is another column's doing, or a thing of the past."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd

from fpc_core.findings.evidence import Evidence, Gap, ratio
from fpc_core.findings.sample import Sample, crossed
from fpc_core.runtime.cancel import checkpoint

# A gap vanishes if it falls to the first share of its size, or to the second and is no longer significant.
_GONE, _MOSTLY_GONE = 0.2, 0.5
_RESTATES, _ROWS_RANKED = 0.999, 20_000
_GIVEAWAY = 0.8  # The share of the outcome's variance at which a column only restates the outcome.


class Explanation(NamedTuple):
    """The column within whose values a gap vanishes, or None if it vanishes in the later rows."""

    column: str | None
    is_reversed: bool


class Confounders:
    """Every column with one value a row. Those `left_out` count too, unless they restate the outcome."""

    def __init__(self, evidence: Evidence, left_out: Collection[str], levels: dict[str, np.ndarray]) -> None:
        """`levels` keeps each column's strata, for other outcomes of the same sample."""
        self.evidence, sample = evidence, evidence.sample
        self._within = {}
        for name, feature in sample.reader.features.items():
            if feature.is_single_valued and "equals" in feature.tests:
                if name not in levels:
                    levels[name] = crossed(sample.strata, sample.levels(name))
                within = evidence.within(levels[name])
                is_left_out = feature.column in left_out or name in left_out
                if not is_left_out or _explained(within.by_stratum(sample.everything)) < _GIVEAWAY:
                    self._within[name] = within

    def explanation(self, group: np.ndarray, among: np.ndarray, own: str) -> Explanation | None:
        """For the gap of a condition on the feature `own`.

        Only a column that says more of the outcome can explain it, so that near copies do not cancel out.
        """
        evidence = self.evidence
        if (plain := evidence.gap(group, among)).size <= 0:
            return None
        best, most = None, _explained(np.hstack(evidence.sides(group, among)))
        if own in self._within:
            most = max(most, _explained(self._within[own].by_stratum(among)))
        for name, within in self._within.items():
            checkpoint()
            inside, outside = within.sides(group, among)
            sizes, sums, _ = both = inside + outside
            leverage = inside[0] @ ratio(outside[0], sizes)
            is_smaller = (
                inside[1] - inside[0] * ratio(sums, sizes)
            ).sum() < _MOSTLY_GONE * plain.size * leverage
            is_stronger = is_smaller and (share := _explained(both)) > most + 1e-9
            if is_stronger and _vanishes(gap := within.gap(group, among), plain):
                best, most = Explanation(name, gap.size < -2 * gap.error), share
        later = evidence.sample.later
        if best is None and later is not None and _vanishes(gap := evidence.gap(group, among & later), plain):
            return Explanation(None, gap.size < -2 * gap.error)
        return best


def restating(sample: Sample, values: np.ndarray) -> list[str]:
    """The numeric columns that rank the rows as the outcome does, as its logarithm would, unless all do."""
    rows = np.flatnonzero(sample.weights)
    rows = rows[:: len(rows) // _ROWS_RANKED + 1]
    features, outcome = sample.reader.features, pd.Series(values[rows]).rank()
    ranks = {
        name: pd.Series(sample.reader.values(name)[rows]).rank()
        for name in features
        if features[name].is_numeric
    }
    found = [
        name
        for name, own in ranks.items()
        if min(own.nunique(), outcome.nunique()) > 20 and abs(own.corr(outcome)) > _RESTATES
    ]
    return found if len(found) < len(features) else []


def _vanishes(gap: Gap, plain: Gap) -> bool:
    """Where like rows are too few to tell the gap from its plain size, nothing is claimed."""
    is_small = gap.size < _GONE * plain.size or (gap.size < _MOSTLY_GONE * plain.size and gap.p > 0.01)
    return is_small and gap.size + 2 * gap.error < plain.size


def _explained(by_stratum: np.ndarray) -> float:
    """The adjusted R² of the strata."""
    sizes, sums, squares = by_stratum
    within = (squares.sum() - sums @ ratio(sums, sizes)) / max(sizes.sum() - np.count_nonzero(sizes), 1)
    overall = (squares.sum() - sums.sum() ** 2 / sizes.sum()) / max(sizes.sum() - 1, 1)
    return float(1 - within / overall) if overall > 0 else 0.0
