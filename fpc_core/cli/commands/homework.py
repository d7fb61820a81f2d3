"""Write exercises to work by hand on a table."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from fpc_core.cli.arguments import add_data, add_settings, settings_of
from fpc_core.cli.outputs import write_out
from fpc_core.messages.errors import FPCError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--answers", action="store_true", help="put the worked answer under each")
    add_data(parser)
    add_settings(parser)


def run(options: Namespace) -> None:
    from fpc_core.cli.inputs import load
    from fpc_core.study.study import Study
    from fpc_core.teaching.homework import exercises, sheet

    settings = settings_of(options)
    if settings.measure != "information_gain":
        raise FPCError("The exercises are about information gain. Leave out --measure.")
    data = load(options, class_names=True)[1]
    write_out(sheet(Path(options.data).name, exercises(Study(data.X, data.y), settings), options.answers))
