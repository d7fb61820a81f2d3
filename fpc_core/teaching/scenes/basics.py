"""Testing, gain and its bound: the scenes that need no mining."""

from functools import lru_cache
from typing import Any

import numpy as np

from fpc_core.figures import style
from fpc_core.figures.sketches import (
    Layer,
    axis,
    box,
    layer,
    named_axis,
    panel,
    score_axis,
    share_axis,
)
from fpc_core.patterns.bounds import information_gain_bound
from fpc_core.settings.learning import Settings
from fpc_core.teaching import lessons
from fpc_core.teaching.lessons import Split
from fpc_core.teaching.scenes.scene import Control, Frame, Scene
from fpc_core.web.palette import SCORE_AXES

GAIN_AXIS = SCORE_AXES["information_gain"]
_RANKS = ["assistant", "associate", "professor"]
_PARTS = ("training", "test")
_CURVE_POINTS = 41


class Testing(Scene):
    controls = (
        Control("Say yes after more than this many years", range(1, 8), 6),
        Control("or to any professor", (False, True), True),
    )

    def panels(self) -> list[dict[str, Any]]:
        years = axis("Years", 0.5, 8.5, ((year, str(year)) for year in range(1, 9)))
        return [panel(f"The {part} rows", years, named_axis("", _RANKS), 190) for part in _PARTS]

    def frame(self, *values: Any) -> Frame:
        more_than, or_professor = values
        rows = lessons.tenure(more_than, or_professor)
        edge, top = more_than + 0.5, 1.5 if or_professor else 2.5
        outline = [edge, edge, 0.5, 0.5, 8.5, 8.5], [-0.5, top, top, 2.5, 2.5, -0.5]
        region = layer("area", *outline, style.class_colour(1), "Rule says yes", opacity=0.18)
        parts = [rows[rows["part"] == part] for part in _PARTS]

        def people(shape: str, some: Any, colour: str, name: str, **look: Any) -> Layer:
            return layer(shape, some["years"], some["rank"].map(_RANKS.index), colour, name, **look)

        return Frame(
            f"To a new professor with 4 years, this rule says **{rows['says'].iloc[-1]}**.",
            [
                [
                    region,
                    people("square", own[own["tenured"] == "no"], style.class_colour(0), "No tenure", size=9),
                    people("circle", own[own["tenured"] == "yes"], style.class_colour(1), "Tenure", size=10),
                    people("circle", own[~own["right"]], style.ALERT, "Rule is wrong", size=17, isOpen=True),
                ]
                for own in parts
            ],
            [
                f"{own['right'].sum()} of {len(own)} {part} rows right"
                for own, part in zip(parts, _PARTS, strict=True)
            ],
        )

    def example(self, *values: Any) -> tuple[str, Settings]:
        return "tenure", lessons.PAPER.replace(cuts={"years": [values[0]]})


class Gain(Scene):
    controls = (
        Control("Matched, yes", range(101), 30),
        Control("Matched, no", range(101), 10),
        Control("Unmatched, yes", range(101), 20),
        Control("Unmatched, no", range(101), 40),
    )

    def panels(self) -> list[dict[str, Any]]:
        return [
            panel("Entropy", share_axis("Share of rows"), score_axis("Entropy (bits)", 1), 190),
            _bound_panel(190),
        ]

    def frame(self, *values: Any) -> Frame:
        """Each part is as wide as its share of the rows, so the gap under the line is the gain."""
        if not (any(values[::2]) and any(values[1::2])):
            return Frame("Each class needs at least one row.")
        split = Split(*values)
        (before, inside, outside), n_rows = split.entropies, split.sizes.sum()
        bars = [
            box(0, split.support, 0, inside, style.PATTERNS, "Matched"),
            box(split.support, 1, 0, outside, style.NEUTRAL, "Unmatched"),
            layer("line", [0, 1], before, style.ALERT, "Before the split", dash="7 4"),
        ]
        return Frame(
            f"Gain = **{split.gain:.3f} bits**, of at most {split.bound:.3f}: {before:.3f} before − "
            f"{split.matched}/{n_rows} × {inside:.3f} matched − {n_rows - split.matched}/{n_rows} × "
            f"{outside:.3f} unmatched.",
            [bars, _point_under_bound(split)],
        )

    def example(self, *values: Any) -> tuple[str, Settings]:
        return Split(*values).name, lessons.PAPER


class Bound(Scene):
    controls = (
        Control("Support θ", range(1, 100), 10, "{}%".format),
        Control("Prior p (share of yes)", range(5, 96), 50, "{}%".format),
        Control("Confidence q", range(101), 90, "{}%".format),
    )

    def panels(self) -> list[dict[str, Any]]:
        confidence = share_axis("Confidence (matched rows that are yes)")
        return [panel("Gain by confidence", confidence, score_axis(GAIN_AXIS, 1), 200), _bound_panel(200)]

    def frame(self, *values: Any) -> Frame:
        split = Split.of_shares(*np.divide(values, 100))
        confidence, (confidences, gains) = split.matched_yes / split.matched, split.gain_by_confidence()
        some = np.unique(np.linspace(0, len(gains) - 1, _CURVE_POINTS).round().astype(int))
        curve = [
            layer("line", confidences[some], gains[some], style.ITEMS, "Possible at this support"),
            layer(
                "circle",
                [confidences[gains.argmax()]],
                gains.max(),
                style.NEUTRAL,
                "The bound",
                size=11,
                isOpen=True,
            ),
            layer("circle", [confidence], split.gain, style.PATTERNS, size=7),
        ]
        is_impossible = abs(confidence - values[2] / 100) * split.matched > 0.51
        return Frame(
            f"This pattern has **{split.gain:.3f}** bits. At {split.support:.0%} support, none can have more "
            f"than **{split.bound:.3f}**."
            + f" This support and prior allow no confidence nearer than {confidence:.0%}."
            * bool(is_impossible),
            [curve, _point_under_bound(split)],
        )

    def example(self, *values: Any) -> tuple[str, Settings]:
        return Split.of_shares(*np.divide(values, 100)).name, lessons.PAPER


@lru_cache(maxsize=1024)
def bound_curve(*sizes: int) -> Layer:
    """For two classes, with its two peaks."""
    rows = np.union1d(np.linspace(0, sum(sizes), _CURVE_POINTS).round(), sizes)
    return layer("line", rows / sum(sizes), information_gain_bound(rows, sizes), style.NEUTRAL, "Bound")


def _bound_panel(height: int) -> dict[str, Any]:
    return panel("Gain by support", share_axis("Support"), score_axis(GAIN_AXIS, 1), height)


def _point_under_bound(split: Split) -> list[Layer]:
    point = layer("circle", [split.support], split.gain, style.PATTERNS, "This pattern", size=7)
    return [bound_curve(*split.sizes.tolist()), point]
