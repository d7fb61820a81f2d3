"""The settings that judge a model and set its threshold. They change nothing that is learned."""

from dataclasses import dataclass
from typing import Any, Self

from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note, Remedy
from fpc_core.settings.declaration import Declared, Stage, Values, number, one_of, setting, whole
from fpc_core.settings.metrics import METRICS


def _class_name(name: str, value: Any) -> Any:
    value = value.item() if hasattr(value, "item") and not getattr(value, "ndim", 0) else value
    if not isinstance(value, str | int | float | None):
        raise FPCError(f"{name} must be the name of one class; got {value!r}.")
    return value


_CLASS = Values(_class_name, {None: "The rarest"}, "a class's name", is_users_text=True)
_COST = number(low=1e-9, high=1e12, none="Not given")


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Judging(Declared):
    """What the verdict, Tune and the live curve go by. `Study.judging` fills in the metric."""

    metric: str | None = setting(
        None,
        Stage.JUDGING,
        "Judge by",
        "What the verdict and the tuning go by.",
        one_of({None: "Automatic"} | {name: metric.title for name, metric in METRICS.items()}),
    )
    focus: Any = setting(
        None, Stage.JUDGING, "Class of interest", "The class to find. By default the rarest.", _CLASS
    )


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ThresholdSettings(Declared):
    """The threshold for the class of interest: as given, or from two costs, or from a capacity."""

    threshold: float | None = setting(
        None,
        Stage.JUDGING,
        "Threshold",
        "Predict the class of interest from this probability up.",
        number(low=0, high=1, none="The likeliest class"),
    )
    miss_cost: float | None = setting(
        None, Stage.JUDGING, "Cost of a miss", "What it costs to miss a row of the class of interest.", _COST
    )
    alarm_cost: float | None = setting(
        None, Stage.JUDGING, "Cost of a false alarm", "What it costs to flag a row of another class.", _COST
    )
    capacity: int | None = setting(
        None,
        Stage.JUDGING,
        "Rows to act on",
        "Flag at most this many rows in a table of this size.",
        whole(none="No limit"),
    )

    @property
    def fixed_threshold(self) -> float | None:
        """What follows without looking at any row. With costs, flagging and passing cost the same there."""
        if self.threshold is None and self.miss_cost and self.alarm_cost:
            return self.alarm_cost / (self.alarm_cost + self.miss_cost)
        return self.threshold

    def checked(self) -> Self:
        """Apart from the declaration, since a page sets one field at a time."""
        if (self.miss_cost is None) != (self.alarm_cost is None):
            both = Remedy(
                "Give both miss_cost and alarm_cost.", "Give both --miss-cost and --alarm-cost.", ""
            )
            raise FPCError(Note("threshold", "One cost says nothing without the other.", both))
        if self.threshold is not None and self.capacity is not None:
            page = "Clear the threshold to go by the rows."
            one = Remedy("Give threshold or capacity.", "Give --threshold or --capacity.", page)
            raise FPCError(
                Note("threshold", "A threshold and a number of rows would set two thresholds.", one)
            )
        return self
