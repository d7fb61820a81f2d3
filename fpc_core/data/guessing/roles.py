"""What a column is good for, judged from the column alone so that the labels cannot leak into the choice."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from fpc_core.data.guessing.stack import DATE_NAME, Stack, stores_days
from fpc_core.data.guessing.term_roles import suggest_term_role
from fpc_core.data.overrides import guessed
from fpc_core.data.parsing.categories import merged_note, with_merged_spellings
from fpc_core.data.parsing.notation import MISSING, Notation, TableNotation
from fpc_core.data.parsing.values import distinct, listed_values, stripped_texts
from fpc_core.data.parsing.written import to_numbers
from fpc_core.data.table import column_name
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note
from fpc_core.messages.wording import listing, quote

ROLES = ("numeric", "category", "date", "text", "list", "sequence", "ignored")
Roles = Mapping[str, str] | Iterable[tuple[str, str]] | None

ID_NAME = re.compile(
    r"(?i:(?:^|[\W_])(?:id|uuid|guid)|^(?:index|row|unnamed: 0))$|[a-z](?:Id|ID)$|^(?i:id)[\W_]"
)
_NUMBERING_NAME = re.compile(r"(?i:(?:^|[\W_])(?:no|nr|number|key|code)\.?|#)$|[a-z](?:No|Number|Key)$")
_TIME_NAME = re.compile(r"(?i)(?:^|[\W_])(?:t|time|hour|day|week|month|year|period|age|tenure)s?(?:$|[\W_])")
_AUTOMATIC_NAME = re.compile(r"column_\d+")
# In fewer rows, values that all differ say little.
_FEWEST_ROWS = 10
_MANY_VALUES = 20
_FIRST_ROWS = 32


def checked_roles(roles: Roles, names: Sequence[str]) -> dict[str, str]:
    """Return the roles under the table's own spelling of each name."""
    try:
        given = dict(roles or {})
    except (TypeError, ValueError):
        raise FPCError(f"roles must map column names to roles, not be {roles!r}.") from None
    for name, role in given.items():
        if role not in ROLES:
            raise FPCError(f"The role of {quote(name)} must be one of {', '.join(ROLES)}, not {role!r}.")
    return {column_name(name, names): role for name, role in given.items()}


def with_default_roles(frame: pd.DataFrame, chosen: dict[str, str]) -> pd.DataFrame:
    """The frame, carrying the chosen roles, and for its other columns those that `prepare` would give."""
    table = TableNotation.of(frame)
    roles, settled = table.roles | chosen, set(table.settled)
    candidates = _may_have_role(frame, [name not in roles and name not in settled for name in frame])
    if not (chosen or candidates):
        return frame
    used = {name for name in frame if roles.get(name) != "ignored"}
    if not used:
        raise FPCError("roles sets aside every column. Leave at least one to predict from.")
    reasons = {name: reason for name, reason in table.reasons.items() if name not in chosen}
    found = {name: own for name in candidates if (own := _unusual_role(frame[name]))}
    if used == {name for name, (role, _) in found.items() if role == "ignored"}:
        found = {}  # What is all that was given is meant to be used.
    for name, (role, reason) in found.items():
        roles[name], reasons[name] = role, reason
    # The dtype category declares its values, as an ARFF file does, so they stay as they are.
    texts = [
        name
        for name, dtype in frame.dtypes.items()
        if name not in settled and roles.get(name, "category") == "category"
        if pd.api.types.is_string_dtype(dtype)
    ]
    frame = replace(table, roles=roles, reasons=reasons, settled=list(frame)).attach(frame)
    return with_merged_spellings(frame, texts)


def role_notes(frame: pd.DataFrame) -> list[Note]:
    """Say which of a frame's roles were guessed and why, and which spellings were merged."""
    table, columns = TableNotation.of(frame), dict[str, list[str]]()
    for name, reason in table.reasons.items():
        if name in frame:
            columns.setdefault(table.roles[name], []).append(f"{quote(name)} ({reason})")
    notes = [role_note(role, described) for role, described in columns.items()]
    return notes + [merged_note(text) for name, text in table.merged.items() if name in frame]


def role_note(role: str, columns: list[str]) -> Note:
    if role == "ignored":
        return guessed("roles", f"Set aside {listing(columns, quoted=False)}.", "set_aside")
    return guessed("roles", f"Gave the role {role} to {listing(columns, quoted=False)}.")


def _may_have_role(frame: pd.DataFrame, is_open: list[bool]) -> list[str]:
    """Pass quickly over the numbers that are no IDs: they have fractions, or repeat from the start."""
    kinds = np.array(["" if isinstance(own, pd.SparseDtype) else own.kind for own in frame.dtypes])
    numeric = np.flatnonzero(np.isin(kinds, list("iuf")) & is_open)
    first = np.sort(frame.iloc[:_FIRST_ROWS].iloc[:, numeric].to_numpy(float, na_value=np.nan), axis=0)
    is_like_id = ~(first > np.floor(first)).any(axis=0) & (4 * (first[1:] == first[:-1]).sum(0) < len(first))
    found = np.isin(kinds, list("OU")) | [
        bool(ID_NAME.search(name) or DATE_NAME.search(name)) for name in frame
    ]
    found[numeric[is_like_id]] = True
    return frame.columns[found & is_open].tolist()


