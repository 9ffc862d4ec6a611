"""What a cassette keeps of each exchange, and when two requests are the same."""

import functools
import json
import re
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from vcr.request import Request

SECRET = re.compile(r"auth|key|token|secret|cookie|password|signature|credential|^sig$", re.IGNORECASE)

_PRIVATE = re.compile(r"organization|project|account|request-id|ratelimit|^cf-|^date$", re.IGNORECASE)
_SECRET_PARAMETER = re.compile(
    r"(?:.*[_-])?(?:(?:api)?key|auth|secret|password|signature|credential|sig)|(?:(?:access|api|auth|.*security)[_-])?token",
    re.IGNORECASE,
)
_LOOPBACK = {"localhost", "127.0.0.1", "::1"}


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
    return response | {"headers": {k: v for k, v in headers if not SECRET.search(k) and not _PRIVATE.search(k)}}


def same_question(first: Any, second: Any) -> bool:
    """Match on method, URL and body. vcrpy's default ignores the body, and gives one question another's answer."""
    return (first.method, first.uri) == (second.method, second.uri) and body_of(first) == body_of(second)


def body_of(request: Any) -> str:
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
