"""Compare the methods by cross-validation."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from fpc_core.cli.arguments import add_data, add_judging, add_settings, add_study
from fpc_core.cli.outputs import check_output, write_out
from fpc_core.settings.judging import ThresholdSettings

if TYPE_CHECKING:
    from fpc_core.evaluation.comparing.comparison import Comparison
    from fpc_core.evaluation.judging.operating_point import OperatingPoint


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--methods", help="names with commas between, as in Pat_FS/svm,Item_All/svm,forest")
    parser.add_argument(
        "--selection-first", action="store_true", help="add optimistic rows, selected on all rows"
    )
    parser.add_argument(
        "--out-of-fold", metavar="FILE", help="write each tested row with the first method's scores, as CSV"
    )
    add_data(parser)
    add_settings(parser)
    add_judging(parser, with_threshold=True)
    add_study(parser)


def run(options: Namespace) -> None:
    from fpc_core.cli import studying
    from fpc_core.cli.inputs import load
    from fpc_core.data.export import to_csv

    output = check_output(options.out_of_fold, options.data, options.test, options.workspace)
    work = load(options)
    settings, wanted = work.settings, work.workspace.chosen(ThresholdSettings()).checked()
    with studying.working(options.scheduler) as progress:
        result = work.study.compare(
            settings,
            methods=options.methods and options.methods.split(","),
            selection_first=options.selection_first,
            progress=progress,
            **work.judging.to_dict(),
        )
    line = result.line(**wanted.to_dict()) if wanted.changes() else None
    if output:
        write_out(to_csv(result.out_of_fold(beside=(work.test or work.table).original)), output)
    if options.json:
        studying.write_json(result, settings, **_content(result, line))
    else:
        studying.write_text(result, *_details(result, line))


def _details(result: "Comparison", line: "OperatingPoint | None") -> list[str]:
    from fpc_core.evaluation.judging.curves import gains_sentence

    labels = [score.label for score in result.scores.values()]
    recall = (100 * result.recall()).round(1).set_axis(labels)
    ranking = [gains_sentence(result.scored(), result.focus), str(line or "")]
    return [
        f"Recall by class (%):\n{recall.to_string()}",
        f"{labels[0]}:\n{result.confusion().to_string()}\n{' '.join(ranking).strip()}",
    ]


def _content(result: "Comparison", line: "OperatingPoint | None") -> dict[str, Any]:
    from fpc_core.cli.studying import record, records

    classes = [str(name) for name in result.classes]
    return {
        "metric": result.metric,
        "focus": str(result.focus),
        "split": result.tested.how,
        "verdict": result.verdict and record(result.verdict),
        "results": records(result.to_frame()),
        "classes": classes,
        "recall": dict(zip(result.scores, records(result.recall().set_axis(classes, axis=1)), strict=True)),
        "confusion": {name: result.confusion(name).to_numpy().tolist() for name in result.scores},
        "line": line and record(line, focus=str(line.focus), precision=line.precision, recall=line.recall),
    }
