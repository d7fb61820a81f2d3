"""What the view draws once: every pattern and the bound as plain JSON values."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from fpc_core.data.class_order import class_order
from fpc_core.evaluation.exploring.disclosure import UNNAMED
from fpc_core.evaluation.exploring.picture import Picture
from fpc_core.items.item import describe
from fpc_core.live.cloud import Cloud, row_keys
from fpc_core.messages.notes import is_warning, worded
from fpc_core.patterns.bitsets import NO_ITEM
from fpc_core.patterns.bounds import bound
from fpc_core.patterns.pattern_set import Patterns
from fpc_core.web import palette

Json = dict[str, Any]

_SCORE_TITLES = {"information_gain": "Gain", "fisher_score": "Fisher score"}


def scene_of(cloud: Cloud) -> Json:
    """Patterns with the same class counts share a point, which holds their statistics once."""
    drawn, mined, measure = cloud.drawn, cloud.mined, cloud.floor.measure
    sizes = drawn.table.class_counts
    _, first, point = np.unique(row_keys(drawn.counts), return_index=True, return_inverse=True)
    distinct = drawn.take(first)
    picture = Picture(measure, distinct)
    # As in `describe`, only the ranges of one column merge.
    merged = [(item.feature,) if item.test == "range" else item.name for item in drawn.items]
    columns = pd.factorize(pd.Series(merged, dtype=object))[0]
    sampled = [f"A sample: {len(drawn):,} of the {len(mined):,} patterns"] * cloud.is_sampled
    return {
        "rows": drawn.table.total,
        "classes": [
            {"name": str(name), "size": int(size), "colour": palette.class_colour(label)}
            for label, (name, size) in enumerate(zip(drawn.classes, sizes, strict=True))
        ],
        "classOrder": class_order(drawn.classes),
        "colours": {
            "patterns": palette.PATTERNS,
            "items": palette.ITEMS,
            "neutral": palette.NEUTRAL,
            "alert": palette.ALERT,
        },
        "axes": [palette.SUPPORT_AXIS, palette.SCORE_AXES[measure]],
        "scoreTitle": _SCORE_TITLES[measure],
        "top": picture.top,
        "ceiling": picture.ceiling,
        "bound": {
            "name": picture.bound.name,
            "x": finite(picture.bound.x, 6),
            "y": finite(picture.bound.y, 6),
        },
        "items": [item.name for item in drawn.items],
        "unnamed": len(drawn.items) - 1 if drawn.items[-1:] == (UNNAMED,) else None,
        "columns": columns.tolist(),
        "phrases": _phrases(drawn, columns),
        "patterns": {
            "width": drawn.itemsets.shape[1],
            "items": drawn.itemsets.ravel().tolist(),
            "point": point.tolist(),
        },
        "points": points_of(distinct, measure),
        "isSampled": cloud.is_sampled,
        "remarks": picture.remarks + sampled,
        **worded_notes(mined.notes if len(mined) else ()),
    }


def points_of(patterns: Patterns, measure: str) -> Json:
    """The statistics of `Patterns.to_frame`, rounded as the view shows them."""
    sizes, matched, scores = patterns.table.class_counts, patterns.counts.sum(axis=1), patterns.score(measure)
    confidence = patterns.counts[np.arange(len(patterns)), patterns.label] / np.maximum(matched, 1)
    return {
        "count": matched.tolist(),
        "counts": patterns.counts.T.tolist(),
        "label": patterns.label.tolist(),
        "height": finite(scores, 7),
        "score": finite(scores, 4),
        "gain": patterns.gain.round(4).tolist(),
        "bound": bound("information_gain", matched, sizes).round(4).tolist(),
        "confidence": confidence.round(3).tolist(),
        "lift": (confidence * sizes.sum() / sizes[patterns.label]).round(2).tolist(),
    }


def finite(scores: np.ndarray, digits: int) -> list[float | None]:
    """JSON has no infinity, so that is None."""
    return np.where(np.isfinite(scores), scores.round(digits), np.array(None)).tolist()


def worded_notes(notes: Sequence[str]) -> Json:
    return {
        "notes": [worded(note, "page") for note in notes if not is_warning(note)],
        "warnings": [worded(note, "page") for note in notes if is_warning(note)],
    }


def _phrases(drawn: Patterns, columns: np.ndarray) -> dict[str, str]:
    """How the items read that share a column in some pattern, by their numbers."""
    itemsets = np.sort(drawn.itemsets, axis=1)  # The ranges of a column then stand side by side.
    rows, items = np.nonzero(itemsets != NO_ITEM)[0], itemsets[itemsets != NO_ITEM]
    starts = np.flatnonzero(np.diff(rows, prepend=-1) | np.diff(columns[items], prepend=-1))
    sizes = np.diff(starts, append=len(items))
    # A sum of random numbers, one for each item, tells runs apart.
    sums = np.add.reduceat(np.random.default_rng(0).integers(2**63, size=len(columns))[items], starts)
    runs = np.flatnonzero(sizes > 1)
    runs = runs[np.unique(sums[runs], return_index=True)[1]]
    groups = (
        items[start : start + size].tolist() for start, size in zip(starts[runs], sizes[runs], strict=True)
    )
    return {" ".join(map(str, group)): describe(drawn.items[item] for item in group) for group in groups}
