"""Opening and closing sessions.

    with record("runs/a", max_calls=500) as run:    # Cache, journal, retry and count every LM call made inside.
        program(question="...")
    with replay("runs/a"):                          # Answer from the journal; a miss raises.
        program(question="...")

A session lives in `dspy.context`, so it follows DSPy's threads and asyncio's tasks. A thread of your own must be
started with `contextvars.copy_context().run`, or its calls go straight to the model.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path

import dspy

from fgt_dspy.errors import BadReplyError, InputError, ReplyFault
from fgt_dspy.files import inside
from fgt_dspy.lm import engines, seam
from fgt_dspy.lm.batch.queue import BatchQueue
from fgt_dspy.lm.cache import Cache, batch_folder
from fgt_dspy.lm.journal import JOURNAL
from fgt_dspy.lm.labels import Reply, watch
from fgt_dspy.lm.limits import Budget
from fgt_dspy.lm.prices import Prices, given_prices
from fgt_dspy.lm.state import Session, current_session
from fgt_dspy.lm.stores import Stores
from fgt_dspy.lm.usage import Meter, Usage


@contextmanager
def session(
    *,
    cache_dir: str | Path | None = None,
    max_calls: int | None = None,
    max_cost: float | None = None,
    journal: str | Path | None = None,
    part: str | None = "main",
    replaying: bool = False,
    on_call: Callable[[Usage], None] | None = None,
    batch: bool = False,
    batch_dir: str | Path | None = None,
    prices: Prices | None = None,
    isolated: bool = False,
) -> Iterator[Session]:
    """Cache, retry, limit and count every DSPy LM call made inside.

    Sessions nest. An inner one has the outer's cache, journal, replay mode and limits, may add its own, and keeps its
    own `usage`, which also counts in the outer's. With a journal of its own, it writes to both.

    A `ProviderError`, `BudgetError`, `ReplayMissError` or `StorageError` stops the session: later live calls raise it
    at once, and so does leaving the block, even if the program swallowed it. A prompt that is too long raises
    `dspy.ContextWindowExceededError`, and one refused on policy `BadReplyError`; neither stops the session.

    Args:
        cache_dir: The disk cache. By default `FGT_CACHE_DIR`, else the user's cache folder.
        max_calls: The most requests to send, retries included. Answers from the cache or the journal are free.
        max_cost: The most US dollars to spend, at list prices. A model with no known price raises `InputError`.
        journal: A file that gets every call, and answers those that it holds already.
        part: The name under which calls are journalled or replayed. When the block ends without error, this part is
            cut down to the calls that it used; others are left alone. None replays every part.
        replaying: Answer only from `journal`, with no network, key or cache, and write nothing.
        on_call: Given this session's `Usage` after each call, one call at a time.
        batch: Send calls through the provider's batch API, a round at a time, and wait for each.
        batch_dir: Write each round to this folder in OpenAI's batch format, and raise `BatchPendingError`. Once the
            results are beside it, running the same block again goes on.
        prices: By a model's name, the dollars for a million tokens in and out. They serve budgets, totals and
            estimates, in place of the list's.
        isolated: Let a model's failure stop this session alone, and not those that enclose it.

    Example:
        with session(max_cost=2.0) as run:
            program(ticket="The printer is jammed.")
        print(run.usage.summary())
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
        stores = outer.stores if outer else None
        if stores is None or cache_dir is not None:
            cache = stack.enter_context(closing(Cache(cache_dir)))
            stores = replace(stores, cache=cache) if stores else Stores(cache)
        if journal is not None:
            stores = stores.with_journal(Path(journal).expanduser().absolute(), part, replaying, stack)
        opened = Session(outer, stores, budget, Meter(on_call), isolated=isolated)
        if (batch or batch_dir is not None) and not opened.replaying:
            folder = batch_folder(stores.cache.folder) if batch_dir is None else Path(batch_dir).expanduser().absolute()
            batches = BatchQueue(opened, folder, hosted=batch)
            last.push(lambda kind, error, traceback: batches.close(error))
            opened.stores = replace(stores, batches=batches)
        with opened.running():
            yield opened
        if journal is not None and not replaying and stores.recorders:
            recorder, name = stores.recorders[0]
            recorder.finish(name)


def record(
    folder: str | Path,
    *,
    cache_dir: str | Path | None = None,
    max_calls: int | None = None,
    max_cost: float | None = None,
    on_call: Callable[[Usage], None] | None = None,
    batch: bool = False,
    batch_dir: str | Path | None = None,
    prices: Prices | None = None,
) -> AbstractContextManager[Session]:
    """A `session` that journals every LM call to `folder/calls.jsonl`, and resumes from what is there.

    It writes the part "main", so in a folder made by `fgt learn` the run's own calls are left as they are.

    Args:
        folder: Where the journal goes. The other arguments are those of `session`.

    Example:
        with record("runs/a", max_calls=500):
            program(ticket="The printer is jammed.")
    """
    path = inside(Path(folder).expanduser(), JOURNAL)
    return session(
        journal=path,
        cache_dir=cache_dir,
        max_calls=max_calls,
        max_cost=max_cost,
        on_call=on_call,
        batch=batch,
        batch_dir=batch_dir,
        prices=prices,
    )


def replay(
    folder: str | Path, *, part: str | None = None, on_call: Callable[[Usage], None] | None = None
) -> AbstractContextManager[Session]:
    """A `session` that answers only from `folder/calls.jsonl`. A request that is not there raises `ReplayMissError`.

    Args:
        folder: One that `record` or a command wrote.
        part: The one part to replay, such as "learn". By default, all.
        on_call: As for `session`.

    Example:
        with replay("runs/a"):
            program(ticket="The printer is jammed.")
    """
    return session(journal=inside(Path(folder).expanduser(), JOURNAL), part=part, replaying=True, on_call=on_call)


def reject(replies: Iterable[Reply]) -> None:
    """Give up on replies seen by `watch()`, so that a rerun asks again. Call it before their session ends.

    They leave the cache and are not resumed from. They stay in the journal for replay, and keep answering the same
    request until the outermost session ends. An engine whose `is_deterministic(request)` is true keeps its replies.
    """
    for reply in replies:
        if reply.forget:
            reply.forget()


@contextmanager
def checked_replies() -> Iterator[list[Reply]]:
    """`reject` the empty and refused replies made inside. If the last was refused, raise `BadReplyError`.

    So a refusal is left out of a score whether it came as a reply or as an error.
    """
    with watch() as replies:
        try:
            yield replies
        except dspy.AdapterParseError:
            _reject_blanks(replies)
            raise
        _reject_blanks(replies)


def _reject_blanks(replies: list[Reply]) -> None:
    reject(reply for reply in replies if reply.refused or reply.is_blank)
    if replies and replies[-1].refused:
        raise BadReplyError("the model refused to answer", ReplyFault.REFUSED)
