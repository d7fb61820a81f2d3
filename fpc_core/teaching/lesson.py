"""A lesson: a claim, and a scene that tests it. One control moves at a time, so frames can be made ahead."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import plotly.graph_objects as go

from fpc_core.figures.sketches import Layer
from fpc_core.runtime.cancel import checkpoint
from fpc_core.runtime.request import Progress
from fpc_core.settings.learning import Settings
from fpc_core.study.study import Study

PAPER = Settings.preset("paper")


Position = tuple[int, ...]  # For each control, the place of its value among its values.


@dataclass(frozen=True)
class Control:
    label: str
    values: Sequence[Any]
    start: Any
    text: Callable[[Any], str] = str

    def to_json(self) -> dict[str, Any]:
        texts = [self.text(value) for value in self.values]
        return {"label": self.label, "texts": texts, "isSwitch": isinstance(self.start, bool)}


@dataclass(frozen=True)
class Frame:
    """`finding` is a sentence, with ** around what is bold. The rest have an entry for each panel."""

    finding: str
    layers: Sequence[Sequence[Layer]] = ()
    headings: Sequence[str] = ()


class Scene:
    controls: ClassVar[tuple[Control, ...]]

    def panels(self) -> list[dict[str, Any]]:
        """The axes, and the layers that no control changes."""
        return []

    def frame(self, *values: Any) -> Frame:
        raise NotImplementedError

    def example(self, *values: Any) -> tuple[str, Settings] | None:
        """The sample and settings that show the same in Explore, if any do."""
        raise NotImplementedError

    @property
    def key(self) -> str:
        return type(self).__name__

    @property
    def doing(self) -> str:
        return "Working ahead of the sliders"

    @property
    def start(self) -> Position:
        return tuple(control.values.index(control.start) for control in self.controls)

    def values(self, at: Position) -> list[Any]:
        return [control.values[place] for control, place in zip(self.controls, at, strict=True)]

    def reachable(self, at: Position) -> list[Position]:
        """Every position that one control can reach from here, the nearest first."""
        reached = {at} | {
            (*at[:moved], place, *at[moved + 1 :])
            for moved, control in enumerate(self.controls)
            for place in range(len(control.values))
        }
        return sorted(reached, key=lambda position: math.dist(position, at))

    def work_out(self, at: Position, progress: Progress | None = None) -> dict[str, Any]:
        """What scene.js needs. `progress` is given it after each frame."""
        positions, frames = self.reachable(at), dict[str, Any]()
        fixed = {"controls": [control.to_json() for control in self.controls], "panels": self.panels()}
        for done, position in enumerate(positions, start=1):
            checkpoint()
            frames[",".join(map(str, position))] = vars(self.frame(*self.values(position)))
            if progress:
                progress(done, len(positions), fixed | {"frames": dict(frames)})
        return fixed | {"frames": frames}


@dataclass(frozen=True)
class OnSample(Scene):
    sample: str
    study: Study

    @property
    def key(self) -> str:
        return f"{super().key} {self.sample}"

    @property
    def doing(self) -> str:
        return f"Mining {self.sample}"


@dataclass(frozen=True)
class Lesson:
    """A scene `OnSample` is played on one of `samples`.

    `figure` makes a chart to stand beside it, with its caption. `more` is folded away: a title, a scene and
    the samples to play it on.
    """

    short_title: str
    claim: str
    story: str
    to_try: str
    scene: Callable[..., Scene]
    samples: Sequence[str] = ()
    figure: Callable[[], tuple[go.Figure, str]] | None = None
    more: tuple[str, type[OnSample], Sequence[str]] | None = None
