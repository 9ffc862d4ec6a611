"""Gather concurrent requests to a local model into batches. Knows nothing of torch.

reply = Batcher(load_model).submit(GenerationJob((("user", "Hello"),))).result()
"""

import atexit
import queue
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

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


class Settings(NamedTuple):
    """How a reply is written, which a batch must agree on. It is greedy unless there is a temperature."""

    max_tokens: int = 16
    stop: tuple[str, ...] = ()
    temperature: float = 0.0
    top_p: float | None = None
    top_k: int | None = None
    seed: int | None = None


class Generation(NamedTuple):
    text: str
    cut_off: bool
    input_tokens: int
    output_tokens: int


@dataclass(eq=False)
class GenerationJob:
    """One request. `turns` are (role, text) pairs."""

    turns: tuple[tuple[str, str], ...]
    settings: Settings = field(default_factory=Settings)
    tokens: list[int] = field(default_factory=list)
    future: "Future[Generation]" = field(default_factory=Future)


class BatchModel(Protocol):
    def encode(self, job: GenerationJob) -> list[int]:
        """The prompt's tokens. Raises if they do not fit the context."""

    def generate(self, jobs: Sequence[GenerationJob]) -> list[Generation]: ...


def next_batch(waiting: Sequence[GenerationJob]) -> list[GenerationJob]:
    """The oldest job, so that none starves, and those nearest to it in length, which need the least padding."""
    first = waiting[0]
    if first.settings.seed is not None:  # A batch draws from one generator, so a seed holds only for a job alone.
        return [first]
    alike = [job for job in waiting[1:] if job.settings == first.settings]
    batch = [first]
    for job in sorted(alike, key=lambda job: abs(len(job.tokens) - len(first.tokens)))[: MAX_ROWS - 1]:
        if (len(batch) + 1) * max(len(member.tokens) for member in (*batch, job)) > _MAX_TOKENS:
            break
        batch.append(job)
    return batch


class Batcher:
    """Owns a model and the one thread that uses it. The thread is a daemon, so Ctrl-C never waits for a batch."""

    def __init__(self, load: Callable[[], BatchModel]) -> None:
        self._load = load
        self._model: BatchModel | None = None
        self._inbox: queue.SimpleQueue[GenerationJob] = queue.SimpleQueue()
        self._busy = threading.Lock()
        threading.Thread(target=self._serve, name="fgt-local-model", daemon=True).start()
        atexit.register(self._exit)

    def submit(self, job: GenerationJob) -> "Future[Generation]":
        self._inbox.put(job)
        return job.future

    def _exit(self) -> None:
        exiting.set()
        self._busy.acquire(timeout=1)

    def _serve(self) -> None:
        waiting: list[GenerationJob] = []
        while not exiting.is_set():
            arrived = [] if waiting else [self._inbox.get()]
            with self._busy:
                try:
                    model = self._model = self._model or self._load()
                except Exception as error:
                    # Everyone who waited hears of it once; a later call tries again, as the network may be back.
                    _fail(arrived + self._drain(), error)
                    continue
                waiting += [job for job in arrived + self._drain() if _encode(model, job)]
                if waiting:
                    batch = next_batch(waiting)
                    waiting = [job for job in waiting if job not in batch]
                    _run(model, [job for job in batch if job.future.set_running_or_notify_cancel()])

    def _drain(self) -> list[GenerationJob]:
        jobs: list[GenerationJob] = []
        with suppress(queue.Empty):
            while len(jobs) < 8 * MAX_ROWS:
                jobs.append(self._inbox.get(timeout=_PAUSE))
        return jobs


def _encode(model: BatchModel, job: GenerationJob) -> bool:
    try:
        job.tokens = model.encode(job)
    except Exception as error:
        _fail([job], error)
        return False
    return True


def _run(model: BatchModel, batch: list[GenerationJob]) -> None:
    if not batch or exiting.is_set():
        return
    try:
        for job, reply in zip(batch, model.generate(batch), strict=True):
            job.future.set_result(reply)
        return
    except Exception as error:
        if len(batch) == 1 and not exiting.is_set():
            _fail(batch, error)
            return
    # Most likely out of memory. Retried here, outside the handler, because its traceback holds the batch's tensors.
    _run(model, batch[: len(batch) // 2])
    _run(model, batch[len(batch) // 2 :])


def _fail(jobs: Sequence[GenerationJob], error: Exception) -> None:
    for job in jobs:
        if job.future.running() or job.future.set_running_or_notify_cancel():
            job.future.set_exception(error)
