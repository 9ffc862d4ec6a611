import csv
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from fgt_dspy.commands import cli
from fgt_dspy.evaluation import Trial
from tests.evaluation.standins import Lab
from tests.server import Server
from tests.standins import TASK, in_process, tickets


def save(name, rows):
    with Path(name).open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return name


def load(name):
    with Path(name).open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def forget_columns(run):
    """As format 1 did."""
    file = Path(run, "manifest.json")
    file.write_text(json.dumps({key: value for key, value in json.loads(file.read_text()).items() if key != "columns"}))


@pytest.fixture
def trial():
    def make(respond=None, **fields):
        fields = {"task": TASK, "train": tickets(6), "test": tickets(12, start=100)} | fields
        return Trial(lm=fields.pop("lm", None) or in_process(respond or Lab()), **fields)

    return make


@pytest.fixture
def server():
    with Server(Lab()) as running:
        running.flags = ["--model", "hosted_vllm/stand-in", "--api-base", running.url]
        yield running


@pytest.fixture
def fgt(tmp_path, monkeypatch):
    """Run the command line in an empty folder, and check its exit code."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, code=0):
        result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == code, result.output
        return json.loads(result.stdout) if "--json" in arguments else result

    return run
