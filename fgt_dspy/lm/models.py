"""From a model's name to a `dspy.LM`."""

import logging
import os
import re
from typing import Any
from urllib.parse import urlsplit

import dspy

from fgt_dspy.errors import InputError
from fgt_dspy.lm import seam
from fgt_dspy.lm.local import LocalEngine
from fgt_dspy.lm.spec import EXAMPLE_MODEL, LOCAL, ModelSpec, without_credentials

logger = logging.getLogger("fgt_dspy")

NO_KEY = "not-needed"
# By name and not from DSPy's model list: the settings are part of each request, so they must not change under a
# recorded run when DSPy is upgraded.
_OPENAI_REASONING = re.compile(r"(?:^|/|openai\.)(?:o[1-9](?![a-z0-9])|gpt-[5-9](?![0-9])(?!-chat))")
_GEMINI_FIXED = re.compile(r"gemini-(?:3\.5-flash-lite|3\.[6-9]|[4-9])")
_CLAUDE_FIXED = re.compile(r"claude-(?:opus-4[-.][7-9](?!\d)|[a-z]+-[5-9](?!\d)|fable|mythos|[a-z]+-latest)")
_CLAUDE_ONE_OF_TWO = re.compile(r"claude-[a-z]+-4[-.][1-9](?!\d)")
_REPLY_LIMITS = ("max_completion_tokens", "max_output_tokens")
_SERVERS_OWN = {"chat_template_kwargs", "top_k"}
"""vLLM and llama.cpp take these, but DSPy drops or refuses them in Chat Completions."""
_THROUGH_LITELLM = {"temperature", "top_p", "top_k", "max_tokens", "seed", "stop", "reasoning_effort"}
_EXAMPLES = f"such as {EXAMPLE_MODEL}, ollama_chat/NAME or local/HUB_ID, or openai/NAME with --api-base URL"


def _spec(spec: ModelSpec | str) -> ModelSpec:
    name = spec if isinstance(spec, str) else spec.model
    if not name.strip() or (name.endswith("/") and name.count("/") == 1):
        raise InputError(f"{name!r} names no model. Give one {_EXAMPLES}.")
    return ModelSpec(model=spec) if isinstance(spec, str) else spec


def _sampling(spec: ModelSpec) -> dict[str, Any]:
    """The settings that were given, less those that the model would refuse."""
    given = spec.model_dump(include={"temperature", "top_p", "max_tokens"})
    given |= {"max_tokens" if name in _REPLY_LIMITS else name: value for name, value in spec.params.items()}
    given = {name: value for name, value in given.items() if value is not None}
    name, refused = spec.model.lower(), {}
    if _OPENAI_REASONING.search(name):
        refused = dict.fromkeys(("temperature", "top_p"), "reasoning models refuse it")
    elif spec.is_local:
        return given
    elif _CLAUDE_FIXED.search(name) or _GEMINI_FIXED.search(name):
        refused = dict.fromkeys(("temperature", "top_p"), "this model takes no sampling settings")
    elif _CLAUDE_ONE_OF_TWO.search(name) and "temperature" in given:
        refused["top_p"] = "this model takes temperature or top_p, not both"
    for setting, reason in refused.items():
        if setting in given and setting not in spec.params:
            logger.warning("%s=%s is not sent to %s: %s.", setting, given.pop(setting), spec.model, reason)
    return given


def _remote(spec: ModelSpec) -> dspy.LM:
    client = spec.model_dump(include={"api_base", "timeout"}, exclude_none=True)
    route = seam.route(dspy.LM(spec.model, **client))
    if spec.params and route.provider:
        client["engine"] = "lm15"
    elif unusual := sorted(spec.params.keys() - _THROUGH_LITELLM):
        # LiteLLM would read them as settings of its own, some of which name other servers.
        raise InputError(f"{spec.model} does not take the parameter {unusual[0]}. Leave it out.")
    if route.provider == "openai" and route.url and _host(route.url) != "api.openai.com":
        # DSPy would use /responses, which most compatible servers lack, and refuse to call without a key.
        client |= {"model_type": "chat"} | ({} if os.environ.get("OPENAI_API_KEY") else {"api_key": NO_KEY})
    elif route.provider == "vllm" and (secret := os.environ.get("HOSTED_VLLM_API_KEY")):
        client["api_key"] = secret
    return dspy.LM(spec.model, **client)


