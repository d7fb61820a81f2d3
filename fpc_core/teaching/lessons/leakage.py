"""Selecting before cross-validation finds signal in noise."""

from typing import Any

import numpy as np

from fpc_core.evaluation.comparing.comparison import Comparison
from fpc_core.figures import style
from fpc_core.figures.sketches import axis, box, label, panel, share_axis
from fpc_core.settings.learning import Settings
from fpc_core.study.study import Study
from fpc_core.teaching.lesson import Control, Frame, Lesson, OnSample

LEAK_SETTINGS = Settings(C=0.1)


def both_ways(study: Study, settings: Settings) -> Comparison:
    return study.compare(settings, methods=["Pat_FS/svm", "majority"], selection_first=True)


class Leakage(OnSample):
    controls = (Control("δ (more selects more patterns)", range(1, 11), Settings.delta),)

    def panels(self) -> list[dict[str, Any]]:
        return [panel("Accuracy on shuffled labels", share_axis("Accuracy"), axis("", 0, 3), 170)]

    def frame(self, *values: Any) -> Frame:
        honest, majority, peeking = both_ways(self.study, self.example(*values)[1]).to_frame()["accuracy"]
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
        return self.sample, LEAK_SETTINGS.replace(delta=values[0])


LESSON = Lesson(
    "Leakage",
    "Selecting before cross-validation finds signal in noise",
    "These are Sonar's rows with the labels shuffled. Among thousands of patterns, some fit those labels "
    "by luck. Select them on all rows, and the test rows have helped to choose them: the luck is there in "
    "every fold.",
    "go through a few shuffles. Does the honest score ever beat the optimistic one?",
    Leakage,
    [f"sonar-shuffled-{number}" for number in range(1, 21)],
)
