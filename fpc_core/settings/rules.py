"""How a rule classifier finds, prunes and applies its rules, and the published ways to do so."""

from dataclasses import dataclass
from typing import Any

from fpc_core.settings.declaration import ON_OFF, Declared, Stage, number, one_of, setting, whole


def _step(is_on: bool, title: str, help: str) -> Any:
    return setting(is_on, Stage.LEARNING, title, help, ON_OFF)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class RuleSettings(Declared):
    """What only `RuleClassifier` takes."""

    search: str = setting(
        "frequent",
        Stage.LEARNING,
        "Find rules",
        "From the frequent patterns, or grown by FOIL gain, which needs no support or confidence.",
        one_of({"frequent": "Frequent patterns", "foil": "FOIL growth"}),
    )
    min_confidence: float = setting(
        0.5,
        Stage.LEARNING,
        "Min confidence",
        "The least share of a rule's rows that are of its class.",
        number(low=0, high=1),
    )
    pessimistic: bool = _step(
        True, "Pessimistic error", "Drop a rule when one with an item fewer has a lower estimated error."
    )
    general_first: bool = _step(
        False, "General first", "Drop a rule when one with only some of its items is as confident."
    )
    chi_squared: bool = _step(
        False, "χ² test", "Drop a rule unless χ² shows, at 5%, that its pattern goes with its class."
    )
    coverage: bool = _step(
        True, "Data coverage", "Keep a rule only if it gets right a row that no better rule matches."
    )
    cover_times: int = setting(
        1,
        Stage.LEARNING,
        "Times to cover",
        "In data coverage, a row remains until this many rules match it.",
        whole(most_on_server=100),
    )
    max_rules: int | None = setting(
        None, Stage.LEARNING, "Most rules", "Keep only the first so many rules.", whole(none="No cap")
    )
    final_cut: bool = _step(
        True,
        "Final cut",
        "After data coverage, end the list where it and its default make the fewest errors.",
    )
    rule_cost: float = setting(
        0.1,
        Stage.LEARNING,
        "Cost of a rule",
        "In the final cut, each rule counts as this many errors.",
        number(low=0, high=1e9),
    )
    voting: str = setting(
        "first",
        Stage.LEARNING,
        "Voting",
        "Follow the first rule that matches, or let all that match vote.",
        one_of(
            {
                "first": "First rule",
                "majority": "Majority",
                "chi_squared": "Weighted χ²",
                "best_five": "Best five",
            }
        ),
    )


_UNPRUNED = {"pessimistic": False, "final_cut": False}
RULE_PRESETS: dict[str, dict[str, Any]] = {
    "default": {},
    "cba": {"per_class": False, "rule_cost": 0},
    "cmar": _UNPRUNED
    | {
        "per_class": False,
        "general_first": True,
        "chi_squared": True,
        "cover_times": 4,
        "voting": "chi_squared",
    },
    "cpar": _UNPRUNED | {"search": "foil", "coverage": False, "voting": "best_five", "max_length": None},
}
