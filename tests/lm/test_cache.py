import asyncio
import os
import pickle
import sqlite3
from contextlib import closing
from pathlib import Path

import diskcache
import dspy
import pytest
from dspy.lm15 import Message, Request

from fgt_dspy.errors import StorageError
from fgt_dspy.lm import cache_info, clear_cache, reject, session, watch
from tests.lm.helpers import Engine, counting, in_threads, lm_at, wait_for
from tests.server import Completion, Server, cut_off, in_turn, refusal


def ask(lm, prompt="hello", **options):
    with session():
        return lm(prompt, **options)


def database():
    return next(Path(os.environ["FGT_CACHE_DIR"]).rglob("cache.db"))


def test_the_key_leaves_out_what_cannot_change_a_reply(server):
    first = ask(lm_at(server, temperature=1))
    assert ask(lm_at(server, temperature=1.0, api_key="another", timeout=9)) == first
    assert ask(dspy.LM("hosted_vllm/stand-in", api_base=server.url + "/", temperature=1)) == first
    with session() as run:
        assert asyncio.run(lm_at(server, temperature=1).acall("hello")) == first
    assert run.usage.summary()["calls"] == {"live": 0, "cached": 1}
    assert server.calls == 1


def test_the_key_holds_all_that_can(server):
    lm = lm_at(server)
    changes = [{}, {"temperature": 0}, {"max_tokens": 5}, {"rollout_id": 1}, {"rollout_id": "1"}, {"n": 2}, {"seed": 0}]
    with session():
        replies = [lm("hello", **change)[0] for change in changes]
        replies += lm("hello ") + lm_at(server, "hosted_vllm/other")("hello")
    assert len(set(replies)) == len(replies)


def test_two_servers_with_one_model_name_do_not_share(server, monkeypatch):
    with Server(lambda messages: "other") as other:
        assert (ask(lm_at(server)), ask(lm_at(other))) == (["reply 0"], ["other"])
        for url, reply in ((server.url, "reply 0"), (other.url, "other")):
            monkeypatch.setenv("HOSTED_VLLM_API_BASE", url)
            assert ask(dspy.LM("hosted_vllm/stand-in")) == [reply]
    assert server.calls == other.calls == 1


def test_an_engine_is_known_by_its_identity():
    engines = [Engine("a", identity="one"), Engine("b", identity="two"), Engine("c", identity="one"), Engine("d")]
    assert [ask(dspy.LM("mine/x", engine=engine))[0] for engine in engines] == ["a", "b", "a", "d"]


TOOL = {"id": "c1", "type": "function", "function": {"name": "look", "arguments": '{"z": 1, "a": 2}'}}


@pytest.mark.parametrize(
    "reply",
    [
        "line\u2028break\r\n😀",
        "",
        cut_off(),
        refusal(),
        Completion("yes", extra={"reasoning_content": "hmm"}),
        Completion(None, "length", {"reasoning_content": "hmm"}),
        Completion(None, "tool_calls", {"tool_calls": [TOOL]}),
    ],
)
def test_a_hit_equals_the_live_reply(server, reply):
    server.respond = in_turn(reply)
    lm = lm_at(server)
    request = Request(lm.model, [Message.user("as a request")])
    with session(), watch() as seen:
        assert lm("hello") == lm("hello")
        live, hit = lm(request), lm(request)
    assert (hit.message, hit.finish_reason, hit.usage) == (live.message, live.finish_reason, live.usage)
    assert seen[0] == seen[1]
    assert server.calls == 2


def test_watch_reports_cut_offs_and_refusals_and_nests(server):
    server.respond = in_turn(cut_off("The answ"), refusal(), Completion("", "content_filter"))
    with session(), watch() as outer:
        lm_at(server)("1")
        with watch() as inner:
            lm_at(server)("2", n=2)
    assert [(r.text, r.finish_reason, r.refused) for r in outer] == [
        ("The answ", "length", False),
        ("", "stop", True),
        ("", "content_filter", True),
    ]
    assert (inner, outer[0].input_tokens, outer[0].output_tokens) == (outer[1:], 1, 2)


@pytest.mark.parametrize(("cache", "calls"), [(True, 1), (False, 8)])
def test_identical_requests_in_flight_share_one_call(server, cache, calls):
    lm = lm_at(server, cache=cache)
    with session() as run:
        server.latency = lambda: wait_for(lambda: run.busy == 8 or server.calls == 8)
        replies = in_threads(lambda _: lm("same")[0], range(8))
    assert server.calls == len(set(replies)) == run.usage.live.calls == calls
    assert run.usage.total.calls == 8


def test_async_twins_share_one_call_even_if_its_caller_is_cancelled(server):
    lm = lm_at(server)

    async def main():
        first = asyncio.create_task(lm.acall("same"))
        await asyncio.to_thread(wait_for, lambda: server.calls)
        twins = asyncio.gather(*(lm.acall("same") for _ in range(20)))
        first.cancel()
        return await twins

    with session():
        assert asyncio.run(main()) == [["reply 0"]] * 20


