"""A fitted list of rules, best first, with a default class."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fpc_core.items.vocabulary import Vocabulary
from fpc_core.learners.attribution.patterns import add_pattern_shares
from fpc_core.learners.head import Head, Program, Shape, are_ids
from fpc_core.learners.linear import Linear
from fpc_core.learners.rules.votes import VoteScale, fit_vote_scale
from fpc_core.learners.smoothing import Forecast, Smoothing, base_rates
from fpc_core.learners.training import Rows
from fpc_core.messages.notes import Note, Remedy
from fpc_core.patterns.bitsets import NO_ITEM, ItemBits, first_covering
from fpc_core.patterns.pattern_set import words
from fpc_core.runtime.cancel import checkpoint
from fpc_core.runtime.kernel import for_kernel

ONLY_DEFAULT = Note(
    "only_default",
    "No rule is left that does better than the default, so every row gets the same class.",
    Remedy(
        "Lower min_support or min_confidence.",
        "Lower --min-support or --min-confidence.",
        "Lower min support or min confidence.",
    ),
    is_warning=True,
)


@dataclass(frozen=True, eq=False)
class RuleList(Head):
    """`counts` are each rule's matched training rows by class; `default` those left to the default.

    `reached` are the rows that it is the first to match. `smoothing` needs them. In a vote each rule has its
    weight, or one vote. With `best`, a class has the mean weight of its first so many matching rules.
    """

    itemsets: np.ndarray
    labels: np.ndarray
    counts: np.ndarray
    default: np.ndarray
    class_counts: np.ndarray
    by_vote: bool
    reached: np.ndarray | None = None
    smoothing: Smoothing | None = None
    weights: np.ndarray | None = None
    best: int = 0
    vote_scale: VoteScale | None = None

    @property
    def shape(self) -> Shape:
        return "rules"

    @property
    def explains_by(self) -> str:
        return "line"

    @property
    def method(self) -> str:
        """How the rules decide, as a sentence."""
        if self.best:
            return f"The class whose best {self.best} matching rules are most accurate on average wins."
        if not self.by_vote:
            return "The first that matches a row decides."
        return f"Those that match a row vote{', each by its weighted χ²' * (self.weights is not None)}."

    @property
    def size(self) -> int:
        return len(self.labels)

    @property
    def chances(self) -> np.ndarray:
        """The probabilities where each rule decides, and last where none matches."""
        chances = self._chances(self.smoothing)
        if self.vote_scale:  # The bias is taken out of every row, and the default must stay the likeliest.
            odds, own = chances[-1] * self.vote_scale.bias, self.default.argmax()
            odds = np.where(np.arange(len(odds)) == own, odds, np.minimum(odds, 0.999 * odds[own]))
            chances[-1] = odds / odds.sum()
        return chances

    def probabilities(self, rows: Rows) -> np.ndarray:
        first = self.first(rows)
        found = self.chances[first]
        if self.by_vote:
            matched, scale = first < self.size, self._scale
            tallies, leading = self.tallies(rows, first)
            odds = scale.raised(tallies) + np.array(scale.doubts)[leading, None]
            found[matched] = odds / odds.sum(axis=1, keepdims=True)
        return found

    def forecast(self, rows: Rows) -> Forecast:
        """By the first rule."""
        first = self.first(rows)
        return lambda smoothing: self._chances(smoothing)[first]

    def tallies(self, rows: Rows, first: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For the rows that a rule matches: the votes, in which the `first` wins a tie, and its class."""
        matched = first < self.size
        return self.votes(rows)[matched] / self._unit + self._edges[first[matched]], self.labels[
            first[matched]
        ]

    def votes(self, rows: Rows) -> np.ndarray:
        """Rows by classes."""
        if not self.best:
            return Linear(self.itemsets, self._ballots, np.zeros(len(self.default))).pattern_scores(
                rows.table
            )
        sums, voters = np.zeros((2, len(self.default), len(rows)))
        for itemset, label, ballot in zip(self.itemsets, self.labels, self._ballots, strict=True):
            checkpoint()
            counts = rows.table.unpack(rows.table.cover(itemset[None])[0]) & (voters[label] < self.best)
            sums[label] += counts * ballot[label]
            voters[label] += counts
        return (sums / np.maximum(voters, 1)).T

    def odds(self, program: Program) -> list[str]:
        tests = [*map(program.matches, self.itemsets)]

        def tally(label: int) -> str:
            own = np.flatnonzero(self.labels == label)
            voters, ballots = [tests[at] for at in own], self._ballots[own, label] / self._unit
            return (
                program.mean_of_first(voters, ballots, self.best)
                if self.best
                else program.sum_where(voters, ballots)
            )

        tallies = [*map(tally, range(len(self.default)))] if self.by_vote else []
        first, *votes = program.step("rule", [program.first_passed(tests), *tallies])
        if not self.by_vote:
            return [program.lookup(first, own) for own in self.chances.T]
        scale, odds = self._scale, []
        doubts = np.array(scale.doubts)[self.labels]
        for shares, chance in zip(np.eye(len(votes)) + scale.pooled, self.chances[-1], strict=True):
            edge = program.lookup(first, np.append(self._edges @ shares, 0))
            total = f"({program.dot(votes, shares)} + {edge})"
            odds.append(
                f"{' * '.join([total] * scale.power)} + {program.lookup(first, np.append(doubts, chance))}"
            )
        return odds

    @property
    def _sides(self) -> np.ndarray:
        return np.eye(len(self.default))[self.labels]

    @property
    def _ballots(self) -> np.ndarray:
        return self._sides if self.weights is None else self._sides * self.weights[:, None]

    @property
    def _unit(self) -> float:
        """χ² grows with the rows, and an inner fold has fewer."""
        return 1.0 if self.weights is None or self.best else float(self.class_counts.sum())

    @property
    def _edges(self) -> np.ndarray:
        return self._sides * (0.01 if self.weights is None else 1e-9)

    @property
    def _scale(self) -> VoteScale:
        doubt = (self.smoothing or Smoothing()).strength / len(self.default)
        return self.vote_scale or VoteScale(1, (doubt,) * len(self.default))

    def _chances(self, smoothing: Smoothing | None) -> np.ndarray:
        decided, each = np.append(self.labels, self.default.argmax()), np.arange(self.size + 1)
        if smoothing and self.reached is not None:
            base = base_rates(self.class_counts)
            wider = np.vstack([smoothing.shrunk(self.counts, base), base])
            shares = smoothing.shrunk(np.vstack([self.reached, self.default]), wider)
            return smoothing.tempered(shares, base, decided)
        # Below 50% confidence a rule's class need not be its commonest, and still the rule decides.
        counts = np.vstack([self.counts, self.default]).astype(float)
        counts = np.minimum(counts, counts[each, decided, None])
        counts[each, decided] += 0.01
        return Smoothing().shrunk(counts, np.array(1 / len(self.default)))

    def deciding(self, rows: Rows, predicted: np.ndarray) -> np.ndarray:
        """Each row's first matching rule, or in a vote the first for its class. `size` stands for none."""
        first = self.first(rows)
        for label in np.unique(predicted) if self.by_vote else ():
            own = self._first(rows, np.flatnonzero(self.labels == label))
            first = np.where((predicted == label) & (own < self.size), own, first)
        return first

    def reasons(self, rows: Rows, predicted: np.ndarray, top: int | None) -> pd.DataFrame:
        pairs = self.deciding(rows, predicted) * len(self.default) + predicted
        codes, distinct = pd.factorize(pairs)
        texts = np.array(
            [self._reason(rows.vocabulary, *divmod(pair, len(self.default))) for pair in distinct], object
        )
        return pd.DataFrame({"row": np.arange(len(rows)), "reason": texts[codes], "contribution": np.nan})

    def vague_rows(self, rows: Rows, predicted: np.ndarray) -> np.ndarray:
        return np.flatnonzero(self.deciding(rows, predicted) == self.size)

    def attribute(self, rows: Rows, used: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The deciding rule's items have it all. Where no rule matches, the items that fail them do."""
        probabilities, average = self.probabilities(rows), self.class_counts / self.class_counts.sum()
        if not self.size:
            return np.zeros((0, len(average), len(rows))), probabilities[0]
        parts, sizes = np.zeros((len(used), 1, len(rows))), self.counts.sum(axis=1)
        none = np.zeros(self.itemsets.shape)
        add_pattern_shares(parts, rows.table, self.itemsets, places, sizes[:, None], none, np.ones(self.size))
        deciding = self.deciding(rows, probabilities.argmax(axis=1))
        decided = np.flatnonzero(deciding < self.size)
        parts[:, :, decided] = 0
        for items in self.itemsets[deciding[decided]].T:
            parts[places[items], 0, decided] += items != NO_ITEM
        return parts / parts.sum(axis=0) * (probabilities - average).T, average

    def is_sound(self, vocabulary: Vocabulary, n_classes: int) -> bool:
        size, tables = len(self.itemsets), [own for own in (self.counts, self.reached) if own is not None]
        return (
            super().is_sound(vocabulary, n_classes)
            and are_ids(self.labels, range(n_classes))
            and (self.labels.shape, self.default.shape) == ((size,), (n_classes,))
            and (self.weights is None or (self.weights.shape == (size,) and bool((self.weights >= 0).all())))
            and len(self._scale.doubts) == n_classes
            and len(self._scale.bias) in (1, n_classes)
            and min(*self._scale.doubts, *self._scale.bias) > 0
            and 0 < self._scale.power <= 8
            and self._scale.pooled >= 0
            and all(np.shape(table) == (size, n_classes) for table in tables)
        )

    def to_frame(self, vocabulary: Vocabulary, classes: np.ndarray, focus: int | None = None) -> pd.DataFrame:
        is_reached = not (self.size and np.array_equal(self.default, self.class_counts))
        counts = np.vstack([self.counts, self.default * is_reached])
        labels = np.append(self.labels, self.default.argmax())
        matched, right = counts.sum(axis=1), counts[np.arange(len(labels)), labels]
        confidence = right / np.where(matched, matched, np.nan)
        return pd.DataFrame(
            {
                "pattern": [*(words(vocabulary.items, itemset) for itemset in self.itemsets), "(otherwise)"],
                "class": classes[labels],
                "count": matched,
                "right": right,
                "rule_support": right / self.class_counts.sum(),
                "class_support": right / self.class_counts[labels],
                "confidence": confidence,
                "lift": confidence * self.class_counts.sum() / self.class_counts[labels],
            }
        )

    def first(self, rows: Rows) -> np.ndarray:
        return self._first(rows, np.arange(self.size))

    def _first(self, rows: Rows, among: np.ndarray) -> np.ndarray:
        """The first of these rules that matches each row, or one past the last rule."""
        checkpoint()
        table = rows.table
        places = first_covering(table.bits, table.all_rows, for_kernel(self.itemsets[among], np.int32))
        return np.append(among, self.size)[places[table.positions]]

    def _reason(self, vocabulary: Vocabulary, at: int, label: int) -> str:
        """The rows are counted for the predicted class, which a threshold may set against the rule's."""
        if at == self.size:
            outcome = (
                "the default class applies" if label == self.default.argmax() else "the threshold decides"
            )
            return f"no rule matches, so {outcome}"
        pattern, counts = words(vocabulary.items, self.itemsets[at]), self.counts[at]
        won = "most matching rules agree" if self.weights is None else "its matching rules weigh most"
        lead = f"{won}; the best is " if self.by_vote and label == self.labels[at] else ""
        return f"{lead}{pattern} ({counts[label]:,} of {counts.sum():,} rows)"


def vote_scale(held_out: Iterable[tuple[RuleList, Rows, ItemBits]]) -> VoteScale | None:
    """From each inner fold's list, with its held-out rows and their labels. None if no rule voted."""
    parts = []
    for rules, rows, truth in held_out:
        if rules.by_vote and (matched := (first := rules.first(rows)) < rules.size).any():
            weights = np.ones(len(rows)) if truth.weights is None else truth.weights
            parts.append((*rules.tallies(rows, first), truth.labels[matched], weights[matched]))
    return fit_vote_scale(*map(np.concatenate, zip(*parts, strict=True))) if parts else None
