"""Accuracies that the papers report, to set beside ours."""

from functools import cache
from pathlib import Path

import pandas as pd

CREDIT = (
    "Published figures: Cheng, Yan, Han and Hsu (ICDE 2007), Tables 1 and 2; for CBA and CMAR, Table 3 of "
    "Li, Han and Pei (ICDM 2001). We do not know their protocol."
)


@cache
def published_table() -> pd.DataFrame:
    """Accuracy from 0 to 1, as data sets by methods."""
    return pd.read_csv(Path(__file__).with_suffix(".csv"), index_col="data") / 100


def published(name: str) -> dict[str, float]:
    table = published_table()
    return table.loc[name].dropna().to_dict() if name in table.index else {}
