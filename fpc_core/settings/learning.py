"""Each setting, once: its type, range, default, help and stage. Nothing here loads NumPy."""

import math
from dataclasses import dataclass
from typing import Any, Self

from fpc_core.messages.errors import FPCError
from fpc_core.messages.wording import count
from fpc_core.settings.checks import check_choice, check_min_support, is_whole
from fpc_core.settings.declaration import Declared, Stage, Values, number, one_of, setting, whole
from fpc_core.settings.rules import RuleSettings


def support_text(min_support: float) -> str:
    """
    >>> support_text(0.075), support_text(30)
    ('7.5%', '30 rows')
    """
    return count(min_support, "row") if is_whole(min_support) else f"{100 * min_support:.4g}%"


def checked_cuts(cuts: Any) -> dict[str, tuple[float, ...]]:
    try:
        clean = {str(name): tuple(sorted(set(map(float, at)))) for name, at in dict(cuts or {}).items()}
    except (TypeError, ValueError):
        clean = None
    if clean is None or not all(math.isfinite(cut) for at in clean.values() for cut in at):
        raise FPCError(
            f"cuts must map column names to lists of numbers, as in {{'age': [18, 65]}}; got {cuts!r}."
        )
    return clean


def _support(name: str, value: Any) -> float:
    check_min_support(value)
    return int(value) if is_whole(value) else float(str(value))  # As text, a float32's 0.1 stays 0.1.


