"""Run a program on one example, and keep what each predictor received and wrote.

trace = run(student.working_copy({}), {"ticket": "The printer is jammed."}, awaiter)
"""

import asyncio
import threading
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import dspy
from dspy.utils.callback import BaseCallback

from fgt_dspy.errors import ExampleError, ProviderError, RunError, TooLongError
from fgt_dspy.lm import checked_replies, current_session
from fgt_dspy.optimizer.awaiting import Awaiter
from fgt_dspy.optimizer.student import name_of
from fgt_dspy.optimizer.values import plain, show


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


def run(program: Any, inputs: dict[str, Any], awaiter: Awaiter) -> Trace:
    """An exception of the program's own is kept in the trace. A provider's is raised, even if the program hid it."""
    tracer, native = _Tracer(), list[Any]()
    prediction = error = None
    with dspy.context(trace=native, callbacks=[*dspy.settings.callbacks, tracer]):
        try:
            with checked_replies():
                prediction = tracer.call(program, inputs, awaiter)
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


class _Tracer(BaseCallback):
    """DSPy's own trace leaves out a call that raised, which is the one with most to learn."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.predictions: list[Any] = []
        self._open: dict[str, Step] = {}
        self._home = _place()

    def __deepcopy__(self, memo: dict[int, Any]) -> "_Tracer":
        return self

    def call(self, program: Any, inputs: dict[str, Any], awaiter: Awaiter) -> Any:
        def start(method: Any) -> Any:
            self._home = _place()
            return method(**inputs)

        return awaiter.run(lambda: start(program.acall)) if awaiter.awaits else awaiter.call(lambda: start(program))

    def on_module_start(self, call_id: str, instance: Any, inputs: dict[str, Any]) -> None:
        if isinstance(instance, dspy.Predict):
            given = _inputs(instance, inputs.get("kwargs", inputs))
            self._open[call_id] = step = Step(name_of(instance), given, concurrent=_place() != self._home)
            self.steps.append(step)

    def on_module_end(self, call_id: str, outputs: Any | None, exception: BaseException | None = None) -> None:
        if step := self._open.pop(call_id, None):
            step.outputs, step.error = _outputs(outputs), exception
            self.predictions.append(outputs)


def _place() -> tuple[int, int]:
    try:
        return threading.get_ident(), id(asyncio.current_task())
    except RuntimeError:
        return threading.get_ident(), 0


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
