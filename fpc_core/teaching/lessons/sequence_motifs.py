"""Patterns find the boxes that biologists know."""

import re
from typing import Any, NamedTuple

import numpy as np

from fpc_core.figures import style
from fpc_core.figures.sketches import axis, box, label, layer, panel, share_axis
from fpc_core.settings.learning import Settings
from fpc_core.study.study import Study
from fpc_core.teaching.lesson import Control, Frame, Lesson, OnSample

MOTIF_SETTINGS = Settings(max_length=1)
_FIRST, _LENGTH = -50, 57  # Counted from where copying starts, which is +1. There is no 0.
# Each box's consensus (Harley and Reynolds, 1987), and where it fits this sample's promoters best.
BOXES = {"−35 box": ("TTGACA", -36), "−10 box": ("TATAAT", -14)}


class Telling(NamedTuple):
    """A run, or a letter at a place. `covered` has where it lies in the promoters, and in the others."""

    letters: str
    is_placed: bool
    gain: float
    covered: list[np.ndarray]

    @property
    def peak(self) -> int:
        return _FIRST + int(self.covered[0].sum(axis=0).argmax())

    @property
    def box(self) -> str | None:
        """The one that it is part of, where it lies most often."""
        fits = (
            name
            for name, (consensus, start) in BOXES.items()
            if re.search(self.letters, consensus) and 0 <= self.peak - start < len(consensus)
        )
        return next(fits, None)


def ranked(study: Study, rank: int) -> Telling:
    """The motif with this rank in gain, from 1, leaving out orders. A run's text is a regular expression."""
    found, whole = study.whole.mined(MOTIF_SETTINGS), study.whole
    texts = ((str(found.items[found.itemsets[at, 0]].value), found.gain[at]) for at in found.order(10 * rank))
    text, gain = [own for own in texts if "…" not in own[0]][rank - 1]
    letters, _, place = text.partition(" at ")
    covered = np.zeros((len(whole.labels), _LENGTH), bool)
    for row, dna in zip(covered, whole.frame["dna"], strict=True):
        for match in re.finditer(f"(?={letters})", dna):
            row[match.start() : match.start() + len(letters)] |= place in ("", str(match.start() + 1))
    is_promoter = whole.classes[whole.labels] == "promoter"
    return Telling(letters, bool(place), gain, [covered[is_promoter], covered[~is_promoter]])


class Motifs(OnSample):
    controls = (Control("Motif, by its rank in gain", range(1, 13), 1),)

    def panels(self) -> list[dict[str, Any]]:
        ticks = [(at, f"{at}".replace("-", "−")) for at in range(_FIRST, 0, 10)] + [(0, "+1")]
        across = axis("Letters from where copying starts", _FIRST - 1, _FIRST + _LENGTH, ticks)
        known = []
        for name, (letters, start) in BOXES.items():
            known += [
                box(start - 0.5, start + 5.5, 0, 0.9, style.NEUTRAL, opacity=0.15),
                label(start + 2.5, 0.9, [f"{name}: {letters}"]),
            ]
        return [panel("Where the motif lies", across, share_axis("Rows with it there"), 260, known)]

    def frame(self, *values: Any) -> Frame:
        motif = ranked(self.study, values[0])
        name = f"{motif.letters} at {motif.peak}".replace("-", "−") if motif.is_placed else motif.letters
        inside, outside = (part.any(axis=1).mean() for part in motif.covered)
        likeness = f"It is part of the **{motif.box}**." if motif.box else "It is part of neither box."
        lines = zip(motif.covered, (style.PATTERNS, style.NEUTRAL), ("Promoters", "Others"), strict=True)
        return Frame(
            f"**{name}** is in {inside:.0%} of the promoters and {outside:.0%} of the others, a gain of "
            f"{motif.gain:.2f} bits. {likeness}",
            [[layer("line", _FIRST + np.arange(_LENGTH), part.mean(axis=0), *look) for part, *look in lines]],
        )

    def example(self, *values: Any) -> tuple[str, Settings]:
        return self.sample, MOTIF_SETTINGS


LESSON = Lesson(
    "Motifs",
    "Patterns find the boxes that biologists know",
    "A promoter is the stretch of DNA where the copying of a gene starts. In *E. coli* it has two boxes, "
    "about 35 and 10 letters before that place. The miner is told nothing of them: it ranks runs of letters, "
    "and single letters at a place, by their gain. A dot stands for any letter.",
    "step through the motifs. Which box is found by its place, and which by its letters? Why?",
    Motifs,
    ["promoters"],
)
