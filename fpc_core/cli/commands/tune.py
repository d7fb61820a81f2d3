"""Cross-validate a grid of min support by delta."""

from argparse import ArgumentParser, Namespace

from fpc_core.cli.arguments import add_data, add_judging, add_settings, add_study, flag_of
from fpc_core.cli.outputs import say


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--supports", help="with commas between, as in 0.05,0.1,0.2")
    parser.add_argument("--deltas", help="with commas between, as in 1,3,5")
    parser.add_argument("--no-nested", action="store_true", help="skip the nested cross-validation")
    add_data(parser)
    add_settings(parser)
    add_judging(parser)
    add_study(parser)


def run(options: Namespace) -> None:
    from fpc_core.cli import studying
    from fpc_core.cli.inputs import load

    work = load(options)
    settings, axes = work.settings, studying.axes_of(options, work.settings)
    for axis, name in studying.AXES.items():
        if getattr(options, name) is not None:
            say([f"{flag_of(name)} plays no part in fpc tune. Pass {flag_of(axis)}."])
    with studying.working(options.scheduler) as progress:
        result = work.study.tune(
            settings, nested=not options.no_nested, progress=progress, **axes, **work.judging.to_dict()
        )
    if not options.json:
        studying.write_text(result)
        return
    cells = studying.records(result.to_frame())
    marked = {name: next(cell for cell in cells if cell[name]) for name in ("best", "recommended")}
    nested = {"nested_accuracy": result.nested_accuracy, "nested_score": result.nested_score}
    studying.write_json(result, settings, metric=result.metric, **marked, **nested, results=cells)
