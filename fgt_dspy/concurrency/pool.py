"""Threads that carry `dspy.context`, stop at the first error and never hold up Ctrl-C.

`ThreadPoolExecutor` joins its threads at exit, so Ctrl-C would wait for the slowest call. `dspy.Parallel` turns errors
into None and sends slow items twice.

A job may step aside until something slow has happened, such as a batch of calls, and then run again from its start. It
holds no thread meanwhile, so a hundred thousand can wait at once.
"""

import asyncio
import contextlib
import contextvars
import math
import sys
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NoReturn, TypeVar

import dspy

from fgt_dspy.concurrency import progress
from fgt_dspy.errors import InputError, ProviderError

T = TypeVar("T")
R = TypeVar("R")

Job = Callable[[], "Job | None"]
"""A piece of work. It may return the job that it has made ready, which as a rule runs next, ahead of those waiting."""
Wait = Callable[[Any], object]
"""Returns when the jobs may run again. It is given what it last returned to this pool, or None."""
_Queued = tuple[Job, Counter[Hashable] | None]

_GRACE = 2.0
"""Seconds for which jobs under way may finish once the provider has failed. A call that hangs could take minutes."""
_LAST_WAVES = 8

_cancelled: contextvars.ContextVar[threading.Event | None] = contextvars.ContextVar("fgt_cancelled", default=None)
_current: "contextvars.ContextVar[JobRun | None]" = contextvars.ContextVar("fgt_job", default=None)
current_job = _current.get
_FILES_A_CALL = 4
"""A connection to each of two models, and the cache's database and its log."""
_OTHER_FILES = 32


class Deferred(BaseException):
    """A job is stepping aside. Like `CancelledError` it is no `Exception`, so that a program's handlers let it pass."""


@dataclass(slots=True)
class JobRun:
    """One try at a job. A job that another job's pool started shares that one's counts."""

    earlier: Counter[Hashable] = field(default_factory=Counter)
    now: Counter[Hashable] = field(default_factory=Counter)
    wait: Wait | None = None

    def run(self, job: Callable[[], T]) -> T:
        token = _current.set(self)
        try:
            return job()
        finally:
            _current.reset(token)

    def defer(self, wait: Wait) -> NoReturn:
        self.wait = wait
        raise Deferred

    def is_new(self, event: Hashable) -> bool:
        """Count an event, and say whether it goes beyond those of the job's earlier tries."""
        self.now[event] += 1
        return self.now[event] > self.earlier[event]


def check_deferred() -> None:
    """Raise `Deferred` again if the job under way swallowed it, as a bare `except:` does."""
    if (job := current_job()) and job.wait:
        raise Deferred


def run_jobs(jobs: Iterable[Job], concurrency: int) -> None:
    """Run the jobs. After an error no new job starts; those under way finish, so that what was paid for is kept.

    With a concurrency of 1 they run on the calling thread. A job that steps aside for a batch is run again after it.
    """
    outer = current_job()
    waiting: Sequence[_Queued] = [(job, None) for job in jobs]
    reserve_open_files(min(concurrency, len(waiting)))
    last: dict[Wait, object] = {}
    while waiting:
        waits: set[Wait] = set()
        waiting = _run(deque(waiting), concurrency, outer, waits)
        for wait in waits:
            if outer:  # Only the outermost pool knows when all that can be asked has been.
                outer.defer(wait)
            last[wait] = wait(last.get(wait))


def _run(waiting: deque[_Queued], concurrency: int, outer: JobRun | None, waits: set[Wait]) -> list[_Queued]:
    """Try each job once. Returns those that stepped aside, and adds what they wait for to `waits`."""
    errors: list[BaseException] = []
    deferred: list[_Queued] = []
    cancelled = _cancelled.get() or threading.Event()
    # The last jobs have the longest chains still behind them, so near the end they go first. The jobs made ready
    # meanwhile fill threads that would otherwise idle: 63 examples on 16 threads take 15 rounds of calls, not 17.
    last = min(_LAST_WAVES * (concurrency - 1), len(waiting) * 3 // 4)
    deadline = math.inf

    def work() -> None:
        nonlocal deadline
        ready: Job | None = None
        while not errors and not cancelled.is_set():
            if ready and len(waiting) <= last:
                waiting.append((ready, None))
                ready = None
            try:
                job, earlier = (ready, None) if ready else waiting.popleft()
            except IndexError:
                return
            run = JobRun(outer.earlier, outer.now) if outer else JobRun(earlier or Counter())
            try:
                ready = run.run(job)
            except BaseException as error:
                ready = None
                if run.wait and not isinstance(error, KeyboardInterrupt):  # A task group may have wrapped `Deferred`.
                    waits.add(run.wait)
                    deferred.append((job, None if outer else run.earlier | run.now))
                    continue
                errors.append(error)
                if isinstance(errors[0], ProviderError):
                    deadline = min(deadline, time.monotonic() + _GRACE)

    threads = [
        threading.Thread(target=contextvars.copy_context().run, args=(work,), daemon=True)
        for _ in range(min(concurrency, len(waiting)) if concurrency > 1 else 0)
    ]
    try:
        if not threads:
            contextvars.copy_context().run(work)
        for thread in threads:
            thread.start()
        for thread in threads:
            while thread.is_alive() and time.monotonic() < deadline:
                thread.join(0.2)  # An endless join cannot be interrupted on Windows.
    except BaseException as interrupt:
        errors.append(interrupt)
        raise
    if errors:
        raise errors[0]
    if cancelled.is_set():
        raise asyncio.CancelledError
    return deferred


def parallel_map(function: Callable[[T], R], items: Sequence[T], concurrency: int, name: str | None = None) -> list[R]:
    """`function` of each item, in order. Progress is reported under `name`."""
    results: dict[int, R] = {}
    advance = progress.counter(name, len(items))

    def job(index: int) -> None:
        results[index] = function(items[index])
        check_deferred()
        advance()

    run_jobs((partial(job, index) for index in range(len(items))), concurrency)
    return [results[index] for index in range(len(items))]


class ThreadedModule(dspy.Module):
    """A module whose `acall` runs `forward` in a thread, leaving the event loop free. Cancelling stops its pool."""

    def __init__(self) -> None:
        dspy.Module.__init__(self)

    async def aforward(self, *args: Any, **kwargs: Any) -> Any:
        cancelled = threading.Event()
        token = _cancelled.set(cancelled)
        try:
            # Through the class, because DSPy logs a warning whenever `self.forward` is looked up.
            return await asyncio.to_thread(type(self).forward, self, *args, **kwargs)  # type: ignore[attr-defined]
        finally:
            cancelled.set()
            _cancelled.reset(token)


def reserve_open_files(concurrency: int) -> None:
    """Raise the soft limit on open files to what this many calls need, or raise `InputError` if that is not allowed."""
    if sys.platform == "win32":  # Its sockets and databases are handles, which have no such limit.
        return
    import resource

    needed = _FILES_A_CALL * concurrency + _OTHER_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= needed:
        return
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (needed, hard))
        return
    limit = hard if 0 < hard < needed else soft
    raise InputError(
        f"A concurrency of {concurrency:,} needs up to {needed:,} open files, and this process's limit is {limit:,}. "
        f"Give --concurrency {max(1, (limit - _OTHER_FILES) // _FILES_A_CALL)}, or raise the limit: ulimit -n {needed}"
    )
