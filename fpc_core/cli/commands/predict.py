"""Write new rows as CSV with predictions and reasons."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from fpc_core.cli.arguments import add_reading, number
from fpc_core.cli.outputs import check_output, say, write_out

if TYPE_CHECKING:
    from fpc_core.models.scoring.report import ScoreReport

_LINE = ("focus", "threshold")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a file from fpc fit")
    parser.add_argument("data", metavar="DATA", help="a file, or a sample's name")
    parser.add_argument("-o", "--output", metavar="FILE", help="default: standard output")
    add_reading(parser)
    parser.add_argument(
        "--threshold", type=number, metavar="P", help="predict the class of interest from this probability up"
    )
    parser.add_argument("--focus", metavar="CLASS", help="the class of interest; both default to the model's")


def run(options: Namespace) -> None:
    from fpc_core.cli.inputs import file_or_sample
    from fpc_core.data.export import to_csv
    from fpc_core.models.model_file import load_model
    from fpc_core.models.prediction import read_rows
    from fpc_core.models.scoring.report import score_report

    output = check_output(options.output, options.data, options.model)
    model, source = load_model(options.model), file_or_sample(options)
    model.set_params(**{name: vars(options)[name] for name in _LINE if vars(options)[name] is not None})
    table = (
        source.read()
        if source.is_sample
        else read_rows(model, source.content, name=source.name, **source.options)
    )
    say(table.notes)
    report = score_report(model, table)
    # Without the mark at its start, Excel reads a file in the machine's old code page.
    write_out(to_csv(report.scored).encode("utf-8-sig" if output else "utf-8"), output)
    say([*_summary(model, report), *(n.after("Warning:") if n.is_warning else n for n in report.notes)])


def _summary(model: Any, report: "ScoreReport") -> list[str]:
    import numpy as np
    import pandas as pd

    from fpc_core.messages.wording import count, quote
    from fpc_core.settings.metrics import METRICS

    lines = [f"Scored {count(len(report.scored), 'row')}."]
    if model.threshold is not None:
        focus = quote(model.classes_[model.focus_position()])
        lines.append(f"{focus} is predicted from a probability of {model.threshold:.4g} up.")
    if (rows := report.rows) is None:
        return lines
    counts = np.zeros((len(model.classes_),) * 2, np.int64)
    np.add.at(counts, (rows.truth, rows.predicted), 1 if rows.weights is None else rows.weights.astype(int))
    table = pd.DataFrame(counts, model.classes_, model.classes_).rename_axis(
        index="true", columns="predicted"
    )
    table.insert(len(counts), "recall", pd.Series(counts.diagonal(), table.index) / table.sum(axis=1), True)
    metrics = [
        f"{METRICS[name].title} {METRICS[name].text(value)}." for name, value in report.metrics.items()
    ]
    commonest = counts.sum(axis=1).max() / counts.sum()
    return [
        *lines,
        f"{' '.join(metrics)} Always guessing the commonest class scores {commonest:.1%}.",
        table.to_string(float_format="{:.1%}".format, na_rep=""),
    ]
