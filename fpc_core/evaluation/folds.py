"""The folds of labelled rows, and running a task on each."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

import numpy as np
import pandas as pd

from fpc_core.evaluation.judging.scores import Tested
from fpc_core.evaluation.learning_set import LearningSet, digest
from fpc_core.learners.split import SHUFFLED, Part, Parts, Split, stratified_folds
from fpc_core.learners.splitting.structure import set_aside
from fpc_core.learners.training import Rows
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note
from fpc_core.messages.wording import count, listing
from fpc_core.runtime.lazy import cached_property
from fpc_core.runtime.request import Progress
from fpc_core.runtime.tasks import run_tasks
from fpc_core.settings.declaration import Stage
from fpc_core.settings.learning import Settings

T = TypeVar("T")
Variants = Iterable[tuple[Any, ...]]

_SLICES = 30
_PILOT_ROWS = 1000


@dataclass(frozen=True, eq=False)
class Fold:
    """What a method is given: labelled training rows, and the positions of test rows without their labels.

    The positions are in the training rows' table, unless the user gave a `test_table`.
    """

    train: LearningSet
    test: np.ndarray
    test_table: pd.DataFrame | None = None

    @property
    def test_frame(self) -> pd.DataFrame:
        return (self.train.table if self.test_table is None else self.test_table).take(self.test)

    @cached_property
    def _test_key(self) -> str:
        return digest(self.test_table is None, self.test)

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        """For what depends on the test rows too."""
        return self.train.once((self._test_key, key), compute)

    def test_rows(self, settings: Settings) -> Rows:
        def encode() -> Rows:
            return Rows(self.train.training(settings).vocabulary, self.test_frame)

        return self.once(settings.key(Stage.ITEMS), encode)


@dataclass(frozen=True, eq=False)
class Folds:
    whole: LearningSet
    parts: tuple[Fold, ...]
    tested: Tested
    notes: tuple[str, ...] = ()
    n_jobs: int | None = None
    leaks: tuple[str, ...] = ()  # Columns that give the class away, for the verdict to do without.

    @classmethod
    def of(cls, whole: LearningSet, n_folds: int, seed: int, n_jobs: int | None = None) -> Self:
        """As `whole.split` says."""
        split, labels, largest = whole.split, whole.labels, int(whole.class_counts.max())
        if largest < 2:
            raise FPCError("Cross-validation needs a class with at least two rows. Add more rows.")
        wanted = min(n_folds, largest) if split.is_shuffled else n_folds

        def fold(split: Split, own: np.ndarray) -> Parts:
            return (
                stratified_folds(own, wanted, seed) if split.is_shuffled else split.folds(own, wanted, seed)
            )

        if not (pairs := split.deal(fold, labels, whole.weights, wanted, seed)):
            raise split.too_few()
        folds = cls.of_parts(whole, pairs)
        return replace(folds, notes=tuple(_fewer_folds(split, len(pairs), n_folds)), n_jobs=n_jobs)

    @classmethod
    def of_parts(cls, whole: LearningSet, pairs: list[tuple[Part, Part]]) -> Self:
        parts = tuple(Fold(whole.take(*train), whole.positions[test.rows]) for train, test in pairs)
        tested = _tested(whole, [test for _, test in pairs], _description(whole.split, len(pairs)))
        tested = replace(tested, overlap=tested.n_rows / sum(part.train.n_rows for part in parts))
        return cls(whole, parts, tested)

    @classmethod
    def against(cls, whole: LearningSet, test: LearningSet, n_jobs: int | None = None) -> Self:
        """One fold: learn from all of `whole`, and test on the user's own table."""
        pairs = test.split.deal(_slices, np.zeros_like(test.labels), test.weights, _SLICES, 0)
        how = f"Learned from {whole.n_rows:,} rows, and tested on your {count(test.n_rows, 'test row')}."
        tested = _tested(test, [part for _, part in pairs], how)
        tested = tested.take(np.argsort(tested.rows, kind="stable"))
        tested = replace(tested, folds=np.zeros_like(tested.rows), class_counts=whole.class_counts)
        return cls(whole, (Fold(whole, tested.rows, test.table),), tested, (), n_jobs)

    def standing_for(self, whole: LearningSet, notes: Iterable[str]) -> Self:
        """As the folds of a study of `whole`, of which they may hold only a sample."""
        tested = replace(self.tested, class_counts=whole.class_counts)
        return replace(self, tested=tested, notes=(*notes, *self.notes, *_rare_classes(tested)))

    def estimates(self) -> Iterator[tuple[Self, str, int]]:
        """Ever larger parts of the work, each with its size in words and in whole folds."""
        if len(self.whole.labels) > 2 * _PILOT_ROWS:
            pilot = self._pilot()
            yield pilot, f"a sample of {pilot.parts[0].train.n_rows:,} rows", 0
        for done in range(1, len(self)):
            yield self._first(done), f"{done} of {len(self)} folds", done

    def _first(self, n_folds: int) -> Self:
        """For an early estimate, whose work the full run then finds in the cache."""
        if n_folds >= len(self):
            return self
        tested = self.tested.take(self.tested.folds < n_folds)
        return replace(self, parts=self.parts[:n_folds], tested=tested, leaks=()).sliced()

    def sliced(self) -> Self:
        """A few folds give no interval, or a far too wide one. Slices of their rows do."""
        split = self.whole.split.take(np.searchsorted(self.whole.positions, self.tested.rows))
        slices = split.blocks(np.zeros_like(self.tested.rows), _SLICES)
        overlap = self.tested.overlap * len(self) / len(np.unique(slices))
        return replace(self, tested=replace(self.tested, blocks=slices, overlap=overlap))

    def on(self, table: pd.DataFrame, change: Any) -> Self:
        """As `LearningSet.on`."""
        parts = tuple(replace(fold, train=fold.train.on(table, change)) for fold in self.parts)
        return replace(self, parts=parts, leaks=())

    def without(self, columns: tuple[str, ...]) -> Self:
        return self.on(set_aside(self.whole.table, columns), columns)

    def _pilot(self) -> Self:
        """The first fold with few training rows and test rows, for an estimate at once."""
        first, fold = self._first(1), self.parts[0]
        train = fold.train.take(fold.train.split.sample(fold.train.labels, _PILOT_ROWS, least=3))
        kept = SHUFFLED.sample(first.tested.truth, _PILOT_ROWS)
        used = train.positions if self.tested.is_own_table else np.union1d(train.positions, fold.test[kept])
        whole = self.whole.take(np.searchsorted(self.whole.positions, used))
        parts = (Fold(train, fold.test[kept], fold.test_table),)
        return replace(self, whole=whole, parts=parts, tested=first.tested.take(kept), leaks=())

    def __len__(self) -> int:
        return len(self.parts)

    def run(
        self, task: Callable[..., T], variants: Variants = ((),), progress: Progress | None = None
    ) -> Iterator[T]:
        """Yield `task(fold, *variant)` for each fold of each variant. A step is reported once it was used."""
        calls = [(fold, *variant) for variant in variants for fold in self.parts]
        for done, result in enumerate(run_tasks(task, calls, self.n_jobs), 1):
            yield result
            if progress:
                progress(done, len(calls), None)

    def by_variant(
        self, task: Callable[..., T], variants: Variants, progress: Progress | None
    ) -> Iterator[tuple[T, ...]]:
        """As `run`, with all the folds of a variant together."""
        return zip(*[self.run(task, variants, progress)] * len(self), strict=True)

    def accuracy(self, at: int, predicted: np.ndarray) -> np.ndarray:
        """Of one fold's predictions, whose last axis is its test rows."""
        tested = self.tested.take(self.tested.folds == at)
        return np.average(predicted == tested.truth, axis=-1, weights=tested.weights)


