"""Run a file of requests through OpenAI's, Anthropic's or Gemini's batch API, and submit it once however we end.

A job's label goes to `file.job` before it is submitted, and its id after. If the id is lost, the label finds it.
DSPy's own batch clients lose a whole job to one blocked reply or one U+2028, and know a result only by its position.
"""

import contextlib
import json
import logging
import re
import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar
from urllib.parse import quote

import dspy

from fgt_dspy.errors import ProviderError
from fgt_dspy.files import replacing, write_atomic
from fgt_dspy.lm import faults, seam
from fgt_dspy.lm.batch.folder import BatchFile, Limits
from fgt_dspy.lm.cache import encode
from fgt_dspy.lm.engines.call import Call
from fgt_dspy.lm.engines.sending import retry
from fgt_dspy.text import plural

logger = logging.getLogger(__package__)

T = TypeVar("T")
Json = dict[str, Any]

FIRST_POLL, LONGEST_POLL = 0.5, 60.0
_RETRIES = 12  # About four minutes of faults, in a wait that may last a day.
_UNREADABLE = (ValueError, LookupError, TypeError, AttributeError)
_QUEUE_FULL = re.compile(r"(?i)(?:token|request)_limit_exceeded|enqueued")


class JobFailedError(Exception):
    """A job ended with no results. The message is the provider's."""


