"""More patterns can be worse."""

from typing import Any

import numpy as np
import pandas as pd

from fpc_core.evaluation.folds import Fold
from fpc_core.figures import style
from fpc_core.figures.sketches import box, layer, named_axis, panel, share_axis
from fpc_core.learners.feature_sets import learn
from fpc_core.learners.training import Rows
from fpc_core.settings.declaration import Stage
from fpc_core.settings.learning import Settings, support_text
from fpc_core.study.study import Study
from fpc_core.teaching.lesson import PAPER, Control, Frame, Lesson, OnSample

SUPPORTS = (0.5, 0.3, 0.2, 0.1, 0.05, 0.02)


def overfitting(study: Study, support: float) -> pd.DataFrame:
    """The patterns, and the training and test accuracy, of Pat_All and Pat_FS at one min support."""
    return study.whole.once(("overfitting", support), lambda: _overfitting(study, support))


def _overfitting(study: Study, support: float) -> pd.DataFrame:
    folds, names, records = study.folds, ("Pat_All", "Pat_FS"), []
    variants = [(PAPER.replace(min_support=support), name) for name in names]
    for done, (size, fitted, predicted) in enumerate(folds.run(_fit_and_predict, variants)):
        name, fold = divmod(done, len(folds))
        records.append((names[name], size, fitted, folds.accuracy(fold, predicted)))
    frame = pd.DataFrame(records, columns=["features", "patterns", "training", "test"])
    return frame.groupby("features").mean()


def _fit_and_predict(fold: Fold, settings: Settings, name: str) -> tuple[int, float, np.ndarray]:
    train, training = fold.train, fold.train.training(settings)
    patterns = train.mined(settings) if name == "Pat_All" else train.selected(settings)
    model = learn(training, name, settings, training.with_items(patterns), np.ones(len(train.classes)))
    seen = train.once(("own rows", settings.key(Stage.ITEMS)), lambda: Rows(training.vocabulary, train.frame))
    fitted = float((model.probabilities(seen).argmax(axis=1) == train.labels).mean())
    return len(patterns), fitted, model.probabilities(fold.test_rows(settings)).argmax(axis=1)


class Overfitting(OnSample):
    controls = (Control("Min support falls", SUPPORTS, 0.1, support_text),)

    def panels(self) -> list[dict[str, Any]]:
        across = named_axis("Min support (falling, so more patterns)", [*map(support_text, SUPPORTS)])
        return [panel("Accuracy by min support", across, share_axis("Accuracy", 0.5), 230)]

    def frame(self, *values: Any) -> Frame:
        at = SUPPORTS.index(values[0])
        scores = [overfitting(self.study, support) for support in SUPPORTS[: at + 1]]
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
        return self.sample, PAPER.replace(min_support=values[0])


LESSON = Lesson(
    "Overfitting",
    "More patterns can be worse",
    "As min support falls, thousands of rare patterns appear. Given them all, the classifier can memorise "
    "its training rows, accidents included, and does worse on new ones. Selection keeps a few, and often "
    "avoids that.",
    "slide on down to 2%, and watch the red lines part. Then take monks-1, which has no noise.",
    Overfitting,
    ["austral", "cleve", "monks-1"],
)
