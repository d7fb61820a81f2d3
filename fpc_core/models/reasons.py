"""Why a row got its prediction, in words that a person would use."""

import numpy as np
import pandas as pd

from fpc_core.learners.head import Head
from fpc_core.learners.linear import strongest
from fpc_core.learners.training import Rows, unweighted
from fpc_core.settings.checks import check_choice

AVERAGE = "(average row)"
_CHUNK_CELLS = 2**22
_MOST_TELLING = 100


def reasons(
    head: Head,
    rows: Rows,
    predicted: np.ndarray,
    classes: np.ndarray,
    class_weights: np.ndarray,
    top: int | None,
    by: str | None,
) -> pd.DataFrame:
    """`row`, `reason` and `contribution`, in the head's unit and signed toward the `predicted` class numbers.

    By "column", each column has its part of the row's distance from the average row, and with three or
    more classes there is a `contribution[class]` for each. By "pattern", the model's own terms, rule or path.
    By default a card gives its lines, a rule list or tree one line, and other models go by column.
    """
    if by is not None:
        check_choice("by", by, ("column", "pattern"))
    match by or head.explains_by:
        case "line":
            return _in_one_line(head, rows, predicted, classes)
        case "pattern":
            return head.reasons(rows, predicted, top)
    return _by_column(head, rows, predicted, classes, top, class_weights)


def _by_column(
    head: Head,
    rows: Rows,
    predicted: np.ndarray,
    classes: np.ndarray,
    top: int | None,
    class_weights: np.ndarray | None = None,
) -> pd.DataFrame:
    vocabulary, used, parts = rows.vocabulary, head.used_features(rows.vocabulary), []
    places = np.searchsorted(used, vocabulary.owners)
    step = max(64, _CHUNK_CELLS // (len(classes) * len(used) + len(vocabulary.items) // 8 + 1))
    for first in range(0, len(rows), step):
        some = rows if len(rows) <= step else Rows(vocabulary, rows.frame.iloc[first : first + step])
        (amounts, average), towards = head.attribute(some, used, places), predicted[first : first + step]
        if class_weights is not None and head.unit == "probability" and head.has_probabilities:
            amounts, average = _without_weights(amounts, average, class_weights)
        amounts = np.concatenate([amounts, np.broadcast_to(average[:, None], (1, len(classes), len(some)))])
        counts = np.asarray(amounts.any(axis=1)).T
        at, term = strongest(amounts[:, towards, np.arange(len(some))].T, top, counts)
        texts = np.full(len(at), AVERAGE, object)
        for place in np.unique(term[term < len(used)]):
            own = at[term == place]
            leanings = amounts[place][:, own].argmax(axis=0)
            texts[term == place] = _own_values(head, some, used[place], own, leanings)
        found = {"row": first + at, "reason": texts, "contribution": amounts[term, towards[at], at]}
        if len(classes) > 2:
            found |= {f"contribution[{name}]": amounts[term, label, at] for label, name in enumerate(classes)}
        parts.append(pd.DataFrame(found))
    return pd.concat(parts, ignore_index=True)


def _without_weights(
    amounts: np.ndarray, average: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """So that they add up to the probabilities that the user sees. Larger amounts take more of the change."""
    if not np.ptp(weights):
        return amounts, average
    plain, sizes, total = unweighted(average[None], weights)[0], np.abs(amounts), amounts.sum(axis=0)
    change = (unweighted(total.T + average, weights) - plain).T - total
    return amounts + change * sizes / sizes.sum(axis=0).clip(1e-300), plain


def _own_values(head: Head, rows: Rows, at: int, which: np.ndarray, leanings: np.ndarray) -> np.ndarray:
    """As `age = 34`. In a text or list, the words are marked that speak for the class it leans to."""
    vocabulary, feature = rows.vocabulary, rows.vocabulary.features[at]
    cells = rows.frame[feature.column].iloc[which]
    if feature.is_single_valued:
        return feature.word_values(cells)
    texts = np.empty(len(which), object)
    for label in np.unique(leanings):
        ids = head.telling_items(vocabulary, label)
        items = [vocabulary.items[own] for own in pd.unique(ids[vocabulary.owners[ids] == at])]
        texts[leanings == label] = feature.word_values(cells[leanings == label], items[:_MOST_TELLING])
    return texts


def _in_one_line(head: Head, rows: Rows, predicted: np.ndarray, classes: np.ndarray) -> pd.DataFrame:
    """The rule or path. Where that says only what the row lacks, the row's own values come first."""
    found = head.reasons(rows, predicted, None)
    if len(vague := head.vague_rows(rows, predicted)):
        own = _by_column(head, Rows(rows.vocabulary, rows.frame.iloc[vague]), predicted[vague], classes, 3)
        leads = own[own["reason"] != AVERAGE].groupby("row")["reason"].agg(", ".join)
        led = vague[leads.index]
        found.loc[led, "reason"] = leads.to_numpy(object) + ": " + found["reason"].to_numpy(object)[led]
    return found