_PERCENTS = (0.1, 0.2, 0.5, *range(1, 30), *range(30, 50, 2), *range(50, 101, 5))
_SUPPORT = Values(
    _support,
    {round(percent / 100, 4): f"{percent:g}%" for percent in _PERCENTS},
    "a fraction (0.05), a percentage (5%) or a number of rows (35)",
    describe=support_text,
)
_CUTS = Values(
    lambda _, cuts: tuple(sorted(checked_cuts(cuts).items())) or None,
    typed_as='as in {"age": [18, 65]}',
    is_json=True,
    names_columns=True,
    describe=lambda cuts: f"yours in {count(len(cuts), 'column')}" if cuts else "learned",
)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Settings(Declared):
    """How patterns are made, selected and used. The defaults are those of `PatternClassifier`.

    Parameters
    ----------
    min_support : float or int
        A fraction, or a number of rows.
    delta : int
        How many selected patterns of its own class each row should match.
    per_class, kind, max_length, max_patterns, miner
        As in `mine_patterns`.
    max_items : int or None
        Patterns of two or more items are built from this many items, the most informative.
    measure : {"information_gain", "fisher_score"}
        A pattern's relevance in MMRFS.
    binning, n_bins, one_sided, cuts
        As in `ItemEncoder`.
    classifier : {"svm", "c45"}
        What learns from the items and patterns.
    C : float or None
        The plain SVM's cost of an error. None chooses it by cross-validation inside the training rows,
        and blends the SVM with a logistic model of the main effects.
    class_weight : {None, "balanced"}
        "balanced" gives each class the same total weight.

    Examples
    --------
    >>> Settings(min_support=0.2)
    Settings(min_support=0.2)
    >>> Settings.preset("paper").max_length
    4
    """

    min_support: float = setting(
        0.05,
        Stage.MINING,
        "Min support",
        "A pattern must match this share of one class, or of the whole table if support is counted there.",
        _SUPPORT,
    )
    delta: int = setting(
        5,
        Stage.SELECTION,
        "δ",
        "Selection goes on until each row matches this many patterns of its own class.",
        whole(*range(1, 11), 12, 15, 20, 30, 50, most_on_server=1000),
    )
    per_class: bool = setting(
        True,
        Stage.MINING,
        "Count support",
        "Within each class, rare classes keep their patterns.",
        one_of({True: "Within each class", False: "In the whole table"}),
    )
    kind: str = setting(
        "minimal",
        Stage.MINING,
        "Kind of pattern",
        "Which to keep of the patterns that match the same rows.",
        one_of({"minimal": "Minimal (shortest)", "closed": "Closed (longest)", "all": "All"}),
    )
    max_length: int | None = setting(
        3,
        Stage.MINING,
        "Most items in a pattern",
        "Longer patterns are slower, and harder to read.",
        whole(*range(1, 7), none="No limit"),
    )
    max_items: int | None = setting(
        64,
        Stage.MINING,
        "Items to combine",
        "Longer patterns are built from this many items, the most informative.",
        whole(16, 32, 64, 128, 256, none="All"),
    )
    max_patterns: int = setting(
        200_000,
        Stage.MINING,
        "Pattern budget",
        "Past this many, only the patterns of highest gain are kept.",
        whole(1000, 10_000, 200_000, 1_000_000, most_on_server=1_000_000),
    )
    miner: str = setting(
        "bitset",
        Stage.MINING,
        "Miner",
        "All find the same patterns. The textbook ones are far slower.",
        one_of({"bitset": "Bitset", "apriori": "Apriori (mlxtend)", "fpgrowth": "FP-growth (mlxtend)"}),
    )
    measure: str = setting(
        "information_gain",
        Stage.SELECTION,
        "Relevance",
        "What MMRFS ranks by, and the scatter's vertical axis.",
        one_of({"information_gain": "Information gain", "fisher_score": "Fisher score"}),
    )
    binning: str = setting(
        "mdl+frequency",
        Stage.ITEMS,
        "Cuts in numbers",
        "MDL cuts where the classes change; the others ignore the classes.",
        one_of(
            {
                "mdl+frequency": "MDL and equal frequency",
                "mdl": "MDL",
                "frequency": "Equal frequency",
                "width": "Equal width",
            }
        ),
    )
    n_bins: int = setting(
        8,
        Stage.ITEMS,
        "Bins",
        "How many bins of equal frequency or equal width.",
        whole(2, 3, 4, 6, 8, 12, 16, least=2, most_on_server=32),
    )
    one_sided: bool = setting(
        True,
        Stage.ITEMS,
        "Numeric items",
        "Two one-sided items can form any interval.",
        one_of({True: "One-sided (x ≤ c, x > c)", False: "Intervals"}),
    )
    cuts: Any = setting(None, Stage.ITEMS, "Cuts", "Your own cuts for some numeric columns.", _CUTS)
    classifier: str = setting(
        "svm",
        Stage.LEARNING,
        "Classifier",
        "What learns from the items and patterns.",
        one_of({"svm": "Linear SVM", "c45": "C4.5 tree"}),
    )
    C: float | None = setting(
        None,
        Stage.LEARNING,
        "SVM cost (C)",
        "A higher cost fits the training rows more tightly. A set cost gives the plain SVM, with no slopes.",
        number(0.01, 0.1, 1.0, 10.0, low=1e-6, high=1e6, none="Chosen in each fold"),
    )
    class_weight: str | None = setting(
        None,
        Stage.LEARNING,
        "Class weights",
        "Weighing classes equally finds more of a rare one, at some cost in accuracy.",
        one_of({None: "Each row the same", "balanced": "Each class the same"}),
    )

    @classmethod
    def preset(cls, name: str, **changes: Any) -> Self:
        """A named recipe: "default", or "paper" for that of Cheng, Yan, Han and Hsu."""
        check_choice("preset", name, PRESETS)
        return cls(**PRESETS[name]).replace(**changes)

    def to_dict(self) -> dict[str, Any]:
        """The keyword arguments of the same `PatternClassifier`."""
        return super().to_dict() | {"cuts": self.cuts and {name: list(at) for name, at in self.cuts}}


def check_settings(**values: Any) -> None:
    """For functions that take some of the settings as arguments of their own."""
    declared = Settings.declared() | RuleSettings.declared()
    for name, value in values.items():
        declared[name].values.accept(name, value)


def settings_from(settings: Settings | None, changes: dict[str, Any]) -> Settings:
    if not isinstance(settings, Settings | None):
        raise FPCError(
            f"settings must be a Settings object, as in Settings(min_support=0.1); got {settings!r}."
        )
    return (settings or Settings()).replace(**changes)


PRESETS: dict[str, dict[str, Any]] = {
    "default": {},
    "paper": {
        "min_support": 0.1,
        "delta": 3,
        "max_length": 4,
        "max_items": None,
        "binning": "mdl",
        "one_sided": False,
        "C": 0.1,
    },
}
