"""The engines that send one request: again after a fault, within the limits, and fitted to its provider.

None of this changes the request's key.
"""

import asyncio
import logging
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import dspy
import tenacity
from dspy.lm15 import CacheConfig, Message, Request, Response, TextPart, Usage

from fgt_dspy.lm import faults, seam, wire
from fgt_dspy.lm.engines.call import Call, capped
from fgt_dspy.lm.faults import Fault
from fgt_dspy.lm.limits import FEWEST_TOKENS, CostBound, Reservation
from fgt_dspy.lm.prices import list_price
from fgt_dspy.text import count_tokens

logger = logging.getLogger("fgt_dspy")

T = TypeVar("T")

_SHARE = 1 / 16
"""Of a budget's free dollars, what a request with no `max_tokens` is allowed."""
_MARKED_UNSEEN = 8
"""Storing a prompt costs extra. Past this many openings, as with guidelines by question, only a repeat is marked."""
_UNFINISHED = ("error", "abort", "insufficient_system_resource")
"""The finish reasons of OpenRouter, vLLM and DeepSeek for a reply that broke off. DSPy reads each as "stop"."""
_CUT_BY_OLLAMA = "Ollama cut the prompt to fit its context. Raise OLLAMA_CONTEXT_LENGTH on the server."
_TOKEN = re.compile(r"[A-Za-z]{1,10}|[^\W\d_\u0900-\uffff]{1,4}|\S")
"""About one token: a word, part of one in another alphabet, or a digit, mark or character of any other script."""


@dataclass
class Retrying:
    """Stands above the limits, as each try is paid for."""

    call: Call
    inner: "Limited"

    def complete(self, request: Request) -> Response:
        call = self.call
        return retry(call, lambda: self.inner.complete(as_sent(call, request)), self._allowed, call.session.pause)

    def _allowed(self, fault: Fault) -> int:
        policy = faults.RETRIES
        if fault.kind == "unreachable":  # One that has answered before may be restarting.
            return policy.passing if self.call.server.answered else policy.unreachable
        if fault.kind == "rate_limit":
            is_unexplained = "gemini" in self.call.lm.model and not faults.asked_wait(fault.error)
            return policy.spending if is_unexplained else policy.rate_limit
        return policy.passing if fault.kind in faults.MAY_PASS else 0


def retry(call: Call, step: Callable[[], T], allowed: Callable[[Fault], int], sleep: Callable[[float], None]) -> T:
    """Try a step until its `Fault` passes. One that outlasts the retries `allowed` for it stops the session."""
    tries, failures, successes, model = 0, -1, call.server.successes, call.lm.model

    def wait_after(fault: Fault) -> float:
        nonlocal tries, failures, successes
        if fault.is_final:
            raise fault
        # A rate limit that lets other calls through is a queue, not a failure.
        is_queue = fault.kind in faults.TOO_MANY and call.server.successes > successes
        tries, failures, successes = tries + 1, 0 if is_queue else failures + 1, call.server.successes
        if failures >= allowed(fault) or fault.asks_too_long:
            error = call.give_up(fault, tries)
            raise error from error.__cause__
        delay = faults.RETRIES.delay(failures, fault.error)
        logger.info("%s: %s. Trying again in %.1f s.", model, fault.said, delay)
        if delay > faults.RETRIES.longest or failures == faults.RETRIES.rate_limit:
            logger.warning("%s keeps failing or asks for a pause, and is tried a while longer: %s", model, fault.said)
        return delay

    def wait(state: Any) -> float:
        return wait_after(state.outcome.exception())

    try:  # Nearly every first try works, and setting tenacity up would add a tenth to the CPU of a call.
        return step()
    except Fault as fault:
        sleep(wait_after(fault))
    return tenacity.Retrying(sleep, retry=tenacity.retry_if_exception_type(Fault), wait=wait)(step)


