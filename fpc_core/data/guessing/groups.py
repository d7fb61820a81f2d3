"""Spotting a column that says whose row it is, when the same customer or patient has several."""

import re
from collections.abc import Collection
from typing import Literal

import numpy as np
import pandas as pd

from fpc_core.data.guessing.roles import ID_NAME
from fpc_core.data.parsing.categories import category_codes
from fpc_core.data.parsing.notation import TableNotation
from fpc_core.data.parsing.values import distinct, stripped_texts
from fpc_core.data.sequences.windows import CHAIN

_OWNER = (
    r"cust(?:omer)?|cliente?|pa[tcz]iente?|user|usuario|subj(?:ect)?|participant|respondent|student|pupil"
    r"|employee|persona?|individual|member|subscriber|borrower|applicant|donor|visitor|household|family"
    r"|speaker|author|player|driver|animal|kunden?|mitarbeiter|klant"
)
_NUMBER = r"u?u?id|no|nr|num(?:ber|mer|ero)?|key|code|ref|name|hash"
_OWNER_NAME = re.compile(
    rf"(?:{_NUMBER})?(?:{_OWNER})(?:{_NUMBER})?|.*(?:{_OWNER})id|[pus]?id|mrn|ssn|e?mail"
)
_OWNER_OR_KIND = ("subject", "animal", "family", "client", "driver")  # "S7" is somebody, "History" is not.
_OWNER_OR_SIZE = ("household", "family")  # A few numbers count its people.
_CODE_NAME = re.compile(
    r"(?:account|acct|device|session|policy|contract|case|order|card)(?:no|nr|number|key)?"
)
# Places and kinds of thing, whose codes the next rows will have too.
_CATEGORY_NAME = re.compile(
    r"store|shop|branch|outlet|zip|post|plz|area|region|district|city|town|count[ry]|state|location|product"
    r"|sku|item|categor|type|class|plan|model|make|brand|channel|campaign|dep(?:artmen)?t|diagnos|icd|flight"
)
_CODE = (
    r"(?i)(?:[a-z]+[-_ #/]*)+\d{3,}[\w/-]*|\d{2,}(?:[-/ ]\d{2,})+|\d{3,}[-_]?[a-z]{1,6}"  # P00017, 12-3456
    r"|\{?[0-9a-f-]{8,}\}?|\S+@\S+"
)
_FEWEST_GROUPS = 5
_SOME_GROUPS = 10
_MANY_GROUPS = 20
_SMALL_GROUP = 20
_LEAST_SHARE_REPEATED = 0.05
LARGEST_SHARE = 0.2  # Of the rows in one group. More would not fit in a fold.
# How much two rows of a group differ, as a share of how much two rows of different groups do.
_SAME_CLASS, _LIKE_CLASS, _LIKE_VALUE = 0.25, 0.75, 0.6
_COMPARED_COLUMNS = 30
_COMPARED_PAIRS = 2000


