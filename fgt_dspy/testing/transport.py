"""Put DSPy's own HTTP transport behind a cassette. It speaks over raw sockets, which vcrpy does not see."""

import functools
import json
import re
import threading
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from vcr.errors import UnhandledHTTPRequestError
from vcr.request import Request

from fgt_dspy.errors import RunError
from fgt_dspy.lm.replaying import first_difference
from fgt_dspy.lm.seam import transports

Stored = dict[str, Any]

_PASSING = {401, 402, 403, 408, 429}
"""With 5xx, replies that say nothing about the request. Kept, a bad key or a busy minute would fail every replay."""
_FRAMING = {"content-encoding", "content-length", "transfer-encoding", "connection"}
_SECRET = re.compile(r"auth|key|token|secret|cookie|password|signature|credential|^sig$", re.IGNORECASE)
_PRIVATE = re.compile(r"organization|project|account|request-id|ratelimit|^cf-|^date$", re.IGNORECASE)
_SECRET_PARAMETER = re.compile(
    r"(?:.*[_-])?(?:(?:api)?key|auth|secret|password|signature|credential|sig)|(?:(?:access|api|auth|.*security)[_-])?token",
    re.IGNORECASE,
)
_LOOPBACK = {"localhost", "127.0.0.1", "::1"}
_SHORTEST_SECRET = 8
_SEND, _ASEND = transports.StdlibTransport.stream, transports.StdlibAsyncTransport._do_stream


class CassetteMissError(RunError):
    """A request is not in the cassette, and may not be recorded."""


class Player:
    """Plays and records a cassette. It sends through DSPy's own transport, so faults are those of production."""

    def __init__(self, path: Path, how_to_record: str) -> None:
        self.cassette: Any = None
        self.miss: str | None = None
        """What to say of the first request that was missing."""
        self._path, self._how_to_record = path, how_to_record
        self._lock = threading.Lock()  # A vcrpy cassette has none.

    def patches(self) -> tuple[tuple[type, str, Any], ...]:
        def stream(transport: Any, request: transports.TransportRequest) -> Any:
            if (stored := self._play(request)) is None:
                with _SEND(transport, request) as live:
                    stored = self._keep(request, live, live.read())
            chunks = iter([stored["body"]["string"]])
            return transports.TransportResponse(**_head(stored), chunks=chunks, release=lambda _: None)

        async def astream(transport: Any, request: transports.TransportRequest) -> Any:
            if (stored := self._play(request)) is None:
                async with await _ASEND(transport, request) as live:
                    stored = self._keep(request, live, await live.read())
            chunks = _once(stored["body"]["string"])
            return transports.AsyncTransportResponse(**_head(stored), chunks=chunks, release=_nothing)

        return (transports.StdlibTransport, "stream", stream), (transports.StdlibAsyncTransport, "_do_stream", astream)

    def _play(self, request: transports.TransportRequest) -> Stored | None:
        """The recorded reply, or None if the request is to be sent."""
        asked, cassette = _as_vcr(request), self.cassette
        with self._lock:
            if cassette.can_play_response_for(asked):
                return dict(cassette.play_response(asked))
            if not cassette.write_protected:
                return None
            try:
                # How many identical requests overlap, and so miss the cache, depends on timing.
                return dict(cassette.responses_of(asked)[-1])
            except UnhandledHTTPRequestError:
                message = f"{self._difference(cassette.filter_request(asked))} To record it, {self._how_to_record}."
                self.miss = self.miss or message
                raise CassetteMissError(message) from None

    def _keep(self, request: transports.TransportRequest, live: Any, body: bytes) -> Stored:
        for name, value in request.headers:
            secret = value.rpartition(" ")[2]
            if live.status >= 400 and _SECRET.search(name) and len(secret) >= _SHORTEST_SECRET:
                body = body.replace(secret.encode(), b"[key]")  # Some servers' errors quote the request.
        headers = {name: live.headers_all(name) for name, _ in live.headers if name.lower() not in _FRAMING}
        stored = {"status": {"code": live.status, "message": live.reason}, "headers": headers, "body": {"string": body}}
        if live.status < 500 and live.status not in _PASSING:
            with self._lock:
                self.cassette.append(_as_vcr(request), stored)
                self.cassette.play_counts[len(self.cassette) - 1] += 1
        return stored

    def _difference(self, asked: Any) -> str:
        if not self._path.is_file():
            return f"There is no cassette at {self._path}."
        missing = f"The cassette {self._path} does not hold this request to {asked.uri}."
        bodies = [_body_of(each) for each in self.cassette.requests if each.uri == asked.uri]
        if not bodies:
            return f"{missing} It has none to that address."
        return f"{missing} {first_difference(_body_of(asked), bodies)}"


def _as_vcr(request: transports.TransportRequest) -> Any:
    return Request(request.method, request.url, request.body, dict(request.headers))


def _head(stored: Stored) -> dict[str, Any]:
    headers = [(name, value) for name, values in stored["headers"].items() for value in values]
    status = stored["status"]
    return {"status": status["code"], "reason": status["message"], "headers": headers, "http_version": "HTTP/1.1"}


async def _once(body: bytes) -> AsyncIterator[bytes]:
    yield body


async def _nothing(body_consumed: bool) -> None:
    """There is no connection to give back."""


def clean_request(request: Any) -> Any:
    """Drop the URL's secrets and every header but the content type: a list of names would miss a gateway's own."""
    url = urlsplit(request.uri)
    # A server on this machine gets another port on each start.
    host = "localhost" if url.hostname in _LOOPBACK else url.netloc.rpartition("@")[2]
    pairs = parse_qsl(url.query, keep_blank_values=True)
    query = urlencode([(name, value) for name, value in pairs if not _SECRET_PARAMETER.fullmatch(name)])
    headers = {name: value for name, value in request.headers.items() if name.lower() == "content-type"}
    return Request(request.method, url._replace(netloc=host, query=query).geturl(), request.body_bytes, headers)


def clean_response(response: dict[str, Any]) -> dict[str, Any]:
    headers = response["headers"].items()
    return response | {"headers": {k: v for k, v in headers if not _SECRET.search(k) and not _PRIVATE.search(k)}}


def same_question(first: Any, second: Any) -> bool:
    """Match on method, URL and body. vcrpy's default ignores the body, and gives one question another's answer."""
    return (first.method, first.uri) == (second.method, second.uri) and _body_of(first) == _body_of(second)


def _body_of(request: Any) -> str:
    return _canonical(bytes(request.body_bytes or b""))


@functools.lru_cache(maxsize=8192)
def _canonical(body: bytes) -> str:
    """A body's JSON with sorted keys. Memoised, as each request is compared with every stored one."""
    try:
        fields = json.loads(body)
    except ValueError:
        return body.decode("latin-1")
    if isinstance(fields, dict):
        fields.pop("store", None)  # Whether the provider keeps a copy does not change the question.
    return json.dumps(fields, sort_keys=True, ensure_ascii=False)
