"""Between DSPy's requests and responses and the shapes that we store."""

import dataclasses
import functools
from typing import Any, cast

import dspy
from dspy.lm15 import Message, RefusalPart, Request, Response, TextPart, ThinkingPart, Usage

from fgt_dspy.lm import seam
from fgt_dspy.lm.cache import Completion, StoredRequest, digest, encode
from fgt_dspy.lm.spec import without_credentials

_LONG = 200
"""From this many characters, a text before the last message is stored once. Part of the journal's format."""
_PLAIN_REPLIES = {("text",), ("thinking", "text"), ("thinking",), ("refusal",)}


@functools.cache
def _fields(kind: Any) -> tuple[tuple[str, Any], ...]:
    # A continuation is a provider's own bookkeeping for a turn, such as its id; it does not change the question.
    fields = [field for field in dataclasses.fields(kind) if field.name != "continuation"]
    return tuple((field.name, None if field.name == "type" else field.default) for field in fields)


def _plain(value: Any) -> Any:
    """JSON for a dataclass. Defaults are left out, so a field that a later DSPy adds changes no key."""
    if dataclasses.is_dataclass(value):
        pairs = ((name, getattr(value, name), default) for name, default in _fields(cast(Any, type(value))))
        return {name: _plain(item) for name, item, default in pairs if item is not None and item != default}
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {str(name): _plain(item) for name, item in value.items()}
    return value


@functools.lru_cache(maxsize=64)
def _ref(text: str) -> str:
    return digest(text.encode(errors="backslashreplace"))


def _content(parts: Any, texts: dict[str, str] | None) -> Any:
    if not isinstance(parts, str):
        if len(parts) != 1 or parts[0].type != "text":
            return _plain(parts)
        parts = parts[0].text
    if texts is None or len(parts) < _LONG:
        return parts
    texts[ref := _ref(parts)] = parts
    return {"ref": ref}


def stored_request(call: seam.PreparedCall) -> StoredRequest:
    """All that decides a reply except the endpoint: not the key, the time-out, or whether the call is async."""
    request, texts = call.request, dict[str, str]()
    shape: dict[str, Any] = {"model": request.model}
    if request.system:
        shape["system"] = _content(request.system, texts)
    last = len(request.messages) - 1
    shape["messages"] = [
        {"role": message.role, "content": _content(message.parts, texts if index < last else None)}
        for index, message in enumerate(request.messages)
    ]
    if settings := _plain(request.config):
        shape["settings"] = settings
    if request.tools:
        shape["tools"] = _plain(request.tools)
    if call.rollout_id is not None:
        shape["rollout_id"] = _plain(call.rollout_id)
    if call.n != 1:
        shape["n"] = call.n
    body = encode(shape, canonical=True)
    return StoredRequest(body, digest(body), texts)


def text_of(parts: Any) -> str:
    return parts if isinstance(parts, str) else "\n".join(str(getattr(p, "text", None) or _plain(p)) for p in parts)


def request_text(request: Request) -> str:
    """The words of a request, for estimates of its size."""
    texts = [request.system or "", *(message.parts for message in request.messages), request.tools]
    return "\n".join(map(text_of, texts)) + str(request.config.response_format or "")


def endpoint_id(lm: dspy.BaseLM, route: seam.Route) -> str:
    """A digest of who answers. Journals get shared, so they hold no private host's name or local path."""
    if isinstance(lm.engine, str):
        name = without_credentials(route.url).rstrip("/") if route.url else (route.provider or "").removesuffix("-chat")
    else:
        identity, kind = getattr(lm.engine, "identity", None), type(lm.engine)
        name = identity if isinstance(identity, str) else f"{kind.__module__}.{kind.__qualname__}"
    return _ref(name)[:16]


def stored_completion(response: Response, seconds: float | None = None) -> Completion:
    parts, usage = response.message.parts, response.usage
    answer = Completion(finish=response.finish_reason, model=response.model, seconds=seconds)
    answer.input_tokens, answer.output_tokens = usage.input_tokens, usage.output_tokens
    if response.logprobs is None and tuple(part.type for part in parts) in _PLAIN_REPLIES:
        for part in parts:
            setattr(answer, part.type, cast(TextPart, part).text)
    else:
        answer.text = seam.response_text(response)
        answer.refusal = next((part.text for part in parts if isinstance(part, RefusalPart)), None)
        answer.rich = {name: value for name, value in seam.response_to_dict(response).items() if name != "id"}
    return answer


def to_response(answer: Completion, model: str) -> Response:
    if answer.rich:
        return seam.response_from_dict(answer.rich)
    kinds = ((ThinkingPart, answer.thinking), (TextPart, answer.text), (RefusalPart, answer.refusal))
    parts: list[Any] = [kind(text) for kind, text in kinds if text is not None]
    message, usage = Message.assistant(parts or [TextPart("")]), Usage(answer.input_tokens, answer.output_tokens)
    return Response(None, answer.model or model, message, cast(Any, answer.finish), usage)
