"""The docs' examples run, and their links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

from fpc_core import Settings, sample_table
from fpc_core.cli import main

ROOT = Path(__file__).resolve().parents[1]
PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in (*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md")))
}


def blocks(language):
    found = {
        path.name: "".join(re.findall(rf"```{language}\n(.*?)```", text, re.S))
        for path, text in PAGES.items()
    }
    return [pytest.param(code, id=name) for name, code in found.items() if code]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = sample_table("cleve").frame
    frame.to_csv("table.csv", index=False)
    frame.drop(columns="class").head().to_csv("new.csv", index=False)
    Path("grades.csv").write_text("school;hours;G3\n" + "".join(f"a;{n % 7},5;{n % 20}\n" for n in range(40)))


@pytest.mark.parametrize("code", blocks("python"))
def test_python_examples_run(code, folder):
    exec(code, {})


@pytest.mark.parametrize("commands", blocks("sh"))
def test_commands_succeed(commands, folder):
    for line in commands.splitlines():
        program, *arguments = shlex.split(line.split(">")[0])
        assert (program, main(arguments)) == ("fpc", 0)


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for name, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", PAGES[path]):
        target = (path.parent / name).resolve()
        assert target.exists(), name
        headings = re.findall(r"^#+ (.*)", PAGES.get(target, ""), re.M)
        # GitHub drops a heading's punctuation.
        assert not anchor or anchor in [
            re.sub(r"[^\w -]", "", own.lower()).replace(" ", "-") for own in headings
        ]


def test_every_setting_is_listed():
    listed = re.findall(r"^\| `(\w+)` \|", PAGES[ROOT / "docs/library.md"].split("## Settings")[1], re.M)
    assert listed == list(Settings().to_dict())
