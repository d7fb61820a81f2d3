"""A model as one SELECT."""

from collections import Counter
from typing import Any

from fpc_core.messages.errors import FPCError
from fpc_core.messages.wording import listing, quote
from fpc_core.models.base import TableClassifier
from fpc_core.models.export.dialects import LINE_BREAK, Sql, sql_for
from fpc_core.models.export.plan import Plan, check_fitted


def to_sql(model: Any, table: str = "rows", dialect: str = "sqlite") -> str:
    """One SELECT that gives the table's columns, `prediction`, a `probability[class]` each, and `unseen`.

    `unseen` names the values that the model cannot place, and any that the dialect cannot read exactly.

    Parameters
    ----------
    model
        A fitted scorecard, rule list, tree, ensemble or `PatternClassifier`.
    table : str
        A table or a view. A dot parts it from its schema.
    dialect : {"sqlite", "duckdb", "postgres", "spark"}

    Examples
    --------
    >>> import sqlite3
    >>> from fpc_core import C45Classifier, load_sample
    >>> X, y = load_sample("iris")
    >>> database = sqlite3.connect(":memory:")
    >>> _ = X.to_sql("rows", database, index=False)
    >>> model = C45Classifier().fit(X, y)
    >>> [row[4] for row in database.execute(to_sql(model))] == model.predict(X).tolist()
    True
    >>> database.close()
    """
    check_fitted(model)
    say = sql_for(dialect, alias="given")
    if not (isinstance(table, str) and all(table.split("."))):
        raise FPCError(f"table must be a table's name, as in rows or sales.rows; got {quote(table)}.")
    needed = model.needed_columns()
    spellings = Counter(_as_known(name, say) for name in needed)
    if alike := [name for name in needed if spellings[_as_known(name, say)] > 1]:
        raise FPCError(f"{say.title} takes {listing(alike)} for one column. Rename one, and fit again.")
    outputs = Plan(model, say).outputs()
    named = dict(zip(map(say.name, _free_names(list(outputs), model, say)), outputs.values(), strict=True))
    return say.scored(".".join(map(say.name, table.split("."))), named).replace(LINE_BREAK, "\n")


def _free_names(names: list[str], model: TableClassifier, say: Sql) -> list[str]:
    """As `predict_table` names them beside the training columns; numbered if too long or alike."""
    own = [*model.columns_, *model.reading_.get("set_aside", ()), model.target_ or ""]
    taken = {_as_known(name, say) for name in own}
    while any(_as_known(name, say) in taken for name in names):
        names = [f"new {name}" for name in names]
    spellings = Counter(_as_known(name, say) for name in names)
    return [
        name
        if spellings[_as_known(name, say)] == 1 and len(name.encode()) <= say.longest_name
        else f"{_cut(name[:-1], say.longest_name - 8)}~{at}]"
        for at, name in enumerate(names)
    ]


def _as_known(name: str, say: Sql) -> str:
    return _cut(name.lower() if say.folds_names else name, say.longest_name)


def _cut(name: str, n_bytes: int) -> str:
    return name.encode()[:n_bytes].decode(errors="ignore")
