"""A table's choices as a small file with no rows, to apply to another table of the same kind."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Self

from fpc_core.data.options import Options
from fpc_core.data.table import find_name
from fpc_core.messages.errors import FPCError
from fpc_core.settings.learning import Settings

FORMAT, VERSION = "fpc-workspace", 1
_NOT_ONE = "This is not a workspace file. The dashboard's Data page downloads one."


@dataclass(frozen=True)
class SavedWorkspace:
    """`reading` has the arguments of `read_table`. `choices` has the rest by name, as typed in a link."""

    reading: dict[str, Any] = field(default_factory=dict)
    target: str | None = None
    target_cuts: tuple[float, ...] = ()
    roles: dict[str, str] = field(default_factory=dict)
    settings: Settings = field(default_factory=Settings)
    choices: dict[str, str] = field(default_factory=dict)

    def to_json(self) -> str:
        """Every setting is written, so a later change of a default changes no workspace."""
        content = {"format": FORMAT, "version": VERSION, **vars(self), "settings": self.settings.to_dict()}
        return json.dumps(content, indent=2, ensure_ascii=False) + "\n"

    def for_columns(self, columns: Iterable[str]) -> tuple[Self, list[str]]:
        """Without the roles and cuts of columns that the table lacks, and the names of those."""
        columns, cuts = list(columns), dict(self.settings.cuts or ())
        absent = [name for name in self.roles | cuts if find_name(name, columns) is None]
        roles = {name: role for name, role in self.roles.items() if name not in absent}
        cuts = {find_name(name, columns): at for name, at in cuts.items() if name not in absent}
        return replace(self, roles=roles, settings=self.settings.replace(cuts=cuts)), absent


def read_workspace(content: bytes) -> SavedWorkspace:
    try:
        saved = json.loads(content)
    except (RecursionError, ValueError):
        raise FPCError(_NOT_ONE) from None
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise FPCError(_NOT_ONE)
    if saved.get("version") != VERSION:
        raise FPCError(
            f"This workspace file has format version {saved.get('version')!r}, and this release reads "
            f"version {VERSION}. Upgrade FPC Explorer."
        )
    try:
        return SavedWorkspace(
            checked_reading(_part(saved, "reading", dict) or {}),
            _part(saved, "target", str),
            tuple(map(float, _part(saved, "target_cuts", list, int | float) or ())),
            _part(saved, "roles", dict, str) or {},
            Settings().replace(**_part(saved, "settings", dict) or {}),
            _part(saved, "choices", dict, str) or {},
        )
    except (FPCError, OverflowError, TypeError) as error:
        raise FPCError(f"The workspace file is damaged. {error}") from None


def checked_reading(options: dict[str, Any]) -> dict[str, Any]:
    if unknown := options.keys() - Options().in_effect().keys():
        raise FPCError(f"A file has no reading option named {min(unknown)!r}.")
    checked = Options(**options).in_effect()
    return {name: checked[name] for name, value in options.items() if value is not None}


def _part(saved: dict[str, Any], name: str, kind: type, entry_kind: Any = None) -> Any:
    if (part := saved.get(name)) is None:
        return None
    entries = part.values() if isinstance(part, dict) else part
    if not isinstance(part, kind) or (entry_kind and not all(isinstance(e, entry_kind) for e in entries)):
        raise FPCError(f"Its {name} cannot be {str(part)[:60]}.")
    return part
