"""Apriori level by level, then rules by confidence, then pruning by coverage."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

from fpc_core.messages.wording import count, quote
from fpc_core.teaching.homework.excerpt import Excerpt, Exercise

Itemset = tuple[tuple[str, str], ...]  # Each item is a column and a value, in the table's order.
Level = dict[Itemset, set[int]]  # The candidates of one length, with the rows that each matches.

_MOST_FREQUENT = 16


@dataclass(frozen=True)
class _Rule:
    itemset: Itemset
    label: str
    rows: set[int]
    right: set[int]

    @property
    def confidence(self) -> Fraction:
        return Fraction(len(self.right), len(self.rows))

    def __str__(self) -> str:
        return f"{_words(self.itemset)} → {self.label} ({len(self.right)}/{len(self.rows)})"


def levels(table: Excerpt, need: int) -> Iterator[Level]:
    """A candidate has one value of a column at most, and all its subsets are frequent."""
    singles = {
        (str(name), str(value)): set(rows)
        for name, cells in table.cells.items()
        for value, rows in cells.groupby(cells).groups.items()
    }
    level: Level = {(item,): rows for item, rows in singles.items()}
    while level:
        yield level
        frequent = [itemset for itemset, rows in level.items() if len(rows) >= need]
        joined = (
            a + b[-1:] for a, b in combinations(frequent, 2) if a[:-1] == b[:-1] and a[-1][0] != b[-1][0]
        )
        level = {
            own: level[own[:-1]] & singles[own[-1]]
            for own in joined
            if all(subset in frequent for subset in combinations(own, len(own) - 1))
        }


def handy_support(table: Excerpt) -> int:
    """The fewest rows at which the frequent itemsets are few enough to list by hand."""

    def frequent(need: int) -> int:
        return sum(len(rows) >= need for level in levels(table, need) for rows in level.values())

    return next(need for need in range(2, len(table.labels) + 2) if frequent(need) <= _MOST_FREQUENT)


def rule_exercises(table: Excerpt, need: int, percent: int) -> list[Exercise]:
    found = list(levels(table, need))
    rules = [
        _Rule(itemset, label, rows, {row for row in rows if table.labels[row] == label})
        for level in found
        for itemset, rows in level.items()
        for label in sorted(set(table.labels))
        if len(rows) >= need
    ]
    kept = [rule for rule in rules if 100 * rule.confidence >= percent]
    kept.sort(key=lambda rule: (-rule.confidence, -len(rule.right), len(rule.itemset), str(rule)))
    ranked = Exercise(
        f"Each frequent itemset makes a rule for each class. Which rules reach a confidence of {percent}%? "
        "Rank them by confidence, then by rows right, then the shortest first, then by the alphabet.",
        _lines(f"R{number}: {rule}" for number, rule in enumerate(kept, start=1)),
    )
    return [_apriori(found, need), ranked, _coverage(table, kept)]


def _apriori(found: list[Level], need: int) -> Exercise:
    answers = []
    for length, level in enumerate(found, start=1):
        frequent = [f"{_words(own)} ({len(rows)})" for own, rows in level.items() if len(rows) >= need]
        answers.append(f"Level {length}, {count(len(level), 'candidate')}: {'; '.join(frequent) or 'none'}.")
    return Exercise(
        f"Run Apriori with a min support of {count(need, 'row')}, without the class. A candidate has at "
        "most one value of a column, and all its subsets are frequent. At each level, how many candidates "
        "are there, and which are frequent?",
        _lines(answers),
    )


def _coverage(table: Excerpt, rules: list[_Rule]) -> Exercise:
    remaining, right, steps = set(table.labels.index), 0, []
    for number, rule in enumerate(rules, start=1):
        if rule.right & remaining:
            steps.append(
                f"R{number} stays, and removes rows {', '.join(map(str, sorted(rule.rows & remaining)))}."
            )
            right += len(rule.right & remaining)
            remaining -= rule.rows
    left = Counter(table.labels[sorted(remaining)] if remaining else table.labels)
    default = min(left, key=lambda label: (-left[label], label))
    right += left[default] * bool(remaining)
    steps.append(f"The default is {quote(default)}. The list gets {right} of {len(table.labels)} rows right.")
    return Exercise(
        "Prune those rules by coverage: in order, keep a rule if it gets a remaining row right, and remove "
        "the rows that it matches. The default is the commonest class of the rows that remain, or else of "
        "all; in a tie, the first by the alphabet. Which rules stay, and how many rows are then right?",
        _lines(steps),
    )


def _words(itemset: Itemset) -> str:
    return " and ".join(f"{column} = {value}" for column, value in itemset)


def _lines(texts: Iterable[str]) -> str:
    return "".join(f"\n     {text}" for text in texts) or "None."
