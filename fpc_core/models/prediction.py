"""New rows in; the same rows out, each with its prediction and the reasons."""

import warnings
from contextlib import suppress
from dataclasses import replace
from typing import Any

import pandas as pd

from fpc_core.data.guessing.column_types import TYPING_NOTES
from fpc_core.data.options import SHAPING, Options
from fpc_core.data.overrides import guessed
from fpc_core.data.reading import load_bytes, read_bytes, source_name
from fpc_core.data.table import Table, match_names
from fpc_core.messages.errors import FPCError
from fpc_core.messages.wording import quote
from fpc_core.models.base import TableClassifier
from fpc_core.models.scoring.new_rows import holds_baskets
from fpc_core.models.scoring.report import score_report


def predict_table(model: Any, rows: Any, *, top: int = 3) -> pd.DataFrame:
    """Score rows with a built-in classifier: one output row for each, in order.

    The input's own columns come first, as they were written. Then come `prediction`, a `probability[class]`
    for each class, `reasons` (the `top` strongest) and `unseen`, which names values that training never met.

    The result's `attrs` hold the `metrics`, if the rows have the target, and the columns that have `drifted`.
    Drift gives a warning, and so do rows that the model was trained on.

    Parameters
    ----------
    model : fitted classifier
    rows : DataFrame or Table
        Columns are matched by name.

    Examples
    --------
    >>> from fpc_core import RuleClassifier
    >>> model = RuleClassifier().fit(pd.DataFrame({"colour": ["red", "red", "blue"]}), ["yes", "yes", "no"])
    >>> scored = predict_table(model, pd.DataFrame({"Colour": ["RED", "pink"]}))
    >>> scored["prediction"].tolist(), scored["unseen"].tolist()
    (['yes', 'no'], ['', 'colour = pink'])
    """
    report = score_report(model, rows, top)
    for note in report.notes:
        if note.is_warning and note.code != "unseen":
            warnings.warn(note, stacklevel=2)
    report.scored.attrs |= {"metrics": report.metrics, "drifted": report.drifted}
    return report.scored


def read_rows(model: TableClassifier, source: Any, **options: Any) -> Table:
    """Read a file as the model's columns expect. A few rows may be too few to guess their types from.

    The `options` of `read_table` come before those of the training file.
    """
    data, reading, needed = load_bytes(source), model.reading_, model.needed_columns()
    chosen: dict[str, Any] = {name: reading.get(name) for name in SHAPING} | {
        "types": {feature.column: feature.column_type for feature in model.vocabulary_.features},
        "format": "baskets" if reading.get("format") == "baskets" else None,
        "trained": reading | {"columns": model.columns_},
    }
    chosen |= {key: value for key, value in options.items() if value is not None}
    name = str(chosen.pop("name", source_name(source)))

    def read(**more: Any) -> Table:
        table = read_bytes(data, name, Options(**chosen | more))
        return replace(
            table, notes=tuple(n for n in table.notes if getattr(n, "code", "") not in TYPING_NOTES)
        )

    def fits(table: Table) -> bool:
        return holds_baskets(table) or len(match_names(needed, list(table.frame))) == len(needed)

    if fits(first := read()):
        return first
    others: list[tuple[str, Any, str]] = [
        ("sheet", sheet, f"Read sheet {quote(sheet)}, which has the model's columns.")
        for sheet in first.sheets
    ]
    if reading.get("header") is False:
        others.insert(0, ("header", False, "The first row is read as data, as in the training file."))
    for option, value, why in others:
        with suppress(FPCError):  # As for an empty sheet.
            if option not in chosen and fits(table := read(**{option: value})):
                return replace(table, notes=(guessed(option, why), *table.notes))
    return first
