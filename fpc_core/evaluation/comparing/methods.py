"""The methods that are compared: an entry of `METHODS` each, which takes in the registry's `MODELS`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from fpc_core.evaluation.comparing import trials
from fpc_core.evaluation.comparing.trials import Trial
from fpc_core.evaluation.folds import Fold
from fpc_core.evaluation.judging.scores import Outcome
from fpc_core.evaluation.judging.verdict import CLASSIFIER_TITLES
from fpc_core.evaluation.learning_set import LearningSet
from fpc_core.learners.feature_sets import FEATURE_SETS
from fpc_core.messages.errors import FPCError
from fpc_core.models.registry import MODELS
from fpc_core.settings.declaration import Stage
from fpc_core.settings.learning import Settings

FEATURE_TITLES = {
    "Pat_FS": "Items + selected patterns",
    "Item_All": "Single items",
    "Item_FS": "Selected items",
    "Pat_All": "Items + all patterns",
    "Item_RBF": "Single items, RBF kernel",
}


@dataclass(frozen=True)
class Method:
    """`follows` are the settings that it takes; None keeps its results out of the cache."""

    features: str
    classifier: str
    title: str
    run: Callable[[Trial], Outcome]
    follows: tuple[str, ...] | None = ()
    is_calibrated: bool = True  # Otherwise it gives scores, which only rank.
    estimator: Any = None  # The user's own.

    def cuts(self, settings: Settings) -> dict[str, Any]:
        """The cuts set by hand that it would use."""
        own = settings.cuts if "cuts" in (self.follows or ()) else getattr(self.estimator, "cuts", None)
        return dict(own or {})

    @property
    def name(self) -> str:
        return f"{self.features}/{self.classifier}" if self.features in FEATURE_TITLES else self.classifier

    @property
    def label(self) -> str:
        if self.features not in FEATURE_TITLES:
            return self.title
        return f"{self.title} ({self.features}), {CLASSIFIER_TITLES[self.classifier]}"


def _of_the_paper(features: str, classifier: str) -> Method:
    stages = {Stage.ITEMS, Stage.LEARNING}
    stages |= {Stage.MINING} if features in ("Item_FS", "Pat_All", "Pat_FS") else set()
    stages |= {Stage.SELECTION} if features in ("Item_FS", "Pat_FS") else set()
    idle = {"classifier"} | ({"C"} if classifier == "c45" or features == "Item_RBF" else set())
    follows = tuple(
        name for name, own in Settings.declared().items() if own.stage in stages and name not in idle
    )
    run = trials.rbf if features == "Item_RBF" else partial(trials.on_features, features, classifier)
    return Method(
        features,
        classifier,
        FEATURE_TITLES[features],
        run,
        follows,
        trials.is_calibrated(features),
    )


def _of_the_registry(name: str) -> Method:
    model = MODELS[name]
    return Method(model.sees, name, model.title, partial(trials.model, name), model.follows)


METHODS = {
    method.name: method
    for method in (
        *(_of_the_paper(features, "svm") for features in FEATURE_TITLES),
        *(_of_the_paper(features, "c45") for features in FEATURE_TITLES if features in FEATURE_SETS),
        *(_of_the_registry(name) for name in MODELS if name != "patterns"),
        Method("columns", "forest", "Random forest", trials.forest, ("class_weight",), is_calibrated=False),
        Method("none", "majority", "Majority class", trials.majority),
    )
}
ON_REQUEST = [name for name, model in MODELS.items() if model.preset]
USUAL_METHODS = [name for name in METHODS if name not in ON_REQUEST]


def find_methods(wanted: Any) -> list[Method]:
    """From names, estimators and (name, estimator) pairs, or from a dict of estimators by name."""
    if isinstance(wanted, Mapping):
        wanted = wanted.items()
    elif hasattr(wanted, "fit") or isinstance(wanted, str) or not isinstance(wanted, Iterable | None):
        wanted = [wanted]
    found: dict[str, Method] = {}
    for entry in USUAL_METHODS if wanted is None else wanted:
        method = _named(entry) if isinstance(entry, str) else _users_own(entry, {*METHODS, *found})
        found[method.name] = method
    if not found:
        raise FPCError(f"methods must name at least one of {', '.join(METHODS)}.")
    return list(found.values())


def _named(name: str) -> Method:
    for method in METHODS.values():
        if method.name.casefold() == name.strip().casefold():
            return method
    raise FPCError(f"There is no method named {name!r}. Choose from {', '.join(METHODS)}.")


def _users_own(entry: Any, taken: set[str]) -> Method:
    is_pair = isinstance(entry, tuple) and len(entry) == 2
    title, estimator = (str(entry[0]), entry[1]) if is_pair else (type(entry).__name__, entry)
    if isinstance(estimator, type) or not (hasattr(estimator, "fit") and hasattr(estimator, "predict")):
        raise FPCError(
            f"There is no method named {entry!r}. Give a scikit-learn classifier, as in "
            f"LogisticRegression(), or choose from {', '.join(METHODS)}."
        )
    names = (title, *(f"{title} {number}" for number in range(2, len(taken) + 3)))
    name = next(name for name in names if name not in taken)
    return Method(
        "columns", name, name, partial(trials.users_own, name, estimator), None, estimator=estimator
    )


def headline_methods(settings: Settings) -> list[str]:
    """The three that answer "do patterns help here?"."""
    return [f"Pat_FS/{settings.classifier}", f"Item_All/{settings.classifier}", "majority"]


def method_of(model: str, settings: Settings) -> str:
    """The method whose cross-validation tells what to expect of one of `MODELS`."""
    return headline_methods(settings)[0] if model == "patterns" else model


def predict(
    fold: Fold,
    method: Method,
    settings: Settings,
    lowest: float | None = None,
    peeked: LearningSet | None = None,
    wants_probabilities: bool = True,
) -> Outcome:
    """A method's answers for one fold. The other arguments are those of `Trial`."""
    trial = Trial(fold, settings, lowest, peeked, wants_probabilities)
    if np.count_nonzero(fold.train.class_counts) == 1:
        return trials.majority(trial)
    if method.follows is None:
        return method.run(trial)
    followed = repr([getattr(settings, name) for name in method.follows])
    key = ("outcome", method.name, followed, peeked is not None, wants_probabilities)
    return fold.once(key, lambda: method.run(trial))
