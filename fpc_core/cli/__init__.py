"""The `fpc` command. Each module of `commands` is one of its commands."""

import argparse
import io
import logging
import pkgutil
import sys
from collections.abc import Sequence
from contextlib import redirect_stderr
from importlib import import_module
from typing import TextIO, cast

from fpc_core import __version__
from fpc_core.cli import commands
from fpc_core.cli.outputs import NoteStream, check_output
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import worded


def main(arguments: Sequence[str] | None = None) -> int:
    """Return 0 if the work is done, 2 if it was refused or failed, and 130 if it was interrupted."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help", "--version")):
        arguments.insert(0, "serve")
    with redirect_stderr(cast(TextIO, NoteStream(sys.stderr or io.StringIO()))):
        try:
            _run(arguments)
        except KeyboardInterrupt:
            return 130
        except (FPCError, MemoryError, OSError) as error:
            print(f"fpc: {_explained(error)}", file=sys.stderr)
            return 2
    return 0


def _run(arguments: list[str]) -> None:
    options = _parser().parse_args(arguments)
    if workspace := getattr(options, "workspace", None):
        check_output(getattr(options, "output", None), workspace)
    log = logging.getLogger("fpc_core")
    log.handlers, log.level = [logging.StreamHandler(sys.stderr)], logging.INFO
    options.run(options)


def _explained(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "There is not enough memory. Raise --min-support or lower --max-patterns."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return worded(error, "command")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="fpc",
        description="Find which combinations of values predict a class, and whether they really help. "
        "With no command, open the dashboard.",
    )
    parser.add_argument("--version", action="version", version=f"fpc {__version__}")
    choices = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for found in pkgutil.iter_modules(commands.__path__):
        module = import_module(f"{commands.__name__}.{found.name}")
        own = choices.add_parser(
            found.name, help=module.__doc__, description=module.__doc__, allow_abbrev=False
        )
        module.add_arguments(own)
        own.set_defaults(run=module.run)
    return parser
