"""Measure a group on all rows, and decide whether it is confirmed."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fpc_core.findings.confounding import Confounders
from fpc_core.findings.evidence import Evidence, fisher_p, holm, shrinkage
from fpc_core.findings.outcomes import Outcome, percent, rows_text
from fpc_core.findings.results import Finding, Items
from fpc_core.findings.sample import Sample
from fpc_core.findings.searching.distinct import Pick, ShortList
from fpc_core.findings.searching.search import Search
from fpc_core.findings.searching.space import Pattern, Space
from fpc_core.items.item import Item
from fpc_core.messages.notes import Note
from fpc_core.messages.wording import listing

# A table is too small when a tenth of its rows would need more than this many times the usual odds.
_STRIKING_ODDS = 3
_FEW_CLUSTERS = 15


def measure(items: Items, outcome: Outcome, evidence: Evidence) -> Finding:
    """As if the conditions had been chosen without looking."""
    sample, matches = evidence.sample, evidence.sample.reader.matches
    rows, parents = matches(items), [matches(set(items) - {item}) for item in items]
    gap = evidence.gap(rows, sample.everything)
    conditions: dict[object, list[Item]] = {}
    for item in items:  # Two bounds on one column are one condition. Two words of one text are two.
        conditions.setdefault(item if item.test in ("has", "lacks") else item.feature, []).append(item)
    return Finding(
        items,
        sample,
        outcome,
        evidence.level(rows),
        evidence.level(sample.everything),
        evidence.like_mean(rows) if sample.hold else math.nan,
        tuple(map(evidence.level, parents)),
        max(gap.p, *(evidence.gap(rows, parent).p for parent in parents)),
        *evidence.interaction([*map(matches, conditions.values())], gap.design_effect),
    )


def of_own(items: Items, outcome: Outcome, sample: Sample, alpha: float) -> Finding:
    evidence, matches = outcome.evidence(sample), sample.reader.matches
    finding = measure(items, outcome, evidence)
    if finding.p_value <= alpha:
        confounders = Confounders(evidence, (), {})
        for item in items:
            if found := confounders.explanation(finding.rows, matches(set(items) - {item}), item.feature):
                return replace(finding, explanation=(item, found))
    return _judged(finding, finding.p_value, finding.interaction_p, alpha)


def of_pick(pick: Pick, short_list: ShortList) -> Finding:
    search = pick.search
    outcome, evidence, space = search.outcome, search.evidence, search.space
    finding = measure(_items(space, pick.pattern), outcome, evidence)
    p_value = min(max(search.p_values(pick.pattern)), 1)
    explained = short_list.explanation(pick) if p_value <= search.alpha else None
    plain, tries = search.gap(pick.pattern).p, search.tries(pick.pattern)
    # A gap that the search would often find in noise is expected to be none.
    share = shrinkage(plain, search.alpha / tries) * max(1 - plain * tries, 0)
    steps = [(_items(space, own), evidence.level(space.rows(own))) for own in pick.telling_steps]
    finding = replace(
        finding,
        estimate=finding.reference + share * (finding.rate - finding.reference),
        explanation=explained and (space.item(explained[0]), explained[1]),
        step_levels=tuple(sorted(steps, key=lambda step: outcome.sign * step[1].mean)) if steps[1:] else (),
    )
    interaction_p = finding.interaction_p * max(map(search.tries_for, pick.pattern))
    return _judged(finding, p_value, interaction_p, search.alpha)


def retested(found: Sequence[Finding], test: Sample, labels: np.ndarray, alpha: float) -> list[Finding]:
    """The same groups of classes are measured in a test table, which then decides."""
    outcomes = {own: replace(own.outcome, values=labels == own.outcome.colour) for own in found}
    others = [measure(own.items, outcome, outcome.evidence(test)) for own, outcome in outcomes.items()]
    p_values = holm([own.p_value for own in others])
    together = holm([own.interaction_p if own.p_value <= alpha else 1 for own in others])
    return [
        _judged(replace(own, estimate=other.rate), p, joint if own.interaction_p <= alpha else 1, alpha)
        for own, other, p, joint in zip(found, others, p_values, together, strict=True)
    ]


def in_order(found: Sequence[Finding]) -> list[Finding]:
    """Confirmed findings first, each followed by those that narrow it."""
    confirmed = [own for own in found if own.confirmed]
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

    return [*under(None, None), *(own for own in found if not own.confirmed)]


def why_none(search: Search, is_empty: bool) -> Note:
    """Whether the rows could have shown anything: what a group of a tenth of them would need."""
    evidence, space, lead = search.evidence, search.space, "Nothing is confirmed"
    size = space.sample.size
    if not np.ptp(evidence.limits):
        return Note("constant", f"{lead}: there is nothing to find, as the outcome is the same in every row.")
    if search.min_rows >= size or (is_empty and search.min_rows > size / 2):
        text = f"the least group size is {search.min_rows:,}, and the table has {rows_text(size)}. Lower it."
        return Note("groups_too_large", f"{lead}: {text}")
    if not len(open_prices := space.prices[search.everywhere.is_wanted(())]):
        return Note("no_columns", f"{lead}: no column that may be used has values to tell groups apart.")
    if (
        (n_clusters := min((own.max() + 1 for own in space.sample.clusterings), default=size))
        < _FEW_CLUSTERS
        < size
    ):
        text = f"a test that allows for groups or times needs many, and these rows have {n_clusters}"
        return Note("too_small", f"{lead}, and the table is too small to tell: {text}.")
    if evidence.n_strata > size / 2:
        return Note(
            "too_small", f"{lead}: too few rows are alike in {listing(space.sample.hold)} to compare."
        )
    effect = float(np.median(search.design_effects))
    rate, share = float(evidence.moments[:, 1].sum() / size), max(0.1, search.min_rows / size)
    rows = size / effect / search.everywhere.dispersion
    bar = search.alpha / search.n_searches / 2 / math.exp(np.quantile(open_prices, 0.1))
    rates = np.linspace(rate, min(1, rate / share), 200)
    needed = next(
        (own for own in rates if fisher_p(own * share * rows, share * rows, rate * rows, rows) <= bar), None
    )
    group = "a group of a tenth of the rows" if share == 0.1 else f"a group of {rows_text(search.min_rows)}"
    too_small = f"{lead}, and the table is too small to tell: with {rows_text(size)}"
    too_small += f", worth about {size / effect:,.0f} separate ones" * (effect > 1.2)
    if needed is None:
        return Note("too_small", f"{too_small}, {group} cannot pass.")
    if evidence.is_rate:
        need = f"{group} needs a rate of {percent(needed)} to pass, against {percent(rate)} of all"
    else:
        gap = search.outcome.number((needed - rate) * np.ptp(evidence.limits))
        need = f"{group} needs a mean about {gap} from that of all"
    striking = _STRIKING_ODDS ** math.sqrt(search.everywhere.dispersion)
    if needed * (1 - rate) > striking * (1 - needed) * rate:
        return Note("too_small", f"{too_small}, {need}.")
    return Note("none_confirmed", f"{lead}, and not for lack of rows: {need}.")


def _judged(finding: Finding, p_value: float, interaction_p: float, alpha: float) -> Finding:
    confirmed = p_value <= alpha and not finding.explanation
    return replace(
        finding, p_value=p_value, confirmed=confirmed, is_interaction=confirmed and interaction_p <= alpha
    )


def _items(space: Space, pattern: Pattern) -> Items:
    return space.sample.reader.in_column_order(map(space.item, pattern))


def _broader(finding: Finding, others: Sequence[Finding]) -> list[Finding]:
    rows = finding.rows
    alike = (other for other in others if other.outcome is finding.outcome)
    return [other for other in alike if other.count > finding.count and other.rows[rows].all()]
