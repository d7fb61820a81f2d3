"""MMRFS: pick patterns that are relevant, and unlike those already picked."""

import math
from dataclasses import dataclass, field
from threading import Lock

import numpy as np
import pandas as pd

from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note
from fpc_core.patterns.kernels.mmrfs import (
    CHUNK,
    GONE,
    Candidates,
    Memo,
    Picks,
    State,
    select_step,
    start_marginal,
)
from fpc_core.patterns.pattern_set import Patterns
from fpc_core.patterns.threshold import Threshold
from fpc_core.runtime.cancel import checkpoint
from fpc_core.settings.learning import Settings, check_settings

# A perfect split has an infinite Fisher score, from which no redundancy could be subtracted.
HIGHEST_RELEVANCE = 1e9
_STEP_WORK = 20_000_000
_LONG_TABLE = 10_000  # From here, ruling an overlap out is cheaper than counting it.
_MEMO_ENTRIES = 4  # For each pattern. The whole grid of a table like Austral needs 2.


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Selection(Patterns):
    """What `select_patterns` returns: patterns in the order picked.

    Attributes
    ----------
    rows_short : int
        Rows that ended up covered fewer than δ times.
    """

    rows_short: int
    picks: np.ndarray = field(repr=False)  # Positions among the patterns chosen from.
    marginal: np.ndarray = field(repr=False)

    def to_frame(self) -> pd.DataFrame:
        """The columns of `Patterns.to_frame`, `marginal_gain` and `pick`, which counts from 1."""
        frame = self.frame_of(self.order())
        frame.insert(frame.columns.get_loc("information_gain") + 1, "marginal_gain", self.marginal)
        return frame.assign(pick=np.arange(1, len(self) + 1))

    def order(self, limit: int | None = None) -> np.ndarray:
        return np.arange(len(self))[:limit]


def select_patterns(patterns: Patterns, delta: int = 3, *, measure: str = "information_gain") -> Selection:
    """Select patterns by MMRFS until each row is correctly covered `delta` times.

    Parameters
    ----------
    patterns : Patterns
        From `mine_patterns`.
    delta : int
        How many selected patterns of its own class each row should match.
    measure : {"information_gain", "fisher_score"}
        A pattern's relevance.

    Examples
    --------
    >>> from fpc_core import mine_patterns
    >>> items = pd.DataFrame({"a": [1, 1, 0, 0], "twin": [1, 1, 0, 0], "b": [0, 0, 1, 1]})
    >>> patterns = mine_patterns(items, ["yes", "yes", "no", "no"], min_support=1)
    >>> select_patterns(patterns, delta=1).to_frame()["pattern"].tolist()
    ['a', 'b']
    """
    if not isinstance(patterns, Patterns):
        raise FPCError(f"patterns must be the result of mine_patterns; got a {type(patterns).__name__}.")
    check_settings(delta=delta, measure=measure)
    return Selector(patterns, measure).select(delta)


