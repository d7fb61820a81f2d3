"""From a command's flags to its workspace, opened on its files."""

import stat
from argparse import Namespace
from dataclasses import fields
from pathlib import Path
from typing import Any

from fpc_core.cli.arguments import flag_of, typed
from fpc_core.cli.outputs import say
from fpc_core.data.options import Options
from fpc_core.data.reading import load_bytes
from fpc_core.data.samples import sample_info, sample_names
from fpc_core.data.source import Source
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import worded
from fpc_core.settings.declaration import Stage
from fpc_core.settings.judging import ThresholdSettings
from fpc_core.settings.learning import Settings
from fpc_core.settings.table import OFF, TableSettings
from fpc_core.settings.text import typed_form
from fpc_core.study.opening import OpenWorkspace
from fpc_core.study.workspace import GROUPS, Workspace
from fpc_core.study.workspace_file import applied, read_workspace

# One flag of such a set takes the place of all that a workspace file says about it.
_TOGETHER = (("groups", "order", "test", "copies_together"), tuple(ThresholdSettings.declared()))


def file_or_sample(options: Namespace, path: str | None = None, class_names: bool = False) -> Source:
    """DATA or another `path`, with the flags for reading it."""
    given, path = (
        {own.name: getattr(options, own.name, None) for own in fields(Options)},
        path or options.data,
    )
    reading = {name: value for name, value in given.items() if value is not None}
    if _is_file(path):
        return Source(Path(path).name, load_bytes(path), reading)
    try:
        name = sample_info(path).name
    except FPCError:
        raise FPCError(
            f"{path!r} is neither a file nor a sample. The samples are {', '.join(sample_names())}."
        ) from None
    say(f"{flag_of(flag)} plays no part: {name} is a sample, and the flag is for files." for flag in reading)
    return Source(name, class_names=class_names)


def _is_file(name: str) -> bool:
    try:
        return not stat.S_ISDIR(Path(name).expanduser().stat().st_mode)
    except FileNotFoundError:
        return False
    except (OSError, RuntimeError, ValueError):
        # In a folder that cannot be entered a sample still works. Opening anything else says what is wrong.
        return name not in sample_names()


def chosen_workspace(options: Namespace, path: str | None = None, class_names: bool = False) -> OpenWorkspace:
    """The flags overrule the workspace file. `class_names` is for output that only people read."""
    flags = _flags(options)
    file = file_or_sample(options, path, class_names)
    opened = OpenWorkspace(Workspace(), file, n_jobs=getattr(options, "n_jobs", None))
    if options.workspace:
        saved = read_workspace(load_bytes(options.workspace))
        overruled = [name for names in _TOGETHER if flags.keys() & names for name in names]
        overruled += ["target", "target_cuts"] * ("target" in flags)
        classes = {name: flags[name] for name in ("target", "target_cuts", "focus") if name in flags}
        saved = _with_table(saved.with_texts(dict.fromkeys(overruled) | classes), "reading", file.options)
        opened, notes = applied(opened.changed(saved))
        say(notes)
    wanted = _with_table(opened.wanted.with_texts(flags), "reading", file.options)
    if malformed := [pair for pair in options.role if "=" not in pair]:
        raise FPCError(f"--role takes COLUMN=ROLE, as in age=ignored; got {malformed[0]!r}.")
    roles = {name: role.strip().lower() for name, role in (pair.rsplit("=", 1) for pair in options.role)}
    wanted = _with_table(wanted, "roles", roles)
    return opened.changed(
        wanted, insisted=frozenset({*flags, "roles"}), test_file=_test_file(options, wanted, class_names)
    )


def load(
    options: Namespace, path: str | None = None, class_names: bool = False, last_stage: Stage = Stage.JUDGING
) -> OpenWorkspace:
    """Read and prepare DATA, and print the notes. A flag for a stage past `last_stage` gets one too."""
    idle = [name for name in typed(options, Settings) if Settings.declared()[name].stage > last_stage]
    say(f"{flag_of(name)} plays no part in fpc {options.command}." for name in idle)
    work = chosen_workspace(options, path, class_names)
    say(work.table.notes)
    say(work.data.notes)
    say(f"Warning: {worded(warning, 'command')}" for warning in work.warnings)
    if work.test:
        say(f"In the test table: {worded(note, 'command')}" for note in work.test.notes)
    return work


def _flags(options: Namespace) -> dict[str, str]:
    """The choices that were typed, each checked before any file is read."""
    flags = {}
    if (name := getattr(options, "preset", "default")) != "default":
        preset = Settings.preset(name)
        flags = {name: typed_form(preset, name) for name in preset.declared() if name != "cuts"}
    for kind in GROUPS:
        flags |= typed(options, kind)
        Workspace(choices=flags).chosen(kind())
    return flags


def _with_table(workspace: Workspace, name: str, more: dict[str, Any]) -> Workspace:
    return workspace.choosing(TableSettings(), **{name: (getattr(workspace.table, name) or {}) | more})


def _test_file(options: Namespace, wanted: Workspace, class_names: bool) -> Source | None:
    """A workspace file only names its test table, which is looked for beside DATA and beside that file."""
    if (name := wanted.split.test) is None or "test" not in options:
        return None
    if options.test is not None:
        return (
            None if name.lower() in OFF and not _is_file(name) else file_or_sample(options, name, class_names)
        )
    places = [str(Path(beside).parent / Path(name).name) for beside in (options.data, options.workspace)]
    if found := next(filter(_is_file, places), None):
        return file_or_sample(options, found)
    raise FPCError(f"The workspace tests on {name}, which is not here. Pass --test FILE, or --test none.")
