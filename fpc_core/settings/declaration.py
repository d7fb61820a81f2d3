"""How a setting is declared. Its check, cache key, flag, URL parameter and control all follow from that."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from enum import IntEnum
from functools import cache
from typing import Any, Self

from fpc_core.messages.errors import FPCError
from fpc_core.settings.checks import check_between, check_choice, check_whole


class Stage(IntEnum):
    """The first step that a setting affects. Each step's result depends on those before it."""

    ITEMS = 1
    MINING = 2
    SELECTION = 3
    LEARNING = 4
    JUDGING = 5


@dataclass(frozen=True)
class Values:
    """What a setting may be. `accept` gives the value in its one plain form, or refuses it by name."""

    accept: Callable[[str, Any], Any]
    offered: Mapping[Any, str] = field(default_factory=dict)  # By a control, with their titles.
    typed_as: str = ""
    is_json: bool = False
    is_users_text: bool = False  # Such as a class's name, which is kept as typed.
    names_columns: bool = False  # The value, its entries or its keys are columns of the table.
    most_on_server: int | None = None  # What one visitor may ask of a shared server.
    describe: Callable[[Any], str] | None = None


@dataclass(frozen=True)
class Setting:
    default: Any
    stage: Stage
    title: str
    help: str
    values: Values

    def words(self, value: Any) -> str:
        if self.values.describe:
            return self.values.describe(value)
        return self.values.offered.get(value, str(value))


def setting(default: Any, stage: Stage, title: str, help: str, values: Values) -> Any:
    """A field of a `Declared` class."""
    return field(default=default, metadata={"setting": Setting(default, stage, title, help, values)})


def one_of(titles: Mapping[Any, str]) -> Values:
    def accept(name: str, value: Any) -> Any:
        check_choice(name, value, titles)
        return next(choice for choice in titles if choice == value)

    words = {True: "yes", False: "no", None: "none"}
    return Values(accept, titles, ", ".join(words.get(choice, choice) for choice in titles))


ON_OFF = one_of({True: "On", False: "Off"})


def whole(*offered: int, least: int = 1, none: str = "", most_on_server: int | None = None) -> Values:
    """`none` is the title of None, where that is allowed."""

    def accept(name: str, value: Any) -> int | None:
        check_whole(name, value, least, or_none=bool(none))
        return None if value is None else int(value)

    typed_as = f"a whole number from {least}" + ", or none" * bool(none)
    return Values(accept, _titled(offered, none), typed_as, most_on_server=most_on_server)


def number(*offered: float, low: float, high: float, none: str = "") -> Values:
    def accept(name: str, value: Any) -> float | None:
        if value is None and none:
            return None
        check_between(name, value, low, high)
        return float(value)

    return Values(accept, _titled(offered, none), f"{low:g} to {high:g}" + ", or none" * bool(none))


def column(none: str) -> Values:
    def accept(_: str, value: Any) -> str | None:
        return None if value is None else str(value)

    return Values(accept, {None: none}, "a column's name", is_users_text=True, names_columns=True)


def texts(typed_as: str, names_columns: bool = False) -> Values:
    def accept(_: str, value: Any) -> tuple[str, ...]:
        entries = [value] if isinstance(value, str) or not isinstance(value, Iterable) else value
        return tuple(dict.fromkeys(str(entry) for entry in entries if entry is not None))

    return Values(accept, typed_as=f"{typed_as}; may be repeated", is_json=True, names_columns=names_columns)


def _titled(values: tuple[float, ...], none: str) -> dict[Any, str]:
    return {value: f"{value:,}" for value in values} | ({None: none} if none else {})


@dataclass(frozen=True, eq=False, repr=False)
class Declared:
    """A frozen group of settings. Subclasses are dataclasses with `eq=False` and `repr=False`."""

    def __post_init__(self) -> None:
        for name, declared in self.declared().items():
            object.__setattr__(self, name, declared.values.accept(name, getattr(self, name)))

    @classmethod
    @cache
    def declared(cls) -> dict[str, Setting]:
        return {own.name: own.metadata["setting"] for own in fields(cls)}

    def replace(self, **changes: Any) -> Self:
        """A copy with these fields changed."""
        if unknown := changes.keys() - vars(self).keys():
            raise FPCError(
                f"There is no setting named {min(unknown)!r}. Choose from {', '.join(vars(self))}."
            )
        # The live grid asks thousands of times, so only the new values are checked.
        changed, declared = object.__new__(type(self)), self.declared()
        vars(changed).update(vars(self), **{n: declared[n].values.accept(n, v) for n, v in changes.items()})
        return changed

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))

    def key(self, stage: Stage = Stage.JUDGING) -> str:
        """What a stage's result depends on. As text, one row and 100% differ, though 1 == 1.0."""
        return repr([getattr(self, name) for name in self._names_up_to(stage)])

    @classmethod
    @cache
    def _names_up_to(cls, stage: Stage) -> list[str]:
        return [name for name, own in cls.declared().items() if own.stage <= stage]

    def changes(self, since: Self | None = None) -> dict[str, Any]:
        """The values that differ from those of `since`, or from the defaults."""
        theirs = (since or type(self)()).to_dict()
        return {name: value for name, value in self.to_dict().items() if repr(value) != repr(theirs[name])}

    def words(self, *names: str) -> str:
        """These settings as the page names them."""
        declared = self.declared()
        return ", ".join(f"{declared[n].title}: {declared[n].words(getattr(self, n))}" for n in names)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.key() == other.key()

    def __hash__(self) -> int:
        return hash(self.key())

    def __repr__(self) -> str:
        changed = ", ".join(f"{name}={value!r}" for name, value in self.changes().items())
        return f"{type(self).__name__}({changed})"