@dataclass
class Limited:
    """Holds a request until every budget and the server's throttle have room for it, then charges what it cost."""

    call: Call
    inner: "Live"

    def complete(self, request: Request) -> Response:
        call, server, bound = self.call, self.call.server, self.call.cost_bound(request)
        opening = tuple(call.stored.texts) if request.config.cache else ()
        with call.session.changed:
            reserved: Any = call.session.changed.wait_for(lambda: self._admit(bound, opening))
            server.in_flight += 1
            server.started += 1
            epoch, alone_as = server.epoch, server.started if server.in_flight == 1 else None
        start, charge, kind = time.monotonic(), None, None
        try:
            response = self.inner.complete(capped(request, reserved.max_tokens))
            call.seconds, charge = round(time.monotonic() - start, 3), call.charge(response)
            return response
        except Fault as fault:
            if fault.kind == "crowded":
                fault.kind = "too_long" if alone_as == server.started else "rate_limit"
            kind = fault.kind
            if fault.response:
                charge = call.charge(fault.response)
            elif seam.caused_by(fault.error, seam.transports.ReadTimeout):  # The provider may bill the reply.
                charge = bound.least
            raise
        finally:
            with call.session.changed:
                if kind in faults.TOO_MANY:
                    server.limited(epoch)
                elif kind is None:
                    server.succeeded()
                server.answered |= kind != "unreachable"
                server.in_flight -= 1
                server.is_stored[opening] = True
                call.settle(reserved, charge, sent=kind != "unreachable")

    def _admit(self, bound: CostBound, opening: tuple[str, ...]) -> Reservation | None:
        call, server = self.call, self.call.server
        call.session.check()
        # A prompt is in the provider's cache only once a call has stored it. Until then, each would pay to.
        if not server.has_room or server.is_stored.get(opening) is False:
            return None
        reserved = call.reserve(bound, _SHARE)
        if reserved is None:
            call.stop_if_spent(bound, _SHARE, may_wait=True)
        elif opening:
            server.is_stored.setdefault(opening, False)
        return reserved


@dataclass
class Live:
    """Sends through the LM's own engine, unless another is given, and sorts what comes back."""

    call: Call
    engine: Any = None

    def complete(self, request: Request) -> Response:
        call = self.call
        try:
            response = _with_all_tokens(self._send(request))
        except (dspy.LMError, ImportError) as error:
            response = self._cut_off(call.fault(error, request), request)
        choices = (response.provider_data or {}).get("choices")
        choice = choices[0] if isinstance(choices, list) and choices and isinstance(choices[0], dict) else {}
        if response.finish_reason == "error" or choice.get("finish_reason") in _UNFINISHED or choice.get("error"):
            said = choice.get("error") or "The reply broke off with an error"
            broken = dspy.LMServerError(str(said.get("message", said) if isinstance(said, dict) else said))
            raise call.wasted(call.fault(broken, request), response)
        if _is_cut_by_ollama(call.route, request, response):
            raise Fault("too_long", _CUT_BY_OLLAMA, dspy.ContextWindowExceededError(), response)
        is_ours = request.config.max_tokens and not call.prepared.request.config.max_tokens
        if is_ours and response.finish_reason == "length":  # Once that is charged, the next try is allowed more.
            raise call.wasted(Fault("passing", "The reply outgrew its share of --max-cost", Exception()), response)
        return response

    def _send(self, request: Request) -> Response:
        call = self.call
        if call.loop and dspy.settings.send_stream and not self.engine:  # A stream's reader is on the caller's loop.
            return asyncio.run_coroutine_threadsafe(seam.astream(call.lm, call.prepared, request), call.loop).result()
        return seam.send(call.lm, call.prepared, request, self.engine)

    def _cut_off(self, fault: Fault, request: Request) -> Response:
        """Raise a fault, unless it is OpenAI's for a reply whose tokens all went on thinking. That counts none."""
        if fault.kind == "no_system":
            self.call.server.takes_system = False
        if fault.kind == "too_long" and faults.names_max_tokens(fault.error, request):
            logger.warning("Some prompts leave %s no room for --max-tokens.", self.call.lm.model)
        if fault.kind != "cut_off":
            raise fault from None
        usage = Usage(count_tokens(wire.request_text(request)), request.config.max_tokens or 0)
        return Response(None, request.model, Message.assistant([TextPart("")]), "length", usage)


def _with_all_tokens(response: Response) -> Response:
    """Fill in the counts that DSPy calls unknown, though the provider bills them."""
    usage = response.usage
    match (response.provider_data or {}).get("usage"):
        case {"input_tokens": int(fresh)} if usage.input_tokens is None:  # Anthropic's cache counters are optional.
            read = fresh + (usage.cache_read_tokens or 0) + (usage.cache_write_tokens or 0)
            return replace(response, usage=replace(usage, input_tokens=read))
        case {"prompt_tokens": int(read), "total_tokens": int(total)} if usage.output_tokens is None and total >= read:
            return replace(response, usage=Usage(read, total - read))  # Some servers count thinking in the total alone.
    return response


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
        if config.max_tokens and config.max_tokens < FEWEST_TOKENS:
            changes["max_tokens"] = FEWEST_TOKENS
    if request.system and not call.server.takes_system:
        request = _without_system(request)
    elif config.cache is None and is_worth_marking(call):
        # Anthropic takes a second mark, after any demos.
        has_demos = call.route.dialect == "anthropic" and len(request.messages) > 1
        last = len(request.messages) - 2
        changes["cache"] = CacheConfig(prefix_until_index=last) if has_demos else CacheConfig(prefix="stable")
    return seam.configured(request, **changes) if changes else request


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
