import contextlib
import json
import os
import random
import signal
import subprocess
import sys
from pathlib import Path

import dspy
import pytest
from dspy.lm15 import Config, Message, Request
from dspy.utils.dummies import DummyLM

from fgt_dspy.errors import BadReplyError, InputError, ReplayMissError, StorageError
from fgt_dspy.lm import cache_info, clear_cache, journal_usage, record, reject, replay, session, stage, watch
from tests.lm.helpers import Engine, calls_in, echo, in_threads, lines, lm_at, priced_lm, wait_for
from tests.server import HANG, Server, content_policy, context_overflow, in_turn

# Written by version 1 of the format. Later releases, of ours or of DSPy, must still replay it: never regenerate it.
SYSTEM = "Be brief. " * 20
VERSION_1 = """\
{"format":"fgt-calls","version":1}
{"ref":"aaf78b40a45dd4bda21122ac129deca2","text":"%s"}
{"part":"learn","stage":"answer","item":"example 1","endpoint":"0123456789abcdef","request":{"messages":[{"content":\
"Café?","role":"user"}],"model":"openai/gpt-4o-mini","rollout_id":1,"settings":{"max_tokens":9,"stop":["."],\
"temperature":0.7},"system":{"ref":"aaf78b40a45dd4bda21122ac129deca2"}},"outcome":{"answers":[{"text":"Oui","finish":"length",\
"input_tokens":50,"output_tokens":9}],"cost":0.5}}
"""


def test_version_1_replays_with_no_key(tmp_path):
    (tmp_path / "calls.jsonl").write_bytes((VERSION_1 % SYSTEM).encode())
    lm, config = dspy.LM("openai/gpt-4o-mini"), Config(max_tokens=9, temperature=0.7, stop=".")
    with replay(tmp_path):
        response = lm(Request(lm.model, [Message.user("Café?")], system=SYSTEM, config=config), rollout_id=1)
    assert (response.text, response.finish_reason, response.usage.input_tokens) == ("Oui", "length", 50)
    assert journal_usage(tmp_path).summary()["stages"]["answer"]["cost"] == 0.5


def program(lm, order=range(12), threads=8):
    predict = dspy.Predict("q -> a")  # Not in the threads: it calls `ast.parse`, which races in early Python 3.11.

    def one(number):
        with stage("answer", f"example {number}"), dspy.context(lm=lm):
            return number, predict(q=str(number % 10)).a

    return sorted(in_threads(one, order, threads))


def test_replay_needs_nothing_and_writes_nothing(tmp_path):
    with Server(echo) as server, record(tmp_path):
        recorded = program(lm_at(server))
    clear_cache()
    before = {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in tmp_path.iterdir()}
    with Server() as elsewhere, replay(tmp_path) as run:
        assert program(lm_at(elsewhere), threads=1) == recorded
    assert (elsewhere.calls, run.usage.live.calls, run.usage.cached.calls, cache_info().bytes) == (0, 0, 12, 0)
    assert {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in tmp_path.iterdir()} == before


def test_the_bytes_depend_on_neither_timing_nor_the_cache(server, tmp_path):
    server.respond = echo
    lm = lm_at(server, api_key="sk-very-secret-key")
    for seed in range(3):
        with record(tmp_path / str(seed)):
            program(lm, random.Random(seed).sample(range(12), 12))
    with replay(tmp_path / "0"), record(tmp_path / "copy"):
        program(lm)
    (text,) = {path.read_text() for path in tmp_path.glob("*/calls.jsonl")}
    assert [call["item"] for call in calls_in(tmp_path / "0")] == [f"example {n}" for n in range(10)]
    assert (server.calls, text.count("Your input fields are"), "secret" in text, "127.0" in text) == (
        10,
        1,
        False,
        False,
    )


def test_a_run_resumes_from_its_journal_alone_and_drops_unused_calls(server, tmp_path):
    lm = lm_at(server)
    with contextlib.suppress(KeyboardInterrupt), record(tmp_path):
        lm("a"), lm("b")
        assert len(calls_in(tmp_path)) == 2
        raise KeyboardInterrupt
    clear_cache()
    with contextlib.suppress(ZeroDivisionError), record(tmp_path):
        lm("a"), 1 / 0
    assert len(calls_in(tmp_path)) == 2
    with record(tmp_path):
        assert lm("b") + lm("c") == ["reply 1", "reply 2"]
    assert sorted(call["request"]["messages"][0]["content"] for call in calls_in(tmp_path)) == ["b", "c"]


