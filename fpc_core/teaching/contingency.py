"""One pattern against two classes, as a 2 × 2 table and as a point under the bound."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from fpc_core.evaluation.exploring import picture
from fpc_core.figures import style
from fpc_core.figures.sketches import Layer, layer, panel, score_axis, share_axis
from fpc_core.patterns.bounds import information_gain_bound
from fpc_core.patterns.measures import entropy, information_gain
from fpc_core.web.palette import SCORE_AXES

GAIN_AXIS = SCORE_AXES["information_gain"]


CURVE_POINTS = 41


@dataclass(frozen=True)
class Contingency:
    """A pattern against two classes: the rows matched and unmatched, by class."""

    matched_yes: int
    matched_no: int
    unmatched_yes: int
    unmatched_no: int

    @classmethod
    def of_shares(cls, support: float, prior: float, confidence: float) -> "Contingency":
        """The nearest table that can exist: a pattern cannot match more rows of a class than there are."""
        n_rows = 1000
        matched, yes = round(support * n_rows), round(prior * n_rows)
        both = min(max(round(confidence * matched), matched + yes - n_rows), yes)
        return cls(both, matched - both, yes - both, n_rows - matched - yes + both)

    @property
    def name(self) -> str:
        """Of the sample with these rows."""
        return "table-" + "-".join(map(str, vars(self).values()))

    @property
    def sizes(self) -> np.ndarray:
        return np.array([self.matched_yes + self.unmatched_yes, self.matched_no + self.unmatched_no])

    @property
    def matched(self) -> int:
        return self.matched_yes + self.matched_no

    @property
    def support(self) -> float:
        return self.matched / int(self.sizes.sum())

    @property
    def entropies(self) -> tuple[float, float, float]:
        """Of all rows, the matched and the unmatched."""
        inside = np.array([self.matched_yes, self.matched_no])
        return entropy(self.sizes), entropy(inside), entropy(self.sizes - inside)

    @property
    def gain(self) -> float:
        return float(information_gain(np.array([[self.matched_yes, self.matched_no]]), self.sizes)[0])

    @property
    def bound(self) -> float:
        return information_gain_bound(self.matched, self.sizes)

    def gain_by_confidence(self) -> tuple[np.ndarray, np.ndarray]:
        """Every confidence that this support allows, and its gain."""
        yes = np.arange(max(0, self.matched - self.sizes[1]), min(self.matched, self.sizes[0]) + 1)
        return yes / max(self.matched, 1), information_gain(
            np.column_stack([yes, self.matched - yes]), self.sizes
        )


@lru_cache(maxsize=1024)
def bound_curve(*sizes: int) -> Layer:
    x, y, name = picture.bound_curve("information_gain", sizes, CURVE_POINTS)
    return layer("line", x, y, style.NEUTRAL, name)


def bound_panel(height: int) -> dict[str, Any]:
    return panel("Gain by support", share_axis("Support"), score_axis(GAIN_AXIS, 1), height)


def point_under_bound(split: Contingency) -> list[Layer]:
    point = layer("circle", [split.support], split.gain, style.PATTERNS, "This pattern", size=7)
    return [bound_curve(*split.sizes.tolist()), point]
