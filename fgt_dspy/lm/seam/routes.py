"""What DSPy privately knows of providers: where a model's calls go, which variables hold keys, and prices."""

import os
from typing import Any, NamedTuple

import dspy
from dspy._vendor.lm15 import registry
from dspy.clients import backend_selection, model_metadata
from dspy.lm15 import UnknownModelError, UnsupportedFeatureError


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
    prices: dict[str, Any] = model_metadata._data or model_metadata._snapshot()
    return prices
