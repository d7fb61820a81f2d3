"""Stated and observed rates of the rarer class on held-out rows, by tenth of the stated probability."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from benchmarks import datasets
from benchmarks.report import arguments, print_table
from fpc_core import (
    C45Classifier,
    PatternClassifier,
    PatternEnsembleClassifier,
    RuleClassifier,
    ScorecardClassifier,
)

MODELS = {
    "patterns": PatternClassifier(),
    "patterns, balanced": PatternClassifier(class_weight="balanced"),
    "patterns, 1% and δ = 50": PatternClassifier(0.01, 50),
    "paper's recipe": PatternClassifier.preset("paper"),
    "ensemble": PatternEnsembleClassifier(),
    "scorecard": ScorecardClassifier(),
    "tree": C45Classifier(),
    "tree on patterns": PatternClassifier(classifier="c45"),
    "rules": RuleClassifier(),
}
SHOWN_TENTHS = (1, 5, 8, 9, 10)


def measure(model: Any, X: pd.DataFrame, y: np.ndarray) -> dict[str, Any]:
    folds = StratifiedKFold(2, shuffle=True, random_state=0)
    with warnings.catch_warnings(action="ignore"):
        stated = cross_val_predict(model, X, y, cv=folds, method="predict_proba")[:, 1]
    tenths = np.array_split(np.lexsort((np.random.default_rng(0).random(len(y)), stated)), 10)
    rates = [f"{100 * stated[rows].mean():.1f} / {100 * y[rows].mean():.1f}" for rows in tenths]
    loss = -np.log(np.where(y, stated, 1 - stated).clip(1e-3)).mean()
    return {"log loss": loss} | {f"tenth {at}": rates[at - 1] for at in SHOWN_TENTHS}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--sets", nargs="+", default=["Default", "telco"])
    options = parser.parse_args()
    for name in datasets.available(options.folder, options.sets):
        X, y = datasets.load(options.folder, name)
        is_rarer = (y == y.value_counts().index[-1]).to_numpy()
        table = pd.DataFrame({title: measure(model, X, is_rarer) for title, model in MODELS.items()}).T
        print_table(f"{name}: stated / observed, %", table.rename_axis("model"), ".3f")


if __name__ == "__main__":
    main()
