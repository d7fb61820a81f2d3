"""Rare patterns cannot say much, nor can common ones."""

from typing import Any, ClassVar

import numpy as np

from fpc_core.evaluation.exploring.picture import Picture
from fpc_core.figures import style
from fpc_core.figures.sketches import Layer, layer, panel, score_axis, share_axis
from fpc_core.patterns.pattern_set import Patterns
from fpc_core.settings.learning import Settings
from fpc_core.study.study import Study
from fpc_core.teaching.contingency import (
    CURVE_POINTS,
    GAIN_AXIS,
    Contingency,
    bound_curve,
    bound_panel,
    point_under_bound,
)
from fpc_core.teaching.lesson import PAPER, Control, Frame, Lesson, OnSample, Scene

SHORT_SETTINGS = PAPER.replace(max_length=3, per_class=False)


class Bound(Scene):
    controls = (
        Control("Support θ", range(1, 100), 10, "{}%".format),
        Control("Prior p (share of yes)", range(5, 96), 50, "{}%".format),
        Control("Confidence q", range(101), 90, "{}%".format),
    )

    def panels(self) -> list[dict[str, Any]]:
        confidence = share_axis("Confidence (matched rows that are yes)")
        return [panel("Gain by confidence", confidence, score_axis(GAIN_AXIS, 1), 200), bound_panel(200)]

    def frame(self, *values: Any) -> Frame:
        split = Contingency.of_shares(*np.divide(values, 100))
        confidence, (confidences, gains) = split.matched_yes / split.matched, split.gain_by_confidence()
        some = np.unique(np.linspace(0, len(gains) - 1, CURVE_POINTS).round().astype(int))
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
            [curve, point_under_bound(split)],
        )

    def example(self, *values: Any) -> tuple[str, Settings]:
        return Contingency.of_shares(*np.divide(values, 100)).name, PAPER


def every_pattern(study: Study) -> Patterns:
    return study.whole.mined(SHORT_SETTINGS.replace(min_support=1))


def cloud(study: Study) -> list[Layer]:
    """Every short pattern under the bound."""
    found, sizes = every_pattern(study), study.whole.class_counts
    _, x, y, *_ = Picture("information_gain", found).points(found, 2000)
    dots = layer("circle", x, y, style.PATTERNS, "Patterns", size=1.8, opacity=0.55)
    return [bound_curve(*sizes.tolist()), dots]


class RealPatterns(OnSample):
    controls: ClassVar[tuple[Control, ...]] = ()

    def panels(self) -> list[dict[str, Any]]:
        return [
            panel("Gain by support", share_axis("Support"), score_axis(GAIN_AXIS, 1), 250, cloud(self.study))
        ]

    def frame(self, *values: Any) -> Frame:
        return Frame("", headings=[self.sample.title()])

    def example(self, *values: Any) -> tuple[str, Settings]:
        return self.sample, SHORT_SETTINGS


LESSON = Lesson(
    "The bound",
    "Rare patterns cannot say much, nor can common ones",
    "Fix how many rows a pattern matches. Its gain is then highest when those rows are as pure as they can "
    "be: at an end of the first chart's curve. Do that for every support, "
    "and you have the bound.",
    "set confidence to 100% and slide support down to 1%. Then set the prior to 20%: why two peaks?",
    Bound,
    more=("Real patterns under the bound", RealPatterns, ("austral", "sonar")),
)
