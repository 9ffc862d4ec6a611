"""Send a session's calls a round at a time: to a provider's batch API, or to files that the user runs.

A call with no result joins the queue, and its job steps aside. When no job can go on, the queue is written to a
`folder`. The user, or a `hosted` API, turns each file of requests into one of results, and the jobs run again.
"""

import logging
import threading
import time
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import dspy
from dspy.lm15 import Request, Response

from fgt_dspy.concurrency.pool import Deferred, current_job
from fgt_dspy.errors import BatchPendingError, BudgetError, FGTError, InputError, ProviderError
from fgt_dspy.lm import faults, seam
from fgt_dspy.lm.batch import hosted
from fgt_dspy.lm.batch.folder import BatchFile, BatchFolder
from fgt_dspy.lm.batch.hosted import JOBS, HostedJob, OpenAIJob
from fgt_dspy.lm.cache import digest
from fgt_dspy.lm.engines.call import Call, capped
from fgt_dspy.lm.engines.sending import Live, as_sent
from fgt_dspy.lm.faults import Fault
from fgt_dspy.lm.journal import label_order
from fgt_dspy.lm.limits import Reservation
from fgt_dspy.lm.state import Session
from fgt_dspy.text import plural

_QUIET = 0.2
"""Seconds without a new call after which threads or tasks outside our pool are taken to have asked all they can."""
_REFUSALS = 150
"""In a row: about a day of waiting for other jobs to leave the provider's queue."""


class Queued(NamedTuple):
    key: str
    call: Call
    request: Request