def test_a_blocking_call_on_the_loop_gets_the_reply_of_its_async_twin(server):
    lm = lm_at(server)

    async def main():
        twin = asyncio.create_task(lm.acall("same"))
        await asyncio.to_thread(wait_for, lambda: server.calls)
        return lm("same"), await twin

    server.latency = 0.05
    with session():
        blocking, twin = asyncio.run(main())
    assert blocking == twin


def test_a_rejected_reply_stands_for_this_session_only(server):
    lm = lm_at(server)
    with session():
        with session(), watch() as replies:
            lm("hello")
            reject(replies)
        assert lm("hello") == ["reply 0"]
    assert ask(lm) == ["reply 1"]


def test_a_journalled_burst_reaches_the_cache_less_what_was_rejected(tmp_path):
    engine = Engine()
    lm = dspy.LM("mine/x", engine=engine)
    with session(journal=tmp_path / "calls.jsonl"), watch() as replies:
        for prompt in "abcde":
            lm(prompt)
        reject(replies[:2])
        lm("f"), lm("g")
    assert (cache_info().entries, ask(lm, "g"), engine.calls) == (5, ["OK"], 7)


def test_a_deterministic_engine_keeps_its_rejected_reply():
    engine = Engine(is_deterministic=lambda request: True)
    for _ in range(2):
        with session(), watch() as replies:
            dspy.LM("mine/x", engine=engine)("hello")
            reject(replies)
    assert engine.calls == 1


def corrupt(monkeypatch):
    database().write_bytes(b"not a database" * 500)


def read_only(monkeypatch):
    connect = sqlite3.connect  # Permission bits do not stop root, so have SQLite itself refuse to write.
    monkeypatch.setattr(sqlite3, "connect", lambda path, **kw: connect(f"file:{path}?mode=ro", uri=True, **kw))


def full(monkeypatch):
    def refuse(*arguments):
        raise sqlite3.OperationalError("database or disk is full")

    monkeypatch.setattr(diskcache.Cache, "set", refuse)


def not_a_folder(monkeypatch):
    monkeypatch.setenv("FGT_CACHE_DIR", str(database()))


@pytest.mark.parametrize("damage", [corrupt, read_only, full, not_a_folder])
def test_a_broken_cache_warns_once_and_the_run_goes_on(server, monkeypatch, caplog, damage):
    lm = lm_at(server)
    ask(lm)
    damage(monkeypatch)
    with session():
        assert [lm("a"), lm("b")] == [["reply 1"], ["reply 2"]]
    assert [record.name for record in caplog.records if "cannot be used" in record.message] == ["fgt_dspy"]


class Touch:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_a_pickle_in_the_cache_is_never_loaded(server, tmp_path):
    ask(lm_at(server))
    with closing(sqlite3.connect(database())) as connection, connection:
        row = diskcache.core.MODE_PICKLE, pickle.dumps(Touch(tmp_path / "loaded"))
        assert connection.execute("UPDATE Cache SET mode = ?, value = ?", row).rowcount == 1
    assert ask(lm_at(server)) == ask(lm_at(server)) == ["reply 1"]
    assert not (tmp_path / "loaded").exists()


def test_info_and_clear_touch_only_our_files(server, tmp_path):
    assert (cache_info(tmp_path).entries, list(tmp_path.iterdir())) == (0, [])
    (tmp_path / "cache.db").write_text("someone else's")
    server.respond = counting()
    with session(cache_dir=tmp_path):
        lm_at(server)("a")
        lm_at(server)("b")
    info = cache_info(tmp_path)
    assert (info.folder, info.entries, info.bytes > 0, cache_info().entries) == (tmp_path, 2, True, 0)
    assert clear_cache(tmp_path).entries == 2
    assert [path.name for path in tmp_path.iterdir()] == ["cache.db"]


def test_a_cache_that_really_fills_up_is_survived_and_left_sound(tmp_path, caplog):
    resource = pytest.importorskip("resource")
    lm, limits = dspy.LM("mine/x", engine=Engine("long " * 10_000)), resource.getrlimit(resource.RLIMIT_FSIZE)
    with session():
        lm("a")
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, limits[1]))
        try:
            assert lm("b") == lm("c") == lm("a")
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        lm("d")
    assert (caplog.text.count("cannot be used"), cache_info().entries) == (1, 2)


def test_a_corrupt_cache_can_be_cleared(server, monkeypatch):
    ask(lm_at(server))
    corrupt(monkeypatch)
    with pytest.raises(StorageError, match="Clear it"):
        cache_info()
    clear_cache()
    assert ask(lm_at(server)) == ask(lm_at(server))
