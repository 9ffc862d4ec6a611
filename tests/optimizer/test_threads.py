"""Async programs and tools, and programs that must stay on the calling thread."""

import asyncio
import signal
import sqlite3
import threading

import dspy
import pytest

from fgt_dspy import FGTOptimizer
from tests.optimizer.programs import AgentDesk, Desk, agent, exact, examples, router
from tests.server import Server
from tests.standins import in_process


def in_a_notebook(function):
    async def cell():
        return function()

    return asyncio.run(cell())


anywhere = pytest.mark.parametrize("within", [lambda function: function(), in_a_notebook], ids=["script", "notebook"])
threads = pytest.mark.parametrize("num_threads", [1, 4])


@anywhere
@threads
def test_a_program_with_only_aforward_runs_on_one_loop(within, num_threads, caplog):
    gate, loops = asyncio.Semaphore(1), set()

    class Gated(dspy.Module):
        def __init__(self):
            self.route = router()

        async def aforward(self, ticket):
            loops.add(asyncio.get_running_loop())
            async with gate:
                return await self.route.acall(ticket=ticket)

    optimizer = FGTOptimizer(exact, num_threads=num_threads)
    with Server(Desk()) as server, dspy.context(lm=dspy.LM("hosted_vllm/stand-in", api_base=server.url)):
        tuned = within(lambda: optimizer.compile(Gated(), trainset=examples(6)))
    assert (len(tuned.guidebooks["route"].guidelines), len(loops), caplog.text) == (6, 1, "")
    assert tuned.usage.live.calls == server.calls


@anywhere
@threads
@pytest.mark.parametrize("wrapped", [False, True])
def test_an_async_tool_is_awaited(within, num_threads, wrapped):
    class Wrapper(dspy.Module):
        def __init__(self):
            self.agent = agent()

        def forward(self, ticket):
            return self.agent(ticket=ticket)

    optimizer = FGTOptimizer(exact, num_threads=num_threads)
    with Server(AgentDesk()) as server, dspy.context(lm=dspy.LM("hosted_vllm/stand-in", api_base=server.url)):
        tuned = within(lambda: optimizer.compile(Wrapper() if wrapped else agent(), trainset=examples(2)))
    (story,) = tuned.provenance.values()
    assert "asset laptop" in story.rounds[0].lessons[1].attempt.question


@anywhere
def test_one_thread_is_the_calling_thread(within):
    database, seen = sqlite3.connect(":memory:"), set()

    class Looking(dspy.Module):
        def __init__(self):
            self.route = router()

        def forward(self, ticket):
            database.execute("select 1")
            signal.signal(signal.SIGTERM, signal.getsignal(signal.SIGTERM))
            return self.route(ticket=ticket)

    def metric(gold, pred, trace=None, pred_name=None, pred_trace=None):
        seen.add(threading.current_thread())
        return database.execute("select ? = ?", (gold.team, pred.team)).fetchone()[0]

    with dspy.context(lm=in_process(Desk())):
        optimizer = FGTOptimizer(metric, num_threads=1)
        tuned = within(lambda: optimizer.compile(Looking(), trainset=examples(6), valset=examples(6, 6)))
    database.close()
    assert (tuned.evaluation.methods["fgt"].accuracy, seen) == (1, {threading.current_thread()})