def _tested(source: LearningSet, parts: list[Part], how: str) -> Tested:
    """Each part is a fold."""
    rows = np.concatenate([part.rows for part in parts])
    numbers = np.repeat(range(len(parts)), [len(part.rows) for part in parts])
    positions = source.positions[rows]
    weights = [part.weights for part in parts if part.weights is not None]
    return Tested(
        positions,
        source.table.index[positions],
        source.labels[rows],
        numbers,
        numbers,
        0,
        source.classes,
        source.class_counts,
        how,
        np.concatenate(weights) if weights else None,
    )


def _slices(split: Split, labels: np.ndarray) -> Parts:
    blocks = split.blocks(labels, _SLICES)
    return [(blocks[:0], np.flatnonzero(blocks == at)) for at in np.unique(blocks)]


def _description(split: Split, n_folds: int) -> str:
    folds = count(n_folds, "fold")
    if split.order is not None:
        others = " of other groups" * (split.groups is not None)
        return f"{folds} in order: each learns from earlier rows{others}, so the first rows are never tested."
    return f"{folds} of shuffled rows." if split.is_shuffled else f"{folds} that keep each group together."


def _fewer_folds(split: Split, n_folds: int, wanted: int) -> Iterator[Note]:
    if n_folds < wanted and split.is_shuffled:
        yield Note("fewer_folds", f"No class has more than {n_folds} rows, so there are {n_folds} folds.")
    elif n_folds < wanted:
        few = "groups" if split.order is None else "distinct times"
        yield Note("fewer_folds", f"There are only enough {few} for {count(n_folds, 'fold')}.")


def _rare_classes(tested: Tested) -> Iterator[Note]:
    known = tested.class_counts > 0
    sizes = np.bincount(tested.truth, tested.weights, len(known)).astype(np.int64)
    is_rare = (sizes > 0) & (sizes < tested.n_folds)
    if is_rare.any():
        rare = [f"“{tested.classes[at]}” ({count(sizes[at], 'row')})" for at in np.flatnonzero(is_rare)]
        yield Note(
            "rare_class",
            f"Fewer rows than the {tested.n_folds} folds: {listing(rare, quoted=False)}. "
            "Some folds test none of them, so their recall is rough.",
        )
    if len(untested := tested.classes[known & (sizes == 0)]):
        text = f"No tested row is of class {listing(untested)}, so the scores say nothing of it."
        yield Note("missing_class", text, is_warning=True)
