"""MMRFS one pick at a time, replayed from the selector's own picks."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from fpc_core.learners.split import SHUFFLED
from fpc_core.patterns.bitsets import overlaps
from fpc_core.patterns.kernels.mmrfs import refresh
from fpc_core.patterns.pattern_set import Patterns
from fpc_core.patterns.ranking import rank
from fpc_core.patterns.selection import HIGHEST_RELEVANCE, Selector
from fpc_core.runtime.cancel import checkpoint
from fpc_core.settings.learning import Settings

MAX_STEPS = 250
_SHOWN = 3
_WATCHED_ROWS = 1000


@dataclass(frozen=True, eq=False, repr=False)
class Trace:
    """What `Study.trace` returns: the first 250 picks of MMRFS.

    Attributes
    ----------
    overlap : ndarray
        The Jaccard index of each pick with each other.
    """

    steps: list[dict[str, Any]]
    picks: Patterns
    row_labels: np.ndarray  # Of a sample of the rows, by class,
    times_covered: list[list[int]]  # and how often each is covered after each pick.
    overlap: np.ndarray

    def __len__(self) -> int:
        return len(self.steps)

    def to_frame(self) -> pd.DataFrame:
        """One row a pick.

        `nearest` is the earlier pick that causes its `redundancy`, and `overlap` their Jaccard index.
        `runners_up` came closest. `discarded` patterns led it, but covered no row still short of δ.
        `passed_over` is the most relevant of the `n_passed_over` patterns that beat it by relevance alone.
        `rows_by_cover` counts the rows covered 0, 1, … δ times after the pick.
        """
        return pd.DataFrame(self.steps, index=pd.RangeIndex(1, len(self) + 1, name="pick"))

    def __repr__(self) -> str:
        shown = self.to_frame().filter(["pattern", "relevance", "redundancy", "marginal_gain", "n_discarded"])
        return f"{len(self)} steps of MMRFS\n{shown.head(10).round(3).to_string()}"


def trace(patterns: Patterns, settings: Settings) -> Trace:
    table, replay, steps, times_covered = patterns.table, _Replay(patterns, settings), [], []
    watched = SHUFFLED.sample(table.labels, _WATCHED_ROWS)
    watched, covered = watched[np.argsort(table.positions[watched])], np.zeros(table.n_rows, np.int64)
    for turn, (pick, rows) in enumerate(zip(replay.picked, replay.picks.rows, strict=False)):
        covered += table.unpack(rows) & (table.labels == patterns.label[pick]) & (covered < settings.delta)
        by_cover = np.bincount(covered, table.weights, min(settings.delta, MAX_STEPS) + 1)
        steps.append(replay.step(turn) | {"rows_by_cover": by_cover.round().astype(int).tolist()})
        times_covered.append(covered[watched].tolist())
    covers = replay.picks.rows[: len(steps)]
    jaccard = overlaps(covers, covers, table.bit_weights)
    return Trace(steps, patterns.take(replay.picked), table.labels[watched], times_covered, jaccard)


class _Replay:
    """Where the other patterns stood just before each pick, as the plain loop would have found them."""

    def __init__(self, patterns: Patterns, settings: Settings) -> None:
        selector = Selector(patterns, settings.measure)
        _, self.picks, n_picks = selector.run(settings.delta, max_picks=MAX_STEPS)
        self.patterns, self.candidates, self.state = patterns, selector.candidates, selector.start()
        self.picked = self.picks.patterns[: min(n_picks, MAX_STEPS)]
        self.nearest, self.is_waiting = np.full(len(patterns), -1), np.ones(len(patterns), bool)

    def step(self, turn: int) -> dict[str, Any]:
        pick, relevance = self.picked[turn], self.candidates.relevance
        leaders = self._leaders(self.picks.marginal[turn], turn)
        discarded = leaders[: np.flatnonzero(leaders == pick)[0]]
        self.is_waiting[discarded] = self.is_waiting[pick] = False
        is_ahead = relevance > relevance[pick]
        is_ahead[self.picked[:turn]] = False
        step = self._standing(pick) | {
            "runners_up": [self._standing(at) for at in self._runners_up(turn)],
            "discarded": [self._standing(at) for at in discarded[:_SHOWN]],
            "n_discarded": len(discarded),
            "passed_over": None,
            "n_passed_over": int(is_ahead.sum()),
        }
        if is_ahead.any():
            tied = np.flatnonzero(is_ahead & (relevance == relevance[is_ahead].max()))
            best = self._refreshed(tied[self.patterns.take(tied).order(1)], turn)[0]
            step["passed_over"] = self._standing(best) | {"is_needed": bool(self.is_waiting[best])}
        return step

    def _leaders(self, least: float, turn: int) -> np.ndarray:
        """The waiting patterns whose marginal gain reaches `least`, best first."""
        marginal = self.state.marginal[: len(self.patterns)]
        leaders = self._refreshed(np.flatnonzero(self.is_waiting & (marginal >= least)), turn)
        leaders = leaders[marginal[leaders] >= least]
        return leaders[rank(self.patterns.itemsets[leaders], marginal[leaders], self.patterns.places)]

    def _runners_up(self, turn: int) -> np.ndarray:
        limits, batch = self.state.marginal[np.flatnonzero(self.is_waiting)], 64
        while batch < len(limits):
            if len(leaders := self._leaders(np.partition(limits, -batch)[-batch], turn)) >= _SHOWN:
                return leaders[:_SHOWN]
            batch *= 4
        return self._leaders(0, turn)[:_SHOWN]

    def _refreshed(self, patterns: np.ndarray, turn: int) -> np.ndarray:
        checkpoint()
        weights = self.patterns.table.bit_weights
        refresh(self.candidates, weights, self.state, self.picks, patterns, turn, self.nearest)
        return patterns

    def _standing(self, at: int) -> dict[str, Any]:
        patterns, table, nearest = self.patterns, self.patterns.table, int(self.nearest[at])
        relevance, marginal = float(self.candidates.relevance[at]), float(self.state.marginal[at])
        redundancy, overlap = relevance - marginal, 0.0
        if relevance >= HIGHEST_RELEVANCE:  # It stands in for the infinite Fisher score of a perfect split.
            is_copy = nearest >= 0 and self.picks.relevance[nearest] >= HIGHEST_RELEVANCE
            relevance, marginal, redundancy = np.inf, marginal and np.inf, np.inf if is_copy else redundancy
        if nearest >= 0:
            rows = table.cover(patterns.itemsets[[at]])
            overlap = float(overlaps(rows, self.picks.rows[[nearest]], table.bit_weights)[0, 0])
        return {
            "pattern": patterns.words(at),
            "class": str(patterns.classes[patterns.label[at]]),
            "support": float(patterns.counts[at].sum() / table.total),
            "relevance": relevance,
            "redundancy": redundancy,
            "marginal_gain": marginal,
            "nearest": nearest + 1 if nearest >= 0 else None,
            "overlap": overlap,
        }
