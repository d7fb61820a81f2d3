"""How soon Compare and Tune show a first estimate on a large table, and how near it is."""

import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import pandas as pd

from benchmarks.datasets import load
from benchmarks.report import arguments, print_machine, print_table
from fpc_core import Settings, Study, load_sample
from fpc_core.evaluation.comparing.methods import USUAL_METHODS
from fpc_core.messages.errors import Cancelled
from fpc_core.settings.judging import Judging
from fpc_core.study.estimates import compare_in_stages, tune_in_stages


def first_estimate(run: Callable[..., Any], is_enough: Callable[[Any], bool]) -> dict[str, float]:
    start, cpu, found = time.perf_counter(), time.process_time(), dict[str, float]()

    def watch(_: int, __: int, so_far: Any) -> None:
        if so_far is not None and is_enough(so_far):
            found.update({"s": time.perf_counter() - start, "CPU s": time.process_time() - cpu})
            found["accuracy"] = so_far.to_frame()["accuracy"].max()
            raise Cancelled

    with suppress(Cancelled), warnings.catch_warnings(action="ignore"):  # joblib regrets the unused tasks.
        run(progress=watch)
    return found


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--name", default="letter", help="the table")
    options = parser.parse_args()
    X, y = load(options.folder, options.name)
    Study(*load_sample("iris"), folds=2).evaluate(metric="auc")  # Loads the kernels, as a server has.
    compare = partial(compare_in_stages, methods=USUAL_METHODS)
    cases = {
        "Compare, a verdict": (compare, lambda result: result.verdict is not None),
        "Tune, a row of cells": (tune_in_stages, lambda _: True),
        "Tune, every cell": (tune_in_stages, lambda grid: grid.is_filled),
    }
    found = {
        name: first_estimate(partial(run, Study(X, y, n_jobs=-1), Settings(), Judging()), is_enough)
        for name, (run, is_enough) in cases.items()
    }
    print_machine()
    print_table(
        f"A first estimate on {options.name}",
        pd.DataFrame(found).T,
        {"accuracy": ".1%", "s": ".1f", "CPU s": ".1f"},
    )


if __name__ == "__main__":
    main()
