"""Our JavaScript modules as one text, since a component and an offline file can each hold only one."""

import re
from functools import cache
from pathlib import Path

_IMPORT = re.compile(r'^import (\{[\s,]*(?:\w+\s*,\s*)*\w*\s*\}) from "(\.[^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?function\*? |const |class )(\w+)", re.MULTILINE)
_LEFT_OVER = r"^\s*{}\b.*|\bimport\s*[(.].*"


@cache
def bundle(entry: Path) -> str:
    """`entry` keeps its exports. The others may use `import { a } from "./b.js"` and named exports."""
    scopes: dict[Path, str] = {}

    def linked(path: Path) -> str:
        def scope(found: re.Match[str]) -> str:
            return f"const {found[1]} = {scope_of((path.parent / found[2]).resolve())};"

        return _checked(_IMPORT.sub(scope, path.read_text(encoding="utf-8")), "import", path)

    def scope_of(path: Path) -> str:
        if path not in scopes:
            text = linked(path)
            names, body = ", ".join(name for _, name in _EXPORT.findall(text)), _EXPORT.sub(r"\1\2", text)
            _checked(body, "export", path)
            scopes[path] = f"const module{len(scopes)} = (() => {{\n{body}return {{ {names} }};\n}})();\n"
        return f"module{list(scopes).index(path)}"

    own = linked(entry)
    return "".join(scopes.values()) + own


def _checked(text: str, keyword: str, path: Path) -> str:
    if found := re.search(_LEFT_OVER.format(keyword), text, re.MULTILINE):
        raise SyntaxError(f"The bundler cannot join this line of {path.name}: {found[0].strip()}")
    return text
