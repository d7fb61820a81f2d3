"""A column of sequences as flat arrays. A sequence is steps in order, and a step holds one event or more."""

import json
import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fpc_core.data.parsing.values import category_label
from fpc_core.data.terms.lists import split_list
from fpc_core.messages.errors import FPCError
from fpc_core.messages.wording import quote
from fpc_core.runtime.cancel import checkpoint
from fpc_core.runtime.lazy import cached_property

MAX_STEPS = 50_000
LETTERS, ARROW = "", ">"  # Two separators: none, and any arrow.
THEN, WITH = " > ", " + "  # How steps, and the events of one step, are written.
ARROWS = r"[-=]*>+|[→⇒›»➔➜]"
BRACKETS = r"(?s)\[.*\]|\{.*\}"
AWKWARD = r"[>→⇒›»➔➜]| \+ |^[\[({]"  # A name that would not read back as one event.
_PARTING = "\x1f"
_BLOCK_CHARACTERS = 2**23


@dataclass(frozen=True, eq=False)
class Sequences:
    """Row `i` has `events[starts[i]:starts[i + 1]]`, which index `names`, at `steps` that count from 0.

    The events of one step differ, and rise. A row with none is missing.
    """

    names: list[str]
    events: np.ndarray
    steps: np.ndarray
    starts: np.ndarray
    fold_case: bool = True

    @classmethod
    def read(cls, texts: pd.Series, separator: str, fold_case: bool = True) -> Self:
        """From cells as `cell_texts` gives them, a block at a time, as a step's text outweighs its number."""
        cells = texts.fillna("").reset_index(drop=True)
        blocks = cells.str.len().cumsum().to_numpy(np.int64) // _BLOCK_CHARACTERS
        written: dict[str, int] = {}
        codes, lengths = [np.empty(0, np.int32)], [np.empty(0, np.int64)]
        for _, block in cells.groupby(blocks):
            checkpoint()
            split = _split(block, separator)
            lengths.append(np.asarray(pc.list_value_length(split)))
            check_lengths(lengths[-1], texts.name)
            coded = split.flatten().dictionary_encode()
            ids = [written.setdefault(step, len(written)) for step in coded.dictionary.to_pylist()]
            codes.append(np.array(ids, np.int32)[np.asarray(coded.indices)])
        return cls._of_steps(
            list(written), np.concatenate(codes), np.concatenate(lengths), separator, fold_case
        )

    @classmethod
    def _of_steps(
        cls, written: list[str], codes: np.ndarray, lengths: np.ndarray, separator: str, fold_case: bool
    ) -> Self:
        """From each step's place in `written`. An event is named by its commonest spelling."""
        held = [_events(step.upper() if fold_case and separator == LETTERS else step) for step in written]
        uses: Counter[str] = Counter()
        for names, n_steps in zip(held, np.bincount(codes).tolist(), strict=True):
            uses.update(dict.fromkeys(names, n_steps))
        key = str.casefold if fold_case else str
        spellings = dict(
            sorted({key(name): name for name in sorted(sorted(uses), key=uses.__getitem__)}.items())
        )
        ids = {own: at for at, own in enumerate(spellings)}
        table = pa.array([sorted({ids[key(name)] for name in names}) for names in held], pa.list_(pa.int32()))
        taken = table.take(codes)
        offsets, ends = np.asarray(taken.offsets), np.append(0, np.cumsum(lengths))
        sizes = np.diff(offsets)
        # An empty step, as after a last separator, is none.
        number = np.append(np.int32(0), np.cumsum(sizes > 0, dtype=np.int32))
        steps = np.repeat(number[:-1] - np.repeat(number[ends[:-1]], lengths), sizes)
        events = np.array(taken.flatten(), np.int32)
        return cls(list(spellings.values()), events, steps, offsets[ends].astype(np.int64), fold_case)

    def __len__(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def lengths(self) -> np.ndarray:
        """Each row's number of steps."""
        return np.where(np.diff(self.starts) > 0, np.append(np.int32(0), self.steps)[self.starts[1:]] + 1, 0)

    @property
    def rows(self) -> np.ndarray:
        """The row of each event."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.starts))

    def id_of(self, name: str) -> int:
        """An event's place in `names`, in any spelling. One that no row has comes after them all."""
        return self._ids.get(name.casefold() if self.fold_case else name, len(self.names))

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {name.casefold() if self.fold_case else name: at for at, name in enumerate(self.names)}

    def take(self, rows: np.ndarray) -> Self:
        sizes = np.diff(self.starts)[rows]
        starts = np.append(0, np.cumsum(sizes))
        at = np.repeat(self.starts[rows] - starts[:-1], sizes) + np.arange(starts[-1])
        return replace(self, events=self.events[at], steps=self.steps[at], starts=starts)

    def row(self, at: int) -> list[list[int]]:
        """The events of each of its steps."""
        own, found = slice(*self.starts[at : at + 2]), [list[int]() for _ in range(self.lengths[at])]
        for event, step in zip(self.events[own].tolist(), self.steps[own].tolist(), strict=True):
            found[step].append(event)
        return found


def write_steps(steps: list[list[str]]) -> str:
    """A cell that reads back as these steps."""
    if any(re.search(AWKWARD, event) for event in set().union(*steps)):
        return json.dumps(steps, ensure_ascii=False)
    return THEN.join(map(WITH.join, steps))


def check_lengths(lengths: np.ndarray, name: object) -> None:
    if lengths.max(initial=0) > MAX_STEPS:
        raise FPCError(
            f"A sequence in {quote(name)} has {lengths.max():,} steps, over the limit of {MAX_STEPS:,}. "
            "Cut it into shorter ones, or keep the part that matters."
        )


def _split(cells: pd.Series, separator: str) -> pa.LargeListArray:
    """Each cell's steps as written. A list in brackets is one whatever the separator."""
    is_list = cells.str.fullmatch(BRACKETS)
    plain = cells.mask(is_list, "")
    if separator == LETTERS:
        plain = plain.str.replace(r"\s+", "", regex=True)
        check_lengths(plain.str.len().to_numpy(np.int64), cells.name)
        parted = pd.Series(map(_PARTING.join, plain.tolist()), cells.index, dtype="str")
    elif separator == ARROW and plain.str.contains(r"[-=>]>|[→⇒›»➔➜]").any():
        parted = plain.str.replace(ARROWS, _PARTING, regex=True)
    else:
        parted = plain.str.replace(separator, _PARTING)
    if is_list.any():
        parted[is_list] = [_PARTING.join(_listed_steps(cell)) for cell in cells[is_list]]
    return pc.split_pattern(pa.array(parted.tolist(), pa.large_string()), _PARTING)


def _listed_steps(cell: str) -> list[str]:
    try:
        steps = json.loads(cell)
    except (ValueError, RecursionError):
        inner = re.findall(r"[\[({][^\[\](){}]*[\])}]", cell[1:-1]) if re.match(r".\s*[\[({]", cell) else []
        return inner or split_list(cell, lambda _: False)
    return [step if isinstance(step, str) else json.dumps(step) for step in steps if step is not None]


def _events(step: str) -> list[str]:
    """A step of several events is a list of its own, or has " + " between them."""
    if len(step := step.strip()) > 2 and step[0] + step[-1] in ("[]", "{}", "()"):
        return split_list(f"[{step[1:-1]}]", lambda _: False)
    return [label for label in map(category_label, step.split(WITH)) if label]
