"""The data sets that ship with the library."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from fpc_core.data.parsing.notation import TableNotation
from fpc_core.data.table import Table, find_name
from fpc_core.data.teaching import teaching_frame
from fpc_core.messages.errors import FPCError
from fpc_core.runtime.paths import APP_ROOT

_FOLDER = APP_ROOT / "sample_data"
_TARGET = "class"
_SHUFFLED = re.compile(r"(.+)-shuffled-([0-9]{1,3})")


@dataclass(frozen=True)
class SampleInfo:
    """What a sample is, and whom to thank for it."""

    name: str
    title: str
    description: str
    credit: str


@cache
def _catalog() -> dict[str, dict[str, Any]]:
    return tomllib.loads((_FOLDER / "catalog.toml").read_text(encoding="utf-8"))


def sample_names() -> list[str]:
    """Return the names that `load_sample` takes."""
    return list(_catalog())


def sample_info(name: str) -> SampleInfo:
    """Return a sample's title, one-line description and credit."""
    if found := find_name(name, _catalog()):
        entry = _catalog()[found]
        return SampleInfo(found, entry["title"], entry["description"], entry["credit"])
    if made := teaching_frame(str(name)):
        return SampleInfo(name, "From a lesson", made[1], "")
    if (shuffled := _SHUFFLED.fullmatch(str(name))) and shuffled[1] in _catalog():
        credit = _catalog()[shuffled[1]]["credit"]
        return SampleInfo(
            name, "From a lesson", f"The {shuffled[1]} sample with its labels shuffled.", credit
        )
    raise FPCError(f"There is no sample named {name!r}. Choose one of: {', '.join(_catalog())}.")


def sample_table(name: str, *, class_names: bool = False) -> Table:
    """Return a sample as `read_table` returns a file, with its declared column types and target.

    With `class_names`, a class that is only a code is followed by its meaning, as in the dashboard:
    "1 (approved)". The classes keep their order, so every result stays the same.
    """
    name = sample_info(name).name
    if made := teaching_frame(name):
        typed = made[0].astype(dict.fromkeys(made[0].select_dtypes("str"), "category"))
        return Table(typed, made[0].astype("str"), target=_TARGET)
    if shuffled := _SHUFFLED.fullmatch(name):
        table = sample_table(shuffled[1], class_names=class_names)
        order = np.random.default_rng(int(shuffled[2])).permutation(len(table.frame))
        frame, original = (
            f.assign(**{_TARGET: f[_TARGET].array[order]}) for f in (table.frame, table.original)
        )
        return Table(frame, original, target=_TARGET)
    categories = _catalog()[name]["categories"]
    original = pd.read_csv(_FOLDER / f"{name}.csv", dtype="str", keep_default_na=False)
    if class_names:
        meanings = _catalog()[name].get("classes", {})
        named = {code: f"{code} ({meaning})" for code, meaning in meanings.items()}
        original[_TARGET] = original[_TARGET].replace(named)
    roles = _catalog()[name].get("roles", {})
    columns = {
        column: cells.astype("category")
        if categories == "all" or column in (*categories, _TARGET)
        else cells
        if column in roles
        else pd.to_numeric(cells)
        for column, cells in original.where(original != "").items()
    }
    frame = pd.DataFrame(columns)
    return Table(TableNotation(roles=roles).attach(frame) if roles else frame, original, target=_TARGET)


def load_sample(name: str) -> tuple[pd.DataFrame, pd.Series]:
    """Load one of the bundled data sets.

    Parameters
    ----------
    name : str
        One of `sample_names()`, such as "austral" or "sonar".

    Returns
    -------
    X : DataFrame
        The attributes. Nominal columns have the category dtype, also where they are written as integers.
        A column of free text carries its role, so an estimator needs no `roles`.
    y : Series of str
        The class labels.

    Examples
    --------
    >>> X, y = load_sample("austral")
    >>> X.shape
    (690, 14)
    >>> y.value_counts().to_dict()
    {'0': 383, '1': 307}
    """
    frame = sample_table(name).frame
    return frame.drop(columns=_TARGET), frame[_TARGET].astype("str")
