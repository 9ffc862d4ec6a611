"""Fit one request to its provider, send it, and sort what comes back. None of this changes the request's key."""

import asyncio
import logging
import re
from dataclasses import dataclass, replace
from typing import Any

import dspy
from dspy.lm15 import CacheConfig, Message, Request, Response, TextPart, Usage

from fgt_dspy.lm import faults, seam, wire
from fgt_dspy.lm.engines.call import Call
from fgt_dspy.lm.faults import Fault
from fgt_dspy.lm.prices import list_price
from fgt_dspy.text import count_tokens

_OPENAI_LEAST_TOKENS = 16
_MARKED_UNSEEN = 8
"""Storing a prompt costs extra. Past this many openings, as with guidelines by question, only a repeat is marked."""
_UNFINISHED = ("error", "abort", "insufficient_system_resource")
"""The finish reasons of OpenRouter, vLLM and DeepSeek for a reply that broke off. DSPy reads each as "stop"."""
_CUT_BY_OLLAMA = "Ollama cut the prompt to fit its context. Raise OLLAMA_CONTEXT_LENGTH on the server."
_TOKEN = re.compile(r"[A-Za-z]{1,10}|[^\W\d_\u0900-\uffff]{1,4}|\S")
"""About one token: a word, part of one in another alphabet, or a digit, mark or character of any other script."""


@dataclass
class Live:
    """Sends through the LM's own engine, unless another is given. Some failures come with HTTP 200."""

    call: Call
    engine: Any = None

    def complete(self, request: Request) -> Response:
        call = self.call
        try:
            response = _with_all_tokens(self._send(request))
        except (dspy.LMError, ImportError) as error:
            fault = call.fault(error, request)
        else:
            self._check(request, response)
            return response
        if fault.kind == "cut_off":  # The tokens were spent, on thinking, but the error counts none.
            usage = Usage(count_tokens(wire.request_text(request)), request.config.max_tokens or 0)
            return Response(None, request.model, Message.assistant([TextPart("")]), "length", usage)
        if fault.kind == "no_system":
            call.server.takes_system = False
        if fault.kind == "too_long" and faults.names_max_tokens(fault.error, request):
            logging.getLogger("fgt_dspy").warning("Some prompts leave %s no room for --max-tokens.", call.lm.model)
        raise fault

    def _send(self, request: Request) -> Response:
        call = self.call
        if call.loop and dspy.settings.send_stream and not self.engine:  # A stream's reader is on the caller's loop.
            return asyncio.run_coroutine_threadsafe(seam.astream(call.lm, call.prepared, request), call.loop).result()
        return seam.send(call.lm, call.prepared, request, self.engine)

    def _check(self, request: Request, response: Response) -> None:
        choices = (response.provider_data or {}).get("choices")
        choice = choices[0] if isinstance(choices, list) and choices and isinstance(choices[0], dict) else {}
        if response.finish_reason == "error" or choice.get("finish_reason") in _UNFINISHED or choice.get("error"):
            said = choice.get("error") or "The reply broke off with an error"
            error = dspy.LMServerError(str(said.get("message", said) if isinstance(said, dict) else said))
            raise replace(self.call.fault(error, request), response=response)
        if _is_cut_by_ollama(self.call.route, request, response):
            raise Fault("too_long", _CUT_BY_OLLAMA, dspy.ContextWindowExceededError(), response)


def _with_all_tokens(response: Response) -> Response:
    """Anthropic's two cache counters are optional, but without them DSPy calls the whole input unknown."""
    usage, counts = response.usage, (response.provider_data or {}).get("usage")
    fresh = counts.get("input_tokens") if isinstance(counts, dict) else None
    if usage.input_tokens is not None or not isinstance(fresh, int):
        return response
    read = fresh + (usage.cache_read_tokens or 0) + (usage.cache_write_tokens or 0)
    return replace(response, usage=replace(usage, input_tokens=read))


def _is_cut_by_ollama(route: seam.Route, request: Request, response: Response) -> bool:
    """Whether Ollama dropped part of the prompt. It answers as usual, and only its token count tells."""
    read = response.usage.input_tokens or 0
    if read < 1000 or not (route.provider == "ollama" or ":11434" in (route.url or "")):
        return False
    text = wire.request_text(request)
    # No tokenizer makes fewer tokens than there are words. For text with few spaces, go by the cut's telltale size:
    # the whole context, or half of it and a few tokens more, and contexts are powers of two.
    telltale = any(size & (size - 1) == 0 for size in range(read - 3, read + 2))
    return len(text.split()) > read or (telltale and len(_TOKEN.findall(text)) > 1.1 * read)


def as_sent(call: Call, request: Request) -> Request:
    config, changes = request.config, dict[str, Any]()
    if _is_openai(call.route):
        if config.store is None:  # OpenAI would keep the request and its reply for 30 days.
            changes["store"] = False
        if config.max_tokens and config.max_tokens < _OPENAI_LEAST_TOKENS:
            changes["max_tokens"] = _OPENAI_LEAST_TOKENS
    if request.system and not call.server.takes_system:
        request = _without_system(request)
    elif config.cache is None and is_worth_marking(call):
        # Anthropic takes a second mark, after any demos.
        has_demos = call.route.dialect == "anthropic" and len(request.messages) > 1
        last = len(request.messages) - 2
        changes["cache"] = CacheConfig(prefix_until_index=last) if has_demos else CacheConfig(prefix="stable")
    return replace(request, config=replace(config, **changes)) if changes else request


def is_worth_marking(call: Call) -> bool:
    """Whether to mark the call's opening for the provider's prompt cache. Those that bill no storing need no mark."""
    route, opening = call.route, call.stored.texts
    listed = list_price(route) if opening else None
    if not (route.dialect == "anthropic" or (_is_openai(route) and listed and listed.cache_write)):
        return False
    # A token is seldom under two bytes, and a mark on too short a text is ignored.
    most_tokens = sum(len(text.encode()) for text in opening.values()) / 2
    if most_tokens < (listed.least_cached if listed else 512) or not seam.is_native(call.lm, call.prepared):
        return False
    first = call.server.first_with_opening.setdefault(tuple(opening), call.stored.id)
    return first != call.stored.id or len(call.server.first_with_opening) <= _MARKED_UNSEEN


def _is_openai(route: seam.Route) -> bool:
    """Whether OpenAI answers, even through a gateway. Servers that copy its Chat Completions may refuse `store`."""
    if route.provider == "openai-chat":
        return "//api.openai.com/" in (route.url or "") or list_price(route) is not None
    return route.provider in ("openai", "azure")


def _without_system(request: Request) -> Request:
    """Put the system message at the head of the first message."""
    first, *rest = request.messages
    head, *parts = first.parts
    words = wire.text_of(request.system or "")
    joined = [TextPart(f"{words}\n\n{head.text}")] if isinstance(head, TextPart) else [TextPart(words), head]
    return replace(request, system=None, messages=(replace(first, parts=(*joined, *parts)), *rest))