def test_parts_are_kept_apart(server, tmp_path):
    lm, path = priced_lm(server), tmp_path / "calls.jsonl"
    with session(journal=path, part="learn"), stage("answer"):
        lm("learned")
        with session(journal=path, part="eval"), stage("test"):
            lm("learned"), lm("tested")
    (tmp_path / "manifest.json").write_text("{}")
    clear_cache()
    with record(tmp_path):
        assert lm("tested") == ["reply 1"]
    assert [call["part"] for call in calls_in(tmp_path)] == ["eval", "eval", "learn", "main"]
    assert [journal_usage(path, part).live.calls for part in ("learn", "eval", None)] == [1, 2, 2]
    assert journal_usage(path).live.cost == pytest.approx(server.input_tokens * 0.15e-6 + server.output_tokens * 0.6e-6)
    with replay(tmp_path):
        assert lm("learned") + lm("tested") == ["reply 0", "reply 1"]
    with pytest.raises(ReplayMissError), replay(tmp_path, part="learn"):
        lm("tested")


def test_a_part_gets_past_a_reply_that_another_part_accepted(server, tmp_path):
    lm, seen = lm_at(server), []
    for part in ("learn", "eval", "eval", "learn"):
        with session(journal=tmp_path / "calls.jsonl", part=part), watch() as replies:
            seen += lm("hello")
            reject(replies if part == "eval" else [])
    assert seen == ["reply 0", "reply 0", "reply 1", "reply 0"]


def test_a_nested_journal_also_writes_to_the_outer_one(server, tmp_path):
    with record(tmp_path / "outer"), record(tmp_path / "inner"), session():
        lm_at(server)("hello")
    assert calls_in(tmp_path / "outer") == calls_in(tmp_path / "inner") != []


def test_repeats_of_an_uncached_request_replay_in_order(tmp_path):
    predict = dspy.Predict("q -> a")
    for script in (["x", "y", "z"], ["1", "2"]):
        with record(tmp_path), dspy.context(lm=DummyLM([{"a": answer} for answer in script])):
            assert [predict(q="same").a for _ in script] == script
    with pytest.raises(ReplayMissError, match="fewer times"), replay(tmp_path), dspy.context(lm=DummyLM([])):
        assert [predict(q="same").a for _ in range(2)] == ["1", "2"]
        predict(q="same")
    assert cache_info().entries == 0


def test_uncached_repeats_follow_their_item_in_any_order(server, tmp_path):
    def ask(number):
        with stage("answer", str(number)):
            return number, lm_at(server, cache=False)("same")

    with record(tmp_path):
        recorded = dict(in_threads(ask, range(6)))
    with replay(tmp_path):
        assert dict(map(ask, reversed(range(6)))) == recorded


def test_the_endpoint_breaks_ties_only(tmp_path):
    lms = [dspy.LM("mine/x", engine=Engine(name, identity=name)) for name in "ab"]
    with record(tmp_path):
        assert [lm("same") for lm in lms] == [["a"], ["b"]]
    with replay(tmp_path):
        assert [lm("same") for lm in reversed(lms)] == [["b"], ["a"]]
        assert dspy.LM("mine/x", engine=Engine("c", identity="c"))("same") in (["a"], ["b"])


@pytest.mark.parametrize("interrupted", [False, True])
def test_rejected_replies_replay_but_are_asked_again(server, tmp_path, interrupted):
    lm = lm_at(server)
    with contextlib.suppress(KeyboardInterrupt), record(tmp_path), watch() as replies:
        lm("hello")
        reject(replies)
        assert lm("hello") == ["reply 0"]
        if interrupted:
            raise KeyboardInterrupt
    for scope, reply in ((replay, "reply 0"), (record, "reply 1"), (replay, "reply 1"), (record, "reply 1")):
        with scope(tmp_path):
            assert lm("hello") == [reply]
    assert len(calls_in(tmp_path)) == 1


@pytest.mark.parametrize(
    ("fault", "error"), [(context_overflow(), dspy.ContextWindowExceededError), (content_policy(), BadReplyError)]
)
def test_a_request_s_own_error_replays_but_is_asked_again(server, tmp_path, fault, error):
    server.respond = in_turn(fault, "fine")
    lm = lm_at(server)
    for scope in (record, replay):
        with scope(tmp_path):
            for _ in range(2):
                with pytest.raises(error):
                    lm("hello")
    assert server.calls == 1
    with record(tmp_path):
        assert lm("hello") == ["fine"]


def test_a_miss_names_the_example_and_shows_the_difference(server, tmp_path):
    server.respond = echo
    lm, shared = lm_at(server), "A long shared opening. " * 40
    with record(tmp_path):
        for number, fruit in enumerate(["apples", "pears", "plums"]):
            with stage("feedback", f"example {number}"):
                lm(f"Count.\n{shared}How many {fruit}?")
    with pytest.raises(ReplayMissError) as raised, replay(tmp_path), contextlib.suppress(Exception):  # noqa: SIM117
        with stage("feedback", "example 12"):
            lm(f"Count.\n{shared}How many\x1b pears?", temperature=0.5)
    message = str(raised.value)
    for piece in ("'feedback', example 12", "u001b pears?", "where the nearest recorded one has"):
        assert piece in message
    assert "Count." not in message
    assert len(message) < 800


