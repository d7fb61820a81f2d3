"""Opening a file of rows to score as the training file was opened."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from fpc_core.data.guessing.column_types import TYPING_NOTES
from fpc_core.data.options import Options
from fpc_core.data.overrides import guessed
from fpc_core.data.reading import load_bytes, read_bytes, source_name
from fpc_core.data.table import Table, match_names
from fpc_core.messages.errors import FPCError
from fpc_core.messages.wording import quote
from fpc_core.models.base import TableClassifier
from fpc_core.models.scoring.new_rows import holds_baskets


def read_to_score(model: TableClassifier, source: Any, options: dict[str, Any]) -> Table:
    """The user's `options` come before those of the training file."""
    data, name, reading = load_bytes(source), options.get("name") or source_name(source), model.reading_
    known: dict[str, Any] = {
        "types": {feature.column: feature.column_type for feature in model.vocabulary_.features},
        "likely_encoding": reading.get("encoding"),
        "format": "baskets" if reading.get("format") == "baskets" else None,
        **{name: reading.get(name) for name in ("basket", "item", "case", "step", "time", "window")},
    }
    chosen = known | {key: value for key, value in options.items() if value is not None and key != "name"}

    def read(**more: Any) -> Table:
        return read_bytes(data, name, Options(**chosen, **more))

    table, needed = read(), model.needed_columns()

    def fits(found: Table) -> bool:
        return holds_baskets(found) or len(match_names(needed, list(found.frame.columns))) == len(needed)

    if not fits(table):
        table = next(filter(fits, _other_readings(read, table, reading, chosen)), table)
    return replace(table, notes=tuple(n for n in table.notes if getattr(n, "code", None) not in TYPING_NOTES))


def _other_readings(
    read: Callable[..., Table], first: Table, reading: dict[str, Any], chosen: dict[str, Any]
) -> Iterator[Table]:
    """Where the model's columns may be, if the first guess lacks them."""
    others: list[tuple[str, Any, str]] = [
        ("sheet", sheet, f"Read sheet {quote(sheet)}, which has the model's columns.")
        for sheet in first.sheets
        if sheet != first.options.get("sheet")
    ]
    if reading.get("header") is False:
        others.insert(0, ("header", False, "The first row is read as data, as in the training file."))
    for option, value, why in others:
        if option not in chosen:
            try:
                table = read(**{option: value})
            except FPCError:  # As for an empty sheet.
                continue
            yield replace(table, notes=(guessed(option, why), *table.notes))
