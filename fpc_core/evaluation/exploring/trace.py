"""MMRFS one pick at a time, recorded from the selector itself."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from fpc_core.learners.split import SHUFFLED
from fpc_core.patterns.bitsets import overlaps
from fpc_core.patterns.kernels.mmrfs import WAITING
from fpc_core.patterns.pattern_set import Patterns
from fpc_core.patterns.selection import HIGHEST_RELEVANCE, Selector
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
    selector, steps = Selector(patterns, settings.delta, settings.measure, in_turn=True), []
    table, times_covered = patterns.table, []
    watched = np.sort(table.positions[SHUFFLED.sample(table.labels, _WATCHED_ROWS)])
    for turn in range(MAX_STEPS):
        selector.run(turn + 1)
        if selector.n_picks == turn:
            break
        state = selector.state
        discarded = np.flatnonzero(state.discarded_at == turn)
        leading = discarded[np.argsort(-state.marginal[discarded], kind="stable")[:_SHOWN]]
        covered = np.bincount(
            state.times_covered[table.positions], minlength=min(settings.delta, MAX_STEPS) + 1
        )
        times_covered.append(state.times_covered[watched].tolist())
        passed_over, n_passed_over = selector.passed_over()
        steps.append(
            _standing(selector, state.picks[turn])
            | {
                "runners_up": [_standing(selector, at) for at in selector.runners_up(_SHOWN)],
                "discarded": [_standing(selector, at) for at in leading],
                "n_discarded": len(discarded),
                "rows_by_cover": covered.tolist(),
                "passed_over": None if passed_over is None else _loser(selector, passed_over),
                "n_passed_over": n_passed_over,
            }
        )
    covers = selector.state.pick_rows[: len(steps)]
    picks = patterns.take(selector.state.picks[: len(steps)])
    return Trace(steps, picks, table.spread(table.labels)[watched], times_covered, overlaps(covers, covers))


def _loser(selector: Selector, at: int) -> dict[str, Any]:
    return _standing(selector, at) | {"is_needed": bool(selector.state.discarded_at[at] == WAITING)}


def _standing(selector: Selector, at: int) -> dict[str, Any]:
    patterns, state, scores = selector.patterns, selector.state, selector.candidates.relevance
    relevance, marginal, nearest = float(scores[at]), float(state.marginal[at]), int(state.nearest[at])
    redundancy = relevance - marginal
    if relevance >= HIGHEST_RELEVANCE:  # It stands in for the infinite Fisher score of a perfect split.
        is_copy = nearest >= 0 and scores[state.picks[nearest]] >= HIGHEST_RELEVANCE
        relevance, marginal, redundancy = np.inf, marginal and np.inf, np.inf if is_copy else redundancy
    rows = patterns.table.cover(patterns.itemsets[[at]])
    return {
        "pattern": patterns.words(at),
        "class": str(patterns.classes[patterns.label[at]]),
        "support": float(patterns.counts[at].sum() / patterns.table.n_rows),
        "relevance": relevance,
        "redundancy": redundancy,
        "marginal_gain": marginal,
        "nearest": nearest + 1 if nearest >= 0 else None,
        "overlap": float(overlaps(rows, state.pick_rows[[nearest]])[0, 0]) if nearest >= 0 else 0.0,
    }
