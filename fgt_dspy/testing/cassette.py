"""A vcrpy cassette that DSPy's calls go through, with empty caches and no key, and its pytest fixture.

DSPy speaks over raw sockets, which vcrpy does not see, so a `Player` takes the place of its transport.
"""

import functools
import hashlib
import json
import os
import re
import tempfile
import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from unittest import mock
from urllib.parse import parse_qsl, urlencode, urlsplit

import dspy
import pytest
import vcr
from vcr.errors import UnhandledHTTPRequestError
from vcr.persisters.filesystem import CassetteNotFoundError
from vcr.request import Request
from vcr.serialize import deserialize, serialize

from fgt_dspy.errors import InputError, RunError
from fgt_dspy.files import write_atomic
from fgt_dspy.lm import cache, seam
from fgt_dspy.lm.engines import sending
from fgt_dspy.lm.journal import Recorder
from fgt_dspy.lm.limits import CostBound
from fgt_dspy.lm.replaying import first_difference
from fgt_dspy.lm.seam import transports

MODES = ("none", "once", "new_episodes", "all")
_NO_KEY = "replayed-from-a-cassette"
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


@contextmanager
def use_cassette(
    path: str | Path, record_mode: str | None = None, *, how_to_record: str | None = None
) -> Iterator[Any]:
    """Replay the HTTP calls made inside, as in `with use_cassette("cassettes/triage.yaml", record_mode="once"):`.

    Args:
        path: The cassette. A request that it lacks, and may not record, raises `CassetteMissError`.
        record_mode: "none", "once", "new_episodes" or "all". By default `FGT_RECORD_MODE`, else "none".
        how_to_record: What a miss tells its reader to do, if you record in a way of your own.
    """
    mode = record_mode or os.environ.get("FGT_RECORD_MODE") or "none"
    if mode not in MODES:
        raise InputError(f"There is no record mode {mode!r}. Use {', '.join(MODES)}.")
    usual = 'pass record_mode="all"' if record_mode else "run the test with FGT_RECORD_MODE=all"
    player = Player(Path(path), how_to_record or f"{usual}, with the model and its key at hand")
    recorder = vcr.VCR(
        record_mode=mode,
        match_on=["question"],
        custom_patches=player.patches(),
        before_record_request=clean_request,
        before_record_response=clean_response,
        decode_compressed_response=True,
        record_on_exception=False,
    )
    recorder.register_matcher("question", same_question)
    recorder.register_persister(_Files(fresh=mode == "all"))
    with recorder.use_cassette(str(Path(path).absolute())) as cassette, _isolated(cassette.write_protected):
        player.cassette = cassette
        try:
            yield cassette
        except Exception as error:
            if player.miss is None or isinstance(error, CassetteMissError):
                raise
        if player.miss is not None:
            raise CassetteMissError(player.miss)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "fgt_cassette(path=None, record_mode=None): where the fgt_cassette fixture replays from, and how"
    )


@pytest.fixture
def fgt_cassette(request: pytest.FixtureRequest) -> Iterator[Any]:
    """Replay this test's HTTP calls from its cassette. Run with FGT_RECORD_MODE=all to record it."""
    marker = request.node.get_closest_marker("fgt_cassette")
    options = {} if marker is None else dict(zip(("path", "record_mode"), marker.args, strict=False)) | marker.kwargs
    path = options.pop("path", None) or Path("cassettes", request.path.stem, f"{_file_name(request.node.nodeid)}.yaml")
    with use_cassette(request.path.parent / path, **options) as cassette:
        yield cassette


def _file_name(test: str) -> str:
    """Name a test's cassette. "a/b" and "a:b" must not share one, nor "Yes" and "yes" on a disk that ignores case."""
    name = test.partition("::")[2].replace("::", ".")
    if re.fullmatch(r"[\w.]{1,100}", name):
        return name
    readable = re.sub(r"[^\w.]+", "-", name)[:80].strip("-")
    return f"{readable}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"


@contextmanager
def _isolated(replaying: bool) -> Iterator[None]:
    """Start both caches empty, and resume from no journal: each would hide calls from the recording.

    The caches stay on, so that identical requests share one reply as they do in production.
    """
    defaults = {"LITELLM_LOCAL_MODEL_COST_MAP": "True"}  # Or DSPy's download of a price list would be recorded.
    defaults |= dict.fromkeys(seam.key_variables() if replaying else (), _NO_KEY)
    with ExitStack() as stack:
        stack.enter_context(mock.patch.dict(os.environ, defaults | dict(os.environ)))
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        stack.enter_context(mock.patch.object(cache, "cache_folder", lambda cache_dir=None: folder))
        stack.enter_context(mock.patch.object(Recorder, "find", lambda *_: None))
        # Which calls carry a mark for the provider's prompt cache, or a budget's `max_tokens`, depends on their order.
        stack.enter_context(mock.patch.object(sending, "is_worth_marking", lambda call: False))
        stack.enter_context(mock.patch.object(CostBound, "tokens_within", lambda *_: None))
        # Through `vars`, because reading `dspy.cache` would make its folder on disk.
        if "cache" in vars(dspy):
            stack.callback(setattr, dspy, "cache", dspy.cache)
        else:
            stack.callback(vars(dspy).pop, "cache", None)
        vars(dspy)["cache"] = seam.Cache(enable_disk_cache=False, enable_memory_cache=True, disk_cache_dir=None)
        yield


class _Files:
    """Reads and writes cassettes. vcrpy writes in place, in the locale's encoding, and takes damage for emptiness."""

    def __init__(self, *, fresh: bool) -> None:
        self._fresh = fresh

    def load_cassette(self, path: str, serializer: Any) -> Any:
        if self._fresh or not Path(path).is_file():
            raise CassetteNotFoundError
        try:
            return deserialize(Path(path).read_text(encoding="utf-8"), serializer)
        except Exception:  # YAML's errors, or any from a document of another shape.
            raise InputError(f"{path} is not a cassette. Restore it, or delete it and record it again.") from None

    def save_cassette(self, path: str, content: dict[str, Any], serializer: Any) -> None:
        write_atomic(path, serialize(content, serializer))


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
