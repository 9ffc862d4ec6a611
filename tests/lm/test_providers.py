"""What each provider asks of us, against stand-ins. The shapes follow their documentation and public bug reports."""

import asyncio
import contextlib
import json
import os
import threading

import dspy
import pytest
from dspy.lm15 import Message, Request

from fgt_dspy.concurrency.pool import parallel_map
from fgt_dspy.errors import BadReplyError, BudgetError, ProviderError
from fgt_dspy.lm import cache_info, faults, price, record, replay, session, watch
from fgt_dspy.lm.batch import hosted
from fgt_dspy.lm.cache import cache_folder
from tests import server as stand_in
from tests.batch_server import BatchServer
from tests.lm.helpers import calls_in, in_threads, lm_at, priced_lm
from tests.server import Completion, Raw, bad_request, gemini_error, in_turn

HAIKU, SONNET = "anthropic/claude-haiku-4-5", "anthropic/claude-sonnet-5-5"
OPENAI, GEMINI = "openai/gpt-5.4-mini", "gemini/gemini-3.8-flash"
EXHAUSTED = gemini_error(429, "RESOURCE_EXHAUSTED", "Resource has been exhausted (e.g. check quota).")
GUIDELINES = "Send printers to Falcon. " * 1500


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(hosted, "FIRST_POLL", 0.0001)
    monkeypatch.setattr(hosted, "LONGEST_POLL", 0.0001)
    monkeypatch.setattr("fgt_dspy.lm.batch._QUIET", 0)
    with BatchServer() as running:
        yield running


def keyed(server, model, **settings):
    return lm_at(server, model, api_key="a-key-of-no-known-shape", **settings)


def ask(lm, question, system=GUIDELINES):
    return lm(Request(lm.model, [Message.user(str(question))], system=system)).text


def claude_says(**usage):
    return Raw(200, {"content": [{"type": "text", "text": "OK"}], "stop_reason": "end_turn", "usage": usage})


@pytest.mark.parametrize("batch", [False, True])
def test_a_thinking_budget_is_reserved_too(server, batch):
    server.respond = lambda messages: Completion("OK", output_tokens=server.requests[-1]["max_tokens"])
    lm = keyed(server, HAIKU, max_tokens=500, reasoning_effort="high")
    with pytest.raises(BudgetError), session(max_cost=1, batch=batch) as run:
        parallel_map(lm, [str(number) for number in range(40)], 16)
    assert server.requests[0]["max_tokens"] > 10_000
    assert 0.9 < run.usage.live.cost <= 1


def long_after_the_first(server, tokens):
    """Writes one short reply, and then `tokens` or as many as it may."""

    def respond(messages):
        body = server.requests[-1]
        limits = [value for name, value in (body | body.get("generationConfig", {})).items() if name.startswith("max")]
        written = 10 if messages[-1]["content"] == "first" else min([tokens, *limits])
        whole = written in (10, tokens)
        return Completion("whole" if whole else "cut", "stop" if whole else "length", output_tokens=written)

    server.respond = respond


@pytest.mark.parametrize("batch", [False, True])
@pytest.mark.parametrize(("model", "settings"), [(OPENAI, {"model_type": "chat"}), (HAIKU, {})])
def test_long_replies_after_a_short_one_stay_within_max_cost_with_no_max_tokens(server, model, settings, batch):
    long_after_the_first(server, 60_000)
    lm, rate = keyed(server, model, **settings), 0.5 if batch else 1
    with pytest.raises(BudgetError), session(max_cost=0.05, batch=batch):
        lm("first")
        parallel_map(lm, [str(number) for number in range(8)], 8)
    assert 0.01 < rate * price(lm).cost(server.input_tokens, server.output_tokens) <= 0.05
    assert cache_info().entries == 1


@pytest.mark.parametrize("batch", [False, True])
def test_a_reply_that_the_budget_cut_is_asked_again_with_more_room_and_replays(server, tmp_path, batch):
    long_after_the_first(server, 9000)
    lm = keyed(server, OPENAI, model_type="chat")
    for block in (record(tmp_path, max_cost=0.3, batch=batch), replay(tmp_path)):
        with block:
            lm("first")
            replies = parallel_map(lambda n: lm("first" if n else "long", rollout_id=n), range(10), 1)
        assert replies == [["whole"]] * 10
    limits = [body.get("max_completion_tokens") for body in server.requests if body["messages"][0]["content"] == "long"]
    assert limits[0] < 9000 < (limits[-1] or 128_000)


