import csv
import json

import pytest
from click.testing import CliRunner

from fgt_dspy.commands import cli
from tests.server import Server
from tests.standins import TASK, World, tickets


class Shell:
    """Runs `fgt` in an empty folder, beside a stand-in server."""

    def __init__(self, server):
        self.server = server
        self.model = ("--model", "hosted_vllm/stand-in", "--api-base", server.url)

    def __call__(self, *arguments, code=0, **options):
        """`code=None` takes any exit code, but no traceback."""
        result = CliRunner().invoke(cli, [str(each) for each in arguments], catch_exceptions=False, **options)
        assert code in (None, result.exit_code), result.output
        return result

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def learning(self, data="tickets.csv", out="run"):
        return ("learn", data, "--task", TASK, *self.model, "--out", out)

    @staticmethod
    def write(name, rows):
        with open(name, "w", newline="", encoding="utf-8") as file:  # noqa: PTH123
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)


@pytest.fixture
def fgt(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Shell.write("tickets.csv", tickets(12))
    with Server(World()) as server:
        yield Shell(server)
