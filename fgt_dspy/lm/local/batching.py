"""Gather concurrent requests to a local model into batches. Knows nothing of torch."""

import atexit
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any

from dspy.lm15 import Config, Response

MAX_ROWS = 32
_MAX_TOKENS = 4096
_UNSTATED_CONTEXT = 4096
# Threads that were answered together ask again a few milliseconds apart. Without a pause the first would run alone.
_PAUSE = 0.02

exiting = threading.Event()
"""Set when Python exits. A model checks it between layers, because torch aborts if its thread is killed mid-call."""


def context_of(config: dict[str, Any]) -> int:
    """The tokens that a model can hold, from its `config.json`."""
    config = config.get("text_config") or config
    stated = config.get("max_position_embeddings")
    if not config.get("is_encoder_decoder"):  # T5's positions are relative, so its 512 is a habit and not a wall.
        stated = stated or config.get("n_positions")
    return int(stated or _UNSTATED_CONTEXT)


@dataclass(eq=False)
class GenerationJob:
    """One request. `turns` are (role, text) pairs."""

    turns: tuple[tuple[str, str], ...]
    settings: Config  # A batch must agree on them.
    tokens: list[int] = field(default_factory=list)
    future: "Future[Response]" = field(default_factory=Future)


def next_batch(waiting: Sequence[GenerationJob]) -> list[GenerationJob]:
    """The oldest job, so that none starves, and those nearest to it in length, which need the least padding."""
    if not waiting or waiting[0].settings.seed is not None:  # A batch has one generator, so a seed holds only alone.
        return list(waiting[:1])
    first = waiting[0]
    alike = [job for job in waiting[1:] if job.settings == first.settings]
    batch = [first]
    for job in sorted(alike, key=lambda job: abs(len(job.tokens) - len(first.tokens)))[: MAX_ROWS - 1]:
        if (len(batch) + 1) * max(len(member.tokens) for member in (*batch, job)) > _MAX_TOKENS:
            break
        batch.append(job)
    return batch


class Batcher:
    """Owns a model. Each caller waits for its reply, and meanwhile runs the next batch if nobody else does."""

    def __init__(self, load: Callable[[], Any]) -> None:
        self._load, self._model = load, None
        self._waiting: list[GenerationJob] = []
        self._busy = threading.Lock()
        atexit.register(self._exit)

    def complete(self, job: GenerationJob) -> Response:
        with self._busy if self._model is None else nullcontext():
            model: Any = self._model or self._load()
            self._model = model
        model.encode(job)
        self._waiting.append(job)
        try:
            while not wait([job.future], _PAUSE).done:
                if self._busy.acquire(blocking=False):
                    try:
                        _run(model, next_batch([each for each in list(self._waiting) if not each.future.done()]))
                    finally:
                        self._busy.release()
            return job.future.result()
        finally:
            self._waiting.remove(job)

    def _exit(self) -> None:
        exiting.set()
        self._busy.acquire(timeout=1)


def _run(model: Any, batch: list[GenerationJob]) -> None:
    if not batch or exiting.is_set():
        return
    try:
        for job, reply in zip(batch, model.generate(batch), strict=True):
            job.future.set_result(reply)
        return
    except Exception as error:
        if len(batch) == 1 and not exiting.is_set():
            batch[0].future.set_exception(error)
            return
    # Most likely out of memory. Retried here, outside the handler, because its traceback holds the batch's tensors.
    _run(model, batch[: len(batch) // 2])
    _run(model, batch[len(batch) // 2 :])
