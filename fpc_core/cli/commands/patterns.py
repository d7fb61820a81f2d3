"""Write the selected patterns as CSV."""

from argparse import ArgumentParser, Namespace

from fpc_core.cli.arguments import add_data, add_settings, typed
from fpc_core.cli.outputs import say, write_out
from fpc_core.messages.wording import count
from fpc_core.settings.declaration import Stage
from fpc_core.settings.pattern_filter import PatternFilter
from fpc_core.settings.text import read_settings


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="every frequent pattern, highest gain first")
    parser.add_argument(
        "--only-class", metavar="CLASS", help="every frequent pattern that points to this class"
    )
    add_settings(parser, PatternFilter, "filters (each looks among all the frequent patterns, as --all does)")
    add_data(parser)
    add_settings(parser)


def run(options: Namespace) -> None:
    from fpc_core.cli.inputs import load
    from fpc_core.data.export import to_csv

    filters = typed(options, PatternFilter)
    wanted, is_filtered = read_settings(PatternFilter(), filters), bool(filters or options.only_class)
    among_all = options.all or is_filtered
    work = load(options, last_stage=Stage.MINING if among_all else Stage.SELECTION)
    rows, settings = work.study.whole, work.settings
    found = rows.mined(settings) if among_all else rows.selected(settings)
    say(found.notes)
    if among_all:
        frame = found.filter(focus=options.only_class, **wanted.to_dict())
        say([f"{len(frame):,} of {count(len(found), 'frequent pattern')} pass."] * is_filtered)
    else:
        frame = found.to_frame().drop(columns="pick", errors="ignore").assign(pick=range(1, len(found) + 1))
    write_out(to_csv(frame.drop(columns="itemsets")))