class HostedJob(ABC):
    """The job for one file. `call` is any of its calls, and its `client` alone decides where the key goes."""

    limits: Limits
    refusal = ""
    """What to say if the account's queue had no room for the job. `fit` is then how many of its calls to offer next."""

    def __init__(self, file: BatchFile, call: Call, client: seam.Client, pause: Callable[[float], None]) -> None:
        self._file, self._call, self._client, self._pause, self.ids = file, call, client, pause, file.custom_ids()
        self._live = client.http_request()
        self._base = self._live.url.removesuffix("/responses").removesuffix("/chat/completions").split("/models/")[0]
        self._state = json.loads(file.job.read_bytes()) if file.job.exists() else {}

    @abstractmethod
    def _create(self, label: str) -> Any:
        """Submit the requests, and return the job's id."""

    @abstractmethod
    def _list(self) -> dict[str, str | int]:
        """The latest jobs, newest first: by its id, each one's label or, if it can have none, its size."""

    @abstractmethod
    def _results(self, state: Json) -> list[Json] | None:
        """The lines of results in OpenAI's format, or None while the job runs."""

    def _delete(self) -> None:
        self._http("DELETE", self._path)

    def is_submitted(self) -> bool:
        return bool(self._state.get("id") or (self._state and self._retrying(self._recover)))

    def submit(self) -> None:
        if "id" not in self._state:
            self._retrying(self._submit)

    def wait(self) -> None:
        """Wait for the job to end, and write its results. A job that failed as a whole is forgotten."""
        if self.refusal:
            return
        job, pause = self._state["id"], FIRST_POLL
        advice = "If you stop this, the same command goes on waiting."
        logger.info("Waiting for batch %s (%s), for up to a day. %s", job, plural(len(self.ids), "call"), advice)
        try:
            while (lines := self._retrying(self._poll)) is None:
                self._pause(pause)
                pause = min(pause * 1.5, LONGEST_POLL)
        except JobFailedError as error:
            if self._file.job.exists() and not self._file.answered:  # Else another process has dealt with it.
                said = self._fault(error).said
                self._delete_at_provider()
                self._forget(f"{job} failed", said, queue_full=bool(_QUEUE_FULL.search(said)))
            return
        with replacing(self._file.results, like=self._file.requests) as out:
            out.writelines(encode(line) + b"\n" for line in lines if line.get("custom_id") in self.ids)
        self._delete_at_provider()

    def _submit(self) -> None:
        if not self._state:
            self._store(label=f"fgt-{uuid.uuid4().hex}", before=list(self._recent()))
        elif self._recover():
            return
        try:
            self._store(id=self._create(self._state["label"]))
        except dspy.LMError as error:
            fault = self._fault(error)
            # Gemini's 429 names no cause, and its only limits on a batch are those of the queue.
            if not (_QUEUE_FULL.search(fault.said) or (fault.kind == "rate_limit" and isinstance(self, GeminiJob))):
                raise
            self._forget("was refused", fault.said, queue_full=True)

    def _forget(self, what: str, said: str, *, queue_full: bool) -> None:
        content, limit = self._file.requests.read_bytes(), re.search(r"Limit: ([\d,]+) enqueued tokens", said)
        self._file.delete()
        advice = "Once that is put right, run the same command again to submit it anew. Finished calls are kept."
        self.refusal = f"The batch {what}: {said.rstrip('.')}. {advice}"
        if not queue_full:
            raise ProviderError(self.refusal) from None
        # A job that is surely within a stated limit waits whole, for other jobs to end.
        most_tokens = len(content) // 2 + sum(map(int, re.findall(rb'"max_\w*tokens": ?(\d+)', content)))
        would_fit = limit and most_tokens <= int(limit[1].replace(",", ""))
        self.fit = len(self.ids) if would_fit else (len(self.ids) + 1) // 2

    def _delete_at_provider(self) -> None:
        try:
            self._delete()
        except (dspy.LMError, *_UNREADABLE) as error:
            if getattr(error, "status", None) != 404:
                job, said = self._state["id"], self._fault(error).said
                logger.warning("The provider still holds the rows of batch %s. Delete it there: %s", job, said)

    def _poll(self) -> list[Json] | None:
        try:
            return self._results(self._json(self._path))
        except dspy.LMError as error:
            if error.status == 404:
                raise JobFailedError("The provider no longer has it, or it is another account's") from None
            raise

    def _recent(self) -> dict[str, str | int]:
        try:
            return self._list()
        except dspy.LMError as error:
            if error.status in (404, 405):  # A compatible server may not list its jobs.
                return {}
            raise

    def _recover(self) -> bool:
        marks = self._state["label"], len(self.ids)
        found = [job for job, mark in self._recent().items() if mark in marks and job not in self._state["before"]]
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

    @property
    def _path(self) -> str:
        return _path("batches", self._state["id"].removeprefix("batches/"))

    def _http(self, method: str, path: str, body: bytes = b"", kind: str = "application/json") -> bytes:
        return self._client.http(self._live.headers, method, self._base + path, body, kind)

    def _json(self, path: str, body: Json | None = None) -> Any:
        return json.loads(self._http("POST", path, encode(body)) if body else self._http("GET", path))


class OpenAIJob(HostedJob):
    limits = Limits(50_000, 200_000_000)

    def _create(self, label: str) -> Any:
        file = "file", self._file.requests.name, "application/jsonl", self._file.requests.read_bytes()
        kind, form = seam.multipart_form_body(fields=[("purpose", "batch")], files=[file])
        upload = json.loads(self._http("POST", "/files", form, kind))["id"]
        job = {"input_file_id": upload, "endpoint": "/v1" + self._live.url.removeprefix(self._base)}
        try:
            return self._json("/batches", job | {"completion_window": "24h", "metadata": {"label": label}})["id"]
        except dspy.LMError as error:
            if 400 <= (error.status or 0) < 500:  # After any other fault, the job may exist.
                with contextlib.suppress(dspy.LMError):
                    self._http("DELETE", _path("files", upload))
            raise

    def _list(self) -> dict[str, str | int]:
        jobs = self._json("/batches?limit=100")["data"]
        return {job["id"]: (job.get("metadata") or {}).get("label", "") for job in jobs}

    def _results(self, state: Json) -> list[Json] | None:
        if state["status"] == "failed":
            errors = (state.get("errors") or {}).get("data") or [{}]
            raise JobFailedError(f"{errors[0].get('message') or 'It gave no reason'} ({errors[0].get('code')})")
        if state["status"] not in ("completed", "expired", "cancelled"):
            return None
        files = [_path("files", state[name]) for name in ("output_file_id", "error_file_id") if state.get(name)]
        return [line for file in files for line in _lines(self._http("GET", f"{file}/content"))]

    def _delete(self) -> None:
        state = self._json(self._path)
        for file in filter(None, map(state.get, ("input_file_id", "output_file_id", "error_file_id"))):
            self._http("DELETE", _path("files", file))


