"""One test for a rate or a mean, with weights, strata and clusters; and the intervals that go with it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit, gammaln, log_expit, log_ndtr, ndtr, ndtri, stdtr, stdtrit

from fpc_core.evaluation.judging.statistics import wilson_interval
from fpc_core.findings.sample import Sample, crossed, sums_by
from fpc_core.runtime.lazy import cached_property

_TAIL = 0.02  # Of the values on either side of the median, the share that is winsorised.
_TINY, _RIDGE = 1e-9, 1e-3
_FEWEST_IN_A_CELL = 3


class Gap(NamedTuple):
    """How far a group's score lies above that of like rows, with the one-sided p-value of that."""

    size: float = 0.0
    error: float = math.inf
    p: float = 1.0
    design_effect: float = 1.0


class Level(NamedTuple):
    """A group's rows, and their rate or mean with its 95% interval."""

    rows: float
    mean: float
    low: float
    high: float


class _Cells(NamedTuple):
    """Each row's cell, and each cell's cluster and stratum."""

    of_row: np.ndarray
    cluster: np.ndarray
    stratum: np.ndarray


@dataclass(frozen=True, eq=False)
class Evidence:
    """Tests whether groups of the sample have high `values` (low ones, if `sign` is -1) within `strata`."""

    sample: Sample
    values: np.ndarray
    sign: int
    strata: np.ndarray

    @cached_property
    def is_rate(self) -> bool:
        return bool(((self.values == 0) | (self.values == 1)).all())

    @cached_property
    def limits(self) -> tuple[float, float]:
        """Where the values are winsorised, so that a few extreme ones decide nothing."""
        kept, weights = self.values[self.sample.weights > 0], self.sample.weights[self.sample.weights > 0]
        low, high = float(kept.min()), float(kept.max())
        if not self.is_rate:
            median = _quantile(kept, weights, 0.5)
            low = _quantile(kept, weights * (kept < median), _TAIL) if low < median else low
            high = _quantile(kept, weights * (kept > median), 1 - _TAIL) if high > median else high
        return low, high

    @cached_property
    def scores(self) -> np.ndarray:
        """The winsorised values on a scale from 0 to 1, on which a finding is high."""
        low, high = self.limits
        scores = (self.values.clip(low, high) - low) / (high - low or 1)
        return scores if self.sign > 0 else 1 - scores

    @cached_property
    def moments(self) -> np.ndarray:
        return _moments(self.scores, self.sample.weights)

    @cached_property
    def n_strata(self) -> int:
        return int(self.strata.max()) + 1

    @cached_property
    def stratum_means(self) -> np.ndarray:
        sizes, sums, _ = self.by_stratum(self.sample.everything)
        return ratio(sums, sizes)

    def within(self, strata: np.ndarray) -> "Evidence":
        finer = Evidence(self.sample, self.values, self.sign, strata)
        vars(finer).update(is_rate=self.is_rate, scores=self.scores, moments=self.moments)
        return finer

    def by_stratum(self, rows: np.ndarray) -> np.ndarray:
        """The weight of these rows, and their sums of scores and of squared scores."""
        if rows is self.sample.everything:
            return self._totals
        return sums_by(self.strata, self.n_strata, rows, self.moments)

    @cached_property
    def _totals(self) -> np.ndarray:
        return sums_by(self.strata, self.n_strata, self.sample.everything, self.moments)

    def sides(self, group: np.ndarray, among: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """`by_stratum` for a group, and for the other rows `among` which it lies."""
        inside = self.by_stratum(group & among)
        return inside, self.by_stratum(among) - inside

    def gap(self, group: np.ndarray, among: np.ndarray) -> Gap:
        """Compare a group with the other rows `among` which it lies. The p-value is the larger of two.

        One is Fisher's, on the table of counts that has the gap's own size and null variance: that of
        Cochran, Mantel and Haenszel, times Rao and Scott's design effect. It is safe for a skewed outcome.
        The other, for means and clusters, is a t-test with a sandwich variance. It allows unequal spread.
        """
        (n1, s1, q1), (n0, s0, q0) = self.sides(group, among)
        share, mean = ratio(n1, n1 + n0), ratio(s1 + s0, n1 + n0)
        leverage = n1 * (1 - share)
        variances = ratio(q1 + q0 - (s1 + s0) * mean, n1 + n0 - 1)
        total, variance = leverage.sum(), leverage @ variances
        if variance < _TINY * (1 + total) or total < 1e-6:
            return Gap()
        size = (s1 - n1 * mean).sum() / total
        fits, contrasts = (mean + size * (1 - share), mean - size * share), (1 - share, -share)
        sandwiches, effect = [], 1.0
        if not self.is_rate:
            squares = (q1 - 2 * fits[0] * s1 + n1 * fits[0] ** 2, q0 - 2 * fits[1] * s0 + n0 * fits[1] ** 2)
            spread = contrasts[0] ** 2 @ squares[0] + contrasts[1] ** 2 @ squares[1]
            sandwiches.append((spread, total**2 / (n1 @ contrasts[0] ** 4 + n0 @ contrasts[1] ** 4)))
        for cells, correlation in zip(self._cells, self._correlations, strict=True):
            errors = balances = leverages = np.zeros(1)
            for side, fit, contrast in zip((among & group, among & ~group), fits, contrasts, strict=True):
                sizes, sums, _ = sums_by(cells.of_row, len(cells.cluster), side, self.moments)
                own = contrast[cells.stratum]
                errors = errors + np.bincount(cells.cluster, own * (sums - sizes * fit[cells.stratum]))
                balances = balances + np.bincount(cells.cluster, own * sizes)
                leverages = leverages + np.bincount(cells.cluster, own**2 * sizes)
            effect = max(effect, 1 + correlation * (balances @ balances / total - 1))
            sandwiches.append((errors @ errors, total**2 / (leverages @ leverages)))

        rate = leverage @ mean / total
        part = leverage @ share / total
        rows = 1 + total**2 * rate * (1 - rate) / (variance * effect * part * (1 - part))
        p = fisher_p(rows * part * (rate + size * (1 - part)), rows * part, rows * rate, rows)
        error = math.sqrt(variance * effect) / total
        for spread, units in sandwiches:  # `units` is the effective number of rows or clusters.
            if units < 1.5:
                return Gap(size)
            own_error = math.sqrt(max(spread, _TINY**2) * units / (units - 1)) / total
            p, error = max(p, stdtr(units - 1, -size / own_error)), max(error, own_error)
        return Gap(float(size), error, float(p), effect)

    def level(self, group: np.ndarray) -> Level:
        """Of the values as they are. A rate gets Wilson's interval on the effective number of rows."""
        weights, values = self.sample.weights[group], self.values[group]
        if not (rows := float(weights.sum())):
            return Level(0, math.nan, math.nan, math.nan)
        mean = float(weights @ values / rows)
        errors = weights * (values - mean)
        squares, effect, units = float(errors @ (values - mean)), 1.0, rows
        for clusters in self.sample.clusterings:
            sizes, sums = np.bincount(clusters[group], weights), np.bincount(clusters[group], errors)
            crowd = float(sizes @ sizes / rows)
            units = min(units, rows / crowd)
            is_measurable = squares > 0 and rows / crowd >= 1.5
            effect = max(
                effect, float(sums @ sums) / squares / (1 - crowd / rows) if is_measurable else crowd
            )
        if self.is_rate:
            return Level(
                rows, mean, *map(float, wilson_interval(min(mean, 1) * (rows / effect), rows / effect))
            )
        if units < 1.5 or not squares:
            return Level(rows, mean, *((mean, mean) if units >= 1.5 else (math.nan, math.nan)))
        # Hall's transformation: a skewed outcome's interval reaches further on the side of its long tail.
        deviation = math.sqrt(squares / (rows - 1))
        skew = (errors / deviation) @ ((values - mean) / deviation) ** 2 / rows / math.sqrt(rows) / 3
        edges = np.array([1, -1]) * stdtrit(units - 1, 0.975)
        if abs(skew) > 1e-6:
            # Past the root's turn, one outlier would send the bound far off.
            least = min(0, 1 - abs(skew) * edges[0]) ** 3
            edges = (np.cbrt((1 + 3 * skew * (edges - skew / 2)).clip(least)) - 1) / skew
        return Level(rows, mean, *(mean - edges * deviation * math.sqrt(effect / rows)).tolist())

    def like_mean(self, group: np.ndarray) -> float:
        """The mean of all rows, with the strata mixed as they are in the group."""
        weights = self.sample.weights
        means = ratio(np.bincount(self.strata, weights * self.values), np.bincount(self.strata, weights))
        sizes = self.by_stratum(group)[0]
        return float(sizes @ means / sizes.sum()) if sizes.any() else math.nan

    def interaction(self, conditions: Sequence[np.ndarray], design_effect: float) -> tuple[float, float]:
        """The rate that the conditions' separate effects predict for the rows that pass all of them, and the
        one-sided p-value that the true rate is higher. Separate effects add in log-odds."""
        if not (self.is_rate and 2 <= len(conditions) <= 8 and self.n_strata == 1):
            return math.nan, 1.0
        codes = np.packbits(conditions, axis=0, bitorder="little")[0].astype(np.int32)
        cells = np.arange(2 ** len(conditions))
        rows, hits, _ = sums_by(codes, len(cells), self.sample.everything, self.moments) / design_effect
        # A cell that all but lacks a class has no odds, and would predict anything.
        if min(hits.min(), (rows - hits)[:-1].min()) < _FEWEST_IN_A_CELL:
            return math.nan, 1.0
        separate = np.column_stack([np.ones(len(cells)), *(cells >> at & 1 for at in range(len(conditions)))])
        _, plain = _logistic(separate, hits, rows)
        weights, joint = _logistic(np.column_stack([separate, cells == cells[-1]]), hits, rows)
        z = math.copysign(math.sqrt(2 * max(joint - plain, 0)), weights[-1])
        return float(expit(weights[:-1].sum())), float(ndtr(-z))

    @cached_property
    def _cells(self) -> list[_Cells]:
        found = []
        for clusters in self.sample.clusterings:
            codes = crossed(clusters, self.strata)
            example = np.empty(codes.max() + 1, np.int64)
            example[codes] = np.arange(len(codes))
            found.append(_Cells(codes, clusters[example], self.strata[example]))
        return found

    @cached_property
    def _correlations(self) -> list[float]:
        """For each clustering, the correlation of two rows of one cluster."""
        found = []
        for clusters in self.sample.clusterings:
            errors = _moments(self.scores - self.stratum_means[self.strata], self.sample.weights)
            sizes, sums, squares = sums_by(clusters, clusters.max() + 1, self.sample.everything, errors)
            possible = (sizes @ sizes - sizes.sum()) * squares.sum() / sizes.sum()
            found.append(float(np.clip((sums @ sums - squares.sum()) / max(possible, _TINY), 0, 1)))
        return found


def fisher_p(hits: float, rows: float, all_hits: float, all_rows: float) -> float:
    """Fisher's exact test, one-sided, that a part has a higher rate than the rest. Counts may be fractional.

    >>> round(fisher_p(4, 4, 4, 8), 4)  # The lady tasting tea: 1 in 70.
    0.0143
    """
    most = min(rows, all_hits)
    if hits * all_rows <= all_hits * rows:
        return 1.0
    terms = min(most - hits + 1e-6, 20 + 6 * math.sqrt(most))  # Those further out add nothing.
    tail = min(hits, most) + np.arange(int(max(terms, 0)) + 1)
    ways = _log_choose(all_hits, tail) + _log_choose(all_rows - all_hits, rows - tail)
    return min(float(np.exp(ways - _log_choose(all_rows, rows)).sum()), 1.0)


def shrinkage(p: float, bar: float) -> float:
    """The share of a gap to expect in new rows, given that it was chosen for a p-value under `bar`.

    It is the mean of the likelihood conditional on that choice, over true gaps from none up.

    >>> round(shrinkage(1e-30, 1e-6), 2), round(shrinkage(1e-6, 1e-6), 2)
    (1.0, 0.41)
    """
    z = -ndtri(max(p, 1e-300))
    if z <= 0:
        return 0.0
    truths = np.linspace(0, z + 6, 500)
    likelihood = np.exp(-((z - truths) ** 2) / 2 - log_ndtr(truths - min(-ndtri(bar), z)))
    return min(float(likelihood @ truths / likelihood.sum() / z), 1.0)


def holm(p_values: Sequence[float]) -> list[float]:
    """P-values that allow for the whole list having been tested.

    >>> holm([0.04, 0.01, 0.03])
    [0.06, 0.03, 0.06]
    """
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1).tolist()


def ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    """0 where there is nothing to divide by."""
    return np.divide(above, below, out=np.zeros(np.shape(above)), where=below > _TINY)


def _moments(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return np.column_stack([weights, weights * values, weights * values**2])


def _quantile(values: np.ndarray, weights: np.ndarray, share: float) -> float:
    return float(np.quantile(values, share, weights=weights, method="inverted_cdf"))


def _log_choose(n: float, k: np.ndarray | float) -> np.ndarray:
    return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)


def _logistic(design: np.ndarray, hits: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, float]:
    """The weights and the log-likelihood. A slight ridge keeps a pure cell's weight finite."""
    weights = np.zeros(design.shape[1])
    for _ in range(100):
        rates = expit(design @ weights)
        curvature = (design.T * rows * rates * (1 - rates)) @ design + _RIDGE * np.eye(len(weights))
        step = np.linalg.solve(curvature, design.T @ (hits - rows * rates) - _RIDGE * weights)
        weights += step / max(1.0, np.abs(step).max())
        if np.abs(step).max() < 1e-6:
            break
    odds = design @ weights
    return weights, float(hits @ log_expit(odds) + (rows - hits) @ log_expit(-odds))
