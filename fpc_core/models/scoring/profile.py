"""What a model remembers of its training rows, to tell whether new rows are like them, or are them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import compress
from typing import Self

import numpy as np
import pandas as pd
from scipy.stats import hypergeom, multinomial

from fpc_core.data.limits import LEAST_ROWS
from fpc_core.data.parsing.values import stripped_texts
from fpc_core.items.item import Item
from fpc_core.items.kinds.feature import Feature
from fpc_core.items.recipe import Recipe
from fpc_core.items.vocabulary import Vocabulary
from fpc_core.learners.training import Rows
from fpc_core.messages.wording import listing
from fpc_core.models.scoring.new_rows import counted

_ROWS = 5000
_DECILES = Recipe(binning="frequency", n_bins=10, one_sided=True)
_MOST_PROBES, _MOST_FEATURES, _MOST_HASHES = 50, 200, 1000
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_LEAST_DRIFT, _FALSE_ALARMS, _FEWEST_ROWS = 0.1, 0.01, 10
_FEW_VALUES = 5
_LOG_COINCIDENCE = -7  # About one table in a thousand.


@dataclass(frozen=True)
class Drift:
    """The test on a column whose share of the rows has moved most."""

    column: str
    item: Item
    before: float
    now: float

    def __str__(self) -> str:
        return f"“{self.item}” holds for {self.now:.0%} of these rows and {self.before:.0%} in training"


@dataclass(frozen=True, eq=False)
class Spread:
    """How many of `n_rows` training rows passed each of some tests, made without the labels."""

    probes: dict[int, list[Item]]  # By the position of their feature.
    counts: np.ndarray
    n_rows: int

    @classmethod
    def of(cls, rows: Rows, used: np.ndarray) -> Self:
        vocabulary, frame = rows.vocabulary, rows.frame
        if len(frame) > _ROWS:
            frame = frame.take(np.sort(np.random.default_rng(0).choice(len(frame), _ROWS, replace=False)))
        probes = {
            at: _probes(vocabulary.features[at], vocabulary.groups[at], frame)
            for at in used[:_MOST_FEATURES].tolist()
        }
        counts, tests = _counts(probes, vocabulary, frame), [(at, own) for at in probes for own in probes[at]]
        # A value's count of a few would tell of single rows, and could show no drift.
        is_kept = (counts >= LEAST_ROWS) | np.array([own.test != "equals" for _, own in tests], bool)
        kept: dict[int, list[Item]] = {at: [] for at in probes}
        for at, item in compress(tests, is_kept):
            kept[at].append(item)
        return cls(kept, counts[is_kept], len(frame))

    def drifts(self, rows: Rows) -> list[Drift]:
        """A share has drifted if it moved by ten points, and by more than chance allows so many tests."""
        if len(rows) < _FEWEST_ROWS:  # An odd row or two is no drift.
            return []
        counts, size = _counts(self.probes, rows.vocabulary, rows.frame), len(rows)
        tests = list(self._tests(counts, size))
        found: dict[str, Drift] = {}
        for at, item, before, now, choices in sorted(
            tests, key=lambda t: -abs(t[3] / size - t[2] / self.n_rows)
        ):
            column, draw = rows.vocabulary.features[at].column, (size + self.n_rows, before + now, size)
            if column not in found and abs(now / size - before / self.n_rows) >= _LEAST_DRIFT:
                tail = min(hypergeom.cdf(now, *draw), hypergeom.sf(now - 1, *draw))
                if 2 * tail * choices * len(tests) < _FALSE_ALARMS:
                    found[column] = Drift(column, item, before / self.n_rows, now / size)
        return list(found.values())

    def _tests(self, counts: np.ndarray, size: int) -> Iterator[tuple[int, Item, int, int, float]]:
        """Each with its feature, its rows before and now, and the number of tests that it was picked from."""
        pairs = zip(self.counts.tolist(), counts.tolist(), strict=True)
        for at, items in self.probes.items():
            own = [(item, *next(pairs)) for item in items]
            yield from ((at, *test, 1) for test in own)
            # Among many values none may move by much, yet together those that became rarer do.
            values = [test for test in own if test[0].test == "equals"]
            rarer = [test for test in values if test[2] / size < test[1] / self.n_rows]
            if len(values) > _FEW_VALUES and len(rarer) > 1:
                items, before, now = zip(*rarer, strict=True)
                named = (
                    f"{items[0].feature} is one of {listing((item.value for item in items), quoted=False)}"
                )
                yield at, replace(items[0], wording=named), sum(before), sum(now), 2.0 ** len(values)


def _probes(feature: Feature, own: tuple[Item, ...], frame: pd.DataFrame) -> list[Item]:
    if not feature.is_single_valued:
        return list(own[:: len(own) // _MOST_PROBES + 1])
    items = feature.make_items(feature.read(frame[feature.column]), None, _DECILES)
    rare = set(feature.choices[_MOST_PROBES:])
    items = [item for item in items if item.value not in rare]
    return list(dict.fromkeys([*items, *[feature.item("missing")] * ("missing" in feature.tests)]))


def _counts(probes: dict[int, list[Item]], vocabulary: Vocabulary, frame: pd.DataFrame) -> np.ndarray:
    features = tuple(vocabulary.features[at] for at in probes)
    blocks = Vocabulary(features, tuple(map(tuple, probes.values()))).masks(frame)
    return np.concatenate([np.empty(0, np.int64), *(block.sum(axis=1) for block in blocks)])


@dataclass(frozen=True, eq=False)
class Digest:
    """The sum of the training rows' hashes over these features. It tells the whole table, and no one row."""

    features: np.ndarray
    total: int

    @classmethod
    def of(cls, rows: Rows, used: np.ndarray) -> Self | None:
        """None where the rows take so few values that another table could well have the same."""
        hashes = _hashes(rows, used)
        copies = np.unique(hashes, return_counts=True)[1]
        is_telling = multinomial.logpmf(copies, len(rows), copies / len(rows)) < _LOG_COINCIDENCE
        return cls(used, int(hashes.sum())) if is_telling else None


