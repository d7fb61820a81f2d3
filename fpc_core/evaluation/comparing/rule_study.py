"""What each pruning step does to a list of rules and to its accuracy, and how the list decides a row."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fpc_core.evaluation.folds import Fold, Folds
from fpc_core.evaluation.judging.cautions import own_cuts
from fpc_core.evaluation.learning_set import LearningSet
from fpc_core.items.inputs import with_roles
from fpc_core.items.vocabulary import Vocabulary
from fpc_core.learners.rules.mining import Rules
from fpc_core.learners.rules.rule_list import RuleList
from fpc_core.learners.training import Rows
from fpc_core.messages.wording import count, quote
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
        For the search and each pruning step: the rules left and removed, and the cross-validated accuracy
        by the `first` rule, by `majority` vote, and by the model's own `voting` if that is another.
    notes : tuple of str
    """

    rules: pd.DataFrame
    steps: pd.DataFrame
    notes: tuple[str, ...]
    mined: np.ndarray  # The distinct (rule support, confidence) points before pruning.
    classes: np.ndarray
    head: RuleList
    vocabulary: Vocabulary

    def __repr__(self) -> str:
        top = self.rules[["pattern", "class", "count", "confidence"]].head(10)
        return "\n".join([self.steps.round(3).to_string(), top.round(3).to_string(), *self.notes])

    def decision(self, row: pd.DataFrame) -> tuple[str, pd.DataFrame]:
        """How one of the study's rows is decided: a sentence, and the matching rules with their `vote`."""
        rows, head = Rows(self.vocabulary, row), self.head
        matches = rows.table.unpack(rows.table.cover(head.itemsets))[:, 0]
        matching = self.rules[:-1].assign(vote=1 if head.weights is None else head.weights)[matches]
        said = quote(self.classes[head.probabilities(rows)[0].argmax()])
        if matching.empty:
            return f"No rule matches, so it gets the default, {said}.", matching
        lead = f"It matches {count(len(matching), 'rule')}."
        if not head.by_vote:
            return f"{lead} The first decides: {said}.", matching.drop(columns="vote")
        votes = zip(self.classes, head.votes(rows)[0], strict=True)
        tally = ", ".join(f"{own:,.4g} for {quote(name)}" for name, own in votes if own)
        if head.best:
            matching["vote"] = matching["vote"].where(matching.groupby("class").cumcount() < head.best)
        return f"{lead} {head.method} That makes {tally}, so {said}.", matching


def study_rules(
    whole: LearningSet, folds: Folds, model: RuleClassifier | None, progress: Progress | None
) -> RuleStudy:
    model = model or RuleClassifier()
    if model.roles:
        table = with_roles(whole.table, model.roles)
        whole, folds = whole.on(table, model.roles), folds.on(table, model.roles)
    training = whole.training(model.settings())
    votings = [*dict.fromkeys(["first", "majority", model.voting])]
    names, stages, notes = zip(*model.stages(training), strict=True)
    by_fold = folds.run(_predict_by_stage, [(model, votings)], progress)
    accuracies = [folds.accuracy(at, predicted) for at, predicted in enumerate(by_fold)]
    sizes, head = np.array([len(rules) for rules in stages]), stages[-1].to_list(model.voting)
    steps = {"step": names, "rules": sizes, "removed": -np.diff(sizes, prepend=sizes[0])}
    return RuleStudy(
        head.to_frame(training.vocabulary, whole.classes),
        pd.DataFrame(steps | dict(zip(votings, np.mean(accuracies, axis=0), strict=True))),
        (*notes[0], *folds.notes, *own_cuts(model.cuts)),
        _points(stages[0]),
        whole.classes,
        head,
        training.vocabulary,
    )


def _predict_by_stage(fold: Fold, model: RuleClassifier, votings: list[str]) -> np.ndarray:
    """Predictions as votings by stages by rows."""
    settings = model.settings()
    stages = [own for _, own, _ in model.stages(fold.train.training(settings))]
    rows = fold.test_rows(settings)
    return np.array(
        [[own.to_list(voting).probabilities(rows).argmax(axis=1) for own in stages] for voting in votings]
    )


def _points(rules: Rules) -> np.ndarray:
    points = np.unique(rules.right / rules.table.total + 1j * rules.right / rules.counts.sum(axis=1))
    return np.column_stack([points.real, points.imag])
