"""Say where a class, a number or a model's errors stand out, or what changed in another table."""

import json
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from fpc_core.cli.arguments import add_data, add_settings, add_split, flag_of, typed
from fpc_core.cli.outputs import say, write_out
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import worded
from fpc_core.messages.wording import listing
from fpc_core.models.export.targets import DIALECTS
from fpc_core.settings.findings import FindingSettings

if TYPE_CHECKING:
    import pandas as pd

    from fpc_core.findings.results import Finding
    from fpc_core.study.asking import Asked


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--focus", metavar="CLASS", help="by default the rarer of two, or each class in turn")
    about = parser.add_mutually_exclusive_group()
    about.add_argument("--mean", action="store_true", help="of the target, even if it has few values")
    about.add_argument(
        "--errors-of", metavar="COLUMN", help="where the classes, probabilities or numbers in it go wrong"
    )
    about.add_argument("--against", metavar="FILE", help="what changed from DATA to this table")
    question = parser.add_mutually_exclusive_group()
    question.add_argument("--columns", action="store_true", help="rank the columns instead")
    question.add_argument(
        "--segment",
        action="append",
        metavar="CONDITION",
        help='measure your own group instead, as in "age <= 30"; may be repeated',
    )
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--csv", action="store_true", help="write a table")
    form.add_argument("--json", action="store_true", help="write JSON for programs")
    parser.add_argument(
        "--where",
        nargs="?",
        const="sqlite",
        choices=DIALECTS,
        type=str.lower,
        metavar="DIALECT",
        help=f"add each finding's SQL WHERE clause: {', '.join(DIALECTS)}",
    )
    add_settings(parser, FindingSettings, "steering the search")
    add_data(parser)
    add_split(parser)


def run(options: Namespace) -> None:
    from fpc_core.findings.results import Findings

    asked = _asked(options)
    wanted = asked.work.workspace.chosen(FindingSettings())
    if options.columns or options.segment:
        idle = [name for name in typed(options, FindingSettings) if options.columns or name != "hold"]
        say(f"{flag_of(name)} plays no part, as no findings are searched for." for name in idle)
    if options.columns:
        ranking = asked.opened.study.importance(asked.opened.judging.focus)
        say([f"The classes are {listing(asked.opened.study.whole.classes)}."] * (asked.kind == "mean"))
        _write(options, ranking, ranking.to_table() if options.csv else ranking.to_frame(), ranking.text())
        return
    if options.segment:
        found = Findings.of_own(asked.segment(options.segment, wanted.hold))
    else:
        found = asked.findings(**wanted.to_dict())
    frame, clauses = found.to_frame().drop(columns="itemsets"), None
    if options.where:
        frame["where"] = clauses = [_where(finding, options.where) for finding in found]
    _write(options, found, frame, found.text(clauses))


def _asked(options: Namespace) -> "Asked":
    """What the flags ask about. The notes on reading the files are printed."""
    from fpc_core.cli.inputs import chosen_workspace, file_or_sample
    from fpc_core.study.asking import Asked, numeric_target

    work = chosen_workspace(options, class_names=not (options.csv or options.json))
    say(work.table.notes)
    if options.columns and (options.against or options.errors_of):
        raise FPCError("--columns ranks the columns by the target. Leave out --against and --errors-of.")
    if options.against:
        return Asked(work, "change", other=file_or_sample(options, options.against, work.file.class_names))
    if options.errors_of:
        asked = Asked(work, "predictions", options.errors_of)
    elif options.mean:
        asked = Asked(work, "mean", work.workspace.table.target or work.data.target)
    else:
        number = options.focus is None and numeric_target(work)
        asked = Asked(work, "mean", number) if number else Asked(work)
    opened = asked.opened
    warnings = opened.warnings if asked.kind == "class" else ()
    say([*opened.data.notes, *(f"Warning: {worded(warning, 'command')}" for warning in warnings)])
    if opened.test:
        say(f"In the test table: {worded(note, 'command')}" for note in opened.test.notes)
    return asked


def _where(finding: "Finding", dialect: str) -> str:
    """A finding that the dialect cannot say costs the others nothing."""
    try:
        return finding.where(dialect)
    except FPCError as error:
        say([f"There is no WHERE clause for {finding.pattern}. {worded(error, 'command')}"])
        return ""


def _write(options: Namespace, result: Any, frame: "pd.DataFrame", text: str) -> None:
    from fpc_core.cli.studying import records
    from fpc_core.data.export import to_csv

    if options.json:
        content = {
            "summary": result.summary,
            "results": records(frame),
            "notes": [n.text for n in result.notes],
        }
        write_out(json.dumps(content, indent=2) + "\n")
    else:
        write_out(to_csv(frame) if options.csv else f"{text}\n")
    say([result.summary] * options.csv + [*result.notes])
