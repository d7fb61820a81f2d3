"""The overrides of one read, and the record of what it decided."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from fpc_core.data.overrides import remedy
from fpc_core.data.parsing.values import cell_text
from fpc_core.data.table import name_key
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note

FORMATS = (
    "csv",
    "excel",
    "parquet",
    "arff",
    "keel",
    "orange",
    "baskets",
    "fasta",
    "spmf",
    "spmf-labelled",
    "residues",
)
COLUMN_TYPES = ("number", "category", "date")
ONE_COLUMN = "none"
SEPARATOR_NAMES = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "space"}


@dataclass
class Options:
    """The keyword arguments of `read_table`. Each step replaces a None that it meets with its guess."""

    format: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header: bool | None = None
    skip_rows: int | None = None
    sheet: str | int | None = None
    day_first: bool | None = None
    missing: Any = None
    merge_spellings: bool | None = None
    keep_totals: bool | None = None
    types: Any = None
    basket: str | None = None
    item: str | None = None
    case: str | None = None
    step: str | None = None
    time: str | None = None
    window: int | None = None
    likely_encoding: str | None = None  # That of a model's training file.
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if isinstance(self.format, str):
            self.format = self.format.strip().lower()
        if isinstance(self.separator, str):
            by_name = {name: mark for mark, name in SEPARATOR_NAMES.items()} | {"\\t": "\t"}
            self.separator = by_name.get(self.separator.lower(), self.separator)
        self._check_simple_values()
        if (self.basket is None) != (self.item is None):
            fix = remedy(("basket", "item"), "Set both {} and {}.")
            raise FPCError(Note("basket", "Gathering lines into baskets takes two columns.", fix))
        if (self.case is None) != (self.step is None) or (self.time is not None and self.case is None):
            fix = remedy(("case", "step"), "Set both {} and {}.")
            raise FPCError(Note("case", "Gathering an event log into sequences takes two columns.", fix))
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

    def _check_simple_values(self) -> None:
        def require(name: str, valid: bool, expected: str) -> None:
            if (value := getattr(self, name)) is not None and not valid:
                raise FPCError(f"{name} must be {expected}, not {value!r}.")

        mark = self.separator
        is_mark = isinstance(mark, str) and len(mark) == 1 and mark not in '"\r\n'
        require("format", self.format in FORMATS, f"one of {', '.join(FORMATS)}")
        require("encoding", isinstance(self.encoding, str), 'a name such as "utf-8"')
        require("separator", is_mark or mark == ONE_COLUMN, 'one character, "tab", "space" or "none"')
        require("decimal", self.decimal in (".", ","), '"." or ","')
        require("skip_rows", isinstance(self.skip_rows, int) and self.skip_rows >= 0, "a whole number from 0")
        require("window", isinstance(self.window, int) and self.window > 0, "an odd number of letters")
        require("sheet", isinstance(self.sheet, str | int), "a name or a position from 0")
        for column in ("basket", "item", "case", "step", "time"):
            require(column, isinstance(getattr(self, column), str), "a column's name")
        for flag in ("header", "day_first", "merge_spellings", "keep_totals"):
            require(flag, isinstance(getattr(self, flag), bool), "True or False")

    @property
    def known_names(self) -> set[str]:
        """The keys of the column names that the caller expects, which help to find the header."""
        names = (*self.types, self.basket, self.item, self.case, self.step, self.time)
        return {name_key(name) for name in names if name is not None}

    def in_effect(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("notes", "likely_encoding")}

    def types_for(self, names: Iterable[str]) -> Mapping[str, str]:
        """Return the given types under the file's own spelling of each name."""
        if not self.types:
            return {}
        by_key = {name_key(name): kind for name, kind in self.types.items()}
        return {name: kind for name in names if (kind := self.types.get(name, by_key.get(name_key(name))))}
