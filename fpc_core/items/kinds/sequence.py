"""Columns whose cells hold steps in order: letters of a chain, or pages of a visit."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress, groupby, islice

import numpy as np
import pandas as pd

from fpc_core.data.parsing.notation import Notation
from fpc_core.data.sequences.guessing import separator_of
from fpc_core.data.sequences.steps import LETTERS, THEN, WITH, Sequences
from fpc_core.data.terms.cells import cell_texts
from fpc_core.items.gain import as_counts
from fpc_core.items.item import Item
from fpc_core.items.kinds.feature import Feature, Weights
from fpc_core.items.recipe import Recipe
from fpc_core.items.sequences.choosing import chances, choose_motifs
from fpc_core.items.sequences.matching import match
from fpc_core.items.sequences.motif import LATER, Motif
from fpc_core.runtime.cancel import checkpoint
from fpc_core.runtime.lazy import cached_property

_GLANCE_ROWS = 2_000
_MOST_EVENTS, _LARGEST_ALPHABET = 200, 1_000
_NEW_EVENTS_A_ROW = 0.05
_MOST_MARKED = 3
_SHOWN_LETTERS, _SHOWN_STEPS = 80, 12  # Of a longer sequence, only what is near a match is shown.
_BLOCK_CELLS = 2**24


@dataclass(frozen=True)
class Sequential(Feature):
    """`read` gives `Sequences`, and an item's value is the text of a `Motif`. `events` are the commonest.

    The `alphabet` has all of training's events, unless new rows are likely to bring more.
    """

    kind = "sequence"
    role = "sequence"
    tests = ("has", "lacks", "missing")

    separator: str = LETTERS
    events: tuple[str, ...] = ()
    alphabet: tuple[str, ...] = ()

    @classmethod
    def learn(
        cls, name: str, column: pd.Series, notation: Notation, recipe: Recipe, weights: Weights = None
    ) -> list["Sequential"]:
        glance = cell_texts(column.iloc[:: 1 + len(column) // _GLANCE_ROWS], notation.missing)
        bare = cls(name, separator_of(glance), notation=notation)
        found = bare.read(glance)
        uses = np.bincount(found.events, minlength=len(found.names))
        commonest = np.argsort(-uses, kind="stable")[: min(_MOST_EVENTS, np.count_nonzero(uses > 1))]
        alphabet: tuple[str, ...] = ()
        if len(found.names) <= _LARGEST_ALPHABET:
            alphabet = _alphabet(found if len(glance) == len(column) else bare.read(column), weights)
        return [replace(bare, events=tuple(found.names[at] for at in commonest), alphabet=alphabet)]

    def read(self, column: pd.Series) -> Sequences:
        texts = cell_texts(column, self.notation.missing)
        return Sequences.read(texts, self.separator, self.notation.merge_spellings)

    def make_items(
        self, values: Sequences, labels: np.ndarray | None, recipe: Recipe, weights: Weights = None
    ) -> list[Item]:
        items = [self._worded("has", motif) for motif in choose_motifs(values, labels, weights)]
        return [*items, self.item("missing")] if items and not values.lengths.all() else items

    def telling_items(self, values: Sequences, labels: np.ndarray, weights: np.ndarray) -> dict[Item, float]:
        """Those that the labels choose, each with its share among all that they could have chosen."""
        motifs = choose_motifs(values, labels, weights, with_common=False)
        items = [self._worded("has", motif) for motif in motifs]
        return dict(zip(items, chances(motifs, values, weights), strict=True))

    def item(self, test: str, value: str | None = None, **bounds: float) -> Item:
        return Item(self.name, test) if test == "missing" else self._worded(test, self._motif(str(value)))

    def _worded(self, test: str, motif: Motif) -> Item:
        text = motif.text(self.separator == LETTERS)
        self._motifs[text] = motif
        return Item(self.name, test, text, wording=f'{self.name} {test} "{text}"')

    def _motif(self, text: str) -> Motif:
        return self._motifs.get(text) or Motif.parse(text, self.separator == LETTERS)

    @cached_property
    def _motifs(self) -> dict[str, Motif]:
        """By their text, which is slow to parse by the thousand."""
        return {}

    def passes(self, item: Item, values: Sequences) -> np.ndarray:
        return self._block([item], values)[0]

    def masks(self, items: Sequence[Item], column: pd.Series) -> Iterator[np.ndarray]:
        values, step = self.read(column), max(1, _BLOCK_CELLS // max(len(column), 1))
        for first in range(0, len(items), step):
            checkpoint()
            yield self._block(items[first : first + step], values)

    def _block(self, items: Sequence[Item], values: Sequences) -> np.ndarray:
        tests = np.array([item.test for item in items])
        block = np.empty((len(items), len(values)), bool)
        block[tests != "missing"] = match(
            [self._motif(str(item.value)) for item in items if item.value], values
        )
        block[tests == "lacks"] ^= True
        block[tests == "missing"] = values.lengths == 0
        return block

    def doubts(self, column: pd.Series) -> np.ndarray:
        """Without an alphabet new steps are normal, but a sequence that is mostly of new ones is not."""
        values = self.read(column)
        is_known = np.isin(values.events, [values.id_of(name) for name in self.alphabet or self.events])
        least = 1 if self.alphabet else 0.5 if len(self.events) < _MOST_EVENTS else 1e-9
        return np.bincount(values.rows, is_known, len(values)) < least * np.diff(values.starts)

    def as_numbers(self, column: pd.Series) -> np.ndarray:
        """Which events a row has, and for short alphabets which pairs of neighbours."""
        few = self.events[:25]
        motifs = [Motif((event,), (LATER,)) for event in self.events]
        return match(motifs + [Motif((a, b), (LATER, 1)) for a in few for b in few], self.read(column)).T

    def word_values(self, column: pd.Series, items: Sequence[Item] = ()) -> np.ndarray:
        values, missing = self.read(column), str(self.item("missing"))
        motifs = [self._motif(str(item.value)) for item in items if item.value]
        shown = [
            f"{self.name}: {self._marked(values, row, compress(motifs, has))}"
            if values.lengths[row]
            else missing
            for row, has in enumerate(match(motifs, values).T)
        ]
        return np.array(shown, object)

    def _marked(self, values: Sequences, row: int, motifs: Iterable[Motif]) -> str:
        """The row's steps, with the first match of each motif in «»."""
        steps, marked = values.row(row), set[int]()
        for motif in islice(motifs, _MOST_MARKED):
            found = motif.first_match([values.id_of(event) for event in motif.events], steps)
            for step, distance in zip(found, motif.distances, strict=True):
                marked.update(range(step - max(distance - 1, 0), step + 1))
        joint, room = ("", _SHOWN_LETTERS) if self.separator == LETTERS else (THEN, _SHOWN_STEPS)
        near = {step + offset for step in marked for offset in range(-(room // 12), room // 12 + 1)}
        shown = near if len(steps) > room and marked else range(room)
        parts = []
        for (is_marked, is_shown), stretch in groupby(
            range(len(steps)), lambda at: (at in marked, at in shown)
        ):
            text = (
                joint.join(WITH.join(values.names[event] for event in steps[at]) for at in stretch)
                if is_shown
                else "…"
            )
            parts.append(f"«{text}»" if is_marked else text)
        return joint.join(parts)


def _alphabet(values: Sequences, weights: Weights) -> tuple[str, ...]:
    """By Good and Turing, new rows bring new events as often as these had events that occur once."""
    weights = np.ones(len(values)) if weights is None else as_counts(weights)
    uses = np.bincount(values.events, weights[values.rows])
    is_open = np.count_nonzero((uses > 0) & (uses < 2)) > _NEW_EVENTS_A_ROW * weights.sum()
    return () if is_open or len(uses) > _LARGEST_ALPHABET else tuple(compress(values.names, uses))
