"""A Python script that computes again what the dashboard shows."""

from typing import Any

from fpc_core.data.source import Source
from fpc_core.study.opening import OpenWorkspace


def reproducing_script(work: OpenWorkspace) -> str:
    """Users' text enters only through `repr`, so it stays text."""
    source, test, split, target = work.source, work.test_source, work.split, work.data.target
    cuts = list(work.workspace.table.target_cuts or ()) or None
    lines = [
        f"table = {_reading(source)}",
        f"data = prepare(table, {_arguments(target, roles=work.workspace.table.roles, target_cuts=cuts)})",
    ]
    studying = {"folds": repr(split.folds), "random_state": repr(split.seed)}
    for argument, name in work.split_columns().items():
        is_aside = name is not False and name not in work.data.X
        studying[argument] = f"table.frame[{name!r}].iloc[data.rows]" if is_aside else repr(name)
    if split.copies_together:
        studying["copies_together"] = "True"
    if test:
        lines.append(f"test_table = {_reading(test)}")
        studying["test"] = "(test_table, None)"
    files = [file for file in (source, test) if file and not file.is_sample]
    if files:
        lines.insert(0, f"# Run this in the folder that holds the file{'s' * (len(files) > 1)}.")
    readers = ["read_table"] * bool(files) + ["sample_table"] * source.is_sample
    loading = "\n".join(lines)
    judged = "".join(f", {name}={value!r}" for name, value in work.judging.changes().items())
    return f'''"""The selected patterns and their scores on held-out rows, as FPC Explorer showed them."""

from fpc_core import Settings, Study, prepare, {", ".join(readers)}

{loading}
settings = {work.settings!r}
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
