"""Measure patterns on rows that had no part in choosing them."""

from collections.abc import Sequence
from dataclasses import replace

from fpc_core.evaluation.learning_set import LearningSet
from fpc_core.findings.candidates import Pattern, without
from fpc_core.findings.distinct import MAX_OVERLAP
from fpc_core.findings.evidence import Tally, fisher_p, holm, interaction, least_rate_to_confirm, tally
from fpc_core.findings.results import Finding, percent
from fpc_core.items.condition_parser import ItemReader
from fpc_core.items.item import Item
from fpc_core.items.vocabulary import Vocabulary
from fpc_core.messages.notes import Note
from fpc_core.messages.wording import count

# A table is too small when a tenth of its rows would need more than this many times the usual odds.
_STRIKING_ODDS = 3


class Evidence:
    """Sizes come from the `whole` table, and rates and tests from the `tested` rows."""

    def __init__(
        self, vocabulary: Vocabulary, whole: LearningSet, tested: LearningSet, target: str | None
    ) -> None:
        self.whole, self.reader, self.target = whole, ItemReader(vocabulary, whole.frame), target
        self._labels = tested.labels
        self._tested = self.reader if tested is whole else ItemReader(vocabulary, tested.frame)

    def tally(self, pattern: Pattern, label: int) -> Tally:
        return tally(self._tested.matches(pattern), self._labels == label)

    def measure(self, pattern: Pattern, label: int) -> Finding:
        items, is_hit = self.reader.in_column_order(pattern), self.whole.labels == label
        measured, base = self.tally(items, label), self.tally((), label)
        left_out = tuple(self.tally(without(items, item), label) for item in items)
        conditions = [self._tested.matches(condition) for condition in _conditions(items)]
        name = self.whole.classes.tolist()[label]
        return Finding(
            items,
            name,
            label,
            _outcome(self.target, name),
            self.reader,
            is_hit,
            measured,
            base,
            left_out,
            max(fisher_p(measured, parent) for parent in (base, *left_out)),
            *interaction(conditions, self._labels == label),
        )


def confirm(chains: Sequence[Sequence[Finding]], alpha: float) -> list[Finding]:
    """Test all as one list. A chain is a pattern and its fallbacks, and gives the first that passes.

    Confirmed findings come first, each followed by those that narrow it.
    """
    unique = {(own.class_number, own.items): own for chain in chains for own in chain}
    measured = list(unique.values())
    p_values = holm([max([own.p_value, *_against_broader(own, measured)]) for own in measured])
    together = holm([own.interaction_p for own in measured])
    tested = {
        key: replace(own, p_value=p, confirmed=p <= alpha, is_interaction=max(p, joint_p) <= alpha)
        for (key, own), p, joint_p in zip(unique.items(), p_values, together, strict=True)
    }
    results = [[tested[own.class_number, own.items] for own in chain] for chain in chains]
    picks = [chain[0] for chain in results]
    for at, chain in enumerate(results):
        rivals = [pick for pick in picks if pick.confirmed]
        if not chain[0].confirmed:
            passing = (own for own in chain if own.confirmed and not any(_repeats(own, r) for r in rivals))
            picks[at] = next(passing, chain[0])
    picks = list(dict.fromkeys(picks))
    return [*_nested([own for own in picks if own.confirmed]), *(own for own in picks if not own.confirmed)]


def _conditions(items: Pattern) -> list[list[Item]]:
    """Two bounds on one column are one condition. Two words of one text are two."""
    conditions: dict[object, list[Item]] = {}
    for item in items:
        conditions.setdefault(item.feature if item.test == "range" else item, []).append(item)
    return list(conditions.values())


def _repeats(finding: Finding, other: Finding) -> bool:
    if finding.class_number != other.class_number or _broader(finding, [other]) or _broader(other, [finding]):
        return False
    return bool((finding.rows & other.rows).sum() > MAX_OVERLAP * (finding.rows | other.rows).sum())


def _nested(confirmed: list[Finding]) -> list[Finding]:
    parents = {
        own: min(_broader(own, confirmed), key=lambda other: other.count, default=None) for own in confirmed
    }

    def under(parent: Finding | None, placed: Finding | None) -> list[Finding]:
        ordered = []
        for own in confirmed:
            if parents[own] is parent:
                child = replace(own, narrows=placed)
                ordered += [child, *under(own, child)]
        return ordered

    return under(None, None)


def why_none(base: Tally, alpha: float) -> Note:
    """Whether the confirming rows could have shown anything, for a class with this tally among them."""
    hits, rows = base
    needed = least_rate_to_confirm(max(rows // 10, 1), base, alpha)
    too_small = "Nothing is confirmed, and the table is too small to tell: "
    too_small += f"with {count(rows, 'row')} to confirm on"
    if needed is None:
        return Note("too_small", f"{too_small}, {hits:,} of the class, no group of a tenth of them can pass.")
    bar = f"a group of a tenth of the rows needs a rate of {percent(needed)} to pass"
    bar += f", against {percent(hits / rows)} of all"
    if needed * (rows - hits) > _STRIKING_ODDS * (1 - needed) * hits:
        return Note("too_small", f"{too_small}, {bar}.")
    return Note("none_confirmed", f"Nothing is confirmed, and not for lack of rows: {bar}.")


def _outcome(target: str | None, name: object) -> str:
    """Classes cut from a number are already named as in `G3 < 10`."""
    is_cut = target is not None and any(f"{target} {sign} " in str(name) for sign in "<≥")
    return str(name) if is_cut else f"{target or 'class'} = {name}"


def _broader(finding: Finding, others: Sequence[Finding]) -> list[Finding]:
    rows = finding.rows
    alike = (other for other in others if other.class_number == finding.class_number)
    return [other for other in alike if other.count > finding.count and other.rows[rows].all()]


def _against_broader(finding: Finding, others: Sequence[Finding]) -> list[float]:
    return [fisher_p(finding.measured, other.measured) for other in _broader(finding, others)]
