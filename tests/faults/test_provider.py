"""A provider that fails in the middle of `fgt learn`, and what is sent to one that does not."""

import itertools
import json
import threading
from collections import defaultdict
from pathlib import Path

import pytest

from fgt_dspy.concurrency import pool
from fgt_dspy.lm import state
from tests import server
from tests.faults.rig import CALLS, RULES, files_in, wait_until
from tests.standins import World, role_of, tickets

PASSING = {
    "429": server.rate_limit(),
    "429, retry in two minutes": server.rate_limit(120),
    "500": server.server_error(),
    "503": server.server_error(503),
    "drop": server.DROP,
    "time-out": server.HANG,
}


@pytest.mark.parametrize("fault", PASSING)
def test_a_passing_fault_at_every_stage_changes_nothing(fgt, fault):
    world, struck = World(), {}

    def respond(messages):
        first = struck.setdefault(role_of(messages), messages) is messages
        return PASSING[fault] if first else world(messages)

    fgt.server.respond = respond
    said = fgt.learn(*(("--timeout", 0.3) if fault == "time-out" else ()))
    assert (len(struck), said["calls"]["live"], said["skipped"], fgt.rules()) == (5, CALLS, 0, RULES)
    assert fgt.server.calls >= CALLS + 5


def test_a_limit_on_calls_at_once_lowers_the_concurrency(fgt):
    world = World()
    fgt.write("tickets.csv", tickets(16))
    fgt.server.latency = 0.002
    crowded = threading.Event()

    def respond(messages):
        if fgt.server.in_flight > 3:
            crowded.set()
            return server.rate_limit()
        crowded.wait(30)  # On a busy machine the calls might never overlap by themselves.
        return world(messages)

    fgt.server.respond = respond
    said = fgt.learn("--concurrency", 16)
    assert (said["skipped"], fgt.rules()) == (0, RULES)
    assert 0 < fgt.server.calls - said["calls"]["live"] < said["calls"]["live"]


@pytest.mark.parametrize(
    ("reply", "tries", "advice", "answered"),
    [
        (server.bad_key(), 1, "Set OPENAI_API_KEY", 9),
        (server.quota(), 1, "Add credit", CALLS - 1),
        (server.unknown_model(), 1, "--model", 13),
        (server.server_error(), 6, "Wait for the server", 5),
    ],
)
def test_a_lasting_fault_stops_the_run_which_then_resumes(fgt, reply, tries, advice, answered):
    fgt.fail_after(answered, reply)
    said = fgt.fail("--concurrency", 2)
    assert advice in said
    assert "run the same command again" in said
    assert f"Spent {answered} live calls" in said
    assert fgt.server.calls <= answered + 2 * tries
    assert not Path("run/prompt.txt").exists()
    assert "not finished" in fgt("show", "run", code=2).stderr
    fgt.assert_resumes(paying=CALLS - answered)


def test_a_dead_key_does_not_wait_for_a_call_that_hangs(fgt, monkeypatch):
    monkeypatch.setattr(pool, "_GRACE", 0.01)
    monkeypatch.setattr(state, "_GRACE", 0.01)
    fgt.server.respond = server.in_turn(server.HANG, server.bad_key())
    assert "key" in fgt.fail("--timeout", 20)
    assert fgt.server.in_flight >= 1


@pytest.mark.parametrize("split", ["--holdout", "--validate"])
def test_a_key_that_dies_while_measuring_is_no_wrong_answer(fgt, split):
    fgt.write("tickets.csv", tickets(12, {"laptop": "Heron", "badge": "Osprey"}))
    world = World()
    fgt.server.respond = lambda messages: (
        server.bad_key() if "to follow:" in messages[0]["content"] else world(messages)
    )
    assert "key" in fgt.fail(split, 0.5)
    assert not Path("run/prompt.txt").exists()
    fgt.mend()
    said = fgt.learn(split, 0.5)
    assert (said["methods"]["fgt"]["accuracy"] if split == "--holdout" else said["validation"]["after"]) == 1
    fgt.assert_replays()


def test_a_failed_relearning_leaves_the_finished_run_whole(fgt):
    fgt.learn()
    before = files_in("run")
    fgt.write("tickets.csv", tickets(6, start=100))
    fgt.fail_after(7, server.quota())
    fgt.fail()
    assert [name for name, content in files_in("run").items() if content != before[name]] == ["calls.jsonl"]
    fgt.assert_replays()


def test_no_key_is_written_or_shown(fgt, monkeypatch):
    key = "made-up-0123456789abcdef"
    monkeypatch.setenv("OPENAI_API_KEY", key)
    monkeypatch.setenv("FGT_CACHE_DIR", "cache")
    fgt.fail_after(5, server.bad_key(key))
    shown = fgt.fail("--holdout", 0.2)
    fgt.spoil("feedback", "laptop", lambda _: server.bad_request(f"Key {key}: prompt is too long"))
    shown += fgt(*fgt.learning(), "--holdout", 0.2).output
    assert fgt.server.headers[0]["authorization"] == f"Bearer {key}"
    assert key not in shown
    written = files_in(".")
    assert {name.split("/")[0] for name in written} == {"tickets.csv", "run", "cache"}
    assert [name for name, content in written.items() if key.encode() in content] == []


def test_identical_requests_share_one_call(fgt):
    fgt.write("tickets.csv", tickets(1) * 16)
    world, count = World(), itertools.count()
    fgt.server.latency = 0.03
    fgt.server.respond = lambda messages: f"Sample {next(count)}.\n{world(messages)}"
    assert fgt.learn("--concurrency", 16)["calls"] == {"live": 5, "cached": 45}
    assert fgt.server.calls == 5
    fgt.assert_replays()


def test_static_text_comes_first(fgt):
    fgt.learn()
    systems, openings = defaultdict(set), set()
    for request in fgt.server.requests:
        system, asked = request["messages"]
        systems[role := role_of(request["messages"])].add(json.dumps(system))
        openings |= set() if role == "solve" else {asked["content"].partition("</task>")[0]}
    assert {role: len(texts) for role, texts in systems.items()} == dict.fromkeys(systems, 1) | {"solve": 2}
    assert openings == {"<task>\nRoute the ticket to a team.\n"}


def test_a_merge_is_sent_while_another_example_is_unanswered(fgt):
    world, merged = World(), threading.Event()

    def respond(messages):
        if role_of(messages) == "gather":
            merged.set()
        elif "router" in messages[-1]["content"]:
            wait_until(merged.is_set)
        return world(messages)

    fgt.server.respond = respond
    assert fgt.learn("--concurrency", 2)["calls"]["live"] == CALLS
