"""What each pruning step does to a list of rules, and to its accuracy."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fpc_core.evaluation.folds import Fold, Folds
from fpc_core.evaluation.judging.cautions import own_cuts
from fpc_core.evaluation.learning_set import LearningSet
from fpc_core.learners.rules.mining import Rules
from fpc_core.models.rule_classifier import RuleClassifier
from fpc_core.runtime.request import Progress


@dataclass(frozen=True, eq=False, repr=False)
class RuleStudy:
    """What `Study.rules` returns.

    Attributes
    ----------
    rules : DataFrame
        The rules that remain, in order, learned from all rows.
    steps : DataFrame
        For mining and each pruning step: the rules left and removed, and the cross-validated accuracy by
        the `first` rule and by `majority` vote.
    notes : tuple of str
    """

    rules: pd.DataFrame
    steps: pd.DataFrame
    notes: tuple[str, ...]
    mined: np.ndarray  # The distinct (rule support, confidence) points before pruning.
    classes: np.ndarray

    def __repr__(self) -> str:
        top = self.rules[["pattern", "class", "count", "confidence"]].head(10)
        return "\n".join([self.steps.round(3).to_string(), top.round(3).to_string(), *self.notes])


def study_rules(
    whole: LearningSet, folds: Folds, model: RuleClassifier | None, progress: Progress | None
) -> RuleStudy:
    model = model or RuleClassifier()
    training = whole.training(model.settings())
    names, stages, notes = zip(*model.stages(training), strict=True)
    accuracies = []
    for at, predicted in enumerate(folds.run(_predict_by_stage, [(model,)])):
        accuracies.append(folds.accuracy(at, predicted))
        if progress:
            progress(at + 1, len(folds), None)
    (first, majority), sizes = np.mean(accuracies, axis=0), np.array([len(rules) for rules in stages])
    steps = {"step": names, "rules": sizes, "removed": -np.diff(sizes, prepend=sizes[0])}
    return RuleStudy(
        stages[-1].to_list(by_vote=False).to_frame(training.vocabulary, whole.classes),
        pd.DataFrame(steps | {"first": first, "majority": majority}),
        (*notes[0], *folds.notes, *own_cuts(model.cuts)),
        _points(stages[0]),
        whole.classes,
    )


def _predict_by_stage(fold: Fold, model: RuleClassifier) -> np.ndarray:
    """Predictions as votings by stages by rows."""
    settings = model.settings()
    stages, rows = (
        [rules for _, rules, _ in model.stages(fold.train.training(settings))],
        fold.test_rows(settings),
    )
    return np.array(
        [
            [rules.to_list(by_vote).probabilities(rows).argmax(axis=1) for rules in stages]
            for by_vote in (False, True)
        ]
    )


def _points(rules: Rules) -> np.ndarray:
    size = rules.table.n_rows + 1
    right = rules.counts[np.arange(len(rules)), rules.labels].astype(np.int64)
    right, matched = np.divmod(np.unique(right * size + rules.counts.sum(axis=1)), size)
    return np.column_stack([right / rules.table.n_rows, right / matched])