class AnthropicJob(HostedJob):
    limits = Limits(100_000, 256_000_000)

    def _create(self, label: str) -> Any:
        lines = _lines(self._file.requests.read_bytes())
        listed = [{"custom_id": line["custom_id"], "params": line["body"]} for line in lines]
        return self._json("/batches", {"requests": listed})["id"]

    def _list(self) -> dict[str, str | int]:
        return {job["id"]: sum(job["request_counts"].values()) for job in self._json("/batches?limit=100")["data"]}

    def _results(self, state: Json) -> list[Json] | None:
        if state["processing_status"] != "ended":
            return None
        results = []
        # Not its `results_url`: the key goes only to the address that the user named.
        for line in _lines(self._http("GET", f"{self._path}/results")):
            result = line["result"]
            error = result.get("error", {}).get("error") or {"message": f"The request was {result['type']}"}
            invalid = error.get("type") == "invalid_request_error"
            results.append(_result(line["custom_id"], result.get("message"), error, invalid=invalid))
        return results


class GeminiJob(HostedJob):
    limits = Limits(100_000, 19_000_000)  # Requests go inline, where 20 MB is the most.

    def _create(self, label: str) -> Any:
        lines = _lines(self._file.requests.read_bytes())
        listed = [{"request": line["body"], "metadata": {"key": line["custom_id"]}} for line in lines]
        job = {"batch": {"displayName": label, "inputConfig": {"requests": {"requests": listed}}}}
        path = self._live.url.removeprefix(self._base).replace(":generateContent", ":batchGenerateContent")
        return self._json(path, job)["name"]

    def _list(self) -> dict[str, str | int]:
        jobs = self._json("/batches?pageSize=100").get("operations", [])
        return {job["name"]: job.get("metadata", {}).get("displayName", "") for job in jobs}

    def _results(self, state: Json) -> list[Json] | None:
        # Its guide says JOB_STATE_FAILED where the API says BATCH_STATE_FAILED.
        status = state.get("metadata", {}).get("state", "").rpartition("_")[2]
        if status == "FAILED":
            raise JobFailedError(state.get("error", {}).get("message", "It gave no reason"))
        if not (state.get("done") or status in ("SUCCEEDED", "CANCELLED", "EXPIRED")):
            return None
        lines, results = state.get("response", {}).get("inlinedResponses", []), []
        for line in lines.get("inlinedResponses", []) if isinstance(lines, dict) else lines:
            key, error = line.get("metadata", {}).get("key", ""), line.get("error", {})
            results.append(_result(key, line.get("response"), error, invalid=error.get("code") in (3, 400)))
        return results


JOBS: dict[str | None, type[HostedJob]] = {"anthropic": AnthropicJob, "gemini": GeminiJob}
JOBS |= dict.fromkeys(("openai", "openai-chat"), OpenAIJob)


def _path(kind: str, name: str) -> str:
    return f"/{kind}/{quote(name, safe='')}"


def _lines(data: bytes) -> list[Json]:
    return [json.loads(line) for line in data.split(b"\n") if line.strip()]


def _result(custom_id: str, body: Json | None, error: Json, *, invalid: bool) -> Json:
    failure = {"status_code": 400 if invalid else 500, "body": {"error": error}}
    return {"custom_id": custom_id, "response": failure if body is None else {"status_code": 200, "body": body}}
