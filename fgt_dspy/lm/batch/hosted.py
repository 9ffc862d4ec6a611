"""Run a file of requests through a provider's batch API, and submit it once however the process ends.

    job = HostedJob(file, queued, pause); job.submit(); job.wait()    # `file.results` now exists

Before the job is submitted, its label and size go to `file.job`; its id follows. After a kill or a lost reply between
the two, it is looked for among the provider's latest jobs.
"""

import json
import logging
import re
import uuid
from collections.abc import Callable
from typing import TypeVar

import dspy

from fgt_dspy.errors import ProviderError
from fgt_dspy.files import replacing, write_atomic
from fgt_dspy.lm.batch.apis import JobFailedError
from fgt_dspy.lm.batch.folder import BatchFile
from fgt_dspy.lm.batch.queued import QueuedCall
from fgt_dspy.lm.engines.retrying import Retries
from fgt_dspy.lm.faults import Fault
from fgt_dspy.lm.records import encode
from fgt_dspy.text import plural

logger = logging.getLogger(__package__)

T = TypeVar("T")

FIRST_POLL, LONGEST_POLL = 0.5, 60.0
_RETRIES = 12
"""About four minutes of a provider's or the network's faults, in a wait that may last a day."""
_UNREADABLE = (ValueError, LookupError, TypeError, AttributeError)
_QUEUE_FULL = re.compile(r"(?:token|request)_limit_exceeded|enqueued", re.IGNORECASE)
_TOKEN_LIMIT = re.compile(r"Limit: ([\d,]+) enqueued tokens")


class QueueFullError(ProviderError):
    """The account may have no more tokens waiting. `would_fit` says that the job alone is within the stated limit."""

    would_fit = False


class HostedJob:
    """The job for one file. `queued` is any of its requests, and alone decides where the key goes."""

    def __init__(self, file: BatchFile, queued: QueuedCall, pause: Callable[[float], None]) -> None:
        self.file, self._queued, self._pause = file, queued, pause
        self._api = queued.api()
        self._ids = file.custom_ids()
        self.size = len(self._ids)
        self._state = json.loads(file.job.read_bytes()) if file.job.exists() else {}

    def find(self) -> bool:
        """Whether an earlier process submitted this file."""
        return bool(self._state.get("id") or (self._state and self._retrying(self._recover)))

    def submit(self) -> None:
        """Submit the file, and store the job's id."""

        def once() -> None:
            if not self._state:
                self._store(label=f"fgt-{uuid.uuid4().hex}", before=[job for job, _ in self._recent()])
            elif self._recover():
                return
            try:
                self._store(id=self._api.create(self.file.requests, self._state["label"]))
            except dspy.LMError as error:
                # Gemini's 429 names no cause, and its only limits on a batch are those of the queue.
                fault = self._fault(error)
                is_gemini_s = fault.kind == "rate_limit" and self._queued.call.route.dialect == "gemini"
                if is_gemini_s or _QUEUE_FULL.search(fault.said):
                    raise self._forget("was refused", fault.said, queue_full=True) from None
                raise

        self._retrying(once)

    def wait(self) -> None:
        """Wait for the job to end, and write its results. A job that failed as a whole is forgotten, and raises."""
        job, pause = self._state["id"], FIRST_POLL
        logger.info(
            "Waiting for batch %s (%s), for up to a day. If you stop this, the same command goes on waiting.",
            job,
            plural(self.size, "call"),
        )
        try:
            while (lines := self._retrying(self._results)) is None:
                self._pause(pause)
                pause = min(pause * 1.5, LONGEST_POLL)
        except JobFailedError as error:
            if self.file.answered or not self.file.job.exists():  # Another process waited too, and has dealt with it.
                return
            said = self._fault(error).said
            self._delete_at_provider()
            raise self._forget(f"{job} failed", said, queue_full=bool(_QUEUE_FULL.search(said))) from None
        with replacing(self.file.results, like=self.file.folder) as out:
            out.writelines(encode(line) + b"\n" for line in lines if line.get("custom_id") in self._ids)
        self._delete_at_provider()

    def _forget(self, what: str, said: str, *, queue_full: bool) -> ProviderError:
        message = (
            f"The batch {what}: {said.rstrip('.')}. Once that is put right, run the same command again to submit it "
            "anew. Finished calls are kept."
        )
        error = QueueFullError(message) if queue_full else ProviderError(message)
        limit = _TOKEN_LIMIT.search(said)
        if limit and isinstance(error, QueueFullError):
            error.would_fit = _most_tokens(self.file) <= int(limit[1].replace(",", ""))
        self.file.delete()
        return error

    def _delete_at_provider(self) -> None:
        try:
            self._api.delete(self._state["id"])
        except (dspy.LMError, *_UNREADABLE) as error:
            if getattr(error, "status", None) != 404:
                said, job = self._fault(error).said, self._state["id"]
                logger.warning("The provider still holds the rows of batch %s. Delete it there: %s", job, said)

    def _results(self) -> list[dict[str, object]] | None:
        try:
            return self._api.results(self._state["id"])
        except dspy.LMError as error:
            if getattr(error, "status", None) == 404:
                raise JobFailedError("The provider no longer has it, or it is another account's") from None
            raise

    def _recent(self) -> list[tuple[str, str | int]]:
        try:
            return self._api.recent()
        except dspy.LMError as error:
            if getattr(error, "status", None) in (404, 405):  # A compatible server may not list its jobs.
                return []
            raise

    def _recover(self) -> bool:
        marks = self._state["label"], self.size
        found = [job for job, mark in self._recent() if mark in marks and job not in self._state["before"]]
        if found:
            self._store(id=found[-1])
        return bool(found)

    def _store(self, **values: object) -> None:
        self._state |= values
        write_atomic(self.file.job, json.dumps(self._state))

    def _fault(self, error: Exception) -> Fault:
        return self._queued.call.fault(error, self._queued.request)

    def _retrying(self, step: Callable[[], T]) -> T:
        def once() -> T:
            try:
                return step()
            except _UNREADABLE as error:
                fault = self._fault(dspy.LMServerError(f"The batch API's reply cannot be read ({error!r})"))
            except dspy.LMError as error:
                fault = self._fault(error)
            if fault.is_final:  # It is about the whole job, and so no request's outcome.
                fault.kind = "other"
            raise fault

        def allowed(fault: Fault) -> int:
            return _RETRIES if fault.kind in ("passing", "busy", "rate_limit", "unreachable") else 0

        return Retries(self._queued.call, allowed, self._pause).run(once)


def _most_tokens(file: BatchFile) -> int:
    """A high estimate of what a file adds to a queue: its prompts, and the longest replies that it asks for."""
    content = file.requests.read_bytes()
    return len(content) // 2 + sum(map(int, re.findall(rb'"max_\w*tokens": ?(\d+)', content)))
