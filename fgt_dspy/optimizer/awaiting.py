"""Run async programs, and programs with async tools, from the optimizer's threads.

with Awaiter(program, concurrency=8) as awaiter:
    prediction = awaiter.run(lambda: program.acall(ticket="The printer is jammed."))
"""

import asyncio
import contextvars
import inspect
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self, TypeVar

import dspy

from fgt_dspy.guidebook.programs import members

T = TypeVar("T")


class Awaiter:
    """One event loop for a whole compile, since a program's clients and semaphores belong to the first loop they meet.

    It runs on the calling thread if one example runs at a time and no loop is running there, and else on its own.
    """

    def __init__(self, program: Any, concurrency: int) -> None:
        held = (value for _, module in program.named_sub_modules() for _, value in members(module))
        self.has_async_tool = any(map(_is_async_tool, held))
        nearest: Any = next(
            (vars(kind) for kind in type(program).__mro__ if {"forward", "aforward"} & vars(kind).keys()), {}
        )
        only_async = not hasattr(type(program), "forward") and "aforward" in nearest
        self.awaits = only_async or (self.has_async_tool and "aforward" in nearest)
        """Whether the program is to be called with `acall`."""
        self._here = concurrency == 1 and not _loop_is_running()
        self._runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)  # The host's current loop stays as it is.
        self._thread: threading.Thread | None = None

    def __enter__(self) -> Self:
        if self.awaits and not self._here:
            self._loop, self._ended = self._runner.get_loop(), asyncio.Event()
            self._thread = threading.Thread(target=self._serve, daemon=True)
            self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._thread:
            self._loop.call_soon_threadsafe(self._ended.set)
        else:
            self._runner.close()

    def run(self, start: Callable[[], Awaitable[T]]) -> T:
        """The result of a coroutine, which sees the caller's `dspy.context`."""

        async def awaited() -> T:
            return await start()

        if self._thread:
            return asyncio.run_coroutine_threadsafe(awaited(), self._loop).result()
        return self._runner.run(awaited(), context=contextvars.copy_context())

    def call(self, function: Callable[[], T]) -> T:
        """The result of blocking code that may call async tools. DSPy can await those only where no loop is running."""
        with dspy.context(allow_tool_async_sync_conversion=True):
            if not (self.has_async_tool and _loop_is_running()):
                return function()
            with ThreadPoolExecutor(1) as pool:
                return pool.submit(contextvars.copy_context().run, function).result()

    def _serve(self) -> None:
        with self._runner:
            self._runner.run(self._ended.wait())


def _is_async_tool(value: Any) -> bool:
    if not isinstance(value, dspy.Tool):
        return False
    return inspect.iscoroutinefunction(value.func) or inspect.iscoroutinefunction(type(value.func).__call__)


def _loop_is_running() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
