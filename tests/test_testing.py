"""fgt_dspy.testing, against a stand-in server."""

import asyncio
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import dspy
import pytest
import yaml

from fgt_dspy import FGT, FGTOptimizer, session
from fgt_dspy.errors import InputError
from fgt_dspy.testing import CassetteMissError, use_cassette
from fgt_dspy.testing.cassette import Player
from tests.optimizer.programs import Desk, exact, examples, router
from tests.server import Raw, Server, bad_key, in_turn, rate_limit
from tests.standins import TASK, World, tickets

KEY = "sk-made-up-for-this-test-0123456789"


def echo(messages):
    return f"You said {messages[-1]['content']}"


def model(server, name="hosted_vllm/stand-in", **options):
    return dspy.LM(name, api_base=server.url, **options)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "cassettes" / "calls.yaml"


@pytest.fixture
def server():
    with Server(echo) as running:
        yield running


def record(path, server, *questions):
    with use_cassette(path, "all"):
        return [model(server)(question) for question in questions]


def test_each_question_gets_its_own_answer_on_any_thread_and_port(path, server):
    questions = [f"question {number} ✓" for number in range(24)]
    with use_cassette(path, "once"), ThreadPoolExecutor(12) as pool:
        recorded = list(pool.map(model(server), questions))
    with Server() as other, use_cassette(path, "once") as cassette, ThreadPoolExecutor(12) as pool:
        replayed = list(pool.map(model(other), reversed(questions)))
    assert recorded == replayed[::-1] == [[f"You said {question}"] for question in questions]
    assert (server.calls, other.calls, cassette.all_played) == (24, 0, True)


def test_async_calls_record_and_replay_and_match_blocking_ones(path, server):
    async def both():
        return await asyncio.gather(model(server).acall("a"), model(server).acall("b"))

    with use_cassette(path, "all"):
        recorded = asyncio.run(both())
    with use_cassette(path):
        assert asyncio.run(both()) == recorded == [["You said a"], ["You said b"]]
        assert model(server)("b") == ["You said b"]
    with pytest.raises(CassetteMissError), use_cassette(path):
        asyncio.run(model(server).acall("c"))
    assert server.calls == 2


@pytest.mark.parametrize("in_session", [False, True])
def test_a_miss_is_not_sent_or_retried_and_says_what_differs(path, server, in_session, monkeypatch):
    record(path, server, "Is the printer jammed?")
    tries = []
    monkeypatch.setattr("fgt_dspy.testing.cassette.Player._difference", counted(tries))
    with pytest.raises(CassetteMissError) as raised, use_cassette(path), session() if in_session else dspy.context():
        model(server, num_retries=5)("Is the laptop jammed?")
    assert (server.calls, len(tries)) == (1, 1)
    assert all(words in str(raised.value) for words in ("laptop", "printer", "calls.yaml", "FGT_RECORD_MODE=all"))


def counted(tries):
    original = Player._difference
    return lambda *arguments: tries.append(1) or original(*arguments)


def test_a_miss_that_evaluate_scores_as_zero_still_fails(path, server):
    with pytest.raises(CassetteMissError, match="no cassette at"), use_cassette(path), dspy.context(lm=model(server)):
        dspy.Evaluate(devset=examples(2), metric=exact)(router())
    assert server.calls == 0
    assert not path.exists()


@pytest.mark.parametrize(
    ("name", "variable"),
    [
        ("openai/gpt-4o-mini", "OPENAI"),
        ("anthropic/claude-haiku-4-5", "ANTHROPIC"),
        ("gemini/gemini-2.5-flash", "GEMINI"),
    ],
)
def test_keys_are_not_stored_or_needed_to_replay(path, server, monkeypatch, name, variable):
    monkeypatch.setenv(f"{variable}_API_KEY", KEY)
    with use_cassette(path, "all"):
        model(server, name)("hello")
    assert KEY in str(server.headers) + str(server.paths)
    assert KEY not in path.read_text()
    monkeypatch.delenv(f"{variable}_API_KEY")
    before = dict(os.environ)
    with use_cassette(path):
        assert model(server, name)("hello") == ["You said hello"]
    assert (server.calls, dict(os.environ)) == (1, before)


def test_cookies_and_an_echoed_key_are_not_stored(path):
    headers = {"Set-Cookie": "session=crumbs", "OpenAI-Organization": "org-private", "X-Served-By": "kept"}
    with Server(lambda _: Raw(400, {"error": {"message": f"Bad request from {KEY}"}}, headers)) as server:
        with use_cassette(path, "all"), pytest.raises(dspy.LMError):
            model(server, api_key=KEY)("hello")
        with use_cassette(path), pytest.raises(dspy.LMError, match=r"Bad request from \[key\]"):
            model(server)("hello")
    assert [word for word in ("crumbs", "org-private", KEY, str(server.port), "kept") if word in path.read_text()] == [
        "kept"
    ]


def test_passing_faults_are_not_recorded(path):
    with Server(in_turn(bad_key(), rate_limit(0), "Paris")) as server, use_cassette(path, "once"):
        with pytest.raises(dspy.LMError):
            model(server)("capital?")
        assert model(server)("capital?") == ["Paris"]
    assert [each["response"]["status"]["code"] for each in yaml.safe_load(path.read_text())["interactions"]] == [200]


