"""Tests on a table's columns as a WHERE clause."""

from collections.abc import Iterable

from fpc_core.items.condition import Condition
from fpc_core.items.item import Item
from fpc_core.items.kinds.feature import Feature
from fpc_core.models.export.dialects import LINE_BREAK, sql_for
from fpc_core.models.export.readers import reader_for
from fpc_core.models.export.statements import bracketed


def where_clause(tests: Iterable[tuple[Feature, Item | Condition]], dialect: str) -> str:
    """The rows that pass every test, whether the table was loaded as text or with types.

    A column whose cells were all plain gets a short test. Any other is read as a model's query reads it. A
    clause has no `unseen` column, so a cell that the dialect cannot read exactly stops the query by name.
    """
    say, clauses = sql_for(dialect), []
    for feature, test in tests:
        reader = reader_for(feature, say)
        if (plain := reader.plain_value()) is not None:
            clauses.append(reader.meets(feature.condition(test) if isinstance(test, Item) else test, plain))
            continue
        # Only the first step looks outside the subquery, as Spark requires.
        reader = reader_for(feature, say, say.let("cell", say.cell(feature.column)))
        message = say.joined([say.text(f"cannot read exactly: {feature.column} = "), reader.written])
        passes = reader.passes(test)
        passed = say.first_of([(reader.unread, say.failure(message)), (passes, "1")], "0")
        clauses.append(f"{bracketed(say.of_one_row({'passed': passed}))} = 1")
    return f"WHERE {say.all_of(clauses)}".replace(LINE_BREAK, "\n")
