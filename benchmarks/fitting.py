"""Fit time beside a forest's, and how time and memory grow with the rows."""

import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier

from benchmarks import datasets
from benchmarks.report import arguments, fastest, print_machine, print_table
from fpc_core import PatternClassifier
from fpc_core.evaluation.comparing.baselines import numeric_columns


def beside_forest(X: pd.DataFrame, y: pd.Series) -> dict[str, float]:
    numbers = numeric_columns(X, X[:1])[0]
    ours = fastest(lambda: PatternClassifier().fit(X, y), 3, 15)[0]
    forest = fastest(lambda: RandomForestClassifier(200, n_jobs=-1, random_state=0).fit(numbers, y), 3, 15)[0]
    return {"ours, s": ours, "forest, s": forest, "ours ÷ forest": ours / forest}


def synthetic(n_rows: int) -> tuple[pd.DataFrame, np.ndarray]:
    """Ten numeric and ten category columns. Two combinations decide the class, and a tenth of it is noise."""
    rng = np.random.default_rng(0)
    numbers = {f"x{at}": rng.normal(size=n_rows) for at in range(10)}
    words = {
        f"c{at}": pd.Categorical.from_codes(rng.integers(0, 5, n_rows), list("abcde")) for at in range(10)
    }
    X = pd.DataFrame(numbers | words)
    truth = ((X["x0"] > 0) & (X["x1"] > -0.5)) | ((X["c0"] == "a") & (X["x2"] < 0))
    return X, truth.to_numpy() ^ (rng.random(n_rows) < 0.1)


def at_scale(n_rows: int) -> dict[str, float]:
    PatternClassifier().fit(*synthetic(1000))
    X, y = synthetic(n_rows)
    seconds, model = fastest(lambda: PatternClassifier().fit(X, y), 3, 30)
    assert not any("sample" in note for note in model.notes_)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return {"seconds": seconds, "peak memory, GB": peak / 1e9}


def main() -> None:
    options = arguments(__doc__).parse_args()
    print_machine()
    # A process for each size, started while this one is still small, so that each has its own peak.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        scale = pd.DataFrame({f"{n:,} rows": pool.submit(at_scale, n).result() for n in (10**5, 10**6)}).T
    print_table("Twenty columns", scale.assign(growth=scale["seconds"] / scale["seconds"].iloc[0]), ".2f")

    names = datasets.available(options.folder, ["iris", "wine", "austral", "german", "adult", "letter"])
    results = {name: beside_forest(*datasets.load(options.folder, name)) for name in names}
    print_table("PatternClassifier, and 200 trees on every core", pd.DataFrame(results).T, ".3f")


if __name__ == "__main__":
    main()
