"""The overrides of one read, and the record of what it decided."""
# ruff: noqa: RUF009

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from fpc_core.data.parsing.values import cell_text
from fpc_core.data.table import name_key
from fpc_core.messages.errors import FPCError

FORMATS: tuple[str, ...] = ("csv", "excel", "parquet", "arff", "keel", "orange", "baskets")
FORMATS += ("fasta", "spmf", "spmf-labelled", "residues")
COLUMN_TYPES = ("number", "category", "date")
ONE_COLUMN = "none"
SEPARATOR_NAMES = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "space"}
# The options that say what a row is. They hold for every file that a model scores.
SHAPING = ("basket", "item", "case", "step", "time", "window")


def _option(title: str, kind: Any, expected: str, holds: Callable[[Any], bool] = lambda _: True) -> Any:
    """`title` is that of its control in the dashboard."""
    return field(default=None, metadata={"title": title, "check": (kind, holds, expected)})


def _is_separator(mark: str) -> bool:
    return mark == ONE_COLUMN or (len(mark) == 1 and mark not in '"\r\n')


_FLAG, _COLUMN = (bool, "True or False"), (str, "a column's name")


@dataclass
class Options:
    """The keyword arguments of `read_table`. Each step replaces a None that it meets with its guess."""

    format: str | None = _option("Format", str, f"one of {', '.join(FORMATS)}", FORMATS.__contains__)
    encoding: str | None = _option("Encoding", str, 'a name such as "utf-8"')
    separator: str | None = _option(
        "Separator", str, 'one character, "tab", "space" or "none"', _is_separator
    )
    decimal: str | None = _option("Decimal mark", str, '"." or ","', (".", ",").__contains__)
    header: bool | None = _option("Header row", *_FLAG)
    skip_rows: int | None = _option("Skip rows", int, "a whole number from 0", lambda rows: rows >= 0)
    sheet: str | int | None = _option("Sheet", str | int, "a name or a position from 0")
    day_first: bool | None = _option("Day first in dates", *_FLAG)
    missing: Any = _option("Spellings of missing", object, "")
    merge_spellings: bool | None = _option("Merge spellings", *_FLAG)
    keep_totals: bool | None = _option("Keep totals", *_FLAG)
    types: Any = _option("Role", object, "")
    basket: str | None = _option("Basket column", *_COLUMN)
    item: str | None = _option("Item column", *_COLUMN)
    case: str | None = _option("Case column", *_COLUMN)
    step: str | None = _option("Step column", *_COLUMN)
    time: str | None = _option("Time column", *_COLUMN)
    window: int | None = _option("Window", int, "an odd number of letters", lambda width: width > 0)
    # For rows to score: the model's `reading_`, with its "columns".
    trained: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    # A workbook also has numbers as text, so its stored ones are written to be read alike under either mark.
    pads_numbers: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.format, str):
            self.format = self.format.strip().lower()
        if isinstance(self.separator, str):
            by_name = {name: mark for mark, name in SEPARATOR_NAMES.items()} | {"\\t": "\t"}
            self.separator = by_name.get(self.separator.lower(), self.separator)
        for name, declared in OPTIONS.items():
            value, (kind, holds, expected) = getattr(self, name), declared["check"]
            if value is not None and not (isinstance(value, kind) and holds(value)):
                raise FPCError(f"{name} must be {expected}, not {value!r}.")
        if self.missing is not None:
            many = isinstance(self.missing, Iterable) and not isinstance(self.missing, str)
            self.missing = tuple(map(cell_text, self.missing if many else [self.missing]))
        try:
            self.types = {cell_text(name): kind for name, kind in dict(self.types or {}).items()}
        except (TypeError, ValueError):
            raise FPCError(f"types must map column names to types, not be {self.types!r}.") from None
        for name, kind in self.types.items():
            if kind not in COLUMN_TYPES:
                raise FPCError(
                    f"The type of {name!r} must be one of {', '.join(COLUMN_TYPES)}, not {kind!r}."
                )

    @property
    def known_names(self) -> set[str]:
        """The keys of the column names that the caller expects, which help to find the header."""
        names = (*self.types, *self.trained.get("columns", ()), *(getattr(self, name) for name in SHAPING))
        return {name_key(name) for name in names if isinstance(name, str)}

    @property
    def stores_numbers(self) -> bool:
        """Whether every cell such as 1.234 is a stored number, whose point cannot be for thousands."""
        return self.format in ("excel", "arff", "keel") and not self.pads_numbers

    def in_effect(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in OPTIONS}

    def types_for(self, names: Iterable[str]) -> Mapping[str, str]:
        """Return the given types under the file's own spelling of each name."""
        if not self.types:
            return {}
        by_key = {name_key(name): kind for name, kind in self.types.items()}
        return {name: kind for name in names if (kind := self.types.get(name, by_key.get(name_key(name))))}


OPTIONS = {own.name: own.metadata for own in fields(Options) if own.metadata}
