"""What a call finds in `dspy.context`: its label, who watches its reply, and the session that stores and limits it."""

import asyncio
import copy
import json
import math
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar, cast
from weakref import WeakValueDictionary

import dspy

from fgt_dspy.concurrency.pool import check_deferred
from fgt_dspy.errors import (
    BadReplyError,
    BudgetError,
    FGTError,
    InputError,
    ReplayMissError,
    ReplyFault,
    RunError,
    StorageError,
)
from fgt_dspy.lm.cache import Cache, StoredOutcome, encode
from fgt_dspy.lm.journal import Recorder
from fgt_dspy.lm.limits import Budget, Server
from fgt_dspy.lm.prices import price
from fgt_dspy.lm.replaying import Replayer
from fgt_dspy.lm.usage import StageUsage, Usage
from fgt_dspy.text import strip_thinking


class NotCopied:
    """Makes a deep copy the object itself, and a saved copy None. For objects kept in DSPy's settings."""

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return type(None), ()


@dataclass(frozen=True, slots=True)
class Reply:
    """One completion. `seconds` is how long it took when it was live, even if it now comes from the cache."""

    key: str
    text: str
    finish_reason: str
    refused: bool
    input_tokens: int
    output_tokens: int
    forget: Callable[[], None] = field(default=lambda: None, repr=False, compare=False)
    seconds: float | None = None

    @property
    def is_blank(self) -> bool:
        return self.finish_reason != "tool_call" and not strip_thinking(self.text).strip()

    @property
    def fault(self) -> ReplyFault | None:
        if self.refused:
            return ReplyFault.REFUSED
        if self.finish_reason == "length":
            return ReplyFault.CUT_OFF
        return ReplyFault.EMPTY if self.is_blank else None


class _Watchers(NotCopied, tuple[list[Reply], ...]):
    pass


def current_label() -> tuple[str, str]:
    return dspy.settings.get("fgt_stage") or ("other", "")


def current_watchers() -> tuple[list[Reply], ...]:
    return dspy.settings.get("fgt_watchers") or ()


@contextmanager
def stage(name: str, item: str | None = None) -> Iterator[None]:
    """Label the calls made inside, as in `with stage("triage", "ticket 12"):`, for totals, the journal and errors.

    Args:
        name: The stage, under which `usage.stages` totals the calls.
        item: What the calls are about. By default, that of an enclosing stage.
    """
    with dspy.context(fgt_stage=(str(name), current_label()[1] if item is None else str(item))):
        yield


@contextmanager
def watch() -> Iterator[list[Reply]]:
    """Yield a list that gains a `Reply` for each completion made inside, in a session, live or not. Watches nest."""
    replies: list[Reply] = []
    with dspy.context(fgt_watchers=_Watchers((*current_watchers(), replies))):
        yield replies


def reject(replies: Iterable[Reply]) -> None:
    """Let a rerun ask again for these. They still replay, and answer their requests until the session ends."""
    for reply in replies:
        reply.forget()


@contextmanager
def checked_replies() -> Iterator[list[Reply]]:
    """`reject` the empty and refused replies made inside. A last one that was refused raises, as a refusal does."""
    unparsed = None
    with watch() as replies:
        try:
            yield replies
        except dspy.AdapterParseError as error:
            unparsed = error
    reject(reply for reply in replies if reply.refused or reply.is_blank)
    if replies and replies[-1].refused:
        raise BadReplyError("the model refused to answer", ReplyFault.REFUSED)
    if unparsed:
        raise unparsed


T = TypeVar("T")

_GRACE = 1.0
"""Seconds for which a failed session waits for calls in flight, which are paid for already."""


