"""The batch APIs of OpenAI, Anthropic and Gemini. Each takes requests, and gives results, in OpenAI's file format.

DSPy's own batch clients lose a whole job to one blocked reply or one U+2028, and know a result only by its position.
"""

import contextlib
import json
import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import quote

import dspy

from fgt_dspy.lm.batch.folder import Limits
from fgt_dspy.lm.records import encode

Json = dict[str, Any]


class JobFailedError(Exception):
    """A job ended with no results. The message is the provider's."""


class BatchApi(ABC):
    """`url` is where live calls go. `http(method, url, body, content type)` sends with the model's key."""

    limits: Limits

    def __init__(self, http: Callable[..., bytes], url: str) -> None:
        self._http, self._url = http, url
        self._base = url.removesuffix("/responses").removesuffix("/chat/completions").partition("/models/")[0]

    @abstractmethod
    def create(self, requests: Path, label: str) -> Any:
        """Submit a file of requests, and return the job's id."""

    @abstractmethod
    def recent(self) -> list[tuple[str, str | int]]:
        """The latest jobs, newest first: each one's id, with its label or, if it can have none, its size."""

    @abstractmethod
    def results(self, job: str) -> list[Json] | None:
        """The lines of results, or None while the job runs."""

    def delete(self, job: str) -> None:
        self._http("DELETE", self._at("batches", job))

    def _at(self, kind: str, name: str) -> str:
        return f"{self._base}/{kind}/{quote(name.removeprefix('batches/'), safe='')}"

    def _json(self, url: str, body: Json | None = None) -> Any:
        return json.loads(self._http("POST", url, encode(body)) if body else self._http("GET", url))


class OpenAIBatches(BatchApi):
    limits = Limits(50_000, 200_000_000)

    def create(self, requests: Path, label: str) -> Any:
        boundary = uuid.uuid4().hex
        field = f"--{boundary}\r\nContent-Disposition: form-data; name="
        head = f'{field}"purpose"\r\n\r\nbatch\r\n{field}"file"; filename="{requests.name}"\r\n'
        form = b"%sContent-Type: application/jsonl\r\n\r\n%s\r\n--%s--\r\n"
        form %= head.encode(), requests.read_bytes(), boundary.encode()
        upload = self._http("POST", f"{self._base}/files", form, f"multipart/form-data; boundary={boundary}")
        job = {"input_file_id": json.loads(upload)["id"], "endpoint": "/v1" + self._url.removeprefix(self._base)}
        job |= {"completion_window": "24h", "metadata": {"label": label}}
        try:
            return self._json(f"{self._base}/batches", job)["id"]
        except dspy.LMError as error:
            if 400 <= (error.status or 0) < 500:  # After any other fault, the job may exist.
                with contextlib.suppress(dspy.LMError):
                    self._http("DELETE", self._at("files", job["input_file_id"]))
            raise

    def recent(self) -> list[tuple[str, str | int]]:
        jobs = self._json(f"{self._base}/batches?limit=100")["data"]
        return [(job["id"], (job.get("metadata") or {}).get("label", "")) for job in jobs]

    def results(self, job: str) -> list[Json] | None:
        state = self._json(self._at("batches", job))
        if state["status"] == "failed":
            errors = (state.get("errors") or {}).get("data") or [{}]
            raise JobFailedError(f"{errors[0].get('message') or 'It gave no reason'} ({errors[0].get('code')})")
        if state["status"] not in ("completed", "expired", "cancelled"):
            return None
        files = [self._at("files", state[name]) for name in ("output_file_id", "error_file_id") if state.get(name)]
        return [line for file in files for line in _lines(self._http("GET", f"{file}/content"))]

    def delete(self, job: str) -> None:
        state = self._json(self._at("batches", job))
        for file in filter(None, map(state.get, ("input_file_id", "output_file_id", "error_file_id"))):
            self._http("DELETE", self._at("files", file))


class AnthropicBatches(BatchApi):
    limits = Limits(100_000, 256_000_000)

    def create(self, requests: Path, label: str) -> Any:
        listed = [{"custom_id": line["custom_id"], "params": line["body"]} for line in _lines(requests.read_bytes())]
        return self._json(f"{self._base}/batches", {"requests": listed})["id"]

    def recent(self) -> list[tuple[str, str | int]]:
        jobs = self._json(f"{self._base}/batches?limit=100")["data"]
        return [(job["id"], sum(job["request_counts"].values())) for job in jobs]

    def results(self, job: str) -> list[Json] | None:
        url = self._at("batches", job)
        if self._json(url)["processing_status"] != "ended":
            return None
        results = []
        # Not its `results_url`: the key goes only to the address that the user named.
        for line in _lines(self._http("GET", f"{url}/results")):
            result = line["result"]
            error = result.get("error", {}).get("error") or {"message": f"The request was {result['type']}"}
            invalid = error.get("type") == "invalid_request_error"
            results.append(_result(line["custom_id"], result.get("message"), error, invalid=invalid))
        return results


class GeminiBatches(BatchApi):
    limits = Limits(100_000, 19_000_000)  # Requests go inline, where 20 MB is the most.

    def create(self, requests: Path, label: str) -> Any:
        lines = _lines(requests.read_bytes())
        listed = [{"request": line["body"], "metadata": {"key": line["custom_id"]}} for line in lines]
        job = {"batch": {"displayName": label, "inputConfig": {"requests": {"requests": listed}}}}
        return self._json(self._url.replace(":generateContent", ":batchGenerateContent"), job)["name"]

    def recent(self) -> list[tuple[str, str | int]]:
        jobs = self._json(f"{self._base}/batches?pageSize=100").get("operations", [])
        return [(job["name"], job.get("metadata", {}).get("displayName", "")) for job in jobs]

    def results(self, job: str) -> list[Json] | None:
        operation = self._json(self._at("batches", job))
        # Its guide says JOB_STATE_FAILED where the API says BATCH_STATE_FAILED.
        state = operation.get("metadata", {}).get("state", "").rpartition("_")[2]
        if state == "FAILED":
            raise JobFailedError(operation.get("error", {}).get("message", "It gave no reason"))
        if not (operation.get("done") or state in ("SUCCEEDED", "CANCELLED", "EXPIRED")):
            return None
        lines, results = operation.get("response", {}).get("inlinedResponses", []), []
        for line in lines.get("inlinedResponses", []) if isinstance(lines, dict) else lines:
            key, error = line.get("metadata", {}).get("key", ""), line.get("error", {})
            results.append(_result(key, line.get("response"), error, invalid=error.get("code") in (3, 400)))
        return results


APIS: dict[str | None, type[BatchApi]] = {"anthropic": AnthropicBatches, "gemini": GeminiBatches}
APIS |= dict.fromkeys(("openai", "openai-chat"), OpenAIBatches)


def _lines(data: bytes) -> list[Json]:
    return [json.loads(line) for line in data.split(b"\n") if line.strip()]


def _result(custom_id: str, body: Json | None, error: Json, *, invalid: bool) -> Json:
    failure = {"status_code": 400 if invalid else 500, "body": {"error": error}}
    return {"custom_id": custom_id, "response": failure if body is None else {"status_code": 200, "body": body}}