class Selector:
    """MMRFS on one set of patterns. If it `remembers`, its runs share the overlaps that decided them."""

    def __init__(self, patterns: Patterns, measure: str, remembers: bool = False) -> None:
        table, relevance = patterns.table, np.minimum(patterns.score(measure), HIGHEST_RELEVANCE)
        self.patterns, self._memo_lock = patterns, Lock()
        self._first_floor = float(relevance.max(initial=GONE)) or 1.0  # At 0 the last band would be over.
        self.candidates = Candidates(
            table.bits,
            table.all_rows,
            table.starts,
            patterns.itemsets,
            patterns.counts,
            relevance,
            patterns.label,
            patterns.places,
        )
        self._counts = np.asfortranarray(patterns.counts)  # A threshold reads them class by class.
        self._latest: tuple[tuple[tuple[str, int], Selection], ...] = ()
        self._memo = self._new_memo(_MEMO_ENTRIES * len(patterns) // CHUNK if remembers else 0)

    def at(self, settings: Settings) -> Selection:
        """At the support that the patterns were mined at, or a higher one. The latest few are kept."""
        key = repr(settings.min_support), settings.delta
        if (found := dict(self._latest).get(key)) is None:
            threshold = Threshold(settings.min_support, settings.per_class, self.patterns.table.class_counts)
            found = self.select(settings.delta, threshold.reached(self._counts))
            self._latest = ((key, found), *self._latest[:3])
        return found

    def select(self, delta: int, among: np.ndarray | None = None) -> Selection:
        """`among` marks the candidates. Without it they are all the patterns."""
        state, picks, n_picks = self.run(delta, among)
        source, picked = self.patterns, picks.patterns[:n_picks].copy()
        notes, short = source.notes, math.ceil(source.table.size_of(state.needy))
        if short and n_picks:
            text = (
                f"Coverage fell short: {short:,} of {math.ceil(source.table.total):,} rows are covered fewer "
                f"than δ = {delta} times, because no other pattern of their class matches them."
            )
            notes = (*notes, Note("rows_short", text))
        # What is left of an infinite relevance is infinite, unless an equal pattern took it all.
        is_infinite = (picks.relevance >= HIGHEST_RELEVANCE) & (picks.marginal > 0)
        return Selection(
            source.table,
            source.items,
            source.classes,
            source.itemsets[picked],
            source.counts[picked],
            source.complete,
            notes,
            rows_short=short,
            picks=picked,
            marginal=np.where(is_infinite, np.inf, picks.marginal)[:n_picks],
        )

    def run(
        self, delta: int, among: np.ndarray | None = None, max_picks: float = np.inf
    ) -> tuple[State, Picks, int]:
        """Until the end, or until at least `max_picks`. Gives the number of picks too."""
        table, state = self.patterns.table, self.start(among)
        picks = self._new_picks(256 * (1 + len(self._memo.picked_at) // 200))
        delta, max_work = min(delta, len(self.patterns) + 1), _STEP_WORK // (len(state.rows) + 40)
        floor, n_heap, n_picks = self._first_floor, 0, 0
        has_memo = self._memo_lock.acquire(timeout=0.01)  # Another thread's long run is not waited for.
        try:
            memo = self._memo if has_memo else self._new_memo(0)
            while floor != GONE and n_picks < max_picks:
                checkpoint(self._share_done(state, delta) if n_picks else 0)
                if n_picks == len(picks.patterns):
                    picks = self._new_picks(2 * n_picks, picks)
                floor, n_heap, n_picks = select_step(
                    self.candidates,
                    table.bit_weights,
                    state,
                    picks,
                    memo,
                    delta,
                    max_work,
                    floor,
                    n_heap,
                    n_picks,
                )
            if len(memo.earlier):
                turns = np.full(len(self.patterns), n_picks, np.int32)
                turns[picks.patterns[:n_picks]] = np.arange(n_picks)
                self._memo = memo._replace(turns=turns, picked_at=np.append(picks.marginal[:n_picks], GONE))
        finally:
            if has_memo:
                self._memo_lock.release()
        return state, picks, n_picks

    def start(self, among: np.ndarray | None = None) -> State:
        size, all_rows = len(self.patterns), self.candidates.all_rows
        marginal = np.empty(size - size % 64 + 64)
        start_marginal(self.candidates.relevance, np.ones(size, bool) if among is None else among, marginal)
        return State(
            marginal,
            compared=np.zeros(size, np.int32),
            heap=np.empty(size, np.int32),
            keys=np.empty(size),
            times_covered=np.zeros(64 * len(all_rows), np.int32),
            needy=all_rows.copy(),
            rows=np.empty_like(all_rows),
            limits=np.empty(64),
        )

    def _new_picks(self, room: int, old: Picks | None = None) -> Picks:
        table = self.patterns.table
        picks = Picks(
            patterns=np.zeros(room, np.int32),
            marginal=np.zeros(room),
            relevance=np.zeros(room),
            sizes=np.zeros(room),
            turns=np.zeros(room),
            counts=np.zeros((len(table.class_counts), room)),
            item_overlaps=np.zeros((len(table.bits) * (table.n_rows >= _LONG_TABLE), room)),
            rows=np.empty((room, len(table.all_rows)), np.uint64),
        )
        for new, part in zip(picks, old or (), strict=False):
            new[tuple(map(slice, part.shape))] = part
        return picks

    def _new_memo(self, n_chunks: int) -> Memo:
        last, room = np.full(len(self.patterns), -1, np.int32), n_chunks * CHUNK
        return Memo(
            last,
            np.empty(n_chunks, np.int32),
            np.empty(room, np.int32),
            np.empty(room),
            np.zeros(1, np.int32),
            turns=np.zeros(len(self.patterns), np.int32),
            picked_at=np.array([GONE]),
        )

    def _share_done(self, state: State, delta: int) -> float:
        """It ends when every row is covered or no pattern is left, whichever is nearer."""
        covered = int(state.times_covered.sum()) / (delta * self.patterns.table.n_rows)
        return max(covered, 1 - np.count_nonzero(state.marginal != GONE) / len(self.patterns))
