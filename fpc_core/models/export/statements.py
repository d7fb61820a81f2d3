"""The layout of a query, which is the same in every dialect."""

from collections.abc import Iterable, Mapping, Sequence

from fpc_core.models.export.language import resolved


def hidden(name: str) -> str:
    return f"_fpc_{name}"


def said(expression: str) -> str:
    return resolved(expression, hidden)


def named(expressions: Mapping[str, str]) -> list[str]:
    return [f"{said(expression)} AS {name}" for name, expression in expressions.items()]


def listed(entries: Iterable[str]) -> str:
    return ",\n".join(entries)


def select(columns: Iterable[str], source: str) -> str:
    return "SELECT\n  " + listed(columns).replace("\n", "\n  ") + (source and f"\nFROM {source}")


def bracketed(lines: str) -> str:
    return "(\n  " + lines.replace("\n", "\n  ") + "\n)"


def with_steps(steps: Sequence[str], query: str) -> str:
    return f"WITH {listed(steps)}\n{query}" if steps else query