def build_lm(spec: ModelSpec | str) -> dspy.LM:
    """Make a `dspy.LM`, as in `build_lm("local/google/flan-t5-base")`. It needs no network, key or weights.

    Args:
        spec: A `ModelSpec`, or only a model's name. A setting that the model refuses is left out, with a warning.
    """
    spec = _spec(spec)
    if spec.is_local:
        engine = LocalEngine(spec.model.removeprefix(LOCAL))
        lm = dspy.LM(spec.model, engine=engine, async_engine=engine.asynchronous())
    else:
        lm = _remote(spec)
    # Afterwards, as DSPy's constructor refuses a `max_tokens` under 16,000 for a reasoning model, which takes it.
    lm.kwargs.update(_sampling(spec))
    if "max_completion_tokens" in lm.kwargs and isinstance(most := lm.kwargs.get("max_tokens"), int) and most >= 16_000:
        # Where DSPy saves it from. A lower one stays out of a saved program, which DSPy would refuse to load.
        lm.kwargs["max_completion_tokens"] = lm.kwargs.pop("max_tokens")
    if (own := lm.kwargs.keys() & _SERVERS_OWN) and seam.route(lm).dialect == "openai-chat":
        lm.kwargs["extra_body"] = {name: lm.kwargs.pop(name) for name in own}
    return lm


def _host(url: str) -> str | None:
    """None unless `url` is a usable web address."""
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.port != 0 and not re.search(r"\s", url)
    except ValueError:
        return None
    return parts.hostname if usable else None


def _check_url(url: str) -> None:
    shown = without_credentials(url)
    if not _host(url) or "@" in urlsplit(url).netloc:
        raise InputError(
            f"The API base {shown!r} is not a URL, or has a user name or password. Give one such as --api-base "
            "http://localhost:8000/v1, and put the key in the provider's variable, such as OPENAI_API_KEY."
        )
    if (base := re.sub(r"/(?:chat/completions|responses|messages)/?$", "", shown)) != shown:
        raise InputError(f"The API base ends before the method's path. Give --api-base {base}.")


def check_model(spec: ModelSpec | str, *, needs_key: bool = True) -> None:
    """Raise `InputError` for a missing key, an unknown provider, a bad URL or parameter, or an unusable local model."""
    spec = _spec(spec)
    if spec.is_local and spec.api_base:
        raise InputError(f"{spec.model} runs in this process. Drop --api-base, or use openai/NAME for a server.")
    if spec.is_local:
        LocalEngine(spec.model.removeprefix(LOCAL)).check()
    else:
        _check_remote(spec, needs_key)
    try:
        changes = seam.rehearse(build_lm(spec)) if spec.params else ()
    except (TypeError, ValueError, dspy.LMError, dspy.lm15.LM15Error) as error:
        raise InputError(f"{spec.model} cannot be sent these parameters ({', '.join(spec.params)}): {error}") from None
    for change in changes:
        if change.action == "dropped" and change.field != "config.reasoning.summary":
            logger.warning("%s is not sent to %s: %s.", change.field.removeprefix("config."), spec.model, change.reason)


def _check_remote(spec: ModelSpec, needs_key: bool) -> None:
    if spec.api_base is not None:
        _check_url(spec.api_base)
    route = seam.route(_remote(spec))
    if route.provider is None and not seam.has_litellm():
        raise InputError(
            f"The provider of {spec.model!r} is not known. Give a model {_EXAMPLES}. "
            "LiteLLM's other providers need `pip install 'dspy[litellm]'`."
        )
    if route.url and not (route.provider or "").startswith("azure"):  # Azure's may be a resource's bare name.
        _check_url(route.url)
    if needs_key and route.needs_key and route.key_variables and not any(map(os.environ.get, route.key_variables)):
        raise InputError(f"{spec.model} needs a key. Set {' or '.join(route.key_variables)} in the environment.")
