"""A model as one SELECT."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from fpc_core.messages.errors import FPCError
from fpc_core.messages.wording import listing, quote
from fpc_core.models.export.dialects import LINE_BREAK, Sql
from fpc_core.models.export.plan import Plan, check_exportable, readings_of

# Keeps an engine from copying a step's expressions into each place that uses them.
_FENCES = {"sqlite": "\nLIMIT -1 OFFSET 0", "postgres": "\nOFFSET 0"}


def to_sql(model: Any, table: str = "rows", dialect: str = "sqlite") -> str:
    """One SELECT that gives the table's columns, `prediction`, and a `probability[class]` for each class.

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
    check_exportable(model, "sql")
    language = Sql(dialect, alias="given")
    if not (isinstance(table, str) and all(table.split("."))):
        raise FPCError(f"table must be a table's name, as in rows or sales.rows; got {quote(table)}.")
    if language.dialect != "postgres":
        _check_distinct(model.needed_columns())
    source = f"{'.'.join(map(language.name, table.split('.')))} AS given"
    plan = Plan(model, language)
    outputs = {language.name(name): expression for name, expression in plan.outputs.items()}
    steps = [{language.reference(name): own for name, own in step.items()} for step in plan.steps]
    # The steps' own columns must stay out of the result, and the table's other columns are not known here.
    if language.dialect in _FENCES:
        return _row_by_row(source, steps, outputs, language.dialect).replace(LINE_BREAK, "\n")
    for step in steps:
        source = _subquery(_select(["*", *_named(step)], source))
    hidden = ", ".join(name for step in steps for name in step)
    own_columns = f"* {'EXCLUDE' if language.dialect == 'duckdb' else 'EXCEPT'} ({hidden})"
    return _select([own_columns, *_named(outputs)], source).replace(LINE_BREAK, "\n")


def expected_columns(model: Any) -> str:
    """In words, what each column that the export reads must hold."""
    kinds = {"number": "numbers", "text": "text", "flag": "1 or 0", "date": "dates"}
    found: dict[str, dict[str, None]] = {}
    for feature, reading in readings_of(model).items():
        is_percent = "%" in feature.notation.units
        kind = kinds[reading.holds] + ", with 2% as 2," * (is_percent and reading.holds == "number")
        found.setdefault(kind, {})[reading.column] = None
    parts = [f"{kind} in {listing(columns)}" for kind, columns in found.items()]
    return f"The query expects {'; '.join(parts)}." if parts else "The query reads no column."


def _row_by_row(source: str, steps: list[dict[str, str]], outputs: dict[str, str], dialect: str) -> str:
    """For dialects that cannot leave columns out of `*`: the steps run in a subquery on each row."""
    scored = ""
    for step in steps:
        scored = _subquery(_select(_named(step), scored) + _FENCES[dialect])
    if dialect == "postgres":
        scored = _subquery(_select(_named(outputs), scored), "scored")
        return _select(["given.*", "scored.*"], f"{source}\nCROSS JOIN LATERAL {scored}")
    # SQLite has no LATERAL, but a table-valued function may read the row beside it.
    packed = _select(["JSON_ARRAY(JSON_ARRAY(\n" + _indented(",\n".join(outputs.values())) + "\n))"], scored)
    unpacked = {name: f"JSON_EXTRACT(scored.value, '$[{at}]')" for at, name in enumerate(outputs)}
    joined = f"{source}\nCROSS JOIN JSON_EACH((\n{_indented(packed)}\n)) AS scored"
    return _select(["given.*", *_named(unpacked)], joined)


def _check_distinct(columns: list[str]) -> None:
    spellings = Counter(name.lower() for name in columns)
    if alike := [name for name in columns if spellings[name.lower()] > 1]:
        raise FPCError(f"This dialect takes {listing(alike)} for one column. Rename one, and fit again.")


def _named(expressions: Mapping[str, str]) -> list[str]:
    return [f"{expression} AS {name}" for name, expression in expressions.items()]


def _select(columns: Iterable[str], source: str) -> str:
    return "SELECT\n" + _indented(",\n".join(columns)) + (source and f"\nFROM {source}")


def _indented(lines: str) -> str:
    return "  " + lines.replace("\n", "\n  ")


def _subquery(query: str, name: str = "step") -> str:
    return f"(\n{_indented(query)}\n) AS {name}"
