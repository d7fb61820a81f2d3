"""The flags that commands share. Those for settings follow from their declarations."""

import argparse
from typing import Any

from fpc_core.cli.outputs import say
from fpc_core.settings.declaration import Declared, Stage
from fpc_core.settings.judging import Judging, LineSettings
from fpc_core.settings.learning import PRESETS, Settings
from fpc_core.settings.text import Group, read_settings, setting_text


def add_data(parser: argparse.ArgumentParser, nargs: str | None = None) -> None:
    """DATA, with the flags for reading it and for its columns."""
    parser.add_argument("data", metavar="DATA", nargs=nargs, help="a file, or a sample's name")
    add_reading(parser)
    _add_columns(parser)
    parser.add_argument(
        "--workspace", metavar="FILE", help="a workspace from the dashboard; other flags overrule it"
    )
    parser.set_defaults(saved=None)


def add_reading(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading a file (each is guessed if not given)")
    group.add_argument("--format", help="csv, excel, parquet, arff, keel, orange or baskets")
    group.add_argument("--sheet", help="a workbook's sheet, by name")
    group.add_argument("--encoding", help="such as utf-8 or cp1252")
    group.add_argument("--separator", help="one character, tab, space or none")
    group.add_argument("--decimal", help="the decimal mark: . or ,")
    group.add_argument("--skip-rows", type=int, metavar="N", help="rows above the table")
    group.add_argument(
        "--missing", action="append", metavar="TEXT", help="a spelling of missing; may be repeated"
    )
    group.add_argument(
        "--basket", metavar="COLUMN", help="with --item: make one row of the lines that share it"
    )
    group.add_argument(
        "--item", metavar="COLUMN", help="with --basket: the column that names each line's item"
    )
    for flag in ("header", "day-first", "merge-spellings", "keep-totals"):
        group.add_argument(f"--{flag}", action=argparse.BooleanOptionalAction)


def _add_columns(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("columns")
    group.add_argument("--target", metavar="COLUMN", help="the class column; by default a guess")
    group.add_argument(
        "--target-cuts", metavar="NUMBERS", help="where to split a numeric target into classes"
    )
    group.add_argument(
        "--role",
        action="append",
        default=[],
        metavar="COLUMN=ROLE",
        help="numeric, category, date, text, list or ignored; may be repeated",
    )


def flag_of(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def add_settings(
    parser: argparse.ArgumentParser, kind: type[Declared] = Settings, title: str = "settings"
) -> None:
    group = parser.add_argument_group(title)
    if kind is Settings:
        group.add_argument("--preset", default="default", type=str.lower, help=" or ".join(PRESETS))
    for name, own in kind.declared().items():
        summary = f"{own.help} [{own.values.typed_as}; default {setting_text(own.default)}]"
        action = "append" if isinstance(own.default, tuple) else "store"
        group.add_argument(flag_of(name), action=action, metavar="X", help=summary.replace("%", "%%"))


def typed(options: argparse.Namespace, kind: type[Declared]) -> dict[str, Any]:
    """The text of this group's flags that were given."""
    return {name: text for name in kind.declared() if (text := getattr(options, name)) is not None}


def chosen(options: argparse.Namespace, kind: type[Group]) -> Group:
    return read_settings(kind(), typed(options, kind))


def settings_of(
    options: argparse.Namespace, last_stage: Stage = Stage.JUDGING, frame: Any = None
) -> Settings:
    """A flag for a stage that the command never reaches is named in a note.

    The flags change a preset, a workspace's settings, or those that are usual for the table `frame`.
    """
    given, declared, base = typed(options, Settings), Settings.declared(), Settings.preset(options.preset)
    if saved := options.saved:
        base = saved.settings if options.preset == "default" else base.replace(cuts=saved.settings.cuts)
    elif options.preset == "default" and frame is not None:
        from fpc_core.patterns.starting_settings import usual_settings

        base = usual_settings(frame)
    settings = read_settings(base, given)
    idle = [name for name in given if declared[name].stage > last_stage]
    say(f"{flag_of(name)} plays no part in fpc {options.command}." for name in idle)
    return settings


def add_judging(parser: argparse.ArgumentParser, with_line: bool = False) -> None:
    add_settings(parser, Judging, "judging")
    if with_line:
        add_settings(parser, LineSettings, "the line (a threshold, two costs, or a number of rows)")


def add_split(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("which rows are held out (shuffled, unless one of these is given)")
    group.add_argument("--groups", metavar="COLUMN", help="keep rows with the same value here together")
    group.add_argument("--order", metavar="COLUMN", help="learn from earlier rows, and test on later ones")
    group.add_argument("--test", metavar="FILE", help="test on this table, which has the target too")
    group.add_argument("--copies-together", action="store_true", help="keep equal rows together")


def add_folds(parser: argparse.ArgumentParser) -> Any:
    add_split(parser)
    group = parser.add_argument_group("cross-validation")
    group.add_argument("--folds", type=int, default=10)
    group.add_argument("--seed", type=int, default=0, help="shuffles the folds")
    group.add_argument("--n-jobs", type=int, default=-1, help="folds to run at once; default: every core")
    return group


def add_study(parser: argparse.ArgumentParser) -> None:
    group = add_folds(parser)
    group.add_argument("--scheduler", metavar="ADDRESS", help="run the folds on this Dask cluster")
    group.add_argument("--json", action="store_true", help="write JSON for programs")
