"""From a command's arguments to its data."""

import stat
from argparse import Namespace
from dataclasses import fields
from pathlib import Path
from typing import Any

from fpc_core.cli.arguments import flag_of
from fpc_core.cli.outputs import say
from fpc_core.data.dataset import Dataset
from fpc_core.data.guessing.groups import groups_note
from fpc_core.data.options import Options
from fpc_core.data.reading import load_bytes
from fpc_core.data.samples import sample_info, sample_names
from fpc_core.data.source import Source
from fpc_core.data.table import Table
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import worded
from fpc_core.settings.text import read_numbers


def file_or_sample(options: Namespace, *, class_names: bool = False, **choices: Any) -> Source:
    given = {field.name: getattr(options, field.name, None) for field in fields(Options)}
    reading = {name: value for name, value in given.items() if value is not None}
    if _is_file(options.data):
        return Source(Path(options.data).name, load_bytes(options.data), reading, **choices)
    try:
        name = sample_info(options.data).name
    except FPCError:
        raise FPCError(
            f"{options.data!r} is neither a file nor a sample. The samples are {', '.join(sample_names())}."
        ) from None
    say(f"{flag_of(flag)} plays no part: {name} is a sample, and the flag is for files." for flag in reading)
    return Source(name, class_names=class_names, **choices)


def _is_file(name: str) -> bool:
    try:
        return not stat.S_ISDIR(Path(name).expanduser().stat().st_mode)
    except FileNotFoundError:
        return False
    except (OSError, RuntimeError, ValueError):
        # In a folder that cannot be entered a sample still works. Opening anything else says what is wrong.
        return name not in sample_names()


def source_of(options: Namespace, *, class_names: bool = True) -> Source:
    if malformed := [pair for pair in options.role if "=" not in pair]:
        raise FPCError(f"--role takes COLUMN=ROLE, as in age=ignored; got {malformed[0]!r}.")
    roles = {name: role.strip().lower() for name, role in (pair.rsplit("=", 1) for pair in options.role)}
    cuts = read_numbers(options.target_cuts or "")
    return file_or_sample(
        options, class_names=class_names, target=options.target, roles=roles, target_cuts=cuts
    )


def load(options: Namespace, *, class_names: bool = False) -> tuple[Table, Dataset]:
    """Read and prepare DATA, and print the notes. `class_names` is for output that only people read."""
    source = source_of(options, class_names=class_names)
    table = source.read()
    say(table.notes)
    data = source.prepare(table)
    say([*data.notes, *(f"Warning: {worded(warning, 'command')}" for warning in data.warnings)])
    splits_rows = hasattr(options, "groups")
    if (
        splits_rows
        and options.groups is None
        and (hint := groups_note(table.frame.drop(columns=data.target)))
    ):
        say([hint.after("Warning:")])
    return table, data
