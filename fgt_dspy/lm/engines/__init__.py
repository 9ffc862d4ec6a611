"""The path of one LM call in a session, as a chain of engines that each do one thing and pass the rest on.

    Journalled(Cached(Asked(Retrying(Adapted(Limited(Live))))))

Those from `Retrying` down are DSPy engines, `complete(Request) -> Response`, and a batch takes their place. Those above
keep a call's `n` replies under one key, so their `complete()` gives its whole outcome. Retries stand above the budget,
as each one is paid for. An async call that is not stored runs the chain on a thread, and its request on the loop.
"""

import asyncio
import contextlib
import contextvars
import functools
import threading
from concurrent.futures import Future

import dspy

from fgt_dspy.concurrency.deferring import current_job
from fgt_dspy.errors import BadReplyError, InputError, ReplayMissError, ReplyFault, StorageError
from fgt_dspy.lm import seam, wire
from fgt_dspy.lm.engines.asking import Asked
from fgt_dspy.lm.engines.call import Call
from fgt_dspy.lm.engines.stored import Cached, Journalled, Replayed, Source, forget
from fgt_dspy.lm.labels import Reply, current_watchers
from fgt_dspy.lm.records import StoredOutcome
from fgt_dspy.lm.state import current_session
from fgt_dspy.lm.usage import StageUsage

_ASYNC_CALLS = 1024
"""Under way at once on one event loop. More wait their turn, and hold no thread."""


class _NotStoredError(Exception):
    """Only the model has the answer."""


class _Unasked:
    """Ends a chain that must not block."""

    def complete(self) -> StoredOutcome:
        raise _NotStoredError


def _chain(call: Call, model: Source) -> Source:
    if replayer := call.session.stores.replayer:
        return Journalled(call, Replayed(call, replayer))
    return Journalled(call, Cached(call, model) if call.prepared.cache else model)


def handle(lm: dspy.BaseLM, prepared: seam.PreparedCall) -> seam.CallResult | None:
    """Answer a blocking call, or return None outside a session."""
    session = current_session()
    if session is None:
        return None
    call = Call(session, lm, prepared)
    return _answer(call, Asked(call))


async def ahandle(lm: dspy.BaseLM, prepared: seam.PreparedCall) -> seam.CallResult | None:
    """Answer an async call, or return None outside a session."""
    session, loop = current_session(), asyncio.get_running_loop()
    if session is None:
        return None
    turns = session.shared.loops.setdefault(loop, asyncio.Semaphore(_ASYNC_CALLS))
    call = Call(session, lm, prepared)
    with contextlib.suppress(_NotStoredError):
        return _answer(call, _Unasked())
    call.loop, answered = loop, Future[seam.CallResult]()

    def work() -> None:
        if answered.set_running_or_notify_cancel():
            try:
                answered.set_result(_answer(call, Asked(call)))
            except BaseException as error:
                answered.set_exception(error)

    async with turns:
        # Not the loop's own executor: it has few threads, and Python would wait for them at exit.
        threading.Thread(target=contextvars.copy_context().run, args=(work,), daemon=True).start()
        try:
            return await asyncio.wrap_future(answered)
        except asyncio.CancelledError:
            call.cancel()
            raise


def _answer(call: Call, model: Source) -> seam.CallResult:
    session, lm = call.session, call.lm
    with session.under_way():
        try:
            outcome = _chain(call, model).complete()
        except (InputError, ReplayMissError, StorageError) as error:
            session.fail(error)
            raise
        _account(call, outcome)
    if outcome.error == "too_long":
        raise dspy.ContextWindowExceededError(model=lm.model, message=outcome.message)
    if outcome.error:
        raise BadReplyError(f"{lm.model} refused the request: {outcome.message}", ReplyFault.REFUSED)
    responses = call.responses or [wire.to_response(answer, lm.model) for answer in outcome.answers]
    return seam.result(lm, call.prepared, responses, outcome.cost, live=bool(call.responses))


def _account(call: Call, outcome: StoredOutcome) -> None:
    """Count a call that was not live, and show any call to those who watch."""
    job = current_job() if call.session.batching else None
    for session in call.session.chain:
        # A job that is run again after a batch repeats its earlier calls, which have been counted.
        is_new = job is None or job.is_new((session, call.stored.id))
        if is_new and not call.live:
            session.meter.add(call.label[0], StageUsage(cached=outcome.totals()))
        if not session.ended:
            session.meter.report()
    for replies in current_watchers():
        replies += [Reply.of(call.key, answer, functools.partial(forget, call, outcome)) for answer in outcome.answers]
