"""An open session: the scope in which some stores, a budget and a meter hold, and which one fatal error stops.

with session(max_calls=100) as s:
    ...
    s.check(); s.usage.live.calls; s.affordable_calls()
"""

import asyncio
import copy
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar, cast

import dspy

from fgt_dspy.concurrency.deferring import check_deferred
from fgt_dspy.errors import BudgetError, FGTError, InputError, ReplayMissError, RunError, StorageError
from fgt_dspy.lm.labels import NotCopied
from fgt_dspy.lm.limits import Budget, Throttle
from fgt_dspy.lm.prices import price
from fgt_dspy.lm.records import StoredOutcome
from fgt_dspy.lm.stores import Stores
from fgt_dspy.lm.usage import Meter, Usage

T = TypeVar("T")

_GRACE = 1.0
"""Seconds for which a failed session waits for calls in flight, which are paid for already."""
_RAISE: Any = object()


@dataclass(slots=True)
class CallInFlight:
    """A call under way, which identical calls wait for. It can end with no outcome, and then one of them takes over."""

    done: bool = False
    outcome: StoredOutcome | None = None


@dataclass
class Server:
    """What has been learned of one model at one endpoint. An opening is the long texts that begin a request."""

    throttle: Throttle = field(default_factory=Throttle)
    answered: bool = False
    takes_system: bool = True
    openings: dict[tuple[str, ...], str] = field(default_factory=dict)
    """The first request that had each."""
    stored: dict[tuple[str, ...], bool] = field(default_factory=dict)
    """Whether the call that puts an opening in the provider's cache has ended."""


@dataclass
class SharedState:
    """What a session shares with all those nested in it. `changed` guards it, and their budgets."""

    changed: threading.Condition = field(default_factory=threading.Condition)
    in_flight: dict[str, CallInFlight] = field(default_factory=dict)
    servers: dict[tuple[str, str], Server] = field(default_factory=dict)
    uncached: dict[str, StoredOutcome] = field(default_factory=dict)
    """Errors and rejected replies: a rerun asks again, but within one run a request has one answer."""
    loops: dict[asyncio.AbstractEventLoop, asyncio.Semaphore] = field(default_factory=dict)
    """Each event loop that has made calls, with its limit on those under way."""

    def blocks_async_calls(self) -> bool:
        """Whether this thread runs such a loop. It would wait for ever for calls that it keeps from running."""
        try:
            return asyncio.get_running_loop() in self.loops
        except RuntimeError:
            return False


