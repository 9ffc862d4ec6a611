"""Batches in a session, against stand-ins for the providers' APIs and for `vllm run-batch`."""

import asyncio
import contextlib
import itertools
import json
from collections import Counter
from unittest.mock import Mock

import dspy
import pytest

from fgt_dspy.concurrency.pool import parallel_map
from fgt_dspy.errors import BadReplyError, BatchPendingError, BudgetError, InputError, ProviderError
from fgt_dspy.lm import Session, batch, clear_cache, record, replay, session
from fgt_dspy.lm.batch import hosted
from fgt_dspy.lm.batch.folder import Limits
from fgt_dspy.lm.cache import BATCHES, cache_folder
from tests import server as stand_in
from tests.batch_server import EXPIRED, MISSING, BatchServer, lose_first_reply
from tests.lm.helpers import Engine, lm_at, priced_lm
from tests.server import Raw, anthropic_error, in_turn

OPENAI, CLAUDE, GEMINI = "openai/x", "anthropic/claude-x", "gemini/gemini-x"
WORDS = ["a", "b\u2028c", "é", "d"]
TWICE = [f"{word}!!" for word in WORDS]
each_api = pytest.mark.parametrize("model", [OPENAI, CLAUDE, GEMINI])


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(hosted, "FIRST_POLL", 0.001)
    monkeypatch.setattr(hosted, "LONGEST_POLL", 0.001)
    monkeypatch.setattr(batch, "_QUIET", 0.05)
    with BatchServer(lambda messages: messages[-1]["content"] + "!") as running:
        yield running


def keyed(server, model=OPENAI, **settings):
    return lm_at(server, model, api_key="a-key-of-no-known-shape", **settings)


def text(outputs):
    return outputs[0]["text"] if isinstance(outputs[0], dict) else outputs[0]


def twice(lm, words=WORDS):
    """Two calls for each word, the second of which needs the first. The handlers are those of a careless program."""

    def job(word):
        try:
            return text(lm(text(lm(word))))
        except (BadReplyError, dspy.ContextWindowExceededError) as error:
            return type(error)
        except Exception as error:
            return error

    return parallel_map(job, words, 2)


def through_files(server, folder, work, **options):
    """Run `work` as often as it takes. Returns its result, its last session and the lines of each round."""
    rounds = []
    for _ in range(12):
        try:
            with session(batch_dir=folder, **options) as run:
                return work(), run, rounds
        except BatchPendingError:
            rounds.append(server.run_files(folder))
    raise AssertionError("It never ended.")


def failing_once(server, faults):
    usual, left = server.respond, dict(faults)
    server.respond = lambda messages: left.pop(messages[-1]["content"], None) or usual(messages)


@each_api
def test_a_round_is_one_job_and_its_calls_are_counted_cached_and_replayed(server, tmp_path, model):
    lm = keyed(server, model)
    with record(tmp_path / "run", batch=True) as run:
        assert twice(lm) == TWICE
    assert (server.sizes(), server.live_calls, run.usage.live.calls, run.usage.cached.calls) == ([4, 4], 0, 8, 0)
    for again in (replay(tmp_path / "run"), session(batch=True), session()):
        with again:
            assert twice(lm) == TWICE
    assert (server.calls, [path.name for path in cache_folder().glob(f"{BATCHES}/*.j*")]) == (8, [])


@each_api
def test_failed_expired_and_missing_lines_are_asked_again(server, model):
    failing_once(server, {"a": EXPIRED, "é": MISSING, "d": anthropic_error(500, "api_error", "Internal error")})
    with session(batch=True):
        assert twice(keyed(server, model)) == TWICE
    assert server.sizes() == [4, 4, 3]


@pytest.mark.parametrize(
    ("model", "refusal", "overflow"),
    [
        (OPENAI, stand_in.content_policy(), "openai"),
        (CLAUDE, anthropic_error(400, "invalid_request_error", "Blocked by content filtering policy"), "anthropic"),
        (GEMINI, Raw(200, {"candidates": [{"finishReason": "RECITATION"}]}), "gemini"),
    ],
)
def test_a_refusal_or_an_overflow_costs_one_line_and_a_rerun_asks_again(server, model, refusal, overflow):
    failing_once(server, {"a": refusal, "d": stand_in.context_overflow(overflow)})
    with session(batch=True):
        assert twice(keyed(server, model)) == [BadReplyError, *TWICE[1:3], dspy.ContextWindowExceededError]
    with session(batch=True):
        assert twice(keyed(server, model)) == TWICE
    assert server.sizes() == [4, 2, 2, 2]


@pytest.mark.parametrize(("fault", "jobs"), [(stand_in.bad_request("Unknown parameter: x."), 2), (MISSING, 6)])
def test_a_line_that_keeps_failing_stops_the_run(server, fault, jobs):
    server.respond = in_turn(fault)
    with pytest.raises(ProviderError, match=r"Unknown parameter|no line"), session(batch=True):
        twice(keyed(server))
    assert len(server.jobs) == jobs


