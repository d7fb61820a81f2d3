"""A workspace as a small file with no rows, to apply to another table of the same kind."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec

from fpc_core.data.source import checked_reading
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note
from fpc_core.messages.wording import listing, quote
from fpc_core.models.choice import SAVED
from fpc_core.settings.judging import Judging, ThresholdSettings
from fpc_core.settings.learning import Settings
from fpc_core.settings.table import TableSettings
from fpc_core.settings.text import typed_form
from fpc_core.study.opening import OpenWorkspace
from fpc_core.study.workspace import GROUPS, Workspace

FORMAT, VERSION = "fpc-workspace", 1
_NOT_ONE = "This is not a workspace file. The dashboard's Data page downloads one."
_PLACE_IN_FILE = ("format", "sheet", "skip_rows", "header")


class _Header(msgspec.Struct):
    format: str
    version: Any = None


class _Saved(_Header):
    reading: dict[str, Any] | None = None
    target: str | None = None
    target_cuts: tuple[float, ...] | None = None
    roles: dict[str, str] | None = None
    settings: dict[str, Any] | None = None
    choices: dict[str, str] | None = None


def workspace_json(opened: OpenWorkspace) -> str:
    """The target, the metric and every setting are written, so a later change of a default changes none."""
    table, apart = opened.workspace.table, TableSettings.declared() | Settings.declared()
    own = opened.workspace.with_texts({"metric": opened.judging.metric, "test": opened.split.test}).choices
    saved = _Saved(
        FORMAT,
        VERSION,
        table.reading or {},
        opened.data.target,
        table.target_cuts or (),
        table.roles or {},
        opened.settings.to_dict(),
        {name: text for name, text in own.items() if name not in apart and (name, text) != ("model", SAVED)},
    )
    return json.dumps(msgspec.to_builtins(saved), indent=2, ensure_ascii=False) + "\n"


def read_workspace(content: bytes) -> Workspace:
    try:
        header = msgspec.convert(parsed := json.loads(content), _Header)
    except (RecursionError, ValueError):
        raise FPCError(_NOT_ONE) from None
    if header.format != FORMAT:
        raise FPCError(_NOT_ONE)
    if header.version != VERSION:
        raise FPCError(
            f"This workspace file has format version {header.version!r}, and this release reads "
            f"version {VERSION}. Upgrade FPC Explorer."
        )
    try:
        saved = msgspec.convert(parsed, _Saved)
        settings = Settings().replace(**saved.settings or {})
        texts = {name: typed_form(settings, name) for name in saved.settings or {}}
        workspace = Workspace(choices=(saved.choices or {}) | texts).choosing(
            TableSettings(),
            reading=checked_reading(saved.reading or {}),
            target=saved.target,
            target_cuts=saved.target_cuts,
            roles=saved.roles,
        )
        for kind in GROUPS:
            workspace.chosen(kind())
    except (OverflowError, TypeError, ValueError) as error:
        raise FPCError(f"The workspace file is damaged. {error}") from None
    return workspace


def applied(saved: OpenWorkspace) -> tuple[OpenWorkspace, list[Note]]:
    """A saved workspace on this month's file, without what does not fit it, and a note for each of those."""
    opened, notes = _with_table_found(saved), []
    before, now = saved.source.options, opened.source.options
    if moved := [f"{name} = {quote(own)}" for name, own in before.items() if now.get(name) != own]:
        text = f"The workspace's {', '.join(moved)} does not fit this file, so the table was found afresh."
        notes.append(Note("read_afresh", text))
    if opened.absent:
        text = f"The table has no {listing(opened.absent)}, so the workspace's choices there are left out."
        notes.append(Note("absent", text, is_warning=True))
    workspace = opened.workspace
    if (focus := workspace.chosen(Judging()).focus) and opened.focus is None:
        text = f"The table has no class {quote(focus)}, so it and its threshold are left out."
        notes.append(Note("absent", text, is_warning=True))
        workspace = workspace.with_texts(dict.fromkeys(["focus", *ThresholdSettings.declared()]))
    return opened.changed(workspace), notes


def _with_table_found(saved: OpenWorkspace) -> OpenWorkspace:
    """The table is where the target is."""
    target, read = saved.wanted.table.target, saved
    for opened in _readings(saved):
        with suppress(FPCError):
            if target not in opened.absent:
                return opened
            read = opened
    len(read.table.frame)  # A file that cannot be read at all says why.
    raise FPCError(f"There is no column named {quote(target)}, which is the workspace's target.")


def _readings(saved: OpenWorkspace) -> Iterator[OpenWorkspace]:
    def read_with(options: dict[str, Any]) -> OpenWorkspace:
        return saved.changed(saved.wanted.choosing(TableSettings(), reading=options))

    yield saved
    given = saved.source.options
    loose = {name: own for name, own in given.items() if name not in _PLACE_IN_FILE}
    if "sheet" in given:
        yield read_with(loose | {"sheet": given["sheet"]})
    yield (afresh := read_with(loose) if loose != given else saved)
    with suppress(FPCError):
        yield from (read_with(loose | {"sheet": sheet}) for sheet in afresh.table.sheets)
    if loose:
        yield read_with({})
