"""Build on some rows, test on others."""

from typing import Any

import numpy as np
import pandas as pd

from fpc_core.data.samples import load_sample
from fpc_core.data.teaching import TENURE_TRAINING_ROWS
from fpc_core.figures import style
from fpc_core.figures.sketches import Layer, axis, layer, named_axis, panel
from fpc_core.settings.learning import Settings
from fpc_core.teaching.lesson import PAPER, Control, Frame, Lesson, Scene

_RANKS = ["assistant", "associate", "professor"]


_PARTS = ("training", "test")


def tenure(more_than: int, or_professor: bool) -> pd.DataFrame:
    """The twelve rows and a newcomer, with what the rule says of each."""
    X, y = load_sample("tenure")
    rows = X.assign(tenured=y, part=np.where(X.index < TENURE_TRAINING_ROWS, "training", "test"))
    rows.loc[len(rows)] = {"rank": "professor", "years": 4, "part": "new"}
    rows["says"] = np.where(
        (rows["years"] > more_than) | (or_professor & (rows["rank"] == "professor")), "yes", "no"
    )
    return rows.assign(right=rows["says"] == rows["tenured"])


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
        rows = tenure(more_than, or_professor)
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
        return "tenure", PAPER.replace(cuts={"years": [values[0]]})


LESSON = Lesson(
    "Testing",
    "Build on some rows, test on others",
    "Who gets tenure? Fit a rule to the six training rows, then see how it does on six it never saw. "
    "Only the second score says what to expect of a newcomer.",
    "find the rule that does best on the test rows. Why can you no longer trust that score?",
    Testing,
)
