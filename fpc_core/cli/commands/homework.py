"""Write exercises to work by hand on a table."""

from argparse import ArgumentParser, Namespace

from fpc_core.cli.arguments import add_data, add_settings
from fpc_core.cli.outputs import write_out
from fpc_core.messages.errors import FPCError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--answers", action="store_true", help="put the worked answer under each")
    parser.add_argument("--seed", help="draws the rows, columns and folds: give each student another")
    add_data(parser)
    add_settings(parser)


def run(options: Namespace) -> None:
    from fpc_core.cli.inputs import load
    from fpc_core.teaching.homework.sheet import exercises, sheet

    work = load(options, class_names=True)
    if work.settings.measure != "information_gain":
        raise FPCError("The exercises are about information gain. Leave out --measure.")
    seed, support = work.split.seed, work.settings.min_support if options.min_support else None
    table, found = exercises(work.study, work.settings, work.data.target, seed, support)
    write_out(sheet(work.source.name + f", sheet {seed}" * bool(options.seed), table, found, options.answers))
