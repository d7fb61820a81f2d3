"""What a user can choose about a table: how it is read, its target and roles, and which rows are held out."""

from dataclasses import dataclass
from typing import Any

from fpc_core.messages.errors import FPCError
from fpc_core.settings.declaration import ON_OFF, Declared, Stage, Values, column, setting, whole
from fpc_core.settings.text import read_numbers, setting_text

OFF = ("none", "no", "false", "off")  # Unless a column has that name.


def _mapping(example: str, names_columns: bool = False) -> Values:
    def accept(name: str, value: Any) -> dict[str, Any] | None:
        if not isinstance(value, dict | None):
            raise FPCError(f"{name} must be written as in {example}; got {value!r}.")
        return value or None

    return Values(accept, is_json=True, names_columns=names_columns)


def _numbers(_: str, value: Any) -> tuple[float, ...] | None:
    typed = " ".join(map(setting_text, value)) if isinstance(value, list | tuple) else str(value or "")
    return tuple(map(float, read_numbers(typed))) or None


_READING = _mapping('{"sheet": "May"}')


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class TableSettings(Declared):
    """The arguments of `read_table` and `prepare`."""

    reading: Any = setting(None, Stage.ITEMS, "Reading", "What is not given is guessed.", _READING)
    target: str | None = setting(None, Stage.ITEMS, "Target", "The class column.", column("A guess"))
    target_cuts: Any = setting(
        None,
        Stage.ITEMS,
        "Split at",
        "Where to split a numeric target into classes.",
        Values(_numbers, typed_as="numbers", is_users_text=True),
    )
    roles: Any = setting(
        None, Stage.ITEMS, "Roles", "In place of the suggested ones.", _mapping('{"age": "ignored"}', True)
    )

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"target_cuts": self.target_cuts and " ".join(map(repr, self.target_cuts))}


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SplitSettings(Declared):
    """The arguments of `Study`. What is left open, it finds in the table."""

    groups: str | None = setting(
        None,
        Stage.ITEMS,
        "Groups",
        "Rows with the same value here, such as a customer, stay in one fold.",
        column("Automatic"),
    )
    order: str | None = setting(
        None,
        Stage.ITEMS,
        "Order",
        "Each fold learns from earlier rows, and is tested on later ones.",
        column("Automatic"),
    )
    counts: str | None = setting(
        None,
        Stage.ITEMS,
        "Counts",
        "Each line stands for so many rows.",
        column("Automatic"),
    )
    copies_together: bool = setting(
        False,
        Stage.ITEMS,
        "Keep all equal rows in one fold",
        "Also those that are equal by nature. Real copies always stay together.",
        ON_OFF,
    )
    test: str | None = setting(
        None,
        Stage.ITEMS,
        "Test table",
        "Learn from the main table and test on this one, which has the target too.",
        Values(column("").accept, typed_as="a file", is_users_text=True),
    )
    test_reading: Any = setting(None, Stage.ITEMS, "Reading", "By default, like the main table.", _READING)
    folds: int = setting(10, Stage.ITEMS, "Folds", "How many folds.", whole(least=2, most_on_server=20))
    seed: int = setting(0, Stage.ITEMS, "Seed", "Shuffles the rows.", whole(least=0))
