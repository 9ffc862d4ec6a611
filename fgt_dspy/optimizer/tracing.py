"""Run a program on one example, from any thread, and keep what each predictor received and wrote."""

import asyncio
import contextvars
import inspect
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import dspy
from dspy.utils.callback import BaseCallback

from fgt_dspy.errors import ExampleError, ProviderError, RunError, TooLongError
from fgt_dspy.guidebook.programs import held_by
from fgt_dspy.lm import checked_replies, current_session
from fgt_dspy.optimizer.student import name_of
from fgt_dspy.optimizer.values import plain, show

Call = Callable[[Any, dict[str, Any]], Any]
"""Gives a program's prediction for some inputs."""


@dataclass
class Step:
    """One call of a predictor, with its values as `plain` data."""

    name: str
    inputs: dict[str, Any]
    outputs: dict[str, Any] = field(default_factory=dict)
    error: BaseException | None = None
    concurrent: bool = False


@dataclass
class Trace:
    steps: list[Step]
    prediction: Any
    error: Exception | None
    native: list[Any]
    """DSPy's own trace, for metrics that take one."""

    def steps_of(self, name: str) -> list[Step]:
        return [step for step in self.steps if step.name == name]


def run(program: Any, inputs: dict[str, Any], call: Call) -> Trace:
    """An exception of the program's own is kept in the trace. A provider's is raised, even if the program hid it."""
    tracer, native = _Tracer(), list[Any]()
    prediction = error = None
    with dspy.context(trace=native, callbacks=[*dspy.settings.callbacks, tracer]):
        try:
            with checked_replies():
                prediction = call(program, inputs)
        except Exception as raised:
            error = raised
    if calls := current_session():
        calls.check()
    for fault in (error, *(step.error for step in tracer.steps)):
        if isinstance(fault, RunError):
            raise fault
        if isinstance(fault, dspy.LMError) and not isinstance(fault, dspy.ContextWindowExceededError):
            raise ProviderError(f"A model call inside the student failed: {fault.message}") from fault
    if isinstance(error, dspy.ContextWindowExceededError):
        raise TooLongError("too long for the model's context")
    if isinstance(error, ExampleError):
        raise error
    # Callbacks miss a direct call of `forward`, and any made under a `dspy.context` that replaces them.
    missed = [entry for entry in native if not any(entry[2] is seen for seen in tracer.predictions)]
    steps = [*tracer.steps, *(Step(name_of(by), _inputs(by, given), _outputs(said)) for by, given, said in missed)]
    return Trace(_in_order(steps), prediction, error, native)


@contextmanager
def calling(program: Any, concurrency: int) -> Iterator[Call]:
    """How to call a program's copies. Async ones share a loop, since clients belong to the first that they meet."""
    functions = [each for tool in held_by(program, dspy.Tool) for each in (tool.func, type(tool.func).__call__)]
    has_async_tool = any(map(inspect.iscoroutinefunction, functions))
    nearest = next((vars(kind) for kind in type(program).__mro__ if {"forward", "aforward"} & vars(kind).keys()), ())

    def blocking(copy: Any, inputs: dict[str, Any]) -> Any:
        with dspy.context(allow_tool_async_sync_conversion=True):
            if not (has_async_tool and _loop_is_running()):
                return copy(**inputs)
            with ThreadPoolExecutor(1) as pool:  # DSPy can await a tool only where no loop is running.
                return pool.submit(contextvars.copy_context().run, lambda: copy(**inputs)).result()

    def serve() -> None:
        with runner:
            runner.run(ended.wait())

    runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)  # The host's current loop stays as it is.
    if "aforward" not in nearest or (hasattr(type(program), "forward") and not has_async_tool):
        yield blocking
    elif concurrency == 1 and not _loop_is_running():
        with runner:
            yield lambda copy, inputs: runner.run(copy.acall(**inputs), context=contextvars.copy_context())
    else:
        loop, ended = runner.get_loop(), asyncio.Event()
        threading.Thread(target=serve, daemon=True).start()
        try:
            yield lambda copy, inputs: asyncio.run_coroutine_threadsafe(copy.acall(**inputs), loop).result()
        finally:
            loop.call_soon_threadsafe(ended.set)


class _Tracer(BaseCallback):
    """DSPy's own trace leaves out a call that raised, which is the one with most to learn."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.predictions: list[Any] = []
        self._open: dict[str, Step] = {}
        self._home: object = None
        """The task or thread in which the program itself runs."""

    def __deepcopy__(self, memo: dict[int, Any]) -> "_Tracer":
        return self

    def on_module_start(self, call_id: str, instance: Any, inputs: dict[str, Any]) -> None:
        place = (asyncio.current_task() if _loop_is_running() else None) or threading.current_thread()
        self._home = self._home or place
        if isinstance(instance, dspy.Predict):
            given = _inputs(instance, inputs.get("kwargs", inputs))
            self._open[call_id] = step = Step(name_of(instance), given, concurrent=place is not self._home)
            self.steps.append(step)

    def on_module_end(self, call_id: str, outputs: Any | None, exception: BaseException | None = None) -> None:
        if step := self._open.pop(call_id, None):
            step.outputs, step.error = _outputs(outputs), exception
            self.predictions.append(outputs)


def _loop_is_running() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


def _inputs(predictor: Any, given: dict[str, Any]) -> dict[str, Any]:
    signature: Any = dspy.ensure_signature(given.get("signature", predictor.signature))
    return {name: plain(given[name]) for name in signature.input_fields if name in given}


def _outputs(prediction: Any) -> dict[str, Any]:
    data = {} if prediction is None else plain(prediction)
    return data if isinstance(data, dict) else {"output": data}


def _in_order(steps: list[Step]) -> list[Step]:
    """Calls that race each other start in any order, so theirs is made by content."""
    ordered: list[Step] = []
    for concurrent, group in groupby(steps, lambda step: step.concurrent):
        calls = list(group)
        ordered += sorted(calls, key=lambda step: show([step.name, step.inputs, step.outputs])) if concurrent else calls
    return ordered
