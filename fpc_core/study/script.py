"""A Python script that computes again what the dashboard shows."""

from collections.abc import Collection
from typing import Any

from fpc_core.data.source import Source
from fpc_core.settings.judging import Judging
from fpc_core.settings.learning import Settings


def reproducing_script(
    source: Source,
    target: str,
    settings: Settings,
    max_rows: int | None,
    judging: Judging | None = None,
    features: Collection[str] = (),
    *,
    groups: str | None = None,
    order: str | None = None,
    copies_together: bool = False,
    test: Source | None = None,
) -> str:
    """Users' text enters only through `repr`, so it stays text. `features` are the columns in use."""
    cuts = list(source.target_cuts)
    lines = [
        f"table = {_reading(source)}",
        f"data = prepare(table, {_arguments(target, roles=source.roles or None, target_cuts=cuts or None)})",
    ]
    studying = {"folds": "10", "random_state": "0", "max_rows": repr(max_rows)}
    for argument, name in {"groups": groups, "order": order}.items():
        if name is not None:
            studying[argument] = repr(name) if name in features else f"table.frame[{name!r}].iloc[data.rows]"
    if copies_together:
        studying["copies_together"] = "True"
    if test:
        lines += [
            f"test_table = {_reading(test)}",
            f"tested = prepare(test_table, {_arguments(target, target_cuts=cuts or None)})",
        ]
        studying["test"] = "(test_table.original.iloc[tested.rows], tested.y)"
    files = [file for file in (source, test) if file and not file.is_sample]
    if files:
        lines.insert(0, f"# Run this in the folder that holds the file{'s' * (len(files) > 1)}.")
    readers = ["read_table"] * bool(files) + ["sample_table"] * source.is_sample
    loading = "\n".join(lines)
    judged = "".join(f", {name}={value!r}" for name, value in (judging or Judging()).changes().items())
    return f'''"""The selected patterns and their scores on held-out rows, as FPC Explorer showed them."""

from fpc_core import Settings, Study, prepare, {", ".join(readers)}

{loading}
settings = {settings!r}
study = Study(data.X, data.y, {", ".join(f"{name}={code}" for name, code in studying.items())})

selected = study.explore(settings).selected.to_frame()
picks = selected.set_axis(range(1, len(selected) + 1))
print(picks[["pattern", "class", "count", "confidence", "information_gain"]].to_string())

result = study.evaluate(settings{judged})
print(result)
'''


def _reading(source: Source) -> str:
    if source.is_sample:
        return f"sample_table({source.name!r}, class_names=True)"
    return f"read_table({_arguments(source.name, **source.options)})"


def _arguments(first: str, **named: Any) -> str:
    given = (f"{name}={value!r}" for name, value in named.items() if value is not None)
    return ", ".join([repr(first), *given])