def test_pages_with_no_max_tokens_share_one_round_if_their_longest_replies_fit(server):
    with session(max_cost=10, batch=True):
        parallel_map(keyed(server, HAIKU), [f"{number} " * 90_000 for number in range(4)], 4)
    assert server.sizes() == [4]


@pytest.mark.parametrize(("length", "given", "timeout"), [(10, None, None), (30_000, None, 1800), (30_000, 5, 5)])
def test_a_long_request_gets_longer_to_answer(server, length, given, timeout):
    lm = lm_at(server, **({"timeout": given} if given else {}))
    with session():
        lm("x" * length)
    (engine,) = lm._engine_store.values()
    assert (engine.config.timeouts and engine.config.timeouts.read) == timeout


@pytest.mark.parametrize("counters", [{}, {"cache_creation_input_tokens": None, "cache_read_input_tokens": 0}])
def test_claude_s_tokens_count_without_its_cache_counters(server, counters):
    server.respond = in_turn(claude_says(input_tokens=1000, output_tokens=8000, **counters))
    with session(max_cost=5) as run:
        keyed(server, HAIKU)("hello")
    assert (run.usage.live.input_tokens, run.usage.live.cost, run.budget.spent) == (1000, 0.041, 0.041)


def test_thinking_that_only_the_total_counts_is_charged(server):
    usage = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 9010}
    server.respond = in_turn(Raw(200, {"choices": [{"message": {"content": "a"}}], "usage": usage}))
    with session(max_cost=5) as run:
        priced_lm(server)("hello")
    assert run.usage.live.cost == run.budget.spent == pytest.approx(10 * 0.15e-6 + 9000 * 0.6e-6)


@pytest.mark.parametrize("batch", [False, True])
def test_a_reply_that_broke_off_is_charged_asked_again_and_not_cached(server, batch):
    server.respond = in_turn(Completion("Ott", "error", input_tokens=10**5), Completion("Otter", input_tokens=10**5))
    for _ in range(2):
        with session(max_cost=5, batch=batch) as run:
            assert priced_lm(server)("hello") == ["Otter"]
        assert run.budget.spent == run.usage.live.cost
        assert run.budget.spent == pytest.approx(0.015 / (2 if batch else 1) * run.usage.live.calls, rel=0.01)
    assert server.calls == 2


def test_a_reply_that_always_breaks_off_ends_the_run_in_the_provider_s_words(server):
    choice = {"message": {"content": "Ott"}, "finish_reason": "error", "error": {"code": 502, "message": "Hung up"}}
    server.respond = in_turn(Raw(200, {"choices": [choice]}))
    with pytest.raises(ProviderError, match="Hung up"), session():
        lm_at(server)("hello")
    assert cache_info().entries == 0


@pytest.mark.parametrize(
    ("model", "fault", "batch"),
    [
        ("hosted_vllm/gemma", Raw(400, {"object": "error", "message": "System role not supported"}), False),
        ("openai/gemma", bad_request("System role not supported"), True),
        ("gemini/gemma", gemini_error(400, "INVALID_ARGUMENT", "Developer instruction is not enabled for x"), False),
    ],
)
def test_a_model_with_no_system_role_gets_the_prompt_in_the_user_message(server, tmp_path, model, fault, batch):
    server.respond = lambda messages: fault if messages[0]["role"] == "system" else messages[0]["content"]
    lm = keyed(server, model)
    for block in (record(tmp_path, batch=batch), replay(tmp_path)):
        with block:
            assert [ask(lm, word, "Route it.") for word in "ab"] == ["Route it.\n\na", "Route it.\n\nb"]
    assert (server.calls, calls_in(tmp_path)[0]["request"]["system"]) == (3, "Route it.")


def test_a_complaint_of_roles_that_outlasts_the_system_message_ends_the_run(server):
    server.respond = in_turn(bad_request("Conversation roles must alternate user/assistant"))
    with pytest.raises(ProviderError, match="must alternate"), session():
        ask(lm_at(server), "a")
    assert server.calls == 2


