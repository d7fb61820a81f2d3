"""The places where the two sliders can stand."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from fpc_core.evaluation.exploring.picture import threshold_band
from fpc_core.live.cloud import Cloud
from fpc_core.messages.wording import count
from fpc_core.patterns.mining import highest_support, why_nothing
from fpc_core.settings.checks import is_whole
from fpc_core.settings.learning import Settings, support_text

SUPPORTS, DELTAS = (tuple(Settings.declared()[name].values.offered) for name in ("min_support", "delta"))


def support_ladder(supports: Iterable[float], n_rows: int) -> list[float]:
    """Rising, and each once. As text, one row and 100% stay apart."""
    return sorted({repr(support): support for support in supports}.values(), key=lambda s: _share(s, n_rows))


def support_stop(cloud: Cloud, min_support: float) -> dict[str, Any]:
    """`frequent` is None at a support that the cloud does not reach."""
    threshold, mined = cloud.threshold(min_support), cloud.mined
    frequent = int(np.count_nonzero(threshold.reached(mined.counts))) if cloud.reaches(min_support) else None
    if threshold.per_class:
        least, most = int(threshold.class_needs.min()), int(threshold.class_needs.max())
        hint = f"{least:,} to " * (least < most) + f"{count(most, 'row')} within one class"
    else:
        hint = f"{count(threshold.table_need, 'row')} of {mined.table.total:,}"
    return {
        "key": repr(min_support),
        "text": support_text(min_support),
        "place": _share(min_support, mined.table.total),
        "tableNeed": threshold.table_need,
        "classNeeds": threshold.class_needs.tolist() if threshold.per_class else [],
        "band": threshold_band(threshold),
        "frequent": frequent,
        "hint": hint,
        "nothing": why_nothing(mined.table, threshold) if frequent == 0 else "",
        "offer": _offer(cloud, min_support) if frequent == 0 else "",
    }


def delta_stop(delta: int) -> dict[str, Any]:
    return {"key": str(delta), "text": str(delta), "place": delta}


def _offer(cloud: Cloud, min_support: float) -> str:
    """A lower support at which something is found, if there is one."""
    workable = int(1000 * highest_support(cloud.mined.table, cloud.floor.per_class)[1] + 1e-9) / 1000
    return support_text(workable) if 0 < workable < _share(min_support, cloud.mined.table.total) else ""


def _share(min_support: float, n_rows: int) -> float:
    return min_support / n_rows if is_whole(min_support) else min_support
