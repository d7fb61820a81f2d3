"""Our JavaScript modules as one text, since a component and an offline file can each hold only one."""

import re
from functools import cache
from pathlib import Path

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "(\.[^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?function\*? |const |class )(\w+)", re.MULTILINE)


@cache
def bundle(entry: Path) -> str:
    """`entry` keeps its exports. The others may use `import { a } from "./b.js"` and named exports."""
    scopes: dict[Path, str] = {}

    def linked(path: Path) -> str:
        return _IMPORT.sub(
            lambda found: f"const {found[1]} = {scope_of((path.parent / found[2]).resolve())};",
            path.read_text(encoding="utf-8"),
        )

    def scope_of(path: Path) -> str:
        if path not in scopes:
            text = linked(path)
            names, body = ", ".join(name for _, name in _EXPORT.findall(text)), _EXPORT.sub(r"\1\2", text)
            scopes[path] = f"const module{len(scopes)} = (() => {{\n{body}return {{ {names} }};\n}})();\n"
        return f"module{list(scopes).index(path)}"

    own = linked(entry)
    return "".join(scopes.values()) + own