@dataclass(frozen=True, eq=False)
class Sample:
    """32-bit hashes of the training rows: all that are no more than `limit`, which makes a fair sample.

    `repeats` is the share of the rows that equal another, and so of new rows that would equal one by chance.
    """

    hashes: np.ndarray
    limit: int
    repeats: float

    @classmethod
    def of(cls, rows: Rows) -> Self:
        distinct, copies = np.unique(_hashes(rows), return_counts=True)
        limit = int(distinct[_MOST_HASHES - 1]) if len(distinct) > _MOST_HASHES else 2**32
        return cls(distinct[:_MOST_HASHES], limit, float(copies[copies > 1].sum() / len(rows)))

    def share_seen(self, rows: Rows) -> float:
        hashes = _hashes(rows)
        sampled = hashes[hashes <= self.limit]
        seen, n_distinct = np.isin(sampled, self.hashes), len(np.unique(sampled))
        if not seen.any():
            return 0.0
        by_chance = self.repeats + 1 / len(self.hashes)
        noise = np.sqrt(by_chance * max(1 - by_chance, 0) / n_distinct)
        return float(seen.mean()) if seen.mean() > by_chance + max(3 * noise, 0.1) else 0.0


def _hashes(rows: Rows, among: np.ndarray | None = None) -> np.ndarray:
    """Of the values as the model reads them, so that the file's format does not matter."""
    features, mixed = rows.vocabulary.features, np.zeros(len(rows), np.uint64)
    positions = range(len(features)) if among is None else among.tolist()
    for at in positions[:: len(positions) // _MOST_FEATURES + 1]:
        if features[at].is_single_valued:
            numbers = np.nan_to_num(rows.values(at).astype(float).clip(-1e30, 1e30), nan=2e30) + 0
            values = numbers.astype(np.float32).view(np.uint32)
        else:
            texts = stripped_texts(rows.frame[features[at].column]).fillna("")
            values = pd.util.hash_array(texts.to_numpy(object))
        mixed = (mixed ^ (mixed >> np.uint64(29)) ^ values) * _MIXER + np.uint64(1)
    return (pd.util.hash_array(mixed) >> np.uint64(32)).astype(np.int64)


@dataclass(frozen=True, eq=False)
class Profile:
    """The `sample` is never saved."""

    spread: Spread
    digest: Digest | None
    sample: Sample | None

    @classmethod
    def of(cls, rows: Rows, used: np.ndarray, weights: np.ndarray | None) -> Self:
        return cls(Spread.of(counted(rows, weights), used), Digest.of(rows, used), Sample.of(rows))

    def share_seen(self, rows: Rows) -> float:
        """The share of these rows that were trained on, or 0 where chance would explain the matches."""
        if self.digest and _hashes(rows, self.digest.features).sum() == self.digest.total:
            return 1.0
        return self.sample.share_seen(rows) if self.sample else 0.0
