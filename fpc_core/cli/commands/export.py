"""Write a saved model as SQL, or a scorecard as a workbook."""

import sys
from argparse import ArgumentParser, Namespace

from fpc_core.cli.outputs import check_output, say, write_out
from fpc_core.messages.errors import FPCError
from fpc_core.models.export.targets import DIALECTS, FORMATS


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a file from fpc fit")
    parser.add_argument("--to", required=True, type=str.lower, choices=FORMATS)
    parser.add_argument("--dialect", help=f"{', '.join(DIALECTS)}; default sqlite")
    parser.add_argument("--table", metavar="NAME", help="the table or view to score; default rows")
    parser.add_argument("-o", "--output", metavar="FILE", help="default: standard output")


def run(options: Namespace) -> None:
    output = check_output(options.output, options.model)
    if options.to == "xlsx" and output is None and sys.stdout and sys.stdout.isatty():
        raise FPCError("A workbook cannot be shown in a terminal. Name a file, as in -o card.xlsx.")
    from fpc_core.models.export.sql import to_sql
    from fpc_core.models.export.workbook import to_xlsx
    from fpc_core.models.model_file import load_model

    model = load_model(options.model)
    given = {name: value for name in ("dialect", "table") if (value := getattr(options, name)) is not None}
    if options.to == "xlsx":
        say(f"--{name} plays no part in a workbook." for name in given)
        write_out(to_xlsx(model), output)
    else:
        write_out(to_sql(model, **given) + "\n", output)
