"""What a slider move and a Tune grid cost in the library."""

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import cross_val_score

from benchmarks.report import fastest, print_machine, print_table, timed
from fpc_core import Study, load_sample
from fpc_core.evaluation.comparing.baselines import numeric_columns

MOVES = [{"min_support": percent / 100} for percent in (6, 4, 8, 3, 10, 2)] + [
    {"delta": d} for d in (3, 7, 9)
]


def slider(X: pd.DataFrame, y: pd.Series) -> dict[str, float]:
    """Every move is to a new value. One core for each side."""
    study, numbers = Study(X, y), numeric_columns(X, X[:1])[0]
    study.explore(), study.evaluate()
    moves = [timed(lambda to=to: (study.explore(**to), study.evaluate(**to)))[0] for to in MOVES]  # type: ignore[misc]
    forest = fastest(lambda: cross_val_score(RandomForestClassifier(random_state=0), numbers, y, cv=10))[0]
    median = float(np.median(moves))
    return {
        "move, s": median,
        "forest, s": forest,
        "÷ forest": median / forest,
        "slowest": max(moves) / forest,
    }


def grid(X: pd.DataFrame, y: pd.Series) -> dict[str, float]:
    cell = fastest(lambda: Study(X, y).tune(supports=[0.05], deltas=[5], nested=False), 3)[0]
    cells = fastest(lambda: Study(X, y).tune(nested=False), 3, 10)[0]
    return {"one cell, s": cell, "48 cells, s": cells, "÷ one cell": cells / cell}


def main() -> None:
    print_machine()
    samples = {name: load_sample(name) for name in ("austral", "sonar")}
    for title, measure in (("A slider move", slider), ("A Tune grid", grid)):
        print_table(title, pd.DataFrame({name: measure(*data) for name, data in samples.items()}).T, ".2f")


if __name__ == "__main__":
    main()
