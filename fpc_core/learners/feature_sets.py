"""The paper's four sets of features, and the SVM or tree that learns from each."""

from dataclasses import replace
from functools import partial

import numpy as np

from fpc_core.learners.c45.growing import pattern_tree
from fpc_core.learners.c45.tree import Tree
from fpc_core.learners.calibration import (
    Features,
    Tuning,
    best_cost,
    blended,
    tune,
)
from fpc_core.learners.linear import Linear, by_class, weight_shift
from fpc_core.learners.smoothing import fit_smoothing
from fpc_core.learners.svm.fitting import Cost, fit_svm
from fpc_core.learners.training import Training
from fpc_core.messages.notes import Note
from fpc_core.patterns.pattern_set import Patterns
from fpc_core.settings.checks import is_whole
from fpc_core.settings.declaration import Stage
from fpc_core.settings.learning import Settings

FEATURE_SETS = ("Item_All", "Item_FS", "Pat_All", "Pat_FS")

# The SVM holds one bit for each row and feature: 500 MB at most.
_MAX_BITS = 4 * 10**9
_TUNED_SUPPORTS = (0.01, 0.05, 0.25)
_USUAL_MINING = Settings.kind, Settings.max_length, Settings.max_items


def feature_set(
    training: Training, name: str, settings: Settings, mined: Patterns | None = None
) -> tuple[np.ndarray, tuple[str, ...]]:
    """The itemsets that the classifier sees, and notes on any budget that cut them."""
    if name == "Item_All":
        return training.singles, ()
    if name == "Item_FS":
        return training.select(settings.replace(max_length=1, kind="all")).itemsets, ()
    mined = training.mine(settings) if mined is None else mined
    notes = () if mined.complete else mined.notes[:1]
    if name == "Pat_FS":
        return training.with_items(training.select(settings, mined)), notes
    room = _MAX_BITS // training.table.n_rows
    if len(mined) > room:
        mined = mined.take(mined.order()[:room])
        text = f"Incomplete: memory allows Pat_All only the {room:,} patterns of highest gain."
        notes += (Note("incomplete", text, is_warning=True),)
    return training.with_items(mined), notes


def learn(
    training: Training,
    name: str,
    settings: Settings,
    itemsets: np.ndarray,
    class_weights: np.ndarray,
    is_fixed: bool = False,
) -> Linear | Tree:
    """A model that decides as the `calibrated` one does, with as little work as that takes.

    With `is_fixed`, inner folds take the itemsets as they are, and do not choose their own.
    """
    if settings.classifier == "c45":
        return pattern_tree(training.table, itemsets, class_weights)
    if settings.C is not None:
        return fit_svm(training.table, itemsets, Cost(settings.C, relative=False), class_weights)
    tuning = tuning_for(training, name, settings, itemsets, is_fixed)
    svm = fit_svm(training.table, itemsets, tuning.cost, np.ones(len(class_weights)))
    return blended(svm, training, tuning).shifted(weight_shift(class_weights))


def tuning_for(
    training: Training, name: str, settings: Settings, itemsets: np.ndarray, is_fixed: bool = False
) -> Tuning:
    key, features = _inner_features(training, name, tuned_under(settings), itemsets, is_fixed)
    # Item_FS is there to show what leaving items out does, and the main effects would bring them back.
    return training.once(("tuning", key), lambda: tune(training, features, name != "Item_FS"))


def default_itemsets(training: Training) -> np.ndarray:
    return training.once("default itemsets", lambda: feature_set(training, "Pat_FS", Settings())[0])


def calibrated(
    model: Linear | Tree,
    training: Training,
    name: str,
    settings: Settings,
    itemsets: np.ndarray,
    class_weights: np.ndarray,
    is_fixed: bool = False,
) -> tuple[Linear | Tree, np.ndarray]:
    """What `learn` gave, and the factor by which each class's odds in it are higher than the true ones."""
    if isinstance(model, Tree):
        key, features = _inner_features(training, name, tuned_under(settings), itemsets, is_fixed)
        forecasts = (
            (pattern_tree(own.table, features(own), class_weights).forecast(rows), rows.table)
            for own, rows in training.inner_folds[::-1]
        )
        key = ("smoothing", key, *class_weights)
        smoothing = training.once(key, lambda: fit_smoothing(forecasts, class_weights))
        return replace(model, smoothing=smoothing), class_weights
    if settings.C is None:
        return model, class_weights
    # A given C asks for the plain SVM, as in the paper. Its decisions stand, so the shift is kept apart.
    key, features = _inner_features(training, name, settings, itemsets, is_fixed)
    key, costs = ("scaling", key, settings.C, *class_weights), [Cost(settings.C, relative=False)]
    scaling = training.once(key, lambda: best_cost(training, features, costs, class_weights)[0].scaling)
    return model.scaled(scaling.factor), np.exp(-by_class(scaling.shift[None])[0])


def tuned_under(settings: Settings) -> Settings:
    """Near settings share their inner folds' work, so that most moves of a slider need none."""
    if settings.classifier == "svm" and settings.C is not None:
        return settings
    support = settings.min_support
    # With other patterns than the usual ones, a lower support could take far longer to mine.
    if not is_whole(support) and (settings.kind, settings.max_length, settings.max_items) == _USUAL_MINING:
        support = max((own for own in _TUNED_SUPPORTS if own <= support), default=_TUNED_SUPPORTS[0])
    return settings.replace(min_support=support, delta=Settings.delta)


def _inner_features(
    training: Training, name: str, settings: Settings, itemsets: np.ndarray, is_fixed: bool
) -> tuple[tuple[object, ...], Features]:
    """How an inner fold gets its features, and a key for what follows from them."""
    if name != "Item_FS" and len(itemsets) == len(training.singles):
        return ("Item_All",), lambda inner: inner.singles
    if is_fixed or name == "Pat_All":
        return (name, hash(itemsets.tobytes())), partial(training.seen_by, itemsets)

    def chosen_again(inner: Training) -> np.ndarray:
        own = settings
        if is_whole(settings.min_support):  # So many rows are a larger share of an inner fold.
            own = own.replace(
                min_support=max(1, round(own.min_support * inner.table.total / training.table.total))
            )
        return feature_set(inner, name, own)[0]

    return (name, settings.key(Stage.SELECTION)), chosen_again