def test_warm_caches_neither_hide_a_call_nor_answer_a_miss(path, server, tmp_path, monkeypatch):
    warm = dspy.clients.cache.Cache(enable_disk_cache=False, enable_memory_cache=True, disk_cache_dir=None)
    monkeypatch.setitem(vars(dspy), "cache", warm)

    def ask(suffix):
        model(server)(f"through DSPy's cache {suffix}")
        with session(cache_dir=tmp_path / "warm"):
            model(server)(f"through ours {suffix}")

    ask(1), ask(2), ask(1)
    assert server.calls == 4
    with use_cassette(path, "all") as cassette:
        ask(1), ask(1)
    assert (server.calls, len(cassette)) == (6, 2)
    with pytest.raises(CassetteMissError), use_cassette(path):
        ask(2)
    assert dspy.cache is warm
    ask(2)
    assert server.calls == 6


def test_a_streamed_reply_replays(path):
    pieces = [{"delta": {"content": "<team>\nFal"}}, {"delta": {"content": "con\n</team>"}, "finish_reason": "stop"}]
    events = [json.dumps({"choices": [{"index": 0, **piece}]}) for piece in pieces]
    stream = Raw(200, "".join(f"data: {event}\n\n" for event in [*events, "[DONE]"]))

    async def last():
        return [each async for each in dspy.streamify(router())(ticket="The printer broke.")][-1]

    with Server(lambda _: stream) as server:
        for mode in ("all", "none"):
            with use_cassette(path, mode), dspy.context(lm=model(server)):
                assert asyncio.run(last()).team == "Falcon"
    assert [request["stream"] for request in server.requests] == [True]


def test_uncached_repeats_replay_in_order(path):
    with Server(in_turn("heads", "tails")) as server:
        for mode in ("new_episodes", "none"):
            with use_cassette(path, mode):
                assert [model(server, cache=False)("toss") for _ in range(2)] == [["heads"], ["tails"]]
    assert server.calls == 2


def test_record_modes(path, server, monkeypatch):
    record(path, server, "a")
    with pytest.raises(CassetteMissError, match='record_mode="all"'), use_cassette(path, "once"):
        model(server)("b")
    monkeypatch.setenv("FGT_RECORD_MODE", "new_episodes")
    with use_cassette(path) as cassette:
        model(server)("a"), model(server)("b")
    assert (server.calls, len(cassette)) == (2, 2)
    record(path, server, "c")
    assert len(yaml.safe_load(path.read_text())["interactions"]) == 1
    with pytest.raises(InputError, match="new_episodes"), use_cassette(path, "always"):
        pass


def test_a_failed_recording_keeps_the_old_file_and_a_damaged_one_is_named(path, server):
    record(path, server, "a")
    before = path.read_bytes()
    with pytest.raises(KeyError), use_cassette(path, "all"):
        model(server)("b")
        raise KeyError
    assert path.read_bytes() == before
    path.write_text("<<<<<<< HEAD\n" + before.decode())
    with pytest.raises(InputError, match="not a cassette"), use_cassette(path, "once"):
        pass
    assert model(server, cache=False)("after") == ["You said after"]


def test_learning_and_compiling_replay(path):
    def learn(server, mode, threads):
        with use_cassette(path, mode), dspy.context(lm=model(server)):
            book = FGT(TASK, concurrency=threads)(examples=tickets(6)).guidebook
            tuned = FGTOptimizer(exact, num_threads=threads).compile(router(), trainset=examples(6))
        return book, tuned.signature.instructions

    with Server(Desk()) as server, Server(World()) as other:
        recorded = learn(server, "all", 8)
        assert learn(other, "none", 1) == recorded
    assert len(recorded[0].guidelines) == 6
    assert other.calls == 0


USERS_TESTS = """
import os, dspy, pytest

def ask(question):
    return dspy.LM("hosted_vllm/stand-in", api_base=os.environ["URL"], cache=False)(question)

@pytest.mark.parametrize("question", ["a/b", "a:b"])
def test_named_after_the_test(fgt_cassette, question):
    assert ask(question) == [f"You said {question}"]

@pytest.mark.fgt_cassette("shared.yaml")
def test_named_by_a_marker(fgt_cassette):
    assert ask("shared") == ["You said shared"]

def test_that_does_not_ask():
    assert ask("live") == ["You said live"]
"""


def run_pytest(folder, **variables):
    variables |= {"PYTHONPATH": str(Path(__file__).parents[1]), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "-q", "--strict-markers", "-p", "no:cacheprovider"]
    return subprocess.run(command, cwd=folder, env=os.environ | variables, capture_output=True, text=True).stdout


def test_the_fixture_in_a_users_project(tmp_path, server, monkeypatch):
    (tmp_path / "conftest.py").write_text('pytest_plugins = ["fgt_dspy.testing"]\n')
    (tmp_path / "test_users_desk.py").write_text(USERS_TESTS)
    monkeypatch.setenv("URL", server.url)
    assert "4 passed" in run_pytest(tmp_path, FGT_RECORD_MODE="all")
    assert (server.calls, len(list(tmp_path.glob("cassettes/test_users_desk/test_named_after*.yaml")))) == (4, 2)
    (tmp_path / "shared.yaml").unlink()
    said = run_pytest(tmp_path)
    assert "1 failed, 3 passed" in said
    assert "FGT_RECORD_MODE=all" in said
    assert server.calls == 5


def test_calls_that_a_journal_holds_are_recorded_all_the_same(path, server, tmp_path):
    def work():
        with session(journal=tmp_path / "calls.jsonl"):
            return model(server)("hello")

    work()
    for mode in ("all", "none"):
        with use_cassette(path, mode) as cassette:
            assert work() == ["You said hello"]
        assert (cassette.play_count, server.calls) == (1, 2)


def test_a_cassette_matches_whether_or_not_the_provider_may_store_a_request(path, server):
    lm = model(server, "openai/gpt-5.4-mini", api_key=KEY)
    with use_cassette(path, "all"):
        recorded = lm("hello")
    with use_cassette(path, "none"), session():
        assert lm("hello") == recorded
