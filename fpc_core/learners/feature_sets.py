"""The paper's four sets of features, and the SVM or tree that learns from each."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fpc_core.learners.c45.growing import pattern_tree
from fpc_core.learners.c45.tree import Tree
from fpc_core.learners.linear import Linear
from fpc_core.learners.smoothing import Forecast, choose_smoothing
from fpc_core.learners.svm.fitting import Cost, Features, choose_cost, fit_svm
from fpc_core.learners.training import Rows, Training
from fpc_core.messages.notes import Note
from fpc_core.patterns.pattern_set import Patterns
from fpc_core.settings.declaration import Stage
from fpc_core.settings.learning import Settings

FEATURE_SETS = ("Item_All", "Item_FS", "Pat_All", "Pat_FS")

# The SVM holds one bit for each row and feature: 500 MB at most.
_MAX_BITS = 4 * 10**9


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
    training: Training, name: str, settings: Settings, itemsets: np.ndarray, weights: np.ndarray
) -> Linear | Tree:
    if settings.classifier == "c45":
        return pattern_tree(training.table, itemsets, weights)
    return fit_svm(training.table, itemsets, svm_cost(training, name, settings, itemsets, weights), weights)


def smoothed(tree: Tree, training: Training, features: Features, weights: np.ndarray) -> Tree:
    """With probabilities fitted on inner folds, each of which chooses its `features` again."""

    def refit(train: np.ndarray, test: np.ndarray) -> Forecast:
        inner, held_out = training.take(train), Rows(training.vocabulary, pd.DataFrame(index=test))
        held_out.table = training.table.take(test)
        return pattern_tree(inner.table, features(inner), weights).forecast(held_out)

    return replace(tree, smoothing=choose_smoothing(refit, training.table.labels, training.split, weights))


def svm_cost(
    training: Training, name: str, settings: Settings, itemsets: np.ndarray, weights: np.ndarray
) -> Cost:
    if settings.C is not None:
        return Cost(settings.C, relative=False)
    if name in ("Item_FS", "Pat_All"):
        return choose_cost(training, itemsets, weights)
    singles = training.singles

    def for_items() -> Cost:
        return training.once(("cost of items", *weights), lambda: choose_cost(training, singles, weights))

    if len(itemsets) == len(singles):
        return for_items()

    def choose() -> tuple[Cost, int]:
        is_usual = settings.key(Stage.SELECTION) == Settings().key(Stage.SELECTION)
        usual = itemsets if is_usual else feature_set(training, name, Settings())[0]
        return choose_cost(training, usual, weights), len(usual) - len(singles)

    # The strength is relative to the number of features, so the one found under the default settings
    # serves for every min support and δ, and a slider move needs no new search. As the patterns run out
    # it moves to that of the single items, so that C alone cannot part the two models.
    cost, n_usual = training.once(("cost of patterns", *weights), choose)
    share = (len(itemsets) - len(singles)) / max(n_usual, 1)
    return cost if share >= 1 else Cost(cost.value**share * for_items().value ** (1 - share))