@each_api
def test_a_job_is_submitted_once_though_its_id_is_lost_or_the_wait_is_stopped(server, model, monkeypatch):
    lm = keyed(server, model)
    with session(batch=True):
        parallel_map(lm, ["w", "x", "y", "z"], 2)  # An older job of the same size.
    server.on_submit = lambda job: stand_in.DROP
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt), session(batch=True):
        patch.setattr(Session, "pause", Mock(side_effect=KeyboardInterrupt))
        twice(lm)
    server.on_submit, server.on_poll = lambda job: None, stand_in.bad_key
    with pytest.raises(ProviderError, match="key"), session(batch=True):
        twice(lm)
    faults = iter([stand_in.server_error(), stand_in.DROP])
    server.on_poll = lambda: next(faults, None)
    with session(batch=True):
        assert twice(lm) == TWICE
    assert server.sizes() == [4, 4, 4]


@each_api
def test_a_lost_reply_to_a_submission_is_not_a_second_job(server, model):
    lose_first_reply(server)
    with session(batch=True):
        assert twice(keyed(server, model)) == TWICE
    assert server.sizes() == [4, 4]


@pytest.mark.parametrize("limits", [Limits(3, 10**6), Limits(99, 650)])
def test_a_round_is_split_to_the_provider_s_limits(server, monkeypatch, limits):
    monkeypatch.setattr(hosted.OpenAIJob, "limits", limits)
    with session(batch=True):
        assert twice(keyed(server)) == TWICE
    assert (sum(server.sizes()), len(server.jobs) > 2, max(server.sizes()) <= limits.requests) == (8, True, True)
    assert max(len(server.files[job["given"]["input_file_id"]]) for job in server.jobs.values()) <= limits.size


def test_a_job_too_large_for_the_account_is_halved_and_any_other_failure_is_named(server):
    server.on_submit = lambda job: job.update(failure="token_limit_exceeded" if len(job["requests"]) > 2 else None)
    with session(batch=True, max_calls=8):
        assert twice(keyed(server)) == TWICE
    taken = [len(job["requests"]) for job in server.jobs.values() if not job["failure"]]
    assert (sum(taken), len(taken) <= 5) == (8, True)
    server.on_submit = lambda job: job.update(failure="model_not_found")
    with pytest.raises(ProviderError, match=r"batch_\d+ failed.*model_not_found"), session(batch=True):
        keyed(server)("new")
    server.on_submit = lambda job: None
    with session(batch=True):
        assert text(keyed(server)("new")) == "new!"


def test_calls_cost_half_and_stay_within_a_budget(server):
    lm = priced_lm(server, max_tokens=50)
    with session() as live:
        twice(lm)
    clear_cache()
    with session(batch=True) as run:
        twice(lm)
    assert run.usage.live.cost == pytest.approx(live.usage.live.cost / 2) != 0
    for limit in ({"max_calls": 6}, {"max_cost": 2.1e-5}):
        clear_cache()
        server.jobs.clear(), server.deleted.clear()
        with pytest.raises(BudgetError), session(batch=True, **limit) as run:
            twice(lm)
        assert 0 < sum(server.sizes()) == run.usage.live.calls <= limit.get("max_calls", 7)
        assert run.usage.live.cost <= limit.get("max_cost", 1)


def test_calls_outside_our_pool_wait_together(server):
    lm = keyed(server, model_type="chat")

    async def several():
        return await asyncio.gather(*map(lm.acall, WORDS))

    with session(batch=True):
        assert lm("one", n=2) == ["one!"] * 2
        assert asyncio.run(several()) == [[f"{word}!"] for word in WORDS]
        assert dspy.LM("mine/x", engine=Engine("here"))("in this process") == ["here"]
    assert server.sizes() == [2, 4]


def test_nested_pools_and_swallowed_signals_share_a_round(server):
    lm = keyed(server)

    def careless(word):
        with contextlib.suppress(BaseException):
            return text(lm(word))

    with session(batch=True) as run:
        found = parallel_map(lambda words: twice(lm, parallel_map(careless, words, 1)), ["ab", "cd"], 2)
    assert (found, server.sizes()) == ([["a!!!", "b!!!"], ["c!!!", "d!!!"]], [4, 4, 4])
    assert (run.usage.live.calls, run.usage.cached.calls) == (12, 0)


def test_a_program_whose_prompts_change_is_stopped_after_one_round(server):
    lm, clock = keyed(server), itertools.count()
    with pytest.raises(InputError, match="something new"), session(batch=True):
        parallel_map(lambda word: lm(f"{word} at {next(clock)}"), WORDS, 2)
    assert server.sizes() == [4]


