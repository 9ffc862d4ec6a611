"""Send one request, and sort what comes back: some failures come with HTTP 200, and some replies as errors.

response = Live(call).complete(request)
"""

import asyncio
import logging
import re
from dataclasses import replace
from typing import Any

import dspy
from dspy.lm15 import Message, Request, Response, TextPart, Usage

from fgt_dspy.lm import faults, seam, wire
from fgt_dspy.lm.engines.call import Call
from fgt_dspy.lm.faults import Fault
from fgt_dspy.text import count_tokens

logger = logging.getLogger("fgt_dspy")

_UNFINISHED = ("error", "abort", "insufficient_system_resource")
"""The finish reasons of OpenRouter, vLLM and DeepSeek for a reply that broke off. DSPy reads each as "stop"."""
_CUT_BY_OLLAMA = "Ollama cut the prompt to fit its context. Raise OLLAMA_CONTEXT_LENGTH on the server."
_TOKEN = re.compile(r"[A-Za-z]{1,10}|[^\W\d_\u0900-\uffff]{1,4}|\S")
"""About one token: a word, part of one in another alphabet, or a digit, mark or character of any other script."""


class Live:
    """Sends through the LM's own engine, unless another is given."""

    def __init__(self, call: Call, engine: Any = None) -> None:
        self._call, self._engine = call, engine

    def complete(self, request: Request) -> Response:
        call = self._call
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
            logger.warning("Some prompts leave %s no room for --max-tokens. A lower one may fit.", call.lm.model)
        raise fault

    def _send(self, request: Request) -> Response:
        call, lm = self._call, self._call.lm
        if call.loop is None or self._engine or (not isinstance(lm.engine, str) and lm.async_engine is None):
            return seam.send(lm, call.prepared, request, self._engine)
        call.on_loop = asyncio.run_coroutine_threadsafe(seam.asend(lm, call.prepared, request), call.loop)
        if call.cancelled:
            call.on_loop.cancel()
        return call.on_loop.result()

    def _check(self, request: Request, response: Response) -> None:
        choices = (response.provider_data or {}).get("choices")
        choice = choices[0] if isinstance(choices, list) and choices and isinstance(choices[0], dict) else {}
        if response.finish_reason == "error" or choice.get("finish_reason") in _UNFINISHED or choice.get("error"):
            said = choice.get("error") or "The reply broke off with an error"
            error = dspy.LMServerError(str(said.get("message", said) if isinstance(said, dict) else said))
            fault = self._call.fault(error, request)
            fault.response = response
            raise fault
        if _is_cut_by_ollama(self._call.route, request, response):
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
