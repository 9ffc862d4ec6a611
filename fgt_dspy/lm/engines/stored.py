"""The engines that answer with no request: from a replay, a journal, the cache, or an identical call under way.

outcome = Journalled(call, Cached(call, Asked(call))).complete()
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol, TypeVar

from fgt_dspy.lm.engines.call import Call
from fgt_dspy.lm.records import StoredOutcome
from fgt_dspy.lm.replaying import Replayer
from fgt_dspy.lm.state import CallInFlight

T = TypeVar("T")

_CACHE_THREAD = ThreadPoolExecutor(1, "fgt-cache")


class Source(Protocol):
    def complete(self) -> StoredOutcome: ...


class Journalled:
    """Resumes from the session's journals, and writes every call to them."""

    def __init__(self, call: Call, inner: Source) -> None:
        self._call, self._inner = call, inner

    def complete(self) -> StoredOutcome:
        outcome = self._resumed() or self._inner.complete()
        _journal(self._call, outcome)
        return outcome

    def _resumed(self) -> StoredOutcome | None:
        call, session = self._call, self._call.session
        if session.replaying or not call.prepared.cache or call.key in session.shared.uncached or _in_batch(call):
            return None
        found = (recorder.find(call.stored.id, call.endpoint, part) for recorder, part in session.stores.recorders)
        return next(filter(None, found), None)


class Replayed:
    """Answers from the journal that is being replayed, or raises `ReplayMissError`."""

    def __init__(self, call: Call, replayer: Replayer) -> None:
        self._call, self._replayer = call, replayer

    def complete(self) -> StoredOutcome:
        call, replayer = self._call, self._replayer
        entry = replayer.answer(call.stored, call.label, call.find_endpoint)
        if entry is None:
            call.session.check()
            raise replayer.miss(call.stored, call.label)
        call.endpoint = entry.endpoint
        outcome = replayer.journal.outcome(entry)
        if entry.rejected:  # So that a journal written from this replay marks it too.
            call.session.shared.uncached[call.key] = outcome
        return outcome


class Cached:
    """Answers from the cache, and fills it. Of identical calls under way, one asks and the rest take its outcome."""

    def __init__(self, call: Call, inner: Source) -> None:
        self._call, self._inner = call, inner

    def complete(self) -> StoredOutcome:
        call, shared, mine = self._call, self._call.session.shared, CallInFlight()
        leader = shared.in_flight.setdefault(call.key, mine)
        while leader is not mine and call.may_wait:
            self._wait_for(leader)
            if leader.outcome:
                return leader.outcome
            leader = shared.in_flight.setdefault(call.key, mine)
        try:
            found = self._look_up()
            outcome = found or self._inner.complete()
            if leader.outcome:  # A twin that could not wait asked too, and was first. A request has one answer.
                call.responses = []
                return leader.outcome
            leader.outcome = outcome
            if not found:
                self._keep(outcome)
            return outcome
        finally:
            if leader is mine:
                with shared.changed:
                    del shared.in_flight[call.key]
                    mine.done = True
                    shared.changed.notify_all()

    def _wait_for(self, leader: CallInFlight) -> None:
        self._call.wait(lambda: leader.done or self._call.session.ended)
        if not leader.done:
            self._call.session.check()
            self._call.wait(lambda: leader.done)

    def _look_up(self) -> StoredOutcome | None:
        call = self._call
        cached = None if _in_batch(call) else self._use(lambda: call.session.stores.cache.get(call.key))
        return call.session.shared.uncached.get(call.key) or cached

    def _keep(self, outcome: StoredOutcome) -> None:
        call, session = self._call, self._call.session
        if outcome.error:
            session.shared.uncached[call.key] = outcome
        else:
            journalled = session.recording and not session.ended
            self._use(lambda: session.stores.cache.put(call.key, outcome.encode(), journalled=journalled))

    def _use(self, step: Callable[[], T]) -> T:
        """Each thread that uses the cache opens its database, so the brief threads of async calls share one's."""
        return _CACHE_THREAD.submit(step).result() if self._call.loop else step()


def forget(call: Call, outcome: StoredOutcome) -> None:
    """Let a rerun ask again. The reply stays in the journal, and answers its request until the session ends."""
    if call.session.replaying or not call.prepared.cache:
        return
    is_deterministic = getattr(call.lm.engine, "is_deterministic", None)
    if is_deterministic and is_deterministic(call.prepared.request):
        return  # Asking again would take the same time to bring the same reply.
    call.session.shared.uncached[call.key] = outcome
    call.session.stores.cache.remove(call.key)
    _journal(call, outcome)


def _in_batch(call: Call) -> bool:
    """Whether a batch has a result for it. That goes first, so that budgets and totals cover every command's rounds."""
    batches = call.session.stores.batches
    return batches is not None and batches.holds(call.key)


def _journal(call: Call, outcome: StoredOutcome) -> None:
    for recorder, part in call.session.stores.recorders:
        recorder.add(part, call.label, call.stored, call.endpoint, outcome.encode(), shared=call.prepared.cache)
        if call.key in call.session.shared.uncached and not outcome.error:
            recorder.reject(call.stored.id, call.endpoint, part)
