"""All that we take from DSPy's private side. `tests/lm/test_seam.py` fails if it moves.

`BaseLM.__call__` looks up `execution.execute` each time it runs, so replacing that one name reaches every LM. The
public hooks cannot: a callback cannot answer a call, and a custom engine reaches only the LMs that were built with it.
"""

import contextlib
import copy
import functools
import importlib.util
import json
import logging
import os
import threading
import traceback
import weakref
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple, cast

import dspy
from dspy._vendor.lm15 import registry
from dspy._vendor.lm15 import transports as transports
from dspy._vendor.lm15.providers.base import HttpResponse
from dspy._vendor.lm15.providers.common import multipart_form_body as multipart_form_body
from dspy._vendor.lm15.serde import response_from_dict as response_from_dict
from dspy._vendor.lm15.serde import response_to_dict as response_to_dict
from dspy.clients import backend_selection, execution, model_metadata
from dspy.clients.cache import Cache as Cache
from dspy.clients.call_result import CallResult, combine
from dspy.clients.call_result import response_text as response_text
from dspy.clients.engines import AsyncLM15Engine, LM15Engine
from dspy.clients.errors import error_boundary
from dspy.clients.execution import PreparedCall as PreparedCall
from dspy.lm15 import BatchRequest, Request, Response, UnknownModelError, UnsupportedFeatureError

from fgt_dspy.errors import InputError

_LONG_REQUEST, _LONG_TIMEOUT = 20_000, 1800.0
"""Characters, and seconds. A page of rows gets a long reply, which a slow model does not write in DSPy's 600."""
NOT_CONNECTED = transports.ConnectError, transports.ConnectTimeout, ConnectionRefusedError
_dspys: dict[str, Any] = {}
_hooking = threading.Lock()
_widened: "weakref.WeakKeyDictionary[Any, Any]" = weakref.WeakKeyDictionary()


def hook(handle: Callable[..., Any], ahandle: Callable[..., Any]) -> None:
    """Put our handlers in front of DSPy's, once. A handler returns None to pass a call on."""

    def execute(lm: dspy.BaseLM, call: PreparedCall) -> Any:
        return handle(lm, call) or _dspys["execute"](lm, call)

    async def aexecute(lm: dspy.BaseLM, call: PreparedCall) -> Any:
        return await ahandle(lm, call) or await _dspys["aexecute"](lm, call)

    with _hooking:
        if not _dspys:
            _dspys.update(execute=execution.execute, aexecute=execution.aexecute)
            execution.execute, execution.aexecute = execute, aexecute


class Route(NamedTuple):
    """Where DSPy would send an LM's calls. `provider` is None for a custom engine, or a name that needs LiteLLM."""

    provider: str | None = None
    model: str = ""
    url: str | None = None
    key_variables: tuple[str, ...] = ()
    needs_key: bool = False
    price_lists: tuple[str, ...] = ()
    dialect: str = ""  # "openai-chat", "openai-responses", "anthropic" or "gemini".


def route(lm: dspy.BaseLM, options: dict[str, Any] | None = None) -> Route:
    """Resolve an LM, with no network and no key."""
    prefix, slash, name = lm.model.partition("/")
    unresolved = Route(model=name if slash else prefix, price_lists=(prefix,) if slash else ("openai", "anthropic"))
    if not isinstance(lm.engine, str):
        return unresolved
    client = {**lm.kwargs, **options} if options else lm.kwargs
    url = client.get("api_base") or client.get("base_url")
    try:
        found = backend_selection.resolve(lm)
    except (UnknownModelError, UnsupportedFeatureError):
        return unresolved._replace(url=url or _url_variable(prefix))
    definition, lists = registry.lookup(found.provider), model_metadata._provider_names(found.provider)
    if found.declared:
        binding = next(binding for binding in getattr(lm, "_providers", ()) if binding.id == found.provider)
        definition, lists = binding.definition, binding.metadata_namespaces
    elif not url:
        head = prefix.partition(":")[0] if slash or ":" in prefix else found.provider.removesuffix("-chat")
        url = _url_variable(head)
        if not url and found.provider.startswith("azure"):
            url = os.environ.get("AZURE_OPENAI_ENDPOINT") or os.environ.get("AZURE_OPENAI_RESOURCE")
    access = definition.access if definition else None
    return Route(
        provider=found.provider,
        model=found.model,
        url=url or (access.base_url if access else None),
        key_variables=tuple(access.env_keys) if access else (),
        # Other policies can sign in with no variable: a cloud's own credentials, or a stored login.
        needs_key=found.credential_policy == "key" and not found.placeholder_key and not client.get("api_key"),
        price_lists=tuple(lists),
        dialect=definition.dialect if definition else "",
    )


