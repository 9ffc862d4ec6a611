"""Tell whoever listens how far a run has come."""

import itertools
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, int, int], None]
"""Takes the name of some work, its steps done, and its steps in all."""

listener: ContextVar[Listener | None] = ContextVar("fgt_progress", default=None)


@contextmanager
def listening(new: Listener) -> Iterator[None]:
    token = listener.set(new)
    try:
        yield
    finally:
        listener.reset(token)


def counter(name: str | None, total: int) -> Callable[[], None]:
    """Announce `total` steps of work. Call the result, from any thread, as each one ends."""
    report, lock, done = listener.get(), threading.Lock(), itertools.count()

    def advance() -> None:
        if report and name and total:
            with lock:
                report(name, next(done), total)

    advance()
    return advance
