"""Information gain is the doubt that a pattern removes."""

from typing import Any

from fpc_core.figures import style
from fpc_core.figures.sketches import box, layer, panel, score_axis, share_axis
from fpc_core.settings.learning import Settings
from fpc_core.teaching.contingency import Contingency, bound_panel, point_under_bound
from fpc_core.teaching.lesson import PAPER, Control, Frame, Lesson, Scene


class Gain(Scene):
    controls = (
        Control("Matched, yes", range(101), 30),
        Control("Matched, no", range(101), 10),
        Control("Unmatched, yes", range(101), 20),
        Control("Unmatched, no", range(101), 40),
    )

    def panels(self) -> list[dict[str, Any]]:
        return [
            panel("Entropy", share_axis("Share of rows"), score_axis("Entropy (bits)", 1), 190),
            bound_panel(190),
        ]

    def frame(self, *values: Any) -> Frame:
        """Each part is as wide as its share of the rows, so the gap under the line is the gain."""
        if not self._has_both_classes(values):
            return Frame("Each class needs at least one row.")
        split = Contingency(*values)
        (before, inside, outside), n_rows = split.entropies, split.sizes.sum()
        bars = [
            box(0, split.support, 0, inside, style.PATTERNS, "Matched"),
            box(split.support, 1, 0, outside, style.NEUTRAL, "Unmatched"),
            layer("line", [0, 1], before, style.ALERT, "Before the split", dash="7 4"),
        ]
        return Frame(
            f"Gain = **{split.gain:.3f} bits**, of at most {split.bound:.3f}: {before:.3f} before − "
            f"{split.matched}/{n_rows} × {inside:.3f} matched − {n_rows - split.matched}/{n_rows} × "
            f"{outside:.3f} unmatched.",
            [bars, point_under_bound(split)],
        )

    def example(self, *values: Any) -> tuple[str, Settings] | None:
        return (Contingency(*values).name, PAPER) if self._has_both_classes(values) else None

    @staticmethod
    def _has_both_classes(values: tuple[Any, ...]) -> bool:
        return any(values[::2]) and any(values[1::2])


LESSON = Lesson(
    "Gain",
    "Information gain is the doubt that a pattern removes",
    "Entropy measures doubt about the class: 1 bit for an even split, 0 for certainty. A pattern divides "
    "the rows into matched and unmatched. Its gain is the entropy before, less that of the two parts "
    "weighted by their size.",
    "make the gain exactly 0, then put the point on the bound. What do such tables have in common?",
    Gain,
)
