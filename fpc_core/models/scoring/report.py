"""Scored rows, with how well they were scored and what to beware of."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from fpc_core.data.table import Table, match_names
from fpc_core.items.inputs import as_frame
from fpc_core.learners.splitting.structure import read_counts
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note
from fpc_core.messages.wording import count, listing, quote
from fpc_core.models.base import TableClassifier
from fpc_core.models.scoring.labelled_rows import read_classes, unknown_classes
from fpc_core.models.scoring.new_rows import NewRows, as_cases, counted
from fpc_core.models.scoring.profile import Drift
from fpc_core.settings.metrics import METRICS, Scored, metric_focus


@dataclass(frozen=True, eq=False)
class ScoreReport:
    """`scored` is what `predict_table` returns. `rows` and `metrics` are for the rows with a known class."""

    scored: pd.DataFrame
    rows: Scored | None
    metrics: dict[str, float]
    drifted: list[str]
    notes: list[Note]


def score_report(model: Any, rows: Any, top: int = 3) -> ScoreReport:
    if not isinstance(model, TableClassifier):
        raise FPCError(
            f"predict_table needs one of this library's classifiers; got a {type(model).__name__}."
        )
    check_is_fitted(model)
    rows = as_cases(rows, model.reading_)
    original, new = rows.original if isinstance(rows, Table) else as_frame(rows), model.new_rows(rows)
    predicted, probabilities = model.decide(new.rows)
    added = {"prediction": model.classes_[predicted]}
    if probabilities is not None:
        added |= {f"probability[{name}]": probabilities[:, at] for at, name in enumerate(model.classes_)}
    added["reasons"] = _joined(model.reasons_for(new.rows, predicted, top, None), len(predicted))
    added["unseen"] = new.unseen
    while original.columns.isin(added).any():
        added = {f"new {name}": values for name, values in added.items()}
    scored = pd.concat([original, pd.DataFrame(added, index=original.index)], axis=1)

    notes, known, metrics = list(new.notes()), None, {}
    truth, counts = _truth(model, new, notes), _counts(model, new, notes)
    if (is_judged := truth >= 0 if counts is None else (truth >= 0) & (counts > 0)).any():
        focus = metric_focus(model.focus, model.classes_, model.class_counts_)
        known = Scored(truth, predicted, probabilities, focus, counts).take(is_judged)
        metrics = _metrics(known)
    drifts = model.profile_.spread.drifts(counted(new.rows, counts)) if model.profile_ else []
    notes += _cautions(model, new, drifts)
    return ScoreReport(scored, known, metrics, [drift.column for drift in drifts], notes)


def _metrics(rows: Scored) -> dict[str, float]:
    can_rank = rows.probabilities is not None
    found = {name: own.of(rows) for name, own in METRICS.items() if can_rank or not own.needs_probabilities}
    return {name: value for name, value in found.items() if np.isfinite(value)}


def _truth(model: TableClassifier, new: NewRows, notes: list[Note]) -> np.ndarray:
    """Each row's class number; below 0 where it has none, or one that the model does not know."""
    name, others = model.target_, [name for name in new.whole if name not in model.columns_]
    if name is None or not (found := match_names([name], others)):
        return np.full(len(new.cells), -1)
    column = new.whole[found[name]].rename(name)
    truth = read_classes(column, model.classes_, model.reading_, new)
    if (truth >= 0).any() and (n_left := np.count_nonzero(truth < 0)):
        notes.append(Note("unlabelled", f"The metrics leave out {count(n_left, 'row')} with no known class."))
    if labels := unknown_classes(column, truth):
        text = f"{quote(name)} has {listing(labels)}, but the model's classes are {listing(model.classes_)}."
        notes.append(Note("unknown_class", text, is_warning=True))
    return truth


def _counts(model: TableClassifier, new: NewRows, notes: list[Note]) -> np.ndarray | None:
    """How many rows each line stands for, if the lines have the column that said so in training."""
    name = model.reading_.get("counts")
    is_feature = any(feature.column == name for feature in model.vocabulary_.features)
    if name is None or is_feature or not (found := match_names([name], list(new.whole))):
        return None
    try:
        counts = read_counts(new.whole[found[name]])
    except FPCError:  # No prediction depends on them.
        notes.append(Note("counts", f"{quote(name)} holds no counts here, so each line is one row."))
        return None
    text = f"In metrics and drift, a line is as many rows as {quote(name)} says: {counts.sum():,.0f} in all."
    notes.append(Note("counts", text))
    return counts


def _cautions(model: TableClassifier, new: NewRows, drifts: list[Drift]) -> Iterator[Note]:
    if model.profile_ and (share := model.profile_.share_seen(new.rows)):
        lead = "These are rows" if share == 1 else f"About {share:.0%} of these are rows"
        text = (
            f"{lead} that the model was trained on, so their scores flatter it. "
            "Judge it on other rows, or by cross-validation."
        )
        yield Note("training_rows", text, is_warning=True)
    if drifts:
        names = listing([drift.column for drift in drifts])
        yield Note("drift", f"The values of {names} have drifted: {drifts[0]}.", is_warning=True)


def _joined(reasons: pd.DataFrame, n_rows: int) -> np.ndarray:
    amounts, rows = reasons["contribution"].to_numpy(), reasons["row"].to_numpy()
    codes, distinct = pd.factorize(amounts.round(2))
    digits = 0 if amounts.dtype.kind == "i" else 2
    tails = np.array([*(f" ({amount:+.{digits}f})" for amount in distinct), ""], object)
    texts = reasons["reason"].to_numpy(object) + tails[codes]
    joined, place = np.full(n_rows, "", object), np.arange(len(rows)) - np.searchsorted(rows, rows)
    for turn in range(place.max(initial=-1) + 1):
        joined[rows[place == turn]] += ("; " if turn else "") + texts[place == turn]
    return joined
