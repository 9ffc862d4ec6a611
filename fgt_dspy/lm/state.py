"""An open session: its limits, its totals and its fatal error.

with session(max_calls=100) as s:
    ...
    s.check(); s.usage.live.calls; s.affordable_calls()
"""

import copy
import json
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, cast

import dspy

from fgt_dspy.concurrency.deferring import check_deferred
from fgt_dspy.errors import FGTError, InputError, ReplayMissError, StorageError
from fgt_dspy.lm import seam
from fgt_dspy.lm.cache import Cache
from fgt_dspy.lm.journal import Journal
from fgt_dspy.lm.labels import NotCopied, calls_are_optional
from fgt_dspy.lm.limits import Budget, Throttle
from fgt_dspy.lm.prices import price
from fgt_dspy.lm.recording import Recorder
from fgt_dspy.lm.records import RecordedCall, StoredOutcome, encode
from fgt_dspy.lm.replaying import Replayer
from fgt_dspy.lm.usage import StageUsage, Usage

if TYPE_CHECKING:
    from fgt_dspy.lm.batch.queue import BatchQueue

T = TypeVar("T")


@dataclass(slots=True)
class CallInFlight:
    """A call under way, which identical calls wait for. It can end with no outcome, and then one of them takes over."""

    done: bool = False
    outcome: StoredOutcome | None = None


@dataclass
class SharedState:
    """What a session shares with all those nested in it. `changed` guards it, and their budgets and totals."""

    changed: threading.Condition = field(default_factory=threading.Condition)
    in_flight: dict[str, CallInFlight] = field(default_factory=dict)
    throttles: dict[tuple[str, str], Throttle] = field(default_factory=dict)
    uncached: dict[str, StoredOutcome] = field(default_factory=dict)
    """Errors and rejected replies: a rerun asks again, but within one run a request has one answer."""
    awaiting: Counter[int] = field(default_factory=Counter)
    """Async calls under way, by the thread that runs their event loop."""


@dataclass(frozen=True)
class Stores:
    """Where a session's answers come from and go. Each recorder comes with the part that it writes, nearest first."""

    cache: Cache
    replayer: Replayer | None = None
    recorders: tuple[tuple[Recorder, str], ...] = ()
    batches: "BatchQueue | None" = None


