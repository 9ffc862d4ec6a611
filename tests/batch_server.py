"""Stand-ins for the batch APIs of OpenAI, Anthropic and Gemini, on loopback, and for `vllm run-batch`.

    with BatchServer(respond) as server:
        ...                              # Any of the three, with `api_base=server.url`.
    server.run_files("batches")          # What a user does between two commands with --batch-dir.

Shapes and limits follow the providers' own Python clients, and vLLM's `run_batch.py`. Results come in reverse order.
Besides what `Server` takes, `respond` may return `EXPIRED` or `MISSING`.
"""

import email
import json
import re
from pathlib import Path

from tests.server import DROP, Raw, Server, bad_request

EXPIRED, MISSING = Raw(0, "expired"), Raw(0, "missing")
_TIME = "2026-01-01T00:00:00Z"


def _jsonl(lines):
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)


def _parse(data):
    return [json.loads(line) for line in data.splitlines()]


class BatchServer(Server):
    """`jobs` holds each job's requests. A job ends at its second poll, unless `on_poll()` raises or gives a reply.

    `on_submit(job)` runs once a job exists: it may set `job["failure"]`, or give a reply in the place of the usual.
    `refuse(job)` may give a reply before it exists. `deleted` names the jobs and files that are gone.
    """

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.jobs, self.files, self.deleted, self.live_calls = {}, {}, set(), 0
        self.refuse = lambda job: None
        self.on_submit, self.on_poll = lambda job: None, lambda: None

    def sizes(self):
        return [len(job["requests"]) for job in self.jobs.values()]

    def run_files(self, folder):
        """Answer each file of requests that has no results, as vLLM does. Returns how many lines each had."""
        sizes = []
        for requests in sorted(Path(folder).glob("*.requests.jsonl")):
            if (results := requests.with_name(requests.name.replace(".requests.", ".results."))).exists():
                continue
            asked, lines = _parse(requests.read_text(encoding="utf-8")), []
            assert {(line["method"], line["url"]) for line in asked} == {("POST", "/v1/chat/completions")}
            assert len({line["body"]["model"] for line in asked}) == 1
            for custom_id, reply in self._replies([(line["custom_id"], line["url"], line["body"]) for line in asked]):
                body, error = (reply.body, None) if reply.status == 200 else (None, reply.body)
                response = {"status_code": reply.status or 500, "request_id": "vllm-batch-1", "body": body}
                lines.append({"id": "vllm-1", "custom_id": custom_id, "response": response, "error": error})
            results.write_text(_jsonl(lines), encoding="utf-8")
            sizes.append(len(asked))
        return sizes

    def _replies(self, requests):
        replies = [(custom_id, self._answer(path, {}, body)) for custom_id, path, body in requests]
        return [pair for pair in reversed(replies) if pair[1] is not MISSING]

    def _route(self, method, path, headers, content):
        path = path.partition("?")[0]
        if not re.search("batch|files", path):
            self.live_calls += 1
            return super()._route(method, path, headers, content)
        gemini = "x-goog-api-key" in headers
        dialect = "anthropic" if "anthropic-version" in headers else "gemini" if gemini else "openai"
        if not (gemini or headers.keys() & {"authorization", "x-api-key"}):
            return bad_request("You didn't provide an API key.", status=401)
        shown, name = getattr(self, f"_{dialect}_job"), re.sub(r"/(?:content|results)$", "", path).rpartition("/")[2]
        if path == "/v1/files":
            return self._upload(headers, content)
        if method == "POST":
            return self._submit(getattr(self, f"_{dialect}_requests")(path, json.loads(content)), shown)
        if name == "batches":
            jobs = [shown(job) for job in reversed(self.jobs.values()) if job["id"] not in self.deleted]
            return Raw(200, {"operations": jobs} if dialect == "gemini" else {"data": jobs, "has_more": False})
        if name not in self.jobs | self.files or name in self.deleted:
            return bad_request("No such batch.", status=404)
        if method == "DELETE":
            self.deleted.add(name)
            return Raw(200, {"id": name, "deleted": True})
        if path.endswith(("/content", "/results")):
            return Raw(200, self.files.get(name) or self._anthropic_results(self.jobs[name]))
        if reply := self.on_poll():
            return reply
        job = self.jobs[name]
        job["polls"] += 1
        if job["polls"] == 2 and not job["failure"]:
            job["replies"] = self._replies(job["requests"])
        return Raw(200, shown(job))

    def _upload(self, headers, content):
        form = email.message_from_bytes(f"Content-Type: {headers['content-type']}\r\n\r\n".encode() + content)
        parts = {part.get_param("name", header="content-disposition"): part for part in form.get_payload()}
        if parts["purpose"].get_payload() != "batch" or not parts["file"].get_filename().endswith(".jsonl"):
            return bad_request("Invalid file format for Batch API. Must be .jsonl")
        self.files[name := f"file-{len(self.files)}"] = parts["file"].get_payload(decode=True).decode()
        described = {"bytes": len(content), "created_at": 1, "filename": "a.jsonl", "status": "processed"}
        return Raw(200, {"id": name, "object": "file", "purpose": "batch", **described})

    def _submit(self, job, shown):
        ids = [custom_id for custom_id, _, _ in job["requests"]]
        if len(set(ids)) < len(ids) or not all(re.fullmatch(r"[\w-]{1,64}", each) for each in ids):
            return bad_request("Each custom_id must be unique, and 1 to 64 letters, digits, _ or -.")
        if reply := self.refuse(job):
            return reply
        job |= {"id": f"batch_{len(self.jobs)}", "polls": 0, "replies": None, "failure": job.get("failure")}
        self.jobs[job["id"]] = job
        return self.on_submit(job) or Raw(200, shown(job))

    def _openai_requests(self, path, body):
        lines = _parse(self.files[body["input_file_id"]])
        sound = body["completion_window"] == "24h" and {line["url"] for line in lines} == {body["endpoint"]}
        sound &= len({line["body"]["model"] for line in lines}) == 1
        requests = [(line["custom_id"], line["url"], line["body"]) for line in lines]
        return {"requests": requests, "given": body, "failure": None if sound else "invalid_request"}

    def _openai_job(self, job):
        shown = {**job["given"], "id": job["id"], "object": "batch", "created_at": 1, "status": "in_progress"}
        if job["failure"] and job["polls"]:
            error = {
                "code": job["failure"],
                "message": job.get("said", "It cannot be run."),
                "line": None,
                "param": None,
            }
            return shown | {"status": "failed", "errors": {"object": "list", "data": [error]}}
        if job["replies"] is None:
            return shown
        for field, succeeded in (("output_file_id", True), ("error_file_id", False)):
            if lines := [self._openai_line(*pair) for pair in job["replies"] if (pair[1].status == 200) == succeeded]:
                shown[field] = f"file-{job['id']}-{succeeded}"
                self.files[shown[field]] = _jsonl(lines)
        return shown | {"status": "expired" if any(reply is EXPIRED for _, reply in job["replies"]) else "completed"}

    @staticmethod
    def _openai_line(custom_id, reply):
        line = {"id": "batch_req_1", "custom_id": custom_id, "response": None, "error": None}
        if reply is EXPIRED:
            return line | {"error": {"code": "batch_expired", "message": "The completion window expired."}}
        return line | {"response": {"status_code": reply.status, "request_id": "req_1", "body": reply.body}}

    def _anthropic_requests(self, path, body):
        return {"requests": [(each["custom_id"], "/v1/messages", each["params"]) for each in body["requests"]]}

    def _anthropic_job(self, job):
        ended = job["replies"] is not None
        counts = dict.fromkeys(("processing", "succeeded", "errored", "canceled", "expired"), 0)
        counts["succeeded" if ended else "processing"] = len(job["requests"])
        return {
            **{"id": job["id"], "type": "message_batch", "created_at": _TIME, "expires_at": _TIME},
            **{"processing_status": "ended" if ended else "in_progress", "request_counts": counts},
            "results_url": f"{self.url}/messages/batches/{job['id']}/results" if ended else None,
        }

    @staticmethod
    def _anthropic_results(job):
        def result(reply):
            if reply.status == 200:
                return {"type": "succeeded", "message": {"type": "message", "role": "assistant", **reply.body}}
            return {"type": "expired"} if reply is EXPIRED else {"type": "errored", "error": reply.body}

        return _jsonl({"custom_id": custom_id, "result": result(reply)} for custom_id, reply in job["replies"])

    def _gemini_requests(self, path, body):
        live, listed = path.replace(":batchG", ":g"), body["batch"]["inputConfig"]["requests"]["requests"]
        requests = [(each["metadata"]["key"], live, each["request"]) for each in listed]
        return {"requests": requests, "label": body["batch"]["displayName"]}

    def _gemini_job(self, job):
        state = "BATCH_STATE_RUNNING" if job["replies"] is None else "BATCH_STATE_SUCCEEDED"
        shown = {"name": f"batches/{job['id']}", "metadata": {"displayName": job["label"], "state": state}}
        if job["replies"] is None:
            return shown
        lines = [{"metadata": {"key": custom_id}, **self._gemini_result(reply)} for custom_id, reply in job["replies"]]
        shown["metadata"]["output"] = output = {"inlinedResponses": {"inlinedResponses": lines}}
        return shown | {"done": True, "response": output}

    @staticmethod
    def _gemini_result(reply):
        if reply.status == 200:
            return {"response": reply.body}
        message = "Deadline exceeded." if reply is EXPIRED else reply.body["error"]["message"]
        return {"error": {"code": 3 if reply.status == 400 else 13, "message": message}}


def lose_first_reply(server):
    """Let the first job be made, and drop the connection before its id is sent."""
    server.on_submit = lambda job: DROP if len(server.jobs) == 1 else None
