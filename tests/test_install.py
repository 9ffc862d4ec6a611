"""The package as users get it: from a wheel, an sdist or a git URL, outside the checkout, with no extras."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.commands.conftest import Shell
from tests.server import Server
from tests.standins import World, tickets
from tests.test_docs import run_page

pytestmark = pytest.mark.install

ROOT = Path(__file__).parents[1]


def run(*command, cwd):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built through an sdist, from a clone, so that nothing uncommitted or left over gets in."""
    folder = tmp_path_factory.mktemp("build")
    run("git", "clone", "--quiet", ROOT, ".", cwd=folder)
    run(sys.executable, "-m", "build", cwd=folder)
    return next(folder.glob("dist/*.whl"))


def test_the_wheel_holds_every_file_under_one_name(wheel):
    sources = run("git", "ls-files", "fgt_dspy", "signatures", cwd=wheel.parents[1]).split()
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
        assert b"Every word said to a model" in archive.read("fgt_dspy/signatures/__init__.py")
    assert packed == {name if name.startswith("fgt_dspy/") else f"fgt_dspy/{name}" for name in sources}


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_runs_the_readme_and_does_the_main_job(source, wheel, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    run(sys.executable, "-m", "venv", "--without-pip", "env", cwd=tmp_path)
    requirement = wheel if source == "wheel" else f"git+{wheel.parents[1].as_uri()}"
    pip = (sys.executable, "-m", "pip", "--python", "env/bin/python", "install", "--quiet", "--no-compile")
    run(*pip, "-c", ROOT / "constraints.txt", requirement, cwd=tmp_path)
    run_page(ROOT / "README.md", tmp_path / "env" / "bin", tmp_path)
    Shell.write(tmp_path / "tickets.csv", tickets(24))
    with Server(World()) as server:
        learning = [*Shell(server).learning(), "--strategy", "pages", "--holdout", "0.5", "--json"]
        learned = json.loads(run("env/bin/fgt", *learning, cwd=tmp_path))
    assert (learned["guidelines"], learned["methods"]["fgt"]["correct"]) == (6, 12)
    assert "Route the ticket" in (tmp_path / "runs" / "tickets" / "report.html").read_text(encoding="utf-8")
