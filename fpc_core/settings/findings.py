"""What a user can ask of the findings. Nothing here loads NumPy."""

from dataclasses import dataclass, replace

from fpc_core.settings.declaration import Declared, Stage, column, number, setting, texts, whole

_COLUMNS = replace(texts("a column's name", names_columns=True), describe=", ".join)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class FindingSettings(Declared):
    """The arguments of `Study.findings`, but for the class of interest."""

    exclude: tuple[str, ...] = setting(
        (),
        Stage.MINING,
        "Leave out",
        "No finding uses these columns.",
        _COLUMNS,
    )
    require: str | None = setting(
        None,
        Stage.MINING,
        "Must use",
        "Every finding uses this column.",
        column("Any column"),
    )
    hold: tuple[str, ...] = setting(
        (),
        Stage.MINING,
        "Compare within",
        "Like with like: a group is compared only with rows that have the same values in these columns.",
        _COLUMNS,
    )
    min_rows: int = setting(
        10, Stage.MINING, "Least group size", "A finding has at least this many rows.", whole()
    )
    max_findings: int = setting(
        10, Stage.SELECTION, "Most findings", "The longest list.", whole(3, 5, 10, 20, 30, most_on_server=100)
    )
    alpha: float = setting(
        0.05,
        Stage.JUDGING,
        "Risk of a false finding",
        "The chance that any confirmed finding in the list is an accident.",
        number(0.001, 0.01, 0.05, 0.1, low=1e-12, high=0.5),
    )
