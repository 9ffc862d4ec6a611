"""The path of one LM call in a session, as a chain of engines that each do one thing and pass the rest on.

    Journalled(Cached(Asked(Retrying(Limited(Live)))))

Those from `Retrying` down are DSPy engines, `complete(Request) -> Response`, and a batch takes their place. Those above
keep a call's `n` replies under one key, so they give its whole outcome. A live async call runs it on a thread.
"""

import asyncio
import contextlib
import contextvars
import functools
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import dspy
from dspy.lm15 import Request, Response

from fgt_dspy.concurrency.pool import current_job
from fgt_dspy.errors import BadReplyError, InputError, ReplayMissError, ReplyFault, StorageError
from fgt_dspy.lm import seam, wire
from fgt_dspy.lm.cache import StoredOutcome
from fgt_dspy.lm.engines.call import Call
from fgt_dspy.lm.engines.sending import Limited, Live, Retrying
from fgt_dspy.lm.faults import Fault
from fgt_dspy.lm.journal import Entry
from fgt_dspy.lm.state import Reply, current_session, current_watchers
from fgt_dspy.lm.usage import StageUsage

_THREADS = ThreadPoolExecutor(1024, "fgt-call")  # A loop's own executor has too few for calls that mostly wait.


@dataclass
class Asked:
    """Makes one record of a call's replies. An overflow or a refusal is an outcome too: it concerns this call alone."""

    call: Call

    def complete(self) -> StoredOutcome:
        call, batches = self.call, self.call.session.batches
        requests, batched = seam.requests(call.lm, call.prepared), bool(batches and batches.takes(call.lm, call.route))
        call.go_live(batched=batched)
        whole = None
        for result in batches.results(call, requests) if batched else map(self._ask, requests):
            outcome, call.live = self._outcome(result), True
            call.session.count(call.label[0], StageUsage(live=outcome.totals()), call.session.chain)
            if outcome.error:
                return outcome
            whole = whole + outcome if whole else outcome
        return whole or StoredOutcome()

    def _ask(self, request: Request) -> Response | Fault:
        try:
            return Retrying(self.call, Limited(self.call, Live(self.call))).complete(request)
        except Fault as fault:
            return fault

    def _outcome(self, result: Response | Fault) -> StoredOutcome:
        call = self.call
        if isinstance(result, Fault):
            unbilled = 0.0 if call.price else None
            cost = call.cost(result.response) if result.response else unbilled
            return StoredOutcome.model_validate({"error": result.kind, "message": result.said, "cost": cost})
        call.responses.append(result)
        return StoredOutcome(answers=[wire.stored_completion(result, call.seconds)], cost=call.cost(result))


@dataclass
class Cached:
    call: Call
    inner: Asked

    def complete(self, *, may_reuse: bool) -> StoredOutcome:
        call, session = self.call, self.call.session
        if may_reuse and (outcome := call.cached()):
            return outcome
        outcome = self.inner.complete()
        if call.prepared.cache and outcome.error:
            session.uncached[call.key] = outcome
        elif call.prepared.cache:
            session.cache.put(call.key, outcome.encoded, journalled=session.recording and not session.ended)
        return outcome


