import asyncio
import contextlib
import contextvars
import socket
import threading
import traceback

import dspy
import pytest

from fgt_dspy.concurrency.pool import parallel_map
from fgt_dspy.errors import BadReplyError, InputError, ProviderError, RunError
from fgt_dspy.lm import faults, seam, session, watch
from fgt_dspy.lm.limits import Server
from tests import server as stand_in
from tests.lm.helpers import Engine, in_threads, lm_at, wait_for
from tests.server import DROP, HANG, Completion, Raw, anthropic_error, bad_request, gemini_error, in_turn

KEY = "a-key-of-no-known-shape"
CHAT, RESPONSES, CLAUDE, GEMINI = "hosted_vllm/x", "openai/gpt-5", "anthropic/claude-x", "gemini/gemini-x"
GEMINI_QUOTA = (
    "You exceeded your current quota, please check your plan and billing details.\n* Quota exceeded for metric: "
    "generativelanguage.googleapis.com/generate_content_free_tier_requests, limit: %d, model: x\nPlease retry in 36.4s."
)
CLAUDE_TOKENS = "This request would exceed the rate limit for your organization of 30,000 input tokens per minute."


def gemini_limit(period):
    violation = {"quotaId": f"GenerateRequestsPer{period}PerProjectPerModel-FreeTier", "quotaValue": "20"}
    fault = gemini_error(429, "RESOURCE_EXHAUSTED", GEMINI_QUOTA % 20)
    fault.body["error"]["details"] = [{"violations": [violation]}]
    return fault


def lm_for(server, model, **settings):
    return lm_at(server, model, api_key=KEY, **settings)


@pytest.mark.parametrize(
    ("model", "fault"),
    [
        (CHAT, stand_in.rate_limit()),
        (CHAT, stand_in.rate_limit(retry_after=120)),
        *[(CHAT, stand_in.server_error(status)) for status in (408, 500, 502, 503, 504)],
        (CHAT, Raw(502, "<html>Bad Gateway</html>")),
        (CHAT, DROP),
        (CHAT, HANG),
        (RESPONSES, stand_in.rate_limit(1)),
        (CLAUDE, anthropic_error(429, "rate_limit_error", CLAUDE_TOKENS)),
        (CLAUDE, anthropic_error(529, "overloaded_error", "Overloaded")),
        (GEMINI, gemini_limit("Minute")),
        (GEMINI, gemini_error(503, "UNAVAILABLE", "The model is overloaded. Please try again later.")),
    ],
)
def test_passing_faults_are_retried(server, model, fault):
    server.respond = in_turn(fault, fault, "fine")
    with session() as run, watch() as replies:
        lm_for(server, model, timeout=0.2 if fault is HANG else 30)("hello")
    assert ([reply.text for reply in replies], run.usage.live.calls) == (["fine"], 1)
    assert server.calls >= 3 if fault is HANG else server.calls == 3


def test_async_calls_are_retried(server):
    server.respond = in_turn(stand_in.rate_limit(), DROP, "fine")
    with session():
        assert asyncio.run(lm_at(server).acall("hello")) == ["fine"]


@pytest.mark.parametrize(("fault", "calls"), [(stand_in.server_error(), 6), (stand_in.rate_limit(), 9)])
def test_a_fault_that_never_passes_ends_the_run(server, fault, calls):
    server.respond = in_turn(fault)
    with pytest.raises(ProviderError, match=f"after {calls} attempts"), session():
        lm_at(server)("hello")
    assert server.calls == calls