@pytest.mark.parametrize(
    ("model", "body"),
    [
        ("xai/grok-4", {"code": "permission-denied", "error": "Content violates usage guidelines. Failed check: X"}),
        ("openrouter/a/b", {"error": {"code": 403, "message": "a/b requires moderation. Your input was flagged"}}),
    ],
)
def test_a_403_on_content_is_one_refused_row(server, model, body):
    server.respond, lm = in_turn(Raw(403, body), "fine"), keyed(server, model)
    with session(), watch() as replies:
        with pytest.raises(BadReplyError):
            lm("first")
        lm("second")
    assert [reply.text for reply in replies] == ["fine"]


def test_gemini_s_limit_on_spending_is_waited_out(server):
    policy = faults.Retries()
    assert sum(min(policy.first * 2**failures, policy.longest) / 2 for failures in range(policy.spending)) > 600
    server.respond = in_turn(*[EXHAUSTED] * policy.spending, "fine")
    with session():
        assert ask(keyed(server, GEMINI), "a", None) == "fine"


@pytest.mark.parametrize(
    ("model", "settings", "sent"),
    [
        (OPENAI, {}, {"store": False, "max_output_tokens": 16}),
        (OPENAI, {"model_type": "chat"}, {"store": False, "max_completion_tokens": 16}),
        (OPENAI, {"store": True}, {"store": True, "max_output_tokens": 16}),
        ("hosted_vllm/x", {}, {"max_tokens": 5}),
    ],
)
def test_openai_stores_nothing_unless_asked_and_gets_its_least_max_tokens(server, tmp_path, model, settings, sent):
    with record(tmp_path):
        keyed(server, model, **settings)("hello", max_tokens=5)
    assert {name: value for name, value in server.requests[0].items() if name.startswith(("store", "max"))} == sent
    assert calls_in(tmp_path)[0]["request"]["settings"].items() <= {"max_tokens": 5, **settings}.items()


def test_a_shared_prompt_is_stored_once_and_costs_what_is_estimated(server, tmp_path):
    stored = threading.Event()

    def respond(messages):
        assert server.requests[-1]["system"][0]["cache_control"] == {"type": "ephemeral"}
        read = 9000 if stored.is_set() else 0
        threading.Event().wait(0 if read else 0.05)
        stored.set()
        counters = {"cache_read_input_tokens": read, "cache_creation_input_tokens": 9000 - read}
        return claude_says(input_tokens=90, output_tokens=1, **counters)

    server.respond, lm = respond, keyed(server, SONNET)
    with record(tmp_path) as run:
        assert in_threads(lambda number: ask(lm, number), range(30), 8) == ["OK"] * 30
    assert run.usage.live.cost == pytest.approx(price(lm).cost_of_calls(30, 9090, 1, shared=9000))
    assert run.usage.live.cost < 30 * price(lm).cost(9090, 1) / 8
    assert not any("settings" in line["request"] for line in calls_in(tmp_path))


def test_prompts_that_are_short_or_never_repeat_are_not_marked(server):
    lm = keyed(server, SONNET)
    with session():
        ask(lm, "a", "Route it. " * 30)
        for number in [*range(12), 11]:
            ask(lm, len(server.requests), f"{GUIDELINES}{number}")
    assert ["cache_control" in str(body) for body in server.requests] == [False, *[True] * 8, *[False] * 4, True]


def test_demos_are_marked_and_so_is_an_openai_model_that_bills_for_storing(server):
    lm = keyed(server, SONNET)
    with session():
        lm(Request(lm.model, [Message.user(GUIDELINES), Message.assistant("Falcon"), Message.user("a")]))
        ask(keyed(server, "openai/gpt-6.1-terra"), "a"), ask(keyed(server, OPENAI), "a")
    assert ["cache_control" in str(turn) for turn in server.requests[0]["messages"]] == [False, True, False]
    assert ["prompt_cache" in str(body) for body in server.requests[1:]] == [True, False]


def batch_of(server, model, count):
    with session(batch=True):
        parallel_map(keyed(server, model), [str(number) for number in range(count)], 2)
    return [len(job["requests"]) for job in server.jobs.values() if not job["failure"]]


def test_a_gemini_batch_over_the_cap_is_split(server):
    sent = []
    server.refuse = lambda job: sent.append(len(job["requests"])) or (EXHAUSTED if sent[-1] > 5 else None)
    assert (batch_of(server, GEMINI, 8), sent) == ([4, 4], [8, 4, 4])


