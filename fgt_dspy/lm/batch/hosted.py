"""Run a file of requests through a provider's batch API, and submit it once however the process ends.

    job = HostedJob(file, sender); job.submit(); job.wait()    # `file.results` now exists

Before the job is submitted, its label and size go to `file.job`; its id follows. After a kill or a lost reply between
the two, it is looked for among the provider's latest jobs.
"""

import itertools
import json
import logging
import uuid
from collections.abc import Callable
from typing import TypeVar

import dspy

from fgt_dspy.errors import ProviderError
from fgt_dspy.files import replacing, write_atomic
from fgt_dspy.lm import faults
from fgt_dspy.lm.batch.apis import JobFailedError
from fgt_dspy.lm.batch.folder import BatchFile
from fgt_dspy.lm.batch.sending import QueuedCall
from fgt_dspy.lm.records import encode
from fgt_dspy.text import plural

logger = logging.getLogger(__package__)

T = TypeVar("T")

FIRST_POLL, LONGEST_POLL = 0.5, 60.0
_RETRIES = 12
"""About four minutes of a provider's or the network's faults, in a wait that may last a day."""


class QueueFullError(ProviderError):
    """A job held more tokens than the account may have waiting."""


class HostedJob:
    """The job for one file. `call` is any of its requests, and alone decides where the key goes."""

    def __init__(self, file: BatchFile, call: QueuedCall) -> None:
        self.file, self._call = file, call
        self._api = call.api()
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
            self._store(id=self._api.create(self.file.requests, self._state["label"]))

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
                self._call.sender.pause(pause)
                pause = min(pause * 1.5, LONGEST_POLL)
        except JobFailedError as error:
            self.file.delete()
            said = self._call.said(error)
            raise (QueueFullError if "token_limit_exceeded" in said else ProviderError)(
                f"The batch {job} failed: {said.rstrip('.')}. Once that is put right, run the same command again to "
                "submit it anew. Finished calls are kept."
            ) from None
        with replacing(self.file.results) as out:
            out.writelines(encode(line) + b"\n" for line in lines if line.get("custom_id") in self._ids)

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

    def _retrying(self, step: Callable[[], T]) -> T:
        for failures in itertools.count():
            try:
                return step()
            except (ValueError, LookupError, TypeError, AttributeError) as error:
                fault: Exception = dspy.LMServerError(f"The batch API's reply cannot be read ({error!r})")
            except dspy.LMError as error:
                fault = error
            kind = faults.diagnose(fault, self._call.attempt.request)
            if failures >= _RETRIES or kind not in ("passing", "busy", "rate_limit", "unreachable"):
                break
            if failures == 2:
                logger.warning(
                    "The batch API is failing, and is tried for a few minutes more: %s", self._call.said(fault)
                )
            self._call.sender.pause(faults.RETRIES.delay(failures, fault))
        raise self._call.sender.give_up(kind, fault, self._call.attempt, failures + 1)