@pytest.mark.parametrize(
    ("model", "fault", "advice"),
    [
        (CHAT, stand_in.bad_key(KEY), "HOSTED_VLLM_API_KEY"),
        (CHAT, Raw(401, {"error": "Unauthorized"}), "key"),
        (CHAT, stand_in.quota(), "Add credit"),
        (CHAT, bad_request("Out of credits", status=402), "Add credit"),
        (CHAT, stand_in.unknown_model(), "--model"),
        (CHAT, stand_in.rate_limit(retry_after=86400), "a wait of 24 hours"),
        (CHAT, bad_request("Slow down. Please try again in 1h30m2.5s.", status=429), "a wait of 1.5 hours"),
        (CHAT, bad_request('model "x" not found, try pulling it first', status=404), "try pulling"),
        (CHAT, Raw(422, {"detail": "Unexpected keys in the request: top_p"}), "Unexpected keys"),
        (CHAT, Raw(404, "404 page not found"), "/v1"),
        (CHAT, Raw(200, "<html>Sign in</html>", {"Content-Type": "text/html"}), "--api-base"),
        (CHAT, bad_request("Unsupported value: 'temperature'\x1b[2J"), "temperature"),
        (RESPONSES, stand_in.bad_key("sk-proj-********abcd"), "OPENAI_API_KEY"),
        (RESPONSES, stand_in.quota(), "Add credit"),
        (RESPONSES, bad_request("Limit reached.", "project_spend_limit_exceeded", 429), "Add credit"),
        (RESPONSES, bad_request("Rate limit reached on requests per day (RPD)", "rate_limit_exceeded", 429), "reset"),
        (CLAUDE, anthropic_error(401, "authentication_error", "invalid x-api-key"), "ANTHROPIC_API_KEY"),
        (CLAUDE, anthropic_error(400, "invalid_request_error", "Your credit balance is too low."), "Add credit"),
        (CLAUDE, anthropic_error(429, "rate_limit_error", "You have reached your API usage limits"), "Add credit"),
        (CLAUDE, anthropic_error(404, "not_found_error", "model: claude-x"), "--model"),
        (
            GEMINI,
            gemini_error(400, "INVALID_ARGUMENT", "API key not valid. Please pass a valid API key."),
            "GEMINI_API",
        ),
        (GEMINI, gemini_error(429, "RESOURCE_EXHAUSTED", GEMINI_QUOTA % 0), "Add credit"),
        (GEMINI, gemini_limit("Day"), "reset"),
        (GEMINI, gemini_error(404, "NOT_FOUND", "models/gemini-x is not found for API version v1beta"), "--model"),
    ],
)
def test_lasting_faults_stop_the_run_at_once(server, model, fault, advice):
    server.respond = in_turn(fault)
    lm = lm_for(server, model)
    with pytest.raises(ProviderError) as raised, session():
        for prompt in "abc":
            with contextlib.suppress(Exception):
                lm(prompt)
    shown = "".join(traceback.format_exception(raised.value))
    assert (server.calls, advice in str(raised.value), "same command again" in shown) == (1, True, True)
    assert not any(secret in shown for secret in (KEY, "sk-proj", "\x1b"))


OVERFLOWS = [
    *[(CHAT, fault) for fault in stand_in.OVERFLOWS.values()],
    (RESPONSES, bad_request("Your input exceeds the context window of this model.", "context_length_exceeded")),
    (CLAUDE, stand_in.context_overflow("anthropic")),
    (CLAUDE, anthropic_error(413, "request_too_large", "Request exceeds the maximum allowed number of bytes.")),
    (GEMINI, stand_in.context_overflow("gemini")),
]
REFUSALS = [
    (RESPONSES, stand_in.content_policy()),
    (CHAT, bad_request("The prompt triggered the content management policy.", "content_filter")),
    (CLAUDE, anthropic_error(400, "invalid_request_error", "Output blocked by content filtering policy")),
    (GEMINI, Raw(200, {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}})),
    (GEMINI, Raw(200, {"candidates": [{"finishReason": "SAFETY"}]})),
    *[
        (GEMINI, Raw(200, {"candidates": [{"finishReason": reason, "finishMessage": "Try other words."}]}))
        for reason in ("RECITATION", "SAFETY", "LANGUAGE")
    ],
]


@pytest.mark.parametrize(
    ("model", "fault", "error"),
    [(*case, dspy.ContextWindowExceededError) for case in OVERFLOWS] + [(*case, BadReplyError) for case in REFUSALS],
)
def test_overflow_and_refusal_concern_one_request(server, model, fault, error):
    server.respond = in_turn(fault, "fine")
    lm = lm_for(server, model)
    with session(), watch() as replies:
        with pytest.raises(error):
            lm("first")
        lm("second")
    assert (server.calls, [reply.text for reply in replies]) == (2, ["fine"])


def test_an_async_call_s_overflow_is_seen_in_a_body_that_dspy_drops(server):
    server.respond = in_turn(stand_in.context_overflow("vllm-flat"))
    with session(), pytest.raises(dspy.ContextWindowExceededError, match="4096 tokens"):
        asyncio.run(lm_at(server).acall("hello"))


NO_ROOM = [
    "'max_tokens' is too large: 900. This model's maximum context length is 1024 tokens, and you sent 200.",
    "The maximum context length is 1024 tokens. You asked for 1100 (200 in the messages, 900 in the completion)",
    "input length and `max_tokens` exceed context limit: 200 + 900 > 1024",
]


