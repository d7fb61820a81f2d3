"""The content of an offline file: only the names that it may hold, compressed, and within its size."""

import base64
import gzip
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from fpc_core.evaluation.exploring.disclosure import blanked
from fpc_core.live.cloud import Cloud
from fpc_core.live.grid import compact
from fpc_core.live.scene import Json

MOST_BYTES = 1_900_000  # The view's own code takes the rest of 2 MB.
_FEWEST_PICKS, _FEWEST_DOTS = 50, 2000

Pieces = dict[str, Json]


def packed(
    cloud: Cloud, named: np.ndarray | None, pieces: Pieces, whole: set[str], content: Callable[..., Json]
) -> tuple[str, int | None]:
    """The text, and how many picks a cell lists if not all. The cells in `whole` are the last to be cut.

    `content` is given a cloud and pieces. While the text is too long, its larger part shrinks: the lists of
    picks, or the dots.
    """
    lists = [len(piece["ids"]) for name, piece in pieces.items() if name.startswith("selection")]
    most_picks, most_dots, listed = max(lists), len(cloud.drawn), pieces
    while True:
        found = content(*_renumbered(cloud, named, listed, most_dots))
        text = _compressed(found)
        if len(text) <= MOST_BYTES:
            break
        is_scene_larger = 2 * len(_compressed(found["scene"])) > MOST_BYTES
        if most_dots > _FEWEST_DOTS and (is_scene_larger or not (whole or most_picks > _FEWEST_PICKS)):
            most_dots //= 2
        elif most_picks > _FEWEST_PICKS:
            most_picks //= 2
        elif whole:
            most_picks, whole = max(lists) // 2, set()
        else:
            break
        listed = {name: _cut(name, piece, most_picks, whole) for name, piece in pieces.items()}
    return text, most_picks if most_picks < max(lists) else None


def _compressed(content: Json) -> str:
    return base64.b64encode(gzip.compress(compact(content).encode(), 6, mtime=0)).decode()


def _cut(name: str, piece: Json, most: int, whole: set[str]) -> Json:
    kind, _, cell = name.partition(" ")
    if cell in whole or kind not in ("selection", "stability"):
        return piece
    return {key: value[:most] if isinstance(value, list) else value for key, value in piece.items()}


def _renumbered(
    cloud: Cloud, named: np.ndarray | None, pieces: Pieces, most_dots: int
) -> tuple[Cloud, Pieces]:
    """The picks, the best and an even sample of the rest.

    They are sorted by their counts. In the order of mining, a pattern's neighbours would name it.
    """
    drawn, lists = (
        cloud.drawn,
        {name: piece for name, piece in pieces.items() if name.startswith("selection")},
    )
    evenly = np.linspace(0, len(drawn) - 1, min(most_dots, len(drawn)))
    parts = [evenly, drawn.order(most_dots // 8), *(piece["ids"] for piece in lists.values())]
    kept = np.unique(np.concatenate(parts).astype(np.int64))
    shown = drawn.take(kept) if named is None else blanked(drawn.take(kept), named[kept])
    order, ids = np.lexsort((*shown.itemsets.T, *shown.counts.T)), np.zeros(len(drawn), np.int64)
    ids[kept[order]] = np.arange(len(order))
    cloud = replace(cloud, drawn=shown.take(order), is_sampled=cloud.is_sampled or len(kept) < len(drawn))
    return cloud, pieces | {
        name: piece | {"ids": ids[piece["ids"]].tolist()} for name, piece in lists.items()
    }
