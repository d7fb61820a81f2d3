"""How soon the live view's numbers come, beside a ten-fold random forest on the same table.

The work is ordered by the dashboard's own feed, on every core, with no browser. The forest has one core.
"""

import json
import tempfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import cross_val_score

from benchmarks import datasets
from benchmarks.fitting import synthetic
from benchmarks.report import arguments, fastest, print_machine, print_table, timed
from fpc_core import Study, prepare, read_table
from fpc_core.evaluation.comparing.baselines import numeric_columns
from fpc_core.live.board import Board, open_board
from fpc_core.live.stops import DELTAS, SUPPORTS
from fpc_core.ui.components.live_feed import LiveFeed

Row = tuple[str, float, float, float]  # What is timed, its seconds, those of its peer, and the target ratio.
Goal = Callable[[set[str]], bool]

CELLS = {f"{support!r} 5" for support in SUPPORTS} | {f"0.05 {delta}" for delta in DELTAS}


def has_verdict(names: set[str]) -> bool:
    return "score 0.05 5" in names


def has_estimate(names: set[str]) -> bool:
    return "estimate 0.05 5 0" in names


def is_live(names: set[str]) -> bool:
    return all(f"{kind} {cell}" in names for cell in CELLS for kind in ("selection", "score"))


def has_curves(names: set[str]) -> bool:
    return is_live(names) or all(f"estimate {cell} 0" in names for cell in CELLS)


def board_of(X: pd.DataFrame, y: pd.Series, metric: str | None = None) -> Board:
    study = Study(X, y, n_jobs=-1)
    return open_board(study, study.starting_settings, study.judging()[0].replace(metric=metric or "accuracy"))


def watch(board: Board, *goals: Goal) -> list[float]:
    """Poll as a tab does, and give the moment at which each goal is met."""
    feed, names, moments, place = LiveFeed(board), set[str](), dict[Goal, float](), 0
    while len(moments) < len(goals):
        answer = json.loads(feed.answer({"min_support": "0.05", "delta": "5", "from": str(place)}))
        assert not answer["problem"], answer["problem"]
        names, place = names | {name for name, _ in answer["pieces"]}, answer["next"]
        moments |= {goal: time.perf_counter() for goal in goals if goal not in moments and goal(names)}
        assert answer["wait"] is not None or len(moments) == len(goals), "The work ended short of a goal."
        time.sleep(0.05)
    feed.close()
    time.sleep(1)  # For the cancelled work to end.
    return [moments[goal] for goal in goals]


class Tables:
    def __init__(self, folder: Path | None) -> None:
        self.load = cache(lambda name: datasets.load(folder, name))
        self.forest = cache(self._forest)

    def _forest(self, name: str) -> float:
        X, y = self.load(name)
        numbers = numeric_columns(X, X[:1])[0]
        return fastest(lambda: cross_val_score(RandomForestClassifier(random_state=0), numbers, y, cv=10))[0]

    def waits(self, name: str, *goals: Goal, metric: str | None = None) -> list[float]:
        """From the table in memory."""
        X, y = self.load(name)
        start = time.perf_counter()
        return [moment - start for moment in watch(board_of(X, y, metric), *goals)]


def sliders(tables: Tables, name: str) -> list[Row]:
    seconds = min(tables.waits(name, is_live)[0] for _ in range(3))
    return [(f"both sliders live, {name}", seconds, tables.forest(name), 0.7)]


def offline(tables: Tables, name: str) -> list[Row]:
    seconds, page = timed(lambda: Study(*tables.load(name), n_jobs=-1).live().to_html())
    what = f"all 795 cells and the offline file ({len(page.encode()) / 1e6:.2f} MB), {name}"
    return [(what, seconds, tables.forest(name), 6)]


def by_auc(tables: Tables, name: str) -> list[Row]:
    seconds = min(tables.waits(name, has_verdict, metric="auc")[0] for _ in range(2))
    return [(f"the verdict by AUC, {name}", seconds, tables.forest(name), 0.25)]


def large(tables: Tables, name: str) -> list[Row]:
    """Both come from one visit, so they share the cores."""
    waits = zip(
        ("an estimated curve along both sliders", "the verdict"),
        tables.waits(name, has_curves, has_verdict),
        strict=True,
    )
    return [(f"{what}, {name}", seconds, tables.forest(name), 1) for what, seconds in waits]


def million(tables: Tables, name: str) -> list[Row]:
    X, y = synthetic(10**6)
    with tempfile.TemporaryDirectory() as folder:
        X.round(3).assign(target=y).to_csv(path := Path(folder) / "rows.csv", index=False)
        reading, data = timed(lambda: prepare(read_table(path), "target"))
    start = time.perf_counter()
    seconds = reading + watch(board_of(data.X, data.y), has_estimate)[0] - start
    return [
        ("the first estimate on a million rows, from the file; the peer is reading it", seconds, reading, 2)
    ]


PARTS = {
    sliders: ["austral"],
    offline: ["austral", "german"],
    by_auc: ["telco"],
    large: ["adult", "letter"],
    million: [""],
}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--only", choices=[part.__name__ for part in PARTS], action="append")
    options, rows = parser.parse_args(), list[Row]()
    print_machine()
    tables = Tables(options.folder)
    watch(board_of(*tables.load("vote"), "auc"), is_live)  # Compiles, if need be.
    for part, names in PARTS.items():
        if part.__name__ in (options.only or [part.__name__]):
            for name in datasets.available(options.folder, names) if all(names) else names:
                rows += part(tables, name)
    frame = pd.DataFrame(rows, columns=["", "ours, s", "peer, s", "target"]).set_index("")
    frame.insert(2, "ratio", frame["ours, s"] / frame["peer, s"])
    print_table("The live view", frame, ".2f")


if __name__ == "__main__":
    main()
