"""A stand-in for an OpenAI-compatible server, on loopback.

    with Server(lambda messages: "Paris", latency=0.5) as server:
        dspy.LM("hosted_vllm/stand-in", api_base=server.url)("Capital of France?")
    server.calls, server.input_tokens, server.output_tokens, server.peak_in_flight

`respond(messages)` returns the reply's text, a `Completion`, a `Raw` HTTP reply, or `HANG` or `DROP`. Ready-made ones
are at the end. `in_turn(rate_limit(), "Paris")` gives replies in order, and then the last for ever.
Text replies also work at Anthropic's, Gemini's and the Responses API's paths.
"""

import contextlib
import json
import socket
import socketserver
import threading
from dataclasses import dataclass, field

HANG = object()
"""Say nothing until the server is closed."""
DROP = object()
"""Close the connection in the middle of a reply."""


@dataclass(frozen=True)
class Completion:
    text: str | None
    finish_reason: str = "stop"
    extra: dict = field(default_factory=dict)
    """More fields of the message, such as `reasoning_content` or `tool_calls`."""
    input_tokens: int | None = None
    output_tokens: int | None = None


@dataclass(frozen=True)
class Raw:
    status: int
    body: object
    headers: dict = field(default_factory=dict)


def tokens(text):
    """The stand-in's tokenizer: four characters a token."""
    return (len(text) + 3) // 4


def in_turn(*replies):
    waiting = list(replies)
    lock = threading.Lock()

    def respond(messages):
        with lock:
            return waiting.pop(0) if len(waiting) > 1 else waiting[0]

    return respond


def _text(content):
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content or ())


def _messages(body):
    system = body.get("system") or body.get("instructions") or body.get("systemInstruction", {}).get("parts")
    turns = body.get("messages") or body.get("input") or body.get("contents") or []
    messages = [{**turn, "content": _text(turn.get("content") or turn.get("parts"))} for turn in turns]
    return [{"role": "system", "content": _text(system)}, *messages] if system else messages


def _success(path, model, reply, read, written):
    if path.endswith("/messages"):
        content = [{"type": "text", "text": reply.text}]
        usage = {"input_tokens": read, "output_tokens": written}
        usage |= {"cache_creation_input_tokens": 0, "cache_read_input_tokens": 0}
        reason = "max_tokens" if reply.finish_reason == "length" else "end_turn"
        return {"id": "msg_1", "model": model, "content": content, "stop_reason": reason, "usage": usage}
    if path.endswith("/responses"):
        output = [{"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": reply.text}]}]
        usage = {"input_tokens": read, "output_tokens": written}
        return {"id": "resp_1", "model": model, "status": "completed", "output": output, "usage": usage}
    if ":generateContent" in path:
        candidate = {"content": {"role": "model", "parts": [{"text": reply.text}]}, "finishReason": "STOP"}
        return {"candidates": [candidate], "usageMetadata": {"promptTokenCount": read, "candidatesTokenCount": written}}
    message = {"role": "assistant", "content": reply.text, **reply.extra}
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "model": model,
        "choices": [{"index": 0, "message": message, "finish_reason": reply.finish_reason}],
        "usage": {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written},
    }


class _Handler(socketserver.StreamRequestHandler):
    """HTTP/1.1 by hand: `http.server` takes several times the CPU, which benchmarks on two cores would feel."""

    disable_nagle_algorithm = True

    def handle(self):
        owner = self.server.owner
        owner._connections.add(self.connection)
        with contextlib.suppress(OSError):
            while (start := self.rfile.readline()) and self._exchange(owner, *start.decode().split()[:2]):
                pass
        owner._connections.discard(self.connection)

    def _exchange(self, owner, method, path):
        headers = {}
        while line := self.rfile.readline().strip():
            name, _, value = line.decode("latin-1").partition(":")
            headers[name.lower()] = value.strip()
        length = int(headers.get("content-length", 0))
        if len(content := self.rfile.read(length)) < length:
            return False
        reply = owner._route(method, path, headers, content)
        if reply is DROP:
            self.wfile.write(b'HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\n{"id":')
        if not isinstance(reply, Raw):
            return False
        body = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        fields = {"Content-Type": "application/json", "Content-Length": len(body), **reply.headers}
        head = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
        self.wfile.write(f"HTTP/1.1 {reply.status} Stand-in\r\n{head}\r\n".encode() + body)
        return True


class _Listener(socketserver.ThreadingTCPServer):
    daemon_threads = True
    allow_reuse_address = True
    request_queue_size = 1024


