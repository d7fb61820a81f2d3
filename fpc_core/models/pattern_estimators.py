"""Mining and MMRFS as scikit-learn estimators."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils import Tags
from sklearn.utils.metaestimators import available_if

from fpc_core.items.encoder import TableTransformer
from fpc_core.items.recipe import Recipe
from fpc_core.items.vocabulary import Vocabulary
from fpc_core.learners.examples import Examples
from fpc_core.learners.feature_sets import calibrated, feature_set, learn
from fpc_core.learners.head import Head
from fpc_core.learners.linear import Linear
from fpc_core.learners.training import Rows
from fpc_core.learners.wrapped import Wrapped
from fpc_core.models.base import ScoringClassifier, read_examples
from fpc_core.patterns.pattern_set import words
from fpc_core.patterns.selection import Selection
from fpc_core.settings.learning import Settings


class PatternFeatures(TableTransformer):
    """Turn a raw table into boolean columns: every single item, then the patterns that MMRFS selects.

    The parameters are those of `Settings`, and `roles` as in `prepare`.

    Attributes
    ----------
    patterns_ : Selection
        The selected patterns, as `select_patterns` gives them.

    Examples
    --------
    >>> table = pd.DataFrame({"x": list("0011"), "y": list("0101")})
    >>> PatternFeatures(delta=1).fit(table, [0, 1, 1, 0]).get_feature_names_out()[3:5].tolist()
    ['y = 1', 'x = 0 and y = 0']
    """

    def __init__(
        self,
        min_support: float = Settings.min_support,
        delta: int = Settings.delta,
        *,
        per_class: bool = Settings.per_class,
        kind: str = Settings.kind,
        max_length: int | None = Settings.max_length,
        max_items: int | None = Settings.max_items,
        max_patterns: int = Settings.max_patterns,
        miner: str = Settings.miner,
        measure: str = Settings.measure,
        binning: str = Settings.binning,
        n_bins: int = Settings.n_bins,
        one_sided: bool = Settings.one_sided,
        cuts: Mapping[str, Sequence[float]] | None = None,
        roles: Mapping[str, str] | None = None,
    ) -> None:
        self.store_arguments(locals())

    patterns_: Selection
    _itemsets: dict[str, np.ndarray]

    def fit(self, X: Any, y: Any, sample_weight: Any = None, *, counts: Any = None) -> Self:
        """`sample_weight` and `counts` are as in a classifier's `fit`."""
        with self.refitting() as fresh:
            settings = _settings_among(self.get_params())
            examples = read_examples(
                fresh.training_frame(X, y), y, sample_weight, groups=False, counts=counts
            )[0]
            training = examples.encode(Recipe.of(settings))
            fresh.vocabulary_, fresh.patterns_ = training.vocabulary, training.select(settings)
            # `x > 1 and x > 2` reads as `x > 2`, and is the same column.
            fresh._itemsets = {
                words(training.vocabulary.items, ids): ids for ids in training.with_items(fresh.patterns_)
            }
        return self

    def transform(self, X: Any) -> pd.DataFrame:
        frame = self.known_columns(X)
        table = Rows(self.vocabulary_, frame).table
        matches = table.unpack(table.cover(np.array(list(self._itemsets.values()) or np.empty((0, 1)))))
        return pd.DataFrame(matches.T, index=frame.index, columns=self.get_feature_names_out())

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        items = self.named_items(input_features)
        return np.array([words(items, ids) for ids in self._itemsets.values()], dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


def _settings_among(parameters: dict[str, Any]) -> Settings:
    return Settings(**{name: value for name, value in parameters.items() if name in Settings.declared()})


def _offers(method: str, built_in: tuple[str, ...]) -> Any:
    def check(model: "PatternClassifier") -> bool:
        chosen = model.classifier
        return chosen in built_in if isinstance(chosen, str) else hasattr(chosen, method)

    return available_if(check)


class PatternClassifier(ScoringClassifier):
    """Classify by single items and the patterns that MMRFS selects: the paper's Pat_FS.

    The parameters are those of `Settings`. Here `classifier` may also be any scikit-learn classifier,
    and `class_weight` a dict by class.

    Parameters
    ----------
    roles : dict, optional
        A role for some columns, as in `prepare`. Otherwise a column's dtype tells its kind.
    focus : class, optional
        The class of interest; by default the rarest. Naming it turns weights and reasons toward it.
    threshold : float, optional
        Predict `focus` from this probability up, and otherwise the likeliest other class.

    Examples
    --------
    >>> from fpc_core import load_sample
    >>> X, y = load_sample("monks-1")
    >>> PatternClassifier().fit(X[::2], y[::2]).score(X[::2], y[::2])
    1.0
    >>> PatternClassifier.preset("paper").min_support
    0.1
    """

    def __init__(
        self,
        min_support: float = Settings.min_support,
        delta: int = Settings.delta,
        *,
        classifier: Any = Settings.classifier,
        C: float | None = None,
        class_weight: str | Mapping[Any, float] | None = None,
        per_class: bool = Settings.per_class,
        kind: str = Settings.kind,
        max_length: int | None = Settings.max_length,
        max_items: int | None = Settings.max_items,
        max_patterns: int = Settings.max_patterns,
        miner: str = Settings.miner,
        measure: str = Settings.measure,
        binning: str = Settings.binning,
        n_bins: int = Settings.n_bins,
        one_sided: bool = Settings.one_sided,
        cuts: Mapping[str, Sequence[float]] | None = None,
        roles: Mapping[str, str] | None = None,
        focus: Any = None,
        threshold: float | None = None,
    ) -> None:
        self.store_arguments(locals())

    classifier: Any
    class_weight: Any

    @classmethod
    def preset(cls, name: str, **changes: Any) -> Self:
        """A classifier with the recipe of `Settings.preset`."""
        return cls(**Settings.preset(name).to_dict() | changes)

    def _fit_head(self, examples: Examples) -> tuple[Vocabulary, Head]:
        is_foreign = hasattr(self.classifier, "fit")
        own = {"class_weight": None} | ({"classifier": "svm"} if is_foreign else {})
        settings = _settings_among(self.get_params(deep=False) | own)
        training = examples.encode(Recipe.of(settings))
        weights, mined = self.class_weights_, training.mine(settings)
        itemsets, self.notes_ = feature_set(training, "Pat_FS", settings, mined)[0], mined.notes
        if is_foreign:
            return training.vocabulary, Wrapped.fit(self.classifier, training, itemsets, weights)
        given = training, "Pat_FS", settings, itemsets, weights
        head, self.class_weights_ = calibrated(learn(*given), *given)
        return training.vocabulary, head.tallied(training.table) if isinstance(head, Linear) else head

    predict_proba = _offers("predict_proba", ("svm", "c45"))(ScoringClassifier.predict_proba)
    decision_function = _offers("decision_function", ("svm",))(ScoringClassifier.decision_function)
