"""The bound tells you where to set min support."""

from dataclasses import dataclass
from typing import Any

from fpc_core.figures import style
from fpc_core.figures.sketches import box, layer
from fpc_core.patterns.bounds import suggest_min_support
from fpc_core.settings.learning import Settings
from fpc_core.study.study import Study
from fpc_core.teaching.lesson import Control, Frame, Lesson
from fpc_core.teaching.lessons.bound import SHORT_SETTINGS, RealPatterns, every_pattern


@dataclass(frozen=True, eq=False)
class Saving:
    """Mining at the support that a gain suggests, against mining with no threshold."""

    rows: int
    listed: int
    everything: int
    worth_keeping: int
    lost: int


def saving(study: Study, min_gain: float) -> Saving:
    rows, everything = suggest_min_support(min_gain, study.whole.class_counts), every_pattern(study)
    listed = study.whole.training(SHORT_SETTINGS).mine(SHORT_SETTINGS.replace(min_support=rows))
    wanted, found = (int((patterns.gain >= min_gain).sum()) for patterns in (everything, listed))
    return Saving(rows, len(listed), len(everything), wanted, wanted - found)


class MinSupport(RealPatterns):
    controls = (
        Control("Least gain worth keeping", [cents / 100 for cents in range(1, 51)], 0.1, "{:g} bits".format),
    )

    def frame(self, *values: Any) -> Frame:
        (gain,) = values
        found = saving(self.study, gain)
        support = found.rows / len(self.study.whole.labels)
        return Frame(
            f"The bound first reaches {gain:g} bits at **{found.rows} rows**. Mining from there lists "
            f"{found.listed:,} patterns instead of {found.everything:,}: "
            f"**{1 - found.listed / found.everything:.0%} fewer**. "
            f"Of the {found.worth_keeping:,} that reach {gain:g} bits, **{found.lost} are lost**.",
            [
                [
                    box(0, support, 0, 1, style.NEUTRAL, "Never mined", opacity=0.35),
                    layer("line", [0, 1], gain, style.class_colour(2), "Worth keeping", dash="7 4"),
                ]
            ],
        )

    def example(self, *values: Any) -> tuple[str, Settings]:
        rows = suggest_min_support(values[0], self.study.whole.class_counts)
        return self.sample, SHORT_SETTINGS.replace(min_support=rows)


LESSON = Lesson(
    "Min support",
    "The bound tells you where to set min support",
    "Choose the least gain worth keeping, go across to the bound, and read off the support below. No rarer "
    "pattern can reach that gain, so the miner may skip them all unseen. Here we mine both ways, and count.",
    "look for a point in the shaded part that is above the dashed line. Why will you never find one?",
    MinSupport,
    ["austral", "sonar", "breast", "cleve", "vote"],
)