@pytest.mark.parametrize(
    ("said", "sizes"),
    [("Enqueued token limit reached for x. Limit: 90,000 enqueued tokens.", [16]), ("Try later.", [1, 2, 4, 8, 1])],
)
def test_a_queue_that_other_jobs_fill_is_waited_for_and_jobs_grow_again(server, said, sizes):
    failure = {"failure": "token_limit_exceeded", "said": said}
    server.on_submit = lambda job: job.update(failure if len(server.jobs) <= 7 else {})
    assert batch_of(server, OPENAI, 16) == sizes
    assert server.deleted == server.files.keys()


def test_a_queue_that_stays_full_ends_the_run(server):
    server.refuse = lambda job: EXHAUSTED
    with pytest.raises(ProviderError, match="exhausted"):
        batch_of(server, GEMINI, 1)


@pytest.mark.parametrize("model", [OPENAI, HAIKU, GEMINI])
def test_a_batch_is_deleted_at_the_provider_once_its_results_are_here(server, model):
    server.respond = in_turn(stand_in.server_error(), "OK")
    batch_of(server, model, 3)
    assert server.deleted == (server.files if model == OPENAI else server.jobs).keys() != set()


def test_the_upload_of_a_job_that_is_refused_is_deleted(server):
    server.refuse = lambda job: bad_request("No batches for you.")
    with pytest.raises(ProviderError, match="No batches"):
        batch_of(server, OPENAI, 1)
    assert server.deleted == {"file-0"}


def test_a_batch_that_cannot_be_deleted_is_named(server, monkeypatch, caplog):
    route = server._route
    monkeypatch.setattr(server, "_route", lambda *a: stand_in.server_error() if a[0] == "DELETE" else route(*a))
    assert batch_of(server, HAIKU, 1) == [1]
    assert "still holds the rows of batch batch_0" in caplog.text


def test_a_failed_batch_in_an_isolated_session_stops_it_alone(server):
    server.on_submit = lambda job: job.update(failure="model_not_found" if len(server.jobs) == 1 else None)
    with session(batch=True):
        with pytest.raises(ProviderError), session(isolated=True):
            parallel_map(keyed(server, OPENAI), "ab", 2)
        assert ask(keyed(server, HAIKU), "a", None) == "OK"


@pytest.mark.skipif(os.name == "nt", reason="no modes")
def test_the_cache_is_the_user_s_alone(server):
    server.on_poll = stand_in.bad_key
    with contextlib.suppress(ProviderError), session(batch=True):
        keyed(server, OPENAI)("waits in a file")
    with session():
        lm_at(server)("hello")
    (folder,) = cache_folder().glob("fgt-calls-*")
    for path in (folder, folder / "cache.db"):
        assert path.stat().st_mode & 0o077 == 0
        path.chmod(0o755)
    with session():
        lm_at(server)("again")
        private = [folder, *folder.iterdir(), *cache_folder().glob("fgt-batches-*"), *cache_folder().rglob("*.jsonl")]
        assert [path for path in private if path.stat().st_mode & 0o077] == []


def test_a_page_that_overflows_replays(server, tmp_path):
    server.respond = in_turn(stand_in.context_overflow("anthropic"))
    for block in (record(tmp_path), replay(tmp_path)):
        with block, pytest.raises(dspy.ContextWindowExceededError):
            keyed(server, HAIKU)("row " * 45_000)
    assert server.calls == 1


def test_an_async_stream_is_read_on_its_caller_s_loop_and_cached(server):
    pieces = [{"delta": {"content": "<team>\nFal"}}, {"delta": {"content": "con\n</team>"}, "finish_reason": "stop"}]
    events = "".join(f"data: {json.dumps({'choices': [{'index': 0, **piece}]})}\n\n" for piece in pieces)
    server.respond = in_turn(Raw(200, f"{events}data: [DONE]\n\n", {"Content-Type": "text/event-stream"}))
    streamed = dspy.streamify(dspy.Predict("ticket -> team"), is_async_program=True)

    async def main():
        return [each async for each in streamed(ticket="Jammed")]

    with session(), dspy.context(lm=lm_at(server)):
        live, cached = asyncio.run(main()), asyncio.run(main())
    assert (live[-1].team, cached[-1].team, len(live) > len(cached), server.calls) == ("Falcon", "Falcon", True, 1)
