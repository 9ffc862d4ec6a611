"""The path of one LM call in a session: a replay, or else the journal, the cache, a twin in flight, then the model.

seam.hooks.hold(handle, ahandle)
"""

import functools
import threading
from dataclasses import replace

import dspy

from fgt_dspy.concurrency.deferring import current_job
from fgt_dspy.errors import BadReplyError, InputError, ReplayMissError, ReplyFault, StorageError
from fgt_dspy.lm import seam, wire
from fgt_dspy.lm.batch.queue import BatchQueue
from fgt_dspy.lm.batch.sending import BatchSender
from fgt_dspy.lm.labels import Reply, calls_are_optional, current_label, current_watchers
from fgt_dspy.lm.live import Sender, Sent
from fgt_dspy.lm.models import OPENAI_REASONING
from fgt_dspy.lm.records import StoredOutcome
from fgt_dspy.lm.replaying import Replayer
from fgt_dspy.lm.state import CallInFlight, Session, current_session
from fgt_dspy.lm.usage import StageUsage
from fgt_dspy.lm.waiting import Awaiting, Blocking, Waiter, run_blocking


def handle(lm: dspy.BaseLM, prepared: seam.PreparedCall) -> seam.CallResult | None:
    """Answer a blocking call, or return None outside a session."""
    if (session := current_session()) is None:
        return None
    _count_busy(session, +1)
    try:
        return run_blocking(_Call(session, lm, prepared, Blocking(session.shared)).result())
    finally:
        _count_busy(session, -1)


async def ahandle(lm: dspy.BaseLM, prepared: seam.PreparedCall) -> seam.CallResult | None:
    """Answer an async call, or return None outside a session."""
    if (session := current_session()) is None:
        return None
    thread = threading.get_ident()
    session.shared.awaiting[thread] += 1
    try:
        return await _Call(session, lm, prepared, Awaiting(session.shared)).result()
    finally:
        session.shared.awaiting[thread] -= 1


def _count_busy(session: Session, change: int) -> None:
    with session.shared.changed:
        for each in session.chain:
            each.busy += change
        if change < 0:
            session.shared.changed.notify_all()