@pytest.mark.parametrize("words", NO_ROOM)
def test_an_overflow_is_blamed_on_max_tokens_when_that_is_the_larger_part(server, caplog, words):
    server.respond, lm = in_turn(bad_request(words)), lm_at(server, max_tokens=900)
    with pytest.raises(ProviderError, match="Lower --max-tokens") as raised, session():
        lm("short")
    assert words.rstrip(".") in str(raised.value)
    with session(), pytest.raises(dspy.ContextWindowExceededError):
        lm("long " * 1000)
    assert "no room for --max-tokens" in caplog.text


def test_a_cut_off_that_comes_as_an_error_is_one_cut_off_reply(server):
    server.respond = in_turn(bad_request("Could not finish the message because max_tokens was reached."), "fine")
    with session(), watch() as replies:
        assert lm_at(server)("hello", n=2) == ["", "fine"]
    assert [reply.finish_reason for reply in replies] == ["length", "stop"]


def test_more_calls_are_in_flight_than_dspy_s_pool_holds(server):
    everyone, lm = threading.Barrier(130), lm_at(server)
    server.respond = lambda messages: str(everyone.wait(60))
    with session(max_calls=130):
        parallel_map(lm, [str(number) for number in range(130)], 130)
    assert (server.calls, server.peak_in_flight) == (130, 130)


THOUGHT = {"type": "reasoning", "id": "rs_1", "summary": []}


@pytest.mark.parametrize(
    ("model", "body", "seen"),
    [
        (
            RESPONSES,
            {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}, "output": [THOUGHT]},
            ("length", False),
        ),
        (CLAUDE, {"content": [{"type": "text", "text": "The"}], "stop_reason": "max_tokens"}, ("length", False)),
        (CLAUDE, {"content": [], "stop_reason": "refusal"}, ("content_filter", True)),
        (GEMINI, {"candidates": [{"content": {"role": "model"}, "finishReason": "MAX_TOKENS"}]}, ("length", False)),
    ],
)
def test_each_dialect_s_cut_offs_and_refusals_are_seen(server, model, body, seen):
    server.respond = in_turn(Raw(200, body))
    with session(), watch() as replies:
        assert lm_for(server, model)("hello") == lm_for(server, model)("hello")
    assert [(reply.finish_reason, reply.refused) for reply in replies] == [seen] * 2


@pytest.mark.parametrize(
    ("prompt", "read", "cut"),
    [
        ("word " * 5000, 2050, True),
        ("语" * 5000, 2050, True),
        ("语" * 5000, 5010, False),
        ("word " * 2000, 2048, False),
        ("90817 " * 600, 2048, True),
        ("90817 " * 400, 2048, False),
        ("a,b;" * 650, 2048, True),
        ("The shipment arrived yesterday, but nobody signed. " * 225, 2048, False),
        ("Посылка пришла вчера, но никто не расписался. " * 140, 2048, False),
    ],
    ids=["words", "no spaces", "fits", "fits exactly", "digits", "digits fit", "marks", "English", "Russian"],
)
def test_ollama_s_silent_truncation_is_an_overflow(server, prompt, read, cut):
    server.respond = in_turn(Completion("fine", input_tokens=read))
    with session(), pytest.raises(dspy.ContextWindowExceededError) if cut else contextlib.nullcontext():
        assert lm_at(server, "ollama_chat/x")(prompt) == ["fine"]


def test_a_server_that_is_not_running_fails_after_few_attempts(caplog):
    caplog.set_level("INFO", "fgt_dspy")
    with socket.socket() as reserved:  # Ours, and not listening.
        reserved.bind(("127.0.0.1", 0))
        lm = dspy.LM(CHAT, api_base=f"http://127.0.0.1:{reserved.getsockname()[1]}/v1")
        with pytest.raises(ProviderError, match="Start the server"), session(max_calls=1):  # Nothing is sent.
            lm("hello")
    assert caplog.text.count("Trying again") == 2


def test_delays_double_with_jitter_and_retry_after_is_capped():
    policy, plain = faults.Retries(), Exception()
    assert len({policy.delay(0, plain) for _ in range(10)}) > 1
    assert all(low <= policy.delay(n, plain) <= 2 * low for n, low in ((0, 0.5), (3, 4), (20, 15)))
    assert 8 <= policy.delay(0, dspy.LMRateLimitError(retry_after=8)) <= 10
    assert 36.4 <= policy.delay(0, dspy.LMRateLimitError(GEMINI_QUOTA % 20)) <= 46
    assert policy.delay(0, dspy.LMRateLimitError(retry_after=290)) <= 300


