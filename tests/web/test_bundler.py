import pytest

from fpc_core.web import WEB
from fpc_core.web.bundler import bundle


@pytest.mark.parametrize(
    ("entry", "part"),
    [
        ('import { a as b } from "./part.js";', "export const a = 1;"),
        ('import * as part from "./part.js";', "export const a = 1;"),
        ('import a from "./part.js";', "export const a = 1;"),
        ('import { a } from "package";', ""),
        ('const { a } = await import("./part.js");', "export const a = 1;"),
        ('import { a } from "./part.js";', "const a = 1;\nexport { a };"),
        ('import { a } from "./part.js";', "export let a = 1;"),
        ('import { a } from "./part.js";', "export default function a() {}"),
    ],
)
def test_syntax_that_cannot_be_joined_is_refused(tmp_path, entry, part):
    (tmp_path / "entry.js").write_text(entry)
    (tmp_path / "part.js").write_text(part)
    with pytest.raises(SyntaxError, match="cannot join this line of"):
        bundle(tmp_path / "entry.js")


def test_every_module_can_be_joined():
    for path in WEB.rglob("*.js"):
        assert ' from "./' not in bundle(path)
