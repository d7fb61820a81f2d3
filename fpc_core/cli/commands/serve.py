"""Open the dashboard."""

from argparse import ArgumentParser, Namespace

from fpc_core.cli.arguments import add_data, add_settings, number


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=number, help="default: the first free one from 8501")
    parser.add_argument("--host", help="default: 127.0.0.1, this machine only")
    add_data(parser, nargs="?")
    add_settings(parser)


def run(options: Namespace) -> None:
    from fpc_core.ui import launch

    bare = ArgumentParser()
    add_arguments(bare)
    given = {name for name, value in vars(bare.parse_args([])).items() if value != getattr(options, name)}
    if given <= {"host", "port"}:  # With no data or setting to check, the library can load later.
        launch.serve(options.host, options.port, None)
        return
    from fpc_core.cli.inputs import chosen_workspace

    work = chosen_workspace(options, options.data or "austral", class_names=True)
    launch.serve(options.host, options.port, (work.file, work.wanted))
