"""Imports go one way and never in a circle, and private names stay in their package."""

import ast
import graphlib
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

import fpc_core

PACKAGE = Path(fpc_core.__file__).parent
LAYERS = [
    "messages",
    "settings",
    "runtime",
    "web",
    "data",
    "items",
    "patterns",
    "learners",
    "models",
    "evaluation",
    "findings",
    "live",
    "study",
    "figures",
    "teaching",
    "ui",
    "cli",
]


def name_of(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")


@pytest.fixture(scope="module")
def trees():
    paths = [*PACKAGE.rglob("*.py"), *(PACKAGE.parent / "pages").glob("*.py")]
    return {name_of(path): ast.parse(path.read_text(encoding="utf-8")) for path in paths}


def part(module):
    return (module.split(".")[1:] or [""])[0] if module.startswith("fpc_core") else "ui"


@cache
def nodes(tree):
    return list(ast.walk(tree))


def imports(tree):
    for node in nodes(tree):
        if isinstance(node, ast.Import):
            yield from ((alias.name, "") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ((node.module, alias.name) for alias in node.names)


def graph(trees):
    def home(module, name):
        if f"{module}.{name}" in trees:
            return f"{module}.{name}"
        return (
            getattr(fpc_core, name).__module__
            if module == "fpc_core" and name in fpc_core.__all__
            else module
        )

    return {own: {home(*used) for used in imports(tree)} & trees.keys() for own, tree in trees.items()}


def upward(trees):
    def level(module):
        return LAYERS.index(part(module)) if part(module) in LAYERS else -1

    return [(own, used) for own, uses in graph(trees).items() for used in uses if level(used) > level(own)]


def is_private(name):
    return name.startswith("_") and not name.startswith("__")


def trespasses(trees):
    """Private names that are imported from, or defined only in, another package."""
    homes, found = {}, []
    for own, tree in trees.items():
        for node in nodes(tree):
            if isinstance(node, ast.FunctionDef) or isinstance(getattr(node, "ctx", None), ast.Store):
                name = getattr(node, "name", None) or getattr(node, "id", None) or getattr(node, "attr", None)
                homes.setdefault(name, set()).add(part(own))
    for own, tree in trees.items():
        found += [
            (own, name)
            for module, name in imports(tree)
            if is_private(name) and module.startswith("fpc_core") and part(module) != part(own)
        ]
        for node in nodes(tree):
            is_reach = isinstance(node, ast.Attribute) and getattr(node.value, "id", None) != "self"
            if is_reach and is_private(node.attr) and part(own) not in homes.get(node.attr, {part(own)}):
                found.append((own, node.attr))
    return found


def with_code(trees, module, code):
    return trees | {module: ast.Module([*trees[module].body, *ast.parse(code).body], [])}


def test_a_part_imports_only_from_those_above_it(trees):
    assert upward(trees) == []
    assert upward(with_code(trees, "fpc_core.items", "from fpc_core import Study"))


def test_only_the_dashboard_imports_streamlit(trees):
    users = {own for own, tree in trees.items() for module, _ in imports(tree) if "streamlit" in module}
    assert set(map(part, users)) == {"ui"}


def test_no_imports_form_a_circle(trees):
    graphlib.TopologicalSorter(graph(trees)).prepare()
    with pytest.raises(graphlib.CycleError):
        graphlib.TopologicalSorter(
            graph(with_code(trees, "fpc_core.messages.errors", "import fpc_core.settings.checks"))
        ).prepare()


def test_no_private_name_crosses_a_package(trees):
    assert trespasses(trees) == []
    assert trespasses(with_code(trees, "fpc_core.data", "from fpc_core.cli import _parser"))
    assert trespasses(with_code(trees, "fpc_core.data", "command._parser()"))


def test_help_loads_no_heavy_library():
    code = (
        "import sys, fpc_core.cli; fpc_core.cli._parser(); print({'numpy', 'streamlit'} & set(sys.modules))"
    )
    found = subprocess.check_output([sys.executable, "-c", code], text=True, cwd=PACKAGE.parent)
    assert found.strip() == "set()"


def test_every_public_name_exists_and_is_documented():
    assert [name for name in fpc_core.__all__ if not getattr(fpc_core, name).__doc__] == []
