"""Opening and closing sessions.

    with record("runs/a", max_calls=500) as run:    # Cache, journal, retry and count every LM call made inside.
        program(question="...")
    with replay("runs/a"):                          # Answer from the journal; a miss raises.
        program(question="...")

A session lives in `dspy.context`, so it follows DSPy's threads and asyncio's tasks. A thread of your own must be
started with `contextvars.copy_context().run`, or its calls go straight to the model.
"""

import threading
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

import dspy

from fgt_dspy.errors import BadReplyError, BudgetError, InputError, ReplyFault, RunError
from fgt_dspy.files import inside
from fgt_dspy.lm import calls, seam
from fgt_dspy.lm.batch.queue import BatchQueue
from fgt_dspy.lm.cache import Cache, batch_folder
from fgt_dspy.lm.journal import JOURNAL, Journal
from fgt_dspy.lm.labels import Reply, watch
from fgt_dspy.lm.limits import Budget
from fgt_dspy.lm.prices import Prices, given_prices
from fgt_dspy.lm.recording import Recorder
from fgt_dspy.lm.replaying import Replayer
from fgt_dspy.lm.state import Session, Stores, current_session
from fgt_dspy.lm.usage import Usage
from fgt_dspy.text import strip_thinking

_GRACE = 1.0
"""Seconds for which a failed session waits for calls in flight, which are paid for already."""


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
        on_call: Given this session's `Usage` after each call, on the caller's thread, one call at a time.
        batch: Send calls through the provider's batch API, a round at a time, and wait for each.
        batch_dir: Write each round to this folder in OpenAI's batch format, and raise `BatchPendingError`. Once the
            results are beside it, running the same block again goes on.
        prices: By a model's name, the dollars for a million tokens in and out. They serve budgets, totals and
            estimates, in place of the list's.
        isolated: Let a model's failure stop this session alone, and not those that enclose it.
    """
    budget, outer = Budget(max_calls, max_cost), current_session()
    if replaying and journal is None and not (outer and outer.replaying):
        raise InputError('Replaying needs a journal: use replay("runs/a").')
    if batch and batch_dir is not None:
        raise InputError("Give --batch or --batch-dir, not both.")
    with ExitStack() as stack:
        if prices:
            stack.enter_context(dspy.context(fgt_prices=given_prices(prices)))
        last = stack.enter_context(ExitStack())  # Results are retired only once the cache and the journal hold them.
        stores = outer.stores if outer else None
        if stores is None or cache_dir is not None:
            cache = Cache(cache_dir)
            stack.callback(cache.close)
            stores = replace(stores, cache=cache) if stores else Stores(cache)
        if journal is not None:
            stores = _with_journal(stores, Path(journal).expanduser().absolute(), part, replaying, stack)
        opened = Session(outer, stores, budget, on_call)
        opened.isolated = isolated
        if (batch or batch_dir is not None) and not opened.replaying:
            folder = batch_folder(stores.cache.folder) if batch_dir is None else Path(batch_dir).expanduser().absolute()
            batches = BatchQueue(opened, folder, hosted=batch)
            last.push(lambda kind, error, traceback: batches.close(error))
            opened.stores = replace(stores, batches=batches)
        with _running(opened):
            yield opened
        if journal is not None and not replaying and stores.recorders:
            recorder, name = stores.recorders[0]
            recorder.finish(name)


def _with_journal(stores: Stores, path: Path, part: str | None, replaying: bool, stack: ExitStack) -> Stores:
    others = tuple(pair for pair in stores.recorders if pair[0].path.resolve() != path.resolve())
    if replaying or (stores.replayer and stores.replayer.journal.path.resolve() == path.resolve()):
        journal = Journal.read(path)
        stack.callback(journal.close)
        return replace(stores, replayer=Replayer(journal, part), recorders=others)
    recorder = next((pair[0] for pair in stores.recorders if pair not in others), None)
    if recorder is None:
        recorder = Recorder.open(path)
        stack.callback(recorder.close)
    return replace(stores, recorders=((recorder, part or "main"), *others))


@contextmanager
def _running(opened: Session) -> Iterator[None]:
    seam.hooks.hold(calls.handle, calls.ahandle)
    try:
        try:
            with dspy.context(fgt_session=opened):
                yield
        except Exception as error:
            stopped = next((each.error for each in opened.chain if each.error), None)
            opened.stop(RunError("The run has failed."))
            _let_calls_finish(opened, None if isinstance(stopped, BudgetError) else _GRACE)
            if stopped and not isinstance(error, type(stopped)):
                raise stopped from error  # dspy.Parallel, for one, reports it as a bare Exception.
            raise
        if stopped := next((each.error for each in opened.chain if each.error), None):
            _let_calls_finish(opened, None if isinstance(stopped, BudgetError) else _GRACE)
            opened.check()
    except BaseException:
        opened.stop(RunError("The run was interrupted."))
        # Worker threads may outlive the block. Unhooked, their next calls would go out with no budget and no record.
        weakref.finalize(opened, seam.hooks.release)
        raise
    else:
        seam.hooks.release()
    finally:
        opened.ended = True


def _let_calls_finish(opened: Session, seconds: float | None) -> None:
    if not opened.shared.awaiting[threading.get_ident()]:
        with opened.shared.changed:
            opened.shared.changed.wait_for(lambda: not opened.busy, seconds)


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
    """A `session` that answers only from `folder/calls.jsonl`. A request that is not there raises `ReplayMissError`."""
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
    reject(r for r in replies if r.refused or not (strip_thinking(r.text).strip() or r.finish_reason == "tool_call"))
    if replies and replies[-1].refused:
        raise BadReplyError("the model refused to answer", ReplyFault.REFUSED)
