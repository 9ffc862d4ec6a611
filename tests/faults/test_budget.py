"""`--dry-run`, `--max-calls` and `--max-cost`, held against the server's own counts."""

from pathlib import Path

import pytest

from benchmarks.speed import standin
from tests import server
from tests.faults.rig import CALLS, files_in
from tests.standins import tickets

THREADS = ("--concurrency", 16)


def billed(fgt):
    """At the list price of gpt-5.4-mini."""
    return fgt.server.input_tokens * 0.75e-6 + fgt.server.output_tokens * 4.5e-6


def test_a_dry_run_sends_and_writes_nothing_and_is_near(fgt):
    """The benchmark's stand-in writes at about a chat model's length."""
    fgt.write("tickets.csv", [{"input": text, "label": label} for text, label in standin.tickets(20)])
    fgt.server.respond = standin.Sorter(standin.TEAMS)
    options = ("--holdout", 0.25, "--cache-dir", "cache")
    guess = fgt.learn("--dry-run", *options)
    assert (fgt.server.calls, list(files_in("."))) == (0, ["tickets.csv"])
    spent = fgt.learn(*options)
    assert guess["calls"]["live"] == spent["calls"]["live"] == fgt.server.calls
    assert spent["tokens"] == {"input": fgt.server.input_tokens, "output": fgt.server.output_tokens}
    assert spent["cost"] == pytest.approx(billed(fgt))
    assert spent["cost"] <= guess["cost"] <= 2 * spent["cost"]


def test_totals_are_by_stage_with_live_and_cached_apart(fgt):
    fgt.fail("--max-calls", 4, "--concurrency", 1)
    calls = {name: tuple(stage["calls"].values()) for name, stage in fgt.learn()["stages"].items()}
    assert calls == {
        "solve": (4, 2),
        "feedback": (5, 1),
        "guideline": (5, 1),
        "gather": (2, 0),
        "proofread": (1, 0),
        "check": (6, 0),
    }


@pytest.mark.parametrize("limit", [0, 3, CALLS - 1])
def test_max_calls_is_exact_and_resumable(fgt, limit):
    assert "--max-calls" in fgt.fail("--max-calls", limit, *THREADS)
    assert fgt.server.calls == limit
    fgt.assert_resumes("--max-calls", CALLS - limit, paying=CALLS - limit)


def test_retries_count_towards_max_calls(fgt):
    fgt.server.respond = lambda _: server.server_error()
    assert "--max-calls" in fgt.fail("--max-calls", 8, *THREADS)
    assert fgt.server.calls == 8


@pytest.mark.parametrize("splits", [(), ("--holdout", 0.25, "--validate", 0.25)], ids=["learning", "measuring"])
@pytest.mark.parametrize(("flag", "limit"), [("--max-calls", 23), ("--max-cost", 0.002)])
def test_the_same_limited_command_again_and_again_finishes_and_pays_once(fgt, flag, limit, splits):
    fgt.write("tickets.csv", tickets(24 if splits else 16, {"laptop": "Heron", "badge": "Osprey"}))
    fgt.server.latency = 0.003
    used, codes = (lambda: fgt.server.calls) if flag == "--max-calls" else (lambda: billed(fgt)), []
    while 0 not in codes:
        before = used()
        codes.append((result := fgt.attempt(flag, limit, *THREADS, *splits)).exit_code)
        assert 0 < used() - before <= limit
        assert codes[-1] == 0 or (codes[-1] == 1 and flag in result.stderr)
    assert len(codes) > 1
    assert fgt.server.peak_in_flight > 1
    assert len({str(request) for request in fgt.server.requests}) == fgt.server.calls
    assert len(fgt.assert_replays()["compared"]) == 4 + bool(splits)


def test_validation_that_the_budget_cuts_short_is_said_replayed_and_made_up_later(fgt):
    fgt.write("tickets.csv", tickets(16, {"laptop": "Heron", "badge": "Osprey"}))
    options = ("--holdout", 0.25, "--validate", 0.5, *THREADS)
    said = fgt.learn(*options, "--max-calls", 30)
    assert (said["validation"]["verdict"], said["methods"]["fgt"]["n"]) == ("not measured", 4)
    fgt.assert_replays()
    assert fgt.learn(*options)["validation"]["rows"] == 6
    fgt.assert_replays()


@pytest.mark.parametrize("flag", ["--model", "--teacher"])
def test_an_unknown_price_is_shown_as_unknown_and_refuses_max_cost(fgt, flag):
    unpriced = (flag, "hosted_vllm/stand-in")
    assert "price" in fgt(*fgt.learning(), *unpriced, "--max-cost", 5, code=2).stderr
    assert (fgt.server.calls, Path("run").exists()) == (0, False)
    assert fgt.learn(*unpriced, "--dry-run")["cost"] is None
    total = next(line for line in fgt(*fgt.learning(), *unpriced).stdout.splitlines() if line.startswith("total"))
    assert total.endswith("unknown")
