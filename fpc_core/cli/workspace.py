"""`--workspace FILE` stands for the flags that repeat what was chosen in the dashboard."""

import json
from argparse import ArgumentParser, Namespace
from typing import Any

from fpc_core.cli.arguments import flag_of
from fpc_core.cli.inputs import file_or_sample
from fpc_core.cli.outputs import say
from fpc_core.data.reading import load_bytes
from fpc_core.messages.errors import FPCError
from fpc_core.messages.wording import listing
from fpc_core.settings.judging import Judging, LineSettings
from fpc_core.settings.learning import RuleSettings
from fpc_core.study.workspace_file import SavedWorkspace, read_workspace

# Only these become flags, so a file can never name an output or a server.
_ALONE = ("model", *Judging.declared(), "require", "min_rows", "max_findings", "alpha")
# One flag of such a set takes the place of all that the file says about it.
_TOGETHER = (("groups", "order", "test", "copies_together"), tuple(LineSettings.declared()))


def with_workspace(parser: ArgumentParser, arguments: list[str], given: Namespace) -> Namespace:
    """Parse again, with the file's flags first so that those typed win. Its settings act as a preset."""
    saved = read_workspace(load_bytes(given.workspace))

    def parsed(values: dict[str, Any]) -> Namespace:
        flags = [flag for name, value in values.items() if name in given for flag in _flags(name, value)]
        return parser.parse_args([arguments[0], *flags, *arguments[1:]])

    values = saved.reading | _choices(saved, given)
    if given.target is None and saved.target is not None:
        values |= {"target": saved.target, "target_cuts": " ".join(map(repr, saved.target_cuts))}
    model = getattr(parsed(values), "model", None)
    if model == "rules":
        values |= {name: text for name, text in saved.choices.items() if name in RuleSettings.declared()}
    if model == "scorecard":
        values |= {flag: _texts(saved, f"{flag}s") for flag in ("without_line", "without_column")}
    values["exclude"] = _texts(saved, "exclude")
    if given.data and (saved.roles or saved.settings.cuts):
        saved, absent = saved.for_columns(file_or_sample(parsed(values)).read().frame.columns)
        if absent:
            say([f"The table has no {listing(absent)}, so the workspace's role or cuts there are left out."])
    options = parsed(values | {"role": [f"{name}={role}" for name, role in saved.roles.items()]})
    options.saved = saved
    return options


def _choices(saved: SavedWorkspace, given: Namespace) -> dict[str, Any]:
    open_sets = [names for names in _TOGETHER if not any(getattr(given, name, None) for name in names)]
    wanted = {*_ALONE, *(name for names in open_sets for name in names)} - {"test"}
    choices: dict[str, Any] = {name: text for name, text in saved.choices.items() if name in wanted}
    if choices.pop("copies_together", None) == "true":
        choices["copies_together"] = True
    return choices


def _texts(saved: SavedWorkspace, name: str) -> list[str]:
    try:
        return [str(entry) for entry in json.loads(saved.choices.get(name, "[]"))]
    except (RecursionError, TypeError, ValueError):
        raise FPCError(f"The workspace file is damaged. Its {name} is not a list.") from None


def _flags(name: str, value: Any) -> list[str]:
    if isinstance(value, bool):
        return [flag_of(name if value else f"no_{name}")]
    return [f"{flag_of(name)}={one}" for one in (value if isinstance(value, list | tuple) else [value])]
