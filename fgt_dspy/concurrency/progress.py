"""Tell whoever listens how far a run has come.

with listening(lambda name, done, total: print(name, done, total)):
    FGT(task)(examples=rows)
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, int, int], None]

_listener: ContextVar[Listener | None] = ContextVar("fgt_progress", default=None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def has_listener() -> bool:
    return _listener.get() is not None


def counter(name: str | None, total: int) -> Callable[[], None]:
    """Announce `total` steps of work. Call the result, from any thread, as each one ends."""
    listener = _listener.get()
    if listener is None or name is None or not total:
        return lambda: None
    lock, done = threading.Lock(), 0
    listener(name, 0, total)

    def advance() -> None:
        nonlocal done
        with lock:
            done += 1
            listener(name, done, total)

    return advance
