"""The test, its intervals and its prices, against SciPy, published figures and simulation."""

import math
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, fisher_exact, ttest_ind

from fpc_core import Study
from fpc_core.findings.evidence import Evidence
from fpc_core.findings.sample import Sample
from fpc_core.findings.searching.space import Selector, Space
from tests.findings.test_findings import BERKELEY


def evidence_for(values, X=None, hold=(), **split):
    X = pd.DataFrame({"x": np.linspace(0, 1, len(values))}) if X is None else X
    sample = Sample.of(Study(X, np.arange(len(X)) % 2, **{"groups": False} | split).whole, None, hold)
    return Evidence(sample, np.asarray(values, float), 1, sample.strata)


def test_a_rate_gets_fisher_s_test_and_wilson_s_interval():
    for hits, misses, *others in np.random.default_rng(0).integers(1, 40, (20, 4)).tolist():
        own = evidence_for(np.repeat([1, 0, 1, 0], [hits, misses, *others]))
        group = np.arange(len(own.values)) < hits + misses
        expected = fisher_exact([[hits, misses], others], alternative="greater").pvalue
        assert min(own.gap(group, own.sample.everything).p, 0.4) == pytest.approx(min(expected, 0.4))
        interval = binomtest(hits, hits + misses).proportion_ci(method="wilson")
        assert own.level(group)[2:] == pytest.approx(interval, abs=1e-6)


def test_a_skewed_mean_s_interval_covers_and_one_outlier_does_not_blow_it_up():
    rng, everything = np.random.default_rng(0), np.ones(100, bool)
    sample = evidence_for(np.zeros(100)).sample

    def level(values):
        return Evidence(sample, values, 1, sample.strata).level(everything)

    levels = [level(rng.lognormal(size=100)) for _ in range(1000)]
    assert np.mean([own.low < math.exp(0.5) < own.high for own in levels]) > 0.92
    values = np.append(rng.normal(5.7, 2, 99), 44.5)
    assert level(values).high < values.mean() + 5 * values.std() / 10


def test_within_strata_it_is_the_test_of_mantel_and_haenszel():
    """R's mantelhaen.test(UCBAdmissions) gives χ² = 1.4269 and p = 0.2323, two-sided."""
    own = evidence_for(BERKELEY["Admit"] == "Admitted", BERKELEY[["Dept", "Freq"]], ["Dept"], counts="Freq")
    women = (BERKELEY["Gender"] == "Female").to_numpy()
    assert own.gap(women, own.sample.everything).p == pytest.approx(0.2323 / 2, abs=0.003)


def test_a_mean_gets_about_welch_s_test():
    rng, group = np.random.default_rng(0), np.arange(1000) < 200
    values = rng.uniform(-1, 1, 1000) * np.where(group, 2, 1) + 0.3 * group
    own = evidence_for(values)
    expected = ttest_ind(values[group], values[~group], equal_var=False, alternative="greater").pvalue
    assert math.log(own.gap(group, own.sample.everything).p) == pytest.approx(math.log(expected), rel=0.1)


def test_rows_that_repeat_their_cluster_count_once():
    values, group = np.repeat([1, 0, 1, 0], [15, 10, 20, 55]), np.arange(100) < 25
    once, five = evidence_for(values), evidence_for(values.repeat(5), groups=np.arange(500) // 5)
    plain = once.gap(group, once.sample.everything).p
    assert plain / 1.2 < five.gap(group.repeat(5), five.sample.everything).p < 2 * plain
    assert five.level(group.repeat(5))[1:] == pytest.approx(once.level(group)[1:], abs=0.01)


@pytest.mark.parametrize("sign", [1, -1])
def test_the_tail_of_the_test_holds_for_a_heavy_tailed_outcome(sign):
    rng = np.random.default_rng(0)
    own = evidence_for(sign * rng.pareto(1.1, 400))
    p_values = np.array([own.gap(rng.random(400) < 0.05, own.sample.everything).p for _ in range(1500)])
    assert (p_values <= 0.01).mean() <= 0.015 and (p_values <= 0.3).mean() > 0.1


def test_the_shares_of_all_conditions_sum_to_one():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "amount": pd.Series(rng.lognormal(size=500)).mask(rng.random(500) < 0.1),
            "code": rng.integers(0, 5, 500),
            "shop": rng.choice([*"abcdefg", None], 500),
        }
    )
    space, total = Space(evidence_for(np.zeros(500), X).sample, (), 1), 0
    for at, variable in enumerate(space.variables):
        values = range(1, variable.n_values + 1)
        if variable.is_ordered:
            sets = [values[first:last] for first, last in combinations(range(len(values) + 1), 2)]
        else:
            sets = [own for size in values for own in combinations(values, size)]
        for selector in (Selector(at, sum(1 << one for one in own)) for own in [*sets, [0]]):
            if share := math.exp(-space.price(selector)):
                total += share
                assert (space.passes(selector) == space.sample.reader.passes(space.item(selector))).all()
    assert total == pytest.approx(1)
