"""Timing, arguments and Markdown tables, shared by the benchmarks."""

import argparse
import platform
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from joblib import cpu_count


def arguments(summary: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=summary)
    parser.add_argument(
        "folder", nargs="?", type=Path, help="of <name>.csv files; without it, the shipped samples"
    )
    return parser


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def fastest(work: Callable[[], Any], most: int = 7, patience: float = 3.0) -> tuple[float, Any]:
    """The least of several timings. Work slower than `patience` seconds is timed once."""
    runs = [timed(work)]
    while len(runs) < most and sum(seconds for seconds, _ in runs) < patience:
        runs.append(timed(work))
    return min(seconds for seconds, _ in runs), runs[-1][1]


def print_machine() -> None:
    print(
        f"{platform.machine()}, {cpu_count()} cores, {platform.system()}, Python {platform.python_version()}"
    )


def print_table(title: str, frame: pd.DataFrame, formats: str | Mapping[str, str] = "") -> None:
    """`formats` is one format for every number, or one for each column."""

    def cell(value: Any, column: str) -> str:
        if isinstance(value, str) or pd.isna(value):
            return value if isinstance(value, str) else "–"
        return format(value, formats if isinstance(formats, str) else formats.get(column, ""))

    rows = [[str(frame.index.name or ""), *map(str, frame.columns)], ["---"] + ["--:"] * frame.shape[1]]
    rows += [[str(name), *map(cell, row, frame.columns)] for name, *row in frame.itertuples()]
    print(f"\n### {title}\n", *(f"| {' | '.join(row)} |" for row in rows), sep="\n", flush=True)
