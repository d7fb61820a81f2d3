"""A motif, as people read and type it."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Self

from fpc_core.data.sequences.steps import THEN, WITH
from fpc_core.messages.errors import FPCError
from fpc_core.messages.wording import quote

LATER = -1  # The distance to an event that may be in any later step.
_PLACE = re.compile(r"(.+?)\s+at\s+(?:([1-9]\d{0,5})|end(?:\s*[-−]\s*(\d{1,6}))?)", re.DOTALL)
_TIMES = re.compile(r"(.+?),\s*([1-9]\d{0,4})\+\s*times", re.DOTALL)
_QUOTED = r"'(?:[^'\\]|\\.)+'"
_GAP = r"…|(?<=\s)\.\.\.(?=\s)"
_LETTER_PARTS = re.compile(rf"{_QUOTED}|{_GAP}|\S")
_STEP_PARTS = re.compile(rf"({_QUOTED}|{_GAP}|-?>|→|(?<=\s)\+(?=\s))")
_AWKWARD = re.compile(r"""[>→…'"]|\.\.\.|^[.*+]$|(?:^|\s)(?:\+|at|and|times)(?:\s|$)""")


class Motif(NamedTuple):
    """Events, each at a distance in steps from the one before it. The first has the distance `LATER`.

    With a `place`, the first event is in that step: 0 is the first, and -1 the last.
    A row has the motif if it has at least `times` matches that end in different steps.

    >>> Motif.parse("GT.AG at 31", in_letters=True)
    Motif(events=('G', 'T', 'A', 'G'), distances=(-1, 1, 2, 1), place=30, times=1)
    >>> Motif.parse("log in>*>cart + coupon ... pay", in_letters=False).text(in_letters=False)
    'log in > * > cart + coupon … pay'
    """

    events: tuple[str, ...]
    distances: tuple[int, ...]
    place: int | None = None
    times: int = 1

    def text(self, in_letters: bool) -> str:
        text = ""
        for event, distance in zip(self.events, self.distances, strict=True):
            if distance > 0:
                text += "." * (distance - 1) if in_letters else THEN + f"*{THEN}" * (distance - 1)
            elif text:
                text += WITH if distance == 0 else " … "
            is_plain = not _AWKWARD.search(event) and (len(event) == 1 or not in_letters)
            text += event if is_plain else "'" + re.sub(r"['\\]", r"\\\g<0>", event) + "'"
        if self.place is None:
            return text if self.times == 1 else f"{text}, {self.times}+ times"
        return f"{text} at {self.place + 1}" if self.place >= 0 else f"{text} at end{self.place + 1 or ''}"

    @classmethod
    def parse(cls, text: str, in_letters: bool) -> Self:
        body, place, times = text.strip(), None, 1
        if repeated := _TIMES.fullmatch(body):
            body, times = repeated[1], int(repeated[2])
        elif placed := _PLACE.fullmatch(body):
            body, place = placed[1], int(placed[2]) - 1 if placed[2] else -1 - int(placed[3] or 0)
        events, distances, distance = list[str](), list[int](), LATER
        for part in _LETTER_PARTS.findall(body) if in_letters else map(str.strip, _STEP_PARTS.split(body)):
            if part in ("…", "...", "+"):
                distance = 0 if part == "+" else LATER
            elif part in (".", "*") and distance > 0:
                distance += 1
            elif part in (".", "*"):
                events.clear()
                break
            elif part not in ("", ">", "->", "→"):
                events.append(re.sub(r"\\(.)", r"\1", part[1:-1]) if re.fullmatch(_QUOTED, part) else part)
                distances.append(distance if distances else LATER)
                distance = 1
        if not events or distance != 1:
            examples = (
                "GT.AG, A … T, G at 31 or G at end" if in_letters else "a > * > b, a … b, a at 1 or a at end"
            )
            raise FPCError(f"{quote(text)} is no motif. It starts and ends with a step, as in {examples}.")
        return cls(tuple(events), tuple(distances), place, times)

    def first_match(self, ids: Sequence[int], row: Sequence[Sequence[int]]) -> list[int]:
        """The step of each event where it first matches the row, or nothing. `ids` number its events."""
        reached: list[list[int]] = []
        for event, distance in zip(ids, self.distances, strict=True):
            if not reached and self.place is not None:
                steps: Sequence[int] = [self.place + len(row) * (self.place < 0)]
            elif distance == LATER:
                steps = range(reached[-1][0] + 1 if reached else 0, len(row))
            else:
                steps = [step + distance for step in reached[-1]]
            reached.append([step for step in steps if 0 <= step < len(row) and event in row[step]])
            if not reached[-1]:
                return []
        found = [reached.pop()[0]]
        for steps, distance in zip(reached[::-1], self.distances[:0:-1], strict=True):
            found.append(
                max(step for step in steps if step < found[-1]) if distance == LATER else found[-1] - distance
            )
        return found[::-1]
