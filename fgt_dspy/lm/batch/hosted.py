"""Run a file of requests through a provider's batch API, and submit it once however the process ends.

Before the job is submitted, its label goes to `file.job`; its id follows. After a kill or a lost reply between the two,
it is looked for among the provider's latest jobs.
"""

import functools
import json
import logging
import re
import uuid
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import dspy

from fgt_dspy.errors import ProviderError
from fgt_dspy.files import replacing, write_atomic
from fgt_dspy.lm import faults, seam
from fgt_dspy.lm.batch.apis import APIS, JobFailedError
from fgt_dspy.lm.batch.folder import BatchFile
from fgt_dspy.lm.engines.call import Call
from fgt_dspy.lm.engines.sending import retry
from fgt_dspy.lm.records import encode
from fgt_dspy.text import plural

logger = logging.getLogger(__package__)

T = TypeVar("T")

FIRST_POLL, LONGEST_POLL = 0.5, 60.0
_RETRIES = 12  # About four minutes of faults, in a wait that may last a day.
_UNREADABLE = (ValueError, LookupError, TypeError, AttributeError)
_QUEUE_FULL = re.compile(r"(?i)(?:token|request)_limit_exceeded|enqueued")


class QueueFullError(ProviderError):
    """The account may have no more tokens waiting. `fit` is how many of the job's calls to offer next."""

    fit = 1


class HostedJob:
    """The job for one file. `call` is any of its calls, and its `client` alone decides where the key goes."""

    def __init__(self, file: BatchFile, call: Call, client: seam.Client, pause: Callable[[float], None]) -> None:
        self._file, self._call, self._pause, self.ids = file, call, pause, file.custom_ids()
        live = client.http_request()
        self._api = APIS[call.route.provider](functools.partial(client.http, live.headers), live.url)
        self._state = json.loads(file.job.read_bytes()) if file.job.exists() else {}

    def is_submitted(self) -> bool:
        return bool(self._state.get("id") or (self._state and self._retrying(self._recover)))

    def submit(self) -> None:
        if not self.is_submitted():
            self._retrying(self._create)

    def wait(self) -> None:
        """Wait for the job to end, and write its results. A job that failed as a whole is forgotten, and raises."""
        job, pause = self._state["id"], FIRST_POLL
        advice = "If you stop this, the same command goes on waiting."
        logger.info("Waiting for batch %s (%s), for up to a day. %s", job, plural(len(self.ids), "call"), advice)
        try:
            while (lines := self._retrying(self._results)) is None:
                self._pause(pause)
                pause = min(pause * 1.5, LONGEST_POLL)
        except JobFailedError as error:
            if self._file.answered or not self._file.job.exists():  # Another process waited too, and has dealt with it.
                return
            said = self._fault(error).said
            self._delete_at_provider()
            raise self._forget(f"{job} failed", said, queue_full=bool(_QUEUE_FULL.search(said))) from None
        with replacing(self._file.results, like=self._file.requests) as out:
            out.writelines(encode(line) + b"\n" for line in lines if line.get("custom_id") in self.ids)
        self._delete_at_provider()

    def _create(self) -> None:
        if not self._state:
            self._store(label=f"fgt-{uuid.uuid4().hex}", before=[job for job, _ in self._recent()])
        elif self._recover():
            return
        try:
            self._store(id=self._api.create(self._file.requests, self._state["label"]))
        except dspy.LMError as error:
            fault = self._fault(error)
            # Gemini's 429 names no cause, and its only limits on a batch are those of the queue.
            if _QUEUE_FULL.search(fault.said) or (fault.kind, self._call.route.dialect) == ("rate_limit", "gemini"):
                raise self._forget("was refused", fault.said, queue_full=True) from None
            raise

    def _forget(self, what: str, said: str, *, queue_full: bool) -> ProviderError:
        content, limit = self._file.requests.read_bytes(), re.search(r"Limit: ([\d,]+) enqueued tokens", said)
        self._file.delete()
        advice = "Once that is put right, run the same command again to submit it anew. Finished calls are kept."
        error = (QueueFullError if queue_full else ProviderError)(f"The batch {what}: {said.rstrip('.')}. {advice}")
        if isinstance(error, QueueFullError):
            # A job that is surely within a stated limit waits whole, for other jobs to end.
            most_tokens = len(content) // 2 + sum(map(int, re.findall(rb'"max_\w*tokens": ?(\d+)', content)))
            would_fit = limit and most_tokens <= int(limit[1].replace(",", ""))
            error.fit = len(self.ids) if would_fit else (len(self.ids) + 1) // 2
        return error

    def _delete_at_provider(self) -> None:
        job = self._state["id"]
        try:
            self._api.delete(job)
        except (dspy.LMError, *_UNREADABLE) as error:
            if getattr(error, "status", None) != 404:
                said = self._fault(error).said
                logger.warning("The provider still holds the rows of batch %s. Delete it there: %s", job, said)

    def _results(self) -> list[dict[str, object]] | None:
        try:
            return self._api.results(self._state["id"])
        except dspy.LMError as error:
            if error.status == 404:
                raise JobFailedError("The provider no longer has it, or it is another account's") from None
            raise

    def _recent(self) -> list[tuple[str, str | int]]:
        try:
            return self._api.recent()
        except dspy.LMError as error:
            if error.status in (404, 405):  # A compatible server may not list its jobs.
                return []
            raise

    def _recover(self) -> bool:
        marks = self._state["label"], len(self.ids)
        found = [job for job, mark in self._recent() if mark in marks and job not in self._state["before"]]
        if found:
            self._store(id=found[-1])
        return bool(found)

    def _store(self, **values: object) -> None:
        self._state |= values
        write_atomic(self._file.job, json.dumps(self._state))

    def _fault(self, error: Exception) -> faults.Fault:
        fault = self._call.fault(error, self._call.prepared.request)
        return replace(fault, kind="other") if fault.is_final else fault  # It is about the job, and not one request.

    def _retrying(self, step: Callable[[], T]) -> T:
        def once() -> T:
            try:
                return step()
            except _UNREADABLE as error:
                raise self._fault(dspy.LMServerError(f"The batch API's reply cannot be read ({error!r})")) from None
            except dspy.LMError as error:
                raise self._fault(error) from None

        return retry(self._call, once, lambda fault: _RETRIES if fault.kind in faults.MAY_PASS else 0, self._pause)
