"""The choices that decide which items a table gets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from fpc_core.settings.checks import check_whole
from fpc_core.settings.declaration import Stage
from fpc_core.settings.learning import Settings, check_settings, checked_cuts


@dataclass(frozen=True)
class Recipe:
    """The parameters of `ItemEncoder`, checked."""

    binning: str = "mdl"
    n_bins: int = 4
    cuts: Mapping[str, Sequence[float]] | None = None
    one_sided: bool = False
    negations: bool = False
    max_categories: int = 50

    def __post_init__(self) -> None:
        check_settings(binning=self.binning, n_bins=self.n_bins)
        check_whole("max_categories", self.max_categories)
        object.__setattr__(self, "cuts", checked_cuts(self.cuts))

    @classmethod
    def of(cls, settings: Settings) -> Self:
        names = [name for name, own in settings.declared().items() if own.stage == Stage.ITEMS]
        return cls(**{name: getattr(settings, name) for name in names})
