"""The way from a table and an outcome to its findings, and from a user's own conditions to their evidence."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, Self

import numpy as np

from fpc_core.data.class_order import class_order
from fpc_core.evaluation.design import Design
from fpc_core.evaluation.learning_set import LearningSet
from fpc_core.findings import confirming
from fpc_core.findings.columns import Importance, column_importance
from fpc_core.findings.confounding import Confounders, restating
from fpc_core.findings.outcomes import Outcome, rows_text
from fpc_core.findings.results import NOT_CAUSE, REUSED, Finding, Findings
from fpc_core.findings.sample import Sample, known_name
from fpc_core.findings.searching.distinct import Pick, ShortList
from fpc_core.findings.searching.search import Search
from fpc_core.findings.searching.space import Space
from fpc_core.items.condition_parser import read_conditions
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note, Remedy
from fpc_core.messages.wording import count, listing, quote
from fpc_core.runtime.request import Progress
from fpc_core.settings.findings import FindingSettings
from fpc_core.settings.metrics import find_focus

_MOST_CONDITIONS = 30
_ONE_CLASS = Remedy(
    "Pass focus to see one class.",
    "Pass --focus to see one class.",
    "Choose a class of interest in the sidebar.",
)


@dataclass(frozen=True, eq=False)
class Question:
    """Where in these rows do the outcomes stand out? Those of one team compete for the same rows.

    If the design has a test table, each outcome is a class, and that table confirms.
    """

    design: Design
    teams: Sequence[Sequence[Outcome]]
    notes: tuple[Note, ...] = ()

    @classmethod
    def about_classes(cls, design: Design, focus: Any) -> Self:
        whole = design.whole
        is_each = focus is None and len(whole.classes) > 2
        labels = (
            class_order(whole.classes) if is_each else [find_focus(focus, whole.classes, whole.class_counts)]
        )
        teams = [[_class_outcome(whole, design.target, label)] for label in labels]
        return cls(design, teams)

    def findings(
        self,
        progress: Progress | None = None,
        cuts: Mapping[str, Sequence[float]] | None = None,
        **steering: Any,
    ) -> Findings:
        settings = FindingSettings().replace(**steering)
        sample = Sample.of(self.design.whole, self.design.days, settings.hold, cuts)
        first = self.teams[0][0]
        copies = restating(sample, first.values) if first.measure == "mean" and not settings.require else []
        copies = [name for name in copies if name not in settings.exclude]
        short_lists = self._short_lists(sample, settings.replace(exclude=[*settings.exclude, *copies]))
        lists = []
        for short_list in short_lists:
            lists.append(short_list.picks())
            if progress:
                progress(len(lists), len(short_lists), None)
        if not any(lists):
            lists = [short_list.long_shots() for short_list in short_lists]
        measured = (confirming.of_pick(*pair) for pair in _in_turn(lists, short_lists))
        # A long tail can pull a plain mean the other way from the bulk of its rows.
        found = [own for own in measured if own.outcome.sign * (own.rate - own.reference) > 0]
        found = sorted(found, key=lambda own: not own.confirmed)[: settings.max_findings]
        found.sort(key=lambda own: [own.outcome in team for team in self.teams].index(True))
        if test := self.design.test:
            tested = Sample.of(test, None, sample.hold, sample.cuts, sample.reader.vocabulary)
            found = confirming.retested(found, tested, test.labels, settings.alpha)
        restated = Note("restates", f"Left out {listing(copies)}, which only restates {quote(first.name)}.")
        notes = (
            *self._notes(sample, settings),
            *[restated] * bool(copies),
            *[REUSED] * bool(settings.changes()),
            NOT_CAUSE,
        )
        searches = [search for own in short_lists for search in own.searches]
        summary = self._summary(found, searches)
        for search in searches:
            search.close()
        return Findings(tuple(confirming.in_order(found)), summary, notes, first.measure)

    def segment(self, conditions: str | Iterable[str], hold: Any = ()) -> Finding:
        """No search chose these conditions, so their test pays no price."""
        sample = Sample.of(self.design.whole, self.design.days, FindingSettings().replace(hold=hold).hold)
        if not (items := read_conditions(conditions, sample.reader)):
            raise FPCError("A segment needs at least one condition, as in: age <= 30.")
        if len(items) > _MOST_CONDITIONS:
            raise FPCError(f"A segment can have {_MOST_CONDITIONS} conditions at most; got {len(items)}.")
        # Of several classes, the rarest.
        team = min(reversed(self.teams), key=lambda team: sample.weights @ team[0].values or math.inf)
        found = [confirming.of_own(items, own, sample, FindingSettings.alpha) for own in team]
        return max(found, key=lambda own: own.outcome.sign * (own.rate - own.reference))

    def _short_lists(self, sample: Sample, settings: FindingSettings) -> list[ShortList]:
        names = [*sample.reader.frame, *sample.reader.features]
        left_out = {*(known_name("exclude", name, names) for name in settings.exclude), *sample.hold}
        needed = settings.require and known_name("require", settings.require, names)
        if needed in left_out:
            fate = "held" if needed in sample.hold else "left out"
            raise FPCError(f"{quote(needed)} cannot be both required and {fate}. Choose one.")
        outcomes = [team[0].values for team in self.teams]
        space, levels = Space(sample, left_out, settings.min_rows, outcomes), dict[str, np.ndarray]()
        on_needed = (
            at for at, own in enumerate(space.variables) if needed in (own.feature.column, own.feature.name)
        )
        required = frozenset(on_needed) if needed else None
        n_searches, size = sum(map(len, self.teams)), math.ceil(settings.max_findings / len(self.teams))
        limits = settings.min_rows, required, settings.alpha, n_searches
        teams = [[Search(space, outcome, *limits) for outcome in team] for team in self.teams]
        return [
            ShortList({own: Confounders(own.evidence, left_out, levels) for own in team}, size)
            for team in teams
        ]

    def _summary(self, found: list[Finding], searches: list[Search]) -> Note:
        test = self.design.test
        if confirmed := sum(own.confirmed for own in found):
            how = "in the test table" if test else "against chance, allowing for the search"
            return Note("confirmed", f"{count(confirmed, 'finding')} held up {how}.")
        if any(own.explanation for own in found):
            return Note("explained", "Nothing is confirmed: what stands out does not hold between like rows.")
        if test and found:
            return Note("not_in_test", f"Nothing is confirmed by the test table's {rows_text(test.n_rows)}.")
        return confirming.why_none(min(searches, key=lambda own: own.evidence.moments[:, 1].sum()), not found)

    def _notes(self, sample: Sample, settings: FindingSettings) -> list[Note]:
        text = f"Figures and their 95% intervals are of all {rows_text(sample.size)}. "
        if self.design.test:
            text += "Tests and estimates come from the test table."
        else:
            text += "Each test allows for every pattern that could have been found."
        notes = [Note("all_rows", text), *self.design.split_notes, *self.notes]
        for clusters, kind in (
            (sample.split.groups, "one group"),
            (sample.split.order, "one stretch of time"),
        ):
            if clusters is not None:
                text = f"Rows of {kind} are not separate evidence, and tests and intervals allow for that."
                notes.append(Note("clusters", text))
        if len(self.teams) > 1:
            text = f"The {len(self.teams)} classes share a list of at most {settings.max_findings}."
            notes.append(Note("each_class", text, _ONE_CLASS))
        return notes


def class_findings(design: Design, focus: Any, progress: Progress | None, **steering: Any) -> Findings:
    return Question.about_classes(design, focus).findings(progress, **steering)


def class_importance(design: Design, focus: Any, seed: int, progress: Progress | None) -> Importance:
    return column_importance(design, focus, seed, progress)


def class_segment(design: Design, conditions: str | Iterable[str], focus: Any, hold: Any) -> Finding:
    return Question.about_classes(design, focus).segment(conditions, hold)


def _class_outcome(whole: LearningSet, target: str | None, label: int) -> Outcome:
    """Classes cut from a number are already named as in `G3 < 10`."""
    name = whole.classes.tolist()[label]
    is_cut = target is not None and any(f"{target} {sign} " in str(name) for sign in "<≥")
    return Outcome(
        str(name) if is_cut else f"{target or 'class'} = {name}", whole.labels == label, name, label
    )


def _in_turn(lists: list[list[Pick]], short_lists: list[ShortList]) -> list[tuple[Pick, ShortList]]:
    """Each class's best, then each class's second, and so on. Within a turn, the strongest first."""
    tagged = [[(pick, own) for pick in picks] for picks, own in zip(lists, short_lists, strict=True)]
    turns = [[pair for pair in turn if pair] for turn in zip_longest(*tagged)]
    return [pair for turn in turns for pair in sorted(turn, key=lambda pair: -pair[0].worth)]
