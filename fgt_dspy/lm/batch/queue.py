"""The calls that wait for the next round, and the running of a round.

batches = BatchQueue(session, folder, hosted=True); batches.add(calls); batches.run()
"""

import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import dspy

from fgt_dspy.concurrency.deferring import Deferred
from fgt_dspy.errors import BatchPendingError, BudgetError, FGTError, InputError
from fgt_dspy.lm import seam
from fgt_dspy.lm.batch.apis import APIS, OpenAIBatches
from fgt_dspy.lm.batch.folder import BatchFile, BatchFolder
from fgt_dspy.lm.batch.hosted import HostedJob, QueueFullError
from fgt_dspy.lm.batch.sending import QueuedCall, Reservation
from fgt_dspy.lm.live import Sent
from fgt_dspy.lm.state import Session
from fgt_dspy.text import plural

_QUIET = 0.2
"""Seconds without a new call after which threads or tasks outside our pool are taken to have asked all they can."""


class BatchQueue:
    """A session's batches. If `hosted`, providers run the files in `folder`; otherwise the user does."""

    def __init__(self, session: Session, folder: Path, *, hosted: bool) -> None:
        self.session, self.folder, self.hosted = session, BatchFolder(folder), hosted
        self.answered: dict[str, Sent] = {}
        self.failures: Counter[str] = Counter()
        self.reserved: dict[str, Reservation] = {}
        self._queued: dict[str, QueuedCall] = {}
        self._added = 0.0
        self._most: int | None = None
        """The calls that a round may hold, once a provider has refused more."""
        self._running = threading.Lock()
        with self.folder.locked():
            if not hosted:
                self.folder.check_names()
            self.folder.refresh()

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
        return any(line.status == 200 for line in self.folder.results.get(key, ()))

    def add(self, calls: Iterable[QueuedCall]) -> None:
        self._queued.update((call.key, call) for call in calls)
        self._added = time.monotonic()

    def run_when_quiet(self) -> None:
        """`run`, for a caller outside our pool, once others like it have stopped adding calls."""
        while (left := self._added + _QUIET - time.monotonic()) > 0:
            time.sleep(left)
        self.run()

    def run(self, taken_before: int | None = None) -> int:
        """Send what is queued and wait for its results, or raise `BatchPendingError` if the user must run it.

        Returns the count of results taken so far. A pool gives it back, which shows whether its jobs took any since.
        """
        taken = self.folder.taken
        try:
            if taken == taken_before:  # It would go on asking, and paying, for ever.
                raise InputError(
                    "The program asks something new each time that it runs, so a batch's results never fit. Take the "
                    "time or other changing text out of its prompts, or run it without batches."
                )
            with self._running:
                self.session.check()
                calls = [self._queued.pop(key) for key in list(self._queued)]
                calls.sort(key=lambda call: (call.label[0], len(call.label[1]), call.label[1], call.key))
                while calls and not self._run_round(calls):
                    pass
        except FGTError as error:
            if not isinstance(error, BudgetError):  # That has stopped the session whose budget it is.
                self.session.stop(error)
            raise
        return taken

    def close(self, error: BaseException | None) -> None:
        """End the session's use of its results, unless it only pauses, to go on from them later."""
        if not isinstance(error, BatchPendingError | KeyboardInterrupt | Deferred):
            self.folder.retire(delete=self.hosted)

    def _run_round(self, calls: list[QueuedCall]) -> bool:
        """Returns False if the round was too large for the provider, and a smaller one should be tried."""
        with self.folder.locked():
            self.folder.refresh()
            calls = [call for call in calls if call.key not in self.folder.results]
            files = self._write(calls)
            jobs = [HostedJob(file, call) for file, call in files.items() if self.hosted]
            for job in jobs:
                if not job.find():
                    job.submit()
        if files and not self.hosted:
            raise _pending(list(files), sum(call.key in self.failures for call in calls))
        refused = []
        for job in jobs:
            try:
                job.wait()
            except QueueFullError:
                if job.size == 1:
                    raise
                refused.append(job.size)
        self._most = min(refused) // 2 if refused else self._most
        with self.folder.locked():
            self.folder.refresh()
        return not jobs or len(refused) < len(jobs)

    def _write(self, calls: list[QueuedCall]) -> dict[BatchFile, QueuedCall]:
        """Write the calls that no file holds yet and the budget allows. Returns each file to wait for, with a call."""
        waiting = self.folder.waiting
        files = {waiting[call.key]: call for call in calls if call.key in waiting}
        for file in [file for file, call in files.items() if self.hosted and not HostedJob(file, call).find()]:
            file.delete()  # It was never submitted, and may hold calls that nobody wants now.
            del files[file]
        for call in calls:
            if waiting.get(call.key) in files:
                self._reserve(call, sent=True, first=False)
        models: defaultdict[tuple[str, str | None], list[QueuedCall]] = defaultdict(list)
        for call in [call for call in calls if waiting.get(call.key) not in files][: self._most]:
            if self._reserve(call, sent=False, first=not (files or models)):
                models[call.sender.lm.model, call.sender.route.url].append(call)
        for group in models.values():
            route = group[0].sender.route
            limits = (APIS[route.provider] if self.hosted else OpenAIBatches).limits
            files |= dict.fromkeys(self.folder.write(route.model, (call.line() for call in group), limits), group[0])
        return files

    def _reserve(self, call: QueuedCall, *, sent: bool, first: bool) -> bool:
        if call.key not in self.reserved and (reserved := call.sender.reserve(call.attempt, sent=sent, first=first)):
            self.reserved[call.key] = reserved
        return call.key in self.reserved


def _pending(files: list[BatchFile], again: int) -> BatchPendingError:
    files.sort(key=lambda file: file.name)
    listed = "".join(
        f"\n  {file.requests} ({plural(len(file.custom_ids()), 'call')}) -> {file.results.name}" for file in files
    )
    if again:
        listed += (
            f"\nEarlier results failed, expired or had no line for {plural(again, 'call')}, now asked again. If a file "
            "was still being written, run none of these yet."
        )
    error = BatchPendingError(
        f"Calls are waiting. Run each file, as with `vllm run-batch`, and put its results beside it:{listed}\n"
        "Then run the same command again."
    )
    error.files = tuple(file.requests for file in files)
    return error
