"""Let a job step aside until something slow has happened, such as a batch of calls, and then run again from its start.

A waiting job holds no thread, so a hundred thousand can wait at once. A job must therefore be safe to repeat.
"""

from collections import Counter
from collections.abc import Callable, Hashable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, NoReturn, TypeVar

T = TypeVar("T")

Wait = Callable[[Any], object]
"""Returns when the jobs may run again. It is given what it last returned to this pool, or None."""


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


_current: ContextVar[JobRun | None] = ContextVar("fgt_job", default=None)
current_job = _current.get


def check_deferred() -> None:
    """Raise `Deferred` again if the job under way swallowed it, as a bare `except:` does."""
    if (job := current_job()) and job.wait:
        raise Deferred
