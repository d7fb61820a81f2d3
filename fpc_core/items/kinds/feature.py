"""What every kind of column does."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Any, ClassVar, Literal, Self, get_type_hints

import msgspec
import numpy as np
import pandas as pd

from fpc_core.data.parsing.notation import Notation
from fpc_core.data.parsing.values import category_label, distinct
from fpc_core.items.condition import Condition
from fpc_core.items.item import Item
from fpc_core.items.recipe import Recipe
from fpc_core.messages.errors import FPCError
from fpc_core.messages.wording import quote

Form = Literal["number", "choice", "date", "tick", "text"]
Weights = np.ndarray | None  # One for each row, above 0. None counts each row once.
_BLOCK_CELLS = 2**24
_annotations = cache(get_type_hints)


@dataclass(frozen=True)
class Feature:
    """A column as training found it. A kind is a subclass, listed in `KINDS`.

    It must define `learn`, `read`, `make_items` and `passes`. What `read` gives for a cell may depend on
    that cell and on the feature's fields, and on nothing else. The fields are what the model file stores,
    so they are text, Python numbers, or tuples of those.
    """

    kind: ClassVar[str]  # Its name in the model file.
    role: ClassVar[str | None] = None  # The role that asks for it.
    column_type: ClassVar[str] = "category"  # What `read_table` is to make of such a column.
    form: ClassVar[Form] = "text"  # The control for typing a value.
    tests: ClassVar[tuple[str, ...]]  # Those that its items may have.
    is_single_valued: ClassVar[bool] = False  # Whether `read` gives one number for each row.
    date_part = None

    column: str
    notation: Notation = field(default_factory=Notation, kw_only=True)

    # Learning

    @classmethod
    def claims(cls, column: pd.Series) -> bool:
        """Whether a column with no role is of this kind."""
        return False

    @classmethod
    def learn(
        cls, name: str, column: pd.Series, notation: Notation, recipe: Recipe, weights: Weights = None
    ) -> Sequence["Feature"]:
        """The features of a training column: one, unless it has parts."""
        raise NotImplementedError

    def make_items(
        self, values: Any, labels: np.ndarray | None, recipe: Recipe, weights: Weights = None
    ) -> list[Item]:
        """The items for the training rows' values, as `read` gave them."""
        raise NotImplementedError

    # Reading and testing rows

    def read(self, column: pd.Series) -> Any:
        """Cells of any dtype as the values that `passes` tests."""
        raise NotImplementedError

    def typed(self, column: pd.Series) -> pd.Series:
        """The cells in a form that reads the same, and faster."""
        return column

    def doubts(self, column: pd.Series) -> np.ndarray:
        """The rows whose cell has no place among what training saw."""
        return np.zeros(len(column), bool)

    def passes(self, item: Item, values: Any) -> np.ndarray:
        raise NotImplementedError

    def masks(self, items: Sequence[Item], column: pd.Series) -> Iterator[np.ndarray]:
        """Boolean blocks of items by rows, none of them large."""
        values, step = self.read(column), max(1, _BLOCK_CELLS // max(len(column), 1))
        for first in range(0, len(items), step):
            yield np.array([self.passes(item, values) for item in items[first : first + step]])

    def condition(self, item: Item) -> Condition:
        """For export, which refuses a kind that has no reader there."""
        raise NotImplementedError

    # What learners ask

    @property
    def is_numeric(self) -> bool:
        """Whether `read` gives floats that can be cut."""
        return False

    @property
    def is_whole(self) -> bool:
        """Whether training saw only whole numbers."""
        return False

    def branches(self) -> list[Item]:
        """For a single-valued feature that is not numeric: the test for each value from 0 up."""
        return []

    def as_numbers(self, column: pd.Series) -> np.ndarray:
        """Rows by numeric columns, for a learner that takes no items."""
        raise FPCError(f"The {self.kind} column {quote(self.column)} cannot be used as numbers.")

    # Wording

    @property
    def name(self) -> str:
        return self.column

    @property
    def choices(self) -> tuple[str, ...]:
        """The values to offer in a form, commonest first."""
        return ()

    def item(self, test: str, value: Any = None, **bounds: Any) -> Item:
        """An item on this feature. A kind with tests of its own adds their wording here."""
        return Item(self.name, test, value, **bounds)

    def word_values(self, column: pd.Series, items: Sequence[Item] = ()) -> np.ndarray:
        """Each row's own value in words. `items` are those of this feature that the model uses."""
        codes, cells = distinct(column)
        labels = [*map(category_label, cells), ""]
        words = [str(self.item("equals", label) if label else self.item("missing")) for label in labels]
        return np.array(words, object)[codes]

    # Storing

    def to_json(self) -> dict[str, Any]:
        own = {own.name: getattr(self, own.name) for own in fields(self)}
        return own | {"kind": self.kind, "notation": self.notation.differences()}

    @classmethod
    def from_json(cls, entry: dict[str, Any], **parts: Any) -> Self:
        names = {own.name for own in fields(cls)} - {"notation", *parts}
        own = _checked(cls, {name: entry[name] for name in names & entry.keys()})
        return cls(**own, **parts, notation=Notation(**_checked(Notation, entry["notation"])))

    def item_to_json(self, item: Item) -> dict[str, Any]:
        edges = {name: edge for name, edge in (("low", item.low), ("high", item.high)) if math.isfinite(edge)}
        value = {} if item.value is None else {"value": item.value}
        return {"test": item.test} | value | edges | ({"whole": True} if item.whole else {})

    def item_from_json(self, entry: dict[str, Any]) -> Item:
        if entry["test"] not in self.tests:
            raise ValueError("a test is invalid")
        return self.item(**_checked(Item, entry))

    def written_as(self, changes: dict[str, Any]) -> Self:
        """The same feature, for cells whose notation is known to differ from the training file's."""
        return replace(self, notation=self.notation.changed(changes)) if changes else self


def _checked(owner: type, entry: dict[str, Any]) -> dict[str, Any]:
    """A damaged model file must fail when it is opened, and not on some later row."""
    return {name: msgspec.convert(value, _annotations(owner)[name]) for name, value in entry.items()}
