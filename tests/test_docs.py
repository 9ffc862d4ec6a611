"""The README and the docs: their commands run as written, their links lead somewhere, and the reference is fresh."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests import reference
from tests.evaluation.standins import Lab, write_bbh
from tests.server import Server
from tests.standins import rule

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# CI runs the set-up and the real models by themselves. Benchmarks take minutes.
ELSEWHERE = re.compile(r"^(?:pip|make|pytest|git|python -m benchmarks)\b|local/|shared/", re.MULTILINE)
ITEMS = re.compile(r"printer|router|projector|camera|phone|laptop")


class Toy(Lab):
    """A stand-in for the hosted model that the docs name."""

    def rules(self, question, expected):
        return [rule(item, expected) for item in ITEMS.findall(question)[:1]] or ["none"]


def blocks(page, *languages):
    found = re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    return [code for language, code in found if language in languages and not ELSEWHERE.search(code)]


@pytest.mark.docs
@pytest.mark.parametrize(
    "page", [page for page in PAGES[1:] if blocks(page, "sh", "bash", "python")], ids=lambda p: p.name
)
def test_a_pages_commands_run(page, tmp_path):
    """The README's are run from each fresh install, in `test_install.py`."""
    run_page(page, Path(sys.executable).parent, tmp_path)


def run_page(page, programs, tmp_path):
    """Run a page's commands in an empty folder, with the `fgt` and the `python` that are in `programs`."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    env = os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    env |= {"FGT_DATA_DIR": str(write_bbh(tmp_path / "bbh", ["navigate"])), "FGT_TASKS": "navigate"}
    commands = [["bash", "-euc", "\n".join(blocks(page, "sh", "bash"))]]
    if page.name == "testing.md":
        conftest, test, _ = blocks(page, "python")
        (tmp_path / "conftest.py").write_text(conftest)
        (tmp_path / "test_mine.py").write_text(test)
        commands += [["env", "FGT_RECORD_MODE=all", "pytest"], ["pytest"]]
    else:
        commands.append(["python", "-c", "\n".join(blocks(page, "python"))])
    toy = Toy()
    with Server(lambda said: "<urgent>\nTrue\n</urgent>" if "urgent" in said[0]["content"] else toy(said)) as server:
        env |= {"OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": "stand-in", "FGT_MODEL": "openai/gpt-5.4-mini"}
        for command in commands:
            done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, check=False)
            assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CONTRIBUTING.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_the_command_reference_is_fresh():
    # In a new process: Click keeps a command's help option as the first test to use it had it.
    code = "import sys; from tests import reference; sys.stdout.buffer.write(reference.page().encode())"
    fresh = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, check=True).stdout.decode()
    assert reference.PAGE.read_text(encoding="utf-8") == fresh, "Run `make reference`."
