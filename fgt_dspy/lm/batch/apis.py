"""The batch APIs of OpenAI, Anthropic and Gemini. Each takes requests, and gives results, in OpenAI's file format.

    api = APIS["anthropic"](http, "https://api.anthropic.com/v1/messages"); api.results(api.create(file, label))

DSPy's own batch clients are not used. They lose a whole job to one blocked reply or one U+2028, and know a result
only by its position.
"""

import contextlib
import json
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

import dspy

from fgt_dspy.lm.batch.folder import Limits
from fgt_dspy.lm.records import encode

Json = dict[str, Any]
Http = Callable[..., bytes]
"""Sends (method, URL, body, content type) with the model's key. Raises DSPy's errors."""


class JobFailedError(Exception):
    """A job ended with no results. The message is the provider's."""


class BatchApi:
    """One provider's batch API. `url` is where its live calls go."""

    limits: Limits

    def __init__(self, http: Http, url: str) -> None:
        self._http, self._url = http, url

    def create(self, requests: Path, label: str) -> str:
        """Submit a file of requests. Returns the job's id."""
        raise NotImplementedError

    def recent(self) -> list[tuple[str, str | int]]:
        """The latest jobs, newest first: each one's id, with its label or, if it can have none, its size."""
        raise NotImplementedError

    def results(self, job: str) -> list[Json] | None:
        """The lines of results, or None while the job runs."""
        raise NotImplementedError

    def delete(self, job: str) -> None:
        """Take a job's requests and results off the provider's disks."""
        raise NotImplementedError

    def _json(self, url: str, body: Json | None = None) -> Json:
        found: Json = json.loads(self._http("POST", url, encode(body)) if body else self._http("GET", url))
        return found


class OpenAIBatches(BatchApi):
    limits = Limits(50_000, 200_000_000)

    @property
    def _base(self) -> str:
        return self._url.removesuffix("/responses").removesuffix("/chat/completions")

    def create(self, requests: Path, label: str) -> str:
        boundary = uuid.uuid4().hex
        field = f"--{boundary}\r\nContent-Disposition: form-data; name="
        head = f'{field}"purpose"\r\n\r\nbatch\r\n{field}"file"; filename="{requests.name}"\r\n'
        form = b"%sContent-Type: application/jsonl\r\n\r\n%s\r\n--%s--\r\n"
        form %= head.encode(), requests.read_bytes(), boundary.encode()
        upload = json.loads(
            self._http("POST", f"{self._base}/files", form, f"multipart/form-data; boundary={boundary}")
        )
        job = {"input_file_id": upload["id"], "endpoint": "/v1" + self._url.removeprefix(self._base)}
        job |= {"completion_window": "24h", "metadata": {"label": label}}
        try:
            return str(self._json(f"{self._base}/batches", job)["id"])
        except dspy.LMError as error:
            if 400 <= (getattr(error, "status", None) or 0) < 500:  # After any other fault, the job may exist.
                with contextlib.suppress(dspy.LMError):
                    self._http("DELETE", f"{self._base}/files/{quote(upload['id'], safe='')}")
            raise

    def recent(self) -> list[tuple[str, str | int]]:
        jobs = self._json(f"{self._base}/batches?limit=100")["data"]
        return [(job["id"], (job.get("metadata") or {}).get("label", "")) for job in jobs]

    def results(self, job: str) -> list[Json] | None:
        state = self._json(f"{self._base}/batches/{quote(job, safe='')}")
        if state["status"] == "failed":
            errors = (state.get("errors") or {}).get("data") or [{}]
            raise JobFailedError(f"{errors[0].get('message') or 'It gave no reason'} ({errors[0].get('code')})")
        if state["status"] not in ("completed", "expired", "cancelled"):
            return None
        files = [quote(state[name], safe="") for name in ("output_file_id", "error_file_id") if state.get(name)]
        return [line for file in files for line in _lines(self._http("GET", f"{self._base}/files/{file}/content"))]

    def delete(self, job: str) -> None:
        state = self._json(f"{self._base}/batches/{quote(job, safe='')}")
        for name in ("input_file_id", "output_file_id", "error_file_id"):
            if state.get(name):
                self._http("DELETE", f"{self._base}/files/{quote(state[name], safe='')}")


