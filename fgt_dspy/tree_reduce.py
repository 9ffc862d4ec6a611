"""Reduce any items to one, k at a time: the paper's Algorithm 1."""

import inspect
import threading
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import dspy

from fgt_dspy.concurrency import progress
from fgt_dspy.concurrency.pool import Job, ThreadedModule, run_jobs
from fgt_dspy.errors import InputError
from fgt_dspy.settings import Settings


def plan(n: int, k: int) -> list[list[range]]:
    """For each level above the leaves, its windows as positions in the level below. The last may be short."""
    Settings.of(k=k)
    if n < 1:
        raise InputError("There is nothing to reduce. Give at least one item.")
    levels = []
    while n > 1:
        levels.append([range(start, min(start + k, n)) for start in range(0, n, k)])
        n = len(levels[-1])
    return levels


class TreeReduce(ThreadedModule):
    """Merge items up a k-ary tree. Windows are fixed by position, and a merge waits only for its own inputs.

    Args:
        merge: makes one item of a list of two to k. A `dspy.Predict` with one input gets the list there, and gives its
            last output. A function with a parameter `position` also gets `(level, index)`.
        k: how many items one merge takes.
        concurrency: how many merges run at once.

    Example:
        TreeReduce(sum, k=5)(items=range(63)).result
    """

    def __init__(self, merge: Callable[..., Any] | None = None, k: int = 5, *, concurrency: int = 8) -> None:
        super().__init__()
        Settings.of(k=k, concurrency=concurrency)
        self.merge = merge
        self.k = k
        self.concurrency = concurrency

    def forward(
        self,
        items: Iterable[Any],
        merge: Callable[..., Any] | None = None,
        leaf: Callable[[Any], Any] | None = None,
        unit: str | None = "examples",
    ) -> dspy.Prediction:
        """Give `result`, and `levels`: every node, leaves first. `leaf` maps each item first, in the same pool.

        Its progress is reported under the name `unit`.
        """
        combine = _as_function(merge or self.merge)
        given = list(items)
        windows = plan(len(given), self.k)
        levels: list[list[Any]] = [given, *([None] * len(level) for level in windows)]
        missing = [[len(window) for window in level] for level in windows]
        lock = threading.Lock()
        leaf_done = progress.counter(unit if leaf else None, len(given))
        merge_done = progress.counter("merges", sum(size > 1 for level in missing for size in level))

        def finish(level: int, index: int, value: Any) -> Job | None:
            levels[level][index] = value
            if level == len(windows):
                return None
            parent = index // self.k
            with lock:
                missing[level][parent] -= 1
                return None if missing[level][parent] else partial(gather, level + 1, parent)

        def gather(level: int, index: int) -> Job | None:
            window = [levels[level - 1][position] for position in windows[level - 1][index]]
            if len(window) == 1:
                return finish(level, index, window[0])
            value = combine(window, (level, index))
            merge_done()
            return finish(level, index, value)

        def start(index: int) -> Job | None:
            value = leaf(given[index]) if leaf else given[index]
            leaf_done()
            return finish(0, index, value)

        run_jobs((partial(start, index) for index in range(len(given))), self.concurrency)
        return dspy.Prediction(result=levels[-1][0], levels=levels)


def _as_function(merge: Any) -> Callable[[list[Any], tuple[int, int]], Any]:
    if not callable(merge):
        raise InputError("TreeReduce needs a way to merge, as in TreeReduce(merge=sum).")
    if isinstance(merge, dspy.Predict | dspy.ChainOfThought):
        signature: Any = getattr(merge, "predict", merge).signature
        if len(signature.input_fields) != 1:
            raise InputError('A predictor that merges takes one input: dspy.Predict("parts: list[str] -> whole").')
        (field,), output = signature.input_fields, list(signature.output_fields)[-1]
        return lambda window, _: merge(**{field: window})[output]
    if inspect.isroutine(merge) and not inspect.isbuiltin(merge) and "position" in inspect.signature(merge).parameters:
        return lambda window, position: merge(window, position=position)
    return lambda window, _: _only_value(merge(window))


def _only_value(result: Any) -> Any:
    """Modules return predictions, and the next merge wants what is inside."""
    return result.values()[0] if isinstance(result, dspy.Prediction) and len(result) == 1 else result
