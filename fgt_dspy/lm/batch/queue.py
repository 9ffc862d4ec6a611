"""The calls that wait for the next round, and the engine that answers them from its results.

response = BatchQueue(session, folder, hosted=True).engine(call, [request]).complete(request)
"""

import threading
import time
from collections import Counter
from pathlib import Path

import dspy
from dspy.lm15 import Request, Response

from fgt_dspy.concurrency.deferring import Deferred, current_job
from fgt_dspy.errors import BatchPendingError, BudgetError, FGTError, InputError, ProviderError
from fgt_dspy.lm import faults, seam
from fgt_dspy.lm.batch.apis import APIS
from fgt_dspy.lm.batch.folder import BatchFolder
from fgt_dspy.lm.batch.queued import QueuedCall
from fgt_dspy.lm.batch.rounds import Rounds
from fgt_dspy.lm.engines.call import Call
from fgt_dspy.lm.faults import Fault
from fgt_dspy.lm.records import digest
from fgt_dspy.lm.state import Session

_QUIET = 0.2
"""Seconds without a new call after which threads or tasks outside our pool are taken to have asked all they can."""


class Batched:
    """The engine for one call. Its `n` requests go in one round, and their results come back in order."""

    def __init__(self, results: list[Response | Fault]) -> None:
        self._results = iter(results)

    def complete(self, request: Request) -> Response:
        result = next(self._results)
        if isinstance(result, Fault):
            raise result
        return result


class BatchQueue:
    """A session's batches. If `hosted`, providers run the files in `folder`; otherwise the user does."""

    def __init__(self, session: Session, folder: Path, *, hosted: bool) -> None:
        self._session, self._folder, self.hosted = session, BatchFolder(folder), hosted
        self._rounds = Rounds(session, self._folder, hosted=hosted)
        self._queued: dict[str, QueuedCall] = {}
        self._answered: dict[str, Response | Fault] = {}
        self._failures: Counter[str] = Counter()
        self._added = 0.0
        self._running = threading.Lock()
        with self._folder.locked():
            if not hosted:
                self._folder.check_names()
            self._folder.refresh()

    def takes(self, lm: dspy.BaseLM, route: seam.Route) -> bool:
        """Whether an LM's calls are batched. One in this process is called as usual; one that cannot be is refused."""
        if not isinstance(lm.engine, str):
            return False
        if self.hosted and route.provider not in APIS:
            raise InputError(
                f"{lm.model} has no batch API: --batch is for openai/, anthropic/ and gemini/ models. For vLLM, or any "
                "cluster that takes OpenAI's batch files, give --batch-dir."
            )
        if not self.hosted and not route.dialect.startswith("openai"):
            raise InputError(f"{lm.model} does not take OpenAI's batch files. Give --batch in place of --batch-dir.")
        return True

    def holds(self, key: str) -> bool:
        """Whether a reply to this request has arrived and is yet to be counted."""
        return any(line.status == 200 for line in self._folder.results.get(key, ()))

    def engine(self, call: Call, requests: list[Request]) -> Batched:
        """Wait for the results of a call's requests. In a pool's job, this raises `Deferred` until all are there."""
        if not call.prepared.cache:
            raise InputError(f"A batch's results come back through the cache. Make {call.lm.model} cache=True.")
        call.batched = True
        keys = [call.key, *(digest(f"{call.key} {index}".encode()) for index in range(1, len(requests)))]
        calls = [QueuedCall(key, call, request, self.hosted) for key, request in zip(keys, requests, strict=True)]
        while missing := [each for each in calls if not self._read(each)]:
            self._queued.update((each.key, each) for each in missing)
            self._added = time.monotonic()
            call.session.check()
            if job := current_job():
                job.defer(self._run)
            while (left := self._added + _QUIET - time.monotonic()) > 0:
                time.sleep(left)
            self._run()
        return Batched([self._answered.pop(key) for key in keys])

    def close(self, error: BaseException | None) -> None:
        """End the session's use of its results, unless it only pauses, to go on from them later."""
        if not isinstance(error, BatchPendingError | KeyboardInterrupt | Deferred):
            self._folder.retire(delete=self.hosted)

    def _read(self, queued: QueuedCall) -> bool:
        """Take the request's lines, and say whether one answers it. Too many failures stop the run."""
        key, fault = queued.key, None
        for line in self._folder.take(key):
            result = queued.read(line, self._rounds.reserved.pop(key, []))
            if isinstance(result, Fault) and not result.is_final:
                fault = result
                self._failures[key] += 1
            else:
                self._answered.setdefault(key, result)
        if fault and key not in self._answered:
            may_pass = fault.kind in ("passing", "crowded", *faults.TOO_MANY)
            if self._failures[key] > (faults.RETRIES.passing if may_pass else 1):
                raise queued.call.give_up(fault, self._failures[key])
        return key in self._answered

    def _run(self, taken_before: int | None = None) -> int:
        """Send what is queued and wait for its results, or raise `BatchPendingError` if the user must run it.

        Returns the count of results taken so far. A pool gives it back, which shows whether its jobs took any since.
        """
        taken, calls = self._folder.taken, list[QueuedCall]()
        try:
            if taken == taken_before:  # It would go on asking, and paying, for ever.
                raise InputError(
                    "The program asks something new each time that it runs, so a batch's results never fit. Take the "
                    "time or other changing text out of its prompts, or run it without batches."
                )
            with self._running:
                self._session.check()
                calls = sorted((self._queued.pop(key) for key in list(self._queued)), key=_order)
                if calls:
                    self._rounds.run(calls, again=sum(each.key in self._failures for each in calls))
        except ProviderError as error:
            for each in calls:
                each.call.session.fail(error)
            raise
        except FGTError as error:
            if not isinstance(error, BudgetError):  # That has stopped the session whose budget it is.
                self._session.stop(error)
            raise
        return taken


def _order(queued: QueuedCall) -> tuple[str, int, str, str]:
    stage, item = queued.call.label
    return stage, len(item), item, queued.key  # "example 9" before "example 10".
