"""The flags that commands share. Those for settings follow from their declarations."""

import argparse
from typing import Any

from fpc_core.messages.errors import FPCError
from fpc_core.settings.declaration import Declared
from fpc_core.settings.judging import Judging, ThresholdSettings
from fpc_core.settings.learning import PRESETS, Settings
from fpc_core.settings.table import OFF, SplitSettings, TableSettings
from fpc_core.settings.text import read_number, setting_text


def add_data(parser: argparse.ArgumentParser, nargs: str | None = None) -> None:
    """DATA, with the flags for reading it and for its columns."""
    parser.add_argument("data", metavar="DATA", nargs=nargs, help="a file, or a sample's name")
    add_reading(parser)
    group = add_settings(parser, TableSettings, "columns", "target", "target_cuts")
    group.add_argument(
        "--role",
        action="append",
        default=[],
        metavar="COLUMN=ROLE",
        help="numeric, category, date, text, list, sequence or ignored; may be repeated",
    )
    parser.add_argument(
        "--workspace", metavar="FILE", help="a workspace from the dashboard; other flags overrule it"
    )


def add_reading(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading a file (each is guessed if not given)")
    group.add_argument("--format", help="such as csv, excel, parquet, arff, baskets or fasta")
    group.add_argument("--sheet", help="a workbook's sheet, by name")
    group.add_argument("--encoding", help="such as utf-8 or cp1252")
    group.add_argument("--separator", help="one character, tab, space or none")
    group.add_argument("--decimal", help="the decimal mark: . or ,")
    group.add_argument("--skip-rows", type=number, metavar="N", help="rows above the table")
    group.add_argument(
        "--missing", action="append", metavar="TEXT", help="a spelling of missing; may be repeated"
    )
    group.add_argument(
        "--basket", metavar="COLUMN", help="with --item: make one row of the lines that share it"
    )
    group.add_argument(
        "--item", metavar="COLUMN", help="with --basket: the column that names each line's item"
    )
    for flag, does in (("case", "names each case"), ("step", "names its steps"), ("time", "orders them")):
        group.add_argument(f"--{flag}", metavar="COLUMN", help=f"in an event log, the column that {does}")
    group.add_argument("--window", type=number, metavar="N", help="letters around each labelled position")
    for flag in ("header", "day-first", "merge-spellings", "keep-totals"):
        group.add_argument(f"--{flag}", action=argparse.BooleanOptionalAction)


def flag_of(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def number(text: str) -> Any:
    """For a flag that no group declares. What is no number stays text, to be refused by name."""
    try:
        return text if (found := read_number(text)) is None else found
    except FPCError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def add_settings(
    parser: argparse.ArgumentParser, kind: type[Declared] = Settings, title: str = "settings", *names: str
) -> Any:
    """A flag for each named setting of a group, or for all."""
    group = parser.add_argument_group(title)
    if kind is Settings:
        group.add_argument("--preset", default="default", type=str.lower, help=" or ".join(PRESETS))
    for name in names or kind.declared():
        own = kind.declared()[name]
        usual = "" if own.default in (None, ()) else f"; default {setting_text(own.default)}"
        summary = f"{own.help} [{own.values.typed_as}{usual}]".replace("%", "%%")
        is_list = isinstance(own.default, tuple)
        flag = flag_of(name.removesuffix("s") if is_list else name)
        group.add_argument(
            flag, dest=name, action="append" if is_list else "store", metavar="X", help=summary
        )
    return group


def typed(options: argparse.Namespace, kind: type[Declared]) -> dict[str, str]:
    """The text of this group's flags that were given."""
    given = {name: getattr(options, name, None) for name in kind.declared()}
    return {name: setting_text(text) for name, text in given.items() if text is not None}


def add_judging(parser: argparse.ArgumentParser, with_threshold: bool = False) -> None:
    add_settings(parser, Judging, "judging")
    if with_threshold:
        add_settings(
            parser, ThresholdSettings, "the threshold (a probability, two costs, or a number of rows)"
        )


def add_split(parser: argparse.ArgumentParser, *more: str) -> Any:
    title, names = "which rows are held out (found in the table if not given)", ("groups", "order", "counts")
    group = add_settings(parser, SplitSettings, title, *names, "test", "seed", *more)
    for name in names:
        group.add_argument(
            f"--no-{name}", dest=name, action="store_const", const=OFF[0], help="look for none"
        )
    hint = "keep all equal rows together, also those that are equal by nature"
    group.add_argument("--copies-together", action="store_true", default=None, help=hint)
    return group


def add_folds(parser: argparse.ArgumentParser) -> Any:
    group = add_split(parser, "folds")
    group.add_argument("--n-jobs", type=number, default=-1, help="folds to run at once; default: every core")
    return group


def add_study(parser: argparse.ArgumentParser) -> None:
    group = add_folds(parser)
    group.add_argument("--scheduler", metavar="ADDRESS", help="run the folds on this Dask cluster")
    group.add_argument("--json", action="store_true", help="write JSON for programs")
