"""The best ten patterns are often one pattern ten times."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fpc_core.evaluation.folds import Fold
from fpc_core.evaluation.learning_set import LearningSet
from fpc_core.figures import style
from fpc_core.figures.sketches import Layer, axis, box, panel
from fpc_core.learners.svm.fitting import Cost, fit_svm
from fpc_core.patterns.bitsets import overlaps
from fpc_core.patterns.pattern_set import Patterns
from fpc_core.settings.declaration import Stage
from fpc_core.settings.learning import Settings
from fpc_core.study.study import Study
from fpc_core.teaching.lesson import PAPER, Control, Frame, Lesson, OnSample


@dataclass(frozen=True, eq=False)
class Shortlist:
    """A few patterns; `coverage` is the share of rows that one of their own class matches."""

    patterns: Patterns
    overlap: np.ndarray
    coverage: float
    accuracy: float

    @property
    def mean_overlap(self) -> float:
        return float(self.overlap[np.triu_indices(len(self.overlap), 1)].mean())


def top_against_mmrfs(study: Study, size: int) -> list[Shortlist]:
    """The accuracy is an SVM's on those patterns alone, chosen again inside each fold."""
    folds, lists = study.folds, []
    accuracies = np.mean(
        [folds.accuracy(at, found) for at, found in enumerate(folds.run(_few_predict, [(size,)]))], axis=0
    )
    for patterns, accuracy in zip(_few(study.whole, size), accuracies, strict=True):
        table = patterns.table
        covers = table.cover(patterns.itemsets)
        covered = (table.unpack(covers) & (patterns.label[:, None] == table.labels)).any(axis=0)
        lists.append(Shortlist(patterns, overlaps(covers, covers), float(covered.mean()), float(accuracy)))
    return lists


def _few(rows: LearningSet, size: int) -> tuple[Patterns, Patterns]:
    mined, selected = rows.mined(PAPER), rows.selected(PAPER)
    order = rows.once(("by gain", PAPER.key(Stage.MINING)), mined.order)
    return mined.take(order[:size]), selected.take(selected.order()[:size])


def _few_predict(fold: Fold, size: int) -> np.ndarray:
    weights, rows = np.ones(len(fold.train.classes)), fold.test_rows(PAPER)
    models = [
        fit_svm(few.table, few.itemsets, Cost(1, relative=False), weights) for few in _few(fold.train, size)
    ]
    return np.array([model.probabilities(rows).argmax(axis=1) for model in models])


class Redundancy(OnSample):
    controls = (Control("Patterns to keep", range(2, 21), 10),)

    def panels(self) -> list[dict[str, Any]]:
        across, down = (
            axis("Stronger colour: more rows in common", 0, 1),
            axis("Each pattern against each other", 0, 1),
        )
        return [panel(f"Overlap: {name}", across, down, 220) for name in ("highest gain", "MMRFS")]

    def frame(self, *values: Any) -> Frame:
        lists = dict(zip(("Highest gain", "MMRFS"), top_against_mmrfs(self.study, values[0]), strict=True))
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
        return self.sample, PAPER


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


LESSON = Lesson(
    "Redundancy",
    "The best ten patterns are often one pattern ten times",
    "Add a harmless item to a good pattern and you have another good pattern, on nearly the same rows. So "
    "the top of the list is full of copies. MMRFS marks each pattern down for its overlap with those "
    "already picked. Accuracy here is an SVM's on these few patterns alone.",
    "switch to tic-tac-toe, whose best patterns hardly overlap. What is left for MMRFS to do?",
    Redundancy,
    ["wine", "zoo", "vehicle", "austral", "tic-tac-toe"],
)
