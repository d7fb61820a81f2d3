"""The small tables of the lessons, made from a name that spells out their numbers."""

import re

import numpy as np
import pandas as pd

_TENURE = (
    "assistant 3 no, assistant 7 yes, professor 2 yes, associate 7 yes, assistant 6 no, associate 3 no, "
    "assistant 2 no, associate 7 no, professor 5 yes, assistant 7 yes, associate 6 yes, professor 3 yes"
)
TENURE_TRAINING_ROWS = 6
_XOR_ROWS = 200


def teaching_frame(name: str) -> tuple[pd.DataFrame, str] | None:
    """The table, with its class last, and a line on what it is."""
    if name == "tenure":
        frame = pd.DataFrame([row.split() for row in _TENURE.split(",")], columns=["rank", "years", "class"])
        return frame.astype({"years": int}), "Twelve academics, and whether they have tenure."
    if match := re.fullmatch(r"xor-([0-4]?[0-9]|50)-([0-4]?[0-9]|50)", name):
        noise, extra = map(int, match.groups())
        return _xor(noise, extra), f"x XOR y, with {noise}% of labels flipped and {extra} irrelevant columns."
    if match := re.fullmatch(r"table" + r"-([0-9]{1,4})" * 4, name):
        cells = pd.DataFrame({"pattern": ["matched"] * 2 + ["unmatched"] * 2, "class": ["yes", "no"] * 2})
        rows = cells.index.repeat([int(count) for count in match.groups()])
        return cells.loc[rows].reset_index(drop=True), "One pattern against the class, as a 2 × 2 table."
    return None


def _xor(noise: int, extra: int) -> pd.DataFrame:
    rng, x, y = np.random.default_rng(0), *np.divmod(np.arange(_XOR_ROWS) % 4, 2)
    flipped = rng.permutation(_XOR_ROWS) < _XOR_ROWS * noise // 100
    irrelevant = {f"z{at + 1}": rng.integers(0, 2, _XOR_ROWS) for at in range(extra)}
    return pd.DataFrame({"x": x, "y": y, **irrelevant, "class": x ^ y ^ flipped}).astype(str)
