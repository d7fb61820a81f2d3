"""The scenes that mine a sample."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from fpc_core.figures import style
from fpc_core.figures.sketches import (
    Layer,
    axis,
    box,
    label,
    layer,
    named_axis,
    panel,
    score_axis,
    share_axis,
)
from fpc_core.patterns.bounds import suggest_min_support
from fpc_core.settings.learning import Settings, support_text
from fpc_core.study.study import Study
from fpc_core.teaching import lessons
from fpc_core.teaching.scenes.basics import GAIN_AXIS, bound_curve
from fpc_core.teaching.scenes.scene import Control, Frame, Scene


@dataclass(frozen=True)
class OnSample(Scene):
    sample: str
    study: Study

    @property
    def key(self) -> str:
        return f"{super().key} {self.sample}"

    @property
    def doing(self) -> str:
        return f"Mining {self.sample}"


class RealPatterns(OnSample):
    controls: ClassVar[tuple[Control, ...]] = ()

    def panels(self) -> list[dict[str, Any]]:
        return [
            panel("Gain by support", share_axis("Support"), score_axis(GAIN_AXIS, 1), 250, cloud(self.study))
        ]

    def frame(self, *values: Any) -> Frame:
        return Frame("", headings=[self.sample.title()])

    def example(self, *values: Any) -> tuple[str, Settings]:
        return self.sample, lessons.SHORT_SETTINGS


class MinSupport(RealPatterns):
    controls = (
        Control("Least gain worth keeping", [cents / 100 for cents in range(1, 51)], 0.1, "{:g} bits".format),
    )

    def frame(self, *values: Any) -> Frame:
        (gain,) = values
        found = lessons.saving(self.study, gain)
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
        return self.sample, lessons.SHORT_SETTINGS.replace(min_support=rows)


def cloud(study: Study) -> list[Layer]:
    """Every short pattern under the bound. Those within a pixel or so of each other share a marker."""
    found, sizes = lessons.every_pattern(study), study.whole.class_counts
    support = found.counts.sum(axis=1) / sizes.sum()
    shown = np.unique(np.round(200 * support) * 1000 + np.round(200 * found.gain), return_index=True)[1]
    dots = layer(
        "circle", support[shown], found.gain[shown], style.PATTERNS, "Patterns", size=1.8, opacity=0.55
    )
    return [bound_curve(*sizes.tolist()), dots]


class Redundancy(OnSample):
    controls = (Control("Patterns to keep", range(2, 21), 10),)

    def panels(self) -> list[dict[str, Any]]:
        across, down = (
            axis("Stronger colour: more rows in common", 0, 1),
            axis("Each pattern against each other", 0, 1),
        )
        return [panel(f"Overlap: {name}", across, down, 220) for name in ("highest gain", "MMRFS")]

    def frame(self, *values: Any) -> Frame:
        lists = dict(
            zip(("Highest gain", "MMRFS"), lessons.top_against_mmrfs(self.study, values[0]), strict=True)
        )
        return Frame(
            "\n".join(
                f"{title}: mean overlap **{few.mean_overlap:.0%}**, rows covered **{few.coverage:.0%}**, "
                f"accuracy **{few.accuracy:.0%}**."
                for title, few in lists.items()
            ),
            [_cells(few.overlap) for few in lists.values()],
            [f"{title}: {len(few.patterns)} patterns" for title, few in lists.items()],
        )

    def example(self, *values: Any) -> tuple[str, Settings]:
        return self.sample, lessons.PAPER


def _cells(overlap: np.ndarray) -> list[Layer]:
    side, gap = 1 / len(overlap), 0.002
    return [
        box(
            column * side + gap,
            (column + 1) * side - gap,
            1 - row * side - gap,
            1 - (row + 1) * side + gap,
            style.PATTERNS,
            opacity=round(0.06 + 0.94 * float(share), 2),
        )
        for (row, column), share in np.ndenumerate(overlap)
    ]


class Overfitting(OnSample):
    controls = (Control("Min support falls", lessons.SUPPORTS, 0.1, support_text),)

    def panels(self) -> list[dict[str, Any]]:
        across = named_axis("Min support (falling, so more patterns)", [*map(support_text, lessons.SUPPORTS)])
        return [panel("Accuracy by min support", across, share_axis("Accuracy", 0.5), 230)]

    def frame(self, *values: Any) -> Frame:
        at = lessons.SUPPORTS.index(values[0])
        scores = [lessons.overfitting(self.study, support) for support in lessons.SUPPORTS[: at + 1]]
        every, few = scores[at].loc["Pat_All"], scores[at].loc["Pat_FS"]
        lines = [
            layer(
                "line",
                range(at + 1),
                [own.loc[name, part] for own in scores],
                colour,
                f"{title}, {part} rows",
                dash=dash,
            )
            for name, title, colour in (
                ("Pat_All", "All patterns", style.ALERT),
                ("Pat_FS", "Selected", style.PATTERNS),
            )
            for part, dash in (("training", "3 4"), ("test", "none"))
        ]
        return Frame(
            f"With all {every['patterns']:,.0f} patterns (Pat_All), **{every['training']:.0%}** of training "
            f"rows are right, and **{every['test']:.0%}** of test rows. With the {few['patterns']:,.0f} that "
            f"MMRFS selects (Pat_FS): **{few['training']:.0%}** and **{few['test']:.0%}**.",
            [[box(at - 0.15, at + 0.15, 0, 1.1, style.WASH), *lines]],
        )

    def example(self, *values: Any) -> tuple[str, Settings]:
        return self.sample, lessons.PAPER.replace(min_support=values[0])


class Leakage(OnSample):
    controls = (Control("δ (more selects more patterns)", range(1, 11), Settings.delta),)

    def panels(self) -> list[dict[str, Any]]:
        return [panel("Accuracy on shuffled labels", share_axis("Accuracy"), axis("", 0, 3), 170)]

    def frame(self, *values: Any) -> Frame:
        honest, majority, peeking = lessons.both_ways(self.study, self.example(*values)[1]).to_frame()[
            "accuracy"
        ]
        bars = [
            ("Selected before cross-validation", peeking, style.ALERT),
            ("Selected inside each fold", honest, style.PATTERNS),
            ("Always guessing the majority", majority, style.NEUTRAL),
        ]
        layers = [box(0, score, at + 0.1, at + 0.5, colour) for at, (_, score, colour) in enumerate(bars)]
        names = label(
            0, np.arange(3) + 0.5, (f"{name}: {score:.0%}" for name, score, _ in bars), anchor="start"
        )
        return Frame(
            f"There is nothing to learn: always guessing the majority gets {majority:.0%}. Selected inside "
            f"each fold, patterns get **{honest:.0%}**. Selected before cross-validation, they get an "
            f"optimistic **{peeking:.0%}**.",
            [[*layers, names]],
        )

    def example(self, *values: Any) -> tuple[str, Settings]:
        return self.sample, lessons.LEAK_SETTINGS.replace(delta=values[0])
