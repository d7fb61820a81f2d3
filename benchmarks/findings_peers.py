"""What other tools call a finding: those of their top ten that pass a test at 0.05 / 10."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import binomtest, fisher_exact, ttest_1samp, ttest_ind

from fpc_core import Settings, Study

_TOP, _DEPTH = 10, 3


@dataclass(frozen=True)
class Claim:
    """A group that a method calls real, with the 95% interval and the estimate that it gives for its mean."""

    columns: frozenset[str]
    rows: np.ndarray
    low: float
    high: float
    estimate: float


def by_gain(X: pd.DataFrame, values: np.ndarray, **_: Any) -> list[Claim]:
    patterns = Study(X, values, groups=False).whole.mined(Settings())
    order = patterns.order()
    best = patterns.itemsets[order[patterns.classes[patterns.label[order]] == 1][:_TOP]]
    columns = [[patterns.items[at].feature for at in itemset if at >= 0] for itemset in best]
    return _tested(zip(columns, patterns.table.unpack(patterns.table.cover(best)), strict=True), values)


def subgroups(X: pd.DataFrame, values: np.ndarray, **_: Any) -> list[Claim]:
    """Beam search, by the binomial quality or its like for a mean, over values and one-sided cuts."""
    import pysubgroup as ps

    data = X.astype(dict.fromkeys(X.select_dtypes(exclude="number"), object)).assign(outcome=values)
    selectors = ps.create_selectors(data, nbins=8, intervals_only=False, ignore=["outcome"])
    if values.dtype == bool:
        target, quality = ps.BinaryTarget("outcome", True), ps.StandardQF(0.5)
    else:
        target, quality = ps.NumericTarget("outcome"), ps.StandardQFNumeric(0.5)
    task = ps.SubgroupDiscoveryTask(data, target, selectors, quality, _TOP, _DEPTH)
    found = [group for _, group in ps.BeamSearch(_TOP).execute(task).to_descriptions() if group.selectors]
    return _tested([([s.attribute_name for s in own.selectors], own.covers(data)) for own in found], values)


def slices(X: pd.DataFrame, values: np.ndarray, **_: Any) -> list[Claim]:
    """SliceLine takes equalities only, so numbers are cut in four. It needs errors from 0 up."""
    from sliceline.slicefinder import Slicefinder

    binned = X.apply(lambda own: pd.qcut(own, 4, duplicates="drop") if own.dtype.kind == "f" else own)
    codes = binned.apply(lambda own: pd.factorize(own, use_na_sentinel=False)[0]).to_numpy()
    errors = values.astype(float) - min(values.min(), 0)
    finder = Slicefinder(alpha=0.95, k=_TOP, max_l=_DEPTH, min_sup=max(10, len(X) // 100), verbose=False)
    groups = []
    for wanted in finder.fit(codes, errors).top_slices_[:_TOP]:
        used = [at for at, value in enumerate(wanted) if value is not None]
        groups.append((X.columns[used], (codes[:, used] == wanted[used]).all(axis=1)))
    return _tested(groups, values)


def _tested(groups: Iterable[tuple[Iterable[str], np.ndarray]], values: np.ndarray) -> list[Claim]:
    """What a careful user would do with a top ten: Fisher's test for a rate, and Welch's for a mean."""
    claims = []
    for columns, rows in groups:
        inside, outside = values[rows], values[~rows]
        if values.dtype == bool:
            cells = [[own.sum(), (~own).sum()] for own in (inside, outside)]
            p = fisher_exact(cells, alternative="greater").pvalue
            low, high = binomtest(inside.sum(), len(inside)).proportion_ci(method="wilson")
        else:
            p = ttest_ind(inside, outside, equal_var=False, alternative="greater").pvalue
            low, high = ttest_1samp(inside, 0).confidence_interval()
        if p <= 0.05 / _TOP:
            claims.append(Claim(frozenset(columns), rows, low, high, inside.mean()))
    return claims
