"""The way from a table to its findings, and from a user's own conditions to their evidence."""

import math
from collections.abc import Iterable
from itertools import zip_longest
from typing import Any

from fpc_core.data.class_order import class_order
from fpc_core.data.table import find_name
from fpc_core.evaluation.design import Design
from fpc_core.evaluation.learning_set import LearningSet
from fpc_core.findings.candidates import Pattern, Search
from fpc_core.findings.columns import Importance, column_importance
from fpc_core.findings.confirming import Evidence, confirm, why_none
from fpc_core.findings.distinct import long_shots, short_list
from fpc_core.findings.halves import ITEM_SETTINGS, Halves, one_of_each_group, without_columns
from fpc_core.findings.results import NOT_CAUSE, REUSED, Finding, Findings
from fpc_core.items.condition_parser import ItemReader, read_conditions
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note, Remedy
from fpc_core.messages.wording import count, listing, quote
from fpc_core.runtime.request import Progress
from fpc_core.settings.findings import FindingSettings
from fpc_core.settings.metrics import find_focus

_TRIES = 60_000  # Patterns of each length that are counted, over all the classes searched.
_FEWEST_SEARCHED_ROWS = 3
_MOST_CONDITIONS = 30
_ONE_CLASS = Remedy(
    "Pass focus to see one class.",
    "Pass --focus to see one class.",
    "Choose a class of interest in the sidebar.",
)


def class_findings(design: Design, focus: Any, progress: Progress | None, **steering: Any) -> Findings:
    halves = Halves.of(design.whole, *design.halves(0), design.target)
    return find_findings(halves, focus, FindingSettings().replace(**steering), progress)


def class_importance(design: Design, focus: Any, seed: int, progress: Progress | None) -> Importance:
    return column_importance(Halves.of(design.whole, *design.halves(seed), design.target), focus, progress)


def class_segment(design: Design, conditions: str | Iterable[str], focus: Any, hold: Any) -> Finding:
    return own_segment(design.whole, design.target, conditions, focus)


def find_findings(
    halves: Halves,
    focus: Any = None,
    settings: FindingSettings | None = None,
    progress: Progress | None = None,
) -> Findings:
    settings = settings or FindingSettings()
    labels = _classes_of_interest(halves.whole, focus)
    searches = _searches(halves, labels, settings)
    size = math.ceil(settings.max_findings / len(labels))
    lists = []
    for done, search in enumerate(searches, start=1):
        lists.append(short_list(search, size))
        if progress:
            progress(done, len(searches), None)
    if not any(lists):
        lists = [long_shots(search, size) for search in searches]

    vocabulary = halves.searching.training(ITEM_SETTINGS).vocabulary
    evidence = Evidence(vocabulary, halves.whole, halves.confirming, halves.target)
    large = [
        [own for own in found if evidence.reader.matches(own).sum() >= settings.min_rows] for found in lists
    ]
    chosen = _in_turn(large, searches)[: settings.max_findings]
    chosen.sort(key=lambda pair: searches.index(pair[1]))
    chains = [
        [evidence.measure(own, search.label) for own in search.fallbacks(pattern)]
        for pattern, search in chosen
    ]
    found = confirm(chains, settings.alpha)

    notes = [_sources(halves), *halves.notes]
    if len(labels) > 1:
        notes.append(
            Note(
                "each_class",
                f"The {len(labels)} classes share a list of at most {settings.max_findings}.",
                _ONE_CLASS,
            )
        )
    notes += [Note("reused", REUSED)] * bool(settings.changes()) + [Note("not_cause", NOT_CAUSE)]
    return Findings(tuple(found), _summary(found, evidence, labels, settings.alpha), tuple(notes))


def own_segment(
    whole: LearningSet, target: str | None, conditions: str | Iterable[str], focus: Any = None
) -> Finding:
    """No search chose these conditions, so every row is evidence."""
    evidence = Evidence(whole.training(ITEM_SETTINGS).vocabulary, whole, one_of_each_group(whole), target)
    if not (items := read_conditions(conditions, evidence.reader)):
        raise FPCError("A segment needs at least one condition, as in: age <= 30.")
    if len(items) > _MOST_CONDITIONS:
        raise FPCError(f"A segment can have {_MOST_CONDITIONS} conditions at most; got {len(items)}.")
    finding = evidence.measure(items, find_focus(focus, whole.classes, whole.class_counts))
    return confirm([[finding]], FindingSettings.alpha)[0]


def _classes_of_interest(whole: LearningSet, focus: Any) -> list[int]:
    if focus is None and len(whole.classes) > 2:
        return class_order(whole.classes)
    return [find_focus(focus, whole.classes, whole.class_counts)]


def _searches(halves: Halves, labels: list[int], settings: FindingSettings) -> list[Search]:
    training, columns = halves.searching.training(ITEM_SETTINGS), list(halves.whole.table.columns)
    excluded = {_column("exclude", name, columns) for name in settings.exclude}
    needed = None if settings.require is None else _column("require", settings.require, columns)
    if needed in excluded:
        raise FPCError(f"{quote(needed)} cannot be both required and left out. Choose one.")
    training = without_columns(training, excluded)
    vocabulary, table = training.vocabulary, training.table
    required = frozenset(feature.name for feature in vocabulary.features if feature.column == needed)
    if not any(not needed or item.feature in required for item in vocabulary.items):
        return []
    reader = ItemReader(vocabulary, halves.searching.frame)
    least = max(math.ceil(settings.min_rows * table.n_rows / len(halves.whole.labels)), _FEWEST_SEARCHED_ROWS)
    return [Search(reader, table, label, least, required, _TRIES // len(labels)) for label in labels]


def _column(argument: str, name: object, columns: list[str]) -> str:
    if (found := find_name(name, columns)) is None:
        raise FPCError(f"{argument} names {quote(name)}, but the columns in use are {listing(columns)}.")
    return found


def _in_turn(lists: list[list[Pattern]], searches: list[Search]) -> list[tuple[Pattern, Search]]:
    """Each class's best, then each class's second, and so on. Within a turn, the strongest first."""
    tagged = [[(own, search) for own in patterns] for patterns, search in zip(lists, searches, strict=True)]
    turns = [[pair for pair in turn if pair] for turn in zip_longest(*tagged)]
    return [pair for turn in turns for pair in sorted(turn, key=lambda pair: -pair[1].strength(pair[0]))]


def _sources(halves: Halves) -> Note:
    return Note(
        "halves",
        f"The search saw {count(len(halves.searching.labels), 'row')}. Rates, 95% intervals and tests come "
        f"from {len(halves.confirming.labels):,} others, where choosing cannot have inflated them. "
        "Sizes are of the whole table.",
    )


def _summary(found: list[Finding], evidence: Evidence, labels: list[int], alpha: float) -> Note:
    if confirmed := sum(finding.confirmed for finding in found):
        return Note("confirmed", f"{count(confirmed, 'finding')} held up on rows that the search never saw.")
    return why_none(min(evidence.tally((), label) for label in labels), alpha / max(len(found), 1))
