"""The two ways to wait and to send, so that the path of a call is written once, as a coroutine.

    result = run_blocking(Call(session, lm, prepared, Blocking(session.shared)).result())

With `Blocking` nothing ever suspends, so the coroutine runs to its end with no event loop.
"""

import asyncio
import threading
import time
from collections.abc import Callable, Coroutine
from typing import Any, Protocol, TypeVar

import dspy

from fgt_dspy.lm import seam
from fgt_dspy.lm.state import SharedState

T = TypeVar("T")


class Waiter(Protocol):
    @property
    def may_queue(self) -> bool:
        """Whether it is safe to wait for other calls to finish."""

    async def until(self, ready: Callable[[], T], seconds: float | None = None) -> T:
        """Wait until `ready()`, which runs under the session's lock, is true or the time is up. Returns its value."""

    async def send(self, lm: dspy.BaseLM, attempt: seam.PreparedCall) -> seam.CallResult: ...

    async def call(self, slow: Callable[[], None]) -> None:
        """Call a function that blocks."""


class Blocking:
    """Waits and sends on the caller's thread, for `lm(...)`."""

    def __init__(self, shared: SharedState) -> None:
        self._shared = shared

    @property
    def may_queue(self) -> bool:
        # A blocking call on an event loop's thread would wait for ever for async calls that it keeps from running.
        return not self._shared.awaiting[threading.get_ident()]

    async def until(self, ready: Callable[[], T], seconds: float | None = None) -> T:
        with self._shared.changed:
            return self._shared.changed.wait_for(ready, seconds)

    async def send(self, lm: dspy.BaseLM, attempt: seam.PreparedCall) -> seam.CallResult:
        return seam.send(lm, attempt)

    async def call(self, slow: Callable[[], None]) -> None:
        slow()


class Awaiting:
    """Waits and sends for `await lm.acall(...)`. It polls, since what it waits for may be on any thread or loop."""

    may_queue = True

    def __init__(self, shared: SharedState) -> None:
        self._shared = shared

    async def until(self, ready: Callable[[], T], seconds: float | None = None) -> T:
        start = time.monotonic()
        while True:
            with self._shared.changed:
                value = ready()
            waited = time.monotonic() - start
            if value or (seconds is not None and waited >= seconds):
                return value
            await asyncio.sleep(min(0.002 + waited / 10, 0.1))

    async def send(self, lm: dspy.BaseLM, attempt: seam.PreparedCall) -> seam.CallResult:
        return await seam.asend(lm, attempt)

    async def call(self, slow: Callable[[], None]) -> None:
        await asyncio.to_thread(slow)


def run_blocking(coroutine: Coroutine[Any, Any, T]) -> T:
    try:
        coroutine.send(None)
    except StopIteration as done:
        value: T = done.value
        return value
    raise RuntimeError("A blocking call tried to suspend.")