def test_decisions_replay_in_order(tmp_path):
    for values in ([1, 2, 3], [(4,), 5]):
        with record(tmp_path), session() as run:
            decided = [run.decide("rules", lambda value=value: value) for value in values]
    with pytest.raises(ReplayMissError, match="rules"), replay(tmp_path) as run:
        assert [run.decide("rules", pytest.fail) for _ in range(2)] == decided == [[4], 5]
        run.decide("rules", pytest.fail)


def test_a_decision_that_a_replayed_journal_lacks_can_have_a_default(tmp_path):
    with record(tmp_path) as run:
        assert (run.decide("known", lambda: 1, missing=0), run.recording, run.replayed_from) == (1, True, None)
    with replay(tmp_path) as run:
        assert [run.decide(name, pytest.fail, missing=None) for name in ("known", "new")] == [1, None]
        assert (run.recording, run.replayed_from) == (False, tmp_path / "calls.jsonl")


def test_a_journal_torn_anywhere_is_repaired(tmp_path):
    engine = Engine("é")
    lm, path = dspy.LM("mine/x", engine=engine), tmp_path / "calls.jsonl"
    with record(tmp_path):
        lm("a"), lm("b")
    whole = path.read_bytes()
    for length in [*range(0, len(whole), 17), 34, 35, whole.rindex("é".encode()) + 1, len(whole) - 1]:
        path.write_bytes(whole[:length])
        with record(tmp_path):
            lm("a"), lm("b")
            assert len(lines(tmp_path)) == 3
        assert path.read_bytes() == whole


def test_a_damaged_line_costs_only_its_own_call(server, tmp_path, caplog):
    lm, path = lm_at(server), tmp_path / "calls.jsonl"
    with record(tmp_path):
        lm("a")
    header, call = path.read_bytes().splitlines()
    path.write_bytes(b"\r\n".join([header, b"\0\xff", b"[]", b'{"request": 3}', b"", call, b""]))
    with replay(tmp_path):
        assert lm("a") == ["reply 0"]
    assert "3 damaged lines" in caplog.text


@pytest.mark.parametrize("scope", [record, replay])
@pytest.mark.parametrize(
    ("text", "message"), [('{"format":"fgt-calls","version":2}\n', "Upgrade"), ('{"mine": 1}', "not a journal")]
)
def test_a_newer_or_foreign_file_is_refused_and_left_alone(tmp_path, scope, text, message):
    (tmp_path / "calls.jsonl").write_text(text)
    with pytest.raises(InputError, match=message), scope(tmp_path):
        pass
    assert (tmp_path / "calls.jsonl").read_text() == text


def test_a_missing_journal_is_named(tmp_path):
    with pytest.raises(InputError, match="no journal"), replay(tmp_path / "typo"):
        pass
    assert not (tmp_path / "typo").exists()


def test_a_full_disk_stops_the_run_and_leaves_whole_lines(server, tmp_path):
    resource = pytest.importorskip("resource")
    lm, limits = lm_at(server, cache=False), resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(StorageError, match="Free some space"), record(tmp_path):
        lm("a")
        resource.setrlimit(resource.RLIMIT_FSIZE, ((tmp_path / "calls.jsonl").stat().st_size + 30, limits[1]))
        try:
            with contextlib.suppress(StorageError):
                lm("b")
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert len(calls_in(tmp_path)) == 1


CHILD = """
import sys, dspy
from fgt_dspy.lm import record
with record(sys.argv[1]):
    for prompt in "abc":
        dspy.LM("hosted_vllm/stand-in", api_base=sys.argv[2])(prompt)
"""


def test_a_second_process_is_refused_and_a_killed_one_is_resumed(server, tmp_path):
    server.respond = in_turn("1", "2", HANG, "3")
    with subprocess.Popen([sys.executable, "-c", CHILD, tmp_path, server.url], cwd=Path(__file__).parents[2]) as child:
        try:
            wait_for(lambda: server.calls == 3)
            with pytest.raises(StorageError, match="Another run"), record(tmp_path):
                pass
        finally:
            os.kill(child.pid, getattr(signal, "SIGKILL", signal.SIGTERM))
    clear_cache()
    with record(tmp_path):
        assert [lm_at(server)(prompt)[0] for prompt in "abc"] == ["1", "2", "3"]
    assert (server.calls, json.dumps(lines(tmp_path)[0])) == (4, '{"format": "fgt-calls", "version": 1}')
