"""Are findings real, whole, steady and fairly measured? Beside three other tools."""

import resource
import time
import warnings
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from itertools import combinations, product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks import planted
from benchmarks.datasets import FIELD, available, load
from benchmarks.findings_peers import Claim, by_gain, slices, subgroups
from benchmarks.report import arguments, print_machine, print_table, timed
from fpc_core import Findings, Study, find_differences, find_errors, find_segments, load_sample

SHUFFLED = "austral breast car diabetes german heart iris sonar tic-tac-toe telco".split()  # noqa: SIM905
Method = Callable[..., list[Claim]]
Figures = Iterator[tuple[str, float]]


def ours(X: pd.DataFrame, values: np.ndarray, **split: Any) -> list[Claim]:
    return _claims(find_segments(X, values, focus=True if values.dtype == bool else None, **split))


def _claims(found: Findings) -> list[Claim]:
    return [
        Claim(frozenset(item.feature for item in own.items), own.rows, own.low, own.high, own.estimate)
        for own in found.confirmed
    ]


METHODS: dict[str, Method] = {"findings": ours, "gain": by_gain, "pysubgroup": subgroups, "sliceline": slices}


def _is_rarest(y: np.ndarray) -> np.ndarray:
    return y == pd.Series(y).value_counts().idxmin()


def on_noise(method: Method, n_tables: int, folder: Path | None) -> Figures:
    """The share of tables with any finding. Peers know no groups or counts, and get the plain rows."""

    def classes(X: pd.DataFrame, y: np.ndarray, **split: Any) -> list[Any]:
        return Study(X, y, **split).findings().confirmed if method is ours else method(X, _is_rarest(y))

    def grouped(seed: int) -> list[Any]:
        X, y, groups = planted.clustered_noise(seed)
        return classes(X, y, groups=groups)

    def dated(seed: int) -> list[Any]:
        X, y = planted.dated_noise(seed)
        return classes(X if method is ours else X.assign(day=X["day"].dt.month_name()), y)

    def halved(seed: int) -> list[Any]:
        X = planted.noise_table(seed)[0]
        return find_differences(X[::3], X.drop(X.index[::3])).confirmed

    tables = [load(folder, name) for name in available(folder, SHUFFLED)]

    def shuffled(seed: int) -> list[Any]:
        X, y = tables[seed % len(tables)]
        return classes(X, np.random.default_rng(seed).permutation(y.to_numpy(str)))

    kinds = {
        "plain": lambda seed: classes(*planted.noise_table(seed)),
        "shuffled real tables": shuffled,
        "groups": grouped,
        "dates": dated,
    }
    if method is not by_gain:
        kinds["heavy tails"] = lambda seed: method(*planted.heavy_noise(seed))
    if method is ours:
        kinds |= {"counts": lambda seed: classes(*planted.counted_noise(seed)), "two like tables": halved}
    for kind, run in kinds.items():
        yield (
            f"{kind}: tables with a finding, %",
            100 * np.mean([bool(run(seed)) for seed in range(n_tables)]),
        )


def on_planted(method: Method, n_tables: int, _: Path | None) -> Figures:
    """A class, a weaker one, a spend, and the log loss of a model that knows nothing of the segments."""
    for kind in ["class", "weaker class", *["number", "log loss"] * (method is not by_gain)]:
        recovered, strays, covered, excess, seconds = [], [], [], [], 0.0
        for seed in range(n_tables):
            table = planted.planted_table(seed, rates=(0.25, 0.4) if "weaker" in kind else (0.45, 0.7))
            values, truth = table.y == "yes", table.chance
            if kind == "number":
                values, truth = planted.planted_amounts(table, seed)
            elif kind == "log loss":
                chances = np.random.default_rng([seed, 3]).uniform(0.05, 0.15, len(truth))
                values = -np.log(np.where(values, chances, 1 - chances))
                truth = -truth * np.log(chances) - (1 - truth) * np.log(1 - chances)
            start = time.process_time()
            if kind == "log loss" and method is ours:
                claims = _claims(find_errors(table.X, table.y, chances))
            else:
                claims = method(table.X, values)
            seconds += time.process_time() - start
            recovered += [any(own.columns == columns for own in claims) for columns in table.segments]
            strays.append(
                sum(not any(own.columns <= columns for columns in table.segments) for own in claims)
            )
            covered += [own.low <= truth[own.rows].mean() <= own.high for own in claims]
            excess += [own.estimate / truth[own.rows].mean() - 1 for own in claims]
        yield f"{kind}: segments recovered, %", 100 * np.mean(recovered)
        yield f"{kind}: other findings a table", np.mean(strays)
        yield f"{kind}: intervals that cover the truth, %", 100 * np.mean(covered)
        yield f"{kind}: estimate over the truth, %", 100 * np.mean(excess)
        yield f"{kind}: processor seconds a table", seconds / n_tables
    X, y = load_sample("tic-tac-toe")
    grid = np.array(X.columns).reshape(3, 3)
    lines = {frozenset(line) for line in (*grid, *grid.T, grid.diagonal(), grid[::-1].diagonal())}
    is_won = (y == "positive").to_numpy()
    is_line = [own.columns in lines and is_won[own.rows].all() for own in method(X, is_won)]
    yield "tic-tac-toe: x's winning lines before anything else", [*is_line, False].index(False)