@dataclass
class Journalled:
    """Replays or resumes from the session's journals, and writes every call to them."""

    call: Call
    inner: Cached

    def complete(self) -> StoredOutcome:
        call, session = self.call, self.call.session
        with session.changed:  # Identical calls take turns, so that the first asks and the rest find its outcome.
            turn = session.turns.setdefault(call.key, threading.Lock())
        with turn if call.prepared.cache else contextlib.nullcontext():
            outcome = self._replayed() or self._resumed()
            _journal(call, outcome)
        return outcome

    def _replayed(self) -> StoredOutcome | None:
        call, replayer = self.call, self.call.session.replayer
        if replayer is None:
            return None
        try:
            entry = replayer.answer(call.stored, call.label, lambda: wire.endpoint_id(call.lm, call.route))
        except ReplayMissError:
            call.session.check()
            raise
        call.endpoint, outcome = entry.endpoint, replayer.outcome(entry)
        if entry.rejected:  # So that a journal written from this replay marks it too.
            call.session.uncached[call.key] = outcome
        return outcome

    def _resumed(self) -> StoredOutcome:
        call, session = self.call, self.call.session
        # A batch's result goes first, so that budgets and totals cover every command's rounds.
        if not call.prepared.cache or (session.batches and session.batches.holds(call.key)):
            return self.inner.complete(may_reuse=False)
        found = (recorder.find(call.stored.id, call.endpoint, part) for recorder, part in session.recorders)
        return session.uncached.get(call.key) or next(filter(None, found), None) or self.inner.complete(may_reuse=True)


def handle(lm: dspy.BaseLM, prepared: seam.PreparedCall) -> object:
    """Answer a call, or return None outside a session."""
    session = current_session()
    return session and _answer(Call(session, lm, prepared))


async def ahandle(lm: dspy.BaseLM, prepared: seam.PreparedCall) -> object:
    session, loop = current_session(), asyncio.get_running_loop()
    if session is None:
        return None
    call = Call(session, lm, prepared, loop)
    if session.replaying or (prepared.cache and not session.batching and call.cached()):
        return _answer(call)  # It waits for nothing, and a thread would double its cost.
    return await loop.run_in_executor(_THREADS, contextvars.copy_context().run, _answer, call)


def _answer(call: Call) -> object:
    session, lm = call.session, call.lm
    if session.ended:
        session.check()
    session.count_busy(+1)
    try:
        outcome = Journalled(call, Cached(call, Asked(call))).complete()
        _account(call, outcome)
    except (InputError, ReplayMissError, StorageError) as error:
        session.fail(error)
        raise
    finally:
        session.count_busy(-1)
    if outcome.error == "too_long":
        raise dspy.ContextWindowExceededError(model=lm.model, message=outcome.message)
    if outcome.error:
        raise BadReplyError(f"{lm.model} refused the request: {outcome.message}", ReplyFault.REFUSED)
    responses = call.responses or [wire.to_response(answer, lm.model) for answer in outcome.answers]
    return seam.result(lm, call.prepared, responses, outcome.cost, live=call.live)


def _journal(call: Call, outcome: StoredOutcome) -> None:
    rejected = call.key in call.session.uncached and not outcome.error
    for recorder, part in call.session.recorders:
        entry = Entry(part, *call.label, call.endpoint, None if call.prepared.cache else 0, rejected)
        recorder.add(entry, call.stored, outcome.encoded)


def _account(call: Call, outcome: StoredOutcome) -> None:
    """Count a call that was not live, and show any call to those who watch."""
    job = current_job() if call.session.batching else None
    # A job that is run again after a batch repeats its earlier calls, which have been counted.
    sessions = [each for each in call.session.chain if job is None or job.is_new((each, call.stored.id))]
    if not call.live:
        call.session.count(call.label[0], StageUsage(cached=outcome.totals()), sessions)
    watchers = current_watchers()
    for answer in outcome.answers if watchers else ():
        refused = answer.refusal is not None or answer.finish == "content_filter"
        tokens = answer.input_tokens or 0, answer.output_tokens or 0
        forget = functools.partial(_forget, call, outcome)
        for replies in watchers:
            replies.append(Reply(call.key, answer.text or "", answer.finish, refused, *tokens, forget, answer.seconds))


def _forget(call: Call, outcome: StoredOutcome) -> None:
    # A deterministic engine would take the same time to bring the same reply.
    is_deterministic = getattr(call.lm.engine, "is_deterministic", lambda request: False)
    if call.prepared.cache and not call.session.replaying and not is_deterministic(call.prepared.request):
        call.session.uncached[call.key] = outcome
        call.session.cache.put(call.key, None)
        _journal(call, outcome)
