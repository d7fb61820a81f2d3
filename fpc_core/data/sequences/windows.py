"""A label for each position of a chain, as in secondary structure: a row for each, with its window."""

from collections.abc import Iterable
from itertools import permutations

import numpy as np
import pandas as pd

from fpc_core.data.cells import Cells
from fpc_core.data.limits import check_shape
from fpc_core.data.options import Options
from fpc_core.data.overrides import remedy
from fpc_core.data.parsing.notation import TableNotation
from fpc_core.data.sequences.files import CLASS, SEQUENCE
from fpc_core.data.sequences.guessing import molecule_of
from fpc_core.data.table import name_key
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note
from fpc_core.messages.wording import count, quote

CHAIN, POSITION, WINDOW = "sequence_id", "position", "window"
USUAL_WIDTH, WIDEST = 13, 201
_PADDING = "-"
_MOST_LABELS = 12
_GLANCE_ROWS, _GLANCE_COLUMNS = 50, 30


def sequence_windows(
    sequences: Iterable[str], labels: Iterable[str] | None = None, width: int = USUAL_WIDTH
) -> tuple[pd.DataFrame, pd.Series | None]:
    """Make a row of each position of each chain, to predict its label from the letters around it.

    Parameters
    ----------
    sequences : iterable of str
        The chains, a letter a position.
    labels : iterable of str, optional
        For each chain, a letter a position. Leave them out for chains to be predicted.
    width : int
        An odd number of letters. Past a chain's ends they are "-".

    Returns
    -------
    X : DataFrame
        `window` is a sequence. `sequence_id` numbers the chains, and keeps each in one fold. `position`
        counts from 1. Neither is a feature.
    y : Series of str, or None

    Examples
    --------
    >>> X, y = sequence_windows(["GVT", "AP"], ["-ee", "hh"], width=3)
    >>> X["window"].tolist(), y.tolist()
    (['-GV', 'GVT', 'VT-', '-AP', 'AP-'], ['-', 'e', 'e', 'h', 'h'])
    """
    if isinstance(width, bool) or not isinstance(width, int) or width % 2 == 0 or not 0 < width <= WIDEST:
        raise FPCError(f"A window's width must be an odd number from 1 to {WIDEST}, not {width!r}.")
    chains = ["".join(chain.split()) for chain in _texts(sequences, "sequences")]
    lengths = np.array([len(chain) for chain in chains], np.int64)
    check_shape(lengths.sum(), width)
    padded = (_PADDING * (width // 2) + chain + _PADDING * (width // 2) for chain in chains)
    frame = pd.DataFrame(
        {
            CHAIN: np.repeat(np.arange(1, len(chains) + 1), lengths),
            POSITION: np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths) + 1,
            WINDOW: pd.array(
                [text[at : at + width] for text in padded for at in range(len(text) - width + 1)], "str"
            ),
        }
    )
    X = TableNotation(roles={CHAIN: "ignored", POSITION: "ignored", WINDOW: "sequence"}).attach(frame)
    if labels is None:
        return X, None
    marks = _texts(labels, "labels")
    if len(marks) != len(chains):
        raise FPCError(f"There are {count(len(chains), 'sequence')}, but labels for {len(marks):,}.")
    for at, (chain, own) in enumerate(zip(chains, marks, strict=True), 1):
        if len(own) != len(chain):
            raise FPCError(
                f"Sequence {at:,} has {count(len(chain), 'letter')} but {count(len(own), 'label')}."
            )
    return X, pd.Series(list("".join(marks).replace(" ", "_")), dtype="str", name="class")


def _texts(cells: Iterable[str], name: str) -> list[str]:
    texts = [cells] if isinstance(cells, str) else list(cells)
    if not all(isinstance(text, str) for text in texts):
        raise FPCError(f"{name} must be strings, with a letter for each position.")
    return texts


def as_windows(cells: Cells, options: Options) -> Cells:
    """A row for each position, if `window` asks for that or a column has a label for each letter."""
    glance = cells.frame.iloc[:_GLANCE_ROWS, :_GLANCE_COLUMNS]
    texts = {
        name: [cell if isinstance(cell, str) else "" for cell in column]
        for name, column in zip(glance, glance.to_numpy(object).T, strict=True)
    }
    chain, target = _chain_and_labels(texts, options.format == "residues")
    if (options.window is None and target is None) or WINDOW in map(name_key, texts):
        return cells
    options.window = options.window or USUAL_WIDTH
    used = cells.frame[[chain, *filter(None, [target])]].fillna("")
    frame, labels = sequence_windows(used[chain], used[target] if target else None, options.window)
    text = f"Each position of {quote(chain)} is a row, with the {options.window} letters around it"
    fix = remedy(("window", "format"), "For another width, set {}. For a row a chain, set {} to csv.")
    fix = fix if options.format == "csv" else remedy("window")
    options.notes.append(
        Note("window", f"{text}{f' and its label in {quote(target)}' if target else ''}.", fix)
    )
    # The other columns describe the whole chain, and may tell of its labels.
    others = cells.frame.drop(columns=[*used, *frame], errors="ignore").iloc[frame[CHAIN] - 1]
    frame = pd.concat([frame, others.reset_index(drop=True)], axis=1)
    return Cells(
        frame.assign(**{target: labels}) if target else frame,
        types=dict.fromkeys(filter(None, [WINDOW, target]), "category"),
        target=target,
        ignored=(CHAIN, POSITION, *others),
        missing_mark="",  # "-" and "." are labels here.
        roles={WINDOW: "sequence"},
    )


def _chain_and_labels(texts: dict[str, list[str]], are_residues: bool) -> tuple[str, str | None]:
    """The column with most letters, unless a column of molecules has one of labels: that with the fewest."""
    if are_residues:
        return SEQUENCE, CLASS
    long = {name: cells for name, cells in texts.items() if sum(map(len, cells)) >= 8 * len(cells)}
    pairs = [
        (chain, marks)
        for chain, marks in permutations(long, 2)
        if _are_labels(long[chain], long[marks]) and molecule_of(pd.Series(long[chain], dtype="str"))
    ]
    if pairs:
        return min(pairs, key=lambda pair: len(set("".join(long[pair[1]]))))
    return max(
        texts, key=lambda name: (name == SEQUENCE, sum(len(cell) for cell in texts[name] if cell.isalpha()))
    ), None


def _are_labels(chains: list[str], marks: list[str]) -> bool:
    """Whether each cell is as long as its chain, and has a few letters. Codes of one length only look so."""
    if sum(len(chain) == len(own) for chain, own in zip(chains, marks, strict=True)) < 0.9 * len(chains):
        return False
    letters = np.array(list("".join(marks).upper()))
    alphabet, uses = np.unique(letters, return_counts=True)
    if not 1 < len(alphabet) <= _MOST_LABELS or set(alphabet) <= set("ACGTUN-"):
        return False
    come_in_stretches = (letters[1:] == letters[:-1]).mean() > (1 + np.square(uses / len(letters)).sum()) / 2
    return len(set(map(len, chains))) > 1 or (bool(come_in_stretches) and len(chains[0]) > 15)
