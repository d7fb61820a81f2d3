"""How a table's cells were written. It travels with the frame into a model, which reads new cells by it."""

import json
from dataclasses import dataclass, field, replace
from typing import Any, Self

import pandas as pd

from fpc_core.runtime.cache import Cache

_SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!")
MISSING = ("?", "N/A", "NaN", "NaT", "null", "<null>", "(null)", "<NA>", "\\N", *_SPREADSHEET_ERRORS)
# Missing among numbers or dates, but real values among words: North America, no garage, a minus.
MAYBE_MISSING = ("NA", "-", ".", "None", "--", "–", "—", "n.a.", "nil", "missing", "unknown")

_ATTRIBUTE = "fpc_notation"
_PARSED = Cache(64 * 2**20)


@dataclass(frozen=True)
class Notation:
    """How one column is written. None stands for what its cells never showed."""

    decimal: str | None = None
    units: tuple[str, ...] = ()
    day_first: bool | None = None
    missing: tuple[str, ...] = MISSING
    merge_spellings: bool = True
    # A number with one point and nothing else is exact, as in a workbook, whatever `decimal` says.
    stores_numbers: bool = False
    # A time that has a zone is read on this one's clock: "Europe/Rome" or "+01:00". With None, on its own.
    zone: str | None = None
    # False if a cell was more than a bare number, or a category was spelled in several ways.
    plain: bool = True

    def __post_init__(self) -> None:
        try:
            pd.Timestamp(0, tz=self.zone)
        except (LookupError, OSError) as error:
            raise ValueError(f"the time zone {self.zone!r} is unknown") from error

    def changed(self, changes: dict[str, Any]) -> Self:
        """With these fields replaced, given as JSON holds them."""
        fields: dict[str, Any] = {
            name: tuple(map(str, value)) if name in ("units", "missing") else value
            for name, value in changes.items()
        }
        return replace(self, **fields) if fields else self

    def differences(self) -> dict[str, Any]:
        usual = vars(Notation())
        return {name: value for name, value in vars(self).items() if value != usual[name]}


@dataclass(frozen=True)
class TableNotation:
    """Fields of `Notation`: those that all columns share, each column's own, and those that the user gave.

    `file` has the options that concern the file as a whole, and `roles` those that the dtypes do not show
    or the user chose. `reasons` says why, for those that were guessed. No role is guessed again for a column
    that is `settled`, so some of a table's rows are read as all of them were. `merged` has, for a
    DataFrame's columns, the sentence that says which spellings became one.
    """

    shared: dict[str, Any] = field(default_factory=dict)
    columns: dict[str, dict[str, Any]] = field(default_factory=dict)
    given: dict[str, Any] = field(default_factory=dict)
    file: dict[str, Any] = field(default_factory=dict)
    roles: dict[str, str] = field(default_factory=dict)
    reasons: dict[str, str] = field(default_factory=dict)
    settled: list[str] = field(default_factory=list)
    merged: dict[str, str] = field(default_factory=dict)

    @property
    def chosen(self) -> dict[str, str]:
        return {name: role for name, role in self.roles.items() if name not in self.reasons}

    @staticmethod
    def of(frame: pd.DataFrame | pd.Series) -> "TableNotation":
        text = frame.attrs.get(_ATTRIBUTE, "{}")
        return _PARSED.get(text, lambda: TableNotation(**json.loads(text)))

    def column(self, name: str) -> Notation:
        return Notation().changed(self.shared | self.columns.get(name, {}))

    def attach(self, frame: pd.DataFrame) -> pd.DataFrame:
        """As one string, since pandas copies `attrs` deeply at each step and writes them to Parquet."""
        marked = frame.copy(deep=False)
        marked.attrs[_ATTRIBUTE] = json.dumps(vars(self))
        return marked