def key_variables() -> set[str]:
    """The variables that hold providers' keys. DSPy builds no request without one."""
    names = {name for provider in registry.PROVIDERS.values() for name in provider.access.env_keys}
    return {name for name in names if name.endswith(("_API_KEY", "_TOKEN")) and not name.startswith(("AWS_", "HF_"))}


def _url_variable(prefix: str) -> str | None:
    return os.environ.get(f"{prefix.upper()}_API_BASE") or os.environ.get(f"{prefix.upper()}_BASE_URL")


def price_list() -> dict[str, Any]:
    """The list that DSPy has already loaded, else the copy bundled with it. Never a download."""
    return cast(dict[str, Any], model_metadata._data or model_metadata._snapshot())


def _copy(lm: Any, **changes: Any) -> Any:
    # A `dspy.LM`'s own `__copy__` searches every base class for slots, each time.
    single = object.__new__(dspy.LM) if type(lm) is dspy.LM else copy.copy(lm)
    vars(single).update(vars(lm), **changes)
    return single


def _engine(lm: Any, call: PreparedCall, *, asynchronous: bool = False) -> Any:
    """The engine that DSPy would choose for a request, with a connection for each call in flight."""
    if not isinstance(lm.engine, str):
        return lm.async_engine if asynchronous else lm.engine
    if lm.engine == "lm15" and call.request.config.extensions:
        # DSPy refuses parameters that it does not know, such as `min_p`, though its clients send them as they are.
        call = replace(call, request=configured(call.request, extensions=None))
    elif lm.engine == "auto" and not has_litellm():
        lm = _copy(lm, _engine_spec="lm15")  # "auto" builds every request twice, to see whether LiteLLM must send it.
    engine = execution._engine(lm, call, asynchronous)[0]
    if isinstance(engine, LM15Engine | AsyncLM15Engine) and engine not in _widened:
        config = replace(engine.config, max_connections=2**16)  # DSPy's 100 would time calls out before they are sent.
        _widened.setdefault(engine, type(engine)(config, model_type=engine.model_type))
    return _widened.get(engine, engine)


def configured(request: Request, **changes: Any) -> Request:
    return replace(request, config=replace(request.config, **changes))


def requests(lm: dspy.BaseLM, call: PreparedCall) -> list[Request]:
    """The `n` requests of a call, with any `extra_body` merged into their other parameters."""
    extensions: dict[str, Any] = dict(call.request.config.extensions or {})
    if lm.engine == "lm15" and "extra_body" in extensions:
        call = replace(call, request=configured(call.request, extensions=extensions.pop("extra_body") | extensions))
    return [candidate.request for candidate in call.candidates()]


def _single(lm: dspy.BaseLM, call: PreparedCall, request: Request) -> PreparedCall:
    options, last = call.options, request.messages[-1].parts[0]
    if len(getattr(last, "text", "")) > _LONG_REQUEST and not (options.get("timeout") or lm.kwargs.get("timeout")):
        options = options | {"timeout": _LONG_TIMEOUT}
    return replace(call, request=request, options=options, cache=False, n=1)


def send(lm: dspy.BaseLM, call: PreparedCall, request: Request, engine: Any = None) -> Response:
    """Make one request, through the LM's own engine unless another is given. Raises DSPy's errors."""
    call = _single(lm, call, request)
    if dspy.settings.send_stream and not engine:  # Only DSPy's own path feeds a stream's listeners.
        once = _copy(lm, num_retries=0, _engine_spec=_engine(lm, call))
        return cast(Response, _dspys["execute"](once, call).responses[0])
    engine = engine or _engine(lm, call)
    with error_boundary(lm.model, unexpected=True):
        response = engine.complete(request)
        if not isinstance(response, Response):
            raise TypeError(f"Engine.complete must return dspy.lm15.Response, not {type(response).__name__}")
    return response


async def astream(lm: dspy.BaseLM, call: PreparedCall, request: Request) -> Response:
    call = _single(lm, call, request)
    engine = _engine(lm, call, asynchronous=True)
    once = _copy(lm, num_retries=0, _engine_spec=engine or lm.engine, _async_engine_spec=engine)
    return cast(Response, (await _dspys["aexecute"](once, call)).responses[0])


