"""MMRFS: pick patterns that are relevant, and unlike those already picked."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note
from fpc_core.patterns.kernels.mmrfs import WAITING, Candidates, State, refresh, select_step
from fpc_core.patterns.pattern_set import Patterns
from fpc_core.patterns.ranking import rank
from fpc_core.runtime.cancel import checkpoint
from fpc_core.settings.learning import check_settings

# A perfect split has an infinite Fisher score, from which no redundancy could be subtracted.
HIGHEST_RELEVANCE = 1e9
_STEP_WORK = 20_000_000
_LONG_TABLE = 10_000  # From here, ruling an overlap out is cheaper than counting it.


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


def uncapped(marginal: np.ndarray, relevance: np.ndarray) -> np.ndarray:
    """What is left of an infinite relevance is infinite, unless an equal pattern took it all."""
    return np.where((relevance >= HIGHEST_RELEVANCE) & (marginal > 0), np.inf, marginal)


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
    selector = Selector(patterns, delta, measure)
    selector.run(len(patterns))
    return selector.selection()


class Selector:
    """One run of MMRFS, which can be paused after any pick."""

    def __init__(self, patterns: Patterns, delta: int, measure: str, in_turn: bool = False) -> None:
        if not isinstance(patterns, Patterns):
            raise FPCError(f"patterns must be the result of mine_patterns; got a {type(patterns).__name__}.")
        check_settings(delta=delta, measure=measure)
        table, size = patterns.table, len(patterns)
        relevance = np.minimum(patterns.score(measure), HIGHEST_RELEVANCE)
        self.patterns, self.delta, self.in_turn = patterns, int(delta), in_turn
        self.candidates = Candidates(
            table.bits,
            table.all_rows,
            table.starts,
            patterns.itemsets,
            relevance,
            patterns.label,
            patterns.places,
        )
        self.state = State(
            heap=np.arange(size, dtype=np.int32),
            keys=relevance.copy(),
            compared=np.zeros(size, np.int32),
            nearest=np.full(size, -1, np.int32),
            marginal=relevance.copy(),
            discarded_at=np.full(size, WAITING, np.int32),
            times_covered=np.zeros(64 * len(table.all_rows), np.int32),
            needy=table.all_rows.copy(),
            picks=np.empty(size, np.int32),
            pick_rows=np.empty((256, len(table.all_rows)), np.uint64),
            item_overlaps=np.zeros((len(table.bits) * (table.n_rows >= _LONG_TABLE), 256), np.int32),
            pick_sizes=np.empty(size, np.int64),
            pick_relevance=np.empty(size),
            scratch=np.empty_like(table.all_rows),
        )
        self.n_waiting, self.n_picks, self._is_heap = size, 0, False

    def run(self, max_picks: int) -> None:
        max_work = _STEP_WORK // (len(self.state.scratch) + 40)
        while self.n_waiting and self.n_picks < max_picks:
            checkpoint(self._share_done())
            if self.n_picks == len(self.state.pick_rows):
                room = ((0, self.n_picks), (0, 0))
                self.state = self.state._replace(
                    pick_rows=np.pad(self.state.pick_rows, room),
                    item_overlaps=np.pad(self.state.item_overlaps, room[::-1]),
                )
            stop_at = min(max_picks, len(self.state.pick_rows))
            self.n_waiting, self.n_picks = select_step(
                self.candidates,
                self.state,
                self._is_heap,
                self.n_waiting,
                self.n_picks,
                stop_at,
                min(self.delta, len(self.patterns) + 1),
                self.in_turn,
                max_work,
            )
            self._is_heap = True

    def _share_done(self) -> float:
        """It ends when every row is covered or no pattern is left, whichever is nearer."""
        covered = int(self.state.times_covered.sum()) / (self.delta * self.patterns.table.n_rows)
        return max(covered, 1 - self.n_waiting / len(self.patterns))

    def runners_up(self, size: int) -> np.ndarray:
        """The patterns that came closest to the latest pick, by marginal gain just before it was made."""
        state, batch = self.state, 64
        is_waiting = state.discarded_at == WAITING
        is_waiting[state.picks[: self.n_picks]] = False
        waiting = np.flatnonzero(is_waiting)
        while True:
            checkpoint()
            leaders = waiting
            if batch < len(waiting):
                leaders = waiting[np.argpartition(-state.marginal[waiting], batch)[:batch]]
            itemsets = self.patterns.itemsets[leaders]
            best = leaders[rank(itemsets, state.marginal[leaders], self.candidates.places, size)]
            if (state.compared[best] == self.n_picks - 1).all():
                return best
            refresh(self.candidates, state, leaders, self.n_picks - 1)
            batch *= 2

    def passed_over(self) -> tuple[int | None, int]:
        """The unpicked pattern of highest relevance, if that beats the latest pick's, and how many do.

        Its `marginal` and `nearest` are brought to what they were just before that pick. It lost by
        overlap, unless its `discarded_at` says that it covers no row in need.
        """
        relevance, picks = self.candidates.relevance, self.state.picks[: self.n_picks]
        is_ahead = relevance > relevance[picks[-1]]
        is_ahead[picks] = False
        if not is_ahead.any():
            return None, 0
        tied = np.flatnonzero(is_ahead & (relevance == relevance[is_ahead].max()))
        best = tied[self.patterns.take(tied).order(1)]
        refresh(self.candidates, self.state, best, self.n_picks - 1)
        return int(best[0]), int(is_ahead.sum())

    def selection(self) -> Selection:
        source, picks = self.patterns, self.state.picks[: self.n_picks].copy()
        short = int(np.bitwise_count(self.state.needy).sum())
        note = Note(
            "rows_short",
            f"Coverage fell short: {short:,} of {source.table.n_rows:,} rows are covered fewer than "
            f"δ = {self.delta} times, because no other pattern of their class matches them.",
        )
        return Selection(
            source.table,
            source.items,
            source.classes,
            source.itemsets[picks],
            source.counts[picks],
            source.complete,
            (*source.notes, note) if short and len(source) else source.notes,
            rows_short=short,
            picks=picks,
            marginal=uncapped(self.state.marginal[picks], self.candidates.relevance[picks]),
        )
