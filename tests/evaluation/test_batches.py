"""Asking, evaluating and rating through batch files."""

import json
import shutil

import pytest
from click.testing import CliRunner

from fgt_dspy.commands import cli
from fgt_dspy.evaluation import running
from fgt_dspy.evaluation.baselines import peers
from tests import server as faults
from tests.batch_server import BatchServer
from tests.evaluation.conftest import save
from tests.evaluation.standins import Lab
from tests.standins import TASK, tickets


@pytest.fixture
def batched(fgt, monkeypatch):
    """Runs a command through batch files, checks it against live calls, and gives the lines of each round."""

    def respond(said):
        return faults.context_overflow() if said[0]["content"].count("Question:") > 10 else Lab()(said)

    def run(name, *flags):
        command, before, rounds = [name, "run", "--data", "test.csv", *flags, "--json"], server.live_calls, []
        while (result := CliRunner().invoke(cli, [*command, "--batch-dir", "batch"])).exit_code == 3:
            rounds.append(sum(server.run_files("batch")))
        assert (result.exit_code, server.live_calls) == (0, before), result.output
        found, live = json.loads(result.stdout), fgt(name, "live", *command[2:], "--cache-dir", "apart")
        assert all(found.get(key) == live.get(key) for key in ("answers", "methods", "levels", "tested", "warnings"))
        assert fgt("replay", "run", "--json")["identical"]
        assert fgt(*command, "--batch-dir", "batch", "--dry-run")["rounds"] in (None, len(rounds))
        return rounds

    monkeypatch.setattr(running, "_LONG_PROMPT", 100)
    monkeypatch.setattr(peers, "GEPA_BUDGET", {"max_metric_calls": 10})
    with BatchServer(respond) as server:
        model = ("--model", "hosted_vllm/stand-in", "--api-base", server.url)
        fgt(
            "learn",
            save("train.csv", tickets(11)),
            "--task",
            TASK,
            *model,
            "--k",
            2,
            "--preset",
            "paper",
            "--out",
            "run",
            "--cache-dir",
            "learning",
        )
        shutil.copytree("run", "live")
        save("test.csv", tickets(6, start=50))
        yield run


def test_every_methods_test_calls_go_out_in_one_round_even_those_that_do_not_fit(batched):
    assert batched("eval", "--methods", "io,many-shot,nearest,fgt", "--seeds", "2") == [48]


def test_methods_prepare_side_by_side(batched):
    assert batched("eval", "--methods", "io,cheat-sheet,direct-combine") == [2, 18]


def test_a_search_that_swallows_errors_still_waits_for_its_batches(batched):
    assert len(batched("eval", "--methods", "gepa")) > 2


def test_asking_takes_one_round(batched):
    assert batched("ask") == [6]


def test_rating_takes_three_rounds(batched):
    assert len(batched("score")) == 3