@pytest.mark.parametrize(
    "fault", [stand_in.rate_limit(0), stand_in.server_error(503), stand_in.context_overflow("llama.cpp-full")]
)
def test_concurrency_falls_to_what_the_server_takes(server, fault):
    slots = threading.Semaphore(3)

    def respond(messages):
        if not slots.acquire(blocking=False):
            return fault
        threading.Event().wait(0.02)
        slots.release()
        return "fine"

    server.respond, lm = respond, lm_at(server)
    with session():
        assert in_threads(lm, map(str, range(48))) == [["fine"]] * 48
    assert 48 < server.calls < 48 * 2


def test_the_throttle_halves_once_a_burst_and_recovers():
    throttle = Server(in_flight=16)
    for _ in range(16):
        throttle.limited(epoch=0)
    assert (throttle.limit, throttle.has_room) == (8, False)
    for _ in range(120):
        throttle.succeeded()
    assert throttle.has_room


@pytest.mark.parametrize("errors_allowed", [1, 100])
def test_evaluate_cannot_score_a_provider_s_error(server, errors_allowed):
    server.respond = in_turn(stand_in.bad_key())
    examples = [dspy.Example(q=str(n)).with_inputs("q") for n in range(9)]
    evaluate = dspy.Evaluate(devset=examples, metric=lambda gold, pred: 1, num_threads=2, max_errors=errors_allowed)
    with pytest.raises(ProviderError), session(), dspy.context(lm=lm_at(server)):
        evaluate(dspy.Predict("q -> a"))
    assert server.calls <= 2


def test_an_inner_session_s_fault_stops_the_outer_one(server):
    server.respond = in_turn(stand_in.quota())
    with pytest.raises(ProviderError), session(), contextlib.suppress(ProviderError), session():
        lm_at(server)("hello")


def test_an_isolated_session_s_fault_stops_it_alone(server):
    server.respond = in_turn(stand_in.quota(), "fine")
    with session():
        with pytest.raises(ProviderError), session(isolated=True), contextlib.suppress(ProviderError), session():
            lm_at(server)("hello")
        assert lm_at(server)("hello") == ["fine"]


def test_a_fatal_error_wakes_threads_in_back_off(server, monkeypatch):
    monkeypatch.setattr(faults, "RETRIES", faults.Retries(first=3600, longest=3600))
    server.respond = lambda messages: stand_in.bad_key() if server.calls == 4 else stand_in.server_error()
    lm = lm_at(server)

    def ask(number):
        wait_for(lambda: server.calls >= number and not server.in_flight)
        return lm(str(number))

    with pytest.raises(ProviderError), session():
        results = in_threads(ask, range(4))
    assert ([type(result) for result in results], server.calls) == ([ProviderError] * 4, 4)


def test_an_interrupt_leaves_at_once_and_late_threads_make_no_calls(server):
    gate, lm, failures = threading.Event(), lm_at(server), []
    server.respond = lambda messages: gate.wait() and "late"

    def work():
        try:
            lm("in flight"), lm("next")
        except RunError as error:
            failures.append(str(error))

    with pytest.raises(KeyboardInterrupt), session():
        worker = threading.Thread(target=contextvars.copy_context().run, args=(work,))
        worker.start()
        wait_for(lambda: server.calls)
        raise KeyboardInterrupt
    gate.set()
    worker.join()
    with session():
        assert lm("in flight") == ["late"]
    assert (server.calls, failures) == (1, ["The run was interrupted."])


def test_a_provider_that_dspy_cannot_reach_ends_the_run(monkeypatch):
    monkeypatch.setattr(seam, "has_litellm", lambda: False)
    with pytest.raises(ProviderError, match="nobody/x"), session(), contextlib.suppress(Exception):
        dspy.LM("nobody/x")("hello")


@pytest.mark.parametrize(("raised", "seen"), [(KeyError("bug"), ProviderError), (InputError("no weights"), InputError)])
def test_an_engine_s_own_failure_ends_the_run(raised, seen):
    with pytest.raises(seen, match=raised.args[0]), session(), contextlib.suppress(Exception):
        dspy.LM("mine/x", engine=Engine(raised))("hello")
