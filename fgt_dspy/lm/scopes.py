"""Opening sessions. One lives in `dspy.context`, so it follows DSPy's threads and asyncio's tasks."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import dspy

from fgt_dspy.errors import InputError
from fgt_dspy.files import inside
from fgt_dspy.lm import engines, seam
from fgt_dspy.lm.batch import BatchQueue
from fgt_dspy.lm.cache import BATCHES, Cache
from fgt_dspy.lm.journal import JOURNAL, Recorder
from fgt_dspy.lm.limits import Budget
from fgt_dspy.lm.prices import Prices, given_prices
from fgt_dspy.lm.replaying import Replayer
from fgt_dspy.lm.state import Session, current_session


@contextmanager
def session(
    *,
    cache_dir: str | Path | None = None,
    max_calls: int | None = None,
    max_cost: float | None = None,
    prices: Prices | None = None,
    batch: bool = False,
    batch_dir: str | Path | None = None,
    journal: str | Path | None = None,
    part: str | None = "main",
    replaying: bool = False,
    isolated: bool = False,
) -> Iterator[Session]:
    """Cache, retry, limit and count every DSPy LM call made inside, as in `with session(max_cost=2.0) as run:`.

    An inner session has the outer's cache, journals and limits, and may add its own. A `RunError` stops a session:
    later live calls raise it, and so does leaving the block, even if the program swallowed it.

    Args:
        cache_dir: By default `FGT_CACHE_DIR`, else the user's cache folder.
        max_calls: The most requests to send, retries included.
        max_cost: The most US dollars to spend.
        prices: By a model's name, the dollars for a million tokens in and out, in place of the list's.
        batch: Send calls through the provider's batch API, a round at a time, and wait for each.
        batch_dir: Write each round to this folder in OpenAI's batch format, and raise `BatchPendingError`.
        journal: A file that gets every call, and answers those that it holds already.
        part: The name under which calls are journalled or replayed. None replays every part.
        replaying: Answer only from `journal`, with no network, key or cache.
        isolated: Let a model's failure stop this session alone, and not those that enclose it.
    """
    budget, outer = Budget(max_calls, max_cost), current_session()
    if replaying and journal is None and not (outer and outer.replaying):
        raise InputError('Replaying needs a journal: use replay("runs/a").')
    if batch and batch_dir is not None:
        raise InputError("Give --batch or --batch-dir, not both.")
    seam.hook(engines.handle, engines.ahandle)
    with ExitStack() as stack:
        if prices:
            stack.enter_context(dspy.context(fgt_prices=given_prices(prices)))
        last = stack.enter_context(ExitStack())  # Results are retired only once the cache and the journal hold them.
        cache = outer.cache if outer and cache_dir is None else stack.enter_context(closing(Cache(cache_dir)))
        fields: dict[str, Any] = {"cache": cache, "budget": budget, "outer": outer, "isolated": isolated}
        if journal is not None:
            fields |= _journals(outer, Path(journal).expanduser().absolute(), part, replaying, stack)
        opened = replace(outer, **fields) if outer else Session(**fields)
        if (batch or batch_dir is not None) and not opened.replaying:
            folder = cache.folder / BATCHES if batch_dir is None else Path(batch_dir).expanduser().absolute()
            opened.batches = BatchQueue(opened, folder, hosted=batch)
            last.push(lambda kind, error, traceback: opened.batches.close(error))
        with opened.running():
            yield opened
        if journal is not None and not replaying and opened.recorders:
            recorder, name = opened.recorders[0]
            recorder.finished.add(name)


def _journals(outer: Session | None, path: Path, part: str | None, replaying: bool, stack: ExitStack) -> dict[str, Any]:
    """The fields of a session that opens a journal. If an outer one has that file too, this takes its place."""
    held = outer.recorders if outer else ()
    same = [recorder for recorder, _ in held if recorder.path.resolve() == path.resolve()]
    others = tuple(pair for pair in held if pair[0] not in same)
    if replaying or (outer and outer.replayed_from and outer.replayed_from.resolve() == path.resolve()):
        return {"replayer": stack.enter_context(closing(Replayer(path, part))), "recorders": others}
    recorder = same[0] if same else stack.enter_context(closing(Recorder(path)))
    return {"recorders": ((recorder, part or "main"), *others)}


def record(folder: str | Path, **options: Any) -> AbstractContextManager[Session]:
    """Journal every LM call made inside, and resume from the journal, as in `with record("runs/a", max_calls=500):`.

    Args:
        folder: Where `calls.jsonl` goes. In one that `fgt learn` made, the run's own calls are left as they are.
        **options: Those of `session`, such as `max_calls`, `max_cost`, `batch` and `batch_dir`.
    """
    return session(journal=inside(Path(folder).expanduser(), JOURNAL), **options)


def replay(folder: str | Path, *, part: str | None = None) -> AbstractContextManager[Session]:
    """Answer only from a journal, as in `with replay("runs/a"):`. A request that it lacks raises `ReplayMissError`.

    Args:
        folder: One that `record` or a command wrote.
        part: The one part to replay, such as "learn". By default, all.
    """
    return record(folder, part=part, replaying=True)
