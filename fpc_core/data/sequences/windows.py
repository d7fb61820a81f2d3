"""A label for each position of a chain, as in secondary structure: a row for each, with its window."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from fpc_core.data.cells import Cells
from fpc_core.data.limits import check_shape
from fpc_core.data.options import Options
from fpc_core.data.overrides import guessed
from fpc_core.data.parsing.notation import TableNotation
from fpc_core.data.sequences.guessing import molecule_of
from fpc_core.data.table import name_key
from fpc_core.messages.errors import FPCError
from fpc_core.messages.wording import count, quote

CHAIN, POSITION, WINDOW = "sequence_id", "position", "window"
USUAL_WIDTH, WIDEST = 13, 201
_PADDING = "-"
_MOST_LABELS = 12
_GLANCE_ROWS = 200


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
    glance = cells.frame.iloc[:_GLANCE_ROWS].select_dtypes("str").fillna("")
    glance = (
        glance.loc[:, [name for name in glance.columns[:50] if glance[name].str.len().median() >= 8]]
        if options.window is None
        else glance
    )
    chains = [name for name in glance if cells.roles.get(name) == "sequence" or molecule_of(glance[name])]
    pairs = [
        (chain, name)
        for chain in chains
        for name in glance
        if name != chain and _labels(glance[chain], glance[name])
    ]
    if (options.window is None and not pairs) or WINDOW in map(name_key, cells.frame):
        return cells
    if not chains:
        raise FPCError(guessed("window", "No column holds DNA or proteins to slide a window along."))
    chain, target = min(pairs, key=lambda pair: pair[1] != cells.target) if pairs else (chains[0], None)
    options.window = options.window or USUAL_WIDTH
    texts = cells.frame[[chain, *filter(None, [target])]].fillna("")
    frame, labels = sequence_windows(texts[chain], texts[target] if target else None, options.window)
    text = f"Each position of {quote(chain)} is a row, with the {options.window} letters around it"
    options.notes.append(
        guessed("window", f"{text}{f' and its label in {quote(target)}' if target else ''}.")
    )
    # The other columns describe the whole chain, and may tell of its labels.
    others = (
        cells.frame.drop(columns=[*texts, *frame], errors="ignore")
        .iloc[frame[CHAIN] - 1]
        .reset_index(drop=True)
    )
    frame = pd.concat([frame, others, *([labels.rename(target)] if labels is not None else [])], axis=1)
    return Cells(
        frame,
        types=dict.fromkeys(filter(None, [WINDOW, target]), "category"),
        target=target,
        ignored=(CHAIN, POSITION, *others),
        missing_mark="",  # "-" and "." are labels here.
        roles={WINDOW: "sequence"},
    )


def _labels(chains: pd.Series, marks: pd.Series) -> bool:
    """Whether each cell is as long as its chain, and of a few letters that come in stretches."""
    text = "".join(marks.tolist())
    if (chains.str.len() == marks.str.len()).mean() < 0.9 or not 1 < len(set(text)) <= _MOST_LABELS:
        return False
    letters = np.array(list(text))
    by_chance = np.square(np.unique(letters, return_counts=True)[1] / len(letters)).sum()
    is_molecule = set(text.upper()) <= set("ACGTUN-")
    return not is_molecule and bool(
        (letters[1:] == letters[:-1]).mean() > by_chance or chains.str.len().nunique() > 1
    )
