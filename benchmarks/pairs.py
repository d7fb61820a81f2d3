"""Planted pairs on wide tables, with default settings."""

from itertools import product

import numpy as np
import pandas as pd

from benchmarks.report import print_table
from fpc_core import PatternClassifier

CASES = ("ticks", "numbers", "words", "words and a list")


def planted(case: str, n_rows: int, seed: int = 0, width: int = 1000) -> tuple[pd.DataFrame, np.ndarray]:
    """The class is the XOR of two of `width` columns, or of two of five times as many words."""
    rng = np.random.default_rng(seed)
    if case in ("ticks", "numbers"):
        values = rng.normal(size=(n_rows, width + 2))
        first, second = rng.choice(width, 2, replace=False)
        X = pd.DataFrame(values > 0 if case == "ticks" else values).add_prefix("x")
        return X, (values[:, first] > 0) ^ (values[:, second] > 0)
    words = np.array(["".join(letters) for letters in rng.choice(list("bcdfghklmnprstv"), (5 * width, 7))])
    frequencies = 1 / np.arange(20, len(words) + 20)
    drawn = rng.choice(words, (n_rows, 40), p=frequencies / frequencies.sum())
    has = rng.random((n_rows, 2)) < 0.5
    drawn[has[:, 0], 0], drawn[has[:, 1], 1] = "refund", "broken"
    X, y = pd.DataFrame({"text": map(" ".join, rng.permuted(drawn, axis=1))}), has[:, 0] ^ has[:, 1]
    if case == "words":
        return X, y
    tags, is_tagged = np.array(["mail", "phone", "chat", "shop", "app"]), rng.random((n_rows, 5)) < 0.5
    return X.assign(by=["; ".join(rng.permutation(tags[own])) for own in is_tagged]), y & is_tagged[:, 1]


def accuracy(X: pd.DataFrame, y: np.ndarray, n_rows: int) -> float:
    return 100 * PatternClassifier().fit(X[:n_rows], y[:n_rows]).score(X[n_rows:], y[n_rows:])


def main() -> None:
    results = {}
    for case, n_rows in product(CASES, (500, 2000)):
        X, y = planted(case, n_rows + 1000)
        shuffled = np.random.default_rng(1).permutation(y)
        results[f"{case}, {n_rows:,} rows"] = {
            "planted": accuracy(X, y, n_rows),
            "classes shuffled": accuracy(X, shuffled, n_rows),
            "majority": 100 * max(y.mean(), 1 - y.mean()),
        }
    print_table("Accuracy on 1,000 new rows, %", pd.DataFrame(results).T, ".1f")


if __name__ == "__main__":
    main()
