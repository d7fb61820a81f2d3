"""What a list of patterns can be filtered and sorted by. Nothing here loads NumPy."""

from dataclasses import dataclass

from fpc_core.settings.declaration import Declared, Stage, Values, number, one_of, setting, whole

_NAME = Values(
    lambda _, value: None if value is None else str(value),
    {None: "Any item"},
    "an item's or a column's name",
    is_users_text=True,
)
_ORDERS = {"gain": "Gain", "lift": "Lift", "confidence": "Confidence", "count": "Rows"}


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class PatternFilter(Declared):
    """The arguments of `Patterns.filter`, but for the class of interest."""

    containing: str | None = setting(
        None,
        Stage.MINING,
        "Containing",
        "Only patterns with this item, or with a test on this column.",
        _NAME,
    )
    min_lift: float = setting(
        0.0,
        Stage.MINING,
        "Min lift",
        "The least confidence, over the class's share.",
        number(low=0, high=1e9),
    )
    min_confidence: float = setting(
        0.0,
        Stage.MINING,
        "Min confidence",
        "The least share of its rows in its class.",
        number(low=0, high=1),
    )
    min_count: int = setting(1, Stage.MINING, "Min rows", "The fewest rows that it matches.", whole())
    sort: str = setting("gain", Stage.MINING, "Sort by", "The highest comes first.", one_of(_ORDERS))
