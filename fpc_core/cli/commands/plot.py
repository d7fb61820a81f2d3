"""Draw support against gain as an image, with a panel for each table."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from fpc_core.cli.arguments import add_data, add_settings
from fpc_core.cli.outputs import check_output, say, write_out
from fpc_core.messages.errors import FPCError
from fpc_core.settings.declaration import Stage

_FORMATS = ("svg", "png", "pdf")
_MOST_PANELS = 12


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help="ending in .svg, .png or .pdf")
    parser.add_argument(
        "--axis",
        choices=("share", "rows"),
        default="share",
        type=str.lower,
        help="how support is counted along the axis; default share",
    )
    add_data(parser, nargs="+")
    add_settings(parser)


def run(options: Namespace) -> None:
    format = Path(options.output).suffix[1:].lower()
    if format not in _FORMATS:
        raise FPCError(f"The output's name must end in .svg, .png or .pdf; got {options.output!r}.")
    if len(options.data) > _MOST_PANELS:
        raise FPCError(f"A figure holds at most {_MOST_PANELS} tables; got {len(options.data)}.")
    path = check_output(options.output, *options.data)

    from fpc_core.cli.inputs import load
    from fpc_core.figures.slide import image

    explorations = []
    for name in options.data:
        work = load(options, name, last_stage=Stage.SELECTION)
        found = work.study.explore(work.settings)
        say(note for note in found.patterns.notes if not (found.patterns.complete and len(found.patterns)))
        explorations.append((Path(name).stem, found))
    write_out(image(explorations, options.axis == "rows", format), path)
    say([f"Saved {options.output}."])
