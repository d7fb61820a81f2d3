"""Our models beside their peers: AUC, accuracy, log loss, size and fit time."""

import json
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, StratifiedShuffleSplit
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from benchmarks import datasets
from benchmarks.peers import PEERS, TWO_CLASSES_ONLY, peer_size
from benchmarks.report import arguments, print_machine, print_table
from fpc_core import PatternClassifier, PatternEnsembleClassifier, RuleClassifier, ScorecardClassifier
from fpc_core.patterns.bitsets import NO_ITEM

OURS: dict[str, Callable[[], Any]] = {
    "patterns": PatternClassifier,
    "ensemble": PatternEnsembleClassifier,
    "scorecard": ScorecardClassifier,
    "rules": RuleClassifier,
}
GROUPS = {"field": datasets.FIELD, "unseen": datasets.UNSEEN}
HOLD_OUT_FROM = 15_000
MEASURES = {
    "AUC": ("AUC, %", ".1f"),
    "accuracy": ("Accuracy, %", ".1f"),
    "log loss": ("Log loss", ".3f"),
    "size": ("Size: lines, terms, rules or leaves", ",.0f"),
    "items": ("Items a line", ".2f"),
    "seconds": ("Fit time on one core, CPU seconds", ".2f"),
}


def score(name: str, X: pd.DataFrame, y: np.ndarray, train: np.ndarray, test: np.ndarray) -> dict[str, Any]:
    X = X.loc[:, X.iloc[train].notna().any()]  # Boosting fails on an empty column.
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        model = (OURS | PEERS)[name]()
        start = time.process_time()
        model.fit(X.iloc[train], y[train])
        seconds = time.process_time() - start
        chances, is_class = model.predict_proba(X.iloc[test]), np.unique(y[train]) == y[test, None]
    is_card = name == "scorecard" and model.head_.size
    return {
        "AUC": 100 * roc_auc_score(y[test], chances[:, 1]) if y.max() == 1 else np.nan,
        "accuracy": 100 * is_class[np.arange(len(test)), chances.argmax(axis=1)].mean(),
        "log loss": -np.log((chances * is_class).sum(axis=1).clip(1e-3)).mean(),
        "size": model.head_.size if name in OURS else peer_size(name, model),
        "items": (model.head_.itemsets != NO_ITEM).sum(axis=1).mean() if is_card else np.nan,
        "seconds": seconds,
    }


def run(X: pd.DataFrame, y: pd.Series, model: str, folds: int, seed: int, pool: Parallel) -> dict[str, float]:
    """Each measure's mean over the folds."""
    labels = np.unique(y, return_inverse=True)[1]
    if labels.max() > 1 and model in TWO_CLASSES_ONLY:
        return dict.fromkeys(MEASURES, np.nan)
    splitter = (
        StratifiedKFold(folds, shuffle=True, random_state=seed)
        if len(y) < HOLD_OUT_FROM
        else StratifiedShuffleSplit(1, test_size=0.25, random_state=seed)
    )
    with warnings.catch_warnings(action="ignore"):  # lymph has a class of two rows.
        splits = list(splitter.split(X, labels))
    scores = pd.DataFrame(pool(delayed(score)(model, X, labels, *split) for split in splits))
    return scores.mean().to_dict() | {"seconds": scores["seconds"].median()}  # A first fit also loads code.


def kept(path: Path, compute: Callable[[], dict[str, float]]) -> dict[str, float]:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(compute()))
    return json.loads(path.read_text())


def with_means(table: pd.DataFrame, two_class: list[str]) -> pd.DataFrame:
    """A model has a mean over a group of sets only if it was run on them all."""
    groups = {
        "two-class": two_class,
        "two-class without monks-2": [name for name in two_class if name != "monks-2"],
        "the paper's sets": datasets.PAPER,
        "suite": datasets.SUITE,
        "suite without monks-2": [name for name in datasets.SUITE if name != "monks-2"],
        "others": datasets.OTHERS,
        "small, noisy, numeric": datasets.NOISY,
        **GROUPS,
    }
    parts = {title: table[table.index.isin(names)] for title, names in groups.items()}
    means = {f"**mean, {title} ({len(part)})**": part.mean(skipna=False) for title, part in parts.items()}
    whole = pd.concat([table, pd.DataFrame(means).T]).rename_axis("data")
    return whole.dropna(how="all").dropna(how="all", axis=1)


def beside_best_peer(measured: pd.DataFrame) -> pd.DataFrame:
    """For each group of field tables, our models against whichever peer is best on each table."""
    areas, losses, rows = measured["AUC"].unstack(), measured["log loss"].unstack(), {}
    ours, peers = areas.columns.intersection(list(OURS)), areas.columns.intersection(list(PEERS))
    for group, names in GROUPS.items():
        for model in ours if len(peers) and set(names) <= set(areas.index) else ():
            ratios = losses.loc[names, model] / losses.loc[names, peers].min(axis=1)
            rows[f"{group}, {model}"] = {
                "mean AUC less the best peers'": (areas[model] - areas[peers].max(axis=1))[names].mean(),
                "log loss ÷ best peer's, mean": ratios.mean(),
                "at worst": ratios.max(),
            }
    return pd.DataFrame(rows).T


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--folds", type=int, default=5)
    parser.add_argument("--seed", type=int, default=0, help="shuffles the folds")
    parser.add_argument("--sets", nargs="+", default=datasets.ALL, help="names, or field or unseen")
    parser.add_argument("--models", nargs="+", default=[*OURS, *PEERS], choices=[*OURS, *PEERS])
    parser.add_argument("--keep", type=Path, help="a folder of results: what it holds is not run again")
    parser.add_argument("--n-jobs", type=int, default=-1)
    options = parser.parse_args()
    names = dict.fromkeys(name for given in options.sets for name in GROUPS.get(given, [given]))
    results, two_class = {}, []
    with Parallel(options.n_jobs) as pool:
        for name in tqdm(datasets.available(options.folder, list(names))):
            X, y = datasets.load(options.folder, name)
            two_class += [name] * (y.nunique() == 2 and name in datasets.SUITE + datasets.OTHERS)
            for model in options.models:
                compute = partial(run, X, y, model, options.folds, options.seed, pool)
                file_name = f"{model}.{name}.{options.folds}.{options.seed}.json"
                results[name, model] = kept(options.keep / file_name, compute) if options.keep else compute()
    print_machine()
    measured = pd.DataFrame(results).T
    for measure, (title, digits) in MEASURES.items():
        print_table(title, with_means(measured[measure].unstack(sort=False), two_class), digits)
    print_table("Beside the best peer on each table", beside_best_peer(measured), ".3f")


if __name__ == "__main__":
    main()
