"""What every reader does."""

import math
from collections.abc import Iterable
from typing import Any

import pandas as pd

from fpc_core.data.parsing.notation import MAYBE_MISSING
from fpc_core.items.condition import Condition
from fpc_core.items.item import Item, plain_cut
from fpc_core.items.kinds.feature import Feature
from fpc_core.messages.errors import FPCError
from fpc_core.messages.wording import quote
from fpc_core.models.export.language import Language

DIGITS = "0123456789"
_BLANKS = "\t\n\r\u00a0\u202f"
_FROM_ABOVE = {">": ">=", "<=": "<"}


class Reader:
    """`value` is what the tests look at.

    `unread` tests for a cell that may not be read as the feature reads it. `doubts` are tests for those, and
    for the cells that the feature itself doubts. `passes` may add to both.
    """

    value: str
    unread: str
    doubts: list[str]

    def __init__(self, feature: Any, language: Language, cell: str) -> None:
        self.feature, self.say, self.cell = feature, language, cell
        self.written = language.cell_text(self.cell)
        self.read()

    def read(self) -> None:
        raise NotImplementedError

    def plain_value(self) -> str | None:
        """A short SQL expression that will do for `value` on the table that the feature was learned from."""
        return None

    def passes(self, test: Item | Condition) -> str:
        return self.meets(self.feature.condition(test) if isinstance(test, Item) else test, self.value)

    def meets(self, condition: Condition, value: str) -> str:
        """For a value that is a number."""
        say = self.say
        if condition.test == "missing":
            return say.is_missing(value)
        if condition.test == "range":
            bounds = [(">", condition.low), ("<=", condition.high)]
            cuts = [(sign, *plain_cut(float(cut))) for sign, cut in bounds if math.isfinite(cut)]
            comparisons = [
                f"{_FROM_ABOVE[sign] if above else sign} {say.number(cut)}" for sign, cut, above in cuts
            ]
            return say.compares(value, *comparisons)
        if condition.test == "in":
            return say.is_one_of(value, map(float, condition.values))
        return say.compares(value, *(f"<> {say.number(float(own))}" for own in condition.values))

    def let(self, what: str, expression: str) -> str:
        return self.say.let(f"{self.feature.column}: {what}", expression)

    def tidied(self, text: str) -> str:
        """With one plain space for each run of the usual blanks."""
        return self.say.squeezed(self.say.translated(text, _BLANKS, " "))

    def is_blank(self, text: str) -> str:
        """Among numbers or dates."""
        missing = ("", *self.feature.notation.missing, *MAYBE_MISSING)
        return self.say.is_in(self.say.lower(text), (own.strip().lower() for own in missing))

    def probe(self, texts: Iterable[str]) -> dict[str, Any]:
        """What the feature itself makes of each text."""
        cells = pd.Series(list(dict.fromkeys(texts)), dtype="str")
        return dict(zip(cells, self.feature.read(cells).tolist(), strict=True))


def refusal(feature: Feature, language: Language) -> FPCError:
    return FPCError(
        f"{quote(feature.column)} is a {feature.kind} column, which {language.title} cannot read exactly. "
        "Leave that column out, or score with fpc predict."
    )