def steadiness(folder: Path | None) -> pd.DataFrame:
    """The mean Jaccard of the first five findings' columns, between four runs."""
    found: dict[str, dict[str, float]] = {}
    for name, share in product(available(folder, [*FIELD, "sonar"]), (1, 0.95)):
        (X, y), columns = load(folder, name), []
        for seed in range(4):
            rows = X.sample(frac=share, random_state=seed).index
            first = Study(X.loc[rows], y[rows], random_state=seed).findings().confirmed[:5]
            columns.append({item.feature for own in first for item in own.items})
        overlaps = [len(a & b) / len(a | b) if a | b else 1 for a, b in combinations(columns, 2)]
        title = "other seeds and row orders" if share == 1 else "and 5% of the rows dropped"
        found.setdefault(title, {})[name] = np.mean(overlaps)
    table = pd.DataFrame(found)
    return pd.concat([table, table.mean().to_frame("mean").T])


def at_scale(n_rows: int) -> pd.DataFrame:
    """A planted table of 20 columns. The memory is the whole process's, with the table."""
    table = planted.planted_table(0, n_rows)
    X = table.X.astype(dict.fromkeys(table.X.select_dtypes(exclude="number"), "category"))
    customers, is_later = np.arange(n_rows) // 5, np.random.default_rng(0).random(n_rows) < table.chance + 0.2
    questions = {
        "class": lambda: find_segments(X, table.y),
        "class, in groups of five": lambda: find_segments(X, table.y, groups=customers),
        "number": lambda: find_segments(X, planted.planted_amounts(table, 0)[0]),
        "errors": lambda: find_errors(X, table.y, np.full(n_rows, "no")),
        "differences": lambda: find_differences(X[~is_later], X[is_later]),
    }
    figures = {}
    for name, ask in questions.items():
        start, (seconds, claims) = time.process_time(), timed(lambda ask=ask: _claims(ask()))
        figures[name] = {
            "seconds": seconds,
            "processor seconds": time.process_time() - start,
            "peak GB so far": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6,
            "of 3 segments": len({own.columns for own in claims} & {*table.segments}),
            "findings": len(claims),
        }
    return pd.DataFrame(figures).T


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--noise", type=int, default=200, help="noise tables of each kind")
    parser.add_argument("--planted", type=int, default=50, help="tables with planted segments, of each kind")
    parser.add_argument("--rows", type=int, default=1_000_000, help="for the time at scale")
    parser.add_argument("--only", choices=["noise", "planted", "steady", "scale"], action="append")
    parser.add_argument("--method", choices=METHODS, action="append", help="default: all that are installed")
    options = parser.parse_args()
    parts = options.only or ["noise", "planted", "steady", "scale"]
    warnings.simplefilter("ignore")
    names = options.method or [name for name in METHODS if name in ("findings", "gain") or find_spec(name)]
    print_machine()
    for name in names:  # Kernels compile, and modules load, on first use.
        X, y = planted.noise_table(3)
        METHODS[name](X, _is_rarest(y))
    for part, run, n_tables in (("noise", on_noise, options.noise), ("planted", on_planted, options.planted)):
        if part in parts:
            results = {name: dict(run(METHODS[name], n_tables, options.folder)) for name in names}
            print_table(f"{n_tables} {part} tables of each kind", pd.DataFrame(results), ".2f")
    if "steady" in parts:
        print_table("Steadiness", steadiness(options.folder), ".2f")
    if "scale" in parts:
        print_table(f"{options.rows:,} rows", at_scale(options.rows), ".1f")


if __name__ == "__main__":
    main()