@pytest.mark.parametrize(
    ("model", "settings", "options", "message"),
    [
        ("hosted_vllm/x", {}, {"batch": True}, "give --batch-dir"),
        (CLAUDE, {}, {"batch_dir": "b"}, "Give --batch in"),
        (OPENAI, {"cache": False}, {"batch": True}, "cache=True"),
        (OPENAI, {}, {"batch": True, "batch_dir": "b"}, "not both"),
    ],
)
def test_what_cannot_be_batched_is_refused(server, tmp_path, monkeypatch, model, settings, options, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=message), session(**options):
        twice(keyed(server, model, **settings))
    assert server.calls == 0


def test_files_need_no_key_and_the_last_command_counts_every_round(server, tmp_path):
    failing_once(server, {"a": MISSING, "é": stand_in.server_error(), "d": stand_in.context_overflow("vllm-flat")})
    lm = lm_at(server, OPENAI)
    found, run, rounds = through_files(server, tmp_path / "b", lambda: twice(lm))
    assert (found, rounds, server.live_calls) == ([*TWICE[:3], dspy.ContextWindowExceededError], [[4], [3], [2]], 0)
    assert (run.usage.live.calls, run.usage.cached.calls) == (7, 0)
    found, run, rounds = through_files(server, tmp_path / "b", lambda: twice(lm))
    assert (found, rounds, run.usage.live.calls, run.usage.cached.calls) == (TWICE, [[1], [1]], 2, 6)


def test_a_budget_covers_all_the_rounds_of_files(server, tmp_path):
    with pytest.raises(BudgetError):
        through_files(server, tmp_path, lambda: twice(lm_at(server)), max_calls=6)
    assert server.calls == 6
    assert through_files(server, tmp_path, lambda: twice(lm_at(server)), max_calls=6)[::2] == (TWICE, [[2]])


def wait(server, folder):
    with pytest.raises(BatchPendingError) as raised, session(batch_dir=folder):
        parallel_map(lambda model: twice(lm_at(server, model)), ["hosted_vllm/org/a", "hosted_vllm/b"], 2)
    return raised.value.files


def test_each_model_has_a_file_which_is_written_once(server, tmp_path):
    files = wait(server, tmp_path)
    assert Counter(file.name[4:] for file in files) == {"org-a.requests.jsonl": 1, "b.requests.jsonl": 1}
    assert wait(server, tmp_path) == files == tuple(sorted(tmp_path.glob("*.jsonl")))


def results_of(requests):
    return requests.with_name(requests.name.replace(".requests.", ".results."))


def test_a_file_of_another_round_or_kind_is_refused_by_name(server, tmp_path):
    first = wait(server, tmp_path)[0]
    server.run_files(tmp_path)
    second = wait(server, tmp_path)[0]
    foreign = json.dumps({"custom_id": "request-1", "error": "x"}).encode()
    for content, message in [
        (results_of(first).read_bytes(), f"answers {first.name}"),
        (foreign, "answers another batch"),
        (second.read_bytes(), "holds no batch results"),
    ]:
        results_of(second).write_bytes(content)
        with pytest.raises(InputError, match=f"{results_of(second).name} {message}"):
            wait(server, tmp_path)
    results_of(second).rename(tmp_path / "out.results.jsonl")
    with pytest.raises(InputError, match=r"out\.results\.jsonl has no"):
        wait(server, tmp_path)


def test_an_empty_file_of_results_still_waits_and_a_half_written_one_is_spoken_of(server, tmp_path):
    def pending():
        with pytest.raises(BatchPendingError) as raised, session(batch_dir=tmp_path):
            twice(lm_at(server))
        return raised.value

    first = pending()
    server.run_files(tmp_path)
    results = results_of(first.files[0])
    whole = results.read_bytes()
    results.write_bytes(b"")
    assert (pending().files, "asked again" in str(first)) == (first.files, False)
    results.write_bytes(whole.splitlines(keepends=True)[0])
    assert "no line for 3 calls, now asked again" in str(pending())


def test_a_batch_api_that_keeps_failing_is_spoken_of_while_it_is_tried(server, caplog):
    faults = iter([stand_in.server_error()] * 10)
    server.on_poll = lambda: next(faults, None)
    with session(batch=True):
        assert twice(keyed(server)) == TWICE
    assert caplog.text.count("keeps failing") == 1


def test_results_as_people_save_them_are_read_and_a_torn_line_is_asked_again(server, tmp_path, caplog):
    with pytest.raises(BatchPendingError) as raised, session(batch_dir=tmp_path):
        twice(lm_at(server))
    server.run_files(tmp_path)
    results = results_of(raised.value.files[0])
    results.write_bytes(b"\xef\xbb\xbf" + results.read_bytes().replace(b"\n", b"\r\n\r\n")[:-30])
    assert through_files(server, tmp_path, lambda: twice(lm_at(server)))[::2] == (TWICE, [[4], [1]])
    assert "1 damaged line" in caplog.text