class Session(NotCopied):
    """The LM calls of one `session()`, `record()` or `replay()` block."""

    def __init__(self, outer: "Session | None", stores: Stores, budget: Budget, meter: Meter, *, isolated: bool):
        self.outer, self.stores, self.budget, self.meter, self.isolated = outer, stores, budget, meter, isolated
        self.shared: SharedState = outer.shared if outer else SharedState()
        self.error: FGTError | None = None
        self.busy = 0
        """Calls under way, here or in a nested session."""
        self.ended = False

    @property
    def chain(self) -> "tuple[Session, ...]":
        """This session, then each that encloses it."""
        return (self, *self.outer.chain) if self.outer else (self,)

    @property
    def usage(self) -> Usage:
        """The calls made so far, here and in nested sessions."""
        return self.meter.usage

    @property
    def replaying(self) -> bool:
        """Whether answers come only from a journal."""
        return self.stores.replayer is not None

    @property
    def replayed_from(self) -> Path | None:
        """The journal that is being replayed."""
        return self.stores.replayer.journal.path if self.stores.replayer else None

    @property
    def recording(self) -> bool:
        """Whether calls are being written to a journal."""
        return bool(self.stores.recorders)

    @property
    def batching(self) -> bool:
        """Whether calls go out a round at a time."""
        return self.stores.batches is not None

    def check(self) -> None:
        """Raise the error that stopped this session or an enclosing one, if there is any."""
        if error := self._stopped_by():
            # A copy: one exception raised in many threads would collect all their tracebacks.
            raise copy.copy(error) from error.__cause__
        check_deferred()

    def check_price(self, lm: dspy.BaseLM) -> None:
        """Raise `InputError` if a `max_cost` is in force and the price of `lm` is unknown.

        A session does this itself before an LM's first live call. Call it to refuse before another LM's, too.
        """
        if not self.replaying and any(s.budget.max_cost is not None for s in self.chain) and price(lm) is None:
            raise InputError(
                f"The price of {lm.model} is unknown, so --max-cost cannot be kept. Give the dollars for a million "
                f"tokens in and out, as in --price {lm.model}=0.2/0.8, or limit the run with --max-calls."
            )

    def affordable_calls(self) -> int | None:
        """How many more live calls fit every limit in force, or None for no limit.

        `max_cost` is divided by the mean cost so far, so it sets no limit until a call has been paid for.
        """
        with self.shared.changed:
            counts = [session.budget.affordable() for session in self.chain]
        return None if self.replaying else min((count for count in counts if count is not None), default=None)

    def decide(self, name: str, compute: Callable[[], T], missing: T | None = _RAISE) -> T:
        """Journal a JSON value that depends on the budget, such as how many rules to test. A replay returns that value.

        The value comes back as JSON would give it (a tuple as a list). Repeats of a name replay in order. A replayed
        journal that lacks the decision gives `missing`, if that is set.
        """
        replayer = self.stores.replayer
        if replayer and missing is not _RAISE and not replayer.has_decision(name):
            return cast(T, missing)
        try:
            return cast(T, self.stores.decide(name, compute))
        except (ReplayMissError, StorageError) as error:
            self.fail(error)
            raise

    def fail(self, error: FGTError) -> None:
        """Stop every session that `error` concerns: a journal's fault ends at the session that opened the journal."""
        for session in self.chain:
            if isinstance(error, ReplayMissError) and session.stores.replayer is not self.stores.replayer:
                return
            if isinstance(error, StorageError) and session is not self and not session.recording:
                return
            session.stop(error)
            if session.isolated and not isinstance(error, ReplayMissError | StorageError):
                return

    def stop(self, error: FGTError) -> None:
        """Stop this session and those nested in it, and wake their waiting calls. The first error stands."""
        with self.shared.changed:
            self.error = self.error or error
            self.shared.changed.notify_all()

    @contextmanager
    def running(self) -> Iterator[None]:
        """Be in force for a block, and leave it with the error that stopped the session, even a swallowed one."""
        try:
            try:
                with dspy.context(fgt_session=self):
                    yield
            except Exception as error:
                stopped = self._stopped_by()
                self.stop(RunError("The run has failed."))
                self._let_calls_finish(stopped)
                if stopped and not isinstance(error, type(stopped)):
                    raise stopped from error  # dspy.Parallel, for one, reports it as a bare Exception.
                raise
            if stopped := self._stopped_by():
                self._let_calls_finish(stopped)
                self.check()
        except BaseException:
            self.stop(RunError("The run was interrupted."))  # Worker threads may outlive the block.
            raise
        finally:
            self.ended = True

    @contextmanager
    def under_way(self) -> Iterator[None]:
        """Count one call as `busy`."""
        if self.ended:
            self.check()
        self._count_busy(+1)
        try:
            yield
        finally:
            self._count_busy(-1)

    def _count_busy(self, change: int) -> None:
        with self.shared.changed:
            for session in self.chain:
                session.busy += change
            if self._stopped_by():  # Only `_let_calls_finish` waits for this.
                self.shared.changed.notify_all()

    def _stopped_by(self) -> FGTError | None:
        return next((session.error for session in self.chain if session.error), None)

    def _let_calls_finish(self, stopped: FGTError | None) -> None:
        if not self.shared.blocks_async_calls():
            with self.shared.changed:
                seconds = None if isinstance(stopped, BudgetError) and not self.shared.loops else _GRACE
                self.shared.changed.wait_for(lambda: not self.busy, seconds)


def current_session() -> Session | None:
    """The innermost session in force in this thread or task."""
    session: Session | None = dspy.settings.get("fgt_session")
    # A task may outlive the block that started it. After a failure it stays in its session, and fails with it.
    while session and session.ended and not session.error:
        session = session.outer
    return session