def repeated_ids(
    frame: pd.DataFrame, labels: np.ndarray | None = None, among: Collection[str] | None = None
) -> list[str]:
    """Return the columns that hold an ID that recurs. Without `labels`, also some that only might.

    An ID is known by its name or the shape of its values, or else by the rows that share it being alike.

    >>> repeated_ids(pd.DataFrame({"patient": list(range(10)) * 2, "age": list(range(10)) * 2}))
    ['patient']
    """
    table = TableNotation.of(frame)
    taken = {name for name, role in table.roles.items() if role not in ("ignored", "category")}
    taken |= {name for name, role in table.chosen.items() if role != "ignored"}
    taken |= {name for name, own in table.columns.items() if own.get("units")}
    signs = {
        name: _sign_of_id(frame[name], labels)
        for name, dtype in frame.dtypes.items()
        if dtype.kind in "iufO" and name not in taken and (among is None or name in among)
    }
    if (found := [name for name, sign in signs.items() if sign == "sure"]) or not any(signs.values()):
        return found
    used = used_columns(frame)
    ranks = {name: _ranks(frame[name]) for name in used[:: 1 + len(used) // _COMPARED_COLUMNS]}
    return [name for name, sign in signs.items() if sign and _are_alike(frame[name], ranks)]


def used_columns(frame: pd.DataFrame) -> list[str]:
    roles = TableNotation.of(frame).roles
    return [name for name in frame if roles.get(name) != "ignored"]


def group_codes(column: pd.Series) -> np.ndarray:
    """A number for each label, however it is spelled, and -1 where there is none.

    >>> group_codes(pd.Series(["P7", " p7", "N/A", 8, "8.0"])).tolist()
    [1, 1, -1, 0, 0]
    """
    if column.dtype.kind == "O":
        return category_codes(column)
    return pd.factorize(column, sort=True)[0].astype(np.int64)


def _sign_of_id(column: pd.Series, labels: np.ndarray | None) -> Literal["sure", "possible", ""]:
    is_number, name = column.dtype.kind in "iuf", re.sub(r"[\W_]", "", str(column.name).casefold())
    if isinstance(column.dtype, pd.SparseDtype):
        return ""
    if column.dtype.kind == "f" and (np.modf(column.to_numpy(float, na_value=np.nan)[:1000])[0] > 0).any():
        return ""
    values = pd.factorize(column)[1] if is_number else distinct(column)[1]
    is_owner = bool(_OWNER_NAME.fullmatch(name))
    if name in _OWNER_OR_KIND and not re.search(r"\d", str(values[:20].tolist())):
        is_owner = False
    if name in _OWNER_OR_SIZE and is_number and len(values) <= _MANY_GROUPS:
        is_owner = False
    is_code = bool(ID_NAME.search(str(column.name)) or _CODE_NAME.fullmatch(name))
    if column.name == CHAIN and 1 < len(values) < len(column):  # However few and long the chains are.
        return "sure"
    is_named = is_owner or is_code
    if len(values) < (_FEWEST_GROUPS if is_named else _MANY_GROUPS):
        return ""
    if is_number and not (is_named or _is_numbering(values)):
        return ""
    if len(sizes := _group_sizes(codes := group_codes(column))) < _FEWEST_GROUPS:
        return ""
    if is_owner and len(sizes) >= _SOME_GROUPS:
        return "sure"
    if 2 * sizes.sum() < len(codes) or (len(sizes) < _SOME_GROUPS and not is_owner):
        return ""
    is_category = bool(_CATEGORY_NAME.search(name))
    is_code = is_code or (not is_number and stripped_texts(values[:200]).str.fullmatch(_CODE).mean() > 0.9)
    are_small = len(sizes) >= _MANY_GROUPS and sizes.mean() <= _SMALL_GROUP and not is_category
    if is_code and are_small:
        return "sure"
    difference = 0 if labels is None else _class_difference(labels, _pairs(codes)[0])
    is_own_code = is_owner or (is_code and not is_category)
    if difference <= _SAME_CLASS:
        return "sure" if is_own_code else "possible"
    are_many = len(sizes) >= 2 * _MANY_GROUPS and (are_small or is_own_code)
    return "possible" if are_many and difference <= _LIKE_CLASS else ""


def _group_sizes(codes: np.ndarray) -> np.ndarray:
    """None if values hardly repeat, or several fill the table. One may stand for nobody, as 0 for guests."""
    sizes = np.bincount(codes + 1)[1:]
    own = sizes[sizes <= LARGEST_SHARE * len(codes)]
    repeats = own[own > 1].sum() >= _LEAST_SHARE_REPEATED * len(codes)
    return own if repeats and len(own) >= len(sizes) - 1 else own[:0]


def _are_alike(column: pd.Series, ranks: dict[str, np.ndarray]) -> bool:
    within, between = _pairs(group_codes(column))
    alike = [
        _difference(own, within) < _LIKE_VALUE * _difference(own, between)
        for name, own in ranks.items()
        if name != column.name
    ]
    return sum(alike) >= max(2, len(alike) / 2)


def _is_numbering(values: pd.Series) -> bool:
    """Few gaps, or long and of one length. Amounts are long too, but round."""
    numbers = values.to_numpy(float)
    low, high = numbers.min(), numbers.max()
    is_long = low >= 10_000 and high < 10 * low and (numbers % 10 == 0).mean() < 0.3
    return bool(is_long or (low >= 0 and high - low < 1.5 * len(numbers)))


def _pairs(codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of rows of one value, and of neighbouring values. An age has like neighbours; an ID has not."""
    rows = np.random.default_rng(0).permutation(np.flatnonzero(codes >= 0))
    rows = rows[np.argsort(codes[rows], kind="stable")]
    pairs, is_same = np.stack([rows[:-1], rows[1:]]), np.diff(codes[rows]) == 0
    within, between = pairs[:, is_same], pairs[:, ~is_same]
    return within[:, :: 1 + within.shape[1] // _COMPARED_PAIRS], between


def _class_difference(labels: np.ndarray, pairs: np.ndarray) -> float:
    """Against chance. One pair that differs is added, so that a few pairs prove nothing."""
    by_chance = 1 - np.square(np.bincount(labels) / len(labels)).sum()
    return (np.count_nonzero(np.diff(labels[pairs], axis=0)) + 1) / max(by_chance * pairs.shape[1], 1e-9)


def _ranks(column: pd.Series) -> np.ndarray:
    """Floats for values that have an order, and whole numbers for the others."""
    if column.dtype.kind in "iuf" and not isinstance(column.dtype, pd.SparseDtype):
        return pd.factorize(column, sort=True)[0].astype(float)
    return distinct(column)[0]


def _difference(ranks: np.ndarray, pairs: np.ndarray) -> float:
    first, second = ranks[pairs]
    return float(np.mean(abs(first - second) if ranks.dtype.kind == "f" else first != second))