class BatchQueue:
    """A session's batches. If `hosted`, providers run the files in `folder`; otherwise the user does."""

    def __init__(self, session: Session, folder: Path, *, hosted: bool) -> None:
        self._session, self._folder, self.hosted = session, BatchFolder(folder), hosted
        self._queued: dict[str, Queued] = {}
        self._reserved: dict[str, Reservation] = {}
        self._answered: dict[str, Response | Fault] = {}
        self._failures: Counter[str] = Counter()
        self._added, self._running = 0.0, threading.Lock()
        self._most: int | None = None  # The calls that a round may hold, once a provider's queue has been full.
        with self._folder.locked():
            self._folder.refresh()

    def takes(self, lm: dspy.BaseLM, route: seam.Route | None = None) -> bool:
        """Whether an LM's calls are batched. One in this process is called as usual; one that cannot be is refused."""
        route = route or seam.route(lm)
        if not isinstance(lm.engine, str):
            return False
        if self.hosted and route.provider not in JOBS:
            raise InputError(
                f"{lm.model} has no batch API: --batch is for openai/, anthropic/ and gemini/ models. For vLLM, or any "
                "cluster that takes OpenAI's batch files, give --batch-dir."
            )
        if not self.hosted and not route.dialect.startswith("openai"):
            raise InputError(f"{lm.model} does not take OpenAI's batch files. Give --batch in place of --batch-dir.")
        return True

    def holds(self, key: str) -> bool:
        """Whether a reply to this request has arrived and is yet to be counted."""
        return any(reply[0] == 200 for _, _, reply in self._folder.results.get(key, ()))

    def results(self, call: Call, requests: list[Request]) -> list[Response | Fault]:
        """Wait for the results of a call's requests. In a pool's job, this raises `Deferred` until all are there."""
        if not call.prepared.cache:
            raise InputError(f"A batch's results come back through the cache. Make {call.lm.model} cache=True.")
        keys = [call.key, *(digest(f"{call.key} {index}".encode()) for index in range(1, len(requests)))]
        wanted = [Queued(key, call, request) for key, request in zip(keys, requests, strict=True)]
        while missing := {each.key: each for each in wanted if not self._read(each)}:
            self._queued |= missing
            self._added = time.monotonic()
            call.session.check()
            if job := current_job():
                job.defer(self._run)
            while (left := self._added + _QUIET - time.monotonic()) > 0:
                time.sleep(left)
            self._run()
        return [self._answered.pop(key) for key in keys]

    def close(self, error: BaseException | None) -> None:
        """End the session's use of its results, unless it only pauses, to go on from them later."""
        if not isinstance(error, BatchPendingError | KeyboardInterrupt | Deferred):
            self._folder.retire(delete=self.hosted)

    def _client(self, queued: Queued, max_tokens: int | None = None) -> seam.Client:
        request = capped(as_sent(queued.call, queued.request), max_tokens)
        return seam.Client(queued.call.lm, queued.call.prepared, request, keyless_chat=not self.hosted)

    def _read(self, queued: Queued) -> bool:
        """Read the request's results as live replies, and say whether one answers it. Many failures stop the run."""
        key, call, failure = queued.key, queued.call, None
        for reply, max_tokens in self._folder.take(key):
            client = self._client(queued)
            client.reply = reply
            try:
                response = Live(call, client).complete(capped(queued.request, max_tokens))
                self._answered.setdefault(key, response)
                paid: Response | None = response
            except Fault as fault:
                paid = fault.response
                if fault.is_final:
                    self._answered.setdefault(key, fault)
                else:
                    failure = fault
                    self._failures[key] += 1
            call.settle(self._reserved.pop(key, None), call.charge(paid) if paid else None)
        if failure and key not in self._answered:
            allowed = faults.RETRIES.passing if failure.kind in faults.MAY_PASS else 1
            if self._failures[key] > allowed:
                raise call.give_up(failure, self._failures[key])
        return key in self._answered

    def _run(self, taken_before: int | None = None) -> int:
        """Send what is queued and wait for its results, or raise `BatchPendingError` if the user must run it.

        Returns the count of results taken so far. A pool gives it back, which shows whether its jobs took any since.
        """
        taken, calls = self._folder.taken, list[Queued]()
        try:
            if taken == taken_before:  # It would go on asking, and paying, for ever.
                raise InputError(
                    "The program asks something new each time that it runs, so a batch's results never fit. Take the "
                    "time or other changing text out of its prompts, or run it without batches."
                )
            with self._running:
                self._session.check()
                calls = [self._queued.pop(key) for key in list(self._queued)]
                self._run_round(sorted(calls, key=lambda each: (*label_order(*each.call.label), each.key)))
        except FGTError as error:
            if isinstance(error, ProviderError):
                for each in calls:
                    each.call.session.fail(error)
            elif not isinstance(error, BudgetError):  # That has stopped the session whose budget it is.
                self._session.stop(error)
            raise
        return taken

    def _run_round(self, calls: list[Queued]) -> None:
        """Offer calls until the provider takes some. Rounds shrink while its queue is full, and double when not."""
        for refusals in range(_REFUSALS):
            with self._folder.locked():
                self._folder.refresh()
                files = self._write([each for each in calls if each.key not in self._folder.results])
                if files and not self.hosted:
                    raise _pending(sorted(files), sum(each.key in self._failures for each in calls))
                jobs = [self._job(file, queued) for file, queued in files.items()]
                for job in jobs:
                    job.submit()
            for job in jobs:
                job.wait()
            with self._folder.locked():
                self._folder.refresh()
            refused = [job for job in jobs if job.refusal]
            taken = sum(len(job.ids) for job in jobs if not job.refusal)
            if taken or not refused:
                self._most = taken if refused else self._most and 2 * self._most
                return
            self._most = max(job.fit for job in refused)
            logging.getLogger(__package__).info("The provider's queue is full. Trying again with %d.", self._most)
            self._session.pause(min(hosted.FIRST_POLL * 4.0**refusals, 10 * hosted.LONGEST_POLL))
        raise ProviderError(refused[0].refusal)

    def _job(self, file: BatchFile, queued: Queued) -> HostedJob:
        return JOBS[queued.call.route.provider](file, queued.call, self._client(queued), self._session.pause)

    def _write(self, calls: list[Queued]) -> dict[BatchFile, Queued]:
        """Write the calls that no file holds yet and the budget allows. Returns each file to wait for, with a call."""
        waiting = self._folder.waiting
        files = {waiting[each.key]: each for each in calls if each.key in waiting}
        for file in [file for file in files if self.hosted and not self._job(file, files[file]).is_submitted()]:
            file.delete()  # It may hold calls that nobody wants now.
            del files[file]
        share = 1 / (2 * len(calls) or 1)
        for each in calls:
            if waiting.get(each.key) in files:
                self._reserve(each, share, sent=True, first=False)
        unwritten = [each for each in calls if waiting.get(each.key) not in files]
        unwritten.sort(key=lambda each: each.key not in self._reserved)  # A refused job's calls hold their budget.
        models: defaultdict[tuple[str, seam.Route], list[Queued]] = defaultdict(list)
        for each in unwritten[: self._most]:
            if self._reserve(each, share, sent=False, first=not (files or models)):
                models[each.call.lm.model, each.call.route].append(each)
        for (_, route), group in models.items():
            limits = (JOBS[route.provider] if self.hosted else OpenAIJob).limits
            files |= dict.fromkeys(self._folder.write(route.model, map(self._line, group), limits), group[0])
        return files

    def _line(self, queued: Queued) -> tuple[str, str, bytes]:
        max_tokens = self._reserved[queued.key].max_tokens
        request = self._client(queued, max_tokens).http_request()
        path = "/v1/responses" if request.url.endswith("/responses") else "/v1/chat/completions"
        return f"{queued.key}-{max_tokens}" if max_tokens else queued.key, path, request.body

    def _reserve(self, queued: Queued, share: float, *, sent: bool, first: bool) -> bool:
        """One that an earlier command `sent` always fits. If the `first` of a round does not, the budget is spent."""
        key, call, request = queued
        if key not in self._reserved:
            bound = call.cost_bound(as_sent(call, request))
            with call.session.changed:
                if reserved := call.reserve(bound, share, anyway=sent):
                    self._reserved[key] = reserved
                elif first:
                    call.stop_if_spent(bound, share, may_wait=False)
        return key in self._reserved


def _pending(files: list[BatchFile], again: int) -> BatchPendingError:
    lines = ["Calls are waiting. Run each file, as with `vllm run-batch`, and put its results beside it:"]
    lines += [f"  {file.requests} ({plural(len(file.custom_ids()), 'call')}) -> {file.results.name}" for file in files]
    if again:
        lines.append(f"Earlier results failed, expired or had no line for {plural(again, 'call')}, now asked again.")
        lines.append("If a file was still being written, run none of these yet.")
    error = BatchPendingError("\n".join([*lines, "Then run the same command again."]))
    error.files = tuple(file.requests for file in files)
    return error
