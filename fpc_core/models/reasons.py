"""Why a row got its prediction, in words that a person would use."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from fpc_core.learners.attribution.heads import shares_of, telling_items, used_features
from fpc_core.learners.c45.tree import Tree
from fpc_core.learners.linear import BASE, Linear, strongest
from fpc_core.learners.rules.rule_list import RuleList
from fpc_core.learners.training import Rows
from fpc_core.learners.wrapped import Wrapped
from fpc_core.messages.errors import FPCError
from fpc_core.settings.checks import check_choice

AVERAGE = "(average row)"
_CHUNK_CELLS = 2**22


def reasons(
    head: Any, rows: Rows, predicted: np.ndarray, classes: np.ndarray, top: int | None, by: str | None = None
) -> pd.DataFrame:
    """`row`, `reason` and `contribution`, signed toward the class numbers in `predicted`, row after row.

    By "column", each column has its share of the row's distance from the average row, and with three or
    more classes there is a `contribution[class]` for each. By "pattern", the model's own terms, rule or path.
    By default a rule list or tree gives one line, its rule or path, and other models go by column.
    """
    if by is not None:
        check_choice("by", by, ("column", "pattern"))
    if by == "pattern" and isinstance(head, Wrapped):
        raise FPCError(f"{type(head.estimator).__name__} has no weights for its patterns. Use by='column'.")
    if by is None and isinstance(head, RuleList | Tree):
        return _in_one_line(head, rows, predicted, classes)
    if by == "pattern" or (by is None and isinstance(head, Linear) and head.tally is None):
        return head.reasons(rows, predicted, top)
    return _by_column(head, rows, predicted, classes, top)


def _by_column(
    head: Any, rows: Rows, predicted: np.ndarray, classes: np.ndarray, top: int | None
) -> pd.DataFrame:
    vocabulary, parts = rows.vocabulary, []
    cells_a_row = len(classes) * len(used_features(head, vocabulary)) + len(vocabulary.items) // 8 + 1
    step = max(64, _CHUNK_CELLS // cells_a_row)
    last = BASE if isinstance(head, Linear) and head.tally is None else AVERAGE
    for first in range(0, len(rows), step):
        some = rows if len(rows) <= step else replace(rows, frame=rows.frame.iloc[first : first + step])
        shares, towards = shares_of(head, some), predicted[first : first + step]
        average = np.broadcast_to(shares.average[None, :, None], (1, len(classes), len(some)))
        amounts = np.concatenate([shares.amounts, average])
        has_share = np.asarray(amounts.any(axis=1)).T
        at, term = strongest(amounts[:, towards, np.arange(len(some))].T, top, has_share)
        texts = np.full(len(at), last, object)
        for place in np.unique(term[term < len(shares.features)]):
            own = at[term == place]
            leanings = amounts[place][:, own].argmax(axis=0)
            texts[term == place] = _own_values(head, some, shares.features[place], own, leanings)
        found = {"row": first + at, "reason": texts, "contribution": amounts[term, towards[at], at]}
        if len(classes) > 2:
            found |= {f"contribution[{name}]": amounts[term, label, at] for label, name in enumerate(classes)}
        parts.append(pd.DataFrame(found))
    return pd.concat(parts, ignore_index=True)


def _own_values(head: Any, rows: Rows, at: int, which: np.ndarray, leanings: np.ndarray) -> np.ndarray:
    """As `age = 34`. In a text or list, the words are marked that speak for the class it leans to."""
    feature = rows.vocabulary.features[at]
    cells = rows.frame[feature.column].iloc[which]
    if feature.is_single_valued:
        return feature.word_values(cells)
    texts = np.empty(len(which), object)
    for label in np.unique(leanings):
        items = telling_items(head, rows.vocabulary, at, label)
        texts[leanings == label] = feature.word_values(cells[leanings == label], items)
    return texts


def _in_one_line(
    head: RuleList | Tree, rows: Rows, predicted: np.ndarray, classes: np.ndarray
) -> pd.DataFrame:
    """The rule or path. Where that says only what the row lacks, the row's own values come first."""
    found = head.reasons(rows, predicted, None)
    if isinstance(head, RuleList):
        vague = np.flatnonzero(head.deciding(rows, predicted) == head.size)
    else:
        vague = np.arange(0 if head.itemsets is None else len(rows))
    if len(vague):
        own = _by_column(head, replace(rows, frame=rows.frame.iloc[vague]), predicted[vague], classes, 3)
        leads = own[own["reason"] != AVERAGE].groupby("row")["reason"].agg(", ".join)
        led = vague[leads.index]
        found.loc[led, "reason"] = leads.to_numpy(object) + ": " + found["reason"].to_numpy(object)[led]
    return found
