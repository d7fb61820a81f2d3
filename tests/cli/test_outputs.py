"""A command loses nothing, and its status tells the truth."""

import errno
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from fpc_core import load_model
from fpc_core.cli import inputs, main

TABLE = "size,large\n" + "".join(f"{at % 7},{at % 7 > 3}\n" for at in range(30))
FIT = ["fit", "t.csv", "--model", "tree", "--no-score"]
on_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and pipes")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    Path("t.csv").write_text(TABLE)


@on_posix
@pytest.mark.parametrize("output", ["~/t.csv", "link.csv", "folder/../t.csv"])
def test_no_name_for_an_input_overwrites_it(capsys, output):
    Path("folder").mkdir()
    Path("link.csv").symlink_to("t.csv")
    assert main([*FIT, "-o", "m.json"]) == 0
    for command in (FIT, ["predict", "m.json", "t.csv"]):
        assert main([*command, f"--output={output}"]) == 2
        assert "also an input" in capsys.readouterr().err
    assert main(["predict", "m.json", "t.csv", "--output=~/m.json"]) == 2
    assert Path("t.csv").read_text() == TABLE and load_model("m.json")


@on_posix
def test_an_output_keeps_its_permissions_and_a_read_only_one_its_content(capsys):
    model = Path("m.json")
    model.write_text("earlier")
    model.chmod(0o400)
    assert main([*FIT, "-o", "m.json"]) == 2
    assert "read-only" in capsys.readouterr().err and model.read_text() == "earlier"
    model.chmod(0o600)
    assert main([*FIT, "-o", "m.json"]) == 0
    assert stat.S_IMODE(model.stat().st_mode) == 0o600 and load_model(model)


def test_a_full_disk_leaves_the_earlier_file(capsys, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    Path("m.json").write_text("earlier")
    monkeypatch.setattr(os, "fsync", full)
    assert main([*FIT, "-o", "m.json"]) == 2
    assert os.strerror(errno.ENOSPC) in capsys.readouterr().err
    assert Path("m.json").read_text() == "earlier" and len(list(Path().iterdir())) == 2


def test_an_interruption_is_status_130(monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(inputs, "load_bytes", interrupt)
    assert main([*FIT, "-o", "m.json"]) == 130
    assert not Path("m.json").exists()


@on_posix
def test_a_model_is_saved_when_nobody_reads_the_notes():
    reader, writer = os.pipe()
    os.close(reader)
    program = "import sys; from fpc_core.cli import main; sys.exit(main())"
    done = subprocess.run([sys.executable, "-c", program, *FIT, "-o", "m.json"], stdout=writer, stderr=writer)
    os.close(writer)
    assert done.returncode == 0 and load_model("m.json")


def test_a_reading_flag_with_a_sample_is_named(capsys):
    assert main(["patterns", "iris", "--separator", ";"]) == 0
    assert "--separator plays no part" in capsys.readouterr().err
