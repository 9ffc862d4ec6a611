import asyncio
import contextlib
import contextvars
import threading

import dspy
import pytest

from fgt_dspy.errors import BudgetError, InputError
from fgt_dspy.lm import Usage, cache_info, record, replay, session, stage
from tests.lm.helpers import Engine, calls_in, in_threads, lm_at, priced_lm, wait_for
from tests.server import HANG, Raw, in_turn, server_error


def bill(server):
    return server.input_tokens * 0.15e-6 + server.output_tokens * 0.6e-6


def test_max_calls_holds_under_threads_and_the_run_resumes(server, tmp_path):
    lm, prompts = lm_at(server), [str(n) for n in range(40)]
    server.latency = 0.01
    with pytest.raises(BudgetError, match="25 calls"), record(tmp_path, max_calls=25):
        in_threads(lm, prompts)
    assert server.calls == len(calls_in(tmp_path)) == 25
    with record(tmp_path, max_calls=15) as run:
        in_threads(lm, prompts)
    assert (server.calls, run.usage.summary()["calls"]) == (40, {"live": 15, "cached": 25})
    with session(max_calls=0, max_cost=0):
        lm("0")


def test_retries_and_candidates_count_as_calls(server):
    server.respond = in_turn(server_error(), "fine")
    with pytest.raises(BudgetError), session(max_calls=3):
        lm_at(server)("hello", n=3)
    assert server.calls == 3


def test_calls_in_flight_finish_and_are_kept(server, tmp_path):
    lm = lm_at(server)
    with pytest.raises(BudgetError), record(tmp_path, max_calls=1) as run:
        server.latency = lambda: wait_for(lambda: run.error) or 0.05
        threading.Thread(target=contextvars.copy_context().run, args=(lm, "slow")).start()
        wait_for(lambda: server.calls)
        lm("one too many")
    assert len(calls_in(tmp_path)) == cache_info().entries == 1


@pytest.mark.parametrize(("max_tokens", "least"), [(100, 0.9), (None, 0.8)])
@pytest.mark.parametrize("concurrently", ["threads", "tasks"])
def test_max_cost_holds_and_is_nearly_used_up(server, max_tokens, least, concurrently):
    server.respond, server.latency = lambda messages: "four" * 100, 0.01
    lm, limit, prompts = priced_lm(server, max_tokens=max_tokens), 0.002, [str(n) for n in range(60)]

    async def tasks():
        await asyncio.gather(*map(lm.acall, prompts), return_exceptions=True)

    with pytest.raises(BudgetError, match="max-cost"), session(max_cost=limit) as run:
        in_threads(lm, prompts) if concurrently == "threads" else asyncio.run(tasks())
    assert least * limit < bill(server) <= limit
    assert run.usage.live.cost == pytest.approx(bill(server))
    assert server.peak_in_flight > 1


def test_a_first_call_with_no_known_limit_on_its_reply_runs_alone(server):
    seen = []
    server.latency = lambda: threading.Event().wait(0.03) or seen.append(server.calls)
    with session(max_cost=1, prices={"stand-in": (1, 1)}):
        in_threads(lm_at(server), "abcd")
    assert (seen[0], seen[-1]) == (1, 4)


def test_a_server_that_counts_no_tokens_still_meets_the_limit(server):
    server.respond = in_turn(Raw(200, {"choices": [{"message": {"content": "word " * 500}, "finish_reason": "stop"}]}))
    with pytest.raises(BudgetError), session(max_cost=0.003) as run:
        in_threads(priced_lm(server), map(str, range(50)))
    assert (server.calls < 10, run.usage.live.cost) == (True, None)


def test_a_request_that_timed_out_is_charged_what_was_reserved(server):
    server.respond = in_turn(HANG)
    with pytest.raises(BudgetError), session(max_cost=0.001):
        priced_lm(server, max_tokens=1000, timeout=0.05)("hello")
    assert server.calls == 1


def test_an_unknown_price_is_unknown_and_max_cost_refuses_it(server):
    with pytest.raises(InputError, match="--max-calls"), session(max_cost=5), contextlib.suppress(InputError):
        lm_at(server)("hello")
    assert server.calls == 0
    with session() as run:
        priced_lm(server)("hello"), lm_at(server)("hello")
    assert run.usage.summary()["cost"] is None


def test_local_models_are_free():
    with session(max_cost=0) as run:
        dspy.LM("local/x", engine=Engine())("hello")
    assert run.usage.live.cost == 0


@pytest.mark.parametrize(
    "limits", [{"max_calls": -1}, {"max_calls": 1.5}, {"max_cost": float("nan")}, {"max_cost": "1"}]
)
def test_senseless_limits_are_refused(limits):
    with pytest.raises(InputError, match="zero or more"), session(**limits):
        pass


def test_nested_limits_and_totals(server):
    lm = lm_at(server)
    with pytest.raises(BudgetError, match="3 calls"), session(max_calls=3) as outer:
        with pytest.raises(BudgetError, match="1 call "), session(max_calls=1) as inner:
            lm("a"), lm("b")
        lm("c")
        with session(max_calls=10) as last:
            assert last.affordable_calls() == 1
            lm("d"), lm("e")
    assert (inner.usage.live.calls, last.usage.live.calls, outer.usage.live.calls, server.calls) == (1, 1, 3, 3)


def test_the_affordable_calls_can_be_made(server, tmp_path):
    server.respond = lambda messages: "four" * 100
    lm = priced_lm(server)
    with record(tmp_path, max_cost=0.001) as run:
        assert run.affordable_calls() is None
        lm("first")
        assert run.affordable_calls() == 11
        assert not [r for r in in_threads(lm, map(str, range(11))) if isinstance(r, Exception)]
    with replay(tmp_path), session(max_calls=0) as run:
        assert (run.affordable_calls(), len(lm("first"))) == (None, 1)


def test_totals_by_stage_equal_the_server_s_count(server):
    lm = priced_lm(server)

    def ask(number):
        with stage("even" if number % 2 == 0 else "odd"):
            lm(f"question {number % 30}")

    with session() as run:
        in_threads(ask, range(50))
    summary = run.usage.summary()
    assert summary["calls"] == {"live": 30, "cached": 20}
    assert summary["tokens"] == {"input": server.input_tokens, "output": server.output_tokens}
    assert summary["cost"] == pytest.approx(bill(server))
    assert summary["stages"]["odd"]["calls"] == {"live": 15, "cached": 10}
    assert Usage.model_validate_json((run.usage + run.usage).model_dump_json()).live.calls == 60
    assert repr(run.usage).startswith(f"Calls: 30 live, at ${bill(server):.4g}, and 20 cached.")
