"""`fgt` beside a stand-in server that can be made to fail.

Six tickets take 27 calls: three each, two merges, a proofreading, and one each to check the result.
"""

import itertools
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from click.testing import CliRunner

from fgt_dspy.commands import cli
from fgt_dspy.runs import Run
from tests.commands.conftest import Shell
from tests.standins import OWNERS, World, role_of, rule

CALLS = 27
RULES = [rule(item, owner) for item, owner in OWNERS.items()]
_CLI = Path(__file__).parents[2] / "cli.py"
_AS_ANY_USER = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]


class Rig(Shell):
    def __init__(self, server):
        super().__init__(server)
        self.model = ("--model", "openai/gpt-5.4-mini", "--api-base", server.url)
        self.children = []

    def learn(self, *more, out="run"):
        """The JSON of a run that succeeds."""
        return self.json(*self.learning(out=out), *more)

    def attempt(self, *more):
        """A run that may end either way."""
        return CliRunner().invoke(cli, [str(each) for each in (*self.learning(), *more)], catch_exceptions=False)

    def fail(self, *more, out="run"):
        """What a run that fails says."""
        result = self(*self.learning(out=out), *more, code=1)
        assert not result.stdout
        return result.stderr

    def fail_after(self, calls, reply):
        world, count = World(), itertools.count(1)
        self.server.respond = lambda messages: reply if next(count) > calls else world(messages)

    def spoil(self, role, about, change):
        """Pass the replies of one agent through `change`, where the request holds `about`. Gives those requests."""
        world, spoiled = World(), []

        def respond(messages):
            if role_of(messages) != role or about not in messages[-1]["content"]:
                return world(messages)
            spoiled.append(messages)
            return change(world(messages))

        self.server.respond = respond
        return spoiled

    def mend(self):
        self.server.respond = World()

    def rules(self, out="run"):
        return [each.text for each in Run(out).guidebook.guidelines]

    def journalled(self):
        lines = Path("run/calls.jsonl").read_bytes().splitlines()
        return [line for line in map(json.loads, lines) if "request" in line]

    def assert_replays(self, *more, out="run"):
        before = self.server.calls
        said = self.json("replay", out, *more)
        assert (said["identical"], self.server.calls) == (True, before)
        return said

    def assert_resumes(self, *more, paying):
        """With the server mended, the same command pays for this many calls and gives what a sound run gives."""
        self.mend()
        before = self.server.calls
        said = self.learn(*more)
        assert (said["calls"]["live"], self.server.calls - before, said["skipped"]) == (paying, paying, 0)
        assert self.rules() == RULES
        assert [lesson.attempt.correct for lesson in Run("run").own_rounds[0].lessons] == [True] + [False] * 5
        self.assert_replays()

    def start(self, *arguments, obeying_permissions=False):
        """A real process. Root may write anywhere, so for permissions to count it gives that right up."""
        prefix = _AS_ANY_USER if obeying_permissions and os.geteuid() == 0 else []
        if prefix and not shutil.which(prefix[0]):
            pytest.skip("root ignores permissions")
        command = [*prefix, sys.executable, str(_CLI), *map(str, arguments)]
        self.children.append(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True))
        return self.children[-1]


def wait_until(ready):
    deadline = time.monotonic() + 60
    while not ready():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def files_in(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()
    }
