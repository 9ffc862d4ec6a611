import shutil
import tarfile
from pathlib import Path

import pytest

from fgt_dspy.report import write_report
from fgt_dspy.runs import Run
from tests.report.making import HOSTILE, Page, compiled, eventful, make, paged
from tests.standins import tickets


@pytest.fixture(scope="session")
def canaries(tmp_path_factory):
    """Each kind of text about an example holds a word that starts with "canary". Copy it before changing it."""
    folder = tmp_path_factory.mktemp("report") / "canaries"
    return eventful(folder, lambda kind: f"canary{kind}", model="openai/gpt-4o-mini")


@pytest.fixture(scope="session")
def hostile(tmp_path_factory):
    def method(training):
        return training.task

    method.__name__ = HOSTILE
    return eventful(
        tmp_path_factory.mktemp("report") / "hostile",
        lambda kind: HOSTILE,
        rule_suffix=f" {HOSTILE}",
        task=f"{HOSTILE}\nRoute the ticket.",
        model="hosted_vllm/<img/onerror=window.attacked=1>" + "W" * 99,
        methods=["io", "fgt", method],
        max_prompt_tokens=None,
    )


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    recorded = Path(__file__).parents[2] / "examples" / "recorded-run"
    return Run(shutil.copytree(recorded, tmp_path_factory.mktemp("report") / "demo"))


@pytest.fixture(scope="session")
def pages(tmp_path_factory):
    return paged(tmp_path_factory.mktemp("report") / "pages")


@pytest.fixture(scope="session")
def repaired(tmp_path_factory):
    """A stored `pages` run of format 2, with repairs."""
    folder = tmp_path_factory.mktemp("report") / "repaired"
    with tarfile.open(Path(__file__).parents[1] / "released" / "runs" / "2-pages.tar.gz") as archive:
        archive.extractall(folder, filter="data")
    return Run(folder)


@pytest.fixture(scope="session")
def program(tmp_path_factory):
    return compiled(tmp_path_factory.mktemp("report") / "program")


@pytest.fixture(scope="session")
def wide(tmp_path_factory):
    """More examples than fit side by side, with a last window of one."""
    return make(tmp_path_factory.mktemp("report") / "wide", tickets(126))


@pytest.fixture
def run(canaries, tmp_path):
    return Run(shutil.copytree(canaries.path, tmp_path / "copy"))


@pytest.fixture
def report(tmp_path):
    return lambda run, **options: Page(write_report(run, tmp_path / "page.html", **options).path)