class _Call:
    def __init__(self, session: Session, lm: dspy.BaseLM, prepared: seam.PreparedCall, waiter: Waiter) -> None:
        self._session, self._lm, self._prepared, self._waiter = session, lm, prepared, waiter
        self._stores = session.stores
        self._label = current_label()
        self._request = wire.stored_request(prepared)
        self._endpoint = ""
        self._live = False
        self._results: list[seam.CallResult] = []

    @property
    def _key(self) -> str:
        return self._endpoint + self._request.id

    async def result(self) -> seam.CallResult:
        session, lm = self._session, self._lm
        if session.ended:
            session.check()
        if replayer := self._stores.replayer:
            outcome = self._replay(replayer)
        else:
            route = seam.route(lm, self._prepared.options)
            self._endpoint = self._endpoint_of(route)
            outcome = await self._share(route) if self._prepared.cache else self._journal(await self._ask(route))
        # A job that is run again after a batch repeats its earlier calls, which have been counted.
        job = self._stores.batches and current_job()
        counting = [each for each in session.chain if job.is_new((each, self._request.id))] if job else None
        if not self._live:
            session.count(self._label[0], StageUsage(cached=outcome.totals()), counting)
        self._show(outcome)
        session.report()
        if outcome.error == "too_long":
            raise dspy.ContextWindowExceededError(model=lm.model, message=outcome.message)
        if outcome.error:
            raise BadReplyError(f"{lm.model} refused the request: {outcome.message}", ReplyFault.REFUSED)
        if len(self._results) == len(outcome.answers):
            return seam.joined(lm, self._results)
        return seam.hit(lm, self._prepared, [wire.to_response(a, lm.model) for a in outcome.answers], outcome.cost)

    def _endpoint_of(self, route: seam.Route) -> str:
        return wire.endpoint_id(wire.endpoint(self._lm, route))

    def _replay(self, replayer: Replayer) -> StoredOutcome:
        # The endpoint is found only for a tie: a local engine may need its weights to name itself.
        def endpoint() -> str:
            return self._endpoint_of(seam.route(self._lm, self._prepared.options))

        entry = replayer.answer(self._request, self._label, endpoint)
        asked = self._prepared.request
        if entry is None and 0 < (asked.config.max_tokens or 0) < 16_000 and OPENAI_REASONING.search(asked.model):
            # The first release did not send such a limit to these models, so its journals hold the request without.
            older = replace(self._prepared, request=replace(asked, config=replace(asked.config, max_tokens=None)))
            entry = replayer.answer(wire.stored_request(older), self._label, endpoint)
        if entry is None:
            self._session.check()
            if calls_are_optional():  # Finding the nearest request is slow, and nobody would read of it.
                raise ReplayMissError(f"{replayer.journal.path} does not hold this request.")
            error = replayer.miss(self._request, self._label)
            self._session.fail(error)
            raise error
        self._endpoint = entry.endpoint
        outcome = replayer.journal.outcome(entry)
        if entry.rejected:  # So that a journal written from this replay marks it too.
            self._session.shared.uncached[self._key] = outcome
        return self._journal(outcome)

    async def _share(self, route: seam.Route) -> StoredOutcome:
        """Let one of the identical calls under way look up or ask, and the rest take its outcome."""
        shared, mine = self._session.shared, CallInFlight()
        while (leader := shared.in_flight.setdefault(self._key, mine)) is not mine and self._waiter.may_queue:
            await self._waiter.until(functools.partial(self._finished, leader))
            if leader.outcome:
                return self._journal(leader.outcome)
        try:
            if outcome := self._look_up():
                leader.outcome = outcome
                return self._journal(outcome)
            outcome = await self._ask(route)
            if leader.outcome:  # A twin that could not wait asked too, and was first. A request has one answer.
                self._results.clear()
                return self._journal(leader.outcome)
            leader.outcome = outcome
            return self._keep(outcome)
        finally:
            if leader is mine:
                with shared.changed:
                    del shared.in_flight[self._key]
                    mine.done = True
                    shared.changed.notify_all()

    def _finished(self, leader: CallInFlight) -> bool:
        if not leader.done and self._session.ended:
            self._session.check()
        return leader.done

    def _look_up(self) -> StoredOutcome | None:
        uncached = self._session.shared.uncached
        if outcome := uncached.get(self._key):
            return outcome
        if (batches := self._stores.batches) and batches.holds(self._key):
            return None  # So that the budget and the totals cover every round, in whichever command it was read first.
        for recorder, part in self._stores.recorders:
            if outcome := recorder.find(self._request.id, self._endpoint, part):
                return outcome
        return self._stores.cache.get(self._key) or uncached.get(self._key)  # It may have been rejected meanwhile.

    async def _ask(self, route: seam.Route) -> StoredOutcome:
        sending = self._session, self._lm, route, self._endpoint, self._waiter
        attempts, batched = seam.attempts(self._lm, self._prepared), list[Sent]()
        if batches := self._batches(route):
            batched = await BatchSender(batches, *sending).send_all(self._key, attempts)
        whole: StoredOutcome | None = None
        for attempt in attempts:
            result, outcome = batched.pop(0) if batched else await Sender(*sending).send(attempt)
            self._live = True
            self._session.count(self._label[0], StageUsage(live=outcome.totals()))
            if whole is None or outcome.error:
                whole = outcome
            else:
                whole = StoredOutcome(
                    answers=whole.answers + outcome.answers, cost=(whole.totals() + outcome.totals()).cost
                )
            if outcome.error:
                break
            self._results += [result] if result else []
        assert whole is not None
        return whole

    def _batches(self, route: seam.Route) -> BatchQueue | None:
        """The session's batches, if this call goes in one."""
        try:
            if not (batches := self._stores.batches) or not batches.takes(self._lm, route):
                return None
            if not self._prepared.cache:
                raise InputError(f"A batch's results come back through the cache. Make {self._lm.model} cache=True.")
        except InputError as error:
            self._session.fail(error)
            raise
        return batches

    def _keep(self, outcome: StoredOutcome) -> StoredOutcome:
        encoded = outcome.encode()
        if outcome.error:
            self._session.shared.uncached[self._key] = outcome
        else:
            # First: if the journal's disk is full, the reply is still kept.
            journalled = bool(self._stores.recorders) and not self._session.ended
            self._stores.cache.put(self._key, encoded, journalled=journalled)
        return self._journal(outcome, encoded)

    def _journal(self, outcome: StoredOutcome, encoded: bytes | None = None) -> StoredOutcome:
        try:
            for recorder, part in self._stores.recorders:
                encoded = encoded or outcome.encode()
                recorder.add(part, self._label, self._request, self._endpoint, encoded, shared=self._prepared.cache)
                if self._key in self._session.shared.uncached and not outcome.error:
                    recorder.reject(self._request.id, self._endpoint, part)
        except StorageError as error:
            self._session.fail(error)
            raise
        return outcome

    def _show(self, outcome: StoredOutcome) -> None:
        if not (watchers := current_watchers()):
            return
        forget = functools.partial(self._forget, outcome)
        for answer in outcome.answers:
            refused = answer.refusal is not None or answer.finish == "content_filter"
            tokens = answer.input_tokens or 0, answer.output_tokens or 0
            reply = Reply(
                self._key,
                answer.text or "",
                answer.finish,
                refused,
                *tokens,
                forget,
                answer.cached_tokens or 0,
                answer.seconds,
            )
            for replies in watchers:
                replies.append(reply)

    def _forget(self, outcome: StoredOutcome) -> None:
        if self._session.replaying or not self._prepared.cache:
            return
        is_deterministic = getattr(self._lm.engine, "is_deterministic", None)
        if is_deterministic and is_deterministic(self._prepared.request):
            return  # Asking again would take the same time to bring the same reply.
        self._session.shared.uncached[self._key] = outcome
        self._stores.cache.remove(self._key)
        self._journal(outcome)
