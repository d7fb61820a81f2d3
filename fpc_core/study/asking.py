"""What the Findings page and `fpc findings` ask of a workspace."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from fpc_core.data.source import Source
from fpc_core.data.table import column_name
from fpc_core.evaluation.comparing.methods import find_methods
from fpc_core.findings.procedure import Question
from fpc_core.findings.results import Finding, Findings
from fpc_core.findings.values import is_numeric, numbers_of
from fpc_core.items.inputs import with_roles
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note
from fpc_core.messages.wording import listing, quote
from fpc_core.runtime.lazy import cached_property
from fpc_core.runtime.request import Progress
from fpc_core.settings.learning import Settings
from fpc_core.settings.table import TableSettings
from fpc_core.study.opening import OpenWorkspace
from fpc_core.study.questions import differences_question, errors_question, segments_question

Kind = Literal["class", "mean", "predictions", "method", "change"]

_ADDED_BY_SCORING = re.compile(r"prediction|(probability|score)\[.*\]|reasons|unseen|fold|true")


@dataclass(frozen=True, eq=False)
class Asked:
    """About the class, the mean of the column `name`, the errors of the predictions in that column or of the
    method of that name, or the change to the table in `other`."""

    work: OpenWorkspace
    kind: Kind = "class"
    name: str = ""
    other: Source | None = None

    @property
    def key(self) -> str:
        """For a request. A study's own key knows only the classes and the columns in use."""
        work = self.work
        files = [(own.name, hash(own.content), own.options) for own in (work.source, self.other) if own]
        learning = (work.settings.key(), work.judging.key()) if self.kind == "method" else work.settings.cuts
        return repr((work.key, self.kind, self.name, files, work.judging.focus, learning))

    @property
    def title(self) -> str:
        match self.kind:
            case "mean":
                return f"Where {self.name} is high or low"
            case "predictions":
                return f"Where the predictions in {self.name} go wrong"
            case "method":
                return f"Where {find_methods(self.name)[0].label} goes wrong"
            case "change":
                return f"What changed in {self.other.name if self.other else 'another table'}"
        return "Where a class is more common"

    @cached_property
    def opened(self) -> OpenWorkspace:
        """A number takes the target's place. Its two halves stand in for classes, to find the split by."""
        work, own = self.work, self.work.workspace.table
        number = numeric_target(work) if self.kind == "predictions" else None
        number = self.name if self.kind == "mean" else number
        if number is None:
            return work
        values = pd.Series(numbers_of(self._column(number))[0]).replace([np.inf, -np.inf], np.nan).dropna()
        if values.nunique() < 2:
            raise FPCError(f"{quote(number)} does not hold different numbers, so it has no mean to compare.")
        cut = float(max(values.median(), values[values > values.min()].min()))
        roles = {name: role for name, role in (own.roles or {}).items() if name != number}
        wanted = work.wanted.choosing(TableSettings(), target=number, target_cuts=[cut], roles=roles)
        return work.changed(wanted.with_texts({"focus": None}), test_file=None)

    def findings(self, progress: Progress | None = None, **steering: Any) -> Findings:
        question = self._question()
        cuts = dict(self.work.workspace.chosen(Settings()).cuts or ())
        numbers = question.design.whole.table.select_dtypes("number")
        cuts = {name: at for name, at in cuts.items() if name in numbers or "cuts" in self.work.insisted}
        return question.findings(progress, cuts, **steering)

    def segment(self, conditions: str | Iterable[str], hold: Iterable[str] = ()) -> Finding:
        return self._question().segment(conditions, hold)

    def rows(self, finding: Finding) -> pd.DataFrame:
        """As the file has them, or else as they were searched, with their outcome."""
        if self.kind in ("class", "mean", "predictions"):
            return self.work.table.original.iloc[self.opened.data.rows[finding.rows]]
        rows, values = finding.sample.reader.frame[finding.rows], finding.outcome.values[finding.rows]
        if self.kind == "change":
            return rows.assign(**{"(table)": np.where(values, "second", "first")})
        return rows.assign(**{f"({finding.outcome.name})": values})

    def _question(self) -> Question:
        if self.kind == "change":
            assert self.other is not None
            table, split = self.work.table, self.work.split_columns()
            roles = dict.fromkeys(table.ignored, "ignored") | (self.work.workspace.table.roles or {})
            return differences_question(table, self.other.read(), roles=roles, **split)
        if self.kind == "method":
            return self._of_method()
        work = self.opened
        if self.kind == "class":
            return Question.about_classes(work.study._design, work.judging.focus)
        X, rows = work.study.whole.table, work.data.rows
        y = work.data.y if work is self.work else self._column(work.data.target).iloc[rows]
        found = {name: own for name, own in work.study.split_columns._asdict().items() if own}
        split = work.split_columns() | found | {"copies_together": work.split.copies_together}
        if self.kind == "mean":
            return segments_question(X, y, numeric=True, **split)
        predictions = self._column(self.name).iloc[rows]
        if predictions.name == work.data.target:
            raise FPCError(f"{quote(self.name)} is the target. Name the column that holds the predictions.")
        added = [name for name in X if name == predictions.name or _ADDED_BY_SCORING.fullmatch(name)]
        X = with_roles(X, dict.fromkeys(added, "ignored"))
        question = errors_question(X, y, predictions, work.judging.focus, **split)
        note = Note("scoring_columns", f"Not searched, as scoring added them: {listing(added)}.")
        return replace(question, notes=(*question.notes, *[note] * bool(added[1:])))

    def _of_method(self) -> Question:
        """By its wrong classes where accuracy is the metric, and else by its log loss."""
        work, study = self.work, self.work.study
        result = study.compare(work.settings, methods=[self.name], **work.judging.to_dict())
        [score], tested = result.scores.values(), result.tested
        rows = study._design.test or study.whole
        at = tested.rows if study._design.test else rows.table.index.get_indexer(tested.index)
        predictions = result.classes[score.answers.predicted]
        if result.metric != "accuracy" and score.is_calibrated:
            predictions = pd.DataFrame(score.answers.probabilities, columns=result.classes)
        split = {"groups": False, "order": False, **rows.split.take(at).arguments()}
        split["counts"] = False if tested.weights is None else tested.weights
        X = rows.table.iloc[at].reset_index(drop=True)
        question = errors_question(X, pd.Series(result.classes[tested.truth]), predictions, **split)
        return replace(question, notes=(Note("out_of_fold", f"No row was learned from. {tested.how}"),))

    def _column(self, name: str) -> pd.Series:
        frame = self.work.table.frame
        return frame[column_name(name, list(frame.columns))]


def numeric_target(work: OpenWorkspace) -> str | None:
    """The target, if it is a number that the user has not split into classes."""
    own, frame = work.workspace.table, work.table.frame
    if own.target_cuts or (name := own.target or work.table.target) is None:
        return None
    name = column_name(name, list(frame.columns))
    return name if is_numeric(frame[name]) else None
