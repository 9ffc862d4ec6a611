"""Fit a request to its provider. The journal and the cache know it as it was asked, so none of this changes a key.

request = as_sent(call, request)
"""

from dataclasses import replace
from typing import Any

from dspy.lm15 import CacheConfig, Message, Request, Response, TextPart

from fgt_dspy.lm import seam
from fgt_dspy.lm.engines.call import Call, Engine
from fgt_dspy.lm.prices import list_price

_OPENAI_LEAST_TOKENS = 16
_MARKED_UNSEEN = 8
"""Storing a prompt costs extra. Past this many openings, as with guidelines by question, only a repeat is marked."""


class Adapted:
    def __init__(self, call: Call, inner: Engine) -> None:
        self._call, self._inner = call, inner

    def complete(self, request: Request) -> Response:
        return self._inner.complete(as_sent(self._call, request))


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
    first = call.server.openings.setdefault(tuple(opening), call.stored.id)
    return first != call.stored.id or len(call.server.openings) <= _MARKED_UNSEEN


def _is_openai(route: seam.Route) -> bool:
    """Whether OpenAI answers, even through a gateway. Servers that copy its Chat Completions may refuse `store`."""
    if route.provider == "openai-chat":
        return "//api.openai.com/" in (route.url or "") or list_price(route) is not None
    return route.provider in ("openai", "azure")


def _without_system(request: Request) -> Request:
    """Put the system message at the head of the first user message."""
    system = request.system or ""
    words = system if isinstance(system, str) else "".join(getattr(part, "text", "") for part in system)
    first, *rest = request.messages
    if first.role != "user":
        return replace(request, system=None, messages=(Message.user(words), first, *rest))
    head, *parts = first.parts
    joined = [TextPart(f"{words}\n\n{head.text}")] if isinstance(head, TextPart) else [TextPart(words), head]
    return replace(request, system=None, messages=(replace(first, parts=(*joined, *parts)), *rest))
