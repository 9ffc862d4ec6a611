import json

import dspy
import pytest
from click.testing import CliRunner

from fgt_dspy.commands import cli
from fgt_dspy.errors import BadReplyError, BudgetError, InputError, ReplyFault
from fgt_dspy.lm import build_lm, checked_replies, longest_reply, price, record, replay, session, watch, window
from tests.lm.helpers import lm_at
from tests.server import Completion, content_policy, cut_off, in_turn, refusal


def test_a_given_price_serves_totals_and_the_budget(server):
    server.respond = in_turn(Completion("a", input_tokens=100, output_tokens=10))
    lm = lm_at(server, max_tokens=10)
    with pytest.raises(BudgetError), session(prices={lm.model: (1000, 2000)}, max_cost=0.4) as run, session():
        for number in range(9):
            lm(str(number))
    assert (server.calls, run.usage.live.cost, price(lm)) == (3, pytest.approx(0.36), None)


def test_a_given_price_wins_over_the_list_and_needs_no_prefix():
    with session(prices={"gpt-4o-mini": (1, 2)}), session(prices={"local/a/b": (3, 4)}):
        assert [price(build_lm(name)).cost(1e6, 1e6) for name in ("openai/gpt-4o-mini", "local/a/b")] == [3, 7]


@pytest.mark.parametrize("rates", [1, (1,), (-1, 1), ("1", "2"), (float("nan"), 1)])
def test_a_bad_price_is_refused(rates):
    with pytest.raises(InputError, match="million tokens"), session(prices={"m": rates}):
        pass


def test_the_flag_prices_an_estimate(tmp_path):
    data = tmp_path / "rows.csv"
    data.write_text("question,label\n" + "".join(f"Ticket {n},{'AB'[n % 2]}\n" for n in range(8)))
    command = ["learn", str(data), "--task", "Route it.", "--model", "hosted_vllm/m", "--dry-run", "--json", "--price"]
    estimate = json.loads(CliRunner().invoke(cli, [*command, "hosted_vllm/m=1/2"]).stdout)
    tokens = estimate["tokens"]
    assert estimate["cost"] == pytest.approx((tokens["input"] + 2 * tokens["output"]) / 1e6, rel=0.01)
    for bad in ("m", "m=1", "=1/2", "m=-1/2", "m=nan/1"):
        refused = CliRunner().invoke(cli, [*command, bad])
        assert (refused.exit_code, "million" in refused.stderr) == (2, True)


def test_a_shared_opening_is_priced_as_cached_if_it_is_long_enough():
    haiku = price(dspy.LM("anthropic/claude-haiku-4-5"))
    assert haiku.cost_of_calls(100, 10_000, 0, shared=10_000) == pytest.approx(0.0125 + 99 * 0.001)
    assert haiku.cost_of_calls(100, 10_000, 0, shared=4000) == pytest.approx(1.0)


def test_the_priority_tier_has_its_own_price():
    usual, priority = (price(dspy.LM("openai/gpt-5.4-mini", service_tier=tier)) for tier in ("auto", "priority"))
    assert priority.cost(1000, 1000) == pytest.approx(2 * usual.cost(1000, 1000))


def test_windows_and_reply_limits(tmp_path):
    (tmp_path / "config.json").write_text('{"max_position_embeddings": 8192}')
    lms = [build_lm(name) for name in ("openai/gpt-4o-mini", f"local/{tmp_path}", "hosted_vllm/gpt-4o-mini")]
    assert [(window(lm), longest_reply(lm)) for lm in lms] == [(128_000, 16_384), (8192, 1024), (None, None)]
    assert longest_reply(dspy.LM("openai/gpt-4o-mini", max_tokens=50)) == 50


def test_the_seconds_of_a_live_call_are_kept_in_the_cache_and_the_journal(server, tmp_path):
    server.latency = 0.02
    with watch() as replies:
        for block in (record(tmp_path), session(), replay(tmp_path)):
            with block:
                lm_at(server)("hello")
    assert server.calls == 1
    assert replies[0].seconds == replies[1].seconds == replies[2].seconds >= 0.02


def test_a_reply_names_its_fault(server):
    server.respond = in_turn("Fine", cut_off(), " ", refusal(), content_policy())
    lm = lm_at(server, cache=False)
    with session():
        with pytest.raises(BadReplyError) as first, checked_replies() as replies:
            for _ in range(4):
                lm("hello")
        with pytest.raises(BadReplyError) as second:
            lm("hello")
    assert [reply.fault for reply in replies] == [None, ReplyFault.CUT_OFF, ReplyFault.EMPTY, ReplyFault.REFUSED]
    assert first.value.fault is second.value.fault is ReplyFault.REFUSED
