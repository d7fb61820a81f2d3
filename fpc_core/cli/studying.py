"""What the commands that cross-validate share."""

import json
import math
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, replace
from typing import Any

import pandas as pd
from tqdm import tqdm

from fpc_core.cli.outputs import say, write_out
from fpc_core.messages.notes import worded
from fpc_core.runtime.cluster import on_cluster
from fpc_core.runtime.request import Progress
from fpc_core.settings.learning import Settings
from fpc_core.settings.text import read_settings

AXES = {"supports": "min_support", "deltas": "delta"}


def axes_of(options: Namespace, settings: Settings) -> dict[str, Any]:
    """`--supports` and `--deltas`, where they are given."""
    return {
        axis: [getattr(read_settings(settings, {name: text}), name) for text in typed.split(",")]
        for axis, name in AXES.items()
        if (typed := getattr(options, axis)) is not None
    }


@contextmanager
def working(scheduler: str | None = None) -> Iterator[Progress]:
    with ExitStack() as stack:
        if scheduler:
            stack.enter_context(on_cluster(scheduler))
        pause = 0.1 if sys.stderr.isatty() else 5  # A log gets few lines, and none from quick work.
        bar = stack.enter_context(tqdm(desc="Cross-validating", leave=False, mininterval=pause, delay=pause))

        def progress(done: int, total: int, _: Any) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield progress


def write_text(result: Any, *more: str) -> None:
    """The result with its notes, which name their remedies as flags."""
    worded_notes = tuple(worded(note, "command") for note in result.notes)
    write_out("\n\n".join([repr(replace(result, notes=worded_notes)), *more]) + "\n")


def write_json(result: Any, settings: Settings, **content: Any) -> None:
    say(result.notes)
    notes = [worded(note, "command") for note in result.notes]
    write_out(json.dumps({"settings": settings.to_dict(), **content, "notes": notes}, indent=2) + "\n")


def records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    return json.loads(frame.to_json(orient="records", double_precision=15))


def record(found: Any, **more: Any) -> dict[str, Any]:
    """A verdict or a line, with its sentence. JSON has no NaN and no infinity."""
    values = asdict(found) | more | {"sentence": str(found)}
    return {
        name: None if isinstance(value, float) and not math.isfinite(value) else value
        for name, value in values.items()
    }
