"""Hold the patterns that a search finds: all of them, or the best within a budget."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from fpc_core.items.gain import count_type, information_gain
from fpc_core.patterns.bitsets import NO_ITEM
from fpc_core.patterns.ranking import rank
from fpc_core.runtime.cancel import checkpoint

_MAX_CELLS = 2**27
# A budget of a million patterns or more has room for this many items in each. Fewer longer ones fit.
_USUAL_LENGTH = 32
_SLACK = 1.25  # The weakest are thrown out when this many times the budget are held.


@dataclass(frozen=True)
class Found:
    itemsets: np.ndarray
    counts: np.ndarray
    dropped: bool  # More patterns exist; none has more gain than the weakest here.
    stopped: bool  # The work budget ended the search.


class Collector:
    """Once past `keep` patterns, it holds the best and raises the gain that the search must beat.

    They stay in small parts until the end, so that they are never all copied at once.
    """

    def __init__(self, class_counts: np.ndarray, places: np.ndarray, keep: int) -> None:
        self._class_counts, self._places, self._keep = class_counts, places, keep
        self._parts: list[tuple[np.ndarray, np.ndarray]] = []
        self._held, self._width = 0, 1
        self._item_cells = _USUAL_LENGTH * max(keep, 2**20)
        self.floor, self.floor_length = -1.0, 0

    @property
    def bytes(self) -> int:
        return 4 * self._held * (self._width + len(self._class_counts))

    def most_bytes(self, longest: int) -> float:
        """At the end, when the parts and the result may both be in memory."""
        cells = min(self._keep * longest, self._item_cells) + self._keep * len(self._class_counts)
        return 4 * (_SLACK + 1) * min(cells, _MAX_CELLS)

    def add(self, itemsets: np.ndarray, counts: np.ndarray) -> None:
        width = itemsets.shape[1]
        if width > 8:
            # Padding comes last, so the first column with nothing else ends the longest pattern.
            width = bisect_left(range(width), True, 1, key=lambda at: (itemsets[:, at] == NO_ITEM).all())
        self._width = max(self._width, width)
        self._keep = min(self._keep, self._item_cells // width, _MAX_CELLS // (width + counts.shape[1]))
        self._parts.append((itemsets[:, :width].copy(), counts.copy()))
        self._held += len(counts)
        if self._held > _SLACK * self._keep:
            self._thin()

    def result(self, stopped: bool) -> Found:
        if self._held > self._keep:
            self._thin()
        itemsets = np.empty((self._held, self._width), np.int32)
        counts: np.ndarray = np.empty((self._held, len(self._class_counts)), count_type(self._class_counts))
        stop = self._held
        while self._parts:
            part, own_counts = self._parts.pop()
            rows = slice(stop - len(part), stop)
            itemsets[rows, : part.shape[1]], itemsets[rows, part.shape[1] :] = part, NO_ITEM
            counts[rows], stop = own_counts, rows.start
        return Found(itemsets, counts, dropped=self.floor >= 0, stopped=stopped)

    def _thin(self) -> None:
        gains = information_gain(np.concatenate([counts for _, counts in self._parts]), self._class_counts)
        ends = np.cumsum([len(counts) for _, counts in self._parts])[:-1]
        self.floor = float(np.partition(gains, -self._keep)[-self._keep])
        kept, is_tied = gains > self.floor, gains == self.floor
        tied = [part[which] for (part, _), which in zip(self._parts, np.split(is_tied, ends), strict=True)]
        checkpoint()
        kept[np.flatnonzero(is_tied)[self._best_tied(tied, self._keep - int(kept.sum()))]] = True
        for at, which in enumerate(np.split(kept, ends)):
            self._parts[at] = self._parts[at][0][which], self._parts[at][1][which]
        self._parts, self._held = [part for part in self._parts if len(part[1])], self._keep

    def _best_tied(self, tied: list[np.ndarray], room: int) -> np.ndarray:
        """Which patterns of equal gain stay. Only those of the last length to get in need sorting."""
        lengths = [(part != NO_ITEM).sum(axis=1) for part in tied]
        all_lengths = np.concatenate(lengths)
        last = self.floor_length = int(np.partition(all_lengths, room - 1)[room - 1])
        shorter, rivals = np.flatnonzero(all_lengths < last), np.flatnonzero(all_lengths == last)
        itemsets = np.concatenate(
            [part[own == last, :last] for part, own in zip(tied, lengths, strict=True) if last in own]
        )
        order = rank(itemsets, np.zeros(len(itemsets)), self._places)
        return np.concatenate([shorter, rivals[order[: room - len(shorter)]]])
