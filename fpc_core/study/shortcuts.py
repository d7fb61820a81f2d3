"""One question, without keeping a `Study`."""

from collections.abc import Iterable, Sequence
from inspect import signature
from typing import Any

from fpc_core.evaluation.comparing.comparison import Comparison
from fpc_core.evaluation.comparing.tuning import DELTAS, SUPPORTS, Tuning
from fpc_core.settings.learning import Settings
from fpc_core.study.study import Study


def compare(
    X: Any,
    y: Any,
    folds: int = 10,
    random_state: int | None = 0,
    *,
    settings: Settings | None = None,
    methods: Iterable[Any] | None = None,
    selection_first: bool = False,
    **keywords: Any,
) -> Comparison:
    """Cross-validate every method on the same folds. All learning happens inside each fold.

    Parameters
    ----------
    X, y, folds, random_state
        As in `Study`, and so is any other of its keywords, such as `groups`, `test` or `roles`.
    settings : Settings, optional
        Its fields may also be given as keywords, and so may `metric` and `focus`.
    methods : sequence, optional
        "Item_All", "Item_FS", "Pat_All" or "Pat_FS" followed by "/svm" or "/c45"; "Item_RBF/svm";
        "rules", "scorecard", "ensemble", "tree", "forest" and "majority". By default, all of those.
        "cba", "cmar" and "cpar" come on request.
        An entry may also be a scikit-learn classifier, or a (name, classifier) pair.
    selection_first : bool
        Add optimistic rows, for which cuts, mining and selection saw the test rows too.

    Examples
    --------
    >>> from fpc_core import load_sample
    >>> result = compare(*load_sample("monks-1"), methods=["Item_All/svm", "Pat_FS/svm"])
    >>> result.to_frame()[["features", "classifier", "accuracy"]].round(2)
       features classifier  accuracy
    0  Item_All        svm      0.75
    1    Pat_FS        svm      1.00
    """
    study, changes = _study(X, y, folds, random_state, keywords)
    return study.compare(settings, methods=methods, selection_first=selection_first, **changes)


def tune(
    X: Any,
    y: Any,
    folds: int = 10,
    random_state: int | None = 0,
    *,
    settings: Settings | None = None,
    supports: Sequence[float] = SUPPORTS,
    deltas: Sequence[int] = DELTAS,
    nested: bool = True,
    **keywords: Any,
) -> Tuning:
    """Cross-validate Pat_FS for each min support and δ, mining once a fold.

    Parameters
    ----------
    X, y, folds, random_state, settings
        As in `compare`, and so are the other keywords.
    supports, deltas : sequence
        The axes of the grid.
    nested : bool
        Also score the tuning itself: each fold chooses a cell on three inner folds of its training rows.

    Examples
    --------
    >>> from fpc_core import load_sample
    >>> tune(*load_sample("monks-1"), supports=[0.1, 0.5], deltas=[3]).recommended
    Settings(min_support=0.1, delta=3)
    """
    study, changes = _study(X, y, folds, random_state, keywords)
    return study.tune(settings, supports=supports, deltas=deltas, nested=nested, **changes)


def _study(
    X: Any, y: Any, folds: int, seed: int | None, keywords: dict[str, Any]
) -> tuple[Study, dict[str, Any]]:
    """The study, and the keywords that are not its own."""
    own = {name: keywords.pop(name) for name in signature(Study).parameters if name in keywords}
    return Study(X, y, folds=folds, random_state=seed, **own), keywords