class Session(NotCopied):
    """The limits, totals and stores of the LM calls in one `session()`, `record()` or `replay()` block.

    For callers: `usage`, `replaying`, `check`, `check_price`, `affordable_calls`, `decide`, `decided`, `recorded`.
    The rest serves this layer.
    """

    def __init__(
        self, outer: "Session | None", stores: Stores, budget: Budget, on_call: Callable[[Usage], None] | None
    ) -> None:
        self.outer = outer
        self.shared: SharedState = outer.shared if outer else SharedState()
        self.stores = stores
        self.budget = budget
        self.error: FGTError | None = None
        self.busy = 0
        """Blocking calls under way, here or in a nested session."""
        self.ended = self.isolated = False
        self._stages: dict[str, StageUsage] = {}
        self._on_call = on_call
        self._reporting = threading.RLock()

    @property
    def chain(self) -> "tuple[Session, ...]":
        """This session, then each that encloses it."""
        return (self, *self.outer.chain) if self.outer else (self,)

    @property
    def usage(self) -> Usage:
        """The calls made so far, here and in nested sessions."""
        with self.shared.changed:
            return Usage(stages=self._stages)

    @property
    def replaying(self) -> bool:
        """Whether answers come only from a journal."""
        return self.stores.replayer is not None

    @property
    def recording(self) -> bool:
        """Whether calls are being written to a journal."""
        return bool(self.stores.recorders)

    @property
    def replayed_from(self) -> Path | None:
        """The journal that is being replayed."""
        return self.stores.replayer.journal.path if self.stores.replayer else None

    @property
    def batching(self) -> bool:
        """Whether calls go out a round at a time."""
        return self.stores.batches is not None

    def check(self) -> None:
        """Raise the error that stopped this session or an enclosing one, if there is any."""
        for session in self.chain:
            if error := session.error:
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

    def check_batches(self, lms: Sequence[dspy.BaseLM]) -> None:
        """Raise `InputError` if this session sends batches, and these LMs have no use for that or cannot take them."""
        if (batches := self.stores.batches) and not sum(batches.takes(lm, seam.route(lm)) for lm in lms):
            raise InputError(f"{lms[0].model} runs in this process, and batches its own calls. Drop the batch option.")

    def affordable_calls(self) -> int | None:
        """How many more live calls fit every limit in force, or None for no limit.

        `max_cost` is divided by the mean cost so far, so it sets no limit until a call has been paid for.
        """
        with self.shared.changed:
            counts = [count for session in self.chain if (count := session.budget.affordable()) is not None]
        return None if self.replaying else min(counts, default=None)

    def decide(self, name: str, compute: Callable[[], T], missing: T | None = None) -> T:
        """Journal a JSON value that depends on the budget, such as how many rules to test. A replay returns that value.

        The value comes back as JSON would give it (a tuple as a list). Repeats of a name replay in order. A replayed
        journal that lacks the decision gives `missing`, if that is set.
        """
        replayer = self.stores.replayer
        if replayer and missing is not None and not self.decided(name):
            return missing
        try:
            value = replayer.decision(name) if replayer else json.loads(encode(compute()))
            for recorder, part in self.stores.recorders:
                recorder.add_decision(part, name, json.loads(encode(value)))
        except (ReplayMissError, StorageError) as error:
            self.fail(error)
            raise
        return cast(T, value)

    def decided(self, name: str) -> bool:
        """Whether the journal part that is being replayed, or else resumed, holds a decision of this name."""
        return any(
            key[1] == name and part in (None, key[0])
            for journal, part in self._sources()
            for key in list(journal.decisions)
        )

    def recorded(self, stage: str, item: str | None = None) -> list[RecordedCall]:
        """The calls with this label that the journal part being replayed, or else resumed, held when it was opened.

        With no `item`, all of the stage. A request that several labels made is stored under the least of them.
        """
        return [call for journal, part in self._sources() for call in journal.recorded(part, stage, item)]

    def _sources(self) -> Sequence[tuple[Journal, str | None]]:
        replayer = self.stores.replayer
        return [(replayer.journal, replayer.part)] if replayer else self.stores.recorders[:1]

    def supersede(self, part: str) -> None:
        """Let the calls that this block journalled take the place of another part's. Call it as the last step."""
        for recorder, own in self.stores.recorders[:1]:
            if own != part:
                recorder.rename(own, part)

    def fail(self, error: FGTError) -> None:
        """Stop every session that `error` concerns: a journal's fault ends at the session that opened the journal."""
        chain = self.chain
        if isinstance(error, ReplayMissError):
            chain = () if calls_are_optional() else tuple(s for s in chain if s.stores.replayer is self.stores.replayer)
        elif isinstance(error, StorageError):
            chain = tuple(s for s in chain if s is self or s.stores.recorders)
        for session in chain:
            session.stop(error)
            if session.isolated and not isinstance(error, ReplayMissError | StorageError):
                break

    def stop(self, error: FGTError) -> None:
        """Stop this session and those nested in it, and wake their waiting calls. The first error stands."""
        with self.shared.changed:
            self.error = self.error or error
            self.shared.changed.notify_all()

    def count(self, stage: str, usage: StageUsage, sessions: "Sequence[Session] | None" = None) -> None:
        with self.shared.changed:
            for session in self.chain if sessions is None else sessions:
                stages = session._stages
                stages[stage] = stages[stage] + usage if stage in stages else usage

    def report(self) -> None:
        for session in self.chain:
            if session._on_call and not session.ended:
                with session._reporting:  # One at a time, so that a progress bar never runs backwards.
                    session._on_call(session.usage)


def current_session() -> Session | None:
    """The innermost session in force in this thread or task."""
    session: Session | None = dspy.settings.get("fgt_session")
    # A task may outlive the block that started it. After a failure it stays in its session, and fails with it.
    while session and session.ended and not session.error:
        session = session.outer
    return session
