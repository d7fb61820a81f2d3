"""Write the live view as one HTML file that works offline."""

from argparse import ArgumentParser, Namespace

from fpc_core.cli.arguments import add_data, add_folds, add_judging, add_settings
from fpc_core.cli.outputs import check_output, say, write_out


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="FILE", help="by default standard output")
    parser.add_argument("--supports", help="the slider's stops, with commas between, as in 0.05,0.1,0.2")
    parser.add_argument("--deltas", help="with commas between, as in 1,3,5")
    parser.add_argument("--title", help="the page's heading; by default the name of DATA")
    parser.add_argument("--public", action="store_true", help="name even patterns that single out a few rows")
    add_data(parser)
    add_settings(parser)
    add_judging(parser)
    add_folds(parser)


def run(options: Namespace) -> None:
    from fpc_core.cli import studying
    from fpc_core.cli.inputs import load
    from fpc_core.live.page import live_page

    output, work = check_output(options.output, options.data, options.test), load(options, class_names=True)
    title, axes = options.title or work.source.name, studying.axes_of(options, work.settings)
    with studying.working() as progress:
        page = live_page(
            work.study,
            work.settings,
            work.judging,
            title=title,
            public=options.public,
            progress=progress,
            **axes,
        )
    say(page.notes)
    write_out(page.to_html(), output)
