"""`--batch` and `--batch-dir` on the command line."""

import json
import re
import signal

import pytest

from fgt_dspy.lm.batch import hosted
from tests.batch_server import BatchServer
from tests.commands.conftest import Shell
from tests.faults.rig import Rig, files_in, wait_until
from tests.server import refusal
from tests.standins import World, tickets

RESULT = ("guidebook.json", "provenance.json", "prompt.txt", "guidelines.txt", "calls.jsonl")


@pytest.fixture
def fgt(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(hosted, "FIRST_POLL", 0.001)
    Shell.write("tickets.csv", tickets(12))
    with BatchServer(World()) as server:
        yield Rig(server)


def in_rounds(fgt, *more):
    """Run `fgt learn`, and its files, until it ends. Returns its JSON and the number of rounds."""
    for rounds in range(20):
        result = fgt.attempt("--batch-dir", "batches", "--json", *more)
        if result.exit_code != 3:
            assert result.exit_code == 0, result.output
            return json.loads(result.stdout), rounds
        assert all(file in result.stderr for file in json.loads(result.stdout)["waiting"])
        assert fgt.server.run_files("batches")
    raise AssertionError("It never ended.")


@pytest.mark.parametrize("strategy", ["rows", "pages"])
def test_files_give_the_bytes_and_the_totals_of_live_calls(fgt, strategy):
    fgt.model = ("--model", "hosted_vllm/stand-in", "--api-base", fgt.server.url)
    options = "--strategy", strategy, "--holdout", 0.25
    said, rounds = in_rounds(fgt, *options)
    assert fgt.server.live_calls == 0
    assert rounds <= fgt.learn(*options, "--dry-run", "--batch-dir", "batches")["rounds"]
    live = fgt.learn(*options, "--cache-dir", "other", out="live")
    assert said | {"run": "live"} == live
    untimed = {name: re.sub(rb',"seconds":[\d.]+', b"", content) for name, content in files_in("live").items()}
    assert [files_in("run")[name] for name in RESULT] == [untimed[name] for name in RESULT]
    fgt.assert_replays()


def test_a_row_that_is_always_refused_does_not_keep_the_rounds_going(fgt):
    asked = fgt.spoil("feedback", tickets(12)[1]["input"], lambda reply: refusal())
    assert (in_rounds(fgt)[0]["skipped"], len(asked)) == (1, 3)
    fgt.mend()
    assert in_rounds(fgt)[0]["skipped"] == 0


def test_a_killed_command_waits_for_the_same_job_and_pays_half(fgt):
    fgt.server.on_poll = lambda: child.send_signal(signal.SIGKILL)
    child = fgt.start(*fgt.learning(), "--batch")
    wait_until(lambda: child.poll() is not None)
    assert "Waiting for batch batch_0 (12 calls)" in child.communicate()[1]
    fgt.server.on_poll = lambda: None
    said = fgt.learn("--batch")
    assert (said["calls"]["live"], fgt.server.live_calls) == (sum(fgt.server.sizes()), 0)
    live = fgt.learn("--cache-dir", "other", out="live")
    assert (said["calls"], said["cost"], fgt.rules()) == (
        live["calls"],
        pytest.approx(live["cost"] / 2),
        fgt.rules("live"),
    )


def test_a_dry_run_gives_batch_prices_and_rounds(fgt):
    live, batched = fgt.learn("--dry-run"), fgt.learn("--dry-run", "--batch")
    assert (batched["live_cost"], batched["rounds"]) == (live["cost"], 7)
    assert batched["cost"] == pytest.approx(live["cost"] / 2)
    assert "about 7 rounds" in fgt(*fgt.learning(), "--dry-run", "--batch").stdout


def test_a_model_with_no_batch_api_is_refused_before_a_folder_is_made(fgt, tmp_path):
    fgt.model = ("--model", "hosted_vllm/stand-in", "--api-base", fgt.server.url)
    assert "give --batch-dir" in fgt(*fgt.learning(), "--batch", code=2).stderr
    assert not (tmp_path / "run").exists()
