"""Say which few patterns are real, which columns matter, or how your own segment does."""

import json
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from fpc_core.cli.arguments import add_data, add_settings, add_split, flag_of, typed
from fpc_core.cli.outputs import say, write_out
from fpc_core.models.export.targets import DIALECTS
from fpc_core.settings.findings import FindingSettings

if TYPE_CHECKING:
    import pandas as pd

    from fpc_core.findings.results import Findings
    from fpc_core.study.study import Study


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--focus", metavar="CLASS", help="by default the rarer of two, or each class in turn")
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
    from fpc_core.cli.inputs import load

    work, given = (
        load(options, class_names=not (options.csv or options.json)),
        typed(options, FindingSettings),
    )
    study, wanted, options.focus = work.study, work.workspace.chosen(FindingSettings()), work.judging.focus
    if options.columns or options.segment:
        say(f"{flag_of(name)} plays no part, as no findings are searched for." for name in given)
    if options.columns:
        ranking = study.importance(options.focus)
        _write(options, ranking, ranking.to_table() if options.csv else ranking.to_frame(), ranking.text())
        return
    found = _own(study, options) if options.segment else study.findings(options.focus, **wanted.to_dict())
    frame, clauses = found.to_frame().drop(columns="itemsets"), None
    if options.where:
        frame["where"] = clauses = [finding.where(options.where) for finding in found]
    _write(options, found, frame, found.text(clauses))


def _own(study: "Study", options: Namespace) -> "Findings":
    from fpc_core.findings.results import Findings

    return Findings.of_own(study.segment(options.segment, options.focus))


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