@dataclass(eq=False, repr=False)
class Session(NotCopied):
    """The LM calls of one `session()`, `record()` or `replay()` block. A nested one is a `dataclasses.replace`."""

    cache: Cache
    budget: Budget
    outer: "Session | None" = None
    isolated: bool = False
    replayer: Replayer | None = None
    recorders: tuple[tuple[Recorder, str], ...] = ()  # Each with the part that it writes, the nearest first.
    batches: Any = None  # A `BatchQueue`, which is a layer above.
    changed: threading.Condition = field(default_factory=threading.Condition)  # Guards budgets, totals and servers.
    servers: dict[tuple[str, str], Server] = field(default_factory=dict)
    turns: WeakValueDictionary[str, Any] = field(default_factory=WeakValueDictionary)  # A lock for each request.
    uncached: dict[str, StoredOutcome] = field(default_factory=dict)
    """Errors and rejected replies: a rerun asks again, but within one run a request has one answer."""

    def __post_init__(self) -> None:
        self.error: FGTError | None = None
        self.busy, self.ended = 0, False
        self.stages: dict[str, StageUsage] = {}
        self.replaying, self.recording = self.replayer is not None, bool(self.recorders)
        self.replayed_from = self.replayer.path if self.replayer else None
        self.chain: tuple[Session, ...] = (self, *self.outer.chain) if self.outer else (self,)
        self.limits_cost = any(session.budget.max_cost is not None for session in self.chain)

    @property
    def usage(self) -> Usage:
        """The calls made so far, here and in nested sessions."""
        with self.changed:
            return Usage(stages=self.stages)

    @property
    def batching(self) -> bool:
        return self.batches is not None

    def check(self) -> None:
        """Raise the error that stopped this session or an enclosing one, if there is any."""
        if error := self._stopped_by():
            # A copy: one exception raised in many threads would collect all their tracebacks.
            raise copy.copy(error) from error.__cause__
        check_deferred()

    def check_price(self, lm: dspy.BaseLM) -> None:
        """Raise `InputError` if a `max_cost` is in force and the price of `lm` is unknown."""
        if not self.replaying and self.limits_cost and price(lm) is None:
            raise InputError(
                f"The price of {lm.model} is unknown, so --max-cost cannot be kept. Give the dollars for a million "
                f"tokens in and out, as in --price {lm.model}=0.2/0.8, or limit the run with --max-calls."
            )

    def affordable_calls(self) -> int | None:
        """How many more live calls, at the mean cost so far, fit every limit in force. None for no limit."""
        with self.changed:
            calls = min(session.budget.affordable() for session in self.chain)
        return None if self.replaying or math.isinf(calls) else int(calls)

    def decide(self, name: str, compute: Callable[[], T], missing: Any = ...) -> T:
        """Journal a JSON value that a replay cannot work out. A replay returns it, or `missing` if it has none."""
        if self.replayer and missing is not ... and (name, 0) not in self.replayer.decided:
            return cast(T, missing)
        try:
            value: T = self.replayer.decision(name) if self.replayer else json.loads(encode(compute()))
            for recorder, part in self.recorders:
                recorder.add_decision(part, name, value)
        except (ReplayMissError, StorageError) as error:
            self.fail(error)
            raise
        return value

    def count(self, stage: str, usage: StageUsage, sessions: "Iterable[Session]") -> None:
        with self.changed:
            for session in sessions:
                session.stages[stage] = session.stages[stage] + usage if stage in session.stages else usage

    def pause(self, seconds: float) -> None:
        """Sleep, but raise at once if the session is stopped."""
        with self.changed:
            self.changed.wait_for(self.check, seconds)

    def fail(self, error: FGTError) -> None:
        """Stop every session that `error` concerns: a journal's fault ends at the session that opened the journal."""
        for session in self.chain:
            if isinstance(error, ReplayMissError) and session.replayer is not self.replayer:
                return
            if isinstance(error, StorageError) and session is not self and not session.recording:
                return
            session.stop(error)
            if session.isolated and not isinstance(error, ReplayMissError | StorageError):
                return

    def stop(self, error: FGTError) -> None:
        """Stop this session and those nested in it, and wake their waiting calls. The first error stands."""
        with self.changed:
            self.error = self.error or error
            self.changed.notify_all()

    @contextmanager
    def running(self) -> Iterator[None]:
        """Be in force for a block, and leave it with the error that stopped the session, even a swallowed one."""
        try:
            with dspy.context(fgt_session=self):
                yield
            if self._stopped_by():
                self.check()
        except BaseException as error:
            stopped, failed = self._stopped_by(), isinstance(error, Exception)
            # Worker threads may outlive the block, and must make no more calls.
            self.stop(RunError("The run has failed." if failed else "The run was interrupted."))
            with self.changed:
                # On an event loop, a streamed call could not finish while we wait.
                grace = None if isinstance(stopped, BudgetError) and not asyncio._get_running_loop() else _GRACE
                self.changed.wait_for(lambda: not (failed and self.busy), grace)
            if failed and stopped and not isinstance(error, type(stopped)):
                raise stopped from error  # dspy.Parallel, for one, reports it as a bare Exception.
            raise
        finally:
            self.ended = True

    def count_busy(self, change: int) -> None:
        with self.changed:
            for session in self.chain:
                session.busy += change
            if self._stopped_by():  # Only then does `running` wait for this.
                self.changed.notify_all()

    def _stopped_by(self) -> FGTError | None:
        return self.error or (self.outer._stopped_by() if self.outer else None)


def current_session() -> Session | None:
    session: Session | None = dspy.settings.get("fgt_session")
    # A task may outlive the block that started it. After a failure it stays in its session, and fails with it.
    while session and session.ended and not session.error:
        session = session.outer
    return session
