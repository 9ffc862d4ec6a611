"""Parameters, limits and blank answers, as the command line meets them."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from fgt_dspy.lm import EXAMPLE_MODEL, seam
from tests.server import Completion, refusal
from tests.standins import role_of, tickets

ROOT = Path(__file__).parents[2]


def test_each_model_gets_its_own_parameters_and_the_run_keeps_them(fgt):
    fgt.learn("--param", "max_tokens=400", "--param", 'stop=["###"]', "--teacher-param", "reasoning_effort=low")
    sent = {
        (role_of(body["messages"]) == "solve", body.get("max_completion_tokens"), body.get("reasoning_effort"))
        for body in fgt.server.requests
    }
    assert sent == {(True, 400, None), (False, None, "low")}
    fgt.assert_replays()
    fgt("ask", "run", "Something new is broken.")
    assert fgt.server.requests[-1]["stop"] == ["###"]


@pytest.mark.parametrize("given", ["seed", "seed=", "stop=[a", "api_key=x", "reasoning_effort=lots", "seed=NaN"])
def test_a_parameter_that_cannot_be_used_is_named_before_any_call(fgt, given):
    assert "param" in fgt(*fgt.learning(), "--param", given, code=2).stderr
    assert fgt.server.calls == 0


@pytest.mark.parametrize("reply", [Completion(""), refusal(), Completion("", "content_filter")])
def test_an_empty_or_refused_answer_replays_and_is_asked_again_on_a_rerun(fgt, reply):
    fgt.spoil("solve", tickets(6)[1]["input"], lambda _: reply)
    assert fgt.learn()["skipped"] == (reply != Completion(""))
    fgt.assert_replays()
    asked = fgt.spoil("solve", "", lambda sound: sound)
    assert fgt.learn()["skipped"] == 0
    assert sum("to follow:" not in messages[0]["content"] for messages in asked) == 1
    fgt.assert_replays()


@pytest.mark.parametrize(("hard", "said"), [(100, "--concurrency 17, or raise the limit"), (1000, "832")])
def test_the_limit_on_open_files_is_raised_or_explained(hard, said):
    pytest.importorskip("resource")
    code = (
        "from resource import *; from fgt_dspy.concurrency.pool import reserve_open_files\n"
        f"setrlimit(RLIMIT_NOFILE, (64, {hard})); reserve_open_files(200); print(getrlimit(RLIMIT_NOFILE)[0])"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert said in (done.stderr if hard == 100 else done.stdout)


def test_no_model_that_we_suggest_has_a_shutdown_date():
    patterns = "README.md", "docs/*.md", "examples/*.py", "fgt_dspy/**/*.py"
    text = "\n".join(file.read_text(encoding="utf-8") for pattern in patterns for file in ROOT.glob(pattern))
    named, listed = set(re.findall(r"\b(?:openai|anthropic|gemini)/[a-z][\w.-]*\w", text)), seam.price_list()
    entries = {name: listed.get(name) or listed.get(name.partition("/")[2]) or {} for name in named}
    assert entries[EXAMPLE_MODEL]
    assert [name for name, entry in entries.items() if "deprecation_date" in entry] == []