class AnthropicBatches(BatchApi):
    limits = Limits(100_000, 256_000_000)

    def create(self, requests: Path, label: str) -> str:
        listed = [{"custom_id": line["custom_id"], "params": line["body"]} for line in _lines(requests.read_bytes())]
        return str(self._json(f"{self._url}/batches", {"requests": listed})["id"])

    def recent(self) -> list[tuple[str, str | int]]:
        jobs = self._json(f"{self._url}/batches?limit=100")["data"]
        return [(job["id"], sum(job["request_counts"].values())) for job in jobs]

    def results(self, job: str) -> list[Json] | None:
        url = f"{self._url}/batches/{quote(job, safe='')}"
        if self._json(url)["processing_status"] != "ended":
            return None
        # Not its `results_url`: the key goes only to the address that the user named.
        return [self._line(line["custom_id"], line["result"]) for line in _lines(self._http("GET", f"{url}/results"))]

    def delete(self, job: str) -> None:
        self._http("DELETE", f"{self._url}/batches/{quote(job, safe='')}")

    @staticmethod
    def _line(custom_id: str, result: Json) -> Json:
        if result["type"] == "succeeded":
            return _result(custom_id, 200, result["message"])
        error = result.get("error", {}).get("error") or {"message": f"The request was {result['type']}"}
        return _result(custom_id, 400 if error.get("type") == "invalid_request_error" else 500, {"error": error})


class GeminiBatches(BatchApi):
    limits = Limits(100_000, 19_000_000)  # Requests go inline, where 20 MB is the most.

    @property
    def _base(self) -> str:
        return self._url.rpartition("/models/")[0]

    def create(self, requests: Path, label: str) -> str:
        lines = _lines(requests.read_bytes())
        listed = [{"request": line["body"], "metadata": {"key": line["custom_id"]}} for line in lines]
        job = {"batch": {"displayName": label, "inputConfig": {"requests": {"requests": listed}}}}
        return str(self._json(self._url.replace(":generateContent", ":batchGenerateContent"), job)["name"])

    def recent(self) -> list[tuple[str, str | int]]:
        jobs = self._json(f"{self._base}/batches?pageSize=100").get("operations", [])
        return [(job["name"], job.get("metadata", {}).get("displayName", "")) for job in jobs]

    def results(self, job: str) -> list[Json] | None:
        operation = self._json(self._address(job))
        # Its guide says JOB_STATE_FAILED where the API says BATCH_STATE_FAILED.
        state = operation.get("metadata", {}).get("state", "").rpartition("_")[2]
        if state == "FAILED":
            raise JobFailedError(operation.get("error", {}).get("message", "It gave no reason"))
        if not (operation.get("done") or state in ("SUCCEEDED", "CANCELLED", "EXPIRED")):
            return None
        lines = operation.get("response", {}).get("inlinedResponses", [])
        lines = lines.get("inlinedResponses", []) if isinstance(lines, dict) else lines
        return [self._line(line.get("metadata", {}).get("key", ""), line) for line in lines]

    def delete(self, job: str) -> None:
        self._http("DELETE", self._address(job))

    def _address(self, job: str) -> str:
        return f"{self._base}/batches/{quote(job.removeprefix('batches/'), safe='')}"

    @staticmethod
    def _line(custom_id: str, line: Json) -> Json:
        if "response" in line:
            return _result(custom_id, 200, line["response"])
        error = line.get("error", {})
        return _result(custom_id, 400 if error.get("code") in (3, 400) else 500, {"error": error})  # 3: bad argument.


APIS: dict[str | None, type[BatchApi]] = {
    "openai": OpenAIBatches,
    "openai-chat": OpenAIBatches,
    "anthropic": AnthropicBatches,
    "gemini": GeminiBatches,
}
"""By DSPy's name for the provider."""


def _lines(data: bytes) -> Iterator[Json]:
    return (json.loads(line) for line in data.split(b"\n") if line.strip())


def _result(custom_id: str, status: int, body: Json) -> Json:
    return {"custom_id": custom_id, "response": {"status_code": status, "body": body}}