def _unusual_role(column: pd.Series) -> tuple[str, str] | None:
    """The suggested role, unless the column would be used in that way without it."""
    if stores_days(column):
        return "date", "dates"
    if column.dtype.kind in "OU":
        values = listed_values(column)[1]
        if len(values) < min(_MANY_VALUES, len(column) / 2) and "".join(map(str, values)).isalpha():
            return None
        if not isinstance(column.dtype, pd.CategoricalDtype):
            stack = Stack([str(column.name)], column, MISSING)
            if (written := stack.guess_type([])) == "date":
                return "date", "dates"
            if written == "number":
                # A few bare whole numbers as text are meant as codes, and objects tell their own kind.
                is_meant = len(values) <= _MANY_VALUES and stack.texts[stack.solid].str.isdecimal().all()
                if is_meant or not any(isinstance(value, str) for value in values):
                    return None
                numbers = to_numbers(column, stack.number_notation(Notation()) if stack.words else None)
                return suggest_role(pd.Series(numbers, name=column.name))
    role, reason = suggest_role(column)
    return None if role == natural_role(column) or len(distinct(column)[1]) < 2 else (role, reason)


def natural_role(column: pd.Series) -> str:
    """Return the role that a column's dtype implies."""
    if isinstance(column.dtype, pd.SparseDtype):
        return "category"
    return "numeric" if column.dtype.kind in "iuf" else "date" if column.dtype.kind == "M" else "category"


def suggest_role(column: pd.Series, written: pd.Series | None = None) -> tuple[str, str]:
    """Return a role and the reason for it. `written` are the cells before the column was typed."""
    name, role = str(column.name), natural_role(column)
    codes, values = distinct(column)
    present, different = int((codes >= 0).sum()), len(values)
    if not present:
        return "ignored", "empty"
    if different == 1 and present == len(column):
        return "ignored", "constant: the same value in every row"
    if isinstance(column.dtype, pd.SparseDtype):
        return role, "present or absent"
    if role == "date":
        return role, "dates"
    if column.dtype.kind in "OU" and (terms := suggest_term_role(column if written is None else written)):
        return terms

    numbers = column.dropna().to_numpy(float) if role == "numeric" else None
    if numbers is not None and (numbers != np.round(numbers)).any():
        return role, "numbers"
    if ID_NAME.search(name):
        if different == present > 2 or (different > _MANY_VALUES and different > present / 5):
            return "ignored", f"an ID, by its name and its {different:,} different values"
        return "category", "codes, by its name"
    if present >= _FEWEST_ROWS:
        if numbers is not None:
            reason = _why_numbers_identify(name, numbers, different)
        else:
            reason = _why_texts_identify(stripped_texts(values.iloc[:1000]), different, present, len(column))
        if reason:
            return "ignored", reason
    return role, "numbers" if role == "numeric" else "categories"


def _why_numbers_identify(name: str, numbers: np.ndarray, different: int) -> str | None:
    if different < 0.9 * len(numbers):
        return None
    low, high = numbers.min(), numbers.max()
    if different == len(numbers) and not _TIME_NAME.search(name):
        steps = np.diff(numbers)
        # Filtering leaves gaps in a numbering, and sorting by another column shuffles it.
        filtered = len(numbers) >= _MANY_VALUES and (steps > 0).all() and np.median(steps) <= 2
        if filtered or high - low + 1 == len(numbers):
            return "a row number"
    if _NUMBERING_NAME.search(name):
        return f"an ID, by its name and its {different:,} different values"
    # Amounts of money are long too, but they tend to be round, and to have a name.
    unround = (numbers % 10 == 0).mean() < 0.3
    nameless = low >= 10_000 and _AUTOMATIC_NAME.fullmatch(name)
    same_length = low >= 10**7 and int(np.log10(low)) == int(np.log10(high))
    if len(numbers) >= _MANY_VALUES and unround and (nameless or same_length):
        return "an ID: long whole numbers that hardly repeat"
    return None


def _why_texts_identify(texts: pd.Series, different: int, present: int, rows: int) -> str | None:
    if 2 * different <= present:
        return None
    all_differ = different == present
    if texts.str.count(" ").mean() >= 3 and (all_differ or different > _MANY_VALUES):
        return f"free text: {different:,} different values in {present:,} rows"
    if all_differ and 2 * present > rows:
        return "an ID or a name: every value is different"
    if different > _MANY_VALUES and 2 * different > rows:
        return f"an ID or a name: {different:,} different values in {present:,} rows"
    return None