class Server:
    """`latency` is seconds, or a function of no arguments that gives them.

    `calls` counts every request, faults too; the token counts cover completions only. `requests` holds each JSON body,
    with `paths` and `headers` beside it, unless `keep_requests=False`.
    """

    def __init__(self, respond=lambda messages: "OK", latency=0, *, keep_requests=True, port=0):
        self.respond, self.latency, self.keep_requests = respond, latency, keep_requests
        self.requests, self.paths, self.headers = [], [], []
        self.calls = self.input_tokens = self.output_tokens = self.in_flight = self.peak_in_flight = 0
        self._lock, self._closed, self._connections = threading.Lock(), threading.Event(), set()
        self._listener = _Listener(("127.0.0.1", port), _Handler)
        self._listener.owner = self
        self.port = self._listener.server_address[1]
        self.url = f"http://127.0.0.1:{self.port}/v1"

    def __enter__(self):
        threading.Thread(target=self._listener.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._closed.set()
        self._listener.shutdown()
        self._listener.server_close()
        for connection in list(self._connections):
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def _route(self, method, path, headers, content):
        return self._answer(path, headers, json.loads(content or "{}"))

    def _answer(self, path, headers, body):
        with self._lock:
            self.calls += 1
            self.in_flight += 1
            self.peak_in_flight = max(self.peak_in_flight, self.in_flight)
            if self.keep_requests:
                self.requests.append(body)
                self.paths.append(path)
                self.headers.append(headers)
        try:
            messages = _messages(body)
            try:
                reply = self.respond(messages)
            except Exception as error:  # A fault that is not retried, so that a broken test fails at once.
                return _openai_error(400, f"The stand-in's respond() raised {error!r}")
            if reply is HANG:
                self._closed.wait()
            elif seconds := self.latency() if callable(self.latency) else self.latency:
                self._closed.wait(seconds)
        finally:
            with self._lock:
                self.in_flight -= 1
        reply = Completion(reply) if isinstance(reply, str) else reply
        if not isinstance(reply, Completion):
            return reply
        read = reply.input_tokens or sum(tokens(message["content"]) for message in messages)
        written = reply.output_tokens or tokens(reply.text or "")
        with self._lock:
            self.input_tokens += read
            self.output_tokens += written
        return Raw(200, _success(path, body.get("model"), reply, read, written))


def _openai_error(status, message, code=None, kind="invalid_request_error", headers=None):
    return Raw(status, {"error": {"message": message, "type": kind, "param": None, "code": code}}, headers or {})


def anthropic_error(status, kind, message):
    return Raw(status, {"type": "error", "error": {"type": kind, "message": message}})


def gemini_error(status, kind, message):
    return Raw(status, {"error": {"code": status, "message": message, "status": kind}})


def bad_request(message, code=None, status=400):
    return _openai_error(status, message, code)


def rate_limit(retry_after=None):
    headers = {} if retry_after is None else {"Retry-After": retry_after}
    return _openai_error(429, "Rate limit reached for requests", "rate_limit_exceeded", "requests", headers)


def server_error(status=500):
    return _openai_error(status, "The server had an error while processing your request.", kind="server_error")


def bad_key(key="sk-...abcd"):
    return _openai_error(401, f"Incorrect API key provided: {key}.", "invalid_api_key")


def quota():
    message = "You exceeded your current quota, please check your plan and billing details."
    return _openai_error(429, message, "insufficient_quota", "insufficient_quota")


def unknown_model():
    return _openai_error(404, "The model `x` does not exist or you do not have access to it.", "model_not_found")


def cut_off(text="The answer is"):
    return Completion(text, "length")


def refusal(text="I can't help with that."):
    return Completion(None, extra={"refusal": text})


def content_policy():
    return _openai_error(400, "Invalid prompt: flagged as potentially violating our usage policy.", "invalid_prompt")


_MAXIMUM = "This model's maximum context length is 4096 tokens. However, you requested 5000 tokens."
_LLAMA = "request (5000 tokens) exceeds the available context size (4096 tokens), try increasing it"
_VLLM_ENGINE = "The decoder prompt (length 5000) is longer than the maximum model length of 4096."
OVERFLOWS = {
    "openai": _openai_error(400, _MAXIMUM, "context_length_exceeded"),
    "openai-tpm": _openai_error(
        429, "Request too large for x on tokens per min (TPM): Limit 4096, Requested 5000.", "rate_limit_exceeded"
    ),
    "anthropic": anthropic_error(400, "invalid_request_error", "prompt is too long: 5000 tokens > 4096 maximum"),
    "gemini": gemini_error(
        400, "INVALID_ARGUMENT", "The input token count (5000) exceeds the maximum number of tokens allowed (4096)."
    ),
    "vllm": _openai_error(400, _MAXIMUM, 400, "BadRequestError"),
    "vllm-flat": Raw(400, {"object": "error", "message": _MAXIMUM, "type": "BadRequestError", "code": 400}),
    "vllm-engine": _openai_error(400, _VLLM_ENGINE, 400, "BadRequestError"),
    "llama.cpp": Raw(400, {"error": {"code": 400, "message": _LLAMA, "type": "exceed_context_size_error"}}),
    "llama.cpp-full": Raw(
        500, {"error": {"code": 500, "message": "Context size has been exceeded.", "type": "server_error"}}
    ),
    "ollama": _openai_error(400, "the prompt is longer than the context length currently available to the model"),
    "proxy": Raw(413, "<html><h1>413 Request Entity Too Large</h1></html>", {"Content-Type": "text/html"}),
}


def context_overflow(provider="openai"):
    return OVERFLOWS[provider]
