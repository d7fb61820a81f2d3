"""Spotting a column that says whose row it is, when the same customer or patient has several."""

import re

import numpy as np
import pandas as pd

from fpc_core.data.guessing.roles import ID_NAME, natural_role, suggest_role
from fpc_core.data.parsing.values import distinct, stripped_texts
from fpc_core.messages.notes import Note, Remedy
from fpc_core.messages.wording import quote

_OWNER_NAME = re.compile(
    r"(?:customer|client|patient|user|subject|participant|respondent|student|employee|person|member|account"
    r"|household|speaker|player|device|session)[\W_]?(?:no\.?|nr|number|key|code|name)?",
    re.IGNORECASE,
)
_SERIAL = r"[A-Za-z]+[-_ ]?\d{3,}"
_FEWEST_GROUPS = 10
_FEWEST_SERIALS = 20
_LEAST_SHARE_REPEATED = 0.1


def repeated_ids(frame: pd.DataFrame) -> list[str]:
    """Return the columns that look like an ID that recurs. Labels play no part.

    >>> repeated_ids(pd.DataFrame({"patient": list(range(10)) * 2, "age": list(range(10)) * 2}))
    ['patient']
    """
    return [name for name, column in frame.items() if _is_repeated_id(column)]


def groups_note(frame: pd.DataFrame) -> Note | None:
    """Suggest the first such column as `groups`."""
    if not (names := repeated_ids(frame)):
        return None
    name, values = names[0], len(distinct(frame[names[0]])[1])
    return Note(
        "repeated_id",
        f"{quote(name)} looks like an ID that repeats: {values:,} values in {len(frame):,} rows. "
        "Rows that share one can fall on both sides of a split, which flatters the accuracy.",
        Remedy(
            f"To keep them together, pass groups={name!r} to Study.",
            "To keep them together, name the column with --groups.",
            "To keep them together, split by this column's groups on the Data page.",
        ),
        is_warning=True,
    )


def _is_repeated_id(column: pd.Series) -> bool:
    name, role = str(column.name), natural_role(column)
    is_named = bool(ID_NAME.search(name) or _OWNER_NAME.fullmatch(name))
    if role == "date" or isinstance(column.dtype, pd.SparseDtype):
        return False
    codes, values = distinct(column)
    sizes = np.bincount(codes[codes >= 0])
    if len(sizes) < _FEWEST_GROUPS or sizes[sizes > 1].sum() < _LEAST_SHARE_REPEATED * len(column):
        return False
    if role == "numeric":
        is_whole = bool((column.dropna() % 1 == 0).all())
        return is_whole and (is_named or suggest_role(column)[0] == "ignored")
    return is_named or (
        len(sizes) >= _FEWEST_SERIALS
        and bool(stripped_texts(values.iloc[:1000]).str.fullmatch(_SERIAL).all())
    )