def is_native(lm: dspy.BaseLM, call: PreparedCall) -> bool:
    """Whether DSPy's own client would send a call, and not LiteLLM or a custom engine."""
    with contextlib.suppress(dspy.LMError, ImportError):  # Sending it will say what is wrong.
        return isinstance(_engine(lm, replace(call, request=requests(lm, call)[0])), LM15Engine)
    return False


def max_tokens_sent(lm: dspy.BaseLM, call: PreparedCall, request: Request) -> int:
    """The `max_tokens` in the body that DSPy's client builds for a request, or 0 if it can build none."""
    with contextlib.suppress(dspy.LMError, InputError):
        return int(json.loads(Client(lm, call, request).http_request().body).get("max_tokens", 0))
    return 0


def rehearse(lm: dspy.BaseLM) -> Any:
    """Build a request with an LM's settings and send nothing. Returns what its client would change, or raises."""
    call = execution.prepare(lm, ".", {})
    call = replace(call, request=requests(lm, call)[0])
    engine = _engine(lm, call)
    return engine.plan(call.request) if isinstance(engine, LM15Engine) else ()


class Client:
    """An LM's own HTTP client in pieces, for a batch. With `keyless_chat` it speaks Chat Completions, with no key."""

    def __init__(self, lm: dspy.BaseLM, call: PreparedCall, request: Request, *, keyless_chat: bool = False) -> None:
        self._lm = _copy(lm, model_type="chat", kwargs=lm.kwargs | {"api_key": "unused"}) if keyless_chat else lm
        self.reply = 200, b""
        engine = _engine(self._lm, replace(call, request=request))
        if not isinstance(engine, LM15Engine):
            raise InputError(f"{lm.model} is reached through LiteLLM here, so its calls cannot be batched.")
        with error_boundary(lm.model):
            self._provider, self._request = engine._target(request)

    def http_request(self) -> Any:
        with error_boundary(self._lm.model):
            self._provider._batch_preflight(BatchRequest(requests=(self._request,)))
            return self._provider._build(self._request, stream=False)[0]

    def http(self, headers: Any, method: str, url: str, body: bytes, kind: str) -> bytes:
        """Send a request of our own with the `headers` of one of the client's."""
        headers = [(name, kind if name.lower() == "content-type" else value) for name, value in headers]
        with error_boundary(self._lm.model):
            reply: HttpResponse = self._provider._send(transports.TransportRequest(method, url, headers, body))
            if reply.status >= 400:
                raise self._provider._http_error(reply)
        return reply.body

    def complete(self, request: Request) -> Any:
        """Act as an engine whose server gave `reply`, a status and a body."""
        reply = HttpResponse(self.reply[0], "", [], self.reply[1])
        if reply.status >= 400:
            raise self._provider._http_error(reply)
        return self._provider.parse_response(self._request, reply)


def result(lm: dspy.BaseLM, call: PreparedCall, responses: list[Response], cost: float | None, *, live: bool) -> Any:
    """What DSPy expects of a call. `dspy.track_usage()` counts it only if it was `live`."""
    logprobs = call.request.config.logprobs is not None
    results = [CallResult.native(each, model_type=lm.model_type, logprobs=logprobs) for each in responses]
    whole: CallResult = results[0] if len(results) == 1 else combine(results, model_type=lm.model_type)
    whole.cost = cost
    if not live:
        whole.usage, whole.cache_hit = {}, True
    elif any(each.finish_reason == "length" for each in responses):  # As DSPy does, for a program that does not look.
        logging.getLogger("dspy.clients.lm").warning("LM response was truncated; increase max_tokens.")
    return whole


def caused_by(error: BaseException | None, kinds: Any) -> bool:
    return error is not None and (isinstance(error, kinds) or caused_by(error.__cause__, kinds))


def reply_body(error: BaseException) -> str:
    """The body of the HTTP reply behind an error. DSPy drops all but `error.message`, so look in the raising frame."""
    for frame, _ in traceback.walk_tb((error.__cause__ or error).__traceback__):
        for value in frame.f_locals.values():
            if isinstance(value, HttpResponse):
                return value.body[:8000].decode(errors="replace")
    return ""


@functools.cache
def has_litellm() -> bool:
    """Whether DSPy can fall back to LiteLLM for providers that it does not speak itself."""
    return importlib.util.find_spec("litellm") is not None
